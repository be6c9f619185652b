//! Commands. Tools and panels emit them, and only a command changes anything.

use std::{any::Any, fmt, ops::Deref, sync::Arc};

use maquette_scene::Document;

use crate::{
    comparable::Comparable,
    error::{CommandResult, Reason},
    formats::Embeds,
    tab::Tab,
    workbench::Workbench,
};

/// A request to the editor. Its fields are its arguments.
///
/// A command that users and scripts ask for by name is also a
/// [`NamedCommand`](crate::menus::NamedCommand). Every [`Edit`](crate::edit::Edit) is a command
/// already.
pub trait Command: Comparable {
    /// Returns an error with the reason if the command cannot run now. By default it needs an open
    /// document.
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        bench.require_tab().map(drop)
    }

    /// Does the work. It is called only while the command is available, and the user sees any error.
    fn run(&self, bench: &mut Workbench) -> CommandResult;

    /// Whether the setting that the command toggles is on, or `None` if it is not a toggle.
    fn is_on(&self, _bench: &Workbench) -> Option<bool> {
        None
    }

    /// A more specific title for the command's menu item, if the selection allows one.
    fn title_now(&self, _bench: &Workbench) -> Option<&'static str> {
        None
    }

    /// Whether Repeat Last should run it again.
    fn is_repeatable(&self) -> bool {
        false
    }

    /// The document from whose linked files the command copies data, losing the link to its source.
    /// The user is first asked about any of those files that are far from the document.
    fn copied(&self, _tab: &Tab) -> Option<(Document, Embeds)> {
        None
    }

    /// How the script recorder treats the command.
    fn recording(&self) -> Recording {
        Recording::Step
    }

    /// The command's priority among those that share a key. The key runs the available command with
    /// the highest rank. General commands have rank 0.
    fn key_rank(&self) -> i8 {
        0
    }

    /// Whether pressing its key while it is not available should tell the user why.
    fn explains_refusal(&self, _tab: &Tab) -> bool {
        false
    }
}

/// A command of any type. `into()` makes one, and a clone shares its arguments.
#[derive(Clone)]
pub struct AnyCommand(pub(crate) Arc<dyn Command>);

/// Redirects a general command, such as Delete, to the specific command that it means at the
/// moment. Returns `None` to leave it as it is.
pub type Meaning = fn(&AnyCommand, &Tab) -> Option<AnyCommand>;

/// How the script recorder treats a command.
#[derive(Clone, Copy, PartialEq)]
pub enum Recording {
    Step,
    /// The command is recorded. If it is on when recording starts, as a chosen tool is, the script
    /// also begins with it.
    State,
    /// The command is not recorded because it would not affect a script, as when it changes only
    /// what is on screen.
    Skipped,
}

impl AnyCommand {
    pub fn is<T: Command>(&self) -> bool {
        self.downcast::<T>().is_some()
    }

    pub fn downcast<T: Command>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    /// Returns an error with the reason if the command, or the one that it is redirected to, cannot
    /// run now.
    pub fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        self.meaning(bench)
            .as_ref()
            .unwrap_or(self)
            .0
            .available(bench)
    }

    /// The specific command that this general one is redirected to at the moment, if any. The
    /// preview is asked first, then the features, and then the mode.
    pub(crate) fn meaning(&self, bench: &Workbench) -> Option<Self> {
        let tab = bench.tab()?;
        let mut meanings = bench.registry.all::<Meaning>().iter();
        (tab.preview
            .as_ref()
            .and_then(|preview| preview.meaning(self)))
        .or_else(|| meanings.find_map(|meaning| meaning(self, tab)))
        .or_else(|| tab.tooling.mode.meaning(self, tab))
    }
}

impl<T: Command> From<T> for AnyCommand {
    fn from(command: T) -> Self {
        Self(Arc::new(command))
    }
}

impl Deref for AnyCommand {
    type Target = dyn Command;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl PartialEq for AnyCommand {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }
}

impl fmt::Debug for AnyCommand {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
