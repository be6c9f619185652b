//! Edits to shapes and anchors.

use glam::Vec3;
use maquette_geom::{Boolean, Path, Ramp};
use maquette_scene::{
    Address, EditError, Gradient, Graph, NodeId, Outline, PhysicsMaterial, Placed, Selection,
    Transaction,
};
use maquette_workbench::{
    commands::{
        Command, Reason,
        availability::{IN_ARRANGE, can_edit_selection, selected},
        require,
    },
    edits::{Edit, add::drawn, describe, feature::FeatureEdit},
    modes::arrange::ArrangeMode,
    node_index::is_anchor,
    tab::Tab,
};

pub mod anchors;
pub mod shapes;

/// A change to shapes or anchors.
#[derive(Clone, Debug, PartialEq)]
pub enum PropEdit {
    /// Adds a shape with a level path in the world, at a height.
    Draw(Path, f32),
    Combine(Boolean),
    /// Deletes the shapes and groups among the targets, and spares the other targets.
    EraseShapes,
    Outline {
        verb: &'static str,
        shape: Address,
        outline: Outline,
    },
    Gradient(Address, Gradient),
    Ramp(Ramp),
    AddAnchor(Address, Vec3),
    Join {
        anchor: Address,
        target: Address,
    },
    Detach,
    CentreProp,
    PhysicsMaterial(PhysicsMaterial),
}

impl FeatureEdit for PropEdit {
    fn apply(
        &self,
        tx: &mut Transaction,
        graph: &Graph,
        targets: &Selection,
    ) -> Result<Option<Vec<NodeId>>, EditError> {
        let (select, keep) = (|id| Some(vec![id]), |()| None);
        match self {
            Self::Draw(path, height) => drawn(tx, path, *height).map(select),
            Self::Combine(operation) => shapes::combine(tx, graph, targets, *operation).map(select),
            Self::EraseShapes => shapes::erase(tx, graph, targets).map(keep),
            Self::Outline { shape, outline, .. } => {
                shapes::change(tx, shape, |shape| shape.outline = outline.clone()).map(keep)
            }
            Self::Gradient(shape, gradient) => {
                shapes::change(tx, shape, |shape| shape.gradient = Some(gradient.clone())).map(keep)
            }
            Self::Ramp(ramp) => shapes::set_ramp(tx, targets, ramp).map(keep),
            Self::AddAnchor(parent, at) => anchors::add(tx, parent, *at).map(select),
            Self::Join { anchor, target } => anchors::join(tx, anchor, target).map(keep),
            Self::Detach => anchors::detach(tx, graph, targets).map(keep),
            Self::CentreProp => anchors::centre_prop(tx, graph).map(keep),
            Self::PhysicsMaterial(material) => tx.set_physics_material(*material).map(keep),
        }
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        let verb = match self {
            Self::Draw(..) => return "Draw a shape".to_owned(),
            Self::AddAnchor(..) => return "Add an anchor".to_owned(),
            Self::CentreProp => return "Center Prop".to_owned(),
            Self::PhysicsMaterial(material) => return format!("Make it {}", material.id),
            Self::Outline { verb, shape, .. } => {
                return format!("{verb} {}", describe(graph, &shape.clone().into()));
            }
            Self::Combine(Boolean::Union) => "Unite",
            Self::Combine(Boolean::Subtract) => "Subtract",
            Self::Combine(Boolean::Intersect) => "Intersect",
            Self::EraseShapes => "Erase",
            Self::Gradient(..) | Self::Ramp(_) => "Change the gradient of",
            Self::Join { .. } => "Join by",
            Self::Detach => "Detach",
        };
        format!("{verb} {}", describe(graph, targets))
    }

    fn acts_on_selection(&self) -> bool {
        !matches!(
            self,
            Self::Draw(..) | Self::AddAnchor(..) | Self::CentreProp | Self::PhysicsMaterial(_)
        )
    }

    fn available(&self, tab: &Tab, edit: &Edit) -> Result<(), Reason> {
        if self.acts_on_selection() {
            can_edit_selection(tab, edit)?;
        }
        match self {
            Self::Detach => {
                let graph = tab.graph();
                let hangs = |placed: &Placed| {
                    std::iter::successors(placed.parent, |&slot| graph[slot].parent)
                        .any(|slot| is_anchor(&graph[slot]))
                };
                require(
                    selected(tab).any(hangs),
                    "Select something that is joined to an anchor",
                )
            }
            Self::Combine(_) => {
                require(tab.tooling.mode.is::<ArrangeMode>(), IN_ARRANGE)?;
                // Asking the inspector's summary saves going through a large selection at every build.
                let shared =
                    |key| (tab.common().properties.iter()).find(|property| property.key == key);
                let are_free_shapes = tab.selection().len() >= 2
                    && shared("fill").is_some()
                    && shared("locked").is_some_and(|locked| !locked.is_mixed)
                    && tab.transform_target().is_some();
                require(
                    are_free_shapes,
                    "Select two or more shapes that are not locked",
                )
            }
            _ => Ok(()),
        }
    }

    fn is_repeatable(&self) -> bool {
        matches!(
            self,
            Self::Combine(_) | Self::EraseShapes | Self::Ramp(_) | Self::Detach
        )
    }

    fn reparents(&self) -> bool {
        matches!(self, Self::Join { .. })
    }
}

impl From<PropEdit> for Command {
    fn from(edit: PropEdit) -> Self {
        Self::Edit(edit.into())
    }
}
