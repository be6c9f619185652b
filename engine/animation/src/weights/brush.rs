//! Painting one bone's weights.

use glam::Vec3;
use maquette_geom::Influence;

use super::{share, shares, strongest};

/// What a brush does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stroke {
    /// It gives vertices to the bone.
    #[default]
    Add,
    /// It takes vertices from the bone.
    Subtract,
    /// It evens out all the bones' weights.
    Smooth,
}

/// One touch of a round brush. It goes by place alone, so the vertices on the two sides of a seam stay together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dab {
    /// What it does.
    pub stroke: Stroke,
    /// Its middle.
    pub centre: Vec3,
    /// It fades to nothing at this distance.
    pub radius: f32,
    /// How much of the way it goes in its middle, from 0 to 1.
    pub strength: f32,
}

impl Dab {
    /// How much it does at a point, from 0 to 1.
    pub fn amount_at(&self, point: Vec3) -> f32 {
        let nearness = (1.0 - point.distance(self.centre) / self.radius).max(0.0);
        self.strength * nearness * nearness * (3.0 - 2.0 * nearness)
    }

    /// Paints `bone` on vertices that are at `places`. What it gives up goes to a vertex's other bones or, if
    /// there are none, to `heir`.
    pub fn paint(&self, places: &[Vec3], influences: &mut [Influence], bone: u16, heir: u16) {
        let amounts = places
            .iter()
            .map(|&place| self.amount_at(place))
            .enumerate();
        let touched = Vec::from_iter(amounts.filter(|&(_, amount)| amount > 0.0));
        let all = touched
            .iter()
            .flat_map(|&(vertex, amount)| scaled(&influences[vertex], amount));
        let mean = (self.stroke == Stroke::Smooth).then(|| strongest(all));
        for (vertex, amount) in touched {
            let old = influences[vertex];
            let goal = mean.unwrap_or_else(|| match self.stroke {
                Stroke::Subtract if share(&old, bone) < 1.0 => {
                    strongest(shares(&old).filter(|&(other, _)| other != bone))
                }
                Stroke::Subtract => strongest([(heir, 1.0)]),
                _ => strongest([(bone, 1.0)]),
            });
            influences[vertex] = strongest(scaled(&old, 1.0 - amount).chain(scaled(&goal, amount)));
        }
    }
}

fn scaled(influence: &Influence, factor: f32) -> impl Iterator<Item = (u16, f32)> + use<> {
    shares(influence).map(move |(bone, share)| (bone, share * factor))
}
