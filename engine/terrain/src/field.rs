//! A terrain's data, and what follows from it.

use std::{fmt, sync::Arc};

use glam::{IVec2, Vec2, Vec3};
use maquette_geom::{Aabb, Rect, TriMesh};

use crate::{
    layer::Layer,
    raster::{Area, Raster, index_in_chunk},
    relief::Relief,
    setup::Setup,
    spline::{Nearest, Spline, SplineKind},
    water,
};

/// A terrain. A clone shares nearly all of its memory.
#[derive(Clone)]
pub struct HeightField {
    setup: Arc<Setup>,
    /// The ground as the user made it. All that follows is derived from this and the setup.
    sculpted: Relief,
    /// That ground with the roads and the rivers in it. Away from them, the two share their chunks.
    shaped: Relief,
    /// The depth of the rivers' water, in decimetres.
    river_depths: Raster<u8>,
    /// The lowest and the highest shaped level of each chunk, in rows.
    ranges: Vec<[i32; 2]>,
    /// Which blocks of each chunk have ground under the still water.
    flooded: Vec<water::Blocks>,
    /// The middle line of each spline.
    lines: Arc<[Vec<Vec3>]>,
    water: Option<Arc<TriMesh>>,
}

impl HeightField {
    /// The most samples along a side.
    pub const LARGEST: i32 = 8_193;

    /// Says why a terrain cannot have so many samples each way, if it cannot.
    pub fn check_size(size: IVec2) -> Result<(), String> {
        match size.min_element() >= 2 && size.max_element() <= Self::LARGEST {
            true => Ok(()),
            false => Err(format!(
                "it has {} × {} heights, and a terrain can have from 2 to 8,193 along each side",
                size.x, size.y
            )),
        }
    }

    /// It fails if the setup is unsound, or the relief does not fit it.
    pub fn new(setup: Setup, sculpted: Relief) -> Result<Self, String> {
        let area = sculpted.levels.area();
        Self::check_size(area.end)?;
        setup.check()?;
        if sculpted.masks.len() != setup.layers.len()
            || sculpted.bytewise().any(|raster| raster.area() != area)
        {
            return Err("a terrain's paint does not fit its heights and its materials".into());
        }
        let mut field = Self {
            setup: Arc::new(setup),
            shaped: sculpted.clone(),
            sculpted,
            river_depths: Raster::filled(area.end, 0),
            ranges: vec![[0; 2]; area.chunks().end.element_product() as usize],
            flooded: vec![0; area.chunks().end.element_product() as usize],
            lines: Arc::default(),
            water: None,
        };
        field.follow_setup(area);
        Ok(field)
    }

    /// Its scale, layers, splines and water.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The ground without its roads and rivers, which is what a file holds.
    pub fn sculpted(&self) -> &Relief {
        &self.sculpted
    }

    /// The ground as it is seen.
    pub fn shaped(&self) -> &Relief {
        &self.shaped
    }

    /// The surface of its still water and its rivers.
    pub fn water(&self) -> Option<&Arc<TriMesh>> {
        self.water.as_ref()
    }

    /// All of its samples.
    pub fn area(&self) -> Area {
        self.sculpted.levels.area()
    }

    /// Its width and its length in metres.
    pub fn extent(&self) -> Vec2 {
        (self.area().end - 1).as_vec2() * self.setup.spacing
    }

    /// Where a sample is, seen from above.
    pub fn place_of(&self, sample: IVec2) -> Vec2 {
        sample.as_vec2() * self.setup.spacing - self.extent() / 2.0
    }

    /// A place in units of samples, which is the inverse of [`place_of`](Self::place_of).
    pub fn in_samples(&self, place: Vec2) -> Vec2 {
        (place + self.extent() / 2.0) / self.setup.spacing
    }

    /// The samples of every cell that a rectangle touches.
    pub fn area_under(&self, rect: Rect) -> Area {
        let sample = |place| {
            self.in_samples(place)
                .clamp(Vec2::splat(-4.0), self.area().end.as_vec2())
                .floor()
                .as_ivec2()
        };
        Area {
            min: sample(rect.min),
            end: sample(rect.max) + 2,
        }
        .intersection(self.area())
    }

    /// A box around all of the ground.
    pub fn bounds(&self) -> Aabb {
        self.bounds_of(self.area())
    }

    /// A box around some samples. Its heights are those of their whole chunks.
    pub fn bounds_of(&self, area: Area) -> Aabb {
        let area = area.intersection(self.area());
        let ranges = area
            .chunks()
            .places()
            .map(|place| self.ranges[self.range_index(place)]);
        let Some([low, high]) = ranges.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else {
            return Aabb::EMPTY;
        };
        let step = self.setup.step();
        Aabb {
            min: self.place_of(area.min).extend(low as f32 * step),
            max: self.place_of(area.end - 1).extend(high as f32 * step),
        }
    }

    /// How deep the water over a sample is, in metres.
    pub fn water_depth(&self, sample: IVec2) -> f32 {
        let river = f32::from(self.river_depths.get(sample)) / 10.0;
        self.setup
            .water
            .map_or(river, |level| river.max(level - self.height(sample)))
    }

