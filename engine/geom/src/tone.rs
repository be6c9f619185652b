//! How light becomes the colours of a picture.

/// The exposure and the tone curve of a scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tone {
    /// In stops: each one doubles the light.
    pub exposure: f32,
    /// What becomes of light that is brighter than white.
    pub curve: ToneCurve,
}

/// How light is fitted into the range of a screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ToneCurve {
    /// It is cut off at white.
    #[default]
    Off,
    /// Khronos's PBR Neutral, which leaves colours alone until they near white.
    Neutral,
    /// A fit to the ACES curve, which adds contrast as film does.
    Filmic,
}

impl ToneCurve {
    /// Every one.
    pub const ALL: [Self; 3] = [Self::Off, Self::Neutral, Self::Filmic];

    /// What people and files call it.
    pub fn name(self) -> &'static str {
        ["Off", "Neutral", "Filmic"][self as usize]
    }
}
