//! The retained list of what a viewport can show.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use glam::Affine3A;
use maquette_geom::{Aabb, Bvh, Color, Frustum, PathGeometry, Pattern, Sprites, Texture, TriMesh};
use maquette_terrain::Landscape;

use crate::{EditMeshBatch, Lighting};

/// Drawable items in numbered slots, with a journal of what changed.
///
/// It knows no camera, so any number of views can share it.
#[derive(Debug)]
pub struct RenderScene {
    id: RenderSceneId,
    slots: Vec<Option<(Item, Aabb)>>,
    bvh: Bvh,
    journal: Vec<Change>,
    lighting: Option<Arc<Lighting>>,
    revision: u64,
    overhang: f32,
}

/// Tells render scenes apart for the life of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RenderSceneId(u64);

/// One thing on a render scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// What it looks like.
    pub body: Body,
    /// For a path this only rotates, mirrors and translates.
    pub world_from_local: Affine3A,
    /// Of two paths in one plane, the one with the higher rank is in front.
    pub rank: u64,
}

/// Items that share an `Arc` share their geometry on the GPU.
#[derive(Clone, Debug)]
pub enum Body {
    /// Unlit, in the local XY plane, with the stroke over the fill. `fill` multiplies the pattern.
    Path {
        /// The area that it covers.
        geometry: Arc<PathGeometry>,
        /// The colour of its inside.
        fill: Color,
        /// A gradient or a picture for its inside.
        pattern: Option<Arc<Pattern>>,
        /// The colour of its outline.
        stroke: Color,
    },
    /// Lit, and seen from both sides unless it is one-sided. `color` multiplies the texture.
    Mesh {
        /// Its triangles.
        mesh: Arc<TriMesh>,
        /// Its colour.
        color: Color,
        /// The picture on it.
        texture: Option<Texture>,
    },
    /// Lit, and seen from above. Each view draws it in the detail that it needs.
    Terrain {
        /// Its shape and its looks.
        landscape: Arc<Landscape>,
        /// Multiplies its paints.
        color: Color,
    },
    /// Unlit and crisp, among the paths. `color` multiplies the atlas.
    Sprites {
        /// The batch.
        sprites: Arc<Sprites>,
        /// Its tint.
        color: Color,
    },
    /// `highlight` is for its dots, and `scale` is the pixels to a logical one.
    EditMeshBatch {
        /// Its triangles.
        batch: Arc<EditMeshBatch>,
        /// The colour of highlighted dots. With none, no dots are drawn.
        highlight: Option<Color>,
        /// Physical pixels to a logical one.
        scale: f32,
    },
}

/// One slot's change, with world bounds around what it changed, before and after.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    /// The slot that changed.
    pub slot: u32,
    /// Around what was there, or only the part of it that changed.
    pub before: Aabb,
    /// Around what is there now, or only the part of it that changed.
    pub after: Aabb,
}

impl RenderScene {
    /// Beyond this many changes, following them costs more than starting again.
    const JOURNAL_LIMIT: usize = 1 << 14;

    /// What tells it from every other render scene.
    pub fn id(&self) -> RenderSceneId {
        self.id
    }

    /// The number of changes so far.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The changes after a revision, oldest first, or `None` if the journal no longer has them.
    pub fn changes_since(&self, revision: u64) -> Option<&[Change]> {
        let count = usize::try_from(self.revision.checked_sub(revision)?).ok()?;
        Some(&self.journal[self.journal.len().checked_sub(count)?..])
    }

    /// One more than the highest slot that has been used.
    pub fn slot_count(&self) -> u32 {
        self.slots.len() as u32
    }

    /// What is in a slot.
    pub fn item(&self, slot: u32) -> Option<&Item> {
        self.entry(slot).map(|(item, _)| item)
    }

    /// A box around every pixel of a slot's item. It is empty if the slot is.
    pub fn item_bounds(&self, slot: u32) -> Aabb {
        self.entry(slot).map_or(Aabb::EMPTY, |&(_, bounds)| bounds)
    }

    /// How many pixels beyond its box the marks of any item reach, or ever have.
    pub fn overhang(&self) -> f32 {
        self.overhang
    }

    /// A box around every item.
    pub fn bounds(&self) -> Aabb {
        self.bvh.bounds()
    }

    /// Calls `visit`, in no useful order, with each slot that may show in a frustum.
    pub fn cull(&self, frustum: &Frustum, visit: impl FnMut(u32)) {
        self.bvh.query(|bounds| frustum.may_touch(bounds), visit);
    }

    /// Calls `visit`, in no useful order, with each slot whose box, and every box around that, passes a test.
    pub fn query(&self, test: impl FnMut(Aabb) -> bool, visit: impl FnMut(u32)) {
        self.bvh.query(test, visit);
    }

    /// `None` is the editor's plain light.
    pub fn lighting(&self) -> Option<&Arc<Lighting>> {
        self.lighting.as_ref()
    }

    /// The journal does not tell of this. The lighting keeps its address for as long as it is the same.
    pub fn set_lighting(&mut self, lighting: Option<Lighting>) {
        if lighting.as_ref() != self.lighting.as_deref() {
            self.lighting = lighting.map(Arc::new);
        }
    }

