//! The tree of layers.
//!
//! In Tiled only groups hold layers, and only object layers hold objects. So a group of nothing but
//! objects becomes an object layer, objects elsewhere are given one, and whatever hangs from a node
//! that is not a group comes after it.

use std::collections::BTreeMap;

use glam::{IVec2, Mat2, Vec2, Vec4};
use maquette_geom::{Color, Flip};
use maquette_scene::{Kind, Node, Placed, Slot, Tile, Tiles, Value};

use super::{
    Exporter,
    entities::{body_of, is_part_of_look},
    objects::is_object,
    page_from_node, pixels, rounded, sets,
};
use crate::{
    plan,
    tiled::{
        cells::{self, Gid},
        element::{Element, spell_color},
        extent::{CHUNK, pixel_origin},
        grid::picture_origin,
        kept::{self, Fields},
    },
};

/// Groups below this are dissolved, so that every map can be read back.
const DEEPEST: usize = 32;

/// A node, with what it inherits from those between it and the layer that it is written in.
#[derive(Clone, Copy)]
pub struct Member {
    pub slot: Slot,
    pub visible: bool,
    pub opacity: f32,
}

/// What the groups around a layer add up to.
#[derive(Clone, Copy)]
struct Around {
    origin: Vec2,
    tint: Color,
    depth: usize,
}

impl Member {
    /// What layers and objects share.
    pub fn write_presence(self, element: &mut Element) {
        if !self.visible {
            element.set("visible", 0);
        }
        if self.opacity < 1.0 {
            element.set("opacity", rounded(self.opacity));
        }
    }
}

impl Exporter<'_> {
    pub(super) fn top_layers(&mut self) -> Vec<Element> {
        let root = self.document.root();
        if root.locked {
            self.notes
                .add_for("Locks on anything but layers were left out", root);
        }
        let members = self.members(Slot::ROOT, root.visible, root.opacity, 0);
        self.layers(
            &members,
            Around {
                origin: Vec2::ZERO,
                tint: Color::WHITE,
                depth: 0,
            },
        )
    }

    /// The layers and objects that are written directly inside a node, from back to front.
    fn members(&mut self, holder: Slot, visible: bool, opacity: f32, depth: usize) -> Vec<Member> {
        let graph = self.graph;
        let under = |above: Member| {
            let body = body_of(graph, above.slot);
            let children = graph.children(above.slot).rev();
            children
                .filter(move |&slot| Some(slot) != body && !is_part_of_look(graph, slot))
                .map(move |slot| Member {
                    slot,
                    visible: above.visible && graph[slot].node.visible,
                    opacity: above.opacity * graph[slot].node.opacity,
                })
        };
        let mut pending = Vec::from_iter(under(Member {
            slot: holder,
            visible,
            opacity,
        }));
        let mut members = Vec::new();
        while let Some(member) = pending.pop() {
            let placed = &graph[member.slot];
            let node = &*placed.node;
            if !page_from_node(placed).is_finite() {
                self.notes
                    .add_for("Objects too large to measure were left out", node);
                continue;
            }
            if node.room.is_some() && is_holder(node) {
                self.notes.add_tiles(node);
            }
            match node.kind {
                Kind::Mesh(_) | Kind::Terrain(_) => {
                    self.notes.add_for("Meshes were left out", node)
                }
                Kind::Walkmesh(_) => self.notes.add_tiles(node),
                Kind::Anchor(_) => self.notes.add_anchor(node),
                Kind::Picture(_) | Kind::Artwork(_) => self
                    .notes
                    .add_for("Pictures and artwork were left out", node),
                Kind::Reference(_) => self.notes.add_reference(node),
                _ if is_holder(node) && depth >= DEEPEST => {}
                _ => members.push(member),
            }
            if !(is_holder(node) && depth < DEEPEST) && under(member).next().is_some() {
                self.notes
                    .add_for("What Tiled cannot nest was put beside its parent", node);
                pending.extend(under(member));
            }
        }
        members
    }

    fn layers(&mut self, members: &[Member], around: Around) -> Vec<Element> {
        let graph = self.graph;
        let is_object = |member: &Member| is_object(&graph[member.slot].node);
        let runs = members.chunk_by(|a, b| is_object(a) && is_object(b));
        runs.map(|run| {
            if !is_object(&run[0]) {
                return self.layer(run[0], around);
            }
            let mut layer = Element::new("objectgroup")
                .with("id", self.layer_ids.take(None))
                .with("name", "Objects");
            self.objects(run, around.origin, &Fields::new(), &mut layer);
            layer
        })
        .collect()
    }

    fn layer(&mut self, member: Member, around: Around) -> Element {
        let placed = &self.graph[member.slot];
        let node = &*placed.node;
        let kept_kind = kept::text(&node.fields, kept::KIND);
        let mut element = Element::new("imagelayer")
            .with("id", self.layer_ids.take(Some(node)))
            .with("name", &node.name);
        member.write_presence(&mut element);
        if node.locked {
            element.set("locked", 1);
        }
        let mut origin = pixel_origin(placed);
        let tint = own_tint(node, around.tint);
        match &node.kind {
            Kind::Tiles(layer) => self.tile_layer(placed, layer, &mut element),
            &Kind::Sprite(tile) => origin.y -= self.image_layer(placed, tile, &mut element),
            Kind::Instance(_) => self.notes.add_copy(node),
            Kind::Joint(_) => self.notes.add_for("Joints became groups", node),
            _ => {}
        }
        if kept_kind == Some("imagelayer") {
            origin -= picture_origin(self.extent.grid, self.extent.size.y);
        }
        let offset = origin - around.origin;
        if pixels(offset.x) != 0.0 || pixels(offset.y) != 0.0 {
            element.set("offsetx", pixels(offset.x));
            element.set("offsety", pixels(offset.y));
        }
        if tint != Color::WHITE || kept::get(&node.fields, "tintcolor").is_some() {
            element.set("tintcolor", spell_color(tint));
        }
        if is_holder(node) {
            let depth = around.depth + 1;
            let members = self.members(member.slot, true, 1.0, depth);
            let has_only_objects = members
                .iter()
                .all(|member| is_object(&self.graph[member.slot].node));
            if has_only_objects && kept_kind != Some("group") {
                element.tag = "objectgroup".into();
                kept::restore_attributes(&node.fields, "", &mut element);
                self.objects(&members, origin, &node.fields, &mut element);
            } else {
                element.tag = "group".into();
                element.children = self.layers(
                    &members,
                    Around {
                        origin,
                        tint: around.tint.tinted(tint),
                        depth,
                    },
                );
            }
        }
        let fields = self.flat_fields(placed);
        kept::restore(&fields, &node.name, &mut self.notes, &mut element);
        element
    }

    fn tile_layer(&mut self, placed: &Placed, layer: &Tiles, element: &mut Element) {
        self.note_if_turned(placed);
        if layer.grid() != self.extent.grid {
            let what = match layer.cell == self.extent.grid.cell {
                true => "Layers with another orientation than the map's were put on its grid",
                false => "Layers with another cell size than the map's were put on its grid",
            };
            self.notes.add_for(what, &placed.node);
        }
        let first_of = |&id| {
            Some((
                id,
                self.sets
                    .first(self.document.tile_set(&placed.address, id)?)?,
            ))
        };
        let firsts = BTreeMap::from_iter(layer.sets().iter().filter_map(first_of));
        let gids = layer.iter().filter_map(|(cell, tile)| {
            Some((
                cell,
                Gid::new(firsts.get(&tile.set)? + tile.index, tile.flip),
            ))
        });
        let size = self.extent.size;
        let mut data = Element::new("data").with("encoding", "csv");
        if self.extent.is_infinite {
            data.children = chunks(gids);
        } else {
            let mut cells = vec![Gid(0); size.element_product() as usize];
            for (cell, gid) in gids {
                cells[cell.y as usize * size.x as usize + cell.x as usize] = gid;
            }
            data.text = cells::encode(&cells, size.x as usize);
        }
        element.tag = "layer".into();
        element.set("width", size.x);
        element.set("height", size.y);
        element.children.push(data);
    }

    /// Returns the height of its picture.
    fn image_layer(&mut self, placed: &Placed, tile: Tile, element: &mut Element) -> f32 {
        self.note_if_turned(placed);
        if tile.flip != Flip::default() {
            self.notes
                .add_for("The flips of image layers were left out", &placed.node);
        }
        let Some(set) = self.document.tile_set(&placed.address, tile.set) else {
            return 0.0;
        };
        element.children.extend(sets::image_of(
            self.document,
            &placed.address,
            set,
            tile.index,
            &mut self.pictures,
        ));
        sets::size_of(self.document, &placed.address, set, tile.index).y as f32
    }

    fn note_if_turned(&mut self, placed: &Placed) {
        if plan::is_tilted(placed)
            || !page_from_node(placed)
                .matrix2
                .abs_diff_eq(Mat2::IDENTITY, 1e-5)
        {
            let what = "Layers that are turned or scaled were written upright, at their own size";
            self.notes.add_for(what, &placed.node);
        }
    }
}

