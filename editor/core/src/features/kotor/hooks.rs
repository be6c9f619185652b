//! Keeps a module within what the game can store, and its tab supplied with the game's files.

use maquette_kotor::BLUEPRINT;
use maquette_scene::{Address, Selection, Value};

use crate::{
    features::kotor::{
        commands::use_kotor_folders,
        edits::KotorChange,
        limits::{objection_to, objection_to_key},
        state::ModuleState,
    },
    workbench::{
        Workbench,
        commands::{Command, Reason},
        edits::Edit,
        hooks::{AppHook, EditHook, TabHook},
        settings::Settings,
        tab::Tab,
    },
};
pub struct KotorHooks;

impl TabHook for KotorHooks {
    fn reloaded(&self, tab: &mut Tab, fresh: &mut Tab) {
        tab.state_mut::<ModuleState>().library = fresh.state_mut::<ModuleState>().library.take();
    }
}

impl EditHook for KotorHooks {
    fn objection(&self, tab: &Tab, edit: &Edit, targets: &Selection) -> Option<Reason> {
        objection_to(tab, edit, targets)
    }

    fn objection_to_field(&self, tab: &Tab, node: &Address, key: &str) -> Option<Reason> {
        objection_to_key(tab, node, key)
    }
}

impl AppHook for KotorHooks {
    fn settings_changed(&self, bench: &mut Workbench, old: &Settings) {
        use_kotor_folders(bench, old);
    }
}

/// In a module, setting an object's blueprint also brings in that blueprint's model.
pub fn meaning_in_module(command: &Command, tab: &Tab) -> Option<Command> {
    let Command::Edit(Edit::SetField(key, Value::Text(stem))) = command else {
        return None;
    };
    let entities = tab.selection().iter().filter_map(Address::own);
    (key == BLUEPRINT && tab.state::<ModuleState>().library.is_some())
        .then(|| KotorChange::Blueprint(entities.collect(), stem.clone()).into())
}
