//! GFF V3.2: the tree of typed fields that blueprints, areas and dialogues are stored in.

mod read;
mod write;

use glam::Vec3;

/// A whole file.
#[derive(Clone, Debug, PartialEq)]
pub struct Gff {
    /// What it holds, such as `GIT `.
    pub tag: [u8; 4],
    /// The top of the tree.
    pub root: Struct,
}

/// Labelled fields, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Struct {
    /// The type number, which means something only to the list that holds it.
    pub id: u32,
    /// In the file's order. Labels are case-sensitive, and at most 16 characters long.
    pub fields: Vec<(String, Datum)>,
}

/// The value of a field.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    /// A `BYTE`.
    U8(u8),
    /// A `CHAR`.
    I8(i8),
    /// A `WORD`.
    U16(u16),
    /// A `SHORT`.
    I16(i16),
    /// A `DWORD`.
    U32(u32),
    /// An `INT`.
    I32(i32),
    /// A `DWORD64`.
    U64(u64),
    /// An `INT64`.
    I64(i64),
    /// A `FLOAT`.
    F32(f32),
    /// A `DOUBLE`.
    F64(f64),
    /// A `CExoString`.
    Text(String),
    /// The name of a resource, with no extension.
    ResRef(String),
    /// A `CExoLocString`.
    Localised(Localised),
    /// A `VOID`.
    Bytes(Vec<u8>),
    /// One struct.
    Struct(Struct),
    /// Any number of structs.
    List(Vec<Struct>),
    /// W, X, Y, Z.
    Orientation([f32; 4]),
    /// Three floats.
    Vector(Vec3),
    /// An entry of the talk table.
    StrRef(i32),
}

/// Text from the talk table, or of its own in any number of languages.
#[derive(Clone, Debug, PartialEq)]
pub struct Localised {
    /// An entry of the talk table, or -1.
    pub strref: i32,
    /// Each with twice its language, plus its gender.
    pub texts: Vec<(u32, String)>,
}

impl Gff {
    /// A file of a type such as `b"UTC "`. The root gets the id that roots have.
    pub fn new(tag: &[u8; 4], root: Struct) -> Self {
        Self {
            tag: *tag,
            root: Struct {
                id: u32::MAX,
                ..root
            },
        }
    }
}

impl Struct {
    /// One with these fields, in this order.
    pub fn new<'a>(id: u32, fields: impl IntoIterator<Item = (&'a str, Datum)>) -> Self {
        let fields = fields
            .into_iter()
            .map(|(label, datum)| (label.to_owned(), datum));
        Self {
            id,
            fields: fields.collect(),
        }
    }

    /// The first field with exactly this label.
    pub fn get(&self, label: &str) -> Option<&Datum> {
        self.fields
            .iter()
            .find(|(known, _)| known == label)
            .map(|(_, datum)| datum)
    }

    /// The same as [`get`](Self::get), for changing.
    pub fn get_mut(&mut self, label: &str) -> Option<&mut Datum> {
        self.fields
            .iter_mut()
            .find(|(known, _)| known == label)
            .map(|(_, datum)| datum)
    }

    /// A field of any numeric type.
    pub fn number(&self, label: &str) -> Option<f64> {
        self.get(label)?.number()
    }

    /// Zero if there is none, or it is not a number that a position could be.
    pub fn float(&self, label: &str) -> f32 {
        self.number(label)
            .filter(|number| number.abs() < 1e8)
            .unwrap_or(0.0) as f32
    }

    /// A string, a resref or a localised string's own text. Empty if there is none.
    pub fn text(&self, label: &str) -> &str {
        self.get(label).and_then(Datum::text).unwrap_or_default()
    }

    /// The items of a list field. There are none if it is absent or of another type.
    pub fn list(&self, label: &str) -> &[Self] {
        match self.get(label) {
            Some(Datum::List(items)) => items,
            _ => &[],
        }
    }

    /// The value of a struct field.
    pub fn inner(&self, label: &str) -> Option<&Self> {
        match self.get(label)? {
            Datum::Struct(inner) => Some(inner),
            _ => None,
        }
    }

    /// A field that is there keeps its place and, if that can hold the value, its type. A new one
    /// goes last.
    pub fn set(&mut self, label: &str, datum: Datum) {
        match self.get_mut(label) {
            Some(old) => *old = old.holding(&datum).unwrap_or(datum),
            None => self.fields.push((label.to_owned(), datum)),
        }
    }

    /// The field at a path of labels and list positions, such as `ItemList/0/InventoryRes`.
    pub fn at_mut(&mut self, path: &str) -> Option<&mut Datum> {
        let (holder, label) = path.rsplit_once('/').unwrap_or(("", path));
        self.struct_at_mut(holder)?.get_mut(label)
    }

    /// The field at a path, as [`at_mut`](Self::at_mut) finds it.
    pub fn at(&self, path: &str) -> Option<&Datum> {
        let (holder, label) = path.rsplit_once('/').unwrap_or(("", path));
        self.struct_at(holder)?.get(label)
    }

    /// The struct at a path, which may be an item of a list. The empty path is this struct.
    pub fn struct_at(&self, path: &str) -> Option<&Self> {
        let (mut steps, mut found) = (path.split_terminator('/'), self);
        while let Some(label) = steps.next() {
            found = match found.get(label)? {
                Datum::Struct(inner) => inner,
                Datum::List(items) => items.get(steps.next()?.parse::<usize>().ok()?)?,
                _ => return None,
            };
        }
        Some(found)
    }

    /// Like [`struct_at`](Self::struct_at), for changing.
    pub fn struct_at_mut(&mut self, path: &str) -> Option<&mut Self> {
        let (mut steps, mut found) = (path.split_terminator('/'), self);
        while let Some(label) = steps.next() {
            found = match found.get_mut(label)? {
                Datum::Struct(inner) => inner,
                Datum::List(items) => items.get_mut(steps.next()?.parse::<usize>().ok()?)?,
                _ => return None,
            };
        }
        Some(found)
    }

    /// Every field with its path, each before those inside it.
    pub fn flattened(&self) -> Vec<(String, &Datum)> {
        let mut found = Vec::new();
        self.flatten("", &mut found);
        found
    }

    fn flatten<'a>(&'a self, prefix: &str, found: &mut Vec<(String, &'a Datum)>) {
        for (label, datum) in &self.fields {
            found.push((format!("{prefix}{label}"), datum));
            match datum {
                Datum::Struct(inner) => inner.flatten(&format!("{prefix}{label}/"), found),
                Datum::List(items) => {
                    for (index, item) in items.iter().enumerate() {
                        item.flatten(&format!("{prefix}{label}/{index}/"), found);
                    }
                }
                _ => {}
            }
        }
    }
}

