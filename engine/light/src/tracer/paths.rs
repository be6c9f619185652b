//! The path tracer. Every surface is matte, and bounces its colour.
//!
//! At each bounce a path aims at a lamp, at a glowing triangle and at the sky. The last two can also
//! be met by chance, and the two ways are weighed by multiple importance sampling.

use std::f32::consts::{FRAC_1_PI, PI};

use glam::{Vec2, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::{Tracer, blend, clearance, corners_of};
use crate::{
    bvh::Hit,
    sampler::{Sampler, cosine_direction, in_triangle, power_heuristic},
};

/// Russian roulette ends nearly every path long before this.
const MOST_BOUNCES: u32 = 64;
/// A path that carries at least this share of some colour always goes on.
const SURE_SURVIVAL: f32 = 0.5;
/// The first paths from a point always aim at glowing triangles, and the later ones at least this often.
const TRIAL_PATHS: u32 = 2;
const LEAST_AIMING: f32 = 0.125;

/// A place where light is measured.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Point {
    /// It is clear of the surface.
    pub position: Vec3,
    pub normal: Vec3,
    /// The sides of the patch around it that it stands for.
    pub sides: [Vec3; 2],
    /// Whether that patch is known to be flat and free of walls, so that paths can start anywhere on it.
    pub is_open: bool,
    pub seed: u32,
    /// A probe leaves out the light that comes straight from lamps.
    pub is_probe: bool,
}

/// The light at a point.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Estimate {
    /// What comes straight from lamps. It has no noise.
    pub direct: Vec3,
    /// All the rest.
    pub indirect: Vec3,
    /// The variance of the sum of that estimate's channels.
    pub variance: f32,
}

/// How much work goes into each point.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Effort {
    /// With none, the ambient light reaches every point and nothing bounces.
    pub paths: u32,
    /// The rays to each lamp. With none, one goes from the point itself.
    pub shadow_rays: u32,
    /// Whether each bounce tries every lamp, and not one. That is slower, but then a lamp makes no
    /// difference at all where its light does not come.
    pub tries_every_lamp: bool,
}

/// What each of a path's random numbers is for.
#[derive(Clone, Copy)]
enum Purpose {
    Place,
    Direction,
    Choices,
    OnEmitter,
    InSky,
    Lamp,
    Survival,
    Aiming,
}

/// Where a path has got to.
#[derive(Clone, Copy)]
struct Vertex {
    position: Vec3A,
    normal: Vec3A,
}

/// The light that one path has found.
#[derive(Default)]
struct Found {
    of_emitters: Vec3A,
    other: Vec3A,
}

/// The light that a lamp would give a point if nothing were in the way.
#[derive(Clone, Copy)]
struct Beam {
    lamp: u32,
    towards: Vec3A,
    distance: f32,
    light: Vec3A,
}

impl Tracer {
    /// Measures the light at a point.
    pub fn estimate(&self, point: &Point, effort: Effort) -> Estimate {
        let direct = if point.is_probe || self.world.lamps.is_empty() {
            Vec3A::ZERO
        } else {
            self.direct_light(point, effort.shadow_rays)
        };
        let (mut sum, mut squares, mut of_emitters) = (Vec3A::ZERO, 0.0, 0.0);
        for index in 0..effort.paths {
            // Aiming is dear, so it is done only as often as it has mattered to this point.
            let share = of_emitters / (sum + direct * index as f32).element_sum();
            let aiming = if index < TRIAL_PATHS || share.is_nan() {
                1.0
            } else {
                (2.0 * share).clamp(LEAST_AIMING, 1.0)
            };
            let sampler = Sampler::new(point.seed, index);
            let start = if point.is_open {
                point.somewhere(&sampler)
            } else {
                point.middle()
            };
            let found = self.follow_path(start, &sampler, aiming, effort);
            let light = found.of_emitters + found.other;
            if light.is_finite() {
                sum += light;
                squares += light.element_sum().powi(2);
                of_emitters += found.of_emitters.element_sum();
            }
        }
        let count = effort.paths.max(1) as f32;
        let mean = if effort.paths == 0 {
            self.sky.light_in_the_open(point.normal.into())
        } else {
            sum / count
        };
        Estimate {
            direct: direct.into(),
            indirect: mean.into(),
            variance: (squares / count - mean.element_sum().powi(2)).max(0.0)
                / (count - 1.0).max(1.0),
        }
    }

