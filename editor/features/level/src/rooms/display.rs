//! What the scene shows besides the document: the ghost of what is held, and one room's view.

use glam::{Affine3A, Vec2, Vec3};
use maquette_draw::Item;
use maquette_geom::Color;
use maquette_scene::{Class, Drawable, NodeId};
use maquette_workbench::{
    Workbench,
    docking::{Docking, panel::Panel},
    scene_sync,
    tool::View,
};

use super::ENTRY;
use crate::{
    mode::RoomMode,
    rooms::{
        index::{RoomIndex, room_of, room_plan},
        state::{Held, RoomModeState},
    },
};

/// The panel that lists which rooms see which.
pub const VISIBILITY: Panel = Panel("Visibility");

const GHOST: Color = Color([255, 255, 255, 190]);
const GHOST_IN_THE_WAY: Color = Color([255, 110, 100, 190]);

#[derive(Default)]
pub struct Shown {
    /// Whether the viewport has lines between the rooms that see each other.
    pub has_links: bool,
    ghost: Option<(Held, Affine3A, u64)>,
    /// The room whose visibility is being previewed, with the graph revision that it was worked out
    /// for.
    looking_from: Option<(NodeId, u64)>,
}

/// The point at a height that is under a pixel, unless it is near the horizon.
pub fn point_at_height(view: &View, pixel: Vec2, height: f32) -> Option<Vec3> {
    let (ray, camera) = (view.viewpoint.ray(pixel), view.viewpoint.camera());
    let point = ray
        .at(ray.hit_plane(Vec3::Z * height, Vec3::Z)?)
        .with_z(height);
    (point.distance(camera.target) < camera.distance.max(10.0) * 20.0).then_some(point)
}

/// The item being placed, and where a click at a pixel would put it.
pub fn held_at(view: &View, pixel: Vec2) -> Option<(Held, Affine3A)> {
    let state = view.tab.state::<RoomModeState>();
    let (held, turns) = (state.held.clone()?, state.turns.round() as i32);
    let site = match &held {
        Held::Entry => {
            let turn = Affine3A::from_rotation_z(
                turns.rem_euclid(8) as f32 * -std::f32::consts::FRAC_PI_4,
            );
            let graph = view.tab.graph();
            let hits = graph.pick(&view.viewpoint, pixel, 0.0);
            let floor = hits
                .iter()
                .find(|hit| graph[hit.slot].node.class().is_none());
            let at = floor
                .map(|hit| hit.point)
                .or_else(|| point_at_height(view, pixel, 0.0))?;
            Affine3A::from_translation(view.standing_place(pixel, (at * 100.0).round() / 100.0))
                * turn
        }
        Held::Piece(piece) => {
            let flip =
                Affine3A::from_scale(Vec3::ONE.with_x(if state.is_flipped { -1.0 } else { 1.0 }));
            room_plan(view.tab).site(&piece.footprint.moved(flip), turns, |height| {
                point_at_height(view, pixel, height)
            })? * flip
        }
    };
    Some((held, site))
}

/// Updates the ghost and the visibility preview. `pointer` is `None` unless it is idle over the
/// viewport.
pub fn update_room_display(bench: &mut Workbench, pointer: Option<Vec2>) {
    let Some(view) = bench.view() else { return };
    let (tab, has_links) = (view.tab, bench.state::<Docking>().current.shows(VISIBILITY));
    let pointer = tab
        .state::<RoomModeState>()
        .carried_to
        .filter(|&at| view.viewpoint.rect().contains(at))
        .or(pointer);
    let ghost = pointer
        .filter(|_| tab.tooling.mode.is::<RoomMode>())
        .and_then(|at| held_at(&view, at))
        .map(|(held, site)| (held, site, tab.analysis().check::<RoomIndex>().revision));
    let looking_from = (tab.selection().active())
        .filter(|_| has_links && tab.state::<RoomModeState>().previews)
        .and_then(|address| Some((room_of(tab, address)?, tab.graph().revision())));

    let Some(tab) = bench.tab_mut() else { return };
    if ghost != tab.state::<RoomModeState>().shown.ghost {
        let items = match &ghost {
            None => Vec::new(),
            Some((Held::Entry, site, _)) => {
                let drawable = Class::named(ENTRY).and_then(|class| {
                    Drawable::of_entity(
                        tab.document(),
                        class,
                        &class.node(),
                        Affine3A::IDENTITY,
                        1.0,
                    )
                });
                ghost_items(drawable.as_slice(), *site, GHOST)
            }
            Some((Held::Piece(piece), site, _)) => {
                let is_clear = room_plan(tab).is_clear_of(&piece.footprint.moved(*site));
                ghost_items(
                    &piece.drawables,
                    *site,
                    if is_clear { GHOST } else { GHOST_IN_THE_WAY },
                )
            }
        };
        tab.show_ghost(items);
    }
    if looking_from != tab.state::<RoomModeState>().shown.looking_from {
        let (plan, graph) = (room_plan(tab), tab.graph());
        let from = looking_from.and_then(|(id, _)| plan.room(id));
        let unseen = plan.rooms.iter().filter(|room| {
            from.is_some_and(|from| from.id != room.id && !from.sees.contains(&room.id))
        });
        let tops = unseen.filter_map(|room| graph.find(&room.id.into()));
        let slots = Vec::from_iter(tops.flat_map(|top| graph.subtree(top)));
        tab.leave_undrawn(slots);
    }
    tab.state_mut::<RoomModeState>().shown = Shown {
        has_links,
        ghost,
        looking_from,
    };
}

fn ghost_items(drawables: &[Drawable], site: Affine3A, tint: Color) -> Vec<Item> {
    let ghost_items = drawables.iter().cloned().filter_map(|mut drawable| {
        let Drawable::Mesh {
            world_from_local,
            color,
            ..
        } = &mut drawable
        else {
            return None;
        };
        (*world_from_local, *color) = (site * *world_from_local, color.tinted(tint));
        Some(drawable)
    });
    ghost_items
        .flat_map(|drawable| Vec::from_iter(scene_sync::items(&drawable, u64::MAX)))
        .collect()
}
