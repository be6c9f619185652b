//! Cut, copy and paste. The clipboard holds the text of a document, so it works between editors.

use std::{path::Path, sync::Arc};

use maquette_interchange::READER;
use maquette_scene::{Progress, to_text};

use super::NO_DOCUMENT;
use crate::{
    edits::{Edit, own_tops},
    workbench::{Request, Workbench},
};

impl Workbench {
    pub(super) fn copy(&mut self) -> Result<(), String> {
        let text = self.selection_as_text()?;
        self.requests.push(Request::Copy(text));
        Ok(())
    }

    pub(super) fn cut(&mut self) -> Result<(), String> {
        let text = self.selection_as_text()?;
        self.edit(&Edit::Delete, None)?;
        self.requests.push(Request::Copy(text));
        Ok(())
    }

    pub(super) fn paste(&mut self, text: &str) -> Result<(), String> {
        if !text.trim_start().starts_with('(') {
            return Err("the clipboard holds no Maquette objects".to_owned());
        }
        let document = READER.parse(text, Path::new("the clipboard"), &Progress::default());
        self.edit(
            &Edit::Paste(Arc::new(document.map_err(|error| error.to_string())?)),
            None,
        )
    }

    fn selection_as_text(&mut self) -> Result<String, String> {
        // Whichever was copied last is what is pasted.
        self.active_tab()?.layout.copied = None;
        let mut ids = self.ids.fork();
        let tab = self.tab().ok_or(NO_DOCUMENT)?;
        let fragment = own_tops(tab.graph(), tab.selection())
            .and_then(|tops| tab.document().extract(&tops, &mut ids));
        Ok(to_text(&fragment.map_err(|error| error.to_string())?, None))
    }
}
