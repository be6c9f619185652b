//! Clips and poses as animations. Each file that has any gets a player of its own.

use maquette_geom::Transform;
use maquette_scene::{Clip, Easing, Keys, Node, Slot, Track};
use rustc_hash::FxHashSet;

use super::Builder;
use crate::{
    gltf::Axes,
    godot::{
        resources::{Properties, Ref},
        syntax,
        tree::Index,
    },
};

/// How many keys a second take the place of a cubic track, since Godot's cubics have no slopes.
const SAMPLES_PER_SECOND: f32 = 30.0;

/// The most keys that take the place of the stretch between two of a cubic track's.
const MOST_SAMPLES: f32 = 64.0;

/// The length of Godot's shortest animation, in seconds.
const SHORTEST: f32 = 0.001;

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
            let (mut library, mut names) = (Vec::new(), FxHashSet::default());
            for clip in self.document.clips_of(&self.graph[holder].address) {
                let plain = Some(syntax::name(&clip.name, &[',', '['])).filter(|it| !it.is_empty());
                let plain = plain.unwrap_or("Clip".to_owned());
                let numbered = (2..).map(|number| format!("{plain} {number}"));
                let name = ([plain.clone()].into_iter().chain(numbered))
                    .find(|name| names.insert(name.clone()))
                    .expect("a file does not have a clip of every name");
                library.push((name, self.animation(holder, clip)));
            }
            let libraries = self.context.resources.libraries(library);
            self.tree.set(player, "libraries", libraries);
        }
    }

    fn animation(&mut self, holder: Slot, clip: &Clip) -> Ref {
        let mut animation = Properties::default()
            .with("resource_name", syntax::string(&clip.name))
            .with("length", syntax::float(clip.duration().max(SHORTEST)));
        let mut written = FxHashSet::default();
        // As in playing, a later track wins over an earlier one.
        for track in clip.tracks.iter().rev() {
            let address = self.graph[holder].address.join(&track.target);
            let Some(slot) = self.graph.find(&address) else {
                continue;
            };
            let node = &self.graph[slot].node;
            // Where a skeleton stands is no part of its pose.
            let stays = || {
                self.document.is_root_joint(&address) && node.joint().is_some_and(|it| !it.slides())
            };
            let kind = match track.keys {
                Keys::Position(_) if clip.is_pose() && stays() => continue,
                Keys::Position(_) => "position_3d",
                Keys::Rotation(_) => "rotation_3d",
                Keys::Scale(_) => "scale_3d",
                Keys::Morph { .. } => "blend_shape",
            };
            let paths = match (&track.keys, self.places.get(&holder)) {
                (Keys::Morph { name, .. }, Some(place)) => {
                    self.blend_shape_paths(place.parts, slot, name)
                }
                _ => Vec::from_iter(self.track_path(holder, slot)),
            };
            for path in paths {
                let number = written.len();
                if !written.insert((path.clone(), kind)) {
                    continue;
                }
                for (key, value) in [
                    ("type", syntax::string(kind)),
                    ("path", syntax::node_path(&path)),
                    ("interp", u8::from(track.easing != Easing::Step).to_string()),
                    (
                        "keys",
                        syntax::numbers("PackedFloat32Array", keys(track, node)),
                    ),
                ] {
                    animation.set(format!("tracks/{number}/{key}"), value);
                }
            }
        }
        (self.context.resources).text(&clip.name, "Animation", animation)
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

/// Each key as its time, its transition and its value, held to the limits of the node's joint.
fn keys(track: &Track, node: &Node) -> Vec<f32> {
    let mut times = Vec::new();
    for (place, &time) in track.times.iter().enumerate() {
        let next = track.times.get(place + 1).copied();
        // Two keys at one time make a jump, and a track is read just before it to get the first.
        times.push(if next == Some(time) {
            (time - SHORTEST).max(0.0)
        } else {
            time
        });
        if let Some(next) = next.filter(|_| track.easing == Easing::Cubic) {
            let count = ((next - time) * SAMPLES_PER_SECOND)
                .ceil()
                .min(MOST_SAMPLES);
            times.extend((1..count as u32).map(|step| time + (next - time) * step as f32 / count));
        }
    }
    times.dedup_by(|later, earlier| later <= earlier);
    let rest = node
        .joint()
        .map_or(Transform::IDENTITY, |joint| joint.rest());
    let mut numbers = Vec::new();
    for time in times {
        let mut pose = rest;
        track.apply(time, &mut pose);
        let pose = Axes::Gltf.transform(node.joint().map_or(pose, |joint| joint.clamp(pose)));
        numbers.extend([time, 1.0]);
        match track.keys {
            Keys::Position(_) => numbers.extend(pose.translation.to_array()),
            Keys::Rotation(_) => numbers.extend(pose.rotation.normalize().to_array()),
            Keys::Scale(_) => numbers.extend(pose.scale.to_array()),
            Keys::Morph { .. } => numbers.extend(track.morph_at(time).map(|(_, weight)| weight)),
        }
    }
    numbers
}
