//! Working with Blender. It owns the live link, the add-on in `python` that is its other end, and
//! opening a `.blend` through the user's own Blender.
//!
//! Invariant: it knows the workbench and the level feature, but not the shell. What comes from
//! Blender changes a document only as an ordinary undo step.

mod apply;
mod blend;
mod commands;
mod connection;
mod describe;
mod digest;
mod lights;
mod link;
mod materials;
mod mirror;
mod polygons;
mod post;
mod program;
mod protocol;
mod shape;
mod triangles;

use maquette_workbench::{
    menus::{Entry, Place},
    panels::Region,
    registry::Registry,
    viewport::picking::PartField,
};

pub use self::{
    blend::{forbid, use_settings},
    mirror::apply_messages,
};

/// Registers the link to Blender, and its files.
pub fn register(registry: &mut Registry) {
    registry.private_fields("blender.");
    registry.add(PartField(shape::PART_FIELD));
    registry.format::<blend::BlendFormat>();
    registry.tab_state::<link::LinkState>();
    registry.tab_hook(&link::LinkHooks);
    registry.app_hook(&link::LinkHooks);
    registry.settings::<program::BlenderSettings>("Blender", commands::settings_ui);
    registry.section(Region::ToolbarEnd, 1, commands::badge);
    registry.section(Region::SelectionMenu, 60, commands::selection_menu_ui);
    registry.insert(
        Place::Before("Script"),
        [Entry::submenu(
            "Blender",
            [
                Entry::of::<commands::OpenLink>(),
                Entry::of::<commands::CloseLink>(),
                Entry::of::<commands::InstallAddOn>(),
            ],
        )],
    );
}
