//! Cut, copy and paste. The clipboard holds the text of a document, so it works between editors.

use std::{path::Path, sync::Arc};

use maquette_scene::{Progress, to_text};

use crate::{
    Request, Workbench,
    edits::{Edit, own_tops},
};

pub(super) fn copy(bench: &mut Workbench, is_cut: bool) -> Result<(), String> {
    let mut ids = bench.ids.fork();
    let tab = bench.active_tab()?;
    let mut nodes = tab.selection().clone();
    tab.tell_hooks(|hook, tab| hook.copying(tab, &mut nodes, is_cut));
    let fragment =
        own_tops(tab.graph(), &nodes).and_then(|tops| tab.document().extract(&tops, &mut ids));
    let text = to_text(
        &fragment.map_err(|error| error.to_string())?.rebased(None),
        None,
    );
    if is_cut {
        bench.edit(&Edit::Delete, None)?;
    }
    bench.requests.push(Request::Copy(text));
    Ok(())
}

pub(super) fn paste(bench: &mut Workbench, text: &str) -> Result<(), String> {
    if !text.trim_start().starts_with('(') {
        return Err("the clipboard holds no Maquette objects".to_owned());
    }
    let document =
        bench
            .files
            .formats
            .reader()
            .parse(text, Path::new("the clipboard"), &Progress::default());
    let document = document.map_err(|error| error.to_string())?;
    bench.edit(&Edit::Paste(Arc::new(document.with_file(None))), None)
}