/// Whether it becomes a group or an object layer.
fn is_holder(node: &Node) -> bool {
    matches!(node.kind, Kind::Group | Kind::Instance(_) | Kind::Joint(_))
        && kept::text(&node.fields, kept::KIND).is_none_or(|kind| kind == "group")
}

/// The tint that, with those of the groups around it, gives a layer the one that it shows.
fn own_tint(node: &Node, outer: Color) -> Color {
    let kept = match kept::get(&node.fields, "tintcolor") {
        Some(&Value::Color(tint)) => tint,
        _ => Color::WHITE,
    };
    match &node.kind {
        Kind::Tiles(layer) if outer.tinted(kept) != layer.tint => Color::from_unit(
            (layer.tint.to_unit() / outer.to_unit().max(Vec4::splat(1e-3))).min(Vec4::ONE),
        ),
        _ => kept,
    }
}

fn chunks(gids: impl Iterator<Item = (IVec2, Gid)>) -> Vec<Element> {
    let mut chunks = BTreeMap::new();
    for (cell, gid) in gids {
        let within = cell.rem_euclid(IVec2::splat(CHUNK));
        let corner = cell - within;
        let cells = chunks
            .entry((corner.y, corner.x))
            .or_insert_with(|| vec![Gid(0); (CHUNK * CHUNK) as usize]);
        cells[(within.y * CHUNK + within.x) as usize] = gid;
    }
    let chunk = |((y, x), cells): ((i32, i32), Vec<Gid>)| Element {
        text: cells::encode(&cells, CHUNK as usize),
        ..Element::new("chunk")
            .with("x", x)
            .with("y", y)
            .with("width", CHUNK)
            .with("height", CHUNK)
    };
    chunks.into_iter().map(chunk).collect()
}
