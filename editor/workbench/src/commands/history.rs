//! Undoing, redoing and repeating.

use maquette_draw::Icon;
use maquette_ui::Severity;
use serde::{Deserialize, Serialize};

use crate::{
    command::{AnyCommand, Command},
    commands::steps::{Commit, ReviseStep, RollBack},
    edit::AnyEdit,
    error::{CommandResult, Reason, require},
    hooks::AppHook,
    menus::{Action, NamedCommand},
    workbench::Workbench,
};

const NOTHING_TO_REPEAT: Reason = "There is no edit to repeat";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Undo;

impl NamedCommand for Undo {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("edit.undo", "Undo", Self)
                .icon(Icon::Undo2)
                .keys("Ctrl+Z"),
        ]
    }
}

impl Command for Undo {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        require(tab.history().position() > 0, "There is nothing to undo")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let position = bench.require_tab()?.history().position();
        go_to_step(bench, position - 1)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Redo;

impl NamedCommand for Redo {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("edit.redo", "Redo", Self)
                .icon(Icon::Redo2)
                .keys("Ctrl+Shift+Z Ctrl+Y"),
        ]
    }
}

impl Command for Redo {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let history = bench.require_tab()?.history();
        require(
            history.position() < history.titles().len(),
            "There is nothing to redo",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let position = bench.require_tab()?.history().position();
        go_to_step(bench, position + 1)
    }
}

/// Undoes or redoes until this many steps are done.
#[derive(Clone, Debug, PartialEq)]
pub struct GoToStep(pub usize);

impl Command for GoToStep {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.go_to_step(self.0);
        Ok(())
    }
}

/// Makes the latest edit again, on what is selected now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RepeatLast;

impl NamedCommand for RepeatLast {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("edit.repeat_last", "Repeat Last", Self)
                .icon(Icon::Repeat)
                .keys("F4"),
        ]
    }
}

impl Command for RepeatLast {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let last = bench.state::<Repeatable>().last.as_ref();
        last.ok_or(NOTHING_TO_REPEAT)?.available(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let last = bench.state::<Repeatable>().last.clone();
        bench.try_run(last.ok_or(NOTHING_TO_REPEAT)?)
    }
}

/// What [`RepeatLast`] would run.
#[derive(Default)]
pub(crate) struct Repeatable {
    last: Option<AnyCommand>,
    /// The edit that the drag under way amounts to so far.
    dragged: Option<AnyEdit>,
}

/// Remembers the latest repeatable command. A command that names its own nodes or positions is not
/// repeatable.
pub(crate) struct RepeatHook;

impl AppHook for RepeatHook {
    fn command_run(&self, bench: &mut Workbench, command: &AnyCommand) {
        let Repeatable { last, dragged } = bench.state_mut();
        if let Some(ReviseStep(edit)) = command.downcast() {
            *dragged = edit.repeats().then(|| edit.clone());
        } else if command.is::<RollBack>() {
            *dragged = None;
        } else if command.is::<Commit>() {
            *last = dragged.take().map(AnyCommand::from).or(last.take());
        } else if command.is_repeatable() {
            *last = Some(command.clone());
        }
    }
}

/// Undoes or redoes, and says so if some of that had to give way to somebody else's work.
fn go_to_step(bench: &mut Workbench, position: usize) -> CommandResult {
    let tab = bench.active_tab()?;
    tab.go_to_step(position);
    if let Some(conflict) = tab.history().kept_for_others().first() {
        let message = format!(
            "Somebody has since changed {}, so it stays as it is.",
            conflict.subject
        );
        bench.toast(Severity::Warning, message);
    }
    Ok(())
}
