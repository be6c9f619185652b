//! Making new documents, and opening files in tabs.

use std::path::{Path, PathBuf};

use maquette_draw::Icon;
use maquette_scene::{Address, Document, FileError, Ids, Progress, SAMPLE_PREFIX, Workspace};
use maquette_ui::{MenuItem, Severity, Ui};
use serde::{Deserialize, Serialize};

use crate::{
    command::{AnyCommand, Command},
    error::{CommandError, CommandResult, Reason},
    files::{
        dialog::FileDialog,
        last_export,
        paths::file_name,
        state::{Files, remember_file},
        work::or_alert,
    },
    formats::Formats,
    menus::{Action, NamedCommand, ScriptInfo},
    samples::open_sample,
    tab::Tab,
    tab_file::{Stamp, TabId},
    units::counted,
    workbench::Workbench,
};

/// The start of the name of a document that has not been saved.
pub(crate) const UNTITLED: &str = "Untitled";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewDocument(pub Workspace);

impl NamedCommand for NewDocument {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("file.new_prop", "New Prop", Self(Workspace::Prop))
                .icon(Icon::Shapes)
                .keys("Ctrl+N"),
            Action::new("file.new_level", "New Level", Self(Workspace::Level))
                .icon(Icon::Boxes)
                .keys("Ctrl+Shift+N"),
        ]
    }
}

impl Command for NewDocument {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        bench.open_untitled(Document::new(self.0, &untitled_name(bench, self.0)));
        Ok(())
    }
}

/// Makes a new level from the built-in template that has this name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewLevelFrom(pub String);

impl NamedCommand for NewLevelFrom {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("file.new_one_room", "One Room", Self("one-room".to_owned()))
                .icon(Icon::DoorOpen),
            Action::new("file.new_outdoor", "Outdoor", Self("outdoor".to_owned()))
                .icon(Icon::Trees),
        ]
    }
}

impl Command for NewLevelFrom {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let document = self.document(bench)?;
        bench.open_untitled(document);
        Ok(())
    }
}

impl NewLevelFrom {
    /// The new level, which is not yet open.
    pub fn document(&self, bench: &mut Workbench) -> Result<Document, CommandError> {
        bench.end_input();
        let path = PathBuf::from(format!("{SAMPLE_PREFIX}level/{}", self.0));
        let mut document = open_sample(&path, &mut bench.ids.fork())?;
        let name = untitled_name(bench, Workspace::Level);
        document.alter(|tx| tx.edit(&Address::root(), |root| root.name = name))?;
        Ok(document)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Open(pub Option<PathBuf>);

impl NamedCommand for Open {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "file.open_path",
        example: r#""tiger.svg""#,
        summary: "Opens a file, or `sample:NAME`, in a new tab.",
    });

    fn actions() -> Vec<Action> {
        vec![
            Action::new("file.open", "Open…", Self(None))
                .icon(Icon::FolderOpen)
                .keys("Ctrl+O"),
        ]
    }
}

impl Command for Open {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog = FileDialog {
            takes_samples: true,
            ..FileDialog::reading("Open a File", "Open", &bench.formats.openable())
        };
        if let Some(path) = dialog.path(bench, &self.0, Self)? {
            open_tab(bench, path);
        }
        Ok(())
    }
}

/// The Open Recent submenu.
pub(crate) fn recent_files_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let paths = bench.state::<Files>().recent.paths();
    let none_yet = paths.is_empty().then_some("No files have been opened yet");
    MenuItem::new("Open Recent")
        .disabled(none_yet)
        .submenu(ui, |ui| {
            for path in paths {
                if MenuItem::new(&path.to_string_lossy()).show(ui) {
                    out.push(Open(Some(path.clone())).into());
                }
            }
        });
}

/// A name for a new document that no tab has.
pub fn untitled_name(bench: &Workbench, workspace: Workspace) -> String {
    let stem = format!("{UNTITLED} {}", workspace.name());
    let names = [stem.clone()]
        .into_iter()
        .chain((2..).map(|number| format!("{stem} {number}")));
    names
        .into_iter()
        .find(|name| bench.tabs.iter().all(|tab| tab.title() != *name))
        .unwrap_or_default()
}

/// The tab that has a file open, if one does.
pub fn tab_with(bench: &Workbench, path: &Path) -> Option<TabId> {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    bench
        .tabs
        .iter()
        .find(|tab| {
            tab.file
                .origin
                .path()
                .is_some_and(|open| real(open) == real(path))
        })
        .map(|tab| tab.id)
}

/// Shows the tab that has a file open, or else starts reading the file into a new one.
pub(crate) fn open_tab(bench: &mut Workbench, path: PathBuf) {
    if let Some(id) = tab_with(bench, &path) {
        return bench.activate(Some(id));
    }
    let formats = bench.formats.clone();
    let (id, ids) = (bench.new_tab_id(), bench.ids.fork());
    bench.jobs.read(
        format!("Opening {}", file_name(&path)),
        bench.now,
        move |progress| {
            let opened = read_tab(&formats, id, &path, ids, progress);
            or_alert(
                opened,
                format!("Cannot open {}", file_name(&path)),
                show_opened,
            )
        },
    );
}

fn show_opened(bench: &mut Workbench, mut tab: Tab) {
    last_export::recall(bench, &mut tab);
    if let Some(path) = tab.file.origin.path() {
        if let Some(id) = tab_with(bench, path) {
            return bench.activate(Some(id));
        }
        remember_file(bench, path);
        bench
            .app_hooks()
            .for_each(|hook| hook.files_may_have_changed(bench));
    }
    if !tab.file.notes.is_empty() {
        let notes = counted(tab.file.notes.len(), "note");
        bench.toast(
            Severity::Warning,
            format!(
                "Not all of “{}” could be kept. Problems has {notes}.",
                tab.title()
            ),
        );
    }
    bench.add_tab(tab);
}

pub(crate) fn read_tab(
    formats: &Formats,
    id: TabId,
    path: &Path,
    ids: Ids,
    progress: &Progress,
) -> Result<Tab, FileError> {
    let stamp = Stamp::default();
    stamp.take_from(path);
    let loaded = formats.open(path, &mut ids.clone(), progress)?;
    let origin = formats.origin_of(path, &loaded.document);
    let mut tab = Tab::new(formats, id, loaded.document, origin);
    (tab.file.notes, tab.file.stamp, tab.file.ids) = (loaded.notes, stamp, Some(ids));
    tab.tell_hooks(|hook, tab| hook.read(tab, path));
    Ok(tab)
}
