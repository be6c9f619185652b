//! Keeping a project's file, the open documents and those on disk in step with one another.
//!
//! A step that changes the classes, or the undoing of one, is written to the project's file at once.
//! The project's other documents then follow: the open ones in memory, and the rest on disk.

pub mod migration;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use maquette_scene::{Classes, Document, FileError, Project};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    assets::Assets,
    files::watching::note_written,
    hooks::{AppHook, TabHook},
    tab::Tab,
    tab_file::{Origin, TabId},
};

use self::migration::{could_change_documents, migrate_documents};
use crate::definitions::project_file;

/// The state of a tab's project that the disk is known to agree with.
#[derive(Default)]
pub struct Followed {
    project: Option<Arc<Project>>,
    /// The document's file when its project was last looked for.
    document: Option<PathBuf>,
    /// Whether the editor has seen the tab since it was made.
    is_seen: bool,
}

/// The classes of the document that was shown last.
#[derive(Default)]
pub struct LastShown {
    project: Option<Arc<Project>>,
    tab: Option<TabId>,
}

pub struct ProjectHooks;

impl TabHook for ProjectHooks {
    fn opened(&self, tab: &mut Tab) {
        tab.state_mut::<Followed>().project = tab.document().project().cloned();
    }

    fn read(&self, tab: &mut Tab, _: &Path) {
        tab.state_mut::<Followed>().document = tab.document().file().map(PathBuf::from);
    }

    fn reloaded(&self, tab: &mut Tab, _: &mut Tab) {
        self.opened(tab);
    }
}

impl AppHook for ProjectHooks {
    fn handled(&self, bench: &mut Workbench) {
        for index in 0..bench.tabs.len() {
            keep_in_step(bench, index);
        }
        note_shown_classes(bench);
    }

    fn before_panels(&self, bench: &mut Workbench) {
        self.handled(bench);
    }

    /// A project that exists is watched as one of its document's links. This watches for a new one.
    fn watched_files(&self, bench: &Workbench) -> Vec<PathBuf> {
        let outside = bench
            .tabs
            .iter()
            .map(Tab::document)
            .filter(|it| it.project().is_none());
        outside
            .filter_map(|document| project_file(document).ok())
            .collect()
    }

    fn files_changed(&self, bench: &mut Workbench, files: &[PathBuf]) {
        if files.iter().any(|file| file.ends_with(Project::FILE_NAME)) {
            read_projects(bench, |_| true);
        }
    }
}

fn keep_in_step(bench: &mut Workbench, index: usize) {
    let tab = &mut bench.tabs[index];
    let (id, project) = (tab.id, tab.document().project().cloned());
    let is_new = !std::mem::replace(&mut tab.state_mut::<Followed>().is_seen, true);
    let followed = tab.state::<Followed>();
    if tab.is_revising() {
        return;
    }
    if !is_same(&followed.project, &project) {
        let before = std::mem::replace(&mut tab.state_mut::<Followed>().project, project.clone());
        write_project(bench, id, before, project);
    } else if followed.document.as_deref() != tab.document().file() {
        tab.state_mut::<Followed>().document = tab.document().file().map(PathBuf::from);
        read_projects(bench, |tab| tab.id == id);
    } else if is_new && tab.file.origin == Origin::Untitled {
        // A new document is most likely for the project that the user was just working in.
        let last = bench.state::<LastShown>().project.as_ref();
        if let Some(file) = last.map(|project| project.file.clone()) {
            read_project(bench, id, move || Some(file));
        }
    }
}

/// Has the asset browser list the classes again when those of the shown document have changed.
fn note_shown_classes(bench: &mut Workbench) {
    let Some(tab) = bench.tab() else { return };
    let shown = LastShown {
        project: tab.document().project().cloned(),
        tab: Some(tab.id),
    };
    let last = bench.state::<LastShown>();
    if last.tab != shown.tab || !is_same(&last.project, &shown.project) {
        let had_classes = last.project.is_some()
            || bench
                .tabs
                .iter()
                .any(|tab| tab.document().own_classes().next().is_some());
        *bench.state_mut() = shown;
        if had_classes {
            bench.state_mut::<Assets>().outdate_classes();
        }
    }
}

