//! Everything that can be asked of the editor.
//!
//! The enums here are free to change. Keymaps, scripts and tests use the names in the
//! [registry](registry), which are not.

mod clipboard;
pub mod registry;
pub mod scripted;
mod select;
mod view;

use glam::{Vec2, Vec3};
use maquette_geom::Projection;
use maquette_scene::{Address, Kind, Selection};
use maquette_ui::Severity;

pub use self::{
    select::Select,
    view::{ToolingCommand, ViewCommand},
};
use crate::{
    dialogs::Dialog,
    edits::{Edit, Primitive},
    files::FileCommand,
    tab::Tab,
    workbench::{Request, Workbench},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// One undo step that acts on the selection.
    Edit(Edit),
    /// One undo step that acts on these nodes instead.
    EditNodes(Selection, Edit),
    /// Opens a step, or replaces what the open one holds. A drag sends one at every move.
    Revise(Edit),
    Commit,
    RollBack,
    Undo,
    Redo,
    GoToStep(usize),
    /// At a pixel, or in the middle of the view.
    Add(Primitive, Option<Vec2>),
    /// Along the screen's right and up, by a small step or by one of the grid.
    Nudge(Vec2, Stride),
    Cut,
    Copy,
    Paste,
    /// Text that has come from the clipboard.
    Pasted(String),
    File(FileCommand),
    Select(Select),
    View(ViewCommand),
    Tooling(ToolingCommand),
    Filter(String),
    Expand(Address, bool),
    BeginRename,
    EndRename,
    /// The viewport's menu, at a pixel.
    ContextMenu(Vec2),
    ShowPalette,
    ShowShortcuts,
    ShowNotes,
    NextPanel,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stride {
    Fine,
    Grid,
}

/// Why a command cannot be run now.
pub type Reason = &'static str;

const NO_DOCUMENT: Reason = "No document is open";
const NO_SELECTION: Reason = "Nothing is selected";

impl Command {
    pub fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = match self {
            Self::File(command) => return command.available(bench),
            Self::ShowPalette | Self::ShowShortcuts | Self::NextPanel => return Ok(()),
            _ => bench.tab().ok_or(NO_DOCUMENT)?,
        };
        let (history, selected) = (tab.history(), tab.selection().len());
        match self {
            Self::Undo => require(history.position() > 0, "There is nothing to undo"),
            Self::Redo => require(
                history.position() < history.titles().len(),
                "There is nothing to redo",
            ),
            Self::Edit(edit) => edit_available(tab, edit),
            Self::Nudge(..) => movable(tab),
            Self::Cut | Self::Copy | Self::BeginRename => require(selected > 0, NO_SELECTION),
            Self::Select(Select::Parents | Select::Children)
            | Self::View(ViewCommand::FrameSelection) => require(selected > 0, NO_SELECTION),
            _ => Ok(()),
        }
    }

    /// For a command that switches something on, whether it is on.
    pub fn is_on(&self, bench: &Workbench) -> Option<bool> {
        match self {
            Self::Tooling(command) => command.is_on(&bench.tab()?.tooling),
            Self::View(ViewCommand::Projection(projection)) => {
                Some(bench.tab()?.camera.projection == *projection)
            }
            _ => None,
        }
    }
}

impl Workbench {
    /// Runs a command, and tells the user if it could not be done.
    pub fn run(&mut self, command: Command) {
        if let Err(cause) = self.try_run(command) {
            self.toast(Severity::Warning, cause);
        }
    }

    pub fn try_run(&mut self, command: Command) -> Result<(), String> {
        command.available(self)?;
        match command {
            Command::Edit(edit) => self.edit(&edit, None)?,
            Command::EditNodes(nodes, edit) => self.edit(&edit, Some(&nodes))?,
            Command::Revise(edit) => {
                self.keep_moving();
                self.revise(&edit, None)?;
            }
            Command::Commit => self.end_revision(Tab::commit),
            Command::RollBack => self.end_revision(Tab::roll_back),
            Command::Undo => self.step_by(-1)?,
            Command::Redo => self.step_by(1)?,
            Command::GoToStep(position) => self.active_tab()?.go_to_step(position),
            Command::Add(primitive, pixel) => {
                self.edit(&Edit::Add(primitive, self.landing(pixel)), None)?
            }
            Command::Nudge(direction, stride) => {
                let offset = nudge(self.active_tab()?, direction, stride);
                self.edit(&Edit::Move(offset), None)?;
            }
            Command::Cut => self.cut()?,
            Command::Copy => self.copy()?,
            Command::Paste => self.requests.push(Request::Paste),
            Command::Pasted(text) => self.paste(&text)?,
            Command::File(command) => self.run_file_command(command),
            Command::Select(select) => select.apply(self.active_tab()?),
            Command::View(command) => self.run_view_command(command),
            Command::Tooling(command) => command.apply(&mut self.active_tab()?.tooling),
            Command::Filter(filter) => self.active_tab()?.outline.set_filter(filter),
            Command::Expand(address, expanded) => {
                self.active_tab()?.outline.set_expanded(&address, expanded)
            }
            Command::BeginRename => self.active_tab()?.begin_rename(),
            Command::EndRename => self.active_tab()?.outline.renaming = None,
            Command::ContextMenu(at) => self.open_viewport_menu(at)?,
            Command::ShowPalette => self.dialogs.push(Dialog::Palette(Default::default())),
            Command::ShowShortcuts => self.dialogs.push(Dialog::Shortcuts),
            Command::ShowNotes => {
                let tab = self.active_tab()?;
                let (title, lines) = (
                    format!("Notes on opening {}", tab.title()),
                    tab.notes.clone(),
                );
                self.dialogs.push(Dialog::Message {
                    title,
                    is_error: false,
                    lines,
                });
            }
            Command::NextPanel => self.requests.push(Request::FocusNextPanel),
        }
        Ok(())
    }

