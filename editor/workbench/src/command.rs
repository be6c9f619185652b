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

/// Something that can be asked of the editor. Its fields are its arguments.
///
/// One that users and scripts ask for by name is also a [`NamedCommand`](crate::menus::NamedCommand).
/// Every [`Edit`](crate::edit::Edit) is a command already.
pub trait Command: Comparable {
    /// Says why it cannot be run now, if it cannot. By default it needs an open document.
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        bench.require_tab().map(drop)
    }

    /// Does the work. It is called only while the command is available, and the user sees any error.
    fn run(&self, bench: &mut Workbench) -> CommandResult;

    /// For a command that switches something on, whether that is on.
    fn is_on(&self, _bench: &Workbench) -> Option<bool> {
        None
    }

    /// A title for its menu item that says more than the usual one, if the selection allows one.
    fn title_now(&self, _bench: &Workbench) -> Option<&'static str> {
        None
    }

    /// Whether Repeat Last should run it again.
    fn is_repeatable(&self) -> bool {
        false
    }

    /// The document whose linked files it copies data out of, leaving nothing to say where that came
    /// from. The user is first asked about any of those files that are far from the document.
    fn copied(&self, _tab: &Tab) -> Option<(Document, Embeds)> {
        None
    }

    /// What the recorder of scripts makes of it.
    fn recording(&self) -> Recording {
        Recording::Step
    }

    /// Commands of different ranks may share a key, which runs the highest that is available.
    /// General commands have rank 0.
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

/// Says what a general command stands for just now, if that is something else.
pub type Meaning = fn(&AnyCommand, &Tab) -> Option<AnyCommand>;

/// What the recorder of scripts makes of a command.
#[derive(Clone, Copy, PartialEq)]
pub enum Recording {
    Step,
    /// It is a step, and a recording also begins with it if it is on, as with the choice of a tool.
    State,
    /// A script is the same without it, as with a command that changes only what is on screen.
    Skipped,
}

impl AnyCommand {
    pub fn is<T: Command>(&self) -> bool {
        self.downcast::<T>().is_some()
    }

    pub fn downcast<T: Command>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    /// Says why the command, or whatever it stands for just now, cannot be run, if it cannot.
    pub fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        self.meaning(bench)
            .as_ref()
            .unwrap_or(self)
            .0
            .available(bench)
    }

    /// What a general command stands for at this moment, if that is something else. A preview is
    /// asked first, then the features, and then the mode.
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