impl Datum {
    /// The value, if it is of any numeric type.
    pub fn number(&self) -> Option<f64> {
        Some(match *self {
            Self::U8(value) => value.into(),
            Self::I8(value) => value.into(),
            Self::U16(value) => value.into(),
            Self::I16(value) => value.into(),
            Self::U32(value) => value.into(),
            Self::I32(value) | Self::StrRef(value) => value.into(),
            Self::U64(value) => value as f64,
            Self::I64(value) => value as f64,
            Self::F32(value) => value.into(),
            Self::F64(value) => value,
            _ => return None,
        })
    }

    /// A string, a resref, or the first of a localised string's own texts.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::ResRef(text) => Some(text),
            Self::Localised(string) => string.texts.first().map(|(_, text)| text.as_str()),
            _ => None,
        }
    }

    /// Another value in this one's type, if that type can hold it. Plain text put in a localised
    /// string takes the place of its first text and of its entry in the talk table.
    pub fn holding(&self, value: &Self) -> Option<Self> {
        if std::mem::discriminant(self) == std::mem::discriminant(value) {
            return Some(value.clone());
        }
        let number = value.number();
        let whole = || {
            number
                .filter(|number| number.fract() == 0.0)
                .map(|number| number as i128)
        };
        Some(match self {
            Self::U8(_) => Self::U8(whole()?.try_into().ok()?),
            Self::I8(_) => Self::I8(whole()?.try_into().ok()?),
            Self::U16(_) => Self::U16(whole()?.try_into().ok()?),
            Self::I16(_) => Self::I16(whole()?.try_into().ok()?),
            Self::U32(_) => Self::U32(whole()?.try_into().ok()?),
            Self::I32(_) => Self::I32(whole()?.try_into().ok()?),
            Self::U64(_) => Self::U64(whole()?.try_into().ok()?),
            Self::I64(_) => Self::I64(whole()?.try_into().ok()?),
            Self::StrRef(_) => Self::StrRef(whole()?.try_into().ok()?),
            Self::F32(_) => Self::F32(Some(number? as f32).filter(|number| number.is_finite())?),
            Self::F64(_) => Self::F64(number?),
            Self::Text(_) => Self::Text(value.text()?.to_owned()),
            Self::ResRef(_) => Self::ResRef(value.text()?.to_owned()),
            Self::Localised(old) => {
                let first = (
                    old.texts.first().map_or(0, |&(id, _)| id),
                    value.text()?.to_owned(),
                );
                let texts = [first].into_iter().chain(old.texts.iter().skip(1).cloned());
                Self::Localised(Localised {
                    strref: -1,
                    texts: texts.collect(),
                })
            }
            _ => return None,
        })
    }

    /// What it can hold, in words for a message.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::U8(_) => "a whole number from 0 to 255",
            Self::I8(_) => "a whole number from -128 to 127",
            Self::U16(_) => "a whole number from 0 to 65,535",
            Self::I16(_) => "a whole number from -32,768 to 32,767",
            Self::U32(_) => "a whole number of 32 bits, from 0",
            Self::I32(_) => "a whole number of 32 bits",
            Self::U64(_) => "a whole number of 64 bits, from 0",
            Self::I64(_) => "a whole number of 64 bits",
            Self::F32(_) | Self::F64(_) => "a number",
            Self::Text(_) | Self::Localised(_) => "text",
            Self::ResRef(_) => "a resource's name",
            Self::Bytes(_) => "bytes",
            Self::Struct(_) => "a structure",
            Self::List(_) => "a list",
            Self::Orientation(_) => "an orientation",
            Self::Vector(_) => "a vector",
            Self::StrRef(_) => "an entry of the talk table",
        }
    }

    /// A localised string in English, or with no text.
    pub fn localised(text: &str) -> Self {
        let texts = Vec::from_iter((!text.is_empty()).then(|| (0, text.to_owned())));
        Self::Localised(Localised { strref: -1, texts })
    }
}
