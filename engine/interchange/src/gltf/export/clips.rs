//! Writes clips and poses as animations. Those of one name, in whatever instances, become one.

use std::collections::BTreeMap;

use maquette_geom::Transform;
use maquette_scene::{Address, Easing, Joint, Keys, Track};
use rustc_hash::FxHashMap;

use super::{
    layout::NodePlan,
    output::{Output, Usage},
};
use crate::gltf::{
    schema::{Animation, Channel, Curve, Interpolation, Target, append},
    space::{Axes, unit_rotation},
};

/// The track for each node and path, since an animation may have only one.
type Channels<'a> = BTreeMap<(usize, &'static str), &'a Track>;

pub fn write(layout: &NodePlan, output: &mut Output) {
    for ((name, _), channels) in merged(layout) {
        let mut animation = Animation {
            name: Some(name.to_owned()),
            ..Animation::default()
        };
        for ((node, path), track) in channels {
            let joint = layout.graph[layout.slots[node]].node.joint();
            animation.channels.push(Channel {
                sampler: append(&mut animation.samplers, curve(track, joint, output)),
                target: Target {
                    node: Some(node),
                    path: path.to_owned(),
                },
            });
        }
        output.root.animations.push(animation);
    }
}

/// The nodes that some clip moves.
pub fn targets(layout: &NodePlan) -> impl Iterator<Item = usize> {
    let channels = merged(layout).into_values().flat_map(Channels::into_keys);
    channels.map(|(node, _)| node)
}

/// By name, and then by a count that keeps the namesakes within one file apart.
fn merged<'a>(layout: &NodePlan<'a>) -> BTreeMap<(&'a str, usize), Channels<'a>> {
    let nodes = layout.slots.iter().map(|&slot| &layout.graph[slot]);
    let instances = nodes.filter(|placed| placed.node.linked_file().is_some());
    let holders = instances.map(|placed| placed.address.clone());
    let mut animations: BTreeMap<_, Channels> = BTreeMap::new();
    for holder in [Address::root()].into_iter().chain(holders) {
        let mut namesakes: FxHashMap<&str, usize> = FxHashMap::default();
        for clip in layout.document.clips_of(&holder) {
            let count = namesakes.entry(&clip.name).or_default();
            *count += 1;
            // An outer file wins over an inner one and, as in playing, a later track over an earlier.
            for track in clip.tracks.iter().rev() {
                let path = match track.keys {
                    Keys::Position(_) => "translation",
                    Keys::Rotation(_) => "rotation",
                    Keys::Scale(_) => "scale",
                    Keys::Morph { .. } => continue,
                };
                if let Some(node) = layout.find(&holder.join(&track.target)) {
                    let channels = animations.entry((&*clip.name, *count)).or_default();
                    channels.entry((node, path)).or_insert(track);
                }
            }
        }
    }
    animations
}

/// Other programs know no limits, so the keys are held to them here.
fn curve(track: &Track, joint: Option<&Joint>, output: &mut Output) -> Curve {
    let rest = joint.map_or(Transform::IDENTITY, Joint::rest);
    let allowed = |pose| joint.map_or(pose, |joint| joint.clamp(pose));
    let keys = match &track.keys {
        Keys::Position(keys) => {
            let held = |translation| {
                allowed(Transform {
                    translation,
                    ..rest
                })
                .translation
            };
            let keys = map_values(track, keys, held).into_iter();
            output.accessor(
                Usage::Other,
                keys.map(|key| Axes::Gltf.vector(key).to_array()),
            )
        }
        Keys::Rotation(keys) => {
            let held = |key| {
                let rotation = unit_rotation(key);
                let held = unit_rotation(allowed(Transform { rotation, ..rest }).rotation);
                // A cubic goes the long way round if a key changes its sign.
                if held.dot(rotation) < 0.0 {
                    -held
                } else {
                    held
                }
            };
            let keys = map_values(track, keys, held).into_iter();
            output.accessor(
                Usage::Other,
                keys.map(|key| Axes::Gltf.rotation(key).to_array()),
            )
        }
        Keys::Morph { .. } => unreachable!(),
        Keys::Scale(keys) => {
            let keys = map_values(track, keys, |key| key).into_iter();
            output.accessor(
                Usage::Other,
                keys.map(|key| Axes::Gltf.scale(key).to_array()),
            )
        }
    };
    // Two keys at one time make a jump, and glTF's times must rise.
    let mut earliest = 0.0_f32;
    let times = track.times.iter().map(|&time| {
        let time = time.max(earliest);
        earliest = time.next_up().max(f32::MIN_POSITIVE);
        [time]
    });
    Curve {
        input: output.accessor(Usage::Times, times),
        output: keys,
        interpolation: match track.easing {
            Easing::Step => Interpolation::Step,
            Easing::Cubic if track.times.len() > 1 => Interpolation::CubicSpline,
            Easing::Linear | Easing::Cubic => Interpolation::Linear,
        },
    }
}

/// Changes the keys that are not slopes. A cubic of one time, which glTF forbids, loses its slopes.
fn map_values<T: Copy>(track: &Track, keys: &[T], change: impl Fn(T) -> T) -> Vec<T> {
    match (track.easing, keys) {
        (Easing::Cubic, &[_, value, _]) => vec![change(value)],
        (Easing::Cubic, _) => (keys.as_chunks().0.iter())
            .flat_map(|&[slope_in, value, slope_out]| [slope_in, change(value), slope_out])
            .collect(),
        _ => keys.iter().copied().map(change).collect(),
    }
}
