//! Ids for the layers and objects of maps from before Tiled gave them any.

use super::element::Element;

pub const LAYER_TAGS: [&str; 4] = ["layer", "objectgroup", "imagelayer", "group"];

/// Gives each layer and object that has no `id` the one that Tiled would, as the attribute `key`.
pub fn number(map: &mut Element, key: &str) {
    for (tags, next_key) in [
        (&LAYER_TAGS[..], "nextlayerid"),
        (&["object"], "nextobjectid"),
    ] {
        let given =
            |element: &Element, key| element.whole::<u32>(key).ok().flatten().map(u64::from);
        let mut next = given(map, next_key).unwrap_or(1);
        visit(map, tags, &mut |element| {
            next = next.max(given(element, "id").map_or(0, |id| id + 1))
        });
        visit(map, tags, &mut |element| {
            if element.given("id").is_none() {
                element.set(key, next);
                next += 1;
            }
        });
    }
}

/// Calls `change` with each layer and object that has one of some tags, in the file's order.
pub fn visit(owner: &mut Element, tags: &[&str], change: &mut dyn FnMut(&mut Element)) {
    for child in &mut owner.children {
        if tags.contains(&child.tag.as_str()) {
            change(child);
        }
        if matches!(child.tag.as_str(), "group" | "objectgroup") {
            visit(child, tags, change);
        }
    }
}
