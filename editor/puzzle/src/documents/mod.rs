//! Puzzles in documents: from tile layers and entities to a [`Plan`], and back.
//!
//! A document is one level, unless some of its top-level groups have the field `level`: then each
//! of those is one. A level's options are fields of its top node.

mod build;
mod json;
mod pieces;
mod terrain;

use glam::{Affine3A, IVec2};
use maquette_scene::{Address, Document, Graph, Kind, Node, Slot, Value};

use self::terrain::Ground;
pub use self::{
    build::{export_sokoban, first_room, import_sokoban, template},
    json::export_json,
    pieces::{group_of, piece_of},
    terrain::{TERRAIN_FIELD, TERRAINS, terrain_of},
};
use crate::{Finding, Goal, Options, PieceId, Plan, Severity, World};

/// Marks a top-level group as a level.
pub const LEVEL_FIELD: &str = "level";
/// A number makes that group the goal, instead of stairs.
pub const GOAL_FIELD: &str = "goal_group";
/// A number above zero is the most bodies that one shove moves.
pub const CHAIN_FIELD: &str = "max_push_chain";
/// The field of a level's top node that holds [`Options::allow_grab`].
pub const GRAB_FIELD: &str = "allow_grab";
/// The field of a level's top node that keeps a Sokoban diagram which is not valid.
pub const UNREAD_FIELD: &str = "unread_diagram";

/// The parts of a document that make up one level.
pub struct Level<'a> {
    document: &'a Document,
    graph: &'a Graph,
    top: Slot,
    ground: Ground<'a>,
    /// By [`PieceId`].
    entities: Vec<Slot>,
    /// The pieces and the options, with no terrain yet.
    bare: Plan,
}

/// Something wrong with a level, and the node to blame.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// Whether the level still plays.
    pub severity: Severity,
    /// Stable, for scripts.
    pub code: &'static str,
    /// In lower case, and without a full stop.
    pub message: String,
    /// The node to select.
    pub node: Address,
}

/// The top nodes of a document's levels. There is at least one.
pub fn levels(graph: &Graph) -> Vec<Slot> {
    let groups = Vec::from_iter(
        graph
            .children(Slot::ROOT)
            .filter(|&slot| is_level(&graph[slot].node)),
    );
    if groups.is_empty() {
        vec![Slot::ROOT]
    } else {
        groups
    }
}

/// The top node of the level that a node is in. In a collection, it is the root for one in none.
pub fn level_of(graph: &Graph, slot: Slot) -> Slot {
    let outermost = [slot]
        .into_iter()
        .chain(graph.ancestors(slot))
        .filter(|&above| above != Slot::ROOT)
        .last();
    outermost
        .filter(|&top| is_level(&graph[top].node))
        .unwrap_or(Slot::ROOT)
}

/// The rules that the fields of a level's top node set.
pub fn options_of(top: &Node) -> Options {
    let number = |key| match top.fields.get(key) {
        Some(&Value::Number(number)) => Some(number),
        _ => None,
    };
    Options {
        max_push_chain: number(CHAIN_FIELD)
            .filter(|&most| most >= 1.0)
            .map(|most| most as u32),
        allow_grab: top.fields.get(GRAB_FIELD) != Some(&Value::Bool(false)),
        goal: number(GOAL_FIELD).map_or(Goal::Stairs, |group| Goal::Group(group as i32)),
    }
}

impl<'a> Level<'a> {
    /// It costs what the level's nodes do, however many tiles there are.
    pub fn new(document: &'a Document, graph: &'a Graph, top: Slot) -> Self {
        let level_from_world = graph[top].world_from_node.inverse();
        let bare = Plan {
            terrain: Vec::new(),
            pieces: Vec::new(),
            options: options_of(&graph[top].node),
        };
        let mut level = Self {
            document,
            graph,
            top,
            ground: Ground::default(),
            entities: Vec::new(),
            bare,
        };
        for slot in graph.subtree(top) {
            let (placed, level_from_node) =
                (&graph[slot], level_from_world * graph[slot].world_from_node);
            if let Kind::Tiles(tiles) = &placed.node.kind {
                level.ground.add(document, placed, tiles, level_from_node);
            } else if let Some(kind) = piece_of(&placed.node) {
                level.bare.add(
                    document
                        .piece_grid()
                        .cell_at(level_from_node.translation.into()),
                    kind,
                );
                level.entities.push(slot);
            }
        }
        level
    }

