//! `maquette walkmesh`, and statistics about a document's walkmeshes.

use std::path::Path;

use glam::Vec3;
use maquette_feature_walkmesh::edits::replace_all;
use maquette_interchange::Format;
use maquette_nav::{GenerateError, Level, Place, Settings, generate};
use maquette_scene::{
    Document, FileError, Graph, History, Ids, Outputs, Progress, Surfaces, Workspace,
};
use maquette_workbench::{
    formats::{Embeds, Formats},
    info::Walkmeshes,
};
use serde::Serialize;

use crate::{
    cli::{AgentOptions, WalkmeshCommand},
    convert::read_and_warn,
    outcome::{Answer, Outcome, print, say},
    output::OutputOptions,
};

/// How far an end of a path may be from the walkmesh and still be reached, in metres.
const REACH: f32 = 3.0;

/// A path as it is printed. With no path, there is no length and there are no points.
#[derive(Default, Serialize)]
struct Route {
    length: Option<f32>,
    points: Vec<[f32; 3]>,
}

pub fn run(formats: &Formats, command: WalkmeshCommand, options: OutputOptions) -> Outcome {
    match command {
        WalkmeshCommand::Generate {
            input,
            output,
            agent,
            by_room,
        } => write(
            formats,
            &input,
            &output,
            &Settings {
                by_room,
                ..settings(&agent)
            },
            options,
        ),
        WalkmeshCommand::Path {
            file,
            from,
            to,
            agent,
            json,
        } => {
            let route = find_route(formats, &file, [from, to], &settings(&agent))?;
            if json {
                print(serde_json::to_string_pretty(&route)?);
            } else if let Some(length) = route.length {
                print(format!("length {length:.3} m"));
                route
                    .points
                    .iter()
                    .for_each(|[x, y, z]| print(format!("{x:.3},{y:.3},{z:.3}")));
            }
            Ok(route.length.map_or(Answer::No, |_| Answer::Yes))
        }
    }
}

fn settings(agent: &AgentOptions) -> Settings {
    let usual = Settings::default();
    Settings {
        radius: agent.radius.unwrap_or(usual.radius),
        height: agent.height.unwrap_or(usual.height),
        climb: agent.climb.unwrap_or(usual.climb),
        slope: agent.slope.map_or(usual.slope, f32::to_radians),
        cell: agent.cell,
        ..usual
    }
}

/// Generates a walkmesh and writes it. A native file gets the whole level with its walkmeshes
/// replaced, and a model gets the walkmesh alone.
fn write(
    formats: &Formats,
    input: &Path,
    output: &Path,
    settings: &Settings,
    options: OutputOptions,
) -> Outcome {
    let is_whole = match Format::from_path(output) {
        Some(format) if format.is_native() => true,
        Some(Format::Obj | Format::Gltf | Format::Glb) => false,
        _ => {
            return Err(FileError::new(
                output,
                "a walkmesh can be written only as .level, .obj, .gltf or .glb",
            )
            .into());
        }
    };
    let mut document = read_and_warn(formats, input)?;
    // A walkmesh gives away the shape of the models that it was made from.
    options.check(formats, &document, output, Embeds::Scene(&[]))?;
    // A walkmesh that is written alone no longer links to those models, so protect them from being
    // overwritten here.
    Outputs::new(&document, output)?;
    let generation = match generate(&document, settings, &Progress::default()) {
        Err(nothing @ GenerateError::NothingWalkable) => {
            say!("{}: {nothing}", input.display());
            return Ok(Answer::No);
        }
        result => result.map_err(|cause| FileError::new(input, cause))?,
    };
    if let Some(note) = generation.note() {
        say!("note: {}: {note}", input.display());
    }
    if !is_whole {
        document = Document::new(Workspace::Level, &document.root().name);
    }
    let (graph, mut history) = (Graph::new(&document), History::new(document));
    history.edit(&mut Ids::seeded(1), |tx| {
        replace_all(tx, &graph, &generation.meshes)
    })?;
    let document = history.document();
    for note in formats.save(document, output)? {
        say!("note: {}: {note}", output.display());
    }
    let Walkmeshes {
        faces,
        area,
        islands,
        ..
    } = Walkmeshes::of(&Graph::new(document), document.surfaces());
    say!(
        "{}: {faces} faces, {area:.1} m², islands: {islands}",
        output.display()
    );
    Ok(Answer::Yes)
}

/// Finds the path between two points. If there is none, it says why on standard error.
fn find_route(
    formats: &Formats,
    file: &Path,
    ends: [Vec3; 2],
    settings: &Settings,
) -> Outcome<Route> {
    let document = read_and_warn(formats, file)?;
    let (graph, name) = (Graph::new(&document), file.display());
    let mut level = Level::new(&graph, document.surfaces());
    if level.parts().iter().all(|part| part.mesh.face_count() == 0) {
        say!(
            "note: {name}: it has no walkmesh, so one is generated for a radius of {} m",
            settings.radius
        );
        let generation = generate(&document, settings, &Progress::default())
            .map_err(|cause| FileError::new(file, cause))?;
        level = Level::of_mesh(&generation.meshes[0].mesh, Surfaces::standard());
    }
    let place = |point: Vec3| -> Option<Place> {
        let (found, Vec3 { x, y, z }) = (level.locate(point), point);
        match found.map(|place| place.point.distance(point)) {
            None => say!("{name}: no path: no face of its walkmesh is walkable"),
            Some(gap) if gap > REACH => {
                say!("{name}: no path: {x},{y},{z} is {gap:.2} m from the walkmesh")
            }
            Some(gap) => {
                if gap > 0.1 {
                    say!("note: {name}: {x},{y},{z} was moved {gap:.2} m onto the walkmesh");
                }
                return found;
            }
        }
        None
    };
    let Some((from, to)) = place(ends[0]).and_then(|from| Some((from, place(ends[1])?))) else {
        return Ok(Route::default());
    };
    let Some(path) = level.path(from, to) else {
        say!("{name}: no path: the two points are on different islands");
        return Ok(Route::default());
    };
    Ok(Route {
        length: Some(path.length),
        points: path.points.into_iter().map(Into::into).collect(),
    })
}
