//! What the viewport shows of other moments than the playhead's: onion skins and motion paths.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use maquette_animation::Sampler;
use maquette_draw::{Body, Item};
use maquette_geom::Color;
use maquette_scene::{Address, Clip, Kind, Resource, Selection, Slot};
use maquette_workbench::{
    Workbench,
    hooks::{AppHook, ViewportHook},
    overlays::Overlay,
    scene_sync::items,
    tab::Tab,
    tool::View,
    viewport::painter::Painter,
};
use rustc_hash::FxHashSet;

use crate::{
    mode::AnimateMode,
    skin::heat_map,
    state::{current, state},
};

pub const ONION_SKINS: Overlay = Overlay::off("overlay.onion_skins", "Onion Skins");
pub const MOTION_PATHS: Overlay = Overlay::on("overlay.motion_paths", "Motion Paths");

/// How far each onion skin is from the playhead in seconds, and its colour.
const SKINS: [(f32, Color); 4] = [
    (-0.2, Color([0xF2, 0x59, 0x6B, 0x24])),
    (-0.1, Color([0xF2, 0x59, 0x6B, 0x48])),
    (0.1, Color([0x4C, 0x9A, 0xFF, 0x48])),
    (0.2, Color([0x4C, 0x9A, 0xFF, 0x24])),
];
/// The most nodes that have onion skins, and that have motion paths.
const MOST_SKINS: usize = 2000;
const MOST_PATHS: usize = 8;
/// How many frames a motion path reaches each way from the playhead.
const PATH_REACH: f32 = 60.0;

/// What the ghosts that a tab shows were made from, if it shows any.
#[derive(Default)]
pub struct ShownGhosts(Option<(u64, Selection, bool)>);

/// Shows the onion skins or, while weights are painted, their colours.
pub struct Ghosts;

impl AppHook for Ghosts {
    fn before_painting(&self, bench: &mut Workbench) {
        let Some(tab) = bench.tab_mut() else { return };
        let paints = state(tab).brush.is_on;
        let has_skins = tab.tooling.mode.is::<AnimateMode>()
            && ONION_SKINS.is_shown(tab)
            && state(tab).ticked.is_none();
        let wanted = (paints || has_skins)
            .then(|| (tab.graph().revision(), tab.selection().clone(), paints));
        if wanted == tab.state::<ShownGhosts>().0 {
            return;
        }
        let (replaced, ghosts) = match current(tab) {
            _ if paints => heat_map(tab).into_iter().unzip(),
            Some(current) if has_skins => (Vec::new(), onion_skins(tab, &current.clip)),
            _ => Default::default(),
        };
        tab.leave_undrawn(replaced);
        tab.show_ghost(ghosts);
        tab.state_mut::<ShownGhosts>().0 = wanted;
    }
}

fn onion_skins(tab: &Tab, clip: &Clip) -> Vec<Item> {
    let (graph, sampler, now) = (
        tab.graph(),
        Sampler::new(tab.document(), clip),
        state(tab).time,
    );
    let keyed = sampler.keyed().filter_map(|address| graph.find(address));
    let moving = FxHashSet::from_iter(keyed.flat_map(|top| graph.subtree(top)));
    let moves = |slot: Slot| {
        moving.contains(&slot)
            || graph
                .bones(slot)
                .iter()
                .filter_map(|bone| graph.find(bone))
                .any(|bone| moving.contains(&bone))
    };
    let shown = graph
        .iter()
        .filter(|&(slot, placed)| placed.visible && placed.drawable.is_some() && moves(slot));
    let slots = Vec::from_iter(shown.map(|(slot, _)| slot).take(MOST_SKINS));
    // In a drawing they go just behind what moves, and so in front of any backdrop.
    let rank = slots
        .iter()
        .map(|&slot| graph[slot].rank.saturating_sub(1))
        .min()
        .unwrap_or(0);
    let moments = SKINS
        .into_iter()
        .filter(|(offset, _)| (-1e-3..=clip.duration() + 1e-3).contains(&(now + offset)));
    let ghosts = moments
        .flat_map(|(offset, color)| slots.iter().map(move |&slot| (slot, now + offset, color)));
    ghosts
        .filter_map(|(slot, time, color)| ghost(tab, &sampler, slot, time, color))
        .map(|item| Item { rank, ..item })
        .collect()
}

