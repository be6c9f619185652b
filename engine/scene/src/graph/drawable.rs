//! What a node looks like, with its resources looked up.

use std::{
    hash::{Hash, Hasher},
    sync::{Arc, LazyLock, Weak},
};

use glam::{Affine2, Affine3A, Mat2, Mat3, UVec2, Vec3, vec2};
use maquette_geom::{
    Aabb, Bitmap, Color, Ink, Knot, Path, PathGeometry, Pattern, Solid, Texture, TriMesh,
};
use maquette_terrain::Landscape;
use rustc_hash::{FxHashMap, FxHasher};

use super::{Placed, TileSprites};
use crate::{
    Artwork, Class, Document, GradientKind, Kind, Node, Outline, Picture, Reference, Resource,
    ResourceId, Shape,
};

/// Something to draw and to pick. Its colours include the opacity that its node inherits.
#[derive(Clone, Debug, PartialEq)]
pub enum Drawable {
    /// The path already has its size in the world, since a stroke must not stretch with its
    /// outline. So `world_from_local` only rotates and translates.
    Path {
        /// The area that it covers.
        geometry: Arc<PathGeometry>,
        /// Where it stands.
        world_from_local: Affine3A,
        /// The scale and shear that the outline has been given already.
        stretch: Mat2,
        /// Multiplies the pattern.
        fill: Color,
        /// A gradient or a picture for its inside.
        pattern: Option<Arc<Pattern>>,
        /// The colour of its outline.
        stroke: Color,
    },
    /// Triangles.
    Mesh {
        /// The geometry, which other nodes may share.
        mesh: Arc<TriMesh>,
        /// Where it stands.
        world_from_local: Affine3A,
        /// Multiplies the texture.
        color: Color,
        /// The picture on it.
        texture: Option<Texture>,
    },
    /// A height field, which each view draws in the detail that it needs.
    Terrain {
        /// Its shape and its looks.
        landscape: Arc<Landscape>,
        /// Where it stands.
        world_from_local: Affine3A,
        /// Multiplies its paints.
        color: Color,
    },
    /// Its local space is in pixels, with Y down.
    Sprites {
        /// The sprites.
        tile_sprites: Arc<TileSprites>,
        /// Where they stand.
        world_from_local: Affine3A,
        /// Their tint.
        color: Color,
    },
}

/// Gives equal paths one `Arc`, so that they are tessellated and stored once.
#[derive(Debug, Default)]
pub(super) struct Paths {
    by_hash: FxHashMap<u64, Weak<PathGeometry>>,
    sweep_at: usize,
}

impl Drawable {
    /// A box around this in another space.
    pub fn bounds_in(&self, space_from_world: Affine3A) -> Aabb {
        match self {
            Self::Path {
                geometry,
                world_from_local,
                ..
            } => {
                // Measuring the turned curves is much tighter than turning their box.
                let space_from_local = space_from_world * *world_from_local;
                let rows = Mat3::from(space_from_local.matrix3).transpose();
                let measure = |first: Vec3, second: Vec3| {
                    let onto = Mat2::from_cols(first.truncate(), second.truncate()).transpose();
                    geometry.path.transformed(Affine2::from_mat2(onto)).bounds()
                };
                let flat = measure(rows.x_axis, rows.y_axis);
                if flat.min.x > flat.max.x {
                    return Aabb::EMPTY;
                }
                let is_level = rows.z_axis.truncate() == glam::Vec2::ZERO;
                let height = if is_level {
                    Default::default()
                } else {
                    measure(rows.z_axis, Vec3::ZERO)
                };
                let reach =
                    Vec3::from_array([0, 1, 2].map(|axis| rows.col(axis).truncate().length()));
                let origin = Vec3::from(space_from_local.translation);
                Aabb {
                    min: origin + flat.min.extend(height.min.x),
                    max: origin + flat.max.extend(height.max.x),
                }
                .expanded(reach * geometry.stroke.map_or(0.0, |pen| pen.width * 0.5))
            }
            Self::Mesh {
                mesh,
                world_from_local,
                ..
            } => mesh
                .bounds()
                .transformed(space_from_world * *world_from_local),
            Self::Terrain {
                landscape,
                world_from_local,
                ..
            } => landscape
                .field
                .bounds()
                .transformed(space_from_world * *world_from_local),
            Self::Sprites { tile_sprites, .. } if tile_sprites.bounds().is_empty() => Aabb::EMPTY,
            Self::Sprites {
                tile_sprites,
                world_from_local,
                ..
            } => {
                Aabb::flat(tile_sprites.bounds()).transformed(space_from_world * *world_from_local)
            }
        }
    }

