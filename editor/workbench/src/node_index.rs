//! An index of the few nodes that modes and checks look for, so that nothing scans a large
//! document.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec2};
use maquette_geom::{Aabb, Rect};
use maquette_scene::{Anchor, Document, Graph, Kind, Placed, Role, Slot};

use crate::objects::{is_a, is_marked};

#[derive(Default)]
pub struct NodeIndex {
    anchors: BTreeSet<Slot>,
    references: BTreeSet<Slot>,
    joints: BTreeSet<Slot>,
    layers: BTreeSet<Slot>,
    entities: BTreeSet<Slot>,
    objects: BTreeSet<Slot>,
    marked: BTreeSet<Slot>,
    walkmeshes: BTreeSet<Slot>,
    /// The instances whose files have clips or poses.
    animated: BTreeSet<Slot>,
}

impl NodeIndex {
    pub fn update(&mut self, document: &Document, graph: &Graph, touched: &[Slot]) {
        for &slot in touched {
            for list in [
                &mut self.anchors,
                &mut self.references,
                &mut self.joints,
                &mut self.layers,
                &mut self.entities,
                &mut self.objects,
                &mut self.marked,
                &mut self.walkmeshes,
                &mut self.animated,
            ] {
                list.remove(&slot);
            }
            match graph.get(slot).map(|placed| &placed.node.kind) {
                Some(Kind::Anchor(_)) => self.anchors.insert(slot),
                Some(Kind::Reference(_)) => self.references.insert(slot),
                Some(Kind::Tiles(_)) => self.layers.insert(slot),
                Some(Kind::Entity(_)) if graph[slot].node.piece().is_some() => {
                    self.entities.insert(slot)
                }
                Some(Kind::Entity(_)) => {
                    self.marked
                        .extend(is_marked(&graph[slot].node).then_some(slot));
                    self.objects.insert(slot)
                }
                Some(Kind::Walkmesh(_)) => self.walkmeshes.insert(slot),
                Some(Kind::Joint(_)) => self.joints.insert(slot),
                Some(Kind::Instance(_))
                    if document.clips_of(&graph[slot].address).next().is_some() =>
                {
                    self.animated.insert(slot)
                }
                _ => continue,
            };
        }
    }

    pub fn joints(&self) -> impl Iterator<Item = Slot> {
        self.joints.iter().copied()
    }

    pub fn layers(&self) -> impl Iterator<Item = Slot> {
        self.layers.iter().copied()
    }

    /// The entities that stand in grid cells, and those of unknown classes, which might.
    pub fn entities(&self) -> impl Iterator<Item = Slot> {
        self.entities.iter().copied()
    }

    /// The entities that stand freely.
    pub fn objects(&self) -> impl Iterator<Item = Slot> {
        self.objects.iter().copied()
    }

    /// The objects that get a mark in the viewport, such as a radius or a frustum.
    pub fn marked(&self) -> impl Iterator<Item = Slot> {
        self.marked.iter().copied()
    }

    /// The visible [marked](Self::marked) objects of a class, from back to front.
    pub fn objects_of(&self, graph: &Graph, class: &str) -> Vec<Slot> {
        let is_wanted = |&slot: &Slot| graph[slot].visible && is_a(&graph[slot].node, class);
        let mut found = Vec::from_iter(self.marked().filter(is_wanted));
        found.sort_by_key(|&slot| graph[slot].rank);
        found
    }

    pub fn walkmeshes(&self) -> impl Iterator<Item = Slot> {
        self.walkmeshes.iter().copied()
    }

    pub fn has_joints(&self) -> bool {
        !self.joints.is_empty()
    }

    pub fn animated(&self) -> impl Iterator<Item = Slot> {
        self.animated.iter().copied()
    }

    /// The anchors, in the hierarchy's order.
    pub fn anchors(&self, graph: &Graph) -> Vec<Slot> {
        let mut anchors = Vec::from_iter(self.anchors.iter().copied());
        anchors.sort_by_key(|&slot| graph[slot].rank);
        anchors
    }

    pub fn first_grip(&self, graph: &Graph) -> Option<Slot> {
        let grips = self
            .anchors
            .iter()
            .copied()
            .filter(|&slot| grip(&graph[slot]).is_some());
        grips.min_by_key(|&slot| graph[slot].rank)
    }

    /// The same as [`drawn_area`], but quick in a document with no reference pictures.
    pub fn drawn_area(&self, graph: &Graph) -> Option<Rect> {
        if self.references.is_empty() {
            from_above(graph.bounds())
        } else {
            drawn_area(graph)
        }
    }
}

pub fn grip(placed: &Placed) -> Option<Anchor> {
    match placed.node.kind {
        Kind::Anchor(anchor) if anchor.role == Role::Grip => Some(anchor),
        _ => None,
    }
}

pub fn is_anchor(placed: &Placed) -> bool {
    matches!(placed.node.kind, Kind::Anchor(_))
}

/// Whether a node appears in exports and renders. A reference picture does not.
pub fn is_drawn(placed: &Placed) -> bool {
    placed.visible && !matches!(placed.node.kind, Kind::Reference(_))
}

/// The box around a prop, strokes included, or `None` if it has nothing to show.
pub fn drawn_area(graph: &Graph) -> Option<Rect> {
    let drawables = graph
        .iter()
        .filter(|(_, placed)| is_drawn(placed))
        .flat_map(|(_, placed)| placed.drawables());
    from_above(
        drawables
            .map(|drawable| drawable.bounds_in(Affine3A::IDENTITY))
            .collect(),
    )
}

pub fn is_off_origin(area: Rect) -> bool {
    Vec2::ZERO.clamp(area.min, area.max) != Vec2::ZERO
}

fn from_above(bounds: Aabb) -> Option<Rect> {
    (!bounds.is_empty()).then(|| Rect {
        min: bounds.min.truncate(),
        max: bounds.max.truncate(),
    })
}
