//! A kiosk's profile, in which its operator says what visitors get.

use maquette_scene::Workspace;
use serde::Deserialize;

/// The names of the fields are in users' files: add to them, and never change one.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    /// The heading of the attract screen.
    pub title: String,
    /// The line under it, which says how to begin.
    pub invitation: String,
    /// The command that makes a visitor's document, or a file or a sample to open. If it is empty,
    /// visitors get the start screen.
    pub start: String,
    /// The kinds of document that can be opened. If it is empty, all can.
    pub workspaces: Vec<Workspace>,
    /// The commands that enter the modes which visitors can choose among.
    pub modes: Vec<String>,
    /// The commands that get a button on the rail, each with the word that it shows.
    pub tools: Vec<(String, String)>,
    /// Any other commands that keys, menus and panels may run. A name that ends in `*` stands for
    /// all that start like it.
    pub commands: Vec<String>,
    /// The titles of the panels that visitors can open. The first starts open.
    pub panels: Vec<String>,
    /// The titles of the inspector's sections that are shown. If it is empty, all are.
    pub sections: Vec<String>,
}
