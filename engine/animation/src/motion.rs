//! Adjusts a document's clips after an edit to the nodes that they move.
//!
//! Keys are transforms in a node's parent, so they go wrong when the parent or the rest pose changes. There
//! are two remedies. To *hold* a node is to give it the keys that put it where it was at every moment. To
//! *carry* its keys is to move them along with it.

use std::sync::Arc;

use glam::Affine3A;
use maquette_geom::Transform;
use maquette_scene::{
    Address, Channel, Clip, Difference, Document, Easing, EditError, Key, Kind, Node, Replaced,
    ResourceId, Track, Transaction,
};

use crate::{
    Sampler,
    editing::set_track,
    retarget::{moved, scaled, turned},
    sampler::lineage,
};

/// What an edit was meant to do to the nodes that it moved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// It put them somewhere else, or gave them another parent.
    Arranging,
    /// It changed rest poses.
    Rigging,
    /// It made joints match their twins, in limits and pose as well.
    Mirroring,
}

/// What a node did in one clip before the edit.
struct OldMotion<'a> {
    clip: &'a Clip,
    sampler: Sampler<'a>,
    /// The nodes above it that are its ancestors only before the edit, and only after it.
    chains: [&'a [Address]; 2],
    address: &'a Address,
}

/// Adjusts the clips to what some edits did. If `holds`, each joint that got another parent or rest pose stays
/// where it was in every clip. Returns the joints whose limits had to give way for that.
pub fn adjust_clips(
    tx: &mut Transaction,
    replaced: &Replaced,
    cause: Cause,
    holds: bool,
) -> Result<Vec<Address>, EditError> {
    let (mut held, mut reparented) = (Vec::new(), Vec::new());
    for difference in replaced.differences(tx) {
        let Some((old, new)) = difference.both() else {
            continue;
        };
        let is_changed_joint = match (old.joint(), new.joint(), cause) {
            (Some(_), Some(_), Cause::Mirroring) => old != new,
            (Some(old), Some(new), Cause::Rigging) => old.rest() != new.rest(),
            _ => false,
        };
        match (difference.is_reparented(), holds) {
            (true, false) => reparented.push(difference),
            (true, true) => held.push(difference),
            (false, true) if is_changed_joint => held.push(difference),
            _ => carry_keys(tx, &difference.address, rest_of(old), rest_of(new)),
        }
    }
    if held.is_empty() && reparented.is_empty() {
        return Ok(Vec::new());
    }
    let before = replaced.document_before(tx);
    for Difference { address, .. } in &reparented {
        let new_from_old =
            tx.world_from_parent(address).inverse() * before.world_from_parent(address);
        move_keys_to_parent(tx, address, new_from_old);
    }
    for Difference { address, .. } in held.iter().chain(&reparented) {
        inherit_fades(tx, &before, address);
    }
    // A node is held against its parent's new keys, so the parent goes first.
    held.sort_by_cached_key(|difference| tx.ancestors(&difference.address).count());
    let mut loosened = Vec::new();
    for Difference { address, .. } in held {
        if hold(tx, &before, &address)? {
            loosened.push(address);
        }
    }
    Ok(loosened)
}

/// Moves the keys of a node along with it, from one transform to another.
pub fn carry_keys(tx: &mut Transaction, address: &Address, from: Transform, to: Transform) {
    if from == to {
        return;
    }
    let turn = match from.rotation == to.rotation {
        true => glam::Quat::IDENTITY,
        false => to.rotation * from.rotation.inverse(),
    };
    let along = Affine3A::from_rotation_translation(turn, to.translation - turn * from.translation);
    change_tracks(tx, address, |track| match track.channel {
        Channel::Position => moved(track, along),
        Channel::Rotation => turned(track, turn, |rotation| rotation),
        _ => scaled(track, to.scale / from.scale),
    });
}

/// Gives the keys of a node in the space of a new parent, which stands still relative to the old one.
pub fn move_keys_to_parent(tx: &mut Transaction, address: &Address, new_from_old: Affine3A) {
    change_tracks(tx, address, |track| in_other_parent(track, new_from_old));
}

