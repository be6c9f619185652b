//! Lists, points and references, and the other types of a class's fields, as flat properties.
//!
//! A list is Tiled's own. A point is a value of a class called Point, whose `x` and `y` are pixels
//! from its object. A reference is the id of an object.

use glam::{Vec3, vec3};
use maquette_scene::{Address, Class, ClassField, PIXELS_PER_METRE, Value, ValueType};

use super::{
    kept::{self, Fields, PREFIX},
    properties::evident_type,
};

/// The name of the class of a point's value.
pub const POINT_CLASS: &str = "Point";

/// What is kept as the type of `stats` if a map had a plain property with a name like `stats.life`.
const NO_CLASS: &str = "none";

const PIXELS_FROM_POINT: Vec3 = vec3(PIXELS_PER_METRE, -PIXELS_PER_METRE, PIXELS_PER_METRE);
/// The attributes of a property that say what its type is.
const ATTRIBUTES: [&str; 2] = ["type", "propertytype"];
const AXES: [&str; 3] = ["x", "y", "z"];

/// Fields as [properties](super::properties) takes them. `refer` gives the value of a reference.
pub fn flattened(
    fields: &Fields,
    class: Option<&Class>,
    refer: &mut dyn FnMut(&Address) -> Value,
) -> Fields {
    let is_from_tiled = kept::get(fields, "id").is_some();
    let mut flattener = Flattener {
        out: fields.clone(),
        is_from_tiled,
        refer,
    };
    for (key, value) in fields.iter().filter(|(key, _)| !key.starts_with(PREFIX)) {
        let field = class.and_then(|class| class.field(key));
        flattener.put(key, value, field.map(|field| &field.value_type));
    }
    flattener.out
}

/// Makes lists and points of the flat properties that a class has as such. References stay the
/// numbers that they are, since their objects may not have been read yet.
pub fn gather(class: &Class, fields: &mut Fields) {
    for field in &class.fields {
        for key in field.former_keys.iter().chain([&field.key]) {
            gather_field(field, key, fields);
            let type_of = |holder: &str| kept::text(fields, &format!("type.{holder}"));
            if let Some(holder) = holders(key).find(|holder| type_of(holder) != Some("class"))
                && fields.contains_key(key)
                && !fields.contains_key(holder)
                && type_of(holder).is_none()
            {
                kept::put(
                    fields,
                    &format!("type.{holder}"),
                    Value::Text(NO_CLASS.into()),
                );
            }
        }
    }
}

/// Adds what an entity's map said of the members that hold its class's fields to what others' said.
/// A class does not know what those members' own classes are called.
pub fn learn_holders(class: &Class, fields: &Fields, known: &mut Fields) {
    for holder in class.fields.iter().flat_map(|field| holders(&field.key)) {
        for key in ATTRIBUTES.map(|attribute| format!("{attribute}.{holder}")) {
            let is_wanted = kept::text(known, &key).is_none_or(|name| name == NO_CLASS);
            if let Some(name) = kept::get(fields, &key).filter(|_| is_wanted) {
                kept::put(known, &key, name.clone());
            }
        }
    }
}

/// Says that `stats` is a class wherever a field such as `stats.life` has a value, unless the map
/// had it otherwise. `known` is what has been [learnt](learn_holders) from the class's entities.
pub fn declare_holders(class: &Class, known: &Fields, fields: &mut Fields) {
    for field in &class.fields {
        if !fields.contains_key(&field.key) {
            continue;
        }
        for holder in holders(&field.key) {
            let [of_type, name] = ATTRIBUTES.map(|attribute| format!("{attribute}.{holder}"));
            let said = kept::text(fields, &of_type).or(kept::text(known, &of_type));
            if fields.contains_key(holder) || said.is_some_and(|said| said != "class") {
                break;
            }
            if kept::get(fields, &of_type).is_none() {
                kept::put(fields, &of_type, Value::Text("class".into()));
                if let Some(known) = kept::get(known, &name) {
                    kept::put(fields, &name, known.clone());
                }
            }
        }
    }
}

/// Gives the fields that have been renamed the types that were kept under their former keys.
pub fn follow_renames(class: &Class, fields: &mut Fields) {
    for field in &class.fields {
        for former in field.former_keys.iter().rev() {
            if fields.contains_key(former) {
                continue;
            }
            for attribute in ATTRIBUTES {
                if let Some(name) = fields.remove(&format!("{PREFIX}{attribute}.{former}")) {
                    fields
                        .entry(format!("{PREFIX}{attribute}.{}", field.key))
                        .or_insert(name);
                }
            }
        }
    }
}

/// The keys of the members that a field would be inside, from the outermost.
fn holders(key: &str) -> impl Iterator<Item = &str> {
    key.match_indices('.').map(|(end, _)| &key[..end])
}

struct Flattener<'a> {
    out: Fields,
    is_from_tiled: bool,
    refer: &'a mut dyn FnMut(&Address) -> Value,
}

