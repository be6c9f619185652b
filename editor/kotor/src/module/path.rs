//! The PTH: the points that creatures plan their routes over, as entities.
//!
//! Each point has a number, and lists the numbers of those that it is linked to.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};
use maquette_geom::Transform;
use maquette_scene::{Document, EditError, Kind, Node, NodeId, Position, Transaction, Value};

use super::Area;
use crate::{
    fields::{Fields, text},
    floor::height_at,
    formats::{Bwm, Datum, Gff, Struct},
};

pub const CLASS: &str = "path_point";
/// The name of the group that the points are in.
pub const GROUP: &str = "Path";
pub const NUMBER: &str = "number";
pub const LINKS: &str = "links";

/// Each point, and the indices of those that it leads to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PathGraph(pub Vec<(Vec3, Vec<usize>)>);

impl PathGraph {
    /// A document's points, in the hierarchy's order. A link counts if either end lists it, and
    /// where copies share a number, it is the first that others' links mean.
    pub fn of(document: &Document) -> (Self, Vec<NodeId>) {
        let ids = points(document);
        let nodes = Vec::from_iter(ids.iter().filter_map(|&id| document.node(id)));
        let by_number = BTreeMap::from_iter(
            nodes
                .iter()
                .enumerate()
                .rev()
                .map(|(index, node)| (number_of(node), index)),
        );
        let mut graph = Self(
            ids.iter()
                .map(|&id| {
                    (
                        document.world_from_node(&id.into()).translation.into(),
                        Vec::new(),
                    )
                })
                .collect(),
        );
        let pairs = nodes.iter().enumerate().flat_map(|(from, node)| {
            links_of(node)
                .filter_map(|to| by_number.get(&to))
                .map(move |&to| (from, to))
        });
        let pairs = Vec::from_iter(pairs);
        for (from, to) in pairs
            .iter()
            .copied()
            .chain(pairs.iter().map(|&(from, to)| (to, from)))
        {
            if from != to && !graph.0[from].1.contains(&to) {
                graph.0[from].1.push(to);
            }
        }
        (graph, ids)
    }

    /// Puts these points in place of a document's.
    pub fn apply(&self, tx: &mut Transaction) -> Result<(), EditError> {
        let old = points(tx);
        let parent = old.first().and_then(|&id| tx.parent_of(&id.into())?.own());
        let parent =
            parent.filter(|&id| tx.world_from_node(&id.into()) == glam::Affine3A::IDENTITY);
        old.into_iter().rev().try_for_each(|id| tx.remove(id))?;
        let group = parent.map_or_else(
            || {
                tx.insert(
                    Position::LastIn(NodeId::ROOT),
                    Node::new(GROUP, Kind::Group),
                )
            },
            Ok,
        )?;
        self.insert(tx, group)
    }

    /// Whether two would be the same PTH, but for the order and the direction of links.
    pub(crate) fn matches(&self, other: &Self) -> bool {
        let places = |graph: &Self| Vec::from_iter(graph.0.iter().map(|(at, _)| at.truncate()));
        let pairs = |graph: &Self| {
            let links = graph.0.iter().enumerate().flat_map(|(from, (_, links))| {
                links.iter().map(move |&to| (from.min(to), from.max(to)))
            });
            BTreeSet::from_iter(links.filter(|(low, high)| low != high))
        };
        places(self) == places(other) && pairs(self) == pairs(other)
    }

    /// Every height is zero, since the file has none.
    pub(crate) fn read(pth: &Gff) -> Self {
        let (points, connections) = (
            pth.root.list("Path_Points"),
            pth.root.list("Path_Conections"),
        );
        let point = |point: &Struct| {
            let own = connections
                .iter()
                .skip(point.float("First_Conection") as usize)
                .take(point.float("Conections") as usize);
            let links = own
                .map(|link| link.float("Destination") as usize)
                .filter(|&to| to < points.len());
            (
                Vec2::new(point.float("X"), point.float("Y")).extend(0.0),
                links.collect(),
            )
        };
        Self(points.iter().map(point).collect())
    }

