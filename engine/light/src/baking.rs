//! A bake from start to end.

use std::{
    num::NonZero,
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use glam::Vec3;
use maquette_scene::{Bake, Cancelled, Glimpse, Progress};
use serde::{Deserialize, Serialize};

use crate::{
    BakeError, Cluster, Scene,
    atlas::Atlas,
    overview, parallel,
    survey::Surveyor,
    tiles::{Sketch, Tile, Tiling, has_changed},
    tracer::{Effort, Estimate, Tracer},
    world::World,
};

/// Each takes about 200 bytes while it is traced.
const MOST_TRIANGLES: usize = 16_000_000;
/// The first pass, which finds what has changed and is the first thing to be shown.
const SKETCH: Effort = Effort {
    paths: 2,
    shadow_rays: 0,
    tries_every_lamp: true,
};
/// How many times the last pass is shown while it is under way.
const INSTALMENTS: usize = 6;

/// How long to spend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Quality {
    /// For trying lights out.
    Draft,
    /// For the game.
    #[default]
    Final,
}

/// How to bake.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// The paths from each texel. With none, the bake has the editor's unbaked light: lamps with their
    /// shadows, and ambient light that reaches everywhere.
    pub samples: u32,
    /// A bake whose tiles are kept where their light has not changed, unless it had fewer samples.
    pub earlier: Option<&'a Bake>,
    /// Whether to take out the noise.
    pub denoises: bool,
    /// How many threads to use on this machine.
    pub threads: usize,
    /// What does the tracing in this machine's place.
    pub cluster: Option<&'a Cluster>,
    /// Is given rougher results along the way. They make no difference to the last.
    pub show: Option<&'a dyn Fn(Bake)>,
}

/// A finished bake.
#[derive(Debug)]
pub struct Baked {
    /// The lightmaps and the probes.
    pub bake: Bake,
    /// How much was done.
    pub statistics: Statistics,
    /// What the user should know, as sentences.
    pub notes: Vec<String>,
}

/// How much a bake did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Statistics {
    /// The texels that lie on a surface.
    pub texels: usize,
    /// Those of them that were traced, and not kept from the earlier bake.
    pub traced: usize,
}

impl Quality {
    /// The paths from each texel.
    pub fn samples(self) -> u32 {
        match self {
            Self::Draft => 16,
            Self::Final => 256,
        }
    }

    /// The best that a bake has the samples for.
    pub fn of(bake: &Bake) -> Self {
        if bake.samples >= Self::Final.samples() {
            Self::Final
        } else {
            Self::Draft
        }
    }
}

impl Options<'_> {
    /// A whole bake, on every core of this machine.
    pub fn new(quality: Quality) -> Self {
        Self {
            samples: quality.samples(),
            earlier: None,
            denoises: true,
            threads: std::thread::available_parallelism().map_or(1, NonZero::get),
            cluster: None,
            show: None,
        }
    }
}

