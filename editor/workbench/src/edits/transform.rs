//! Edits that move, turn and stretch. They pass over locked nodes and skinned meshes.
//!
//! Directions and pivots are in the world. An axis is 0, 1 or 2 for X, Y or Z.

use glam::{Affine2, Affine3A, Mat3, Quat, Vec3, Vec3Swizzles};
use maquette_draw::Icon;
use maquette_geom::{Aabb, Ray};
use maquette_scene::{
    Address, EditError, Graph, Kind, Outline, Selection, Shape, Slot, Transaction,
};
use serde::{Deserialize, Serialize};

use crate::{
    edit::{Applied, Edit, can_edit_selection, describe},
    edits::structure::duplicate,
    error::{Reason, require},
    menus::{Action, NamedCommand, ScriptInfo},
    tab::Tab,
    transform_target::{is_movable, tops},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Move(pub Vec3);

impl NamedCommand for Move {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "arrange.move",
        example: "(1, 0, 0)",
        summary: "Moves the selection along the world's axes.",
    });
}

impl Edit for Move {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        can_move(tab, self)
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        for slot in movable(graph, targets) {
            shift(tx, &graph[slot].address, self.0)?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Move {}", describe(graph, targets))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MoveCopy(pub Vec3);

impl NamedCommand for MoveCopy {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "arrange.move_copy",
        example: "(1, 0, 0)",
        summary: "Leaves the selection where it is, and moves copies of it.",
    });
}

impl Edit for MoveCopy {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let copies = duplicate(tx, graph, targets)?;
        for &copy in &copies {
            shift(tx, &copy.into(), self.0)?;
        }
        Ok(Some(copies))
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Duplicate {}", describe(graph, targets))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rotate {
    pub rotation: Quat,
    pub pivot: Vec3,
    /// Its axis times its angle, if that was typed. Unlike the rotation, this tells a whole turn from none.
    pub typed: Option<Vec3>,
}

impl Edit for Rotate {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        can_move(tab, self)
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        about(
            tx,
            graph,
            targets,
            Mat3::from_quat(self.rotation),
            self.pivot,
        )?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Rotate {}", describe(graph, targets))
    }
}

/// Scales by `factors` along the X, Y and Z of `axes`.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    pub factors: Vec3,
    pub axes: Quat,
    pub pivot: Vec3,
}

impl Edit for Scale {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        can_move(tab, self)
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let axes = Mat3::from_quat(self.axes);
        let change = axes * Mat3::from_diagonal(self.factors) * axes.transpose();
        about(tx, graph, targets, change, self.pivot)?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Scale {}", describe(graph, targets))
    }
}

/// Scales, but gives rectangles and ellipses a new size instead, so that their corners stay round.
#[derive(Clone, Debug, PartialEq)]
pub struct Resize(pub Scale);

impl Edit for Resize {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        self.0.apply(tx, graph, targets)?;
        absorb_scale(tx, targets)?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Resize {}", describe(graph, targets))
    }
}

/// Mirrors the selection within its own box, along an axis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flip(pub usize);

impl NamedCommand for Flip {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("arrange.flip_x", "Flip Horizontally (X)", Self(0)).icon(Icon::FlipVertical2).keys("Shift+X"),
            Action::new("arrange.flip_y", "Flip Vertically (Y)", Self(1)).icon(Icon::FlipHorizontal2).keys("Shift+Y"),
            Action::new("arrange.flip_z", "Flip in Height (Z)", Self(2)).keys("Shift+Z"),
        ]
    }
}

impl Edit for Flip {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        can_move(tab, self)
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let axis = self.0;
        let all: Aabb = boxes(graph, targets)
            .into_iter()
            .map(|(_, bounds)| bounds)
            .collect();
        about(
            tx,
            graph,
            targets,
            Mat3::from_diagonal(Vec3::ONE - 2.0 * Vec3::AXES[axis]),
            all.centre(),
        )?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Flip {}", describe(graph, targets))
    }
}

/// Lines the selected nodes up with one side of the box around them all, along an axis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Align(pub usize, pub Side);

