//! Text, drawn by glyphon.

use glyphon::{TextArea, TextAtlas, TextBounds, TextRenderer};
use maquette_draw::{Clipped, Frame, Primitive};

use crate::gpu::{COLOR_FORMAT, Gpu};

/// A glyphon renderer draws all its text at once, so each batch needs one of its own.
pub struct TextLayers {
    cache: glyphon::Cache,
    atlas: TextAtlas,
    viewport: glyphon::Viewport,
    rasteriser: glyphon::SwashCache,
    layers: Vec<TextRenderer>,
}

impl TextLayers {
    pub fn new(gpu: &Gpu) -> Self {
        let cache = glyphon::Cache::new(&gpu.device);
        Self {
            atlas: empty_atlas(gpu, &cache),
            viewport: glyphon::Viewport::new(&gpu.device, &cache),
            rasteriser: glyphon::SwashCache::new(),
            layers: Vec::new(),
            cache,
        }
    }

    /// Each layer is a list of indices into the display list.
    pub fn prepare<'a>(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        layers: impl Iterator<Item = &'a [u32]> + Clone,
    ) {
        let (width, height) = frame.size.into();
        self.viewport
            .update(&gpu.queue, glyphon::Resolution { width, height });
        if self.fill(gpu, frame, layers.clone()) {
            return;
        }
        // Glyphs in use pin the gaps between them, which a fresh atlas does not have.
        self.atlas = empty_atlas(gpu, &self.cache);
        if !self.fill(gpu, frame, layers) {
            log::warn!("some text is not shown: its glyphs do not fit in the largest texture");
        }
    }

    pub fn draw(&self, layer: usize, pass: &mut wgpu::RenderPass) {
        if let Err(error) = self.layers[layer].render(&self.atlas, &self.viewport, pass) {
            log::warn!("some text is not shown: {error}");
        }
    }

    /// Lets the atlas evict this frame's glyphs when it needs their room.
    pub fn trim(&mut self) {
        self.atlas.trim();
    }

    /// Returns whether every glyph fitted. A layer that did not fit is left empty.
    fn fill<'a>(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        layers: impl Iterator<Item = &'a [u32]>,
    ) -> bool {
        let mut fonts = frame.fonts.system();
        let mut all_fitted = true;
        for (layer, texts) in layers.enumerate() {
            if layer == self.layers.len() {
                let multisample = wgpu::MultisampleState::default();
                let renderer = TextRenderer::new(&mut self.atlas, &gpu.device, multisample, None);
                self.layers.push(renderer);
            }
            let mut prepare = |texts: &[u32]| {
                self.layers[layer].prepare(
                    &gpu.device,
                    &gpu.queue,
                    &mut fonts,
                    &mut self.atlas,
                    &self.viewport,
                    (texts.iter()).filter_map(|&index| text_area(&frame.list[index as usize])),
                    &mut self.rasteriser,
                )
            };
            if prepare(texts).is_err() {
                all_fitted = false;
                prepare(&[]).expect("no glyphs need no room");
            }
        }
        all_fitted
    }
}

fn empty_atlas(gpu: &Gpu, cache: &glyphon::Cache) -> TextAtlas {
    let mode = glyphon::ColorMode::Web;
    TextAtlas::with_color_mode(&gpu.device, &gpu.queue, cache, COLOR_FORMAT, mode)
}

fn text_area(clipped: &Clipped) -> Option<TextArea<'_>> {
    let Primitive::Text { at, text, color } = &clipped.primitive else {
        return None;
    };
    // The bounds leave out the damage, which the scissor applies. glyphon skips a line whose box
    // misses the bounds, even when its accents reach into them.
    let bounds = clipped.bounds();
    let [red, green, blue, alpha] = color.0;
    Some(TextArea {
        buffer: text.buffer(),
        left: at.x.round(),
        top: at.y.round(),
        scale: 1.0,
        bounds: TextBounds {
            left: bounds.min.x as i32,
            top: bounds.min.y as i32,
            right: bounds.max.x as i32,
            bottom: bounds.max.y as i32,
        },
        default_color: glyphon::Color::rgba(red, green, blue, alpha),
        custom_glyphs: &[],
    })
}
