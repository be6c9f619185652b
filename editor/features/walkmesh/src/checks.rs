//! What is wrong with the ground, and with what should be standing on it.

use glam::Vec3;
use maquette_nav::{Level, Link, Stray};
use maquette_scene::{EditError, Graph, Selection, Slot, Transaction, Value};
use maquette_workbench::{
    check::{Checked, Problem, Severity},
    checks::review::SlowCheck,
    edit::{Applied, Edit},
    edits::transform::Move,
    units::sentence,
};

use super::edits::WalkmeshEdit;
use crate::commands::selecting::SelectInMeshes;

#[derive(Default)]
pub struct GroundCheck;

impl SlowCheck for GroundCheck {
    fn run(&mut self, Checked { graph, .. }: Checked, ground: &Level, found: &mut Vec<Problem>) {
        found.extend(check(ground));
        found.extend(
            graph
                .iter()
                .filter_map(|(slot, _)| check_link(graph, ground, slot)),
        );
    }
}

fn check(ground: &Level) -> Vec<Problem> {
    let faults = ground.faults().into_iter().map(|fault| Problem {
        severity: Severity::Warning,
        code: fault.code,
        message: fault.message,
        fix: fault
            .fix
            .map(|fix| (fix.title, WalkmeshEdit::Fix(fault.mesh.clone(), fix).into())),
        select: Some(SelectInMeshes(vec![(fault.mesh.clone(), fault.elements)]).into()),
        node: fault.mesh,
    });
    let strays = ground.strays().into_iter().map(|stray| Problem {
        severity: Severity::Warning,
        code: Stray::CODE,
        message: sentence(&stray.message),
        node: stray.entity,
        fix: Some((
            "Put It on the Mesh",
            Move(stray.nearest.point - stray.place).into(),
        )),
        select: None,
    });
    faults.chain(strays).collect()
}

fn check_link(graph: &Graph, ground: &Level, slot: Slot) -> Option<Problem> {
    let link = Link::of(graph, slot)?;
    let nearest = ground.loose_ends(&link);
    let (end, place) = (0..2).find_map(|end| Some((end, nearest[end]?)))?;
    let what = format!(
        "{} {:.2} m off the walkmesh, so no path can use it",
        ["starts", "ends"][end],
        place.point.distance(link.ends[end])
    );
    let ends = [0, 1].map(|end| nearest[end].map_or(link.ends[end], |place| place.point));
    let fix = ("Put It on the Mesh", PutLinkEnds(ends).into());
    Some(Problem::of_node(
        &graph[slot],
        Severity::Warning,
        "loose_link",
        &what,
        Some(fix),
    ))
}

/// Moves the ends of a link to two points of the world.
#[derive(Clone, Debug, PartialEq)]
struct PutLinkEnds([Vec3; 2]);

impl Edit for PutLinkEnds {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        for link in targets.iter() {
            let parent_from_world = tx
                .world_from_node(&tx.parent_of(link).ok_or(EditError::Gone)?)
                .inverse();
            let [from, to] = self.0.map(|end| parent_from_world.transform_point3(end));
            tx.edit(link, |node| {
                node.transform.translation = from;
                node.fields.insert("to".to_owned(), Value::Point(to - from));
            })?;
        }
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Put a link on the walkmesh".to_owned()
    }
}
