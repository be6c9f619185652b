//! Transforms and morph weights over time.
//!
//! A clip keeps no pose of its own: playing one writes the nodes' transforms, through their joints.

use std::{
    ops::{Add, Mul},
    sync::Arc,
};

use glam::{Quat, Vec3, Vec4};
use maquette_geom::Transform;
use serde::{Deserialize, Serialize};

use crate::{Address, Document, EditError, Kind, NodeId, Resource, Transaction};

/// An animation or, if it takes no time, a named pose.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// What it is played by.
    pub name: String,
    /// All that it moves.
    pub tracks: Vec<Track>,
}

/// One part of one node's transform, or one of its morph weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// Within the clip's own file. A track whose node has gone does nothing.
    pub target: Address,
    /// What happens between keys.
    pub easing: Easing,
    /// In seconds, from zero or later, never falling.
    pub times: Vec<f32>,
    /// The values.
    pub keys: Keys,
}

/// One to a time or, in a [cubic](Easing::Cubic) track, three: the slope in, the value and the
/// slope out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Keys {
    /// Places in the parent.
    Position(Vec<Vec3>),
    /// Turns in the parent.
    Rotation(Vec<Quat>),
    /// Scales.
    Scale(Vec<Vec3>),
    /// The weights of a morph target.
    Morph {
        /// The target's name.
        name: String,
        /// Its weights.
        weights: Vec<f32>,
    },
}

/// How a track goes from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Easing {
    /// It holds each key until the next.
    Step,
    /// It goes at an even pace.
    #[default]
    Linear,
    /// It follows a Hermite spline.
    Cubic,
}

impl Clip {
    /// The joints at these addresses, as they stand now.
    pub fn of_pose(name: &str, document: &Document, joints: &[Address]) -> Self {
        let tracks = joints.iter().filter_map(|target| {
            let Transform {
                translation,
                rotation,
                ..
            } = document.resolve(target)?.transform;
            let keys = [
                Keys::Position(vec![translation]),
                Keys::Rotation(vec![rotation]),
            ];
            Some(keys.map(|keys| Track {
                target: target.clone(),
                easing: Easing::Linear,
                times: vec![0.0],
                keys,
            }))
        });
        Self {
            name: name.to_owned(),
            tracks: tracks.flatten().collect(),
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
        Self {
            name: self.name.clone(),
            tracks: self.tracks.iter().filter_map(moved).collect(),
        }
    }

    /// In seconds.
    pub fn duration(&self) -> f32 {
        let ends = self.tracks.iter().filter_map(|track| track.times.last());
        ends.fold(0.0, |longest, &end| end.max(longest))
    }

    /// Whether it takes no time.
    pub fn is_pose(&self) -> bool {
        self.duration() == 0.0
    }

    /// Checks what playing it relies on.
    pub fn check(&self) -> Result<(), &'static str> {
        self.tracks.iter().try_for_each(Track::check)
    }

    pub(crate) fn bytes(&self) -> usize {
        let of_track = |track: &Track| size_of::<Track>() + track.times.len() * 20;
        self.tracks.iter().map(of_track).sum()
    }
}

impl Track {
    /// Writes this track's part of a transform. Beyond its ends, a track holds still.
    pub fn apply(&self, time: f32, transform: &mut Transform) {
        match &self.keys {
            Keys::Position(keys) => {
                transform.translation = self.sample(time, |key| keys[key], Vec3::lerp)
            }
            Keys::Rotation(keys) => {
                let unit = |key: Vec4| Quat::from_vec4(key.normalize_or(Vec4::W));
                let slerp = |from, to, along| unit(from).slerp(unit(to), along).into();
                transform.rotation = unit(self.sample(time, |key| Vec4::from(keys[key]), slerp));
            }
            Keys::Scale(keys) => {
                // Clips hide things by scaling them to nothing, which a transform cannot do.
                let scale = self.sample(time, |key| keys[key], Vec3::lerp);
                transform.scale = scale.abs().max(Vec3::splat(1e-6)).copysign(scale);
            }
            Keys::Morph { .. } => {}
        }
    }

    /// The name and the weight of the morph target that this track moves, if it moves one.
    pub fn morph_at(&self, time: f32) -> Option<(&str, f32)> {
        let Keys::Morph { name, weights } = &self.keys else {
            return None;
        };
        Some((
            name,
            self.sample(time, |key| weights[key], glam::FloatExt::lerp),
        ))
    }

