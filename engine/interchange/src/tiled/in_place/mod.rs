//! Writes a map by changing the text of the file that it came from.
//!
//! That file is opened and exported again, which gives the *base*: what an export would say if
//! nothing had been edited. Only the differences between the base and the document's own export
//! are made in the file's text. Whatever neither export says, such as comments, the layout and
//! elements of a later Tiled, is never touched. The result is opened once more, and is used only if
//! it exports as the document does.

mod cells;
mod merge;
mod names;
mod xml;

use std::path::Path;

use maquette_scene::{Document, Ids, Outputs, Progress, StoredText, decode_text, read_bytes};

use self::merge::NewIds;
use super::{Syntax, element::Element, export::map_of, import, json};
use crate::json_text;

/// The file that a document was opened from, as it is now.
pub struct Pattern<'a> {
    path: &'a Path,
    bytes: Vec<u8>,
    base: Element,
    /// What an export loses of the file. A change in place loses none of it.
    pub notes: Vec<String>,
}

impl<'a> Pattern<'a> {
    /// Returns `None` unless the file is a map that opens, in that syntax.
    pub fn read(path: &'a Path, syntax: Syntax) -> Option<Self> {
        let bytes = read_bytes(path).ok()?;
        let text = decode_text(bytes.clone());
        let is_xml = text.trim_start().starts_with('<');
        let (base, notes) =
            (is_xml == matches!(syntax, Syntax::Xml)).then(|| export_again(&text, path))??;
        Some(Self {
            path,
            bytes,
            base,
            notes,
        })
    }

    pub fn is_infinite(&self) -> bool {
        self.base.get("infinite") == Some("1")
    }

    /// The file, changed to say what a document's `map` does, if that can be done. It is to be written at `path`.
    pub fn changed_into(
        self,
        document: &Document,
        map: &Element,
        path: &Path,
        syntax: Syntax,
    ) -> Option<Vec<u8>> {
        let is_unedited = self.base == *map;
        if is_unedited && !names::may_be_stale(document) {
            return Some(self.bytes);
        }
        let stored = StoredText::decode(&self.bytes);
        let source = Element::parse(&stored.text, self.path, "map").ok()?;
        let mut renamed = source.clone();
        names::bring_up_to_date(document, &mut renamed);
        if is_unedited && renamed == source {
            return Some(self.bytes);
        }
        // What was made here may be spelled a little differently once it has been a map's.
        let settled =
            std::cell::LazyCell::new(|| export_again(&syntax.write(map), path).map(|(map, _)| map));
        let text = [NewIds::LeftOut, NewIds::Written]
            .into_iter()
            .find_map(|ids| {
                let merged = merge::merge(&renamed, &self.base, map, ids, syntax)?;
                let text = match syntax {
                    Syntax::Xml => xml::patched(&stored.text, &source, &merged)?,
                    Syntax::Json => {
                        let [old, new] = [&source, &merged]
                            .map(|map| serde_json::from_str(&json::write(map)).ok());
                        json_text::patched(&stored.text, &old?, &new?, &[])
                    }
                };
                let (result, _) = export_again(&text, path)?;
                (result == *map || Some(&result) == settled.as_ref()).then_some(text)
            });
        stored.encode(&text?)
    }
}

/// Opens a text as the map at a path, and returns its export to that path, with the notes of that.
fn export_again(text: &str, path: &Path) -> Option<(Element, Vec<String>)> {
    let loaded = import::read(text, path, &mut Ids::seeded(0), &Progress::default()).ok()?;
    let document = loaded
        .document
        .with_file(Some(path))
        .rebased_with_prefabs(path);
    map_of(&document, &mut Outputs::without_inputs(path)).ok()
}
