//! `maquette compile`: from NWScript sources to compiled scripts.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::Args;
use maquette_kotor::{
    Installation, ROUTINES, Sources,
    formats::{Game, ResType},
    game_of_engine,
};
use maquette_nwscript::{Compiled, Compiler, Diagnostic, Engine, Severity, Source};
use maquette_scene::{
    FileError, decode_text, is_same_file, read_text, resolve_link, write_atomically,
};
use maquette_workbench::formats::has_extension;
use serde_json::json;

use crate::outcome::{Answer, Outcome, print, say};

#[derive(Args)]
pub struct CompileOptions {
    #[arg(required = true, value_name = "SOURCE.nss")]
    sources: Vec<PathBuf>,
    /// A folder, or for one source an .ncs file [default: beside each source]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// A folder to look for includes and nwscript.nss in, after the source's own and before the game
    #[arg(long = "include", short = 'I', value_name = "DIR")]
    includes: Vec<PathBuf>,
    /// The game that the scripts are for [default: that of the first nwscript.nss that is found]
    #[arg(long, value_name = "k1|k2", value_parser = |id: &str| Game::from_id(id).ok_or("write k1 or k2"))]
    target: Option<Game>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// The places that the sources of one folder take their includes from.
struct Search {
    folders: Vec<PathBuf>,
    game: Option<Arc<Installation>>,
    /// What has been looked for, so that each include is read once.
    found: RefCell<BTreeMap<String, Option<Source>>>,
}

pub fn run(installations: &Sources, options: &CompileOptions) -> Outcome {
    if let Some(missing) = options.includes.iter().find(|folder| !folder.is_dir()) {
        return Err(FileError::new(missing, "it is not a folder").into());
    }
    let outputs = outputs_of(options)?;
    let (mut by_folder, mut reports, mut answer) = (BTreeMap::new(), Vec::new(), Answer::Yes);
    for (path, output) in options.sources.iter().zip(outputs) {
        let source = Source::new(path.to_string_lossy(), read_text(path)?);
        let folder = path.with_file_name("");
        if !by_folder.contains_key(&folder) {
            let folders = [folder.clone()]
                .into_iter()
                .chain(options.includes.clone())
                .collect();
            let search = Search {
                folders,
                game: installations.installation_for(Some(path)),
                found: RefCell::default(),
            };
            by_folder.insert(
                folder.clone(),
                (Compiler::new(search.engine(options.target)?.into()), search),
            );
        }
        let (compiler, search) = by_folder.get_mut(&folder).expect("it has just been made");
        let compiled = compiler.compile(source, &|name: &str| search.find(name));
        if let Some(bytecode) = &compiled.bytecode {
            write_atomically(&output, bytecode)?;
        }
        if compiled.error().is_some() {
            answer = Answer::No;
        }
        match options.json {
            true => reports.push(report(path, &output, &compiled)),
            false => tell(path, &compiled),
        }
    }
    if options.json {
        print(serde_json::to_string_pretty(&reports)?);
    }
    Ok(answer)
}

/// Where each source's compiled form goes. A folder for them is made if need be.
fn outputs_of(options: &CompileOptions) -> Result<Vec<PathBuf>, FileError> {
    let outputs = Vec::from_iter(options.sources.iter().map(|source| match &options.output {
        Some(file) if has_extension(file, "ncs") => file.clone(),
        Some(folder) => folder.join(source.with_extension("ncs").file_name().unwrap_or_default()),
        None => source.with_extension("ncs"),
    }));
    let mut seen = BTreeSet::new();
    for (source, output) in options.sources.iter().zip(&outputs) {
        if is_same_file(source, output) {
            return Err(FileError::new(
                source,
                "it is a compiled script, and not a source",
            ));
        }
        if !seen.insert(output) {
            return Err(FileError::new(
                output,
                "two sources would both be written to it",
            ));
        }
    }
    if let Some(folder) = options
        .output
        .as_ref()
        .filter(|output| !has_extension(output, "ncs"))
    {
        fs::create_dir_all(folder)
            .map_err(|error| FileError::io(folder, "make this folder", &error))?;
    }
    Ok(outputs)
}

impl Search {
    fn find(&self, stem: &str) -> Option<Source> {
        let mut found = self.found.borrow_mut();
        found
            .entry(stem.to_owned())
            .or_insert_with(|| self.all(stem).next())
            .clone()
    }

    /// The first `nwscript.nss` that is for a game.
    fn engine(&self, target: Option<Game>) -> Outcome<Engine> {
        for source in self.all(ROUTINES) {
            let engine = Engine::new(source)?;
            if target.is_none_or(|game| game == game_of_engine(&engine)) {
                return Ok(engine);
            }
        }
        let whose = target
            .map(|game| format!(" for {}", game.title()))
            .unwrap_or_default();
        Err(format!("there is no nwscript.nss{whose}: name its folder with --include, or an installation with --game").into())
    }

    /// Every source with a resref, in the order in which they are looked for.
    fn all(&self, stem: &str) -> impl Iterator<Item = Source> {
        let name = ResType::NSS.named(stem);
        let file = name.to_string();
        let in_folders = self.folders.iter().filter_map(move |folder| {
            let path = resolve_link(
                &folder.join("source"),
                Path::new(&file).file_name()?.to_str()?,
            );
            Some(Source::new(path.to_string_lossy(), read_text(&path).ok()?))
        });
        let in_game = self.game.iter().filter_map(move |game| {
            Some(Source::new(
                name.to_string(),
                decode_text(game.find(&name)?.to_vec()),
            ))
        });
        in_folders.chain(in_game)
    }
}

fn severity_name(diagnostic: &Diagnostic) -> &'static str {
    match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}

fn tell(source: &Path, compiled: &Compiled) {
    for diagnostic in &compiled.diagnostics {
        say!("{}: {diagnostic}", severity_name(diagnostic));
    }
    if compiled.bytecode.is_none() && compiled.error().is_none() {
        say!(
            "{} has no main or StartingConditional, so it was only checked",
            source.display()
        );
    }
}

fn report(source: &Path, output: &Path, compiled: &Compiled) -> serde_json::Value {
    let problems = compiled.diagnostics.iter().map(|it| {
        json!({"severity": severity_name(it), "file": it.file, "line": it.line, "column": it.column, "message": it.cause})
    });
    json!({
        "source": source.to_string_lossy(),
        "output": compiled.bytecode.as_ref().map(|_| output.to_string_lossy()),
        "problems": Vec::from_iter(problems),
    })
}