    /// A mesh's vertices, or the corners of a path's box, in the world.
    pub(super) fn hull(&self, is_exact: bool) -> impl Iterator<Item = Vec3> {
        let (vertices, corners) = match self {
            Self::Mesh {
                mesh,
                world_from_local,
                ..
            } if is_exact => (
                Some(
                    mesh.positions()
                        .iter()
                        .map(|&at| world_from_local.transform_point3(at)),
                ),
                None,
            ),
            _ => (None, Some(self.bounds_in(Affine3A::IDENTITY))),
        };
        let corners = corners
            .filter(|bounds| !bounds.is_empty())
            .map(Aabb::corners);
        vertices
            .into_iter()
            .flatten()
            .chain(corners.into_iter().flatten())
    }

    pub(super) fn vertex_count(&self) -> usize {
        match self {
            Self::Mesh { mesh, .. } => mesh.positions().len(),
            Self::Path { .. } | Self::Sprites { .. } | Self::Terrain { .. } => 0,
        }
    }

    /// `before` is the node that the present `placed.form` was derived from.
    pub(super) fn derive(
        document: &Document,
        placed: &Placed,
        before: &Node,
        paths: &mut Paths,
    ) -> Option<Self> {
        if !placed.world_from_node.is_finite() {
            return None;
        }
        match &placed.node.kind {
            Kind::Group | Kind::Anchor(_) | Kind::Joint(_) | Kind::Walkmesh(_) => None,
            Kind::Reference(reference) => Self::of_reference(document, placed, reference, paths),
            &Kind::Picture(Picture { image, size, .. }) => {
                Self::of_reference(document, placed, &Reference { image, size }, paths)
            }
            Kind::Artwork(artwork) => Self::of_artwork(placed, artwork, paths),
            Kind::Shape(shape) if placed.node.compositing.clips => {
                Self::of_shape(placed, &unpainted(shape), before, paths)
            }
            Kind::Shape(shape) => Self::of_shape(placed, shape, before, paths),
            Kind::Mesh(mesh) => Some(Self::of_mesh(document, placed, mesh)),
            Kind::Tiles(layer) => Some(Self::of_layer(document, placed, layer, before)),
            Kind::Terrain(terrain) => Some(Self::of_terrain(document, placed, terrain)),
            Kind::Sprite(tile) => Self::of_tile(document, placed, *tile),
            Kind::Entity(_) if placed.node.fields.contains_key(Class::OWN_MODEL) => None,
            Kind::Entity(_) => Self::of_entity(
                document.file_of(&placed.address.holder())?,
                placed.node.class().unwrap_or(&UNKNOWN_CLASS),
                &placed.node,
                placed.world_from_node,
                placed.opacity,
            ),
            Kind::Instance(_) => document
                .file_at(placed.address.ids())
                .is_none()
                .then(|| Self::placeholder(placed)),
        }
    }

