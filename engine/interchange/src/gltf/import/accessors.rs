//! Reads numbers out of buffers. All bounds are checked when an accessor is opened.

use rustc_hash::FxHashMap;

use super::{data::Data, records::find};
use crate::{gltf::schema, tree::Failure};

/// Reads elements one by one, so that a primitive costs only the vertices that it uses.
pub struct Accessor<'a> {
    data: &'a Data<'a>,
    index: usize,
    count: usize,
    width: usize,
    component: Component,
    normalized: bool,
    /// Without these, every element is zero.
    dense: Option<Elements<'a>>,
    /// The bytes of the elements that a sparse accessor replaces.
    replaced: FxHashMap<usize, &'a [u8]>,
}

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
}

impl<'a> Accessor<'a> {
    /// `widths` are the numbers to an element that `user` can take.
    pub fn open(
        data: &'a Data,
        index: usize,
        widths: &[usize],
        user: &str,
    ) -> Result<Self, Failure> {
        let record = find(&data.root.accessors, "accessors", index, || user.to_owned())?;
        let types = Vec::from_iter(widths.iter().map(|&width| schema::element_type(width)));
        let Some(choice) = types.iter().position(|&name| name == record.r#type) else {
            let (found, wanted) = (&record.r#type, types.join(" or "));
            return Err(failure(
                index,
                &format!("it holds {found}, but {user} needs {wanted}"),
            ));
        };
        let mut accessor = Self {
            data,
            index,
            count: record.count,
            width: widths[choice],
            component: Component::of(index, record.component_type)?,
            normalized: record.normalized,
            dense: None,
            replaced: FxHashMap::default(),
        };
        let size = accessor.width * accessor.component.size();
        accessor.dense = (record.buffer_view)
            .map(|view| accessor.locate(view, record.byte_offset, record.count, size))
            .transpose()?;
        if let Some(sparse) = &record.sparse {
            accessor.replace(sparse, size)?;
        }
        Ok(accessor)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Every element.
    pub fn all<const N: usize>(&self) -> Result<Vec<[f32; N]>, Failure> {
        self.pick(0..self.count)
    }

    /// Some elements, each below the count. Numbers that they lack are 1, as a missing alpha is.
    /// Those that they have need not be finite.
    pub fn pick<const N: usize>(
        &self,
        elements: impl ExactSizeIterator<Item = usize>,
    ) -> Result<Vec<[f32; N]>, Failure> {
        self.spend(elements.len())?;
        let unit = self.component.unit().filter(|_| self.normalized);
        let read = |element| {
            std::array::from_fn(|part| match unit {
                _ if part >= self.width => 1.0,
                Some(unit) => (self.number(element, part) / unit).max(-1.0) as f32,
                None => self.number(element, part) as f32,
            })
        };
        Ok(elements.map(read).collect())
    }

    /// Every element, as an index of a vertex.
    pub fn indices(&self) -> Result<Vec<u32>, Failure> {
        if self.component == Component::F32 {
            return Err(failure(self.index, "indices must be whole numbers"));
        }
        self.spend(self.count)?;
        Ok((0..self.count)
            .map(|element| self.number(element, 0) as u32)
            .collect())
    }

    fn number(&self, element: usize, part: usize) -> f64 {
        let replaced = self.replaced.get(&element).copied();
        let bytes = replaced.or_else(|| Some(self.dense?.get(element)));
        bytes.map_or(0.0, |bytes| {
            self.component.read(&bytes[part * self.component.size()..])
        })
    }

    fn spend(&self, elements: usize) -> Result<(), Failure> {
        (self.data).spend(elements, || format!("accessors[{}]", self.index))
    }

    /// Finds `count` elements of `size` bytes in a view.
    fn locate(
        &self,
        view: usize,
        offset: usize,
        count: usize,
        size: usize,
    ) -> Result<Elements<'a>, Failure> {
        let (bytes, stride) = self
            .data
            .view(view, || format!("accessors[{}]", self.index))?;
        let stride = stride.filter(|&stride| stride > 0).unwrap_or(size);
        if stride < size {
            let cause = format!("its elements are longer than the stride of bufferViews[{view}]");
            return Err(failure(self.index, &cause));
        }
        let length = (count.checked_sub(1))
            .map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        match bytes.get(offset..).and_then(|rest| rest.get(..length)) {
            Some(bytes) => Ok(Elements { bytes, stride }),
            None => {
                let cause = format!("its {count} elements run past the end of bufferViews[{view}]");
                Err(failure(self.index, &cause))
            }
        }
    }

    fn replace(&mut self, sparse: &schema::Sparse, size: usize) -> Result<(), Failure> {
        let locate = |part: &schema::SparsePart, size| {
            self.locate(part.buffer_view, part.byte_offset, sparse.count, size)
        };
        let index_type = Component::of(self.index, sparse.indices.component_type)?;
        let indices = locate(&sparse.indices, index_type.size())?;
        let values = locate(&sparse.values, size)?;
        self.spend(sparse.count)?;
        for entry in 0..sparse.count {
            let element = index_type.read(indices.get(entry)) as usize;
            if element >= self.count {
                let cause = format!("it replaces element {element}, but has only {}", self.count);
                return Err(failure(self.index, &cause));
            }
            self.replaced.insert(element, values.get(entry));
        }
        Ok(())
    }
}

impl<'a> Elements<'a> {
    /// The bytes from the start of an element onwards.
    fn get(self, element: usize) -> &'a [u8] {
        &self.bytes[element * self.stride..]
    }
}

impl Component {
    fn of(accessor: usize, code: u32) -> Result<Self, Failure> {
        Ok(match code {
            schema::BYTE => Self::I8,
            schema::UNSIGNED_BYTE => Self::U8,
            schema::SHORT => Self::I16,
            schema::UNSIGNED_SHORT => Self::U16,
            schema::UNSIGNED_INT => Self::U32,
            schema::FLOAT => Self::F32,
            _ => {
                return Err(failure(
                    accessor,
                    &format!("{code} is not a `componentType`"),
                ));
            }
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The number that stands for 1 in a normalised accessor.
    fn unit(self) -> Option<f64> {
        match self {
            Self::I8 => Some(i8::MAX.into()),
            Self::U8 => Some(u8::MAX.into()),
            Self::I16 => Some(i16::MAX.into()),
            Self::U16 => Some(u16::MAX.into()),
            Self::U32 => Some(u32::MAX.into()),
            Self::F32 => None,
        }
    }

    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => bytes[0].cast_signed().into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }
}

fn failure(accessor: usize, cause: &str) -> Failure {
    Failure(format!("accessors[{accessor}]: {cause}"))
}
