//! Expands the primitives that Draco has compressed.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::{
    data::{Expansion, TOO_MUCH, bytes_of},
    records::find,
};
use crate::{
    gltf::schema::{self, Accessor, Attributes, DRACO, Primitive, Root, append},
    tree::Failure,
};

/// Roughly the memory that the decoder needs for each face, in bytes.
const FACE_COST: usize = 48;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compressed {
    buffer_view: usize,
    /// What Draco calls each attribute.
    attributes: FxHashMap<String, u32>,
}

/// Leads each compressed primitive to new accessors that hold its data.
pub fn expand(root: &mut Root, expansion: &mut Expansion) -> Result<(), Failure> {
    // Primitives that differ only in their materials share their geometry.
    let mut expanded = FxHashMap::<_, (Attributes, usize)>::default();
    let mut meshes = std::mem::take(&mut root.meshes);
    for (index, mesh) in meshes.iter_mut().enumerate() {
        for (number, primitive) in mesh.primitives.iter_mut().enumerate() {
            let Some(json) = primitive.extensions.remove(DRACO) else {
                continue;
            };
            let place = format!("meshes[{index}].primitives[{number}]");
            let key = (json.to_string(), primitive.attributes.clone());
            if !expanded.contains_key(&key) {
                let record = Compressed::deserialize(json)
                    .map_err(|cause| Failure(format!("{place}: {cause}")))?;
                expanded.insert(
                    key.clone(),
                    record.expand(root, primitive, &place, expansion)?,
                );
            }
            let (attributes, indices) = expanded[&key].clone();
            (primitive.attributes, primitive.indices, primitive.mode) =
                (attributes, Some(indices), None);
        }
    }
    root.meshes = meshes;
    Ok(())
}

impl Compressed {
    /// Returns the primitive's new attributes and indices.
    fn expand(
        &self,
        root: &mut Root,
        primitive: &Primitive,
        place: &str,
        expansion: &mut Expansion,
    ) -> Result<(Attributes, usize), Failure> {
        let fail = |cause: String| Failure(format!("{place}: {cause}"));
        let view = find(&root.buffer_views, "bufferViews", self.buffer_view, || {
            place.to_owned()
        })?;
        let source = bytes_of(view, self.buffer_view, expansion.buffers)?;
        let mesh = decode(source, expansion.room).map_err(fail)?;
        let count = mesh.num_points();

        let mut attributes = primitive.attributes.clone();
        for (name, index) in &mut attributes {
            let Some(&id) = self.attributes.get(name) else {
                continue;
            };
            let record = find(&root.accessors, "accessors", *index, || place.to_owned())?;
            let values = (mesh.attribute_by_unique_id(id))
                .ok_or_else(|| fail(format!("its Draco data has no {name}")))?;
            let width = usize::from(values.num_components()).clamp(1, 4);
            expansion
                .spend(count.saturating_mul(4 * width))
                .map_err(fail)?;
            let unit = match record.component_type {
                _ if !record.normalized || values.data_type() == DataType::Float32 => 1.0,
                schema::BYTE => i8::MAX.into(),
                schema::UNSIGNED_BYTE => u8::MAX.into(),
                schema::SHORT => i16::MAX.into(),
                _ => f32::from(u16::MAX),
            };
            let numbers = values.read_f32s(count, width).into_iter();
            let bytes = numbers.flat_map(|number| (number / unit).to_le_bytes());
            *index = add_accessor(root, expansion, bytes.collect(), schema::FLOAT, width);
        }
        expansion.spend(12 * mesh.num_faces()).map_err(fail)?;
        let corners = mesh
            .faces()
            .as_flattened()
            .iter()
            .flat_map(|corner| corner.0.to_le_bytes());
        let indices = add_accessor(root, expansion, corners.collect(), schema::UNSIGNED_INT, 1);
        Ok((attributes, indices))
    }
}

fn decode(source: &[u8], room: usize) -> Result<Mesh, String> {
    let limits = DecodeLimits::default()
        .with_max_decoded_bytes(room as u64)
        .with_max_points(room as u64 / 12)
        .with_max_faces((room / FACE_COST) as u64);
    let mut mesh = Mesh::new();
    match MeshDecoder::new().decode(
        &mut DecoderBuffer::new(source).with_limits(limits),
        &mut mesh,
    ) {
        Ok(()) => Ok(mesh),
        Err(error) if error.kind() == ErrorKind::LimitExceeded => Err(TOO_MUCH.to_owned()),
        Err(error) => Err(format!("its Draco data is damaged: {error}")),
    }
}

/// Each element is `width` numbers of four bytes.
fn add_accessor(
    root: &mut Root,
    expansion: &mut Expansion,
    bytes: Vec<u8>,
    component_type: u32,
    width: usize,
) -> usize {
    let accessor = Accessor {
        component_type,
        count: bytes.len() / (4 * width),
        r#type: schema::element_type(width).to_owned(),
        buffer_view: Some(append(&mut root.buffer_views, expansion.add(bytes))),
        ..Accessor::default()
    };
    append(&mut root.accessors, accessor)
}
