//! Detecting files that other programs have changed.
//!
//! The system's notifications only trigger a scan. The scan compares each file's time and length,
//! and also runs when the window regains the focus, which covers drives that send no notifications.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use maquette_interchange::Format;
use maquette_scene::{Document, Linked, Resource, Version, is_same_file, load_image, sample_name};
use maquette_ui::Severity;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::{
    checks::review::Review,
    files::{
        changed_files::{handle_changed_file, handle_deleted_file},
        paths::file_name,
    },
    jobs::Wake,
    tab::Tab,
    tab_file::{Age, Stamp, TabId},
    units::counted,
    workbench::{Request, Workbench},
};

/// How long a folder must go without changes before it is scanned, so that no file is read half
/// written.
const QUIET: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct FileWatch {
    /// The source of the system's notices, or `None` if there are none or the editor must repeat
    /// exactly.
    watcher: Option<RecommendedWatcher>,
    has_notice: Arc<AtomicBool>,
    folders: BTreeSet<PathBuf>,
    /// The tabs, versions and paths that `ages` was listed from.
    listed: Vec<(TabId, Version, Option<PathBuf>)>,
    /// The time and length of each open or linked file, once it has been scanned.
    ages: BTreeMap<PathBuf, Option<Age>>,
    due: Option<Duration>,
}

impl FileWatch {
    pub fn new(wake: Option<Wake>) -> Self {
        let has_notice = Arc::new(AtomicBool::new(false));
        let watcher = wake.and_then(|wake| {
            let has_notice = has_notice.clone();
            let on_notice = move |notice: notify::Result<notify::Event>| {
                // The editor's own reads cause notifications too.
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

    /// Forgets the age of a file that the editor has just written, so that the write is not seen as
    /// a change.
    pub fn forget(&mut self, path: &Path) {
        self.ages.retain(|known, _| !is_same_file(known, path));
        self.listed.clear();
    }

    /// Marks the list of open and linked files as out of date, since a reloaded file may have other
    /// links.
    pub(super) fn list_again(&mut self) {
        self.listed.clear();
    }

    fn follow(&mut self, files: &BTreeSet<PathBuf>) {
        self.ages.retain(|path, _| files.contains(path));
        let Some(watcher) = &mut self.watcher else {
            return;
        };
        // Watch folders, because a watch on a file is lost when another is renamed over it.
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

/// Updates the list of open and linked files, and scans them if that is due. Returns when to call
/// again.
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
            .eq(bench.state::<FileWatch>().listed.iter().cloned())
    {
        bench.state_mut::<FileWatch>().listed = bench.tabs.iter().map(state).collect();
        if !watched_files(bench)
            .iter()
            .eq(bench.state::<FileWatch>().ages.keys())
        {
            look_at_files(bench);
        }
    }
    let now = bench.now;
    let watch = bench.state_mut::<FileWatch>();
    if watch.has_notice.swap(false, Ordering::Relaxed) {
        watch.due = Some(now + QUIET);
    }
    if watch.due.take_if(|due| *due <= now).is_some() {
        look_at_files(bench);
    }
    bench.state::<FileWatch>().due
}

/// Looks for changed files on a worker. The job is queued among the writes, so that it never
/// mistakes the editor's own save for another program's.
pub fn look_at_files(bench: &mut Workbench) {
    let files = watched_files(bench);
    bench.state_mut::<FileWatch>().follow(&files);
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
            let known = &mut bench.state_mut::<FileWatch>().ages;
            let has_changed = |(age, path): (_, PathBuf)| {
                known
                    .insert(path.clone(), age)
                    .is_some_and(|before| before != age)
                    .then_some(path)
            };
            let changed = Vec::from_iter(ages.into_iter().filter_map(has_changed));
            let mut outdated = Vec::from_iter(
                outdated
                    .into_iter()
                    .filter(|(_, path)| changed.contains(path)),
            );
            for tab in &bench.tabs {
                let parts = parts_of(tab.file.origin.path(), tab.document());
                if let Some(part) = parts.iter().find(|part| changed.contains(part))
                    && outdated.iter().chain(&gone).all(|&(id, _)| id != tab.id)
                {
                    outdated.push((tab.id, part.clone()));
                }
            }
            outdated
                .into_iter()
                .for_each(|(id, path)| handle_changed_file(bench, id, path));
            gone.into_iter()
                .for_each(|(id, path)| handle_deleted_file(bench, id, &path));
            if bench
                .settings
                .theme_file()
                .is_some_and(|theme| changed.contains(&theme))
            {
                bench.requests.push(Request::Restyle);
            }
            reload_links(bench, &changed, true);
            for hook in bench.app_hooks() {
                hook.files_changed(bench, &changed);
            }
            bench.tab_mut().into_iter().for_each(Tab::check_again);
        })
    });
}

/// Reloads these files in every open document, at whatever depth it links to them.
pub(super) fn reload_links(bench: &mut Workbench, changed: &[PathBuf], notifies: bool) {
    let formats = bench.formats.clone();
    let is_changed = |path: &PathBuf| changed.iter().any(|other| is_same_file(path, other));
    let has_changed_inside = |file: &Linked<Document>| {
        let mut inside = BTreeSet::new();
        if let Ok(document) = &file.content {
            files_read_by(Some(&file.path), document, &mut inside);
        }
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
            Resource::Prefab(file) if is_changed(&file.path) || has_changed_inside(file) => {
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
    bench
        .app_hooks()
        .for_each(|hook| hook.files_may_have_changed(bench));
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
                bench.state_mut::<FileWatch>().list_again();
                bench.state_mut::<Review>().repeat();
                let is_lost = |file: &Resource| match file {
                    Resource::Image(image) => image.content.is_err(),
                    Resource::Prefab(prefab) => prefab.content.is_err(),
                    _ => false,
                };
                if notifies && fresh.iter().any(is_lost) {
                    let warning = format!("Could not reload {what}. Problems says why.");
                    bench.toast(Severity::Warning, warning);
                } else if notifies {
                    bench.toast(Severity::Info, format!("Reloaded {what}"));
                }
            })
        });
}

