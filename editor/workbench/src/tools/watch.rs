//! The tool of a viewport that shows a preview, where there is nothing to pick.

use glam::Vec2;

use super::{Gesture, Hint, Press, Tool};
use crate::{
    commands::Command,
    viewport::{Painter, View},
};

/// It has the hints for the status bar.
pub struct Watch(pub &'static [Hint]);

impl Tool for Watch {
    fn begin(&self, _: &View, _: &Press, _: &mut Vec<Command>) -> Option<Box<dyn Gesture>> {
        None
    }

    fn click(&self, _: &View, _: &Press) -> Option<Vec<Command>> {
        Some(Vec::new())
    }

    fn aim_menu(&self, _: &View, _: Vec2, _: Option<super::HandleId>) -> Option<Vec<Command>> {
        Some(Vec::new())
    }

    fn paint(&self, _: &View, _: Option<Vec2>, _: &mut Painter) {}

    fn hints(&self, _: &View) -> &'static [Hint] {
        self.0
    }
}
