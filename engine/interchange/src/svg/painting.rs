//! Drawings that are turned into pixels by resvg, at whatever size they are wanted.

use glam::{Affine2, Mat2, UVec2};
use maquette_geom::{Bitmap, Rect};
use maquette_scene::{Graph, Slot};
use resvg::tiny_skia::{Pixmap, Transform};

use super::{
    measure::{self, LONGEST_FILTER, Load, MOST_WORK},
    on_deep_stack, resolving, writer,
};

/// A drawing that is ready to be drawn. Its space is in prop pixels, with Y down.
pub struct Painting {
    tree: usvg::Tree,
    load: Load,
    reach: Rect,
}

impl Painting {
    /// The SVG of some drawings at or under `top`, with its effects but without its opacity.
    /// `stretch` is the scale and the shear that `top` has in the world.
    pub fn source(graph: &Graph, top: Slot, stretch: Mat2, members: &[Slot]) -> String {
        writer::draw_part(graph, top, stretch, members)
    }

    /// Returns `None` if the source cannot be read.
    pub fn new(source: &str) -> Option<Self> {
        let read = || {
            let tree = resolving::resolve(source).ok()?;
            Some(Self {
                load: Load::of(tree.root()),
                reach: measure::reach(tree.root()),
                tree,
            })
        };
        on_deep_stack(read).ok()??
    }

    /// Around all that it paints. It may be empty.
    pub fn reach(&self) -> Rect {
        self.reach
    }

    /// Whether it has any filter.
    pub fn has_filter(&self) -> bool {
        self.load.longest_filter > 0.0
    }

    /// About how much work it is to draw, in pixels of a flat fill.
    pub fn work(&self, pixel_from_painting: Mat2, size: UVec2) -> f32 {
        self.load.work(
            pixel_from_painting.determinant().abs(),
            size.as_vec2().element_product(),
        )
    }

    /// Draws it, unless that would be too much work.
    pub fn draw(&self, pixel_from_painting: Affine2, size: UVec2) -> Option<Bitmap> {
        let mut pixmap = Pixmap::new(size.x, size.y)?;
        self.draw_on(pixel_from_painting, &mut pixmap).ok()?;
        Bitmap::new(size, pixmap.take_demultiplied())
    }

    /// Draws it over a picture, or says why it cannot.
    pub(crate) fn draw_on(
        &self,
        pixel_from_painting: Affine2,
        pixmap: &mut Pixmap,
    ) -> Result<(), &'static str> {
        let size = UVec2::new(pixmap.width(), pixmap.height());
        let work = self.work(pixel_from_painting.matrix2, size);
        // Plain shapes take no more memory than the picture, and no more time than their number.
        let is_plain = !self.has_filter() && work.is_finite();
        if !(is_plain || work <= MOST_WORK && self.load.longest_filter <= LONGEST_FILTER) {
            return Err("a filter, a pattern or a picture is too large");
        }
        let [a, b, c, d, e, f] = pixel_from_painting.to_cols_array();
        let draw = || {
            resvg::render(
                &self.tree,
                Transform::from_row(a, b, c, d, e, f),
                &mut pixmap.as_mut(),
            )
        };
        on_deep_stack(draw)
            .ok()
            .flatten()
            .ok_or("a shape is too extreme")
    }
}
