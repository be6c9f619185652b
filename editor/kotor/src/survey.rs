//! A document as the game would have it: rooms in a list, with their walkmeshes in one space.

mod doorway;
mod generate;
mod ground;
mod polygon;
mod reach;
mod route;
mod sight;

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Vec3};
use maquette_scene::{Document, Graph, Kind, NodeId, Placed, Slot};

pub use self::{doorway::Hook, ground::Ground};
use crate::{
    Library,
    fields::{Fields, IS_COLLISION, IS_STAND_IN, ROOM},
    floor,
    formats::Bwm,
    module::Area,
};

/// As in the editor's own plan, hooks this near are joined.
const JOIN_REACH: f32 = 0.01;

pub struct Survey {
    pub graph: Graph,
    /// The layout's rooms, then the new ones, then one for all that is in no room.
    pub places: Vec<Place>,
    pub joins: Vec<[HookId; 2]>,
    pub open: Vec<HookId>,
}

/// A place, and one of its hooks.
pub type HookId = (usize, usize);

pub struct Place {
    pub id: Option<NodeId>,
    pub title: String,
    pub world: Affine3A,
    /// Its position in the layout that is to be written.
    pub index: u32,
    pub is_new: bool,
    pub is_moved: bool,
    /// All that is in it but entities and their parts.
    pub parts: Vec<Slot>,
    pub hooks: Vec<Hook>,
    /// One for each of its walkmeshes or, once linked, one for all.
    pub floors: Vec<Bwm>,
    /// The walkmesh that it was opened with.
    pub original: Option<Bwm>,
}

impl Survey {
    pub fn of(document: &Document, library: &Library, area: &Area) -> Self {
        let graph = Graph::new(document);
        let mut survey = Self {
            places: places(document, &graph, library, area),
            graph,
            joins: Vec::new(),
            open: Vec::new(),
        };
        let indices = BTreeMap::from_iter(
            survey
                .places
                .iter()
                .filter_map(|place| Some((place.id?, place.index))),
        );
        let taken = BTreeSet::from_iter(
            survey
                .places
                .iter()
                .filter(|place| place.is_new)
                .map(|place| place.index),
        );
        let index_of = |room| {
            indices
                .get(&room)
                .copied()
                .or_else(|| floor::index_of_absent(room).filter(|index| !taken.contains(index)))
        };
        let surfaces = document.surfaces();
        for place in &mut survey.places {
            // The game's table may not be at hand, and so a file's own word on a material comes first.
            let faces = place.original.iter().flat_map(|mesh| &mesh.faces);
            let stated =
                BTreeMap::from_iter(faces.rev().map(|face| (face.material, face.is_walkable)));
            let is_walkable = |material| {
                stated
                    .get(&material)
                    .copied()
                    .unwrap_or_else(|| surfaces.is_walkable(material))
            };
            for &slot in &place.parts {
                let placed = &survey.graph[slot];
                match &placed.node.kind {
                    Kind::Walkmesh(mesh) => place.floors.push(floor::flatten(
                        mesh,
                        placed.world_from_node,
                        is_walkable,
                        index_of,
                    )),
                    _ if placed.node.is_hook() => {
                        place.hooks.push(Hook::at(slot, placed.world_from_node))
                    }
                    _ => {}
                }
            }
        }
        let hooks = survey
            .places
            .iter()
            .enumerate()
            .flat_map(|(index, place)| (0..place.hooks.len()).map(move |hook| (index, hook)));
        for id in Vec::from_iter(hooks) {
            let meets = |other: &Hook| {
                other.at.distance(survey.hook(id).at) <= JOIN_REACH
                    && other.outward.dot(survey.hook(id).outward) < -0.999
            };
            match survey
                .open
                .iter()
                .position(|&other| meets(survey.hook(other)))
            {
                Some(index) => survey.joins.push([survey.open.remove(index), id]),
                None => survey.open.push(id),
            }
        }
        survey
    }

    pub fn hook(&self, (place, hook): HookId) -> &Hook {
        &self.places[place].hooks[hook]
    }

    /// Which of the places is at a position in the layout.
    pub fn place_at(&self, index: u32) -> Option<usize> {
        self.places
            .binary_search_by_key(&index, |place| place.index)
            .ok()
    }

