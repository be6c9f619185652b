//! Pictures on meshes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Bitmap;

/// A picture, and how a surface reads it. Pictures are compared by address.
#[derive(Clone, Debug)]
pub struct Texture {
    pub bitmap: Arc<Bitmap>,
    pub sampling: Sampling,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sampling {
    /// Magnified texels stay square, as pixel art wants.
    pub crisp: bool,
    /// Across, then down.
    pub wrap: [Wrap; 2],
    pub alpha: Alpha,
}

/// What lies beyond a picture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

/// What a picture's alpha means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Alpha {
    Ignore,
    /// There are holes where it is below this.
    Cut(u8),
    Blend,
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
            Self::Ignore => u8::MAX,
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
        }
    }
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.bitmap, &other.bitmap) && self.sampling == other.sampling
    }
}
