//! The system's default microphone and speaker, as one channel at any sample rate.

use std::collections::VecDeque;

use cpal::{
    BufferSize, Stream, StreamConfig, SupportedBufferSize, SupportedStreamConfig,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};
use rubato::{
    Async, FixedAsync, Resampler, SincInterpolationParameters, WindowFunction,
    audioadapter_buffers::direct::InterleavedSlice,
};

use crate::AudioError;

/// Sound is passed on in blocks of a hundredth of a second, which keeps the delay short.
const BLOCKS_PER_SECOND: u32 = 100;

/// Records until it is dropped.
pub struct Microphone {
    _stream: Stream,
}

/// Plays until it is dropped.
pub struct Speaker {
    _stream: Stream,
}

impl Microphone {
    /// Starts recording. `heard` is called on another thread with samples at `rate` per second.
    pub fn open(
        rate: u32,
        mut heard: impl FnMut(&[f32]) + Send + 'static,
    ) -> Result<Self, AudioError> {
        const NAME: &str = "microphone";
        let failed = |error: cpal::Error| AudioError::Failed(NAME, error.to_string());
        let device = cpal::default_host()
            .default_input_device()
            .ok_or(AudioError::Missing(NAME))?;
        let config = with_short_blocks(device.default_input_config().map_err(failed)?);
        let channels = usize::from(config.channels);
        let mut converter = RateConverter::new(config.sample_rate, rate);
        let record = move |samples: &[f32], _: &_| {
            let frames = samples.chunks_exact(channels);
            converter.push(
                frames.map(|frame| frame.iter().sum::<f32>() / channels as f32),
                &mut heard,
            );
        };
        let stream = device
            .build_input_stream(config, record, |error| log::info!("{NAME}: {error}"), None)
            .map_err(failed)?;
        stream.play().map_err(failed)?;
        Ok(Self { _stream: stream })
    }
}

impl Speaker {
    /// Starts playing. `fill` is called on another thread for each hundredth of a second, with a
    /// silent block to write samples to at `rate` per second.
    pub fn open(
        rate: u32,
        mut fill: impl FnMut(&mut [f32]) + Send + 'static,
    ) -> Result<Self, AudioError> {
        const NAME: &str = "speaker";
        let failed = |error: cpal::Error| AudioError::Failed(NAME, error.to_string());
        let device = cpal::default_host()
            .default_output_device()
            .ok_or(AudioError::Missing(NAME))?;
        let config = with_short_blocks(device.default_output_config().map_err(failed)?);
        let channels = usize::from(config.channels);
        let mut converter = RateConverter::new(rate, config.sample_rate);
        let (mut block, mut ready) = (
            vec![0.0; (rate / BLOCKS_PER_SECOND) as usize],
            VecDeque::new(),
        );
        let play = move |samples: &mut [f32], _: &_| {
            while ready.len() < samples.len() / channels {
                block.fill(0.0);
                fill(&mut block);
                converter.push(block.iter().copied(), &mut |converted| {
                    ready.extend(converted)
                });
            }
            for frame in samples.chunks_exact_mut(channels) {
                frame.fill(ready.pop_front().unwrap_or(0.0));
            }
        };
        let stream = device
            .build_output_stream(config, play, |error| log::info!("{NAME}: {error}"), None)
            .map_err(failed)?;
        stream.play().map_err(failed)?;
        Ok(Self { _stream: stream })
    }
}

fn with_short_blocks(usual: SupportedStreamConfig) -> StreamConfig {
    let buffer_size = match *usual.buffer_size() {
        SupportedBufferSize::Range { min, max } => {
            BufferSize::Fixed((usual.sample_rate() / BLOCKS_PER_SECOND).clamp(min, max))
        }
        SupportedBufferSize::Unknown => BufferSize::Default,
    };
    StreamConfig {
        buffer_size,
        ..usual.config()
    }
}

/// Changes the sample rate of a stream that arrives in pieces of any length.
struct RateConverter {
    /// There is none between equal rates.
    resampler: Option<Async<f32>>,
    waiting: Vec<f32>,
    converted: Vec<f32>,
}

impl RateConverter {
    fn new(from: u32, to: u32) -> Self {
        let filter = SincInterpolationParameters::new(64, WindowFunction::Blackman2);
        let (ratio, block) = (
            f64::from(to) / f64::from(from),
            (from / BLOCKS_PER_SECOND) as usize,
        );
        let resampler = Async::new_sinc(ratio, 1.0, &filter, block, 1, FixedAsync::Input)
            .expect("sample rates are positive");
        Self {
            converted: vec![0.0; resampler.output_frames_max()],
            waiting: Vec::new(),
            resampler: (from != to).then_some(resampler),
        }
    }

    fn push(&mut self, samples: impl Iterator<Item = f32>, out: &mut dyn FnMut(&[f32])) {
        const FITS: &str = "the buffers have the sizes that the resampler asked for";
        self.waiting.extend(samples);
        let Some(resampler) = &mut self.resampler else {
            out(&self.waiting);
            return self.waiting.clear();
        };
        while self.waiting.len() >= resampler.input_frames_next() {
            let room = self.converted.len();
            let input = InterleavedSlice::new(&self.waiting, 1, self.waiting.len()).expect(FITS);
            let mut output = InterleavedSlice::new_mut(&mut self.converted, 1, room).expect(FITS);
            let (read, written) = resampler
                .process_into_buffer(&input, &mut output, None)
                .expect(FITS);
            self.waiting.drain(..read);
            out(&self.converted[..written]);
        }
    }
}
