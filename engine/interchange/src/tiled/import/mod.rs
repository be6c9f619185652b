//! Makes a document of a map.
//!
//! `sets` reads the tile sets, which give each global tile number its meaning. `layers` then walks
//! the tree, and hands each object layer to `objects`, which asks `entities` about each
//! object.

mod classes;
mod entities;
mod layers;
mod objects;
mod pictures;
mod sets;
mod templates;

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
};

use maquette_geom::Color;
use maquette_scene::{
    Address, Document, EditError, FileError, Ids, Loaded, Node, NodeId, Orientation, Position,
    Progress, Project, TileGrid, Transaction, Value, Workspace,
};
use rustc_hash::FxHashMap;

use self::{
    pictures::Pictures,
    sets::{Numbering, Sets},
    templates::Templates,
};
use super::{
    element::Element,
    grid,
    ids::{self, LAYER_TAGS},
    kept,
    links::{rebase_files, target_of},
};
use crate::{notes::Notes, tree};

pub fn import(path: &Path, ids: &mut Ids, progress: &Progress) -> Result<Loaded, FileError> {
    read(&maquette_scene::read_text(path)?, path, ids, progress)
}

/// Reads a map that is named `.json`, as files of many other kinds are.
pub fn import_json(path: &Path, ids: &mut Ids, progress: &Progress) -> Result<Loaded, FileError> {
    let text = maquette_scene::read_text(path)?;
    if !text.contains("orientation") {
        let cause = "it is not a Tiled map, and other JSON can be exported but not opened";
        return Err(FileError::new(path, cause));
    }
    let Loaded { document, notes } = read(&text, path, ids, progress)?;
    // An export to this name would be JSON for a game, which must not replace the map.
    let sources = [document.sources(), &[path.to_owned()]].concat();
    Ok(Loaded {
        document: document.with_sources(sources),
        notes,
    })
}

/// Reads the text of a map at `path`.
pub fn read(
    text: &str,
    path: &Path,
    ids: &mut Ids,
    progress: &Progress,
) -> Result<Loaded, FileError> {
    let mut map = Element::parse(text, path, "map")?;
    ids::number(&mut map, "id");
    let grid = grid::read(&map)?;

    let mut notes = Ok(Notes::default());
    let sources = RefCell::default();
    let document = Document::build(Workspace::TileMap, &tree::name_of(path), ids, |tx| {
        tx.set_project(Project::file_for(path).map(|file| Project::read(&file).into()));
        let importer = Importer {
            tx,
            map: &map,
            grid,
            progress,
            sources: &sources,
            notes: Notes::default(),
            pictures: Pictures::default(),
            sets: Sets::default(),
            numbering: Numbering::default(),
            templates: Templates::default(),
            layers_done: 0,
            layer_count: count_layers(&map),
            tile_count: 0,
            has_pieces: false,
            objects: FxHashMap::default(),
        };
        notes = importer.run();
        Ok::<_, EditError>(())
    });
    Ok(Loaded {
        notes: notes?.into_sentences(),
        document: (document.map_err(|error| map.error(tree::cause_of(error)))?)
            .with_sources(sources.into_inner()),
    })
}

struct Importer<'a, 'tx> {
    tx: &'a mut Transaction<'tx>,
    map: &'a Element,
    grid: TileGrid,
    progress: &'a Progress,
    /// The tile sets and templates that have been read.
    sources: &'a RefCell<Vec<PathBuf>>,
    notes: Notes,
    pictures: Pictures,
    sets: Sets,
    /// The map's own. Each template has another.
    numbering: Numbering,
    templates: Templates,
    layers_done: usize,
    layer_count: usize,
    tile_count: u64,
    /// Whether objects can be entities.
    has_pieces: bool,
    /// The node of each object, by its id.
    objects: FxHashMap<u32, NodeId>,
}

impl Importer<'_, '_> {
    fn run(mut self) -> Result<Notes, FileError> {
        self.report(0.0)?;
        let map = self.map;
        let mut used = vec!["version", "tiledversion", "infinite", "tileset"];
        // Tile layers hold the orientation, if there are any.
        if self.grid.orientation == Orientation::Orthogonal || has_tile_layer(map) {
            used.extend(grid::ATTRIBUTES);
        }
        let mut fields = kept::fields_of(map, &[&used[..], &LAYER_TAGS].concat(), &mut self.notes)?;
        for key in ["width", "height"] {
            map.required::<u32>(key)?;
        }
        if map.flag("infinite")? == Some(true) {
            kept::put(&mut fields, "infinite", Value::Bool(true));
        }
        (self.tx.edit(&Address::root(), |root| root.fields = fields))
            .map_err(|error| map.error(tree::cause_of(error)))?;
        self.numbering = self.read_sets(map)?;
        self.has_pieces = self.is_made_of_pieces()?;
        self.size_pieces()?;
        self.layers(map, NodeId::ROOT, Color::WHITE)?;
        self.link_references()?;
        Ok(self.notes)
    }

    /// Reads the tile set or the template that `user` links to. Also returns the length of its text.
    fn read_linked(
        &self,
        user: &Element,
        link: &str,
        tag: &str,
    ) -> Result<(Element, usize), FileError> {
        let path = target_of(user, link);
        let text = refuse_special(&path).and_then(|()| maquette_scene::read_text(&path));
        let text = text
            .map_err(|error| user.error(format!("it needs the {tag} {link}: {}", error.cause)))?;
        let mut root = Element::parse(&text, &path, tag)?;
        rebase_files(self.map.file(), &mut root);
        self.sources.borrow_mut().push(path);
        Ok((root, text.len()))
    }

    fn insert(
        &mut self,
        element: &Element,
        parent: NodeId,
        node: Node,
    ) -> Result<NodeId, FileError> {
        (self.tx.insert(Position::LastIn(parent), node))
            .map_err(|error| element.error(tree::cause_of(error)))
    }

    fn note(&mut self, what: &str, element: &Element) {
        self.notes.add(what, || element.whereabouts());
    }

    /// Takes how much of the present layer is done.
    fn report(&self, fraction: f32) -> Result<(), FileError> {
        let done = (self.layers_done as f32 + fraction) / self.layer_count.max(1) as f32;
        (self.progress.report(done)).map_err(|cause| FileError::new(self.map.file(), cause))
    }
}

fn count_layers(parent: &Element) -> usize {
    let layers = parent
        .children
        .iter()
        .filter(|child| LAYER_TAGS.contains(&child.tag.as_str()));
    layers.map(|layer| 1 + count_layers(layer)).sum()
}

fn has_tile_layer(parent: &Element) -> bool {
    parent.child("layer").is_some() || parent.all("group").any(has_tile_layer)
}

/// A device or a pipe may never end.
fn refuse_special(path: &Path) -> Result<(), FileError> {
    match path.metadata() {
        Ok(found) if !found.is_file() => Err(FileError::new(path, "it is not a plain file")),
        _ => Ok(()),
    }
}