fn is_same(a: &Option<Arc<Project>>, b: &Option<Arc<Project>>) -> bool {
    a.as_ref().map(Arc::as_ptr) == b.as_ref().map(Arc::as_ptr)
}

/// Writes what a tab has made of its project, unless another program has changed the file meanwhile.
fn write_project(
    bench: &mut Workbench,
    tab: TabId,
    before: Option<Arc<Project>>,
    after: Option<Arc<Project>>,
) {
    let Some(file) = after
        .as_ref()
        .or(before.as_ref())
        .map(|project| project.file.clone())
    else {
        return;
    };
    let classes_of = |project: Option<Arc<Project>>| {
        project.map_or(Ok(Classes::default()), |it| it.classes.clone())
    };
    // Undoing a reload may bring back a state in which the file could not be read.
    let (Ok(before), Ok(after)) = (classes_of(before), classes_of(after)) else {
        return read_projects(bench, |other| other.id == tab);
    };

    bench.jobs.write(String::new(), bench.now, move || {
        let written = write_over(&file, &before, &after);
        Box::new(move |bench| match written {
            Ok(()) => {
                note_written(bench, &file);
                read_projects(bench, |other| other.id != tab);
                if could_change_documents(&before, &after) {
                    migrate_documents(bench, &file);
                }
            }
            Err(error) => {
                bench.alert("The change to the classes was taken back", error);
                read_projects(bench, |_| true);
            }
        })
    });
}

fn write_over(file: &Path, before: &Classes, after: &Classes) -> Result<(), FileError> {
    let on_disk = if file.exists() {
        Project::read(file).classes?
    } else {
        before.clone()
    };
    if on_disk.is_like(after) {
        return Ok(());
    }
    if !on_disk.is_like(before) {
        return Err(FileError::new(
            file,
            "another program has changed it, so it has been read again",
        ));
    }
    Project::write(file, &after.succeeding(&on_disk))
}

/// Has some tabs look for their projects again, and take in what those now hold.
fn read_projects(bench: &mut Workbench, is_wanted: impl Fn(&Tab) -> bool) {
    let place = |document: &Document| {
        let project = document.project().map(|project| project.file.as_path());
        document.file().or(project).map(PathBuf::from)
    };
    let wanted = bench.tabs.iter().filter(|tab| is_wanted(tab));
    for (id, place) in
        Vec::from_iter(wanted.filter_map(|tab| Some((tab.id, place(tab.document())?))))
    {
        read_project(bench, id, move || Project::file_for(&place));
    }
}

/// Reads the project that `find` gives into a tab. It queues behind any write of that project.
fn read_project(
    bench: &mut Workbench,
    id: TabId,
    find: impl FnOnce() -> Option<PathBuf> + Send + 'static,
) {
    let Some(tab) = bench.find(id) else { return };
    let (formats, known) = (bench.formats.clone(), tab.document().project().cloned());
    bench.jobs.write(String::new(), bench.now, move || {
        let found = find().map(|file| Arc::new(Project::read(&file)));
        if is_alike(known.as_deref(), found.as_deref()) {
            return Box::new(|_| {});
        }
        let classes = found.iter().flat_map(|project| &project.classes);
        let looks = formats.reader().looks(classes.flat_map(Classes::iter));
        Box::new(move |bench| {
            let is_as_it_was = |tab: &&mut Tab| is_same(&tab.document().project().cloned(), &known);
            let Some(tab) = bench.find_mut(id).filter(is_as_it_was) else {
                return;
            };
            let warning = match &found {
                Some(project) => project.classes.as_ref().err().map(FileError::to_string),
                None => tab
                    .graph()
                    .iter()
                    .any(|(_, placed)| placed.node.own_class().is_some())
                    .then(|| {
                        format!(
                            "“{}” is no longer in a project. Its entities keep their fields",
                            tab.title()
                        )
                    }),
            };
            tab.follow_project(found, &looks);
            ProjectHooks.opened(tab);
            warning
                .into_iter()
                .for_each(|warning| bench.toast(Severity::Warning, warning));
        })
    });
}

fn is_alike(known: Option<&Project>, found: Option<&Project>) -> bool {
    match known
        .zip(found)
        .map(|(known, found)| (&known.classes, &found.classes, known.file == found.file))
    {
        Some((Ok(known), Ok(found), true)) => known.is_like(found),
        _ => known == found,
    }
}