    /// The solid under this path. `placed` still has its previous drawables, whose mesh is kept if
    /// only its place has changed.
    pub(super) fn solid_under(&self, placed: &Placed) -> Option<Self> {
        let (
            Self::Path {
                geometry,
                world_from_local,
                ..
            },
            Kind::Shape(shape),
        ) = (self, &placed.node.kind)
        else {
            return None;
        };
        if shape.thickness == 0.0 || placed.node.compositing.clips {
            return None;
        }
        let depth = rounded(
            shape.thickness * placed.world_from_node.z_axis.dot(world_from_local.z_axis),
            shape.thickness,
        );
        let mesh = match (&placed.drawable, &placed.solid) {
            (Some(Self::Path { geometry: old, .. }), Some(Self::Mesh { mesh, .. }))
                if Arc::ptr_eq(old, geometry) && mesh.bounds().centre().z == depth * -0.5 =>
            {
                mesh.clone()
            }
            _ => Arc::new(geometry.extrude(depth)?),
        };
        let color = shape
            .flat_fill()
            .or(shape.flat_stroke())?
            .faded(placed.opacity);
        Some(Self::Mesh {
            mesh,
            world_from_local: *world_from_local,
            color,
            texture: None,
        })
    }

    fn of_shape(placed: &Placed, shape: &Shape, before: &Node, paths: &mut Paths) -> Option<Self> {
        let world_from_top =
            placed.world_from_node * Affine3A::from_translation(Vec3::Z * shape.thickness);
        let (stretch, world_from_local) = split_stretch(world_from_top)?;
        let geometry = match &placed.drawable {
            Some(Self::Path {
                geometry,
                stretch: old,
                ..
            }) if *old == stretch
                && before.kind == placed.node.kind
                && before.compositing.clips == placed.node.compositing.clips =>
            {
                geometry.clone()
            }
            _ => paths.intern(shape.geometry(stretch)),
        };
        let paint = |color: Option<Color>| color.unwrap_or_default().faded(placed.opacity);
        let pattern = shape
            .gradient
            .as_ref()
            .filter(|_| shape.fill.is_some())
            .map(|gradient| {
                let local_from_gradient =
                    Affine2::from_mat2(stretch) * gradient.shape_from_gradient;
                let ink = match gradient.kind {
                    GradientKind::Linear => Ink::Linear(gradient.ramp.clone()),
                    GradientKind::Radial => Ink::Radial(gradient.ramp.clone()),
                };
                Arc::new(Pattern {
                    ink,
                    pattern_from_local: local_from_gradient.inverse(),
                })
            });
        let fill = paint(if pattern.is_some() {
            Some(Color::WHITE)
        } else {
            shape.fill
        });
        Some(Self::Path {
            geometry,
            world_from_local,
            stretch,
            fill,
            pattern,
            stroke: paint(shape.flat_stroke()),
        })
    }

    /// A clear card. It takes an SVG renderer to show the artwork itself.
    fn of_artwork(placed: &Placed, artwork: &Artwork, paths: &mut Paths) -> Option<Self> {
        let (stretch, world_from_local) = split_stretch(placed.world_from_node)?;
        let card = Shape {
            stroke: None,
            ..Shape::new(Path::polygon(artwork.bounds.corners()).into())
        };
        Some(Self::Path {
            geometry: paths.intern(card.geometry(stretch)),
            world_from_local,
            stretch,
            fill: Color::TRANSPARENT,
            pattern: None,
            stroke: Color::TRANSPARENT,
        })
    }

    fn of_reference(
        document: &Document,
        placed: &Placed,
        reference: &Reference,
        paths: &mut Paths,
    ) -> Option<Self> {
        let (stretch, world_from_local) = split_stretch(placed.world_from_node)?;
        let card = Shape {
            stroke: None,
            ..Shape::new(Outline::Rectangle {
                size: reference.size,
                corner_radius: 0.0,
            })
        };
        let downwards = reference.size * vec2(1.0, -1.0);
        let local_from_picture = Affine2::from_mat2(stretch)
            * Affine2::from_scale_angle_translation(downwards, 0.0, downwards * -0.5);
        let ink = Ink::Picture(picture(document, placed, reference.image));
        Some(Self::Path {
            geometry: paths.intern(card.geometry(stretch)),
            world_from_local,
            stretch,
            fill: Color::WHITE.faded(placed.opacity),
            pattern: Some(Arc::new(Pattern {
                ink,
                pattern_from_local: local_from_picture.inverse(),
            })),
            stroke: Color::TRANSPARENT,
        })
    }

