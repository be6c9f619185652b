//! Fills in what an object leaves to its template.

use std::{borrow::Cow, path::PathBuf, rc::Rc};

use maquette_scene::FileError;
use rustc_hash::FxHashMap;

use super::{
    Importer,
    sets::{Found, Numbering},
    target_of,
};
use crate::tiled::{cells::Gid, element::Element, links::merged};

/// Each use copies a template, so a small map could otherwise fill the memory.
const MOST_COPIED_BYTES: usize = 128 << 20;

#[derive(Default)]
pub struct Templates {
    /// Each with the length of its text.
    files: FxHashMap<PathBuf, (Rc<Element>, usize)>,
    tiles: FxHashMap<PathBuf, Option<Found>>,
    copied_bytes: usize,
}

impl Importer<'_, '_> {
    /// An object with all that it has from its template, and its tile if it has one.
    pub(super) fn complete<'e>(
        &mut self,
        object: &'e Element,
    ) -> Result<(Cow<'e, Element>, Option<Found>), FileError> {
        let own_tile = tile_of(object, &self.numbering)?;
        let Some(file) = self.template_of(object)? else {
            return Ok((Cow::Borrowed(object), own_tile));
        };
        let template = object_in(&file)?;
        if !self.templates.tiles.contains_key(file.file()) {
            let tile = tile_of(template, &self.read_sets(&file)?)?;
            self.templates.tiles.insert(file.file().to_owned(), tile);
        }
        let tile = own_tile.or(self.templates.tiles[file.file()]);
        Ok((Cow::Owned(merged(object, template)), tile))
    }

    /// Whether the map has an object of a class.
    pub(super) fn has_object_of(&mut self, class: &str) -> Result<bool, FileError> {
        let copied_bytes = self.templates.copied_bytes;
        let found = self.holds_object_of(class, self.map);
        self.templates.copied_bytes = copied_bytes;
        found
    }

    fn holds_object_of(&mut self, class: &str, owner: &Element) -> Result<bool, FileError> {
        for layer in owner.all("objectgroup") {
            for object in layer.all("object") {
                let (whole, tile) = self.complete(object)?;
                if self.class_of(&whole, tile) == Some(class) {
                    return Ok(true);
                }
            }
        }
        for group in owner.all("group") {
            if self.holds_object_of(class, group)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A tile whose collision shapes link to no templates, which an export would leave behind.
    /// The templates' own tile sets are not read: one of them may be the set of this tile.
    pub(super) fn complete_collision(&mut self, tile: &Element) -> Result<Element, FileError> {
        let mut tile = tile.clone();
        let layers = tile
            .children
            .iter_mut()
            .filter(|child| child.tag == "objectgroup");
        for object in layers.flat_map(|layer| &mut layer.children) {
            if let Some(file) = self.template_of(object)? {
                self.note(
                    "Templates were copied into the collision shapes that use them",
                    object,
                );
                *object = merged(object, object_in(&file)?);
                object
                    .attributes
                    .retain(|(key, _)| key != "template" && key != "gid");
            }
        }
        Ok(tile)
    }

    /// The file that an object is about to be filled in from.
    fn template_of(&mut self, object: &Element) -> Result<Option<Rc<Element>>, FileError> {
        let Some(link) = object.given("template") else {
            return Ok(None);
        };
        let path = target_of(object, link);
        if !self.templates.files.contains_key(&path) {
            let (file, bytes) = self.read_linked(object, link, "template")?;
            self.templates
                .files
                .insert(path.clone(), (Rc::new(file), bytes));
        }
        let (file, bytes) = &self.templates.files[&path];
        self.templates.copied_bytes += bytes;
        if self.templates.copied_bytes > MOST_COPIED_BYTES {
            let megabytes = MOST_COPIED_BYTES >> 20;
            return Err(object.error(format!(
                "the copies of templates come to over {megabytes} MB"
            )));
        }
        Ok(Some(file.clone()))
    }
}

fn object_in(template: &Element) -> Result<&Element, FileError> {
    template
        .child("object")
        .ok_or_else(|| template.lacks("object"))
}

fn tile_of(object: &Element, numbering: &Numbering) -> Result<Option<Found>, FileError> {
    let gid = object
        .whole("gid")?
        .map(Gid)
        .filter(|gid| gid.number() != 0);
    (gid.map(|gid| numbering.find(gid)).transpose()).map_err(|cause| object.error(cause))
}
