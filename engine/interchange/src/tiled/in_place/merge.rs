//! Makes the differences between two exports in the elements of a map's own file.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::cells;
use crate::tiled::{
    Syntax,
    element::Element,
    ids::{self, LAYER_TAGS},
};

/// The attribute that holds, during a merge, the id that opening gives an element which has none.
const UNSAID_ID: &str = "#id";

/// What becomes of the ids that an old map lacks. Once layers or objects come or go, the rest keep
/// theirs only if they are written.
#[derive(Clone, Copy, PartialEq)]
pub enum NewIds {
    LeftOut,
    Written,
}

/// `source` with the changes that turn `base` into `ours`. What is from `source` keeps its origin.
pub fn merge(
    source: &Element,
    base: &Element,
    ours: &Element,
    new_ids: NewIds,
    syntax: Syntax,
) -> Option<Element> {
    let mut source = source.clone();
    ids::number(&mut source, UNSAID_ID);
    let mut model = None;
    ids::visit(&mut source, &["layer"], &mut |layer| {
        model = layer.child("data").map(|data| Element {
            attributes: data.attributes.clone(),
            ..Element::new("data")
        });
    });
    let mut merged = Merger {
        map: &source,
        model,
        syntax,
    }
    .element(&source, base, ours)?;
    ids::visit(
        &mut merged,
        &[&LAYER_TAGS[..], &["object"]].concat(),
        &mut |element| {
            if let Some(id) = element
                .get(UNSAID_ID)
                .filter(|_| new_ids == NewIds::Written)
            {
                let id = id.to_owned();
                element.remove("id");
                element.attributes.insert(0, ("id".into(), id));
            }
            element.remove(UNSAID_ID);
        },
    );
    for key in ["nextlayerid", "nextobjectid"]
        .into_iter()
        .filter(|_| new_ids == NewIds::Written)
    {
        merged.set(key, ours.get(key)?);
    }
    Some(merged)
}

struct Merger<'a> {
    map: &'a Element,
    /// The encoding of the map's cells, which new layers get too.
    model: Option<Element>,
    syntax: Syntax,
}

impl Merger<'_> {
    fn element(&self, source: &Element, base: &Element, ours: &Element) -> Option<Element> {
        if base == ours {
            return Some(source.clone());
        }
        let mut merged = Element {
            tag: source.tag.clone(),
            attributes: source.attributes.clone(),
            children: self.children(source, base, ours)?,
            text: if base.text == ours.text {
                &source.text
            } else {
                &ours.text
            }
            .clone(),
            origin: source.origin.clone(),
        };
        let is_of_tiled_1_9 =
            matches!(&*source.tag, "object" | "tile") && source.get("class").is_some();
        let own_name = |key| {
            if key == "type" && is_of_tiled_1_9 {
                "class"
            } else {
                key
            }
        };
        for (key, _) in base
            .attributes
            .iter()
            .filter(|(key, _)| ours.get(key).is_none())
        {
            merged.remove(own_name(key.as_str()));
        }
        for (key, value) in ours
            .attributes
            .iter()
            .filter(|(key, value)| base.get(key) != Some(value))
        {
            // Tiled writes a property of several lines as the text of its element.
            if key == "value" && source.get(key).is_none() && !source.text.is_empty() {
                if !value.trim().is_empty() {
                    merged.text.clone_from(value);
                    continue;
                }
                merged.text.clear();
            }
            merged.set(own_name(key.as_str()), value);
        }
        if source.tag == "layer" && base.child("data") != ours.child("data") {
            cells::merge(self.map, [source, base, ours], self.syntax, &mut merged)?;
        }
        Some(merged)
    }

    fn children(&self, source: &Element, base: &Element, ours: &Element) -> Option<Vec<Element>> {
        let (in_source, in_base) = (matches(base, source), matches(ours, base));
        let mut kept = Vec::from_iter(source.children.iter().map(Some));
        in_source
            .iter()
            .flatten()
            .for_each(|&place| kept[place] = None);
        // A field of a class that has been renamed is opened under its new name.
        if source.tag == "properties"
            && in_source.contains(&None)
            && kept.iter().any(Option::is_some)
        {
            return Some(ours.children.clone());
        }
        // Layers and objects take each other's places, so as to be in our order.
        let is_ordered =
            |element: &Element| element.tag == "object" || LAYER_TAGS.contains(&&*element.tag);
        let mut places = Vec::from_iter(in_base.iter().flatten().filter_map(|&old| in_source[old]));
        places.retain(|&place| is_ordered(&source.children[place]));
        places.sort_unstable_by_key(|&place| std::cmp::Reverse(place));

        let kept = kept.into_iter().enumerate();
        let mut merged =
            Vec::from_iter(kept.filter_map(|(place, child)| Some((Some(place), child?.clone()))));
        let mut last = None;
        for (child, old) in ours.children.iter().zip(in_base) {
            let child = match old.map(|old| (&base.children[old], in_source[old])) {
                Some((old, Some(place))) => {
                    last = if is_ordered(child) {
                        places.pop()
                    } else {
                        Some(place)
                    };
                    match child.tag.as_str() {
                        "data" => source.children[place].clone(),
                        _ => self.element(&source.children[place], old, child)?,
                    }
                }
                Some((old, None)) if old == child => continue,
                _ => self.fresh(child)?,
            };
            merged.push((last, child));
        }
        merged.sort_by_key(|(place, _)| *place);
        Some(merged.into_iter().map(|(_, child)| child).collect())
    }

    /// An element that the file did not have, with any cells in it encoded as the file's are.
    fn fresh(&self, element: &Element) -> Option<Element> {
        let model = self
            .model
            .as_ref()
            .filter(|data| data.get("encoding") == Some("base64"));
        let mut fresh = element.clone();
        match (element.tag.as_str(), model) {
            ("layer", Some(model)) => cells::encode_like(model, self.syntax, &mut fresh)?,
            ("group", Some(_)) => {
                fresh.children = element
                    .children
                    .iter()
                    .map(|child| self.fresh(child))
                    .collect::<Option<_>>()?
            }
            _ => {}
        }
        Some(fresh)
    }
}

/// For each child of one element, the place of the child of another that is the same thing.
fn matches(one: &Element, other: &Element) -> Vec<Option<usize>> {
    let mut places = FxHashMap::<_, VecDeque<_>>::default();
    for (place, child) in other.children.iter().enumerate() {
        places.entry(identity(child)).or_default().push_back(place);
    }
    let find = |child| places.get_mut(&identity(child))?.pop_front();
    one.children.iter().map(find).collect()
}

fn identity(element: &Element) -> (&str, Option<&str>) {
    let name = match element.tag.as_str() {
        "property" => element.get("name"),
        "tileset" => element.get("firstgid"),
        "wangtile" => element.get("tileid"),
        _ => element.given("id").or(element.get(UNSAID_ID)),
    };
    (&element.tag, name)
}
