//! Hiding nodes by their type, which changes no document.

use std::collections::BTreeSet;

use crate::{Kind, Node};

/// The opacity of what is hidden but can be picked.
const FAINT: f32 = 0.15;

/// The types of node that a view leaves out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Concealed {
    /// As [`Node::type_name`] gives them.
    pub types: BTreeSet<String>,
    /// They stay as a faint trace, by which they can be picked.
    pub can_be_picked: bool,
}

impl Concealed {
    /// Multiplies a node's opacity. At zero it is hidden.
    pub(super) fn presence(&self, node: &Node) -> f32 {
        match self.can_be_picked {
            _ if self.types.is_empty() || !self.types.contains(node.type_name()) => 1.0,
            true => FAINT,
            false => 0.0,
        }
    }
}

impl Node {
    /// What a user would call it: a room, its class, or its kind.
    pub fn type_name(&self) -> &str {
        match &self.kind {
            _ if self.room.is_some() => "Room",
            Kind::Entity(_) => self.class().map_or("Entity", |class| class.title()),
            kind => kind.name(),
        }
    }
}
