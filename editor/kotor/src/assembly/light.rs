//! A level's ambient light, suns and lamps, and how those reach the game's creatures.

use glam::{Affine3A, Vec3};
use maquette_geom::{Aabb, Color, Falloff, Lamp, Sky, Source};
use maquette_light::Scene;
use maquette_scene::{Atmosphere, Slot};

use crate::{
    fields::{Fields, IS_STAND_IN},
    formats::{Datum, Model, Struct},
    module::properties::pack_color,
    survey::{Place, Survey},
};

pub const GAMMA: f32 = 2.2;
/// The editor's own key light goes round with the camera, and a baked one cannot.
const KEY_LIGHT: Vec3 = Vec3::new(0.36, -0.48, 0.8);
/// The ambient light of a level that has no light of any kind.
const PLAIN_AMBIENT: Color = Color::rgb(0xAAAAAA);

pub struct Light {
    ambient: Option<Color>,
    sky: Option<Sky>,
    /// Each lamp, with the index in the layout of the room that it is in, unless it is a model's own.
    lamps: Vec<(Lamp, Option<u32>)>,
}

impl Light {
    pub fn of(survey: &Survey) -> Self {
        let graph = &survey.graph;
        let extent = |place: &Place| {
            let drawables = place.parts.iter().flat_map(|&slot| graph[slot].drawables());
            let floors = place
                .floors
                .iter()
                .map(|floor| Aabb::from_points(floor.vertices.iter().copied()));
            drawables
                .map(|drawable| drawable.bounds_in(Affine3A::IDENTITY))
                .chain(floors)
                .collect::<Aabb>()
        };
        let extents = Vec::from_iter(
            survey
                .places
                .iter()
                .map(|place| (place.index, extent(place)))
                .filter(|(_, extent)| !extent.is_empty()),
        );
        // Of the rooms that hold a lamp, the smallest has it, since the others may be backdrops.
        let room_at = |at: Vec3| {
            let rank =
                |(_, extent): &&(u32, Aabb)| (extent.distance_to(at), extent.size().length());
            extents
                .iter()
                .min_by(|a, b| {
                    rank(a)
                        .partial_cmp(&rank(b))
                        .unwrap_or(std::cmp::Ordering::Equal)
                })
                .map(|&(index, _)| index)
        };
        let lamps = survey.entities().filter_map(|placed| {
            Some((
                placed.lamp()?,
                room_at(placed.world_from_node.translation.into())
                    .filter(|_| !placed.node.has(IS_STAND_IN)),
            ))
        });
        Self {
            ambient: Atmosphere::of(&graph[Slot::ROOT].node).ambient,
            sky: graph.sky().cloned(),
            lamps: lamps.collect(),
        }
    }

    /// The lights as the editor shows them, with no meshes.
    pub fn scene(&self) -> Scene {
        let lamps = Vec::from_iter(self.lamps.iter().map(|&(lamp, _)| lamp));
        if !lamps.is_empty() || self.sky.is_some() {
            return Scene {
                lamps,
                sky: self.sky.clone(),
                ambient: self.ambient,
                ..Scene::default()
            };
        }
        let color = self.ambient.unwrap_or(PLAIN_AMBIENT);
        let key = Lamp {
            source: Source::Sun { towards: KEY_LIGHT },
            color,
            strength: 1.5,
            casts_shadows: false,
        };
        Scene {
            lamps: vec![key],
            ambient: Some(color),
            ..Scene::default()
        }
    }

    /// Gives a room's model a light for each lamp in it. The game lights creatures with those.
    pub fn add_to(&self, model: &mut Model, room: u32, room_from_world: Affine3A, prefix: &str) {
        for (lamp, _) in self
            .lamps
            .iter()
            .filter(|(_, its_room)| *its_room == Some(room))
        {
            let Source::Point {
                at,
                radius,
                falloff,
                ..
            } = lamp.source
            else {
                continue;
            };
            // The game's lights fade evenly, so a real one is matched where it has become dim.
            let (radius, strength) = match falloff {
                Falloff::Smooth => (radius, lamp.strength),
                Falloff::InverseSquare => (
                    radius.min(4.0 * lamp.strength.sqrt()),
                    lamp.strength.min(1.0),
                ),
            };
            let name = format!("{prefix}{}", model.parts().len());
            let color = lamp.color.to_unit().truncate();
            model.add_light(
                &name,
                room_from_world.transform_point3(at),
                color,
                [radius, strength],
                lamp.casts_shadows,
            );
        }
    }

    /// Gives an ARE the level's sun, if it has one, which is how that reaches creatures and doors.
    pub fn update_are(&self, are: &mut Struct) {
        let linear = |color: Color| color.to_unit().truncate().powf(GAMMA);
        let suns = self
            .lamps
            .iter()
            .filter(|(lamp, _)| matches!(lamp.source, Source::Sun { .. }));
        let Some(sun) = suns
            .map(|(sun, _)| linear(sun.color) * sun.strength)
            .reduce(|a, b| a + b)
        else {
            return;
        };
        let ambient = linear(self.ambient.unwrap_or(Color::rgb(0x6A7080)));
        for (label, color) in [("SunDiffuseColor", sun), ("SunAmbientColor", ambient)] {
            let color = Color::from_unit(color.max(Vec3::ZERO).powf(GAMMA.recip()).extend(1.0));
            are.set(label, Datum::U32(pack_color(color)));
        }
    }
}
