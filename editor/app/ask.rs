//! `maquette ask`: one sentence, carried out by an editor with no window.

use std::path::{Path, PathBuf};

use clap::Args;
use glam::UVec2;
use maquette_feature_assistant::{Tell, TellAloud, has_speech, model_folder};
use maquette_scene::FileError;
use maquette_shell::{Config, HeadlessDriver};
use maquette_workbench::{command::AnyCommand, formats::Formats, settings::Settings};

use crate::{
    outcome::{Answer, Outcome, print, say},
    output::OutputOptions,
    script::seed_of,
    window::user_folders,
};

#[derive(Args)]
pub struct AskOptions {
    file: PathBuf,
    /// Such as "place 5 enemies in this room"
    #[arg(required_unless_present = "speech", conflicts_with = "speech")]
    sentence: Option<String>,
    /// A recording of the sentence, in English
    #[arg(long, value_name = "WAV")]
    speech: Option<PathBuf>,
    /// The folder of a Whisper model [default: that of the settings, or else the downloaded one]
    #[arg(long, value_name = "DIR", requires = "speech")]
    model: Option<PathBuf>,
    /// Fetch the model from the Hugging Face hub if it is missing
    #[arg(long, requires = "speech")]
    download_model: bool,
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(formats: &Formats, options: &AskOptions, output_options: OutputOptions) -> Outcome {
    let AskOptions { file, output, .. } = options;
    let command: AnyCommand = match &options.speech {
        Some(recording) => listen(formats, recording, options)?.into(),
        None => Tell(options.sentence.clone().unwrap_or_default()).into(),
    };
    let mut driver = HeadlessDriver::new(
        formats.clone(),
        Config {
            seed: seed_of(format!("{command:?}").as_bytes()),
            ..Config::default()
        },
        UVec2::new(1600, 900),
        1.0,
    );
    driver.open(file)?;
    let editor = &mut driver.editor;
    editor
        .perform(command)
        .map_err(|cause| FileError::new(file, cause))?;
    editor.finish_work();
    editor
        .failure()
        .map_or(Ok(()), |cause| Err(FileError::new(file, cause)))?;

    let tab = editor.tab().ok_or("the document has been closed")?;
    output_options.check(formats, tab.document(), output, formats.embedded_in(output))?;
    let notes = formats.save(tab.document(), output)?;
    let maquette_feature_assistant::Answer {
        sentence,
        summary,
        warnings,
    } = tab.state();
    if options.speech.is_some() {
        say!("heard: {sentence}");
    }
    tab.file
        .notes
        .iter()
        .chain(warnings)
        .for_each(|note| say!("note: {}: {note}", file.display()));
    notes
        .iter()
        .for_each(|note| say!("note: {}: {note}", output.display()));
    print(summary);
    Ok(Answer::Yes)
}

fn listen(formats: &Formats, recording: &Path, options: &AskOptions) -> Outcome<TellAloud> {
    has_speech()?;
    let (settings_folder, data_folder) = user_folders().unzip();
    let settings = settings_folder
        .map(|folder| Settings::load(formats.registry, &folder.join("settings.ron")));
    let model = (options.model.clone())
        .or_else(|| model_folder(&settings.unwrap_or_default(), data_folder.as_deref()));
    let model = model.ok_or("there is no folder for a speech model: pass --model")?;
    match maquette_speech::missing_file(&model) {
        Some(name) if !options.download_model => {
            let size = maquette_speech::download_size() / 1_000_000;
            let cause = format!(
                "it has no {name}: pass --download-model to fetch the speech model ({size} MB), or --model with a folder that has one"
            );
            return Err(FileError::new(&model, cause).into());
        }
        Some(_) => say!(
            "downloading {} to {}",
            maquette_speech::MODEL,
            model.display()
        ),
        None => {}
    }
    Ok(TellAloud {
        recording: recording.to_owned(),
        model,
        may_download: options.download_model,
    })
}
