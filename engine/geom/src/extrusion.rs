//! Solids under flat paths.

use glam::{Vec2, Vec3};
use lyon_tessellation::{self as lyon, BuffersBuilder, VertexBuffers};

use crate::{
    PathGeometry, TriMesh,
    lattice::{self, Ring},
    path::{from_lyon, to_lyon},
};

impl PathGeometry {
    /// A closed solid under the path's silhouette, from Z = 0 to Z = −`depth`. Returns `None`
    /// if that has no volume.
    pub fn extrude(&self, depth: f32) -> Option<TriMesh> {
        if !depth.is_normal() {
            return None;
        }
        let tolerance = self.bounds().size().max_element() * 5e-4;
        let rings = Self::silhouette(std::slice::from_ref(self), tolerance).concat();
        let mut prism = Prism {
            top: (-depth).max(0.0),
            bottom: (-depth).min(0.0),
            ..Prism::default()
        };
        prism.add_caps(&rings, tolerance)?;
        for ring in &rings {
            prism.add_wall(ring, tolerance);
        }
        TriMesh::new(prism.positions, prism.normals, Vec::new(), prism.triangles).ok()
    }
}

#[derive(Default)]
struct Prism {
    top: f32,
    bottom: f32,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Prism {
    fn add_caps(&mut self, rings: &[Ring], tolerance: f32) -> Option<()> {
        let cap = triangulate(rings, tolerance)?;
        for (height, normal) in [(self.top, Vec3::Z), (self.bottom, Vec3::NEG_Z)] {
            let first = self.positions.len() as u32;
            self.positions
                .extend(cap.vertices.iter().map(|at| at.extend(height)));
            self.normals.resize(self.positions.len(), normal);
            // lyon's triangles are clockwise when Y is up.
            let order = if normal.z > 0.0 { [0, 2, 1] } else { [0, 1, 2] };
            let triangles = cap.indices.chunks(3);
            self.triangles
                .extend(triangles.map(|corners| order.map(|at| first + corners[at])));
        }
        Some(())
    }

    fn add_wall(&mut self, ring: &[Vec2], tolerance: f32) {
        let sides = Vec::from_iter(lattice::edges(ring).map(|(from, to)| to - from));
        for (index, (from, to)) in lattice::edges(ring).enumerate() {
            let side = |step: usize| sides[(index + step) % sides.len()];
            let first = self.positions.len() as u32;
            for (at, neighbour) in [(from, side(sides.len() - 1)), (to, side(1))] {
                let normal = wall_normal(side(0), neighbour, tolerance).extend(0.0);
                self.positions
                    .extend([at.extend(self.top), at.extend(self.bottom)]);
                self.normals.extend([normal; 2]);
            }
            self.triangles
                .extend([[0, 1, 3], [0, 3, 2]].map(|corners| corners.map(|c| first + c)));
        }
    }
}

/// The outward normal of a side, at the end where it meets a neighbour.
fn wall_normal(side: Vec2, neighbour: Vec2, tolerance: f32) -> Vec2 {
    // A chord strays from its arc by an eighth of its length times the turn. Where that is far
    // over the tolerance, the turn is a corner, however shallow, and not a flattened curve.
    let turn = side.angle_to(neighbour).abs();
    let stray = side.length().min(neighbour.length()) * turn / 8.0;
    let is_curve = turn < 40_f32.to_radians() && stray < 2.0 * tolerance;
    // Summing weights the sides by length, which keeps a flat wall flat beside a rounded corner.
    let tangent = if is_curve { side + neighbour } else { side };
    -tangent.perp().normalize_or_zero()
}

/// Triangles on the very corners of the rings, so that the caps meet the walls without a crack.
fn triangulate(rings: &[Ring], tolerance: f32) -> Option<VertexBuffers<Vec2, u32>> {
    // lyon's epsilons suit pixels, and scaling by a power of two rounds nothing.
    let scale = (-tolerance.log2()).ceil().exp2();
    let mut path = lyon::path::Path::builder();
    for ring in rings {
        let points = Vec::from_iter(ring.iter().map(|&corner| to_lyon(corner * scale)));
        if !points.iter().all(|point| point.is_finite()) {
            return None;
        }
        path.add_polygon(lyon::path::Polygon {
            points: &points,
            closed: true,
        });
    }
    let mut cap = VertexBuffers::new();
    let mut out = BuffersBuilder::new(&mut cap, |vertex: lyon::FillVertex| {
        from_lyon(vertex.position()) / scale
    });
    let options = lyon::FillOptions::tolerance(1e-3);
    lyon::FillTessellator::new()
        .tessellate_path(&path.build(), &options, &mut out)
        .ok()?;
    (!cap.indices.is_empty()).then_some(cap)
}

#[cfg(test)]
mod tests {
    use std::{collections::HashMap, f32::consts::PI};