    /// The height of a sample.
    pub fn height(&self, sample: IVec2) -> f32 {
        self.shaped.levels.get(sample) as f32 * self.setup.step()
    }

    /// About the height that a share of the ground lies under.
    pub fn height_over(&self, share: f32) -> f32 {
        const SAMPLES: i32 = 48;
        let places = Area::new(IVec2::ZERO, IVec2::splat(SAMPLES + 1)).places();
        let mut heights =
            Vec::from_iter(places.map(|at| self.height(at * (self.area().end - 1) / SAMPLES)));
        let index = ((heights.len() - 1) as f32 * share.clamp(0.0, 1.0)) as usize;
        *heights.select_nth_unstable_by(index, f32::total_cmp).1
    }

    /// The height that the ground has near a place without its roads and rivers.
    pub fn sculpted_height(&self, place: Vec2) -> f32 {
        self.sculpted
            .levels
            .get(self.in_samples(place).round().as_ivec2()) as f32
            * self.setup.step()
    }

    /// The samples at which it may look or be walked on differently from another.
    pub fn difference(&self, other: &Self) -> Area {
        let whole = |it: &Self| (it.area(), it.setup.spacing, it.setup.span, it.setup.water);
        if whole(self) != whole(other) || self.setup.layers != other.setup.layers {
            return self.area().union(other.area());
        }
        self.shaped
            .difference(&other.shaped)
            .union(self.river_depths.difference(&other.river_depths))
    }

    /// Roughly the memory that it takes beyond that of another version, if there is one.
    pub fn bytes_beyond(&self, other: Option<&Self>) -> usize {
        self.sculpted.bytes_beyond(other.map(Self::sculpted)) + size_of_val(&self.ranges[..])
    }

    /// Changes the sculpted ground. The change must keep within an area, and keep the number of masks.
    pub fn sculpt(&mut self, area: Area, change: impl FnOnce(&mut Relief)) {
        change(&mut self.sculpted);
        self.reshape(area.intersection(self.area()));
        if self.setup.water.is_some()
            && (self.find_floods(area.expanded(1)) || self.has_river_in(area))
        {
            self.lay_water();
        }
    }

