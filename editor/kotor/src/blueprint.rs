//! Reading and editing the resources behind a document's entities.

pub(crate) mod blank;
pub(crate) mod change;
pub(crate) mod form;
pub mod layouts;
mod meaning;

use std::sync::Arc;

use glam::{Vec3, vec3};
use maquette_geom::Transform;
use maquette_scene::{Document, EditError, Kind, Node, NodeId, Position, Transaction};

pub use self::{change::GffChange, meaning::Meaning};
use crate::{
    Library,
    fields::{AREA, BLUEPRINT, Fields, text},
    formats::{Datum, Gff, ResName, ResType, Struct},
    library::ResourceOrigin,
    look::reload_models,
    module::{
        ifo_name,
        instances::{LISTS, blueprint_of},
        objects::{add_outline, refresh_model},
    },
};

/// One field of a GFF.
#[derive(Clone, Debug, PartialEq)]
pub struct GffField {
    /// Labels and list positions, such as `ItemList/0/InventoryRes`.
    pub path: String,
    /// A list's or a structure's is empty: its fields follow it.
    pub value: Datum,
    /// What its value refers to.
    pub meaning: Meaning,
    /// What the talk table has for it, or the label of the row that it names.
    pub caption: Option<String>,
}

impl GffField {
    fn new(library: &Library, owner: ResType, path: String, datum: &Datum) -> Self {
        let meaning = Meaning::of(owner, &path, datum);
        let caption = match (datum, meaning) {
            (Datum::Localised(string), _) => library.text(string.strref),
            (&Datum::StrRef(strref), _) => library.text(strref),
            (_, Meaning::Row(table)) => (datum.number().filter(|&row| row >= 0.0))
                .zip(library.table(table))
                .and_then(|(row, table)| Some(table.label(row as usize)?.to_owned())),
            _ => None,
        };
        let value = match datum {
            Datum::List(_) => Datum::List(Vec::new()),
            Datum::Struct(inner) => Datum::Struct(Struct::new(inner.id, [])),
            other => other.clone(),
        };
        Self {
            path,
            value,
            meaning,
            caption,
        }
    }

    /// The change that gives it a value, and adds it if its file lacks it.
    pub fn set_to(&self, value: Datum) -> GffChange {
        GffChange::Set {
            path: self.path.clone(),
            value,
            usual: Some(self.value.clone()),
        }
    }
}

/// The files with the fields of a document's area and module, each under a title. A level has its own,
/// whose changed fields go into the module that it is built as.
pub fn area_resources(document: &Document, library: &Library) -> Vec<(&'static str, ResName)> {
    let Some(area) = document.root().text(AREA) else {
        let named = |kind: ResType| kind.named(blank::LEVEL_SETTINGS);
        return vec![
            ("Area Fields", named(ResType::ARE)),
            ("Module Fields", named(ResType::IFO)),
        ];
    };
    let mut files = vec![
        ("Area Fields", ResType::ARE.named(area)),
        ("Module Fields", ifo_name()),
        ("Ambient Sound", ResType::GIT.named(area)),
    ];
    files.retain(|(_, name)| library.held(name).is_some());
    files
}

/// The fields of a blueprint or any other GFF, in the file's order. A GIT's lists are left out,
/// since those are the document's entities.
pub fn gff_fields(library: &Library, name: &ResName) -> Result<Vec<GffField>, String> {
    let gff = read_gff(library, name)?;
    let fields = gff
        .root
        .flattened()
        .into_iter()
        .filter(|(path, _)| !is_instance(name, path));
    Ok(fields
        .map(|(path, datum)| GffField::new(library, name.kind(), path, datum))
        .collect())
}

/// Sets a field that a GFF has, which keeps its type.
pub fn set_gff_field(
    tx: &mut Transaction,
    library: &Library,
    name: &ResName,
    path: &str,
    value: &Datum,
) -> Result<(), EditError> {
    change_gff(
        tx,
        library,
        name,
        &GffChange::Set {
            path: path.to_owned(),
            value: value.clone(),
            usual: None,
        },
    )
}

/// Changes a field or a list of a GFF.
pub fn change_gff(
    tx: &mut Transaction,
    library: &Library,
    name: &ResName,
    change: &GffChange,
) -> Result<(), EditError> {
    edit_gff(tx, library, name, |root| {
        match is_instance(name, change.path()) {
            true => Err("its objects are edited in the viewport".to_owned()),
            false => change.apply(root),
        }
    })
}

/// Changes a GFF in any way. One that is the game's is copied into the document, if it does change.
pub fn edit_gff(
    tx: &mut Transaction,
    library: &Library,
    name: &ResName,
    edit: impl FnOnce(&mut Struct) -> Result<(), String>,
) -> Result<(), EditError> {
    let library = library.refreshed(tx);
    let refuse = |reason| EditError::Invalid {
        name: name.to_string(),
        reason,
    };
    let mut gff = read_gff(&library, name).map_err(refuse)?;
    let before = gff.write();
    edit(&mut gff.root).map_err(refuse)?;
    match gff.write() {
        after if after == before => Ok(()),
        after => store(tx, &library, name, after.into()),
    }
}

