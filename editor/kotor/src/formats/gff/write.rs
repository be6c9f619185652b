//! From a tree to a GFF's six tables, numbered depth first.

use rustc_hash::FxHashMap;

use super::{Datum, Gff, Struct};
use crate::formats::bytes::{Output, Record, encode};

#[derive(Default)]
struct Tables<'a> {
    structs: Vec<u8>,
    fields: Vec<u8>,
    labels: Vec<u8>,
    data: Vec<u8>,
    field_indices: Vec<u8>,
    list_indices: Vec<u8>,
    label_indices: FxHashMap<&'a str, usize>,
}

impl Gff {
    /// The file's bytes.
    pub fn write(&self) -> Vec<u8> {
        let mut tables = Tables::default();
        tables.structure(&self.root);
        let mut out = [&self.tag[..], b"V3.2", &[0; 48]].concat();
        let sections = [
            (tables.structs, 12),
            (tables.fields, 12),
            (tables.labels, 16),
            (tables.data, 1),
            (tables.field_indices, 1),
            (tables.list_indices, 1),
        ];
        for (index, (section, size)) in sections.iter().enumerate() {
            let offset = out.put(section);
            out.set_size(8 + 8 * index, offset);
            out.set_size(12 + 8 * index, section.len() / size);
        }
        out
    }
}

impl<'a> Tables<'a> {
    fn structure(&mut self, structure: &'a Struct) -> usize {
        let count = structure.fields.len();
        let at = self.structs.put(&[0xFF; 12]);
        self.structs.set_u32(at, structure.id);
        self.structs.set_size(at + 8, count);
        let indices = self.field_indices.len();
        if count > 1 {
            self.field_indices.resize(indices + 4 * count, 0);
            self.structs.set_size(at + 4, indices);
        }
        for (place, (label, datum)) in structure.fields.iter().enumerate() {
            let field = self.field(label, datum);
            if count > 1 {
                self.field_indices.set_size(indices + 4 * place, field);
            } else {
                self.structs.set_size(at + 4, field);
            }
        }
        at / 12
    }

    fn field(&mut self, label: &'a str, datum: &'a Datum) -> usize {
        let at = self.fields.put(&[0; 12]);
        let label = *self.label_indices.entry(label).or_insert_with(|| {
            let at = self.labels.put(&[0; 16]);
            self.labels.set_text(at, 16, label);
            at / 16
        });
        let (kind, word) = self.value(datum);
        self.fields.set_u32(at, kind);
        self.fields.set_size(at + 4, label);
        self.fields.set_u32(at + 8, word);
        at / 12
    }

    /// The type's number, and the value or the place that it was put.
    fn value(&mut self, datum: &'a Datum) -> (u32, u32) {
        let counted = |bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), bytes].concat();
        let floats =
            |values: &[f32]| Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes()));
        let (kind, bytes) = match datum {
            &Datum::U8(value) => return (0, value.into()),
            &Datum::I8(value) => return (1, value as u32),
            &Datum::U16(value) => return (2, value.into()),
            &Datum::I16(value) => return (3, value as u32),
            &Datum::U32(value) => return (4, value),
            &Datum::I32(value) => return (5, value as u32),
            Datum::U64(value) => (6, value.to_le_bytes().to_vec()),
            Datum::I64(value) => (7, value.to_le_bytes().to_vec()),
            Datum::F32(value) => return (8, value.to_bits()),
            Datum::F64(value) => (9, value.to_le_bytes().to_vec()),
            Datum::Text(text) => (10, counted(&encode(text))),
            Datum::ResRef(text) => {
                let mut bytes = encode(text);
                bytes.truncate(255);
                bytes.insert(0, bytes.len() as u8);
                (11, bytes)
            }
            Datum::Localised(string) => {
                let mut rest = string.strref.to_le_bytes().to_vec();
                rest.put_size(string.texts.len());
                for (id, text) in &string.texts {
                    rest.put_u32(*id);
                    rest.extend(counted(&encode(text)));
                }
                (12, counted(&rest))
            }
            Datum::Bytes(bytes) => (13, counted(bytes)),
            Datum::Struct(inner) => return (14, self.structure(inner) as u32),
            Datum::List(items) => {
                let at = self.list_indices.len();
                self.list_indices.put_size(items.len());
                self.list_indices.resize(at + 4 + 4 * items.len(), 0);
                for (place, item) in items.iter().enumerate() {
                    let index = self.structure(item);
                    self.list_indices.set_size(at + 4 + 4 * place, index);
                }
                return (15, at as u32);
            }
            Datum::Orientation(values) => (16, floats(values)),
            Datum::Vector(vector) => (17, floats(&vector.to_array())),
            Datum::StrRef(entry) => (18, counted(&entry.to_le_bytes())),
        };
        (kind, self.data.put(&bytes) as u32)
    }
}
