//! Objects that name something that is not there.

use std::{collections::BTreeSet, path::Path};

use maquette_scene::{Graph, Node, Slot, Value, resolve_link, sample_name};
use maquette_workbench::{
    check::{Problem, Severity},
    edits::fields::SetField,
    objects::is_a,
};

pub fn check(graph: &Graph, file: Option<&Path>) -> Vec<Problem> {
    let nodes = || graph.subtree(Slot::ROOT).map(|slot| &graph[slot]);
    let routes =
        BTreeSet::from_iter(nodes().filter_map(|placed| text(&placed.node, "waypoint", "route")));
    let saved = file.filter(|file| sample_name(file).is_none());
    // A name with no extension is for the game to look up.
    let is_lost = |name: &&str| {
        Path::new(name).extension().is_some()
            && saved.is_some_and(|file| !resolve_link(file, name).exists())
    };
    let broken = nodes().filter_map(|placed| {
        let route = text(&placed.node, "creature", "route").filter(|route| !routes.contains(route));
        let sound = text(&placed.node, "sound", "file")
            .filter(is_lost)
            .filter(|_| placed.address.own().is_some());
        let (key, what) = match (route, sound) {
            (Some(route), _) => (
                "route",
                format!("follows the route “{route}”, which no waypoint is on"),
            ),
            (_, name) => ("file", format!("plays “{}”, which was not found", name?)),
        };
        Some(Problem {
            select: None,
            severity: Severity::Warning,
            code: "broken_reference",
            message: format!("“{}” {what}", placed.node.name),
            node: placed.address.clone(),
            fix: Some((
                "Clear It",
                SetField::new(key, Value::Text(String::new())).into(),
            )),
        })
    });
    broken.collect()
}

fn text<'a>(node: &'a Node, class: &str, key: &str) -> Option<&'a str> {
    match node.fields.get(key)? {
        Value::Text(text) if is_a(node, class) && !text.is_empty() => Some(text),
        _ => None,
    }
}
