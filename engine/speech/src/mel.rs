//! The picture of a sound that Whisper looks at: its log-mel spectrogram.

use std::f32::consts::TAU;

use candle_core::{Device, Result, Tensor};

use crate::RATE;

/// The samples from one frame to the next.
pub const HOP: usize = 160;
/// The samples that each frame is made of.
const WINDOW: usize = 400;
const BINS: usize = WINDOW / 2 + 1;

/// A spectrogram of `bands` rows and `frames` columns. The sound is followed by silence.
pub fn spectrogram(samples: &[f32], bands: usize, frames: usize) -> Result<Tensor> {
    let sample = |index: usize| {
        index
            .checked_sub(WINDOW / 2)
            .and_then(|index| samples.get(index))
            .copied()
            .unwrap_or(0.0)
    };
    let windows = Tensor::from_iter(
        (0..frames * WINDOW).map(|index| sample(index / WINDOW * HOP + index % WINDOW)),
        &Device::Cpu,
    )?;
    let windows = windows.reshape((frames, WINDOW))?.t()?;
    // For so short a window, a product with the Hann-weighted waves is as quick as a fast transform.
    let part = |wave: fn(f32) -> f32| {
        let angle = |steps: usize| TAU * (steps % WINDOW) as f32 / WINDOW as f32;
        let waves = (0..BINS).flat_map(|bin| {
            (0..WINDOW).map(move |at| wave(angle(bin * at)) * 0.5 * (1.0 - angle(at).cos()))
        });
        Tensor::from_iter(waves, &Device::Cpu)?
            .reshape((BINS, WINDOW))?
            .matmul(&windows)?
            .sqr()
    };
    let power = (part(f32::cos)? + part(f32::sin)?)?;
    let mel = Tensor::from_vec(mel_filters(bands), (bands, BINS), &Device::Cpu)?.matmul(&power)?;
    let bels = (mel.maximum(1e-10)?.log()? / std::f64::consts::LN_10)?;
    let floor = bels.max_all()?.to_scalar::<f32>()? - 8.0;
    bels.maximum(floor)?.affine(0.25, 1.0)
}

/// Whisper's bank of triangular filters of equal area, a row for each, on Slaney's mel scale. That
/// scale is linear up to 1 kHz, and logarithmic from there.
fn mel_filters(count: usize) -> Vec<f32> {
    const KNEE: f32 = 15.0;
    let growth = 6.4_f32.ln() / 27.0;
    let highest = KNEE + (RATE as f32 / 2000.0).ln() / growth;
    let edge = |index: usize| {
        let mel = highest * index as f32 / (count + 1) as f32;
        1000.0
            * if mel < KNEE {
                mel / KNEE
            } else {
                ((mel - KNEE) * growth).exp()
            }
    };
    let rows = (0..count).flat_map(|filter| {
        let [low, middle, high] = [0, 1, 2].map(|offset| edge(filter + offset));
        (0..BINS).map(move |bin| {
            let hertz = (bin * RATE as usize) as f32 / WINDOW as f32;
            ((hertz - low) / (middle - low))
                .min((high - hertz) / (high - middle))
                .max(0.0)
                * 2.0
                / (high - low)
        })
    });
    rows.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mel_filters_are_those_that_whisper_was_trained_with() {
        // The weights are from the model's own `preprocessor_config.json`.
        let filters = mel_filters(80);
        for (filter, bin, weight) in [
            (0, 1, 0.024_862_6),
            (30, 29, 0.015_856),
            (79, 192, 0.003_164_7),
        ] {
            assert!(
                (filters[filter * BINS + bin] - weight).abs() < 1e-6,
                "{filter} {bin}"
            );
        }
    }
}
