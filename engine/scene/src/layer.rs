//! Named layers, which hide and lock nodes wherever they are in the tree.

use serde::{Deserialize, Serialize};

use crate::{Address, Document, EditError, Node, Resource, Transaction, Value};

/// A node names its layer in a field, and all that is under the node goes with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layer {
    /// What nodes call it.
    pub name: String,
    /// Whether its nodes are shown.
    pub visible: bool,
    /// Whether its nodes are kept from being picked.
    pub locked: bool,
}

impl Layer {
    /// The field in which a node names its layer.
    pub const FIELD: &str = "layer";

    /// Shown, and not locked.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            visible: true,
            locked: false,
        }
    }
}

impl Node {
    /// The layer that it names itself, if any.
    pub fn layer(&self) -> Option<&str> {
        match self.fields.get(Layer::FIELD)? {
            Value::Text(name) => Some(name),
            _ => None,
        }
    }
}

impl Document {
    /// It goes through every resource, so keep the result.
    pub fn layers(&self) -> &[Layer] {
        let own = self.resources().find_map(|(_, resource)| match resource {
            Resource::Layers(layers) => Some(&**layers),
            _ => None,
        });
        own.unwrap_or_default()
    }
}

impl Transaction<'_> {
    /// Replaces the document's list of layers.
    pub fn set_layers(&mut self, layers: Vec<Layer>) {
        self.set_sole_resource(Resource::Layers(layers.into()));
    }

    /// Makes a node name a layer or, with `None`, go with its parent again.
    pub fn put_on_layer(
        &mut self,
        address: &Address,
        layer: Option<&str>,
    ) -> Result<(), EditError> {
        self.edit(address, |node| match layer {
            Some(name) => {
                _ = node
                    .fields
                    .insert(Layer::FIELD.to_owned(), Value::Text(name.to_owned()))
            }
            None => _ = node.fields.remove(Layer::FIELD),
        })
    }
}
