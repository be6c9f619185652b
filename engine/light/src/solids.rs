//! Telling the places that nobody can see from those in the open.

use glam::{Vec3, Vec3A};

use crate::tracer::{Tracer, clearance};

/// A ray is followed through this many surfaces of single solids, and this many with the joints between two.
const MOST_CROSSINGS: u32 = 5;
const MOST_JOINTS: u32 = 64;

/// Whether a point is inside a solid, where rays go out through the backs of triangles. One ray may
/// fail to, since a solid often lacks the side that nobody sees.
pub fn is_buried(tracer: &Tracer, position: Vec3A, ways: &[Vec3A]) -> bool {
    let leaves_a_solid = |way: Vec3A| {
        // Solids overlap, so the ray may first have to pass through some that it is not in.
        let (mut origin, mut entered, mut crossings) = (position, 0, 0);
        for _ in 0..MOST_JOINTS {
            let Some((hit, _)) = tracer.cast(origin, way, f32::INFINITY) else {
                break;
            };
            // Where solids touch or end flush, it leaves or enters several at once.
            let beyond = hit.distance + 0.25 * clearance(origin);
            let [fronts, backs] = tracer.sides_met(origin, way, beyond);
            entered += fronts - backs;
            crossings += u32::from(fronts != backs);
            if entered < 0 || crossings == MOST_CROSSINGS {
                return entered < 0;
            }
            origin += way * beyond;
        }
        false
    };
    ways.iter()
        .filter(|&&way| !leaves_a_solid(way))
        .nth(1)
        .is_none()
}

/// Whether a point is behind the floor that parts it from a neighbour, with no room beneath it. That
/// is where the foot of anything is that has been sunk into a sheet of ground.
pub fn is_under_ground(tracer: &Tracer, point: Vec3, neighbour: Vec3) -> bool {
    let (origin, way) = (Vec3A::from(point), Vec3A::from(neighbour - point));
    let is_behind_floor = tracer
        .cast(origin, way, 1.0)
        .is_some_and(|(_, floor)| floor.normal.z > 0.5 && way.dot(floor.normal.into()) > 0.0);
    is_behind_floor
        && tracer
            .cast(origin, Vec3A::NEG_Z, f32::INFINITY)
            .is_none_or(|(hit, _)| hit.distance < way.length())
}
