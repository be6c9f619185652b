//! Skins, for nodes that are already in the document.

use std::sync::Arc;

use glam::{Affine3A, Mat4};
use maquette_scene::{Bone, Kind, Resource, Skin, Transaction};

use super::{accessors::Accessor, data::Data, frames::Frames, nodes::Inserted};
use crate::{gltf::space::Axes, notes::Notes, tree::Failure};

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
