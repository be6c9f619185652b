//! Finds what shows through the damage.

use glam::vec2;
use maquette_draw::{Clipped, Damage, Primitive};
use maquette_geom::Rect;

use crate::pixels;

/// Hiding what lies under a smaller quad saves less than it costs to split the area around it.
const WORTHWHILE_PIXELS: f32 = 16_384.0;
const MOST_AREAS: usize = 32;

/// Walks the display list from the front, taking whatever is opaque out of the damage.
#[derive(Default)]
pub struct Exposure {
    /// The damage that is not yet covered. No two of these overlap.
    open: Vec<Rect>,
    still_open: Vec<Rect>,
    /// An index into the list and an area in which that primitive shows, front to back.
    exposed: Vec<(usize, Rect)>,
}

impl Exposure {
    pub fn find(&mut self, list: &[Clipped], damage: &Damage) {
        self.exposed.clear();
        self.open.clear();
        self.open.extend(damage.rects());
        let extent = self.open.iter().copied().fold(Rect::EMPTY, Rect::union);
        for (index, clipped) in list.iter().enumerate().rev() {
            if self.open.is_empty() {
                break;
            }
            if !clipped.clip.intersects(extent) {
                continue;
            }
            let bounds = clipped.bounds();
            let before = self.exposed.len();
            let touched = self.open.iter().filter(|area| area.intersects(bounds));
            self.exposed.extend(touched.map(|&area| (index, area)));
            if self.exposed.len() > before {
                self.cover(clipped);
            }
        }
    }

    /// Indices into the list, each with an area outside which that primitive must not be drawn.
    /// A primitive comes once for each area that it touches.
    pub fn back_to_front(&self) -> impl Iterator<Item = (usize, Rect)> {
        self.exposed.iter().rev().copied()
    }

    /// The damage that may have nothing opaque behind it.
    pub fn bare(&self) -> &[Rect] {
        &self.open
    }

    fn cover(&mut self, clipped: &Clipped) {
        let (solid, is_view) = match clipped.primitive {
            Primitive::View { .. } => (clipped.bounds(), true),
            Primitive::Quad {
                rect, radius, fill, ..
            } if fill.is_opaque() => {
                let corners = vec2(0.0, radius.max(0.0));
                let between_corners = Rect {
                    min: rect.min + corners,
                    max: rect.max - corners,
                };
                let solid = between_corners.intersection(clipped.clip);
                (pixels::rounded_in(solid), false)
            }
            _ => return,
        };
        let has_room = self.open.len() < MOST_AREAS;
        for area in self.open.drain(..) {
            let is_worthwhile = has_room && area.intersection(solid).area() >= WORTHWHILE_PIXELS;
            if is_view || is_worthwhile || pixels::encloses(solid, area) {
                self.still_open.extend(pixels::subtract(area, solid));
            } else {
                self.still_open.push(area);
            }
        }
        std::mem::swap(&mut self.open, &mut self.still_open);
    }
}
