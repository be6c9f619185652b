//! Makes the tree of a 2D scene. It is measured in pixels, with Y down.

mod clips;
mod layers;
mod props;
mod shapes;
mod sprites;
mod tile_pages;
mod tile_sets;

use std::f32::consts::FRAC_PI_2;

use glam::{Affine2, Affine3A, Vec2};
use maquette_geom::PathGeometry;
use maquette_scene::{Document, Graph, Kind, Slot, Value, Workspace};
use rustc_hash::{FxHashMap, FxHashSet};

use self::{shapes::Marking, tile_sets::TileSets};
use super::{
    context::{Context, Role},
    metadata::{self, COLLISION_FIELD, Indices, Metadata},
    syntax,
    tree::{Index, Link, Tree},
};
use crate::{
    objects::{self, Area},
    piece::TOO_LARGE,
    plan::{self, PIXELS_FROM_METRES},
};

struct Builder<'a> {
    document: &'a Document,
    graph: &'a Graph,
    context: &'a mut Context,
    tree: Tree,
    indices: Indices,
    places: FxHashMap<Slot, Place>,
    outlines: FxHashSet<Slot>,
    /// The nodes that mean something to a game, and all that are above them.
    meaningful: FxHashSet<Slot>,
    tile_sets: TileSets,
}

/// What a node hands down to its children.
#[derive(Clone, Copy)]
struct Place {
    /// Godot's node for its own children.
    node: Index,
    /// Godot's node for the parts of the file that it shows, unless those are left out.
    parts: Option<Index>,
    /// Where its origin is in `node`, which differ for a tile layer.
    origin: Vec2,
    /// Whether its parts are in the picture of a prop.
    are_parts_drawn: bool,
    /// Whether its own children are in the picture of a prop.
    are_children_drawn: bool,
    collides: bool,
}

pub fn build(document: &Document, graph: &Graph, role: Role, context: &mut Context) -> Tree {
    let is_prop = document.workspace() == Workspace::Prop;
    let collides = role != Role::Look && !is_switched_off(graph, Slot::ROOT);
    let class = props::class(is_prop, collides);
    let root = Place {
        node: Tree::ROOT,
        parts: Some(Tree::ROOT),
        origin: Vec2::ZERO,
        are_parts_drawn: is_prop,
        are_children_drawn: is_prop,
        collides,
    };
    let mut builder = Builder {
        document,
        graph,
        context,
        tree: Tree::new(&document.root().name, class),
        indices: Indices::from_iter([(Slot::ROOT, Tree::ROOT)]),
        places: FxHashMap::from_iter([(Slot::ROOT, root)]),
        outlines: graph
            .iter()
            .filter_map(|(slot, _)| shapes::outline_of(graph, slot))
            .collect(),
        meaningful: meaningful(document, graph),
        tile_sets: TileSets::default(),
    };
    if is_prop {
        builder.add_prop(Slot::ROOT, document, Tree::ROOT, collides);
    }
    for (slot, _) in graph.iter() {
        builder.add(slot);
    }
    builder.note_levels_with_nothing_solid();
    builder.note_lost_clips();
    let metadata = Metadata {
        document,
        graph,
        indices: &builder.indices,
        point: |point| syntax::vector2(point.truncate() * PIXELS_FROM_METRES),
    };
    metadata.write(&mut builder.tree, builder.context);
    builder.tree
}

