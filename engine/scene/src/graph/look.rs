//! What entities look like.

use std::{
    f32::consts::FRAC_PI_2,
    sync::{Arc, LazyLock},
};

use glam::{Affine3A, UVec2, Vec2, Vec3};
use maquette_geom::{Bitmap, Color, Frame, Sprite};

use super::{Drawable, TileSprites, stand_in::StandIn};
use crate::{Class, Document, Linked, Look, Node, PIXELS_PER_METRE, Resource, Workspace};

/// The model of a class that has only an icon.
const MARKER: &str = "sample:level/marker";
/// The side of the picture that a tile map has in place of that model, in pixels.
const DISC_SIDE: u16 = 64;

impl Drawable {
    /// How far apart the levels that entities are drawn on lie, in metres.
    pub const ENTITY_LEVEL: f32 = 0.001;

    /// A piece in one of its class's states, centred on a node's origin. An empty state is the
    /// one that it starts in.
    pub fn of_piece(
        class: &Class,
        node: &Node,
        state: &str,
        world_from_node: Affine3A,
        opacity: f32,
    ) -> Self {
        let (atlas, index) = class.sprite(node, state);
        let height = Self::ENTITY_LEVEL * f32::from(class.level);
        let raised = world_from_node * Affine3A::from_translation(Vec3::Z * height);
        Self::centred(
            &atlas.bitmap,
            atlas.frame(index),
            raised,
            Color::WHITE.faded(opacity),
        )
    }

    /// What an entity of one of a document's classes draws itself. That is nothing if it looks like
    /// a file, whose nodes are drawn as its parts.
    pub fn of_entity(
        document: &Document,
        class: &Class,
        node: &Node,
        world_from_node: Affine3A,
        opacity: f32,
    ) -> Option<Self> {
        let tint = class.tint.unwrap_or(Color::WHITE).faded(opacity);
        let is_flat = matches!(document.workspace(), Workspace::TileMap | Workspace::Prop);
        let raised = world_from_node * Affine3A::from_translation(Vec3::Z * Self::ENTITY_LEVEL);
        match (
            &class.look,
            class.look.resource().and_then(|id| document.resource(id)),
        ) {
            (Look::Piece { .. }, _) => {
                Some(Self::of_piece(class, node, "", world_from_node, opacity))
            }
            (Look::StandIn(model), _) => {
                Some(StandIn::named(model)?.drawable(world_from_node, tint))
            }
            (Look::File(_), Some(Resource::Prefab(Linked { content: Ok(_), .. }))) => None,
            (
                &Look::Tile { area, .. },
                Some(Resource::Image(Linked {
                    content: Ok(picture),
                    ..
                })),
            ) if let Some(frame) = frame_within(picture, area) => {
                let place = if is_flat {
                    raised
                } else {
                    world_from_node * upright(frame)
                };
                Some(Self::centred(
                    picture,
                    frame,
                    place,
                    Color::WHITE.faded(opacity),
                ))
            }
            _ if is_flat => {
                let frame = Frame {
                    corner: [0; 2],
                    size: [DISC_SIDE; 2],
                };
                let scale = document.piece_grid().side as f32 / f32::from(DISC_SIDE);
                let place = raised * Affine3A::from_scale(Vec3::new(scale, scale, 1.0));
                Some(Self::centred(&DISC, frame, place, tint))
            }
            _ => Some(StandIn::named(MARKER)?.drawable(world_from_node, tint)),
        }
    }

    fn centred(
        picture: &Arc<Bitmap>,
        frame: Frame,
        world_from_node: Affine3A,
        color: Color,
    ) -> Self {
        let sprite = Sprite {
            at: -frame.size() / 2,
            frame,
            flip: Default::default(),
        };
        Self::of_tile_sprites(TileSprites::of_one(picture, sprite), world_from_node, color)
    }
}

/// The part of an area that lies within a picture, if any does.
fn frame_within(picture: &Bitmap, [left, top, width, height]: [u32; 4]) -> Option<Frame> {
    let corner = UVec2::new(left, top);
    let size = UVec2::new(width, height).min(picture.size().saturating_sub(corner));
    let [corner, size] = [corner, size].map(|pair| pair.as_u16vec2().to_array());
    (!size.contains(&0)).then_some(Frame { corner, size })
}

/// Stands a centred sprite on the ground, a metre high, as a sign is stood.
fn upright(frame: Frame) -> Affine3A {
    Affine3A::from_translation(Vec3::Z * 0.5)
        * Affine3A::from_rotation_x(FRAC_PI_2)
        * Affine3A::from_scale(Vec3::splat(PIXELS_PER_METRE / frame.size().y as f32))
}

static DISC: LazyLock<Arc<Bitmap>> = LazyLock::new(|| {
    let (side, radius) = (u32::from(DISC_SIDE), f32::from(DISC_SIDE) / 2.0);
    let texel = |place: u32| {
        let from_middle =
            UVec2::new(place % side, place / side).as_vec2() + Vec2::splat(0.5 - radius);
        let inside = radius * 0.9 - from_middle.length();
        let shade = if inside < radius * 0.1 { 110 } else { 255 };
        [shade, shade, shade, (inside.clamp(0.0, 1.0) * 255.0) as u8]
    };
    let texels = (0..side * side).flat_map(texel).collect();
    Arc::new(Bitmap::new(UVec2::splat(side), texels).expect("the disc is square"))
});
