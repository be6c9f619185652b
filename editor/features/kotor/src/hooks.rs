//! Keeps a module within what the game can store, and its tab supplied with the game's files.

use std::path::PathBuf;

use maquette_kotor::{BLUEPRINT, PathGraph};
use maquette_scene::{Address, Selection, Value};
use maquette_workbench::{
    Workbench,
    commands::{Command, Reason},
    edits::Edit,
    hooks::{AppHook, EditHook, TabHook, ViewportHook},
    objects::{PATH_POINT, objects_of},
    settings::Settings,
    tab::Tab,
    viewport::{Painter, View},
};

use crate::{
    commands::use_kotor_folders,
    edits::KotorChange,
    external_edit::read_back,
    formats::KotorFormat,
    limits::{objection_to, objection_to_key},
    state::{Kotor, ModuleState},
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

impl ViewportHook for KotorHooks {
    /// Draws the links of the path graph, while its points are shown.
    fn paint_under(&self, view: &View, painter: &mut Painter) {
        if objects_of(view.tab, PATH_POINT).is_empty() {
            return;
        }
        let (PathGraph(points), _) = PathGraph::of(view.tab.document());
        for (index, (from, links)) in points.iter().enumerate() {
            for &to in links.iter().filter(|&&to| to > index) {
                painter.world_line(*from, points[to].0, view.style.px(1.5), view.style.axes[1]);
            }
        }
    }
}

impl AppHook for KotorHooks {
    fn started(&self, bench: &mut Workbench) {
        KotorFormat::of(&bench.files.formats).defer_rooms(bench.settings.defers_rooms);
    }

    fn watched_files(&self, bench: &Workbench) -> Vec<PathBuf> {
        bench.state::<Kotor>().external_paths().collect()
    }

    fn files_changed(&self, bench: &mut Workbench, files: &[PathBuf]) {
        read_back(bench, files);
    }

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
