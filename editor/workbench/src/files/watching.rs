//! Taking in files that other programs have changed.
//!
//! The system's notices say only when to look. What has changed is told by each file's time and
//! length, so that looking when the window regains the focus also serves drives that send none.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use maquette_scene::{Document, Linked, Resource, Version, is_same_file, load_image, sample_name};
use maquette_ui::Severity;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::{
    file_name, read_tab,
    saving::{Age, Stamp},
};
use crate::{
    Request, Workbench,
    assets::Assets,
    jobs::Wake,
    modals::Modal,
    tab::{Tab, TabId},
    units::counted,
};

/// How long a folder must be quiet, so that a file is not read half written.
const QUIET: Duration = Duration::from_millis(250);

pub struct Watch {
    /// `None` where the editor must repeat exactly, or the system gives no notices.
    watcher: Option<RecommendedWatcher>,
    has_notice: Arc<AtomicBool>,
    folders: BTreeSet<PathBuf>,
    /// What `ages` was listed from.
    listed: Vec<(TabId, Version, Option<PathBuf>)>,
    /// Each file that is open or linked, once it has been looked at.
    ages: BTreeMap<PathBuf, Option<Age>>,
    due: Option<Duration>,
}

impl Watch {
    pub fn new(wake: Option<Wake>) -> Self {
        let has_notice = Arc::new(AtomicBool::new(false));
        let watcher = wake.and_then(|wake| {
            let has_notice = has_notice.clone();
            let on_notice = move |notice: notify::Result<notify::Event>| {
                // Our own reading makes notices too.
                if !notice.is_ok_and(|notice| notice.kind.is_access())
                    && !has_notice.swap(true, Ordering::Relaxed)
                {
                    wake();
                }
            };
            notify::recommended_watcher(on_notice)
                .inspect_err(|error| log::warn!("cannot watch files: {error}"))
                .ok()
        });
        Self {
            watcher,
            has_notice,
            folders: BTreeSet::new(),
            listed: Vec::new(),
            ages: BTreeMap::new(),
            due: None,
        }
    }

    /// Takes a file that the editor has just written as it will next find it.
    pub fn forget(&mut self, path: &Path) {
        self.ages.retain(|known, _| !is_same_file(known, path));
        self.listed.clear();
    }

    fn follow(&mut self, files: &BTreeSet<PathBuf>) {
        self.ages.retain(|path, _| files.contains(path));
        let Some(watcher) = &mut self.watcher else {
            return;
        };
        // A file that is saved by renaming another over it would lose a watch of its own.
        let folder_of = |file: &PathBuf| {
            let folder = file
                .canonicalize()
                .ok()
                .and_then(|real| Some(real.parent()?.to_owned()));
            folder.or_else(|| file.parent()?.canonicalize().ok())
        };
        let folders = BTreeSet::from_iter(files.iter().filter_map(folder_of));
        self.folders
            .difference(&folders)
            .for_each(|folder| _ = watcher.unwatch(folder));
        folders
            .difference(&self.folders)
            .for_each(|folder| _ = watcher.watch(folder, RecursiveMode::NonRecursive));
        self.folders = folders;
    }
}

/// Keeps up with what is open and linked, and looks at it if that is due. Returns when to call again.
pub fn watch_files(bench: &mut Workbench) -> Option<Duration> {
    let state = |tab: &Tab| {
        (
            tab.id,
            tab.history().version(),
            tab.file.origin.path().map(PathBuf::from),
        )
    };
    if !bench.is_busy()
        && !bench
            .tabs
            .iter()
            .map(state)
            .eq(bench.files.watch.listed.iter().cloned())
    {
        bench.files.watch.listed = bench.tabs.iter().map(state).collect();
        if !watched_files(bench)
            .iter()
            .eq(bench.files.watch.ages.keys())
        {
            look_at_files(bench);
        }
    }
    let watch = &mut bench.files.watch;
    if watch.has_notice.swap(false, Ordering::Relaxed) {
        watch.due = Some(bench.now + QUIET);
    }
    if watch.due.take_if(|due| *due <= bench.now).is_some() {
        look_at_files(bench);
    }
    bench.files.watch.due
}

/// It waits its turn among the writes, so that it never takes a save of ours for another's.
pub fn look_at_files(bench: &mut Workbench) {
    let files = watched_files(bench);
    bench.files.watch.follow(&files);
    if files.is_empty() {
        return;
    }
    let own = Vec::from_iter(bench.tabs.iter().filter_map(|tab| {
        Some((
            tab.id,
            tab.file.origin.path()?.to_owned(),
            tab.file.stamp.clone(),
        ))
    }));
    bench.jobs.write(String::new(), bench.now, move || {
        let ages = Vec::from_iter(files.into_iter().map(|path| (Stamp::age_of(&path), path)));
        let those = |test: fn(&Stamp, &Path) -> bool| {
            let passing = own.iter().filter(|(_, path, stamp)| test(stamp, path));
            Vec::from_iter(passing.map(|(id, path, _)| (*id, path.clone())))
        };
        let (outdated, gone) = (those(Stamp::is_outdated), those(Stamp::is_gone));
        Box::new(move |bench| {
            let known = &mut bench.files.watch.ages;
            let has_changed = |(age, path): (_, PathBuf)| {
                known
                    .insert(path.clone(), age)
                    .is_some_and(|before| before != age)
                    .then_some(path)
            };
            let changed = Vec::from_iter(ages.into_iter().filter_map(has_changed));
            outdated
                .into_iter()
                .filter(|(_, path)| changed.contains(path))
                .for_each(|(id, path)| meet_change(bench, id, path));
            gone.into_iter()
                .for_each(|(id, path)| meet_loss(bench, id, &path));
            if bench
                .settings
                .theme_file()
                .is_some_and(|theme| changed.contains(&theme))
            {
                bench.requests.push(Request::Restyle);
            }
            reload_links(bench, &changed, true);
            for hook in &bench.registry.app_hooks {
                hook.files_changed(bench, &changed);
            }
            bench.tab_mut().into_iter().for_each(Tab::check_again);
        })
    });
}