    /// Fills or empties slots. Setting a slot to what it holds is not a change.
    pub fn update(&mut self, items: impl IntoIterator<Item = (u32, Option<Item>)>) {
        let mut moved = Vec::new();
        for (slot, item) in items {
            if self.item(slot) == item.as_ref() {
                continue;
            }
            let before = self.item_bounds(slot);
            let after = item.as_ref().map_or(Aabb::EMPTY, Item::bounds);
            if self.slot_count() <= slot {
                self.slots.resize(slot as usize + 1, None);
            }
            let changed = self
                .item(slot)
                .zip(item.as_ref())
                .and_then(|(old, new)| old.changed_part(new));
            if let Some(Body::EditMeshBatch {
                batch,
                scale,
                highlight: Some(_),
            }) = item.as_ref().map(|item| &item.body)
                && batch.has_rim()
            {
                self.overhang = self.overhang.max(EditMeshBatch::DOT_RADIUS * scale);
            }
            self.slots[slot as usize] = item.map(|item| (item, after));
            if before != after {
                moved.push((slot, after));
            }
            if self.journal.len() == 2 * Self::JOURNAL_LIMIT {
                self.journal.drain(..Self::JOURNAL_LIMIT);
            }
            self.journal.push(Change {
                slot,
                before: changed.unwrap_or(before),
                after: changed.unwrap_or(after),
            });
            self.revision += 1;
        }
        self.bvh.update(&moved);
    }

    fn entry(&self, slot: u32) -> Option<&(Item, Aabb)> {
        self.slots.get(slot as usize)?.as_ref()
    }
}

impl Default for RenderScene {
    fn default() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            id: RenderSceneId(NEXT_ID.fetch_add(1, Ordering::Relaxed)),
            slots: Vec::new(),
            bvh: Bvh::default(),
            journal: Vec::new(),
            lighting: None,
            revision: 0,
            overhang: 0.0,
        }
    }
}

impl Item {
    /// Where an item differs from the one that replaces it, if that is only in some of its sprites, facets or cells.
    fn changed_part(&self, next: &Self) -> Option<Aabb> {
        if let (
            Body::Terrain { landscape, color },
            Body::Terrain {
                landscape: its_landscape,
                color: its_color,
            },
        ) = (&self.body, &next.body)
        {
            let is_alike = (self.world_from_local, color) == (next.world_from_local, its_color);
            let part = is_alike.then(|| landscape.changed_part(its_landscape))?;
            return Some(if part.is_empty() {
                part
            } else {
                part.transformed(self.world_from_local)
            });
        }

        if let (
            Body::EditMeshBatch {
                batch,
                highlight,
                scale,
            },
            Body::EditMeshBatch {
                batch: its_batch,
                highlight: its_highlight,
                scale: its_scale,
            },
        ) = (&self.body, &next.body)
        {
            let is_alike = (self.world_from_local, highlight, scale)
                == (next.world_from_local, its_highlight, its_scale);
            let part = batch.difference(its_batch);
            return is_alike.then(|| {
                if part.is_empty() {
                    part
                } else {
                    part.transformed(self.world_from_local)
                }
            });
        }
        let (
            Body::Sprites { sprites, color },
            Body::Sprites {
                sprites: its_sprites,
                color: its_color,
            },
        ) = (&self.body, &next.body)
        else {
            return None;
        };
        let is_alike = Arc::ptr_eq(&sprites.atlas, &its_sprites.atlas)
            && (self.world_from_local, self.rank, color, sprites.order)
                == (
                    next.world_from_local,
                    next.rank,
                    its_color,
                    its_sprites.order,
                );
        is_alike
            .then(|| Aabb::flat(sprites.difference(its_sprites)).transformed(self.world_from_local))
    }

    fn bounds(&self) -> Aabb {
        let local = match &self.body {
            Body::Path { geometry, .. } => Aabb::flat(geometry.ink_bounds()),
            Body::Sprites { sprites, .. } => Aabb::flat(sprites.bounds()),
            Body::Mesh { mesh, .. } => mesh.bounds(),
            Body::Terrain { landscape, .. } => landscape.field.bounds(),
            Body::EditMeshBatch { batch, .. } => batch.bounds(),
        };
        local.transformed(self.world_from_local)
    }
}

/// Geometry and textures are compared by address.
impl PartialEq for Body {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (
                Self::Path {
                    geometry,
                    fill,
                    pattern,
                    stroke,
                },
                Self::Path {
                    geometry: its_geometry,
                    fill: its_fill,
                    pattern: its_pattern,
                    stroke: its_stroke,
                },
            ) => {
                Arc::ptr_eq(geometry, its_geometry)
                    && (fill, pattern, stroke) == (its_fill, its_pattern, its_stroke)
            }
            (
                Self::Mesh {
                    mesh,
                    color,
                    texture,
                },
                Self::Mesh {
                    mesh: its_mesh,
                    color: its_color,
                    texture: its_texture,
                },
            ) => Arc::ptr_eq(mesh, its_mesh) && (color, texture) == (its_color, its_texture),
            (
                Self::Sprites { sprites, color },
                Self::Sprites {
                    sprites: its_sprites,
                    color: its_color,
                },
            ) => Arc::ptr_eq(sprites, its_sprites) && color == its_color,
            (
                Self::Terrain { landscape, color },
                Self::Terrain {
                    landscape: its_landscape,
                    color: its_color,
                },
            ) => (landscape, color) == (its_landscape, its_color),
            (
                Self::EditMeshBatch {
                    batch,
                    highlight,
                    scale,
                },
                Self::EditMeshBatch {
                    batch: its_batch,
                    highlight: its_highlight,
                    scale: its_scale,
                },
            ) => Arc::ptr_eq(batch, its_batch) && (highlight, scale) == (its_highlight, its_scale),
            _ => false,
        }
    }
}