    /// Whether any light comes straight from a lamp to a surface.
    pub fn is_lit_by(&self, lamp: u32, position: Vec3, normal: Vec3) -> bool {
        let here = Vertex {
            position: position.into(),
            normal: normal.into(),
        };
        let beam = self.beam(lamp, here);
        beam.light != Vec3A::ZERO && self.arrives(&beam, here)
    }

    /// The mean over as much of a point's patch as is on the same side of every wall.
    fn direct_light(&self, point: &Point, rays: u32) -> Vec3A {
        let headroom = point.normal * (0.25 * point.sides[0].length());
        let is_beside = |start: &Vertex| {
            let start = Vec3::from(start.position);
            point.is_open || self.sees(point.position, start) && self.sees(start, start + headroom)
        };
        let starts = (0..rays)
            .map(|index| point.somewhere(&Sampler::new(point.seed, index)))
            .filter(is_beside);
        match starts.fold((Vec3A::ZERO, 0), |(sum, count), start| {
            (sum + self.light_of_lamps(start), count + 1)
        }) {
            (_, 0) => self.light_of_lamps(point.middle()),
            (sum, count) => sum / count as f32,
        }
    }

    /// One sample of the light at a point, apart from what comes straight from lamps. `aiming` is the
    /// chance that a bounce aims at a glowing triangle.
    fn follow_path(
        &self,
        mut here: Vertex,
        sampler: &Sampler,
        aiming: f32,
        effort: Effort,
    ) -> Found {
        let (mut found, mut carried) = (Found::default(), Vec3A::ONE);
        for bounce in 0..MOST_BOUNCES {
            let key = |purpose: Purpose| bounce * 8 + purpose as u32;
            if !self.emitters.is_empty() && sampler.number(key(Purpose::Aiming)) < aiming {
                let (number, pair) = (
                    sampler.pair(key(Purpose::Choices)).x,
                    sampler.pair(key(Purpose::OnEmitter)),
                );
                found.of_emitters += carried * self.aim_at_emitter(here, aiming, number, pair);
            }
            if self.sky.has_bright_spots() {
                let (number, pair) = (
                    sampler.pair(key(Purpose::Choices)).y,
                    sampler.pair(key(Purpose::InSky)),
                );
                found.other += carried * self.aim_at_sky(here, number, pair);
            }

            let direction = cosine_direction(here.normal, sampler.pair(key(Purpose::Direction)));
            let density = (direction.dot(here.normal) * FRAC_1_PI).max(1e-9);
            let Some((hit, triangle)) = self.cast(here.position, direction, f32::INFINITY) else {
                let sky = self.sky.light_from(direction);
                found.other += carried * sky * power_heuristic(density, self.sky.density_of(sky));
                break;
            };
            let object = &self.world.objects[triangle.object as usize];
            let facing = -direction.dot(triangle.normal.into());
            let color = self.color_at(triangle, hit.shares);
            if object.glow.factor != Vec3::ZERO && (facing > 0.0 || !object.is_one_sided) {
                let glow = self.glow_at(triangle, hit.shares);
                if object.is_already_lit {
                    found.other += carried * color * glow;
                    break;
                }
                let chance = aiming * self.emitters.chance_of(here.position, hit.triangle);
                let aimed =
                    chance * hit.distance.powi(2) / (triangle.area * facing.abs().max(1e-9));
                found.of_emitters += carried * glow * power_heuristic(density, aimed);
            }

            // Stopping short keeps a hit in a corner from ending up behind the other wall.
            let gap = clearance(here.position + direction * hit.distance);
            here.normal = Vec3A::from(triangle.normal) * facing.signum();
            here.position += direction * (hit.distance - gap).max(hit.distance * 0.5)
                + here.normal * (gap * 0.5);
            carried *= color;
            found.other += carried
                * match effort.tries_every_lamp {
                    true => self.light_of_lamps(here),
                    false => self.aim_at_lamp(here, sampler.number(key(Purpose::Lamp))),
                };

            let survival = (carried.max_element() / SURE_SURVIVAL).min(1.0);
            if sampler.number(key(Purpose::Survival)) >= survival {
                break;
            }
            carried /= survival;
        }
        found
    }

    fn light_of_lamps(&self, here: Vertex) -> Vec3A {
        let beams = self
            .lamps
            .near(here.position)
            .iter()
            .map(|&lamp| self.beam(lamp, here));
        let arriving = beams.filter(|beam| beam.light != Vec3A::ZERO && self.arrives(beam, here));
        arriving.map(|beam| beam.light).sum()
    }

