//! One polygon, which may have holes.

use glam::{DVec3, Vec2, Vec3};
use manifold_rust::{linalg, polygon::triangulate};

use crate::corner::{Corner, Paint};

/// A polygon. Its paint is an affine function of the place on it.
#[derive(Clone, Debug)]
pub struct Face {
    /// The outline, anticlockwise from the front, and then the holes, clockwise.
    pub(crate) rings: Vec<Vec<Corner>>,
    /// Whether it is one triangle of a flat area that could not be made a polygon.
    pub(crate) is_loose: bool,
    /// A number of the caller's, which booleans pass on to what is left of the face.
    pub(crate) tag: usize,
}

/// Three corners of a face that are far apart, from which its paint at any point follows.
#[derive(Clone, Copy)]
pub(crate) struct Basis {
    origin: Vec3,
    paints: [Paint; 3],
    /// The gradients of the weights of the second and third corners.
    gradients: [Vec3; 2],
}

impl Face {
    pub(crate) fn new(outline: Vec<Corner>) -> Self {
        Self {
            rings: vec![outline],
            is_loose: false,
            tag: 0,
        }
    }

    /// Its vertices.
    pub fn vertices(&self) -> impl Iterator<Item = u32> {
        self.corners().map(|corner| corner.vertex)
    }

    /// The ends of each of its sides, with the face on their left.
    pub fn sides(&self) -> impl Iterator<Item = [u32; 2]> {
        self.side_corners().map(|ends| ends.map(|end| end.vertex))
    }

    /// The way that it faces, or zero if it has no area.
    pub fn normal(&self, positions: &[Vec3]) -> Vec3 {
        let area: DVec3 = self.rings.iter().map(|ring| area(ring, positions)).sum();
        area.normalize_or_zero().as_vec3()
    }

    /// The mean of its vertices.
    pub fn centre(&self, positions: &[Vec3]) -> Vec3 {
        let sum: Vec3 = self
            .vertices()
            .map(|vertex| positions[vertex as usize])
            .sum();
        sum / self.corners().count() as f32
    }

    pub(crate) fn corners(&self) -> impl Iterator<Item = &Corner> {
        self.rings.iter().flatten()
    }

    pub(crate) fn corners_mut(&mut self) -> impl Iterator<Item = &mut Corner> {
        self.rings.iter_mut().flatten()
    }

    pub(crate) fn side_corners(&self) -> impl Iterator<Item = [Corner; 2]> {
        self.rings
            .iter()
            .flat_map(|ring| with_neighbours(ring))
            .map(|[_, from, to]| [from, to])
    }

    pub(crate) fn is_shaded_flat(&self) -> bool {
        self.corners()
            .all(|corner| corner.paint.normal == Vec3::ZERO)
    }

    pub(crate) fn reverse(&mut self) {
        self.rings.iter_mut().for_each(|ring| ring.reverse());
    }

    pub(crate) fn basis(&self, positions: &[Vec3]) -> Basis {
        let first = self.rings[0][0];
        let offset =
            |corner: &Corner| positions[corner.vertex as usize] - positions[first.vertex as usize];
        let furthest = |measure: &dyn Fn(Vec3) -> f32| {
            *(self.rings[0].iter())
                .max_by(|a, b| measure(offset(a)).total_cmp(&measure(offset(b))))
                .unwrap_or(&first)
        };
        let second = furthest(&Vec3::length_squared);
        let third = furthest(&|way| way.cross(offset(&second)).length_squared());
        Basis::new([first, second, third], positions)
    }