    fn sample<T>(&self, time: f32, key: impl Fn(usize) -> T, mix: impl Fn(T, T, f32) -> T) -> T
    where
        T: Add<Output = T> + Mul<f32, Output = T>,
    {
        let value = |index| {
            key(if self.easing == Easing::Cubic {
                3 * index + 1
            } else {
                index
            })
        };
        let next = self.times.partition_point(|&at| at <= time);
        let last = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return value(last);
        }
        let span = self.times[next] - self.times[last];
        let along = (time - self.times[last]) / span;
        match self.easing {
            Easing::Step => value(last),
            Easing::Linear => mix(value(last), value(next), along),
            Easing::Cubic => {
                let (rise, left) = (along * along * (3.0 - 2.0 * along), 1.0 - along);
                value(last) * (1.0 - rise)
                    + value(next) * rise
                    + key(3 * last + 2) * (span * along * left * left)
                    + key(3 * next) * (-span * along * along * left)
            }
        }
    }

    fn check(&self) -> Result<(), &'static str> {
        let (count, is_finite) = match &self.keys {
            Keys::Position(keys) | Keys::Scale(keys) => {
                (keys.len(), keys.iter().all(|key| key.is_finite()))
            }
            Keys::Rotation(keys) => (keys.len(), keys.iter().all(|key| key.is_finite())),
            Keys::Morph { weights, .. } => {
                (weights.len(), weights.iter().all(|key| key.is_finite()))
            }
        };
        let keys_per_time = if self.easing == Easing::Cubic { 3 } else { 1 };
        let in_order =
            self.times.is_sorted() && self.times.iter().all(|time| (0.0..=1e6).contains(time));
        if self.times.is_empty() || !in_order {
            Err("a track needs times that start at zero or later and never fall")
        } else if count != keys_per_time * self.times.len() {
            Err("a track needs one key for each time, or three if it is cubic")
        } else if !is_finite {
            Err("a track's keys must be finite numbers")
        } else {
            Ok(())
        }
    }
}

impl Document {
    /// The clips and poses of the file that an instance links to or, given the root, of this one.
    pub fn clips_of(&self, holder: &Address) -> impl Iterator<Item = &Arc<Clip>> + use<'_> {
        let resources = self.file_of(holder).into_iter().flat_map(Self::resources);
        resources.filter_map(|(_, resource)| match resource {
            Resource::Clip(clip) => Some(clip),
            _ => None,
        })
    }
}

impl Transaction<'_> {
    /// Puts nodes where one of the [clips of `holder`](Document::clips_of) has them at a time.
    pub fn play(&mut self, holder: &Address, clip: &Clip, time: f32) -> Result<(), EditError> {
        for tracks in clip.tracks.chunk_by(|a, b| a.target == b.target) {
            let address = holder.join(&tracks[0].target);
            let Some(node) = self.resolve(&address) else {
                continue;
            };
            let mut transform = node.transform;
            tracks
                .iter()
                .for_each(|track| track.apply(time, &mut transform));
            // Where a skeleton stands is no part of its pose.
            if clip.is_pose()
                && self.is_root_joint(&address)
                && let Kind::Joint(joint) = &node.kind
                && !joint.slides()
            {
                transform.translation = node.transform.translation;
            }
            self.pose(&address, transform)?;
            for (name, weight) in tracks.iter().filter_map(|track| track.morph_at(time)) {
                self.set_morph_weight(&address, name, weight.into())?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn x_at(easing: Easing, keys: &[f32], time: f32) -> f32 {
        let keys = Keys::Position(keys.iter().map(|&x| Vec3::X * x).collect());
        let track = Track {
            target: Address::root(),
            easing,
            times: vec![1.0, 3.0],
            keys,
        };
        track.check().unwrap();
        let mut transform = Transform::IDENTITY;
        track.apply(time, &mut transform);
        transform.translation.x
    }

    #[test]
    fn each_easing_goes_between_its_keys_and_holds_beyond_them() {
        let at = |easing, keys: &[f32]| [0.0, 1.5, 3.0, 9.0].map(|time| x_at(easing, keys, time));
        assert_eq!(at(Easing::Step, &[2.0, 6.0]), [2.0, 2.0, 6.0, 6.0]);
        assert_eq!(at(Easing::Linear, &[2.0, 6.0]), [2.0, 3.0, 6.0, 6.0]);
        // With the slopes of the straight line, a cubic is that line.
        assert_eq!(
            at(Easing::Cubic, &[0.0, 2.0, 2.0, 2.0, 6.0, 0.0]),
            [2.0, 3.0, 6.0, 6.0]
        );
    }
}
