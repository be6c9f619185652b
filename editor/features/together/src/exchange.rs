//! Keeping each tab and its session up to date with each other.

use std::{mem, time::Duration};

use maquette_feature_versions::CoAuthors;
use maquette_scene::{ChangeSet, Document, Selection};
use maquette_sync::{Role, Status};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    edit::Edit,
    error::Reason,
    files::work::on_disk,
    hooks::{AppHook, EditHook, Input, TabHook},
    modal::Message,
    tab::Tab,
    tab_file::{Origin, TabId},
};

use crate::state::{Pointer, Together, live, live_mut};

pub struct ExchangeHooks;

impl TabHook for ExchangeHooks {
    fn document_changed(&self, tab: &mut Tab) {
        tab.state_mut::<Together>().is_edited = true;
    }

    fn changed_elsewhere(&self, tab: &mut Tab, _: &ChangeSet) {
        tab.state_mut::<Together>().is_edited = false;
    }
}

impl AppHook for ExchangeHooks {
    fn handle(&self, bench: &mut Workbench, input: &mut Input, _: &mut Vec<AnyCommand>) {
        input.needs_build |= keep_up(bench);
    }

    fn before_panels(&self, bench: &mut Workbench) {
        keep_up(bench);
    }

    fn saved(&self, bench: &mut Workbench, tab: TabId, saved: &Document) {
        if let Some(note) = bench
            .find(tab)
            .and_then(live)
            .map(|live| live.session.note_saved(saved.clone()))
        {
            on_disk(bench, note);
        }
    }
}

impl EditHook for ExchangeHooks {
    fn objection(&self, tab: &Tab, edit: &dyn Edit, targets: &Selection) -> Option<Reason> {
        let session = &live(tab)?.session;
        let draggers = session
            .peers()
            .filter(|peer| !peer.presence.dragged.is_empty());
        let mut dragged = draggers.flat_map(|peer| &peer.presence.selection);
        if session.me().role == Role::Viewer {
            Some("This invitation is for viewing only")
        } else {
            (edit.acts_on_selection()
                && !tab.is_revising()
                && dragged.any(|address| targets.contains(address)))
            .then_some("Somebody else is dragging that")
        }
    }
}

/// Returns whether the panels may be out of date.
fn keep_up(bench: &mut Workbench) -> bool {
    let mut has_changed = false;
    for index in 0..bench.tabs.len() {
        if live(&bench.tabs[index]).is_some() {
            has_changed |= poll(bench, index) | exchange(bench, index) | notice_end(bench, index);
        }
    }
    has_changed
}

/// Takes in who has come and gone, and what the host has acknowledged.
fn poll(bench: &mut Workbench, index: usize) -> bool {
    let Some(live) = live_mut(&mut bench.tabs[index]) else {
        return false;
    };
    let was_acknowledged = live.session.is_acknowledged();
    let has_changed = live.session.poll(Duration::ZERO);
    // Only its user saves a window's document.
    live.session.confirm_saved();
    let is_acknowledged = live.session.is_acknowledged();
    if *live.session.status() == Status::Reconnecting && !mem::replace(&mut live.was_away, true) {
        bench.toast(
            Severity::Warning,
            "The connection is lost. Keep working: your edits are merged when it is back.",
        );
    }
    has_changed || was_acknowledged != is_acknowledged
}

/// Others' edits wait for the end of a drag, whose gesture counts on the document that it began with.
fn exchange(bench: &mut Workbench, index: usize) -> bool {
    let is_dragging = bench.is_busy() && bench.state::<Pointer>().is_working;
    let tab = &mut bench.tabs[index];
    if tab.is_revising() || is_dragging {
        return false;
    }
    tell_of_edits(tab);
    let Some(mut live) = tab
        .state_mut::<Together>()
        .live
        .take_if(|live| live.session.wants_exchange())
    else {
        return false;
    };
    let (exchange, was_away) = (
        live.session.exchange(tab.document()),
        mem::take(&mut live.was_away),
    );
    let editors = live
        .session
        .peers()
        .filter(|peer| peer.person.role != Role::Viewer && !exchange.changes.is_empty());
    tab.state_mut::<CoAuthors>()
        .add(editors.map(|peer| &peer.person.name));
    tab.state_mut::<Together>().live = Some(live);
    let applied = match exchange.changes.is_empty() {
        true => Ok(()),
        false => tab.apply_remote(&exchange.changes),
    };
    if let Err(error) = applied {
        detach(tab);
        bench.alert("The live session has stopped", error);
    } else if let Some(reason) = exchange.refusal {
        bench.toast(Severity::Warning, format!("That was taken back: {reason}"));
    } else if was_away && !exchange.conflicts.is_empty() {
        let lines = exchange.conflicts.iter().map(ToString::to_string).collect();
        bench.show_modal(Message::notes(
            "Your edits are merged. Where others had changed the same, yours are kept",
            lines,
        ));
    } else if was_away {
        bench.toast(
            Severity::Info,
            "The connection is back, and your edits are merged.",
        );
    }
    true
}

/// Ends a session that is over, and keeps a guest's mark of unsaved work right: they have none while the host has it all.
fn notice_end(bench: &mut Workbench, index: usize) -> bool {
    let tab = &mut bench.tabs[index];
    let Some(session) = live(tab)
        .filter(|_| !tab.is_revising())
        .map(|live| &live.session)
    else {
        return false;
    };
    if let Status::Ended(reason) = session.status() {
        let lost = if session.is_acknowledged() {
            ""
        } else {
            " The host does not have your last edits."
        };
        let message = format!(
            "“{}” is no longer shared: {reason}.{lost} Save it to keep a copy.",
            tab.title()
        );
        detach(tab);
        bench.alert("The live session has ended", message);
        return true;
    }
    if session.me().role != Role::Host && tab.file.origin == Origin::Untitled {
        tab.file.saved = session.is_acknowledged().then(|| tab.history().version());
    }
    false
}

/// Passes what the tab has published to its session.
pub fn tell_of_edits(tab: &mut Tab) {
    let published = tab.take_change_sets();
    let Together {
        live, is_edited, ..
    } = tab.state_mut();
    if let Some(live) = live
        && (mem::take(is_edited) | !published.is_empty())
    {
        live.session.note_edits(
            published
                .into_iter()
                .flat_map(|changes| changes.nodes.into_keys()),
        );
    }
}

/// Takes a tab's session away, and leaves it an ordinary document.
pub fn detach(tab: &mut Tab) -> Option<maquette_sync::Session> {
    let live = tab.state_mut::<Together>().live.take()?;
    tab.displace(&[]);
    tab.stop_publishing();
    if tab.file.origin == Origin::Untitled {
        tab.file.saved = None;
    }
    Some(live.session)
}
