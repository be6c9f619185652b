//! Menus, and the names by which users and scripts ask for commands.
//!
//! The menu bar, the palette, the toolbar, the F1 sheet and the manual's reference are all made from
//! the same actions. Names are public: add to them, and never change one.

use std::borrow::Cow;

use maquette_draw::Icon;
use maquette_ui::Ui;
use ron::{Options, extensions::Extensions};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    command::{AnyCommand, Command},
    error::CommandError,
    keys::Shortcut,
    settings::Settings,
    workbench::Workbench,
};

/// A command that has a name in menus and scripts. Its serde form is its argument in scripts.
pub trait NamedCommand: Command + Serialize + DeserializeOwned {
    /// The name and description for scripts that pass their own argument, if they may.
    const SCRIPT: Option<ScriptInfo> = None;

    /// The command's menu items, each with its own arguments.
    fn actions() -> Vec<Action> {
        Vec::new()
    }
}

/// What the manual's reference says of a command that takes an argument.
#[derive(Clone, Copy)]
pub struct ScriptInfo {
    pub name: &'static str,
    /// An argument, in RON.
    pub example: &'static str,
    /// One sentence on what the command does with its argument.
    pub summary: &'static str,
}

/// A command with its arguments, a name, a title, and perhaps an icon and keys.
pub struct Action {
    pub name: &'static str,
    pub title: &'static str,
    pub command: AnyCommand,
    pub icon: Option<Icon>,
    /// The usual keys, which the settings may replace.
    pub keys: Vec<Shortcut>,
    pub is_after_separator: bool,
}

/// Reads and writes the commands of one type as a script's arguments.
#[derive(Clone, Copy)]
pub struct Scripted {
    pub info: ScriptInfo,
    read: fn(&str) -> ron::Result<AnyCommand>,
    write: fn(&AnyCommand) -> Option<String>,
}

pub struct Menu {
    pub title: &'static str,
    pub entries: Vec<Entry>,
}

pub enum Entry {
    /// The actions of one type of command, and its form in scripts.
    Command(Vec<Action>, Option<Scripted>),
    Submenu(Menu),
    Separator,
    /// Items that are declared anew each time that the menu is shown, such as the recent files.
    Dynamic(fn(&mut Ui, &Workbench, &mut Vec<AnyCommand>)),
}

/// A place in the menus, given by a menu's title or by an action's name. The actions of one command stay together.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    Before(&'static str),
    After(&'static str),
    EndOf(&'static str),
}

impl Action {
    /// Makes an action. The command's arguments must be plain data, so that other programs can give
    /// them too.
    pub fn new(
        name: &'static str,
        title: &'static str,
        command: impl Command + Serialize + DeserializeOwned,
    ) -> Self {
        Self {
            name,
            title,
            command: command.into(),
            icon: None,
            keys: Vec::new(),
            is_after_separator: false,
        }
    }

    pub fn icon(self, icon: Icon) -> Self {
        Self {
            icon: Some(icon),
            ..self
        }
    }

    /// Sets the action's usual keys, given with spaces between them.
    pub fn keys(self, keys: &str) -> Self {
        let keys = keys
            .split_whitespace()
            .map(|key| key.parse().expect("the usual keys are valid"));
        Self {
            keys: keys.collect(),
            ..self
        }
    }

    /// Puts a separator above the action in its menu.
    pub fn after_separator(self) -> Self {
        Self {
            is_after_separator: true,
            ..self
        }
    }

    /// The keys that the user has bound to the action, or else its default keys.
    pub fn bound_keys(&self, settings: &Settings) -> Cow<'_, [Shortcut]> {
        match settings.keys.get(self.name) {
            Some(keys) => keys
                .split_whitespace()
                .filter_map(|key| key.parse().ok())
                .collect(),
            None => Cow::Borrowed(&self.keys),
        }
    }

    /// The first of its keys, as menus show it.
    pub fn shortcut(&self, settings: &Settings) -> String {
        self.bound_keys(settings)
            .first()
            .map(Shortcut::to_string)
            .unwrap_or_default()
    }

    /// Whether the two actions share a key and could both apply at the same moment.
    pub fn conflicts_with(&self, other: &Self, settings: &Settings) -> bool {
        let keys = self.bound_keys(settings);
        other.name != self.name
            && other.command.key_rank() == self.command.key_rank()
            && other
                .bound_keys(settings)
                .iter()
                .any(|key| keys.contains(key))
    }
}

