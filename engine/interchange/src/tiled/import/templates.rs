//! Fills in what an object leaves to its template.

use std::{borrow::Cow, path::PathBuf};

use maquette_scene::FileError;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Importer,
    sets::{Found, Numbering},
    target_of,
};
use crate::tiled::{cells::Gid, element::Element};

/// Each use copies a template, so a small map could otherwise fill the memory.
const MOST_COPIED_BYTES: usize = 128 << 20;

#[derive(Default)]
pub struct Templates {
    by_file: FxHashMap<PathBuf, Template>,
    copied_bytes: usize,
}

struct Template {
    object: Element,
    tile: Option<Found>,
    bytes: usize,
}

impl Importer<'_, '_> {
    /// An object with all that it has from its template, and its tile if it has one.
    pub(super) fn complete<'e>(
        &mut self,
        object: &'e Element,
    ) -> Result<(Cow<'e, Element>, Option<Found>), FileError> {
        let own_tile = tile_of(object, &self.numbering)?;
        let Some(link) = object.given("template") else {
            return Ok((Cow::Borrowed(object), own_tile));
        };
        let path = target_of(object, link);
        if !self.templates.by_file.contains_key(&path) {
            let (file, bytes) = self.read_linked(object, link, "template")?;
            let object = file
                .child("object")
                .ok_or_else(|| file.lacks("object"))?
                .clone();
            let tile = tile_of(&object, &self.read_sets(&file)?)?;
            self.templates.by_file.insert(
                path.clone(),
                Template {
                    object,
                    tile,
                    bytes,
                },
            );
        }
        self.note(
            "Templates were copied into the objects that use them",
            object,
        );
        let template = &self.templates.by_file[&path];
        self.templates.copied_bytes += template.bytes;
        if self.templates.copied_bytes > MOST_COPIED_BYTES {
            let megabytes = MOST_COPIED_BYTES >> 20;
            return Err(object.error(format!(
                "the copies of templates come to over {megabytes} MB"
            )));
        }
        Ok((
            Cow::Owned(merged(object, &template.object)),
            own_tile.or(template.tile),
        ))
    }
}

fn tile_of(object: &Element, numbering: &Numbering) -> Result<Option<Found>, FileError> {
    let gid = object
        .whole("gid")?
        .map(Gid)
        .filter(|gid| gid.number() != 0);
    (gid.map(|gid| numbering.find(gid)).transpose()).map_err(|cause| object.error(cause))
}

fn merged(object: &Element, template: &Element) -> Element {
    let mut whole = object.clone();
    let is_own = |key: &str| {
        object.get(key).is_some()
            || key == "id"
            || matches!(key, "type" | "class") && object.class().is_some()
    };
    whole.attributes.extend(
        template
            .attributes
            .iter()
            .filter(|(key, _)| !is_own(key))
            .cloned(),
    );

    let own = object.all("properties").flat_map(|list| &list.children);
    let own_names = FxHashSet::from_iter(own.map(|property| property.get("name")));
    let has_shape = object
        .children
        .iter()
        .any(|child| child.tag != "properties");
    for mut child in template.children.iter().cloned() {
        if child.tag == "properties" {
            child
                .children
                .retain(|property| !own_names.contains(&property.get("name")));
        } else if has_shape {
            continue;
        }
        whole.children.push(child);
    }
    whole
}
