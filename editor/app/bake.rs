//! `maquette bake`, and the commands of its clusters.

use std::{
    io,
    num::NonZero,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use clap::{Args, ValueEnum};
use maquette_light::{BakeError, Baked, Cluster, Options, Quality, Scene, Settings, Statistics};
use maquette_scene::{FileError, Graph, NodeId, Outputs, Progress, Value};
use maquette_workbench::formats::{Formats, has_extension};
use serde::Serialize;

use crate::{
    convert::read_and_warn,
    outcome::{Answer, Outcome, print, say},
    output::OutputOptions,
};

/// The kinds of file that can hold baked light.
const EXTENSIONS: [&str; 8] = [
    "level",
    "character",
    "prop",
    "glb",
    "gltf",
    "tscn",
    "mod",
    "erf",
];

#[derive(Args)]
pub struct BakeOptions {
    file: PathBuf,
    /// A .level, which may be FILE itself and gets the bake beside it; or a .glb, .gltf, .tscn or .mod
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[arg(long, value_enum, default_value = "final")]
    quality: QualityName,
    /// Paths from each texel, in place of the quality's 16 or 256
    #[arg(long, value_name = "N", conflicts_with = "quality", value_parser = clap::value_parser!(u32).range(2..=65536))]
    samples: Option<u32>,
    /// Texels to the metre [default: the level's own, or 8]
    #[arg(long, value_name = "N", value_parser = parse_density)]
    density: Option<f32>,
    /// Replace the lightmaps that models came with, such as those of KotOR's rooms
    #[arg(long)]
    relight: bool,
    /// Keep nothing of the bake that FILE has
    #[arg(long)]
    fresh: bool,
    /// Leave the noise in, for another denoiser
    #[arg(long)]
    no_denoise: bool,
    /// [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<u16>>,
    /// Trace on the Dask cluster whose scheduler is here, such as tcp://127.0.0.1:8786
    #[arg(long, value_name = "ADDRESS")]
    cluster: Option<String>,
    /// How long to wait for the cluster to answer, or to have a worker
    #[arg(
        long,
        requires = "cluster",
        value_name = "SECONDS",
        default_value = "10"
    )]
    wait: NonZero<u32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct ClusterOptions {
    /// [default: one for each core]
    #[arg(long, value_name = "N")]
    workers: Option<NonZero<u16>>,
    /// With 0, any free one is taken
    #[arg(long, default_value = "8786")]
    port: u16,
}

#[derive(Clone, Copy, ValueEnum)]
enum QualityName {
    Draft,
    Final,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    statistics: Statistics,
    samples: u32,
    lightmaps: usize,
    pages: Vec<[u32; 2]>,
    probes: usize,
    seconds: f32,
    notes: Vec<String>,
}

pub fn run(formats: &Formats, options: &BakeOptions, output_options: OutputOptions) -> Outcome {
    let BakeOptions { file, output, .. } = options;
    if !EXTENSIONS
        .iter()
        .any(|extension| has_extension(output, extension))
    {
        return Err(FileError::new(
            output,
            "baked light can be written only as .level, .glb, .gltf, .tscn or .mod",
        )
        .into());
    }
    let mut document = read_and_warn(formats, file)?;
    // A bake may take hours, so whatever would stop it from being written is found first.
    output_options.check(formats, &document, output, formats.embedded_in(output))?;
    Outputs::new(&document, output)?;
    if !std::path::absolute(output)?
        .parent()
        .is_some_and(|folder| folder.is_dir())
    {
        return Err(FileError::new(output, "its folder does not exist").into());
    }
    let settings = [
        options
            .density
            .map(|density| (Settings::DENSITY, Value::Number(density.into()))),
        options
            .relight
            .then_some((Settings::RELIGHT, Value::Bool(true))),
    ];
    let settings = settings
        .into_iter()
        .flatten()
        .map(|(key, value)| (key.to_owned(), value));
    document.alter(|tx| tx.edit(&NodeId::ROOT.into(), |root| root.fields.extend(settings)))?;

    let started = Instant::now();
    let patience = Duration::from_secs(options.wait.get().into());
    let cluster = options.cluster.as_deref().map(|address| Cluster {
        patience,
        ..Cluster::at(address)
    });
    let usual = Options::new(match options.quality {
        QualityName::Draft => Quality::Draft,
        QualityName::Final => Quality::Final,
    });
    let how = Options {
        samples: options.samples.unwrap_or(usual.samples),
        earlier: document
            .bake()
            .filter(|_| !options.fresh && !options.no_denoise)
            .map(Arc::as_ref),
        denoises: !options.no_denoise,
        threads: options
            .threads
            .map_or(usual.threads, |threads| threads.get().into()),
        cluster: cluster.as_ref(),
        show: None,
    };
    let baked = maquette_light::bake(
        &Scene::of(&Graph::new(&document)),
        how,
        &Progress::default(),
    );
    let Baked {
        bake,
        statistics,
        mut notes,
    } = baked.map_err(|cause| match cause {
        BakeError::Cluster(_) => Box::<dyn std::error::Error>::from(cause),
        _ => FileError::new(file, cause).into(),
    })?;
    let mut report = Report {
        statistics,
        samples: bake.samples,
        lightmaps: bake.lightmaps.len(),
        pages: bake.pages.iter().map(|page| page.size().into()).collect(),
        probes: bake.probes.by_cell.len(),
        seconds: started.elapsed().as_secs_f32(),
        notes: Vec::new(),
    };

    document.alter(|tx| tx.set_bake(Some(Arc::new(bake))));
    notes.extend(formats.save(&document, output)?);
    notes
        .iter()
        .for_each(|note| say!("note: {}: {note}", output.display()));
    report.notes = notes;
    if options.json {
        print(serde_json::to_string_pretty(&report)?);
    } else {
        let Report {
            statistics: Statistics { texels, traced },
            lightmaps,
            probes,
            seconds,
            ..
        } = report;
        say!(
            "{}: {lightmaps} lightmaps, {probes} probes, {traced} of {texels} texels traced in {seconds:.1} s",
            output.display()
        );
    }
    Ok(Answer::Yes)
}

pub fn run_cluster(options: &ClusterOptions) -> Outcome {
    let workers = options
        .workers
        .map_or(Options::new(Quality::Final).threads, |workers| {
            workers.get().into()
        });
    match maquette_light::run_local_cluster(workers, options.port)?.success() {
        true => Ok(Answer::Yes),
        false => Err("the cluster could not be run".into()),
    }
}

pub fn run_task() -> Outcome {
    maquette_light::run_task(&mut io::stdin().lock(), &mut io::stdout().lock())?;
    Ok(Answer::Yes)
}

fn parse_density(text: &str) -> Result<f32, String> {
    let [least, most] = Settings::DENSITIES;
    let density = text
        .parse()
        .ok()
        .filter(|density| (least..=most).contains(density));
    density.ok_or_else(|| format!("write a number from {least} to {most}"))
}
