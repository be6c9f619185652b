//! From what a microphone hears to packets of speech.
//!
//! A packet is its number in four bytes, and then 20 ms of Opus.

use opus_pure::{Application, OpusEncoder};
use sonora::{
    AudioProcessing, Config, StreamConfig,
    config::{EchoCanceller, NoiseSuppression},
};

pub const RATE: u32 = 48_000;
/// The samples that the echo canceller takes at a time.
pub const BLOCK: usize = 480;
pub const FRAME: usize = 2 * BLOCK;
const LARGEST_PACKET: usize = 300;
/// A frame whose root mean square is over this has speech in it.
const SPEECH_LEVEL: f32 = 0.004;
/// How many frames are still sent after the last with speech, so that no word's end is cut off.
const HANGOVER: u32 = 20;

pub struct Transmitter {
    processing: AudioProcessing,
    encoder: OpusEncoder,
    heard: Vec<f32>,
    cleaned: Vec<f32>,
    frames: u32,
    frames_left_to_send: u32,
}

impl Transmitter {
    pub fn new() -> Self {
        let config = Config {
            echo_canceller: Some(EchoCanceller::default()),
            noise_suppression: Some(NoiseSuppression::default()),
            ..Config::default()
        };
        let mono = StreamConfig::new(RATE, 1);
        let processing = AudioProcessing::builder()
            .config(config)
            .capture_config(mono)
            .render_config(mono)
            .build();
        let mut encoder =
            OpusEncoder::new(RATE as i32, 1, Application::Voip).expect("Opus takes this rate");
        (
            encoder.bitrate_bps,
            encoder.complexity,
            encoder.use_inband_fec,
            encoder.packet_loss_perc,
        ) = (32_000, 5, true, 10);
        Self {
            processing,
            encoder,
            heard: Vec::new(),
            cleaned: Vec::new(),
            frames: 0,
            frames_left_to_send: 0,
        }
    }

    /// Notes a block that the speaker has played, whose echo is to be taken out.
    pub fn played(&mut self, block: &[f32]) {
        _ = self
            .processing
            .process_render_f32(&[block], &mut [&mut [0.0; BLOCK]]);
    }

    /// Takes in samples from the microphone. While it is open, `send` gets each packet that has speech.
    pub fn hear(&mut self, samples: &[f32], is_open: bool, mut send: impl FnMut(&[u8])) {
        self.heard.extend_from_slice(samples);
        while self.heard.len() >= BLOCK {
            let mut block = [0.0; BLOCK];
            _ = self
                .processing
                .process_capture_f32(&[&self.heard[..BLOCK]], &mut [&mut block]);
            self.heard.drain(..BLOCK);
            self.cleaned.extend(block);
            if self.cleaned.len() == FRAME {
                self.finish_frame(is_open, &mut send);
            }
        }
    }

    pub fn is_speaking(&self) -> bool {
        self.frames_left_to_send > 0
    }

    fn finish_frame(&mut self, is_open: bool, send: &mut dyn FnMut(&[u8])) {
        let level = (self
            .cleaned
            .iter()
            .map(|sample| sample * sample)
            .sum::<f32>()
            / FRAME as f32)
            .sqrt();
        self.frames_left_to_send = match is_open {
            true if level > SPEECH_LEVEL => HANGOVER,
            true => self.frames_left_to_send.saturating_sub(1),
            false => 0,
        };
        let mut packet = [0; LARGEST_PACKET];
        packet[..4].copy_from_slice(&self.frames.to_le_bytes());
        if self.is_speaking()
            && let Ok(length) = self.encoder.encode(&self.cleaned, FRAME, &mut packet[4..])
        {
            send(&packet[..4 + length]);
        }
        self.frames = self.frames.wrapping_add(1);
        self.cleaned.clear();
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// Two syllables a second of a buzz whose pitch wanders, as a voice's does.
    pub fn babble(seconds: usize) -> Vec<f32> {
        let mut phase = 0.0_f32;
        let sample = |index: usize| {
            let time = index as f32 / RATE as f32;
            phase = (phase
                + (140.0 + 50.0 * (time * 5.3).sin() + 20.0 * (time * 17.0).sin()) / RATE as f32)
                .fract();
            (phase - 0.5) * 0.5 * (time * std::f32::consts::TAU * 2.0).sin().max(0.0)
        };
        (0..seconds * RATE as usize).map(sample).collect()
    }

    /// The packets that are sent in the last two of six seconds.
    fn packets_sent(is_echo: bool, is_open: bool) -> usize {
        let (mut transmitter, sound, mut count) = (Transmitter::new(), babble(6), 0);
        let blocks = Vec::from_iter(sound.chunks(BLOCK));
        for index in 5..blocks.len() {
            transmitter.played(if is_echo {
                blocks[index]
            } else {
                &[0.0; BLOCK]
            });
            let heard = Vec::from_iter(blocks[index - 5].iter().map(|sample| sample * 0.4));
            transmitter.hear(&heard, is_open, |_| count += usize::from(index >= 400));
        }
        count
    }

    #[test]
    fn speech_is_sent_only_while_the_microphone_is_open() {
        assert_eq!(
            (packets_sent(false, true), packets_sent(false, false)),
            (100, 0)
        );
    }

    #[test]
    fn what_the_speaker_played_is_not_sent_back() {
        assert_eq!(packets_sent(true, true), 0);
    }
}
