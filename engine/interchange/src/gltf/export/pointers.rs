//! Writes keyed opacity and light through `KHR_animation_pointer`.
//!
//! A pointer leads to a material or a light, which nodes may share. So a node that a clip changes in this
//! way is first given records of its own.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};
use maquette_geom::Color;
use maquette_scene::{Channel, Slot, Track};
use rustc_hash::FxHashMap;
use serde_json::json;

use super::{
    clips::{Namesakes, curve, tracks},
    layout::NodePlan,
    output::Output,
};
use crate::{
    fades,
    gltf::{
        animation::{Pointer, light_of},
        optics,
        schema::{self, AlphaMode, Curve, LIGHTS, Root, Target, append},
        units::Units,
    },
};

pub struct Pointers<'a> {
    layout: &'a NodePlan<'a>,
    units: Units,
    meshes: Users,
    materials: Users,
    lights: Users,
}

/// How many records refer to each record of a list.
struct Users(FxHashMap<usize, usize>);

impl<'a> Pointers<'a> {
    pub fn new(layout: &'a NodePlan<'a>, units: Units, root: &Root) -> Self {
        let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
        Self {
            layout,
            units,
            meshes: Users::of(root.nodes.iter().filter_map(|node| node.mesh)),
            materials: Users::of(primitives.filter_map(|primitive| primitive.material)),
            lights: Users::of(root.nodes.iter().filter_map(light_of)),
        }
    }

    pub fn channels(&mut self, clips: &Namesakes, output: &mut Output) -> Vec<(Target, Curve)> {
        let (layout, mut curves) = (self.layout, BTreeMap::new());
        for (slot, track) in clips
            .iter()
            .flat_map(|(holder, clip)| fades::of_clip(layout.graph, holder, clip))
        {
            for index in self.own_materials(slot, &mut output.root) {
                let material = &mut output.root.materials[index];
                material.alpha_mode = AlphaMode::Blend;
                material.alpha_cutoff = None;
                let color = material
                    .pbr_metallic_roughness
                    .base_color_factor
                    .unwrap_or(Vec4::ONE);
                let alpha = fades::full_alpha(color.w, layout.graph[slot].opacity);
                let faded = |opacity: Vec4| color.with_w(alpha * opacity.x).to_array();
                curves
                    .entry(Pointer::BaseColor(index))
                    .or_insert_with(|| curve(&track, faded, output));
            }
        }
        for (slot, _, track) in tracks(layout, clips) {
            if let Some((pointer, curve)) = self.light_curve(slot, track, output) {
                curves.entry(pointer).or_insert(curve);
            }
        }
        let with_target = |(pointer, curve): (Pointer, Curve)| {
            let mut target = pointer.target();
            output.adopt(&mut target.extensions);
            (target, curve)
        };
        curves.into_iter().map(with_target).collect()
    }

    fn light_curve(
        &mut self,
        slot: Slot,
        track: &Track,
        output: &mut Output,
    ) -> Option<(Pointer, Curve)> {
        if !matches!(track.channel, Channel::LightColor | Channel::LightStrength) {
            return None;
        }
        let node = &mut output.root.nodes[self.layout.index(slot)?];
        let lights = &mut output.root.extensions.lights.lights;
        let index = self.lights.claim(lights, light_of(node)?);
        node.extensions
            .insert(LIGHTS.to_owned(), json!({ "light": index }));
        let factor = optics::intensity_per_strength(
            &self.layout.graph[slot].node,
            &lights[index],
            self.units,
        )?;
        let track = track.straightened(None);
        Some(match track.channel {
            Channel::LightColor => {
                let linear = |value: Vec4| Color::decoded(value.truncate()).extend(0.0);
                let track = Track::traced(
                    track.target.clone(),
                    Channel::LightColor,
                    track.times(),
                    |time| linear(track.value_at(time)),
                );
                let held = |value: Vec4| value.truncate().clamp(Vec3::ZERO, Vec3::ONE).to_array();
                (Pointer::LightColor(index), curve(&track, held, output))
            }
            _ => (
                Pointer::LightIntensity(index),
                curve(&track, |strength| [strength.x * factor], output),
            ),
        })
    }

    /// The materials of a node's mesh, after making sure that nothing else has them.
    fn own_materials(&mut self, slot: Slot, root: &mut Root) -> Vec<usize> {
        let Some(shared) = self
            .layout
            .index(slot)
            .and_then(|node| root.nodes[node].mesh.as_mut())
        else {
            return Vec::new();
        };
        let mesh = self.meshes.claim(&mut root.meshes, *shared);
        let is_copy = std::mem::replace(shared, mesh) != mesh;
        let own = |primitive: &mut schema::Primitive| {
            let material = match primitive.material {
                Some(material) if is_copy => {
                    let copy = root.materials[material].clone();
                    append(&mut root.materials, copy)
                }
                Some(material) => self.materials.claim(&mut root.materials, material),
                None => append(&mut root.materials, schema::Material::default()),
            };
            *primitive.material.insert(material)
        };
        root.meshes[mesh].primitives.iter_mut().map(own).collect()
    }
}

impl Users {
    fn of(references: impl Iterator<Item = usize>) -> Self {
        let mut counts = FxHashMap::default();
        references.for_each(|index| *counts.entry(index).or_default() += 1);
        Self(counts)
    }

    /// The index of a record for one user alone: the one that it has if nobody else does, or else a copy.
    fn claim<T: Clone>(&mut self, list: &mut Vec<T>, index: usize) -> usize {
        match self.0.get_mut(&index) {
            Some(users @ 2..) => {
                *users -= 1;
                let copy = list[index].clone();
                append(list, copy)
            }
            _ => index,
        }
    }
}
