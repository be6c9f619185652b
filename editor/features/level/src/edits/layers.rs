//! Named layers, and what is on them.

use maquette_draw::Icon;
use maquette_scene::{Address, Graph, Layer, Selection, Transaction, Workspace};
use maquette_workbench::{
    edit::{Applied, Edit, describe},
    edits::naming::Names,
    error::{NO_SELECTION, Reason, require},
    menus::{Action, NamedCommand},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

/// Makes a layer, and puts the selection on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddLayer;

impl NamedCommand for AddLayer {
    fn actions() -> Vec<Action> {
        vec![Action::new("layer.add", "New Layer", Self).icon(Icon::Layers)]
    }
}

impl Edit for AddLayer {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        in_level(tab)
    }

    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        let name = taken_names(tx).claim("Layer 1");
        put_on(tx, targets.iter(), Some(&name))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Add a layer".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Removes a layer. What was on it is then on none.
#[derive(Clone, Debug, PartialEq)]
pub struct RemoveLayer(pub String);

impl Edit for RemoveLayer {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        in_level(tab)
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, _: &Selection) -> Applied {
        change_layers(tx, |layers| layers.retain(|layer| layer.name != self.0));
        put_on(tx, members(graph, &self.0), None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Delete {}", self.0)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct RenameLayer(pub String, pub String);

impl Edit for RenameLayer {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        in_level(tab)
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, _: &Selection) -> Applied {
        let Self(old, wanted) = self;
        let new = if old == wanted {
            old.clone()
        } else {
            taken_names(tx).claim(wanted)
        };
        change_layers(tx, |layers| {
            for layer in layers.iter_mut().filter(|layer| layer.name == *old) {
                layer.name.clone_from(&new);
            }
        });
        put_on(tx, members(graph, old), Some(&new))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Rename {}", self.0)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Shows, hides, locks or unlocks the layer of this name.
#[derive(Clone, Debug, PartialEq)]
pub struct SetLayer(pub Layer);

impl Edit for SetLayer {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        in_level(tab)
    }

    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        change_layers(tx, |layers| {
            match layers.iter_mut().find(|layer| layer.name == self.0.name) {
                Some(layer) => layer.clone_from(&self.0),
                None => layers.push(self.0.clone()),
            }
        });
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Change {}", self.0.name)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Puts the targets on a layer, or with `None` on none.
#[derive(Clone, Debug, PartialEq)]
pub struct AssignLayer(pub Option<String>);

impl Edit for AssignLayer {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        in_level(tab)?;
        require(!tab.selection().is_empty(), NO_SELECTION)
    }

    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        put_on(tx, targets.iter(), self.0.as_deref())
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        let selected = describe(graph, targets);
        match &self.0 {
            Some(name) => format!("Put {selected} on {name}"),
            None => format!("Take {selected} off its layer"),
        }
    }
}

fn in_level(tab: &Tab) -> Result<(), Reason> {
    require(
        tab.tooling.workspace == Workspace::Level,
        "Layers belong in a level",
    )
}

fn taken_names(tx: &Transaction) -> Names {
    Names::among(tx.layers().iter().map(|layer| layer.name.clone()))
}

fn members<'a>(graph: &'a Graph, layer: &'a str) -> impl Iterator<Item = &'a Address> {
    let nodes = graph.iter().map(|(_, placed)| placed);
    nodes
        .filter(move |placed| placed.node.layer() == Some(layer))
        .map(|placed| &placed.address)
}

fn change_layers(tx: &mut Transaction, change: impl FnOnce(&mut Vec<Layer>)) {
    let mut layers = tx.layers().to_vec();
    change(&mut layers);
    if layers != tx.layers() {
        tx.set_layers(layers);
    }
}

/// Puts nodes on a layer, which is made if the document lacks it.
fn put_on<'a>(
    tx: &mut Transaction,
    mut nodes: impl Iterator<Item = &'a Address>,
    layer: Option<&str>,
) -> Applied {
    change_layers(tx, |layers| {
        let missing = layer.filter(|name| layers.iter().all(|layer| layer.name != *name));
        layers.extend(missing.map(Layer::new));
    });
    nodes.try_for_each(|address| tx.put_on_layer(address, layer))?;
    Ok(None)
}