    /// Triangles that use every side, even those in a straight line, so that no crack opens.
    pub(crate) fn triangles(&self, positions: &[Vec3]) -> Vec<[Corner; 3]> {
        let corners = Vec::from_iter(self.corners().copied());
        if let [a, b, c] = corners[..] {
            return vec![[a, b, c]];
        }
        let flatten = flattener(
            self.normal(positions),
            positions[corners[0].vertex as usize],
        );
        let place = |corner: &Corner| {
            let at = flatten(positions[corner.vertex as usize]).as_dvec2();
            linalg::Vec2::new(at.x, at.y)
        };
        let rings = Vec::from_iter(
            self.rings
                .iter()
                .map(|ring| Vec::from_iter(ring.iter().map(place))),
        );
        let reach = rings[0]
            .iter()
            .fold(0.0, |reach: f64, at| reach.max(at.x.hypot(at.y)));
        (triangulate(&rings, reach * 1e-6, false).into_iter())
            .map(|triangle| {
                [triangle.x, triangle.y, triangle.z].map(|index| corners[index as usize])
            })
            .collect()
    }

    /// Whether a point of its plane is inside it.
    pub(crate) fn contains(&self, positions: &[Vec3], point: Vec3) -> bool {
        let flatten = flattener(self.normal(positions), point);
        let crossings = self.sides().filter(|ends| {
            let [a, b] = ends.map(|end| flatten(positions[end as usize]));
            (a.y > 0.0) != (b.y > 0.0) && a.x - a.y * (b.x - a.x) / (b.y - a.y) > 0.0
        });
        crossings.count() % 2 == 1
    }
}

impl Basis {
    pub fn new(corners: [Corner; 3], positions: &[Vec3]) -> Self {
        let [a, b, c] = corners.map(|corner| positions[corner.vertex as usize].as_dvec3());
        let normal = (b - a).cross(c - a);
        let gradients = [(c - a).cross(normal), normal.cross(b - a)]
            .map(|across| (across / normal.length_squared()).as_vec3())
            .map(|gradient| {
                if gradient.is_finite() {
                    gradient
                } else {
                    Vec3::ZERO
                }
            });
        Self {
            origin: a.as_vec3(),
            paints: corners.map(|corner| corner.paint),
            gradients,
        }
    }

    /// The paint at a point, or at its shadow on the face's plane.
    pub fn paint_at(&self, point: Vec3) -> Paint {
        let [a, b, c] = self.paints;
        let [to_b, to_c] = self
            .gradients
            .map(|gradient| gradient.dot(point - self.origin));
        a.plus(a, b, to_b).plus(a, c, to_c)
    }

    pub fn corner(&self, positions: &[Vec3], vertex: u32) -> Corner {
        Corner {
            vertex,
            paint: self.paint_at(positions[vertex as usize]),
        }
    }

    /// The gradients of the first set's U and V.
    pub fn uv_gradients(&self) -> [Vec3; 2] {
        let [a, b, c] = self.paints.map(|paint| paint.uvs[0]);
        [0, 1].map(|axis| self.gradients[0] * (b - a)[axis] + self.gradients[1] * (c - a)[axis])
    }
}

/// Each item of a ring, between the one before it and the one after.
pub(crate) fn with_neighbours<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 3]> {
    (0..ring.len())
        .map(|index| [ring.len() - 1, 0, 1].map(|step| ring[(index + step) % ring.len()]))
}

/// A ring's area, times its normal.
pub(crate) fn area(ring: &[Corner], positions: &[Vec3]) -> DVec3 {
    let at = |corner: &Corner| positions[corner.vertex as usize].as_dvec3();
    let fan = ring
        .windows(2)
        .map(|ends| (at(&ends[0]) - at(&ring[0])).cross(at(&ends[1]) - at(&ring[0])));
    fan.sum::<DVec3>() * 0.5
}

/// The offset that moves a corner one unit in from both of its sides.
pub(crate) fn mitre([before, at, after]: [Vec3; 3], normal: Vec3) -> Vec3 {
    let [first, second] =
        [at - before, after - at].map(|way| normal.cross(way).normalize_or_zero());
    (first + second) / (1.0 + first.dot(second)).max(1e-2)
}

/// Gives points coordinates in a plane, in which its front's anticlockwise is positive.
fn flattener(normal: Vec3, origin: Vec3) -> impl Fn(Vec3) -> Vec2 {
    let normal = normal.normalize_or(Vec3::Z);
    let across = normal.any_orthonormal_vector();
    let up = normal.cross(across);
    move |point| Vec2::new((point - origin).dot(across), (point - origin).dot(up))
}
