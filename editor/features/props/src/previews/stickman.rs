//! The stick figure: an ordinary document, posed through its joints.

use std::path::Path;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use maquette_geom::TwoBones;
use maquette_scene::{
    Address, EditError, Graph, History, Ids, PIXELS_PER_METRE, Placed, Progress, Transaction,
    from_text,
};

use super::gait::{Hand, Pose, Reach};

pub struct Stickman {
    history: History,
    graph: Graph,
    hip: Address,
    /// The arms, indexed by [`Hand`].
    arms: [Limb; 2],
    legs: [Limb; 2],
}

/// Two hinges and the anchor at the end. Each bone lies along its joint's +X.
struct Limb([Address; 3]);

/// What a drawn shape belongs to.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Arm(Hand),
    Leg(Hand),
    Body,
}

impl Stickman {
    pub fn load() -> Self {
        let document = from_text(
            maquette_assets::STICKMAN,
            Path::new("stickman.character"),
            &Progress::default(),
        );
        let document = document.expect("the stick figure is a valid document");
        let graph = Graph::new(&document);
        let named = |name: &str| {
            let found = graph.iter().find(|(_, placed)| placed.node.name == name);
            found
                .expect("the stick figure has all its limbs")
                .1
                .address
                .clone()
        };
        let limbs = |[upper, lower, end]: [&str; 3]| {
            [("L", "l"), ("R", "r")].map(|(side, id)| {
                Limb(
                    [
                        format!("{upper}.{side}"),
                        format!("{lower}.{side}"),
                        format!("{end}_{id}"),
                    ]
                    .map(|name| named(&name)),
                )
            })
        };
        let (hip, arms, legs) = (
            named("Hip"),
            limbs(["UpperArm", "Forearm", "hand"]),
            limbs(["Thigh", "Shin", "foot"]),
        );
        Self {
            history: History::new(document),
            graph,
            hip,
            arms,
            legs,
        }
    }

    pub fn take_pose(&mut self, pose: &Pose) {
        self.history.roll_back();
        let posed = self.history.edit(&mut Ids::seeded(0), |tx| {
            tx.edit(&self.hip, |hip| {
                hip.transform.translation.y = pose.hip_height / PIXELS_PER_METRE
            })?;
            let mut limbs = self
                .arms
                .iter()
                .zip(pose.hands)
                .chain(self.legs.iter().zip(pose.feet));
            limbs.try_for_each(|(limb, reach)| limb.reach(tx, reach))
        });
        posed.expect("a finite target gives a valid pose");
        let changes = self.history.take_changes();
        self.graph.update(self.history.document(), &changes);
    }

    /// The frame at the solved end of a forearm, with +X along the forearm.
    pub fn world_from_wrist(&self, hand: Hand) -> Affine3A {
        self.history
            .document()
            .world_from_node(&self.arms[hand as usize].0[2])
    }

    /// Every shape, in the document's order.
    pub fn shapes(&self) -> impl Iterator<Item = (Part, &Placed)> {
        self.graph
            .iter()
            .filter(|(_, placed)| placed.drawable.is_some())
            .map(|(slot, placed)| {
                let is_on = |limb: &Limb| {
                    self.graph
                        .ancestors(slot)
                        .any(|above| self.graph[above].address == limb.0[0])
                };
                let side = |limbs: &[Limb; 2]| {
                    Hand::ALL
                        .into_iter()
                        .find(|&hand| is_on(&limbs[hand as usize]))
                };
                (
                    side(&self.arms)
                        .map(Part::Arm)
                        .or_else(|| side(&self.legs).map(Part::Leg))
                        .unwrap_or(Part::Body),
                    placed,
                )
            })
    }
}

impl Limb {
    fn reach(&self, tx: &mut Transaction, Reach { target, bend }: Reach) -> Result<(), EditError> {
        let [root, hinge, end] = self
            .0
            .each_ref()
            .map(|joint| tx.world_from_node(joint).translation.xy());
        let bones = TwoBones {
            lengths: [root.distance(hinge), hinge.distance(end)],
            bend,
        };
        for (joint, angle) in self
            .0
            .iter()
            .zip(bones.solve(target / PIXELS_PER_METRE - root))
        {
            let along = tx
                .world_from_parent(joint)
                .inverse()
                .transform_vector3(Vec2::from_angle(angle).extend(0.0));
            let rotation = Quat::from_axis_angle(Vec3::Z, along.xy().to_angle());
            tx.edit(joint, |node| node.transform.rotation = rotation)?;
        }
        Ok(())
    }
}
