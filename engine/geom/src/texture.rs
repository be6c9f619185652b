//! Pictures on meshes.

use std::sync::{Arc, LazyLock};

use glam::{Affine2, UVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::{BakedLight, Bitmap, Color, Factors, Physical};

/// A picture, and how a surface reads it. Pictures are compared by address.
#[derive(Clone, Debug)]
pub struct Texture {
    /// The pixels.
    pub bitmap: Arc<Bitmap>,
    /// How they are read.
    pub sampling: Sampling,
    /// Light that the surface gives off, whatever falls on it.
    pub emission: Color,
    /// Multiplies the picture in place of any other light, by the mesh's lightmap coordinates.
    pub lightmap: Option<Arc<Bitmap>>,
    /// What makes the surface more than matte paint, if anything does.
    pub physical: Option<Arc<Physical>>,
    /// The light that a bake has found on this one copy of the mesh.
    pub baked: Option<Arc<BakedLight>>,
}

/// How a picture is laid over a mesh's texture coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Placement {
    /// In pictures.
    pub offset: Vec2,
    /// At 2, the picture is twice as large.
    pub scale: Vec2,
    /// Anticlockwise.
    pub rotation: f32,
    /// Whether the scale is along the mesh's coordinates, as in glTF, and not along the picture's sides.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub scales_first: bool,
}

/// How a surface reads a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sampling {
    /// Magnified texels stay square, as pixel art wants.
    pub crisp: bool,
    /// Across, then down.
    pub wrap: [Wrap; 2],
    /// What the picture's alpha means.
    pub alpha: Alpha,
    /// How it is filtered where it is shrunk.
    #[serde(skip_serializing_if = "Minify::is_usual")]
    pub minify: Minify,
}

/// How a picture is filtered where several of its texels fall in one pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Minify {
    /// The nearest texel, with no mipmaps.
    Nearest,
    /// The texels around, with no mipmaps.
    Linear,
    /// The nearest texel of the nearest mipmap.
    NearestMipmapNearest,
    /// The texels around, in the nearest mipmap.
    LinearMipmapNearest,
    /// The nearest texel of each of two mipmaps.
    NearestMipmapLinear,
    /// The texels around, in each of two mipmaps.
    #[default]
    Trilinear,
}

/// What lies beyond a picture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wrap {
    /// The picture again.
    #[default]
    Repeat,
    /// The picture again, mirrored each time.
    Mirror,
    /// The colour of the edge.
    Clamp,
}

/// What a picture's alpha means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Alpha {
    /// Nothing: the surface is opaque.
    Ignore,
    /// There are holes where it is below this.
    Cut(u8),
    /// How much of what lies behind is hidden.
    Blend,
    /// The surface is opaque, and mirrors its environment map where the alpha is low.
    Reflects,
}

impl Texture {
    /// For a surface that has no picture, but needs the rest.
    pub fn blank() -> Self {
        static WHITE: LazyLock<Arc<Bitmap>> = LazyLock::new(|| {
            Arc::new(Bitmap::new(UVec2::ONE, Color::WHITE.0.into()).expect("it is one pixel"))
        });
        WHITE.clone().into()
    }

    /// Its factors, which are those of matte paint unless it is physical.
    pub fn factors(&self) -> Factors {
        self.physical
            .as_ref()
            .map_or(Factors::MATTE, |physical| physical.factors)
    }

    /// Whether it gives off any light of its own.
    pub fn glows(&self) -> bool {
        self.emission.0[..3] != [0; 3]
    }
}

impl Placement {
    /// Maps a mesh's texture coordinates to places in the picture.
    pub fn picture_from_uv(self) -> Affine2 {
        let (scale, turn) = (
            Affine2::from_scale(self.scale.recip()),
            Affine2::from_angle(self.rotation),
        );
        let (first, second) = if self.scales_first {
            (scale, turn)
        } else {
            (turn, scale)
        };
        Affine2::from_translation(-self.offset) * second * first
    }

    /// Whether it is finite, and scales nothing to zero.
    pub fn is_valid(self) -> bool {
        self.picture_from_uv().is_finite() && self.scale.is_finite()
    }
}

impl Minify {
    fn is_usual(&self) -> bool {
        *self == Self::default()
    }
}

impl Default for Placement {
    fn default() -> Self {
        Self {
            offset: Vec2::ZERO,
            scale: Vec2::ONE,
            rotation: 0.0,
            scales_first: false,
        }
    }
}

impl Default for Alpha {
    fn default() -> Self {
        Self::Cut(128)
    }
}

impl Alpha {
    /// A texel's alpha for a surface that has holes below a half, unless it blends.
    pub fn apply(self, alpha: u8) -> u8 {
        match self {
            Self::Ignore | Self::Reflects => u8::MAX,
            Self::Cut(least) if alpha < least => 0,
            Self::Cut(_) => u8::MAX,
            Self::Blend => alpha,
        }
    }
}

impl From<Arc<Bitmap>> for Texture {
    fn from(bitmap: Arc<Bitmap>) -> Self {
        Self {
            bitmap,
            sampling: Sampling::default(),
            emission: Color::BLACK,
            lightmap: None,
            physical: None,
            baked: None,
        }
    }
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        let address = |texture: &Self| texture.lightmap.as_ref().map(Arc::as_ptr);
        Arc::ptr_eq(&self.bitmap, &other.bitmap)
            && (self.sampling, self.emission, address(self))
                == (other.sampling, other.emission, address(other))
            && (&self.physical, &self.baked) == (&other.physical, &other.baked)
    }
}
