//! The JSON Schema of a command's argument, worked out from how serde reads it.
//!
//! A type tells a deserializer what it wants next. The [`Probe`] is a deserializer that follows a
//! route into a type, and fails there with what was wanted. So a command needs no second description
//! that could fall out of step with its fields.

use std::{any::type_name, path::PathBuf};

use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor,
    value::{MapDeserializer, SeqDeserializer, StrDeserializer},
};
use serde_json::{Map, Value, json};

/// How far a schema follows a type that holds itself, as a list of values does.
const DEEPEST: usize = 7;

/// The schema of a type's JSON form. A path has the format `path`.
pub fn schema_of<T: DeserializeOwned>() -> Value {
    describe(&|probe| T::deserialize(probe).err(), &[])
}

/// What a type asks its deserializer for.
#[derive(Debug)]
enum Form {
    Plain(Value),
    Nothing,
    Optional,
    List,
    Map,
    Tuple(usize),
    Struct(&'static [&'static str]),
    Enum(&'static [&'static str]),
}

/// Why a probe ended.
#[derive(Debug, thiserror::Error)]
#[error("{self:?}")]
enum Ending {
    Found(Form),
    MissingField(&'static str),
    Refused,
}

/// A deserializer that explores a type.
#[derive(Clone, Copy)]
enum Probe<'a> {
    /// It goes into the item, field or variant of each of these numbers in turn. If it then has a
    /// field to omit, it gives the struct all the others.
    Seek(&'a [usize], Option<usize>),
    /// It gives the plainest value, in order to get past an item.
    Blank,
}

fn describe(run: &dyn Fn(Probe) -> Option<Ending>, route: &[usize]) -> Value {
    let found = run(Probe::Seek(route, None)).filter(|_| route.len() <= DEEPEST);
    let Some(Ending::Found(form)) = found else {
        return json!({});
    };
    let inner = |index| describe(run, &[route, &[index]].concat());
    match form {
        Form::Plain(schema) => schema,
        Form::Nothing => json!({ "type": "null" }),
        Form::Optional => json!({ "anyOf": [inner(0), { "type": "null" }] }),
        Form::List => json!({ "type": "array", "items": inner(0) }),
        Form::Map => json!({ "type": "object", "additionalProperties": inner(0) }),
        Form::Tuple(length) => {
            let items = Vec::from_iter((0..length).map(inner));
            let mut schema = json!({ "type": "array", "minItems": length, "maxItems": length });
            match items.first() {
                Some(first) if items.iter().all(|item| item == first) => {
                    schema["items"] = first.clone();
                }
                _ => schema["prefixItems"] = items.into(),
            }
            schema
        }
        Form::Struct(names) => {
            let is_required = |&(index, name): &(usize, &&str)| {
                let ending = run(Probe::Seek(route, Some(index)));
                matches!(ending, Some(Ending::MissingField(missing)) if missing == *name)
            };
            let fields = || names.iter().enumerate();
            json!({
                "type": "object",
                "properties": Map::from_iter(fields().map(|(index, &name)| (name.into(), inner(index)))),
                "required": Vec::from_iter(fields().filter(is_required).map(|(_, name)| name)),
                "additionalProperties": false,
            })
        }
        Form::Enum(names) => choice_of(names.iter().copied().zip((0..).map(inner))),
    }
}

/// The schema of an enum. A variant with no content is its name, and any other is an object of one key.
fn choice_of<'a>(variants: impl Iterator<Item = (&'a str, Value)>) -> Value {
    let (bare, filled): (Vec<_>, Vec<_>) = variants.partition(|(_, held)| held["type"] == "null");
    let names = Vec::from_iter(bare.into_iter().map(|(name, _)| name));
    let mut choices = Vec::from_iter((!names.is_empty()).then(|| json!({ "enum": names })));
    choices.extend(filled.into_iter().map(|(name, held)| {
        json!({ "type": "object", "properties": { name: held }, "required": [name] })
    }));
    match choices.len() {
        1 => choices.remove(0),
        _ => json!({ "anyOf": choices }),
    }
}

