//! Links objects to their templates again, and leaves to those what the objects had from them.

use std::path::Path;

use maquette_scene::{Node, read_text, resolve_link};
use rustc_hash::FxHashMap;

use super::Exporter;
use crate::{
    notes::Notes,
    tiled::{
        element::Element,
        kept, links,
        original::{Original, can_inherit, tile_as_template},
        properties,
    },
};

/// The object of each template, by the map's link to it. One that cannot be read has none.
#[derive(Default)]
pub struct Templates(FxHashMap<String, Option<Element>>);

impl Exporter<'_> {
    /// Takes from a node's whole object what it inherited and has not changed.
    pub(super) fn leave_inherited(
        &mut self,
        node: &Node,
        original: &Original,
        object: &mut Element,
    ) {
        let tile = original
            .0
            .child("tile")
            .and_then(|mark| self.sets.find(mark));
        let mut base = match tile {
            Some((_, Some(fields))) if node.class().is_some() => {
                tile_as_template(fields, &mut Notes::default())
            }
            _ => Element::new("object"),
        };
        if let Some(link) = kept::text(&node.fields, "template") {
            let template = (self.templates.0.entry(link.to_owned()))
                .or_insert_with(|| read(self.pictures.map(), link));
            match template.as_ref().filter(|it| can_inherit(it, object)) {
                Some(template) => {
                    base = links::merged(template, &base);
                    // A template numbers its tiles in its own way.
                    base.attributes.retain(|(key, _)| key != "gid");
                    if let (Some(_), Some((gid, _))) = (template.get("gid"), tile) {
                        base.set("gid", gid.0);
                    }
                    object
                        .attributes
                        .insert(1, ("template".into(), link.into()));
                }
                None => self.notes.add_for(
                    "Objects whose templates are gone, or no longer fit them, were written whole",
                    node,
                ),
            }
        }
        original.leave_to(&base, object);
    }
}

/// A template's object, with its properties spelled as an export spells them.
fn read(map: &Path, link: &str) -> Option<Element> {
    let path = resolve_link(map, link);
    let mut file = Element::parse(&read_text(&path).ok()?, &path, "template").ok()?;
    links::rebase_files(map, &mut file);
    let mut object = file.child("object")?.clone();
    let notes = &mut Notes::default();
    let fields = properties::read(&object, notes).ok()?;
    object.children.retain(|child| child.tag != "properties");
    Some(object.with_children(properties::write(&fields, "", notes)))
}
