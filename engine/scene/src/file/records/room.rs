//! Rooms and walkmeshes, as a file holds them.

use std::collections::BTreeSet;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::is_default;
use crate::{Face, NodeId, Walkmesh};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Room", deny_unknown_fields)]
pub struct RoomRecord {
    #[serde(default)]
    pub sees: BTreeSet<NodeId>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Arrays", into = "Arrays")]
pub struct WalkmeshRecord(pub Walkmesh);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Walkmesh", deny_unknown_fields)]
struct Arrays {
    vertices: Vec<Vec3>,
    /// Three corners and a material.
    faces: Vec<[u32; 4]>,
    /// A face, one of its edges, and a room.
    #[serde(default, skip_serializing_if = "is_default")]
    transitions: Vec<(usize, usize, NodeId)>,
}

impl From<WalkmeshRecord> for Arrays {
    fn from(WalkmeshRecord(mesh): WalkmeshRecord) -> Self {
        let transitions = mesh.faces().enumerate().flat_map(|(index, face)| {
            (0..3).filter_map(move |edge| Some((index, edge, face.transitions[edge]?)))
        });
        let numbers = |&Face {
                           corners: [a, b, c],
                           material,
                           ..
                       }: &Face| [a, b, c, material];
        Self {
            vertices: mesh.vertices().collect(),
            faces: mesh.faces().map(numbers).collect(),
            transitions: transitions.collect(),
        }
    }
}

impl TryFrom<Arrays> for WalkmeshRecord {
    type Error = String;

    fn try_from(arrays: Arrays) -> Result<Self, String> {
        let mut faces = Vec::from_iter(arrays.faces.into_iter().map(|[a, b, c, material]| Face {
            corners: [a, b, c],
            material,
            transitions: [None; 3],
        }));
        for (face, edge, room) in arrays.transitions {
            let place = faces
                .get_mut(face)
                .and_then(|face| face.transitions.get_mut(edge));
            *place.ok_or_else(|| {
                format!("a transition is on edge {edge} of face {face}, which the walkmesh lacks")
            })? = Some(room);
        }
        Walkmesh::new(&arrays.vertices, &faces).map(Self)
    }
}