/// Has a node fade by itself as it did together with those of its ancestors that have been removed.
fn inherit_fades(tx: &mut Transaction, before: &Document, address: &Address) {
    let mut chain = Vec::from_iter(
        before
            .ancestors(address)
            .filter(|above| tx.resolve(above).is_none()),
    );
    if chain.is_empty() {
        return;
    }
    chain.push(address.clone());
    for (id, old) in before.clips() {
        let track_of = |node| old.track(node, &Channel::Opacity);
        let mut times = Vec::from_iter(chain.iter().filter_map(track_of).flat_map(Track::times));
        times.sort_by(f32::total_cmp);
        let opacity = |time| {
            let of_node = |node| {
                track_of(node)
                    .map(|track| track.value_at(time))
                    .or_else(|| Channel::Opacity.read(before, node))
            };
            chain
                .iter()
                .filter_map(of_node)
                .map(|value| Channel::Opacity.allowed(value, None))
                .product()
        };
        if let Some(mut clip) = tx
            .clip(id)
            .filter(|_| !times.is_empty())
            .map(|clip| Clip::clone(clip))
        {
            set_track(
                &mut clip,
                Track::traced(address.clone(), Channel::Opacity, times, opacity),
            );
            tx.set_resource(id, clip.into());
        }
    }
}

/// The transform that a node's keys are measured from.
fn rest_of(node: &Node) -> Transform {
    node.joint().map_or(node.transform, |joint| joint.rest())
}

/// Replaces each track that moves a node's transform.
fn change_tracks(tx: &mut Transaction, address: &Address, change: impl Fn(&Track) -> Track) {
    let moves = |track: &Track| track.target == *address && track.channel.is_transform();
    let changed = tx
        .clips()
        .filter(|(_, clip)| clip.tracks.iter().any(moves))
        .map(|(id, clip)| {
            let track = |track: &Track| {
                let changed = moves(track).then(|| change(track));
                changed
                    .filter(|track| track.check().is_ok())
                    .unwrap_or_else(|| track.clone())
            };
            (
                id,
                clip.with_tracks(clip.tracks.iter().map(track).collect()),
            )
        });
    for (id, clip) in Vec::from_iter(changed) {
        tx.set_resource(id, clip.into());
    }
}

/// A track for a parent that stands still relative to the old one.
fn in_other_parent(track: &Track, new_from_old: Affine3A) -> Track {
    let (change, _) = Transform::decompose(new_from_old, Transform::IDENTITY);
    match track.channel {
        Channel::Position => moved(track, new_from_old),
        Channel::Rotation => turned(track, change.rotation, |rotation| rotation),
        _ => scaled(track, change.scale),
    }
}

/// Returns whether the node is a joint whose limits had to give way.
fn hold(tx: &mut Transaction, before: &Document, address: &Address) -> Result<bool, EditError> {
    let node = tx.resolve(address).ok_or(EditError::Gone)?;
    let [old, new] = [before, &**tx].map(|document| lineage(document, address));
    let shared = old
        .iter()
        .zip(&new)
        .take_while(|(old, new)| old == new && *old != address)
        .count();
    let chains = [&old[shared..old.len() - 1], &new[shared..new.len() - 1]];
    let has_lost_parent = old.iter().any(|above| tx.resolve(above).is_none());
    let is_skinned = matches!(node.kind, Kind::Mesh(mesh) if mesh.skin.is_some());
    // Any other thing that is hung on a moving one is meant to go along with it.
    let concerns = |sampler: &Sampler| match node.joint() {
        Some(_) => sampler
            .keyed()
            .any(|keyed| are_related(before, keyed, &old) || are_related(tx, keyed, &new)),
        None => sampler.is_keyed(address) || has_lost_parent && !is_skinned,
    };
    let motions = before.clips().filter_map(|(id, clip)| {
        let motion = OldMotion {
            clip,
            sampler: Sampler::new(before, clip),
            chains,
            address,
        };
        concerns(&motion.sampler).then_some((id, tx.clip(id)?.clone(), motion))
    });
    let motions: Vec<(ResourceId, Arc<Clip>, OldMotion)> = motions.collect();

    // Wider limits can change any clip, so they are settled before any is looked at.
    let mut joint = node.joint().cloned();
    for (_, clip, motion) in &motions {
        let now = Sampler::new(tx, clip);
        for time in motion.probes() {
            joint
                .iter_mut()
                .for_each(|joint| joint.admit(motion.local_at(&now, time)));
        }
    }
    let is_loosened = joint.as_ref() != node.joint();
    if let Some(joint) = joint.filter(|_| is_loosened) {
        tx.edit(address, |node| node.kind = Kind::Joint(Box::new(joint)))?;
    }
    for (id, clip, motion) in &motions {
        let tracks = motion.missing_tracks(tx, clip);
        if !tracks.is_empty() {
            let mut clip = Clip::clone(clip);
            tracks
                .into_iter()
                .for_each(|track| set_track(&mut clip, track));
            clip.check()
                .map_err(|cause| EditError::invalid(&node, cause))?;
            tx.set_resource(*id, clip.into());
        }
    }
    Ok(is_loosened)
}

