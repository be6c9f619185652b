//! Keeps the selected points and the pen's draft in step with the rest of the editor.

use crate::{
    features::props::{
        commands::{PenCommand, shape_to_reshape},
        state::PropState,
    },
    workbench::{
        Workbench,
        commands::{Command, Select},
        edits::Edit,
        hooks::{AppHook, TabHook},
        tab::Tab,
    },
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
