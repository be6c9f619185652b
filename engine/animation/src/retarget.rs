//! Gives the motion of one joint to another: its twin on the other side, or its namesake in another rig.
//!
//! What carries over is how far a joint has turned and moved from rest, as seen in its file's own space. So
//! the two need not have the same axes.

use std::collections::VecDeque;

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, Vec3Swizzles, Vec4};
use maquette_geom::Transform;
use maquette_scene::{Address, Channel, Clip, Document, Key, Track};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::names::PlainName;

/// A clip, with all that another rig needs to know of the one that it was made for.
pub struct PortableClip {
    clip: Clip,
    /// The nodes that it moves, each with its name.
    nodes: Vec<(Address, String, RestFrame)>,
}

/// Where a node rests in its file.
#[derive(Clone, Copy)]
struct RestFrame {
    file_from_parent: Affine3A,
    local: Transform,
}

/// A track's motion mirrored across X, for a node that may be its own target.
pub fn mirrored(document: &Document, track: &Track, onto: &Address) -> Track {
    let [from, to] = [&track.target, onto].map(|address| RestFrame::of(document, address));
    transferred(
        track,
        onto,
        from,
        to,
        Mat3::from_diagonal(Vec3::new(-1.0, 1.0, 1.0)),
    )
}

/// A track after an affine change to its values. Automatic slopes are worked out for each axis alone, so they
/// are fixed first if the change may mix the axes.
pub(crate) fn mapped(track: &Track, mixes_axes: bool, change: impl Fn(Vec4) -> Vec4) -> Track {
    track.mapped(|key| match mixes_axes && key.easing.is_curved() {
        true => Key {
            slopes: Some(track.slopes_of(key).into()),
            ..key.clone()
        }
        .mapped(&change),
        false => key.mapped(&change),
    })
}

/// A track of rotations, each with one turn after it and another before it.
pub(crate) fn turned(track: &Track, outer: Quat, inner: impl Fn(Quat) -> Quat) -> Track {
    let change = |value| Vec4::from(outer * inner(Quat::from_vec4(value)));
    let mixes_axes = Vec4::AXES
        .into_iter()
        .any(|axis| change(axis).abs().max_element() < 1.0 - 1e-6);
    mapped(track, mixes_axes, change)
}

/// A track of positions in another space.
pub(crate) fn moved(track: &Track, new_from_old: Affine3A) -> Track {
    let is_along_an_axis = |axis| {
        new_from_old
            .transform_vector3(axis)
            .normalize_or_zero()
            .abs()
            .max_element()
            > 1.0 - 1e-6
    };
    let change = |value: Vec4| new_from_old.transform_point3(value.truncate()).extend(0.0);
    mapped(track, !Vec3::AXES.into_iter().all(is_along_an_axis), change)
}

/// A track of scales, each multiplied by some factors.
pub(crate) fn scaled(track: &Track, factors: Vec3) -> Track {
    mapped(track, false, |scale| scale * factors.extend(0.0))
}

impl PortableClip {
    /// `clip` is one of the document's own.
    pub fn new(document: &Document, clip: &Clip) -> Self {
        let mut seen = FxHashSet::default();
        let targets = clip
            .tracks
            .iter()
            .map(|track| &track.target)
            .filter(|&target| seen.insert(target));
        let node = |target: &Address| {
            Some((
                target.clone(),
                document.resolve(target)?.name.clone(),
                RestFrame::of(document, target),
            ))
        };
        Self {
            clip: clip.clone(),
            nodes: targets.filter_map(node).collect(),
        }
    }

    /// The clip's name.
    pub fn name(&self) -> &str {
        &self.clip.name
    }

    /// The clip for those among some nodes whose names match, and the names that nothing matched.
    pub fn fitted(&self, document: &Document, candidates: &[Address]) -> (Clip, Vec<&str>) {
        let matches = self.matches(document, candidates);
        let pairs = Vec::from_iter(self.nodes.iter().zip(&matches).filter_map(
            |((source, name, from), found)| {
                let found = found.as_ref()?;
                Some((
                    source,
                    found,
                    PlainName::of(name).side,
                    [*from, RestFrame::of(document, found)],
                ))
            },
        ));
        let origins = Vec::from_iter(
            pairs
                .iter()
                .map(|&(.., side, frames)| (side, frames.map(RestFrame::origin))),
        );
        let change = alignment(&origins);
        let by_source = FxHashMap::from_iter(
            pairs
                .iter()
                .map(|&(source, found, _, frames)| (source, (found, frames))),
        );
        let fit = |track: &Track| {
            let &(found, [from, to]) = by_source.get(&track.target)?;
            Channel::all_of(document, found)
                .contains(&track.channel)
                .then(|| transferred(track, found, from, to, change))
        };
        let unmatched = self
            .nodes
            .iter()
            .zip(&matches)
            .filter(|(_, found)| found.is_none());
        (
            self.clip
                .with_tracks(self.clip.tracks.iter().filter_map(fit).collect()),
            unmatched.map(|((_, name, _), _)| name.as_str()).collect(),
        )
    }

