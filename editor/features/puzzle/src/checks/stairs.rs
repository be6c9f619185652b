//! Where stairs lead, and whether the player could arrive there.

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
};

use maquette_puzzle::{
    PieceKind,
    documents::{Fault, levels, piece_of},
};
use maquette_scene::{
    Address, Document, Graph, Ids, Progress, Slot, Value, resolve_link, sample_name, spell_link,
};
use maquette_workbench::{
    formats::{Formats, has_extension},
    tab_file::{Age, Stamp},
};
use rustc_hash::FxHashMap;

/// The size in bytes of the largest file that is read. A larger one is taken on trust, since checks
/// run between an edit and its frame.
const LARGEST_READ: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    /// Another level of the same document.
    Level(Slot),
    File(PathBuf),
}

/// The names of a level's spawn points, if they are known, or why it cannot be entered.
type Entrances = Result<Option<Vec<String>>, String>;

/// A cache of the spawn points in each file that stairs lead to.
#[derive(Default)]
pub struct Destinations(RefCell<FxHashMap<PathBuf, (Option<Age>, Entrances)>>);

/// The level that stairs name: a level of their own document, or else a file relative to that
/// document's folder.
pub fn destination(graph: &Graph, file: Option<&Path>, name: &str) -> Option<Destination> {
    let name = Some(name.trim()).filter(|name| !name.is_empty())?;
    let here = levels(graph)
        .into_iter()
        .find(|&top| top != Slot::ROOT && graph[top].node.name == name);
    Some(here.map_or_else(
        || Destination::File(resolve_link(file.unwrap_or(Path::new("untitled")), name)),
        Destination::Level,
    ))
}

/// The stairs that would break if their document moved, each with its corrected destination.
pub fn stairs_to_rebase(graph: &Graph, from: Option<&Path>, to: &Path) -> Vec<(Address, Value)> {
    let rebased = graph.iter().filter_map(|(_, placed)| {
        let PieceKind::Stairs { level, .. } = piece_of(&placed.node)? else {
            return None;
        };
        let Destination::File(target) = destination(graph, from, &level)? else {
            return None;
        };
        let is_left_behind = target.is_file() && !resolve_link(to, level.trim()).is_file();
        is_left_behind.then(|| {
            (
                placed.address.clone(),
                Value::Text(spell_link(Some(to), &target)),
            )
        })
    });
    rebased.collect()
}

/// Keeps a document's stairs leading where they do, when it is about to be written to another file.
/// A game's JSON is left alone, since a game finds the next level by its name.
pub fn rebase_stairs(document: &mut Document, to: &Path) {
    if maquette_interchange::Format::from_path(to).is_none_or(|format| format.can_open())
        && !has_extension(to, "json")
    {
        for (stairs, level) in stairs_to_rebase(&Graph::new(document), document.file(), to) {
            document.alter(|tx| _ = tx.set_field(&stairs, "level", &level));
        }
    }
}

impl Destinations {
    pub fn check(
        &self,
        formats: &Formats,
        graph: &Graph,
        file: Option<&Path>,
        slot: Slot,
    ) -> Option<Fault> {
        let PieceKind::Stairs { level, spawn } = piece_of(&graph[slot].node)? else {
            return None;
        };
        let (code, what) = match self.entrances(formats, graph, file, &level) {
            Err(cause) => ("stairs_lead_nowhere", format!("lead nowhere: {cause}")),
            Ok(Some(names)) if !spawn.is_empty() && !names.contains(&spawn) => (
                "unknown_spawn",
                format!("name the spawn point “{spawn}”, which “{level}” does not have"),
            ),
            Ok(_) => return None,
        };
        let message = format!("“{}” {what}", graph[slot].node.name);
        Some(Fault {
            severity: maquette_puzzle::Severity::Warning,
            code,
            message,
            node: graph[slot].address.clone(),
        })
    }

    pub fn entrances(
        &self,
        formats: &Formats,
        graph: &Graph,
        file: Option<&Path>,
        level: &str,
    ) -> Entrances {
        let path = match destination(graph, file, level).ok_or("they name no level")? {
            Destination::Level(top) => return entrances_of(graph, top, level),
            Destination::File(path) => path,
        };
        let (age, mut known) = (Stamp::age_of(&path), self.0.borrow_mut());
        if let Some((_, entrances)) = known.get(&path).filter(|(then, _)| *then == age) {
            return entrances.clone();
        }
        let entrances = match age {
            None if sample_name(&path).is_none() => Err(format!(
                "they name “{level}”, which is neither a level here nor a file"
            )),
            Some((_, length)) if length > LARGEST_READ => Ok(None),
            _ => formats
                .open(&path, &mut Ids::seeded(0), &Progress::default())
                .map_err(|error| error.to_string())
                .and_then(|loaded| {
                    let graph = Graph::new(&loaded.document);
                    entrances_of(&graph, levels(&graph)[0], level)
                }),
        };
        known.insert(path, (age, entrances.clone()));
        entrances
    }
}

fn entrances_of(graph: &Graph, top: Slot, name: &str) -> Entrances {
    let of_class = |id| {
        graph
            .subtree(top)
            .map(|slot| &graph[slot].node)
            .filter(move |node| node.class().is_some_and(|class| class.id == id))
    };
    of_class("player")
        .next()
        .ok_or(format!("“{name}” has no player"))?;
    Ok(Some(
        of_class("spawn").map(|spawn| spawn.name.clone()).collect(),
    ))
}
