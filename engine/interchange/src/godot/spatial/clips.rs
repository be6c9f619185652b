//! Clips and poses as animations. Each file that has any gets a player of its own.

use std::collections::BTreeSet;

use glam::{Quat, Vec4};
use maquette_geom::{Color, Transform};
use maquette_scene::{Channel, Clip, Document, Easing, Graph, Key, Light, Slot, Track};
use rustc_hash::FxHashMap;

use super::{Builder, entities};
use crate::{
    fades,
    gltf::Axes,
    godot::{
        animation::{self, Animation, RESET},
        resources::Ref,
        syntax,
        tree::Index,
    },
};

impl Builder<'_> {
    /// Adds a player to the node that shows a file, if that file has clips.
    pub(super) fn add_player(&mut self, holder: Slot, node: Index) {
        if self
            .document
            .clips_of(&self.graph[holder].address)
            .next()
            .is_some()
        {
            let player = self
                .tree
                .add_helper(node, "AnimationPlayer", "AnimationPlayer");
            self.players.push((holder, player));
        }
    }

    /// Fills the players. Every node must be in the tree already, since a track has a path to one.
    pub(super) fn add_clips(&mut self) {
        for (holder, player) in std::mem::take(&mut self.players) {
            let mut name_of = animation::names();
            let reset = self.reset(holder);
            let clips = self
                .document
                .clips_of(&self.graph[holder].address)
                .map(|clip| &**clip)
                .chain(&reset);
            let library = clips
                .map(|clip| (name_of(clip), self.animation(holder, clip)))
                .collect();
            let libraries = self.context.resources.libraries(library);
            self.tree.set(player, "libraries", libraries);
        }
    }

    /// The clip that puts back all that a file's clips change, unless it has its own.
    fn reset(&self, holder: Slot) -> Option<Clip> {
        let start = &self.graph[holder].address;
        let clips = || self.document.clips_of(start);
        let channels = BTreeSet::from_iter(
            clips()
                .flat_map(|clip| &clip.tracks)
                .map(|track| (&track.target, &track.channel)),
        );
        let tracks = channels.into_iter().filter_map(|(target, channel)| {
            let key = Key::new(
                0.0,
                channel.read(self.document, &start.join(target))?,
                Easing::Linear,
            );
            Some(Track::new(target.clone(), channel.clone(), [key]))
        });
        // It is no pose, which would leave the root where it is.
        clips().all(|clip| clip.name != RESET).then(|| Clip {
            is_edited: true,
            ..Clip::new(RESET, tracks.collect())
        })
    }

    fn animation(&mut self, holder: Slot, clip: &Clip) -> Ref {
        let (mut animation, start) = (Animation::new(clip), &self.graph[holder].address);
        // As in playing, a later track wins over an earlier one.
        for track in clip.tracks.iter().rev() {
            let address = start.join(&track.target);
            let stays = track.channel == Channel::Position
                && clip.is_pose()
                && self.document.stays_when_posed(&address);
            if let Some(slot) = self.graph.find(&address).filter(|_| !stays) {
                let track = track.straightened(self.graph[slot].node.joint());
                self.add_track(&mut animation, holder, slot, &track);
            }
        }
        // Godot leaves a bone wherever the last clip had it, so the joints that only other clips move are put back.
        let others = self
            .document
            .clips_of(start)
            .filter(|other| !other.is_pose() && !clip.is_pose());
        for Track {
            target, channel, ..
        } in others
            .flat_map(|other| &other.tracks)
            .filter(|track| track.channel.is_transform())
        {
            let address = start.join(target);
            let joint = self
                .graph
                .find(&address)
                .filter(|&slot| self.graph[slot].node.joint().is_some());
            if let Some((slot, value)) = joint.zip(channel.read(self.document, &address)) {
                let still = Track::new(
                    target.clone(),
                    channel.clone(),
                    [Key::new(0.0, value, Easing::Linear)],
                );
                self.add_track(&mut animation, holder, slot, &still);
            }
        }
        for (slot, track) in fades::of_clip(self.graph, start, clip) {
            self.add_fade(&mut animation, holder, slot, &track);
        }
        animation.finish(&mut self.context.resources)
    }

    fn add_track(
        &self,
        animation: &mut Animation,
        holder: Slot,
        slot: Slot,
        track: &Track,
    ) -> Option<()> {
        let (from, path) = (
            self.places.get(&holder)?.parts,
            self.track_path(holder, slot),
        );
        let light = || {
            let path = self.tree.path(from, *self.indices.get(&slot)?);
            Some((self.graph[slot].node.light()?, path))
        };
        match &track.channel {
            Channel::Position => animation.add_numbers("position_3d", path?, track, |at| {
                Axes::Gltf.vector(at.truncate()).to_array().into()
            }),
            Channel::Rotation => animation.add_numbers("rotation_3d", path?, track, |turn| {
                Axes::Gltf
                    .rotation(Quat::from_vec4(turn.normalize_or(Vec4::W)))
                    .to_array()
                    .into()
            }),
            Channel::Scale => animation.add_numbers("scale_3d", path?, track, |scale| {
                let mut pose = Transform::IDENTITY;
                Channel::Scale.write_transform(scale, &mut pose);
                Axes::Gltf.scale(pose.scale).to_array().into()
            }),
            Channel::Morph(name) => {
                for path in self.blend_shape_paths(from, slot, name) {
                    animation.add_numbers("blend_shape", path, track, |weight| vec![weight.x]);
                }
            }
            Channel::LightColor => {
                animation.add_values(format!("{}:light_color", light()?.1), track, |color| {
                    syntax::numbers("Color", color.with_w(1.0).to_array())
                })
            }
            Channel::LightStrength => {
                let (light, path) = light()?;
                let energy = |strength: Vec4| {
                    syntax::float(entities::energy(Light {
                        strength: strength.x,
                        ..light
                    }))
                };
                animation.add_values(format!("{path}:light_energy"), track, energy);
            }
            // It fades all that is under the node, and so is written for each mesh.
            Channel::Opacity => {}
        }
        Some(())
    }

    fn add_fade(
        &self,
        animation: &mut Animation,
        holder: Slot,
        slot: Slot,
        track: &Track,
    ) -> Option<()> {
        let Fading { node, colors } = self.fading.get(&slot)?;
        let path = self.tree.path(self.places.get(&holder)?.parts, (*node)?);
        for (number, color) in colors.iter().enumerate() {
            let alpha = fades::full_alpha(color.to_unit().w, self.graph[slot].opacity);
            let faded = |opacity: Vec4| {
                syntax::numbers(
                    "Color",
                    color.to_unit().with_w(alpha * opacity.x).to_array(),
                )
            };
            animation.add_values(
                format!("{path}:surface_material_override/{number}:albedo_color"),
                track,
                faded,
            );
        }
        Some(())
    }

    fn track_path(&self, holder: Slot, target: Slot) -> Option<String> {
        let from = self.places.get(&holder)?.parts;
        match self.skeletons.bones.get(&target) {
            Some(bone) => Some(format!(
                "{}:{}",
                self.tree.path(from, bone.skeleton),
                bone.name
            )),
            // Only its bones move a skinned mesh.
            None if self.skeletons.is_skinned(target) && !self.is_needed(target) => None,
            None => Some(self.tree.path(from, *self.indices.get(&target)?)),
        }
    }
}

/// A node whose opacity some clip changes. It has materials of its own, for a track to fade.
#[derive(Default)]
pub struct Fading {
    /// Its `MeshInstance3D`, once it has one.
    pub node: Option<Index>,
    /// The colour of each of that node's surfaces.
    pub colors: Vec<Color>,
}

/// The nodes that any clip fades.
pub fn fading(document: &Document, graph: &Graph) -> FxHashMap<Slot, Fading> {
    let fades = document
        .all_clips(graph)
        .flat_map(|(holder, clip)| fades::of_clip(graph, &holder, clip));
    fades.map(|(slot, _)| (slot, Fading::default())).collect()
}
