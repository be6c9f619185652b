//! The widgets, each put together from the plain nodes of the tree.

pub mod button;
mod canvas;
pub mod cards;
mod choice;
pub mod code_editor;
pub mod color_field;
mod container;
pub mod dock;
pub mod grid;
pub mod keyboard;
pub mod label;
pub mod list;
pub mod list_row;
pub mod menu;
pub mod modal;
pub mod number_field;
mod ring;
pub mod side_window;
mod slider;
pub mod split;
pub mod tabs;
pub mod text_field;
pub mod toast;
pub mod tooltip;
