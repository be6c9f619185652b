//! Skins and animations, for nodes that are already in the document.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use maquette_scene::{Bone, Clip, Easing, Keys, Kind, Resource, Skin, Track, Transaction};

use super::{
    accessors::Accessor,
    data::Data,
    frames::Frames,
    morphs,
    nodes::Inserted,
    records::{find, given_name},
};
use crate::{
    gltf::{
        schema::{Animation, Channel, Interpolation},
        space::Axes,
    },
    notes::Notes,
    tree::Failure,
};

pub fn add_skins(
    tx: &mut Transaction,
    data: &Data,
    frames: &Frames,
    inserted: &Inserted,
    notes: &mut Notes,
) -> Result<(), Failure> {
    let mut resources = vec![None; data.root.skins.len()];
    for &(id, index) in &inserted.skinned {
        if resources[index].is_none() {
            let skin = Arc::new(skin(data, index, frames, inserted, notes)?);
            resources[index] = Some(tx.add_resource(Resource::Skin(skin)));
        }
        tx.edit(&id.into(), |node| {
            if let Kind::Mesh(mesh) = &mut node.kind {
                mesh.skin = resources[index];
            }
        })?;
    }
    Ok(())
}

pub fn add_clips(
    tx: &mut Transaction,
    data: &Data,
    frames: &Frames,
    inserted: &Inserted,
    notes: &mut Notes,
) -> Result<(), Failure> {
    let animations = &data.root.animations;
    for (index, animation) in animations.iter().enumerate() {
        data.report(0.9 + 0.1 * index as f32 / animations.len() as f32)?;

        let mut channels = Vec::from_iter(animation.channels.iter().enumerate());
        channels.sort_by_key(|(_, channel)| channel.target.node);

        let mut tracks = Vec::new();
        for (number, channel) in channels {
            let place = format!("animations[{index}].channels[{number}]");
            let found = tracks_of(data, animation, channel, frames, inserted, &place, notes)?;
            tracks.extend(found.into_iter().map(|track| (track, place.clone())));
        }
        let clip = Clip {
            name: clip_name(animation, index),
            tracks: playable(tracks, notes),
        };
        if !clip.tracks.is_empty() {
            tx.add_resource(clip.into());
        }
    }
    data.report(1.0)
}

pub fn clip_name(animation: &Animation, index: usize) -> String {
    given_name(&animation.name).map_or_else(|| format!("Animation {}", index + 1), str::to_owned)
}

/// Slides an animation that starts before zero to start there, and drops the tracks that are still
/// broken. Each comes with its place in the file.
fn playable(tracks: Vec<(Track, String)>, notes: &mut Notes) -> Vec<Track> {
    let starts = tracks.iter().filter_map(|(track, _)| track.times.first());
    let start = starts.fold(0.0, |earliest, &start| start.min(earliest));
    let slid = |(mut track, place): (Track, String)| {
        track.times.iter_mut().for_each(|time| *time -= start);
        let mut alone = Clip {
            name: String::new(),
            tracks: vec![track],
        };
        if let Err(cause) = alone.check() {
            notes.add(&format!("Broken animation was left out: {cause}"), || place);
            return None;
        }
        alone.tracks.pop()
    };
    tracks.into_iter().filter_map(slid).collect()
}

fn skin(
    data: &Data,
    index: usize,
    frames: &Frames,
    inserted: &Inserted,
    notes: &mut Notes,
) -> Result<Skin, Failure> {
    let (record, place) = (&data.root.skins[index], format!("skins[{index}]"));
    let wanted = record.joints.len();
    let mut matrices = vec![Affine3A::IDENTITY; wanted];
    if let Some(accessor) = record.inverse_bind_matrices {
        let accessor = Accessor::open(data, accessor, &[16], &place)?;
        let found = accessor.count();
        if found < wanted {
            let cause = format!("it has {found} inverse bind matrices for {wanted} joints");
            return Err(Failure(format!("{place}: {cause}")));
        }
        let convert =
            |columns| Axes::Ours.matrix(Affine3A::from_mat4(Mat4::from_cols_array(columns)));
        matrices = accessor.pick(0..wanted)?.iter().map(convert).collect();
    }
    for (matrix, &joint) in matrices.iter_mut().zip(&record.joints) {
        if !matrix.is_finite() {
            let what = "Bones whose bind matrices are not finite were bound where they stand";
            notes.add(what, || place.clone());
            let unbent = Axes::Ours.matrix(frames.world_from_node[joint].inverse().as_affine3a());
            *matrix = Some(unbent).filter(Affine3A::is_finite).unwrap_or_default();
        }
    }
    let bones = record
        .joints
        .iter()
        .zip(matrices)
        .map(|(&joint, bone_from_mesh)| Bone {
            node: inserted.ids[joint].expect("the hierarchy holds the bones of every skin in use"),
            bone_from_mesh,
        });
    Ok(Skin {
        bones: bones.collect(),
    })
}

