//! Writes clips and poses as animations. Those of one name, in whatever instances, become one.

use std::collections::BTreeMap;

use maquette_geom::Transform;
use maquette_scene::{Address, Clip, Document, Easing, Graph, Joint, Keys, Slot, Track};
use rustc_hash::FxHashMap;

use super::{
    layout::NodePlan,
    morphs::Targets,
    output::{Output, Usage},
};
use crate::gltf::{
    kept::{KeptFile, Leftovers},
    schema::{Animation, Channel, Curve, Interpolation, Target, append},
    space::{Axes, unit_rotation},
};

/// The tracks of one animation, which may have only one for each node and path.
#[derive(Default)]
struct Channels<'a> {
    transforms: BTreeMap<(usize, &'static str), &'a Track>,
    /// By the node, and then by the morph target's name.
    morphs: BTreeMap<usize, FxHashMap<&'a str, &'a Track>>,
}

pub fn write(layout: &NodePlan, targets: &Targets, kept: &KeptFile, output: &mut Output) {
    for ((name, _), channels) in merged(layout, targets) {
        let Leftovers {
            mut extensions,
            extras,
        } = kept.animations.get(name).cloned().unwrap_or_default();
        output.adopt(&mut extensions);
        let mut animation = Animation {
            name: Some(name.to_owned()),
            extensions,
            extras,
            ..Animation::default()
        };
        let mut add = |node, path: &str, curve| {
            animation.channels.push(Channel {
                sampler: append(&mut animation.samplers, curve),
                target: Target {
                    node: Some(node),
                    path: path.to_owned(),
                },
            });
        };
        for ((node, path), track) in channels.transforms {
            add(
                node,
                path,
                curve(track, layout.graph[layout.slots[node]].node.joint(), output),
            );
        }
        for (node, tracks) in channels.morphs {
            let morphed = &targets[&layout.slots[node]];
            add(
                morphed.node,
                "weights",
                curve(&morphed.merge(&tracks), None, output),
            );
        }
        output.root.animations.push(animation);
    }
}

/// The nodes whose transforms some clip changes.
pub fn targets(layout: &NodePlan) -> impl Iterator<Item = usize> {
    let channels = merged(layout, &Targets::default()).into_values();
    channels
        .flat_map(|it| it.transforms.into_keys())
        .map(|(node, _)| node)
}

/// The clips of a document and then those of its instances, each with the address that its tracks
/// start from.
pub fn all<'a>(
    document: &'a Document,
    graph: &'a Graph,
) -> impl Iterator<Item = (Address, &'a Clip)> {
    let instances = graph
        .iter()
        .filter(|(_, placed)| placed.node.linked_file().is_some());
    let holders = [Address::root()]
        .into_iter()
        .chain(instances.map(|(_, it)| it.address.clone()));
    holders.flat_map(|holder| {
        document
            .clips_of(&holder)
            .map(move |clip| (holder.clone(), &**clip))
    })
}

/// By name, and then by a count that keeps the namesakes within one file apart.
fn merged<'a>(
    layout: &NodePlan<'a>,
    targets: &Targets,
) -> BTreeMap<(&'a str, usize), Channels<'a>> {
    let mut animations: BTreeMap<_, Channels> = BTreeMap::new();
    let mut namesakes: FxHashMap<(Address, &str), usize> = FxHashMap::default();
    for (holder, clip) in all(layout.document, layout.graph) {
        let count = namesakes.entry((holder.clone(), &clip.name)).or_default();
        *count += 1;
        let key = (&*clip.name, *count);
        // An outer file wins over an inner one and, as in playing, a later track over an earlier.
        for track in clip.tracks.iter().rev() {
            let Some(slot) = layout.graph.find(&holder.join(&track.target)) else {
                continue;
            };
            let path = match &track.keys {
                Keys::Position(_) => "translation",
                Keys::Rotation(_) => "rotation",
                Keys::Scale(_) => "scale",
                Keys::Morph { name, .. } => {
                    for node in moved_by(layout, targets, slot, name) {
                        let tracks = animations.entry(key).or_default().morphs.entry(node);
                        tracks.or_default().entry(name).or_insert(track);
                    }
                    continue;
                }
            };
            if let Some(node) = layout.index(slot) {
                animations
                    .entry(key)
                    .or_default()
                    .transforms
                    .entry((node, path))
                    .or_insert(track);
            }
        }
    }
    animations
}

/// The nodes that have a morph target and take its weight from a node: itself, and its children
/// that have no weight of their own.
fn moved_by(layout: &NodePlan, targets: &Targets, slot: Slot, name: &str) -> Vec<usize> {
    let graph = layout.graph;
    let has_it = |slot: &Slot| {
        targets
            .get(slot)
            .is_some_and(|it| it.morphs.iter().any(|(known, _)| known == name))
    };
    let heirs = graph
        .children(slot)
        .filter(has_it)
        .filter(|&child| graph[child].node.morph_weight(name).is_none());
    let moved = Some(slot).filter(has_it).into_iter().chain(heirs);
    moved.filter_map(|slot| layout.index(slot)).collect()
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
        Keys::Morph { weights, .. } => {
            output.accessor(Usage::Other, weights.iter().map(|&weight| [weight]))
        }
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
