//! Gives a map's objects the present names of their classes, fields and enums' values.
//!
//! Opening a map brings those up to date, so two exports never differ in them.

use maquette_scene::{Class, ClassField, Document, NodeId, Value};
use rustc_hash::FxHashMap;

use crate::tiled::{element::Element, ids, kept};

pub fn bring_up_to_date(document: &Document, map: &mut Element) {
    let nodes = document
        .subtree(NodeId::ROOT)
        .filter_map(|id| document.node(id));
    let by_id = FxHashMap::from_iter(
        nodes.filter_map(|node| Some((kept::whole(&node.fields, "id")?, node.own_class()?))),
    );
    ids::visit(map, &["object"], &mut |object| {
        let class = match object.class() {
            Some(name) => own_class(document, name),
            // It may have the class of its tile.
            None => object
                .get("id")
                .and_then(|id| by_id.get(&id.parse::<u32>().ok()?))
                .copied(),
        };
        let Some(class) = class else { return };
        for key in ["type", "class"] {
            if object.given(key).is_some() {
                object.set(key, &class.id);
            }
        }
        // A template is never changed, and a property overrides one of its own only by name.
        if object.get("template").is_none() {
            rename_members(class, "", object);
        }
    });
}

/// Whether the file of a map could name anything of a document's by a former name.
pub fn may_be_stale(document: &Document) -> bool {
    document.own_classes().next().is_some()
}

fn own_class<'a>(document: &'a Document, name: &str) -> Option<&'a Class> {
    let class = document.class(name)?;
    document.own_classes().find(|&own| std::ptr::eq(own, class))
}

/// `prefix` is what the keys of the fields start with that are an element's properties.
fn rename_members(class: &Class, prefix: &str, owner: &mut Element) {
    for list in owner
        .children
        .iter_mut()
        .filter(|it| it.tag == "properties")
    {
        for place in 0..list.children.len() {
            let name = list.children[place].get("name").unwrap_or_default();
            let key = format!("{prefix}{name}");
            let is_free = |name: &str| list.children.iter().all(|it| it.get("name") != Some(name));
            let renamed = (class.fields.iter())
                .find(|field| field.former_keys.contains(&key))
                .and_then(|field| Some((field, field.key.strip_prefix(prefix)?)))
                .filter(|(_, name)| {
                    is_free(name) && name.contains('.') == key[prefix.len()..].contains('.')
                });
            let property = &mut list.children[place];
            if let Some((_, name)) = renamed {
                property.set("name", name);
            }
            match renamed.map(|(field, _)| field).or(class.field(&key)) {
                Some(field) => rename_choices(field, property),
                None => rename_members(class, &format!("{key}."), property),
            }
        }
    }
}

fn rename_choices(field: &ClassField, property: &mut Element) {
    let choices = field.choices();
    if let Some(old) = property.get("value")
        && !choices.is_empty()
        && !choices.iter().any(|choice| choice == old)
        && let Some(converted) = field.convert(&Value::Text(old.to_owned()))
        && let [Value::Text(new)] = converted.items()
    {
        property.set("value", new);
    }
    for item in property.children.iter_mut().filter(|it| it.tag == "item") {
        rename_choices(field, item);
    }
}
