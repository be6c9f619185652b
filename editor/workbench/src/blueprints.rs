//! The templates that a game has for its objects.

use std::sync::Arc;

use maquette_scene::{EditError, NodeId, Transaction};

use crate::tab::Tab;

/// Lists the blueprints that a tab's level can place. A game's feature registers one.
pub type BlueprintSource = fn(&Tab) -> Vec<Blueprint>;

/// A game's template for an object.
#[derive(Clone)]
pub struct Blueprint {
    pub name: String,
    /// Adds an object of this template at the origin.
    pub place: PlaceBlueprint,
}

pub type PlaceBlueprint = Arc<dyn Fn(&mut Transaction) -> Result<NodeId, EditError> + Send + Sync>;
