//! Running Whisper on one short recording in English.

use std::{error::Error, fmt::Display, path::Path, thread};

use candle_core::{DType, Device};
use candle_nn::VarBuilder;
use maquette_scene::{FileError, Progress, read_bytes};
use tokenizers::Tokenizer;

use crate::{
    LONGEST, RATE,
    mel::{HOP, spectrogram},
    missing_file,
    model::{Config, Context, Whisper},
    weights::read_weights,
};

/// The fewest frames, of 10 ms each, that the model is shown. It was trained on 30 seconds, but the
/// work grows faster than the length, and a sentence does not need so much silence after it.
const FEWEST_FRAMES: usize = 1200;
/// The frames of silence after a recording, by which the model sees that the sentence has ended.
const TRAILING_FRAMES: usize = 400;
/// The most tokens of a hint that are used, and of a sentence.
const LONGEST_HINT: usize = 160;
const LONGEST_SENTENCE: usize = 64;
/// How many texts the search follows at once.
const BEAMS: usize = 5;
/// How much less likely than the best a text may be and still count, as a natural logarithm.
const MARGIN: f32 = 4.0;
/// A recording that never gets this loud has no speech, and the model would make some up.
const SILENCE: f32 = 0.01;

type Failure = Box<dyn Error + Send + Sync>;

/// A model that has been read.
pub struct Recogniser {
    config: Config,
    model: Whisper,
    tokenizer: Tokenizer,
}

/// Some tokens, and the logarithm of their likelihood.
#[derive(Clone, Default)]
struct Text {
    tokens: Vec<u32>,
    score: f32,
}

