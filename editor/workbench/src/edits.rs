//! Every change that a user can make to a document.
//!
//! An edit states the change and nothing else. Undo, dirty marks and redraws follow from the
//! transaction.

pub mod add;
pub mod feature;
pub mod objects;
pub mod prefabs;
pub mod structure;
pub mod transform;

use std::sync::Arc;

use glam::{Quat, Vec3};
use maquette_geom::{Bitmap, Camera};
use maquette_scene::{
    Address, Document, EditError, Field, FieldType, Graph, Linked, NodeId, Position, Resource,
    Selection, Transaction, Value,
};

pub use self::{
    add::Primitive,
    prefabs::{PrefabEdit, Site, extract as extract_prefab},
    structure::{Order, own_tops},
    transform::Side,
};
use crate::{
    edits::{feature::FeatureEdit, objects::ObjectEdit},
    units::counted,
};

/// Directions and pivots are in the world. An axis is 0, 1 or 2 for X, Y or Z.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Add(Primitive, Vec3),
    Prefab(PrefabEdit),
    Object(ObjectEdit),
    /// One that a feature defines.
    Feature(Arc<dyn FeatureEdit>),
    /// Sets a field that the editor gives no meaning to, or takes it away.
    Custom(String, Option<Value>),
    Paste(Arc<Document>),
    Import(Arc<Document>),
    Delete,
    Duplicate,
    Group,
    Ungroup,
    Reorder(Order),
    Reparent(Position),
    /// Moves the targets under any node, even a part of an instance.
    Hang(Address),
    Move(Vec3),
    /// Leaves the selection where it is, and moves copies of it.
    MoveCopy(Vec3),
    DropToFloor,
    Bookmark(u8, Camera),
    Rotate {
        rotation: Quat,
        pivot: Vec3,
    },
    /// `factors` are along the X, Y and Z of `axes`.
    Scale {
        factors: Vec3,
        axes: Quat,
        pivot: Vec3,
    },
    /// Scales, but gives rectangles and ellipses a new size instead, so that corners stay round.
    Resize {
        factors: Vec3,
        axes: Quat,
        pivot: Vec3,
    },
    Flip(usize),
    Align(usize, Side),
    Distribute(usize),
    SetField(String, Value),
    /// Sets a number on the node picked last, and changes it by as much on the others.
    SlideField(String, f64),
    /// A picture to trace over, its centre, and the length of its longer side.
    Reference(Linked<Bitmap>, Vec3, f32),
}

impl Edit {
    pub fn set(key: &str, value: Value) -> Self {
        Self::SetField(key.to_owned(), value)
    }

    /// Whether it has nothing to do unless something is selected.
    pub fn acts_on_selection(&self) -> bool {
        match self {
            Self::Feature(edit) => edit.acts_on_selection(),
            Self::Object(edit) => edit.acts_on_selection(),
            Self::Add(..)
            | Self::Prefab(PrefabEdit::Place { .. })
            | Self::Bookmark(..)
            | Self::Paste(_)
            | Self::Import(_)
            | Self::Reference(..) => false,
            _ => true,
        }
    }

    /// Whether Repeat Last should make it again, on whatever is selected then.
    pub fn is_repeatable(&self) -> bool {
        match self {
            Self::Feature(edit) => edit.is_repeatable(),
            _ => self.acts_on_selection(),
        }
    }

    /// Whether it gives its targets a new parent.
    pub fn reparents(&self) -> bool {
        match self {
            Self::Feature(edit) => edit.reparents(),
            _ => matches!(self, Self::Reparent(_) | Self::Hang(_)),
        }
    }

    /// Makes the change, and returns the new selection if there is to be one.
    ///
    /// While a drag revises its edit, `graph` still shows the previous revision. So the edits
    /// that drags make take only the tree and the locks from it.
    pub fn apply(
        &self,
        tx: &mut Transaction,
        graph: &Graph,
        targets: &Selection,
    ) -> Result<Option<Selection>, EditError> {
        let select = |ids: Vec<NodeId>| Some(ids.into_iter().map(NodeId::into).collect());
        let keep = |()| None;
        match self {
            Self::Object(edit) => Ok(edit.apply(tx, graph, targets)?.and_then(select)),
            Self::Add(primitive, at) => {
                add::primitive(tx, *primitive, *at, targets).map(|id| select(vec![id]))
            }
            Self::Prefab(edit) => Ok(edit.apply(tx, graph, targets)?.and_then(select)),
            Self::Feature(edit) => Ok(edit.apply(tx, graph, targets)?.and_then(select)),
            Self::Custom(key, value) => {
                structure::set_custom(tx, targets, key, value.as_ref()).map(keep)
            }
            Self::Hang(parent) => own_tops(graph, targets)?
                .into_iter()
                .try_for_each(|id| tx.hang(id, parent))
                .map(keep),
            Self::Paste(source) => add::paste(tx, source).map(select),
            Self::Import(source) => add::import(tx, source).map(|id| select(vec![id])),
            Self::Delete => structure::delete(tx, graph, targets).map(keep),
            Self::Duplicate => structure::duplicate(tx, graph, targets).map(select),
            Self::Group => structure::group(tx, graph, targets).map(select),
            Self::Ungroup => structure::ungroup(tx, graph, targets).map(select),
            Self::Reorder(order) => structure::reorder(tx, graph, targets, *order).map(keep),
            Self::Reparent(position) => {
                structure::reparent(tx, graph, targets, *position).map(keep)
            }
            Self::Move(offset) => transform::translate(tx, graph, targets, *offset).map(keep),
            Self::MoveCopy(offset) => {
                let copies = structure::duplicate(tx, graph, targets)?;
                copies
                    .iter()
                    .try_for_each(|&copy| transform::shift(tx, &copy.into(), *offset))?;
                Ok(select(copies))
            }
            Self::DropToFloor => transform::drop_to_floor(tx, graph, targets).map(keep),
            &Self::Bookmark(number, camera) => {
                match tx.bookmark(number) {
                    Some((id, _)) => tx.set_resource(id, Resource::Bookmark(number, camera)),
                    None => _ = tx.add_resource(Resource::Bookmark(number, camera)),
                }
                Ok(None)
            }
            Self::Rotate { rotation, pivot } => {
                transform::rotate(tx, graph, targets, *rotation, *pivot).map(keep)
            }
            Self::Scale {
                factors,
                axes,
                pivot,
            } => transform::scale(tx, graph, targets, *factors, *axes, *pivot).map(keep),
            Self::Resize {
                factors,
                axes,
                pivot,
            } => {
                transform::scale(tx, graph, targets, *factors, *axes, *pivot)?;
                transform::absorb_scale(tx, targets).map(keep)
            }
            Self::Flip(axis) => transform::flip(tx, graph, targets, *axis).map(keep),
            Self::Align(axis, side) => transform::align(tx, graph, targets, *axis, *side).map(keep),
            Self::Distribute(axis) => transform::distribute(tx, graph, targets, *axis).map(keep),
            Self::SetField(key, value) => targets
                .iter()
                .try_for_each(|at| tx.set_field(at, key, value))
                .map(keep),
            Self::SlideField(key, to) => slide_field(tx, targets, key, *to).map(keep),
            Self::Reference(image, at, side) => {
                add::reference(tx, image, *at, *side).map(|id| select(vec![id]))
            }
        }
    }

