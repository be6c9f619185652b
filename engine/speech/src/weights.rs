//! Reading a model's tensors.

use std::{
    collections::HashMap,
    error::Error,
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::Path,
};

use candle_core::{DType, Device, Tensor};
use safetensors::tensor::Metadata;

const LONGEST_HEADER: u64 = 16 << 20;

/// Reads a safetensors file as single-precision tensors. Candle's own reader holds the whole file
/// and then copies it, which takes twice the time and the memory.
pub fn read_weights(path: &Path) -> Result<HashMap<String, Tensor>, Box<dyn Error>> {
    let (mut file, mut length) = (File::open(path)?, [0; 8]);
    file.read_exact(&mut length)?;
    let (length, mut header) = (u64::from_le_bytes(length).min(LONGEST_HEADER), Vec::new());
    file.by_ref().take(length).read_to_end(&mut header)?;
    // Reading the header checks that the tensors' shapes and places agree.
    let header: Metadata = serde_json::from_slice(&header)?;
    if file.metadata()?.len() != 8 + length + header.data_len() as u64 {
        return Err("it is cut short, or has something after its end".into());
    }
    let mut tensors = HashMap::new();
    for (name, info) in header.tensors() {
        let ((start, end), dtype) = (info.data_offsets, DType::try_from(info.dtype)?);
        let mut numbers = vec![0.0_f32; (end - start).div_ceil(4)];
        let bytes = &mut bytemuck::cast_slice_mut(&mut numbers)[..end - start];
        file.seek(SeekFrom::Start(8 + length + start as u64))?;
        file.read_exact(bytes)?;
        let tensor = match dtype {
            DType::F32 => Tensor::from_vec(numbers, info.shape.as_slice(), &Device::Cpu)?,
            _ => Tensor::from_raw_buffer(bytes, dtype, &info.shape, &Device::Cpu)?
                .to_dtype(DType::F32)?,
        };
        tensors.insert(name, tensor);
    }
    Ok(tensors)
}
