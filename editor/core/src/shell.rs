//! The window around the workbench: menus, docking, the palette, modal windows, the hierarchy, the
//! inspector and macros.

pub mod assets;
pub mod docking;
pub mod editor;
pub mod headless;
pub mod inspector_thumbnail;
pub mod macros;
pub mod modals;
pub mod panels;
pub mod reference;
