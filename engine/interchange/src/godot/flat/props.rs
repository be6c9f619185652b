//! Props as bodies, each with one picture of all its shapes and the outline of that.

use glam::{Affine3A, Vec2};
use maquette_scene::{
    Document, EditError, Graph, Ids, Kind, Node, NodeId, PIXELS_PER_METRE, Position, Shape, Slot,
    Workspace,
};

use super::Builder;
use crate::{
    godot::{resources::Properties, syntax, tree::Index},
    json, plan, png, svg,
};

/// How far the collision outline may stray from the picture's edge, in metres.
const TOLERANCE: f32 = 1.5 / PIXELS_PER_METRE;

pub fn class(is_prop: bool, collides: bool) -> &'static str {
    if is_prop && collides {
        "RigidBody2D"
    } else {
        "Node2D"
    }
}

impl Builder<'_> {
    /// Fills the node for the root of a prop, or for a node that shows one.
    pub(super) fn add_prop(&mut self, top: Slot, prop: &Document, index: Index, collides: bool) {
        let shapes = self.shapes_of(top);
        let name = &prop.root().name;
        if !shapes.is_empty() && self.add_picture(name, &shapes, index).is_none() {
            let what = "Props that are too large for a picture were left undrawn";
            self.context.notes.add_for(what, &self.graph[top].node);
        }
        if !collides {
            return;
        }
        let made_of = prop.physics_material();
        let material = Properties::default()
            .with("friction", syntax::float(made_of.friction))
            .with("bounce", syntax::float(made_of.bounce));
        let material = (self.context.resources).text(made_of.id, "PhysicsMaterial", material);
        self.tree.set(index, "mass", syntax::float(made_of.mass));
        self.tree.set(index, "physics_material_override", material);
        // A prop that is placed in a map stays there until the game lets it go.
        if top != Slot::ROOT {
            self.tree.set(index, "freeze", "true");
        }
        let paths = Vec::from_iter(shapes.iter().map(|(shape, _)| json::geometry(shape)));
        self.add_silhouette(index, &paths, TOLERANCE, top);
    }

    /// The shown shapes of a prop, from back to front and in its own space, each with its opacity.
    fn shapes_of(&mut self, top: Slot) -> Vec<(Shape, f32)> {
        let graph = self.graph;
        let is_part = |&child: &Slot| graph[child].address.holder() == graph[top].address;
        let parts = graph.children(top).rev().filter(is_part);
        let mut pending = Vec::from_iter(parts.map(|part| (part, Affine3A::IDENTITY, 1.0)));
        let mut shapes = Vec::new();
        while let Some((slot, prop_from_parent, opacity)) = pending.pop() {
            let node = &graph[slot].node;
            if !node.visible || !graph[slot].visible && graph[top].visible {
                self.context.notes.add_hidden(node);
                continue;
            }
            let prop_from_node = prop_from_parent * node.transform.to_affine();
            let opacity = opacity * node.opacity;
            if let Kind::Shape(shape) = &node.kind
                && !self.outlines.contains(&slot)
            {
                let mut shape = shape.clone();
                shape.bake(plan::flatten(prop_from_node));
                shapes.push((shape, opacity));
            }
            let children = graph.children(slot).rev();
            pending.extend(children.map(|child| (child, prop_from_node, opacity)));
        }
        shapes
    }

    /// Draws shapes as a PNG export would, but each distinct drawing only once.
    fn add_picture(&mut self, name: &str, shapes: &[(Shape, f32)], body: Index) -> Option<()> {
        let drawing = Document::build(Workspace::Prop, name, &mut Ids::seeded(0), |tx| {
            for (shape, opacity) in shapes {
                let mut node = Node::new("", Kind::Shape(shape.clone()));
                node.opacity = *opacity;
                // A shape that is seen edge on may not be a valid one, and draws nothing.
                _ = tx.insert(Position::LastIn(NodeId::ROOT), node);
            }
            Ok::<_, EditError>(())
        });
        let graph = Graph::new(&drawing.ok()?);
        // A clear border keeps the edge smooth when the sprite is turned.
        let page = Some(plan::crop(plan::ink(&graph))).filter(|page| !page.is_empty());
        let Some(page) = page.map(|page| page.expanded(1.0)) else {
            return Some(());
        };
        let slots = Vec::from_iter(graph.iter().map(|(slot, _)| slot));
        let (known, resources) = (&mut self.context.of_drawings, &mut self.context.resources);
        let texture = (known.entry(svg::draw_shapes(&graph, page, &slots))).or_insert_with(|| {
            Some(resources.picture(name, "png", png::picture(&graph, page).ok()?))
        });
        let texture = (*texture)?;
        let sprite = self.tree.add_helper(body, "Sprite", "Sprite2D");
        self.tree.set(sprite, "texture", texture);
        let middle: Vec2 = page.min + page.size() * 0.5;
        self.tree.set(sprite, "offset", syntax::vector2(middle));
        Some(())
    }
}
