//! What is wrong with a prop as a whole.

use maquette_scene::{Address, Document, Graph, Slot, Workspace};
use maquette_workbench::{
    check::{Check, Checked, Problem, Severity},
    node_index::{NodeIndex, is_off_origin},
};

use crate::edits::anchors::{CentreProp, InsertAnchor};

#[derive(Default)]
pub struct PropCheck(Vec<Problem>);

impl Check for PropCheck {
    fn update(&mut self, checked: Checked, index: &NodeIndex, _: &[Slot]) {
        self.0 = check_prop(checked.document, checked.graph, index);
    }

    fn problems(&self) -> Vec<&[Problem]> {
        vec![&self.0]
    }
}

fn check_prop(document: &Document, graph: &Graph, node_index: &NodeIndex) -> Vec<Problem> {
    let Some(area) = node_index
        .drawn_area(graph)
        .filter(|_| document.workspace() == Workspace::Prop)
    else {
        return Vec::new();
    };
    let warning = |code, message: &str, fix| Problem {
        select: None,
        severity: Severity::Warning,
        code,
        message: message.to_owned(),
        node: Address::root(),
        fix: Some(fix),
    };
    let no_grip = node_index.first_grip(graph).is_none().then(|| {
        let fix = InsertAnchor(Address::root(), area.centre().extend(0.0)).into();
        warning(
            "no_grip",
            "The prop has no grip, so nothing can hold it",
            ("Add a Grip", fix),
        )
    });
    let off_origin = is_off_origin(area).then(|| {
        warning(
            "off_origin",
            "The prop is away from its origin",
            ("Center It", CentreProp.into()),
        )
    });
    no_grip.into_iter().chain(off_origin).collect()
}