    /// An entry that is there already keeps any other fields that it has.
    pub(crate) fn update(&self, pth: &mut Struct) {
        let reused = |label, id, index: usize| {
            pth.list(label)
                .get(index)
                .cloned()
                .unwrap_or(Struct::new(id, []))
        };
        let (mut points, mut connections) = (Vec::new(), Vec::new());
        for (at, links) in &self.0 {
            let point = points.push_mut(reused("Path_Points", 2, points.len()));
            point.set("Conections", Datum::U32(links.len() as u32));
            point.set("First_Conection", Datum::U32(connections.len() as u32));
            point.set("X", Datum::F32(at.x));
            point.set("Y", Datum::F32(at.y));
            for &to in links {
                connections
                    .push_mut(reused("Path_Conections", 3, connections.len()))
                    .set("Destination", Datum::U32(to as u32));
            }
        }
        pth.set("Path_Points", Datum::List(points));
        pth.set("Path_Conections", Datum::List(connections));
    }

    fn insert(&self, tx: &mut Transaction, group: NodeId) -> Result<(), EditError> {
        for (index, (at, links)) in self.0.iter().enumerate() {
            let node = Node::new(
                format!("Point {}", index + 1),
                Kind::Entity(CLASS.to_owned()),
            )
            .with_transform(Transform::at(*at))
            .with(NUMBER, Value::Number(index as f64 + 1.0))
            .with(LINKS, spell(links.iter().map(|&to| to as i64 + 1)));
            tx.insert(Position::LastIn(group), node)?;
        }
        Ok(())
    }
}

/// Links two points, or parts them. One that has no number of its own is given one.
pub fn link_path_points(
    tx: &mut Transaction,
    ends: [NodeId; 2],
    is_linked: bool,
) -> Result<(), EditError> {
    let mut numbers = [0; 2];
    for (number, end) in numbers.iter_mut().zip(ends) {
        let all = Vec::from_iter(
            points(tx)
                .into_iter()
                .filter_map(|id| Some((id, number_of(tx.node(id)?)))),
        );
        *number = all
            .iter()
            .find(|(id, _)| *id == end)
            .ok_or(EditError::Gone)?
            .1;
        if *number == 0
            || all
                .iter()
                .find(|(_, known)| known == number)
                .is_some_and(|(first, _)| *first != end)
        {
            *number = all
                .iter()
                .map(|&(_, known)| known)
                .max()
                .unwrap_or(0)
                .saturating_add(1);
            tx.edit(&end.into(), |node| {
                node.set(NUMBER, Value::Number(*number as f64))
            })?;
        }
    }
    for (end, other) in ends.into_iter().zip(numbers.into_iter().rev()) {
        tx.edit(&end.into(), |node| {
            let links = spell(
                links_of(node)
                    .filter(|&to| to != other)
                    .chain(is_linked.then_some(other)),
            );
            node.set(LINKS, links);
        })?;
    }
    Ok(())
}

/// They start out hidden, as there may be hundreds.
pub(super) fn add(tx: &mut Transaction, area: &Area, floors: &[Bwm]) -> Result<(), EditError> {
    let Some(mut graph) = area
        .pth
        .as_ref()
        .map(PathGraph::read)
        .filter(|graph| !graph.0.is_empty())
    else {
        return Ok(());
    };
    graph
        .0
        .iter_mut()
        .for_each(|(at, _)| at.z = height_at(floors, at.truncate()).unwrap_or(0.0));
    let mut group = Node::new(GROUP, Kind::Group);
    group.visible = false;
    let group = tx.insert(Position::LastIn(NodeId::ROOT), group)?;
    graph.insert(tx, group)
}

fn points(document: &Document) -> Vec<NodeId> {
    document
        .subtree(NodeId::ROOT)
        .filter(|&id| document.node(id).is_some_and(|node| node.is_a(CLASS)))
        .collect()
}

fn number_of(node: &Node) -> i64 {
    node.number(NUMBER).unwrap_or(0.0) as i64
}

fn links_of(node: &Node) -> impl Iterator<Item = i64> {
    node.text(LINKS)
        .unwrap_or_default()
        .split(|letter: char| !letter.is_ascii_digit())
        .filter_map(|word| word.parse().ok())
}

fn spell(numbers: impl Iterator<Item = i64>) -> Value {
    text(Vec::from_iter(numbers.map(|number| number.to_string())).join(" "))
}