    /// Changes its setup. Layers that are added at the end start with no paint.
    pub fn set_up(&mut self, change: impl FnOnce(&mut Setup)) -> Result<(), &'static str> {
        let mut setup = Setup::clone(&self.setup);
        change(&mut setup);
        setup.check()?;
        for relief in [&mut self.sculpted, &mut self.shaped] {
            relief.masks.resize(
                setup.layers.len(),
                Raster::filled(relief.holes.area().end, 0),
            );
        }
        let old = std::mem::replace(&mut self.setup, Arc::new(setup));
        let (before, now) = (&old.splines, &self.setup.splines);
        let changed = (0..before.len().max(now.len()))
            .filter(|&index| before.get(index) != now.get(index))
            .flat_map(|index| before.get(index).into_iter().chain(now.get(index)));
        let stale = match (old.spacing, old.span, old.water)
            == (self.setup.spacing, self.setup.span, self.setup.water)
        {
            true => changed
                .map(|spline| self.area_under(spline.rect_around(&spline.middle_line())))
                .fold(Area::EMPTY, Area::union),
            false => self.area(),
        };
        self.follow_setup(stale);
        Ok(())
    }

    /// Removes a layer and its paint. Splines that painted it then paint nothing.
    pub fn remove_layer(&mut self, index: usize) -> Result<Layer, &'static str> {
        if self.setup.layers.len() == 1 || index >= self.setup.layers.len() {
            return Err("a terrain needs at least one material");
        }
        self.sculpted.masks.remove(index);
        self.shaped.masks.remove(index);
        let setup = Arc::make_mut(&mut self.setup);
        for spline in &mut setup.splines {
            spline.layer = spline
                .layer
                .filter(|&layer| layer != index)
                .map(|layer| layer - usize::from(layer > index));
        }
        let removed = setup.layers.remove(index);
        self.reshape(self.area());
        Ok(removed)
    }

    fn follow_setup(&mut self, stale: Area) {
        self.lines = self.setup.splines.iter().map(Spline::middle_line).collect();
        self.reshape(stale);
        self.find_floods(stale.expanded(1));
        self.lay_water();
    }

    /// Finds the flooded blocks of an area's chunks again. Returns whether any have changed.
    fn find_floods(&mut self, area: Area) -> bool {
        let (level, mut has_changed) = (
            self.setup.water.map(|height| self.setup.level(height)),
            false,
        );
        for place in area.intersection(self.area()).chunks().places() {
            let (index, blocks) = (
                self.range_index(place),
                level.map_or(0, |level| {
                    water::blocks_under(&self.shaped.levels, place, level)
                }),
            );
            has_changed |= std::mem::replace(&mut self.flooded[index], blocks) != blocks;
        }
        has_changed
    }

    fn lay_water(&mut self) {
        let floods = water::strips(
            self.area()
                .chunks()
                .places()
                .zip(self.flooded.iter().copied()),
        );
        let floods = floods.into_iter().map(|cells| Rect {
            min: self.place_of(cells.min),
            max: self.place_of(cells.end),
        });
        // Where a river has run into still water, that is its surface.
        let on_surface = |point: &Vec3| match self.setup.water {
            Some(level) if point.z < level || self.sculpted_height(point.truncate()) < level => {
                point.with_z(level)
            }
            _ => *point,
        };
        let rivers = self
            .rivers()
            .map(|(river, line)| (river.width, line.iter().map(on_surface).collect()));
        self.water = water::surface(self.setup.water, floods, rivers, self.extent()).map(Arc::new);
    }

    /// Each river, with its middle line.
    fn rivers(&self) -> impl Iterator<Item = (&Spline, &Vec<Vec3>)> {
        let splines = self.setup.splines.iter().zip(self.lines.iter());
        splines.filter(|(spline, _)| spline.kind != SplineKind::Road)
    }

    fn has_river_in(&self, area: Area) -> bool {
        let mut points = self.rivers().flat_map(|(_, line)| line);
        points.any(|point| {
            area.meets(Area::new(
                self.in_samples(point.truncate()).round().as_ivec2(),
                IVec2::ONE,
            ))
        })
    }

    /// Derives the chunks of an area again.
    fn reshape(&mut self, area: Area) {
        let dry = Arc::new([0; _]);
        for place in area.chunks().places() {
            self.shaped.share_chunk(&self.sculpted, place);
            if *self.river_depths.chunk(place) != dry {
                self.river_depths.set_chunk(place, dry.clone());
            }
        }
        let (setup, lines) = (self.setup.clone(), self.lines.clone());
        for (spline, line) in setup.splines.iter().zip(lines.iter()) {
            let pieces = line.windows(2).map(|ends| {
                (
                    [ends[0], ends[1]],
                    self.area_under(spline.rect_around(ends)),
                )
            });
            let pieces =
                Vec::from_iter(pieces.filter(|(_, reach)| reach.chunks().meets(area.chunks())));
            let reach = pieces
                .iter()
                .fold(Area::EMPTY, |all, &(_, reach)| all.union(reach));
            for place in reach.chunks().intersection(area.chunks()).places() {
                self.lay(spline, &pieces, Area::of_chunk(place));
            }
        }
        for place in area.chunks().places() {
            let chunk = self.shaped.levels.chunk(place);
            let levels = Area::of_chunk(place)
                .intersection(self.area())
                .places()
                .map(|at| chunk[index_in_chunk(at)]);
            let index = self.range_index(place);
            self.ranges[index] = levels.fold([i32::MAX, i32::MIN], |[low, high], level| {
                [low.min(level), high.max(level)]
            });
        }
    }

    /// Shapes one chunk by a spline, given the pieces of its middle line and the samples that each reaches.
    fn lay(&mut self, spline: &Spline, pieces: &[([Vec3; 2], Area)], chunk: Area) {
        let mut pieces = pieces
            .iter()
            .filter(|(_, reach)| reach.meets(chunk))
            .peekable();
        if pieces.peek().is_none() {
            return;
        }
        let mut found: crate::raster::Chunk<Nearest> = [Nearest::NONE; _];
        for &(ends, reach) in pieces {
            for at in reach.intersection(chunk).places() {
                let (known, new) = (
                    &mut found[index_in_chunk(at)],
                    Nearest::on(ends, self.place_of(at)),
                );
                if new.distance < known.distance.min(spline.reach()) {
                    *known = new;
                }
            }
        }
        let nearest = |at| Some(found[index_in_chunk(at)]).filter(|it| it.distance.is_finite());
        let Self {
            setup,
            shaped,
            river_depths,
            ..
        } = self;
        shaped.levels.update(chunk, |at, level| {
            nearest(at).map_or(level, |it| {
                setup.level(spline.shape(level as f32 * setup.step(), it, setup))
            })
        });
        if spline.layer.is_some() {
            shaped.paint(chunk, spline.layer, |at| {
                nearest(at).map_or(0.0, |it| spline.cover(it, setup.spacing * 1.5))
            });
        }
        river_depths.update(chunk, |at, old| {
            match (
                nearest(at).filter(|it| it.distance <= spline.width / 2.0),
                spline.kind,
            ) {
                (None, _) => old,
                (Some(_), SplineKind::Road) => 0,
                (Some(it), SplineKind::River { .. }) => {
                    ((it.height - shaped.levels.get(at) as f32 * setup.step()) * 10.0).ceil() as u8
                }
            }
        });
    }

    fn range_index(&self, place: IVec2) -> usize {
        (place.y * self.area().chunks().end.x + place.x) as usize
    }
}

impl PartialEq for HeightField {
    fn eq(&self, other: &Self) -> bool {
        self.setup == other.setup && self.sculpted == other.sculpted
    }
}

impl fmt::Debug for HeightField {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let IVec2 { x, y } = self.area().end;
        write!(formatter, "HeightField({x}x{y})")
    }
}