impl Flattener<'_> {
    fn put(&mut self, key: &str, value: &Value, of_type: Option<&ValueType>) {
        self.out.remove(key);
        let plain = match (value, of_type) {
            (Value::List(items), _) => {
                kept::put(
                    &mut self.out,
                    &format!("type.{key}"),
                    Value::Text("list".into()),
                );
                return (items.iter().enumerate())
                    .for_each(|(place, item)| self.put(&format!("{key}.{place}"), item, of_type));
            }
            (&Value::Point(offset), _) => return self.put_point(key, offset),
            (Value::Node(target), _) => (self.refer)(target),
            (Value::None, Some(ValueType::Reference)) => Value::Number(0.0),
            _ => value.clone(),
        };
        match (value, of_type) {
            (Value::Node(_), _) => kept::put(
                &mut self.out,
                &format!("type.{key}"),
                Value::Text("object".into()),
            ),
            (_, Some(ValueType::Enum(name))) if !self.is_from_tiled => {
                self.suggest("propertytype", key, name)
            }
            (_, Some(of_type)) => tiled_type(of_type)
                .into_iter()
                .for_each(|name| self.suggest("type", key, name)),
            _ => {}
        }
        self.out.insert(key.to_owned(), plain);
    }

    fn put_point(&mut self, key: &str, offset: Vec3) {
        kept::put(
            &mut self.out,
            &format!("type.{key}"),
            Value::Text("class".into()),
        );
        self.suggest("propertytype", key, POINT_CLASS);
        let pixels = (offset * PIXELS_FROM_POINT).as_dvec3().to_array();
        for (axis, length) in AXES
            .into_iter()
            .zip(pixels)
            .filter(|&(axis, length)| axis != "z" || length != 0.0)
        {
            let key = format!("{key}.{axis}");
            self.suggest("type", &key, "float");
            self.out
                .insert(key, Value::Number((length * 100.0).round() / 100.0 + 0.0));
        }
    }

    /// Says what a property's `type` or `propertytype` is, unless its map has said so.
    fn suggest(&mut self, attribute: &str, key: &str, name: &str) {
        self.out
            .entry(format!("{PREFIX}{attribute}.{key}"))
            .or_insert_with(|| Value::Text(name.into()));
    }
}

/// Tiled's name for a type, where a value of it might not show that.
fn tiled_type(of_type: &ValueType) -> Option<&'static str> {
    match of_type {
        ValueType::File => Some("file"),
        ValueType::Reference => Some("object"),
        _ if of_type.range().is_some() => Some(if of_type.is_whole() { "int" } else { "float" }),
        _ => None,
    }
}

fn gather_field(field: &ClassField, key: &str, fields: &mut Fields) {
    let type_key = format!("type.{key}");
    let item = |fields: &Fields, key: &str| match field.value_type {
        ValueType::Point => point(fields, key),
        _ => fields.get(key).cloned(),
    };
    let gathered = match kept::text(fields, &type_key) {
        Some("list") if field.is_list => {
            let keys = (0..).map(|place| format!("{key}.{place}"));
            let keys = keys.take_while(|key| {
                fields.contains_key(key) || kept::get(fields, &format!("type.{key}")).is_some()
            });
            keys.map(|key| item(fields, &key))
                .collect::<Option<_>>()
                .map(Value::List)
        }
        Some("class") => item(fields, key),
        Some(_) => None,
        None => {
            // A property goes back with the type that it came with, even if its class has another.
            let given = fields.get(key).map(evident_type);
            if let Some(given) =
                given.filter(|&given| tiled_type(&field.value_type).is_some_and(|own| own != given))
            {
                kept::put(fields, &type_key, Value::Text(given.into()));
            }
            None
        }
    };
    if let Some(value) = gathered {
        let [members, types] = [format!("{key}."), format!("{PREFIX}{type_key}.")];
        fields.retain(|other, _| !other.starts_with(&members) && !other.starts_with(&types));
        fields.remove(&format!("{PREFIX}{type_key}"));
        fields.insert(key.to_owned(), value);
    }
}

/// The value of a class that has no members but numbers for its axes. Tiled leaves out one that is zero.
fn point(fields: &Fields, key: &str) -> Option<Value> {
    kept::text(fields, &format!("type.{key}")).filter(|&name| name == "class")?;
    let prefix = format!("{key}.");
    let mut pixels = Vec3::ZERO;
    for (member, value) in fields
        .range(prefix.clone()..)
        .take_while(|(other, _)| other.starts_with(&prefix))
    {
        let (Some(axis), &Value::Number(length)) = (
            AXES.iter()
                .position(|axis| member[prefix.len()..] == **axis),
            value,
        ) else {
            return None;
        };
        pixels[axis] = length as f32;
    }
    pixels
        .is_finite()
        .then(|| Value::Point(pixels / PIXELS_FROM_POINT + 0.0))
}
