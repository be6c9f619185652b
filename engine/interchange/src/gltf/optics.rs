//! Lights and cameras. In glTF's axes ours face -Z with +Y up, as glTF's do, so no node is turned.
//!
//! A record is written by changing the one that the entity came from, where they now differ.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Vec3;
use maquette_geom::{Color, Falloff};
use maquette_scene::{Class, Light, Node, Value};

use super::{
    kept::Kept,
    schema::{self, Camera, Orthographic, Perspective, Spot},
    space::widened,
    units::{self, Units},
};

/// The width of a new orthographic camera's picture, to its height.
const ASPECT: f32 = 16.0 / 9.0;

/// How far beyond its near plane an orthographic camera sees unless it says, in metres.
const DEPTH: f32 = 1000.0;

/// The light of an entity, if it gives any. `kept` is the record that it came from.
pub fn light(node: &Node, kept: Option<schema::Light>, units: Units) -> Option<schema::Light> {
    let is_smooth = |light: &Light| light.falloff == Falloff::Smooth;
    let light = node
        .light()
        .filter(|it| !(is_smooth(it) && it.radius == Some(0.0)))?;
    let mut record = kept.unwrap_or_else(|| schema::Light {
        name: Some(node.name.clone()),
        ..schema::Light::default()
    });
    record.r#type = match (light.radius, light.spot) {
        (None, _) => "directional",
        (_, None) => "point",
        (_, Some(_)) => "spot",
    }
    .to_owned();
    if color_of(&record).0[..3] != light.color.0[..3] {
        record.color = Some(light.color.to_linear().truncate());
    }
    let intensity = light.strength * at_full_strength(&light, units.of_light(&record));
    if !is_as_good(units::intensity(&record), intensity) {
        record.intensity = Some(intensity.min(f32::MAX));
    }
    let range = light.radius.filter(|&radius| radius > 0.0);
    if !range
        .zip(record.range)
        .is_some_and(|(ours, said)| is_as_good(ours, said))
    {
        record.range = range;
    }
    record.spot = light.spot.map(|spot| {
        let is_so = |said: &Spot| {
            let (inner, outer) = angles(said);
            inner < outer && (inner - spot.inner).abs().max((outer - spot.outer).abs()) < 1e-4
        };
        // The inner angle must be below the outer, and that not above a quarter turn.
        let outer = spot.outer.min(FRAC_PI_2.next_down());
        record.spot.take().filter(is_so).unwrap_or(Spot {
            inner_cone_angle: spot.inner.min(outer * (1.0 - 1e-6)),
            outer_cone_angle: Some(outer),
        })
    });
    Some(record)
}

/// The lens of an entity, if it is a camera. `kept` is the record that it came from.
pub fn camera(node: &Node, kept: Option<Camera>) -> Option<Camera> {
    let (angle, near) = (node.field_of_view()?, node.class_number("near")?);
    let mut record = kept.unwrap_or_else(|| Camera {
        name: Some(node.name.clone()),
        ..Camera::default()
    });
    let (perspective, orthographic) = (record.perspective.take(), record.orthographic.take());
    let revised = |said: f32, number| {
        if is_as_good(said, number) {
            said
        } else {
            number
        }
    };
    if let Some(height) = node.view_height() {
        let lens = orthographic.unwrap_or_default();
        let (ymag, znear) = (
            revised(lens.ymag, height / 2.0),
            revised(lens.znear.unwrap_or(0.0), near),
        );
        let aspect = Some(lens.xmag / lens.ymag)
            .filter(|it| it.is_normal())
            .unwrap_or(ASPECT);
        record.r#type = "orthographic".to_owned();
        record.orthographic = Some(Orthographic {
            xmag: revised(lens.xmag, ymag * aspect.abs()),
            ymag,
            znear: Some(znear),
            zfar: if lens.zfar > znear {
                lens.zfar
            } else {
                znear + DEPTH
            },
            ..lens
        });
    } else {
        let lens = perspective.unwrap_or_default();
        let znear = revised(lens.znear, if near > 0.0 { near } else { 1e-4 });
        record.r#type = "perspective".to_owned();
        record.perspective = Some(Perspective {
            yfov: revised(lens.yfov, angle),
            aspect_ratio: lens.aspect_ratio.filter(|&aspect| aspect > 0.0),
            znear,
            zfar: lens.zfar.filter(|&far| far > znear),
            ..lens
        });
    }
    Some(record)
}

