//! Repeat Last: the latest edit, made again on what is selected now.

use super::Command;
use crate::edits::Edit;

#[derive(Default)]
pub struct Repeating {
    pub last: Option<Command>,
    /// What the drag that is under way comes to so far.
    dragged: Option<Edit>,
}

impl Repeating {
    /// Call it after a command has run. Those that name their own nodes or places are passed over.
    pub fn note(&mut self, command: Command) {
        match command {
            Command::Revise(edit) => self.dragged = Some(edit).filter(Edit::is_repeatable),
            Command::RollBack => self.dragged = None,
            Command::Commit => {
                self.last = self.dragged.take().map(Command::Edit).or(self.last.take())
            }
            Command::Edit(ref edit) if !edit.is_repeatable() => {}
            Command::Feature(ref own) if !own.is_repeatable() => {}
            Command::Edit(_) | Command::Add(..) | Command::Nudge(..) | Command::Feature(_) => {
                self.last = Some(command)
            }
            _ => {}
        }
    }
}