impl NamedCommand for Align {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("arrange.align_x_min", "Align Left (−X)", Self(0, Side::Low)).icon(Icon::AlignStartVertical),
            Action::new("arrange.align_x_centre", "Align Centres in X", Self(0, Side::Middle)).icon(Icon::AlignCenterVertical),
            Action::new("arrange.align_x_max", "Align Right (+X)", Self(0, Side::High)).icon(Icon::AlignEndVertical),
            Action::new("arrange.align_y_max", "Align Top (+Y)", Self(1, Side::High)).icon(Icon::AlignStartHorizontal).after_separator(),
            Action::new("arrange.align_y_centre", "Align Centres in Y", Self(1, Side::Middle)).icon(Icon::AlignCenterHorizontal),
            Action::new("arrange.align_y_min", "Align Bottom (−Y)", Self(1, Side::Low)).icon(Icon::AlignEndHorizontal),
            Action::new("arrange.align_z_max", "Align Highest (+Z)", Self(2, Side::High)).after_separator(),
            Action::new("arrange.align_z_centre", "Align Centres in Z", Self(2, Side::Middle)),
            Action::new("arrange.align_z_min", "Align Lowest (−Z)", Self(2, Side::Low)),
        ]
    }
}

impl Edit for Align {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        can_edit_selection(tab, self)?;
        require(tab.selection().len() >= 2, "Select at least two objects")?;
        can_move(tab, self)
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let &Self(axis, side) = self;
        let boxes = boxes(graph, targets);
        let line = side.of(boxes.iter().map(|&(_, bounds)| bounds).collect());
        (boxes.into_iter()).try_for_each(|(address, bounds)| {
            shift(tx, address, (line - side.of(bounds)) * Vec3::AXES[axis])
        })?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Align {}", describe(graph, targets))
    }
}

/// Makes the gaps along an axis equal. The outermost two nodes stay where they are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Distribute(pub usize);

impl NamedCommand for Distribute {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("arrange.distribute_x", "Distribute along X", Self(0)).icon(Icon::AlignHorizontalSpaceBetween),
            Action::new("arrange.distribute_y", "Distribute along Y", Self(1)).icon(Icon::AlignVerticalSpaceBetween),
            Action::new("arrange.distribute_z", "Distribute along Z", Self(2)),
        ]
    }
}

impl Edit for Distribute {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        can_edit_selection(tab, self)?;
        require(tab.selection().len() >= 3, "Select at least three objects")?;
        can_move(tab, self)
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let axis = self.0;
        let mut boxes = boxes(graph, targets);
        boxes.sort_by(|(_, a), (_, b)| a.centre()[axis].total_cmp(&b.centre()[axis]));
        let [(_, first), between @ .., (_, last)] = &boxes[..] else {
            return Ok(None);
        };
        let filled: f32 = between.iter().map(|(_, bounds)| bounds.size()[axis]).sum();
        let gap = (last.min[axis] - first.max[axis] - filled) / (between.len() + 1) as f32;
        let mut edge = first.max[axis];
        for (address, bounds) in between {
            shift(
                tx,
                address,
                Vec3::AXES[axis] * (edge + gap - bounds.min[axis]),
            )?;
            edge += gap + bounds.size()[axis];
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Distribute {}", describe(graph, targets))
    }
}

/// Stands each node on the highest thing under its middle or its corners, or else on the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DropToFloor;

impl NamedCommand for DropToFloor {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("arrange.drop_to_floor", "Drop to Floor", Self)
                .icon(Icon::ArrowDownToLine)
                .keys("End"),
        ]
    }
}

