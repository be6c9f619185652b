//! From a GFF's six tables to its tree.

use super::{Datum, Gff, Localised, Struct};
use crate::formats::bytes::{Fault, Record, Source, decode, padded};

const DEEPEST: usize = 64;

struct Reading<'a> {
    source: Source<'a>,
    header: &'a [u8],
    labels: Vec<String>,
    /// A struct that is reached twice is in a cycle, or would have to be copied.
    is_reached: Vec<bool>,
}

impl Gff {
    /// Reads a file's bytes.
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let source = Source::new(bytes);
        let header = source.record("header", 0, 56)?;
        if &header[4..8] != b"V3.2" {
            return Err(Fault::new("at byte 4: it is not a GFF of version V3.2"));
        }
        let structs = source.array("structs", header, 8, 12)?.len() / 12;
        source.array("fields", header, 16, 12)?;
        let labels = source
            .array("labels", header, 24, 16)?
            .chunks_exact(16)
            .map(padded)
            .collect();
        let mut reading = Reading {
            source,
            header,
            labels,
            is_reached: vec![false; structs],
        };
        Ok(Self {
            tag: header.array_at(0),
            root: reading.structure(0, 0)?,
        })
    }
}

impl Reading<'_> {
    fn structure(&mut self, index: usize, depth: usize) -> Result<Struct, Fault> {
        let fault = |what: &str| Err(Fault::new(format!("struct {index} {what}")));
        match self.is_reached.get_mut(index) {
            None => return fault("is used, but does not exist"),
            Some(true) => return fault("is inside itself, or in two places"),
            Some(_) if depth > DEEPEST => return fault("is nested over 64 deep"),
            Some(is_reached) => *is_reached = true,
        }
        let record = self
            .source
            .record("struct", self.header.size_at(8) + 12 * index, 12)?;
        let indices = match record.size_at(8) {
            1 => &record[4..8],
            count => self.source.table(
                "field indices",
                self.header.size_at(40) + record.size_at(4),
                count,
                4,
            )?,
        };
        let fields = indices
            .chunks_exact(4)
            .map(|index| self.field(index.size_at(0), depth));
        Ok(Struct {
            id: record.u32_at(0),
            fields: fields.collect::<Result<_, _>>()?,
        })
    }

    fn field(&mut self, index: usize, depth: usize) -> Result<(String, Datum), Fault> {
        if index >= self.header.size_at(20) {
            return Err(Fault::new(format!(
                "field {index} is used, but does not exist"
            )));
        }
        let record = self
            .source
            .record("field", self.header.size_at(16) + 12 * index, 12)?;
        let label = self.labels.get(record.size_at(4)).cloned();
        let label = label
            .ok_or_else(|| Fault::new(format!("field {index} has a label that does not exist")))?;
        let (word, at) = (
            record.u32_at(8),
            self.header.size_at(32) + record.size_at(8),
        );
        let data = |skip: usize, size: usize| self.source.record(&label, at + skip, size);
        let counted = || data(4, data(0, 4)?.size_at(0));
        let datum = match record.u32_at(0) {
            0 => Datum::U8(word as u8),
            1 => Datum::I8(word as i8),
            2 => Datum::U16(word as u16),
            3 => Datum::I16(word as i16),
            4 => Datum::U32(word),
            5 => Datum::I32(word as i32),
            6 => Datum::U64(u64::from_le_bytes(data(0, 8)?.array_at(0))),
            7 => Datum::I64(i64::from_le_bytes(data(0, 8)?.array_at(0))),
            8 => Datum::F32(f32::from_bits(word)),
            9 => Datum::F64(f64::from_le_bytes(data(0, 8)?.array_at(0))),
            10 => Datum::Text(decode(counted()?)),
            11 => Datum::ResRef(decode(data(1, data(0, 1)?[0].into())?)),
            12 => {
                let (head, mut texts, mut next) = (data(4, 8)?, Vec::new(), 12);
                for _ in 0..head.u32_at(4) {
                    let entry = data(next, 8)?;
                    texts.push((entry.u32_at(0), decode(data(next + 8, entry.size_at(4))?)));
                    next += 8 + entry.size_at(4);
                }
                Datum::Localised(Localised {
                    strref: head.u32_at(0) as i32,
                    texts,
                })
            }
            13 => Datum::Bytes(counted()?.to_vec()),
            14 => Datum::Struct(self.structure(word as usize, depth + 1)?),
            15 => {
                let at = self.header.size_at(48) + word as usize;
                let count = self.source.record(&label, at, 4)?.size_at(0);
                let indices = self.source.table(&label, at + 4, count, 4)?.chunks_exact(4);
                let items = indices.map(|index| self.structure(index.size_at(0), depth + 1));
                Datum::List(items.collect::<Result<_, _>>()?)
            }
            16 => {
                let floats = data(0, 16)?;
                Datum::Orientation([0, 4, 8, 12].map(|at| floats.f32_at(at)))
            }
            17 => Datum::Vector(data(0, 12)?.vec3_at(0)),
            18 => Datum::StrRef(data(4, 4)?.u32_at(0) as i32),
            other => {
                return Err(Fault::new(format!(
                    "field {index}, `{label}`, has the unknown type {other}"
                )));
            }
        };
        Ok((label, datum))
    }
}
