//! Repeat Last: the latest edit, made again on what is selected now.

use super::Command;
use crate::{
    features::{
        level::{objects::ObjectCommand, rooms::RoomCommand},
        walkmesh::commands::WalkmeshCommand,
    },
    workbench::edits::Edit,
};

#[derive(Default)]
pub struct Repeating {
    pub last: Option<Command>,
    /// What the drag that is under way comes to so far.
    dragged: Option<Edit>,
}

impl Repeating {
    /// Call it after a command has run. Those that name their own nodes or places are passed over.
    pub fn note(&mut self, command: Command) {
        let is_for_selection = |edit: &Edit| {
            edit.acts_on_selection()
                && !matches!(
                    edit,
                    Edit::Outline { .. } | Edit::Gradient(..) | Edit::Join { .. }
                )
        };
        match command {
            Command::Revise(edit) => self.dragged = Some(edit).filter(is_for_selection),
            Command::RollBack => self.dragged = None,
            Command::Commit => {
                self.last = self.dragged.take().map(Command::Edit).or(self.last.take())
            }
            Command::Edit(ref edit) if !is_for_selection(edit) => {}
            Command::Edit(_)
            | Command::Add(..)
            | Command::Nudge(..)
            | Command::Object(ObjectCommand::Scatter)
            | Command::Rooms(RoomCommand::Turn(_) | RoomCommand::Flip(_))
            | Command::Walkmesh(WalkmeshCommand::Operate(_)) => self.last = Some(command),
            _ => {}
        }
    }
}
