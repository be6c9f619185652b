//! Named frames by which things are held and joined.

use glam::Affine3A;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{Kind, Node};

/// The node's transform is the frame, and its name is the id that a game looks it up by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    /// What it is for.
    pub role: Role,
    /// Only grips have a use for it.
    pub hands: Hands,
    /// Drawing order relative to the holding arm. A negative one is behind it.
    pub z_offset: i8,
}

/// What an anchor is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// Where a hand holds it.
    #[default]
    Grip,
    /// Where other things attach.
    Socket,
    /// A tip or a muzzle.
    Effect,
    /// The middle of a doorway's sill, where rooms join. Its +X points out of the room.
    Hook,
}

/// The hands that a grip is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hands {
    /// Either one.
    #[default]
    Both,
    /// The left hand.
    Left,
    /// The right hand.
    Right,
}

impl Anchor {
    /// How far in front or behind a held prop can be ordered.
    pub const LARGEST_Z_OFFSET: i8 = 10;

    /// Where a thing must be for one of its anchors to coincide with a target, such as a wrist.
    pub fn align(world_from_target: Affine3A, thing_from_anchor: Affine3A) -> Affine3A {
        world_from_target * thing_from_anchor.inverse()
    }

    pub(crate) fn check(self) -> Result<(), &'static str> {
        let in_range = (-Self::LARGEST_Z_OFFSET..=Self::LARGEST_Z_OFFSET).contains(&self.z_offset);
        in_range
            .then_some(())
            .ok_or("its Z offset must be from -10 to 10")
    }
}

impl Default for Anchor {
    fn default() -> Self {
        Self {
            role: Role::Grip,
            hands: Hands::Both,
            z_offset: 1,
        }
    }
}

impl Node {
    /// Its name, if it is an anchor.
    pub(crate) fn anchor_name(&self) -> Option<&str> {
        matches!(self.kind, Kind::Anchor(_)).then_some(&self.name)
    }
}

/// Gives out the ids of anchors, within one transaction.
#[derive(Default)]
pub(crate) struct AnchorIds {
    /// For each stem, the suffix that was last given out. No lower one is free.
    last_suffixes: FxHashMap<String, u32>,
}

impl AnchorIds {
    /// A name in lower-case snake case, with the lowest free suffix if that is taken. A suffix that
    /// is already there is just part of the name.
    pub fn claim(&mut self, name: &str, is_taken: impl Fn(&str) -> bool) -> String {
        let lower = name.to_lowercase();
        let words = lower.split(|letter: char| !letter.is_alphanumeric());
        let mut stem = Vec::from_iter(words.filter(|word| !word.is_empty())).join("_");
        if stem.is_empty() {
            stem = "anchor".to_owned();
        }
        let (mut id, suffix) = (
            stem.clone(),
            self.last_suffixes.entry(stem.clone()).or_insert(1),
        );
        while id == "origin" || is_taken(&id) {
            *suffix += 1;
            id = format!("{stem}_{suffix}");
        }
        id
    }

    /// Call this when an anchor gives up its id, which may have had a lower suffix.
    pub fn note_freed(&mut self) {
        self.last_suffixes.clear();
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3, vec3};

    use super::*;

    #[test]
    fn names_become_unique_snake_case_ids() {
        for (name, taken, id) in [
            ("Main Handle", "", "main_handle"),
            ("Main Handle", "main_handle", "main_handle_2"),
            ("  --Tip!! 2 ", "", "tip_2"),
            ("grip_2", "grip_2", "grip_2_2"),
            ("!!!", "", "anchor"),
            ("Origin", "", "origin_2"),
            ("Größe", "", "größe"),
        ] {
            assert_eq!(AnchorIds::default().claim(name, |id| id == taken), id);
        }
    }

    #[test]
    fn an_aligned_prop_has_its_anchor_on_the_wrist() {
        let frame = |x: f32, y: f32, degrees: f32| {
            Affine3A::from_rotation_translation(
                Quat::from_rotation_z(degrees.to_radians()),
                vec3(x, y, 0.0),
            )
        };
        for (wrist, anchor, point, lands_at) in [
            (
                frame(100.0, -50.0, -90.0),
                frame(0.0, -40.0, 0.0),
                Vec3::ZERO,
                vec3(140.0, -50.0, 0.0),
            ),
            (
                frame(100.0, -50.0, -90.0),
                frame(0.0, -40.0, 0.0),
                Vec3::Y * 60.0,
                vec3(200.0, -50.0, 0.0),
            ),
            (
                frame(100.0, -50.0, -30.0),
                frame(10.0, -20.0, -75.0),
                Vec3::ZERO,
                vec3(78.787, -42.929, 0.0),
            ),
        ] {
            let world_from_prop = Anchor::align(wrist, anchor);
            assert!(
                world_from_prop
                    .transform_point3(point)
                    .abs_diff_eq(lands_at, 1e-3)
            );
            assert!((world_from_prop * anchor).abs_diff_eq(wrist, 1e-4));
        }
    }
}
