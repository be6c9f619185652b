//! The window around the workbench: menus, docking, the palette, modal windows, the hierarchy, the
//! inspector and macros.

use self::assets::Assets;
use crate::{
    shell::{docking::Docking, macros::Macros},
    workbench::registry::Registry,
};
pub mod assets;
pub mod docking;
pub mod editor;
pub mod headless;
pub mod macros;
pub mod menus;
pub mod modals;
pub mod panels;
pub mod reference;

/// Everything that the shell adds to the workbench. Call it after the features have registered.
pub fn register(registry: &mut Registry) {
    registry.app_state::<Assets>();
    registry.app_state::<Docking>();
    registry.app_state::<Macros>();
    menus::register(registry);
}
