//! All the points of a bake in tiles, how an edit is found to change a tile, and the pages that the
//! light of the points makes.

use std::{ops::Range, sync::Arc};

use glam::{UVec2, Vec3};
use maquette_geom::Bitmap;
use maquette_scene::Bake;

use crate::{
    Scene,
    atlas::{Atlas, MARGIN},
    filter::{denoise, stop_leaks},
    hash::mix,
    parallel,
    probes::Sites,
    seams::{self, Piece, Stitch},
    survey::{Survey, Surveyor},
    texels::Sheet,
    tracer::{Estimate, Point},
    world::texels_of,
};

/// A tile is kept while its light has changed by less than this share.
const TOLERANCE: f32 = 0.01;

/// A rough measure of a tile's light: the mean of each channel, and three sums with random signs, which
/// show a shadow that has only moved. Indirect light counts for half in those, since it is noisy.
pub type Sketch = [f32; 6];

/// The points of some lightmaps, and then those of the probes.
pub struct Tiling<'a> {
    scene: &'a Scene,
    atlas: Atlas,
    /// The bake that has the light of the other lightmaps, if there are any.
    base: Option<&'a Bake>,
    /// The sheet of each part that was surveyed, with the part's index and the range of its points.
    sheets: Vec<(usize, Sheet, Range<usize>)>,
    sites: Option<Sites>,
    stitches: Vec<Stitch>,
    pub points: Vec<Point>,
    pub tiles: Vec<Tile>,
}

/// Points that lie together.
pub struct Tile {
    /// A tile of another bake with this key has the same points.
    pub key: u64,
    pub points: Range<usize>,
}

impl<'a> Tiling<'a> {
    /// Unless light bounces, there are no probes.
    pub fn new(
        Surveyor {
            scene,
            tracer,
            bounces,
            threads,
            ..
        }: Surveyor<'a>,
        atlas: Atlas,
        surveys: Vec<Survey>,
        base: Option<&'a Bake>,
    ) -> Self {
        let (mut pieces, mut first) = (Vec::from_iter(scene.parts.iter().map(|_| None)), 0);
        for Survey { part, sheet, faces } in &surveys {
            pieces[*part] = Some(Piece {
                sheet,
                faces,
                first,
            });
            first += sheet.points.len() as u32;
        }
        let stitches = parallel::map(threads, &surveys, |&Survey { part, .. }| {
            let (piece, unwrap) = pieces[part]
                .as_ref()
                .zip(atlas.unwrap_of(part))
                .expect("it was surveyed");
            seams::find(tracer, piece, unwrap, &pieces)
        });
        let mut tiling = Self {
            scene,
            atlas,
            base,
            sheets: Vec::new(),
            sites: None,
            stitches: stitches.into_iter().flatten().collect(),
            points: Vec::new(),
            tiles: Vec::new(),
        };
        for Survey {
            part, mut sheet, ..
        } in surveys
        {
            let points = tiling.add(std::mem::take(&mut sheet.points), &sheet.tiles);
            tiling.sheets.push((part, sheet, points));
        }
        if bounces {
            let mut sites = match base {
                Some(base) => Sites::of(base.probes.clone()),
                None => Sites::around(tracer, scene.density, &tiling.points),
            };
            tiling.add(std::mem::take(&mut sites.points), &sites.tiles);
            tiling.sites = Some(sites);
        }
        tiling
    }

    /// Each part that was surveyed, with how many points it has.
    pub fn parts(&self) -> impl Iterator<Item = (usize, usize)> {
        self.sheets
            .iter()
            .map(|(part, _, points)| (*part, points.len()))
    }

    pub fn notes(&self) -> &[String] {
        &self.atlas.notes
    }

    /// How many of the points are texels.
    pub fn texel_count(&self) -> usize {
        self.sheets.last().map_or(0, |(.., points)| points.end)
    }

    pub fn sketch(&self, tile: &Tile, estimates: &[Estimate]) -> Sketch {
        let (mut mean, mut signed) = (Vec3::ZERO, Vec3::ZERO);
        for (point, estimate) in self.points[tile.points.clone()]
            .iter()
            .zip(&estimates[tile.points.clone()])
        {
            let signs = Vec3::from_array([0, 1, 2].map(|bit| {
                if mix(point.seed) >> bit & 1 == 0 {
                    1.0
                } else {
                    -1.0
                }
            }));
            mean += estimate.direct + estimate.indirect;
            signed += signs * ((estimate.direct + estimate.indirect * 0.5).element_sum() / 3.0);
        }
        let count = tile.points.len() as f32;
        let ([a, b, c], [x, y, z]) = (
            (mean / count).to_array(),
            (signed / count.sqrt()).to_array(),
        );
        [a, b, c, x, y, z]
    }

