//! Writes a document as the project that it came from, changed where it has been edited.
//!
//! `contents` sorts the nodes into levels. `definitions` adds what the project lacks for them, so a
//! document that came from no project starts with a blank one. `entities` and `layers` then make the
//! JSON of each level from what was stored, and `world` that of what depends on them all.

mod contents;
mod definitions;
mod entities;
mod layers;
mod levels;
mod world;

use std::{
    borrow::Cow,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    sync::LazyLock,
};

use maquette_scene::{Document, FileError, Graph, Outputs, decode_text, resolve_link, spell_link};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{
    project::{self, Project},
    records::Definitions,
    text_of,
};
use crate::{Draft, json_text, notes::Notes, tree};

/// The order in which LDtk writes the keys of what an export adds to a project.
#[rustfmt::skip]
const KEY_ORDER: [&str; 47] = [
    "__header__", "jsonVersion", "identifier", "__identifier", "__type", "__value", "__grid", "__pivot", "__tags", "__tile", "__smartColor",
    "__cWid", "__cHei", "__gridSize", "iid", "uid", "worldX", "worldY", "pxWid", "pxHei", "width", "height", "defUid", "px", "src", "f", "t", "d", "a",
    "id", "params", "cx", "cy", "tilesetUid", "x", "y", "w", "h", "entityIid", "layerIid", "levelIid", "worldIid", "dir", "defs", "fieldInstances",
    "__worldX", "__worldY",
];

pub fn draft(document: &Document, path: &Path) -> Result<Draft, FileError> {
    let mut outputs = Outputs::new(document, path)?;
    let document = &document.rebased_with_prefabs(path);
    let project = Project::of(document, path).unwrap_or_else(|| blank_project(document, path))?;
    let parse = |bytes: &[u8]| {
        json_text::parse::<Json>(&decode_text(bytes.to_vec()), path, "an LDtk project")
    };
    let (old, graph) = (parse(&project.bytes)?, Graph::new(document));
    let list_of = |world: usize| match old["worlds"].get(world) {
        Some(_) => format!("/worlds/{world}/levels"),
        None => "/levels".to_owned(),
    };
    let listed = |source: &project::LevelSource| {
        old.pointer(&list_of(source.world))
            .map_or(&Json::Null, |list| &list[source.place])
    };
    let stored = project.levels.iter().map(|source| match &source.file {
        Some((_, bytes)) => parse(bytes).map(Cow::Owned),
        None => Ok(Cow::Borrowed(listed(source))),
    });
    let stored = stored.collect::<Result<Vec<_>, _>>()?;

    let mut export = Export::new(document, &graph, &project, &stored, path);
    if !old["defs"].is_object() || !stored.iter().all(|level| is_made_of_objects(level)) {
        return Err(FileError::new(
            path,
            "the project that the document came from has an array where LDtk writes an object",
        ));
    }
    let mut new = without_levels(&old);
    let mut contents = export.contents();
    let sets = export.define(&contents, &mut new["defs"], &mut outputs);
    let definitions =
        Definitions::deserialize(&new["defs"]).map_err(|error| FileError::new(path, error))?;
    let entities = export.entities(&definitions, &mut contents);
    let levels = contents
        .iter()
        .zip(entities)
        .map(|(level, entities)| export.level(&definitions, &sets, level, entities));
    let mut levels = levels
        .collect::<Result<Vec<_>, _>>()
        .map_err(|cause| FileError::new(path, cause))?;
    export.relate(&definitions, &contents, &mut levels, &mut new);
    if export.next_uid > project.record.next_uid.into() {
        new["nextUid"] = export.next_uid.into();
    }

    let mut lists = vec![Vec::new(); project.worlds.len()];
    let (mut folder, mut links) = (None, FxHashSet::default());
    for (level, json) in contents.iter().zip(levels) {
        let file = level
            .source
            .and_then(|(place, source)| Some((place, source, source.file.as_ref()?)));
        if file.is_none() && !(project.record.external_levels && level.source.is_none()) {
            lists[level.world].push(json);
            continue;
        }
        let own_link = file
            .filter(|_| level.is_original)
            .map(|(_, _, (link, _))| link.as_str());
        let link = export.link_for(own_link, &json, &mut links);
        let mut entry = match file.filter(|&(place, ..)| *stored[place] == json) {
            Some((_, source, _)) => listed(source).clone(),
            None => with(json.clone(), json!({"layerInstances": null})),
        };
        entry
            .as_object_mut()
            .map(|members| members.remove("__header__"));
        lists[level.world].push(with(entry, json!({"externalRelPath": link})));
        let bytes = match file {
            Some((place, _, (_, bytes))) => {
                project::patched(bytes, &stored[place], &json, &KEY_ORDER)
            }
            None => json_text::spelled(&json, &KEY_ORDER).into_bytes(),
        };
        let file = resolve_link(path, &link);
        folder = file
            .parent()
            .filter(|it| !it.is_dir())
            .map(Path::to_owned)
            .or(folder);
        outputs.add(&file, bytes)?;
    }
    for (world, list) in lists.into_iter().enumerate() {
        new.pointer_mut(&list_of(world))
            .into_iter()
            .zip([list])
            .for_each(|(old, list)| *old = list.into());
    }

    let is_blank = project.name.is_empty();
    let bytes = match is_blank {
        true => json_text::spelled(&new, &KEY_ORDER).into_bytes(),
        false => project::patched(&project.bytes, &old, &new, &KEY_ORDER),
    };
    if new != old {
        project::parse_record(&decode_text(bytes.clone()), path)
            .map_err(|error| tree::unreadable(path, &error))?;
    }
    export.notes.add_clips(document, &graph);
    Ok(Draft {
        folder,
        ..Draft::new(outputs, bytes, export.notes.into_sentences())
    })
}

