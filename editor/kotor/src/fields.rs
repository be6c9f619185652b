//! The node fields that tie a document to the game's files.

use maquette_scene::{Node, Value};

/// What the keys of the fields that are only for bookkeeping start with.
pub const PRIVATE_PREFIX: &str = "kotor_";

/// On the root: the file that was opened, the area's resref, and `k1` or `k2`.
pub(crate) const FILE: &str = "kotor_file";
pub(crate) const AREA: &str = "kotor_area";
pub(crate) const GAME: &str = "kotor_game";
/// On the root: the area's properties. The editor's own lighting reads the first four.
pub(crate) const AMBIENT: &str = "ambient";
pub(crate) const FOG: &str = "fog";
pub(crate) const FOG_NEAR: &str = "fog_near";
pub(crate) const FOG_FAR: &str = "fog_far";
pub(crate) const SKYBOX: &str = "skybox";

/// On the root: the row of `ambientmusic.2da` that plays in the area.
pub const MUSIC: &str = "music";
/// On the root: why the side file was not restored in full.
pub(crate) const SIDE_FILE_FAULT: &str = "kotor_side_file_fault";
/// In a side file: the part of the module that a node stands for.
pub(crate) const ITEM: &str = "kotor_item";

/// The area and the position in one of its lists that a node was read from.
pub(crate) const ENTRY: &str = "kotor_entry";
/// On a room: its model's resref, and whether that model has yet to be loaded.
pub(crate) const ROOM: &str = "kotor_room";
pub(crate) const IS_DEFERRED: &str = "kotor_deferred";
/// On a mesh that is only for show.
pub(crate) const IS_STAND_IN: &str = "kotor_stand_in";
/// What the names start with of a model's lights that were made for lamps in the module's side file.
pub(crate) const KEPT_LAMP: &str = "maquette_lamp_";
pub(crate) const IS_COLLISION: &str = "kotor_collision";

/// On an entity: its blueprint's resref.
pub const BLUEPRINT: &str = "blueprint";
/// On the root of a model's document: its resref.
pub(crate) const MODEL: &str = "kotor_model";
/// On a model's node: its place among the model's parts.
pub(crate) const PART: &str = "kotor_part";
/// On the root of a model's document: resrefs, with spaces between them.
pub(crate) const LOST_TEXTURES: &str = "kotor_lost_textures";
pub(crate) const LOST_LIGHTMAPS: &str = "kotor_lost_lightmaps";

/// On the root of a piece, and on a room whose piece is lost: what an `.indoor` file calls it.
pub(crate) const KIT: &str = "kotor_kit";
pub(crate) const COMPONENT: &str = "kotor_component";
pub(crate) const MODULE: &str = "kotor_module";
/// On a hook: its kit's JSON file, and which of that kit's doors fits it.
pub(crate) const KIT_FILE: &str = "kotor_kit_file";
pub(crate) const DOOR: &str = "kotor_door";
/// On a hook: the transition that marks its edges in a kit's walkmesh.
pub(crate) const EDGE: &str = "kotor_edge";

pub(crate) trait Fields: Sized {
    /// `None` if it is empty too.
    fn text(&self, key: &str) -> Option<&str>;
    fn number(&self, key: &str) -> Option<f64>;
    fn has(&self, key: &str) -> bool;
    fn set(&mut self, key: &str, value: Value);

    fn with(mut self, key: &str, value: Value) -> Self {
        self.set(key, value);
        self
    }

    fn with_entry(self, area: &str, index: usize) -> Self {
        self.with(ENTRY, Value::Text(format!("{area} {index}")))
    }

    /// A node that was pasted from another area has none.
    fn entry_in(&self, area: &str) -> Option<usize> {
        let (from, index) = self.text(ENTRY)?.rsplit_once(' ')?;
        index.parse().ok().filter(|_| from == area)
    }
}

impl Fields for Node {
    fn text(&self, key: &str) -> Option<&str> {
        match self.fields.get(key)? {
            Value::Text(text) => Some(text.trim()).filter(|text| !text.is_empty()),
            _ => None,
        }
    }

    fn number(&self, key: &str) -> Option<f64> {
        match self.fields.get(key)? {
            &Value::Number(number) => Some(number),
            _ => None,
        }
    }

    fn has(&self, key: &str) -> bool {
        self.fields.contains_key(key)
    }

    fn set(&mut self, key: &str, value: Value) {
        self.fields.insert(key.to_owned(), value);
    }
}

pub(crate) fn text(text: impl ToString) -> Value {
    Value::Text(text.to_string())
}