impl Edit for DropToFloor {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        can_move(tab, self)
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let is_apart = |slot| {
            graph
                .ancestors(slot)
                .chain([slot])
                .all(|slot| !targets.contains(&graph[slot].address))
        };
        movable(graph, targets).try_for_each(|slot| {
            let bounds = Aabb::from_points(graph.hull(slot));
            // The corners are inset a little, to miss a wall that the node stands against.
            let feet = [
                (0.0, 0.0),
                (-0.45, -0.45),
                (0.45, -0.45),
                (-0.45, 0.45),
                (0.45, 0.45),
            ]
            .map(|(x, y)| bounds.centre() + bounds.size() * Vec3::new(x, y, 0.0));
            let floor_from = |height: f32| {
                let hits = feet.iter().filter_map(|foot| {
                    graph.cast(
                        Ray {
                            origin: foot.with_z(height),
                            direction: Vec3::NEG_Z,
                        },
                        &is_apart,
                    )
                });
                hits.map(|hit| hit.point().z).reduce(f32::max)
            };
            // Casting down from the node's middle keeps it under a shelf, and lifts it out of a
            // floor that it has sunk into.
            let floor = floor_from(bounds.centre().z + 1e-3)
                .or_else(|| floor_from(bounds.max.z))
                .unwrap_or(0.0);
            shift(tx, &graph[slot].address, Vec3::Z * (floor - bounds.min.z))
        })?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Drop {}", describe(graph, targets))
    }
}

/// A place along one axis of a box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Side {
    Low,
    Middle,
    High,
}

impl Side {
    fn of(self, bounds: Aabb) -> Vec3 {
        match self {
            Self::Low => bounds.min,
            Self::Middle => bounds.centre(),
            Self::High => bounds.max,
        }
    }
}

fn can_move(tab: &Tab, edit: &dyn Edit) -> Result<(), Reason> {
    can_edit_selection(tab, edit)?;
    require(
        tab.transform_target().is_some(),
        "The selection is locked, or is placed by its bones",
    )
}

fn movable(graph: &Graph, targets: &Selection) -> impl Iterator<Item = Slot> {
    tops(graph, targets)
        .into_iter()
        .filter(|&slot| is_movable(&graph[slot]))
}

fn boxes<'a>(graph: &'a Graph, targets: &Selection) -> Vec<(&'a Address, Aabb)> {
    let measure = |slot| (&graph[slot].address, graph.extent(slot, Affine3A::IDENTITY));
    movable(graph, targets).map(measure).collect()
}

/// Moves a node by an offset in the world. Its rotation and scale keep their exact numbers.
pub fn shift(tx: &mut Transaction, address: &Address, offset: Vec3) -> Result<(), EditError> {
    let offset = tx
        .world_from_parent(address)
        .inverse()
        .transform_vector3(offset);
    tx.edit(address, |node| node.transform.translation += offset)
}

fn about(
    tx: &mut Transaction,
    graph: &Graph,
    targets: &Selection,
    change: Mat3,
    pivot: Vec3,
) -> Result<(), EditError> {
    movable(graph, targets).try_for_each(|slot| {
        let address = &graph[slot].address;
        let before = tx.world_from_node(address);
        let origin = Vec3::from(before.translation);
        // Adding a difference leaves a node that sits on the pivot exactly where it is.
        let origin = origin + (change - Mat3::IDENTITY) * (origin - pivot);
        tx.place(
            address,
            Affine3A::from_mat3_translation(change * Mat3::from(before.matrix3), origin),
        )
    })
}

/// Moves the scale of each rectangle and ellipse into its size. One with children is left alone,
/// since they share its scale.
fn absorb_scale(tx: &mut Transaction, targets: &Selection) -> Result<(), EditError> {
    let childless = Vec::from_iter(
        targets
            .iter()
            .filter(|address| tx.children_of(address).is_empty()),
    );
    childless.into_iter().try_for_each(|address| {
        tx.edit(address, |node| {
            let stretch = node.transform.scale.xy().abs();
            if let Kind::Shape(Shape {
                outline: Outline::Rectangle { size, .. } | Outline::Ellipse { size },
                gradient,
                stroke_gradient,
                ..
            }) = &mut node.kind
                && !node.locked
            {
                *size *= stretch;
                node.transform.scale /= stretch.extend(1.0);
                for gradient in gradient.iter_mut().chain(stroke_gradient) {
                    gradient.shape_from_gradient =
                        Affine2::from_scale(stretch) * gradient.shape_from_gradient;
                }
            }
        })
    })
}
