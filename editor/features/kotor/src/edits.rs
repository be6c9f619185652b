//! Edits to a KotOR module that need to read the game's files.

use std::sync::Arc;

use glam::Vec3;
use maquette_kotor::{
    BLUEPRINT, Fix, GffChange, Library, LoadedRoom, PathGraph, Subject, TableChange, change_gff,
    change_table, dialogue::DialogueChange, edit_gff, formats::ResName, link_path_points,
    place_blueprint, refresh_model, replace_resource,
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
    /// Several changes, under one title.
    All(String, Vec<Self>),
    Gff(ResName, GffChange),
    Dialogue(ResName, DialogueChange),
    Table(ResName, TableChange),
    /// Stores the source of a script that has been typed in.
    Script(ResName, Arc<[u8]>),
    Rename(Subject, String),
    /// Sets the text field of the root that has this key.
    Area(&'static str, String),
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
        Ok(self.make(tx, &self.change)?.map(|id| vec![id]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        match &self.change {
            KotorChange::All(title, _) => title.clone(),
            KotorChange::Gff(name, GffChange::Set { path, .. }) => format!("Set {path} of {name}"),
            KotorChange::Gff(name, change) => {
                format!("Change the list {} of {name}", change.path())
            }
            KotorChange::Dialogue(name, change) => match change {
                DialogueChange::Add(_) => format!("Add a line to {name}"),
                DialogueChange::Refer(..) => format!("Add a link to {name}"),
                DialogueChange::Remove(_) => format!("Delete a line of {name}"),
                DialogueChange::Swap(..) => format!("Move a line of {name}"),
            },
            KotorChange::Table(name, _) => format!("Change {name}"),
            KotorChange::Script(name, _) => format!("Type in {name}"),
            KotorChange::Rename(subject, new) => format!("Rename {} to {new}", subject.name()),
            KotorChange::Area(key, _) => format!("Set the {key}"),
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
    fn make(
        &self,
        tx: &mut Transaction,
        change: &KotorChange,
    ) -> Result<Option<NodeId>, EditError> {
        let library = &self.library.refreshed(tx);
        match change {
            KotorChange::All(_, changes) => {
                return changes
                    .iter()
                    .try_fold(None, |added, change| Ok(self.make(tx, change)?.or(added)));
            }
            KotorChange::Gff(name, change) => change_gff(tx, library, name, change)?,
            KotorChange::Dialogue(name, change) => {
                let game = library.game_for(tx);
                edit_gff(tx, library, name, |root| change.apply(root, game))?
            }
            KotorChange::Table(name, change) => change_table(tx, library, name, change)?,
            KotorChange::Rename(subject, new) => subject.rename(tx, library, new)?,
            KotorChange::Area(key, text) => tx.edit(&Address::root(), |root| {
                root.fields
                    .insert((*key).to_owned(), Value::Text(text.clone()));
            })?,
            KotorChange::Blueprint(entities, stem) => entities.iter().try_for_each(|&entity| {
                tx.set_field(&entity.into(), BLUEPRINT, &Value::Text(stem.clone()))?;
                refresh_model(tx, library, entity)
            })?,
            KotorChange::Replace(name, bytes) | KotorChange::Script(name, bytes) => {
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
