//! Giving each part of a scene its own place in the pages of an atlas.

use std::{cmp::Reverse, sync::Arc};

use glam::{UVec2, Vec3, uvec2};
use maquette_scene::{Bake, Lightmap, Progress, Unwrap};
use rustc_hash::FxHashMap;

use crate::{BakeError, Part, Scene, parallel, tracer::facing, unwrap::unwrap};

/// The side of the largest page.
pub const PAGE_SIDE: u32 = 2048;
/// The most texels of all the lightmaps together. A bake needs about 200 bytes for each.
const MOST_TEXELS: f64 = 16e6;
/// The spare texels around each lightmap, for coordinates that run right to its edge.
pub const MARGIN: u32 = 1;
/// The side of the largest lightmap.
pub const LARGEST: u32 = PAGE_SIDE - 2 * MARGIN;

/// Where the light of a scene's parts goes.
#[derive(Default)]
pub struct Atlas {
    pub unwraps: Vec<Arc<Unwrap>>,
    /// The lightmap of each part that has one.
    pub lightmaps: Vec<Option<Lightmap>>,
    pub pages: Vec<UVec2>,
    /// What the user should know, as sentences.
    pub notes: Vec<String>,
}

impl Atlas {
    pub fn of(scene: &Scene, threads: usize, progress: &Progress) -> Result<Self, BakeError> {
        let mut atlas = Self::default();
        let areas = atlas.measure(scene)?;
        let texels = scene
            .parts
            .iter()
            .zip(&areas)
            .map(|(part, &area)| area * f64::from(scene.density * part.scale).powi(2));
        let texels = Vec::from_iter(texels);
        if texels.iter().sum::<f64>() > MOST_TEXELS {
            return Err(too_large(scene, texels.iter().sum()));
        }

        // Copies of a mesh that are about the same size share their coordinates.
        let (mut distinct, mut numbers) = (Vec::new(), FxHashMap::default());
        let choices = Vec::from_iter(scene.parts.iter().zip(areas).map(|(part, area)| {
            let stretch = stretch_of(part);
            let key = (
                Arc::as_ptr(&part.mesh),
                stretch.extend(part.scale).to_array().map(f32::to_bits),
            );
            (area > 0.0).then(|| {
                *numbers.entry(key).or_insert_with(|| {
                    distinct.push((part, stretch));
                    distinct.len() - 1
                })
            })
        }));
        let unwraps = parallel::map(threads, &distinct, |&(part, stretch)| {
            (!progress.is_cancelled())
                .then(|| unwrap(&part.mesh, stretch, scene.density * part.scale))?
        });
        progress.report(0.0)?;
        for ((part, _), unwrap) in distinct.iter().zip(unwraps) {
            let (unwrap, density) =
                unwrap.ok_or_else(|| BakeError::TooManyCharts(part.name.clone()))?;
            if density < 0.9 * scene.density * part.scale {
                atlas.notes.push(format!("“{}” has only {density:.2} texels to the metre, since a lightmap must fit on one page", part.name));
            }
            atlas.unwraps.push(Arc::new(unwrap));
        }

        let sizes = Vec::from_iter(
            choices
                .iter()
                .flatten()
                .map(|&unwrap| atlas.unwraps[unwrap].size + 2 * MARGIN),
        );
        if texels_in(&sizes) > MOST_TEXELS {
            return Err(too_large(scene, texels_in(&sizes)));
        }
        let (places, pages) = paginate(&sizes, PAGE_SIDE);
        let mut places = places.into_iter();
        atlas.pages = pages;
        let lightmap = |unwrap: Option<usize>| {
            let (unwrap, (page, corner)) = (unwrap?, places.next()?);
            Some(Lightmap {
                unwrap,
                page,
                corner: corner + MARGIN,
            })
        };
        atlas.lightmaps = choices.into_iter().map(lightmap).collect();
        Ok(atlas)
    }

    /// That of a bake of the same parts.
    pub fn of_bake(scene: &Scene, bake: &Bake) -> Self {
        Self {
            unwraps: bake.unwraps.clone(),
            lightmaps: scene
                .parts
                .iter()
                .map(|part| bake.lightmaps.get(&part.address).copied())
                .collect(),
            pages: bake.pages.iter().map(|page| page.size()).collect(),
            notes: Vec::new(),
        }
    }

    /// How a part lies in its lightmap, if it has one.
    pub fn unwrap_of(&self, part: usize) -> Option<&Unwrap> {
        Some(&self.unwraps[self.lightmaps[part]?.unwrap])
    }

