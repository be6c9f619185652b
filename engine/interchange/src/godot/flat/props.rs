//! Props as bodies, each with one picture of all its shapes and the outline of that.

use glam::Vec2;
use maquette_geom::Rect;
use maquette_scene::{
    Document, EditError, Graph, Ids, Kind, Node, NodeId, PIXELS_PER_METRE, Picture, Placed,
    Position, Resource, Slot, Workspace,
};

use super::Builder;
use crate::{
    godot::{resources::Properties, syntax, tree::Index},
    json, picture, picture_meshes, plan, png, svg,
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
        let drawing = self.drawing_of(top);
        let graph = Graph::new(&drawing);
        let name = &prop.root().name;
        let still = self.add_picture(name, &graph, index);
        self.add_prop_clips(prop, index, still.flatten());
        if still.is_none() {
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
        let paths = Vec::from_iter(graph.iter().filter_map(|(_, placed)| json::covered(placed)));
        self.add_silhouette(index, &paths, TOLERANCE, top);
    }

    /// The shown drawings of a prop with the groups around them, as a document of their own.
    fn drawing_of(&mut self, top: Slot) -> Document {
        let graph = self.graph;
        let is_part = |&child: &Slot| graph[child].address.holder() == graph[top].address;
        let mut pending = Vec::from_iter(
            graph
                .children(top)
                .rev()
                .filter(is_part)
                .map(|part| (part, NodeId::ROOT)),
        );
        let drawing = Document::build(Workspace::Prop, "", &mut Ids::seeded(0), |tx| {
            while let Some((slot, parent)) = pending.pop() {
                let Placed {
                    node,
                    image,
                    visible,
                    ..
                } = &graph[slot];
                if !node.visible || !visible && graph[top].visible {
                    self.context.notes.add_hidden(node);
                    continue;
                }
                let kind = match (&node.kind, image) {
                    (&Kind::Picture(picture), Some(image)) => Kind::Picture(Picture {
                        image: tx.add_resource(Resource::Image(*image.clone())),
                        ..picture
                    }),
                    (Kind::Shape(_) | Kind::Artwork(_), _) if !self.outlines.contains(&slot) => {
                        node.kind.clone()
                    }
                    _ => Kind::Group,
                };
                let mut copy = Node::new("", kind).with_transform(node.transform);
                (copy.opacity, copy.compositing) = (node.opacity, node.compositing);
                let id = tx.insert(Position::LastIn(parent), copy)?;
                pending.extend(graph.children(slot).rev().map(|child| (child, id)));
            }
            Ok::<_, EditError>(())
        });
        drawing.expect("the nodes of one document are fit for another")
    }

    /// Gives a picture or a piece of artwork that stands loose in a map a sprite.
    pub(super) fn add_card(&mut self, slot: Slot, index: Index) -> Option<()> {
        let placed = &self.graph[slot];
        let (image, area) = match &placed.node.kind {
            Kind::Picture(picture) => (
                *placed.image.clone()?,
                Rect::centred(Vec2::ZERO, picture.size),
            ),
            Kind::Artwork(artwork) => {
                picture_meshes::picture_of(self.graph, &placed.node.name, artwork)?
            }
            _ => return None,
        };
        let (encoding, file) = picture::encode(&image)?;
        let texture = self.context.resources.picture(
            &placed.node.name,
            encoding.extension(),
            file.into_owned(),
        );
        let scale = area.size() * PIXELS_PER_METRE / image.content.ok()?.size().as_vec2();
        let sprite = self.tree.add_helper(index, "Sprite", "Sprite2D");
        self.tree.set(sprite, "texture", texture);
        self.tree.set(
            sprite,
            "position",
            syntax::vector2(area.centre() * plan::PIXELS_FROM_METRES),
        );
        self.tree.set(sprite, "scale", syntax::vector2(scale));
        Some(())
    }

    /// Draws a prop as a PNG export would, but each distinct drawing only once. Returns its sprite, if
    /// it draws anything, or `None` if it is too large.
    fn add_picture(&mut self, name: &str, graph: &Graph, body: Index) -> Option<Option<Index>> {
        // A clear border keeps the edge smooth when the sprite is turned.
        let page = Some(plan::crop(plan::ink(graph))).filter(|page| !page.is_empty());
        let Some(page) = page.map(|page| page.expanded(1.0)) else {
            return Some(None);
        };
        let slots = Vec::from_iter(graph.iter().map(|(slot, _)| slot));
        let (known, resources) = (&mut self.context.of_drawings, &mut self.context.resources);
        let texture = (known.entry(svg::draw_shapes(graph, &slots))).or_insert_with(|| {
            Some(resources.picture(name, "png", png::picture(graph, page).ok()?))
        });
        let texture = (*texture)?;
        let sprite = self.tree.add_helper(body, "Sprite", "Sprite2D");
        self.tree.set(sprite, "texture", texture);
        let middle: Vec2 = page.min + page.size() * 0.5;
        self.tree.set(sprite, "offset", syntax::vector2(middle));
        Some(Some(sprite))
    }
}
