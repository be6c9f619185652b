//! The properties that each kind of node offers to the inspector and to scripts.

mod drawing;
mod joint;
mod table;
mod tile_grid;

use std::sync::LazyLock;

use maquette_geom::Color;

use crate::{Address, Class, ClassField, EditError, Layer, Node, Transaction, Unit, Value};

/// One editable property. A vector is one field for each axis, so that an edit to several nodes
/// can set X and leave each its own Y.
#[derive(Clone, Copy)]
pub struct Field {
    /// Scripts name the field by this, so it never changes.
    pub key: &'static str,
    /// The heading that the inspector shows it under.
    pub section: &'static str,
    /// Neighbours with the same label share a row.
    pub label: &'static str,
    /// Which part of a vector it is, from 0 for X.
    pub axis: Option<usize>,
    /// What it can hold.
    pub of_type: FieldType,
    get: fn(&Node, usize) -> Option<Value>,
    set: fn(&mut Node, usize, &Value) -> Option<()>,
}

/// What a field can hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldType {
    /// Yes or no.
    Bool,
    /// Any text.
    Text,
    /// A number.
    Number(Unit),
    /// A colour.
    Color,
    /// A colour or [`Value::None`], and the colour to start from when it is switched on.
    Paint(Color),
    /// One of these, as [`Value::Text`].
    Choice(&'static [&'static str]),
}

impl Field {
    /// Every built-in field, in the inspector's order.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Field>> = LazyLock::new(|| {
            [
                &[table::NAME],
                joint::FIELDS,
                table::PLACEMENT,
                drawing::TEXT,
                table::SHAPE,
                drawing::STROKE,
                table::OTHERS,
                drawing::PICTURE,
                drawing::EFFECTS,
                table::DISPLAY,
                tile_grid::FIELDS,
            ]
            .concat()
        });
        &ALL
    }

    /// `None` if this kind of node does not have the field.
    pub fn get(&self, node: &Node) -> Option<Value> {
        (self.get)(node, self.axis.unwrap_or(0))
    }
}

/// What sets a class's field apart from a built-in one of the same key.
const CLASS_PREFIX: &str = "fields.";

impl ClassField {
    /// The key with which [`Transaction::set_field`] reaches this field, and no built-in one.
    pub fn setting_key(&self) -> String {
        let is_taken =
            self.key == Layer::FIELD || Field::all().iter().any(|field| field.key == self.key);
        format!("{}{}", if is_taken { CLASS_PREFIX } else { "" }, self.key)
    }
}

impl Class {
    /// The field that has a key or a [setting key](ClassField::setting_key).
    pub fn field_set_by(&self, key: &str) -> Option<&ClassField> {
        self.field(key)
            .or_else(|| self.field(key.strip_prefix(CLASS_PREFIX)?))
    }
}

impl Transaction<'_> {
    /// Sets a built-in field by its key, one of an entity's class, the weight of a morph target, or a
    /// custom field that the node already has.
    pub fn set_field(
        &mut self,
        address: &Address,
        key: &str,
        value: &Value,
    ) -> Result<(), EditError> {
        let mut node = Node::clone(&*self.resolve(address).ok_or(EditError::Gone)?);
        let built_in = Field::all()
            .iter()
            .find(|field| field.key == key && field.get(&node).is_some());
        if let Some(field) = built_in {
            if (field.set)(&mut node, field.axis.unwrap_or(0), value).is_none() {
                return Err(EditError::invalid(
                    &node,
                    format!("`{key}` cannot be {value:?}"),
                ));
            }
        } else if let Some(field) = node.class().and_then(|class| class.field_set_by(key)) {
            let key = &field.key.clone();
            let accepted = field.accept(value);
            let value = accepted
                .ok_or_else(|| EditError::invalid(&node, format!("`{key}` cannot be {value:?}")))?;
            // An override cannot take a field away, so in an instance the default is spelled out.
            let is_in_file = address.own().is_none() && node.fields.contains_key(key);
            match value == field.default && !is_in_file {
                true => node.fields.remove(key),
                false => node.fields.insert(key.to_owned(), value),
            };
        } else if let (Some(name), &Value::Number(weight)) =
            (key.strip_prefix(crate::MORPH_PREFIX), value)
            && self.morph_names(address).contains(&name)
        {
            return self.set_morph_weight(address, name, weight);
        } else if let Some(custom) = node.fields.get_mut(key) {
            custom.clone_from(value);
        } else {
            return Err(EditError::invalid(
                &node,
                format!("it has no field `{key}`"),
            ));
        }
        self.replace(address, node)
    }
}
