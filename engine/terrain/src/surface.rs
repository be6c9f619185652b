//! A terrain as a surface: its points, its triangles, and where rays meet it.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2};
use maquette_geom::{Ray, Rect};

use crate::{
    field::HeightField,
    layer::{MOST_LAYERS, Weights},
};

/// The corners of a cell's two triangles, anticlockwise from above.
pub const HALVES: [[IVec2; 3]; 2] = [
    [IVec2::ZERO, IVec2::X, IVec2::ONE],
    [IVec2::ZERO, IVec2::ONE, IVec2::Y],
];

impl HeightField {
    /// Where a sample is.
    pub fn point(&self, sample: IVec2) -> Vec3 {
        self.place_of(sample).extend(self.height(sample))
    }

    /// The way that the ground faces at a sample, judged by the samples so many steps away.
    pub fn normal(&self, sample: IVec2, steps: i32) -> Vec3 {
        let slope = |axis: IVec2| {
            let [from, to] = [-steps, steps]
                .map(|way| (sample + axis * way).clamp(IVec2::ZERO, self.area().end - 1));
            (self.height(to) - self.height(from))
                / ((to - from).element_sum() as f32 * self.setup().spacing)
        };
        Vec3::new(-slope(IVec2::X), -slope(IVec2::Y), 1.0).normalize_or(Vec3::Z)
    }

    /// How much of each layer shows at a sample that faces a way.
    pub fn weights(&self, sample: IVec2, normal: Vec3) -> Weights {
        let (mut weights, layers) = ([0.0; MOST_LAYERS], &self.setup().layers);
        for (weight, mask) in weights.iter_mut().zip(&self.shaped().masks) {
            *weight = f32::from(mask.get(sample)) / 255.0;
        }
        let painted = weights.iter().sum::<f32>();
        let (point, slope) = (self.point(sample), normal.z.min(1.0).acos().to_degrees());
        let mut left = (1.0 - painted).max(0.0);
        for (weight, layer) in weights.iter_mut().zip(layers).skip(1).rev() {
            let share = layer.rule.map_or(0.0, |rule| rule.cover(point, slope)) * left;
            (*weight, left) = (*weight + share, left - share);
        }
        weights[0] += left;
        weights.map(|weight| weight / painted.max(1.0))
    }

    /// The height of the ground at a place, holes or not. `None` beyond its edge.
    pub fn height_at(&self, place: Vec2) -> Option<f32> {
        let (at, last) = (self.in_samples(place), self.area().end - 1);
        if !Rect::new(Vec2::ZERO, last.as_vec2())
            .expanded(1e-3)
            .contains(at)
        {
            return None;
        }
        let cell = at.as_ivec2().clamp(IVec2::ZERO, last - 1);
        let within = at - cell.as_vec2();
        let corner = if within.x > within.y {
            IVec2::X
        } else {
            IVec2::Y
        };
        let [first, middle, far] =
            [IVec2::ZERO, corner, IVec2::ONE].map(|offset| self.height(cell + offset));
        Some(
            first + (middle - first) * within.max_element() + (far - middle) * within.min_element(),
        )
    }

    /// Where a place is in the one lightmap that covers the whole terrain.
    pub fn lightmap_uv(&self, place: Vec2) -> Vec2 {
        (place / self.extent() + 0.5).clamp(Vec2::ZERO, Vec2::ONE)
    }

    /// Whether the cell to the north-east of a sample has been cut out.
    pub fn is_hole(&self, cell: IVec2) -> bool {
        self.shaped().holes.get(cell) != 0
    }

    /// The two triangles of the cell to the north-east of a sample.
    pub fn triangles_of(&self, cell: IVec2) -> [[Vec3; 3]; 2] {
        HALVES.map(|half| half.map(|offset| self.point(cell + offset)))
    }

    /// The first triangle that a ray meets from above, and the distance to it.
    pub fn hit(&self, ray: Ray) -> Option<([Vec3; 3], f32)> {
        self.first_hit(ray, |cell| !self.is_hole(cell))
    }

    /// The first point that a ray meets from above, as if the terrain had no holes.
    pub fn hit_through_holes(&self, ray: Ray) -> Option<Vec3> {
        self.first_hit(ray, |_| true)
            .map(|(_, distance)| ray.at(distance))
    }

    /// Walks the cells under a ray in order.
    fn first_hit(&self, ray: Ray, counts: impl Fn(IVec2) -> bool) -> Option<([Vec3; 3], f32)> {
        let (spacing, last) = (self.setup().spacing, self.area().end - 2);
        let bounds = self.bounds().expanded(Vec3::Z * spacing);
        // Starting at the box keeps the precision that a distant eye would cost.
        let entry = ray.hit_aabb(bounds)?;
        let ray = Ray {
            origin: ray.at(entry),
            ..ray
        };
        let (start, speed) = (
            self.in_samples(ray.origin.xy()),
            ray.direction.xy() / spacing,
        );
        let step = ivec2(
            if speed.x < 0.0 { -1 } else { 1 },
            if speed.y < 0.0 { -1 } else { 1 },
        );
        let mut cell = start.floor().as_ivec2().clamp(IVec2::ZERO, last);
        while cell == cell.clamp(IVec2::ZERO, last) {
            let hits = self
                .triangles_of(cell)
                .map(|corners| Some((corners, hit_from_above(ray, corners)?)));
            if let Some((corners, distance)) = hits
                .into_iter()
                .flatten()
                .min_by(|a, b| a.1.total_cmp(&b.1))
                .filter(|_| counts(cell))
            {
                return Some((corners, entry + distance));
            }
            let gaps = ((cell + step.max(IVec2::ZERO)).as_vec2() - start)
                .abs()
                .max(Vec2::splat(1e-9));
            let leaving = gaps / speed.abs();
            if !(bounds.min.z..=bounds.max.z).contains(&ray.at(leaving.min_element()).z)
                && leaving.min_element() * ray.direction.length() > spacing
            {
                return None;
            }
            cell += step
                * if leaving.x < leaving.y {
                    IVec2::X
                } else {
                    IVec2::Y
                };
        }
        None
    }
}

/// The triangle counts as a little larger, so that no ray slips between two.
fn hit_from_above(ray: Ray, corners @ [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let centre = (a + b + c) / 3.0;
    let is_from_above = (b - a).cross(c - a).dot(ray.direction) < 0.0;
    ray.hit_triangle(corners.map(|corner| centre.lerp(corner, 1.01)))
        .filter(|_| is_from_above)
}
