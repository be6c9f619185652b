//! Which of an IntGrid's values are solid.
//!
//! LDtk leaves that to each game, so it is guessed from names. Where the user has chosen otherwise,
//! the layer's `doc` has a line such as `Solid values: 2, 5`, which LDtk keeps and shows as a tip.

use glam::Vec2;
use maquette_geom::Rect;
use maquette_scene::{Collider, TileSet};

use super::records::{GridValue, LayerDefinition};

/// What the lines of a `doc` start with that list the exceptions, and what each makes of its values.
const HEADINGS: [(&str, bool); 2] = [("Solid values:", true), ("Passable values:", false)];

#[rustfmt::skip]
const SOLID_WORDS: [&str; 18] = [
    "wall", "collision", "collider", "collide", "solid", "ground", "dirt", "earth", "stone", "rock", "brick", "block", "blocked",
    "platform", "obstacle", "barrier", "cliff", "ceiling",
];

#[rustfmt::skip]
const PASSABLE_WORDS: [&str; 20] = [
    "ladder", "rope", "vine", "stair", "water", "lava", "acid", "spike", "hazard", "air", "empty", "none", "no", "non", "not",
    "passable", "walkable", "trigger", "spawn", "door",
];

/// These make a value passable, or all the values of a layer.
const BACKDROP_WORDS: [&str; 5] = ["background", "bg", "backdrop", "decor", "decoration"];

pub fn is_solid(layer: &LayerDefinition, value: &GridValue) -> bool {
    let mut lines = layer.doc.iter().flat_map(|doc| doc.lines());
    let chosen = lines.find_map(|line| {
        let (values, is_solid) = exceptions(line)?;
        values.contains(&value.value).then_some(is_solid)
    });
    chosen.unwrap_or_else(|| sounds_solid(&layer.identifier, value.identifier.as_deref()))
}

/// The shape of a swatch that is solid.
pub fn whole_cell(layer: &LayerDefinition) -> Collider {
    let size = Vec2::splat(layer.grid_size.0 as f32);
    Collider::Polygon(Rect::new(Vec2::ZERO, size).corners().into())
}

/// The `doc` by which a layer's values are as solid as a set's swatches, unless it has that already.
pub fn changed_doc(layer: &LayerDefinition, set: &TileSet) -> Option<String> {
    let is_chosen = |value: &GridValue| match set.colliders.get(&value.value) {
        Some(shapes) => !shapes.is_empty(),
        None => is_solid(layer, value),
    };
    let values = &layer.int_grid_values;
    if values.iter().all(|it| is_chosen(it) == is_solid(layer, it)) {
        return None;
    }
    let old = layer.doc.iter().flat_map(|doc| doc.lines());
    let own = old.filter(|line| exceptions(line).is_none());
    let mut lines = Vec::from_iter(own.map(str::to_owned));
    for (heading, is_solid) in HEADINGS {
        let listed = values.iter().filter(|it| {
            is_chosen(it) == is_solid
                && sounds_solid(&layer.identifier, it.identifier.as_deref()) != is_solid
        });
        let listed = Vec::from_iter(listed.map(|it| it.value.to_string()));
        lines.extend((!listed.is_empty()).then(|| format!("{heading} {}", listed.join(", "))));
    }
    Some(lines.join("\n"))
}

/// The values that a line of a `doc` lists, and whether it makes them solid.
fn exceptions(line: &str) -> Option<(Vec<u32>, bool)> {
    HEADINGS.into_iter().find_map(|(heading, is_solid)| {
        let values = line.trim().strip_prefix(heading)?.split(',');
        let values = values.map(|value| value.trim().parse().ok());
        Some((values.collect::<Option<_>>()?, is_solid))
    })
}

/// A value's own name decides if it can, and otherwise its layer's does.
fn sounds_solid(layer: &str, value: Option<&str>) -> bool {
    let names = [value.unwrap_or_default(), layer].map(words);
    let has = |name: &[String], known: &[&str]| {
        (name.iter()).any(|word| known.contains(&word.strip_suffix('s').unwrap_or(word)))
    };
    let verdict = |name: &Vec<String>| match has(name, &PASSABLE_WORDS) {
        true => Some(false),
        false => has(name, &SOLID_WORDS).then_some(true),
    };
    !names.iter().any(|name| has(name, &BACKDROP_WORDS))
        && names.iter().find_map(verdict).unwrap_or(false)
}

/// The words of an identifier such as `stoneWall_2`, in lower case.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut follows_lower_case) = (String::new(), false);
    for letter in name.chars() {
        if follows_lower_case && letter.is_uppercase() {
            spaced.push(' ');
        }
        follows_lower_case = letter.is_lowercase();
        spaced.extend(letter.to_lowercase());
    }
    let words = spaced.split(|letter: char| !letter.is_alphabetic());
    words.map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_say_what_is_solid() {
        for (layer, value, expected) in [
            ("IntGrid", Some("walls"), true),
            ("IntGrid", Some("mossyStone2"), true),
            ("IntGrid", Some("wallet"), false),
            ("IntGrid", None, false),
            ("Collisions", None, true),
            ("Collisions", Some("grass"), true),
            ("Collisions", Some("stone_ladder"), false),
            ("Collisions", Some("Water"), false),
            ("Water_and_land", Some("rock"), true),
            ("Background", Some("wall"), false),
        ] {
            assert_eq!(sounds_solid(layer, value), expected, "{layer} {value:?}");
        }
    }
}
