//! Whisper's network: an encoder of sound, and a decoder that scores the next token of several texts at once.
//!
//! `candle-transformers` has one too, but its decoder goes through the whole text again for each token.
//! With a hint before the text, that takes longer than the speech did. This one keeps its keys and values.

use candle_core::{Device, Module, Result, Tensor};
use candle_nn::{
    Conv1d, Conv1dConfig, LayerNorm, Linear, VarBuilder, conv1d, layer_norm, linear,
    linear_no_bias, ops::softmax_last_dim,
};
use serde::Deserialize;

/// The part of a model's `config.json` that is needed.
#[derive(Deserialize)]
pub struct Config {
    pub num_mel_bins: usize,
    pub vocab_size: usize,
    /// The tokens that are never spoken, such as brackets.
    #[serde(default)]
    pub suppress_tokens: Vec<u32>,
    d_model: usize,
    encoder_layers: usize,
    encoder_attention_heads: usize,
    decoder_layers: usize,
    decoder_attention_heads: usize,
    max_source_positions: usize,
    max_target_positions: usize,
}

pub struct Whisper {
    convolutions: [Conv1d; 2],
    encoder: Stack,
    decoder: Stack,
    /// A row for each token.
    embeddings: Tensor,
}

/// What the decoder keeps between tokens, for each of its layers.
pub struct Context {
    sound: Vec<Memory>,
    texts: Vec<Option<Memory>>,
    length: usize,
}

/// Keys and values, by text, head and position.
struct Memory(Tensor, Tensor);

struct Stack {
    positions: Tensor,
    layers: Vec<Layer>,
    norm: LayerNorm,
}

struct Layer {
    to_itself: Attention,
    to_sound: Option<Attention>,
    norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
}

struct Attention {
    norm: LayerNorm,
    query: Linear,
    key: Linear,
    value: Linear,
    out: Linear,
    heads: usize,
}

impl Whisper {
    pub fn new(config: &Config, weights: &VarBuilder) -> Result<Self> {
        let (width, encoder, decoder) = (
            config.d_model,
            weights.pp("model.encoder"),
            weights.pp("model.decoder"),
        );
        let convolution = |inputs, stride, name| {
            conv1d(
                inputs,
                width,
                3,
                Conv1dConfig {
                    padding: 1,
                    stride,
                    ..Conv1dConfig::default()
                },
                encoder.pp(name),
            )
        };
        let stack = |weights: &VarBuilder, positions, layers, heads, hears| -> Result<Stack> {
            let layers = (0..layers).map(|index| {
                Layer::new(&weights.pp(format!("layers.{index}")), width, heads, hears)
            });
            Ok(Stack {
                positions: weights.get((positions, width), "embed_positions.weight")?,
                layers: layers.collect::<Result<_>>()?,
                norm: layer_norm(width, 1e-5, weights.pp("layer_norm"))?,
            })
        };
        Ok(Self {
            convolutions: [
                convolution(config.num_mel_bins, 1, "conv1")?,
                convolution(width, 2, "conv2")?,
            ],
            encoder: stack(
                &encoder,
                config.max_source_positions,
                config.encoder_layers,
                config.encoder_attention_heads,
                false,
            )?,
            decoder: stack(
                &decoder,
                config.max_target_positions,
                config.decoder_layers,
                config.decoder_attention_heads,
                true,
            )?,
            embeddings: decoder.get((config.vocab_size, width), "embed_tokens.weight")?,
        })
    }

    /// Takes in a spectrogram, and returns a context that has no text yet.
    pub fn listen(&self, spectrogram: &Tensor) -> Result<Context> {
        let mut sound = spectrogram.unsqueeze(0)?;
        for convolution in &self.convolutions {
            sound = convolution.forward(&sound)?.gelu()?;
        }
        sound = sound
            .t()?
            .broadcast_add(&self.encoder.positions.narrow(0, 0, sound.dim(2)?)?)?;
        for layer in &self.encoder.layers {
            sound = layer.forward(&sound, &mut None, None, None)?;
        }
        let sound = self.encoder.norm.forward(&sound)?;
        let attentions = self
            .decoder
            .layers
            .iter()
            .filter_map(|layer| layer.to_sound.as_ref());
        let sound: Vec<_> = attentions
            .map(|attention| attention.memorise(&sound))
            .collect::<Result<_>>()?;
        Ok(Context {
            texts: sound.iter().map(|_| None).collect(),
            sound,
            length: 0,
        })
    }

