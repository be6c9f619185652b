//! The inspector's sliders for the morph targets of the selected model.

use maquette_geom::Transform;
use maquette_scene::{Address, Graph, Kind, Selection, Slot, Transaction, Unit};
use maquette_ui::Ui;
use maquette_workbench::{
    command::AnyCommand,
    edit::{Applied, Edit},
    tab::Tab,
    widgets::controls::{Measure, slider_row},
};

/// A group with more children than this is not taken for one model.
const MOST_PARTS: usize = 256;

pub fn morphs_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (document, graph) = (tab.shown_document(), tab.graph());
    let Some(selected) = tab
        .only_selected()
        .filter(|&slot| graph.children(slot).len() <= MOST_PARTS)
    else {
        return;
    };
    let names = document.morph_names(&graph[selected].address);
    if names.is_empty() {
        return;
    }
    let address = &graph[model_of(graph, selected)].address;
    let measure = Measure::new(Unit::Factor, tab.units());
    ui.section("Morph targets", |ui| {
        for name in names {
            let set = |weight| SetMorphWeight {
                address: address.clone(),
                name: name.to_owned(),
                weight,
            };
            slider_row(
                ui,
                name,
                &measure,
                document.morph_weight(address, name),
                set,
                out,
            );
        }
    });
}

/// The group that a mesh is one material's part of, or else the node itself. Those parts would come apart
/// if one had weights of its own.
fn model_of(graph: &Graph, slot: Slot) -> Slot {
    let is_part = |slot: Slot| {
        matches!(graph[slot].node.kind, Kind::Mesh(_))
            && graph[slot].node.transform == Transform::IDENTITY
    };
    let is_model = |&group: &Slot| {
        group != Slot::ROOT
            && !matches!(graph[group].node.kind, Kind::Mesh(_))
            && graph.children(group).all(is_part)
    };
    let has_own = graph[slot]
        .node
        .fields
        .keys()
        .any(|key| key.starts_with(maquette_scene::MORPH_PREFIX));
    graph[slot]
        .parent
        .filter(|_| !has_own)
        .filter(is_model)
        .unwrap_or(slot)
}

#[derive(Clone, Debug, PartialEq)]
struct SetMorphWeight {
    address: Address,
    name: String,
    weight: f64,
}

impl Edit for SetMorphWeight {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        tx.set_morph_weight(&self.address, &self.name, self.weight)?;
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Set {}", self.name)
    }
}
