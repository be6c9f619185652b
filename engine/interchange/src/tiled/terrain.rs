//! Wang sets, and the terrain types that came before them, as terrains.

use std::collections::BTreeMap;

use maquette_scene::{FileError, TileSet, WangKind, WangSet};

use super::{
    element::{Element, excerpt},
    kept,
};
use crate::notes::Notes;

const KINDS: [(WangKind, &str); 3] = [
    (WangKind::Corner, "corner"),
    (WangKind::Edge, "edge"),
    (WangKind::Mixed, "mixed"),
];

/// What Tiled marks a terrain's colours with, where the map gave none.
const SWATCHES: [&str; 6] = [
    "#ff0000", "#00ff00", "#0000ff", "#ff7700", "#00e9ff", "#ff00d8",
];

/// Gives a set the terrains of its element. All that they do not hold is kept in its fields.
pub fn read(element: &Element, set: &mut TileSet) -> Result<(), FileError> {
    let old = element
        .child("terraintypes")
        .map(|types| from_terrain_types(types, element));
    let old = old.transpose()?;
    let wang_sets = element.all("wangsets").flat_map(|list| list.all("wangset"));
    for wang_set in wang_sets.chain(&old) {
        let (terrain, rest) = from_wang_set(wang_set)?;
        let key = format!("wangset.{}", set.terrains.len());
        kept::put_fragment(&mut set.fields, &key, rest);
        set.terrains.push(terrain);
    }
    Ok(())
}

/// A `wangsets` element, unless it would be empty.
pub fn write(set: &TileSet, notes: &mut Notes) -> Option<Element> {
    let wang_sets = set.terrains.iter().enumerate().map(|(place, terrain)| {
        let rest = kept::fragment(&set.fields, &format!("wangset.{place}"), &set.name, notes);
        to_wang_set(
            terrain,
            rest.unwrap_or_else(|| Element::new("wangset").with("tile", -1)),
        )
    });
    Some(Element::new("wangsets").with_children(wang_sets)).filter(|list| !list.children.is_empty())
}

/// Also returns the element without its tiles.
fn from_wang_set(element: &Element) -> Result<(WangSet, Element), FileError> {
    // Before Tiled 1.5, edges and corners each counted their own colours.
    let [edges, corners] = ["wangedgecolor", "wangcornercolor"].map(|tag| element.all(tag).count());
    let colours = ["wangcolor", "wangedgecolor", "wangcornercolor"].map(|tag| element.all(tag));
    let colours = Vec::from_iter(colours.into_iter().flatten().map(|colour| Element {
        tag: "wangcolor".into(),
        ..colour.clone()
    }));
    let mut tiles = BTreeMap::new();
    for tile in element.all("wangtile") {
        let text = tile.get("wangid").ok_or_else(|| tile.lacks("wangid"))?;
        let points = wang_id(text, edges, colours.len()).ok_or_else(|| {
            let (text, most) = (excerpt(text), colours.len());
            tile.error(format!(
                "`{text}` is not eight of the terrain's colours, from 0 to {most}"
            ))
        })?;
        tiles.insert(tile.required("tileid")?, points);
    }
    let named = KINDS
        .iter()
        .find(|&&(_, name)| element.get("type") == Some(name));
    let name = |element: &Element| element.get("name").unwrap_or_default().to_owned();
    let terrain = WangSet {
        name: name(element),
        kind: match (named, edges, corners) {
            (Some(&(kind, _)), ..) => kind,
            (None, 0, 1..) => WangKind::Corner,
            (None, 1.., 0) => WangKind::Edge,
            _ => WangKind::Mixed,
        },
        colours: colours.iter().map(name).collect(),
        tiles,
    };
    let rest = Element {
        attributes: element.attributes.clone(),
        children: element.all("properties").cloned().chain(colours).collect(),
        ..Element::new("wangset")
    };
    Ok((terrain, rest))
}

/// A corner's colour counts from after `edge_colours`.
fn wang_id(text: &str, edge_colours: usize, colours: usize) -> Option<[u8; 8]> {
    let numbers: Vec<u8> = match text.strip_prefix("0x") {
        Some(digits) => {
            let packed = u32::from_str_radix(digits, 16).ok()?;
            (0..8)
                .map(|point| (packed >> (4 * point)) as u8 & 0xF)
                .collect()
        }
        None => text
            .split(',')
            .map(|number| number.trim().parse().ok())
            .collect::<Option<_>>()?,
    };
    let mut points = <[u8; 8]>::try_from(numbers).ok()?;
    for corner in points
        .iter_mut()
        .skip(1)
        .step_by(2)
        .filter(|colour| **colour > 0)
    {
        *corner = corner.checked_add(edge_colours.try_into().ok()?)?;
    }
    points
        .iter()
        .all(|&colour| usize::from(colour) <= colours)
        .then_some(points)
}

/// The Wang set that Tiled itself makes of terrain types.
fn from_terrain_types(types: &Element, set: &Element) -> Result<Element, FileError> {
    let mut wang_set = Element::new("wangset")
        .with("name", "Terrains")
        .with("type", "corner")
        .with("tile", -1);
    wang_set
        .children
        .extend(types.all("terrain").map(|terrain| Element {
            tag: "wangcolor".into(),
            ..terrain.clone()
        }));
    for tile in set.all("tile") {
        let Some(text) = tile.given("terrain") else {
            continue;
        };
        let colour = |number: &str| match number.trim() {
            "" | "-1" => Some(0),
            number => number.parse::<u8>().ok()?.checked_add(1),
        };
        let corners: Option<Vec<_>> = text.split(',').map(colour).collect();
        let Some(&[top_left, top_right, bottom_left, bottom_right]) = corners.as_deref() else {
            return Err(tile.error(format!(
                "`{}` is not the terrains of four corners",
                excerpt(text)
            )));
        };
        let wang_tile = Element {
            origin: tile.origin.clone(),
            ..Element::new("wangtile")
        };
        let points = format!("0,{top_right},0,{bottom_right},0,{bottom_left},0,{top_left}");
        wang_set.children.push(
            wang_tile
                .with("tileid", tile.required::<u32>("id")?)
                .with("wangid", points),
        );
    }
    Ok(wang_set)
}

fn to_wang_set(terrain: &WangSet, mut element: Element) -> Element {
    element.set("name", &terrain.name);
    for (_, name) in KINDS.iter().filter(|(kind, _)| *kind == terrain.kind) {
        element.set("type", name);
    }
    let old_colours = Vec::from_iter(element.all("wangcolor").cloned());
    element.children.retain(|child| child.tag == "properties");
    for (place, name) in terrain.colours.iter().enumerate() {
        let old = old_colours.get(place).cloned();
        let mut colour = old
            .unwrap_or_else(|| Element::new("wangcolor"))
            .with("name", name);
        for (key, value) in [
            ("color", SWATCHES[place % SWATCHES.len()]),
            ("tile", "-1"),
            ("probability", "1"),
        ] {
            if colour.get(key).is_none() {
                colour.set(key, value);
            }
        }
        element.children.push(colour);
    }
    element.with_children(terrain.tiles.iter().map(|(index, points)| {
        let points = points.map(|colour| colour.to_string()).join(",");
        Element::new("wangtile")
            .with("tileid", index)
            .with("wangid", points)
    }))
}
