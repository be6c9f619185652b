//! From a document to text.

use std::path::Path;

use ron::ser::PrettyConfig;
use serde::Serialize;

use super::{
    FORMAT_VERSION, bake,
    records::{NodeRecord, ResourceRecord, options},
};
use crate::{Document, NodeId};

/// The text of a document. Links are relative to the folder of `file`, or absolute without one.
pub fn to_text(document: &Document, file: Option<&Path>) -> String {
    let bake = file.or(document.file()).map(bake::path_beside);
    to_text_with_bake(document, file, bake.as_deref())
}

/// Like [`to_text`], given where its [`BakeFiles`](super::BakeFiles) are. With none, a bake is left out.
pub fn to_text_with_bake(document: &Document, file: Option<&Path>, bake: Option<&Path>) -> String {
    let workspace = ron::to_string(&document.workspace()).expect("a workspace is a plain word");
    let mut text = format!("(\n    version: {FORMAT_VERSION},\n    workspace: {workspace},\n");

    text += "    nodes: [\n";
    for id in document.subtree(NodeId::ROOT) {
        let node = document
            .node(id)
            .expect("a subtree lists only nodes that exist");
        let record = NodeRecord::new(id, node);
        push_entry(&record, record.spread(), &mut text);
    }
    text += "    ],\n";

    let used = document.resources_in_use();
    if !used.is_empty() {
        text += "    resources: [\n";
        let resources = document.resources().filter(|(id, _)| used.contains(id));
        for record in
            resources.filter_map(|(id, resource)| ResourceRecord::new(id, resource, file, bake))
        {
            push_entry(&record, record.spread(), &mut text);
        }
        text += "    ],\n";
    }
    text + ")\n"
}

/// Adds a list entry whose outermost `spread` levels have one element to a line.
fn push_entry(entry: &impl Serialize, spread: usize, text: &mut String) {
    const LINE_START: &str = "\n        ";
    let layout = PrettyConfig::new()
        .depth_limit(spread)
        .new_line(LINE_START)
        .indentor("  ");
    *text += &LINE_START[1..];
    options()
        .to_writer_pretty(&mut *text, entry, layout)
        .expect("records are plain data");
    *text += ",\n";
}
