//! Things that are wrong with a document but do not stop it from opening.

use std::collections::BTreeMap;

use maquette_scene::{Address, Document, Graph, Kind, Linked, Placed, Resource, Slot};

use crate::edits::{Edit, MaterialEdit};

/// Something wrong with one node.
#[derive(Clone, Debug)]
pub struct Problem {
    pub severity: Severity,
    /// Stable, for scripts.
    pub code: &'static str,
    pub message: String,
    pub node: Address,
    /// The title of a way out, and the edit to make to the node.
    pub(crate) fix: Option<(&'static str, Edit)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
}

/// Every problem of a document, in drawing order.
pub fn check(document: &Document) -> Vec<Problem> {
    Graph::new(document)
        .iter()
        .filter_map(|(_, placed)| check_node(document, placed))
        .collect()
}

/// A document's problems, kept current by checking only the nodes that change.
#[derive(Default)]
pub(crate) struct Problems(BTreeMap<Slot, Problem>);

impl Problems {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Problem> {
        self.0.values()
    }

    pub fn update(&mut self, document: &Document, graph: &Graph, touched: &[Slot]) {
        for &slot in touched {
            match graph
                .get(slot)
                .and_then(|placed| check_node(document, placed))
            {
                Some(problem) => self.0.insert(slot, problem),
                None => self.0.remove(&slot),
            };
        }
    }
}

fn check_node(document: &Document, placed: &Placed) -> Option<Problem> {
    let Placed { address, node, .. } = placed;
    let resource = |id| document.resource_for(address, id);
    let problem = |severity, code, what: String, fix: Option<_>| Problem {
        severity,
        code,
        message: format!("“{}” {what}", node.name),
        node: address.clone(),
        // A part of a linked file is mended in that file.
        fix: fix.filter(|_| address.own().is_some()),
    };
    match &node.kind {
        Kind::Group | Kind::Anchor(_) | Kind::Joint(_) | Kind::Reference(_) => None,
        Kind::Shape(shape) => (shape.fill.is_none() && shape.stroke.is_none()).then(|| {
            let what = "has neither fill nor stroke, so it draws nothing".to_owned();
            problem(
                Severity::Warning,
                "empty_shape",
                what,
                Some(("Delete", Edit::Delete)),
            )
        }),
        Kind::Mesh(mesh) => {
            let id = mesh.material?;
            let Resource::Material(material) = resource(id)? else {
                return None;
            };
            let Resource::Image(Linked {
                content: Err(cause),
                ..
            }) = resource(material.texture?)?
            else {
                return None;
            };
            let fix = (
                "Remove Texture",
                Edit::Material(MaterialEdit::Texture(id, None)),
            );
            Some(problem(
                Severity::Error,
                "missing_texture",
                format!("has lost its texture: {cause}"),
                Some(fix),
            ))
        }
        Kind::Instance(instance) => match resource(instance.prefab())? {
            Resource::Prefab(Linked {
                content: Err(cause),
                ..
            }) => {
                let what = format!("has lost its file: {cause}");
                Some(problem(
                    Severity::Error,
                    "missing_file",
                    what,
                    Some(("Delete", Edit::Delete)),
                ))
            }
            Resource::Prefab(Linked {
                content: Ok(file), ..
            }) => instance
                .overridden()
                .any(|part| file.resolve(part).is_none())
                .then(|| {
                    let what = "has edits to parts that its file no longer has".to_owned();
                    problem(
                        Severity::Warning,
                        "stale_override",
                        what,
                        Some(("Forget Them", Edit::ForgetStaleOverrides)),
                    )
                }),
            _ => None,
        },
    }
}
