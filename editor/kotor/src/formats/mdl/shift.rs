//! Baking a turn and a move into a model.
//!
//! No part is added for it. The game takes a room's `<model>a` part out of the tree and hangs it
//! at the room's position, so it never sees the transform of that part or of any above it.

use glam::{Affine3A, Quat, Vec3};

use super::{Channel, Model, Part, SKIN, keys::unit};
use crate::formats::bytes::{Record, padded};

impl Model {
    /// Turns and then moves the whole model, by changing the root's children and their keys. A
    /// room's `<model>a` part is left at the origin, and its own children are changed instead.
    pub fn shift(&mut self, position: Vec3, orientation: Quat) {
        let change = Affine3A::from_rotation_translation(orientation, position);
        let holder = self.animated_holder().filter(|&part| self.is_still(part));
        let model_from_holder = holder.map_or(Affine3A::IDENTITY, |part| self.parts[part].place());
        for index in 1..self.parts.len() {
            match self.parts[index].parent {
                _ if Some(index) == holder => self.move_part(index, model_from_holder.inverse()),
                Some(0) => self.move_part(index, change),
                parent if parent == holder => self.move_part(index, change * model_from_holder),
                _ => {}
            }
        }
        self.rebind(0, change);
        if let Some(holder) = holder {
            self.rebind(holder, change * model_from_holder);
        }
    }

    /// The `<model>a` part, which a room's animated parts hang from. A kit may have renamed the
    /// model and not that part, in which case the animations still have the old name.
    pub(super) fn animated_holder(&self) -> Option<usize> {
        let names = self.root_names();
        self.parts.iter().position(|part| {
            let name = self.name_of(part).to_ascii_lowercase();
            let stem = name.strip_suffix('a');
            part.parent == Some(0)
                && part.flags == 1
                && names.iter().any(|known| Some(known.as_str()) == stem)
        })
    }

    /// Every name that the root goes by, in lower case.
    pub(super) fn root_names(&self) -> Vec<String> {
        let is_a_part = |name: &String| {
            let mut others = self.parts[1..].iter();
            others.any(|part| self.name_of(part).eq_ignore_ascii_case(name))
        };
        let animated = self.animations.iter();
        let animated = animated.map(|animation| padded(&animation.header[88..120]));
        [self.name_of(&self.parts[0]).to_owned(), self.name()]
            .into_iter()
            .chain(animated)
            .filter(|name| !name.is_empty() && !is_a_part(name))
            .map(|name| name.to_ascii_lowercase())
            .collect()
    }

    /// Whether a part is unscaled, and no animation takes it from where it rests.
    fn is_still(&self, index: usize) -> bool {
        let rest = &self.parts[index];
        let stays = |part: &Part| {
            let (offsets, turns) = (
                part.keys(Channel::Position),
                part.keys(Channel::Orientation),
            );
            offsets.iter().all(|(_, offset)| offset.length() < 1e-4)
                && turns.iter().all(|&(_, turn)| {
                    unit(Quat::from_vec4(turn)).angle_between(rest.orientation()) < 5e-3
                })
        };
        let animated = self.animations.iter().flat_map(|each| &each.parts);
        rest.constant(Channel::Scale)
            .is_none_or(|scale| scale.x == 1.0)
            && animated.filter(|part| part.name == rest.name).all(stays)
    }

    /// Applies a rigid change, in its parent's space, to a part at rest and in every animation.
    fn move_part(&mut self, index: usize, change: Affine3A) {
        if change == Affine3A::IDENTITY {
            return;
        }
        let turn = Quat::from_mat3a(&change.matrix3).normalize();
        let part = &mut self.parts[index];
        let (position, orientation) = (
            change.transform_point3(part.position()),
            turn * part.orientation(),
        );
        part.set_place(position, orientation);
        let name = part.name;
        let animated = self.animations.iter_mut().flat_map(|each| &mut each.parts);
        for part in animated.filter(|part| part.name == name) {
            (part.position, part.orientation) = (position, orientation);
            part.controllers.turn(turn);
        }
    }

    /// Makes the vertices that are bound to a part which stayed where it was move with the rest.
    fn rebind(&mut self, bone: usize, change: Affine3A) {
        let turn = Quat::from_mat3a(&change.matrix3).normalize();
        let extras = self.parts.iter_mut().flat_map(|part| &mut part.extras);
        for skin in extras.filter(|extra| extra.flag == SKIN) {
            if let Some(bind) = skin.tables[1].chunks_exact_mut(16).nth(bone) {
                let [w, x, y, z] = [0, 4, 8, 12].map(|at| bind.f32_at(at));
                let [x, y, z, w] = (turn * unit(Quat::from_xyzw(x, y, z, w))).to_array();
                bind.set_floats(0, &[w, x, y, z]);
            }
            if let Some(bind) = skin.tables[2].chunks_exact_mut(12).nth(bone) {
                bind.set_floats(0, &change.transform_point3(bind.vec3_at(0)).to_array());
            }
        }
    }
}

impl Part {
    /// From its own space to its parent's, at rest.
    pub(super) fn place(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.orientation(), self.position())
    }
}
