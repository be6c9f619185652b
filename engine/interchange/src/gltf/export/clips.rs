//! Writes clips and poses as animations. Those of one name, in whatever instances, become one.

use std::collections::BTreeMap;

use glam::{Quat, Vec4};
use maquette_scene::{Address, Channel, Clip, Easing, Slot, Track};
use rustc_hash::FxHashMap;

use super::{
    layout::NodePlan,
    morphs::Targets,
    output::{Output, Usage},
    pointers::Pointers,
};
use crate::gltf::{
    animation::ClipExtras,
    kept::{KeptFile, Leftovers},
    schema::{self, Animation, Curve, Interpolation, Target, append},
    space::{Axes, unit_rotation},
};

/// The clips that make one animation, each with its holder. An earlier one wins over a later one.
pub type Namesakes<'a> = Vec<(Address, &'a Clip)>;

pub fn write(layout: &NodePlan, targets: &Targets, kept: &KeptFile, output: &mut Output) {
    let mut pointers = Pointers::new(layout, kept.units, &output.root);
    for clips in animations(layout) {
        let first = clips[0].1;
        let mut channels = transform_channels(layout, &clips, output);
        channels.extend(morph_channels(layout, targets, &clips, output));
        channels.extend(pointers.channels(&clips, output));
        if channels.is_empty() {
            if !first.events.is_empty() {
                output
                    .notes
                    .add("Clips that move nothing were left out", || {
                        format!("“{}”", first.name)
                    });
            }
            continue;
        }
        let Leftovers {
            mut extensions,
            mut extras,
        } = kept
            .animations
            .get(&first.name)
            .cloned()
            .unwrap_or_default();
        output.adopt(&mut extensions);
        ClipExtras::of(first).write(&mut extras);
        let mut animation = Animation {
            name: Some(first.name.clone()),
            extensions,
            extras,
            ..Animation::default()
        };
        for (target, curve) in channels {
            let sampler = append(&mut animation.samplers, curve);
            animation.channels.push(schema::Channel { sampler, target });
        }
        output.root.animations.push(animation);
    }
}

/// The nodes whose transforms some clip changes.
pub fn targets(layout: &NodePlan) -> Vec<usize> {
    let clips = animations(layout).flatten().collect();
    let moving = tracks(layout, &clips).filter(|(_, _, track)| track.channel.is_transform());
    moving.filter_map(|(slot, ..)| layout.index(slot)).collect()
}

/// The tracks whose nodes are there, each before those that it wins over. As in playing, a later track of a
/// clip wins over an earlier one.
pub fn tracks<'a>(
    layout: &NodePlan,
    clips: &Namesakes<'a>,
) -> impl Iterator<Item = (Slot, &'a Clip, &'a Track)> {
    clips.iter().flat_map(move |&(ref holder, clip)| {
        let placed = move |track: &'a Track| {
            Some((layout.graph.find(&holder.join(&track.target))?, clip, track))
        };
        clip.tracks.iter().rev().filter_map(placed)
    })
}

/// Writes the keys of a track that has one easing. `convert` makes an element of a value, and of a slope.
pub fn curve<const N: usize>(
    track: &Track,
    convert: impl Fn(Vec4) -> [f32; N],
    output: &mut Output,
) -> Curve {
    let easing = written_easing(track);
    let values = output.accessor(
        Usage::Other,
        track.listed_values(easing).into_iter().map(convert),
    );
    curve_of(easing, track.times(), values, output)
}

/// A cubic of one key, which glTF forbids, is written as linear.
pub fn written_easing(track: &Track) -> Easing {
    match track.easing().unwrap_or_default() {
        Easing::Cubic if track.keys.len() == 1 => Easing::Linear,
        easing => easing,
    }
}

/// A curve whose values have been written already.
pub fn curve_of(
    easing: Easing,
    times: impl Iterator<Item = f32>,
    values: usize,
    output: &mut Output,
) -> Curve {
    // Two keys at one time make a jump, and glTF's times must rise.
    let mut earliest = 0.0_f32;
    let times = times.map(|time| {
        let time = time.max(earliest);
        earliest = time.next_up().max(f32::MIN_POSITIVE);
        [time]
    });
    Curve {
        input: output.accessor(Usage::Times, times),
        output: values,
        interpolation: match easing {
            Easing::Step => Interpolation::Step,
            Easing::Cubic => Interpolation::CubicSpline,
            Easing::Linear | Easing::Bezier => Interpolation::Linear,
        },
    }
}

/// In order of name. Namesakes within one file stay apart.
fn animations<'a>(layout: &NodePlan<'a>) -> impl Iterator<Item = Namesakes<'a>> + use<'a> {
    let mut animations = BTreeMap::<_, Namesakes>::new();
    let mut counts = FxHashMap::<(Address, &str), usize>::default();
    for (holder, clip) in layout.document.all_clips(layout.graph) {
        let count = counts.entry((holder.clone(), &clip.name)).or_default();
        *count += 1;
        animations
            .entry((&clip.name, *count))
            .or_default()
            .push((holder, clip));
    }
    animations.into_values()
}

fn transform_channels(
    layout: &NodePlan,
    clips: &Namesakes,
    output: &mut Output,
) -> Vec<(Target, Curve)> {
    let mut winners = BTreeMap::new();
    for (slot, clip, track) in tracks(layout, clips) {
        let path = match track.channel {
            Channel::Position => "translation",
            Channel::Rotation => "rotation",
            Channel::Scale => "scale",
            _ => continue,
        };
        if let Some(node) = layout.index(slot) {
            winners.entry((node, path)).or_insert((slot, clip, track));
        }
    }
    let write = |((node, path), (slot, clip, track)): (_, (Slot, &Clip, &Track))| {
        let track = clip.exported(track, layout.graph[slot].node.joint());
        let curve = match track.channel {
            Channel::Position => curve(
                &track,
                |at| Axes::Gltf.vector(at.truncate()).to_array(),
                output,
            ),
            Channel::Scale => curve(
                &track,
                |scale| Axes::Gltf.scale(scale.truncate()).to_array(),
                output,
            ),
            _ => {
                let unit = |value| unit_rotation(Quat::from_vec4(value)).into();
                let track = track.mapped(|key| maquette_scene::Key {
                    value: unit(key.value),
                    ..key.clone()
                });
                curve(
                    &track,
                    |turn| Axes::Gltf.rotation(Quat::from_vec4(turn)).to_array(),
                    output,
                )
            }
        };
        (node_target(node, path), curve)
    };
    winners.into_iter().map(write).collect()
}

fn morph_channels(
    layout: &NodePlan,
    targets: &Targets,
    clips: &Namesakes,
    output: &mut Output,
) -> Vec<(Target, Curve)> {
    let mut by_node = BTreeMap::<usize, FxHashMap<&str, Track>>::new();
    for (slot, clip, track) in tracks(layout, clips) {
        if let Channel::Morph(name) = &track.channel {
            for node in moved_by(layout, targets, slot, name) {
                by_node
                    .entry(node)
                    .or_default()
                    .entry(name)
                    .or_insert_with(|| clip.exported(track, None));
            }
        }
    }
    let write = |(node, tracks): (usize, FxHashMap<&str, Track>)| {
        let morphed = &targets[&layout.slots[node]];
        (
            node_target(morphed.node, "weights"),
            morphed.curve(&tracks, output),
        )
    };
    by_node.into_iter().map(write).collect()
}

fn node_target(node: usize, path: &str) -> Target {
    Target {
        node: Some(node),
        path: path.to_owned(),
        ..Target::default()
    }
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
