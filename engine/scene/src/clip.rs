//! Animations and named poses.
//!
//! A clip keeps no pose of its own: playing one writes the nodes' transforms, through their joints.

mod channel;
mod keys;
mod tracing;
mod track;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::{
    channel::Channel,
    keys::{Easing, Key, Keys},
    track::Track,
};
use crate::{Address, Document, EditError, NodeId, Resource, ResourceId, Transaction};

/// An animation or, if it takes no time, a named pose.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// What it is played by.
    pub name: String,
    /// All that it moves.
    pub tracks: Vec<Track>,
    /// The moments that a game is told of, in order of time.
    pub events: Vec<ClipEvent>,
    /// Whether a game plays it over and over.
    pub loops: bool,
    /// The frames in a second. Keys are put on frames, and a sprite sheet has a picture of each.
    pub frame_rate: u16,
    /// Whether it was made or changed in this editor. Exports follow the curves of such a clip with
    /// keys of their own, and pass the keys of any other through.
    pub is_edited: bool,
}

/// A named moment of a clip, such as a footstep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClipEvent {
    /// In seconds.
    pub time: f32,
    /// What the game knows it by.
    pub name: String,
}

impl Clip {
    /// The latest time that a key or an event can have, in seconds.
    pub const LONGEST: f32 = 1e6;
    /// The frame rate that a clip starts with.
    pub const USUAL_FRAME_RATE: u16 = 30;
    /// The highest frame rate that a clip can have.
    pub const HIGHEST_FRAME_RATE: u16 = 240;

    /// A clip that has nothing but tracks, at the [frame rate that they suggest](Self::likely_frame_rate).
    pub fn new(name: impl Into<String>, tracks: Vec<Track>) -> Self {
        let clip = Self {
            name: name.into(),
            tracks,
            events: Vec::new(),
            loops: false,
            frame_rate: Self::USUAL_FRAME_RATE,
            is_edited: false,
        };
        Self {
            frame_rate: clip.likely_frame_rate(),
            ..clip
        }
    }

    /// The first of the common frame rates at which all its keys lie on frames, or else the usual one.
    pub fn likely_frame_rate(&self) -> u16 {
        let fits = |&rate: &u16| {
            let rate = f32::from(rate);
            self.tracks
                .iter()
                .flat_map(Track::times)
                .all(|time| (time - (time * rate).round() / rate).abs() <= Key::SAME_TIME)
        };
        [Self::USUAL_FRAME_RATE, 24, 25, 60, 50, 32, 48, 120]
            .into_iter()
            .find(fits)
            .unwrap_or(Self::USUAL_FRAME_RATE)
    }

    /// The joints at these addresses, as they stand now.
    pub fn of_pose(name: &str, document: &Document, joints: &[Address]) -> Self {
        let tracks = joints.iter().flat_map(|target| {
            [Channel::Position, Channel::Rotation]
                .into_iter()
                .filter_map(|channel| {
                    let key = Key::new(0.0, channel.read(document, target)?, Easing::Linear);
                    Some(Track::new(target.clone(), channel, [key]))
                })
        });
        Self::new(name, tracks.collect())
    }

    /// The same clip with other tracks.
    pub fn with_tracks(&self, tracks: Vec<Track>) -> Self {
        Self {
            tracks,
            ..self.clone()
        }
    }

    /// The same clip for another instance of the file whose parts it moves.
    pub fn moved_to(&self, instance: NodeId) -> Self {
        let moved = |track: &Track| {
            Some(Track {
                target: Address::from(instance).join(&track.target.within_outermost()?),
                ..track.clone()
            })
        };
        self.with_tracks(self.tracks.iter().filter_map(moved).collect())
    }

    /// The time of its last key or event, in seconds.
    pub fn duration(&self) -> f32 {
        let keys = self
            .tracks
            .iter()
            .filter_map(|track| Some(track.keys.last()?.time));
        keys.chain(self.events.last().map(|event| event.time))
            .fold(0.0, f32::max)
    }

