//! Guided tours and the manual's pages, as features register them. The shell shows both.

use glam::Vec3;
use serde::Deserialize;

use crate::{registry::Registry, tab::Tab};

/// A lesson that is taken in the editor itself.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tour {
    pub title: String,
    /// The command that makes the document to practise on, or a sample to open.
    pub start: String,
    /// What each step says, and what the user is to do.
    pub steps: Vec<(String, Task)>,
}

/// What a step of a tour points at, and waits for.
#[derive(Debug, Deserialize)]
pub enum Task {
    /// Running the command of this name. The tour points at its button, or the way to it through the menus.
    Command(String),
    /// The same, for a command whose button has this label in place of its title.
    Button(String, String),
    /// A click on the control that has this label.
    Control(String),
    /// The same, or anything else that runs the command which a script gives by this name and argument.
    ControlFor(String, String, String),
    /// A click at a point of the world, or any other that changes the document or the selection.
    Click(Vec3),
    /// A drag between two points of the world, or any other that changes the document.
    Drag(Vec3, Vec3),
    /// Reading what the step says.
    Read,
}

/// A page of the manual.
pub struct ManualPage {
    /// The name of its file without `.md`, which is how other pages link to it.
    pub name: &'static str,
    pub markdown: &'static str,
    /// Whether it is about what a tab is showing. Help opens the first page that is.
    pub is_about: fn(&Tab) -> bool,
}

impl Registry {
    /// Adds a tour, given as RON, to the Help menu and the start screen. Panics if it is not valid.
    pub fn tour(&mut self, text: &str) {
        self.add(ron::from_str::<Tour>(text).expect("a built-in tour is valid"));
    }
}
