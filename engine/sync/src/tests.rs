//! Tests of the crate as a whole.

mod convergence;
mod network;
mod random_edits;
mod untrusted;

use std::sync::Arc;

use maquette_scene::{
    Document, EditError, History, Ids, Kind, Node, NodeId, OpaqueFormat, Position, Resource,
    Selection, Transaction, Workspace, to_text,
};

const SCRIPT: &str = "script/main";
const FORMATS: &[OpaqueFormat] = &[OpaqueFormat {
    covers: |name| name.starts_with("script/"),
    original: |_, _| Some(b"one\ntwo\n"[..].into()),
    merge: None,
}];

/// A level with groups of these names under its root.
fn level(names: &[&str]) -> Document {
    let fill = |tx: &mut Transaction| names.iter().try_for_each(|name| add(tx, name).map(drop));
    Document::build(Workspace::Level, "Level", &mut Ids::seeded(0), fill).unwrap()
}

fn add(tx: &mut Transaction, name: &str) -> Result<NodeId, EditError> {
    tx.insert(Position::LastIn(NodeId::ROOT), Node::new(name, Kind::Group))
}

fn named(document: &Document, name: &str) -> NodeId {
    document
        .subtree(NodeId::ROOT)
        .find(|&id| document.node(id).unwrap().name == name)
        .unwrap()
}

/// The names of the nodes, with each one's children in brackets.
fn tree(document: &Document) -> String {
    fn under(document: &Document, id: NodeId) -> String {
        let describe = |child| match (&document.node(child).unwrap().name, under(document, child)) {
            (name, inner) if inner.is_empty() => name.clone(),
            (name, inner) => format!("{name}({inner})"),
        };
        Vec::from_iter(document.children(id).map(describe)).join(" ")
    }
    under(document, NodeId::ROOT)
}

fn script(document: &Document) -> String {
    let bytes = document
        .resources()
        .find_map(|(_, resource)| match resource {
            Resource::Opaque { name, bytes } if name == SCRIPT => Some(bytes.to_vec()),
            _ => None,
        });
    String::from_utf8(bytes.unwrap_or(b"one\ntwo\n".into())).unwrap()
}

fn set_script(tx: &mut Transaction, text: &str) {
    let resource = Resource::Opaque {
        name: SCRIPT.into(),
        bytes: Arc::from(text.as_bytes()),
    };
    let known = tx
        .resources()
        .find(|(_, known)| matches!(known, Resource::Opaque { name, .. } if name == SCRIPT));
    match known.map(|(id, _)| id) {
        Some(id) => tx.set_resource(id, resource),
        None => tx.add_singleton(SCRIPT, resource),
    }
}

fn new_history(document: &Document) -> History {
    let mut history = History::new(document.clone()).with_opaque_formats(FORMATS);
    history.publish();
    history
}

/// Makes one step. An edit that is refused makes none.
fn step<T>(
    history: &mut History,
    ids: &mut Ids,
    edit: impl FnOnce(&mut Transaction) -> Result<T, EditError>,
) {
    _ = history.edit(ids, edit);
    history.commit("Step", Selection::default(), Selection::default());
}

fn text(document: &Document) -> String {
    to_text(document, None)
}
