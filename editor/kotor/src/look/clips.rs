//! From a model's animations to clips.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};
use maquette_scene::{self as scene, Clip, Easing, Key, NodeId, Track, Transaction};

use crate::{
    Library,
    formats::{Channel, Model},
};

/// A supermodel has hundreds, and these are the ones that show how a creature carries itself.
const INHERITED: [&str; 6] = ["pause1", "walk", "run", "cpause1", "cwalk", "crun"];
/// It also ends a chain that leads back to itself.
const MOST_SUPERMODELS: usize = 6;

pub fn add(tx: &mut Transaction, library: &Library, model: &Model, nodes: &[NodeId]) {
    let parts = model.parts().iter().zip(nodes).skip(1);
    let targets = BTreeMap::from_iter(
        parts
            .map(|(part, &node)| {
                (
                    model.name_of(part).to_ascii_lowercase(),
                    (node, part.position()),
                )
            })
            .rev(),
    );
    let above = |model: &Model| Some(library.model(&model.supermodel()?).ok()?.0);
    let supermodels =
        Vec::from_iter(std::iter::successors(above(model), above).take(MOST_SUPERMODELS));
    let mut taken = Vec::new();
    for (depth, owner) in [model].into_iter().chain(&supermodels).enumerate() {
        let scale = if depth == 0 {
            1.0
        } else {
            model.animation_scale()
        };
        for animation in owner.animations() {
            let name = animation.name().to_ascii_lowercase();
            if taken.contains(&name) || depth > 0 && !INHERITED.contains(&name.as_str()) {
                continue;
            }
            let mut tracks = Vec::new();
            for part in animation.parts() {
                let Some(&(node, rest)) = targets.get(&owner.name_of(part).to_ascii_lowercase())
                else {
                    continue;
                };
                for channel in [Channel::Position, Channel::Orientation, Channel::Scale] {
                    let (ours, value): (_, &dyn Fn(Vec4) -> Vec4) = match channel {
                        Channel::Position => (scene::Channel::Position, &|offset| {
                            (rest + offset.truncate() * scale).extend(0.0)
                        }),
                        Channel::Orientation => (scene::Channel::Rotation, &|turn| turn),
                        _ => (scene::Channel::Scale, &|scale| {
                            Vec3::splat(scale.x).extend(0.0)
                        }),
                    };
                    let keys = part.keys(channel).into_iter();
                    let keys = keys.map(|(time, said)| Key::new(time, value(said), Easing::Linear));
                    let track = Track::new(node.into(), ours, keys);
                    tracks.extend(track.check().is_ok().then_some(track));
                }
            }
            if !tracks.is_empty() {
                tx.add_resource(Clip::new(&name, tracks).into());
            }
            taken.push(name);
        }
    }
}