impl Scripted {
    pub(crate) fn of<T: NamedCommand>() -> Option<Self> {
        Some(Self {
            info: T::SCRIPT?,
            read: |argument| Ok(script_syntax().from_str::<T>(argument)?.into()),
            write: |command| script_syntax().to_string(command.downcast::<T>()?).ok(),
        })
    }

    /// Makes the command that has this argument.
    pub fn read(&self, argument: &str) -> Result<AnyCommand, CommandError> {
        (self.read)(argument).map_err(|cause| CommandError::BadArgument {
            cause: Box::new(cause),
            example: self.info.example,
        })
    }

    /// A command's argument, if the command is of this type.
    pub fn write(&self, command: &AnyCommand) -> Option<String> {
        (self.write)(command)
    }
}

impl Entry {
    /// The entry for a type of command, with its menu items and its form in scripts.
    pub fn of<T: NamedCommand>() -> Self {
        Self::Command(T::actions(), Scripted::of::<T>())
    }

    pub fn submenu(title: &'static str, entries: impl IntoIterator<Item = Self>) -> Self {
        Self::Submenu(Menu {
            title,
            entries: entries.into_iter().collect(),
        })
    }

    /// The commands in the entry, at any depth, that take an argument in scripts.
    pub(crate) fn scripted(&self) -> Vec<Scripted> {
        match self {
            Self::Command(_, scripted) => Vec::from_iter(*scripted),
            Self::Submenu(menu) => menu.entries.iter().flat_map(Self::scripted).collect(),
            Self::Separator | Self::Dynamic(_) => Vec::new(),
        }
    }
}

impl From<Action> for Entry {
    fn from(action: Action) -> Self {
        Self::Command(vec![action], None)
    }
}

impl Menu {
    /// The menu's actions, with those of its submenus.
    pub fn actions(&self) -> Vec<&Action> {
        let nested = self.entries.iter().flat_map(|entry| match entry {
            Entry::Command(actions, _) => actions.iter().collect(),
            Entry::Submenu(menu) => menu.actions(),
            Entry::Separator | Entry::Dynamic(_) => Vec::new(),
        });
        nested.collect()
    }

    /// The first of the menu's [actions](Self::actions) that passes a test.
    pub fn find(&self, wanted: &impl Fn(&Action) -> bool) -> Option<&Action> {
        self.entries.iter().find_map(|entry| match entry {
            Entry::Command(actions, _) => actions.iter().find(|action| wanted(action)),
            Entry::Submenu(menu) => menu.find(wanted),
            Entry::Separator | Entry::Dynamic(_) => None,
        })
    }

    /// The menu's direct submenus.
    pub fn submenus(&self) -> impl Iterator<Item = &Self> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Submenu(menu) => Some(menu),
            _ => None,
        })
    }

    /// The menu with a title, at any depth.
    pub fn submenu(&self, title: &str) -> Option<&Self> {
        if self.title == title {
            return Some(self);
        }
        self.submenus().find_map(|menu| menu.submenu(title))
    }

    /// Finds the menu that contains a place, at any depth, and the index of that place among its
    /// entries.
    pub(crate) fn locate(&mut self, place: Place) -> Option<(&mut Self, usize)> {
        let position = |name| {
            self.entries.iter().position(|entry| match entry {
                Entry::Command(actions, _) => actions.iter().any(|action| action.name == name),
                Entry::Submenu(menu) => menu.title == name,
                Entry::Separator | Entry::Dynamic(_) => false,
            })
        };
        let index = match place {
            Place::Before(name) => position(name),
            Place::After(name) => position(name).map(|index| index + 1),
            Place::EndOf(title) => (self.title == title).then_some(self.entries.len()),
        };
        if let Some(index) = index {
            return Some((self, index));
        }
        self.entries.iter_mut().find_map(|entry| match entry {
            Entry::Submenu(menu) => menu.locate(place),
            _ => None,
        })
    }
}

/// The RON options for scripts, which write an optional argument, such as the path of a file,
/// without `Some`.
fn script_syntax() -> Options {
    Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}
