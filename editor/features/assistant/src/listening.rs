//! Holding a key and speaking a sentence.

mod ear;

use std::{
    path::{Path, PathBuf},
    sync::mpsc,
    time::Duration,
};

use maquette_draw::Icon;
use maquette_scene::Progress;
use maquette_ui::{Event, Key, Label, PushButton, Severity, Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command, Recording},
    commands::settings::ChangeSection,
    error::{CommandResult, Reason, require},
    files::{state::Files, work::or_alert},
    hooks::{AppHook, Input},
    jobs::JobId,
    menus::{Action, NamedCommand},
    modal,
    settings::{Section, Settings},
    tab::Tab,
    widgets::controls::{card_ui, labelled},
};
use serde::{Deserialize, Serialize};

use self::ear::Ear;
use crate::{
    asking::{Manner, Question, takes_sentences},
    planning::speech::{hint_for, sentence_among},
};

const NO_SPEECH: Reason = "This build has no speech: start it with `./run --full`";
/// A key that comes up sooner than this was tapped, so the microphone stays on until the next tap.
const TAP: Duration = Duration::from_millis(350);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SpeechSettings {
    /// The folder of a Whisper model to use in place of the one that can be downloaded.
    speech_model: Option<PathBuf>,
}

impl Section for SpeechSettings {}

/// Says why speech cannot be recognised, if this build lacks it.
pub fn has_speech() -> Result<(), Reason> {
    require(cfg!(feature = "speech"), NO_SPEECH)
}

/// The folder that the user has chosen for the model, or else the one that it is downloaded to.
pub fn model_folder(settings: &Settings, data_folder: Option<&Path>) -> Option<PathBuf> {
    let usual = || Some(data_folder?.join("models").join(maquette_speech::MODEL));
    settings
        .section::<SpeechSettings>()
        .speech_model
        .or_else(usual)
}

#[derive(Default)]
pub struct Listener {
    ear: Ear,
    /// The job that is recording, recognising or downloading.
    job: Option<JobId>,
    take: Option<Take>,
    /// The key that the latest event put down.
    pressed: Option<Key>,
}

/// A recording that is under way.
struct Take {
    /// It hands the worker the moment that the sentence ended in, so "here" is where the pointer is then.
    end: mpsc::Sender<Question>,
    /// The key that is being held, and when it went down.
    key: Option<(Key, Duration)>,
}

/// Starts listening for a sentence, or ends the one that is being spoken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Speak;

impl NamedCommand for Speak {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("sentence.speak", "Speak a Sentence", Self)
                .icon(Icon::Mic)
                .keys("F8"),
        ]
    }
}

impl Command for Speak {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_speech()?;
        takes_sentences(bench)?;
        require(
            bench.kiosk.is_none() && folder(bench).is_some(),
            "This editor has no speech model",
        )?;
        require(
            is_recording(bench) || !bench.jobs.is_running(bench.state::<Listener>().job),
            "Speech is busy: see the status bar",
        )
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(is_recording(bench))
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let folder = folder(bench).ok_or("This editor has no speech model")?;
        if is_recording(bench) {
            let question = Question::new(bench, "", Manner::Spoken)?;
            bench
                .state_mut::<Listener>()
                .take
                .take()
                .into_iter()
                .for_each(|take| _ = take.end.send(question.clone()));
        } else if maquette_speech::missing_file(&folder).is_some()
            && bench
                .settings
                .section::<SpeechSettings>()
                .speech_model
                .is_none()
        {
            bench.show_modal(modal::Question {
                title: "Download the speech model?".to_owned(),
                explanation: "Speech is recognised on this computer, and no sound leaves it. That needs a model, which is \
                    fetched once. To use one that you have, give its folder under Speech in the settings.".to_owned(),
                lines: vec![format!("{}/{}, {} MB", maquette_speech::hub(), maquette_speech::MODEL, maquette_speech::download_size() / 1_000_000)],
                verb: "Download",
                command: Download(folder).into(),
            });
        } else {
            record(bench, folder);
        }
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }

    fn explains_refusal(&self, _: &Tab) -> bool {
        true
    }
}

/// Does at once what is said in a WAV file. It first downloads the model, if `may_download` and it is missing.
#[derive(Clone, Debug, PartialEq)]
pub struct TellAloud {
    pub recording: PathBuf,
    pub model: PathBuf,
    pub may_download: bool,
}

