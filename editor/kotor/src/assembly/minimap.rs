//! A new area's map and loading picture, drawn from its walkmeshes.

use glam::{UVec2, Vec2, Vec3, vec2};
use maquette_geom::{Aabb, Bitmap, Color};

use super::{Job, Packer};
use crate::formats::{Datum, ResType, Struct, write_tga};

const SIZE: UVec2 = UVec2::new(512, 256);
/// The part of the picture that the game shows, of which map points are fractions.
const SHOWN: Vec2 = vec2(435.0, 256.0);
/// In metres.
const MARGIN: f32 = 5.0;
/// The background, the floor and its edge.
const MAP_COLORS: [Color; 3] = [Color::BLACK, Color::rgb(0x1C4F8C), Color::rgb(0x8FD0FF)];
const LOADING_COLORS: [Color; 3] = [
    Color::rgb(0x0A1020),
    Color::rgb(0x16294A),
    Color::rgb(0x3F6CB0),
];

pub fn draw(job: &Job, packer: &mut Packer, module: &str, are: &mut Struct) {
    let walkable = job.survey.floors().flat_map(|mesh| {
        mesh.faces
            .iter()
            .filter(|face| face.is_walkable)
            .map(|face| mesh.triangle(face))
    });
    let triangles = Vec::from_iter(walkable);
    if triangles.is_empty() {
        return;
    }
    let bounds =
        Aabb::from_points(triangles.iter().flatten().copied()).expanded(Vec3::splat(MARGIN));
    let extent = bounds.size().truncate();
    let scale = (SHOWN / extent).min_element();
    let top_left = vec2(0.0, (SHOWN.y - extent.y * scale) * 0.5);
    // North is -Y, so the greatest X is on the left.
    let pixel = |at: Vec3| top_left + vec2(bounds.max.x - at.x, at.y - bounds.min.y) * scale;

    let width = SIZE.x as usize;
    let mut is_floor = vec![false; SIZE.element_product() as usize];
    for [a, b, c] in triangles.iter().map(|corners| corners.map(pixel)) {
        let (low, high) = (
            a.min(b).min(c).as_uvec2(),
            a.max(b).max(c).as_uvec2().min(SIZE - 1),
        );
        for at in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| UVec2::new(x, y))) {
            let sides = Vec3::from(
                [(a, b), (b, c), (c, a)]
                    .map(|(from, to)| (to - from).perp_dot(at.as_vec2() + 0.5 - from)),
            );
            is_floor[at.y as usize * width + at.x as usize] |=
                sides.min_element() >= 0.0 || sides.max_element() <= 0.0;
        }
    }
    let is_inner = |at: usize| {
        [
            at.wrapping_sub(1),
            at + 1,
            at.wrapping_sub(width),
            at + width,
        ]
        .iter()
        .all(|&near| is_floor.get(near) == Some(&true))
    };
    let shades = Vec::from_iter((0..is_floor.len()).map(|at| {
        if is_floor[at] {
            2 - usize::from(is_inner(at))
        } else {
            0
        }
    }));
    for (name, colors) in [
        (format!("lbl_map{}", job.area.name), MAP_COLORS),
        (format!("load_{module}"), LOADING_COLORS),
    ] {
        if name.len() <= crate::formats::ResName::LONGEST {
            let rgba = Vec::from_iter(shades.iter().map(|&shade| colors[shade].0)).into_flattened();
            packer.add(
                ResType::TGA.named(&name),
                write_tga(&Bitmap::new(SIZE, rgba).expect("it has all its pixels")),
            );
        }
    }
    let corners = [
        bounds.min.with_x(bounds.max.x),
        bounds.max.with_x(bounds.min.x),
    ];
    if let Some(Datum::Struct(map)) = are.get_mut("Map") {
        map.set("NorthAxis", Datum::I32(1));
        for (number, corner) in (1..).zip(corners) {
            for (kind, point) in [("World", corner.truncate()), ("Map", pixel(corner) / SHOWN)] {
                map.set(&format!("{kind}Pt{number}X"), Datum::F32(point.x));
                map.set(&format!("{kind}Pt{number}Y"), Datum::F32(point.y));
            }
        }
    }
}
