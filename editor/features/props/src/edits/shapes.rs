//! Edits to the outlines and fills of shapes.

use glam::{Affine2, Vec3Swizzles};
use maquette_draw::Icon;
use maquette_geom::{Boolean, FillRule, Path, Ramp};
use maquette_scene::{
    Address, EditError, Gradient, Graph, Kind, Outline, Paint, PhysicsMaterial, Position,
    Selection, Shape, Spread, Transaction,
};
use maquette_text::{Flow, Text};
use maquette_workbench::{
    edit::{Applied, Edit, can_edit_selection, describe},
    edits::{add::drawn, structure::delete},
    error::{IN_ARRANGE, Reason, require},
    menus::{Action, NamedCommand},
    modes::arrange::ArrangeMode,
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use crate::page;

/// A focus is kept this far inside its gradient's circle. Beyond that, programs draw it differently.
pub const FURTHEST_FOCUS: f32 = 0.99;

/// Adds a shape from a path in the world's XY plane, at a height.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawShape(pub Path, pub f32);

impl Edit for DrawShape {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let (id, scale) = (drawn(tx, &self.0, self.1)?, page::scale_of(tx));
        change(tx, &id.into(), |shape| shape.pen.width *= scale)?;
        Ok(Some(vec![id]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Draw a shape".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SetOutline {
    pub verb: &'static str,
    pub shape: Address,
    pub outline: Outline,
}

impl Edit for SetOutline {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        change(tx, &self.shape, |shape| {
            shape.outline = match (shape.outline.text(), &self.outline) {
                // The points of a text are those of its path.
                (
                    Some(
                        text @ &Text {
                            flow: Flow::Path { start, .. },
                            ..
                        },
                    ),
                    Outline::Path(path),
                ) => Text {
                    flow: Flow::Path {
                        path: Path::clone(path),
                        start,
                    },
                    ..text.clone()
                }
                .into(),
                _ => self.outline.clone(),
            }
        })?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, _: &Selection) -> String {
        format!(
            "{} {}",
            self.verb,
            describe(graph, &self.shape.clone().into())
        )
    }

    fn repeats(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SetGradient(pub Address, pub Paint, pub Gradient);

impl Edit for SetGradient {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        change(tx, &self.0, |shape| {
            *shape.gradient_mut(self.1) = Some(self.2.clone())
        })?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Change the gradient of {}", describe(graph, targets))
    }

    fn repeats(&self) -> bool {
        false
    }
}

/// Changes the gradient of each target's fill or stroke.
#[derive(Clone, Debug, PartialEq)]
pub struct ChangeGradient(pub Paint, pub GradientChange);

#[derive(Clone, Debug, PartialEq)]
pub enum GradientChange {
    Ramp(Ramp),
    Spread(Spread),
    /// One coordinate of the focus, by its axis.
    Focus(usize, f32),
}

impl Edit for ChangeGradient {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        let apply = |shape: &mut Shape| match (shape.gradient_mut(self.0), &self.1) {
            (None, _) => {}
            (Some(gradient), GradientChange::Ramp(ramp)) => gradient.ramp = ramp.clone(),
            (Some(gradient), &GradientChange::Spread(spread)) => gradient.spread = spread,
            (Some(gradient), &GradientChange::Focus(axis, value)) => {
                gradient.focus[axis] = value;
                gradient.focus = gradient.focus.clamp_length_max(FURTHEST_FOCUS);
            }
        };
        targets
            .iter()
            .try_for_each(|address| change(tx, address, apply))?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Change the gradient of {}", describe(graph, targets))
    }
}

/// Deletes the shapes and groups among the targets. Any other target under one of them stays where
/// it is.
#[derive(Clone, Debug, PartialEq)]
pub struct EraseShapes;

impl Edit for EraseShapes {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let drawings = targets.iter().filter(|address| is_drawing(graph, address));
        let drawings = Selection::from_iter(drawings.cloned());
        for address in targets.iter().filter(|address| !drawings.contains(address)) {
            let outermost = tx
                .ancestors(address)
                .filter(|above| drawings.contains(above))
                .last();
            if let (Some(spared), Some(erased)) = (address.own(), outermost.and_then(|it| it.own()))
            {
                tx.relocate(spared, Position::After(erased))?;
            }
        }
        delete(tx, &Graph::new(tx), &drawings)?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Erase {}", describe(graph, targets))
    }
}

/// Combines the selected shapes. The backmost takes the result and keeps its style, and the others
/// go and leave it their children. Shapes in other planes are projected onto its plane.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CombineShapes(pub Boolean);

impl NamedCommand for CombineShapes {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("arrange.union", "Union", Self(Boolean::Union)).icon(Icon::SquaresUnite).keys("Ctrl+U"),
            Action::new("arrange.subtract", "Subtract", Self(Boolean::Subtract)).icon(Icon::SquaresSubtract).keys("Ctrl+Shift+U"),
            Action::new("arrange.intersect", "Intersect", Self(Boolean::Intersect)).icon(Icon::SquaresIntersect).keys("Ctrl+Alt+U"),
        ]
    }
}

