//! Easing the faces that stand nearly upright, as a narrow one across a step does.

use glam::{Vec3, Vec3Swizzles};

use crate::{
    edit::draft::Draft,
    triangle::{centre, fraction_along, is_steep},
};

/// Spreads the rise of each steep face over its neighbours.
pub(super) fn steep_faces(draft: &mut Draft) {
    let faces = (0..draft.next_face()).filter_map(|index| draft.face(index));
    let mut steep = Vec::from_iter(faces.map(|face| face.corners));
    for _ in 0..2000 {
        steep.retain(|&corners| is_steep(draft.triangle(corners)));
        if steep.is_empty() {
            break;
        }
        let mut touched = Vec::new();
        for &corners in &steep {
            for (corner, rise) in corners.into_iter().zip(levelling(draft.triangle(corners))) {
                draft.vertices[corner as usize].z += 0.1 * rise;
                touched.extend(draft.round(corner).map(|(face, _)| face));
            }
        }
        touched.sort_unstable();
        touched.dedup();
        let faces = touched.into_iter().filter_map(|index| draft.face(index));
        steep = faces.map(|face| face.corners).collect();
    }
}

/// How far each corner of a steep triangle must rise for it to lie flat. One that runs up a walkable slope is
/// only rolled about its longest side, since levelling that side would lift it off the ground.
fn levelling(triangle: [Vec3; 3]) -> [f32; 3] {
    let opposite = |apex: usize| [1, 2].map(|step| triangle[(apex + step) % 3]);
    let run = |apex: usize| (opposite(apex)[0] - opposite(apex)[1]).xy().length();
    let apex = (1..3).fold(
        0,
        |best, next| if run(next) > run(best) { next } else { best },
    );
    let [from, to] = opposite(apex);
    if (to.z - from.z).abs() > 1.4 * run(apex) {
        return triangle.map(|corner| centre(triangle).z - corner.z);
    }
    let along = fraction_along(
        [from, to].map(|end| end.with_z(0.0)),
        triangle[apex].with_z(0.0),
    );
    let gap = triangle[apex].z - from.lerp(to, along).z;
    let mut rises = [gap / 3.0; 3];
    rises[apex] -= gap;
    rises
}
