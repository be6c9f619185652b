//! The variants of the shader that lights meshes pixel by pixel.

use maquette_geom::MapKind;

use super::Quality;

/// What `lit.wgsl` is compiled for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LitShader {
    /// Whether it works in linear light. Matte paint under no tone curve can do without.
    pub is_linear: bool,
    pub shines: bool,
    /// Whether it drops the pixels whose alpha is under a half, and makes the rest opaque.
    pub has_holes: bool,
    /// Whether it has each [`MapKind`].
    pub maps: [bool; 6],
    pub illumination: Illumination,
    pub paint: Paint,
    pub lamps: LampKinds,
}

/// Where a surface's light comes from. The order is that of `lit.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Illumination {
    Unlit,
    #[default]
    Live,
    /// A material's own lightmap.
    Lightmap,
    /// A page of a bake.
    Baked,
    Probe,
}

/// What colours a surface. The order is that of `lit.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Paint {
    #[default]
    Own,
    White,
    TexelChequer,
    /// Four layers of a terrain, blended by the colours of its vertices.
    Layers,
}

/// Which kinds of light a shader looks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LampKinds {
    pub suns: u8,
    /// Point lights or spots.
    pub has_lamps: bool,
    pub has_spots: bool,
}

impl LitShader {
    pub fn has(&self, kind: MapKind) -> bool {
        self.maps[kind as usize]
    }

    /// Whether it reads a mesh's tangents, or its places in the maps after the colour map.
    pub fn reads_detail(&self) -> bool {
        MapKind::LAID[1..].iter().any(|&kind| self.has(kind))
    }

    pub fn reads_lightmap_uvs(&self) -> bool {
        matches!(
            self.illumination,
            Illumination::Lightmap | Illumination::Baked
        )
    }

    /// A cheaper likeness, for a software adapter to draw while the picture moves. Under suns or lamps it
    /// has no gloss, and only the maps that give it colour.
    pub fn sketched(self) -> Self {
        let mut sketch = self;
        if self.lamps != LampKinds::default() {
            sketch.shines = false;
            for kind in [
                MapKind::MetallicRoughness,
                MapKind::Normal,
                MapKind::Occlusion,
            ] {
                sketch.maps[kind as usize] = false;
            }
        }
        sketch
    }

    /// The values of the shader's `override`s.
    pub(super) fn constants(&self, quality: Quality) -> Vec<(&'static str, f64)> {
        let flags = [
            ("LINEAR", self.is_linear),
            ("SHINES", self.shines),
            ("HOLES", self.has_holes),
            ("TEXTURED", self.has(MapKind::Color)),
            ("METAL_MAP", self.has(MapKind::MetallicRoughness)),
            ("NORMAL_MAP", self.has(MapKind::Normal)),
            ("OCCLUSION_MAP", self.has(MapKind::Occlusion)),
            ("EMISSION_MAP", self.has(MapKind::Emission)),
            ("ENVIRONMENT_MAP", self.has(MapKind::Environment)),
            ("LAMPS", self.lamps.has_lamps),
            ("SPOTS", self.lamps.has_spots),
            ("IS_ROUGH", quality == Quality::Rough),
        ];
        let numbers = [
            ("SUNS", self.lamps.suns),
            ("ILLUMINATION", self.illumination as u8),
            ("PAINT", self.paint as u8),
        ];
        let all = flags
            .map(|(name, is_on)| (name, u8::from(is_on)))
            .into_iter()
            .chain(numbers);
        all.map(|(name, value)| (name, value.into())).collect()
    }
}
