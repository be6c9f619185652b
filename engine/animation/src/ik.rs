//! Inverse kinematics: bending a limb so that its end is somewhere, within its joints' limits.
//!
//! The middle joint bends until the limb is as long as it must be, and the top one then aims it. That is exact
//! for a limb with no limits in the way, and keeps the side that a knee points to. Cyclic coordinate descent
//! then gets as near as the limits allow.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3};
use maquette_geom::Transform;
use maquette_scene::{Address, Document, EditError, Joint, JointKind, Transaction};

use crate::sampler::lineage;

/// The passes of coordinate descent.
const PASSES: usize = 48;
/// The angles at which a bend is tried, on each side.
const TRIALS: u16 = 36;

/// The nodes from the top of a limb down to its end.
struct Chain {
    world_from_top: Affine3A,
    links: Vec<(Transform, Option<Joint>)>,
}

/// The joints that bend to place a node, from the nearest upwards: the first two above it that can turn.
/// The root of a skeleton is never among them.
pub fn limb_of(document: &Document, end: &Address) -> Vec<Address> {
    let above = std::iter::successors(document.parent_joint(end), |joint| {
        document.parent_joint(joint)
    });
    let turns = |address: &Address| {
        let kind = document
            .resolve(address)
            .and_then(|node| Some(node.joint()?.kind));
        !matches!(kind, Some(JointKind::Fixed | JointKind::Prismatic))
            && !document.is_root_joint(address)
    };
    above.filter(turns).take(2).collect()
}

/// Poses the [limb](limb_of) of a node so that the node comes as near as it can to a place and a turn in the world.
pub fn reach(
    tx: &mut Transaction,
    end: &Address,
    world_from_goal: Affine3A,
) -> Result<(), EditError> {
    let (limb, mut addresses) = (limb_of(tx, end), lineage(tx, end));
    let Some(top) = addresses
        .iter()
        .position(|address| Some(address) == limb.last())
    else {
        return Ok(());
    };
    addresses.drain(..top);
    let link = |address| {
        tx.resolve(address)
            .map(|node| (node.transform, node.joint().cloned()))
            .ok_or(EditError::Gone)
    };
    let mut chain = Chain {
        world_from_top: tx.world_from_parent(&addresses[0]),
        links: addresses.iter().map(link).collect::<Result<_, _>>()?,
    };
    let turning = Vec::from_iter(
        limb.iter()
            .filter_map(|joint| addresses.iter().position(|it| it == joint)),
    );
    chain.solve(&turning, world_from_goal);
    addresses
        .iter()
        .zip(chain.links)
        .try_for_each(|(address, (transform, _))| tx.pose(address, transform))
}

impl Chain {
    /// `turning` has the indices of the links that may turn, from the nearest to the end.
    fn solve(&mut self, turning: &[usize], world_from_goal: Affine3A) {
        let (goal, last) = (
            Vec3::from(world_from_goal.translation),
            self.links.len() - 1,
        );
        let near_enough = 1e-5 * self.origin(0).distance(self.end());
        if let [middle, _] = *turning
            && self.end().distance(goal) > near_enough
        {
            self.bend(middle, goal);
            self.aim(0, goal);
        }
        for &link in turning.iter().cycle().take(PASSES * turning.len()) {
            if self.end().distance(goal) > near_enough {
                self.aim(link, goal);
            }
        }
        let (asked, _) = Transform::decompose(
            self.world_from_parent(last).inverse() * world_from_goal,
            self.links[last].0,
        );
        self.set_rotation(last, asked.rotation);
    }

    /// Turns the middle link by the least angle that puts the end as far from the top as the goal is.
    fn bend(&mut self, middle: usize, goal: Vec3) {
        let (start, top) = (self.links[middle].0.rotation, self.origin(0));
        let axis = self.hinge_axis(middle).unwrap_or_else(|| {
            let [up, down] =
                [top, self.end()].map(|point| self.in_parent(middle, point).normalize_or_zero());
            // A limb that is straight has no plane of its own, and bends about the joint's X.
            Some(up.cross(down))
                .filter(|normal| normal.length() > 1e-3)
                .map_or(start * Vec3::X, Vec3::normalize)
        });
        let mut excess = |angle: f32| {
            self.set_rotation(middle, Quat::from_axis_angle(axis, angle) * start);
            self.end().distance(top) - goal.distance(top)
        };
        let (step, is_too_long) = (PI / f32::from(TRIALS), excess(0.0) > 0.0);
        let angles =
            (0..=TRIALS).flat_map(|trial| [1.0, -1.0].map(|side| side * step * f32::from(trial)));
        let angle = match angles
            .clone()
            .find(|&angle| (excess(angle) > 0.0) != is_too_long)
        {
            Some(beyond) => {
                let mut ends = [beyond - step.copysign(beyond), beyond];
                for _ in 0..20 {
                    let middle = ends[0].midpoint(ends[1]);
                    ends[usize::from((excess(middle) > 0.0) != is_too_long)] = middle;
                }
                ends[1]
            }
            None => angles
                .min_by(|&a, &b| excess(a).abs().total_cmp(&excess(b).abs()))
                .unwrap_or(0.0),
        };
        excess(angle);
    }

    /// Turns one link so that the end lies towards the goal.
    fn aim(&mut self, link: usize, goal: Vec3) {
        let axis = self.hinge_axis(link);
        let [from, to] = [self.end(), goal].map(|point| {
            let way = self.in_parent(link, point);
            axis.map_or(way, |axis| way.reject_from_normalized(axis))
                .try_normalize()
        });
        if let Some((from, to)) = from.zip(to) {
            // Unlike `from_rotation_arc`, this does not round a tiny turn to none.
            let across = from.cross(to);
            let turn = Quat::from_axis_angle(
                across.normalize_or(from.any_orthonormal_vector()),
                across.length().atan2(from.dot(to)),
            );
            self.set_rotation(link, turn * self.links[link].0.rotation);
        }
    }

    fn set_rotation(&mut self, link: usize, rotation: Quat) {
        let (transform, joint) = &mut self.links[link];
        let asked = Transform {
            rotation: rotation.normalize(),
            ..*transform
        };
        *transform = joint.as_ref().map_or(asked, |joint| joint.clamp(asked));
    }

    /// In the link's parent.
    fn hinge_axis(&self, link: usize) -> Option<Vec3> {
        let hinge = self.links[link]
            .1
            .as_ref()
            .filter(|joint| joint.kind == JointKind::Hinge)?;
        (hinge.rest_rotation * hinge.axis).try_normalize()
    }

    /// The way from a link to a point of the world, in the link's parent.
    fn in_parent(&self, link: usize, point: Vec3) -> Vec3 {
        self.world_from_parent(link)
            .inverse()
            .transform_point3(point)
            - self.links[link].0.translation
    }

    fn world_from_parent(&self, link: usize) -> Affine3A {
        self.links[..link]
            .iter()
            .fold(self.world_from_top, |above, (transform, _)| {
                above * transform.to_affine()
            })
    }

    fn origin(&self, link: usize) -> Vec3 {
        self.world_from_parent(link + 1).translation.into()
    }

    fn end(&self) -> Vec3 {
        self.origin(self.links.len() - 1)
    }
}