    /// Whether it is a named pose. An animation that has only just been started is not.
    pub fn is_pose(&self) -> bool {
        !self.is_edited && self.duration() == 0.0
    }

    /// The time of a frame, in seconds.
    pub fn time_of(&self, frame: f32) -> f32 {
        frame / f32::from(self.frame_rate)
    }

    /// The frame at a time. It has a fraction if the time is between two.
    pub fn frame_at(&self, time: f32) -> f32 {
        time * f32::from(self.frame_rate)
    }

    /// The track that moves one channel of a node. Of several, the last is the one that shows.
    pub fn track(&self, target: &Address, channel: &Channel) -> Option<&Track> {
        self.tracks
            .iter()
            .rfind(|track| track.moves(target, channel))
    }

    /// Checks what playing it relies on.
    pub fn check(&self) -> Result<(), &'static str> {
        self.check_changes_since(None)
    }

    /// Like [`check`](Self::check), but it takes the keys that it shares with a valid earlier version to be right.
    pub fn check_changes_since(&self, earlier: Option<&Self>) -> Result<(), &'static str> {
        if !(1..=Self::HIGHEST_FRAME_RATE).contains(&self.frame_rate) {
            Err("its frame rate must be from 1 to 240")
        } else if !are_in_order(self.events.iter().map(|event| event.time)) {
            Err("its events need times that start at zero or later and never fall")
        } else {
            let mut earlier = earlier.into_iter().flat_map(|clip| &clip.tracks);
            self.tracks
                .iter()
                .try_for_each(|track| track.check_changes_since(earlier.next()))
        }
    }

    /// Roughly the memory that it shares with no other clip.
    pub(crate) fn bytes(&self) -> usize {
        let of_track = |track: &Track| size_of::<Track>() + track.keys.unshared_bytes();
        self.tracks.iter().map(of_track).sum()
    }
}

impl Document {
    /// The document's own clips and poses.
    pub fn clips(&self) -> impl Iterator<Item = (ResourceId, &Arc<Clip>)> {
        self.resources()
            .filter_map(|(id, _)| Some((id, self.clip(id)?)))
    }

    /// The clip or pose with an id.
    pub fn clip(&self, id: ResourceId) -> Option<&Arc<Clip>> {
        match self.resource(id)? {
            Resource::Clip(clip) => Some(clip),
            _ => None,
        }
    }

    /// The clips and poses of the file that an instance links to or, given the root, of this one.
    pub fn clips_of(&self, holder: &Address) -> impl Iterator<Item = &Arc<Clip>> + use<'_> {
        let clips = self.file_of(holder).into_iter().flat_map(Self::clips);
        clips.map(|(_, clip)| clip)
    }
}

impl Transaction<'_> {
    /// Puts nodes where one of the [clips of `holder`](Document::clips_of) has them at a time.
    pub fn play(&mut self, holder: &Address, clip: &Clip, time: f32) -> Result<(), EditError> {
        let is_pose = clip.is_pose();
        for tracks in clip.tracks.chunk_by(|a, b| a.target == b.target) {
            let address = holder.join(&tracks[0].target);
            if self.resolve(&address).is_none() {
                continue;
            }
            let stays = is_pose && self.stays_when_posed(&address);
            let tracks = tracks
                .iter()
                .filter(|track| !(stays && track.channel == Channel::Position));
            self.posing(|tx| {
                tx.edit(&address, |node| {
                    tracks.for_each(|track| track.channel.write(track.value_at(time), node));
                })
            })?;
        }
        Ok(())
    }

    /// Plays several clips together, in the order that [`Document::all_clips`] gives them. One that
    /// has a key which no node can take, such as one far out of range, is played as far as that key's track.
    pub fn play_all(&mut self, clips: &[(Address, Arc<Clip>)], time: f32) {
        for (holder, clip) in clips.iter().rev() {
            _ = self.play(holder, clip, time);
        }
    }
}

fn are_in_order(mut times: impl Iterator<Item = f32>) -> bool {
    let later = |earlier: f32, time: f32| (earlier..=Clip::LONGEST).contains(&time).then_some(time);
    times.try_fold(0.0, later).is_some()
}