    use super::*;
    use crate::{FillRule, Path, Pen};

    fn filled(path: Path) -> PathGeometry {
        PathGeometry {
            path,
            fill: Some(FillRule::NonZero),
            stroke: None,
        }
    }

    #[track_caller]
    fn check(geometry: &PathGeometry, depth: f32, area: f32) {
        let mesh = geometry.extrude(depth).unwrap();
        let mut volume = 0.0;
        let mut crossings = HashMap::new();
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.map(|index| mesh.positions()[index as usize]);
            volume += a.dot(b.cross(c)) / 6.0;
            assert!(
                (b - a)
                    .cross(c - a)
                    .dot(mesh.normals()[triangle[0] as usize])
                    >= 0.0
            );
            for edge in [[a, b], [b, c], [c, a]] {
                let [from, to] = edge.map(|at| (at + 0.0).to_array().map(f32::to_bits));
                *crossings.entry((from, to)).or_insert(0) += 1;
                *crossings.entry((to, from)).or_insert(0) -= 1;
            }
        }
        assert!(crossings.values().all(|&count| count == 0), "it is open");
        assert!(
            (volume / (area * depth.abs()) - 1.0).abs() < 0.005,
            "{volume}"
        );
        assert_eq!(mesh.bounds().min.z + mesh.bounds().max.z, -depth);
    }

    #[test]
    fn a_solid_is_closed_and_faces_out() {
        let hoop = PathGeometry {
            path: Path::ellipse(Vec2::splat(2.0)),
            fill: None,
            stroke: Some(Pen::round(0.2)),
        };
        for depth in [0.3, -0.3] {
            check(
                &filled(Path::rounded_rectangle(Vec2::ONE, Vec2::ZERO)),
                depth,
                1.0,
            );
            check(&filled(Path::ellipse(Vec2::splat(0.02))), depth, PI * 1e-4);
            check(&hoop, depth, PI * 0.4);
        }
    }

    #[test]
    fn curves_are_smooth_and_even_shallow_corners_are_hard() {
        let wall_normals = |path| {
            let mesh = filled(path).extrude(1.0).unwrap();
            let vertices = mesh.positions().iter().zip(mesh.normals());
            let walls = vertices.filter(|(at, normal)| normal.z == 0.0 && at.z == 0.0);
            Vec::from_iter(walls.map(|(_, normal)| *normal))
        };
        let round = wall_normals(Path::ellipse(Vec2::ONE));
        assert!(round[1..].chunks_exact(2).all(|pair| pair[0] == pair[1]));
        let corners = (0..16).map(|step| Vec2::from_angle(step as f32 * PI / 8.0));
        let faceted = wall_normals(Path::polygon(corners));
        assert_eq!(faceted.len(), 32);
        assert!(faceted.chunks(2).all(|side| side[0] == side[1]));
    }

    #[test]
    fn no_volume_makes_no_solid() {
        assert!(filled(Path::ellipse(Vec2::ONE)).extrude(0.0).is_none());
        assert!(filled(Path::default()).extrude(1.0).is_none());
        assert!(
            filled(Path::polyline([Vec2::ZERO, Vec2::X]))
                .extrude(1.0)
                .is_none()
        );
    }
}
