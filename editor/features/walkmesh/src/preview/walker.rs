//! The mannequin that walks: an instance of the sample, posed through its own joints.

use std::{f32::consts::TAU, path::Path};

use glam::{Quat, Vec3};
use maquette_interchange::READER;
use maquette_scene::{
    Address, Document, EditError, Graph, Linked, NodeId, Selection, Slot, Transaction,
};
use maquette_workbench::{
    edit::{Applied, Edit},
    edits::prefabs::{PlaceInstance, Site},
};
use rustc_hash::FxHashMap;

/// The metres that two steps cover.
const STRIDE: f32 = 2.0;
/// How quickly the limbs start and stop swinging, in whole swings a second.
const EASING: f32 = 6.0;

#[derive(Clone)]
pub struct Walker {
    id: NodeId,
    /// The joints and the sockets, by name.
    parts: std::sync::Arc<FxHashMap<String, Address>>,
    /// The way that the mannequin faces, in radians anticlockwise from +Y.
    pub heading: f32,
    pub is_holding: bool,
    phase: f32,
    /// How far the limbs swing, from 0 when standing to 1.
    swing: f32,
}

impl Walker {
    pub fn add(tx: &mut Transaction, graph: &Graph, heading: f32) -> Result<Self, EditError> {
        let file = READER
            .prefab(Path::new("sample:mannequin"), None)
            .expect("the samples are valid");
        let placed = place(tx, graph, &file, Site::At(Vec3::ZERO))?;
        let id = placed
            .and_then(|ids| ids.first().copied())
            .ok_or(EditError::Gone)?;
        tx.edit(&id.into(), |node| node.name = "Walker".to_owned())?;
        let mannequin = file.content.as_deref().map_err(|_| EditError::Gone)?;
        // A joint comes before any mesh that has its name.
        let mut parts = FxHashMap::default();
        for (part, node) in mannequin
            .subtree(NodeId::ROOT)
            .filter_map(|part| Some((part, mannequin.node(part)?)))
        {
            parts
                .entry(node.name.clone())
                .or_insert(Address::from(id).join(&part.into()));
        }
        Ok(Self {
            id,
            parts: parts.into(),
            heading,
            is_holding: false,
            phase: 0.0,
            swing: 0.0,
        })
    }

    pub fn owns(&self, graph: &Graph, slot: Slot) -> bool {
        graph
            .ancestors(slot)
            .any(|above| graph[above].address.own() == Some(self.id))
    }

    pub fn is_shown(&self, document: &Document) -> bool {
        document.node(self.id).is_some_and(|node| node.visible)
    }

    pub fn show(&self, tx: &mut Transaction, is_shown: bool) -> Result<(), EditError> {
        tx.edit(&self.id.into(), |node| node.visible = is_shown)
    }

    pub fn is_striding(&self) -> bool {
        self.swing > 0.0
    }

    pub fn stride(&mut self, metres: f32, seconds: f32) {
        self.phase = (self.phase + metres / STRIDE).fract();
        self.swing =
            (self.swing + EASING * if metres > 1e-4 { seconds } else { -seconds }).clamp(0.0, 1.0);
    }

    pub fn equip(
        &self,
        tx: &mut Transaction,
        graph: &Graph,
        prop: Option<&Linked<Document>>,
        is_shown: bool,
    ) -> Result<(), EditError> {
        self.show(tx, is_shown)?;
        let hand = self.part("hand_r")?;
        match prop {
            Some(file) => place(tx, graph, file, Site::Socket(hand.clone())).map(drop),
            None => tx
                .children_of(hand)
                .iter()
                .filter_map(Address::own)
                .try_for_each(|held| tx.remove(held)),
        }
    }

    pub fn pose(&self, tx: &mut Transaction, at: Vec3) -> Result<(), EditError> {
        let bob = 0.02 * self.swing * ((2.0 * TAU * self.phase).cos() - 1.0);
        tx.edit(&self.id.into(), |node| {
            node.transform.translation = at + Vec3::Z * bob;
            node.transform.rotation = Quat::from_rotation_z(self.heading);
        })?;
        for (side, sign, phase) in [("L", -1.0, self.phase + 0.5), ("R", 1.0, self.phase)] {
            let (forward, rising) = (TAU * phase).sin_cos();
            let holds = self.is_holding && side == "R";
            let arm = -forward * self.swing * if holds { 0.12 } else { 0.45 };
            let turns = [
                ("Hip", Quat::from_rotation_x(0.5 * forward * self.swing)),
                (
                    "Shin",
                    Quat::from_rotation_x(-(0.1 + 0.9 * rising.max(0.0)) * self.swing),
                ),
                (
                    "Shoulder",
                    Quat::from_rotation_x(arm) * Quat::from_rotation_y(sign * 1.35),
                ),
                (
                    "Forearm",
                    Quat::from_rotation_z(sign * if holds { 1.35 } else { 0.3 }),
                ),
            ];
            for (joint, rotation) in turns {
                tx.edit(self.part(&format!("{joint}.{side}"))?, |node| {
                    node.transform.rotation = rotation
                })?;
            }
        }
        Ok(())
    }

    fn part(&self, name: &str) -> Result<&Address, EditError> {
        self.parts.get(name).ok_or(EditError::Gone)
    }
}

fn place(tx: &mut Transaction, graph: &Graph, file: &Linked<Document>, site: Site) -> Applied {
    PlaceInstance {
        file: file.clone(),
        site,
        is_ghost: false,
    }
    .apply(tx, graph, &Selection::default())
}
