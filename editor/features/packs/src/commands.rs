//! What the pack browser asks for. Each request runs on a worker, and there is one at a time.

use std::{path::PathBuf, sync::Arc};

use maquette_draw::Icon;
use maquette_geom::Bitmap;
use maquette_scene::{FileError, Progress, Resource};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    assets::{Assets, asset_folder},
    command::{Command, Recording},
    commands::settings::ChangeSection,
    error::{CommandResult, Reason, require},
    files::{paths::file_name, watching::look_at_files},
    jobs::JobId,
    menus::{Action, NamedCommand},
    modal::Question,
    settings::Section,
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use crate::{
    browser::Browser,
    folder::{PackFolder, Receipt},
    index::{Index, Listing},
};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PackSettings {
    /// The addresses of the indexes that the user has added.
    pub pack_indexes: Vec<String>,
}

impl Section for PackSettings {}

/// What the browser shows.
#[derive(Default)]
pub struct Packs {
    pub folder: PackFolder,
    pub installed: Vec<Receipt>,
    /// The packs of the index that was last fetched, each with its picture.
    pub listed: Vec<(Listing, Option<Arc<Bitmap>>)>,
    pub job: Option<JobId>,
    /// Why the last request failed.
    pub failure: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BrowsePacks;

impl NamedCommand for BrowsePacks {
    fn actions() -> Vec<Action> {
        vec![Action::new("packs.browse", "Asset Packs…", Self).icon(Icon::Package)]
    }
}

impl Command for BrowsePacks {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(bench.kiosk.is_none(), "A kiosk fetches nothing")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        let folder = PackFolder(asset_folder(bench).join("packs"));
        let packs = bench.state_mut::<Packs>();
        (packs.installed, packs.folder, packs.failure) = (folder.installed(), folder, None);
        bench.show_modal(Browser::default());
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Fetches the index at an address, and remembers the address if that works.
    Fetch(String),
    Forget(String),
    Install(Box<Listing>),
    /// Asks whether to remove the pack with this id, and says which open documents use it.
    AskToRemove(String),
    /// Removes the pack with this id.
    Remove(String),
    Cancel,
}

impl Command for Request {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        BrowsePacks.available(bench)?;
        require(
            *self == Self::Cancel || !bench.jobs.is_running(bench.state::<Packs>().job),
            "Wait for the last request",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let folder = bench.state::<Packs>().folder.clone();
        match self.clone() {
            Self::Fetch(address) => {
                let wanted = address.clone();
                let fetch = move |progress: &Progress| {
                    let packs = Index::fetch(&wanted, progress)?.packs.into_iter();
                    Ok(Vec::from_iter(
                        packs.map(|listing| (listing.clone(), listing.bitmap())),
                    ))
                };
                start(
                    bench,
                    "Fetching the index".to_owned(),
                    fetch,
                    move |bench, listed| {
                        bench.state_mut::<Packs>().listed = listed;
                        change_indexes(bench, |indexes| {
                            indexes.extend((!indexes.contains(&address)).then_some(address))
                        });
                    },
                );
            }
            Self::Forget(address) => {
                change_indexes(bench, |indexes| indexes.retain(|other| *other != address))
            }
            Self::Install(listing) => {
                let title = format!("Installing {}", listing.manifest.name);
                start(
                    bench,
                    title,
                    move |progress| folder.install(&listing, progress),
                    take_in_changes,
                );
            }
            Self::AskToRemove(id) => {
                let home = folder.0.join(&id);
                let uses_it = |tab: &&Tab| {
                    tab.document()
                        .resources()
                        .any(|(_, resource)| match resource {
                            Resource::Prefab(file) => file.path.starts_with(&home),
                            Resource::Image(file) => file.path.starts_with(&home),
                            _ => false,
                        })
                };
                let lines = bench
                    .tabs
                    .iter()
                    .filter(uses_it)
                    .map(|tab| format!("“{}” uses it.", tab.title()))
                    .collect();
                bench.show_modal(Question {
                    title: format!("Remove “{id}”?"),
                    explanation: "Documents that link to its files will lack them until it is installed again.".to_owned(),
                    lines,
                    verb: "Remove It",
                    command: Self::Remove(id).into(),
                });
            }
            Self::Remove(id) => start(
                bench,
                format!("Removing {id}"),
                move |_| folder.remove(&id),
                take_in_changes,
            ),
            Self::Cancel => bench
                .state::<Packs>()
                .job
                .into_iter()
                .for_each(|job| bench.jobs.cancel(job)),
        }
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

fn start<T: Send + 'static>(
    bench: &mut Workbench,
    title: String,
    work: impl FnOnce(&Progress) -> Result<T, FileError> + Send + 'static,
    finish: impl FnOnce(&mut Workbench, T) + Send + 'static,
) {
    let job = bench
        .jobs
        .aside(title, bench.now, |progress| match work(progress) {
            Ok(result) => Box::new(|bench| finish(bench, result)),
            Err(error) => Box::new(move |bench| {
                if bench
                    .modals
                    .iter()
                    .all(|dialog| dialog.downcast::<Browser>().is_none())
                {
                    bench.toast(Severity::Error, &error);
                }
                bench.state_mut::<Packs>().failure = Some(error.to_string());
            }),
        });
    let packs = bench.state_mut::<Packs>();
    (packs.job, packs.failure) = (Some(job), None);
}

fn change_indexes(bench: &mut Workbench, change: impl FnOnce(&mut Vec<String>)) {
    let mut settings: PackSettings = bench.settings.section();
    change(&mut settings.pack_indexes);
    bench.run(ChangeSection(settings));
}

/// Shows the folder as it now is. `kept` is where the user's changes to a pack have gone.
fn take_in_changes(bench: &mut Workbench, kept: Option<PathBuf>) {
    let packs = bench.state_mut::<Packs>();
    packs.installed = packs.folder.installed();
    bench.state_mut::<Assets>().outdate();
    look_at_files(bench);
    if let Some(kept) = kept {
        bench.toast(
            Severity::Warning,
            format!(
                "The files that you changed or added are now in “{}”.",
                file_name(&kept)
            ),
        );
    }
}