/// Bakes a scene. The bytes of the result depend on neither the threads nor the cluster.
pub fn bake(scene: &Scene, options: Options, progress: &Progress) -> Result<Baked, BakeError> {
    let triangles = scene
        .parts
        .iter()
        .map(|part| part.mesh.triangles().len())
        .sum();
    if triangles > MOST_TRIANGLES {
        return Err(BakeError::TooManyTriangles {
            found: triangles,
            most: MOST_TRIANGLES,
        });
    }
    if options.samples > 0 && !scene.has_light() {
        return Err(BakeError::NoLights);
    }
    let world = World::of(scene);
    let (fingerprint, setting) = (scene.fingerprint_with(&world), scene.setting_with(&world));
    // If only lamps have changed, every lightmap and probe is where it was.
    let base = options.earlier.filter(|earlier| {
        (earlier.overview.setting, earlier.samples) == (setting, options.samples)
    });
    let mut atlas = match base {
        Some(base) => Atlas::of_bake(scene, base),
        None => Atlas::of(scene, options.threads, progress)?,
    };
    // The cluster is reached while this machine gets the points ready.
    let session = options
        .cluster
        .map(|cluster| cluster.connect(&world))
        .transpose()?;
    let tracer = Tracer::new(world);
    let glimpses = overview::glimpses(scene, &tracer, options.samples, options.threads, progress)?;
    let surveyor = Surveyor {
        scene,
        tracer: &tracer,
        bounces: options.samples > 0,
        threads: options.threads,
        progress,
    };
    let surveys = match base {
        Some(base) => {
            let floor = dim_light(base.sketches.values());
            let differs = |&part: &usize| {
                let before = base.overview.glimpses.get(&scene.parts[part].address);
                before.is_none_or(|before| overview::differs(before, &glimpses[part], floor))
            };
            surveyor.survey(&atlas, (0..scene.parts.len()).filter(differs))?
        }
        None => surveyor.survey_and_refine(&mut atlas)?,
    };
    let tiling = Tiling::new(surveyor, atlas, surveys, base);
    let mut job = Job {
        options,
        progress,
        tracer: &tracer,
        tiling: &tiling,
        estimates: vec![Estimate::default(); tiling.points.len()],
        kept: vec![None; tiling.points.len()],
    };

    let (sketches, changed) = job.find_changes()?;
    let effort = effort_for(options.samples);
    if options.show.is_some() && !changed.is_empty() {
        job.show();
        if options.samples > 4 * Quality::Draft.samples() {
            job.trace(&changed, effort_for(Quality::Draft.samples()), 0.02..0.08)?;
            job.show();
        }
    }
    match session {
        Some(session) => {
            let points = Vec::from_iter(changed.iter().flat_map(|tile| tile.points.clone()));
            let mut shown = 0;
            session.trace(
                &tiling.points,
                &points,
                effort,
                progress,
                |points, estimates, done| {
                    points
                        .iter()
                        .zip(estimates)
                        .for_each(|(&point, estimate)| job.estimates[point] = estimate);
                    let instalment = (done * INSTALMENTS as f32) as usize;
                    if std::mem::replace(&mut shown, instalment) < instalment
                        && instalment < INSTALMENTS
                    {
                        job.show();
                    }
                },
            )?;
        }
        None => job.trace_in_instalments(&changed, effort)?,
    }

    let traced = job.kept[..tiling.texel_count()]
        .iter()
        .filter(|kept| kept.is_none())
        .count();
    let mut bake = Bake {
        samples: options.samples,
        fingerprint,
        ..job.develop()
    };
    if let Some(base) = base {
        (bake.sketches, bake.overview) = (base.sketches.clone(), base.overview.clone());
    }
    bake.sketches
        .extend(tiling.tiles.iter().map(|tile| tile.key).zip(sketches));
    bake.overview.setting = setting;
    bake.overview
        .glimpses
        .extend(tiling.parts().map(|(part, texels)| {
            (
                scene.parts[part].address.clone(),
                Glimpse {
                    texels: texels as u32,
                    ..glimpses[part].clone()
                },
            )
        }));
    let texels = bake
        .overview
        .glimpses
        .values()
        .map(|glimpse| glimpse.texels as usize)
        .sum();
    progress.report(1.0)?;
    Ok(Baked {
        bake,
        statistics: Statistics { texels, traced },
        notes: tiling.notes().to_vec(),
    })
}

struct Job<'a> {
    options: Options<'a>,
    progress: &'a Progress,
    tracer: &'a Tracer,
    tiling: &'a Tiling<'a>,
    /// The best that is known of each point.
    estimates: Vec<Estimate>,
    /// The earlier bake's light, for the points that keep it.
    kept: Vec<Option<Vec3>>,
}

