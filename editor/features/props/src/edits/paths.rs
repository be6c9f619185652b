//! Edits that make a new outline of each selected shape's.

use glam::{Affine2, Mat2};
use maquette_draw::Icon;
use maquette_geom::{Boolean, FillRule, Path, Pen};
use maquette_scene::{
    EditError, Graph, Kind, Node, Outline, PIXELS_PER_METRE, Placed, Position, Selection, Shape,
    Transaction, split_stretch,
};
use maquette_workbench::{
    edit::{Applied, Edit, describe},
    error::{Reason, require},
    menus::{Action, NamedCommand, ScriptInfo},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use super::shapes::change;

/// Only this many of the selected nodes are looked at to say whether a command can run.
const MOST_ASKED: usize = 1000;

/// Makes each selected rectangle, ellipse and text a path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConvertToPath;

impl NamedCommand for ConvertToPath {
    fn actions() -> Vec<Action> {
        vec![Action::new("reshape.convert_to_path", "Convert to Path", Self).keys("Ctrl+Shift+C")]
    }
}

impl Edit for ConvertToPath {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        has_shape(tab, |_| true, "Select a shape")?;
        has_shape(
            tab,
            |shape| !matches!(shape.outline, Outline::Path(_)),
            "It is a path already",
        )
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        for placed in shapes(graph, targets) {
            change(tx, &placed.address, |shape| {
                shape.outline = shape.outline.path().into_owned().into()
            })?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Make a path of {}", describe(graph, targets))
    }
}

/// Makes each selected shape's stroke a filled path. A shape that also has a fill stays behind that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutlineStroke;

impl NamedCommand for OutlineStroke {
    fn actions() -> Vec<Action> {
        vec![Action::new("path.outline_stroke", "Outline Stroke", Self).keys("Ctrl+Alt+C")]
    }
}

impl Edit for OutlineStroke {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        has_shape(tab, has_stroke, "Select a shape that has a stroke")
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        for placed in shapes(graph, targets) {
            let Some(old) = placed.node.as_shape().filter(|it| has_stroke(it)) else {
                continue;
            };
            let path = at_world_size(placed, old, |path| {
                path.stroke_outline(old.pen, old.dash.as_ref())
            })?;
            let outline = Shape {
                fill: old.stroke,
                gradient: old.stroke_gradient.clone(),
                stroke: None,
                thickness: old.thickness,
                ..Shape::new(path.into())
            };
            if old.fill.is_none() {
                change(tx, &placed.address, |shape| *shape = outline)?;
                continue;
            }
            // The two become the children of a group, which has the effects that they shared.
            let fill = Shape {
                stroke: None,
                stroke_gradient: None,
                dash: None,
                stroke_behind: false,
                ..old.clone()
            };
            let mut parts = [("stroke", outline), ("fill", fill)];
            if old.stroke_behind {
                parts.reverse();
            }
            let id = tx.own_id(&placed.address)?;
            tx.edit(&placed.address, |node| node.kind = Kind::Group)?;
            for (part, shape) in parts {
                tx.insert(
                    Position::FirstIn(id),
                    Node::new(format!("{} {part}", placed.node.name), Kind::Shape(shape)),
                )?;
            }
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Outline the stroke of {}", describe(graph, targets))
    }
}

/// Moves the edge of each selected shape outwards by so many metres. Its corners follow its joins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct OffsetPath(pub f32);

impl NamedCommand for OffsetPath {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "path.offset",
        example: "0.05",
        summary: "Grows the selected shapes by so many metres, or shrinks them by a negative number.",
    });

    fn actions() -> Vec<Action> {
        const STEP: f32 = 2.0 / PIXELS_PER_METRE;
        vec![
            Action::new("path.outset", "Outset", Self(STEP)).icon(Icon::Expand),
            Action::new("path.inset", "Inset", Self(-STEP)).icon(Icon::Shrink),
        ]
    }
}

impl Edit for OffsetPath {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        has_shape(tab, |_| true, "Select a shape")
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        for placed in shapes(graph, targets).filter(|_| self.0 != 0.0) {
            // While the distance is scrubbed, the graph has the last result and not the original.
            let node = tx.resolve(&placed.address).ok_or(EditError::Gone)?;
            let Some(old) = node.as_shape() else { continue };
            let path = at_world_size(placed, old, |path| offset(old, path, self.0))?;
            change(tx, &placed.address, |shape| {
                (shape.outline, shape.fill_rule) = (path.into(), FillRule::NonZero)
            })?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Offset {}", describe(graph, targets))
    }
}

