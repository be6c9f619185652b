//! Lights and cameras in Blender's units.

use std::f32::consts::PI;

use maquette_geom::Falloff;
use maquette_scene::{Kind, Light, Node, Value};

use crate::protocol::{LightKind, Property};

pub fn describe(light: &Light) -> Vec<Property> {
    let kind = match (light.radius, light.spot) {
        (None, _) => LightKind::Sun,
        (_, None) => LightKind::Point,
        (_, Some(_)) => LightKind::Spot,
    };
    let mut properties = vec![
        Property::Light(kind),
        Property::Color(maquette_geom::Color([
            light.color.0[0],
            light.color.0[1],
            light.color.0[2],
            u8::MAX,
        ])),
        Property::Power((light.strength * watts_per_strength(light)).min(f32::MAX)),
        Property::Shadows(light.casts_shadows),
    ];
    properties.extend(light.radius.map(Property::Reach));
    if let Some(spot) = light.spot {
        properties.extend([
            Property::Cone(2.0 * spot.outer),
            Property::Softness(1.0 - spot.inner / spot.outer),
        ]);
    }
    properties
}

/// Makes a light another kind. It keeps the values that both kinds have, even where those were defaults.
pub fn set_kind(node: &mut Node, kind: LightKind) {
    let Some(old) = node.light() else { return };
    let class = Kind::Entity(Light::CLASSES[kind as usize].to_owned());
    if node.kind == class {
        return;
    }
    let keys = [
        "colour", "strength", "radius", "falloff", "cone", "softness",
    ];
    let values = keys.map(|key| (key, node.class_value(key)));
    node.kind = class;
    for (key, value) in values {
        match value.filter(|_| node.class_value(key).is_some()) {
            Some(value) => node.fields.insert(key.to_owned(), value),
            None => node.fields.remove(key),
        };
    }
    if old.radius.is_none() && kind != LightKind::Sun {
        node.fields.insert(
            "falloff".to_owned(),
            Value::Text(Light::INVERSE_SQUARE.to_owned()),
        );
    }
}

/// Sets a property, if it is one that the node has. Power depends on the kind and the reach, so it
/// must come after those.
pub fn set(node: &mut Node, property: &Property) {
    match (property, node.light()) {
        (&Property::FieldOfView(angle), _) if node.is_a("camera") => {
            set_number(node, "field_of_view", angle.to_degrees())
        }
        (_, None) => {}
        (&Property::Color(color), _) => {
            _ = node.fields.insert("colour".to_owned(), Value::Color(color))
        }
        (&Property::Shadows(casts), _) => {
            _ = node.fields.insert("shadows".to_owned(), Value::Bool(casts))
        }
        (&Property::Power(watts), Some(light)) => {
            set_number(node, "strength", watts / watts_per_strength(&light))
        }
        (&Property::Reach(metres), Some(light)) if light.radius.is_some() => {
            // Only real falloff can do without a limit, and the light must stay as bright.
            if metres <= 0.0 && light.falloff == Falloff::Smooth {
                node.fields.insert(
                    "falloff".to_owned(),
                    Value::Text(Light::INVERSE_SQUARE.to_owned()),
                );
            }
            set_number(node, "radius", metres);
            if light.falloff == Falloff::Smooth {
                set(
                    node,
                    &Property::Power(light.strength * watts_per_strength(&light)),
                );
            }
        }
        (&Property::Cone(angle), _) => set_number(node, "cone", angle.to_degrees()),
        (&Property::Softness(share), _) => set_number(node, "softness", share),
        _ => {}
    }
}

/// A strength of 1 shows a white surface as white. A light that fades smoothly is as bright in
/// Blender as it is here half way to its radius, as in a glTF export.
fn watts_per_strength(light: &Light) -> f32 {
    match (light.radius, light.falloff) {
        (None, _) => PI,
        (Some(_), Falloff::InverseSquare) => 4.0 * PI * PI,
        (Some(radius), Falloff::Smooth) => 4.0 * PI * PI * radius * radius / 16.0,
    }
}

/// Sets a field of the node's class, within its range, and with no more digits than mean anything.
fn set_number(node: &mut Node, key: &str, number: f32) {
    let range = node
        .class()
        .and_then(|class| class.field(key)?.value_type.range());
    if let Some(range) = range.filter(|_| number.is_finite()) {
        let short: f64 = format!("{number:.5e}").parse().unwrap_or(number.into());
        node.fields.insert(
            key.to_owned(),
            Value::Number(short.clamp(*range.start(), *range.end())),
        );
    }
}