/// Whether a node is in a lineage, or in the skeleton of the joint that ends it.
fn are_related(document: &Document, node: &Address, lineage: &[Address]) -> bool {
    let root = lineage.iter().find(|above| {
        document
            .resolve(above)
            .is_some_and(|it| it.joint().is_some())
    });
    lineage.contains(node) || document.ancestors(node).any(|above| Some(&above) == root)
}

impl OldMotion<'_> {
    /// The time of every key of the clip.
    fn times(&self) -> Vec<f32> {
        let mut times = Vec::from_iter(self.clip.tracks.iter().flat_map(Track::times));
        times.sort_by(f32::total_cmp);
        times.dedup();
        times
    }

    /// Those times, and some between each two.
    fn probes(&self) -> Vec<f32> {
        let times = self.times();
        let between = times
            .windows(2)
            .flat_map(|pair| [0.25, 0.5, 0.75].map(|it| pair[0] + (pair[1] - pair[0]) * it));
        between.chain(times.iter().copied()).collect()
    }

    fn new_from_old(&self, now: &Sampler, time: f32) -> Affine3A {
        now.along(self.chains[1], time).inverse() * self.sampler.along(self.chains[0], time)
    }

    /// The transform in the node's new parent that puts it where it was.
    fn local_at(&self, now: &Sampler, time: f32) -> Transform {
        let old = self.sampler.local(self.address, time);
        match self.chains {
            [[], []] => old,
            _ => Transform::decompose(self.new_from_old(now, time) * old.to_affine(), old).0,
        }
    }

    /// A track for each channel that no longer plays as it did. It is the simplest one that does: a single key,
    /// the old keys in the new parent, or as many keys as it takes.
    fn missing_tracks(&self, document: &Document, clip: &Clip) -> Vec<Track> {
        let (now, node) = (Sampler::new(document, clip), document.resolve(self.address));
        let joint = node.as_deref().and_then(Node::joint);
        let probes = Vec::from_iter(
            self.probes()
                .into_iter()
                .map(|time| (time, self.local_at(&now, time))),
        );
        let missing = |channel: Channel| {
            let part = |transform| channel.of_transform(transform).unwrap_or_default();
            let is_right = |value_at: &dyn Fn(f32) -> glam::Vec4| {
                probes.iter().all(|&(time, wanted)| {
                    channel.distance(value_at(time), part(wanted))
                        <= 2e-5 * (1.0 + part(wanted).length())
                })
            };
            if is_right(&|time| part(now.local(self.address, time))) {
                return None;
            }
            let wanted = |time| part(self.local_at(&now, time));
            let still = Track::new(
                self.address.clone(),
                channel.clone(),
                [Key::new(0.0, wanted(0.0), Easing::Linear)],
            );
            let old = self.clip.track(self.address, &channel);
            let carried = old.map(|track| in_other_parent(track, self.new_from_old(&now, 0.0)));
            let mut simple = carried.into_iter().chain([still]);
            let simple =
                simple.find(|track| is_right(&|time| channel.allowed(track.value_at(time), joint)));
            simple.or_else(|| {
                Some(Track::traced(
                    self.address.clone(),
                    channel.clone(),
                    self.times(),
                    wanted,
                ))
            })
        };
        Channel::TRANSFORM.into_iter().filter_map(missing).collect()
    }
}
