//! A new area's map and loading picture, drawn from its walkmeshes.

use glam::{UVec2, Vec2, Vec3, vec2};
use maquette_geom::{Aabb, Bitmap, Color};

use super::{Job, Packer, Purpose};
use crate::{
    formats::{Datum, Game, Lyt, ResType, Struct, write_tga},
    survey::Place,
};

const SIZE: UVec2 = UVec2::new(512, 256);
/// In metres.
const MARGIN: f32 = 5.0;
/// The background, the floor and its edge.
const MAP_COLORS: [Color; 3] = [Color::BLACK, Color::rgb(0x1C4F8C), Color::rgb(0x8FD0FF)];
const LOADING_COLORS: [Color; 3] = [
    Color::rgb(0x0A1020),
    Color::rgb(0x16294A),
    Color::rgb(0x3F6CB0),
];

/// Draws a module's map again if its floors have changed, unless the map is somebody's artwork.
pub fn refresh(job: &Job, packer: &mut Packer, module: &str, are: &mut Struct) {
    let places = &job.survey.places;
    let rooms = job
        .area
        .layout
        .rooms
        .iter()
        .filter(|room| room.model != Lyt::GAP);
    let is_changed = places.iter().any(Place::has_new_floor) || places.len() < rooms.count();
    if !is_changed || are.inner("Map").is_none() {
        return;
    }
    let picture = job
        .library
        .without_overrides()
        .picture(&format!("lbl_map{}", job.area.name));
    let is_drawn_here = picture.is_some_and(|picture| {
        let mut texels = picture.bitmap.rgba().as_chunks().0.iter();
        texels.all(|&texel| MAP_COLORS.contains(&Color(texel)))
    });
    if is_drawn_here {
        draw(job, packer, module, are);
    } else if job.purpose == Purpose::Build {
        packer.warn(
            "the floors have changed, and the minimap is still the one that came with the area",
        );
    }
}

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
    let shown = shown(job.game);
    let extent = bounds.size().truncate();
    let scale = (shown / extent).min_element();
    let top_left = vec2(0.0, (shown.y - extent.y * scale) * 0.5);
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
            let tga = write_tga(&Bitmap::new(SIZE, rgba).expect("it has all its pixels"));
            let name = ResType::TGA.named(&name);
            if job.area.are.is_none() {
                packer.add(name, tga);
            } else if colors == MAP_COLORS {
                packer.replace(name, tga);
            }
        }
    }
    let corners = [
        bounds.min.with_x(bounds.max.x),
        bounds.max.with_x(bounds.min.x),
    ];
    if let Some(Datum::Struct(map)) = are.get_mut("Map") {
        map.set("NorthAxis", Datum::I32(1));
        for (number, corner) in (1..).zip(corners) {
            for (kind, point) in [("World", corner.truncate()), ("Map", pixel(corner) / shown)] {
                map.set(&format!("{kind}Pt{number}X"), Datum::F32(point.x));
                map.set(&format!("{kind}Pt{number}Y"), Datum::F32(point.y));
            }
        }
    }
}

/// Keeps the map of a module from the other game in step with its picture, which comes along.
pub fn convert(job: &Job, packer: &mut Packer, are: &mut Struct) {
    let source = if job.game == Game::K1 {
        Game::K2
    } else {
        Game::K1
    };
    if let Some(Datum::Struct(map)) = are.get_mut("Map") {
        for label in ["MapPt1X", "MapPt2X"] {
            let pixels = map.float(label) * shown(source).x;
            map.set(label, Datum::F32(pixels / shown(job.game).x));
        }
    }
    let picture = job
        .library
        .without_overrides()
        .picture(&format!("lbl_map{}", job.area.name));
    for file in picture.iter().flat_map(|picture| &picture.files) {
        packer.add(file.name.clone(), file.bytes.clone());
    }
}

/// The part of the picture that a game shows, in pixels, of which map points are fractions.
fn shown(game: Game) -> Vec2 {
    match game {
        Game::K1 => vec2(440.0, 256.0),
        Game::K2 => SIZE.as_vec2(),
    }
}
