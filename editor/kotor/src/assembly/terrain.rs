//! Terrain as the game has it: square rooms of meshes, each with its share of the floor, and grass.

use std::{collections::BTreeMap, path::Path};

use glam::{Affine3A, Vec3, Vec3Swizzles};
use maquette_geom::{Color, Rect};
use maquette_scene::{
    Document, EditError, Graph, Kind, Node, Position, Room, Slot, Terrain, Transaction, load_image,
};

use super::Packer;
use crate::{
    formats::{Bwm, Datum, ResType, Struct, write_tga},
    module::properties::pack_color,
    survey::{Place, Survey},
};

/// The game draws every room that is in sight in full, so a terrain gets about this many triangles at most.
const MOST_TRIANGLES: u32 = 2 * 256 * 256;
/// The row of `surfacemat.2da` on which the game grows grass.
const GRASS: u32 = 3;

/// Whether any of a document's nodes is a terrain.
pub fn has_terrain(document: &Document) -> bool {
    Graph::new(document)
        .iter()
        .any(|(_, placed)| placed.node.terrain().is_some())
}

/// A copy in which each tile of terrain is a room, with the props that stand on it.
pub fn as_rooms(document: &Document) -> Document {
    let mut meshed = document.with_terrain_as_meshes(MOST_TRIANGLES);
    let graph = Graph::new(&meshed);
    let tiles = Vec::from_iter(
        graph
            .iter()
            .filter(|(_, placed)| is_tile(&placed.node) && placed.visible)
            .map(|(slot, _)| slot),
    );
    let made = meshed.alter(|tx| {
        tiles
            .into_iter()
            .try_for_each(|tile| make_room(tx, &graph, tile))
    });
    made.expect("a node can be moved under its sibling");
    meshed
}

pub fn is_tile(node: &Node) -> bool {
    node.fields.contains_key(Terrain::TILE_FIELD)
}

fn make_room(tx: &mut Transaction, graph: &Graph, tile: Slot) -> Result<(), EditError> {
    // The tiles of a linked file stay in the room that the file is in.
    let Some((id, terrain)) = graph[tile].address.own().zip(graph[tile].parent) else {
        return Ok(());
    };
    tx.edit(&id.into(), |node| node.room = Some(Room::default()))?;
    let ground = footprint(graph, tile);
    let props = graph
        .children(terrain)
        .map(|slot| &graph[slot])
        .filter(|placed| {
            matches!(placed.node.kind, Kind::Instance(_))
                && placed.node.room.is_none()
                && ground.contains(placed.world_from_node.translation.xy())
        });
    props
        .filter_map(|placed| placed.address.own())
        .try_for_each(|prop| tx.relocate(prop, Position::LastIn(id)))
}

/// The ground that a tile's own meshes cover, seen from above.
fn footprint(graph: &Graph, tile: Slot) -> Rect {
    let meshes = graph
        .children(tile)
        .filter(|&slot| matches!(graph[slot].node.kind, Kind::Mesh(_)));
    let boxes = meshes.map(|slot| graph.extent(slot, Affine3A::IDENTITY));
    Rect::from_points(boxes.flat_map(|bounds| [bounds.min.xy(), bounds.max.xy()]))
}

/// Moves each face that is over a tile of terrain to that tile's room, unless it is of a room that stands there.
pub fn deal_floors(survey: &mut Survey) {
    let graph = &survey.graph;
    let tile_of = |place: &Place| {
        graph
            .find(&place.id?.into())
            .filter(|&slot| is_tile(&graph[slot].node))
    };
    let tiles = Vec::from_iter(
        survey
            .places
            .iter()
            .enumerate()
            .filter_map(|(index, place)| Some((index, tile_of(place)?))),
    );
    let holder = |tile| {
        graph
            .ancestors(tile)
            .find(|&above| graph[above].node.room.is_some())
            .and_then(|room| graph[room].address.own())
    };
    let holders = Vec::from_iter(tiles.iter().map(|&(_, tile)| holder(tile)));
    let grounds = Vec::from_iter(
        tiles
            .iter()
            .map(|&(index, tile)| (index, footprint(graph, tile))),
    );
    let mut dealt = BTreeMap::<usize, Vec<_>>::new();
    for (own, place) in survey.places.iter_mut().enumerate() {
        if !place.is_new
            || !holders.contains(&place.id) && tiles.iter().all(|&(index, _)| index != own)
        {
            continue;
        }
        for floor in std::mem::take(&mut place.floors) {
            for face in &floor.faces {
                let (corners, middle) = (
                    floor.triangle(face),
                    floor.triangle(face).iter().sum::<Vec3>().xy() / 3.0,
                );
                let room = grounds
                    .iter()
                    .find(|(_, ground)| ground.contains(middle))
                    .map_or(own, |&(index, _)| index);
                dealt.entry(room).or_default().push((corners, *face));
            }
        }
    }
    for (place, faces) in dealt {
        let mut floor = Bwm::empty_room();
        floor.add_faces(faces);
        survey.places[place].floors.push(floor);
    }
}

/// Gives an area grass if its terrain has any to walk on, unless it has grass of its own.
pub fn add_grass(survey: &Survey, packer: &mut Packer, are: &mut Struct) {
    let is_terrain = |place: &&Place| {
        place
            .parts
            .first()
            .is_some_and(|&slot| is_tile(&survey.graph[slot].node))
    };
    let mut faces = survey
        .places
        .iter()
        .filter(is_terrain)
        .flat_map(|place| &place.floors)
        .flat_map(|floor| &floor.faces);
    if !are.text("Grass_TexName").is_empty() || !faces.any(|face| face.material == GRASS) {
        return;
    }
    let blades = load_image(Path::new("sample:terrain/blades.png"))
        .content
        .expect("the picture is built in");
    let name = packer.put_picture("grs", vec![(ResType::TGA, write_tga(&blades).into())]);
    are.set("Grass_TexName", Datum::ResRef(name));
    are.set("Grass_Density", Datum::F32(3.0));
    are.set("Grass_QuadSize", Datum::F32(0.6));
    are.set(
        "Grass_Ambient",
        Datum::U32(pack_color(Color::rgb(0x909090))),
    );
    are.set(
        "Grass_Diffuse",
        Datum::U32(pack_color(Color::rgb(0xC0C0C0))),
    );
}
