//! Values as Godot's text files spell them. Those in 3D are turned from our axes to Godot's, in which
//! Y is up and a node faces -Z.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Affine3A, IVec2, Mat3, Quat, Vec2, Vec3};
use maquette_geom::Color;

use crate::gltf::Axes;

pub const IDENTITY: &str = "Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0)";

pub fn string(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            '\n' => quoted += "\\n",
            // Godot's strings end at a zero.
            '\0' => quoted.push(char::REPLACEMENT_CHARACTER),
            _ if letter.is_control() => _ = write!(quoted, "\\u{:04x}", u32::from(letter)),
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}

pub fn node_path(path: &str) -> String {
    format!("NodePath({})", string(path))
}

/// A number that Godot reads as a float, even if it is whole.
pub fn float(number: f32) -> String {
    format!("{:?}", tidy(number))
}

/// A call such as `Vector2(1, 2)`.
pub fn numbers(kind: &str, numbers: impl IntoIterator<Item = f32>) -> String {
    let mut text = format!("{kind}(");
    for (place, number) in numbers.into_iter().enumerate() {
        let gap = if place == 0 { "" } else { ", " };
        _ = write!(text, "{gap}{}", tidy(number));
    }
    text + ")"
}

pub fn indices(indices: impl IntoIterator<Item = impl ToString>) -> String {
    let items = Vec::from_iter(indices.into_iter().map(|index| index.to_string()));
    format!("PackedInt32Array({})", items.join(", "))
}

pub fn array(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

pub fn bytes(bytes: &[u8]) -> String {
    format!("PackedByteArray(\"{}\")", BASE64_STANDARD.encode(bytes))
}

pub fn color(color: Color) -> String {
    numbers("Color", color.to_unit().to_array())
}

pub fn vector2(vector: Vec2) -> String {
    numbers("Vector2", vector.to_array())
}

pub fn vector2i(vector: IVec2) -> String {
    format!("Vector2i({}, {})", vector.x, vector.y)
}

pub fn points2(points: impl IntoIterator<Item = Vec2>) -> String {
    let parts = points.into_iter().flat_map(|point| point.to_array());
    numbers("PackedVector2Array", parts)
}

pub fn vector3(vector: Vec3) -> String {
    numbers("Vector3", Axes::Gltf.vector(vector).to_array())
}

/// A scale or a size, which has no direction.
pub fn size3(size: Vec3) -> String {
    numbers("Vector3", Axes::Gltf.scale(size).to_array())
}

pub fn points3(points: impl IntoIterator<Item = Vec3>) -> String {
    let turned = points.into_iter().map(|point| Axes::Gltf.vector(point));
    numbers("PackedVector3Array", turned.flat_map(|it| it.to_array()))
}

pub fn quaternion(rotation: Quat) -> String {
    numbers("Quaternion", Axes::Gltf.rotation(rotation).to_array())
}

pub fn transform3(matrix: Affine3A) -> String {
    let matrix = Axes::Gltf.matrix(matrix);
    // A quarter turn leaves noise where there should be zeros and ones.
    let clean = |axis: Vec3| {
        let is_noise = (axis - axis.round())
            .abs()
            .cmplt(Vec3::splat(3e-7 * axis.length()));
        Vec3::select(is_noise, axis.round(), axis)
    };
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| clean(axis.into()));
    let rows = Mat3::from_cols(x, y, z).transpose().to_cols_array();
    let origin = matrix.translation.to_array();
    numbers("Transform3D", rows.into_iter().chain(origin))
}

/// A name without the characters that Godot gives a meaning to, in paths or in an animation's name.
pub fn name(text: &str, also_reserved: &[char]) -> String {
    let is_reserved = |letter: char| {
        letter.is_control() || ".:@/\"%".contains(letter) || also_reserved.contains(&letter)
    };
    text.trim().replace(is_reserved, "_")
}

/// Adding zero makes the two zeros one.
fn tidy(number: f32) -> f32 {
    if number.is_finite() {
        number + 0.0
    } else {
        0.0
    }
}
