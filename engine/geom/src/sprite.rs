//! Parts of one picture, laid out in a plane.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::{Bitmap, Rect};

/// Sprites that share an atlas, from back to front. Their plane is in pixels, with Y down.
#[derive(Debug, PartialEq)]
pub struct Sprites {
    /// Each sprite in it starts at a multiple of [`ALIGNMENT`](Self::ALIGNMENT), and its edges are
    /// drawn out to the next, so that no mipmap mixes two.
    pub atlas: Arc<Bitmap>,
    /// Of the batches of one node, the greater is in front.
    pub order: [i32; 3],
    sprites: Vec<Sprite>,
    bounds: Rect,
}

/// One part of an atlas, at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sprite {
    /// Of its top left corner.
    pub at: IVec2,
    /// The part that it shows.
    pub frame: Frame,
    /// The way that it is laid.
    pub flip: Flip,
}

/// A part of an atlas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// Its top left texel.
    pub corner: [u16; 2],
    /// Its width and height in texels.
    pub size: [u16; 2],
}

/// One of the eight ways to lay a picture. As in Tiled, the axes are swapped first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Flip {
    /// Whether left and right change places.
    pub x: bool,
    /// Whether top and bottom change places.
    pub y: bool,
    /// Whether X and Y change places.
    pub swap: bool,
}

impl Sprites {
    /// Frames in an atlas start at multiples of this many texels.
    pub const ALIGNMENT: u32 = 16;

    /// A batch of sprites from one atlas. Batches are drawn in ascending `order`.
    pub fn new(atlas: Arc<Bitmap>, order: [i32; 3], sprites: Vec<Sprite>) -> Self {
        let bounds = sprites
            .iter()
            .map(Sprite::rect)
            .fold(Rect::EMPTY, Rect::union);
        Self {
            atlas,
            order,
            sprites,
            bounds,
        }
    }

    /// In the order that they are drawn.
    pub fn sprites(&self) -> &[Sprite] {
        &self.sprites
    }

    /// The rectangle around them all.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Whether a point is in any sprite's rectangle, be it transparent there or not.
    pub fn covers(&self, point: Vec2) -> bool {
        self.bounds.contains(point)
            && self
                .sprites
                .iter()
                .any(|sprite| sprite.rect().contains(point))
    }

    /// A rectangle around the sprites that only one of two batches has.
    pub fn difference(&self, other: &Self) -> Rect {
        let place = |sprite: &Sprite| (sprite.rect().max.y as i32, sprite.at.x);
        let (mut ours, mut theirs) = (
            self.sprites.iter().peekable(),
            other.sprites.iter().peekable(),
        );
        let mut difference = Rect::EMPTY;
        // Batches are usually in reading order. If these are not, the answer is only too large.
        loop {
            let odd_one = match (ours.peek(), theirs.peek()) {
                (None, None) => return difference,
                (Some(a), Some(b)) if a == b => ours.next().and(theirs.next()).and(None),
                (Some(a), Some(b)) if place(a) > place(b) => theirs.next(),
                (Some(_), _) => ours.next(),
                (None, _) => theirs.next(),
            };
            difference = odd_one.map_or(difference, |sprite| difference.union(sprite.rect()));
        }
    }
}

impl Sprite {
    /// The pixels that it covers.
    pub fn rect(&self) -> Rect {
        Rect::new(
            self.at.as_vec2(),
            self.flip.size(self.frame.size()).as_vec2(),
        )
    }

    /// The pixel of the atlas that shows at a pixel of the plane, which must be in the sprite.
    pub fn texel(&self, pixel: IVec2) -> IVec2 {
        let (size, within) = (self.flip.size(self.frame.size()), pixel - self.at);
        let within = IVec2::select(
            glam::BVec2::new(self.flip.x, self.flip.y),
            size - 1 - within,
            within,
        );
        IVec2::from(self.frame.corner.map(i32::from)) + self.flip.size(within)
    }
}

impl Frame {
    /// Its width and height in texels.
    pub fn size(self) -> IVec2 {
        self.size.map(i32::from).into()
    }
}

impl Flip {
    /// Mirrored left to right.
    pub const X: Self = Self {
        x: true,
        y: false,
        swap: false,
    };
    /// Mirrored top to bottom.
    pub const Y: Self = Self {
        x: false,
        y: true,
        swap: false,
    };
    /// A quarter turn clockwise.
    pub const CLOCKWISE: Self = Self {
        x: true,
        y: false,
        swap: true,
    };

    /// This, followed by another.
    pub fn then(self, next: Self) -> Self {
        let (x, y) = if next.swap {
            (self.y, self.x)
        } else {
            (self.x, self.y)
        };
        Self {
            x: x != next.x,
            y: y != next.y,
            swap: self.swap != next.swap,
        }
    }

    /// What a size becomes.
    pub fn size(self, size: IVec2) -> IVec2 {
        if self.swap {
            IVec2::new(size.y, size.x)
        } else {
            size
        }
    }

    /// Where an offset from the middle goes.
    pub fn apply(self, offset: IVec2) -> IVec2 {
        let sign = |flipped| if flipped { -1 } else { 1 };
        self.size(offset) * IVec2::new(sign(self.x), sign(self.y))
    }

    /// X, Y and the swap, from the lowest bit up.
    pub fn bits(self) -> u32 {
        u32::from(self.x) | u32::from(self.y) << 1 | u32::from(self.swap) << 2
    }

    /// From 1 for `x`, 2 for `y` and 4 for `swap`.
    pub fn from_bits(bits: u32) -> Self {
        Self {
            x: bits & 1 != 0,
            y: bits & 2 != 0,
            swap: bits & 4 != 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_flip_after_another_moves_a_point_as_their_product_does() {
        let point = IVec2::new(1, 2);
        for (first, second) in
            (0..64).map(|bits| (Flip::from_bits(bits), Flip::from_bits(bits >> 3)))
        {
            assert_eq!(
                first.then(second).apply(point),
                second.apply(first.apply(point))
            );
        }
        assert_eq!(Flip::CLOCKWISE.apply(IVec2::X), IVec2::Y);
    }
}
