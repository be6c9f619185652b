//! Reading little-endian records with checks, and writing them.

use std::{
    cell::Cell,
    fmt,
    ops::{Deref, Range},
    path::Path,
    sync::Arc,
};

use encoding_rs::WINDOWS_1252;
use glam::Vec3;
use maquette_scene::FileError;

/// Why some bytes cannot be read or written. A binary format names the place in its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Counting from 1, in a text format.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

/// A resource's bytes, which may be a part of its archive's. A clone shares them.
#[derive(Clone)]
pub struct Blob {
    whole: Whole,
    range: Range<usize>,
}

/// Making the first of the second would copy it, and most bytes are only written out again.
#[derive(Clone)]
enum Whole {
    Shared(Arc<[u8]>),
    Made(Arc<Vec<u8>>),
}

/// A file, from which records are taken by offset.
pub(super) struct Source<'a> {
    bytes: &'a [u8],
    /// Many records can point at the same bytes, which would let a small file fill the memory.
    budget: Cell<usize>,
}

impl Fault {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self {
            line: None,
            cause: cause.to_string(),
        }
    }

    pub(crate) fn on_line(line: usize, cause: impl ToString) -> Self {
        Self {
            line: Some(line),
            ..Self::new(cause)
        }
    }

    /// Names the file that the bytes are from.
    pub fn in_file(self, path: &Path) -> FileError {
        let error = FileError::new(path, self.cause);
        match self.line {
            Some(line) => error.at(line, None),
            None => error,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line
            .iter()
            .try_for_each(|line| write!(f, "line {line}: "))?;
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Fault {}

impl Blob {
    /// As much of a range as there is.
    pub(super) fn part(&self, range: Range<usize>) -> Self {
        let at = |offset: usize| self.range.start + offset.min(self.len());
        Self {
            whole: self.whole.clone(),
            range: at(range.start)..at(range.end),
        }
    }

    /// It copies them, unless they were all of such a slice already.
    pub fn to_shared(&self) -> Arc<[u8]> {
        match &self.whole {
            Whole::Shared(whole) if whole.len() == self.len() => whole.clone(),
            _ => Arc::from(&**self),
        }
    }
}

impl Default for Blob {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl From<Arc<[u8]>> for Blob {
    fn from(whole: Arc<[u8]>) -> Self {
        Self {
            range: 0..whole.len(),
            whole: Whole::Shared(whole),
        }
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self {
            range: 0..bytes.len(),
            whole: Whole::Made(Arc::new(bytes)),
        }
    }
}

impl Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.whole {
            Whole::Shared(whole) => &whole[self.range.clone()],
            Whole::Made(whole) => &whole[self.range.clone()],
        }
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq::<[u8]>(&**self, &**other) || **self == **other
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Blob({} bytes)", self.len())
    }
}

impl<'a> Source<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            budget: Cell::new(bytes.len().saturating_mul(16).saturating_add(1 << 20)),
        }
    }

    /// The header of a file that starts with one of these signatures.
    pub fn header(&self, size: usize, signatures: &[&str]) -> Result<&'a [u8], Fault> {
        if !signatures
            .iter()
            .any(|known| self.bytes.starts_with(known.as_bytes()))
        {
            let names = Vec::from_iter(signatures.iter().map(|known| known.trim()));
            return Err(Fault::new(format!(
                "it does not start with `{}`",
                names.join("` or `")
            )));
        }
        self.record("header", 0, size)
    }

    pub fn record(&self, what: &str, offset: usize, size: usize) -> Result<&'a [u8], Fault> {
        self.table(what, offset, 1, size)
    }

    /// `count` records of `size` bytes. The offset of an empty table means nothing.
    pub fn table(
        &self,
        what: &str,
        offset: usize,
        count: usize,
        size: usize,
    ) -> Result<&'a [u8], Fault> {
        let length = count.saturating_mul(size);
        if length == 0 {
            return Ok(&[]);
        }
        let found = self.bytes.get(offset..offset.saturating_add(length));
        let found = found.ok_or_else(|| past_the_end(what, offset, length, self.bytes.len()))?;
        let left = self.budget.get().checked_sub(length).ok_or_else(|| {
            Fault::new(format!(
                "at byte {offset}: the same data is used over and over for the {what}"
            ))
        })?;
        self.budget.set(left);
        Ok(found)
    }

    /// The table whose offset, and then count, are at `at` in a record.
    pub fn array(
        &self,
        what: &str,
        record: &[u8],
        at: usize,
        size: usize,
    ) -> Result<&'a [u8], Fault> {
        self.table(what, record.size_at(at), record.size_at(at + 4), size)
    }

    /// Text that ends at a NUL.
    pub fn terminated(&self, what: &str, offset: usize) -> Result<String, Fault> {
        let rest = self.bytes.get(offset..).unwrap_or_default();
        let length = rest
            .iter()
            .position(|&byte| byte == 0)
            .unwrap_or(rest.len());
        self.record(what, offset, length + 1).map(padded)
    }
}

