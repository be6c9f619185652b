//! Reading a script.

use std::{
    borrow::BorrowMut,
    collections::VecDeque,
    path::{Path, PathBuf},
};

use maquette_scene::{FileError, read_text};
use ron::value::RawValue;

use crate::{
    editor::Editor,
    headless::{DriverError, HeadlessDriver},
    macros::steps::{HostRequest, Step},
};

/// A script: the steps that are still to be played, with their line numbers.
#[derive(Clone)]
pub struct Macro {
    path: PathBuf,
    steps: VecDeque<(usize, Step)>,
}

impl Macro {
    /// Reads a script. A mistake anywhere fails the whole of it, so that no step is played.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(path, &read_text(path)?)
    }

    /// How many steps have yet to be played.
    pub fn steps_left(&self) -> usize {
        self.steps.len()
    }

    pub(super) fn parse(path: &Path, text: &str) -> Result<Self, FileError> {
        let error = |error| FileError::ron(path, &error);
        let steps: Vec<Step> = ron::from_str(text).map_err(error)?;
        let sources: Vec<&RawValue> = ron::from_str(text).map_err(error)?;
        let offsets = sources
            .iter()
            .map(|source| source.trim().get_ron().as_ptr().addr() - text.as_ptr().addr());
        let line_starts = Vec::from_iter(text.match_indices('\n').map(|(offset, _)| offset));
        let lines = offsets.map(|offset| line_starts.partition_point(|&start| start < offset) + 1);
        Ok(Self {
            path: path.to_owned(),
            steps: lines.zip(steps).collect(),
        })
    }

    /// Takes the next step, if there is one. `grant` carries out what the driver cannot.
    pub fn advance<E: BorrowMut<Editor>>(
        &mut self,
        driver: &mut HeadlessDriver<E>,
        grant: impl FnOnce(&mut HeadlessDriver<E>, HostRequest) -> Result<(), DriverError>,
    ) -> Result<(), FileError> {
        let Some((line, step)) = self.steps.pop_front() else {
            return Ok(());
        };
        let taken = step
            .take(driver)
            .and_then(|request| request.map_or(Ok(()), |request| grant(driver, request)));
        let taken = taken.and_then(|()| driver.editor.borrow().failure().map_or(Ok(()), Err));
        taken.map_err(|cause| FileError::new(&self.path, cause).at(line, None))
    }
}
