//! Reading and editing the resources behind a document's entities.

mod meaning;

use std::sync::Arc;

use glam::{Vec3, vec3};
use maquette_geom::Transform;
use maquette_scene::{Document, EditError, Kind, Node, NodeId, Position, Transaction};

pub use self::meaning::Meaning;
use crate::{
    Library,
    fields::{AREA, BLUEPRINT, Fields, text},
    formats::{Datum, Gff, ResName, ResType, is_storable},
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

/// The ARE, the GIT and the IFO of a document that is a module, as far as it has them.
pub fn area_resources(document: &Document, library: &Library) -> Vec<ResName> {
    let names = document.root().text(AREA).map(|area| {
        [
            ResType::ARE.named(area),
            ResType::GIT.named(area),
            ifo_name(),
        ]
    });
    names
        .into_iter()
        .flatten()
        .filter(|name| library.held(name).is_some())
        .collect()
}

/// The fields of a blueprint or any other GFF, in the file's order. A GIT's lists are left out,
/// since those are the document's entities.
pub fn gff_fields(library: &Library, name: &ResName) -> Result<Vec<GffField>, String> {
    let gff = read(library, name)?;
    let fields = gff
        .root
        .flattened()
        .into_iter()
        .filter(|(path, _)| !is_instance(name, path));
    let described = fields.map(|(path, datum)| {
        let meaning = Meaning::of(name.kind(), &path, datum);
        let caption = match (datum, meaning) {
            (Datum::Localised(string), _) => library.text(string.strref),
            (&Datum::StrRef(strref), _) => library.text(strref),
            (_, Meaning::Row(table)) => datum
                .number()
                .zip(library.table(table))
                .and_then(|(row, table)| Some(table.label(row as usize)?.to_owned())),
            _ => None,
        };
        let value = match datum {
            Datum::List(_) => Datum::List(Vec::new()),
            Datum::Struct(inner) => Datum::Struct(crate::formats::Struct::new(inner.id, [])),
            other => other.clone(),
        };
        GffField {
            path,
            value,
            meaning,
            caption,
        }
    });
    Ok(described.collect())
}

/// Sets a field, which keeps its type. A blueprint that is the game's is copied into the module.
pub fn set_gff_field(
    tx: &mut Transaction,
    library: &Library,
    name: &ResName,
    path: &str,
    value: &Datum,
) -> Result<(), EditError> {
    let library = library.refreshed(tx);
    let refuse = |reason: String| EditError::Invalid {
        name: name.to_string(),
        reason,
    };
    let mut gff = read(&library, name).map_err(refuse)?;
    let field = gff.root.at_mut(path).filter(|field| {
        !matches!(field, Datum::List(_) | Datum::Struct(_)) && !is_instance(name, path)
    });
    let field = field.ok_or_else(|| refuse(format!("it has no field `{path}` that can be set")))?;
    let new = field
        .holding(value)
        .ok_or_else(|| refuse(format!("`{path}` must be {}", field.type_name())))?;
    if let Datum::ResRef(stem) = &new
        && let Some(objection) = ResName::objection(stem)
    {
        return Err(refuse(format!("`{stem}` {objection}")));
    }
    if !new.text().is_none_or(is_storable) {
        return Err(refuse(
            "the game's code page, Windows-1252, lacks some of these characters".to_owned(),
        ));
    }
    if std::mem::replace(field, new.clone()) == new {
        return Ok(());
    }
    store(tx, &library, name, gff.write().into())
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
    ResourceOrigin::Edited.put(tx, name, bytes);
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

fn read(library: &Library, name: &ResName) -> Result<Gff, String> {
    let bytes = library
        .get(name)
        .ok_or_else(|| format!("there is no {name}"))?;
    Gff::read(&bytes).map_err(|fault| format!("{name} is damaged: {fault}"))
}

fn is_instance(name: &ResName, path: &str) -> bool {
    name.kind() == ResType::GIT
        && LISTS
            .iter()
            .any(|list| path.split('/').next() == Some(list.label))
}