impl Edit for CombineShapes {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        can_edit_selection(tab, self)?;
        require(tab.tooling.mode.is::<ArrangeMode>(), IN_ARRANGE)?;
        // Using the inspector's cached summary avoids scanning a large selection at every UI build.
        let shared = |key| (tab.common().properties.iter()).find(|property| property.key == key);
        let are_free_shapes = tab.selection().len() >= 2
            && shared("fill").is_some()
            && shared("locked").is_some_and(|locked| !locked.is_mixed)
            && tab.transform_target().is_some();
        require(
            are_free_shapes,
            "Select two or more shapes that are not locked",
        )
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let mut shapes = Vec::from_iter(
            targets
                .iter()
                .filter_map(|address| Some(&graph[graph.find(address)?])),
        );
        shapes.sort_by_key(|placed| placed.rank);
        let (base, others) = shapes.split_first().ok_or(EditError::Gone)?;
        let base_from_world = base.world_from_node.inverse();
        let operands = shapes.iter().filter_map(|placed| {
            let Kind::Shape(shape) = &placed.node.kind else {
                return None;
            };
            let matrix = base_from_world * placed.world_from_node;
            let flat = Affine2::from_cols(
                matrix.x_axis.xy(),
                matrix.y_axis.xy(),
                matrix.translation.xy(),
            );
            Some((shape.outline.path().transformed(flat), shape.fill_rule))
        });
        let path = Path::combine(self.0, &Vec::from_iter(operands));
        if path.contours.is_empty() {
            return Err(EditError::Invalid {
                name: base.node.name.clone(),
                reason: "nothing would be left of it".to_owned(),
            });
        }
        let result = tx.own_id(&base.address)?;
        change(tx, &base.address, |shape| {
            (shape.outline, shape.fill_rule) = (path.into(), FillRule::NonZero)
        })?;
        for other in others {
            let id = tx.own_id(&other.address)?;
            Vec::from_iter(tx.children(id))
                .into_iter()
                .try_for_each(|child| tx.relocate(child, Position::LastIn(result)))?;
            tx.remove(id)?;
        }
        Ok(Some(vec![result]))
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        let verb = match self.0 {
            Boolean::Union => "Unite",
            Boolean::Subtract => "Subtract",
            Boolean::Intersect => "Intersect",
        };
        format!("{verb} {}", describe(graph, targets))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SetPhysicsMaterial(pub PhysicsMaterial);

impl Edit for SetPhysicsMaterial {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        tx.set_physics_material(self.0)?;
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Make it {}", self.0.id)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

pub fn is_drawing(graph: &Graph, address: &Address) -> bool {
    let kind = graph.find(address).map(|slot| &graph[slot].node.kind);
    matches!(
        kind,
        Some(Kind::Shape(_) | Kind::Picture(_) | Kind::Artwork(_) | Kind::Group)
    )
}

pub fn change(
    tx: &mut Transaction,
    address: &Address,
    change: impl FnOnce(&mut Shape),
) -> Result<(), EditError> {
    tx.edit(address, |node| {
        if let Kind::Shape(shape) = &mut node.kind {
            change(shape);
        }
    })
}
