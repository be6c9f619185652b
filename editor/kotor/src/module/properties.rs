//! An area's light, fog and music, as the root's fields.

use std::collections::BTreeMap;

use maquette_geom::Color;
use maquette_scene::{Node, Value};

use super::Area;
use crate::{
    fields::{AMBIENT, FOG, FOG_FAR, FOG_NEAR, Fields, MUSIC, text},
    formats::{Datum, Struct},
};

/// What the editor's fog is, where a level does not say.
const USUAL_FOG: [(&str, &str, f64); 2] = [
    (FOG_NEAR, "SunFogNear", 20.0),
    (FOG_FAR, "SunFogFar", 120.0),
];

pub fn read(area: &Area) -> BTreeMap<String, Value> {
    let mut fields = Vec::new();
    if let Some(are) = area.are.as_ref().map(|are| &are.root) {
        fields.extend(color(are, "DynAmbientColor").map(|color| (AMBIENT, color)));
        if are.float("SunFogOn") != 0.0 {
            fields.extend(color(are, "SunFogColor").map(|color| (FOG, color)));
            fields.extend(
                USUAL_FOG.map(|(key, label, _)| (key, Value::Number(are.float(label).into()))),
            );
        }
    }
    let sounds = area
        .git
        .as_ref()
        .and_then(|git| git.root.inner("AreaProperties"));
    fields.extend(
        sounds
            .map(|sounds| sounds.float("MusicDay"))
            .filter(|&row| row > 0.0)
            .map(|row| (MUSIC, text(row))),
    );
    fields
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

/// Sets the fields of an ARE for whatever the root has that the area did not.
pub fn update_are(are: &mut Struct, area: &Area, root: &Node) {
    let before = read(area);
    let is_changed = |key: &str| before.get(key) != root.fields.get(key);
    let packed = |key: &str| match root.fields.get(key) {
        Some(&Value::Color(color)) => Some(Datum::U32(pack_color(color))),
        _ => None,
    };
    if is_changed(AMBIENT) {
        are.set(
            "DynAmbientColor",
            packed(AMBIENT).unwrap_or(Datum::U32(0x80_8080)),
        );
    }
    if is_changed(FOG) {
        are.set("SunFogOn", Datum::U8(packed(FOG).is_some().into()));
        packed(FOG)
            .into_iter()
            .for_each(|color| are.set("SunFogColor", color));
    }
    for (key, label, usual) in USUAL_FOG {
        if root.has(FOG) && (is_changed(key) || !before.contains_key(FOG)) {
            are.set(label, Datum::F32(root.number(key).unwrap_or(usual) as f32));
        }
    }
}

/// The row of `ambientmusic.2da` that the root names, if it is not the area's.
pub fn new_music(area: &Area, root: &Node) -> Option<i32> {
    let row = root.text(MUSIC).map_or(Some(0), |row| row.parse().ok());
    row.filter(|_| read(area).get(MUSIC) != root.fields.get(MUSIC))
}

/// A colour as an ARE has it.
pub fn pack_color(Color([red, green, blue, _]): Color) -> u32 {
    u32::from_le_bytes([red, green, blue, 0])
}

fn color(are: &Struct, label: &str) -> Option<Value> {
    let [red, green, blue, _] = (are.number(label)? as u32).to_le_bytes();
    Some(Value::Color(Color([red, green, blue, u8::MAX])))
}
