//! Keeps a module within what the game can store, and its tab supplied with the game's files.

use std::path::{Path, PathBuf};

use maquette_feature_walkmesh::mode::WalkmeshMode;
use maquette_geom::Color;
use maquette_kotor::{BLUEPRINT, PathGraph, is_kotor};
use maquette_scene::{Address, Node, Selection, Value};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    edit::Edit,
    edits::fields::SetField,
    error::Reason,
    formats::has_extension,
    hooks::{AppHook, EditHook, TabHook, ViewportHook},
    objects::PATH_POINT,
    settings::Settings,
    tab::Tab,
    tool::View,
    viewport::painter::Painter,
};

use crate::{
    editors::OpenResources,
    edits::KotorChange,
    external_edit::read_back,
    formats::KotorFormat,
    limits::{objection_to, objection_to_key},
    settings::{KotorSettings, use_kotor_folders},
    state::{Kotor, ModuleState},
};

/// The key prefix of the hidden fields in which a level keeps data to write back to its module.
pub const PRIVATE_PREFIX: &str = "kotor_";

pub struct KotorHooks;

impl TabHook for KotorHooks {
    fn read(&self, tab: &mut Tab, path: &Path) {
        let library = is_kotor(tab.document()).then(|| {
            KotorFormat::of(&tab.file.formats)
                .sources()
                .library(tab.document())
        });
        tab.state_mut::<ModuleState>().library = library;
        if ["wok", "pwk", "dwk"]
            .iter()
            .any(|extension| has_extension(path, extension))
        {
            tab.tooling.mode = &WalkmeshMode;
        }
    }

    fn mode_changed(&self, tab: &mut Tab) {
        tab.state_mut::<OpenResources>().shown = None;
    }

    fn tool_chosen(&self, tab: &mut Tab) {
        tab.state_mut::<OpenResources>().shown = None;
    }

    fn reloaded(&self, tab: &mut Tab, fresh: &mut Tab) {
        tab.state_mut::<ModuleState>().library = fresh.state_mut::<ModuleState>().library.take();
    }
}

impl EditHook for KotorHooks {
    fn objection(&self, tab: &Tab, edit: &dyn Edit, targets: &Selection) -> Option<Reason> {
        objection_to(tab, edit, targets)
    }

    fn objection_to_field(&self, tab: &Tab, node: &Address, key: &str) -> Option<Reason> {
        objection_to_key(tab, node, key)
    }
}

impl ViewportHook for KotorHooks {
    /// Draws the links of the path graph, while its points are shown.
    fn paint_under(&self, view: &View, painter: &mut Painter) {
        if view.tab.objects_of(PATH_POINT).is_empty() {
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
        KotorFormat::of(&bench.formats)
            .defer_rooms(bench.settings.section::<KotorSettings>().defers_rooms);
    }

    fn watched_files(&self, bench: &Workbench) -> Vec<PathBuf> {
        bench.state::<Kotor>().external_paths().collect()
    }

    fn files_changed(&self, bench: &mut Workbench, files: &[PathBuf]) {
        read_back(bench, files);
    }

    fn settings_changed(&self, bench: &mut Workbench, old: &Settings) {
        use_kotor_folders(bench, &old.section());
    }
}

/// Redirects setting an object's blueprint in a module to an edit that also loads the blueprint's
/// model.
pub fn meaning_in_module(command: &AnyCommand, tab: &Tab) -> Option<AnyCommand> {
    let Some(SetField(key, Value::Text(stem))) = command.downcast() else {
        return None;
    };
    let entities = tab.selection().iter().filter_map(Address::own);
    (key == BLUEPRINT && tab.state::<ModuleState>().library.is_some())
        .then(|| KotorChange::Blueprint(entities.collect(), stem.clone()).into())
}

/// Brightens a module's ambient light. In the game, objects are lit mostly by lights inside the
/// rooms' models, which are not drawn here.
pub fn brighten_module(root: &Node, ambient: Color) -> Color {
    let is_module = root
        .fields
        .keys()
        .any(|key| key.starts_with(PRIVATE_PREFIX));
    if is_module {
        ambient.mix(Color::WHITE, 0.6)
    } else {
        ambient
    }
}