/// Adds the files that the document of a file links to at any depth, and the parts of every model.
fn files_read_by(file: Option<&Path>, document: &Document, found: &mut BTreeSet<PathBuf>) {
    document.linked_files(found);
    let (mut pending, mut seen) = (vec![(file, document)], BTreeSet::new());
    while let Some((file, document)) = pending.pop() {
        found.extend(parts_of(file, document).iter().cloned());
        let links = document
            .prefabs()
            .map(|(_, link)| link)
            .filter(|link| seen.insert(&link.path));
        pending.extend(
            links.filter_map(|link| Some((Some(&*link.path), &**link.content.as_ref().ok()?))),
        );
    }
}

/// The files that hold the rest of a model, such as its `.bin` or its `.mtl`. Other documents have
/// sources too, but those may be a whole game's archives, or the very file that Save writes.
fn parts_of<'a>(file: Option<&Path>, document: &'a Document) -> &'a [PathBuf] {
    match file.and_then(Format::from_path) {
        Some(Format::Gltf | Format::Glb | Format::Obj) => document.sources(),
        _ => &[],
    }
}

fn watched_files(bench: &Workbench) -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    for tab in &bench.tabs {
        files_read_by(tab.file.origin.path(), tab.document(), &mut files);
    }
    files.extend(
        bench
            .tabs
            .iter()
            .filter_map(|tab| tab.file.origin.path())
            .map(PathBuf::from),
    );
    files.extend(bench.app_hooks().flat_map(|hook| hook.watched_files(bench)));
    files.extend(bench.settings.theme_file());
    files.retain(|path| sample_name(path).is_none());
    files
}

/// Reloads a file that the editor has just written, in every open document that links to it.
pub fn note_written(bench: &mut Workbench, path: &Path) {
    bench
        .app_hooks()
        .for_each(|hook| hook.files_may_have_changed(bench));
    bench.state_mut::<FileWatch>().forget(path);
    reload_links(bench, &[path.to_owned()], false);
}
