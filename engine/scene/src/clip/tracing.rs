//! Following any motion with linear keys.
//!
//! Other programs know no joint limits, and do not agree on what lies between two keys: Blender
//! ignores glTF's slopes, and blends the four numbers of a rotation one by one. Keys that are close
//! enough together play alike in all of them.

use glam::Vec4;

use super::{Channel, Clip, Easing, Key, Track, channel::unit};
use crate::{Address, Joint};

/// How far a traced value may stray: a tenth of a millimetre, or a hundredth of a degree.
const TOLERANCE: f32 = 1e-4;
/// How long a jump takes, in seconds. Blender merges keys that are much closer.
const JUMP: f32 = 1e-3;
/// How many times the stretch between two given times may be halved.
const DEEPEST: u32 = 10;

impl Track {
    /// A linear track that follows `value_at`. It has a key at each of `times`, which must be in order
    /// and include every jump, and as many between them as it needs.
    pub fn traced(
        target: Address,
        channel: Channel,
        times: impl IntoIterator<Item = f32>,
        value_at: impl Fn(f32) -> Vec4,
    ) -> Self {
        let mut tracer = Tracer {
            channel: &channel,
            value_at: &value_at,
            keys: Vec::new(),
        };
        for time in times {
            let Some(last) = tracer.keys.last().map(|key| key.time) else {
                tracer.push(time);
                continue;
            };
            let jumps = !is_near(&channel, value_at(time.next_down()), value_at(time));
            if jumps && time - last > 2.0 * JUMP {
                tracer.reach(time - JUMP, DEEPEST);
                tracer.push(time);
            } else if time > last {
                tracer.reach(time, DEEPEST);
            }
        }
        let keys = tracer.keys;
        Self::new(target, channel, keys)
    }

    /// The track as it plays on a node that has this joint or none, with only linear keys or only steps.
    pub fn straightened(&self, joint: Option<&Joint>) -> Self {
        match self.easing() {
            Some(Easing::Step) => self.held(joint),
            _ => Self::traced(
                self.target.clone(),
                self.channel.clone(),
                self.times(),
                |time| self.channel.allowed(self.value_at(time), joint),
            ),
        }
    }

    fn held(&self, joint: Option<&Joint>) -> Self {
        self.mapped(|key| {
            // Clamping also rounds, which must not change a key that is within its limits.
            let allowed = self.channel.allowed(key.value, joint);
            let is_within = self.channel.distance(allowed, key.value) <= 0.1 * TOLERANCE;
            Key {
                value: if is_within { key.value } else { allowed },
                ..key.clone()
            }
        })
    }
}

impl Clip {
    /// One of its tracks as another program should get it, with one easing that is not
    /// [`Easing::Bezier`]. It keeps its keys unless the clip has been edited, or a limit bites between two.
    pub fn exported(&self, track: &Track, joint: Option<&Joint>) -> Track {
        let (held, channel) = (track.held(joint), &track.channel);
        let plays_alike = |time| {
            is_near(
                channel,
                held.value_at(time),
                channel.allowed(track.value_at(time), joint),
            )
        };
        let mut spans = track.times().zip(track.times().skip(1));
        let keeps_keys = !self.is_edited
            && track
                .easing()
                .is_some_and(|easing| easing != Easing::Bezier)
            && spans.all(|(from, to)| probes(from, to).all(|(_, time)| plays_alike(time)));
        if keeps_keys {
            held
        } else {
            track.straightened(joint)
        }
    }
}

struct Tracer<'a> {
    channel: &'a Channel,
    value_at: &'a dyn Fn(f32) -> Vec4,
    keys: Vec<Key>,
}

impl Tracer<'_> {
    /// The value at a time, with the sign that is nearer to the last key's.
    fn value(&self, time: f32) -> Vec4 {
        let value = (self.value_at)(time);
        value
            * self
                .keys
                .last()
                .map_or(1.0, |last| self.channel.sign_towards(value, last.value))
    }

    fn push(&mut self, time: f32) {
        self.keys
            .push(Key::new(time, self.value(time), Easing::Linear));
    }

    /// Adds keys from the last one up to a time.
    fn reach(&mut self, time: f32, halvings: u32) {
        let (last, end) = (self.keys[self.keys.len() - 1].clone(), self.value(time));
        let is_straight = probes(last.time, time).all(|(along, at)| {
            let (wanted, blended) = (self.value(at), last.value.lerp(end, along));
            match self.channel {
                Channel::Rotation => [unit(blended), unit(last.value).slerp(unit(end), along)]
                    .into_iter()
                    .all(|turn| is_near(self.channel, turn.into(), wanted)),
                channel => is_near(channel, blended, wanted),
            }
        });
        let middle = last.time.midpoint(time);
        if is_straight || halvings == 0 || (middle - last.time).min(time - middle) < JUMP {
            self.push(time);
        } else {
            self.reach(middle, halvings - 1);
            self.reach(time, halvings - 1);
        }
    }
}

/// The times at which a stretch is tested, each with its share of the way along.
fn probes(from: f32, to: f32) -> impl Iterator<Item = (f32, f32)> {
    [0.2, 0.5, 0.8]
        .into_iter()
        .map(move |along| (along, from + (to - from) * along))
}

fn is_near(channel: &Channel, a: Vec4, b: Vec4) -> bool {
    channel.distance(a, b) <= TOLERANCE + 1e-6 * a.abs().max_element()
}