    /// Stands in for something missing, so that it can still be seen and picked.
    pub(super) fn placeholder(placed: &Placed) -> Self {
        Self::Mesh {
            mesh: Solid::Cube.mesh().clone(),
            world_from_local: placed.world_from_node,
            color: Color::WHITE.faded(placed.opacity),
            texture: Some(CHECKERBOARD.clone().into()),
        }
    }
}

impl Paths {
    fn intern(&mut self, geometry: PathGeometry) -> Arc<PathGeometry> {
        let mut hasher = FxHasher::default();
        for point in geometry.path.knots().flat_map(Knot::points) {
            point.to_array().map(f32::to_bits).hash(&mut hasher);
        }
        (
            geometry.fill,
            geometry
                .stroke
                .map(|pen| (pen.width.to_bits(), pen.cap, pen.join)),
        )
            .hash(&mut hasher);
        let known = self.by_hash.entry(hasher.finish()).or_default();
        if let Some(known) = known.upgrade().filter(|known| **known == geometry) {
            return known;
        }
        let geometry = Arc::new(geometry);
        *known = Arc::downgrade(&geometry);
        if self.by_hash.len() > self.sweep_at {
            self.by_hash.retain(|_, known| known.strong_count() > 0);
            self.sweep_at = 2 * self.by_hash.len() + 64;
        }
        geometry
    }
}

pub(super) fn picture(document: &Document, placed: &Placed, id: ResourceId) -> Arc<Bitmap> {
    match document.resource_for(&placed.address, id) {
        Some(Resource::Image(image)) => image.content.as_ref().unwrap_or(&CHECKERBOARD).clone(),
        _ => CHECKERBOARD.clone(),
    }
}

/// A clip is picked by its outline, so that a click inside it reaches what it shows.
fn unpainted(shape: &Shape) -> Shape {
    Shape {
        fill: None,
        stroke: None,
        ..Shape::new(shape.outline.clone())
    }
}

/// Splits what a matrix does to the XY plane into a stretch within it and a rigid move.
pub fn split_stretch(matrix: Affine3A) -> Option<(Mat2, Affine3A)> {
    let (x, y) = (Vec3::from(matrix.x_axis), Vec3::from(matrix.y_axis));
    let along = x.try_normalize()?;
    let across = y.reject_from_normalized(along).try_normalize()?;
    // Rounding hides the noise that a rotation leaves in these lengths, so that turning a shape
    // keeps its path. The rigid part takes up the small difference.
    let height = y.dot(across);
    let stretch = Mat2::from_cols(
        vec2(rounded(x.length(), x.length()), 0.0),
        vec2(rounded(y.dot(along), y.length()), rounded(height, height)),
    );
    let mut rigid = Mat3::from_cols(x, y, Vec3::ZERO) * Mat3::from_mat2(stretch.inverse());
    rigid.z_axis = along.cross(across);
    rigid.is_finite().then(|| {
        (
            stretch,
            Affine3A::from_mat3_translation(rigid, matrix.translation.into()),
        )
    })
}

/// To about one part in 16,000 of `scale`.
fn rounded(value: f32, scale: f32) -> f32 {
    let grain = (scale.log2().round() - 14.0).exp2();
    (value / grain).round() * grain + 0.0
}

/// Gives an entity whose class is missing a plain marker, so that it can still be seen and picked.
static UNKNOWN_CLASS: LazyLock<Class> = LazyLock::new(Class::default);

static CHECKERBOARD: LazyLock<Arc<Bitmap>> = LazyLock::new(|| {
    let squares = [Color::rgb(0xE85FC8), Color::rgb(0x3A3342)];
    let pixels = (0..64 * 64).flat_map(|pixel| squares[(pixel / 16 + pixel / 64 / 16) % 2].0);
    Arc::new(
        Bitmap::new(UVec2::splat(64), pixels.collect()).expect("there are 64 rows of 64 pixels"),
    )
});