/// Gives each selected path fewer points. One that can lose none as it is strays further, so
/// running this again goes on simplifying.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SimplifyPath;

impl NamedCommand for SimplifyPath {
    fn actions() -> Vec<Action> {
        vec![Action::new("path.simplify", "Simplify Path", Self).keys("Ctrl+Shift+L")]
    }
}

impl Edit for SimplifyPath {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        has_shape(
            tab,
            |shape| matches!(shape.outline, Outline::Path(_)),
            "Select a path",
        )
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        /// How far a path may stray, as fractions of its size.
        const TOLERANCES: [f32; 5] = [0.002, 0.004, 0.008, 0.016, 0.032];
        for placed in shapes(graph, targets) {
            let Some(Shape {
                outline: Outline::Path(path),
                ..
            }) = placed.node.as_shape()
            else {
                continue;
            };
            let (size, count) = (path.bounds().size().length(), path.knots().count());
            let mut tries = TOLERANCES
                .into_iter()
                .map(|fraction| path.simplified(size * fraction));
            match tries.find(|it| it.knots().count() < count) {
                Some(simpler) => {
                    change(tx, &placed.address, |shape| shape.outline = simpler.into())?
                }
                None if targets.len() == 1 => {
                    return Err(EditError::invalid(
                        &placed.node,
                        "it has no points to spare",
                    ));
                }
                None => {}
            }
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Simplify {}", describe(graph, targets))
    }
}

/// The shapes among some nodes that are not locked. An entity stands for its outline.
fn shapes<'a>(graph: &'a Graph, nodes: &'a Selection) -> impl Iterator<Item = &'a Placed> {
    nodes.iter().filter_map(|address| shape_at(graph, address))
}

fn shape_at<'a>(graph: &'a Graph, address: &maquette_scene::Address) -> Option<&'a Placed> {
    let slot = graph.find(address)?;
    Some(&graph[graph.outline_of(slot).unwrap_or(slot)])
        .filter(|it| !it.locked && it.node.as_shape().is_some())
}

fn has_shape(tab: &Tab, test: impl Fn(&Shape) -> bool, otherwise: Reason) -> Result<(), Reason> {
    let mut shapes = tab
        .selection()
        .iter()
        .take(MOST_ASKED)
        .filter_map(|it| shape_at(tab.graph(), it));
    require(
        shapes.any(|placed| placed.node.as_shape().is_some_and(&test)),
        otherwise,
    )
}

fn has_stroke(shape: &Shape) -> bool {
    shape.stroke.is_some() && shape.pen.width > 0.0
}

/// A shape's path, grown by a distance. A line with no fill has no inside, so it grows on both sides.
fn offset(shape: &Shape, path: &Path, distance: f32) -> Path {
    let contours = path.contours.iter().cloned();
    let (areas, lines): (Vec<_>, Vec<_>) =
        contours.partition(|it| it.closed || shape.fill.is_some());
    let grown = Path { contours: areas }.offset(shape.fill_rule, distance, shape.pen.join);
    if lines.is_empty() || distance < 0.0 {
        return grown;
    }
    let bands = Path { contours: lines }.stroke_outline(
        Pen {
            width: 2.0 * distance,
            ..shape.pen
        },
        None,
    );
    Path::combine(
        Boolean::Union,
        &[grown, bands].map(|path| (path, FillRule::NonZero)),
    )
}

/// Makes a new path of a shape's, at the size that it has in the world, where widths are measured.
fn at_world_size(
    placed: &Placed,
    shape: &Shape,
    make: impl FnOnce(&Path) -> Path,
) -> Result<Path, EditError> {
    let stretch =
        Affine2::from_mat2(split_stretch(placed.world_from_node).map_or(Mat2::IDENTITY, |it| it.0));
    let path = make(&shape.outline.path().transformed(stretch)).transformed(stretch.inverse());
    match path.contours.is_empty() {
        true => Err(EditError::invalid(
            &placed.node,
            "nothing would be left of it",
        )),
        false => Ok(path),
    }
}