impl Builder<'_> {
    fn add(&mut self, slot: Slot) -> Option<()> {
        let (placed, node) = (&self.graph[slot], &self.graph[slot].node);
        let parent = *self.places.get(&placed.parent?)?;
        let (under, is_drawn) = match placed.address.holder() == self.graph[placed.parent?].address
        {
            true => (parent.parts?, parent.are_parts_drawn),
            false => (parent.node, parent.are_children_drawn),
        };
        if !placed.world_from_node.is_finite() {
            self.context.notes.add_for(TOO_LARGE, node);
            return None;
        }
        let is_entity = matches!(node.kind, Kind::Entity(_));
        if !is_entity {
            plan::note_losses(placed, &mut self.context.notes);
        }
        let is_reference = matches!(node.kind, Kind::Reference(_));
        if is_reference {
            self.context.notes.add_reference(node);
        }
        let is_bare = is_drawn || is_reference || self.outlines.contains(&slot);
        let is_leaf = is_drawn || self.graph.children(slot).len() == 0;
        if is_bare && is_leaf && !self.meaningful.contains(&slot) {
            return None;
        }

        let collides = parent.collides && !is_entity && !is_switched_off(self.graph, slot);
        let scene = metadata::scene_of(node, self.context);
        let role = if collides { Role::Prefab } else { Role::Look };
        let link = Link::of(self.document, placed, role).filter(|_| !is_drawn && scene.is_none());
        let prop = link
            .as_ref()
            .filter(|it| it.document.workspace() == Workspace::Prop);
        let prop = prop.map(|link| link.document.clone());
        let area = shapes::outline_of(self.graph, slot).and_then(|outline| {
            Area::within(node, &self.graph[outline].node, &mut self.context.notes)
        });
        let marking = Marking::of(self.graph, slot).filter(|_| !is_bare);
        let is_solid =
            collides && matches!(node.kind, Kind::Shape(_)) && shapes::is_solid(self.graph, slot);
        let is_area = marking == Some(Marking::Region) && !is_solid;
        let class = match &node.kind {
            Kind::Entity(_) if scene.is_some() => "Node2D",
            Kind::Entity(_) if area.is_some() => "Area2D",
            Kind::Entity(_) | Kind::Anchor(_) => "Marker2D",
            Kind::Shape(_) if is_area => "Area2D",
            Kind::Shape(_) if marking == Some(Marking::Point) => "Marker2D",
            Kind::Tiles(layer) if layers::has_grid(layer) => "TileMapLayer",
            _ => props::class(prop.is_some(), collides),
        };
        let index = self.tree.add(under, placed, class);
        self.indices.insert(slot, index);
        self.tree.nodes[index].scene = scene;
        let mut place = Place {
            node: index,
            parts: scene.is_none().then_some(index),
            origin: node.tiles().map_or(Vec2::ZERO, layers::origin),
            are_parts_drawn: is_drawn || prop.is_some(),
            are_children_drawn: is_drawn,
            collides,
        };
        let parent_from_node = Affine2::from_translation(parent.origin)
            * in_pixels(node.transform.to_affine())
            * Affine2::from_translation(-place.origin);
        self.set_transform(index, parent_from_node);
        self.set_appearance(slot, index);

        match &node.kind {
            Kind::Tiles(layer) => self.fill_layer(slot, layer, index, collides),
            &Kind::Sprite(tile) => self.add_lone_tile(slot, tile, index, collides),
            Kind::Picture(_) | Kind::Artwork(_) if !is_bare => _ = self.add_card(slot, index),
            Kind::Shape(shape) if !is_bare && !node.is_clip() => {
                match marking {
                    Some(_) if shape.outline.text().is_some() => self.add_shape(node, shape, index),
                    None => self.add_shape(node, shape, index),
                    Some(Marking::Line) => self.add_hidden_lines(shape, index),
                    Some(Marking::Point | Marking::Region) => {}
                }
                if is_area {
                    self.add_shape_polygons(slot, shape, index);
                } else if is_solid && marking != Some(Marking::Point) {
                    let body = self.tree.add_helper(index, "Body", "StaticBody2D");
                    self.add_shape_polygons(slot, shape, body);
                }
            }
            Kind::Entity(_) if scene.is_none() => _ = self.add_look(slot, index),
            Kind::Instance(_) if placed.drawable.is_some() => {
                let what = "Linked files that could not be read were left out";
                self.context.notes.add_for(what, node);
            }
            _ => {}
        }
        for polygon in area.iter().flat_map(|area| &area.polygons) {
            self.add_polygon(
                index,
                polygon.iter().map(|&corner| corner * PIXELS_FROM_METRES),
            );
        }
        if link.is_some() {
            let parts = match is_entity {
                true => self.tree.add_helper(index, "Look", "Node2D"),
                false => index,
            };
            (self.tree.nodes[parts].link, place.parts) = (link, Some(parts));
            if let Some(prop) = prop {
                self.add_prop(slot, &prop, parts, collides);
            }
        }
        self.places.insert(slot, place);
        Some(())
    }

    /// Gives a body the outline of all that some paths cover. `owner` is the node that they are of.
    fn add_silhouette(&mut self, body: Index, paths: &[PathGeometry], tolerance: f32, owner: Slot) {
        for rings in PathGeometry::silhouette(paths, tolerance) {
            if rings.len() > 1 {
                let what = "Holes in collision outlines were filled";
                self.context.notes.add_for(what, &self.graph[owner].node);
            }
            let outer = rings.iter().take(1).flatten();
            self.add_polygon(body, outer.map(|&corner| corner * PIXELS_FROM_METRES));
        }
    }

    fn add_polygon(&mut self, body: Index, corners: impl Iterator<Item = Vec2>) {
        let polygon = self.tree.add_helper(body, "Shape", "CollisionPolygon2D");
        let corners = corners.map(|corner| (corner * 100.0).round() / 100.0);
        self.tree.set(polygon, "polygon", syntax::points2(corners));
    }

    fn set_transform(&mut self, index: Index, matrix: Affine2) {
        let (x, y) = (matrix.matrix2.x_axis, matrix.matrix2.y_axis);
        let side = matrix.matrix2.determinant().signum();
        let rounded = |number: f32| (number * 1e5).round() / 1e5;
        let skew = x.angle_to(y * side) - FRAC_PI_2;
        let scale = Vec2::new(x.length(), y.length() * side);
        for (key, value) in [
            (
                "position",
                syntax::vector2((matrix.translation * 1e3).round() / 1e3),
            ),
            ("rotation", syntax::float(rounded(x.to_angle()))),
            ("scale", syntax::vector2(scale.map(rounded))),
            ("skew", syntax::float(rounded(skew))),
        ] {
            self.tree.set_unless_usual(index, key, value);
        }
    }

    fn set_appearance(&mut self, slot: Slot, index: Index) {
        let placed = &self.graph[slot];
        let is_under_shown = placed.parent.is_none_or(|above| self.graph[above].visible);
        if !placed.node.visible || !placed.visible && is_under_shown {
            self.tree.set(index, "visible", "false");
        }
        let faded = syntax::numbers("Color", [1.0, 1.0, 1.0, placed.node.opacity]);
        self.tree.set_unless_usual(index, "modulate", faded);
        if let Some(level @ 1..) = placed.node.class().map(|class| class.level) {
            self.tree.set(index, "z_index", level.to_string());
        }
    }
}

