//! A node's baked light, for the formats that can hold it.

use std::sync::Arc;

use glam::Vec2;
use maquette_geom::{Bitmap, Rect, TriMesh};
use maquette_scene::{Document, Drawable, Placed};

/// A mesh with lightmap coordinates, and where its light is.
pub struct Lightmapped<'a> {
    pub mesh: Arc<TriMesh>,
    pub page: &'a Arc<Bitmap>,
    pub page_number: usize,
    /// The texels that the coordinates are stretched over.
    pub area: Rect,
}

impl<'a> Lightmapped<'a> {
    /// `mesh` has the triangles that the node draws, though it may have other vertices.
    pub fn of(document: &'a Document, placed: &Placed, mesh: &Arc<TriMesh>) -> Option<Self> {
        let bake = document.bake()?;
        let drawn = placed.drawables().find_map(|drawable| match drawable {
            Drawable::Mesh { mesh, .. } => Some(mesh),
            _ => None,
        })?;
        let (lightmap, unwrapped) = bake.lightmap_of(&placed.address, drawn)?;
        let mesh = match bake.lightmap_of(&placed.address, mesh) {
            Some((_, mesh)) => mesh,
            None => Arc::new(with_corners_of(&unwrapped, mesh)?),
        };
        Some(Self {
            mesh,
            page: &bake.pages[lightmap.page],
            page_number: lightmap.page,
            area: bake.area_of(lightmap),
        })
    }
}

/// Gives each corner of a mesh the place that it has in another with the same triangles.
fn with_corners_of(unwrapped: &TriMesh, mesh: &TriMesh) -> Option<TriMesh> {
    let corners = unwrapped.triangles().as_flattened().iter();
    let uvs: Vec<Vec2> = corners
        .map(|&corner| unwrapped.lightmap_uvs()[corner as usize])
        .collect();
    let apart = (0..mesh.triangles().len() as u32)
        .map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner));
    mesh.unwrapped(mesh.triangles().as_flattened(), uvs, apart.collect())
}
