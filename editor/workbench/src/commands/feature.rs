//! Commands that a feature or the shell defines.

use std::{any::Any, sync::Arc};

use maquette_draw::Icon;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Workbench,
    commands::{Command, Reason},
    comparable::Comparable,
    menus::Place,
    tab::Tab,
};

/// Something that can be asked of the editor. Its fields are its arguments.
pub trait FeatureCommand: Comparable {
    /// Says why it cannot be run now, if it cannot. By default it needs an open document.
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        bench.require_tab().map(drop)
    }

    /// It is called only while the command is available. The error is shown to the user.
    fn run(&self, bench: &mut Workbench) -> Result<(), String>;

    /// For a command that switches something on, whether that is on.
    fn is_on(&self, _bench: &Workbench) -> Option<bool> {
        None
    }

    /// Whether Repeat Last should run it again.
    fn is_repeatable(&self) -> bool {
        false
    }

    /// Whether it makes the document's own data out of the whole scene, linked files included. The
    /// user is then first asked about any that are far from the document.
    fn copies_scene(&self) -> bool {
        false
    }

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

/// A command that says all about itself, for [`Registry::command`].
///
/// The menu runs its default value. A script may give another, if it has an [`Argument`].
pub trait NamedCommand: FeatureCommand + Default + Serialize + DeserializeOwned {
    const INFO: CommandInfo;
}

pub struct CommandInfo {
    /// What scripts and keymaps call it. It is public, so never change it.
    pub name: &'static str,
    pub title: &'static str,
    pub icon: Option<Icon>,
    /// The usual keys, with spaces between them.
    pub keys: &'static str,
    pub place: Place,
    pub argument: Option<Argument>,
}

/// What the manual's reference says of a command's argument.
pub struct Argument {
    /// A value, in RON.
    pub example: &'static str,
    /// One sentence on what the command does with it.
    pub summary: &'static str,
}

/// What the recorder of scripts makes of a command.
#[derive(Clone, Copy, PartialEq)]
pub enum Recording {
    Step,
    /// It is a step, and a recording also begins with it if it is on, as with the choice of a tool.
    State,
    /// It changes only what is on screen, so a script is the same without it.
    Skipped,
}

impl PartialEq for dyn FeatureCommand {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other)
    }
}

impl<T: FeatureCommand> From<T> for Command {
    fn from(command: T) -> Self {
        Self::Feature(Arc::new(command))
    }
}

impl Command {
    /// The feature's command that this is, if it is of this type.
    pub fn downcast<T: FeatureCommand>(&self) -> Option<&T> {
        (self.as_feature()? as &dyn Any).downcast_ref()
    }

    pub fn as_feature(&self) -> Option<&dyn FeatureCommand> {
        match self {
            Self::Feature(command) => Some(&**command),
            _ => None,
        }
    }

    /// See [`FeatureCommand::key_rank`].
    pub fn key_rank(&self) -> i8 {
        self.as_feature().map_or(0, FeatureCommand::key_rank)
    }
}
