//! What the selected nodes have in common, for the inspector.

use std::path::Path;

use maquette_scene::{
    ClassField, Document, Field, FieldType, Graph, Kind, Node, ResourceId, Selection, Unit, Value,
    ValueType, spell_link,
};

use crate::{games::is_made_for, registry::Registry};

#[derive(Default)]
pub struct Common {
    pub properties: Vec<Property>,
    /// The material, if every node is a mesh.
    pub material: Option<Shared<Option<ResourceId>>>,
    pub layer: Option<Shared<Option<String>>>,
}

pub struct Property {
    pub key: String,
    pub section: String,
    pub label: String,
    pub axis: Option<usize>,
    pub of_type: PropertyType,
    /// The value of the node picked last.
    pub value: Value,
    pub is_mixed: bool,
    /// Whether some nodes have [`Value::None`] and some do not.
    pub is_partly_none: bool,
}

/// What a property holds, which decides its control.
#[derive(Clone)]
pub enum PropertyType {
    /// A built-in field, or one that the user has added to a node.
    Plain(FieldType),
    /// A field of an entity's class.
    OfClass(Box<ClassField>),
}

/// The value of the node picked last, and whether any other differs.
pub struct Shared<T> {
    pub value: T,
    pub is_mixed: bool,
}

impl Common {
    pub fn of(
        registry: &Registry,
        document: &Document,
        graph: &Graph,
        selection: &Selection,
    ) -> Self {
        let nodes = Vec::from_iter(
            selection
                .iter()
                .filter_map(|at| Some(&*graph[graph.find(at)?].node)),
        );
        let built_in = Field::all().iter().filter_map(|field| {
            let property = property(
                &nodes,
                field.key,
                PropertyType::Plain(field.of_type),
                |node| field.get(node),
            )?;
            Some(Property {
                section: field.section.to_owned(),
                label: field.label.to_owned(),
                axis: field.axis,
                ..property
            })
        });
        let class = nodes.last().and_then(|node| Some((node.class()?, *node)));
        let is_shown = |node: &Node, field: &ClassField| {
            node.fields.contains_key(&field.key)
                || field
                    .game
                    .as_ref()
                    .is_none_or(|game| is_made_for(registry, document, game))
        };
        let of_class = class.into_iter().flat_map(|(class, node)| {
            let shown = class
                .fields_of(node)
                .filter(move |field| is_shown(node, field));
            shown.map(move |field| (class, field))
        });
        let of_class = of_class.filter_map(|(class, field)| {
            let of_type = PropertyType::OfClass(field.clone().into());
            let mut property = property(&nodes, &field.setting_key(), of_type, |node| {
                let class = node.class()?;
                let other = class.field(&field.key)?;
                let is_alike =
                    (&other.value_type, other.is_list) == (&field.value_type, field.is_list);
                class.value(node, &field.key).filter(|_| is_alike)
            })?;
            // A default file is known by its absolute path, and an entity's own by that from its document.
            let items = property
                .value
                .items_mut()
                .iter_mut()
                .filter(|_| field.value_type == ValueType::File);
            for item in items.filter(|_| {
                !nodes
                    .iter()
                    .any(|node| node.fields.contains_key(&field.key))
            }) {
                if let Value::Text(path) = item {
                    *path = spell_link(document.file(), Path::new(path));
                }
            }
            Some(Property {
                section: class.title().to_owned(),
                label: field.label().to_owned(),
                ..property
            })
        });
        let custom = nodes
            .last()
            .into_iter()
            .flat_map(|node| &node.fields)
            .filter(|(key, _)| class.is_none_or(|(class, node)| class.value(node, key).is_none()))
            .filter(|(key, _)| !is_private(registry, key))
            .filter_map(|(key, value)| {
                let of_type = type_of(value)?;
                let same_type = |value: &&Value| type_of(value) == Some(of_type);
                property(&nodes, key, PropertyType::Plain(of_type), |node| {
                    node.fields.get(key).filter(same_type).cloned()
                })
            });
        let material = shared(&nodes, |node| {
            if let Kind::Mesh(mesh) = node.kind {
                Some(mesh.material)
            } else {
                None
            }
        });
        // An entity's own fields come straight after its name.
        let (name, others): (Vec<_>, Vec<_>) =
            built_in.partition(|property| property.section.is_empty());
        Self {
            properties: name
                .into_iter()
                .chain(of_class)
                .chain(others)
                .chain(custom)
                .collect(),
            material,
            layer: shared(&nodes, |node| Some(node.layer().map(str::to_owned))),
        }
    }
}

fn property(
    nodes: &[&Node],
    key: &str,
    of_type: PropertyType,
    get: impl Fn(&Node) -> Option<Value>,
) -> Option<Property> {
    let Shared { value, is_mixed } = shared(nodes, &get)?;
    let is_partly_none = is_mixed
        && matches!(of_type, PropertyType::Plain(FieldType::Paint(_)))
        && nodes.iter().any(|node| get(node) == Some(Value::None));
    let (key, label) = (key.to_owned(), key.to_owned());
    Some(Property {
        key,
        section: "Custom".to_owned(),
        label,
        axis: None,
        of_type,
        value,
        is_mixed,
        is_partly_none,
    })
}

/// The value that some nodes share, or `None` unless every node has one.
fn shared<T: PartialEq>(nodes: &[&Node], get: impl Fn(&Node) -> Option<T>) -> Option<Shared<T>> {
    let (last, others) = nodes.split_last()?;
    let value = get(last)?;
    let is_mixed = others.iter().try_fold(false, |is_mixed, node| {
        Some((get(node)? != value) | is_mixed)
    })?;
    Some(Shared { value, is_mixed })
}

fn type_of(value: &Value) -> Option<FieldType> {
    match value {
        Value::None | Value::Point(_) | Value::Node(_) | Value::List(_) => None,
        Value::Bool(_) => Some(FieldType::Bool),
        Value::Number(_) => Some(FieldType::Number(Unit::Factor)),
        Value::Text(_) => Some(FieldType::Text),
        Value::Color(_) => Some(FieldType::Color),
    }
}

/// A key prefix that marks fields as hidden from the user.
pub(crate) struct PrivateFields(pub &'static str);

/// Whether a field holds an importer's private data, and so is not shown.
pub fn is_private(registry: &Registry, key: &str) -> bool {
    key.starts_with(maquette_interchange::GLTF_PREFIX)
        || key.starts_with(maquette_interchange::SVG_PREFIX)
        || (registry.all::<PrivateFields>().iter()).any(|private| key.starts_with(private.0))
}