struct Export<'a> {
    document: &'a Document,
    graph: &'a Graph,
    project: &'a Project,
    /// The JSON of each of the project's levels, with its layers.
    stored: &'a [Cow<'a, Json>],
    path: &'a Path,
    /// A file in the folder that the project's links start from, if that is not the folder of `path`.
    link_origin: Option<PathBuf>,
    next_uid: i64,
    /// Those of the project's levels, layers and entities, and those that have been given out.
    iids: FxHashSet<String>,
    notes: Notes,
}

impl<'a> Export<'a> {
    fn new(
        document: &'a Document,
        graph: &'a Graph,
        project: &'a Project,
        stored: &'a [Cow<'a, Json>],
        path: &'a Path,
    ) -> Self {
        let levels = project.levels.iter().map(|source| &source.level);
        let layers = levels.clone().flat_map(|level| level.layers());
        let entities = layers.clone().flat_map(|layer| &layer.entity_instances);
        let iids = levels
            .map(|it| &it.iid)
            .chain(layers.map(|it| &it.iid))
            .chain(entities.map(|it| &it.iid));
        let link_origin =
            text_of(document.root(), Document::LINK_ORIGIN).filter(|link| link.contains('/'));
        Self {
            document,
            graph,
            project,
            stored,
            path,
            link_origin: link_origin.map(|link| resolve_link(path, link)),
            next_uid: project.record.next_uid.into(),
            iids: iids.cloned().collect(),
            notes: Notes::default(),
        }
    }

    fn new_uid(&mut self) -> i64 {
        self.next_uid += 1;
        self.next_uid - 1
    }

    /// An `iid` that follows from `seed`, so that a new node has the same one at every save.
    fn new_iid(&mut self, seed: impl Hash) -> String {
        let candidates = (0..).map(|attempt| uuid((&self.project.record.iid, &seed, attempt)));
        let iid = candidates
            .into_iter()
            .find(|iid| !self.iids.contains(iid))
            .expect("not every iid is in use");
        self.iids.insert(iid.clone());
        iid
    }

    /// Spells a link of the stored project from the folder that is being written to.
    fn respell(&self, owner: &mut Json, key: &str) {
        if let (Some(origin), Some(Json::String(link))) = (&self.link_origin, owner.get_mut(key)) {
            *link = spell_link(Some(self.path), &resolve_link(origin, link));
        }
    }

    /// The link to the file of a level. A project from someone else could name any file there, so
    /// its own link is kept only if that leads to a level's file, at most one folder down.
    fn link_for(&self, own: Option<&str>, level: &Json, taken: &mut FxHashSet<String>) -> String {
        let is_plain = |link: &&str| {
            link.ends_with(".ldtkl")
                && !link.contains([':', '\\'])
                && link.matches('/').count() <= 1
                && !link.starts_with(['/', '.'])
        };
        let keeps_name = self
            .path
            .file_name()
            .is_some_and(|name| *name == *self.project.name);
        let (own, folder) = (own.filter(is_plain), tree::name_of(self.path));
        let stem = own.map_or_else(
            || super::values::identifier(level["identifier"].as_str().unwrap_or_default()),
            |link| tree::name_of(Path::new(link)),
        );
        let numbered = (2..).map(|number| format!("{folder}/{stem}_{number}.ldtkl"));
        let is_of_another = |link: &str| {
            let mut files = self
                .project
                .levels
                .iter()
                .filter_map(|source| source.file.as_ref());
            own.is_none()
                && files.any(|(other, _)| {
                    tree::name_of(Path::new(other)) == tree::name_of(Path::new(link))
                })
        };
        (own.filter(|_| keeps_name).map(str::to_owned).into_iter())
            .chain([format!("{folder}/{stem}.ldtkl")])
            .chain(numbered)
            .find(|link| !is_of_another(link) && taken.insert(link.to_lowercase()))
            .expect("not every name is in use")
    }
}

