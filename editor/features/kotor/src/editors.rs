//! The editors for a module's resources, which take the place of the viewport while one is shown.

pub mod dialogue;
pub mod fields;
pub mod journal;
pub mod script;
pub mod table;

use std::{collections::BTreeMap, ops::Range};

use maquette_draw::Icon;
use maquette_kotor::{
    Library,
    formats::{ResName, ResType},
};
use maquette_scene::Version;
use maquette_ui::{PushButton, Style, TabEvent, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command, Recording},
    error::{CommandResult, Reason},
    panels::{MainView, Region},
    registry::Registry,
    tab::Tab,
    tab_file::TabId,
};

use crate::{commands::with_library, state::ModuleState};

/// The resources that a tab has open.
#[derive(Default)]
pub struct OpenResources {
    names: Vec<ResName>,
    /// The one that is shown in place of the viewport.
    pub shown: Option<ResName>,
    /// Where in it the user last asked to go, with a count of such requests.
    target: (u64, Option<Target>),
}

/// A place in a resource.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// Some bytes of a script's text.
    Text(Range<usize>),
    /// The field at a path of a GFF.
    Field(String),
    /// The row of a table that has a number.
    Row(usize),
}

/// The editor for one kind of resource, with what it remembers while that is open.
pub trait ResourceEditor: Send {
    /// Reads the resource. It is called first, and again after each change to the document.
    fn read(&mut self, tab: &Tab, library: &Library, name: &ResName);

    /// Scrolls to a place and selects it or, with none, just takes the focus.
    fn go_to(&mut self, _target: Option<&Target>) {}

    fn show(
        &mut self,
        ui: &mut Ui,
        bench: &Workbench,
        tab: &Tab,
        name: &ResName,
        out: &mut Vec<AnyCommand>,
    );
}

/// The editor of each open resource.
#[derive(Default)]
struct Editors(BTreeMap<(u32, ResName), Running>);

struct Running {
    editor: Box<dyn ResourceEditor>,
    /// The version of the document that it has read.
    version: Option<Version>,
    /// The count of the last target that it was sent to.
    target: u64,
}

/// Shows a resource in its editor, perhaps at some place.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenResource(pub ResName, pub Option<Target>);

