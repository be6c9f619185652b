//! How a texture lies on a face.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3, Vec4, vec2};

use crate::{
    Face, Model,
    corner::{Corner, Paint},
};

/// How a picture lies on a face. By default it is upright, and one unit across.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Alignment {
    /// The place in the picture that lies over the model's origin.
    pub offset: Vec2,
    /// The width and height of one picture. A negative one mirrors it.
    pub size: Vec2,
    /// Anticlockwise, as seen from the front.
    pub rotation: f32,
}

impl Default for Alignment {
    fn default() -> Self {
        Self {
            offset: Vec2::ZERO,
            size: Vec2::ONE,
            rotation: 0.0,
        }
    }
}

impl Alignment {
    /// Whether its numbers are finite, and the picture has a size.
    pub fn is_valid(self) -> bool {
        self.offset.is_finite()
            && self.rotation.is_finite()
            && self.size.is_finite()
            && self.size.abs().min_element() >= 1e-6
    }

    fn uv(self, point: Vec3, normal: Vec3) -> Vec2 {
        let upright = Vec2::from_array(axes(normal).map(|axis| axis.dot(point)));
        Vec2::from_angle(self.rotation).rotate(upright) / self.size + self.offset
    }

    fn of(face: &Face, positions: &[Vec3]) -> Self {
        let (basis, [right, down]) = (face.basis(positions), axes(face.normal(positions)));
        let [u, v] = basis
            .uv_gradients()
            .map(|gradient| vec2(gradient.dot(right), gradient.dot(down)));
        let size = vec2(u.length(), v.length().copysign(u.perp_dot(v))).recip();
        let alignment = Self {
            offset: basis.paint_at(Vec3::ZERO).uvs[0],
            size,
            rotation: -u.to_angle(),
        };
        Some(alignment)
            .filter(|alignment| alignment.is_valid())
            .unwrap_or_default()
    }
}

impl Model {
    /// How the texture lies on a face.
    pub fn alignment(&self, face: u32) -> Alignment {
        Alignment::of(&self.faces[face as usize], &self.positions)
    }

    /// Changes how the texture lies on some faces. A face whose new alignment is not valid keeps its own.
    pub fn align(&mut self, faces: &BTreeSet<u32>, change: impl Fn(Alignment) -> Alignment) {
        self.channels.uvs = true;
        for &index in faces {
            let alignment = change(self.alignment(index));
            if alignment.is_valid() {
                lay(&mut self.faces[index as usize], &self.positions, alignment);
            }
        }
    }

    /// Lays one picture to a unit on every face, so that it lines up with that of another model
    /// whose origin is at `-origin` in this one's space.
    pub fn lay_textures(&mut self, origin: Vec3) {
        self.channels.uvs = true;
        for face in &mut self.faces {
            let offset = Alignment::default()
                .uv(origin, face.normal(&self.positions))
                .rem_euclid(Vec2::ONE);
            lay(
                face,
                &self.positions,
                Alignment {
                    offset,
                    ..Alignment::default()
                },
            );
        }
    }

    /// Adds a face that is shaded flat, and whose texture has the size of another face's. Each
    /// corner keeps its colour.
    pub(crate) fn add_face_like(&mut self, outline: Vec<Corner>, like: Alignment) -> u32 {
        let mut face = Face::new(outline);
        face.corners_mut()
            .for_each(|corner| corner.paint.normal = Vec3::ZERO);
        lay(
            &mut face,
            &self.positions,
            Alignment {
                size: like.size.abs(),
                ..Alignment::default()
            },
        );
        self.faces.push(face);
        self.faces.len() as u32 - 1
    }
}

/// The coordinates that a mesh which has none is drawn with.
pub(crate) fn box_uv(at: Vec3, normal: Vec3) -> Vec2 {
    match normal.abs().max_position() {
        0 => vec2(at.y * normal.x.signum(), -at.z),
        1 => vec2(-at.x * normal.y.signum(), -at.z),
        _ => vec2(at.x, -at.y * normal.z.signum()),
    }
}

fn lay(face: &mut Face, positions: &[Vec3], alignment: Alignment) {
    let normal = face.normal(positions);
    let ([right, down], turn) = (axes(normal), Vec2::from_angle(alignment.rotation));
    let sides = alignment.size.signum();
    let tangent: Vec4 = ((right * turn.x - down * turn.y) * sides.x).extend(sides.x * sides.y);
    for corner in face.corners_mut() {
        corner.paint = Paint {
            tangent,
            ..corner.paint
        };
        corner.paint.uvs[0] = alignment.uv(positions[corner.vertex as usize], normal);
    }
}

/// The ways to the right and down in an upright picture on a face. On a floor, up is +Y.
fn axes(normal: Vec3) -> [Vec3; 2] {
    let right = match normal.z.abs() > 0.999 {
        true => Vec3::X.reject_from_normalized(normal),
        false => Vec3::Z.cross(normal),
    };
    let right = right.normalize_or(Vec3::X);
    [right, right.cross(normal)]
}
