//! Menus, and the actions in them.
//!
//! An action is a command that a user can name. The menu bar, the palette, the toolbar, the F1
//! sheet and the manual's reference are all made from the same actions.

pub mod standard;
pub mod view;

use maquette_draw::Icon;
use maquette_ui::Ui;

use crate::{Workbench, commands::Command, keys::Shortcut};

/// A command with a name, a title, an icon and keys. Names are public: never change one.
pub struct Action {
    pub name: &'static str,
    pub title: &'static str,
    pub command: Command,
    pub icon: Option<Icon>,
    /// The usual keys, which the settings may replace.
    pub keys: Vec<Shortcut>,
}

pub struct Menu {
    pub title: &'static str,
    pub entries: Vec<Entry>,
}

pub enum Entry {
    Action(Box<Action>),
    Submenu(Menu),
    Separator,
    /// Items that are declared anew each time that the menu is shown, such as the recent files.
    Dynamic(fn(&mut Ui, &Workbench, &mut Vec<Command>)),
}

/// A place in the menus, given by an action's name or a menu's title.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    Before(&'static str),
    After(&'static str),
    EndOf(&'static str),
}

impl Menu {
    /// The menu's actions, with those of its submenus.
    pub fn actions(&self) -> Vec<&Action> {
        let nested = self.entries.iter().flat_map(|entry| match entry {
            Entry::Action(action) => vec![&**action],
            Entry::Submenu(menu) => menu.actions(),
            Entry::Separator | Entry::Dynamic(_) => Vec::new(),
        });
        nested.collect()
    }

    /// The first of its [actions](Self::actions) that is wanted.
    pub fn find(&self, wanted: &impl Fn(&Action) -> bool) -> Option<&Action> {
        self.entries.iter().find_map(|entry| match entry {
            Entry::Action(action) => wanted(action).then_some(&**action),
            Entry::Submenu(menu) => menu.find(wanted),
            Entry::Separator | Entry::Dynamic(_) => None,
        })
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

    /// The menu that has a place, at any depth, and the index of that place among its entries.
    pub(crate) fn locate(&mut self, place: Place) -> Option<(&mut Self, usize)> {
        let position = |name| {
            self.entries.iter().position(|entry| match entry {
                Entry::Action(action) => action.name == name,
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

pub fn submenu(title: &'static str, entries: impl IntoIterator<Item = Entry>) -> Entry {
    Entry::Submenu(Menu {
        title,
        entries: entries.into_iter().collect(),
    })
}

/// Makes the entry of an action. `keys` has spaces between its alternatives.
pub fn item(
    name: &'static str,
    title: &'static str,
    icon: Option<Icon>,
    keys: &str,
    command: impl Into<Command>,
) -> Entry {
    let keys = Vec::from_iter(
        keys.split_whitespace()
            .map(|key| key.parse().expect("the default keys are valid")),
    );
    Entry::Action(Box::new(Action {
        name,
        title,
        command: command.into(),
        icon,
        keys,
    }))
}