impl Command for OpenResource {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        crate::commands::level_tab(bench)?;
        has_editor(self.0.kind())
            .then_some(())
            .ok_or("Maquette has no editor for this kind of resource")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let Self(name, target) = self.clone();
        with_library(bench, move |bench, library| {
            // A script is shown as its source if there is one.
            let source = ResType::NSS.named(name.stem());
            let name = if name.kind() == ResType::NCS && library.has(&source) {
                source
            } else {
                name
            };
            bench.end_input();
            let tab = bench.active_tab()?;
            tab.stop_preview();
            let open = tab.state_mut::<OpenResources>();
            if !open.names.contains(&name) {
                open.names.push(name.clone());
            }
            (open.shown, open.target) = (Some(name), (open.target.0 + 1, target));
            Ok(())
        })
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Goes back to the viewport, and closes a resource if it is given one. Closing loses nothing, since
/// the edits are in the document.
#[derive(Clone, Debug, PartialEq)]
pub struct ShowScene(pub Option<ResName>);

impl Command for ShowScene {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let open = bench.active_tab()?.state_mut::<OpenResources>();
        open.names.retain(|name| Some(name) != self.0.as_ref());
        open.shown
            .take_if(|shown| self.0.as_ref().is_none_or(|closed| closed == shown));
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

pub fn register(registry: &mut Registry) {
    registry.tab_state::<OpenResources>();
    registry.tab_state::<script::checking::ScriptCheck>();
    registry.view_state::<Editors>();
    registry.section(Region::AboveViewport, 50, strip_ui);
    registry.add(MainView {
        is_shown: |tab| tab.state::<OpenResources>().shown.is_some() && tab.preview.is_none(),
        declare: editor_ui,
        own_actions: "kotor.",
    });
}

pub fn has_editor(kind: ResType) -> bool {
    new_editor(kind).is_some()
}

fn new_editor(kind: ResType) -> Option<Box<dyn ResourceEditor>> {
    Some(match kind {
        ResType::NSS | ResType::NCS => Box::<script::ScriptEditor>::default(),
        ResType::DLG => Box::<dialogue::DialogueEditor>::default(),
        ResType::JRL => Box::<journal::JournalEditor>::default(),
        ResType::TWO_DA | ResType::TLK => Box::<table::TableEditor>::default(),
        // The path graph is edited in the viewport.
        kind if kind.is_gff() && kind != ResType::PTH => Box::<fields::FieldsEditor>::default(),
        _ => return None,
    })
}

/// Shows a tab for the scene and one for each open resource.
fn strip_ui(ui: &mut Ui, _: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (open, theme) = (tab.state::<OpenResources>(), ui.theme());
    if open.names.is_empty() {
        return;
    }
    let bar = Style::row()
        .fill_width()
        .height(theme.button_height() + 6.0)
        .padding(4.0, 0.0)
        .gap(4.0);
    ui.group(
        "open resources",
        bar.background(theme.colors.chrome),
        |ui| {
            let scene = PushButton::new("Scene View").icon(Icon::Boxes).flat();
            if scene.selected(open.shown.is_none()).show(ui).clicked() {
                out.push(ShowScene(None).into());
            }
            ui.tab_strip("Open resources", |ui| {
                for name in &open.names {
                    let (_, event) = ui.document_tab(
                        name,
                        &name.to_string(),
                        open.shown.as_ref() == Some(name),
                        false,
                    );
                    out.extend(event.map(|event| match event {
                        TabEvent::Selected => OpenResource(name.clone(), None).into(),
                        TabEvent::Closed => ShowScene(Some(name.clone())).into(),
                    }));
                }
            });
        },
    );
}

fn editor_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (open, editors) = (
        tab.state::<OpenResources>(),
        &mut bench.view_state::<Editors>().0,
    );
    editors.retain(|(id, name), _| {
        bench
            .find(TabId(*id))
            .is_some_and(|tab| tab.state::<OpenResources>().names.contains(name))
    });
    let (Some(name), Some(library)) = (&open.shown, &tab.state::<ModuleState>().library) else {
        return;
    };
    let running = editors
        .entry((tab.id.0, name.clone()))
        .or_insert_with(|| Running {
            editor: new_editor(name.kind()).expect("only a resource that has an editor is opened"),
            version: None,
            target: 0,
        });
    let version = Some(tab.history().version());
    if std::mem::replace(&mut running.version, version) != version {
        running
            .editor
            .read(tab, &library.refreshed(tab.document()), name);
    }
    if std::mem::replace(&mut running.target, open.target.0) != open.target.0 {
        running.editor.go_to(open.target.1.as_ref());
    }
    let style = Style::column()
        .fill()
        .scrolling()
        .background(ui.theme().colors.background);
    ui.region(&format!("Editor of {name}"), style, |ui| {
        running.editor.show(ui, bench, tab, name, out)
    });
}

/// Declares the bar of controls at the top of an editor.
fn toolbar(ui: &mut Ui, key: &str, controls: impl FnOnce(&mut Ui)) {
    let sizes = &ui.theme().sizes;
    let bar = Style::wrap()
        .fill_width()
        .padding(sizes.padding, 4.0)
        .gap(sizes.gap);
    ui.group(key, bar, controls);
    ui.separator();
}

/// How many rows of a list would fit in an editor, so that a low one can leave out what matters least.
fn rows_of_room(ui: &mut Ui) -> f32 {
    ui.measured_parent().size().y / ui.scale() / ui.theme().row_height()
}

/// A button with a title, unless the editor is too low for its bar to take a second line.
fn bar_button(is_low: bool, icon: Icon, title: &str) -> PushButton<'_> {
    if is_low {
        PushButton::icon_only(icon, title)
    } else {
        PushButton::new(title).icon(icon)
    }
}

/// Shows a field that changes `search` with each key, and returns whether it has.
fn search_ui(ui: &mut Ui, label: &str, search: &mut String) -> bool {
    let field = TextField::new(label, search)
        .placeholder(label)
        .icon(Icon::Search);
    let typed = field.width(ui.theme().fonts.body * 13.0).show(ui).changed;
    typed.map(|typed| *search = typed).is_some()
}

/// Shows a button that is disabled unless it has a command to give.
fn command_button(
    ui: &mut Ui,
    button: PushButton,
    command: Result<impl Command, &str>,
    out: &mut Vec<AnyCommand>,
) {
    if button
        .disabled(command.as_ref().err().copied())
        .show(ui)
        .clicked()
    {
        out.extend(command.ok().map(AnyCommand::from));
    }
}