    /// The area of each part that is to have a lightmap. Degenerate triangles are noted.
    fn measure(&mut self, scene: &Scene) -> Result<Vec<f64>, BakeError> {
        let (mut degenerate, mut first) = (0, None);
        let areas = Vec::from_iter(scene.parts.iter().map(|part| {
            let mut sum = 0.0;
            for triangle in (0..part.mesh.triangles().len() as u32).filter(|_| part.scale > 0.0) {
                match facing(
                    part.mesh
                        .corners(triangle)
                        .map(|at| part.world_from_local.transform_point3(at)),
                    1.0,
                ) {
                    Some((_, area)) => sum += f64::from(area),
                    None => (degenerate, first) = (degenerate + 1, first.or(Some(&part.name))),
                }
            }
            sum
        }));
        if let Some(name) = first {
            self.notes.push(format!("degenerate triangles have no area, and are left out: {degenerate} in all, the first in “{name}”"));
        }
        match first {
            _ if areas.iter().any(|&area| area > 0.0) => Ok(areas),
            Some(_) => Err(BakeError::Degenerate),
            None => Err(BakeError::NoSurfaces),
        }
    }
}

/// Packs rectangles into pages whose sides are powers of two, and at most `side` unless a rectangle
/// needs more. Returns the page and the corner of each rectangle, and the size of each page.
pub fn paginate(sizes: &[UVec2], side: u32) -> (Vec<(usize, UVec2)>, Vec<UVec2>) {
    let largest = sizes.iter().copied().fold(UVec2::ONE, UVec2::max);
    let width = (texels_in(sizes).sqrt() as u32).min(side).max(largest.x);
    let places = fill_shelves(
        sizes,
        uvec2(width, side.max(largest.y)).map(u32::next_power_of_two),
    );
    let mut pages = Vec::new();
    for (&(page, corner), size) in places.iter().zip(sizes) {
        pages.resize(pages.len().max(page + 1), UVec2::ONE);
        pages[page] = pages[page].max((corner + size).map(u32::next_power_of_two));
    }
    (places, pages)
}

/// Packs rectangles into one that is roughly square. Returns their corners, and its size.
pub fn shelve(sizes: &[UVec2]) -> (Vec<UVec2>, UVec2) {
    let widest = sizes.iter().map(|size| size.x).fold(1, u32::max);
    let packings = [1.0, 1.1, 1.25, 1.5].map(|slack| {
        let width = ((texels_in(sizes).sqrt() * slack) as u32).max(widest);
        let corners = Vec::from_iter(
            fill_shelves(sizes, uvec2(width, u32::MAX))
                .into_iter()
                .map(|(_, corner)| corner),
        );
        let size = corners
            .iter()
            .zip(sizes)
            .map(|(corner, size)| corner + size)
            .fold(UVec2::ONE, UVec2::max);
        (corners, size)
    });
    let cost = |(_, size): &(_, UVec2)| {
        (
            size.max_element().max(LARGEST),
            size.as_u64vec2().element_product(),
        )
    };
    packings
        .into_iter()
        .min_by_key(cost)
        .expect("several are tried")
}

/// Puts each rectangle, from the tallest down, on one of the latest shelves that has room.
fn fill_shelves(sizes: &[UVec2], page_size: UVec2) -> Vec<(usize, UVec2)> {
    const OPEN_SHELVES: usize = 64;
    let mut order = Vec::from_iter(0..sizes.len());
    order.sort_by_key(|&index| Reverse((sizes[index].y, sizes[index].x)));
    // Each shelf is its page and its first free texel.
    let (mut shelves, mut page, mut top) = (Vec::<(usize, UVec2)>::new(), 0, 0_u32);
    let mut places = vec![(0, UVec2::ZERO); sizes.len()];
    for index in order {
        let size = sizes[index];
        let mut open = shelves.len().saturating_sub(OPEN_SHELVES)..shelves.len();
        let shelf = open
            .find(|&shelf| shelves[shelf].1.x + size.x <= page_size.x)
            .unwrap_or_else(|| {
                if top.saturating_add(size.y) > page_size.y {
                    (page, top) = (page + 1, 0);
                }
                shelves.push((page, uvec2(0, top)));
                top = top.saturating_add(size.y);
                shelves.len() - 1
            });
        places[index] = shelves[shelf];
        shelves[shelf].1.x += size.x;
    }
    places
}

/// How much a part is stretched along its own axes, to the nearest quarter of a doubling.
fn stretch_of(part: &Part) -> Vec3 {
    const STEPS: [f32; 4] = [1.0, 1.189_207, std::f32::consts::SQRT_2, 1.681_793];
    Vec3::from_array([0, 1, 2].map(|axis| {
        let quarters = (part
            .world_from_local
            .matrix3
            .col(axis)
            .length()
            .max(1e-6)
            .log2()
            * 4.0)
            .round() as i32;
        2.0_f32.powi(quarters.div_euclid(4)) * STEPS[quarters.rem_euclid(4) as usize]
    }))
}

fn texels_in(sizes: &[UVec2]) -> f64 {
    sizes
        .iter()
        .map(|size| size.as_dvec2().element_product())
        .sum()
}

fn too_large(scene: &Scene, texels: f64) -> BakeError {
    // Gutters and gaps take about as many texels as the surfaces do.
    let fitting = f64::from(scene.density) * (MOST_TEXELS / texels / 2.0).sqrt();
    BakeError::AtlasTooLarge {
        texels,
        most: MOST_TEXELS,
        density: ((fitting * 100.0).floor() / 100.0) as f32,
    }
}
