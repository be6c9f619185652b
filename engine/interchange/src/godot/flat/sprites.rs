//! Lone tiles, and the pictures that entities look like.

use std::sync::Arc;

use glam::{Affine2, IVec2, Mat2};
use maquette_geom::{Alpha, Bitmap, Frame, Sprite};
use maquette_scene::{AnimationFrame, Atlas, Drawable, Look, Resource, Slot, Tile};

use super::{Builder, tile_sets};
use crate::{
    godot::{resources::Properties, syntax, tree::Index},
    picture,
};

/// The value of `CanvasItem.texture_filter` that keeps pixel art crisp.
pub const NEAREST: &str = "1";

/// The value of `Animation.UpdateMode` that goes from key to key with nothing between.
const DISCRETE: u8 = 1;

impl Builder<'_> {
    pub(super) fn add_lone_tile(&mut self, slot: Slot, tile: Tile, index: Index, collides: bool) {
        let placed = &self.graph[slot];
        let set = self.document.tile_set(&placed.address, tile.set);
        let Some((set, atlas)) = set.zip(self.document.atlas(&placed.address, tile.set)) else {
            return;
        };
        let sprite = atlas.sprite(tile, IVec2::ZERO);
        if let Some(shown) = self.add_sprite(index, &set.name, &atlas.bitmap, &sprite)
            && let Some(frames) = set.animations.get(&tile.index).filter(|it| !it.is_empty())
        {
            self.animate(shown, frames, atlas);
        }
        let polygons = tile_sets::collision(set, tile.index, sprite.frame.size(), false);
        if collides && !polygons.is_empty() {
            let body = self.tree.add_helper(index, "Body", "StaticBody2D");
            let node_from_picture = node_from_picture(&sprite);
            for polygon in polygons {
                let corners = polygon.into_iter();
                self.add_polygon(
                    body,
                    corners.map(|at| node_from_picture.transform_point2(at)),
                );
            }
        }
    }

    /// Gives a sprite a player that starts by itself and moves its region from frame to frame.
    fn animate(&mut self, sprite: Index, frames: &[AnimationFrame], atlas: &Atlas) {
        let (mut times, mut end) = (Vec::new(), 0.0);
        for frame in frames {
            times.push(end);
            end += tile_sets::seconds(frame);
        }
        let regions = frames.iter().map(|frame| region(atlas.frame(frame.tile)));
        let keys = format!(
            "{{\n\"times\": {},\n\"update\": {DISCRETE},\n\"values\": {}\n}}",
            syntax::numbers("PackedFloat32Array", times),
            syntax::array(regions),
        );
        let animation = Properties::default()
            .with("length", syntax::float(end))
            .with("loop_mode", "1")
            .with("tracks/0/type", syntax::string("value"))
            .with("tracks/0/path", syntax::node_path(".:region_rect"))
            .with("tracks/0/keys", keys);
        let animation = self
            .context
            .resources
            .text("frames", "Animation", animation);
        let player = self
            .tree
            .add_helper(sprite, "AnimationPlayer", "AnimationPlayer");
        let libraries = self
            .context
            .resources
            .libraries(vec![("frames".into(), animation)]);
        self.tree.set(player, "libraries", libraries);
        self.tree.set(player, "autoplay", syntax::string("frames"));
    }

    /// A class's own picture is exported, and the marker that the editor has in place of one is not.
    pub(super) fn add_look(&mut self, slot: Slot, index: Index) -> Option<()> {
        let placed = &self.graph[slot];
        let Some(Drawable::Sprites { tile_sprites, .. }) = &placed.drawable else {
            return None;
        };
        let (look, batch) = (&placed.node.class()?.look, tile_sprites.batches().next()?);
        let image =
            (look.resource()).and_then(|id| self.document.resource_for(&placed.address, id));
        let name = match (look, image) {
            (Look::Piece { .. }, _) => "pieces".into(),
            (Look::Tile { picture, .. }, Some(Resource::Image(image))) => {
                let own = image.content.as_ref().ok()?;
                Arc::ptr_eq(own, &batch.atlas).then_some(picture.file_stem()?.to_string_lossy())?
            }
            _ => return None,
        };
        self.add_sprite(index, &name, &batch.atlas, batch.sprites().first()?)
            .map(drop)
    }

    pub(super) fn add_sprite(
        &mut self,
        parent: Index,
        name: &str,
        atlas: &Arc<Bitmap>,
        sprite: &Sprite,
    ) -> Option<Index> {
        let encode = || Some(("png", picture::to_png(atlas, Alpha::Blend)?));
        let (texture, _) = (self.context).texture(&format!("{name} sprites"), atlas, encode)?;
        let index = self.tree.add_helper(parent, "Sprite", "Sprite2D");
        self.set_transform(index, node_from_picture(sprite));
        self.tree.set(index, "texture_filter", NEAREST);
        self.tree.set(index, "texture", texture);
        self.tree.set(index, "region_enabled", "true");
        self.tree.set(index, "region_rect", region(sprite.frame));
        Some(index)
    }
}

fn region(frame: Frame) -> String {
    syntax::numbers(
        "Rect2",
        frame.corner.into_iter().chain(frame.size).map(f32::from),
    )
}

/// The transform from a space whose origin is the middle of a sprite's picture.
fn node_from_picture(sprite: &Sprite) -> Affine2 {
    let [x, y] = [IVec2::X, IVec2::Y].map(|axis| sprite.flip.apply(axis).as_vec2());
    let rect = sprite.rect();
    Affine2::from_mat2_translation(Mat2::from_cols(x, y), rect.min + rect.size() * 0.5)
}
