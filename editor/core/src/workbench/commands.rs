//! Everything that can be asked of the editor.
//!
//! The enums here are free to change. Keymaps, scripts and tests use the names in the
//! [registry](registry), which are not.

pub mod availability;
pub mod clipboard;
pub mod registry;
pub mod repeating;
pub mod scripted;
pub mod select;
pub mod tooling;
pub mod view;

use std::collections::BTreeSet;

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
    features::{
        kotor::{
            commands::{KotorCommand, run_kotor_command},
            limits::objection_to,
        },
        level::{
            objects::{ObjectCommand, commands::run_object_command},
            rooms::{RoomCommand, commands::run_room_command},
        },
        props::{
            commands::{PenCommand, PointCommand, run_pen_command, run_point_command},
            previews::holding::PreviewCommand,
        },
        puzzle::{
            commands::{LayoutCommand, run_layout_command},
            preview::{PlayCommand, commands::run_play_command},
        },
        rig::{
            commands::toggle_character_editor,
            preview::{ClipCommand, run_clip_command},
        },
        walkmesh::{
            commands::{WalkmeshCommand, run_walkmesh_command},
            preview::{WalkCommand, commands::run_walk_command},
            state::ground_now,
        },
    },
    shell::{
        assets::{AssetCommand, run_asset_command},
        docking::{DockCommand, run_dock_command},
        inspector_thumbnail::draw_inspector_thumbnail,
        macros::{MacroCommand, run_macro_command},
        modals::{Modal, SettingsDialog},
        panels::VIEWPORT_MENU,
    },
    workbench::{
        Request, Workbench,
        commands::{
            clipboard::{copy, cut, paste},
            tooling::{enter_mode, run_tooling_command},
            view::run_view_command,
        },
        edits::{Edit, Primitive},
        files::{FileCommand, exporting::may_copy, run_file_command},
        kiosk::as_operator,
        modes::Mode,
        node_index::is_anchor,
        outline::TreeView,
        settings::{Settings, change_settings},
        tab::Tab,
    },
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
    Layout(LayoutCommand),
    Rooms(RoomCommand),
    Walkmesh(WalkmeshCommand),
    Walk(WalkCommand),
    Kotor(KotorCommand),
    Play(PlayCommand),
    Object(ObjectCommand),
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
    /// Triangles of the selected mesh.
    SelectFaces(BTreeSet<u32>),
    ChooseTexture,
    /// Hides some types of node, in place of the last such.
    Conceal(Concealed),
    TogglePickHidden,
    DrawInspectorThumbnail,
    /// Tells the user why what they typed cannot be used.
    Refuse(Reason),
    View(ViewCommand),
    Tooling(ToolingCommand),
    Points(PointCommand),
    Pen(PenCommand),
    Preview(PreviewCommand),
    Clip(ClipCommand),
    Asset(AssetCommand),
    ToggleCharacterEditor,
    TreeView(TreeView),
    Dock(DockCommand),
    Macro(MacroCommand),
    /// At a pixel, or in the middle of what it is added to.
    AddAnchor(AnchorHost, Option<Vec2>),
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
    /// In a kiosk, it asks for the operator's key first.
    AsOperator(Box<Self>),
    /// At a page.
    ShowSettings(usize),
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

/// What a new anchor belongs to.
#[derive(Clone, Debug, PartialEq)]
pub enum AnchorHost {
    Document,
    Selected,
    Node(Address),
}

/// Why a command cannot be run now.
pub type Reason = &'static str;

