//! Applies the rules of an LDtk project's auto-layers in every edit that changes what they read.

use maquette_interchange::AutoLayers;
use maquette_scene::Transaction;
use maquette_workbench::{
    hooks::{EditHook, Edited, Editing, TabHook},
    tab::Tab,
};

/// The rules of a tab's document, if it has any.
#[derive(Default)]
pub struct TabRules(Option<AutoLayers>);

pub struct RuleHooks;

impl TabHook for RuleHooks {
    fn opened(&self, tab: &mut Tab) {
        *tab.state_mut() = TabRules(AutoLayers::of(tab.document()));
    }

    fn reloaded(&self, tab: &mut Tab, fresh: &mut Tab) {
        *tab.state_mut::<TabRules>() = std::mem::take(fresh.state_mut());
    }

    /// Undoing a reload brings back the project as it was.
    fn history_moved(&self, tab: &mut Tab) {
        let rules = &tab.state::<TabRules>().0;
        if rules
            .as_ref()
            .is_some_and(|rules| !rules.are_of(tab.document()))
        {
            self.opened(tab);
        }
    }
}

impl EditHook for RuleHooks {
    fn around(&self, tx: &mut Transaction, editing: Editing) -> Edited {
        match &editing.states.get::<TabRules>().0 {
            Some(rules) => rules.follow(tx, |tx| editing.apply(tx)),
            None => editing.apply(tx),
        }
    }
}
