//! Selections of parts of a node, such as faces, points or cells.
//!
//! A mode registers the type of its parts. The tab then keeps one selection of that type, which
//! [`Tab::state`] reads and [`Tab::select_elements`] changes.

use std::marker::PhantomData;

use maquette_scene::{Address, ChangeSet};

use crate::{
    command::Command, comparable::Comparable, error::CommandResult, hooks::TabHook, tab::Tab,
    workbench::Workbench,
};

/// The selected parts of a node. The default value selects nothing.
pub trait Elements: Comparable + Clone + Default + PartialEq {
    /// Deselects the parts, because their numbers may have lost their meaning: another node or mode
    /// has been chosen, or the document has been undone, redone or reloaded.
    fn forget(&mut self) {
        *self = Self::default();
    }
}

/// Selects these parts of the selected node, and no others.
#[derive(Debug, PartialEq)]
pub struct SelectElements<T>(pub T);

impl<T: Elements> Command for SelectElements<T> {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.select_elements(self.0.clone());
        Ok(())
    }
}

/// Calls [`Elements::forget`] whenever the selected parts may no longer be valid.
pub(crate) struct ElementsHook<T>(pub PhantomData<fn(T)>);

impl<T: Elements> TabHook for ElementsHook<T> {
    fn reloaded(&self, tab: &mut Tab, _: &mut Tab) {
        tab.state_mut::<T>().forget();
    }

    fn selection_changed(&self, tab: &mut Tab) {
        tab.state_mut::<T>().forget();
    }

    fn mode_changed(&self, tab: &mut Tab) {
        tab.state_mut::<T>().forget();
    }

    fn changed_elsewhere(&self, tab: &mut Tab, changes: &ChangeSet) {
        let is_changed = |address: &Address| changes.nodes.contains_key(&address.outermost());
        if tab.selection().iter().any(is_changed)
            || changes
                .resources
                .values()
                .flatten()
                .any(|it| !it.is_saved_only_in_use())
        {
            tab.state_mut::<T>().forget();
        }
    }

    fn history_moved(&self, tab: &mut Tab) {
        tab.state_mut::<T>().forget();
    }
}
