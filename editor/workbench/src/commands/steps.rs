//! Making edits as steps of the history, and running several commands as one.

use maquette_scene::{Document, Selection};

use crate::{
    command::{AnyCommand, Command, Recording},
    edit::{AnyEdit, copied_by_edit},
    error::{CommandResult, Reason},
    formats::Embeds,
    tab::Tab,
    workbench::Workbench,
};

/// A command that applies an edit, as one undo step, to these nodes instead of the selection.
pub fn edit_nodes(nodes: impl Into<Selection>, edit: impl Into<AnyEdit>) -> AnyCommand {
    EditNodes(nodes.into(), edit.into()).into()
}

/// A command that opens an undo step, or replaces the edit in the open one. A drag sends one at
/// every move.
pub fn revise(edit: impl Into<AnyEdit>) -> AnyCommand {
    ReviseStep(edit.into()).into()
}

/// A command that opens an undo step, or adds to the open one. A brush stroke sends one at every
/// move.
pub fn extend_step(edit: impl Into<AnyEdit>) -> AnyCommand {
    ExtendStep(edit.into()).into()
}

/// The command that [`edit_nodes`] makes.
#[derive(Clone, Debug, PartialEq)]
pub struct EditNodes(pub Selection, pub AnyEdit);

impl Command for EditNodes {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.edit(&*self.1, Some(&self.0))
    }

    fn copied(&self, tab: &Tab) -> Option<(Document, Embeds)> {
        copied_by_edit(tab, &*self.1, &self.0)
    }
}

/// The command that [`revise`] makes.
#[derive(Clone, Debug, PartialEq)]
pub struct ReviseStep(pub AnyEdit);

impl Command for ReviseStep {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.keep_moving();
        bench.revise(&*self.0, None)
    }

    fn copied(&self, tab: &Tab) -> Option<(Document, Embeds)> {
        copied_by_edit(tab, &*self.0, tab.selection())
    }
}

#[derive(Clone, Debug, PartialEq)]
struct ExtendStep(AnyEdit);

impl Command for ExtendStep {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.keep_moving();
        let mut ids = bench.ids.fork();
        Ok(bench.active_tab()?.extend(&mut ids, &*self.0, None)?)
    }

    fn copied(&self, tab: &Tab) -> Option<(Document, Embeds)> {
        copied_by_edit(tab, &*self.0, tab.selection())
    }
}

/// Ends the open step, and keeps it.
#[derive(Clone, Debug, PartialEq)]
pub struct Commit;

impl Command for Commit {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.screen.moving_until = bench.now;
        bench.active_tab()?.commit();
        Ok(())
    }
}

/// Ends the open step, and undoes its changes.
#[derive(Clone, Debug, PartialEq)]
pub struct RollBack;

impl Command for RollBack {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.screen.moving_until = bench.now;
        bench.active_tab()?.roll_back();
        Ok(())
    }
}

/// Runs commands in turn, until one fails.
#[derive(Clone, Debug, PartialEq)]
pub struct Sequence(pub Vec<AnyCommand>);

impl Command for Sequence {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        (self.0.iter()).try_for_each(|command| bench.try_run(command.clone()))
    }
}

/// Tells the user why what they typed cannot be used.
#[derive(Clone, Debug, PartialEq)]
pub struct Refuse(pub Reason);

impl Command for Refuse {
    fn run(&self, _: &mut Workbench) -> CommandResult {
        Err(self.0.into())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}
