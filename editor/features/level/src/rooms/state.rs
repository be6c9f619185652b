//! The state of Layout mode on rooms: what a click would place, and what the mode is showing.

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
    /// The contents of the rooms that the open step may move, as they were when it opened.
    pub contents: RoomContents,
    pub held: Option<Held>,
    /// The quarter turns given to what is held. A wheel may give fractions of one.
    pub(super) turns: f32,
    /// Whether what is held is mirrored. Picking up anything else ends that.
    pub is_flipped: bool,
    /// Where a card of the kit has been dragged to.
    pub(super) carried_to: Option<Vec2>,
    /// Whether the viewport draws only what the selected room sees, while the Visibility panel is
    /// shown.
    pub previews: bool,
    pub shown: Shown,
    /// The world transform of each room that was last cut, with the rooms that it saw.
    pub cut: Vec<(Affine3A, BTreeSet<NodeId>)>,
    /// The version of the document that Generate Layout last left, and the nodes that it added.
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
