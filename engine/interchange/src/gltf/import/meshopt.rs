//! Expands the buffer views that meshoptimizer has compressed.

use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;

use super::data::{Expansion, bytes_of};
use crate::{
    gltf::schema::{Buffer, BufferView, MESHOPT, Root},
    tree::Failure,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compressed {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

/// Whether a buffer is only for programs that cannot expand the views. It may have no data at all.
pub fn is_fallback(buffer: &Buffer) -> bool {
    let mut parts = MESHOPT
        .iter()
        .filter_map(|&name| buffer.extensions.get(name));
    parts.any(|part| part["fallback"] == true)
}

/// Leads each compressed view to a new buffer that holds its data.
pub fn expand(root: &mut Root, expansion: &mut Expansion) -> Result<(), Failure> {
    for (index, view) in root.buffer_views.iter_mut().enumerate() {
        let Some(record) = MESHOPT.iter().find_map(|&name| view.extensions.get(name)) else {
            continue;
        };
        let fail = |cause: String| Failure(format!("bufferViews[{index}]: {cause}"));
        let record = Compressed::deserialize(record).map_err(|cause| fail(cause.to_string()))?;
        let length = record.count.saturating_mul(record.byte_stride);
        expansion.spend(length).map_err(fail)?;
        let Compressed {
            buffer,
            byte_offset,
            byte_length,
            ..
        } = record;
        let source = BufferView {
            buffer,
            byte_offset,
            byte_length,
            ..BufferView::default()
        };
        let bytes = record.decode(bytes_of(&source, index, expansion.buffers)?);
        let bytes = bytes.ok_or_else(|| fail("its meshopt data is damaged".to_owned()))?;
        *view = BufferView {
            byte_stride: view.byte_stride,
            ..expansion.add(bytes)
        };
    }
    Ok(())
}

/// Runs a filter over bytes, taking them as numbers of a type.
macro_rules! filter {
    ($bytes:expr, $kind:ty, $filter:path) => {{
        let words = $bytes.as_chunks_mut().0;
        let mut numbers = Vec::from_iter(words.iter().copied().map(<$kind>::from_le_bytes));
        $filter(&mut numbers);
        (words.iter_mut().zip(numbers)).for_each(|(word, number)| *word = number.to_le_bytes());
    }};
}

impl Compressed {
    fn decode(&self, source: &[u8]) -> Option<Vec<u8>> {
        let (count, stride) = (self.count, self.byte_stride);
        let decode_indices = match (self.mode, stride) {
            (Mode::Attributes, 4..=256) if stride.is_multiple_of(4) => {
                return self.attributes(source);
            }
            (Mode::Triangles, 2 | 4) if count.is_multiple_of(3) => {
                indexcodec::decode_index_buffer::<u32>
            }
            (Mode::Indices, 2 | 4) => indexcodec::decode_index_sequence::<u32>,
            _ => return None,
        };
        let mut indices = vec![0; count];
        decode_indices(&mut indices, source).ok()?;
        let bytes = indices
            .into_iter()
            .flat_map(|index| index.to_le_bytes().into_iter().take(stride));
        Some(bytes.collect())
    }

    fn attributes(&self, source: &[u8]) -> Option<Vec<u8>> {
        let mut bytes = vec![0; self.count * self.byte_stride];
        vertexcodec::decode_vertex_buffer(&mut bytes, self.count, self.byte_stride, source).ok()?;
        match (self.filter, self.byte_stride) {
            (Filter::None, _) => {}
            (Filter::Octahedral, 4) => filter!(bytes, i8, vertexfilter::decode_filter_oct8),
            (Filter::Octahedral, 8) => filter!(bytes, i16, vertexfilter::decode_filter_oct16),
            (Filter::Quaternion, 8) => filter!(bytes, i16, vertexfilter::decode_filter_quat),
            (Filter::Exponential, _) => filter!(bytes, u32, vertexfilter::decode_filter_exp),
            (Filter::Color, 4) => vertexfilter::decode_filter_color8(&mut bytes),
            (Filter::Color, 8) => filter!(bytes, u16, vertexfilter::decode_filter_color16),
            _ => return None,
        }
        Some(bytes)
    }
}