impl de::Error for Ending {
    fn custom<T: std::fmt::Display>(_: T) -> Self {
        Self::Refused
    }

    fn missing_field(name: &'static str) -> Self {
        Self::MissingField(name)
    }
}

impl Probe<'_> {
    /// Which part of something to go into and the probe for that part, unless this probe is blank.
    /// At the end of its route, it fails with the form.
    fn step(self, form: Form) -> Result<Option<(usize, Self)>, Ending> {
        match self {
            Self::Seek([], _) => Err(Ending::Found(form)),
            Self::Seek([index, rest @ ..], omit) => Ok(Some((*index, Self::Seek(rest, omit)))),
            Self::Blank => Ok(None),
        }
    }
}

macro_rules! plain {
    ($($($method:ident)+ => $schema:tt, $visit:ident($blank:expr);)+) => {$($(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Ending> {
            self.step(Form::Plain(json!($schema)))?;
            visitor.$visit($blank)
        }
    )+)+};
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Ending;

    plain! {
        deserialize_bool => { "type": "boolean" }, visit_bool(false);
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 =>
            { "type": "integer" }, visit_i64(0);
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 =>
            { "type": "integer", "minimum": 0 }, visit_u64(0);
        deserialize_f32 deserialize_f64 => { "type": "number" }, visit_f64(0.0);
        deserialize_char => { "type": "string", "maxLength": 1 }, visit_char('a');
        deserialize_any deserialize_bytes deserialize_byte_buf deserialize_identifier
            deserialize_ignored_any => {}, visit_u64(0);
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Ending> {
        let mut schema = json!({ "type": "string" });
        if type_name::<V::Value>() == type_name::<PathBuf>() {
            schema["format"] = "path".into();
        }
        self.step(Form::Plain(schema))?;
        // This passes for a colour as well as for any text.
        visitor.visit_str("#000000")
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Ending> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Ending> {
        match self.step(Form::Optional)? {
            Some((_, probe)) => visitor.visit_some(probe),
            None => visitor.visit_none(),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Ending> {
        self.step(Form::Nothing)?;
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Ending> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Ending> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Ending> {
        let item = self.step(Form::List)?.map(|(_, probe)| probe);
        visitor.visit_seq(SeqDeserializer::new(item.into_iter()))
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Ending> {
        let mut items = vec![Self::Blank; length];
        if let Some((index, probe)) = self.step(Form::Tuple(length))? {
            items[index] = probe;
        }
        visitor.visit_seq(SeqDeserializer::new(items.into_iter()))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Ending> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Ending> {
        let entry = self.step(Form::Map)?.map(|(_, probe)| (Self::Blank, probe));
        visitor.visit_map(MapDeserializer::new(entry.into_iter()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Ending> {
        let mut fields = Vec::from_iter(names.iter().map(|&name| (name, Self::Blank)));
        if let Self::Seek([], Some(omitted)) = self {
            fields.remove(omitted);
        } else if let Some((index, probe)) = self.step(Form::Struct(names))? {
            fields = vec![(names[index], probe)];
        }
        visitor.visit_map(MapDeserializer::new(fields.into_iter()))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Ending> {
        let (index, probe) = self.step(Form::Enum(names))?.unwrap_or((0, Self::Blank));
        visitor.visit_enum(Variant(names.get(index).ok_or(Ending::Refused)?, probe))
    }
}

impl de::IntoDeserializer<'_, Ending> for Probe<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The name of an enum's variant, and the probe for what that holds.
struct Variant<'a>(&'static str, Probe<'a>);

impl<'de, 'a> de::EnumAccess<'de> for Variant<'a> {
    type Error = Ending;
    type Variant = Probe<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Probe<'a>), Ending> {
        Ok((
            seed.deserialize(StrDeserializer::<Ending>::new(self.0))?,
            self.1,
        ))
    }
}

impl<'de> de::VariantAccess<'de> for Probe<'_> {
    type Error = Ending;

    fn unit_variant(self) -> Result<(), Ending> {
        self.step(Form::Nothing).map(drop)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Ending> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Ending> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Ending> {
        self.deserialize_struct("", names, visitor)
    }
}
