//! Lights and cameras. In glTF's axes ours face -Z with +Y up, as glTF's do, so no node is turned.
//!
//! glTF measures light in lux and candelas. A strength of 1 shows a white surface as white, which in
//! Blender takes a sun of π watts to the square metre.

use std::f32::consts::PI;

use glam::Vec3;
use maquette_geom::Color;
use maquette_scene::{Class, Light, Node, Value};
use serde_json::json;

use super::{
    schema::{self, Camera, LIGHTS, Perspective, Root, append},
    space::widened,
};
use crate::notes::Notes;

const LUMENS_PER_WATT: f32 = 683.0;

/// What a strength of 1 is, in lux.
const FULL: f32 = PI * LUMENS_PER_WATT;

/// A file whose lights are all dimmer than this was written with no units, as for three.js.
const DIMMEST_IN_UNITS: f32 = 200.0;

/// The nearest that a camera sees, in metres.
const NEAR: f32 = 0.05;

/// Gives the record of an entity its light or its camera.
pub fn write(node: &Node, record: &mut schema::Node, root: &mut Root) {
    if let Some(light) = node.light().filter(|light| light.radius != Some(0.0)) {
        let light = schema::Light {
            name: Some(node.name.clone()),
            ..light_record(light)
        };
        let index = append(&mut root.extensions.lights.lights, light);
        (record.extensions).insert(LIGHTS.to_owned(), json!({ "light": index }));
        if index == 0 {
            root.extensions_used.push(LIGHTS.to_owned());
        }
    }
    if let Some(yfov) = node.field_of_view() {
        let camera = Camera {
            name: Some(node.name.clone()),
            r#type: "perspective".to_owned(),
            perspective: Some(Perspective { yfov, znear: NEAR }),
        };
        record.camera = Some(append(&mut root.cameras, camera));
    }
}

fn light_record(light: Light) -> schema::Light {
    let kind = light.radius.map_or("directional", |_| "point");
    schema::Light {
        name: None,
        r#type: kind.to_owned(),
        color: Some(light.color.to_linear().truncate()),
        intensity: Some((light.strength * at_full_strength(light.radius)).min(f32::MAX)),
        range: light.radius,
    }
}

/// The intensity of a light of strength 1. A point light's is as bright as ours half way to its radius.
fn at_full_strength(radius: Option<f32>) -> f32 {
    FULL * radius.map_or(1.0, |radius| radius * radius / 16.0)
}

/// What a file's intensities must be multiplied by to be in lux and candelas.
pub fn unit_of(root: &Root) -> f32 {
    let mut intensities = root.extensions.lights.lights.iter().map(|it| it.intensity);
    let is_ours = root.asset.generator.as_deref() == Some("Maquette");
    match is_ours || intensities.any(|it| it.unwrap_or(1.0) >= DIMMEST_IN_UNITS) {
        true => 1.0,
        false => LUMENS_PER_WATT,
    }
}

/// The class of the entity that a light is.
pub fn class_of(light: &schema::Light) -> &'static str {
    match &*light.r#type {
        "directional" => "sun",
        _ => "point_light",
    }
}

/// Gives an entity the fields of a light. Those that say the same already keep their digits.
pub fn read_light(light: &schema::Light, unit: f32, node: &mut Node, notes: &mut Notes) {
    if light.r#type == "spot" {
        notes.add_for("Spot lights became point lights", node);
    }
    let intensity = light.intensity.unwrap_or(1.0).max(0.0) * unit;
    let reach = (intensity / at_full_strength(Some(1.0))).sqrt().max(0.01);
    let range = light.range.filter(|&range| range > 0.0);
    // Blender leaves the range out, and keeps ours in `extras`.
    let known = node
        .fields
        .contains_key("radius")
        .then(|| node.class_number("radius"));
    let radius = range
        .or(known.flatten().filter(|&it| it > 0.0))
        .unwrap_or(reach);
    let radius = node.is_a("point_light").then_some(radius);
    if let Some(radius) = radius {
        set_number(node, "radius", radius);
    }
    set_number(node, "strength", intensity / at_full_strength(radius));
    let color = Color::from_linear(light.color.unwrap_or(Vec3::ONE).extend(1.0));
    node.fields.insert("colour".to_owned(), Value::Color(color));
}

pub fn read_camera(camera: &Camera, node: &mut Node, notes: &mut Notes) {
    match &camera.perspective {
        Some(lens) => set_number(node, "field_of_view", lens.yfov.to_degrees()),
        None => notes.add_for("Orthographic cameras became perspective ones", node),
    }
}

/// Sets a field of a built-in class, within its range, unless it is as good as that already.
fn set_number(node: &mut Node, key: &str, number: f32) {
    let field = node.class().and_then(|class: &Class| class.field(key));
    let Some(range) = field.and_then(|field| field.value_type.range()) else {
        return;
    };
    let is_so_already =
        (node.class_number(key)).is_some_and(|it| (it - number).abs() <= it.abs() * 1e-4);
    if number.is_finite() && !is_so_already {
        let number = widened(number).clamp(*range.start(), *range.end());
        node.fields.insert(key.to_owned(), Value::Number(number));
    }
}
