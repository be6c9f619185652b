//! Objects: the entities that stand freely in a level, and what the editor makes of some classes.

pub mod lighting;

use std::path::{Path, PathBuf};

use maquette_draw::Icon;
use maquette_scene::{Class, Document, Graph, Look, Node, NodeId, Slot};

pub const PATH_POINT: &str = "path_point";

/// The prefix of the paths that stand for classes in the asset browser.
const PREFIX: &str = "object:";

pub fn path_of(class: &Class) -> PathBuf {
    format!("{PREFIX}{}", class.id).into()
}

/// The id of the class that the asset browser lists under a path.
pub fn class_at(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix(PREFIX)
}

pub fn is_a(node: &Node, class: &str) -> bool {
    node.is_a(class)
}

/// The value of a numeric field of an entity's class.
pub fn number(node: &Node, key: &str) -> Option<f32> {
    node.class_number(key)
}

/// A copy for a format that has no entities, in which their outlines would be stray shapes.
pub fn without_outlines(document: &Document) -> Option<Document> {
    let has_outline = |id| {
        document
            .node(id)
            .and_then(|node| node.class())
            .is_some_and(|class| class.has_outline())
    };
    let graph = document
        .subtree(NodeId::ROOT)
        .any(has_outline)
        .then(|| Graph::new(document))?;
    let mut bare = document.clone();
    let outlines = graph
        .iter()
        .filter_map(|(slot, _)| graph[graph.outline_of(slot)?].address.own());
    bare.alter(|tx| outlines.for_each(|id| _ = tx.remove(id)));
    Some(bare)
}

/// The entity that a node is the model of, or the node itself if it is not an entity's model.
pub fn model_owner(graph: &Graph, slot: Slot) -> Slot {
    graph[slot]
        .parent
        .filter(|&above| graph[above].node.fields.contains_key(Class::OWN_MODEL))
        .unwrap_or(slot)
}

/// Whether an object gets a mark in the viewport, because it has a range or can be looked through.
pub fn is_marked(node: &Node) -> bool {
    [
        "sound",
        "sun",
        "point_light",
        "spot_light",
        "trigger",
        "encounter",
        "camera",
        "waypoint",
        PATH_POINT,
    ]
    .iter()
    .any(|class| is_a(node, class))
        || node.own_class().is_some()
}

/// The icon of an object's class.
pub fn icon_of(class: &Class) -> Icon {
    match &class.look {
        Look::Icon(name) => Icon::try_from(name.as_str()).unwrap_or(Icon::Package),
        Look::Tile { .. } => Icon::Image,
        Look::File(_) => Icon::Box,
        Look::StandIn(_) | Look::Piece { .. } => class_icon(&class.id),
    }
}

/// The icon of the built-in class with an id.
pub fn class_icon(class: &str) -> Icon {
    match class {
        "creature" => Icon::PersonStanding,
        "placeable" => Icon::Archive,
        "room_door" => Icon::DoorClosed,
        "item" => Icon::Gem,
        "store" => Icon::Store,
        "waypoint" => Icon::Flag,
        "sound" => Icon::Volume2,
        "camera" => Icon::Video,
        "point_light" => Icon::Lightbulb,
        "spot_light" => Icon::Spotlight,
        "sun" => Icon::Sun,
        "player_start" => Icon::MapPin,
        "trigger" => Icon::Zap,
        "encounter" => Icon::Swords,
        "spawn_point" => Icon::Target,
        _ => Icon::Package,
    }
}