impl Command for TellAloud {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_speech().and(takes_sentences(bench))
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (
            Self {
                recording,
                model,
                may_download,
            },
            question,
        ) = (self.clone(), Question::new(bench, "", Manner::Scripted)?);
        let ear = bench.state::<Listener>().ear.clone();
        bench.jobs.aside(
            "Recognising speech".to_owned(),
            bench.now,
            move |progress| {
                let heard = ear::read(&recording).and_then(|samples| {
                    if may_download {
                        ear::download(&model, progress)?;
                    }
                    understand(&ear, &model, &samples, question, progress)
                });
                or_alert(
                    heard,
                    "Nothing was changed".to_owned(),
                    |bench, question| question.start(bench),
                )
            },
        );
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Download(PathBuf);

impl Command for Download {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let folder = self.0.clone();
        let job = bench.jobs.aside(
            "Downloading the speech model".to_owned(),
            bench.now,
            move |progress| {
                or_alert(
                    ear::download(&folder, progress),
                    "The speech model was not downloaded".to_owned(),
                    |bench, ()| {
                        let key = bench.registry.action_for(Speak).shortcut(&bench.settings);
                        bench.toast(
                            Severity::Info,
                            format!("The speech model is ready. Hold {key} and speak."),
                        );
                    },
                )
            },
        );
        bench.state_mut::<Listener>().job = Some(job);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Drops a recording unheard.
#[derive(Clone, Debug, PartialEq)]
struct Hush;

impl Command for Hush {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let listener = bench.state_mut::<Listener>();
        listener.take = None;
        listener
            .job
            .take()
            .into_iter()
            .for_each(|job| bench.jobs.cancel(job));
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Ends a recording when its key comes up, and drops it on Escape or when the window loses the focus.
pub struct KeyHook;

impl AppHook for KeyHook {
    fn handle(&self, bench: &mut Workbench, input: &mut Input, out: &mut Vec<AnyCommand>) {
        let (now, is_recording, can_end) = (
            bench.now,
            is_recording(bench),
            takes_sentences(bench).is_ok(),
        );
        let speaks = |key| {
            bench
                .registry
                .action_for(Speak)
                .bound_keys(&bench.settings)
                .iter()
                .any(|bound| bound.key == key)
        };
        input.is_claimed |=
            matches!(*input.event, Event::KeyPressed { key, repeat: true, .. } if speaks(key));
        let Listener { take, pressed, .. } = bench.state_mut();
        *pressed = match *input.event {
            Event::KeyPressed { physical, .. } => Some(physical),
            _ => None,
        };
        let Some(take) = take.as_mut().filter(|_| is_recording) else {
            return;
        };
        match *input.event {
            _ if !can_end => out.push(Hush.into()),
            Event::FocusChanged(false)
            | Event::KeyPressed {
                key: Key::Escape, ..
            } => {
                input.is_claimed = true;
                out.push(Hush.into());
            }
            Event::KeyReleased { physical } => {
                let released = take.key.take_if(|(key, _)| *key == physical);
                out.extend(
                    released
                        .filter(|&(_, since)| now >= since + TAP)
                        .map(|_| Speak.into()),
                );
            }
            _ => {}
        }
    }
}

/// Shows that the microphone is on.
pub fn card(ui: &mut Ui, bench: &Workbench, _: &Tab, out: &mut Vec<AnyCommand>) {
    if is_recording(bench) {
        ui.group("listening", Style::row(), |ui| {
            card_ui(
                ui,
                "Listening…",
                "Say what you want, such as “add three crates here”, and then let go.",
                |ui| {
                    out.extend(
                        PushButton::new("Cancel")
                            .shortcut("Esc")
                            .show(ui)
                            .clicked()
                            .then(|| Hush.into()),
                    );
                    out.extend(
                        PushButton::new("Done")
                            .icon(Icon::Mic)
                            .primary()
                            .show(ui)
                            .clicked()
                            .then(|| Speak.into()),
                    );
                },
            );
        });
    }
}

pub fn settings_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let chosen = bench
        .settings
        .section::<SpeechSettings>()
        .speech_model
        .unwrap_or_default();
    labelled(ui, "Model", |ui| {
        let typed = TextField::new("Speech model folder", &chosen.to_string_lossy())
            .placeholder("Download one when I first speak")
            .show(ui)
            .committed;
        out.extend(typed.map(|typed| {
            ChangeSection(SpeechSettings {
                speech_model: std::path::absolute(typed.trim().trim_matches('"')).ok(),
            })
            .into()
        }));
    });
    let note = "The folder of any Whisper model, with its config.json, tokenizer.json and model.safetensors. No sound leaves this computer.";
    Label::new(has_speech().err().unwrap_or(note))
        .small()
        .wrap()
        .show(ui);
}

fn folder(bench: &Workbench) -> Option<PathBuf> {
    model_folder(
        &bench.settings,
        bench.state::<Files>().data_folder.as_deref(),
    )
}

fn is_recording(bench: &Workbench) -> bool {
    let Listener { job, take, .. } = bench.state();
    take.is_some() && bench.jobs.is_running(*job)
}

fn record(bench: &mut Workbench, model: PathBuf) {
    let ((end, ended), ear, now) = (
        mpsc::channel(),
        bench.state::<Listener>().ear.clone(),
        bench.now,
    );
    let job = bench
        .jobs
        .aside("Listening".to_owned(), now, move |progress| {
            let heard = ear
                .record(&model, &ended, progress)
                .and_then(|(samples, question)| {
                    understand(&ear, &model, &samples, question, progress)
                });
            Box::new(move |bench| match heard {
                Ok(question) => question.start(bench),
                Err(cause) => bench.toast(Severity::Warning, cause),
            })
        });
    let listener = bench.state_mut::<Listener>();
    (listener.job, listener.take) = (
        Some(job),
        Some(Take {
            end,
            key: listener.pressed.map(|key| (key, now)),
        }),
    );
}

/// Gives a question the sentence that some samples say.
fn understand(
    ear: &Ear,
    model: &Path,
    samples: &[f32],
    question: Question,
    progress: &Progress,
) -> Result<Question, String> {
    let transcripts = ear.transcribe(model, samples, &hint_for(&question.situation), progress)?;
    let sentence =
        sentence_among(&question.situation, &transcripts).ok_or("No speech was heard.")?;
    Ok(Question {
        sentence,
        was_heard: true,
        ..question
    })
}
