//! Edits to a KotOR module that need to read the game's files.

use std::sync::Arc;

use glam::Vec3;
use maquette_kotor::{
    BLUEPRINT, Fix, Library, LoadedRoom, PathGraph,
    formats::{Datum, ResName},
    link_path_points, place_blueprint, refresh_model, replace_resource, set_gff_field,
};
use maquette_scene::{Address, EditError, Graph, NodeId, Selection, Transaction, Value};
use maquette_workbench::{edit::Edit, units::counted};

#[derive(Clone, Debug)]
pub struct KotorEdit {
    pub library: Library,
    pub change: KotorChange,
}

#[derive(Clone, Debug, PartialEq)]
pub enum KotorChange {
    /// Sets a field of a GFF, given by its path.
    Field(ResName, String, Datum),
    /// Sets the resref of the blueprint that some entities use.
    Blueprint(Vec<NodeId>, String),
    Replace(ResName, Arc<[u8]>),
    /// Places a blueprint. It has `bytes` if it must first be copied into the module.
    Place {
        name: ResName,
        bytes: Option<Arc<[u8]>>,
        at: Vec3,
    },
    Rooms(Vec<LoadedRoom>),
    Paths(PathGraph),
    Link([NodeId; 2], bool),
    /// Shows or hides some nodes. The text describes them in the step's title.
    Show(&'static str, Vec<Address>, bool),
    Fix(Fix),
}

impl PartialEq for KotorEdit {
    fn eq(&self, other: &Self) -> bool {
        self.change == other.change
    }
}

impl Edit for KotorEdit {
    fn apply(
        &self,
        tx: &mut Transaction,
        _: &Graph,
        _: &Selection,
    ) -> Result<Option<Vec<NodeId>>, EditError> {
        Ok(self.make(tx)?.map(|id| vec![id]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        match &self.change {
            KotorChange::Field(name, path, _) => format!("Set {path} of {name}"),
            KotorChange::Blueprint(_, stem) => format!("Use the blueprint {stem}"),
            KotorChange::Replace(name, _) => format!("Read {name}"),
            KotorChange::Place { name, .. } => format!("Place {}", name.stem()),
            KotorChange::Rooms(rooms) => format!("Load {}", counted(rooms.len(), "room")),
            KotorChange::Paths(_) => "Generate the path graph".to_owned(),
            KotorChange::Link(_, is_linked) => format!(
                "{} two path points",
                if *is_linked { "Link" } else { "Unlink" }
            ),
            KotorChange::Show(what, _, is_shown) => {
                format!("{} {what}", if *is_shown { "Show" } else { "Hide" })
            }
            KotorChange::Fix(fix) => fix.title().to_owned(),
        }
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

impl KotorEdit {
    /// Makes the change, and returns the node to select if it has added one.
    fn make(&self, tx: &mut Transaction) -> Result<Option<NodeId>, EditError> {
        let library = &self.library.refreshed(tx);
        match &self.change {
            KotorChange::Field(name, path, value) => set_gff_field(tx, library, name, path, value)?,
            KotorChange::Blueprint(entities, stem) => entities.iter().try_for_each(|&entity| {
                tx.set_field(&entity.into(), BLUEPRINT, &Value::Text(stem.clone()))?;
                refresh_model(tx, library, entity)
            })?,
            KotorChange::Replace(name, bytes) => {
                replace_resource(tx, library, name, bytes.clone())?
            }
            KotorChange::Place { name, bytes, at } => {
                bytes
                    .iter()
                    .try_for_each(|bytes| replace_resource(tx, library, name, bytes.clone()))?;
                return place_blueprint(tx, library, name, *at).map(Some);
            }
            KotorChange::Rooms(rooms) => rooms.iter().try_for_each(|room| room.apply(tx))?,
            KotorChange::Paths(graph) => graph.apply(tx)?,
            &KotorChange::Link(ends, is_linked) => link_path_points(tx, ends, is_linked)?,
            KotorChange::Show(_, nodes, is_shown) => nodes
                .iter()
                .try_for_each(|node| tx.edit(node, |node| node.visible = *is_shown))?,
            KotorChange::Fix(fix) => fix.apply(tx, library)?,
        }
        Ok(None)
    }
}