pub(super) fn past_the_end(what: &str, offset: usize, length: usize, size: usize) -> Fault {
    Fault::new(format!(
        "at byte {offset}: {length} bytes of {what} would run past the end, at {size}"
    ))
}

/// The fields of a record whose size has been checked.
pub(super) trait Record {
    fn array_at<const N: usize>(&self, at: usize) -> [u8; N];

    fn u16_at(&self, at: usize) -> u16 {
        u16::from_le_bytes(self.array_at(at))
    }

    fn u32_at(&self, at: usize) -> u32 {
        u32::from_le_bytes(self.array_at(at))
    }

    fn size_at(&self, at: usize) -> usize {
        self.u32_at(at) as usize
    }

    fn f32_at(&self, at: usize) -> f32 {
        f32::from_le_bytes(self.array_at(at))
    }

    fn vec3_at(&self, at: usize) -> Vec3 {
        Vec3::new(self.f32_at(at), self.f32_at(at + 4), self.f32_at(at + 8))
    }

    fn set_bytes(&mut self, at: usize, bytes: &[u8]);

    fn set_u32(&mut self, at: usize, value: u32) {
        self.set_bytes(at, &value.to_le_bytes());
    }

    fn set_size(&mut self, at: usize, value: usize) {
        self.set_u32(at, value as u32);
    }

    fn set_floats(&mut self, at: usize, values: &[f32]) {
        for (index, value) in values.iter().enumerate() {
            self.set_u32(at + 4 * index, value.to_bits());
        }
    }

    /// Fills a field of `size` bytes, unless it has this text already: the junk after it then stays.
    fn set_text(&mut self, at: usize, size: usize, text: &str);
}

impl Record for [u8] {
    fn array_at<const N: usize>(&self, at: usize) -> [u8; N] {
        *self[at..]
            .first_chunk()
            .expect("the record holds this field")
    }

    fn set_bytes(&mut self, at: usize, bytes: &[u8]) {
        self[at..at + bytes.len()].copy_from_slice(bytes);
    }

    fn set_text(&mut self, at: usize, size: usize, text: &str) {
        if padded(&self[at..at + size]) != text {
            let mut bytes = encode(text);
            bytes.resize(size, 0);
            self.set_bytes(at, &bytes);
        }
    }
}

/// Adds to the end of a file.
pub(super) trait Output {
    fn put_u32(&mut self, value: u32);
    fn put_size(&mut self, value: usize);
    fn put_floats(&mut self, values: &[f32]);
    /// Returns where the bytes start.
    fn put(&mut self, bytes: &[u8]) -> usize;
}

impl Output for Vec<u8> {
    fn put_u32(&mut self, value: u32) {
        self.extend_from_slice(&value.to_le_bytes());
    }

    fn put_size(&mut self, value: usize) {
        self.put_u32(value as u32);
    }

    fn put_floats(&mut self, values: &[f32]) {
        values
            .iter()
            .for_each(|value| self.put_u32(value.to_bits()));
    }

    fn put(&mut self, bytes: &[u8]) -> usize {
        self.extend_from_slice(bytes);
        self.len() - bytes.len()
    }
}

/// Every byte has a character in Windows-1252, so text in any code page is written back as it was.
pub(super) fn decode(bytes: &[u8]) -> String {
    WINDOWS_1252
        .decode_without_bom_handling(bytes)
        .0
        .into_owned()
}

/// Text as the bytes of the game's code page.
pub fn encode(text: &str) -> Vec<u8> {
    WINDOWS_1252.encode(text).0.into_owned()
}

/// Whether the game's code page has every character of some text.
pub fn is_storable(text: &str) -> bool {
    !WINDOWS_1252.encode(text).2
}

/// The text before the first NUL.
pub(super) fn padded(bytes: &[u8]) -> String {
    decode(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
}
