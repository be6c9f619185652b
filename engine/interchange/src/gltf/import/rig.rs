//! Skins and animations, for nodes that are already in the document.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3};
use maquette_scene::{Bone, Clip, Easing, Keys, Kind, Resource, Skin, Track, Transaction};

use super::{accessors::Accessor, data::Data, find, given_name, nodes::Inserted, note_extras};
use crate::{
    gltf::{
        schema::{Animation, Channel, Interpolation},
        space::Axes,
    },
    notes::Notes,
    tree::Failure,
};

pub fn add_skins(tx: &mut Transaction, data: &Data, inserted: &Inserted) -> Result<(), Failure> {
    let mut resources = vec![None; data.root.skins.len()];
    for &(id, index) in &inserted.skinned {
        if resources[index].is_none() {
            let skin = Arc::new(skin(data, index, inserted)?);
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
    inserted: &Inserted,
    notes: &mut Notes,
) -> Result<(), Failure> {
    let animations = &data.root.animations;
    for (index, animation) in animations.iter().enumerate() {
        data.report(0.9 + 0.1 * index as f32 / animations.len() as f32)?;
        note_extras(&animation.extras, notes, || format!("animations[{index}]"));
        let mut channels = Vec::from_iter(animation.channels.iter().enumerate());
        channels.sort_by_key(|(_, channel)| channel.target.node);
        let unnamed = || format!("Animation {}", index + 1);
        let mut clip = Clip {
            name: given_name(&animation.name).map_or_else(unnamed, str::to_owned),
            tracks: Vec::new(),
        };
        for (number, channel) in channels {
            let place = format!("animations[{index}].channels[{number}]");
            clip.tracks
                .extend(track(data, animation, channel, inserted, &place, notes)?);
        }
        if !clip.tracks.is_empty() {
            tx.add_resource(clip.into());
        }
    }
    data.report(1.0)
}

fn skin(data: &Data, index: usize, inserted: &Inserted) -> Result<Skin, Failure> {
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

fn track(
    data: &Data,
    animation: &Animation,
    channel: &Channel,
    inserted: &Inserted,
    place: &str,
    notes: &mut Notes,
) -> Result<Option<Track>, Failure> {
    let here = || place.to_owned();
    let path = channel.target.path.as_str();
    let (Some(node), "translation" | "rotation" | "scale") = (channel.target.node, path) else {
        notes.add(
            "Animation of anything but position, rotation and scale was left out",
            here,
        );
        return Ok(None);
    };
    let Some(target) = *find(&inserted.ids, "nodes", node, here)? else {
        notes.add("Animation of nodes outside the scene was left out", here);
        return Ok(None);
    };
    let curve = find(&animation.samplers, "samplers", channel.sampler, here)?;
    let times = Accessor::open(data, curve.input, &[1], place)?.all::<1>()?;
    let width = if path == "rotation" { 4 } else { 3 };
    let output = Accessor::open(data, curve.output, &[width], place)?;
    let vectors = |convert: fn(Axes, Vec3) -> Vec3| -> Result<Vec<Vec3>, Failure> {
        let keys = output.all()?.into_iter().map(Vec3::from_array);
        Ok(keys.map(|key| convert(Axes::Ours, key)).collect())
    };
    let keys = match path {
        "translation" => Keys::Position(vectors(Axes::vector)?),
        "scale" => Keys::Scale(vectors(Axes::scale)?),
        _ => {
            let keys = output.all()?.into_iter().map(Quat::from_array);
            Keys::Rotation(keys.map(|key| Axes::Ours.rotation(key)).collect())
        }
    };
    let mut alone = Clip {
        name: String::new(),
        tracks: vec![Track {
            target: target.into(),
            easing: match curve.interpolation {
                Interpolation::Step => Easing::Step,
                Interpolation::Linear => Easing::Linear,
                Interpolation::CubicSpline => Easing::Cubic,
            },
            times: times.into_flattened(),
            keys,
        }],
    };
    if let Err(cause) = alone.check() {
        notes.add(&format!("Broken animation was left out: {cause}"), here);
        return Ok(None);
    }
    Ok(alone.tracks.pop())
}
