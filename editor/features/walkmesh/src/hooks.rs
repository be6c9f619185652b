//! Keeps the selected elements and a walk in step with the rest of the editor.

use glam::Vec2;
use maquette_feature_level::rooms::index::RoomIndex;
use maquette_scene::{ChangeSet, Feature, Selection, Snap, Workspace};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    edit::Edit,
    ground::walkmeshes_of,
    hooks::{AppHook, Input, TabHook, ViewportHook},
    tab::Tab,
    tool::View,
};

use crate::{
    edits::WalkmeshEdit,
    following,
    ground::refresh_walkmeshes,
    mode::WalkmeshMode,
    picking::snap_to_walkmesh,
    preview::commands::{current_walk_mut, follow_walker, step_walk},
    state::{WalkmeshModeState, remember_elements},
};

pub struct WalkmeshHooks;

impl TabHook for WalkmeshHooks {
    /// Enters Walkmesh mode for a level that has nothing but walkmeshes, which would look empty in
    /// any other mode.
    fn opened(&self, tab: &mut Tab) {
        following::opened(tab);
        if tab.tooling.workspace == Workspace::Level
            && tab.graph().bounds().is_empty()
            && walkmeshes_of(tab).next().is_some()
        {
            tab.tooling.mode = &WalkmeshMode;
        }
    }

    fn reloaded(&self, tab: &mut Tab, _: &mut Tab) {
        drop_draft(tab);
        following::note_right(tab);
    }

    fn selection_changed(&self, tab: &mut Tab) {
        drop_draft(tab);
    }

    fn mode_changed(&self, tab: &mut Tab) {
        drop_draft(tab);
    }

    fn tool_chosen(&self, tab: &mut Tab) {
        drop_draft(tab);
    }

    fn step_opening(&self, tab: &mut Tab, edit: &dyn Edit, _: &Selection) {
        if edit.is::<WalkmeshEdit>() {
            remember_elements(tab);
            tab.check_mut::<RoomIndex>().is_held = true;
        }
    }

    fn step_committed(&self, tab: &mut Tab) {
        following::note_step(tab);
        end_step(tab);
    }

    fn step_rolled_back(&self, tab: &mut Tab) {
        end_step(tab);
    }

    fn changed_elsewhere(&self, tab: &mut Tab, _: &ChangeSet) {
        following::history_moved(tab);
    }

    fn history_moved(&self, tab: &mut Tab) {
        drop_draft(tab);
        following::history_moved(tab);
        let version = tab.history().version();
        if let Some(elements) = tab.state::<WalkmeshModeState>().recall(version) {
            tab.select_elements(elements);
        }
    }
}

impl AppHook for WalkmeshHooks {
    fn handle(&self, bench: &mut Workbench, input: &mut Input, out: &mut Vec<AnyCommand>) {
        input.needs_build |= step_walk(bench);
        if let Some(walk) = bench.tab_mut().and_then(current_walk_mut) {
            let command = walk.handle(input.event, input.modifiers, input.claim_game_key());
            out.extend(command);
        }
    }

    fn handled(&self, bench: &mut Workbench) {
        follow_walker(bench);
        following::follow(bench);
    }

    fn before_panels(&self, bench: &mut Workbench) {
        let style = bench.style;
        if let Some(tab) = bench.tab_mut() {
            refresh_walkmeshes(tab, &style);
        }
    }
}

impl ViewportHook for WalkmeshHooks {
    fn snap(&self, view: &View, pixel: Vec2, feature: Feature) -> Option<Snap> {
        snap_to_walkmesh(view, pixel, feature)
    }
}

/// Lets the plan of the rooms catch up, if the step edited a walkmesh.
fn end_step(tab: &mut Tab) {
    if std::mem::take(&mut tab.check_mut::<RoomIndex>().is_held) {
        remember_elements(tab);
        tab.catch_up();
    }
}

fn drop_draft(tab: &mut Tab) {
    tab.state_mut::<WalkmeshModeState>().draft.clear();
}
