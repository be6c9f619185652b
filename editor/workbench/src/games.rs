//! The games that features know, and which of them a level is made for.

use std::sync::Arc;

use maquette_scene::{Document, GameFiles, Value};

use crate::{formats::Formats, registry::Registry};

/// The field of a level's root that holds the id of the game that the user has chosen for it.
pub const GAME_FIELD: &str = "game";

/// A game for which some classes have fields that mean nothing to any other.
pub struct TargetGame {
    /// What those fields and [`GAME_FIELD`] name it by.
    pub id: &'static str,
    pub title: &'static str,
    /// Whether a document is for this game although nobody has said so, as one of the game's own is.
    pub recognises: fn(&Document) -> bool,
    /// Tells the game's own files from the user's, so that they are never sent to another computer.
    pub files: fn(&Formats) -> Arc<dyn GameFiles>,
}

/// Whether a document is made for the registered game that has an id.
pub fn is_made_for(registry: &Registry, document: &Document, id: &str) -> bool {
    let is_chosen =
        matches!(document.root().fields.get(GAME_FIELD), Some(Value::Text(game)) if game == id);
    let mut games = registry.all::<TargetGame>().iter();
    games.any(|game| game.id == id && (is_chosen || (game.recognises)(document)))
}
