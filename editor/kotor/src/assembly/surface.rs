//! A level's own meshes, as the game is to draw them.

use glam::{Affine3A, Vec3};
use maquette_geom::{Alpha, Color, MeshError, Texture, TriMesh};
use maquette_scene::{Drawable, Slot};

use super::{Job, solids};
use crate::formats::Fault;

/// Triangles of one look, which are seen only from the front.
pub struct Surface {
    /// The node that they are of.
    pub slot: Slot,
    /// In the room's space.
    pub mesh: TriMesh,
    pub color: Color,
    pub texture: Texture,
}

impl Surface {
    /// The surfaces of some nodes, for a room at a position. The game draws one side of a triangle
    /// and the editor both, so the backs that can be seen come after, as surfaces of their own.
    pub fn all(job: &Job, parts: &[Slot], position: Vec3) -> Result<Vec<Self>, Fault> {
        let mut surfaces = Vec::new();
        for &slot in parts {
            let placed = &job.survey.graph[slot];
            for drawable in placed.drawables() {
                let bake = job
                    .bake
                    .as_ref()
                    .filter(|bake| bake.lightmaps.contains_key(&placed.address));
                let lit = bake.and_then(|bake| bake.light(&placed.address, drawable));
                if let Drawable::Mesh {
                    mesh,
                    world_from_local,
                    color,
                    texture,
                } = lit.as_ref().unwrap_or(drawable)
                {
                    let room_from_local = Affine3A::from_translation(-position) * *world_from_local;
                    surfaces.push(Self {
                        slot,
                        mesh: mesh.transformed(room_from_local).map_err(Fault::new)?,
                        color: *color,
                        texture: texture.clone().unwrap_or_else(Texture::blank),
                    });
                }
            }
        }
        // A solid may be made of several meshes, such as the sides of a wall and its top.
        let two_sided = surfaces
            .iter()
            .filter(|surface| !surface.mesh.is_one_sided());
        let (opaque, see_through): (Vec<_>, Vec<_>) =
            two_sided.partition(|surface| surface.is_opaque());
        let triangles = opaque
            .iter()
            .flat_map(|surface| surface.triangles(position));
        let hidden = solids::hidden_backs(&job.ground, &Vec::from_iter(triangles));
        let mut is_hidden = hidden.into_iter();
        let mut backs = Vec::new();
        for surface in opaque.into_iter().chain(see_through) {
            let mut seen = Vec::new();
            for (&[a, b, c], corners) in surface
                .mesh
                .triangles()
                .iter()
                .zip(surface.triangles(position))
            {
                if is_hidden.next() != Some(true) && !job.fronts.covers_back(corners) {
                    seen.push([a, c, b]);
                }
            }
            if !seen.is_empty() {
                backs.push(surface.back(seen).map_err(Fault::new)?);
            }
        }
        surfaces.extend(backs);
        Ok(surfaces)
    }

    /// Its triangles in the world's space, given where its room is.
    pub fn triangles(&self, position: Vec3) -> impl Iterator<Item = [Vec3; 3]> {
        (0..self.mesh.triangles().len())
            .map(move |triangle| self.corners(triangle).map(|corner| corner + position))
    }

    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.mesh.corners(triangle as u32)
    }

    /// Whether what is behind it shows through all of it.
    pub fn is_transparent(&self) -> bool {
        self.texture.sampling.alpha == Alpha::Blend || !self.color.is_opaque()
    }

    /// Whether nothing shows through it, not even by holes in its texture.
    fn is_opaque(&self) -> bool {
        let Texture {
            bitmap, sampling, ..
        } = &self.texture;
        let mut alphas = bitmap.rgba().iter().skip(3).step_by(4);
        !self.is_transparent() && alphas.all(|&alpha| sampling.alpha.apply(alpha) == u8::MAX)
    }

    /// The other side, given some of its triangles wound the other way.
    fn back(&self, triangles: Vec<[u32; 3]>) -> Result<Self, MeshError> {
        let mesh = TriMesh::new(
            self.mesh.positions().to_vec(),
            self.mesh.normals().iter().map(|&normal| -normal).collect(),
            self.mesh.uvs().to_vec(),
            triangles,
        )?;
        Ok(Self {
            mesh: mesh
                .with_colors(self.mesh.colors().to_vec())?
                .with_lightmap_uvs(self.mesh.lightmap_uvs().to_vec())?,
            texture: self.texture.clone(),
            ..*self
        })
    }
}
