//! `maquette sheet`, and the clips of `maquette render`.

use std::{collections::BTreeSet, path::Path, sync::Arc};

use glam::Vec3;
use maquette_interchange::sprite_sheet::Sheet;
use maquette_scene::{
    Address, Clip, Document, FileError, Graph, InputRole, PosedCopy, Progress, Slot,
};
use maquette_workbench::formats::{Embeds, Formats};

use crate::{
    convert::read_and_warn,
    outcome::{Answer, Outcome},
    output::OutputOptions,
};

/// How many moments of a clip a picture is framed for.
const FRAMED_MOMENTS: u8 = 16;

/// The clips of one name, in a document and its instances.
pub struct Namesakes(Vec<(Address, Arc<Clip>)>);

pub fn write_sheet(
    formats: &Formats,
    file: &Path,
    output: &Path,
    clip: Option<&str>,
    options: OutputOptions,
) -> Outcome {
    let document = read_and_warn(formats, file)?;
    options.check(
        formats,
        &document,
        output,
        Embeds::Scene(&[InputRole::TileSheet]),
    )?;
    let sheet = Sheet::draw(&document, clip, &Progress::default())
        .map_err(|cause| FileError::new(file, cause))?;
    sheet.write(&document, output)?;
    Ok(Answer::Yes)
}

impl Namesakes {
    /// Finds them, or says which names there are.
    pub fn find(document: &Document, graph: &Graph, name: &str) -> Result<Self, String> {
        let all = Vec::from_iter(
            document
                .all_clips(graph)
                .map(|(holder, clip)| (holder, clip.clone())),
        );
        let names = BTreeSet::from_iter(all.iter().map(|(_, clip)| format!("“{}”", clip.name)));
        let found = Vec::from_iter(all.into_iter().filter(|(_, clip)| clip.name == name));
        match (
            found.is_empty(),
            Vec::from_iter(names.into_iter().take(20)).join(", "),
        ) {
            (false, _) => Ok(Self(found)),
            (true, names) if names.is_empty() => Err("it has no clips".to_owned()),
            (true, names) => Err(format!("it has no clip called “{name}”: try {names}")),
        }
    }

    pub fn duration(&self) -> f32 {
        self.0
            .iter()
            .map(|(_, clip)| clip.duration())
            .fold(0.0, f32::max)
    }

    /// Whether the document itself has one of them as an animation, which Animate mode can then show.
    pub fn is_editable(&self) -> bool {
        self.0[0].0 == Address::root() && !self.0[0].1.is_pose()
    }

    /// A document as they have it at a time.
    pub fn graph_at(&self, document: &Document, time: f32) -> Graph {
        let mut document = document.clone();
        document.alter(|tx| tx.play_all(&self.0, time));
        Graph::new(&document)
    }

    /// Points around all that they show, from start to end. Pictures of several moments that are framed by these
    /// line up.
    pub fn hull(&self, document: &Document) -> Vec<Vec3> {
        let (mut copy, mut graph, mut points) =
            (PosedCopy::new(document), Graph::new(document), Vec::new());
        for moment in 0..=FRAMED_MOMENTS {
            let (time, mut changes) = (
                self.duration() * f32::from(moment) / f32::from(FRAMED_MOMENTS),
                Default::default(),
            );
            copy.update(document, &mut changes, |tx| tx.play_all(&self.0, time));
            graph.update(copy.document(), &changes);
            points.extend(graph.hull(Slot::ROOT));
        }
        points
    }
}
