//! Named layers, and what is on them.

use maquette_scene::{Address, EditError, Graph, Layer, NodeId, Selection, Transaction, Workspace};
use maquette_workbench::{
    commands::{Command, NO_SELECTION, Reason, require},
    edits::{Edit, add::Names, describe, feature::FeatureEdit},
    tab::Tab,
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

impl FeatureEdit for LayerEdit {
    fn apply(
        &self,
        tx: &mut Transaction,
        graph: &Graph,
        targets: &Selection,
    ) -> Result<Option<Vec<NodeId>>, EditError> {
        self.make(tx, graph, targets).map(|()| None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        let selected = describe(graph, targets);
        match self {
            Self::Add => "Add a layer".to_owned(),
            Self::Remove(name) => format!("Delete {name}"),
            Self::Rename(name, _) => format!("Rename {name}"),
            Self::Set(layer) => format!("Change {}", layer.name),
            Self::Assign(Some(name)) => format!("Put {selected} on {name}"),
            Self::Assign(None) => format!("Take {selected} off its layer"),
        }
    }

    fn acts_on_selection(&self) -> bool {
        matches!(self, Self::Assign(_))
    }

    fn available(&self, tab: &Tab, _: &Edit) -> Result<(), Reason> {
        require(
            tab.tooling.workspace == Workspace::Level,
            "Layers belong in a level",
        )?;
        require(
            !self.acts_on_selection() || !tab.selection().is_empty(),
            NO_SELECTION,
        )
    }
}

impl LayerEdit {
    fn make(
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
}

impl From<LayerEdit> for Command {
    fn from(edit: LayerEdit) -> Self {
        Self::Edit(Edit::from(edit))
    }
}
