//! Keeping versions, comparing with one, and restoring from it.

use std::{collections::BTreeSet, mem, path::Path, sync::Arc, time::SystemTime};

use maquette_draw::Icon;
use maquette_scene::{Document, Graph};
use maquette_ui::{Severity, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command, Recording},
    docking::commands::ShowPanel,
    error::{CommandResult, Reason, require},
    files::{state::Files, work::or_alert},
    hooks::{AppHook, TabHook},
    jobs::JobId,
    menus::{Action, NamedCommand},
    modal::{Ending, Modal},
    scene_sync::render_scene_of,
    tab::Tab,
    tab_file::{Origin, TabId},
    widgets::modal::ask_for_name,
};
use serde::{Deserialize, Serialize};

use crate::{
    AuthorSettings, CoAuthors, Subject, VersionStore,
    comparison::{Comparison, VersionPreview},
    differences,
    panel::PANEL,
    store::StoredVersion,
};

#[derive(Default)]
pub struct TabVersions {
    /// Newest first.
    pub versions: Vec<StoredVersion>,
    pub comparison: Option<Comparison>,
    /// The document as it was read, and when its file was written. It is kept at the first save, so
    /// that that one can be taken back too.
    opened: Option<(Document, SystemTime)>,
    comparing: Option<JobId>,
}

pub fn store_of(bench: &Workbench, tab: &Tab) -> Result<VersionStore, Reason> {
    let data = bench
        .state::<Files>()
        .data_folder
        .as_ref()
        .filter(|_| bench.kiosk.is_none());
    match (data, &tab.file.origin) {
        (None, _) => Err("Kiosks and scripts keep no versions"),
        (Some(data), Origin::Native(file)) => Ok(VersionStore::of(data, file)),
        _ => Err("Save the document first"),
    }
}

pub struct VersionHooks;

impl TabHook for VersionHooks {
    fn read(&self, tab: &mut Tab, path: &Path) {
        let written = path
            .metadata()
            .and_then(|metadata| metadata.modified())
            .ok();
        tab.state_mut::<TabVersions>().opened = written.map(|time| (tab.document().clone(), time));
    }
}

impl AppHook for VersionHooks {
    fn tab_added(&self, bench: &mut Workbench) {
        if let Some((id, Ok(store))) = bench.tab().map(|tab| (tab.id, store_of(bench, tab))) {
            bench
                .jobs
                .write(String::new(), bench.now, move || show_list(id, &store));
        }
    }

    fn saved(&self, bench: &mut Workbench, tab: TabId, saved: &Document) {
        keep_version(bench, tab, saved.clone(), None);
    }

    /// Finds the differences again once the document has changed.
    fn before_panels(&self, bench: &mut Workbench) {
        let Some(tab) = bench.tab().filter(|tab| !tab.is_revising()) else {
            return;
        };
        let (state, id, now) = (tab.state::<TabVersions>(), tab.id, tab.history().version());
        let Some(comparison) = state
            .comparison
            .as_ref()
            .filter(|it| it.found_for != now && !bench.jobs.is_running(state.comparing))
        else {
            return;
        };
        let (old, new) = (comparison.document.clone(), tab.document().clone());
        let job = bench.jobs.background(move |_| {
            let found = differences(&old, &new);
            Box::new(move |bench| {
                let comparison = bench
                    .find_mut(id)
                    .and_then(|tab| tab.state_mut::<TabVersions>().comparison.as_mut());
                if let Some(comparison) =
                    comparison.filter(|comparison| Arc::ptr_eq(&comparison.document, &old))
                {
                    let differing =
                        BTreeSet::from_iter(found.iter().map(|difference| difference.subject));
                    comparison
                        .ticked
                        .retain(|subject| differing.contains(subject));
                    (comparison.differences, comparison.found_for) = (found, now);
                }
            })
        });
        bench
            .tab_mut()
            .into_iter()
            .for_each(|tab| tab.state_mut::<TabVersions>().comparing = Some(job));
    }
}

fn keep_version(bench: &mut Workbench, id: TabId, document: Document, name: Option<String>) {
    let author = bench.settings.section::<AuthorSettings>().name();
    let Some((Ok(store), tab)) = bench
        .find(id)
        .map(|tab| store_of(bench, tab))
        .zip(bench.find_mut(id))
    else {
        return;
    };
    let authors = [vec![author], mem::take(&mut tab.state_mut::<CoAuthors>().0)]
        .concat()
        .join(", ");
    let (opened, time) = (
        tab.state_mut::<TabVersions>().opened.take(),
        SystemTime::now(),
    );
    bench.jobs.write(String::new(), bench.now, move || {
        let is_unknown = |&(_, written): &(_, SystemTime)| {
            store
                .list()
                .first()
                .is_none_or(|newest| newest.time < written)
        };
        let kept = opened
            .filter(is_unknown)
            .map_or(Ok(()), |(opened, written)| {
                store.add(&opened, "As opened", None, written.min(time))
            });
        match kept.and_then(|()| store.add(&document, &authors, name.as_deref(), time)) {
            Ok(()) => show_list(id, &store),
            Err(error) => Box::new(move |bench| {
                bench.toast(
                    Severity::Warning,
                    format!("The version was not kept: {error}"),
                )
            }),
        }
    });
}

