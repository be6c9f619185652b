//! KEY and BIF: the index of the game's own data, and the large files that hold it.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    ops::Range,
    path::Path,
};

use maquette_scene::FileError;

use super::{
    ResName, ResType,
    bytes::{Fault, Record, Source, padded, past_the_end},
};

/// What `chitin.key` lists.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// From the game's folder, with forward slashes, in any letter case.
    pub bifs: Vec<String>,
    /// Each resource, with its BIF and its entry in that.
    pub entries: Vec<(ResName, usize, usize)>,
}

impl Key {
    /// Reads a file's bytes.
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let source = Source::new(bytes);
        let header = source.header(64, &["KEY V1  "])?;
        let bifs = source.table("BIF table", header.size_at(16), header.size_at(8), 12)?;
        let bifs = bifs.chunks_exact(12).map(|bif| {
            let name = source.record("a BIF's name", bif.size_at(4), bif.u16_at(8).into())?;
            Ok(padded(name).replace('\\', "/"))
        });
        let keys = source.table("keys", header.size_at(20), header.size_at(12), 22)?;
        let entries = keys.chunks_exact(22).map(|key| {
            let id = key.size_at(18);
            (
                ResType(key.u16_at(16)).named(&padded(&key[..16])),
                id >> 20,
                id & 0xF_FFFF,
            )
        });
        Ok(Self {
            bifs: bifs.collect::<Result<_, Fault>>()?,
            entries: entries.collect(),
        })
    }

    /// Reads one entry of a BIF, and no more of it.
    pub fn read_entry(bif: &Path, entry: usize) -> Result<Vec<u8>, FileError> {
        let header = read_range(bif, 0..20)?;
        Source::new(&header)
            .header(20, &["BIFFV1  "])
            .map_err(|fault| fault.in_file(bif))?;
        let count = header.size_at(8);
        if entry >= count {
            return Err(FileError::new(
                bif,
                format!("entry {entry} is asked for, and it has only {count}"),
            ));
        }
        let at = header.size_at(16) + 16 * entry;
        let record = read_range(bif, at..at + 16)?;
        read_range(
            bif,
            record.size_at(4)..record.size_at(4) + record.size_at(8),
        )
    }
}

pub(crate) fn read_range(path: &Path, range: Range<usize>) -> Result<Vec<u8>, FileError> {
    let failed = |error| FileError::io(path, "read it", &error);
    let mut file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len() as usize;
    if !range.is_empty() && range.end > size {
        return Err(past_the_end("data", range.start, range.len(), size).in_file(path));
    }
    let mut bytes = vec![0; range.len()];
    file.seek(SeekFrom::Start(range.start as u64))
        .map_err(failed)?;
    file.read_exact(&mut bytes).map_err(failed)?;
    Ok(bytes)
}
