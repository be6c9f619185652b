//! Cut, copy and paste. The clipboard holds the text of a document, so it works between editors.

use std::{path::Path, sync::Arc};

use maquette_scene::{Progress, to_text};

use super::NO_DOCUMENT;
use crate::workbench::{
    Request, Workbench,
    edits::{Edit, own_tops},
    formats::READER,
};

impl Workbench {
    pub(super) fn copy(&mut self) -> Result<(), String> {
        let text = self.selection_as_text()?;
        self.requests.push(Request::Copy(text));
        Ok(())
    }

    pub(super) fn cut(&mut self) -> Result<(), String> {
        let text = self.selection_as_text()?;
        let tab = self.active_tab()?;
        let rooms = tab.selected_rooms().into_iter().filter_map(|id| {
            Some((
                tab.document().world_from_node(&id.into()),
                tab.plan().room(id)?.sees.clone(),
            ))
        });
        tab.rooms.cut = rooms.collect();
        self.edit(&Edit::Delete, None)?;
        self.requests.push(Request::Copy(text));
        Ok(())
    }

    pub(super) fn paste(&mut self, text: &str) -> Result<(), String> {
        if !text.trim_start().starts_with('(') {
            return Err("the clipboard holds no Maquette objects".to_owned());
        }
        let document = READER.parse(text, Path::new("the clipboard"), &Progress::default());
        let document = document.map_err(|error| error.to_string())?;
        self.edit(&Edit::Paste(Arc::new(document.with_file(None))), None)
    }

    fn selection_as_text(&mut self) -> Result<String, String> {
        // Whichever was copied last is what is pasted.
        self.active_tab()?.layout.copied = None;
        self.active_tab()?.rooms.cut.clear();
        let mut ids = self.ids.fork();
        let tab = self.tab().ok_or(NO_DOCUMENT)?;
        let fragment = own_tops(tab.graph(), &tab.furnished(tab.selection()))
            .and_then(|tops| tab.document().extract(&tops, &mut ids));
        let fragment = fragment.map_err(|error| error.to_string())?;
        Ok(to_text(&fragment.rebased(None), None))
    }
}
