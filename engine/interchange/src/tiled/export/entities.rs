//! Entities of the user's classes, and the references between objects.

use maquette_scene::{Address, Class, Graph, Kind, Placed, Slot, Value};
use rustc_hash::FxHashMap;

use super::Exporter;
use crate::{
    notes::Notes,
    tiled::{
        element::Element,
        kept::{self, Fields},
        properties::UNKNOWN_ID,
        typed,
    },
};

/// The references that have been written. An object gets its id only when its own turn comes.
#[derive(Default)]
pub struct References {
    /// Each target, unless it has gone, with the name of the node that refers to it.
    targets: Vec<(Option<Address>, String)>,
    pub ids: FxHashMap<Address, u32>,
}

impl Exporter<'_> {
    /// A node's fields as flat properties. An entity that was placed here has its defaults spelled
    /// out, so that they can be seen in Tiled and read by a game.
    pub(super) fn flat_fields(&mut self, placed: &Placed) -> Fields {
        let (node, class) = (&placed.node, placed.node.own_class());
        let mut fields = node.fields.clone();
        if let Some(class) = class {
            fields.remove(Class::OWN_MODEL);
            for field in class
                .fields_of(node)
                .filter(|_| kept::get(&node.fields, "id").is_none())
            {
                fields
                    .entry(field.key.clone())
                    .or_insert_with(|| field.default.clone());
            }
            typed::follow_renames(class, &mut fields);
            let known = self.holders.get(&class.id);
            typed::declare_holders(class, known.unwrap_or(&Fields::new()), &mut fields);
        }
        let targets = &mut self.references.targets;
        typed::flattened(&fields, class, &mut |target| {
            targets.push((
                self.document.referent(&placed.address, target),
                node.name.clone(),
            ));
            Value::Text(format!("{UNKNOWN_ID}{}", targets.len() - 1))
        })
    }
}

impl References {
    /// Gives the references in and under an element the ids of their objects.
    pub fn fill_in(&self, notes: &mut Notes, element: &mut Element) {
        let number = element
            .get("value")
            .and_then(|value| value.strip_prefix(UNKNOWN_ID)?.parse::<usize>().ok());
        if let Some((target, owner)) = number
            .filter(|_| element.get("type") == Some("object"))
            .and_then(|it| self.targets.get(it))
        {
            let id = target.as_ref().and_then(|target| self.ids.get(target));
            if id.is_none() && target.is_some() {
                notes.add("References to anything but objects were left out", || {
                    format!("“{owner}”")
                });
            }
            element.set("value", id.unwrap_or(&0));
        }
        for child in element
            .children
            .iter_mut()
            .filter(|_| !self.targets.is_empty())
        {
            self.fill_in(notes, child);
        }
    }
}

/// For each class, what its entities know of the members that are classes themselves.
pub fn holders(graph: &Graph) -> FxHashMap<String, Fields> {
    let mut known = FxHashMap::<_, Fields>::default();
    for node in graph.subtree(Slot::ROOT).map(|slot| &graph[slot].node) {
        if let Some(class) = node.own_class() {
            typed::learn_holders(
                class,
                &node.fields,
                known.entry(class.id.clone()).or_default(),
            );
        }
    }
    known
}

/// The shape or the sprite that an entity is written as: its outline, or the object that it was.
pub fn body_of(graph: &Graph, entity: Slot) -> Option<Slot> {
    let node = &graph[entity].node;
    let came_with_one =
        matches!(node.kind, Kind::Entity(_)) && kept::get(&node.fields, "id").is_some();
    let is_body = |&child: &Slot| {
        !is_part_of_look(graph, child)
            && matches!(graph[child].node.kind, Kind::Shape(_) | Kind::Sprite(_))
    };
    (graph.outline_of(entity)).or_else(|| {
        graph
            .children(entity)
            .find(is_body)
            .filter(|_| came_with_one && node.piece().is_none())
    })
}

/// Whether a node is at the top of the file that an entity looks like.
pub fn is_part_of_look(graph: &Graph, slot: Slot) -> bool {
    graph[slot].parent.is_some_and(|parent| {
        matches!(graph[parent].node.kind, Kind::Entity(_))
            && graph[slot].address.holder() == graph[parent].address
    })
}
