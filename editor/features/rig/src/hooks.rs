//! Keeps skeletons valid through any edit, and keeps clips playing.

use maquette_scene::Transaction;
use maquette_ui::Event;
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    edit::Edit,
    edits::{
        fields::field_set_by,
        transform::{Align, Distribute, Move, Rotate},
    },
    hooks::{AppHook, EditHook, Edited, Editing, Input, TabHook, ViewportHook},
    modes::arrange::ArrangeMode,
    tab::Tab,
    tool::Tool,
    tools::ruler::Ruler,
};

use crate::{
    edits::limbs::Limbs,
    motion::{Loosened, keeping_motion, report_loosened},
    preview::ClipPlayer,
    state::RigState,
    tools::Posing,
};

pub struct RigHooks;

impl TabHook for RigHooks {
    fn workspace_changed(&self, tab: &mut Tab) {
        tab.state_mut::<RigState>().moves_rest = false;
    }

    fn mode_changed(&self, tab: &mut Tab) {
        if tab.tooling.mode.poses() {
            tab.state_mut::<RigState>().moves_rest = false;
        }
    }

    fn step_rolled_back(&self, tab: &mut Tab) {
        tab.state::<Loosened>().replace(Vec::new());
    }
}

impl EditHook for RigHooks {
    fn around(&self, tx: &mut Transaction, editing: Editing) -> Edited {
        let Editing {
            edit,
            graph,
            targets,
            states,
            ..
        } = editing;
        let apply = |tx: &mut Transaction| {
            let limbs = Limbs::before(edit, tx, graph, targets);
            let selection = editing.apply(tx)?;
            limbs.aim(edit, tx)?;
            Ok(selection)
        };
        let moves_rest = moves_rest(edit, states.get::<RigState>().moves_rest);
        keeping_motion(tx, editing, moves_rest, |tx| {
            if moves_rest {
                tx.rebinding(|tx| tx.rigging(apply))
            } else {
                apply(tx)
            }
        })
    }
}

impl ViewportHook for RigHooks {
    fn tool(&self, tab: &Tab) -> Option<&'static dyn Tool> {
        let tooling = &tab.tooling;
        let poses = tooling.is_character()
            && tooling.mode.is::<ArrangeMode>()
            && !tooling.tool.is::<Ruler>();
        poses.then_some(&Posing)
    }
}

impl AppHook for RigHooks {
    fn command_run(&self, bench: &mut Workbench, _: &AnyCommand) {
        report_loosened(bench);
    }

    fn handle(&self, bench: &mut Workbench, input: &mut Input, _: &mut Vec<AnyCommand>) {
        let now = bench.now;
        if *input.event == Event::Woken
            && let Some(player) = bench.tab_mut().and_then(Tab::preview_as_mut::<ClipPlayer>)
            && player.is_playing()
        {
            player.advance(now);
            input.needs_build = true;
            bench.keep_moving();
        }
    }
}

/// Whether an edit moves a joint's rest pose, which no skin should follow. `in_rest` is whether the user is
/// editing the rest pose.
fn moves_rest(edit: &dyn Edit, in_rest: bool) -> bool {
    match field_set_by(edit) {
        Some(key) => in_rest || key.starts_with("rest_"),
        None => {
            in_rest
                && (edit.is::<Move>()
                    || edit.is::<Rotate>()
                    || edit.is::<Align>()
                    || edit.is::<Distribute>())
        }
    }
}
