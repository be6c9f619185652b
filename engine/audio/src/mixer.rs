//! From several people's packets, which come unevenly or not at all, to one steady sound.

use std::collections::{BTreeMap, VecDeque};

use opus_pure::OpusDecoder;

use crate::transmitter::{BLOCK, FRAME, RATE};

/// The silence that is played before somebody's first packet, which gives the next ones time to come.
const LEAD: usize = 2 * BLOCK;
/// With more packets waiting than this, the oldest are dropped so that the delay stays short.
const MOST_WAITING: usize = 4;
/// After this many frames with no packet, somebody has stopped speaking.
const MOST_CONCEALED: u32 = 5;

#[derive(Default)]
pub struct Mixer(BTreeMap<u32, Talker>);

struct Talker {
    decoder: OpusDecoder,
    packets: BTreeMap<u32, Vec<u8>>,
    /// The number of the packet that is to be played next.
    next: u32,
    samples: VecDeque<f32>,
    concealed: u32,
}

impl Mixer {
    pub fn receive(&mut self, speaker: u32, packet: &[u8]) {
        let Some((number, opus)) = packet.split_first_chunk() else {
            return;
        };
        let number = u32::from_le_bytes(*number);
        let talker = self.0.entry(speaker).or_insert_with(|| Talker {
            decoder: OpusDecoder::new(RATE as i32, 1).expect("Opus takes this rate"),
            packets: BTreeMap::new(),
            next: number,
            samples: vec![0.0; LEAD].into(),
            concealed: 0,
        });
        if number >= talker.next {
            talker.packets.insert(number, opus.to_vec());
        }
        if talker.packets.len() > MOST_WAITING
            && let Some((dropped, _)) = talker.packets.pop_first()
        {
            talker.next = dropped + 1;
        }
    }

    /// Adds everyone's next samples to a block.
    pub fn fill(&mut self, block: &mut [f32]) {
        for talker in self.0.values_mut() {
            while talker.samples.len() < block.len() {
                talker.decode_frame();
            }
            let samples = talker.samples.drain(..block.len());
            block
                .iter_mut()
                .zip(samples)
                .for_each(|(sum, sample)| *sum = (*sum + sample).clamp(-1.0, 1.0));
        }
        self.0
            .retain(|_, talker| talker.concealed <= MOST_CONCEALED);
    }
}

impl Talker {
    fn decode_frame(&mut self) {
        let mut frame = [0.0; FRAME];
        // A packet that cannot be decoded leaves silence.
        _ = match self.packets.first_key_value() {
            Some((&number, packet)) => {
                // Each packet has a rough copy of the one before it.
                let is_next = number == self.next;
                let decoded = match is_next {
                    true => self.decoder.decode(packet, FRAME, &mut frame),
                    false => self.decoder.decode_fec(packet, FRAME, &mut frame),
                };
                (self.next, self.concealed) = (number.saturating_add(is_next.into()), 0);
                self.packets.retain(|&other, _| other != number || !is_next);
                decoded
            }
            None => {
                self.concealed += 1;
                self.decoder.decode(&[], FRAME, &mut frame)
            }
        };
        self.samples.extend(frame);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::transmitter::{Transmitter, tests::babble};

    #[test]
    fn speech_comes_through_soon_although_packets_are_lost() {
        let (sound, mut transmitter, mut mixer, mut count) =
            (babble(4), Transmitter::new(), Mixer::default(), 0);
        let loudness = |block: &[f32]| {
            block
                .iter()
                .map(|sample| sample * sample)
                .sum::<f32>()
                .sqrt()
        };
        let (mut said, mut heard) = (Vec::new(), Vec::new());
        for block in sound.chunks(BLOCK) {
            transmitter.hear(block, true, |packet| {
                count += 1;
                mixer.receive(7, if count % 20 == 0 { &[] } else { packet });
            });
            let mut played = [0.0; BLOCK];
            mixer.fill(&mut played);
            said.push(loudness(block));
            heard.push(loudness(&played));
        }
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let likeness = |delay: usize| {
            dot(&said, &heard[delay..]) / (dot(&said, &said) * dot(&heard, &heard)).sqrt()
        };
        let delay = (0..30)
            .max_by(|&a, &b| likeness(a).total_cmp(&likeness(b)))
            .unwrap();
        assert!(
            delay <= 8 && likeness(delay) > 0.9,
            "{delay} blocks late, {} alike",
            likeness(delay)
        );
    }

    #[test]
    fn somebody_who_has_stopped_is_forgotten() {
        let mut mixer = Mixer::default();
        mixer.receive(1, &[255; 40]);
        (0..20).for_each(|_| mixer.fill(&mut [0.0; BLOCK]));
        assert!(mixer.0.is_empty());
    }
}