    /// The name of its top node.
    pub fn name(&self) -> &'a str {
        &self.graph[self.top].node.name
    }

    /// The node of each piece, in order of [`PieceId`].
    pub fn entities(&self) -> &[Slot] {
        &self.entities
    }

    /// Where its top node stands.
    pub fn world_from_level(&self) -> Affine3A {
        self.graph[self.top].world_from_node
    }

    /// Each tile layer, and the cell of the level at which its own origin is.
    pub fn layers(&self) -> impl Iterator<Item = (&'a Address, IVec2)> {
        self.ground.layers()
    }

    /// The Sokoban diagram that the level keeps, until something is built in its place.
    pub fn unread_diagram(&self) -> Option<&'a str> {
        match self.graph[self.top].node.fields.get(UNREAD_FIELD) {
            Some(Value::Text(text)) if self.entities.is_empty() => Some(text),
            _ => None,
        }
    }

    /// The whole level. An error is a fault that stops it from being played.
    pub fn plan(&self) -> Result<Plan, Fault> {
        if let Some(fault) = (self.unread_fault()).or(self.ground.faults().first().cloned()) {
            return Err(fault);
        }
        let cells = Vec::from_iter(self.bare.pieces.iter().map(|piece| piece.cell));
        let terrain = self
            .ground
            .map(&cells)
            .map_err(|cause| self.error("too_large", cause))?;
        Ok(Plan {
            terrain,
            ..self.bare.clone()
        })
    }

    /// The level at its start, or at a spawn point, with warnings about the pieces left out.
    pub fn load(&self, spawn: Option<&str>) -> Result<(World, Vec<Fault>), Fault> {
        let plan = self.plan()?;
        let loaded = spawn.map_or_else(|| World::new(&plan), |name| World::at_spawn(&plan, name));
        let (world, findings) =
            loaded.map_err(|error| self.error("unplayable", &error.to_string()))?;
        Ok((
            world,
            findings
                .into_iter()
                .map(|finding| self.fault(finding))
                .collect(),
        ))
    }

    /// All that is wrong. It looks only at the cells that pieces are in, so it can follow every edit.
    pub fn review(&self) -> Vec<Fault> {
        if let Some(fault) = self.unread_fault() {
            return vec![fault];
        }
        let under = self.bare.pieces.iter().map(|piece| {
            (
                piece.cell,
                self.ground.at(piece.cell).unwrap_or(crate::Terrain::Floor),
            )
        });
        let findings = Plan {
            terrain: under.collect(),
            ..self.bare.clone()
        }
        .review();
        self.ground
            .faults()
            .iter()
            .cloned()
            .chain(findings.into_iter().map(|finding| self.fault(finding)))
            .collect()
    }

    fn unread_fault(&self) -> Option<Fault> {
        self.unread_diagram()?;
        let message = format!(
            "its diagram was not a valid level, and is kept as text in the field `{UNREAD_FIELD}`"
        );
        Some(self.error("unread_level", &message))
    }

    fn fault(&self, finding: Finding) -> Fault {
        let culprit = finding
            .culprit
            .map_or(self.top, |PieceId(index)| self.entities[index]);
        Fault {
            severity: finding.severity(),
            code: finding.code(),
            node: self.graph[culprit].address.clone(),
            message: finding.message,
        }
    }

    fn error(&self, code: &'static str, message: &str) -> Fault {
        Fault {
            severity: Severity::Error,
            code,
            message: message.to_owned(),
            node: self.graph[self.top].address.clone(),
        }
    }
}

fn is_level(node: &Node) -> bool {
    node.fields.get(LEVEL_FIELD) == Some(&Value::Bool(true))
}