impl Recogniser {
    /// Reads any size of Whisper from a folder, as the Hugging Face hub has it.
    pub fn load(folder: &Path) -> Result<Self, FileError> {
        if let Some(name) = missing_file(folder) {
            return Err(FileError::new(
                folder,
                format!("it is not a Whisper model, since it has no {name}"),
            ));
        }
        let [config, tokens, weights] =
            ["config.json", "tokenizer.json", "model.safetensors"].map(|name| folder.join(name));
        let fault = |file: &Path, cause: &dyn Display| {
            FileError::new(file, format!("it is not of a Whisper model: {cause}"))
        };
        let config: Config = serde_json::from_slice(&read_bytes(&config)?)
            .map_err(|error| fault(&config, &error))?;
        thread::scope(|scope| {
            let tokenizer = scope.spawn(|| {
                Tokenizer::from_bytes(read_bytes(&tokens)?).map_err(|error| fault(&tokens, &error))
            });
            let tensors = read_weights(&weights).map_err(|error| fault(&weights, &error))?;
            let model = Whisper::new(
                &config,
                &VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu),
            )
            .map_err(|error| fault(&weights, &error))?;
            let tokenizer = tokenizer
                .join()
                .map_err(|_| fault(&tokens, &"it cannot be read"))??;
            Ok(Self {
                config,
                model,
                tokenizer,
            })
        })
    }

    /// What may have been said in some samples at [`RATE`], likeliest first. There is nothing if they are silent.
    ///
    /// `hint` is text in the expected style, with the names that may come up.
    pub fn transcribe(
        &self,
        samples: &[f32],
        hint: &str,
        progress: &Progress,
    ) -> Result<Vec<String>, String> {
        let peak = samples
            .iter()
            .fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
        if peak < SILENCE {
            return Ok(Vec::new());
        }
        let recognise = || -> Result<_, Failure> {
            let frames = (samples.len() / HOP + TRAILING_FRAMES)
                .clamp(FEWEST_FRAMES, (LONGEST * RATE) as usize / HOP);
            let levelled = Vec::from_iter(samples.iter().map(|sample| sample / peak * 0.7));
            let mut context =
                self.model
                    .listen(&spectrogram(&levelled, self.config.num_mel_bins, frames)?)?;
            let texts = self.search(&mut context, &self.prompt(hint)?, progress)?;
            let spoken = texts.iter().filter(|text| !text.tokens.is_empty());
            spoken
                .map(|text| Ok(self.tokenizer.decode(&text.tokens, true)?.trim().to_owned()))
                .collect()
        };
        recognise().map_err(|error| error.to_string())
    }

    /// The tokens that come before the text.
    fn prompt(&self, hint: &str) -> Result<Vec<u32>, Failure> {
        let hint = self.tokenizer.encode(format!(" {hint}"), false)?;
        let mut tokens = vec![self.token("startofprev")?];
        tokens.extend(&hint.get_ids()[hint.len().saturating_sub(LONGEST_HINT)..]);
        tokens.push(self.token("startoftranscript")?);
        // The models that know only English have a smaller vocabulary, and are not told the language.
        if self.config.vocab_size > 51_864 {
            tokens.extend([self.token("en")?, self.token("transcribe")?]);
        }
        tokens.push(self.token("notimestamps")?);
        Ok(tokens)
    }

    /// A beam search for the likeliest texts.
    fn search(
        &self,
        context: &mut Context,
        prompt: &[u32],
        progress: &Progress,
    ) -> Result<Vec<Text>, Failure> {
        let end = self.token("endoftext")?;
        let (mut open, mut ended) = (vec![Text::default()], Vec::<Text>::new());
        let (mut parents, mut tokens) = (vec![0], prompt.to_vec());
        for step in 0..LONGEST_SENTENCE {
            progress.report(0.5 + 0.5 * step as f32 / (step + 6) as f32)?;
            let mut choices = Vec::new();
            for (parent, logits) in (0..).zip(self.model.read(context, &parents, &tokens)?) {
                let likely = self.likely_tokens(logits, end);
                choices
                    .extend(likely.map(|(token, score)| {
                        (open[parent as usize].score + score, parent, token)
                    }));
            }
            choices.sort_by(|a, b| b.0.total_cmp(&a.0));
            let best = ended
                .iter()
                .map(|text| text.score)
                .chain(choices.first().map(|choice| choice.0))
                .fold(f32::MIN, f32::max);
            let previous = std::mem::take(&mut open);
            (parents, tokens) = (Vec::new(), Vec::new());
            for (score, parent, token) in choices
                .into_iter()
                .take_while(|choice| choice.0 >= best - MARGIN)
            {
                let mut text = Text {
                    score,
                    ..previous[parent as usize].clone()
                };
                if token == end {
                    ended.push(text);
                } else if open.len() < BEAMS {
                    text.tokens.push(token);
                    open.push(text);
                    parents.push(parent);
                    tokens.push(token);
                }
            }
            if open.is_empty() || ended.len() >= 2 * BEAMS {
                break;
            }
        }
        ended.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(ended)
    }

    /// The tokens that are worth following, each with the logarithm of its probability.
    fn likely_tokens(&self, mut logits: Vec<f32>, end: u32) -> impl Iterator<Item = (u32, f32)> {
        // The tokens after the end mark are not text.
        logits.truncate(end as usize + 1);
        for &unspoken in &self.config.suppress_tokens {
            logits
                .get_mut(unspoken as usize)
                .into_iter()
                .for_each(|logit| *logit = f32::MIN);
        }
        let most = logits.iter().copied().fold(f32::MIN, f32::max);
        let total = most
            + logits
                .iter()
                .map(|logit| (logit - most).exp())
                .sum::<f32>()
                .ln();
        (0..)
            .zip(logits)
            .filter(move |&(_, logit)| logit >= most - MARGIN)
            .map(move |(token, logit)| (token, logit - total))
    }

    fn token(&self, name: &str) -> Result<u32, Failure> {
        Ok(self
            .tokenizer
            .token_to_id(&format!("<|{name}|>"))
            .ok_or_else(|| format!("the model has no token `{name}`"))?)
    }
}
