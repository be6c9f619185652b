//! Paths and slides, within a mesh and across rooms.

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::*;
use crate::{Path, Selection, edit};

#[track_caller]
fn path(level: &Level, from: Vec3, to: Vec3) -> Option<Path> {
    let path = level.path(level.locate(from).unwrap(), level.locate(to).unwrap())?;
    for pair in path.points.windows(2) {
        for point in (0..5).map(|step| pair[0].lerp(pair[1], step as f32 / 4.0)) {
            assert!(
                level.nearest(point).unwrap().point.distance(point) < 2e-3,
                "{point} is off the mesh"
            );
        }
    }
    Some(path)
}

/// The slow twin: Dijkstra's algorithm over every pair of points that see each other on a grid.
fn by_sight(is_open: &dyn Fn(i32, i32) -> bool, size: i32, from: Vec2, to: Vec2) -> f32 {
    let closed = Vec::from_iter(
        (0..size * size)
            .map(|at| (at % size, at / size))
            .filter(|&(x, y)| !is_open(x, y)),
    );
    let sees = |a: Vec2, b: Vec2| {
        closed.iter().all(|&(x, y)| {
            let low = vec2(x as f32, y as f32);
            let [near, far] = [low + 1e-4, low + 1.0 - 1e-4].map(|corner| (corner - a) / (b - a));
            near.min(far).max_element().max(0.0) > near.max(far).min_element().min(1.0)
        })
    };
    let corners = closed.iter().flat_map(|&(x, y)| {
        [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(i, j)| vec2((x + i) as f32, (y + j) as f32))
    });
    let mut left = Vec::from_iter(corners.chain([to]).map(|at| (at, f32::INFINITY)));
    let (mut here, mut cost) = (from, 0.0);
    while here != to {
        for (there, best) in &mut left {
            if cost + here.distance(*there) < *best && sees(here, *there) {
                *best = cost + here.distance(*there);
            }
        }
        left.sort_by(|a, b| b.1.total_cmp(&a.1));
        (here, cost) = left.pop().unwrap();
    }
    cost
}

#[test]
fn paths_among_pillars_are_as_short_as_any_line_of_sight_allows() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let pillars =
            Vec::from_iter((0..81).map(|at| at % 9 % 2 == 1 && at / 9 % 2 == 1 && rng.u8(..4) > 0));
        let is_open = |x: i32, y: i32| !pillars[(y * 9 + x) as usize];
        let mut mesh = grid_where(9, 9, |x, y| is_open(x as i32, y as i32));
        if seed % 2 == 1 {
            mesh = edit::simplify(&mesh, &Selection::none(crate::Element::Face), 0.0)
                .unwrap()
                .0;
        }
        let level = alone(&mesh);
        for trial in 0..20 {
            // Half the ends are on vertices and edges, where the most can go wrong.
            let mut coordinate = || {
                if trial % 2 == 0 {
                    rng.f32() * 9.0
                } else {
                    rng.u8(..=18) as f32 * 0.5
                }
            };
            let [from, to] = [(); 2].map(|()| {
                level
                    .nearest(vec3(coordinate(), coordinate(), 0.0))
                    .unwrap()
                    .point
            });
            assert_near(
                path(&level, from, to).unwrap().length,
                by_sight(&is_open, 9, from.truncate(), to.truncate()),
            );
        }
    }
}

/// A floor, a ramp that rises from its end, and an upper floor that comes back over the first.
fn two_storeys() -> Walkmesh {
    let ground = [[0., 0., 0.], [4., 0., 0.], [4., 2., 0.], [0., 2., 0.]];
    let landing = [
        [8., 0., 3.],
        [8., 2., 3.],
        [10., 0., 3.],
        [10., 4., 3.],
        [8., 4., 3.],
    ];
    let upper = [
        [4., 4., 3.],
        [4., 3., 3.],
        [0., 4., 3.],
        [0., 0., 3.],
        [3., 0., 3.],
    ];
    let faces = [
        [0, 1, 2],
        [0, 2, 3],
        [1, 4, 5],
        [1, 5, 2],
        [4, 6, 5],
        [6, 7, 5],
        [5, 7, 8],
        [5, 8, 10],
        [8, 9, 10],
        [10, 9, 11],
        [10, 11, 12],
        [10, 12, 13],
    ];
    mesh(&[&ground[..], &landing, &upper].concat(), &faces)
}

#[test]
fn stacked_floors_are_told_apart_and_joined_by_their_ramp() {
    let level = alone(&two_storeys());
    assert_eq!(level.under(vec3(1.0, 1.0, 2.9)).unwrap().point.z, 0.0);
    assert_eq!(level.under(vec3(1.0, 1.0, 9.0)).unwrap().point.z, 3.0);
    let points = path(&level, vec3(1.0, 1.0, 0.0), vec3(1.0, 1.0, 3.0))
        .unwrap()
        .points;
    assert_eq!(
        (points.len(), points[1].x, points[2]),
        (5, 4.0, vec3(8.0, 2.0, 3.0))
    );
}

#[test]
fn an_upright_riser_is_climbed() {
    let vertices = [
        [0., 0., 0.],
        [1., 0., 0.],
        [1., 1., 0.],
        [0., 1., 0.],
        [1., 0., 0.2],
        [1., 1., 0.2],
        [2., 0., 0.2],
        [2., 1., 0.2],
    ];
    let level = alone(&mesh(
        &vertices,
        &[
            [0, 1, 2],
            [0, 2, 3],
            [1, 4, 5],
            [1, 5, 2],
            [4, 6, 7],
            [4, 7, 5],
        ],
    ));
    assert_near(
        path(&level, vec3(0.5, 0.3, 0.0), vec3(1.5, 0.3, 0.2))
            .unwrap()
            .length,
        1.2,
    );
    let slid = level.slide(level.locate(vec3(0.5, 0.3, 0.0)).unwrap(), Vec2::X);
    assert_near(slid.point.distance(vec3(1.5, 0.3, 0.2)), 0.0);
}

#[test]
fn rooms_connect_where_any_stretch_of_their_edges_meets() {
    let mirrored = Transform {
        scale: vec3(-1.0, 1.0, 1.0),
        ..at(4.005, 0.5, 0.0)
    };
    let square = || Kind::Walkmesh(grid(2, 2));
    let document = rooms([
        (square(), at(0.0, 0.0, 0.0)),
        (square(), mirrored),
        (square(), at(4.1, 0.0, 0.0)),
    ]);
    let (level, ids) = (level_of(&document), document.rooms());
    assert_eq!(
        Vec::from_iter(level.islands().iter().map(|island| island.faces.len())),
        [16, 8]
    );
    assert_eq!(
        path(&level, vec3(1.0, 0.1, 0.0), vec3(3.0, 0.6, 0.0))
            .unwrap()
            .points
            .len(),
        3
    );
    assert_eq!(path(&level, Vec3::ZERO, vec3(5.0, 1.0, 0.0)), None);

    // It slides up the first room's wall, through the doorway, and into the far corner.
    let start = level.locate(vec3(1.9, 0.1, 0.0)).unwrap();
    let end = level.slide(start, vec2(9.0, 6.0));
    assert_eq!((start.room, end.room), (Some(ids[0]), Some(ids[1])));
    assert_near(end.point.distance(vec3(4.005, 2.5, 0.0)), 0.0);
    assert_eq!(level.slide(start, Vec2::NAN), start);
}
