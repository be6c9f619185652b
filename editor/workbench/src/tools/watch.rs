//! The tool of a viewport that shows a preview, where there is nothing to pick.

use glam::Vec2;

use crate::{
    command::AnyCommand,
    tool::{Hint, Press, Tool, View},
    tools::handle::HandleId,
};

/// A tool that does nothing but give these hints to the status bar.
pub struct Watch(pub &'static [Hint]);

impl Tool for Watch {
    fn click(&self, _: &View, _: &Press) -> Option<Vec<AnyCommand>> {
        Some(Vec::new())
    }

    fn aim_menu(&self, _: &View, _: Vec2, _: Option<HandleId>) -> Option<Vec<AnyCommand>> {
        Some(Vec::new())
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        self.0
    }
}