/// Replaces a resource, or adds one, as when another program has edited a script.
pub fn replace_resource(
    tx: &mut Transaction,
    library: &Library,
    name: &ResName,
    bytes: Arc<[u8]>,
) -> Result<(), EditError> {
    let library = library.refreshed(tx);
    let refuse = |reason: String| {
        Err(EditError::Invalid {
            name: name.to_string(),
            reason,
        })
    };
    let shapes_the_level = [
        ResType::GIT,
        ResType::LYT,
        ResType::VIS,
        ResType::PTH,
        ResType::WOK,
    ]
    .contains(&name.kind());
    if let Some(objection) = ResName::objection(name.stem()) {
        refuse(format!("its name {objection}"))
    } else if shapes_the_level && library.original(name).is_some() {
        refuse("it is written from the level, so edit it in the viewport".to_owned())
    } else if library.get(name).is_some_and(|known| *known == *bytes)
        && library.held(name).is_some()
    {
        Ok(())
    } else {
        store(tx, &library, name, bytes)
    }
}

/// The document's own entities that use a blueprint, all of which an edit to it changes.
pub fn instances_of(document: &Document, blueprint: &ResName) -> Vec<NodeId> {
    let uses_it = |&id: &NodeId| {
        document
            .node(id)
            .and_then(|node| blueprint_of(node))
            .as_ref()
            == Some(blueprint)
    };
    document.subtree(NodeId::ROOT).filter(uses_it).collect()
}

/// Adds an entity for a blueprint, with its model. One from another module must first be brought
/// in with [`replace_resource`].
pub fn place_blueprint(
    tx: &mut Transaction,
    library: &Library,
    name: &ResName,
    at: Vec3,
) -> Result<NodeId, EditError> {
    let library = library.refreshed(tx);
    let list = LISTS
        .iter()
        .find(|list| list.blueprint == Some(name.kind()));
    let list = list.ok_or_else(|| EditError::Invalid {
        name: name.to_string(),
        reason: "it is not a blueprint".to_owned(),
    })?;
    let mut node = Node::new(name.stem(), Kind::Entity(list.class.to_owned()))
        .with_transform(Transform::at(at))
        .with(BLUEPRINT, text(name.stem()));
    // Where an entry has a tag, the game takes that and not the blueprint's.
    if let Some(blueprint) = library
        .gff(name)
        .filter(|_| ["room_door", "waypoint"].contains(&list.class))
    {
        node.set("tag", text(blueprint.root.text("Tag")));
    }
    let id = tx.insert(Position::LastIn(NodeId::ROOT), node)?;
    add_outline(
        tx,
        id,
        list,
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, y)| vec3(x, y, 0.0))
            .into(),
    )?;
    refresh_model(tx, &library, id).map(|()| id)
}

fn store(
    tx: &mut Transaction,
    library: &Library,
    name: &ResName,
    bytes: Arc<[u8]>,
) -> Result<(), EditError> {
    if name.kind().is_shared() && library.held(name).is_none() {
        let known = library.get(name).map(|bytes| bytes.to_shared());
        let baseline = known.or_else(|| Some(blank::implied(name)?.write().into()));
        baseline
            .into_iter()
            .for_each(|bytes| ResourceOrigin::Baseline.put(tx, name, bytes));
    }
    ResourceOrigin::Edited.put(tx, name, bytes);
    if name.kind() == ResType::NSS {
        return Ok(());
    }
    let library = library.refreshed(tx);
    let entities = if name.kind().is_gff() {
        instances_of(tx, name)
    } else {
        reload_models(tx, &library, name)?;
        let has_blueprint =
            |&id: &NodeId| tx.node(id).and_then(|node| blueprint_of(node)).is_some();
        tx.subtree(NodeId::ROOT)
            .filter(has_blueprint)
            .filter(|_| name.kind() == ResType::TWO_DA)
            .collect()
    };
    entities
        .into_iter()
        .try_for_each(|entity| refresh_model(tx, &library, entity))
}

/// Reads a GFF as the document now has it. The error is a sentence without its full stop.
pub fn read_gff(library: &Library, name: &ResName) -> Result<Gff, String> {
    let Some(bytes) = library.get(name) else {
        return blank::implied(name).ok_or_else(|| format!("there is no {name}"));
    };
    Gff::read(&bytes).map_err(|fault| format!("{name} is damaged: {fault}"))
}

pub(crate) fn is_instance(name: &ResName, path: &str) -> bool {
    name.kind() == ResType::GIT
        && LISTS
            .iter()
            .any(|list| path.split('/').next() == Some(list.label))
}
