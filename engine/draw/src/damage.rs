//! The parts of a picture that must be drawn again.

use maquette_geom::Rect;

/// A few rectangles of whole pixels that never overlap, so nothing is blended twice.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Damage {
    rects: Vec<Rect>,
}

impl Damage {
    /// Each rectangle costs a round of culling and draw calls, so the closest ones are merged.
    const MOST_RECTS: usize = 8;

    /// The damaged areas, in whole pixels.
    pub fn rects(&self) -> &[Rect] {
        &self.rects
    }

    /// Whether nothing needs drawing.
    pub fn is_empty(&self) -> bool {
        self.rects.is_empty()
    }

    /// Forgets all damage.
    pub fn clear(&mut self) {
        self.rects.clear();
    }

    /// The number of damaged pixels.
    pub fn area(&self) -> f32 {
        self.rects.iter().map(|rect| rect.area()).sum()
    }

    /// Adds an area. It may be merged with others, to keep the list short.
    pub fn add(&mut self, rect: Rect) {
        if rect.is_empty() {
            return;
        }
        let mut rect = rect.rounded_out();
        while let Some(index) = self.partner(rect) {
            rect = rect.union(self.rects.swap_remove(index));
        }
        self.rects.push(rect);
    }

    /// The rectangle that a new one must merge with, if any.
    fn partner(&self, rect: Rect) -> Option<usize> {
        let waste =
            |&index: &usize| rect.union(self.rects[index]).area() - self.rects[index].area();
        self.rects
            .iter()
            .position(|other| other.intersects(rect))
            .or_else(|| {
                let cheapest =
                    (0..self.rects.len()).min_by(|a, b| waste(a).total_cmp(&waste(b)))?;
                (self.rects.len() == Self::MOST_RECTS || waste(&cheapest) <= rect.area())
                    .then_some(cheapest)
            })
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, vec2};

    use super::*;

    #[test]
    fn rectangles_cover_what_was_added_and_never_overlap() {
        let added = (0..60).map(|n| {
            Rect::new(
                vec2((n * 37 % 500) as f32, (n * 91 % 400) as f32),
                Vec2::splat(12.5),
            )
        });
        let mut damage = Damage::default();
        added.clone().for_each(|rect| damage.add(rect));

        assert!(damage.rects().len() <= Damage::MOST_RECTS);
        for rect in added {
            assert!(
                damage
                    .rects()
                    .iter()
                    .any(|outer| outer.intersection(rect) == rect)
            );
        }
        for rect in damage.rects() {
            assert_eq!(
                damage
                    .rects()
                    .iter()
                    .filter(|other| other.intersects(*rect))
                    .count(),
                1
            );
        }
    }
}