/// What a transform does to the XY plane, measured as Godot does.
fn in_pixels(matrix: Affine3A) -> Affine2 {
    let Affine2 {
        matrix2,
        translation,
    } = plan::flatten(matrix);
    let upside_down = glam::Mat2::from_diagonal(PIXELS_FROM_METRES.signum());
    Affine2::from_mat2_translation(
        upside_down * matrix2 * upside_down,
        translation * PIXELS_FROM_METRES,
    )
}

fn is_switched_off(graph: &Graph, slot: Slot) -> bool {
    graph[slot].node.fields.get(COLLISION_FIELD) == Some(&Value::Bool(false))
}

fn meaningful(document: &Document, graph: &Graph) -> FxHashSet<Slot> {
    let with_meaning = graph.iter().filter(|(_, placed)| {
        let is_drawing = matches!(
            placed.node.kind,
            Kind::Group
                | Kind::Shape(_)
                | Kind::Picture(_)
                | Kind::Artwork(_)
                | Kind::Instance(_)
                | Kind::Joint(_)
                | Kind::Reference(_)
        );
        !is_drawing
            || placed
                .node
                .fields
                .keys()
                .any(|key| !key.starts_with(crate::SVG_PREFIX))
    });
    let mut found = FxHashSet::default();
    for slot in with_meaning
        .map(|(slot, _)| slot)
        .chain(objects::referents(document, graph))
    {
        // Above a node that is known, all are.
        _ = ([slot].into_iter().chain(graph.ancestors(slot))).all(|it| found.insert(it));
    }
    found
}
