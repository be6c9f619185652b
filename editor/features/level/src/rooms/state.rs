//! What is in hand in Layout mode, and what that mode is showing.

use crate::mode::RoomMode;
use crate::rooms::contents::RoomContents;
use crate::rooms::display::Shown;
use crate::rooms::piece::Piece;
use glam::Affine3A;
use glam::Vec2;
use maquette_scene::NodeId;
use maquette_scene::Version;
use maquette_workbench::tab::Tab;
use std::collections::BTreeSet;
use std::sync::Arc;


/// What a tab remembers while its rooms are laid out.
#[derive(Default)]
pub struct RoomModeState {
    /// What stands in the rooms that the open step may move, as it was when that opened.
    pub contents: RoomContents,
    pub held: Option<Held>,
    /// The quarter turns given to what is held. A wheel may give fractions of one.
    pub(super) turns: f32,
    pub(super) is_flipped: bool,
    /// Where a card of the kit has been dragged to.
    pub(super) carried_to: Option<Vec2>,
    /// Whether the Visibility page draws only what the selected room sees.
    pub previews: bool,
    pub shown: Shown,
    /// The rooms that were last cut, each by its place, with those that it saw.
    pub cut: Vec<(Affine3A, BTreeSet<NodeId>)>,
    /// The state that Generate Layout last left, and the nodes that it added.
    pub(super) generated: Option<(Version, Vec<NodeId>)>,
}

/// What a click in the viewport would place.
#[derive(Clone, Debug, PartialEq)]
pub enum Held {
    Piece(Arc<Piece>),
    Entry,
}

/// What a click would place. Nothing is held outside Layout mode.
pub fn held(tab: &Tab) -> Option<&Held> {
    tab.state::<RoomModeState>()
        .held
        .as_ref()
        .filter(|_| tab.tooling.mode.is::<RoomMode>())
}