    /// What the history calls this.
    pub fn title(&self, graph: &Graph, targets: &Selection) -> String {
        let verb = match self {
            Self::Add(primitive, _) => return format!("Add {}", primitive.name()),
            Self::Prefab(edit) => return edit.title(&describe(graph, targets)),
            Self::Feature(edit) => return edit.title(graph, targets),
            Self::Object(edit) => return edit.title(&describe(graph, targets)),
            Self::Custom(key, value) => {
                return Self::set(key, value.clone().unwrap_or(Value::None)).title(graph, targets);
            }
            Self::Paste(source) => {
                return format!(
                    "Paste {}",
                    counted(source.children(NodeId::ROOT).count(), "object")
                );
            }
            Self::Import(source) => return format!("Import {}", source.root().name),
            Self::Reference(image, ..) => return format!("Add {}", add::file_stem(&image.path)),
            Self::Delete => "Delete",
            Self::Duplicate | Self::MoveCopy(_) => "Duplicate",
            Self::DropToFloor => "Drop",
            Self::Bookmark(number, _) => return format!("Save view {number}"),
            Self::Group => "Group",
            Self::Ungroup => "Ungroup",
            Self::Reorder(_) => "Reorder",
            Self::Reparent(_) | Self::Hang(_) => "Reparent",
            Self::Move(_) => "Move",
            Self::Rotate { .. } => "Rotate",
            Self::Scale { .. } => "Scale",
            Self::Resize { .. } => "Resize",
            Self::Flip(_) => "Flip",
            Self::Align(..) => "Align",
            Self::Distribute(_) => "Distribute",
            Self::SetField(key, value) => &match (key.as_str(), value) {
                ("name", _) => "Rename".to_owned(),
                ("visible", Value::Bool(on)) => if *on { "Show" } else { "Hide" }.to_owned(),
                ("locked", Value::Bool(on)) => if *on { "Lock" } else { "Unlock" }.to_owned(),
                _ => format!(
                    "Set {} of",
                    key.split('.').next().unwrap_or(key).replace('_', " ")
                ),
            },
            Self::SlideField(key, to) => {
                return Self::set(key, Value::Number(*to)).title(graph, targets);
            }
        };
        format!("{verb} {}", describe(graph, targets))
    }
}

/// The name of one node, or the number of several.
pub fn describe(graph: &Graph, nodes: &Selection) -> String {
    match nodes.active().and_then(|address| graph.find(address)) {
        Some(slot) if nodes.len() == 1 => graph[slot].node.name.clone(),
        _ => counted(nodes.len(), "object"),
    }
}

fn slide_field(
    tx: &mut Transaction,
    targets: &Selection,
    key: &str,
    to: f64,
) -> Result<(), EditError> {
    let field = Field::all().iter().find(|field| field.key == key);
    let number = |tx: &Transaction, address| {
        let node = tx.resolve(address)?;
        let value = field
            .and_then(|field| field.get(&node))
            .or_else(|| node.class()?.value(&node, key))
            .or_else(|| node.fields.get(key).cloned());
        if let Some(Value::Number(number)) = value {
            Some(number)
        } else {
            None
        }
    };
    let from = targets
        .active()
        .and_then(|active| number(tx, active))
        .ok_or(EditError::Gone)?;
    let range = match field.map(|field| field.of_type) {
        Some(FieldType::Number(unit)) => unit.range(),
        _ => f64::MIN..=f64::MAX,
    };
    targets.iter().try_for_each(|address| {
        let slid = to + (number(tx, address).ok_or(EditError::Gone)? - from);
        tx.set_field(
            address,
            key,
            &Value::Number(slid.clamp(*range.start(), *range.end())),
        )
    })
}