/// The class of the entity that a light is.
pub fn class_of(light: &schema::Light) -> &'static str {
    match &*light.r#type {
        "directional" => "sun",
        "spot" => "spot_light",
        _ => "point_light",
    }
}

/// Gives an entity the fields of a light. Those that say the same already keep their digits.
pub fn read_light(record: &schema::Light, units: Units, node: &mut Node) {
    // Only our own lights have these in `extras`. Blender keeps them, and leaves the range out.
    let is_ours = ["radius", "strength"]
        .iter()
        .all(|&key| node.fields.contains_key(key));
    if !is_ours && !units::is_sun(record) {
        let falloff = Value::Text(Light::INVERSE_SQUARE.to_owned());
        node.fields.insert("falloff".to_owned(), falloff);
    }
    if let Some(radius) = record
        .range
        .filter(|&range| range > 0.0)
        .or((!is_ours).then_some(0.0))
    {
        set_number(node, "radius", radius);
    }
    let (inner, outer) = angles(&record.spot.clone().unwrap_or_default());
    set_number(node, "cone", 2.0 * outer.to_degrees());
    set_number(
        node,
        "softness",
        ((1.0 - inner / outer) * 1e5).round() / 1e5,
    );
    node.fields
        .insert("colour".to_owned(), Value::Color(color_of(record)));
    if let Some(light) = node.light() {
        let full = at_full_strength(&light, units.of_light(record));
        set_number(node, "strength", units::intensity(record) / full);
    }
    if light(node, None, units).as_ref() != Some(record) {
        let color = record.color.map(|color| color.clamp(Vec3::ZERO, Vec3::ONE));
        let intensity = record.intensity.map(|_| units::intensity(record));
        Kept::edit(node, |kept| {
            kept.light = Some(schema::Light {
                color,
                intensity,
                ..record.clone()
            })
        });
    }
}

pub fn read_camera(record: &Camera, node: &mut Node) {
    let orthographic = record
        .orthographic
        .as_ref()
        .filter(|_| record.r#type != "perspective");
    if let Some(lens) = orthographic {
        (node.fields).insert(
            "projection".to_owned(),
            Value::Text("Orthographic".to_owned()),
        );
        set_number(node, "view_height", 2.0 * lens.ymag.abs());
        set_number(node, "near", lens.znear.unwrap_or(0.0));
    } else if let Some(lens) = &record.perspective {
        node.fields.remove("projection");
        set_number(node, "field_of_view", lens.yfov.to_degrees());
        set_number(node, "near", lens.znear);
    }
    if camera(node, None).as_ref() != Some(record) {
        Kept::edit(node, |kept| kept.camera = Some(record.clone()));
    }
}

/// The intensity that a record has for each unit of an entity's strength.
pub fn intensity_per_strength(node: &Node, record: &schema::Light, units: Units) -> Option<f32> {
    Some(at_full_strength(&node.light()?, units.of_light(record)))
}

/// The intensity of such a light at a strength of 1. One that fades smoothly is as bright in the
/// file as it is here half way to its radius.
fn at_full_strength(light: &Light, unit: f32) -> f32 {
    match (light.radius, light.falloff) {
        (Some(radius), Falloff::Smooth) => unit * radius * radius / 16.0,
        _ => unit,
    }
}

fn color_of(light: &schema::Light) -> Color {
    Color::from_linear(light.color.unwrap_or(Vec3::ONE).extend(1.0))
}

fn angles(spot: &Spot) -> (f32, f32) {
    (
        spot.inner_cone_angle,
        spot.outer_cone_angle.unwrap_or(FRAC_PI_4),
    )
}

fn is_as_good(known: f32, number: f32) -> bool {
    (known - number).abs() <= known.abs() * 1e-5 && known.is_finite()
}

/// Sets a field of a built-in class, within its range, unless it is as good as that already.
fn set_number(node: &mut Node, key: &str, number: f32) {
    let field = node.class().and_then(|class: &Class| class.field(key));
    let Some(range) = field.and_then(|field| field.value_type.range()) else {
        return;
    };
    let is_so_already = node
        .class_number(key)
        .is_some_and(|it| is_as_good(it, number));
    if number.is_finite() && !is_so_already {
        let number = widened(number).clamp(*range.start(), *range.end());
        node.fields.insert(key.to_owned(), Value::Number(number));
    }
}
