//! Cut, copy and paste. The clipboard holds the text of a document, so it works between editors.

use std::{path::Path, sync::Arc};

use maquette_scene::{Progress, to_text};

use super::NO_DOCUMENT;
use crate::{
    features::level::rooms::{room_plan, selected_rooms, with_room_contents},
    workbench::{
        Request, Workbench,
        edits::{Edit, own_tops},
        formats::READER,
    },
};

pub(super) fn copy(bench: &mut Workbench) -> Result<(), String> {
    let text = selection_as_text(bench)?;
    bench.requests.push(Request::Copy(text));
    Ok(())
}

pub(super) fn cut(bench: &mut Workbench) -> Result<(), String> {
    let text = selection_as_text(bench)?;
    let tab = bench.active_tab()?;
    let rooms = selected_rooms(tab).into_iter().filter_map(|id| {
        Some((
            tab.document().world_from_node(&id.into()),
            room_plan(tab).room(id)?.sees.clone(),
        ))
    });
    tab.rooms.cut = rooms.collect();
    bench.edit(&Edit::Delete, None)?;
    bench.requests.push(Request::Copy(text));
    Ok(())
}

pub(super) fn paste(bench: &mut Workbench, text: &str) -> Result<(), String> {
    if !text.trim_start().starts_with('(') {
        return Err("the clipboard holds no Maquette objects".to_owned());
    }
    let document = READER.parse(text, Path::new("the clipboard"), &Progress::default());
    let document = document.map_err(|error| error.to_string())?;
    bench.edit(&Edit::Paste(Arc::new(document.with_file(None))), None)
}

fn selection_as_text(bench: &mut Workbench) -> Result<String, String> {
    // Whichever was copied last is what is pasted.
    bench.active_tab()?.layout.copied = None;
    bench.active_tab()?.rooms.cut.clear();
    let mut ids = bench.ids.fork();
    let tab = bench.tab().ok_or(NO_DOCUMENT)?;
    let fragment = own_tops(tab.graph(), &with_room_contents(tab, tab.selection()))
        .and_then(|tops| tab.document().extract(&tops, &mut ids));
    let fragment = fragment.map_err(|error| error.to_string())?;
    Ok(to_text(&fragment.rebased(None), None))
}
