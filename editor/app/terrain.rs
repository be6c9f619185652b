//! `maquette terrain`.

use std::path::Path;

use maquette_feature_terrain::Start;
use maquette_interchange::height_map::{self, Encoded, HeightMap};
use maquette_scene::{Document, FileError, Graph, Ids, Outputs, Workspace};
use maquette_workbench::{edits::naming::file_stem, formats::Formats};

use crate::{
    cli::TerrainCommand,
    convert::read_and_warn,
    outcome::{Answer, Outcome, say},
};

pub fn run(formats: &Formats, command: TerrainCommand) -> Outcome {
    match command {
        TerrainCommand::Import {
            heights,
            output,
            size,
            height,
        } => import(formats, &heights, &output, size, height),
        TerrainCommand::Export { file, output, name } => {
            export(formats, &file, &output, name.as_deref())
        }
    }
}

fn import(formats: &Formats, input: &Path, output: &Path, size: f32, height: f32) -> Outcome {
    let HeightMap { levels, notes } = height_map::read(input)?;
    notes
        .iter()
        .for_each(|note| say!("note: {}: {note}", input.display()));
    let start = Start::new(levels, size, height).map_err(|cause| FileError::new(input, cause))?;
    let level = Document::build(
        Workspace::Level,
        &file_stem(output),
        &mut Ids::seeded(0),
        |tx| start.add_to(tx).map(drop),
    )?;
    for note in formats.save(&level.with_sources([input.to_owned()]), output)? {
        say!("note: {}: {note}", output.display());
    }
    Ok(Answer::Yes)
}

fn export(formats: &Formats, input: &Path, output: &Path, name: Option<&str>) -> Outcome {
    let document = read_and_warn(formats, input)?;
    let graph = Graph::new(&document);
    let nodes = graph
        .iter()
        .map(|(_, placed)| &placed.node)
        .filter(|node| name.is_none_or(|name| node.name == name));
    let terrain = match Vec::from_iter(
        nodes.filter_map(|node| Some((node.name.as_str(), node.terrain()?))),
    )[..]
    {
        [(_, terrain)] => terrain,
        [] => {
            return Err(FileError::new(
                input,
                format!(
                    "it has no terrain{}",
                    name.map(|name| format!(" called “{name}”"))
                        .unwrap_or_default()
                ),
            )
            .into());
        }
        [(first, _), ..] => {
            return Err(FileError::new(
                input,
                format!("it has several terrains, such as “{first}”: choose one with --name"),
            )
            .into());
        }
    };
    let Encoded {
        bytes,
        heights: [black, white],
    } = height_map::encode(&terrain.field, output)?;
    Outputs::new(&document, output)?.write(&bytes)?;
    say!(
        "{}: black is {black:.3} m, and white is {white:.3} m",
        output.display()
    );
    Ok(Answer::Yes)
}