/// One track, or one for each morph target.
fn tracks_of(
    data: &Data,
    animation: &Animation,
    channel: &Channel,
    frames: &Frames,
    inserted: &Inserted,
    place: &str,
    notes: &mut Notes,
) -> Result<Vec<Track>, Failure> {
    let here = || place.to_owned();
    let path = channel.target.path.as_str();
    let (Some(node), "translation" | "rotation" | "scale" | "weights") =
        (channel.target.node, path)
    else {
        notes.add(
            "Animation of anything but position, rotation, scale and morph targets was left out",
            here,
        );
        return Ok(Vec::new());
    };
    let Some(target) = *find(&inserted.ids, "nodes", node, here)? else {
        notes.add("Animation of nodes outside the scene was left out", here);
        return Ok(Vec::new());
    };
    let curve = find(&animation.samplers, "samplers", channel.sampler, here)?;
    let mut times = (Accessor::open(data, curve.input, &[1], place)?.all::<1>()?).into_flattened();
    let width = match path {
        "weights" => 1,
        "rotation" => 4,
        _ => 3,
    };
    let mut values = Accessor::open(data, curve.output, &[width], place)?.all::<4>()?;
    if drop_keys_that_are_not_finite(&mut times, &mut values) {
        notes.add("Keys that are not finite numbers were left out", here);
    }
    let track = |keys| Track {
        target: target.into(),
        easing: match curve.interpolation {
            Interpolation::Step => Easing::Step,
            Interpolation::Linear => Easing::Linear,
            Interpolation::CubicSpline => Easing::Cubic,
        },
        times: times.clone(),
        keys,
    };
    let vectors = values.iter().map(|value| Vec3::from_slice(value));
    let keys = match path {
        "translation" => {
            // A cubic track has a slope on each side of a value, and slopes do not move.
            let is_cubic = curve.interpolation == Interpolation::CubicSpline;
            let moved = |(index, key): (usize, Vec3)| match is_cubic && index % 3 != 1 {
                true => key,
                false => frames.in_parent(node, key.as_dvec3()),
            };
            let keys = vectors.enumerate().map(moved);
            Keys::Position(keys.map(|key| Axes::Ours.vector(key)).collect())
        }
        "scale" => Keys::Scale(vectors.map(|key| Axes::Ours.scale(key)).collect()),
        "weights" => {
            let mesh = data.root.nodes[node]
                .mesh
                .and_then(|mesh| data.root.meshes.get(mesh));
            let names = mesh.map(morphs::names).unwrap_or_default();
            let count = names.len();
            data.spend(count.saturating_mul(times.len().max(16)), here)?;
            if count == 0 {
                notes.add(
                    "Animation of morph targets that are not there was left out",
                    here,
                );
            }
            let of_target = |(first, name)| {
                let weights = values
                    .iter()
                    .skip(first)
                    .step_by(count)
                    .map(|value| value[0])
                    .collect();
                track(Keys::Morph { name, weights })
            };
            return Ok(names.into_iter().enumerate().map(of_target).collect());
        }
        _ => {
            let keys = values.iter().copied().map(Quat::from_array);
            Keys::Rotation(keys.map(|key| Axes::Ours.rotation(key)).collect())
        }
    };
    Ok(vec![track(keys)])
}

/// Returns whether there were any. Each time has the same number of values, or nothing is dropped.
fn drop_keys_that_are_not_finite(times: &mut Vec<f32>, values: &mut Vec<[f32; 4]>) -> bool {
    let count = times.len();
    if values.is_empty() || !values.len().is_multiple_of(count) {
        return false;
    }
    let keys = times.iter().zip(values.chunks(values.len() / count));
    let (kept_times, kept_values): (Vec<f32>, Vec<&[[f32; 4]]>) = keys
        .filter(|(time, values)| {
            time.is_finite() && values.iter().all(|&value| Vec4::from(value).is_finite())
        })
        .unzip();
    (*times, *values) = (kept_times, kept_values.concat());
    times.len() < count
}
