//! The ground as a walker finds it: triangles that each have one surface and one depth of water.

use glam::{IVec2, Vec3};
use maquette_geom::Rect;

use crate::{Area, HeightField, Weights, layer::dominant, surface::HALVES};

/// How many times an edge is halved to find where its footing changes.
const HALVINGS: u32 = 5;

/// A triangle of the ground, or a piece of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Facet {
    /// Anticlockwise from above.
    pub corners: [Vec3; 3],
    /// What a walker finds there.
    pub footing: Footing,
}

/// What is under a walker's feet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    /// Dry ground, with the row of the surface table that its most visible layer has.
    Dry(u32),
    /// Water that can be waded.
    Shallows,
    /// Water that is a metre deep or more.
    Depths,
}

/// A corner of a cell, or a point between two.
#[derive(Clone, Copy)]
struct Spot {
    point: Vec3,
    weights: Weights,
    water_depth: f32,
}

impl HeightField {
    /// The triangles of every cell that a rectangle touches, in full detail. They are cut where one footing gives
    /// way to another, so that the side of a road runs straight across the cells.
    pub fn facets(&self, rect: Rect) -> Vec<Facet> {
        let (samples, mut facets) = (self.area_under(rect), Vec::new());
        let spots = Vec::from_iter(samples.places().map(|at| {
            let spot = self.spot(at);
            (spot, self.footing(&spot))
        }));
        let cells = Area {
            end: samples.end.saturating_sub(IVec2::ONE),
            ..samples
        };
        for cell in cells.places().filter(|&cell| !self.is_hole(cell)) {
            for half in HALVES {
                let corners = half.map(|offset| {
                    let at = cell + offset - samples.min;
                    &spots[(at.y * (samples.end.x - samples.min.x) + at.x) as usize]
                });
                self.add_facets(corners, &mut facets);
            }
        }
        facets
    }

    fn add_facets(&self, mut corners: [&(Spot, Footing); 3], facets: &mut Vec<Facet>) {
        let mut add = |corners, footing| facets.push(Facet { corners, footing });
        // If only one corner differs from the others, it goes first.
        let odd = (0..3).find(|&corner| corners[(corner + 1) % 3].1 == corners[(corner + 2) % 3].1);
        corners.rotate_left(odd.unwrap_or(0));
        let ([a, b, c], footings) = (
            corners.map(|(spot, _)| spot.point),
            corners.map(|&(_, footing)| footing),
        );
        if footings[0] == footings[1] {
            return add([a, b, c], footings[0]);
        }
        let [ab, ca] = [1, 2].map(|other| self.border(&corners[0].0, &corners[other].0));
        add([a, ab, ca], footings[0]);
        if odd.is_some() {
            add([ab, b, c], footings[1]);
            add([ab, c, ca], footings[1]);
        } else {
            let bc = self.border(&corners[1].0, &corners[2].0);
            add([ab, b, bc], footings[1]);
            add([bc, c, ca], footings[2]);
            add([ab, bc, ca], footings[0]);
        }
    }

    /// Where the footing changes between two spots. It is the same from both sides of their edge.
    fn border(&self, a: &Spot, b: &Spot) -> Vec3 {
        let (from, to) = if a.point.to_array() < b.point.to_array() {
            (a, b)
        } else {
            (b, a)
        };
        let (first, mut share, mut step) = (self.footing(from), 0.5, 0.25);
        for _ in 0..HALVINGS {
            share += if self.footing(&from.towards(to, share)) == first {
                step
            } else {
                -step
            };
            step /= 2.0;
        }
        from.point.lerp(to.point, share)
    }

    fn spot(&self, sample: IVec2) -> Spot {
        Spot {
            point: self.point(sample),
            weights: self.weights(sample, self.normal(sample, 1)),
            water_depth: self.water_depth(sample),
        }
    }

    fn footing(&self, spot: &Spot) -> Footing {
        match spot.water_depth {
            ..0.05 => Footing::Dry(self.setup().layers[dominant(&spot.weights)].surface),
            ..1.0 => Footing::Shallows,
            _ => Footing::Depths,
        }
    }
}

impl Spot {
    fn towards(&self, other: &Self, share: f32) -> Self {
        let between = |own: f32, its: f32| own + (its - own) * share;
        Self {
            point: self.point.lerp(other.point, share),
            weights: std::array::from_fn(|layer| {
                between(self.weights[layer], other.weights[layer])
            }),
            water_depth: between(self.water_depth, other.water_depth),
        }
    }
}
