//! The game's environment maps and bump maps, as the pictures that a material takes.

use glam::{IVec2, UVec2, Vec2, Vec3, uvec2, vec2};
use maquette_geom::{Bitmap, Color, Sky};

/// An equirectangular picture of the six faces of a cube map, or of one picture of a mirrored ball.
pub fn panorama(first: &Bitmap, further_faces: &[Bitmap]) -> Option<Bitmap> {
    let faces = Vec::from_iter([first].into_iter().chain(further_faces));
    let size = uvec2(2, 1) * (2 * first.size().x).min(256);
    painted(size, |pixel| {
        let way = Sky::direction_at((pixel.as_vec2() + 0.5) / size.as_vec2());
        let (face, place) = match faces[..] {
            [_, _, _, _, _, _] => on_cube(way),
            // The ball is seen from above.
            _ => (0, (way + Vec3::Z).normalize_or(Vec3::X).truncate()),
        };
        // The game counts rows from the bottom.
        let place = (vec2(place.x, -place.y) * 0.5 + 0.5) * faces[face].size().as_vec2();
        texel(faces[face], place.as_uvec2().min(faces[face].size() - 1))
    })
}

/// The normals of a bump map whose grey levels are heights. `None` if it holds normals already.
pub fn normals_of_heights(bumps: &Bitmap) -> Option<Bitmap> {
    /// How far white stands out from black, in texels.
    const HEIGHT: f32 = 4.0;
    let is_grey =
        |&[red, green, blue, _]: &[u8; 4]| red.abs_diff(green) < 16 && green.abs_diff(blue) < 16;
    if !bumps.rgba().as_chunks().0.iter().all(is_grey) {
        return None;
    }
    let height = |at: IVec2| {
        texel(bumps, at.rem_euclid(bumps.size().as_ivec2()).as_uvec2())
            .to_unit()
            .y
            * HEIGHT
    };
    painted(bumps.size(), |pixel| {
        let slope =
            |way: IVec2| (height(pixel.as_ivec2() + way) - height(pixel.as_ivec2() - way)) / 2.0;
        let normal = Vec3::new(-slope(IVec2::X), slope(IVec2::Y), 1.0).normalize();
        Color::from_unit((normal * 0.5 + 0.5).extend(1.0))
    })
}

/// The face that a direction meets, and the place on that from -1 to 1, as OpenGL has them.
fn on_cube(way: Vec3) -> (usize, Vec2) {
    let axis = way.abs().max_position();
    let (sign, Vec3 { x, y, z }) = (way[axis].signum(), way);
    let place = [vec2(-z * sign, -y), vec2(x, z * sign), vec2(x * sign, -y)][axis];
    (2 * axis + usize::from(sign < 0.0), place / way[axis].abs())
}

fn texel(bitmap: &Bitmap, at: UVec2) -> Color {
    Color(bitmap.rgba().as_chunks().0[(at.y * bitmap.size().x + at.x) as usize])
}

fn painted(size: UVec2, color: impl Fn(UVec2) -> Color) -> Option<Bitmap> {
    let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)));
    Bitmap::new(size, pixels.flat_map(|pixel| color(pixel).0).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_face_of_a_cube_is_seen_along_its_axis() {
        let faces = Vec::from_iter(
            (0..6).map(|face| painted(UVec2::splat(8), |_| Color::rgb(face)).unwrap()),
        );
        let panorama = panorama(&faces[0], &faces[1..]).unwrap();
        for (face, way) in (0..).zip([
            Vec3::X,
            Vec3::NEG_X,
            Vec3::Y,
            Vec3::NEG_Y,
            Vec3::Z,
            Vec3::NEG_Z,
        ]) {
            let pixel = (Sky::place_of(way) * panorama.size().as_vec2()).as_uvec2();
            assert_eq!(
                texel(&panorama, pixel.min(panorama.size() - 1)),
                Color::rgb(face)
            );
        }
    }

    #[test]
    fn ground_that_rises_to_the_right_and_down_faces_left_and_up() {
        let heights = painted(UVec2::splat(4), |at| Color([(at.x + at.y) as u8 * 30; 4])).unwrap();
        let normals = normals_of_heights(&heights).unwrap();
        let Color([red, green, ..]) = texel(&normals, UVec2::ONE);
        assert!(red < 100 && green > 155);
        assert_eq!(normals_of_heights(&normals), None);
    }
}
