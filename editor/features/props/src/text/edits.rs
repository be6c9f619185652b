//! Edits to text nodes.

use glam::{Affine2, Vec3Swizzles};
use maquette_geom::{Color, Contour, Knot, Path, Transform};
use maquette_scene::{
    Address, Document, EditError, Graph, Kind, Placed, Selection, Shape, Transaction,
};
use maquette_text::{Alignment, Flow, Text};
use maquette_workbench::{
    check::{Problem, Severity},
    edit::{Applied, Edit, describe},
    edits::naming::at_top_level,
    error::{Reason, require},
    menus::{Action, NamedCommand},
    tab::Tab,
    units::counted,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub struct InsertText {
    pub text: Text,
    pub transform: Transform,
    pub color: Color,
}

impl Edit for InsertText {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let shape = Shape {
            fill: Some(self.color),
            stroke: None,
            ..Shape::new(self.text.clone().into())
        };
        let name = name_for(&self.text.content);
        let id = at_top_level(tx, &name, Kind::Shape(shape), self.transform)?;
        // The name must be just that, with no number after it, to go on following the words.
        tx.edit(&id.into(), |node| node.name = name)?;
        Ok(Some(vec![id]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Add text".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Gives a text other words. Its name follows them, unless it has been given one of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct SetContent(pub Address, pub String);

impl Edit for SetContent {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        tx.edit(&self.0, |node| {
            if node
                .as_text()
                .is_some_and(|text| node.name == name_for(&text.content))
            {
                node.name = name_for(&self.1);
            }
        })?;
        reset(tx, &self.0, |text| text.content.clone_from(&self.1))?;
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Type text".to_owned()
    }

    fn repeats(&self) -> bool {
        false
    }
}

/// Has the selected text run along the selected shape's outline. A shape with no paint is only a
/// guide, and goes, since Reshape mode then edits the text's own path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PutOnPath;

impl NamedCommand for PutOnPath {
    fn actions() -> Vec<Action> {
        vec![Action::new("text.put_on_path", "Put on Path", Self)]
    }
}

impl Edit for PutOnPath {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        require(
            text_and_shape(tab.graph(), tab.selection()).is_some(),
            "Select one text and one shape",
        )
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let (text, guide, shape) = text_and_shape(graph, targets).ok_or(EditError::Gone)?;
        let matrix = text.world_from_node.inverse() * guide.world_from_node;
        let text_from_guide = Affine2::from_cols(
            matrix.x_axis.xy(),
            matrix.y_axis.xy(),
            matrix.translation.xy(),
        );
        let mut path = shape.outline.path().transformed(text_from_guide);
        let is_loop = matches!(&path.contours[..], [only] if only.closed);
        path.contours
            .iter_mut()
            .filter(|it| it.closed)
            .for_each(start_underneath);
        reset(tx, &text.address, |text| {
            text.align = if is_loop {
                Alignment::Middle
            } else {
                text.align
            };
            text.flow = Flow::Path {
                path,
                start: text.align.fraction(),
            };
        })?;
        let is_bare = shape.fill.or(shape.stroke).is_none()
            && graph
                .find(&guide.address)
                .is_some_and(|it| graph.children(it).len() == 0);
        if let Some(id) = guide.address.own().filter(|_| is_bare) {
            tx.remove(id)?;
        }
        Ok(text.address.own().map(|id| vec![id]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Put text on a path".to_owned()
    }
}

/// Has the selected text run the other way, on the other side of its path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlipPath;

impl NamedCommand for FlipPath {
    fn actions() -> Vec<Action> {
        vec![Action::new("text.flip_path", "Flip Side", Self)]
    }
}

impl Edit for FlipPath {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        is_on_path(tab)
    }

    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        change_paths(tx, targets, |flow| {
            if let Flow::Path {
                path: Path { contours },
                ..
            } = flow
            {
                contours.reverse();
                contours.iter_mut().for_each(reverse);
            }
        })
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Flip {}", describe(graph, targets))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TakeOffPath;

impl NamedCommand for TakeOffPath {
    fn actions() -> Vec<Action> {
        vec![Action::new("text.take_off_path", "Take off Path", Self)]
    }
}

impl Edit for TakeOffPath {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        is_on_path(tab)
    }

    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        change_paths(tx, targets, |flow| *flow = Flow::Free)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Straighten {}", describe(graph, targets))
    }
}

/// Reports the letters that do not fit on a text's path.
pub fn check_path(_: &Document, placed: &Placed) -> Option<Problem> {
    let count = placed
        .node
        .as_text()
        .filter(|it| has_path(it))?
        .layout()
        .left_out;
    let what = format!(
        "is longer than its path, which leaves out {}",
        counted(count, "letter")
    );
    (count > 0).then(|| Problem::of_node(placed, Severity::Warning, "text_past_path", &what, None))
}

/// The start of the first line that has anything on it.
fn name_for(content: &str) -> String {
    const LONGEST: usize = 32;
    let line = content.lines().map(str::trim).find(|line| !line.is_empty());
    line.unwrap_or("Text").chars().take(LONGEST).collect()
}

/// Changes a node's text, if it has any, and sets it again.
fn reset(
    tx: &mut Transaction,
    address: &Address,
    change: impl FnOnce(&mut Text),
) -> Result<(), EditError> {
    crate::edits::shapes::change(tx, address, |shape| {
        if let Some(mut text) = shape.outline.text().cloned() {
            change(&mut text);
            shape.outline = text.into();
        }
    })
}

fn change_paths(tx: &mut Transaction, targets: &Selection, change: impl Fn(&mut Flow)) -> Applied {
    for address in targets.iter() {
        if tx
            .resolve(address)
            .is_some_and(|node| node.as_text().is_some_and(has_path))
        {
            reset(tx, address, |text| change(&mut text.flow))?;
        }
    }
    Ok(None)
}

fn has_path(text: &Text) -> bool {
    matches!(text.flow, Flow::Path { .. })
}

fn is_on_path(tab: &Tab) -> Result<(), Reason> {
    let active = tab
        .selection()
        .active()
        .and_then(|it| tab.document().resolve(it));
    require(
        active.is_some_and(|node| node.as_text().is_some_and(has_path)),
        "Select text that is on a path",
    )
}

fn text_and_shape<'a>(
    graph: &'a Graph,
    nodes: &Selection,
) -> Option<(&'a Placed, &'a Placed, &'a Shape)> {
    let mut placed = nodes
        .iter()
        .filter_map(|address| Some(&graph[graph.find(address)?]));
    let (first, second) = placed
        .next()
        .zip(placed.next())
        .filter(|_| nodes.len() == 2)?;
    let (text, guide) = if first.node.as_text().is_some() {
        (first, second)
    } else {
        (second, first)
    };
    text.node.as_text().filter(|_| !text.locked)?;
    Some((
        text,
        guide,
        guide
            .node
            .as_shape()
            .filter(|it| it.outline.text().is_none())?,
    ))
}

/// Has a loop run clockwise from its lowest point, so that its middle is on top and text is outside it.
fn start_underneath(contour: &mut Contour) {
    let twice_area: f32 = contour
        .segments()
        .map(|it| it.0.windows(2).map(|it| it[0].perp_dot(it[1])).sum::<f32>())
        .sum();
    if twice_area > 0.0 {
        reverse(contour);
    }
    let lowest = contour
        .knots
        .iter()
        .enumerate()
        .min_by(|a, b| a.1.at.y.total_cmp(&b.1.at.y));
    let start = lowest.map_or(0, |(index, _)| index);
    contour.knots.rotate_left(start);
}

/// A loop keeps its first point.
fn reverse(contour: &mut Contour) {
    let first = usize::from(contour.closed).min(contour.knots.len());
    contour.knots[first..].reverse();
    for Knot { before, after, .. } in &mut contour.knots {
        std::mem::swap(before, after);
    }
}
