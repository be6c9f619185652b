//! Listing what a level has that can be named: its nodes, classes, blueprints and prefabs.

use std::{path::PathBuf, rc::Rc};

use maquette_scene::{Class, Document, Graph, Kind, Placed, Slot, Value, is_same_file};
use maquette_workbench::{
    assets::listing::{AssetKind, files_under},
    edits::naming::file_stem,
};
use rustc_hash::FxHashMap;

use super::Situation;
use crate::language::{
    vocabulary::{NameKeys, Vocabulary},
    words::key_of_name,
};

/// The field in which an object names the template that it was made from.
pub const BLUEPRINT: &str = "blueprint";

pub struct Survey {
    pub vocabulary: Vocabulary,
    /// In the order of the hierarchy.
    pub entries: Vec<Entry>,
    /// The files that can be placed, by the keys of their names.
    pub prefabs: FxHashMap<String, PathBuf>,
}

pub struct Entry {
    pub slot: Slot,
    pub tier: Tier,
    pub name: Rc<NameKeys>,
    /// The keys of its tag, its blueprint and its file.
    pub labels: Vec<String>,
}

/// A noun means the nodes of the first tier that it fits, so "the lamps" are not the lampshades of a room's model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Object,
    Room,
    Group,
    /// A part of a linked file, or of an object.
    Part,
}

impl Survey {
    pub fn new(situation: &Situation, document: &Document, graph: &Graph) -> Self {
        let mut vocabulary = Vocabulary::new(classes_of(document));
        let (mut entries, mut names) = (Vec::new(), FxHashMap::default());
        for (slot, placed) in graph.iter() {
            let (node, tier) = (&placed.node, tier_of(graph, slot));
            let is_room = tier == Tier::Room;
            let name = names
                .entry((&node.name, is_room))
                .or_insert_with(|| Rc::new(vocabulary.add_name(&node.name, is_room)));
            let labels = Vec::from_iter(
                labels_of(document, placed).map(|label| vocabulary.add_name(&label, is_room).whole),
            );
            let own_fields = node
                .fields
                .keys()
                .filter(|_| tier == Tier::Object && node.class().is_none());
            own_fields.for_each(|key| vocabulary.add_field(key));
            entries.push(Entry {
                slot,
                tier,
                name: name.clone(),
                labels,
            });
        }
        situation
            .blueprints
            .iter()
            .for_each(|blueprint| vocabulary.add_noun(&blueprint.name));
        let mut files = files_under(&situation.folder).0;
        files.retain(|file| {
            let is_placeable = AssetKind::of_file(&situation.formats, file)
                .is_some_and(|kind| kind != AssetKind::Picture);
            is_placeable && !document.file().is_some_and(|own| is_same_file(own, file))
        });
        let mut prefabs = FxHashMap::default();
        let keys = Vec::from_iter(
            files
                .iter()
                .map(|file| vocabulary.add_name(&file_stem(file), false)),
        );
        // "A bench" is `bench.level` if there is one, and otherwise `stone bench.level`.
        let whole = keys
            .iter()
            .zip(&files)
            .map(|(keys, file)| (&keys.whole, file));
        let partial = keys
            .iter()
            .zip(&files)
            .flat_map(|(keys, file)| keys.partial.iter().map(move |key| (key, file)));
        for (key, file) in whole.chain(partial) {
            prefabs.entry(key.clone()).or_insert_with(|| file.clone());
        }
        Self {
            vocabulary,
            entries,
            prefabs,
        }
    }
}

/// The classes that a level can place, with its project's first.
pub fn classes_of(document: &Document) -> impl Iterator<Item = &Class> {
    document.own_classes().chain(Class::objects())
}

/// The class that has a name with this key.
pub fn class_called<'a>(document: &'a Document, key: &str) -> Option<&'a Class> {
    classes_of(document)
        .find(|class| key_of_name(class.title()) == key || key_of_name(&class.id) == key)
}

pub fn tier_of(graph: &Graph, slot: Slot) -> Tier {
    let placed = &graph[slot];
    let is_in_object = || {
        graph
            .ancestors(slot)
            .any(|above| graph[above].node.class().is_some())
    };
    match placed.node.kind {
        _ if placed.node.room.is_some() && placed.address.own().is_some() => Tier::Room,
        Kind::Entity(_) => Tier::Object,
        _ if placed.address.own().is_none() || is_in_object() => Tier::Part,
        Kind::Mesh(_) | Kind::Instance(_) | Kind::Shape(_) => Tier::Object,
        _ => Tier::Group,
    }
}

fn labels_of(document: &Document, placed: &Placed) -> impl Iterator<Item = String> {
    let blueprint = match placed.node.fields.get(BLUEPRINT) {
        Some(Value::Text(name)) => Some(name.clone()),
        _ => None,
    };
    let file = match &placed.node.kind {
        Kind::Instance(instance) if placed.address.own().is_some() => {
            document.prefabs().find(|&(id, _)| id == instance.prefab())
        }
        _ => None,
    };
    let file = file.map(|(_, file)| {
        file_stem(&file.path)
            .trim_start_matches(maquette_scene::SAMPLE_PREFIX)
            .to_owned()
    });
    [placed.node.tag().map(str::to_owned), blueprint, file]
        .into_iter()
        .flatten()
}
