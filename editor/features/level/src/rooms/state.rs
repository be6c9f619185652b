//! What is in hand in Layout mode, and what that mode is showing.

use std::{collections::BTreeSet, sync::Arc};

use glam::{Affine3A, Vec2};
use maquette_scene::{NodeId, Version};
use maquette_workbench::tab::Tab;

use crate::{
    mode::RoomMode,
    rooms::{contents::RoomContents, display::Shown, piece::Piece},
};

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