    /// The light of all the lamps, judged by the shadow of one that is chosen by its brightness.
    fn aim_at_lamp(&self, here: Vertex, mut number: f32) -> Vec3A {
        let (mut chosen, mut total) = (None, 0.0);
        for beam in self
            .lamps
            .near(here.position)
            .iter()
            .map(|&lamp| self.beam(lamp, here))
        {
            let weight = beam.light.element_sum();
            if weight > 0.0 {
                total += weight;
                let share = weight / total;
                if number < share {
                    (chosen, number) = (Some(beam), number / share);
                } else {
                    number = (number - share) / (1.0 - share);
                }
            }
        }
        let arriving = chosen.filter(|beam| self.arrives(beam, here));
        arriving.map_or(Vec3A::ZERO, |beam| {
            beam.light * (total / beam.light.element_sum())
        })
    }

    fn aim_at_emitter(&self, here: Vertex, aiming: f32, number: f32, pair: Vec2) -> Vec3A {
        let (index, chance) = self.emitters.choose(here.position, number);
        let (triangle, shares) = (&self.triangles[index as usize], in_triangle(pair));
        let object = &self.world.objects[triangle.object as usize];
        let target = Vec3A::from(blend(
            corners_of(&self.world, object, triangle.index),
            shares,
        ));
        let (direction, distance) = (target - here.position).normalize_and_length();
        let (cosine, facing) = (
            direction.dot(here.normal),
            -direction.dot(triangle.normal.into()),
        );
        let facing = if object.is_one_sided {
            facing
        } else {
            facing.abs()
        };
        let (reach, blocks) = (distance - clearance(target), |hit: &Hit| {
            hit.triangle != index && self.is_solid(hit)
        });
        let is_seen = cosine > 0.0
            && facing > 1e-6
            && reach > 0.0
            && chance > 0.0
            && self.is_solid(&Hit {
                triangle: index,
                distance,
                shares,
            })
            && !self.bvh.is_blocked(here.position, direction, reach, blocks);
        if !is_seen {
            return Vec3A::ZERO;
        }
        let density = aiming * chance * distance * distance / (triangle.area * facing);
        let by_chance = if object.is_translucent {
            0.0
        } else {
            cosine * FRAC_1_PI
        };
        self.glow_at(triangle, shares)
            * (cosine / (PI * density) * power_heuristic(density, by_chance))
    }

    fn aim_at_sky(&self, here: Vertex, number: f32, pair: Vec2) -> Vec3A {
        let (direction, light) = self.sky.choose(number, pair);
        let (cosine, density) = (direction.dot(here.normal), self.sky.density_of(light));
        if cosine <= 0.0
            || density <= 0.0
            || self
                .bvh
                .is_blocked(here.position, direction, f32::INFINITY, |hit| {
                    self.is_solid(hit)
                })
        {
            return Vec3A::ZERO;
        }
        light * (cosine / (PI * density) * power_heuristic(density, cosine * FRAC_1_PI))
    }

    #[inline]
    fn beam(&self, lamp: u32, here: Vertex) -> Beam {
        let (towards, distance, share) = self.world.lamps[lamp as usize]
            .0
            .seen_from(here.position.into());
        let towards = Vec3A::from(towards);
        let light = self.lamps.lights[lamp as usize] * (share * towards.dot(here.normal).max(0.0));
        Beam {
            lamp,
            towards,
            distance,
            light,
        }
    }

    fn arrives(&self, beam: &Beam, here: Vertex) -> bool {
        let (lamp, fixtures) = &self.world.lamps[beam.lamp as usize];
        let blocks = |hit: &Hit| {
            (fixtures.is_empty()
                || !fixtures.contains(&self.triangles[hit.triangle as usize].object))
                && self.is_solid(hit)
        };
        // A lamp that is set on a surface is not behind it.
        let reach = beam.distance - clearance(here.position);
        !lamp.casts_shadows
            || !self
                .bvh
                .is_blocked(here.position, beam.towards, reach, blocks)
    }
}

impl Point {
    fn middle(&self) -> Vertex {
        Vertex {
            position: self.position.into(),
            normal: self.normal.into(),
        }
    }

    fn somewhere(&self, sampler: &Sampler) -> Vertex {
        let place = sampler.pair(Purpose::Place as u32) - 0.5;
        Vertex {
            position: (self.position + self.sides[0] * place.x + self.sides[1] * place.y).into(),
            ..self.middle()
        }
    }
}
