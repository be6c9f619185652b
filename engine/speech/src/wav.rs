//! Reading a recording.

use std::{error::Error, io::Cursor, path::Path};

use hound::{SampleFormat, WavReader};
use maquette_scene::{FileError, read_bytes};
use rubato::{
    Async, FixedAsync, Resampler, SincInterpolationParameters, WindowFunction,
    audioadapter_buffers::direct::InterleavedSlice,
};

use crate::{LONGEST, RATE};

/// Reads a WAV file as one channel of samples at [`RATE`].
pub fn read_wav(path: &Path) -> Result<Vec<f32>, FileError> {
    decode(&read_bytes(path)?).map_err(|cause| FileError::new(path, cause))
}

fn decode(bytes: &[u8]) -> Result<Vec<f32>, Box<dyn Error>> {
    let mut reader = WavReader::new(Cursor::new(bytes))
        .map_err(|error| format!("it is not a WAV file that can be read: {error}"))?;
    let spec = reader.spec();
    if !(4000..=384_000).contains(&spec.sample_rate) || spec.bits_per_sample > 32 {
        return Err(
            "it must have from 4,000 to 384,000 samples a second, of at most 32 bits".into(),
        );
    }
    let (channels, full_scale) = (
        usize::from(spec.channels),
        2_f32.powi(i32::from(spec.bits_per_sample) - 1),
    );
    let most = (LONGEST * spec.sample_rate) as usize * channels;
    // A program that writes to a pipe cannot know the length, so its header claims more than there is.
    let samples: Vec<f32> = match spec.sample_format {
        SampleFormat::Float => reader
            .samples::<f32>()
            .map_while(Result::ok)
            .take(most + 1)
            .collect(),
        SampleFormat::Int => reader
            .samples::<i32>()
            .map_while(Result::ok)
            .take(most + 1)
            .map(|sample| sample as f32 / full_scale)
            .collect(),
    };
    if samples.len() > most {
        return Err(format!("it lasts over {LONGEST} seconds").into());
    }
    let mixed = samples
        .chunks_exact(channels)
        .map(|frame| frame.iter().sum::<f32>() / channels as f32);
    let mono = Vec::from_iter(mixed.map(|sample| {
        if sample.is_finite() {
            sample.clamp(-1.0, 1.0)
        } else {
            0.0
        }
    }));
    if spec.sample_rate == RATE || mono.is_empty() {
        return Ok(mono);
    }
    let (ratio, filter) = (
        f64::from(RATE) / f64::from(spec.sample_rate),
        SincInterpolationParameters::new(64, WindowFunction::Blackman2),
    );
    let mut resampler = Async::<f32>::new_sinc(ratio, 1.0, &filter, 1024, 1, FixedAsync::Input)?;
    Ok(resampler
        .process_all(
            &InterleavedSlice::new(&mono, 1, mono.len())?,
            mono.len(),
            None,
        )?
        .take_data())
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use hound::{WavSpec, WavWriter};

    use super::*;

    fn tone(rate: u32, seconds: u32) -> Vec<u8> {
        let (mut bytes, spec) = (
            Cursor::new(Vec::new()),
            WavSpec {
                channels: 2,
                sample_rate: rate,
                bits_per_sample: 16,
                sample_format: SampleFormat::Int,
            },
        );
        let mut writer = WavWriter::new(&mut bytes, spec).unwrap();
        for index in 0..2 * rate * seconds {
            writer
                .write_sample(
                    ((TAU * 440.0 * (index / 2) as f32 / rate as f32).sin() * 16384.0) as i16,
                )
                .unwrap();
        }
        writer.finalize().unwrap();
        bytes.into_inner()
    }

    #[test]
    fn a_tone_keeps_its_length_pitch_and_loudness() {
        let samples = decode(&tone(44_100, 1)).unwrap();
        let cycles = samples
            .windows(2)
            .filter(|pair| pair[0] < 0.25 && pair[1] >= 0.25)
            .count();
        assert!(
            samples.len().abs_diff(RATE as usize) <= 1 && cycles.abs_diff(440) <= 1,
            "{} {cycles}",
            samples.len()
        );
        assert!((samples.iter().copied().fold(0.0, f32::max) - 0.5).abs() < 0.02);
    }

    #[test]
    fn a_long_recording_and_another_kind_of_file_are_refused() {
        assert_eq!(
            decode(&tone(4000, 31)).unwrap_err().to_string(),
            "it lasts over 30 seconds"
        );
        assert!(
            decode(b"ID3")
                .unwrap_err()
                .to_string()
                .starts_with("it is not a WAV file")
        );
    }
}
