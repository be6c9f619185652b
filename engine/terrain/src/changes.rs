//! What an edit did to a terrain, in a form that another copy can apply.

use std::{fmt, sync::Arc};

use glam::IVec2;

use crate::{
    field::HeightField,
    raster::{Area, Chunk, Raster},
    setup::Setup,
};

/// How a terrain differs from an earlier version of the same size with as many layers.
#[derive(Clone)]
pub struct FieldChanges {
    area: Area,
    setup: Option<Setup>,
    levels: Chunks<i32>,
    /// Those of the holes, and then those of each mask.
    bytewise: Vec<Chunks<u8>>,
}

type Chunks<T> = Vec<(IVec2, Arc<Chunk<T>>)>;

impl FieldChanges {
    /// `None` if the two differ in their size, or in how many layers they have.
    pub fn between(old: &HeightField, new: &HeightField) -> Option<Self> {
        let (before, after) = (old.sculpted(), new.sculpted());
        (old.area() == new.area() && before.masks.len() == after.masks.len()).then(|| Self {
            area: new.area(),
            setup: (old.setup() != new.setup()).then(|| new.setup().clone()),
            levels: changed(&before.levels, &after.levels),
            bytewise: before
                .bytewise()
                .zip(after.bytewise())
                .map(|(old, new)| changed(old, new))
                .collect(),
        })
    }

    /// How many chunks of heights, holes or paint changed.
    pub fn chunk_count(&self) -> usize {
        self.levels.len() + self.bytewise.iter().map(Vec::len).sum::<usize>()
    }

    /// It fails if they were made to a terrain of another size, or with other layers.
    pub fn apply(&self, field: &mut HeightField) -> Result<(), &'static str> {
        if self.area != field.area() || self.bytewise.len() != field.sculpted().bytewise().count() {
            return Err("the changes are for another terrain");
        }
        if let Some(new) = &self.setup {
            field.set_up(|setup| setup.clone_from(new))?;
        }
        let places = self
            .levels
            .iter()
            .map(|it| it.0)
            .chain(self.bytewise.iter().flatten().map(|it| it.0));
        field.sculpt(
            places.map(Area::of_chunk).fold(Area::EMPTY, Area::union),
            |relief| {
                put(&self.levels, &mut relief.levels);
                self.bytewise
                    .iter()
                    .zip(relief.bytewise_mut())
                    .for_each(|(chunks, raster)| put(chunks, raster));
            },
        );
        Ok(())
    }
}

impl fmt::Debug for FieldChanges {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "FieldChanges({} chunks)", self.chunk_count())
    }
}

fn changed<T: Copy + Eq>(old: &Raster<T>, new: &Raster<T>) -> Chunks<T> {
    new.differing(old)
        .map(|place| (place, new.chunk(place).clone()))
        .collect()
}

fn put<T: Copy + Eq>(chunks: &Chunks<T>, raster: &mut Raster<T>) {
    for (place, chunk) in chunks {
        raster.set_chunk(*place, chunk.clone());
    }
}
