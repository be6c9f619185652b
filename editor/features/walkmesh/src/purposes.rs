//! What files are chosen for.

use std::path::PathBuf;

use maquette_workbench::{
    Workbench,
    files::{file_name, or_alert, purpose::FilePurpose},
};

use crate::preview::WalkCommand;

/// A prop for the mannequin that walks.
#[derive(Debug, PartialEq)]
pub struct ChooseCarried;

impl FilePurpose for ChooseCarried {
    fn words(&self) -> (&'static str, &'static str) {
        ("Choose a Prop to Hold", "Hold")
    }

    fn use_file(&self, bench: &mut Workbench, path: PathBuf) {
        let (name, formats) = (file_name(&path), bench.files.formats.clone());
        bench
            .jobs
            .read(format!("Reading {name}"), bench.now, move |_| {
                or_alert(
                    formats.reader().prefab(&path, None),
                    format!("Cannot read {name}"),
                    |bench, file| bench.run(WalkCommand::Hold(file).into()),
                )
            });
    }
}