/// One of the records that a new part of a project starts as, with some members set.
fn blank(name: &str, members: Json) -> Json {
    static BLANKS: LazyLock<Json> = LazyLock::new(|| {
        serde_json::from_str(include_str!("blanks.json")).expect("the blanks are JSON")
    });
    with(BLANKS[name].clone(), members)
}

/// An object with the members of another in place of its own.
fn with(mut object: Json, members: Json) -> Json {
    if let (Some(object), Json::Object(members)) = (object.as_object_mut(), members) {
        object.extend(members);
    }
    object
}

/// A copy of a project or of a world whose lists of levels are empty, since those are most of its size.
fn without_levels(owner: &Json) -> Json {
    let members = owner.as_object().into_iter().flatten().map(|(key, value)| {
        let value = match (key.as_str(), value) {
            ("levels", Json::Array(_)) => json!([]),
            ("worlds", Json::Array(worlds)) => worlds.iter().map(without_levels).collect(),
            _ => value.clone(),
        };
        (key, value)
    });
    members.collect()
}

fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn items_mut<'a>(owner: &'a mut Json, key: &str) -> &'a mut [Json] {
    owner
        .get_mut(key)
        .and_then(Json::as_array_mut)
        .map_or(&mut [], Vec::as_mut_slice)
}

/// Serde also reads a record from an array, whose members could not be set by name.
fn is_made_of_objects(level: &Json) -> bool {
    let inner = ["layerInstances", "entityInstances", "fieldInstances"]
        .into_iter()
        .flat_map(|key| items(&level[key]));
    level.is_object() && inner.into_iter().all(is_made_of_objects)
}

/// A project with no name, and nothing in it.
fn blank_project(document: &Document, path: &Path) -> Result<Project, FileError> {
    let nodes = Vec::from_iter(document.subtree(maquette_scene::NodeId::ROOT).take(16));
    let [iid, world] = [0, 1].map(|part| uuid((&document.root().name, &nodes, part)));
    let record = blank(
        "project",
        json!({"iid": iid, "dummyWorldIid": world, "defaultGridSize": document.piece_grid().side}),
    );
    Project::parse(
        String::new(),
        record.to_string().into_bytes().into(),
        path,
        |link| Err(FileError::new(path, link)),
    )
}

fn uuid(seed: impl Hash) -> String {
    let halves = [0, 1].map(|half| {
        let mut hasher = DefaultHasher::new();
        (&seed, half).hash(&mut hasher);
        hasher.finish()
    });
    let digits = format!("{:016x}{:016x}", halves[0], halves[1]);
    format!(
        "{}-{}-4{}-a{}-{}",
        &digits[..8],
        &digits[8..12],
        &digits[13..16],
        &digits[17..20],
        &digits[20..]
    )
}
