//! `EXT_mesh_gpu_instancing`, with which one node shows its mesh in many places.

use glam::{Quat, Vec3};
use maquette_geom::Transform;

use super::{accessors::Accessor, data::Data};
use crate::{
    gltf::{schema, schema::INSTANCING, space::unit_rotation},
    notes::Notes,
    tree::Failure,
};

/// Where each copy of a node's mesh is in that node, in glTF's axes. `None` for an ordinary node.
pub fn read(
    data: &Data,
    node: &schema::Node,
    place: &str,
    notes: &mut Notes,
) -> Result<Option<Vec<Transform>>, Failure> {
    let extension = node.extensions.get(INSTANCING);
    let Some(attributes) = extension.and_then(|extension| extension["attributes"].as_object())
    else {
        return Ok(None);
    };
    let mut copies: Option<Vec<Transform>> = None;
    for (name, index) in attributes {
        let user = format!("{name} of {place}");
        let (width, set): (_, fn(&mut Transform, [f32; 4])) = match name.as_str() {
            "TRANSLATION" => (3, |copy, it| copy.translation = Vec3::from_slice(&it)),
            "ROTATION" => (4, |copy, it| {
                copy.rotation = unit_rotation(Quat::from_array(it))
            }),
            "SCALE" => (3, |copy, it| copy.scale = Vec3::from_slice(&it)),
            _ => {
                notes.add("Further attributes of instances were left out", || user);
                continue;
            }
        };
        let index = (index.as_u64().and_then(|index| usize::try_from(index).ok()))
            .ok_or_else(|| Failure(format!("{user}: it must be the index of an accessor")))?;
        let values = Accessor::open(data, index, &[width], &user)?.all()?;
        let copies = copies.get_or_insert_with(|| vec![Transform::IDENTITY; values.len()]);
        let (found, wanted) = (values.len(), copies.len());
        if found != wanted {
            return Err(Failure(format!(
                "accessors[{index}]: it has {found} elements, but {user} needs {wanted}"
            )));
        }
        (copies.iter_mut().zip(values)).for_each(|(copy, value)| set(copy, value));
    }
    if let Some(copies) = &mut copies {
        copies.retain(|copy| {
            let is_finite = copy.translation.is_finite() && copy.scale.is_finite();
            if !is_finite {
                let what = "Instances whose place is not a finite number were left out";
                notes.add(what, || place.to_owned());
            }
            is_finite
        });
    }
    Ok(copies)
}
