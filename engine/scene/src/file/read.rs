//! From text to a document that keeps every promise that a document makes.

use std::{fmt::Display, path::Path, sync::Arc};

use maquette_geom::Transform;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::{
    FORMAT_VERSION, FileError,
    links::Links,
    parallel::parse_in_parallel,
    records::{FileRecord, options},
};
use crate::{Document, Kind, Node, NodeId, PieceGrid, Progress, Resource};

pub(super) fn read(
    text: &str,
    path: &Path,
    progress: &Progress,
    links: &mut Links,
) -> Result<Document, FileError> {
    let source = Source { text, path };
    let report = |fraction| {
        progress
            .report(fraction)
            .map_err(|stop| FileError::new(path, stop))
    };
    report(0.1)?;
    let file = source.parse()?;
    report(0.7)?;

    let mut document = Document::new(file.workspace, "");
    for record in file.resources {
        let id = record.id();
        let resource = record
            .into_resource(path, links)
            .map_err(|cause| source.error(id, cause))?;
        if document
            .swap_resource(id, Some(Arc::new(resource)))
            .is_some()
        {
            return Err(source.error(id, "two resources have this id"));
        }
        report(0.8)?;
    }
    for (id, resource) in document.resources() {
        let images = resource.needed_images();
        if let Some(lost) = images
            .iter()
            .find(|&&image| !matches!(document.resource(image), Some(Resource::Image(_))))
        {
            return Err(source.error(id, format!("there is no image with the id {lost}")));
        }
    }
    if links.are_followed {
        links.join_project(&mut document, path);
    }
    let root = file.nodes.iter().find(|record| record.id == NodeId::ROOT);
    let grid = root.map_or(PieceGrid::USUAL, |root| PieceGrid::of_root(&root.fields));
    let mut ids = Vec::with_capacity(file.nodes.len());
    let mut seen = FxHashSet::default();
    for record in file.nodes {
        let (id, mut node) = (record.id, record.into_node());
        let checked = if seen.insert(id) {
            check(&document, id, &node)
        } else {
            Err("another node has the same id".into())
        };
        checked.map_err(|cause| source.node_error(id, &node, cause))?;
        links.note_migration(document.bind(&mut node));
        if links.are_followed {
            node.snap_to_cell(grid);
        }
        if let Kind::Joint(joint) = &node.kind {
            node.transform = joint.clamp(node.transform);
        }
        document.swap_node(id, Some(Arc::new(node)));
        ids.push(id);
    }
    report(0.9)?;
    source.check_tree(&document, &ids)?;
    check_node_count(&document, path)?;
    Ok(document)
}

pub(super) fn check_node_count(document: &Document, path: &Path) -> Result<(), FileError> {
    if document.shown_count() > Document::MOST_SHOWN {
        let cause = format!(
            "with the files placed in it, it has over {} nodes",
            Document::MOST_SHOWN
        );
        return Err(FileError::new(path, cause));
    }
    Ok(())
}

struct Source<'a> {
    text: &'a str,
    path: &'a Path,
}

impl Source<'_> {
    fn parse(&self) -> Result<FileRecord, FileError> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }

        if self.text.trim().is_empty() {
            return Err(FileError::new(self.path, "the file is empty"));
        }
        let parsed = parse_in_parallel(self.text).map_or_else(|| options().from_str(self.text), Ok);
        // A newer file may not parse at all, and its version is the more useful complaint.
        let version = match &parsed {
            Ok(file) => Some(file.version),
            Err(_) => options()
                .from_str::<Header>(self.text)
                .ok()
                .map(|header| header.version),
        };
        if let Some(version) = version.filter(|&version| version > FORMAT_VERSION) {
            let cause = format!(
                "it is in format version {version}, and this Maquette reads up to version \
                 {FORMAT_VERSION}: open it with a newer one"
            );
            return Err(FileError::new(self.path, cause));
        }
        parsed.map_err(|error| FileError::ron(self.path, &error))
    }

    /// Every node must hang from the root.
    fn check_tree(&self, document: &Document, ids: &[NodeId]) -> Result<(), FileError> {
        let nodes = || ids.iter().filter_map(|&id| Some((id, document.node(id)?)));
        for (id, node) in nodes() {
            if let Some(parent) = node
                .parent
                .filter(|&parent| document.node(parent).is_none())
            {
                return Err(self.node_error(
                    id,
                    node,
                    format!("its parent, {parent}, is not in the file"),
                ));
            }
        }
        let reached: FxHashSet<NodeId> = document.subtree(NodeId::ROOT).collect();
        match nodes().find(|(id, _)| !reached.contains(id)) {
            Some((id, node)) => Err(self.node_error(id, node, "its parents go round in a cycle")),
            None => Ok(()),
        }
    }

    fn node_error(&self, id: NodeId, node: &Node, cause: impl Display) -> FileError {
        self.error(id, format!("node “{}”: {cause}", node.name))
    }

    /// An error on the line that defines an id. The last such line is the one that repeats it.
    fn error(&self, id: impl Display, cause: impl ToString) -> FileError {
        let error = FileError::new(self.path, cause);
        let quoted = format!("\"{id}\"");
        let defines = |&(offset, _): &(usize, &str)| {
            let before = self.text[..offset].trim_end().strip_suffix(':');
            before.is_some_and(|key| key.trim_end().ends_with("id"))
        };
        match self.text.rmatch_indices(&quoted).find(defines) {
            Some((offset, _)) => error.at(self.text[..offset].matches('\n').count() + 1, None),
            None => error,
        }
    }
}

fn check(document: &Document, id: NodeId, node: &Node) -> Result<(), String> {
    node.check()?;
    if !node.order.0.is_finite() {
        return Err("its order must be a finite number".into());
    }
    let plain_root = (None, Transform::IDENTITY, &Kind::Group);
    if id == NodeId::ROOT && (node.parent, node.transform, &node.kind) != plain_root {
        return Err("the root must be a group with no parent and no transform".into());
    }
    match node.kind.missing_resource(|id| document.resource(id)) {
        Some((what, id)) => Err(format!("there is no {what} with the id {id}")),
        None => Ok(()),
    }
}
