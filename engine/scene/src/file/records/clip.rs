//! Tracks, as a file holds them.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::is_default;
use crate::{Address, Channel, Easing, Key, Track};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Track", deny_unknown_fields)]
pub struct TrackRecord {
    target: Address,
    #[serde(default, skip_serializing_if = "is_default")]
    easing: Easing,
    /// The easing of each key, if they differ.
    #[serde(default, skip_serializing_if = "is_default")]
    easings: Vec<Easing>,
    times: Vec<f32>,
    keys: Values,
    /// The index of each key whose slopes were set, and those slopes. A cubic track has them among its keys.
    #[serde(default, skip_serializing_if = "is_default")]
    slopes: Vec<(usize, Vec4, Vec4)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Keys")]
enum Values {
    Position(Vec<Vec3>),
    Rotation(Vec<Vec4>),
    Scale(Vec<Vec3>),
    Morph { name: String, weights: Vec<f32> },
    Opacity(Vec<f32>),
    LightColor(Vec<Vec3>),
    LightStrength(Vec<f32>),
}

impl TrackRecord {
    pub fn new(track: &Track) -> Self {
        let easing = track.easing().unwrap_or_default();
        let easings = track.keys.iter().map(|key| key.easing);
        let slopes = (track.keys.iter().enumerate()).filter_map(|(index, key)| {
            let [slope_in, slope_out] = **key.slopes.as_ref()?;
            (easing != Easing::Cubic).then_some((index, slope_in, slope_out))
        });
        Self {
            target: track.target.clone(),
            easing,
            easings: if track.easing().is_some() {
                Vec::new()
            } else {
                easings.collect()
            },
            times: track.times().collect(),
            keys: Values::new(&track.channel, track.listed_values(easing)),
            slopes: slopes.collect(),
        }
    }

    pub fn into_track(self) -> Result<Track, &'static str> {
        let (channel, values) = self.keys.into_parts();
        let track = Track::from_lists(self.target, channel, self.easing, &self.times, &values)?;
        if !self.easings.is_empty() && self.easings.len() != self.times.len() {
            return Err("a track's `easings` need one entry for each time");
        }
        let mut keys: Vec<Key> = track.keys.iter().cloned().collect();
        keys.iter_mut()
            .zip(self.easings)
            .for_each(|(key, easing)| key.easing = easing);
        for (index, slope_in, slope_out) in self.slopes {
            let key = keys
                .get_mut(index)
                .ok_or("a track's `slopes` name a key that it does not have")?;
            key.slopes = Some(Arc::new([slope_in, slope_out]));
        }
        Ok(Track::new(track.target, track.channel, keys))
    }
}

impl Values {
    fn new(channel: &Channel, values: Vec<Vec4>) -> Self {
        let vectors = || values.iter().map(|value| value.truncate()).collect();
        let numbers = || values.iter().map(|value| value.x).collect();
        match channel {
            Channel::Position => Self::Position(vectors()),
            Channel::Rotation => Self::Rotation(values),
            Channel::Scale => Self::Scale(vectors()),
            Channel::Morph(name) => Self::Morph {
                name: name.clone(),
                weights: numbers(),
            },
            Channel::Opacity => Self::Opacity(numbers()),
            Channel::LightColor => Self::LightColor(vectors()),
            Channel::LightStrength => Self::LightStrength(numbers()),
        }
    }

    fn into_parts(self) -> (Channel, Vec<Vec4>) {
        let vectors = |list: Vec<Vec3>| list.into_iter().map(|it| it.extend(0.0)).collect();
        let numbers = |list: Vec<f32>| list.into_iter().map(|it| Vec4::ZERO.with_x(it)).collect();
        match self {
            Self::Position(list) => (Channel::Position, vectors(list)),
            Self::Rotation(list) => (Channel::Rotation, list),
            Self::Scale(list) => (Channel::Scale, vectors(list)),
            Self::Morph { name, weights } => (Channel::Morph(name), numbers(weights)),
            Self::Opacity(list) => (Channel::Opacity, numbers(list)),
            Self::LightColor(list) => (Channel::LightColor, vectors(list)),
            Self::LightStrength(list) => (Channel::LightStrength, numbers(list)),
        }
    }
}
