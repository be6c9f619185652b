//! Generates a connected layout with no overlaps, from a kit and a seed.
//!
//! It grows from one room, a hook at a time, and reserves a room for every open hook, so that the
//! last rooms close them all. It tries several times, and keeps the best.

use std::sync::Arc;

use fastrand::Rng;
use glam::Affine3A;
use maquette_scene::{Cancelled, Progress};

use crate::rooms::{
    footprint::{Footprint, Hook},
    piece::Piece,
};

const TRIES: usize = 60;

#[derive(Default)]
struct Draft {
    placed: Vec<(Arc<Piece>, Affine3A)>,
    footprints: Vec<Footprint>,
    open: Vec<Hook>,
}

/// Generates a layout. Of its tries it keeps the one with the fewest open hooks, and then the most
/// rooms up to `count`.
pub fn generate(
    kit: &[Arc<Piece>],
    seed: u32,
    count: usize,
    progress: &Progress,
) -> Result<Vec<(Arc<Piece>, Affine3A)>, Cancelled> {
    let (mut random, mut best) = (Rng::with_seed(seed.into()), Draft::default());
    let faults = |draft: &Draft| {
        (
            draft.placed.is_empty(),
            draft.open.len(),
            count.abs_diff(draft.placed.len()),
        )
    };
    for attempt in 0..TRIES {
        progress.report(attempt as f32 / TRIES as f32)?;
        let draft = grow(kit, count, &mut random);
        if faults(&draft) < faults(&best) {
            best = draft;
        }
        if faults(&best) == (false, 0, 0) {
            break;
        }
    }
    Ok(best.placed)
}

fn grow(kit: &[Arc<Piece>], count: usize, random: &mut Rng) -> Draft {
    let hooks = |piece: &Piece| piece.footprint.hooks.len();
    let area = |piece: &Piece| piece.footprint.bounds.size().truncate().element_product();
    let ends = kit.iter().filter(|piece| hooks(piece) == 1);
    let cap = ends
        .min_by(|a, b| area(a).total_cmp(&area(b)))
        .map(|piece| &piece.footprint);
    let mut draft = Draft::default();
    let firsts = Vec::from_iter(
        kit.iter()
            .filter(|piece| hooks(piece) < count && (hooks(piece) > 1 || count == 2)),
    );
    let Some(first) = random.choice(firsts).or(kit.first()) else {
        return draft;
    };
    draft.open.clone_from(&first.footprint.hooks);
    draft.footprints.push(first.footprint.clone());
    draft.placed.push((first.clone(), Affine3A::IDENTITY));

    let mut failures = 0;
    while !draft.open.is_empty() && draft.placed.len() < count && failures < 8 {
        let target = draft.open[random.usize(..draft.open.len())].clone();
        let mut pieces = Vec::from_iter(kit);
        random.shuffle(&mut pieces);
        // Pieces that have been used least come first, which gives variety.
        pieces.sort_by_cached_key(|&piece| {
            draft
                .placed
                .iter()
                .filter(|(used, _)| used == piece)
                .count()
                / 2
        });
        let has_grown = pieces.into_iter().any(|piece| {
            let mut own = Vec::from_iter(&piece.footprint.hooks);
            random.shuffle(&mut own);
            own.into_iter()
                .any(|hook| draft.try_to_add(piece, hook.onto(&target), count, cap))
        });
        failures = if has_grown { 0 } else { failures + 1 };
    }
    draft
}

impl Draft {
    /// Adds a piece if it fits, and returns whether it did. `cap` is the kit's smallest dead end,
    /// for which every open hook must keep room.
    fn try_to_add(
        &mut self,
        piece: &Arc<Piece>,
        site: Affine3A,
        count: usize,
        cap: Option<&Footprint>,
    ) -> bool {
        let new = piece.footprint.moved(site);
        let unjoined = |hooks: &[Hook], others: &[Hook]| {
            Vec::from_iter(
                hooks
                    .iter()
                    .filter(|hook| !others.iter().any(|other| other.joins(hook)))
                    .cloned(),
            )
        };
        let (old_open, new_open) = (
            unjoined(&self.open, &new.hooks),
            unjoined(&new.hooks, &self.open),
        );
        let (rooms, open) = (self.placed.len() + 1, old_open.len() + new_open.len());
        let is_clear = |footprint: &Footprint| {
            self.footprints
                .iter()
                .all(|other| !other.overlaps(footprint))
        };
        let capped = |hook: &Hook| cap.map(|cap| cap.moved(cap.hooks[0].onto(hook)));
        let fits = (cap.is_none() || rooms + open <= count)
            && (open > 0 || rooms == count)
            && is_clear(&new)
            && old_open
                .iter()
                .filter_map(capped)
                .all(|cap| !cap.overlaps(&new))
            && new_open.iter().filter_map(capped).all(|cap| is_clear(&cap));
        if fits {
            self.open = [old_open, new_open].concat();
            self.footprints.push(new);
            self.placed.push((piece.clone(), site));
        }
        fits
    }
}
