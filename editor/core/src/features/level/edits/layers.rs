//! Named layers, and what is on them.

use maquette_scene::{Address, EditError, Graph, Layer, Selection, Transaction};

use crate::workbench::{
    commands::Command,
    edits::{Edit, add::Names},
};

#[derive(Clone, Debug, PartialEq)]
pub enum LayerEdit {
    /// Makes a layer, and puts the selection on it.
    Add,
    /// What is on it is then on none.
    Remove(String),
    Rename(String, String),
    /// Shows, hides, locks or unlocks the layer of this name.
    Set(Layer),
    Assign(Option<String>),
}

impl LayerEdit {
    pub fn apply(
        &self,
        tx: &mut Transaction,
        graph: &Graph,
        targets: &Selection,
    ) -> Result<(), EditError> {
        let mut layers = tx.layers().to_vec();
        let mut names = Names::among(layers.iter().map(|layer| layer.name.clone()));
        let on = |name: &str| {
            let members = graph
                .iter()
                .filter(|(_, placed)| placed.node.layer() == Some(name));
            Vec::from_iter(members.map(|(_, placed)| placed.address.clone()))
        };
        let (moved, to): (Vec<Address>, _) = match self {
            Self::Assign(name) => (targets.iter().cloned().collect(), name.clone()),
            Self::Add => (
                targets.iter().cloned().collect(),
                Some(names.claim("Layer 1")),
            ),
            Self::Remove(name) => {
                layers.retain(|layer| layer.name != *name);
                (on(name), None)
            }
            Self::Rename(old, new) => {
                let new = if old == new {
                    new.clone()
                } else {
                    names.claim(new)
                };
                layers
                    .iter_mut()
                    .filter(|layer| layer.name == *old)
                    .for_each(|layer| layer.name.clone_from(&new));
                (on(old), Some(new))
            }
            Self::Set(set) => {
                match layers.iter_mut().find(|layer| layer.name == set.name) {
                    Some(layer) => layer.clone_from(set),
                    None => layers.push(set.clone()),
                }
                (Vec::new(), None)
            }
        };
        if let Some(name) = to
            .as_ref()
            .filter(|name| layers.iter().all(|layer| layer.name != **name))
        {
            layers.push(Layer::new(name));
        }
        if layers != tx.layers() {
            tx.set_layers(layers);
        }
        moved
            .iter()
            .try_for_each(|address| tx.put_on_layer(address, to.as_deref()))
    }

    /// What the history calls it, given what the selection is called.
    pub fn title(&self, selected: &str) -> String {
        match self {
            Self::Add => "Add a layer".to_owned(),
            Self::Remove(name) => format!("Delete {name}"),
            Self::Rename(name, _) => format!("Rename {name}"),
            Self::Set(layer) => format!("Change {}", layer.name),
            Self::Assign(Some(name)) => format!("Put {selected} on {name}"),
            Self::Assign(None) => format!("Take {selected} off its layer"),
        }
    }
}

impl From<LayerEdit> for Command {
    fn from(edit: LayerEdit) -> Self {
        Self::Edit(Edit::Layer(edit))
    }
}
