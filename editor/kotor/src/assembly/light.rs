//! A level's ambient light, suns and lamps.

use glam::{Affine3A, Vec3};
use maquette_geom::Color;
use maquette_scene::Value;

use super::Job;
use crate::{
    fields::AMBIENT,
    formats::{Datum, Struct},
    module::properties::pack_color,
};

pub const GAMMA: f32 = 2.2;
/// The editor's own key light goes round with the camera, and a baked one cannot.
const KEY_LIGHT: Vec3 = Vec3::new(0.36, -0.48, 0.8);

/// Every colour is linear.
pub struct Light {
    ambient: Vec3,
    /// The way to each, and its colour.
    suns: Vec<(Vec3, Vec3)>,
    has_own_sun: bool,
    /// Where each is, its radius and its colour.
    pub lamps: Vec<(Vec3, f32, Vec3)>,
}

impl Light {
    pub fn of(job: &Job, room_from_world: Affine3A) -> Self {
        let linear = |color: Color| color.to_unit().truncate().powf(GAMMA);
        let (mut suns, mut lamps) = (Vec::new(), Vec::new());
        for placed in job.survey.entities().filter(|placed| {
            placed.visible && (placed.node.is_a("sun") || placed.node.is_a("point_light"))
        }) {
            let value = |key| placed.node.class()?.value(&placed.node, key);
            let (Some(Value::Color(color)), Some(Value::Number(strength))) =
                (value("colour"), value("strength"))
            else {
                continue;
            };
            let (frame, color) = (
                room_from_world * placed.world_from_node,
                linear(color) * strength as f32,
            );
            match value("radius") {
                Some(Value::Number(radius)) => {
                    lamps.push((frame.translation.into(), radius as f32, color))
                }
                _ => suns.push((
                    frame.transform_vector3(Vec3::NEG_Y).normalize_or(Vec3::Z),
                    color,
                )),
            }
        }
        let has_own_sun = !suns.is_empty();
        let has_lights = has_own_sun || !lamps.is_empty();
        let ambient = match job.document.root().fields.get(AMBIENT) {
            Some(&Value::Color(color)) => linear(color),
            _ if has_lights => linear(Color::rgb(0x6A7080)),
            _ => Vec3::splat(0.4),
        };
        suns.extend((!has_lights).then_some((KEY_LIGHT, ambient * 1.5)));
        Self {
            ambient,
            suns,
            has_own_sun,
            lamps,
        }
    }

    pub fn at(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let suns = self
            .suns
            .iter()
            .map(|&(towards, color)| color * normal.dot(towards).max(0.0));
        let lamps = self.lamps.iter().map(|&(at, radius, color)| {
            let fade = (1.0 - at.distance(point) / radius.max(1e-4)).max(0.0);
            color * fade * fade * normal.dot((at - point).normalize_or(normal)).max(0.0)
        });
        self.ambient * (0.75 + 0.35 * normal.dot(KEY_LIGHT)) + suns.chain(lamps).sum::<Vec3>()
    }

    /// Gives an ARE the level's sun, if it has one, which is how that reaches creatures and doors.
    pub fn update_are(&self, are: &mut Struct) {
        if self.has_own_sun {
            let sun = self.suns.iter().map(|&(_, color)| color).sum();
            for (label, color) in [("SunDiffuseColor", sun), ("SunAmbientColor", self.ambient)] {
                let color = Color::from_unit(color.max(Vec3::ZERO).powf(GAMMA.recip()).extend(1.0));
                are.set(label, Datum::U32(pack_color(color)));
            }
        }
    }
}
