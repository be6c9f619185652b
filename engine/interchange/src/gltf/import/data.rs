//! A file's buffers, and the limit on how much may be made of them.

use std::{
    cell::Cell,
    path::{Path, PathBuf},
    rc::Rc,
};

use maquette_scene::Progress;
use rustc_hash::FxHashMap;

use super::{draco, meshopt, records::find, uri::Source};
use crate::{
    gltf::schema::{BufferView, Root, append},
    tree::Failure,
};

pub const TOO_MUCH: &str = "it asks for far more data than a file of this size can hold";

pub struct Data<'a> {
    pub path: &'a Path,
    pub root: &'a Root,
    /// The files that the buffers were read from.
    pub files: Vec<PathBuf>,
    progress: &'a Progress,
    /// Each is at least as long as its record says.
    buffers: Vec<Rc<Vec<u8>>>,
    /// How many more elements may be made. A few bytes can ask for billions of zeros, or for the
    /// same data again and again.
    allowance: Cell<usize>,
}

impl<'a> Data<'a> {
    const LEAST_ALLOWANCE: usize = 1 << 22;
    const ALLOWANCE_PER_BYTE: usize = 64;

    /// `size` is that of the file itself, and `binary` the buffer that it holds if it is GLB.
    pub fn load(
        path: &'a Path,
        size: usize,
        root: &'a mut Root,
        mut binary: Option<Vec<u8>>,
        progress: &'a Progress,
    ) -> Result<Self, Failure> {
        let mut files = FxHashMap::default();
        let mut buffers = Vec::new();
        for (index, buffer) in root.buffers.iter().enumerate() {
            progress.report(0.1)?;
            if meshopt::is_fallback(buffer) {
                buffers.push(Rc::default());
                continue;
            }
            let fail = |cause: String| Failure(format!("buffers[{index}]: {cause}"));
            let source = match &buffer.uri {
                Some(uri) => Source::of(path, uri).map_err(fail)?,
                None => Source::Bytes(binary.take().ok_or_else(|| {
                    fail("it has no `uri`, and the file has no binary chunk for it".to_owned())
                })?),
            };
            let (name, bytes) = match source {
                Source::Bytes(bytes) => ("its data".to_owned(), Rc::new(bytes)),
                Source::File(file) => {
                    let name = format!("“{}”", maquette_scene::spell_link(Some(path), &file));
                    let bytes = read_once(file, &mut files);
                    let bytes = bytes.map_err(|cause| fail(format!("{name} {cause}")))?;
                    (name, bytes)
                }
            };
            let (found, length) = (bytes.len(), buffer.byte_length);
            if found < length {
                let cause = format!("{name} is cut short: it has {found} of its {length} bytes");
                return Err(fail(cause));
            }
            buffers.push(bytes);
        }
        let size = size + files.values().map(|bytes| bytes.len()).sum::<usize>();
        let mut expansion = Expansion {
            buffers: &mut buffers,
            room: Expansion::room_for(size),
            progress,
        };
        meshopt::expand(root, &mut expansion)?;
        draco::expand(root, &mut expansion)?;
        Ok(Self {
            path,
            root,
            files: files.into_keys().collect(),
            progress,
            buffers,
            allowance: Self::allowance_for(size).into(),
        })
    }

    /// How many elements may be made of this many bytes.
    pub fn allowance_for(size: usize) -> usize {
        (size.saturating_mul(Self::ALLOWANCE_PER_BYTE)).max(Self::LEAST_ALLOWANCE)
    }

    /// The bytes of a buffer view, and its stride.
    pub fn view(
        &self,
        index: usize,
        user: impl FnOnce() -> String,
    ) -> Result<(&[u8], Option<usize>), Failure> {
        let view = find(&self.root.buffer_views, "bufferViews", index, user)?;
        Ok((bytes_of(view, index, &self.buffers)?, view.byte_stride))
    }

    /// Call this before making `elements` of anything. It also stops an import that is cancelled.
    pub fn spend(&self, elements: usize, place: impl FnOnce() -> String) -> Result<(), Failure> {
        self.report(self.progress.fraction())?;
        let left = (self.allowance.get().checked_sub(elements))
            .ok_or_else(|| Failure(format!("{}: {TOO_MUCH}", place())))?;
        self.allowance.set(left);
        Ok(())
    }

    pub fn report(&self, fraction: f32) -> Result<(), Failure> {
        Ok(self.progress.report(fraction)?)
    }
}

/// The buffers of a file whose compressed data is being expanded.
pub struct Expansion<'a> {
    pub buffers: &'a mut Vec<Rc<Vec<u8>>>,
    /// How many more bytes may be made.
    pub room: usize,
    progress: &'a Progress,
}

impl Expansion<'_> {
    fn room_for(size: usize) -> usize {
        Data::allowance_for(size).saturating_mul(16).min(1 << 31)
    }

    /// Call this before making `bytes`. It also stops an import that is cancelled.
    pub fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.progress
            .report(0.1)
            .map_err(|cause| cause.to_string())?;
        self.room = self.room.checked_sub(bytes).ok_or(TOO_MUCH)?;
        Ok(())
    }

    /// Adds a buffer, and returns a view of all of it.
    pub fn add(&mut self, bytes: Vec<u8>) -> BufferView {
        let byte_length = bytes.len();
        let buffer = append(self.buffers, Rc::new(bytes));
        BufferView {
            buffer,
            byte_length,
            ..BufferView::default()
        }
    }
}

/// The bytes of a view, which has this index in the file.
pub fn bytes_of<'a>(
    view: &BufferView,
    index: usize,
    buffers: &'a [Rc<Vec<u8>>],
) -> Result<&'a [u8], Failure> {
    let place = || format!("bufferViews[{index}]");
    let buffer = find(buffers, "buffers", view.buffer, place)?;
    let bytes = (buffer.get(view.byte_offset..)).and_then(|rest| rest.get(..view.byte_length));
    bytes.ok_or_else(|| {
        Failure(format!(
            "{}: it runs past the end of buffers[{}]",
            place(),
            view.buffer
        ))
    })
}

/// The error follows the file's name in a sentence.
fn read_once(
    path: PathBuf,
    files: &mut FxHashMap<PathBuf, Rc<Vec<u8>>>,
) -> Result<Rc<Vec<u8>>, String> {
    if let Some(bytes) = files.get(&path) {
        return Ok(bytes.clone());
    }
    // A device or a pipe might never end.
    if !path.is_file() {
        return Err("was not found".to_owned());
    }
    let bytes = maquette_scene::read_bytes(&path);
    let bytes = bytes.map_err(|error| format!("cannot be used ({})", error.cause))?;
    Ok(files.entry(path).or_insert(Rc::new(bytes)).clone())
}
