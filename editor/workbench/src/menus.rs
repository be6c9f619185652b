//! Menus, and the names by which users and scripts ask for commands.
//!
//! The menu bar, the palette, the toolbar, the F1 sheet and the manual's reference are all made from
//! the same actions. Names are public: add to them, and never change one.

use std::{
    any::{Any, TypeId},
    borrow::Cow,
};

use maquette_draw::Icon;
use maquette_ui::Ui;
use ron::{Options, extensions::Extensions};
use rustc_hash::FxHashMap;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    command::{AnyCommand, Command},
    error::CommandError,
    keys::Shortcut,
    schema::schema_of,
    settings::Settings,
    tab::Tab,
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
    /// Makes the command that has an argument, which is in JSON.
    pub read_json: fn(&serde_json::Value) -> serde_json::Result<AnyCommand>,
    /// A command's argument in JSON, if the command is of this type.
    pub write_json: fn(&AnyCommand) -> Option<String>,
    /// The JSON Schema of the argument.
    pub schema: fn() -> serde_json::Value,
}

/// An item of a menu that has no name and no keys, since it is not always there.
pub struct Offer {
    pub title: String,
    pub icon: Icon,
    pub command: AnyCommand,
}

pub struct Menu {
    pub title: &'static str,
    pub entries: Vec<Entry>,
}

/// Limits a menu to the documents that it has something to do with.
pub(crate) struct MenuScope {
    pub title: &'static str,
    pub applies: fn(Option<&Tab>) -> bool,
}

pub enum Entry {
    /// The actions of one type of command, and its form in scripts.
    Command(&'static [Action], Option<Scripted>),
    Submenu(Menu),
    Separator,
    /// Items that are declared anew each time that the menu is shown, such as the recent files.
    Dynamic(fn(&mut Ui, &Workbench, &mut Vec<AnyCommand>)),
    /// Items that depend on the document, such as one for each of its classes. The palette finds them too.
    Offers(fn(&Workbench) -> Vec<Offer>),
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
            read_json: |argument| Ok(T::deserialize(argument)?.into()),
            write_json: |command| serde_json::to_string(command.downcast::<T>()?).ok(),
            schema: schema_of::<T>,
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
        // Menus are made once, at the start, and last as long as the program.
        Self::Command(T::actions().leak(), Scripted::of::<T>())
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
            Self::Separator | Self::Dynamic(_) | Self::Offers(_) => Vec::new(),
        }
    }

    /// The actions in it, at any depth.
    pub(crate) fn actions(&self) -> Vec<&'static Action> {
        match self {
            Self::Command(actions, _) => actions.iter().collect(),
            Self::Submenu(menu) => menu.actions(),
            Self::Separator | Self::Dynamic(_) | Self::Offers(_) => Vec::new(),
        }
    }
}

impl From<Action> for Entry {
    fn from(action: Action) -> Self {
        Self::Command(vec![action].leak(), None)
    }
}

impl Menu {
    /// The menu's actions, with those of its submenus.
    pub fn actions(&self) -> Vec<&'static Action> {
        self.entries.iter().flat_map(Entry::actions).collect()
    }

    /// Whether the menu applies to the active document, and has an item that the user may have.
    pub fn is_shown(&self, bench: &Workbench) -> bool {
        let scopes = bench.registry.all::<MenuScope>().iter();
        scopes
            .filter(|scope| scope.title == self.title)
            .all(|scope| (scope.applies)(bench.tab()))
            && (bench.profile().is_none()
                || self.actions().iter().any(|action| bench.permits(action)))
    }

    /// What it and its submenus offer for the active document.
    pub fn offers(&self, bench: &Workbench) -> Vec<Offer> {
        let nested = self.entries.iter().flat_map(|entry| match entry {
            Entry::Offers(list) => list(bench),
            Entry::Submenu(menu) => menu.offers(bench),
            _ => Vec::new(),
        });
        nested.collect()
    }

    /// The menus that are directly in it.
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
                Entry::Separator | Entry::Dynamic(_) | Entry::Offers(_) => false,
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

/// Finds actions without going through the menus, since panels ask for many at every frame.
#[derive(Default)]
pub(crate) struct ActionIndex {
    by_name: FxHashMap<&'static str, &'static Action>,
    by_type: FxHashMap<TypeId, Vec<&'static Action>>,
}

impl ActionIndex {
    pub fn add(&mut self, action: &'static Action) {
        self.by_name.insert(action.name, action);
        self.by_type
            .entry(type_of(&action.command))
            .or_default()
            .push(action);
    }

    pub fn named(&self, name: &str) -> Option<&'static Action> {
        self.by_name.get(name).copied()
    }

    pub fn running(&self, command: &AnyCommand) -> Option<&'static Action> {
        let alike = self.by_type.get(&type_of(command))?;
        alike
            .iter()
            .copied()
            .find(|action| action.command == *command)
    }
}

fn type_of(command: &AnyCommand) -> TypeId {
    (&**command as &dyn Any).type_id()
}
