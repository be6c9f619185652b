//! Makes a map of a document.
//!
//! `sets` first gives every tile its global number. `layers` then walks the tree, and hands whatever
//! is not a layer to `objects`, which asks `order` and `templates`. `pictures` makes the links.

mod entities;
mod layers;
mod objects;
mod order;
mod pictures;
mod sets;
mod templates;

use std::collections::BTreeSet;

use glam::{Affine2, Mat2, UVec2};
use maquette_scene::{Document, FileError, Graph, Node, Outputs, PieceGrid, Placed, Slot, Value};
use rustc_hash::FxHashMap;

pub use self::entities::body_of;
use self::{entities::References, pictures::Pictures, sets::Sets, templates::Templates};
use super::{element::Element, extent::Extent, grid, kept};
use crate::{
    notes::Notes,
    plan::{self, PIXELS_FROM_METRES},
};

/// The map of a document, and what that does not hold. Pictures that need a file go in `outputs`.
pub fn map_of(
    document: &Document,
    outputs: &mut Outputs,
) -> Result<(Element, Vec<String>), FileError> {
    let graph = Graph::new(document);
    let root = document.root();
    let sets =
        Sets::new(document, &graph).map_err(|cause| FileError::new(outputs.path(), cause))?;
    let mut exporter = Exporter {
        document,
        graph: &graph,
        extent: Extent::of(&graph),
        sets: &sets,
        pictures: Pictures::new(outputs),
        layer_ids: Identities::new(&graph, "nextlayerid", |node| !objects::is_object(node)),
        object_ids: Identities::new(&graph, "nextobjectid", objects::is_object),
        templates: Templates::default(),
        references: References::default(),
        holders: entities::holders(&graph),
        notes: Notes::default(),
    };
    let layers = exporter.top_layers();
    let set_elements = sets.write(
        document,
        &layers,
        &mut exporter.pictures,
        &mut exporter.notes,
    );
    let mut fields = exporter.flat_fields(&graph[Slot::ROOT]);
    // Opening a map of pieces gives them cells of the map's own size, unless this field says otherwise.
    let side = document.piece_grid().side;
    if graph
        .iter()
        .any(|(_, placed)| placed.node.piece().is_some())
    {
        match exporter.extent.grid.cell == UVec2::splat(side) {
            true => fields.remove(PieceGrid::FIELD),
            false => fields.insert(PieceGrid::FIELD.into(), Value::Number(side.into())),
        };
    }
    let Exporter {
        extent,
        mut notes,
        references,
        ..
    } = exporter;
    let mut map = Element::new("map")
        .with("version", "1.10")
        .with("orientation", "orthogonal")
        .with(
            "renderorder",
            kept::text(&root.fields, "renderorder").unwrap_or("right-down"),
        )
        .with("width", extent.size.x)
        .with("height", extent.size.y)
        .with("tilewidth", extent.grid.cell.x)
        .with("tileheight", extent.grid.cell.y)
        .with("infinite", u8::from(extent.is_infinite))
        .with("nextlayerid", exporter.layer_ids.next)
        .with("nextobjectid", exporter.object_ids.next);
    grid::write(extent.grid.orientation, &mut map);
    kept::restore(&fields, &root.name, &mut notes, &mut map);
    let mut map = map.with_children(set_elements).with_children(layers);
    references.fill_in(&mut notes, &mut map);
    notes.add_clips(document, &graph);
    Ok((map, notes.into_sentences()))
}

struct Exporter<'a> {
    document: &'a Document,
    graph: &'a Graph,
    extent: Extent,
    sets: &'a Sets<'a>,
    pictures: Pictures<'a>,
    layer_ids: Identities,
    object_ids: Identities,
    templates: Templates,
    references: References,
    holders: FxHashMap<String, kept::Fields>,
    notes: Notes,
}

/// Gives out the ids of layers or of objects. Properties refer to objects by theirs, so each keeps
/// the one that it came with, unless it is a copy.
struct Identities {
    taken: BTreeSet<u32>,
    next: u32,
}

impl Identities {
    /// Tiled's ids are signed, and there must be room above those that are kept.
    const LARGEST: u32 = 1 << 30;

    /// `next_key` is the attribute of the map that holds the next free one.
    fn new(graph: &Graph, next_key: &str, is_counted: fn(&Node) -> bool) -> Self {
        let nodes = graph
            .iter()
            .map(|(_, placed)| &*placed.node)
            .filter(|node| is_counted(node));
        let root = &graph[Slot::ROOT].node;
        let above_kept = nodes
            .filter_map(|node| Self::kept(node, "id"))
            .map(|id| id + 1);
        Self {
            taken: BTreeSet::new(),
            next: above_kept
                .chain(Self::kept(root, next_key))
                .max()
                .unwrap_or(1),
        }
    }

    fn take(&mut self, node: Option<&Node>) -> u32 {
        let kept = node.and_then(|node| Self::kept(node, "id"));
        kept.filter(|&id| self.taken.insert(id)).unwrap_or_else(|| {
            self.next += 1;
            self.next - 1
        })
    }

    fn kept(node: &Node, key: &str) -> Option<u32> {
        kept::whole(&node.fields, key).filter(|id| (1..=Self::LARGEST).contains(id))
    }
}

/// A node's transform, between planes of pixels with Y down.
fn page_from_node(placed: &Placed) -> Affine2 {
    let mirror = Mat2::from_diagonal(PIXELS_FROM_METRES.signum());
    let flat = plan::flatten(placed.world_from_node);
    Affine2::from_mat2_translation(
        mirror * flat.matrix2 * mirror,
        flat.translation * PIXELS_FROM_METRES,
    )
}

/// Hides the noise of going to metres and back.
fn rounded(number: f32) -> f64 {
    let grain = match number.abs() {
        ..100.0 => 1e4,
        ..1000.0 => 1e3,
        ..10_000.0 => 1e2,
        _ => 1e1,
    };
    (f64::from(number) * grain).round() / grain + 0.0
}

/// A length on the page. One that is small may be the difference of two that are large.
fn pixels(length: f32) -> f64 {
    (rounded(length) * 1e3).round() / 1e3 + 0.0
}
