//! Draws batches of sprites, each sprite an instance of one quad.
//!
//! Batches lie in one buffer in the order in which they were first drawn, so a run of small ones,
//! such as a level's entities, usually takes one call.

use std::{ops::Range, sync::Arc};

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use maquette_draw::{Body, Item, RenderScene};
use maquette_geom::Sprites;

use super::shared::Shared;
use crate::{gpu::Gpu, texture::Texture, vertex_layouts};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Quad {
    at: Vec2,
    /// The corner in the atlas, then the size there.
    frame: [[u16; 2]; 2],
    /// The item's slot, under three bits of flip.
    owner: u32,
}
const _: () = assert!(size_of::<Quad>() as u64 == vertex_layouts::SPRITE.array_stride);

/// It matches `scene.wgsl`.
const FLIP_SHIFT: u32 = 29;
const SPARE_QUADS: usize = 1 << 16;

#[derive(Default)]
pub struct Batches {
    /// By slot.
    held: Vec<Option<Held>>,
    /// Only ever appended to. When it is full it is replaced, which sheds what is no longer used.
    quads: Option<wgpu::Buffer>,
    count: usize,
}

struct Held {
    source: Arc<Sprites>,
    atlas: Arc<Texture>,
    /// `None` while it is not in the buffer.
    first: Option<u32>,
}

impl Batches {
    /// Takes up a slot's batch, or lets go of it.
    pub fn follow(
        &mut self,
        gpu: &mut Gpu,
        pictures: &mut Shared<usize, Texture>,
        slot: u32,
        item: Option<&Item>,
    ) {
        let Some(Body::Sprites { sprites, .. }) = item.map(|item| &item.body) else {
            return self
                .held
                .get_mut(slot as usize)
                .into_iter()
                .for_each(|held| *held = None);
        };
        if self.held.len() <= slot as usize {
            self.held.resize_with(slot as usize + 1, || None);
        }
        let held = &mut self.held[slot as usize];
        if held
            .as_ref()
            .is_none_or(|held| !Arc::ptr_eq(&held.source, sprites))
        {
            let atlas = pictures.get_or_insert(Arc::as_ptr(&sprites.atlas).addr(), || {
                Texture::picture(gpu, &sprites.atlas)
            });
            *held = Some(Held {
                source: sprites.clone(),
                atlas,
                first: None,
            });
        }
    }

    /// Writes the batches among these slots that are not on the GPU. Returns whether there are any
    /// batches among them.
    pub fn upload(&mut self, gpu: &mut Gpu, render_scene: &RenderScene, slots: &[u32]) -> bool {
        let size = |held: &Held| held.source.sprites().len();
        let wanted = || {
            slots
                .iter()
                .filter_map(|&slot| self.held.get(slot as usize)?.as_ref())
        };
        let (all, missing): (usize, usize) = (
            wanted().map(size).sum(),
            wanted().filter(|held| held.first.is_none()).map(size).sum(),
        );
        if missing == 0 {
            return all > 0;
        }
        let room = self
            .quads
            .as_ref()
            .map_or(0, |quads| quads.size() as usize / size_of::<Quad>());
        if self.count + missing > room {
            let capacity = 2 * all + SPARE_QUADS + render_scene.slot_count() as usize;
            self.quads = Some(gpu.buffer(
                "sprites",
                wgpu::BufferUsages::VERTEX,
                (capacity * size_of::<Quad>()) as u64,
            ));
            self.count = 0;
            self.held
                .iter_mut()
                .flatten()
                .for_each(|held| held.first = None);
        }
        let mut quads = Vec::with_capacity(missing);
        for &slot in slots {
            if let Some(Some(held @ Held { first: None, .. })) = self.held.get_mut(slot as usize) {
                held.first = Some((self.count + quads.len()) as u32);
                quads.extend(held.source.sprites().iter().map(|sprite| Quad {
                    at: sprite.at.as_vec2(),
                    frame: [sprite.frame.corner, sprite.frame.size],
                    owner: sprite.flip.bits() << FLIP_SHIFT | slot,
                }));
            }
        }
        self.quads
            .iter()
            .for_each(|buffer| gpu.write(buffer, self.count, &quads));
        gpu.stats.geometry_bytes += size_of_val(&quads[..]) as u64;
        self.count += quads.len();
        true
    }

    /// The instances of a slot's batch, if it has one on the GPU.
    pub fn instances(&self, slot: u32) -> Option<Range<u32>> {
        let held = self.held.get(slot as usize)?.as_ref()?;
        Some(held.first?..held.first? + held.source.sprites().len() as u32)
    }

    pub fn share_an_atlas(&self, a: u32, b: u32) -> bool {
        self.atlas(a)
            .zip(self.atlas(b))
            .is_some_and(|(a, b)| Arc::ptr_eq(a, b))
    }

    /// Draws instances with the atlas of a slot's batch, once the pipeline is set.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, slot: u32, instances: Range<u32>) {
        if let (Some(atlas), Some(quads)) = (self.atlas(slot), &self.quads) {
            pass.set_bind_group(1, &atlas.binding, &[]);
            pass.set_vertex_buffer(0, quads.slice(..));
            pass.draw(0..4, instances);
        }
    }

    fn atlas(&self, slot: u32) -> Option<&Arc<Texture>> {
        Some(&self.held.get(slot as usize)?.as_ref()?.atlas)
    }
}
