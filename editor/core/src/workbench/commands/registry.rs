//! Every command that a user can name, with its title, icon, keys and place in the menus.
//!
//! The menus, the palette, the toolbar, the F1 sheet and the manual's reference are all made from
//! this one table.

pub mod table;

use std::sync::LazyLock;

use maquette_draw::Icon;

use super::Command;
use crate::workbench::keys::Shortcut;

pub struct Action {
    pub name: &'static str,
    pub title: &'static str,
    pub command: Command,
    pub icon: Option<Icon>,
    /// The usual ones, which the settings may replace.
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
    RecentFiles,
    Layouts,
}

pub fn menus() -> &'static [Menu] {
    static MENUS: LazyLock<Vec<Menu>> = LazyLock::new(table::menus);
    &MENUS
}

/// Every action, with the title of the menu that it is under.
pub fn actions() -> &'static [(&'static str, &'static Action)] {
    static ACTIONS: LazyLock<Vec<(&str, &Action)>> = LazyLock::new(|| {
        menus()
            .iter()
            .flat_map(|menu| {
                menu.actions()
                    .into_iter()
                    .map(|action| (menu.title, action))
            })
            .collect()
    });
    &ACTIONS
}

pub fn find(wanted: impl Fn(&Action) -> bool) -> Option<&'static Action> {
    actions()
        .iter()
        .map(|&(_, action)| action)
        .find(|action| wanted(action))
}

/// For the names that our own panels use.
pub fn named(name: &str) -> &'static Action {
    find(|action| action.name == name).expect("panels name only registered commands")
}

pub fn submenu(title: &str) -> &'static Menu {
    let inner = menus()
        .iter()
        .flat_map(|menu| &menu.entries)
        .filter_map(|entry| match entry {
            Entry::Submenu(menu) => Some(menu),
            _ => None,
        });
    menus()
        .iter()
        .chain(inner)
        .find(|menu| menu.title == title)
        .expect("panels name only registered menus")
}

impl Action {
    /// Commands of different realms may share a key. A mode's own come before the others while it is on,
    /// and F5 plays whatever there is.
    pub fn realm(&self) -> u8 {
        match self.command {
            Command::Layout(_) => 1,
            Command::Clip(_) => 2,
            Command::Walkmesh(_) => 3,
            Command::Walk(_) => 4,
            _ => 0,
        }
    }
}

impl Menu {
    pub fn actions(&self) -> Vec<&Action> {
        let nested = self.entries.iter().flat_map(|entry| match entry {
            Entry::Action(action) => vec![&**action],
            Entry::Submenu(menu) => menu.actions(),
            Entry::Separator | Entry::RecentFiles | Entry::Layouts => Vec::new(),
        });
        nested.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_actions_share_a_name_a_title_or_a_key() {
        for (index, (_, action)) in actions().iter().enumerate() {
            for (_, other) in &actions()[..index] {
                assert!(
                    action.name != other.name && action.title != other.title,
                    "{}",
                    action.name
                );
                assert!(
                    action.realm() != other.realm()
                        || action.keys.iter().all(|key| !other.keys.contains(key)),
                    "{}",
                    action.name
                );
            }
        }
    }
}