    /// Continues texts, and returns the logits of each one's next token. Each row of `tokens` continues
    /// the text of the last call that has the number at the same place in `parents`.
    pub fn read(
        &self,
        context: &mut Context,
        parents: &[u32],
        tokens: &[u32],
    ) -> Result<Vec<Vec<f32>>> {
        let (texts, new, old) = (parents.len(), tokens.len() / parents.len(), context.length);
        let embedded = self
            .embeddings
            .index_select(&Tensor::new(tokens, &Device::Cpu)?, 0)?;
        let mut states = embedded
            .reshape((texts, new, ()))?
            .broadcast_add(&self.decoder.positions.narrow(0, old, new)?)?;
        let hidden = (0..new).flat_map(|from| {
            (0..old + new).map(move |to| {
                if to > old + from {
                    f32::NEG_INFINITY
                } else {
                    0.0
                }
            })
        });
        let (mask, parents) = (
            Tensor::from_iter(hidden, &Device::Cpu)?.reshape((new, old + new))?,
            Tensor::new(parents, &Device::Cpu)?,
        );
        for ((layer, past), sound) in self
            .decoder
            .layers
            .iter()
            .zip(&mut context.texts)
            .zip(&context.sound)
        {
            if let Some(Memory(keys, values)) = past {
                (*keys, *values) = (
                    keys.index_select(&parents, 0)?,
                    values.index_select(&parents, 0)?,
                );
            }
            states = layer.forward(&states, past, Some(&mask), Some(sound))?;
        }
        context.length += new;
        let last = self
            .decoder
            .norm
            .forward(&states.narrow(1, new - 1, 1)?.squeeze(1)?.contiguous()?)?;
        last.matmul(&self.embeddings.t()?)?.to_vec2()
    }
}

impl Layer {
    fn new(weights: &VarBuilder, width: usize, heads: usize, hears: bool) -> Result<Self> {
        if heads == 0 {
            candle_core::bail!("it has no attention heads");
        }
        let attention = |name: &str| -> Result<Attention> {
            let projection = |part| linear(width, width, weights.pp(name).pp(part));
            Ok(Attention {
                norm: layer_norm(width, 1e-5, weights.pp(format!("{name}_layer_norm")))?,
                query: projection("q_proj")?,
                key: linear_no_bias(width, width, weights.pp(name).pp("k_proj"))?,
                value: projection("v_proj")?,
                out: projection("out_proj")?,
                heads,
            })
        };
        Ok(Self {
            to_itself: attention("self_attn")?,
            to_sound: hears.then(|| attention("encoder_attn")).transpose()?,
            norm: layer_norm(width, 1e-5, weights.pp("final_layer_norm"))?,
            widen: linear(width, 4 * width, weights.pp("fc1"))?,
            narrow: linear(4 * width, width, weights.pp("fc2"))?,
        })
    }

    /// `states` are by text, position and channel. Their keys and values are added to `past`.
    fn forward(
        &self,
        states: &Tensor,
        past: &mut Option<Memory>,
        mask: Option<&Tensor>,
        sound: Option<&Memory>,
    ) -> Result<Tensor> {
        let normed = self.to_itself.norm.forward(states)?;
        let memory = match (past.take(), self.to_itself.memorise(&normed)?) {
            (Some(old), new) => Memory(
                Tensor::cat(&[old.0, new.0], 2)?,
                Tensor::cat(&[old.1, new.1], 2)?,
            ),
            (None, new) => new,
        };
        let mut states = (states + self.to_itself.attend(&normed, past.insert(memory), mask)?)?;
        if let Some((attention, sound)) = self.to_sound.as_ref().zip(sound) {
            // Every text hears the same sound, so they can all ask as one.
            let asking = attention
                .norm
                .forward(&states)?
                .reshape((1, (), states.dim(2)?))?;
            states = (&states
                + attention
                    .attend(&asking, sound, None)?
                    .reshape(states.shape())?)?;
        }
        &states
            + self
                .narrow
                .forward(&self.widen.forward(&self.norm.forward(&states)?)?.gelu()?)?
    }
}

impl Attention {
    fn memorise(&self, states: &Tensor) -> Result<Memory> {
        Ok(Memory(
            self.by_head(&self.key.forward(states)?)?,
            self.by_head(&self.value.forward(states)?)?,
        ))
    }

    fn attend(
        &self,
        states: &Tensor,
        Memory(keys, values): &Memory,
        mask: Option<&Tensor>,
    ) -> Result<Tensor> {
        let queries = (self.by_head(&self.query.forward(states)?)? / (keys.dim(3)? as f64).sqrt())?;
        let scores = queries.matmul(&keys.t()?)?;
        let scores = mask.map_or(Ok(scores.clone()), |mask| scores.broadcast_add(mask))?;
        self.out.forward(
            &softmax_last_dim(&scores)?
                .matmul(values)?
                .transpose(1, 2)?
                .flatten_from(2)?,
        )
    }

    fn by_head(&self, states: &Tensor) -> Result<Tensor> {
        let (texts, length, width) = states.dims3()?;
        states
            .reshape((texts, length, self.heads, width / self.heads))?
            .transpose(1, 2)?
            .contiguous()
    }
}