fn show_list(id: TabId, store: &VersionStore) -> maquette_workbench::workbench::Outcome {
    let versions = store.list();
    Box::new(move |bench| {
        bench
            .find_mut(id)
            .into_iter()
            .zip([versions])
            .for_each(|(tab, versions)| tab.state_mut::<TabVersions>().versions = versions)
    })
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShowVersions;

impl NamedCommand for ShowVersions {
    fn actions() -> Vec<Action> {
        vec![Action::new("versions.show", "Version History", Self).icon(Icon::GitCompareArrows)]
    }
}

impl Command for ShowVersions {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        store_of(bench, bench.require_tab()?).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        VersionHooks.tab_added(bench);
        bench.try_run(ShowPanel(PANEL))
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Keeps the document as it is now under a name, which it asks for if it has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NameVersion(Option<String>);

impl NamedCommand for NameVersion {
    fn actions() -> Vec<Action> {
        vec![Action::new("versions.name", "Name This Version…", Self(None)).icon(Icon::Bookmark)]
    }
}

impl Command for NameVersion {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        ShowVersions.available(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        let tab = bench.require_tab()?;
        match &self.0 {
            Some(name) => keep_version(
                bench,
                tab.id,
                tab.document().clone(),
                Some(name.trim().to_owned()),
            ),
            None => bench.show_modal(AskForName(String::new())),
        }
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

struct AskForName(String);

impl Modal for AskForName {
    fn show(&mut self, ui: &mut Ui, _: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let words = [
            "Name This Version",
            "Version name",
            "Keep",
            "A named version stays when old saves make room. The document's file is not changed.",
        ];
        Some(match ask_for_name(ui, words, &mut self.0)? {
            true => Ending::with(NameVersion(Some(self.0.clone()))),
            false => Ending::Dismissed,
        })
    }

    fn is_for_the_tab(&self) -> bool {
        true
    }
}

/// What the panel asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Compare(StoredVersion),
    StopComparing,
    Tick(Subject, bool),
    TogglePreview,
    RestoreTicked,
    RestoreAll,
}

impl Command for Request {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        let comparison = tab.state::<TabVersions>().comparison.as_ref();
        match self {
            Self::RestoreTicked | Self::RestoreAll => {
                let comparison = comparison.ok_or("Choose a version")?;
                require(
                    comparison.found_for == tab.history().version(),
                    "The differences are being found",
                )?;
                require(
                    !comparison.differences.is_empty(),
                    "The document is the same as this version",
                )?;
                require(
                    *self == Self::RestoreAll || !comparison.ticked.is_empty(),
                    "Tick what to restore",
                )
            }
            _ => Ok(()),
        }
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        let tab = bench.active_tab()?;
        let was_previewing =
            matches!(self, Self::Tick(..)) || tab.take_preview::<VersionPreview>().is_some();
        let Some(mut comparison) = tab.state_mut::<TabVersions>().comparison.take() else {
            return self
                .version()
                .map_or(Ok(()), |version| compare(bench, version));
        };
        let mut result = Ok(());
        match *self {
            Self::Compare(ref version) => return compare(bench, version),
            Self::StopComparing => return Ok(()),
            Self::Tick(subject, true) => _ = comparison.ticked.insert(subject),
            Self::Tick(subject, false) => _ = comparison.ticked.remove(&subject),
            Self::TogglePreview if was_previewing => {}
            Self::TogglePreview => {
                let (graph, render_scene) = (
                    comparison.graph.clone(),
                    render_scene_of(tab.registry, &comparison.graph),
                );
                tab.stop_preview();
                tab.preview = Some(Box::new(VersionPreview {
                    graph,
                    render_scene,
                }));
            }
            Self::RestoreTicked | Self::RestoreAll => {
                let chosen = comparison.chosen(tab.document(), |it| {
                    *self == Self::RestoreAll || comparison.ticked.contains(&it.subject)
                });
                let title = format!("Restore from {}", comparison.version.title());
                result = tab.commit_exactly(&title, |tx| tx.restore(&comparison.document, &chosen));
            }
        }
        tab.state_mut::<TabVersions>().comparison = Some(comparison);
        Ok(result?)
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

impl Request {
    fn version(&self) -> Option<&StoredVersion> {
        if let Self::Compare(version) = self {
            Some(version)
        } else {
            None
        }
    }
}

fn compare(bench: &mut Workbench, version: &StoredVersion) -> CommandResult {
    let tab = bench.require_tab()?;
    let (store, formats, version) = (
        store_of(bench, tab)?,
        bench.formats.clone(),
        version.clone(),
    );
    let (id, now, found_for) = (tab.id, tab.document().clone(), tab.history().version());
    bench
        .jobs
        .read("Reading the version".into(), bench.now, move |progress| {
            let comparison = store
                .read(&version, formats.reader(), progress)
                .map(|document| Comparison {
                    differences: differences(&document, &now),
                    graph: Arc::new(Graph::new(&document)),
                    document: Arc::new(document),
                    ticked: BTreeSet::new(),
                    version,
                    found_for,
                });
            or_alert(
                comparison,
                "That version cannot be read".into(),
                move |bench, comparison| {
                    if let Some(tab) = bench.find_mut(id) {
                        tab.state_mut::<TabVersions>().comparison = Some(comparison);
                    }
                },
            )
        });
    Ok(())
}