    /// Where something added at a pixel, or else in the middle of the view, goes.
    pub fn landing(&self, pixel: Option<Vec2>) -> Vec3 {
        self.view().map_or(Vec3::ZERO, |view| {
            let point = view.landing_at(pixel.unwrap_or(view.viewpoint.rect().centre()));
            // Nobody aims finer than this, and round numbers are easier to read and to edit.
            let grain = view.tab.units().nudge;
            (point / grain).round().with_z(point.z / grain) * grain
        })
    }

    fn active_tab(&mut self) -> Result<&mut Tab, Reason> {
        self.tab_mut().ok_or(NO_DOCUMENT)
    }

    fn revise(&mut self, edit: &Edit, targets: Option<&Selection>) -> Result<(), String> {
        let mut ids = self.ids.fork();
        self.active_tab()?
            .revise(&mut ids, edit, targets)
            .map_err(|error| error.to_string())
    }

    fn edit(&mut self, edit: &Edit, targets: Option<&Selection>) -> Result<(), String> {
        self.interrupt();
        let result = self.revise(edit, targets);
        self.active_tab()?.commit();
        result
    }

    fn end_revision(&mut self, end: fn(&mut Tab)) {
        self.moving_until = self.now;
        self.tab_mut().into_iter().for_each(end);
    }

    fn step_by(&mut self, steps: isize) -> Result<(), Reason> {
        let tab = self.active_tab()?;
        tab.go_to_step(tab.history().position().saturating_add_signed(steps));
        Ok(())
    }

    /// A right click on something that is not selected selects it first.
    fn open_viewport_menu(&mut self, at: Vec2) -> Result<(), Reason> {
        let view = self.view().ok_or(NO_DOCUMENT)?;
        let (under, _) = view.selectable_at(at);
        if !view.holds_any(&under) {
            self.active_tab()?
                .select(under.into_iter().take(1).collect());
        }
        self.menu_at = at;
        self.requests.push(Request::ViewportMenu);
        Ok(())
    }
}

impl From<ViewCommand> for Command {
    fn from(command: ViewCommand) -> Self {
        Self::View(command)
    }
}

impl From<ToolingCommand> for Command {
    fn from(command: ToolingCommand) -> Self {
        Self::Tooling(command)
    }
}

impl From<FileCommand> for Command {
    fn from(command: FileCommand) -> Self {
        Self::File(command)
    }
}

impl From<Select> for Command {
    fn from(select: Select) -> Self {
        Self::Select(select)
    }
}

impl From<Edit> for Command {
    fn from(edit: Edit) -> Self {
        Self::Edit(edit)
    }
}

fn require(condition: bool, reason: Reason) -> Result<(), Reason> {
    condition.then_some(()).ok_or(reason)
}

fn movable(tab: &Tab) -> Result<(), Reason> {
    require(!tab.selection().is_empty(), NO_SELECTION)?;
    require(tab.subject().is_some(), "The selection is locked")
}

fn edit_available(tab: &Tab, edit: &Edit) -> Result<(), Reason> {
    let selection = tab.selection();
    match edit {
        Edit::Add(..) | Edit::Link(..) | Edit::Paste(_) | Edit::Import(_) => Ok(()),
        Edit::Move(_) | Edit::Rotate { .. } | Edit::Scale { .. } | Edit::Flip(_) => movable(tab),
        Edit::Align(..) => {
            require(selection.len() >= 2, "Select at least two objects").and(movable(tab))
        }
        Edit::Distribute(_) => {
            require(selection.len() >= 3, "Select at least three objects").and(movable(tab))
        }
        Edit::Ungroup => {
            let mut nodes = selection
                .iter()
                .filter_map(|address| tab.document().resolve(address));
            require(nodes.any(|node| node.kind == Kind::Group), "Select a group")
        }
        _ => require(!selection.is_empty(), NO_SELECTION),
    }
}

/// A step along the world axis that looks most like a direction on screen. In perspective, up the
/// screen means away over the floor.
fn nudge(tab: &Tab, direction: Vec2, stride: Stride) -> Vec3 {
    let mut along = tab.camera.basis() * direction.extend(0.0);
    if tab.camera.projection == Projection::Perspective && along.truncate().length() > 0.1 {
        along.z = 0.0;
    }
    let axis = along.abs().max_position();
    let length = match stride {
        Stride::Fine => tab.units().nudge,
        Stride::Grid => tab.tooling.grid.metres(),
    };
    Vec3::AXES[axis] * length.copysign(along[axis])
}
