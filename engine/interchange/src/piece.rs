//! What a node shows, as triangles, which is what the formats for models hold.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine3A, Mat3, Vec3};
use maquette_geom::{
    Bitmap, Color, FillRule, MapKind, PathGeometry, Sampling, Tessellation, TriMesh,
};
use maquette_scene::{
    Document, Drawable, Kind, Linked, Material, Mesh, Paint, Placed, Resource, Shape,
};

use crate::notes::Notes;

/// How far a shape's triangles may stray from its curves, as a fraction of its size.
const TOLERANCE: f32 = 1e-3;

pub const TOO_LARGE: &str = "Objects too large to measure were left out";

/// Triangles that are all of one material. A skinned mesh is as its bones have bent it.
pub struct Piece<'a> {
    pub mesh: Arc<TriMesh>,
    pub world_from_mesh: Affine3A,
    pub node_from_mesh: Affine3A,
    pub surface: Surface<'a>,
}

pub struct Surface<'a> {
    pub name: String,
    /// With the node's tint and the opacity that it inherits.
    pub color: Color,
    pub texture: Option<&'a Linked<Bitmap>>,
    pub sampling: Sampling,
    pub emission: Color,
    /// What it has besides, if it is a mesh's.
    pub material: Option<&'a Material>,
    /// The pictures of the material's maps other than the colour map.
    pub maps: BTreeMap<MapKind, &'a Linked<Bitmap>>,
}

/// Whether or not the node is visible. Every piece has triangles, lines or points.
pub fn pieces<'a>(document: &'a Document, placed: &Placed, notes: &mut Notes) -> Vec<Piece<'a>> {
    let mut pieces = match (&placed.node.kind, &placed.drawable) {
        (Kind::Shape(_), _) if placed.node.is_clip() => Vec::new(),
        (Kind::Shape(shape), _) => of_shape(placed, shape, notes),
        (Kind::Mesh(mesh), _) => Vec::from_iter(of_mesh(document, placed, mesh, notes)),
        (Kind::Instance(_), Some(_)) => {
            notes.add_for(
                "Linked files that could not be read were left out",
                &placed.node,
            );
            Vec::new()
        }
        _ => Vec::new(),
    };
    pieces.retain(|piece| !piece.mesh.triangles().is_empty() || piece.mesh.has_strokes());
    pieces
}

/// The geometry of a node that is a mesh, as no material, morph target or bone has changed it.
pub fn at_rest<'a>(document: &'a Document, placed: &Placed) -> Option<&'a Arc<TriMesh>> {
    match placed.node.kind {
        Kind::Mesh(mesh) => document.triangles(&placed.address, mesh.source),
        _ => None,
    }
}

impl Surface<'_> {
    pub fn coloured(color: Color) -> Self {
        Self {
            name: color.to_string().replace('#', "Colour_"),
            color,
            texture: None,
            sampling: Sampling::default(),
            emission: Color::BLACK,
            material: None,
            maps: BTreeMap::new(),
        }
    }
}

fn of_mesh<'a>(
    document: &'a Document,
    placed: &Placed,
    kind: &Mesh,
    notes: &mut Notes,
) -> Option<Piece<'a>> {
    let Some(Drawable::Mesh {
        mesh,
        world_from_local,
        color,
        ..
    }) = &placed.drawable
    else {
        return None;
    };
    let resource = |id| document.resource_for(&placed.address, id);
    let mut surface = Surface::coloured(*color);
    if let Some(Resource::Material(material)) = kind.material.and_then(resource) {
        surface.name.clone_from(&material.name);
        (surface.emission, surface.material) = (material.emission, Some(material));
        for (&kind, map) in &material.further_maps {
            match resource(map.image) {
                _ if kind == MapKind::Environment => {
                    notes.add_for("Environment maps were left out", &placed.node)
                }
                Some(Resource::Image(image)) => _ = surface.maps.insert(kind, image),
                _ => {}
            }
        }
        if material.lightmap.is_some() {
            notes.add_for("Lightmaps were left out", &placed.node);
        }
        if let Some(Resource::Image(image)) = material.texture.and_then(resource) {
            (surface.texture, surface.sampling) = (Some(image), material.sampling);
        }
    }
    Some(Piece {
        mesh: mesh.clone(),
        world_from_mesh: *world_from_local,
        node_from_mesh: match *world_from_local == placed.world_from_node {
            true => Affine3A::IDENTITY,
            false => placed.world_from_node.inverse() * *world_from_local,
        },
        surface,
    })
}

fn of_shape(placed: &Placed, shape: &Shape, notes: &mut Notes) -> Vec<Piece<'static>> {
    let node = &*placed.node;
    if shape
        .gradient_of(Paint::Fill)
        .or(shape.gradient_of(Paint::Stroke))
        .is_some()
    {
        notes.add_for("Gradients became their average colour", node);
    }
    let Some(Drawable::Path {
        geometry,
        world_from_local,
        stretch,
        stroke,
        ..
    }) = &placed.drawable
    else {
        return Vec::new();
    };
    // This is built from its parts, not from the matrices in the world, so that copies of a shape
    // in different places give the very same numbers.
    let piece = |mesh, height_scale, color| Piece {
        mesh,
        world_from_mesh: *world_from_local,
        node_from_mesh: Affine3A::from_mat3_translation(
            Mat3::from_mat2(stretch.inverse())
                * Mat3::from_diagonal(Vec3::ONE.with_z(height_scale)),
            Vec3::Z * shape.thickness,
        ),
        surface: Surface::coloured(color),
    };
    let fill = shape.flat_fill().map(|fill| fill.faded(placed.opacity));
    if let Some(Drawable::Mesh { mesh, color, .. }) = &placed.solid {
        notes.add_for("Thick shapes became solids of one colour", node);
        let depth = -2.0 * mesh.bounds().centre().z;
        return vec![piece(
            mesh.clone(),
            shape.thickness / depth,
            fill.unwrap_or(*color),
        )];
    }
    notes.add_for("Shapes became triangles, with no drawing order", node);
    let tolerance = geometry.bounds().size().max_element() * TOLERANCE;
    let outline = match shape.dash.as_ref().zip(geometry.stroke) {
        Some((dash, pen)) => PathGeometry {
            path: geometry.path.stroke_outline(pen, Some(dash)),
            fill: Some(FillRule::NonZero),
            stroke: None,
        }
        .tessellate_fill(tolerance),
        None => geometry.tessellate_stroke(tolerance),
    };
    let mut layers = [
        (
            geometry.tessellate_fill(tolerance),
            fill.unwrap_or_default(),
        ),
        (outline, *stroke),
    ];
    if shape.stroke_behind {
        layers.reverse();
    }
    let mut pieces = Vec::new();
    for (flat, color) in layers {
        match lay(&flat) {
            Some(mesh) => pieces.push(piece(Arc::new(mesh), 1.0, color)),
            None => notes.add_for(TOO_LARGE, node),
        }
    }
    pieces
}

/// Flat triangles as a mesh, all facing +Z.
fn lay(flat: &Tessellation) -> Option<TriMesh> {
    let upwards = |&[a, b, c]: &[u32; 3]| {
        let [p, q, r] = [a, b, c].map(|index| flat.vertices[index as usize]);
        if (q - p).perp_dot(r - p) < 0.0 {
            [a, c, b]
        } else {
            [a, b, c]
        }
    };
    let positions = flat.vertices.iter().map(|at| at.extend(0.0)).collect();
    let triangles = flat.indices.as_chunks().0.iter().map(upwards).collect();
    TriMesh::new(positions, Vec::new(), Vec::new(), triangles).ok()
}
