//! The samples of a terrain.

use glam::IVec2;

use crate::raster::{Area, Raster};

/// All that a terrain has for each sample. Its rasters are all of one size.
#[derive(Clone, PartialEq)]
pub struct Relief {
    /// Heights, in levels of the terrain's [step](crate::Setup::step).
    pub levels: Raster<i32>,
    /// How much of each layer has been painted on, out of 255. Rules share out what is left.
    pub masks: Vec<Raster<u8>>,
    /// Anything but zero is a hole in the cell to the north-east of the sample.
    pub holes: Raster<u8>,
}

impl Relief {
    /// Level ground with no paint.
    pub fn flat(size: IVec2, layers: usize) -> Self {
        let blank = Raster::filled(size, 0);
        Self {
            levels: Raster::filled(size, 0),
            masks: vec![blank.clone(); layers],
            holes: blank,
        }
    }

    /// Lays a layer over the others by an amount from 0 to 1 at each sample. With none, it takes paint away.
    pub(crate) fn paint(
        &mut self,
        area: Area,
        layer: Option<usize>,
        amount: impl Fn(IVec2) -> f32,
    ) {
        for (index, mask) in self.masks.iter_mut().enumerate() {
            let goal = if layer == Some(index) { 255.0 } else { 0.0 };
            mask.update(area, |at, old| {
                // Rounding away from the old value lets a weak brush reach the goal in the end.
                let step = (goal - f32::from(old)) * amount(at);
                (f32::from(old) + (step.abs() + 0.9).floor().copysign(step)) as u8
            });
        }
    }

    /// Takes over one chunk of each of another's rasters.
    pub(crate) fn share_chunk(&mut self, other: &Self, place: IVec2) {
        self.levels
            .set_chunk(place, other.levels.chunk(place).clone());
        for (own, its) in self.bytewise_mut().zip(other.bytewise()) {
            own.set_chunk(place, its.chunk(place).clone());
        }
    }

    /// The least area that holds every sample that differs from another's.
    pub(crate) fn difference(&self, other: &Self) -> Area {
        let areas = self
            .bytewise()
            .zip(other.bytewise())
            .map(|(own, its)| own.difference(its));
        areas.fold(self.levels.difference(&other.levels), Area::union)
    }

    pub(crate) fn bytes_beyond(&self, other: Option<&Self>) -> usize {
        let (blank, mut its) = (
            Raster::filled(self.holes.area().end, 0),
            other.into_iter().flat_map(Self::bytewise),
        );
        let bytewise = self
            .bytewise()
            .map(|own| own.bytes_beyond(its.next().or(Some(&blank))));
        bytewise.sum::<usize>() + self.levels.bytes_beyond(other.map(|other| &other.levels))
    }

    /// The holes, and then the masks.
    pub fn bytewise(&self) -> impl Iterator<Item = &Raster<u8>> {
        std::iter::once(&self.holes).chain(&self.masks)
    }

    pub(crate) fn bytewise_mut(&mut self) -> impl Iterator<Item = &mut Raster<u8>> {
        std::iter::once(&mut self.holes).chain(&mut self.masks)
    }
}