/// Has every open document read these files again, at whatever depth it links to them.
pub(super) fn reload_links(bench: &mut Workbench, changed: &[PathBuf], tells: bool) {
    let formats = bench.files.formats.clone();
    let is_changed = |path: &PathBuf| changed.iter().any(|other| is_same_file(path, other));
    let has_changed_inside = |file: &Arc<Document>| {
        let mut inside = BTreeSet::new();
        file.linked_files(&mut inside);
        inside.iter().any(is_changed)
    };
    let (mut pictures, mut documents) = (BTreeSet::new(), BTreeSet::new());
    for (_, resource) in bench
        .tabs
        .iter()
        .flat_map(|tab| tab.document().resources())
        .filter(|_| !changed.is_empty())
    {
        match resource {
            Resource::Image(image) if image.embedded.is_none() && is_changed(&image.path) => {
                pictures.insert(image.path.clone())
            }
            Resource::Prefab(file)
                if is_changed(&file.path) || file.content.iter().any(has_changed_inside) =>
            {
                documents.insert(file.path.clone())
            }
            _ => continue,
        };
    }
    let what = match Vec::from_iter(pictures.union(&documents))[..] {
        [] => return,
        [only] => file_name(only),
        ref several => counted(several.len(), "file"),
    };
    bench.state_mut::<Assets>().outdate();
    bench
        .jobs
        .read(format!("Reading {what}"), bench.now, move |_| {
            let read = |path: PathBuf| {
                Resource::Prefab(
                    formats
                        .reader()
                        .prefab(&path, None)
                        .unwrap_or_else(|error| Linked::new(path, Err(error))),
                )
            };
            let fresh = Vec::from_iter(
                pictures
                    .iter()
                    .map(|path| Resource::Image(load_image(path)))
                    .chain(documents.into_iter().map(read)),
            );
            Box::new(move |bench| {
                for tab in &mut bench.tabs {
                    fresh.iter().for_each(|file| tab.relink(file));
                }
                // What was read may link to other files than it did.
                bench.files.watch.listed.clear();
                let is_lost = |file: &Resource| match file {
                    Resource::Image(image) => image.content.is_err(),
                    Resource::Prefab(prefab) => prefab.content.is_err(),
                    _ => false,
                };
                if tells && fresh.iter().any(is_lost) {
                    let warning = format!("Could not reload {what}. Problems says why.");
                    bench.toast(Severity::Warning, warning);
                } else if tells {
                    bench.toast(Severity::Info, format!("Reloaded {what}"));
                }
            })
        });
}

/// Puts what a tab's file now holds in place of its document.
pub fn reload_tab(bench: &mut Workbench, id: TabId) {
    let formats = bench.files.formats.clone();
    let Some((tab, path)) = bench
        .find(id)
        .and_then(|tab| Some((tab, tab.file.origin.path()?.to_owned())))
    else {
        return;
    };
    let (version, name, mut ids) = (tab.history().version(), file_name(&path), bench.ids.fork());
    bench
        .jobs
        .read(format!("Reading {name}"), bench.now, move |progress| {
            let opened = read_tab(&formats, id, &path, &mut ids, progress);
            Box::new(move |bench| match (opened, bench.find_mut(id)) {
                (_, None) => {}
                (Err(error), _) => bench.alert(
                    &format!("{name} has changed on disk, and cannot be read"),
                    error,
                ),
                (Ok(_), Some(tab)) if tab.history().version() != version => {
                    meet_change(bench, id, path)
                }
                (Ok(fresh), Some(tab)) => {
                    tab.reload(fresh);
                    bench.files.watch.listed.clear();
                    bench.toast(Severity::Info, format!("Reloaded {name}"));
                }
            })
        });
}

fn meet_change(bench: &mut Workbench, tab: TabId, path: PathBuf) {
    if !bench.find(tab).is_some_and(Tab::is_dirty) {
        return reload_tab(bench, tab);
    }
    bench
        .modals
        .retain(|dialog| !matches!(dialog, Modal::Outdated { tab: asked, .. } if *asked == tab));
    bench.modals.push(Modal::Outdated { tab, path });
}

/// The tab now has the only copy.
fn meet_loss(bench: &mut Workbench, id: TabId, path: &Path) {
    let tab = bench
        .find_mut(id)
        .filter(|tab| tab.file.origin.path() == Some(path));
    if tab.and_then(|tab| tab.file.saved.take()).is_some() {
        let name = file_name(path);
        bench.toast(
            Severity::Warning,
            format!("“{name}” has been moved or deleted. Save it to keep it."),
        );
    }
}

fn watched_files(bench: &Workbench) -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    bench
        .tabs
        .iter()
        .for_each(|tab| tab.document().linked_files(&mut files));
    files.extend(
        bench
            .tabs
            .iter()
            .filter_map(|tab| tab.file.origin.path())
            .map(PathBuf::from),
    );
    files.extend((bench.registry.app_hooks.iter()).flat_map(|hook| hook.watched_files(bench)));
    files.extend(bench.settings.theme_file());
    files.retain(|path| sample_name(path).is_none());
    files
}
