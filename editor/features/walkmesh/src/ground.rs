//! Keeps the ground, and the path that has been asked for, in step with an edit.

use glam::Vec3;
use maquette_workbench::{
    ground::{Ground, ground_now, walkmeshes_of},
    tab::Tab,
    viewport::style::ViewportStyle,
};

use crate::{
    cache::WalkmeshCache,
    state::{WalkmeshModeState, path_between},
    tools::{
        Pointing,
        queries::{FindPath, Probe},
    },
};

/// Up to this many faces, the ground is worked out again at every change. Beyond it, that is left
/// to the worker that runs the slow checks, unless a tool is waiting.
const MOST_FACES_LIVE: u32 = 5_000;

/// Brings the ground and the path up to date, as far as that is quick or needed.
pub fn refresh_ground(tab: &mut Tab) {
    let is_small = walkmeshes_of(tab)
        .map(|(_, mesh)| mesh.face_count())
        .sum::<u32>()
        <= MOST_FACES_LIVE;
    let is_due = match tab.is_revising() {
        true => is_small && tab.state::<WalkmeshModeState>().ends.len() == 2,
        false => {
            is_small
                || tab.tooling.tool.is::<Pointing<FindPath>>()
                || tab.tooling.tool.is::<Pointing<Probe>>()
        }
    };
    if is_due {
        ground_now(tab);
    }
    let state = tab.state::<WalkmeshModeState>();
    let ends = <[Vec3; 2]>::try_from(&*state.ends).ok();
    let query = tab.state::<Ground>().revision().zip(ends);
    if query != state.path.as_ref().map(|(asked, _)| *asked) {
        let path = query.map(|query @ (_, [from, to])| (query, path_between(tab, from, to)));
        tab.state_mut::<WalkmeshModeState>().path = path;
    }
}

/// Brings all that Walkmesh mode picks and draws up to date. Call it before the viewport is used or shown.
pub fn refresh_walkmeshes(tab: &mut Tab, viewport: &ViewportStyle) {
    if tab.tooling.mode.edits_walkmeshes() {
        refresh_ground(tab);
    }
    let mut cache = std::mem::take(tab.state_mut::<WalkmeshCache>());
    for (slot, items) in cache.follow(tab, viewport) {
        tab.show_edit_mesh(slot, items);
    }
    *tab.state_mut() = cache;
}