    pub fn entities(&self) -> impl Iterator<Item = &Placed> {
        self.graph
            .iter()
            .map(|(_, placed)| placed)
            .filter(|placed| matches!(placed.node.kind, Kind::Entity(_)))
    }

    pub fn floors(&self) -> impl Iterator<Item = &Bwm> {
        self.places.iter().flat_map(|place| &place.floors)
    }

    /// Whether the room across an edge of a place's floor has the same edge, leading back.
    pub fn is_matched(&self, place: &Place, ends: [Vec3; 2], room: u32) -> bool {
        self.place_at(room).is_some_and(|other| {
            self.places[other]
                .floors
                .iter()
                .any(|mesh| floor::leads_back(mesh, place.index, ends))
        })
    }

    /// Whether a part counts as scenery. Hiding a whole room is only a way of seeing past it.
    pub fn is_scenery(&self, slot: Slot) -> bool {
        let placed = &self.graph[slot];
        let lineage = [slot]
            .into_iter()
            .chain(self.graph.ancestors(slot))
            .map(|slot| &self.graph[slot].node);
        (matches!(placed.node.kind, Kind::Mesh(_)) || placed.solid.is_some())
            && !placed.node.has(IS_STAND_IN)
            && !placed.node.has(IS_COLLISION)
            && lineage
                .take_while(|node| node.room.is_none())
                .all(|node| node.visible)
    }
}

impl Place {
    /// Whether it has a floor that is not where, or as, it was when it was opened.
    pub fn has_new_floor(&self) -> bool {
        let walkable = |mesh: &Bwm| {
            let faces = mesh.faces.iter().filter(|face| face.is_walkable);
            Vec::from_iter(faces.map(|face| mesh.triangle(face)))
        };
        let now = Vec::from_iter(self.floors.iter().flat_map(walkable));
        !now.is_empty() && self.original.as_ref().map(walkable) != Some(now)
    }
}

fn places(document: &Document, graph: &Graph, library: &Library, area: &Area) -> Vec<Place> {
    let place = |placed: Option<&Placed>| Place {
        id: placed.and_then(|placed| placed.address.own()),
        title: placed
            .map_or(&document.root().name, |placed| &placed.node.name)
            .clone(),
        world: placed.map_or(Affine3A::IDENTITY, |placed| placed.world_from_node),
        index: u32::MAX,
        is_new: true,
        is_moved: false,
        parts: Vec::new(),
        hooks: Vec::new(),
        floors: Vec::new(),
        original: None,
    };
    let mut places = vec![place(None)];
    let mut pending = Vec::from_iter(graph.children(Slot::ROOT).rev().map(|slot| (slot, 0)));
    while let Some((slot, mut owner)) = pending.pop() {
        let placed = &graph[slot];
        if matches!(placed.node.kind, Kind::Entity(_)) || !placed.world_from_node.is_finite() {
            continue;
        }
        if placed.address.own().is_some()
            && (placed.node.room.is_some() || area.lone.is_some() && placed.node.has(ROOM))
        {
            owner = places.len();
            places.push(place(Some(placed)));
        }
        places[owner].parts.push(slot);
        pending.extend(graph.children(slot).rev().map(|child| (child, owner)));
    }
    places.rotate_left(1);
    let has_content = |&slot: &Slot| {
        let placed = &graph[slot];
        matches!(placed.node.kind, Kind::Walkmesh(_))
            || placed.visible && (placed.node.has_surface() || placed.solid.is_some())
    };
    places.pop_if(|rest| !rest.parts.iter().any(has_content));

    for (index, entry) in area.layout.rooms.iter().enumerate() {
        let is_moved = |place: &Place| place.world != Affine3A::from_translation(entry.position);
        let is_of_it = |place: &&mut Place| {
            place
                .id
                .and_then(|id| document.node(id)?.entry_in(&area.name))
                == Some(index)
        };
        // Of a room and its copies, the one that has not moved is the room.
        if let Some(place) = places
            .iter_mut()
            .filter(is_of_it)
            .min_by_key(|place| is_moved(place))
        {
            (place.index, place.is_new, place.is_moved) = (index as u32, false, is_moved(place));
            place.original = area.walkmesh(library, &entry.model);
        }
    }
    places.sort_by_key(|place| place.index);
    let new = places.iter_mut().filter(|place| place.is_new);
    new.zip(area.layout.rooms.len() as u32..)
        .for_each(|(place, index)| place.index = index);
    places
}
