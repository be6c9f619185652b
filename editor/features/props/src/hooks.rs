//! Keeps the selected points and the pen's draft in step with the rest of the editor.

use maquette_scene::Workspace;
use maquette_workbench::{
    Workbench,
    commands::{Command, Select},
    edits::Edit,
    files::Saving,
    hooks::{AppHook, Input, TabHook},
    modals::Modal,
    node_index::is_off_origin,
    tab::Tab,
};

use crate::{
    commands::{PenCommand, shape_to_reshape},
    off_origin::OffOrigin,
    previews::holding::{HOLDING, Holding},
    state::PropState,
};

pub struct PropHooks;

impl TabHook for PropHooks {
    fn reloaded(&self, tab: &mut Tab, _: &mut Tab) {
        deselect_points(tab);
    }

    fn selection_changed(&self, tab: &mut Tab) {
        deselect_points(tab);
    }

    fn mode_changed(&self, tab: &mut Tab) {
        deselect_points(tab);
    }

    /// The drag may have added the point that it selected.
    fn step_rolled_back(&self, tab: &mut Tab) {
        let mut points = tab.state::<PropState>().points.clone();
        let shape = shape_to_reshape(tab);
        points.retain(|&point| {
            (shape.as_ref()).is_some_and(|shape| shape.editing.knot(point).is_some())
        });
        tab.state_mut::<PropState>().points = points;
    }

    fn history_moved(&self, tab: &mut Tab) {
        deselect_points(tab);
    }
}

impl AppHook for PropHooks {
    fn question_before_saving(&self, tab: &Tab, saving: Saving) -> Option<Modal> {
        let is_asked = tab.document().workspace() == Workspace::Prop
            && !tab.state::<PropState>().may_be_off_origin;
        let is_astray = || (tab.node_index().drawn_area(tab.graph())).is_some_and(is_off_origin);
        (is_asked && is_astray()).then(|| OffOrigin(saving).into())
    }

    fn handle(&self, bench: &mut Workbench, input: &mut Input, out: &mut Vec<Command>) {
        let now = bench.now;
        if let Some(event) = input.event_for(HOLDING)
            && let Some((holding, tab, style)) = bench.state_with_tab::<Holding>()
        {
            holding.handle(tab, now, style, event, out);
        }
    }

    /// Turns what the pen has so far into a shape, so that going on to something else loses nothing.
    fn finish_input(&self, bench: &mut Workbench) {
        if bench.tab().is_some_and(is_drawing) {
            bench.run(PenCommand::Finish.into());
        }
    }
}

/// While the pen is drawing, Undo, Delete and Escape act on its draft.
pub fn meaning_while_drawing(command: &Command, tab: &Tab) -> Option<Command> {
    match command {
        Command::Undo | Command::Edit(Edit::Delete) if is_drawing(tab) => {
            Some(PenCommand::Pop.into())
        }
        Command::Select(Select::None) if is_drawing(tab) => Some(PenCommand::Abandon.into()),
        _ => None,
    }
}

fn is_drawing(tab: &Tab) -> bool {
    !tab.state::<PropState>().draft.is_empty()
}

fn deselect_points(tab: &mut Tab) {
    tab.state_mut::<PropState>().points.clear();
}