pub const NO_DOCUMENT: Reason = "No document is open";
const NOTHING_TO_REPEAT: Reason = "There is no edit to repeat";
const NO_SELECTION: Reason = "Nothing is selected";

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
        self.repeating.note(command);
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
            Command::Layout(command) => run_layout_command(self, command)?,
            Command::Rooms(command) => run_room_command(self, command)?,
            Command::Walkmesh(command) => run_walkmesh_command(self, command)?,
            Command::Walk(command) => run_walk_command(self, command)?,
            Command::Kotor(command) => run_kotor_command(self, command)?,
            Command::Play(command) => run_play_command(self, command)?,
            Command::Object(command) => run_object_command(self, command)?,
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
            Command::Cut => cut(self)?,
            Command::Copy => copy(self)?,
            Command::Paste => self.requests.push(Request::Paste),
            Command::Pasted(text) => paste(self, &text)?,
            Command::File(command) => run_file_command(self, command),
            Command::Select(select) => select.apply(self.active_tab()?),
            Command::SelectFaces(faces) => self.active_tab()?.faces = faces,
            Command::ChooseTexture => self.modals.push(Modal::Textures(Default::default())),
            Command::Conceal(concealed) => self.active_tab()?.conceal(concealed),
            Command::TogglePickHidden => {
                let tab = self.active_tab()?;
                let mut concealed = tab.graph().concealed().clone();
                concealed.can_be_picked ^= true;
                tab.conceal(concealed);
            }
            Command::Refuse(reason) => return Err(reason.to_owned()),
            Command::DrawInspectorThumbnail => draw_inspector_thumbnail(self),
            Command::View(command) => run_view_command(self, command),
            Command::Tooling(command) => run_tooling_command(self, command)?,
            Command::Points(command) => run_point_command(self, command)?,
            Command::Pen(command) => run_pen_command(self, command)?,
            Command::Preview(command) => {
                let now = self.now;
                let (holding, tab, _) = self.holding_mut().ok_or(NO_DOCUMENT)?;
                holding.run(tab, now, command);
            }
            Command::AddAnchor(host, pixel) => self.add_anchor(host, pixel)?,
            Command::Clip(command) => run_clip_command(self, command),
            Command::Asset(command) => run_asset_command(self, command),
            Command::ToggleCharacterEditor => toggle_character_editor(self)?,
            Command::TreeView(view) => self.active_tab()?.outline.set_view(view),
            Command::Dock(command) => run_dock_command(self, command),
            Command::Macro(command) => run_macro_command(self, command),
            Command::ToggleMarkers => self.shows_other_markers ^= true,
            Command::Measure(points) => self.active_tab()?.ruler = points,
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
            Command::RepeatLast => {
                self.try_run(self.repeating.last.clone().ok_or(NOTHING_TO_REPEAT)?)?
            }
            Command::Press(key) => self
                .requests
                .extend([Request::FocusViewport, Request::Press(key)]),
            Command::Latch(modifiers) => {
                self.latched = modifiers;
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
            Command::ShowSettings(page) => {
                self.modals.push(Modal::Settings(SettingsDialog::at(page)))
            }
            Command::ShowPalette => self.modals.push(Modal::Palette(Default::default())),
            Command::ShowShortcuts => self.modals.push(Modal::Shortcuts),
            Command::ShowNotes => {
                let tab = self.active_tab()?;
                let (title, lines) = (
                    format!("Notes on opening {}", tab.title()),
                    tab.notes.clone(),
                );
                self.modals.push(Modal::Message {
                    title,
                    is_error: false,
                    lines,
                    remedy: None,
                });
            }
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

    pub fn active_tab(&mut self) -> Result<&mut Tab, Reason> {
        self.tab_mut().ok_or(NO_DOCUMENT)
    }

    fn revise(&mut self, edit: &Edit, targets: Option<&Selection>) -> Result<(), String> {
        let mut ids = self.ids.fork();
        let tab = self.active_tab()?;
        objection_to(tab, edit, targets.unwrap_or(tab.selection())).map_or(Ok(()), Err)?;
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
        let (before, movement) = (
            tab.history().version(),
            availability::nudging(tab, direction, stride),
        );
        self.try_run(movement)?;
        self.active_tab()?.note_nudge(before);
        Ok(())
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

    fn add_anchor(&mut self, host: AnchorHost, pixel: Option<Vec2>) -> Result<(), String> {
        let tab = self.tab().ok_or(NO_DOCUMENT)?;
        let graph = tab.graph();
        let mut objects = tab.selection().iter().filter(|address| {
            graph
                .find(address)
                .is_some_and(|slot| !is_anchor(&graph[slot]))
        });
        let parent = match host {
            AnchorHost::Document => Address::root(),
            AnchorHost::Selected => objects.next_back().ok_or(NO_SELECTION)?.clone(),
            AnchorHost::Node(address) => address,
        };
        let middle = match graph.find(&parent).filter(|_| parent != Address::root()) {
            Some(slot) => graph.extent(slot, glam::Affine3A::IDENTITY).centre(),
            None => tab
                .node_index()
                .drawn_area(graph)
                .map_or(Vec3::ZERO, |area| area.centre().extend(0.0)),
        };
        let at = if pixel.is_some() {
            self.landing(pixel)
        } else {
            middle
        };
        enter_mode(self, Mode::Attach)?;
        self.edit(&Edit::AddAnchor(parent, at), None)
    }

    /// A right click on something that is not selected selects it first.
    fn open_viewport_menu(&mut self, at: Vec2) -> Result<(), Reason> {
        let view = self.view().ok_or(NO_DOCUMENT)?;
        let aim = view
            .tool()
            .aim_menu(&view, at, view.grip_at(at))
            .unwrap_or_else(|| {
                let (under, _) = view.selectable_at(at);
                let front = (!view.holds_any(&under)).then(|| under.into_iter().take(1).collect());
                Vec::from_iter(front.map(|front| Select::Only(front).into()))
            });
        let has_menu = view.has_menu();
        aim.into_iter().for_each(|command| self.run(command));
        self.menu_at = at;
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
