//! A file as it is being written: its records, its one buffer, and what it could not keep.

use std::{any::TypeId, collections::BTreeSet, hash::BuildHasher};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::Value;

use crate::{
    gltf::{
        container::Packing,
        kept,
        schema::{self, Accessor, BufferView, Extensions, Root, append},
    },
    notes::Notes,
};

pub struct Output {
    pub packing: Packing,
    pub root: Root,
    pub binary: Vec<u8>,
    pub notes: Notes,
    /// By a hash of their bytes, so that the same numbers are written once.
    accessors: FxHashMap<(u64, Usage, usize), usize>,
    /// The index of each [shared](Self::share) record, by its type and its text.
    shared: FxHashMap<(TypeId, String), usize>,
    /// The [tied keys](kept::tied_key) of the extensions that the root has.
    ties: FxHashSet<String>,
    extensions_used: BTreeSet<String>,
}

/// What an accessor is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Usage {
    Positions,
    Colors,
    /// Any other attribute of vertices.
    Attribute,
    Indices,
    Times,
    /// Keys or matrices.
    Other,
}

pub trait Component: Copy {
    const CODE: u32;

    fn bytes(self) -> impl IntoIterator<Item = u8>;
    fn widened(self) -> f64;
}

macro_rules! components {
    ($($kind:ty: $code:expr),*) => {$(
        impl Component for $kind {
            const CODE: u32 = $code;

            fn bytes(self) -> impl IntoIterator<Item = u8> {
                self.to_le_bytes()
            }

            fn widened(self) -> f64 {
                self.into()
            }
        }
    )*};
}

components!(u16: schema::UNSIGNED_SHORT, u32: schema::UNSIGNED_INT, f32: schema::FLOAT);

impl Output {
    pub fn new(packing: Packing) -> Self {
        Self {
            packing,
            root: Root::default(),
            binary: Vec::new(),
            notes: Notes::default(),
            accessors: FxHashMap::default(),
            shared: FxHashMap::default(),
            ties: FxHashSet::default(),
            extensions_used: BTreeSet::new(),
        }
    }

    /// Adds a record to one of the file's lists unless the same is there already, and returns its index.
    pub fn share<T: Serialize + 'static>(
        &mut self,
        list: fn(&mut Root) -> &mut Vec<T>,
        record: T,
    ) -> usize {
        let known = self
            .shared
            .entry((TypeId::of::<T>(), schema::to_text(&record)));
        *known.or_insert_with(|| append(list(&mut self.root), record))
    }

    /// Gives the root its kept extensions. That must come before any others are [adopted](Self::adopt).
    pub fn adopt_into_root(&mut self, mut extensions: Extensions) {
        self.adopt(&mut extensions);
        self.ties.extend(
            extensions
                .iter()
                .map(|(name, part)| kept::tied_key(name, part)),
        );
        self.root.extensions.others = extensions;
    }

    /// Makes a record's extensions ready to be written, and notes that the file uses them.
    pub fn adopt(&mut self, extensions: &mut Extensions) {
        for (key, mut part) in std::mem::take(extensions) {
            let name = kept::name_in(&key);
            if name == key || self.ties.contains(&key) {
                self.adopt_within(&mut part);
                self.extensions_used.insert(name.to_owned());
                extensions.insert(name.to_owned(), part);
            } else {
                let what = format!("What {name} adds was left out of objects from other files");
                self.notes.add(&what, || "extensionsUsed".to_owned());
            }
        }
    }

    /// Lists the extensions that the file uses and, of those, the ones that its source `required`.
    pub fn list_extensions(&mut self, required: &[String]) {
        let used = &mut self.extensions_used;
        if !self.root.extensions.variants.variants.is_empty() {
            used.insert(schema::VARIANTS.to_owned());
        }
        self.root.extensions_used = used.iter().cloned().collect();
        self.root.extensions_required = used
            .iter()
            .filter(|name| required.contains(name))
            .cloned()
            .collect();
    }

    fn adopt_within(&mut self, json: &mut Value) {
        match json {
            Value::Array(items) => items.iter_mut().for_each(|item| self.adopt_within(item)),
            Value::Object(members) => {
                for (key, member) in members {
                    match (key.as_str(), member) {
                        ("extras", _) => {}
                        ("extensions", Value::Object(inner)) => self.adopt(inner),
                        (_, other) => self.adopt_within(other),
                    }
                }
            }
            _ => {}
        }
    }

    /// There must be at least one element.
    pub fn accessor<T: Component, const N: usize>(
        &mut self,
        usage: Usage,
        elements: impl IntoIterator<Item = [T; N]>,
    ) -> usize {
        let elements = Vec::from_iter(elements);
        let bytes = Vec::from_iter(elements.as_flattened().iter().flat_map(|part| part.bytes()));
        let mut record = Accessor {
            component_type: T::CODE,
            count: elements.len(),
            r#type: schema::element_type(N).to_owned(),
            normalized: usage == Usage::Colors,
            ..Accessor::default()
        };
        if matches!(usage, Usage::Positions | Usage::Times) {
            let extreme = |part: usize, pick: fn(f64, f64) -> f64| {
                let numbers = elements.iter().map(|element| element[part].widened());
                numbers.reduce(pick).unwrap_or(0.0) as f32
            };
            record.min = (0..N).map(|part| extreme(part, f64::min)).collect();
            record.max = (0..N).map(|part| extreme(part, f64::max)).collect();
        }
        self.store(record, usage, &bytes)
    }

    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let byte_offset = self.binary.len().next_multiple_of(4);
        self.binary.resize(byte_offset, 0);
        self.binary.extend_from_slice(bytes);
        let view = BufferView {
            byte_offset,
            byte_length: bytes.len(),
            target,
            ..BufferView::default()
        };
        append(&mut self.root.buffer_views, view)
    }

    fn store(&mut self, mut record: Accessor, usage: Usage, bytes: &[u8]) -> usize {
        let key = (FxBuildHasher.hash_one(bytes), usage, record.count);
        if let Some(&index) = self.accessors.get(&key)
            && let known = &self.root.accessors[index]
            && let Some(view) = known.buffer_view
            && (known.component_type, &known.r#type) == (record.component_type, &record.r#type)
            && self.binary[self.root.buffer_views[view].byte_offset..].starts_with(bytes)
        {
            return index;
        }
        let target = match usage {
            Usage::Positions | Usage::Colors | Usage::Attribute => Some(schema::VERTEX_BUFFER),
            Usage::Indices => Some(schema::INDEX_BUFFER),
            Usage::Times | Usage::Other => None,
        };
        record.buffer_view = Some(self.view(bytes, target));
        let index = append(&mut self.root.accessors, record);
        self.accessors.insert(key, index);
        index
    }
}
