//! The pages of the manual that are built into the program, and when Help opens each.

use maquette_scene::Workspace;
use maquette_workbench::{panels::main_view, registry::Registry, tab::Tab, tour::ManualPage};

macro_rules! page {
    ($name:literal) => {
        page!($name, |_| false)
    };
    ($name:literal, $is_about:expr) => {
        ManualPage {
            name: $name,
            markdown: include_str!(concat!("../../docs/", $name, ".md")),
            is_about: $is_about,
        }
    };
}

/// Adds the pages. The first is the one for the start screen.
pub fn register(registry: &mut Registry) {
    let pages = [
        page!("files"),
        page!("kotor-resources", |tab| main_view(tab).is_some()),
        page!("animation", |tab| is_in(tab, "Animate")),
        page!("lighting", |tab| is_in(tab, "Lighting")),
        page!("terrain", |tab| is_in(tab, "Terrain")),
        page!("walkmeshes", |tab| is_in(tab, "Walkmesh")),
        page!("props", |tab| tab.tooling.workspace == Workspace::Prop),
        page!("characters", |tab| tab.tooling.is_character()),
        page!("puzzles", |tab| tab
            .node_index()
            .entities()
            .next()
            .is_some()),
        page!("tiles", |tab| tab.tooling.mode.is_flat()),
        page!("rooms", |tab| is_in(tab, "Layout")),
        page!("block-out", |tab| is_in(tab, "Reshape")),
        page!("kotor", |tab| maquette_workbench::games::is_made_for(
            tab.registry,
            tab.document(),
            "kotor"
        )),
        page!("levels", |_| true),
        page!("arranging"),
        page!("objects"),
        page!("sentences"),
        page!("assistants"),
        page!("classes"),
        page!("materials"),
        page!("prefabs"),
        page!("packs"),
        page!("sessions"),
        page!("versions"),
        page!("blender"),
        page!("walkmesh-tools"),
        page!("godot"),
        page!("gltf"),
        page!("tiled"),
        page!("ldtk"),
        page!("panels"),
        page!("settings"),
        page!("themes"),
        page!("touch"),
        page!("vr"),
        page!("accessibility"),
        page!("scripting"),
        page!("command-line"),
        page!("limits"),
    ];
    pages.into_iter().for_each(|page| registry.add(page));
}

fn is_in(tab: &Tab, mode: &str) -> bool {
    tab.tooling.mode.info().title == mode
}