impl<'a> Job<'a> {
    /// Returns a sketch of each tile, and the tiles that must be traced. One that is kept keeps its old
    /// sketch too, so that many small edits add up to a change.
    fn find_changes(&mut self) -> Result<(Vec<Sketch>, Vec<&'a Tile>), Cancelled> {
        let tiling = self.tiling;
        let all = Vec::from_iter(&tiling.tiles);
        self.trace(
            &all,
            Effort {
                paths: SKETCH.paths.min(self.options.samples),
                ..SKETCH
            },
            0.0..0.02,
        )?;
        let mut sketches =
            Vec::from_iter(all.iter().map(|tile| tiling.sketch(tile, &self.estimates)));
        let Some(earlier) = self
            .options
            .earlier
            .filter(|earlier| earlier.samples >= self.options.samples)
        else {
            return Ok((sketches, all));
        };

        let (floor, mut changed) = (dim_light(earlier.sketches.values()), Vec::new());
        self.kept = tiling.light_in(earlier);
        for (tile, sketch) in all.into_iter().zip(&mut sketches) {
            match earlier.sketches.get(&tile.key) {
                Some(before)
                    if !has_changed(before, sketch, floor)
                        && self.kept[tile.points.start].is_some() =>
                {
                    *sketch = *before
                }
                _ => {
                    self.kept[tile.points.clone()].fill(None);
                    changed.push(tile);
                }
            }
        }
        Ok((sketches, changed))
    }

    fn trace_in_instalments(&mut self, tiles: &[&Tile], effort: Effort) -> Result<(), Cancelled> {
        let is_shown = self.options.show.is_some() && effort.paths > Quality::Draft.samples();
        let count = if is_shown { INSTALMENTS } else { 1 };
        let share = |done: usize| 0.08 + 0.9 * done as f32 / count as f32;
        for (done, tiles) in tiles.chunks(tiles.len().div_ceil(count).max(1)).enumerate() {
            if done > 0 {
                self.show();
            }
            self.trace(tiles, effort, share(done)..share(done + 1))?;
        }
        Ok(())
    }

    /// `span` is the part of the whole bake's progress that this is.
    fn trace(
        &mut self,
        tiles: &[&Tile],
        effort: Effort,
        span: Range<f32>,
    ) -> Result<(), Cancelled> {
        let (done, points, tracer, progress) = (
            AtomicUsize::new(0),
            &self.tiling.points,
            self.tracer,
            self.progress,
        );
        let results = parallel::map(self.options.threads, tiles, |tile| {
            let share = done.fetch_add(1, Relaxed) as f32 / tiles.len() as f32;
            progress.report(span.start + (span.end - span.start) * share)?;
            Ok(Vec::from_iter(
                points[tile.points.clone()]
                    .iter()
                    .map(|point| tracer.estimate(point, effort)),
            ))
        });
        for (tile, estimates) in tiles.iter().zip(results) {
            self.estimates[tile.points.clone()].copy_from_slice(&estimates?);
        }
        Ok(())
    }

    fn show(&self) {
        self.options.show.inspect(|show| show(self.develop()));
    }

    fn develop(&self) -> Bake {
        self.tiling.develop(
            &self.estimates,
            &self.kept,
            self.options.denoises,
            self.options.threads,
        )
    }
}

fn effort_for(samples: u32) -> Effort {
    Effort {
        paths: samples,
        shadow_rays: (samples / 16).clamp(4, 16),
        tries_every_lamp: false,
    }
}

/// A tenth of the brightness of the middle tile, of those that have any light.
fn dim_light<'a>(sketches: impl Iterator<Item = &'a Sketch>) -> f32 {
    let brightness = sketches.map(|sketch| sketch[..3].iter().sum::<f32>() / 3.0);
    let mut lit = Vec::from_iter(brightness.filter(|&brightness| brightness > 0.0));
    lit.sort_by(f32::total_cmp);
    lit.get(lit.len() / 2).map_or(0.0, |middle| middle / 10.0)
}
