//! Scenes for Godot 4, as text, which open with no add-on.
//!
//! `spatial` or `flat` turns a document into a `tree` of Godot's nodes, whose resources go into one
//! pool. `instances` finds the branches of that tree that can be instances of a prefab's own scene.
//! `files` then writes the scenes and the resources, each once.

mod animation;
mod context;
mod files;
mod flat;
mod instances;
mod metadata;
mod project;
mod resources;
mod spatial;
mod syntax;
mod tree;

use maquette_scene::{Document, FileError, Graph, Kind, Outputs, Slot, Workspace};

use self::{
    context::{Context, Role},
    instances::Prefabs,
    tree::Tree,
};
use crate::{objects, picture_meshes::with_pictures_as_meshes};

/// The most levels that a document may have. Each node's line names all that are above it.
const DEEPEST: usize = 256;

type Build = fn(&Document, &Graph, Role, &mut Context) -> Tree;

pub fn export(document: &Document, outputs: Outputs) -> Result<Vec<String>, FileError> {
    let graph = Graph::new(document);
    let mut nodes = graph.iter();
    if let Some((_, placed)) = nodes.find(|&(slot, _)| graph.ancestors(slot).nth(DEEPEST).is_some())
    {
        let name = &placed.node.name;
        let cause = format!("“{name}” is nested over {DEEPEST} deep: ungroup some of its parents");
        return Err(FileError::new(outputs.path(), cause));
    }
    let meshed = (!is_flat(document, &graph)).then(|| with_pictures_as_meshes(document));
    let has_cards = graph
        .iter()
        .any(|(_, it)| matches!(it.node.kind, Kind::Picture(_) | Kind::Artwork(_)));
    let with_cards = meshed.as_ref().filter(|_| has_cards).map(Graph::new);
    let graph = with_cards.as_ref().unwrap_or(&graph);
    let (document, build): (_, Build) = match &meshed {
        None => (document, flat::build),
        Some(meshed) => (meshed, spatial::build),
    };
    let mut context = Context::new(outputs.path());
    let tree = build(document, graph, Role::Main, &mut context);
    // The main tree has all the parts of its instances, so a prefab's own notes would be repeats.
    let mut notes = std::mem::take(&mut context.notes).into_sentences();
    let scene = Prefabs::new(build).fold(&tree, &mut context);
    notes.extend(files::write(&scene, &context.resources, outputs)?);
    Ok(notes)
}

/// Whether all of a document's drawing becomes one picture.
pub fn is_one_sprite(document: &Document) -> bool {
    document.workspace() == Workspace::Prop && is_flat(document, &Graph::new(document))
}

/// Whether a document becomes a 2D scene.
fn is_flat(document: &Document, graph: &Graph) -> bool {
    let outlines = objects::outlines(graph);
    let kinds = || graph.iter().map(|(_, placed)| &placed.node.kind);
    let is_solid = |slot: Slot| match &graph[slot].node.kind {
        Kind::Mesh(_) | Kind::Walkmesh(_) => true,
        Kind::Shape(shape) => shape.thickness > 0.0 && !outlines.contains(&slot),
        _ => false,
    };
    let has_meshes = kinds().any(|kind| matches!(kind, Kind::Mesh(_) | Kind::Walkmesh(_)));
    match document.workspace() {
        Workspace::Prop | Workspace::TileMap => !has_meshes,
        Workspace::Character => false,
        Workspace::Level => {
            kinds().any(|kind| matches!(kind, Kind::Tiles(_)))
                && !graph.iter().any(|(slot, _)| is_solid(slot))
        }
    }
}
