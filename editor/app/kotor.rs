//! `maquette build`, and where KotOR's files are.

use std::path::PathBuf;

use clap::Args;
use maquette_feature_kotor::{KotorFormat, KotorSettings};
use maquette_kotor::{BuildOptions, Installation, Sources, formats::Game};
use maquette_scene::{FileError, Progress};
use maquette_workbench::{
    check,
    checks::review::check_document,
    formats::{Embeds, Formats},
};

use crate::{
    convert::read_and_warn,
    outcome::{Answer, Outcome, print, say},
    output::OutputOptions,
};

#[derive(Args)]
pub struct Folders {
    /// An installation of KotOR 1 or 2 [default: the one that the file is in, or the only one found]
    #[arg(long, global = true, value_name = "DIR")]
    game: Option<PathBuf>,
    /// A folder of Holocron kits [default: beside the .indoor file, or in kits/ there]
    #[arg(long, global = true, value_name = "DIR")]
    kits: Option<PathBuf>,
}

#[derive(Args)]
pub struct ModuleOptions {
    file: PathBuf,
    /// Its name, of up to 16 characters, is the module's warp code
    #[arg(short, long, value_name = "OUT.mod")]
    output: PathBuf,
    /// The game to build for [default: the file's, or the installation's]
    #[arg(long, value_name = "k1|k2", value_parser = |id: &str| Game::from_id(id).ok_or("write k1 or k2"))]
    target: Option<Game>,
    /// Copy the module into the installation, and start the game
    #[arg(long)]
    launch: bool,
    /// What starts the game; no shell reads it [default: $MAQUETTE_LAUNCH, or the usual way]
    #[arg(long, requires = "launch", value_name = "COMMAND")]
    launch_with: Option<String>,
}

impl Folders {
    /// These folders, with those of the settings for any that the command line does not name.
    pub fn or_else(&self, settings: KotorSettings) -> Self {
        Self {
            game: self.game.clone().or(settings.game),
            kits: self.kits.clone().or(settings.kits),
        }
    }

    /// Makes KotOR's format read files with these folders, if the editor has KotOR.
    pub fn apply_to(&self, formats: &Formats) -> Result<(), FileError> {
        let chosen = self.sources()?;
        if let Some(kotor) = formats.get::<KotorFormat>() {
            kotor.change_sources(|sources| *sources = chosen);
        }
        Ok(())
    }

    pub fn sources(&self) -> Result<Sources, FileError> {
        if let Some(kits) = self.kits.as_ref().filter(|kits| !kits.is_dir()) {
            return Err(FileError::new(kits, "it is not a folder"));
        }
        Ok(Sources {
            game: self
                .game
                .as_deref()
                .map(Installation::open)
                .transpose()?
                .map(Into::into),
            kits: self.kits.clone(),
            discovers: true,
        })
    }
}

pub fn build(formats: &Formats, options: &ModuleOptions, output_options: OutputOptions) -> Outcome {
    let ModuleOptions { file, output, .. } = options;
    let kotor = formats
        .get::<KotorFormat>()
        .ok_or("this editor was built without KotOR")?;
    let document = read_and_warn(formats, file)?;
    output_options.check(formats, &document, output, Embeds::MODEL)?;
    let library = kotor.sources().library(&document);
    let launching = options
        .launch
        .then(|| launcher(options, library.installation().map(AsRef::as_ref)))
        .transpose()?;
    let target = options
        .target
        .or(launching.as_ref().map(|(game, _)| game.game()));
    let problems = maquette_kotor::check_build(&document, &library, output, target);
    let errors = Vec::from_iter(problems.iter().filter(|problem| problem.stops_a_build()));
    if !errors.is_empty() {
        errors.iter().for_each(|error| {
            say!(
                "error: {}: {} [{}]",
                file.display(),
                error.message,
                error.code
            )
        });
        return Ok(Answer::No);
    }
    // The build logs its own problems. The editor's checks add more about what is wrong with the
    // level.
    if !maquette_kotor::is_kotor(&document) {
        for problem in check_document(formats, &document, Some(file)) {
            let is_logged = problems.iter().any(|known| known.code == problem.code);
            if problem.severity == check::Severity::Error && !is_logged {
                say!("warning: {}", problem.message);
            }
        }
    }
    let built = maquette_kotor::build(
        &document,
        &library,
        output,
        &BuildOptions { target },
        &Progress::default(),
        &mut |note| say!("{note}"),
    )?;
    if let Some((game, command)) = launching {
        say!(
            "installed {}",
            maquette_kotor::install(&built, game)?.display()
        );
        // The game outlives this program.
        drop(maquette_kotor::launch(&command, &built, game)?);
    }
    print(built.warp);
    Ok(Answer::Yes)
}

fn launcher<'a>(
    options: &ModuleOptions,
    game: Option<&'a Installation>,
) -> Outcome<(&'a Installation, String)> {
    let game = game.ok_or("there is no installation to launch: name one with --game")?;
    let chosen = options
        .launch_with
        .clone()
        .or_else(|| std::env::var("MAQUETTE_LAUNCH").ok());
    let command = chosen.or_else(|| maquette_kotor::launch_command(game));
    Ok((
        game,
        command
            .ok_or("it is not clear how to start this game: give a command with --launch-with")?,
    ))
}