/// A node in one colour, as it is at another time. There is none if it is in the same place then.
fn ghost(tab: &Tab, sampler: &Sampler, slot: Slot, time: f32, color: Color) -> Option<Item> {
    let placed = &tab.graph()[slot];
    let mut item = items(placed.drawable.as_ref()?, 0).next()?;
    let then_from_now =
        sampler.world_from_node(&placed.address, time) * placed.world_from_node.inverse();
    item.body = match (item.body, &placed.node.kind) {
        (Body::Mesh { mesh, .. }, Kind::Mesh(bound)) if placed.is_skinned() => {
            let Resource::Skin(skin) = tab.document().resource_for(&placed.address, bound.skin?)?
            else {
                return None;
            };
            let bones = tab.graph().bones(slot).iter().zip(&skin.bones);
            let matrices = Vec::from_iter(bones.map(|(address, bone)| {
                sampler.world_from_node(address, time) * bone.bone_from_mesh
            }));
            let mesh = Arc::new(mesh.deformation()?.rest.deformed(&matrices).ok()?);
            return Some(Item {
                body: Body::Mesh {
                    mesh,
                    color,
                    texture: None,
                },
                world_from_local: Affine3A::IDENTITY,
                rank: 0,
            });
        }
        (Body::Mesh { mesh, .. }, _) => Body::Mesh {
            mesh,
            color,
            texture: None,
        },
        (Body::Path { geometry, .. }, _) => Body::Path {
            geometry,
            fill: color,
            pattern: None,
            stroke: color,
        },
        _ => return None,
    };
    item.world_from_local = then_from_now * item.world_from_local;
    (!then_from_now.abs_diff_eq(Affine3A::IDENTITY, 1e-4)).then_some(item)
}

/// Draws the way that each selected node goes, with a dot at each frame and a larger one at each of its keys.
pub struct MotionPaths;

impl ViewportHook for MotionPaths {
    fn paint_under(&self, view: &View, painter: &mut Painter) {
        let tab = view.tab;
        let is_wanted = tab.tooling.mode.is::<AnimateMode>()
            && MOTION_PATHS.is_shown(tab)
            && !state(tab).brush.is_on;
        let Some(current) = is_wanted
            .then(|| current(tab))
            .flatten()
            .filter(|_| !tab.selection().is_empty())
        else {
            return;
        };
        let sampler = Sampler::new(tab.document(), &current.clip);
        for address in tab.selection().iter().take(MOST_PATHS) {
            paint_path(view, &current.clip, &sampler, address, painter);
        }
    }
}

fn paint_path(
    view: &View,
    clip: &Clip,
    sampler: &Sampler,
    address: &Address,
    painter: &mut Painter,
) -> Option<()> {
    let (graph, style) = (view.tab.graph(), view.style);
    let (slot, now) = (
        graph.find(address)?,
        clip.frame_at(state(view.tab).time).round(),
    );
    let frames = (now - PATH_REACH).max(0.0) as u32
        ..=(now + PATH_REACH).min(clip.frame_at(clip.duration()).ceil()) as u32;
    let times = Vec::from_iter(frames.map(|frame| clip.time_of(frame as f32)));
    let poses = Vec::from_iter(
        times
            .iter()
            .map(|&time| sampler.world_from_node(address, time)),
    );
    let traced = traced_point(view.tab, slot);
    let points: Vec<_> = poses
        .iter()
        .map(|pose| view.viewpoint.project(pose.transform_point3(traced)))
        .collect::<Option<_>>()?;
    if points
        .iter()
        .all(|point| point.distance(points[0]) < style.px(2.0))
    {
        return None;
    }
    let tracks = Vec::from_iter(
        clip.tracks
            .iter()
            .filter(|track| track.target == *address && track.channel.is_transform()),
    );
    painter.polyline(&points, style.px(1.0), style.hand_target.faded(0.7));
    for (&time, &point) in times.iter().zip(&points) {
        let (radius, color) = match tracks.iter().any(|track| track.keys.at(time).is_some()) {
            true => (3.5, style.selection),
            false => (1.75, style.hand_target),
        };
        painter.marker(point, style.px(radius), f32::MAX, color, color);
    }
    Some(())
}

/// The point of a node whose path is drawn, in its own space. That is the far end of a bone, since turning a
/// joint does not move its origin, and the middle of anything else.
fn traced_point(tab: &Tab, slot: Slot) -> Vec3 {
    let (graph, placed) = (tab.graph(), &tab.graph()[slot]);
    let next = graph
        .children(slot)
        .find(|&child| graph[child].node.joint().is_some());
    next.map_or_else(
        || {
            graph
                .extent(slot, placed.world_from_node.inverse())
                .centre()
        },
        |next| graph[next].node.transform.translation,
    )
}
