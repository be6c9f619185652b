//! Keeps skeletons sound through any edit, and clips playing.

use maquette_scene::Transaction;
use maquette_ui::Event;
use maquette_workbench::{
    Workbench,
    commands::Command,
    edits::Edit,
    hooks::{AppHook, EditHook, Edited, Editing, Input, ViewportHook},
    modes::arrange::ArrangeMode,
    tab::Tab,
    tools::{Ruler, Tool},
};

use crate::{edits::limbs::Limbs, preview::ClipPlayer, tools::Posing};

pub struct RigHooks;

impl EditHook for RigHooks {
    fn around(&self, tx: &mut Transaction, editing: Editing) -> Edited {
        let Editing {
            edit,
            graph,
            targets,
            tooling,
            ..
        } = editing;
        let apply = |tx: &mut Transaction| {
            let limbs = Limbs::before(edit, tx, graph, targets);
            let selection = editing.apply(tx)?;
            limbs.aim(edit, tx)?;
            Ok(selection)
        };
        if moves_rest(edit, tooling.moves_rest) {
            tx.rebinding(|tx| tx.rigging(apply))
        } else {
            apply(tx)
        }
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
    fn handle(&self, bench: &mut Workbench, input: &mut Input, _: &mut Vec<Command>) {
        let now = bench.now;
        if *input.event == Event::Woken
            && let Some(player) = bench.tab_mut().and_then(Tab::preview_as_mut::<ClipPlayer>)
            && player.is_playing()
        {
            player.advance(now);
            bench.keep_moving();
        }
    }
}

/// Whether an edit moves a joint's rest pose, which no skin should follow. `in_rest` is whether the user is
/// editing the rest pose.
fn moves_rest(edit: &Edit, in_rest: bool) -> bool {
    match edit {
        Edit::SetField(key, _) | Edit::SlideField(key, _) => in_rest || key.starts_with("rest_"),
        Edit::Move(_) | Edit::Rotate { .. } | Edit::Align(..) | Edit::Distribute(_) => in_rest,
        _ => false,
    }
}
