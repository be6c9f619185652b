//! Scattering copies of an object over the floor of its room.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3};
use maquette_draw::Icon;
use maquette_geom::Ray;
use maquette_nav::Level;
use maquette_scene::{EditError, Graph, Position, Selection, Slot, Transaction};
use maquette_workbench::{
    Workbench,
    command::Command,
    edit::{Applied, Edit, describe},
    edits::structure::duplicate,
    error::{CommandResult, Reason},
    ground::ground_now,
    menus::{Action, NamedCommand},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use crate::{objects::ObjectState, rooms::index::room_plan};

/// How many random places are tried for each copy. Of those where it fits, the one furthest from
/// the other copies is taken.
const TRIES: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scatter;

impl NamedCommand for Scatter {
    fn actions() -> Vec<Action> {
        vec![Action::new("arrange.scatter", "Scatter over Room", Self).icon(Icon::Dices)]
    }
}

impl Command for Scatter {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        room_to_scatter_over(tab)
            .map(drop)
            .ok_or("Select one object that stands in a room")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let ground = ground_now(tab);
        let places =
            scatter_places(tab, &ground).ok_or("that room has no floor that can be walked on")?;
        bench.try_run(PlaceCopies(places))
    }

    fn is_repeatable(&self) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SetScatterCount(pub u32);

impl Command for SetScatterCount {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.state_mut::<ObjectState>().scatter_count = self.0;
        Ok(())
    }
}

/// Makes a copy of the one selected node for each of these world-space transforms.
#[derive(Clone, Debug, PartialEq)]
struct PlaceCopies(Vec<Affine3A>);

impl Edit for PlaceCopies {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let changes = &self.0;
        let original = tx.world_from_node(targets.active().ok_or(EditError::Gone)?);
        let mut copies = Vec::new();
        for change in changes {
            let copy = *duplicate(tx, graph, targets)?
                .first()
                .ok_or(EditError::Gone)?;
            tx.place(&copy.into(), *change * original)?;
            copies
                .last()
                .map_or(Ok(()), |&last| tx.relocate(copy, Position::After(last)))?;
            copies.push(copy);
        }
        Ok(Some(copies))
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Scatter {}", describe(graph, targets))
    }
}

/// The room that the one selected object stands in.
pub fn room_to_scatter_over(tab: &Tab) -> Option<Slot> {
    let placed = &tab.graph()[tab.only_selected()?];
    let at = Vec3::from(placed.world_from_node.translation);
    placed
        .address
        .own()
        .filter(|_| placed.node.room.is_none())?;
    let room = room_plan(tab).room_at(at)?;
    tab.graph().find(&room.id.into())
}

/// The transforms that take copies of the selected object to places spread over its room's walkable
/// floor.
fn scatter_places(tab: &Tab, ground: &Level) -> Option<Vec<Affine3A>> {
    let (graph, object) = (tab.graph(), tab.only_selected()?);
    let room = graph[room_to_scatter_over(tab)?].address.own();
    let (mut floor, mut area) = (Vec::new(), 0.0);
    for face in ground.islands().iter().flat_map(|island| &island.faces) {
        let part = &ground.parts()[face.part];
        if part.room == room {
            area += maquette_nav::area(part.triangle(face.face));
            floor.push((area, part.triangle(face.face)));
        }
    }
    floor.last()?;
    let mut rng = fastrand::Rng::with_seed(tab.document().node_count() as u64);
    let mut anywhere = || {
        let share = rng.f32() * area;
        let (_, [a, b, c]) = floor[floor
            .partition_point(|&(before, _)| before < share)
            .min(floor.len() - 1)];
        (
            a.lerp(b.lerp(c, rng.f32()), rng.f32().sqrt()),
            rng.f32() * TAU,
        )
    };
    let origin = Vec3::from(graph[object].world_from_node.translation);
    let foot = origin.with_z(graph[object].node.class().map_or_else(
        || graph.extent(object, Affine3A::IDENTITY).min.z,
        |class| origin.z - class.lift,
    ));
    // However the object is rotated, it stays within this distance of its base.
    let radius = graph
        .hull(object)
        .map(|at| at.truncate().distance(origin.truncate()))
        .fold(0.0, f32::max);
    let has_room = |at: Vec3| {
        ground.locate(at).is_some_and(|place| {
            let mut ways =
                (0..8_u8).map(|eighth| Vec2::from_angle(f32::from(eighth) * TAU / 8.0) * radius);
            ways.all(|way| {
                ground
                    .slide(place, way)
                    .point
                    .truncate()
                    .distance(at.truncate() + way)
                    < 0.01
            })
        })
    };
    // A floor's markings may stand a little over its walkmesh.
    let on_floor = |at: Vec3| {
        let ray = Ray {
            origin: at + Vec3::Z * 0.1,
            direction: Vec3::NEG_Z,
        };
        let surface = graph
            .cast(ray, &|slot| graph[slot].node.has_surface())
            .map(|snap| snap.point());
        surface
            .filter(|surface| surface.distance(at) <= 0.1)
            .unwrap_or(at)
    };
    let mut places = vec![(foot, 0.0)];
    for _ in 0..tab.state::<ObjectState>().scatter_count {
        let gap = |at: Vec3| {
            places
                .iter()
                .map(|(other, _): &(Vec3, f32)| other.distance_squared(at))
                .fold(f32::INFINITY, f32::min)
        };
        let tries = (0..TRIES)
            .map(|_| anywhere())
            .map(|place| (has_room(place.0), gap(place.0), place));
        let (.., (at, turn)) = tries.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        places.push((on_floor(at), turn));
    }
    let change = |&(at, turn): &(Vec3, f32)| {
        Affine3A::from_rotation_translation(Quat::from_rotation_z(turn), at)
            * Affine3A::from_translation(-foot)
    };
    Some(places[1..].iter().map(change).collect())
}