    /// The light that an earlier bake has for each point, where it has any.
    pub fn light_in(&self, earlier: &Bake) -> Vec<Option<Vec3>> {
        let mut light = Vec::with_capacity(self.points.len());
        for (part, sheet, _) in &self.sheets {
            let lightmap = earlier.lightmaps.get(&self.scene.parts[*part].address);
            let lightmap =
                lightmap.filter(|lightmap| earlier.unwraps[lightmap.unwrap].size == sheet.size);
            light.extend(sheet.texels.iter().map(|&(texel, _)| {
                lightmap
                    .map(|lightmap| earlier.pages[lightmap.page].radiance(lightmap.corner + texel))
            }));
        }
        for cell in self.sites.iter().flat_map(|sites| &sites.cells) {
            let probe = earlier.probes.by_cell.get(cell);
            light.extend((0..6).map(|side| Some(probe?.light[side])));
        }
        light
    }

    /// Makes pages and probes of the estimates. A point that has `kept` light shows that instead.
    pub fn develop(
        &self,
        estimates: &[Estimate],
        kept: &[Option<Vec3>],
        denoises: bool,
        threads: usize,
    ) -> Bake {
        let filtered = parallel::map(threads, &self.sheets, |(_, sheet, points)| {
            let kept = &kept[points.clone()];
            let is_fresh =
                |link: &[u32; 2]| link.iter().all(|&point| kept[point as usize].is_none());
            let links = Vec::from_iter(
                sheet
                    .links
                    .iter()
                    .copied()
                    .filter(|link| denoises && is_fresh(link)),
            );
            let mut light = denoise(&estimates[points.clone()], &links);
            light
                .iter_mut()
                .zip(kept)
                .for_each(|(light, kept)| *light = kept.unwrap_or(*light));
            stop_leaks(sheet, &mut light);
            light
        });
        let mut light = filtered.concat();
        seams::sew(&self.stitches, &mut light);

        let probes = (self.texel_count()..self.points.len())
            .map(|point| kept[point].unwrap_or(estimates[point].indirect));
        let lightmaps = self.scene.parts.iter().zip(&self.atlas.lightmaps);
        Bake {
            pages: parallel::map(
                threads,
                &Vec::from_iter(0..self.atlas.pages.len()),
                |&page| self.page(page, &light),
            ),
            unwraps: self.atlas.unwraps.clone(),
            lightmaps: lightmaps
                .filter_map(|(part, lightmap)| Some((part.address.clone(), (*lightmap)?)))
                .collect(),
            probes: self
                .sites
                .as_ref()
                .map(|sites| sites.lit(&Vec::from_iter(probes)))
                .unwrap_or_default(),
            ..Bake::default()
        }
    }

    fn add(&mut self, points: Vec<Point>, tiles: &[(u64, usize)]) -> Range<usize> {
        let (first, mut next) = (self.points.len(), self.points.len());
        for &(key, count) in tiles {
            self.tiles.push(Tile {
                key,
                points: next..next + count,
            });
            next += count;
        }
        self.points.extend(points);
        first..next
    }

    fn page(&self, page: usize, light: &[Vec3]) -> Arc<Bitmap> {
        let own = self.sheets.iter().filter_map(|(part, sheet, points)| {
            let lightmap = self.atlas.lightmaps[*part].filter(|lightmap| lightmap.page == page)?;
            Some((lightmap.corner, sheet, &light[points.clone()]))
        });
        let size = self.atlas.pages[page];
        let texels = own.flat_map(|(corner, sheet, light)| {
            texels_of(sheet.size + 2 * MARGIN).map(move |texel| {
                let own = texel
                    .saturating_sub(UVec2::splat(MARGIN))
                    .min(sheet.size - 1);
                let point = sheet.shown[(own.y * sheet.size.x + own.x) as usize];
                let place = (corner + texel)
                    .saturating_sub(UVec2::splat(MARGIN))
                    .min(size - 1);
                (
                    place,
                    light.get(point as usize).copied().unwrap_or_default(),
                )
            })
        });
        if let Some(base) = self.base {
            return Arc::new(base.pages[page].with_radiance(texels));
        }
        let mut all = vec![Vec3::ZERO; size.element_product() as usize];
        texels.for_each(|(place, light)| all[(place.y * size.x + place.x) as usize] = light);
        Arc::new(Bitmap::of_radiance(size, all).expect("it has all its texels"))
    }
}

/// Whether a tile's light has changed enough to be seen. Both sketches traced the same paths, so they
/// differ only by what those met. Light below `floor` is too dim for its changes to matter as much.
pub fn has_changed(before: &Sketch, now: &Sketch, floor: f32) -> bool {
    let brightness = (before[..3].iter().sum::<f32>() / 3.0).max(floor);
    !before
        .iter()
        .zip(now)
        .all(|(before, now)| (before - now).abs() <= TOLERANCE * brightness)
}
