//! Everything that can be asked of the editor.
//!
//! The enums here are free to change. Keymaps, scripts and tests use the names in the
//! [registry](super::registry), which are not.

pub mod availability;
pub mod clipboard;
pub mod feature;
pub mod repeating;
pub mod scripted;
pub mod select;
pub mod tooling;
pub mod view;

use std::sync::Arc;

use glam::{Vec2, Vec3};
use maquette_scene::{Address, Concealed, Selection};
use maquette_ui::{Key, Modifiers, Severity};

pub use self::{
    availability::nudging,
    repeating::Repeating,
    select::Select,
    tooling::ToolingCommand,
    view::{ViewCommand, snap_zoom},
};
use super::consent::copied_by;
use crate::{
    Request, Workbench,
    commands::{
        clipboard::{copy, paste},
        feature::FeatureCommand,
        tooling::run_tooling_command,
        view::run_view_command,
    },
    edits::{Edit, Primitive},
    files::{FileCommand, exporting::may_copy, run_file_command},
    ground::ground_now,
    hooks::objection_to_edit,
    kiosk::as_operator,
    modals::Modal,
    node_index::is_anchor,
    outline::TreeView,
    settings::{Settings, change_settings},
    tab::Tab,
    tools::ruler::RulerPoints,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// One undo step that acts on the selection.
    Edit(Edit),
    /// One undo step that acts on these nodes instead.
    EditNodes(Selection, Edit),
    /// Opens a step, or replaces what the open one holds. A drag sends one at every move.
    Revise(Edit),
    /// Opens a step, or adds to the open one. A stroke of paint sends one at every move.
    Extend(Edit),
    /// Several, in turn.
    All(Vec<Self>),
    /// One that a feature or the shell defines.
    Feature(Arc<dyn FeatureCommand>),
    Commit,
    RollBack,
    Undo,
    Redo,
    GoToStep(usize),
    /// Adds something at a pixel, or in the middle of the view.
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
    /// Hides some types of node, in place of the last such.
    Conceal(Concealed),
    TogglePickHidden,
    /// Tells the user why what they typed cannot be used.
    Refuse(Reason),
    View(ViewCommand),
    Tooling(ToolingCommand),
    TreeView(TreeView),
    ToggleMarkers,
    /// Puts the ruler on these points.
    Measure(Vec<Vec3>),
    SaveBookmark(u8),
    Filter(String),
    Expand(Address, bool),
    BeginRename,
    EndRename,
    /// The viewport's menu, at a pixel.
    ContextMenu(Vec2),
    RepeatLast,
    Press(Key),
    Latch(Modifiers),
    Settings(Box<Settings>),
    Restyle,
    ToggleFrameTimes,
    /// Runs a command, after asking for the operator's key if this is a kiosk.
    AsOperator(Box<Self>),
    /// Opens the settings at the page with this title.
    ShowSettings(&'static str),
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

pub const NO_DOCUMENT: Reason = "No document is open";
const NOTHING_TO_REPEAT: Reason = "There is no edit to repeat";
pub const NO_SELECTION: Reason = "Nothing is selected";

impl Workbench {
    /// Runs a command, and tells the user if it could not be done.
    pub fn run(&mut self, command: Command) {
        if let Err(cause) = self.run_and_note(command) {
            self.toast(Severity::Warning, cause);
        }
    }

    /// For a command that comes from the user, and so may be the one to repeat.
    pub fn run_and_note(&mut self, command: Command) -> Result<(), String> {
        self.try_run(command.clone())?;
        self.state_mut::<Repeating>().note(command);
        Ok(())
    }

    pub fn try_run(&mut self, command: Command) -> Result<(), String> {
        command.available(self)?;
        let command = (self.tab().and_then(|tab| command.meaning(tab))).unwrap_or(command);
        if let Some((document, embeds)) = self.tab().and_then(|tab| copied_by(&command, tab))
            && !may_copy(self, &document, embeds, command.clone())
        {
            return Ok(());
        }
        match command {
            Command::Edit(edit) => self.edit(&edit, None)?,
            Command::EditNodes(nodes, edit) => self.edit(&edit, Some(&nodes))?,
            Command::Revise(edit) => {
                self.keep_moving();
                self.revise(&edit, None)?;
            }
            Command::Extend(edit) => {
                self.keep_moving();
                let mut ids = self.ids.fork();
                self.active_tab()?
                    .extend(&mut ids, &edit, None)
                    .map_err(|error| error.to_string())?;
            }
            Command::All(commands) => commands
                .into_iter()
                .try_for_each(|command| self.try_run(command))?,
            Command::Feature(command) => command.run(self)?,
            Command::Commit => self.end_revision(Tab::commit),
            Command::RollBack => self.end_revision(Tab::roll_back),
            Command::Undo => self.step_by(-1)?,
            Command::Redo => self.step_by(1)?,
            Command::GoToStep(position) => self.active_tab()?.go_to_step(position),
            Command::Add(primitive, pixel) => {
                if primitive.must_stand() {
                    ground_now(self.active_tab()?);
                }
                let at = self.landing_of(primitive, pixel);
                self.edit(&Edit::Add(primitive, at), None)?
            }
            Command::Nudge(direction, stride) => self.nudge(direction, stride)?,
            Command::Cut => copy(self, true)?,
            Command::Copy => copy(self, false)?,
            Command::Paste => self.requests.push(Request::Paste),
            Command::Pasted(text) => paste(self, &text)?,
            Command::File(command) => run_file_command(self, command),
            Command::Select(select) => select.apply(self.active_tab()?),
            Command::Conceal(concealed) => self.active_tab()?.conceal(concealed),
            Command::TogglePickHidden => {
                let tab = self.active_tab()?;
                let mut concealed = tab.graph().concealed().clone();
                concealed.can_be_picked ^= true;
                tab.conceal(concealed);
            }
            Command::Refuse(reason) => return Err(reason.to_owned()),
            Command::View(command) => run_view_command(self, command),
            Command::Tooling(command) => run_tooling_command(self, command)?,
            Command::TreeView(view) => self.active_tab()?.outline.set_view(view),
            Command::ToggleMarkers => self.screen.shows_other_markers ^= true,
            Command::Measure(points) => *self.active_tab()?.state_mut() = RulerPoints(points),
            Command::SaveBookmark(number) => {
                let camera = self.active_tab()?.camera();
                self.edit(&Edit::Bookmark(number, camera), None)?;
                self.toast(
                    Severity::Info,
                    format!("Saved view {number}. Press {number} to come back."),
                );
            }
            Command::Filter(filter) => self.active_tab()?.outline.set_filter(filter),
            Command::Expand(address, expanded) => {
                self.active_tab()?.outline.set_expanded(&address, expanded)
            }
            Command::BeginRename => self.begin_rename()?,
            Command::EndRename => self.active_tab()?.outline.renaming = None,
            Command::ContextMenu(at) => self.open_viewport_menu(at)?,
            Command::RepeatLast => self.try_run(
                self.state::<Repeating>()
                    .last
                    .clone()
                    .ok_or(NOTHING_TO_REPEAT)?,
            )?,
            Command::Press(key) => self
                .requests
                .extend([Request::FocusViewport, Request::Press(key)]),
            Command::Latch(modifiers) => {
                self.screen.latched = modifiers;
                self.requests.push(Request::Latch);
            }
            Command::Settings(settings) => change_settings(self, *settings),
            Command::Restyle => {
                self.settings.temporary_appearance = None;
                self.requests.push(Request::Restyle);
            }
            Command::ToggleFrameTimes => change_settings(
                self,
                Settings {
                    shows_frame_times: !self.settings.shows_frame_times,
                    ..self.settings.clone()
                },
            ),
            Command::AsOperator(command) => as_operator(self, *command),
            Command::ShowNotes => {
                let tab = self.active_tab()?;
                let (title, lines) = (
                    format!("Notes on opening {}", tab.title()),
                    tab.file.notes.clone(),
                );
                self.modals.push(Modal::Message {
                    title,
                    is_error: false,
                    lines,
                    remedy: None,
                });
            }
            Command::ShowSettings(page) => self.requests.push(Request::Settings(page)),
            Command::NextPanel => self.requests.push(Request::FocusNextPanel),
        }
        Ok(())
    }

    /// Where something added at a pixel, or else in the middle of the view, goes.
    pub fn landing(&self, pixel: Option<Vec2>) -> Vec3 {
        self.view().map_or(Vec3::ZERO, |view| {
            let pixel = pixel.unwrap_or(view.viewpoint.rect().centre());
            if let Some(snap) = view.landing_snap(pixel) {
                return snap.point();
            }
            let point = view.landing_at(pixel);
            // Nobody aims finer than this, and round numbers are easier to read and to edit.
            let grain = view.tab.units().nudge;
            (point / grain).round().with_z(point.z / grain) * grain
        })
    }

    /// Like [`Self::landing`], but what must stand on the walkmesh goes there, and not on a wall's top.
    pub fn landing_of(&self, primitive: Primitive, pixel: Option<Vec2>) -> Vec3 {
        /// Further than this from the walkmesh, in metres, the user means a place that has none yet.
        const REACH: f32 = 5.0;
        let point = self.landing(pixel);
        let Some(view) = self.view().filter(|_| primitive.must_stand()) else {
            return point;
        };
        let place = view.standing_place(pixel.unwrap_or(view.viewpoint.rect().centre()), point);
        if place.truncate().distance(point.truncate()) <= REACH {
            place
        } else {
            point
        }
    }

    /// The active tab, or else the reason that a command which needs one cannot be run.
    pub fn require_tab(&self) -> Result<&Tab, Reason> {
        self.tab().ok_or(NO_DOCUMENT)
    }

    /// Like [`Self::require_tab`], for changing the tab.
    pub fn active_tab(&mut self) -> Result<&mut Tab, Reason> {
        self.tab_mut().ok_or(NO_DOCUMENT)
    }

    fn revise(&mut self, edit: &Edit, targets: Option<&Selection>) -> Result<(), String> {
        let mut ids = self.ids.fork();
        let tab = self.active_tab()?;
        objection_to_edit(tab, edit, targets.unwrap_or(tab.selection())).map_or(Ok(()), Err)?;
        tab.revise(&mut ids, edit, targets)
            .map_err(|error| error.to_string())
    }

    pub fn edit(&mut self, edit: &Edit, targets: Option<&Selection>) -> Result<(), String> {
        self.interrupt();
        let result = self.revise(edit, targets);
        self.active_tab()?.commit();
        result
    }

    fn nudge(&mut self, direction: Vec2, stride: Stride) -> Result<(), String> {
        let tab = self.active_tab()?;
        let (before, movement) = (tab.history().version(), nudging(tab, direction, stride));
        self.try_run(movement)?;
        self.active_tab()?.note_nudge(before);
        Ok(())
    }

    fn end_revision(&mut self, end: fn(&mut Tab)) {
        self.screen.moving_until = self.now;
        self.tab_mut().into_iter().for_each(end);
    }

    fn step_by(&mut self, steps: isize) -> Result<(), Reason> {
        let tab = self.active_tab()?;
        tab.go_to_step(tab.history().position().saturating_add_signed(steps));
        Ok(())
    }

    /// An anchor's name is an id with rules of its own, so it gets a dialog.
    fn begin_rename(&mut self) -> Result<(), Reason> {
        let tab = self.active_tab()?;
        let active = tab
            .selection()
            .active()
            .and_then(|address| tab.graph().find(address));
        match active
            .map(|slot| &tab.graph()[slot])
            .filter(|placed| is_anchor(placed))
        {
            Some(placed) => {
                let dialog = Modal::RenameAnchor {
                    tab: tab.id,
                    anchor: placed.address.clone(),
                    name: placed.node.name.clone(),
                };
                self.modals.push(dialog);
            }
            None => tab.begin_rename(),
        }
        Ok(())
    }

    /// A right click on something that is not selected selects it first.
    fn open_viewport_menu(&mut self, at: Vec2) -> Result<(), Reason> {
        let view = self.view().ok_or(NO_DOCUMENT)?;
        let aim = view
            .tool()
            .aim_menu(&view, at, view.handle_at(at))
            .unwrap_or_else(|| {
                let (under, _) = view.selectable_at(at);
                let front = (!view.holds_any(&under)).then(|| under.into_iter().take(1).collect());
                Vec::from_iter(front.map(|front| Select::Only(front).into()))
            });
        let has_menu = view.has_menu();
        aim.into_iter().for_each(|command| self.run(command));
        self.screen.menu_at = at;
        self.requests
            .extend(has_menu.then_some(Request::Menu(VIEWPORT_MENU)));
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

pub fn require(condition: bool, reason: Reason) -> Result<(), Reason> {
    condition.then_some(()).ok_or(reason)
}

/// The key of the viewport's context menu.
pub const VIEWPORT_MENU: &str = "viewport";
