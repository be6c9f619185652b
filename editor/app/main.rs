//! The `maquette` program: the editor's window, and the commands that need none.
//!
//! It owns the command line and the list of features, and is the only crate that knows them all. No
//! other crate knows it.

#![warn(clippy::print_stderr, clippy::print_stdout)]

mod ask;
mod bake;
mod bench;
mod cli;
mod clips;
mod compile;
mod convert;
mod features;
mod inspect;
mod kotor;
mod mcp;
mod merge;
mod outcome;
mod output;
mod packs;
mod patch;
mod picture;
mod puzzle;
mod render;
mod script;
mod serve;
mod terrain;
mod walkmeshes;
mod window;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use maquette_scene::Sides;
use maquette_workbench::{formats::Formats, settings::Settings};

use crate::{
    cli::{Cli, Command},
    outcome::{Answer, Outcome, print, say},
};

fn main() -> ExitCode {
    let cli = Cli::parse();
    #[cfg(target_os = "linux")]
    silence_wayland_probe();
    env_logger::Builder::from_env(
        env_logger::Env::new().filter_or("MAQUETTE_LOG", "off,maquette=warn"),
    )
    .init();
    match run(cli) {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Err(failure) => {
            say!("error: {failure}");
            ExitCode::from(2)
        }
    }
}

/// Sets `XDG_RUNTIME_DIR` if it is missing. Mesa always asks for a Wayland display, and libwayland
/// prints an error without that variable. Given the usual folder, the probe fails quietly, and
/// D-Bus looks where it would have.
#[cfg(target_os = "linux")]
#[expect(
    unsafe_code,
    reason = "setting the environment is the only way to reach libwayland"
)]
fn silence_wayland_probe() {
    use std::{os::unix::fs::MetadataExt, path::Path};

    const VARIABLE: &str = "XDG_RUNTIME_DIR";
    let is_usable =
        std::env::var_os(VARIABLE).is_some_and(|folder| Path::new(&folder).is_absolute());
    if !is_usable && let Ok(process) = Path::new("/proc/self").metadata() {
        // SAFETY: `main` calls this before any other thread exists that could read the environment.
        unsafe { std::env::set_var(VARIABLE, format!("/run/user/{}", process.uid())) };
    }
}

fn run(cli: Cli) -> Outcome {
    let theme = cli.appearance.theme()?;
    let formats = &Formats::new(features::registry());
    cli.folders.apply_to(formats)?;
    if let Some((folder, _)) = window::user_folders().filter(|_| cli.command.is_some()) {
        maquette_feature_blender::use_settings(
            formats,
            &Settings::load(formats.registry, &folder.join("settings.ron")),
        );
    }
    match cli.command {
        None => window::run(formats, &cli),
        Some(Command::Samples) => {
            maquette_workbench::samples::sample_names().for_each(print);
            Ok(Answer::Yes)
        }
        Some(Command::Info { file, json }) => inspect::info(formats, &file, json),
        Some(Command::Check { files, json }) => inspect::check(formats, &files, json),
        Some(Command::Convert { input, output }) => {
            convert::run(formats, &input, &output, cli.output)
        }
        Some(Command::Render(options)) => render::run(formats, theme, &options, cli.output),
        Some(Command::Run { script, file, join }) => script::run(
            formats,
            theme,
            &script,
            file.as_deref(),
            join.as_deref(),
            cli.output,
        ),
        Some(Command::Serve(options)) => serve::run(formats, &options, cli.output),
        Some(Command::Relay { listen }) => serve::relay(listen),
        Some(Command::Diff { files, json }) => merge::diff(formats, &files, json),
        Some(Command::Merge {
            base,
            ours,
            theirs,
            output,
        }) => merge::merge(
            formats,
            Sides {
                base: &base,
                ours: &ours,
                theirs: &theirs,
            },
            &output,
        ),
        Some(Command::Ask(options)) => ask::run(formats, &options, cli.output),
        Some(Command::Mcp { file, attach }) => mcp::run(formats, theme, file.as_deref(), attach),
        Some(Command::Play { level, moves }) => {
            puzzle::play(formats, &level.file, level.level, &moves, level.json)
        }
        Some(Command::Solve { level, memory }) => {
            puzzle::solve(formats, &level.file, level.level, memory, level.json)
        }
        Some(Command::Sheet { file, output, clip }) => {
            clips::write_sheet(formats, &file, &output, clip.as_deref(), cli.output)
        }
        Some(Command::Terrain(command)) => terrain::run(formats, command),
        Some(Command::Walkmesh(command)) => walkmeshes::run(formats, command, cli.output),
        Some(Command::Bake(options)) => bake::run(formats, &options, cli.output),
        Some(Command::Cluster(options)) => bake::run_cluster(&options),
        Some(Command::Pack(command)) => packs::run(formats, command),
        Some(Command::BakeTask) => bake::run_task(),
        Some(Command::Build(options)) => kotor::build(formats, &options, cli.output),
        Some(Command::Compile(options)) => compile::run(&cli.folders.sources()?, &options),
        Some(Command::Patch {
            base,
            edited,
            output,
        }) => patch::make(&cli.folders.sources()?, &base, &edited, &output),
        Some(Command::InstallPatch { patch }) => patch::install(&cli.folders.sources()?, &patch),
        Some(Command::UninstallPatch) => patch::uninstall(&cli.folders.sources()?),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "maquette", &mut script);
            print(String::from_utf8_lossy(&script));
            Ok(Answer::Yes)
        }
        Some(Command::Bench(options)) => bench::run(&theme, &options),
    }
}
