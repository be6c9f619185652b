//! Choosing the group of a plate or a door that has just been placed.

use maquette_puzzle::{
    PieceKind,
    documents::{group_of, piece_of},
};
use maquette_scene::{Node, Value};

/// A plate, or a door that plates work.
struct End {
    group: i32,
    is_plate: bool,
    /// A heavy plate's is "Heavy", and a secret door has none.
    colour: Option<Value>,
}

/// The group for a new piece, unless its usual one will do.
///
/// A door joins the latest plate of its colour, and a plate a door of its colour that has no plate. Any other has a
/// group of its own, but heavy plates stay together unless they work a door, since they are usually a level's goal.
pub fn for_new(siblings: &[&Node], new: &Node) -> Option<i32> {
    let own =
        End::of(new).filter(|own| own.colour.is_some() && !new.fields.contains_key("group"))?;
    let ends = Vec::from_iter(siblings.iter().filter_map(|node| End::of(node)));
    let has = |group, is_plate| {
        ends.iter()
            .any(|end| (end.group, end.is_plate) == (group, is_plate))
    };
    let is_partner = |end: &&End| {
        end.is_plate != own.is_plate
            && end.colour == own.colour
            && (end.is_plate || !has(end.group, true))
    };
    if let Some(partner) = ends.iter().rfind(is_partner) {
        return Some(partner.group);
    }
    let is_heavy = own.colour == Some(Value::Text("Heavy".to_owned()));
    let is_taken = !own.is_plate || has(own.group, true) && (!is_heavy || has(own.group, false));
    // A door that waits for its plate keeps clear of the usual group, which any first plate gets.
    (if own.is_plate { 1 } else { own.group + 1 }..)
        .find(|&group| ends.iter().all(|end| end.group != group))
        .filter(|_| is_taken)
}

impl End {
    fn of(node: &Node) -> Option<Self> {
        let kind = piece_of(node)?;
        let is_plate = matches!(kind, PieceKind::Plate { .. });
        Some(Self {
            group: group_of(&kind)?,
            is_plate,
            colour: node
                .class()?
                .value(node, if is_plate { "kind" } else { "colour" }),
        })
    }
}
