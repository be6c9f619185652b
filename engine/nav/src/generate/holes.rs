//! Cutting each hole in a region open to its outline, which `rerecast` leaves undone.

use glam::I64Vec2;
use rerecast::{Contour, ContourSet};

pub(super) fn open(set: &mut ContourSet) {
    let is_hole = |contour: &Contour| sides(contour).map(|[a, b]| a.perp_dot(b)).sum::<i64>() > 0;
    let (mut holes, outlines): (Vec<_>, _) = set.contours.drain(..).partition(is_hole);
    set.contours = outlines;
    // The hole that is furthest left cannot be hidden from the outline by the others.
    holes.sort_by_key(|hole| std::cmp::Reverse(sides(hole).map(|[at, _]| at.x).min()));
    while let Some(hole) = holes.pop() {
        let is_same_region = |other: &Contour| other.region == hole.region;
        let Some(outline) = set.contours.iter_mut().find(|other| is_same_region(other)) else {
            continue;
        };
        let others = holes.iter().filter(|other| is_same_region(other));
        let walls = Vec::from_iter(others.chain([&hole, &*outline]).flat_map(sides));
        let mut cuts = Vec::from_iter(sides(outline).enumerate().flat_map(|(from, [a, _])| {
            sides(&hole)
                .enumerate()
                .map(move |(to, [b, _])| (from, to, [a, b]))
        }));
        cuts.sort_by_key(|(_, _, [a, b])| a.distance_squared(*b));
        let is_clear = |cut: [I64Vec2; 2]| {
            // The end of an earlier cut is in the outline twice, and only one of them faces the hole.
            walls.iter().filter(|wall| wall[0] == cut[0]).count() == 1
                && !walls
                    .iter()
                    .any(|&wall| parts(cut, wall) && parts(wall, cut))
        };
        let found = cuts.iter().find(|cut| is_clear(cut.2));
        if let Some(&(from, to, _)) = found.or(cuts.first()) {
            let round = hole.vertices[to..].iter().chain(&hole.vertices[..=to]);
            let detour =
                Vec::from_iter([&outline.vertices[from]].into_iter().chain(round).copied());
            outline.vertices.splice(from..from, detour);
        }
    }
}

fn sides(contour: &Contour) -> impl Iterator<Item = [I64Vec2; 2]> {
    let points = (contour.vertices.iter()).map(|(at, _)| I64Vec2::new(at.x.into(), at.z.into()));
    points.clone().zip(points.cycle().skip(1)).map(Into::into)
}

/// Whether a segment's ends are on opposite sides of a line.
fn parts([from, to]: [I64Vec2; 2], ends: [I64Vec2; 2]) -> bool {
    let [a, b] = ends.map(|end| (to - from).perp_dot(end - from).signum());
    a * b < 0
}
