//! What is wrong with the way that a level's rooms meet and see each other.

use std::{
    collections::{BTreeMap, BTreeSet},
    f32::consts::FRAC_PI_2,
};

use glam::{Affine3A, Vec3};
use maquette_scene::{Address, NodeId};
use maquette_workbench::{
    check::{Fix, Problem, Severity},
    registry::Registry,
};

use crate::{
    edits::{
        rooms::{MoveClear, SetEntry},
        visibility::{ForgetLostRooms, SetVisibility},
    },
    rooms::{
        LostRoomName,
        index::RoomIndex,
        plan::{Plan, PlannedRoom},
    },
};

pub fn check_rooms(index: &RoomIndex, registry: &Registry) -> Vec<Problem> {
    let plan = &index.plan;
    let mut found: Vec<_> = plan
        .rooms
        .iter()
        .flat_map(|room| check_room(plan, room, registry))
        .collect();
    found.extend(plan.open.iter().filter_map(|(room, hook)| {
        let message = format!(
            "“{}” has a doorway that leads nowhere, to the {}",
            plan.room(*room)?.name,
            compass(hook.outward)
        );
        Some(problem(
            Severity::Warning,
            "open_hook",
            message,
            hook.address.clone(),
            None,
        ))
    }));
    if !plan.rooms.is_empty() && !index.has_entry() {
        let place = plan
            .rooms
            .iter()
            .find_map(|room| room.footprint.open_place());
        let fix = place.map(|at| ("Add One", SetEntry(Affine3A::from_translation(at)).into()));
        found.push(problem(
            Severity::Warning,
            "no_entry_point",
            "The level has no entry point".to_owned(),
            Address::root(),
            fix,
        ));
    }
    found
}

fn check_room(plan: &Plan, room: &PlannedRoom, registry: &Registry) -> Vec<Problem> {
    let mut found = Vec::new();
    let mut report = |severity, code, what: String, fix| {
        found.push(problem(
            severity,
            code,
            format!("“{}” {what}", room.name),
            room.id.into(),
            Some(fix),
        ));
    };
    let sees_it = |id: &NodeId| {
        plan.room(*id)
            .is_some_and(|other| other.sees.contains(&room.id))
    };
    let linking = |others: &[NodeId]| {
        let mut links = BTreeMap::from([(
            room.id,
            &room.sees | &BTreeSet::from_iter(others.iter().copied()),
        )]);
        let others = others.iter().filter_map(|&id| plan.room(id));
        links.extend(others.map(|other| (other.id, &other.sees | &BTreeSet::from([room.id]))));
        (
            "Add Link",
            SetVisibility("Add a visibility link", links).into(),
        )
    };

    let overlapped = Vec::from_iter(
        plan.overlaps
            .iter()
            .filter(|pair| pair[1] == room.id)
            .map(|pair| pair[0]),
    );
    if let Some(names) = names(plan, &overlapped) {
        report(
            Severity::Error,
            "overlapping_rooms",
            format!("overlaps {names}"),
            ("Move It Clear", MoveClear.into()),
        );
    }
    let linked = room
        .sees
        .iter()
        .copied()
        .chain(room.footprint.transitions());
    let lost = BTreeSet::from_iter(linked.filter(|&id| plan.room(id).is_none()));
    if !lost.is_empty() {
        let name = |&id: &NodeId| {
            let known = registry
                .all::<LostRoomName>()
                .iter()
                .find_map(|name| name(id));
            known.unwrap_or_else(|| format!("the room with the id {id}"))
        };
        let names = Vec::from_iter(lost.iter().map(name)).join(" and ");
        let what = format!("has a link to a room that is not in the level: {names}");
        report(
            Severity::Error,
            "missing_room",
            what,
            ("Forget It", ForgetLostRooms.into()),
        );
    }
    let one_way = Vec::from_iter(
        room.sees
            .iter()
            .copied()
            .filter(|id| plan.room(*id).is_some() && !sees_it(id)),
    );
    if let Some(names) = names(plan, &one_way) {
        report(
            Severity::Warning,
            "one_way_visibility",
            format!("cannot be seen from {names}, which it sees"),
            linking(&one_way),
        );
    }
    // A pair is reported once, by the room with the lower id.
    let unlinked = plan
        .neighbours(room.id)
        .filter(|id| *id > room.id && !room.sees.contains(id) && !sees_it(id));
    let unlinked = Vec::from_iter(BTreeSet::from_iter(unlinked));
    if let Some(names) = names(plan, &unlinked) {
        report(
            Severity::Warning,
            "missing_visibility",
            format!("is joined to {names}, but neither sees the other"),
            linking(&unlinked),
        );
    }
    found
}

/// The compass point for a direction. North is +Y.
fn compass(direction: Vec3) -> &'static str {
    let quarters = (direction.truncate().to_angle() / FRAC_PI_2).round() as i32;
    ["east", "north", "west", "south"][quarters.rem_euclid(4) as usize]
}

fn names(plan: &Plan, rooms: &[NodeId]) -> Option<String> {
    let first = &plan.room(*rooms.first()?)?.name;
    Some(match rooms.len() - 1 {
        0 => format!("“{first}”"),
        more => format!("“{first}” and {more} more"),
    })
}

fn problem(
    severity: Severity,
    code: &'static str,
    message: String,
    node: Address,
    fix: Option<(&'static str, Fix)>,
) -> Problem {
    Problem {
        select: None,
        severity,
        code,
        message,
        node,
        fix,
    }
}
