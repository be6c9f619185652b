//! Keeps the selected points and the pen's draft in step with the rest of the editor.

use maquette_scene::{Address, Field, Workspace};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::{history::Undo, select::SelectNone},
    composites::has_members,
    edits::structure::Delete,
    error::Reason,
    hooks::{AppHook, EditHook, Input, TabHook},
    modal::Modal,
    node_index::is_off_origin,
    tab::Tab,
};

use crate::{
    commands::pen::{AbandonDraft, FinishDraft, PopKnot},
    off_origin::OffOrigin,
    previews::holding::{HOLDING, Holding},
    reshaping::shape_to_reshape,
    state::{PropState, SelectedPoints},
};

pub struct PropHooks;

impl TabHook for PropHooks {
    /// Deselects points that no longer exist, since the drag may have added the one that it
    /// selected.
    fn step_rolled_back(&self, tab: &mut Tab) {
        let mut points = tab.state::<SelectedPoints>().0.clone();
        let shape = shape_to_reshape(tab);
        points.retain(|&point| {
            (shape.as_ref()).is_some_and(|shape| shape.editing.knot(point).is_some())
        });
        tab.select_elements(SelectedPoints(points));
    }

    fn workspace_changed(&self, tab: &mut Tab) {
        tab.state_mut::<PropState>().mirror = None;
    }
}

impl EditHook for PropHooks {
    fn objection_to_field(&self, tab: &Tab, node: &Address, key: &str) -> Option<Reason> {
        let is_effect = Field::all()
            .iter()
            .any(|field| field.key == key && field.section == "Effects");
        let slot = tab.graph().find(node).filter(|_| is_effect)?;
        let placed = &tab.graph()[slot];
        let applies = placed.node.is_drawing()
            || !placed.node.compositing.is_plain()
            || has_members(tab.graph(), slot);
        (!applies).then_some("Effects need a flat drawing to apply to")
    }
}

impl AppHook for PropHooks {
    fn question_before_saving(&self, tab: &Tab, save: &AnyCommand) -> Option<Box<dyn Modal>> {
        let is_asked = tab.document().workspace() == Workspace::Prop
            && !tab.state::<PropState>().may_be_off_origin;
        let is_away_from_origin =
            || (tab.node_index().drawn_area(tab.graph())).is_some_and(is_off_origin);
        (is_asked && is_away_from_origin()).then(|| {
            Box::new(OffOrigin {
                tab: tab.id,
                save: save.clone(),
            }) as _
        })
    }

    fn handle(&self, bench: &mut Workbench, input: &mut Input, out: &mut Vec<AnyCommand>) {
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
            bench.run(FinishDraft { closed: false });
        }
    }
}

/// While the pen is drawing, Undo, Delete and Escape act on its draft.
pub fn meaning_while_drawing(command: &AnyCommand, tab: &Tab) -> Option<AnyCommand> {
    if !is_drawing(tab) {
        None
    } else if command.is::<Undo>() || command.is::<Delete>() {
        Some(PopKnot.into())
    } else {
        command.is::<SelectNone>().then(|| AbandonDraft.into())
    }
}

fn is_drawing(tab: &Tab) -> bool {
    !tab.state::<PropState>().draft.is_empty()
}
