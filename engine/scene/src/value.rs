//! What a field can hold.

use std::collections::BTreeMap;

use glam::Vec3;
use maquette_geom::Color;
use serde::{Deserialize, Serialize};

use crate::Address;

/// A node's fields, by key.
pub type Fields = BTreeMap<String, Value>;

/// The content of a field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// Nothing, as for a shape with no fill or a reference to no node.
    #[default]
    None,
    /// Yes or no.
    Bool(bool),
    /// A number.
    Number(f64),
    /// Text, the name of a choice, or the path of a file.
    Text(String),
    /// A colour.
    Color(Color),
    /// A place, as an offset in metres from the node that has the field, along its parent's axes.
    /// So it moves with the node, and does not turn with it.
    Point(Vec3),
    /// A reference to another node. `Document::referent` finds that node.
    Node(Address),
    /// Several values, none of which is a list.
    List(Vec<Value>),
}

impl Value {
    /// The items of a list, or else the value itself.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            single => std::slice::from_ref(single),
        }
    }

    /// Like [`items`](Self::items), for changing them.
    pub fn items_mut(&mut self) -> &mut [Self] {
        match self {
            Self::List(items) => items,
            single => std::slice::from_mut(single),
        }
    }

    /// The nodes that it refers to.
    pub fn references(&self) -> impl Iterator<Item = &Address> {
        self.items().iter().filter_map(|item| match item {
            Self::Node(address) => Some(address),
            _ => None,
        })
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        self.items().iter().try_for_each(|item| match item {
            Self::Number(number) if !number.is_finite() => Err("its fields must be finite numbers"),
            Self::Point(point) if !point.is_finite() => Err("its fields must be finite numbers"),
            Self::List(_) => Err("a list in its fields cannot hold another list"),
            _ => Ok(()),
        })
    }
}

/// Tells serde to leave a value out of a file.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
