//! What the formats for games need to know about entities: their outlines, and what refers to what.

use glam::{Affine3A, Vec2};
use maquette_geom::{FillRule, PathGeometry};
use maquette_scene::{Address, Class, Document, Graph, Kind, Node, Placed, Slot, Value};
use rustc_hash::FxHashSet;

use crate::{notes::Notes, plan};

/// How high the volume of a class that has no `height` field is, in metres.
const USUAL_HEIGHT: f32 = 2.5;

/// How far an outline's polygons may stray from its curves, as a fraction of its size.
const TOLERANCE: f32 = 2e-3;

/// The ground that an entity covers, in the entity's own space.
pub struct Area {
    /// Each is anticlockwise, and does not cross itself.
    pub polygons: Vec<Vec<Vec2>>,
    /// How far above the entity's origin the polygons lie.
    pub floor: f32,
    pub height: f32,
}

impl Area {
    /// `None` unless the node is an entity that has an outline.
    pub fn of(graph: &Graph, entity: Slot, notes: &mut Notes) -> Option<Self> {
        Self::within(
            &graph[entity].node,
            &graph[graph.outline_of(entity)?].node,
            notes,
        )
    }

    /// The ground inside a shape that is a child of an entity.
    pub fn within(node: &Node, outline: &Node, notes: &mut Notes) -> Option<Self> {
        let Kind::Shape(shape) = &outline.kind else {
            return None;
        };
        let entity_from_outline = plan::flatten(outline.transform.to_affine());
        let geometry = PathGeometry {
            path: shape.outline.path().transformed(entity_from_outline),
            fill: Some(FillRule::NonZero),
            stroke: None,
        };
        let tolerance = geometry.bounds().size().max_element() * TOLERANCE;
        let islands = PathGeometry::silhouette(&[geometry], tolerance);
        if islands.is_empty() {
            notes.add_for("Outlines that enclose nothing were left out", node);
        }
        if islands.iter().any(|rings| rings.len() > 1) {
            notes.add_for("Holes in outlines were filled", node);
        }
        let outer_rings = islands.into_iter().filter_map(|it| it.into_iter().next());
        // A tenth of a millimetre hides the noise that finding the silhouette leaves.
        let rounded = |corner: Vec2| (corner * 1e4).round() / 1e4 + 0.0;
        let polygons = outer_rings.map(|ring| ring.into_iter().map(rounded).collect());
        Some(Self {
            polygons: polygons.collect(),
            floor: outline.transform.translation.z,
            height: node.class_number(Class::HEIGHT).unwrap_or(USUAL_HEIGHT),
        })
    }
}

/// The shapes that are the outlines of entities, and so are not scenery.
pub fn outlines(graph: &Graph) -> FxHashSet<Slot> {
    (graph.iter().filter_map(|(slot, _)| graph.outline_of(slot))).collect()
}

/// The node that a reference in one of a node's fields leads to, unless that has gone.
pub fn referent(document: &Document, graph: &Graph, owner: Slot, target: &Address) -> Option<Slot> {
    graph.find(&document.referent(&graph[owner].address, target)?)
}

/// Every node that some field refers to.
pub fn referents(document: &Document, graph: &Graph) -> FxHashSet<Slot> {
    let of_node = |slot: Slot| {
        let targets = graph[slot].node.fields.values().flat_map(Value::references);
        targets.filter_map(move |target| referent(document, graph, slot, target))
    };
    graph.subtree(Slot::ROOT).flat_map(of_node).collect()
}

/// The id of a node's class, if it is an entity.
pub fn class_id(placed: &Placed) -> Option<&str> {
    match &placed.node.kind {
        Kind::Entity(id) => Some(id),
        _ => None,
    }
}

/// The transform to a node's space from that of a point in its fields.
pub fn node_from_offset(placed: &Placed) -> Affine3A {
    Affine3A::from_mat3(placed.node.transform.to_affine().matrix3.inverse().into())
}

pub const LOST_REFERENCE: &str = "References to nodes that have gone were left empty";
