//! Finding the points of some parts' lightmaps, at a density that suits the walls on each.

use maquette_scene::{Cancelled, Progress};

use crate::{
    Scene,
    atlas::Atlas,
    parallel,
    texels::{Face, Sheet},
    tracer::Tracer,
};

/// A lightmap is made finer once thin walls run along this many of its texels. Fewer are the legs of furniture.
const SHORTEST_WALL: usize = 24;

/// None is refined to more texels than this, since a fence would then cost as much as all the rest of a field.
const LARGEST_REFINED: u32 = 512 * 512;
/// Twice the density is too little for a wall that is thinner than this, in texels.
const VERY_THIN: f32 = 0.6;

/// The points of one part.
pub struct Survey {
    pub part: usize,
    pub sheet: Sheet,
    pub faces: Vec<Option<Face>>,
}

#[derive(Clone, Copy)]
pub struct Surveyor<'a> {
    pub scene: &'a Scene,
    pub tracer: &'a Tracer,
    /// Unless light bounces, the inside of a solid is lit like anywhere else.
    pub bounces: bool,
    pub threads: usize,
    pub progress: &'a Progress,
}

impl Surveyor<'_> {
    /// Those of some parts that have lightmaps.
    pub fn survey(
        self,
        atlas: &Atlas,
        parts: impl Iterator<Item = usize>,
    ) -> Result<Vec<Survey>, Cancelled> {
        let lit = Vec::from_iter(parts.filter_map(|part| Some((part, atlas.unwrap_of(part)?))));
        let surveys = parallel::map(self.threads, &lit, |&(part, unwrap)| {
            self.progress.report(0.0)?;
            let faces = Face::all(&self.scene.parts[part], unwrap);
            let sheet = Sheet::new(
                self.tracer,
                &self.scene.parts[part],
                unwrap,
                &faces,
                self.bounces,
            );
            Ok(Survey { part, sheet, faces })
        });
        surveys.into_iter().collect()
    }

    /// Every part. Those that have thin walls across them get two or four times the density, if the atlas has room.
    pub fn survey_and_refine(self, atlas: &mut Atlas) -> Result<Vec<Survey>, Cancelled> {
        let mut surveys = self.survey(atlas, 0..self.scene.parts.len())?;
        let coarse = Vec::from_iter(
            surveys
                .iter_mut()
                .filter(|survey| self.bounces && refinement(&survey.sheet) > 1),
        );
        if coarse.is_empty() {
            return Ok(surveys);
        }
        let mut finer = self.scene.clone();
        coarse
            .iter()
            .for_each(|survey| finer.parts[survey.part].scale *= refinement(&survey.sheet) as f32);
        if let Ok(refined) = Atlas::of(&finer, self.threads, self.progress) {
            *atlas = refined;
            let fine = self.survey(atlas, coarse.iter().map(|survey| survey.part))?;
            coarse
                .into_iter()
                .zip(fine)
                .for_each(|(old, new)| *old = new);
        }
        Ok(surveys)
    }
}

/// What a lightmap's density is to be multiplied by, for the walls that stand on it.
fn refinement(sheet: &Sheet) -> u32 {
    let is_called_for = |&(factor, thinner): &(u32, f32)| {
        let length = sheet
            .thin_walls
            .iter()
            .filter(|&&thickness| thickness < thinner)
            .count();
        length >= SHORTEST_WALL && sheet.size.element_product() * factor * factor <= LARGEST_REFINED
    };
    [(4, VERY_THIN), (2, f32::INFINITY)]
        .into_iter()
        .find(is_called_for)
        .map_or(1, |(factor, _)| factor)
}
