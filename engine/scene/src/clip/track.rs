//! The value of one channel at any time.

use std::sync::Arc;

use glam::Vec4;

use super::{Channel, Easing, Key, Keys, are_in_order, channel::unit};
use crate::Address;

/// One channel of one node, over time.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// Within the clip's own file. A track whose node has gone does nothing.
    pub target: Address,
    /// What it moves.
    pub channel: Channel,
    /// A track in a document has at least one.
    pub keys: Keys,
}

impl Track {
    /// The keys must come in order of time.
    pub fn new(target: Address, channel: Channel, keys: impl IntoIterator<Item = Key>) -> Self {
        Self {
            target,
            channel,
            keys: keys.into_iter().collect(),
        }
    }

    /// A track of one easing, from lists as glTF has them. There is one value for each time or, if the easing
    /// is [cubic](Easing::Cubic), three: the slope in, the value and the slope out.
    pub fn from_lists(
        target: Address,
        channel: Channel,
        easing: Easing,
        times: &[f32],
        values: &[Vec4],
    ) -> Result<Self, &'static str> {
        let per_time = if easing == Easing::Cubic { 3 } else { 1 };
        if !times.is_empty() && values.len() != per_time * times.len() {
            return Err("a track needs one key for each time, or three if it is cubic");
        }
        let key = |(&time, values): (&f32, &[Vec4])| match *values {
            [slope_in, value, slope_out] => Key {
                slopes: Some(Arc::new([slope_in, slope_out])),
                ..Key::new(time, value, easing)
            },
            _ => Key::new(time, values[0], easing),
        };
        let track = Self::new(
            target,
            channel,
            times.iter().zip(values.chunks(per_time)).map(key),
        );
        track.check().map(|()| track)
    }

    /// The list of values that [`from_lists`](Self::from_lists) takes for this easing.
    pub fn listed_values(&self, easing: Easing) -> Vec<Vec4> {
        let with_slopes = |key: &Key| {
            let [slope_in, slope_out] = self.slopes_of(key);
            [slope_in, key.value, slope_out]
        };
        match easing {
            Easing::Cubic => self.keys.iter().flat_map(with_slopes).collect(),
            _ => self.keys.iter().map(|key| key.value).collect(),
        }
    }

    /// The times of its keys.
    pub fn times(&self) -> impl Iterator<Item = f32> {
        self.keys.iter().map(|key| key.time)
    }

    /// The easing of its keys, if they all have the same.
    pub fn easing(&self) -> Option<Easing> {
        let first = self.keys.first()?.easing;
        self.keys
            .iter()
            .all(|key| key.easing == first)
            .then_some(first)
    }

    /// Whether it is for this channel of this node.
    pub fn moves(&self, target: &Address, channel: &Channel) -> bool {
        self.target == *target && self.channel == *channel
    }

    /// The same track, with each key changed. Their order must stay.
    pub fn mapped(&self, change: impl FnMut(&Key) -> Key) -> Self {
        Self {
            keys: self.keys.iter().map(change).collect(),
            ..self.clone()
        }
    }

    /// Its value at a time. Beyond its ends, a track holds still.
    pub fn value_at(&self, time: f32) -> Vec4 {
        let value = match (
            self.keys.back_from(time).next(),
            self.keys.after(time).next(),
        ) {
            (Some(last), Some(next)) if time > last.time => self.between(last, next, time),
            (last, next) => last.or(next).map_or(Vec4::ZERO, |key| key.value),
        };
        match self.channel {
            Channel::Rotation => unit(value).into(),
            _ => value,
        }
    }

    /// The slopes in and out of one of its keys, whether they were set or are automatic.
    pub fn slopes_of(&self, key: &Key) -> [Vec4; 2] {
        if let Some(slopes) = &key.slopes {
            return **slopes;
        }
        let before = self.keys.back_from(key.time.next_down()).next();
        let Some((before, after)) = before.zip(self.keys.after(key.time).next()) else {
            return [Vec4::ZERO; 2];
        };
        let [from, to] =
            [before, after].map(|it| it.value * self.channel.sign_towards(it.value, key.value));
        let rise_in = (key.value - from) / (key.time - before.time);
        let rise_out = (to - key.value) / (after.time - key.time);
        // A cubic stays between two keys while its slopes are at most three times their chord's.
        let steepest = 3.0 * rise_in.abs().min(rise_out.abs());
        let through = ((to - from) / (after.time - before.time))
            .min(steepest)
            .max(-steepest);
        [Vec4::select((rise_in * rise_out).cmpgt(Vec4::ZERO), through, Vec4::ZERO); 2]
    }

    /// Checks what playing it relies on.
    pub fn check(&self) -> Result<(), &'static str> {
        self.check_changes_since(None)
    }

    pub(super) fn check_changes_since(&self, earlier: Option<&Self>) -> Result<(), &'static str> {
        let is_finite = |key: &Key| {
            key.value.is_finite()
                && key
                    .slopes
                    .iter()
                    .flat_map(|slopes| **slopes)
                    .all(Vec4::is_finite)
        };
        let changed = self.keys.not_shared_with(earlier.map(|track| &track.keys));
        if self.keys.is_empty() || !are_in_order(changed.iter().map(|key| key.time)) {
            Err("a track needs times that start at zero or later and never fall")
        } else if !changed.into_iter().all(is_finite) {
            Err("a track's keys must be finite numbers")
        } else {
            Ok(())
        }
    }

    fn between(&self, last: &Key, next: &Key, time: f32) -> Vec4 {
        let span = next.time - last.time;
        let along = (time - last.time) / span;
        match (last.easing, &self.channel) {
            (Easing::Step, _) => last.value,
            (Easing::Linear, Channel::Rotation) => {
                unit(last.value).slerp(unit(next.value), along).into()
            }
            (Easing::Linear, _) => last.value.lerp(next.value, along),
            (Easing::Bezier | Easing::Cubic, channel) => {
                let sign = match [last.easing, next.easing] {
                    [Easing::Cubic, Easing::Cubic] => 1.0,
                    _ => channel.sign_towards(next.value, last.value),
                };
                let (rise, left) = (along * along * (3.0 - 2.0 * along), 1.0 - along);
                last.value.lerp(next.value * sign, rise)
                    + self.slopes_of(last)[1] * (span * along * left * left)
                    - self.slopes_of(next)[0] * (sign * span * along * along * left)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;

    fn track(easing: Easing, times: &[f32], values: &[f32]) -> Track {
        let values = Vec::from_iter(values.iter().map(|&x| Vec4::X * x));
        Track::from_lists(Address::root(), Channel::Position, easing, times, &values).unwrap()
    }

    #[test]
    fn each_easing_goes_between_its_keys_and_holds_beyond_them() {
        let at = |easing, values: &[f32]| {
            [0.0, 1.5, 3.0, 9.0].map(|time| track(easing, &[1.0, 3.0], values).value_at(time).x)
        };
        assert_eq!(at(Easing::Step, &[2.0, 6.0]), [2.0, 2.0, 6.0, 6.0]);
        assert_eq!(at(Easing::Linear, &[2.0, 6.0]), [2.0, 3.0, 6.0, 6.0]);
        assert_eq!(at(Easing::Bezier, &[2.0, 6.0]), [2.0, 2.625, 6.0, 6.0]);
        // With the slopes of the straight line, a cubic is that line.
        assert_eq!(
            at(Easing::Cubic, &[0.0, 2.0, 2.0, 2.0, 6.0, 0.0]),
            [2.0, 3.0, 6.0, 6.0]
        );
    }

    #[test]
    fn automatic_slopes_never_overshoot() {
        let track = track(
            Easing::Bezier,
            &[0.0, 0.1, 2.0, 3.0],
            &[0.0, 0.99, 1.0, 0.0],
        );
        let values = Vec::from_iter((0..=200).map(|step| track.value_at(step as f32 / 100.0).x));
        assert!(values.is_sorted_by(|a, b| *a <= b + 1e-6) && values[200] == 1.0);
    }

    #[test]
    fn a_bezier_rotation_goes_the_short_way_round() {
        let keys = [(0.0, Quat::IDENTITY), (1.0, -Quat::from_rotation_z(1.0))];
        let keys = keys.map(|(time, turn)| Key::new(time, turn.into(), Easing::Bezier));
        let halfway = Track::new(Address::root(), Channel::Rotation, keys).value_at(0.5);
        assert!(halfway.abs_diff_eq(Quat::from_rotation_z(0.5).into(), 1e-6));
    }
}
