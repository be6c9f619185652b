//! Static collision for scenery.
//!
//! Godot's physics takes a body that is scaled evenly, but not one that is stretched or mirrored. So
//! any such stretch is baked into the shape, and the body gets the inverse of it.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec3};
use maquette_geom::{Solid, Transform, TriMesh};
use maquette_scene::{Drawable, Kind, Mesh, MeshSource, Slot, Terrain};
use rustc_hash::FxHashSet;

use super::Builder;
use crate::{
    godot::{
        context::MeshUse,
        resources::{Properties, Ref, Resources},
        syntax,
        tree::Index,
    },
    notes::Notes,
    piece,
};

/// How far axes may be from square, or from equally long, and still count as that.
const SLACK: f32 = 1e-4;

impl Builder<'_> {
    /// Meshes and thick shapes collide. A hidden one has a shape that is switched off.
    pub(super) fn add_collision(&mut self, slot: Slot, node: Index, stretch: Mat3) {
        let placed = &self.graph[slot];
        let Some((mesh, solid)) = self
            .solid_of(slot)
            .filter(|_| stretch.inverse().is_finite())
        else {
            return;
        };
        let purpose = MeshUse::Collision(stretch.to_cols_array().map(f32::to_bits));
        let name = format!("{} shape", placed.node.name);
        let shape = (self.context).of_mesh(&mesh, purpose, |resources| {
            shape(&name, &mesh, solid, stretch, resources)
        });
        // Godot's editor warns of a body whose own scale is uneven, so a node above it takes that.
        let is_uneven = !is_even(placed.node.transform.scale.abs());
        let unscaled = is_uneven.then(|| self.tree.add_helper(node, "Unscaled", "Node3D"));
        let body = (self.tree).add_helper(unscaled.unwrap_or(node), "Body", "StaticBody3D");
        self.set_transform(
            unscaled.unwrap_or(body),
            Affine3A::from_mat3(stretch.inverse()),
        );
        let holder = self.tree.add_helper(body, "Shape", "CollisionShape3D");
        self.tree.set(holder, "shape", shape);
        (self.tree).set_unless_usual(holder, "disabled", (!placed.visible).to_string());
    }

    /// A node's triangles in its own space, and the primitive that they are, if any.
    fn solid_of(&self, slot: Slot) -> Option<(Arc<TriMesh>, Option<Solid>)> {
        let placed = &self.graph[slot];
        match (&placed.node.kind, &placed.drawable) {
            _ if !self.has_content(slot)
                || placed.node.fields.contains_key(Terrain::WATER_FIELD) =>
            {
                None
            }
            (Kind::Mesh(Mesh { source, .. }), Some(Drawable::Mesh { mesh, .. })) => match *source {
                MeshSource::Solid(solid) => Some((solid.mesh().clone(), Some(solid))),
                _ => (!mesh.triangles().is_empty()).then(|| (mesh.clone(), None)),
            },
            (Kind::Shape(_), _) if placed.solid.is_some() => {
                let piece = piece::pieces(self.document, placed, &mut Notes::default()).pop()?;
                Some((
                    Arc::new(piece.mesh.transformed(piece.node_from_mesh).ok()?),
                    None,
                ))
            }
            _ => None,
        }
    }
}

/// The stretch of a node, given its parent's. The rest of its transform in the world only moves it,
/// turns it and scales it evenly.
///
/// It is not taken from the matrix in the world, whose noise would make each instance of a prefab differ.
pub fn stretch_under(parent: Mat3, transform: Transform) -> Mat3 {
    let matrix = parent * Mat3::from(transform.to_affine().matrix3);
    let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    let [x, y, z] = axes.map(Vec3::normalize_or_zero);
    if [x.dot(y), y.dot(z), z.dot(x)]
        .iter()
        .any(|it| it.abs() > SLACK)
    {
        return matrix;
    }
    let six_digits = |length: f32| format!("{length:.5e}").parse().unwrap_or(length);
    let lengths = Vec3::from(axes.map(|axis| six_digits(axis.length())));
    let scale = if is_even(lengths) { Vec3::ONE } else { lengths };
    Mat3::from_diagonal(scale * Vec3::new(x.cross(y).dot(z).signum(), 1.0, 1.0))
}

fn is_even(scale: Vec3) -> bool {
    scale.max_element() <= scale.min_element() * (1.0 + SLACK)
}

fn shape(
    name: &str,
    mesh: &TriMesh,
    solid: Option<Solid>,
    stretch: Mat3,
    resources: &mut Resources,
) -> Ref {
    let scale = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
    let is_square = stretch == Mat3::from_diagonal(scale);
    let (class, key, value) = match solid {
        Some(Solid::Cube) if is_square => ("BoxShape3D", "size", syntax::size3(scale.abs())),
        Some(Solid::Sphere) if is_square && scale.abs() == Vec3::ONE => {
            ("SphereShape3D", "radius", syntax::float(0.5))
        }
        Some(Solid::Cube | Solid::Cylinder | Solid::Cone | Solid::Ramp) => {
            let mut seen = FxHashSet::default();
            let is_new = |at: &&Vec3| seen.insert((**at * 1e4).round().as_ivec3());
            let corners = mesh.positions().iter().filter(is_new);
            let points = syntax::points3(corners.map(|&at| stretch * at));
            ("ConvexPolygonShape3D", "points", points)
        }
        _ => {
            let clockwise = |&[a, b, c]: &[u32; 3]| match stretch.determinant() < 0.0 {
                true => [a, b, c],
                false => [a, c, b],
            };
            let corners = mesh.triangles().iter().flat_map(clockwise);
            let points = corners.map(|corner| stretch * mesh.positions()[corner as usize]);
            ("ConcavePolygonShape3D", "data", syntax::points3(points))
        }
    };
    let mut properties = Properties::default().with(key, value);
    if key == "data" && !mesh.is_one_sided() {
        properties.set("backface_collision", "true");
    }
    resources.text(name, class, properties)
}