    /// For each of its nodes, a candidate of the very same name or else of the same plain name. Joints are
    /// preferred, and no candidate is used twice.
    fn matches(&self, document: &Document, candidates: &[Address]) -> Vec<Option<Address>> {
        let mut candidates = Vec::from_iter(
            candidates
                .iter()
                .filter_map(|it| Some((it, document.resolve(it)?))),
        );
        candidates.sort_by_key(|(_, node)| node.joint().is_none());
        let mut by_name = FxHashMap::<_, VecDeque<_>>::default();
        for (address, node) in &candidates {
            by_name
                .entry(PlainName::of(&node.name))
                .or_default()
                .push_back((*address, &node.name));
        }
        let mut found = vec![None; self.nodes.len()];
        for needs_same_name in [true, false] {
            for ((_, name, _), found) in self
                .nodes
                .iter()
                .zip(&mut found)
                .filter(|(_, found)| found.is_none())
            {
                *found = by_name.get_mut(&PlainName::of(name)).and_then(|alike| {
                    let index = alike
                        .iter()
                        .position(|&(_, other)| !needs_same_name || other == name)?;
                    Some(alike.remove(index)?.0.clone())
                });
            }
        }
        found
    }
}

impl RestFrame {
    fn of(document: &Document, address: &Address) -> Self {
        let rest = |address: &Address| {
            let node = document.resolve(address)?;
            Some(node.joint().map_or(node.transform, |joint| Transform {
                scale: node.transform.scale,
                ..joint.rest()
            }))
        };
        let in_file = document
            .ancestors(address)
            .take_while(|above| above.holder() == address.holder());
        Self {
            file_from_parent: in_file
                .filter_map(|it| rest(&it))
                .fold(Affine3A::IDENTITY, |below, it| it.to_affine() * below),
            local: rest(address).unwrap_or_default(),
        }
    }

    fn origin(self) -> Vec3 {
        self.file_from_parent
            .transform_point3(self.local.translation)
    }

    fn parent_rotation(self) -> Quat {
        Transform::decompose(self.file_from_parent, Transform::IDENTITY)
            .0
            .rotation
    }
}

/// `change` takes directions from the first node's file to the second's. It may turn, mirror and scale evenly.
fn transferred(
    track: &Track,
    onto: &Address,
    from: RestFrame,
    to: RestFrame,
    change: Mat3,
) -> Track {
    let track = match track.channel {
        Channel::Position => {
            let across = to.file_from_parent.matrix3.inverse()
                * glam::Mat3A::from(change)
                * from.file_from_parent.matrix3;
            let offset = to.local.translation - across * from.local.translation;
            moved(
                track,
                Affine3A::from_mat3_translation(across.into(), offset),
            )
        }
        Channel::Rotation => {
            // The axis of a turn is reversed by a mirror, as well as reflected.
            let of_axes = change * change.determinant().cbrt().recip();
            let (parent, new_parent) = (from.parent_rotation(), to.parent_rotation());
            turned(track, new_parent.inverse(), |rotation| {
                let turn = parent * rotation * (parent * from.local.rotation).inverse();
                Quat::from_vec4((of_axes * turn.xyz()).extend(turn.w))
                    * new_parent
                    * to.local.rotation
            })
        }
        Channel::Scale => scaled(track, to.local.scale / from.local.scale),
        _ => track.clone(),
    };
    Track {
        target: onto.clone(),
        ..track
    }
}

/// The turn about Z and the scale that lay one rig over another. Each joint comes with its side, and with where
/// it rests in both.
fn alignment(joints: &[(Option<usize>, [Vec3; 2])]) -> Mat3 {
    let [(left, size), (new_left, new_size)] = [0, 1].map(|rig| {
        let middle = joints.iter().map(|(_, at)| at[rig]).sum::<Vec3>() / joints.len() as f32;
        let leftwards = |&(side, at): &(Option<usize>, [Vec3; 2])| {
            Some((at[rig] - middle).xy() * [1.0, -1.0][side?])
        };
        let left: Vec2 = joints.iter().filter_map(leftwards).sum();
        (
            left.try_normalize(),
            joints
                .iter()
                .map(|(_, at)| at[rig].distance(middle))
                .sum::<f32>(),
        )
    });
    // Rigs face along an axis, so anything between is only a difference in build.
    let quarter = std::f32::consts::FRAC_PI_2;
    let turns = left.zip(new_left).map_or(0.0, |(left, new_left)| {
        (left.angle_to(new_left) / quarter).round()
    });
    Mat3::from_rotation_z(turns * quarter)
        * Some(new_size / size)
            .filter(|ratio| ratio.is_normal())
            .unwrap_or(1.0)
}
