//! Objects whose class is one of the project's, as entities of it.
//!
//! Such an entity has the shape or the sprite that its object would have been as its first child,
//! so that it is edited as any other object is, and goes back as what it was.

use std::sync::Arc;

use glam::Vec3;
use maquette_geom::Transform;
use maquette_scene::{Class, FileError, Kind, Node, NodeId, Value, ValueType};

use super::{Importer, sets::Found};
use crate::{
    tiled::{
        DOT,
        element::Element,
        kept, links, marking,
        original::{Original, tile_as_template},
        typed,
    },
    tree,
};

impl Importer<'_, '_> {
    /// The class of the project that an object has, if it has one.
    pub(super) fn own_class(&self, object: &Element, tile: Option<Found>) -> Option<Arc<Class>> {
        let (classes, id) = (
            self.tx.project()?.classes.as_ref().ok()?,
            self.class_of(object, tile)?,
        );
        classes
            .find(id)
            .filter(|class| class.id == id || Class::named(id).is_none())
            .cloned()
    }

    /// Turns the node of an object into an entity, and returns the child that this needs, if any.
    /// `own` is the object as the map has it, and `whole` has what its template adds.
    pub(super) fn make_own_entity(
        &mut self,
        [own, whole]: [&Element; 2],
        class: &Class,
        tile: Option<Found>,
        node: &mut Node,
    ) -> Option<Node> {
        if let Some(of_tile) = tile.and_then(|tile| self.sets.fields_of(tile)).cloned() {
            let is_inherited = |key: &str| {
                let key = ["tiled.type.", "tiled.propertytype."]
                    .iter()
                    .find_map(|prefix| key.strip_prefix(prefix))
                    .unwrap_or(key);
                let name = key.split('.').next().unwrap_or(key);
                let own = whole.all("properties").flat_map(|list| &list.children);
                class.field(name).is_some()
                    && !own.into_iter().any(|it| it.get("name") == Some(name))
            };
            node.fields.extend(
                of_tile
                    .clone()
                    .into_iter()
                    .filter(|(key, _)| is_inherited(key)),
            );
            let base = tile_as_template(&of_tile, &mut self.notes);
            let mut original = Original::new(own, &links::merged(whole, &base));
            self.name_tile(tile, &mut original);
            original.keep(&mut node.fields);
        }
        node.fields.remove(&format!("{}class", kept::PREFIX));
        typed::gather(class, &mut node.fields);

        let scale = std::mem::replace(&mut node.transform.scale, Vec3::ONE);
        match std::mem::replace(&mut node.kind, Kind::Entity(class.id.clone())) {
            Kind::Shape(shape)
                if shape.outline == DOT && kept::get(&node.fields, kept::KIND).is_some() =>
            {
                None
            }
            Kind::Shape(shape) => {
                let shape = class
                    .tint
                    .map_or(shape.clone(), |tint| marking(shape.outline, tint));
                Some(Node::new("Outline", Kind::Shape(shape)))
            }
            sprite => {
                node.fields
                    .insert(Class::OWN_MODEL.into(), Value::Bool(true));
                Some(Node::new("Tile", sprite).with_transform(Transform {
                    scale,
                    ..Transform::IDENTITY
                }))
            }
        }
    }

    /// Turns the ids in the entities' references into the nodes that those objects have become.
    pub(super) fn link_references(&mut self) -> Result<(), FileError> {
        let owners = self
            .tx
            .subtree(NodeId::ROOT)
            .filter(|_| self.tx.project().is_some());
        let owners = Vec::from_iter(owners.filter_map(|id| Some((id, self.tx.node(id)?.clone()))));
        for (id, node) in owners {
            let fields = node.own_class().into_iter().flat_map(|class| &class.fields);
            for field in fields.filter(|field| field.value_type == ValueType::Reference) {
                let Some(mut value) = node.fields.get(&field.key).cloned() else {
                    continue;
                };
                for item in value.items_mut() {
                    *item = match *item {
                        Value::Number(0.0) => Value::None,
                        Value::Number(number)
                            if let Some(&target) = self.objects.get(&(number as u32)) =>
                        {
                            Value::Node(target.into())
                        }
                        _ => continue,
                    };
                }
                (self.tx.edit(&id.into(), |node| {
                    _ = node.fields.insert(field.key.clone(), value)
                }))
                .map_err(|error| self.map.error(tree::cause_of(error)))?;
            }
        }
        Ok(())
    }
}
