//! Paints the display list into the damaged parts of the frame.
//!
//! `exposure` finds the parts of primitives that are both damaged and not hidden, `shapes` cuts
//! them into triangles so that as few pixels as possible need blending, and `batches` gathers
//! those into draw calls without disturbing the painter's order.

mod batches;
mod exposure;
mod shapes;
mod text;

use std::sync::Arc;

use glam::Vec2;
use maquette_draw::{Damage, Frame, Primitive};
use maquette_geom::{Bitmap, Color, Rect};
use rustc_hash::FxHashMap;

use self::{
    batches::{Batches, Brush},
    exposure::Exposure,
    text::TextLayers,
};
use crate::{
    gpu::{self, Attachments, Gpu, ListBuffer},
    pipelines::Pipeline,
    scene::Scenes,
    texture::Texture,
};

pub struct Painter {
    exposure: Exposure,
    batches: Batches,
    indices: Vec<u32>,
    vertex_buffer: ListBuffer,
    index_buffer: ListBuffer,
    text: TextLayers,
    /// By the address of the bitmap.
    images: FxHashMap<usize, Texture>,
}

impl Painter {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            exposure: Exposure::default(),
            batches: Batches::default(),
            indices: Vec::new(),
            vertex_buffer: ListBuffer::new(gpu, "flat vertices", wgpu::BufferUsages::VERTEX),
            index_buffer: ListBuffer::new(gpu, "flat indices", wgpu::BufferUsages::INDEX),
            text: TextLayers::new(gpu),
            images: FxHashMap::default(),
        }
    }

    pub fn paint(
        &mut self,
        gpu: &mut Gpu,
        frame: &Frame,
        scenes: &Scenes,
        damage: &Damage,
        target: &wgpu::TextureView,
    ) {
        let mut encoder = gpu.encoder("frame");
        self.exposure.find(frame.list, damage);
        self.batches.start(frame.size.as_vec2());
        for &area in self.exposure.bare() {
            shapes::replace(area, Color::TRANSPARENT, &mut self.batches);
        }
        for (index, area) in self.exposure.back_to_front() {
            let clipped = &frame.list[index];
            match &clipped.primitive {
                // Nothing under a view is exposed, so copies can all come before the drawing.
                Primitive::View { rect, id } => {
                    let area = area.intersection(clipped.bounds());
                    if let Some(picture) = scenes.picture(*id) {
                        let at = rect.min.floor();
                        gpu::copy_area(&mut encoder, picture, at, target.texture(), area);
                    } else {
                        shapes::replace(area, Color::TRANSPARENT, &mut self.batches);
                    }
                }
                Primitive::Text { .. } => self.batches.add_text(index, clipped.bounds(), area),
                primitive => {
                    if let Primitive::Image { bitmap, .. } = primitive {
                        make_resident(gpu, bitmap, &mut self.images);
                    }
                    shapes::add(clipped, area, &mut self.batches);
                }
            }
        }
        if !self.batches.list().is_empty() {
            self.draw_batches(gpu, frame, &mut encoder, target);
        }
        gpu.submit(encoder);
        self.text.trim();
        self.images
            .retain(|_, image| Arc::strong_count(&image.source) > 1);
    }

    fn draw_batches(
        &mut self,
        gpu: &mut Gpu,
        frame: &Frame,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
    ) {
        let batches = self.batches.list();
        let is_text = |brush| brush == Brush::Text;
        let layers = batches.iter().filter(|batch| is_text(batch.brush));
        self.text
            .prepare(gpu, frame, layers.map(|batch| &batch.contents[..]));
        self.indices.clear();
        for batch in batches.iter().filter(|batch| !is_text(batch.brush)) {
            self.indices.extend(&batch.contents);
        }
        self.vertex_buffer.replace(gpu, self.batches.vertices());
        self.index_buffer.replace(gpu, &self.indices);

        let window = Rect::new(Vec2::ZERO, frame.size.as_vec2());
        let attachments = Attachments::new(target, None);
        let mut pass = gpu::begin_pass(encoder, "display list", attachments, None);
        pass.set_index_buffer(self.index_buffer.slice(), wgpu::IndexFormat::Uint32);
        let (mut layer, mut first) = (0, 0);
        for batch in batches {
            gpu::set_scissor(&mut pass, batch.scissor.unwrap_or(window));
            gpu.stats.draw_calls += 1;
            let pipeline = match batch.brush {
                Brush::Text => {
                    self.text.draw(layer, &mut pass);
                    layer += 1;
                    continue;
                }
                Brush::Opaque => Pipeline::Opaque,
                Brush::Tint => Pipeline::Tint,
                Brush::Shape => Pipeline::Shape,
                Brush::Image(address) => {
                    pass.set_bind_group(0, &self.images[&address].binding, &[]);
                    Pipeline::Image
                }
            };
            let end = first + batch.contents.len() as u32;
            pass.set_pipeline(gpu.pipelines.get(pipeline));
            pass.set_vertex_buffer(0, self.vertex_buffer.slice());
            pass.draw_indexed(first..end, 0, 0..1);
            first = end;
        }
    }
}

fn make_resident(gpu: &mut Gpu, bitmap: &Arc<Bitmap>, images: &mut FxHashMap<usize, Texture>) {
    images
        .entry(Arc::as_ptr(bitmap).addr())
        .or_insert_with(|| Texture::picture(gpu, bitmap));
}
