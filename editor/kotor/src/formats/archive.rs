//! ERF, MOD and RIM: resources packed one after another, with no compression.

use std::{ops::Range, path::Path};

use maquette_scene::FileError;

use super::{
    ResName, ResType,
    bytes::{Blob, Fault, Output, Record, Source, padded},
    read_range,
};

const SIGNATURES: [&str; 3] = ["ERF V1.0", "MOD V1.0", "RIM V1.0"];

/// A file of resources.
#[derive(Clone, Debug, PartialEq)]
pub struct Archive {
    /// The layout that it is written in.
    pub kind: ArchiveKind,
    /// The resources, in the file's order.
    pub entries: Vec<Entry>,
    /// An ERF's header and descriptions, which are written again as they were.
    preamble: Option<(Blob, Blob)>,
}

/// The layouts of an archive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArchiveKind {
    /// A general archive.
    Erf,
    /// An ERF that is marked as a module.
    Mod,
    /// The layout of the games' own modules.
    Rim,
}

/// One resource of an archive.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Its name and type.
    pub name: ResName,
    /// Its content.
    pub bytes: Blob,
    /// Whether the archive ends before the resource does.
    pub is_cut_short: bool,
    /// The resref in its own letter case.
    spelling: String,
}

/// A resource's resref as it is spelt, its type and its place in the file.
type Listed = (String, ResType, Range<usize>);

impl Archive {
    /// One with no resources.
    pub fn new(kind: ArchiveKind) -> Self {
        Self {
            kind,
            entries: Vec::new(),
            preamble: None,
        }
    }

    /// Reads any of the layouts. The entries share `bytes`.
    pub fn read(bytes: &Blob) -> Result<Self, Fault> {
        let (kind, listed) = list(&Source::new(bytes))?;
        let entries = listed.into_iter().map(|(spelling, kind, range)| Entry {
            name: kind.named(&spelling),
            is_cut_short: !range.is_empty() && range.end > bytes.len(),
            bytes: bytes.part(range),
            spelling,
        });
        let preamble = (kind != ArchiveKind::Rim).then(|| {
            let (start, size) = (bytes.size_at(20), bytes.size_at(12));
            (
                bytes.part(0..160),
                bytes.part(start..start.saturating_add(size)),
            )
        });
        Ok(Self {
            kind,
            entries: entries.collect(),
            preamble,
        })
    }

    /// The first resource of this name.
    pub fn get(&self, name: &ResName) -> Option<&Blob> {
        self.entries
            .iter()
            .find(|entry| entry.name == *name)
            .map(|entry| &entry.bytes)
    }

    /// Replaces a resource where it is, or adds it at the end.
    pub fn set(&mut self, name: ResName, bytes: impl Into<Blob>) {
        let bytes = bytes.into();
        match self.entries.iter_mut().find(|entry| entry.name == name) {
            Some(entry) => (entry.bytes, entry.is_cut_short) = (bytes, false),
            None => self.entries.push(Entry {
                spelling: name.stem().to_owned(),
                name,
                bytes,
                is_cut_short: false,
            }),
        }
    }

    /// The file's bytes. It fails if a name is too long.
    pub fn write(&self) -> Result<Vec<u8>, Fault> {
        if let Some(long) = self
            .entries
            .iter()
            .find(|entry| entry.spelling.chars().count() > ResName::LONGEST)
        {
            return Err(Fault::new(format!(
                "the name of {} is over 16 characters long",
                long.name
            )));
        }
        let count = self.entries.len();
        let mut out = self.start(count);
        let table = out.len();
        let size = self
            .entries
            .iter()
            .map(|entry| entry.bytes.len())
            .sum::<usize>()
            + 32 * count;
        if u32::try_from(table + size).is_err() {
            return Err(Fault::new("an archive cannot hold over 4 GB"));
        }
        out.reserve(size);
        out.resize(table + 32 * count, 0);
        for (index, entry) in self.entries.iter().enumerate() {
            let (key, kind, running, place) = if self.kind == ArchiveKind::Rim {
                (table + 32 * index, 16, 20, table + 32 * index + 24)
            } else {
                (table + 24 * index, 20, 16, table + 24 * count + 8 * index)
            };
            let offset = out.put(&entry.bytes);
            out.set_text(key, 16, &entry.spelling);
            out.set_u32(key + kind, entry.name.kind().0.into());
            out.set_size(key + running, index);
            out.set_size(place, offset);
            out.set_size(place + 4, entry.bytes.len());
        }
        Ok(out)
    }

    /// All that comes before the table of resources.
    fn start(&self, count: usize) -> Vec<u8> {
        let mut out = vec![0; 160];
        if self.kind == ArchiveKind::Rim {
            out.truncate(120);
            out.set_size(12, count);
            out.set_size(16, 120);
        } else {
            out.set_u32(40, u32::MAX);
            if let Some((header, descriptions)) = &self.preamble {
                out = [&**header, descriptions].concat();
            }
            let keys = out.len();
            for (at, value) in [
                (12, keys - 160),
                (16, count),
                (20, 160),
                (24, keys),
                (28, keys + 24 * count),
            ] {
                out.set_size(at, value);
            }
        }
        out.set_bytes(0, SIGNATURES[self.kind as usize].as_bytes());
        out
    }
}

/// Where each resource of an archive is, without reading the resources.
pub(crate) fn read_contents(path: &Path) -> Result<Vec<(ResName, Range<usize>)>, FileError> {
    let header = read_range(path, 0..120)?;
    let is_rim = header.starts_with(b"RIM");
    let end = |at: usize, count: usize, size: usize| {
        header
            .size_at(at)
            .saturating_add(header.size_at(count).saturating_mul(size))
    };
    let end = if is_rim {
        end(16, 12, 32).max(120)
    } else {
        end(24, 16, 24).max(end(28, 16, 8)).max(160)
    };
    let (_, listed) =
        list(&Source::new(&read_range(path, 0..end)?)).map_err(|fault| fault.in_file(path))?;
    Ok(listed
        .into_iter()
        .map(|(stem, kind, range)| (kind.named(&stem), range))
        .collect())
}

fn list(source: &Source) -> Result<(ArchiveKind, Vec<Listed>), Fault> {
    let range = |place: &[u8]| place.size_at(0)..place.size_at(0).saturating_add(place.size_at(4));
    let header = source.header(120, &SIGNATURES)?;
    if header.starts_with(b"RIM") {
        let entries = source.table("resource table", header.size_at(16), header.size_at(12), 32)?;
        let listed = entries.chunks_exact(32).map(|entry| {
            (
                padded(&entry[..16]),
                ResType(entry.u16_at(16)),
                range(&entry[24..]),
            )
        });
        return Ok((ArchiveKind::Rim, listed.collect()));
    }
    let header = source.record("header", 0, 160)?;
    let keys = source.table("resource names", header.size_at(24), header.size_at(16), 24)?;
    let places = source.table("resource table", header.size_at(28), header.size_at(16), 8)?;
    let listed = keys.chunks_exact(24).zip(places.chunks_exact(8));
    let listed =
        listed.map(|(key, place)| (padded(&key[..16]), ResType(key.u16_at(20)), range(place)));
    let kind = if header.starts_with(b"MOD") {
        ArchiveKind::Mod
    } else {
        ArchiveKind::Erf
    };
    Ok((kind, listed.collect()))
}
