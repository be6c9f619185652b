//! What the eyes are shown.

use glam::{Vec2, Vec3, vec2};
use maquette_geom::{Bitmap, Rect};
use maquette_render::Renderer;

use crate::wearer::{Wearer, cube_level};

/// The box around the pixels of an area that are not the colour of its corner.
fn ink(picture: &Bitmap, area: Rect) -> Rect {
    let color = |at: Vec2| {
        picture.rgba().as_chunks::<4>().0[at.y as usize * picture.size().x as usize + at.x as usize]
    };
    let size = area.size().as_uvec2();
    let pixels = (0..size.y)
        .flat_map(|y| (0..size.x).map(move |x| area.min + vec2(x as f32, y as f32) + 0.5));
    Rect::from_points(pixels.filter(|&at| color(at) != color(area.min)))
}

#[test]
fn each_eye_sees_the_cube_where_its_own_frustum_puts_it() {
    let mut app = cube_level();
    app.command("view.toggle_grid");
    let mut user = Wearer::with_renderer(app, Some(Renderer::headless().unwrap()));
    user.hands = [None; 2];
    user.stage_from_head *=
        glam::Affine3A::from_rotation_z(0.3) * glam::Affine3A::from_translation(Vec3::NEG_Z);
    user.frame();
    let picture = user.headset.picture().unwrap();
    for (eye, pixels) in user.headset.layers().unwrap().eyes {
        let expected = Rect::from_points(user.app.bounds("Cube").corners().map(|corner| {
            let seen = eye.stage_from_eye.inverse().transform_point3(corner);
            let share = (seen.truncate() / -seen.z - eye.slopes.min) / eye.slopes.size();
            pixels.min + vec2(share.x, 1.0 - share.y) * pixels.size()
        }));
        let found = ink(&picture, pixels);
        assert!(
            found.min.abs_diff_eq(expected.min, 2.0) && found.max.abs_diff_eq(expected.max, 2.0),
            "{found:?} is not {expected:?}"
        );
    }
}
