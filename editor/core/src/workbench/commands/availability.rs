//! When a command can be run, and what it means in each mode.

use glam::{Vec2, Vec3};
use maquette_geom::Projection;
use maquette_kotor::BLUEPRINT;
use maquette_scene::{Address, Kind, Placed, Value, Workspace};

use super::{
    AnchorHost, Command, NO_DOCUMENT, NO_SELECTION, NOTHING_TO_REPEAT, Reason, Select, Stride,
    ToolingCommand, require,
};
use crate::{
    features::{
        kotor::edits::KotorChange,
        level::{objects::ObjectCommand, rooms::RoomCommand},
        props::commands::{PenCommand, PointCommand},
        puzzle::{
            commands::LayoutCommand,
            preview::{PlayCommand, commands::current_play},
        },
        rig::{
            commands::character_tab,
            preview::{ClipCommand, clip_player},
        },
        walkmesh::{
            commands::WalkmeshCommand,
            preview::{WalkCommand, commands::current_walk},
            state::edited_mesh,
        },
    },
    shell::macros::MacroCommand,
    workbench::{
        Workbench,
        edits::{Edit, Primitive},
        modes::Mode,
        node_index::is_anchor,
        tab::Tab,
    },
};

const IN_CHARACTER: Reason = "This is done in the Character Editor";
const IN_ARRANGE: Reason = "This is done in Arrange mode";

impl Command {
    pub fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = match self {
            Self::File(command) => return command.available(bench),
            Self::Dock(command) => return command.available(bench),
            Self::Macro(command) => return command.available(bench),
            Self::ShowPalette
            | Self::ShowShortcuts
            | Self::NextPanel
            | Self::ShowSettings(_)
            | Self::Settings(_)
            | Self::Restyle
            | Self::AsOperator(_) => return Ok(()),
            Self::ToggleFrameTimes => {
                return require(bench.kiosk.is_none(), "This is for the kiosk's operator");
            }
            Self::RepeatLast => {
                return bench
                    .repeating
                    .last
                    .as_ref()
                    .ok_or(NOTHING_TO_REPEAT)?
                    .available(bench);
            }
            _ => bench.tab().ok_or(NO_DOCUMENT)?,
        };
        let (history, has_selection) = (tab.history(), !tab.selection().is_empty());
        match self.meaning(tab).as_ref().unwrap_or(self) {
            Self::Undo => require(history.position() > 0, "There is nothing to undo"),
            Self::Redo => require(
                history.position() < history.titles().len(),
                "There is nothing to redo",
            ),
            Self::Edit(edit) => edit_available(tab, edit),
            &Self::Nudge(direction, stride) => nudging(tab, direction, stride).available(bench),
            Self::Cut => edit_available(tab, &Edit::Delete),
            Self::Add(Primitive::Flat(_) | Primitive::Solid(_), _) => {
                require(tab.tooling.mode == Mode::Arrange, IN_ARRANGE)
            }
            Self::Points(command) => command.available(tab),
            Self::Preview(command) => command.available(bench),
            Self::Add(Primitive::Object(_), _) | Self::Object(ObjectCommand::Draw(_)) => require(
                tab.tooling.workspace == Workspace::Level,
                "Objects belong in a level",
            ),
            Self::Tooling(ToolingCommand::GroupBy(_)) | Self::TogglePickHidden => require(
                tab.tooling.workspace == Workspace::Level,
                "This is done in a level",
            ),
            Self::Object(command) => command.available(tab),
            Self::Clip(command) => command.available(tab),
            Self::Layout(command) => command.available(tab),
            Self::Rooms(command) => command.available(tab),
            Self::Walkmesh(command) => command.available(bench, tab),
            Self::Walk(command) => command.available(tab),
            Self::Kotor(command) => command.available(bench, tab),
            Self::Tooling(ToolingCommand::Mode(Mode::Walkmesh)) => require(
                tab.tooling.workspace == Workspace::Level,
                "Walkmeshes belong in a level",
            ),
            Self::Play(command) => command.available(bench, tab),
            Self::ToggleCharacterEditor => character_tab(bench).map(drop),
            Self::TreeView(_) => require(tab.tooling.is_character(), IN_CHARACTER),
            Self::Tooling(command) if command.is_for_characters() => {
                require(tab.tooling.is_character(), IN_CHARACTER)
            }
            Self::AddAnchor(AnchorHost::Selected, _) => require(
                selected(tab).any(|placed| !is_anchor(placed)),
                "Select an object in the hierarchy",
            ),
            Self::Copy | Self::BeginRename | Self::Select(Select::Parents | Select::Children) => {
                require(has_selection, NO_SELECTION)
            }
            Self::View(command) => command.available(tab),
            _ => Ok(()),
        }
    }

    /// For a command that switches something on, whether it is on.
    pub fn is_on(&self, bench: &Workbench) -> Option<bool> {
        match self {
            Self::Tooling(command) => command.is_on(&bench.tab()?.tooling),
            Self::View(command) => command.is_on(bench.tab()?),
            Self::Preview(command) => command.is_on(&bench.holding),
            Self::ToggleCharacterEditor => Some(bench.tab()?.tooling.is_character()),
            Self::TreeView(view) => Some(bench.tab()?.outline.view() == *view),
            Self::Layout(command) => command.is_on(bench.tab()?),
            Self::Rooms(command) => command.is_on(bench.tab()?),
            Self::Walkmesh(command) => command.is_on(bench.tab()?),
            Self::Walk(command) => command.is_on(bench),
            Self::Kotor(command) => command.is_on(bench.tab()?),
            Self::Macro(MacroCommand::ToggleRecording) => Some(bench.macros.recorder.is_some()),
            Self::ToggleFrameTimes => Some(bench.settings.shows_frame_times),
            Self::ToggleMarkers => Some(bench.shows_other_markers),
            Self::TogglePickHidden => Some(bench.tab()?.graph().concealed().can_be_picked),
            _ => None,
        }
    }

    /// A title that says more than the registry's, if the selection allows one.
    pub fn title_now(&self, bench: &Workbench) -> Option<&'static str> {
        let tab = bench
            .tab()
            .filter(|tab| tab.tooling.mode == Mode::Arrange && tab.selection().len() == 1)?;
        let is_shape = selected(tab).all(|placed| matches!(placed.node.kind, Kind::Shape(_)));
        (*self == Self::Edit(Edit::Delete) && is_shape).then_some("Erase Shape")
    }

    /// What a general command stands for at this moment, if that is something else. In Reshape mode
    /// it acts on points, in Layout on cells, and while the pen is drawing on the pen's.
    pub(super) fn meaning(&self, tab: &Tab) -> Option<Self> {
        let (is_drawing, is_reshaping) = (!tab.draft.is_empty(), tab.tooling.mode == Mode::Reshape);
        if current_walk(tab).is_some() && *self == Self::Select(Select::None) {
            return Some(Self::Walk(WalkCommand::Toggle));
        }
        if let Self::Edit(Edit::SetField(key, Value::Text(stem))) = self
            && key == BLUEPRINT
            && tab.library.is_some()
        {
            let entities = tab.selection().iter().filter_map(Address::own);
            return Some(KotorChange::Blueprint(entities.collect(), stem.clone()).into());
        }
        if tab.tooling.mode == Mode::Walkmesh && tab.preview.is_none() {
            return WalkmeshCommand::meant_by(self, tab);
        }
        if tab.tooling.mode == Mode::Rooms && tab.preview.is_none() {
            return RoomCommand::meant_by(self, tab);
        }
        let is_laying_out = tab.tooling.mode == Mode::Layout;
        let has_cells = is_laying_out && tab.layout.area.is_some();
        let has_points = is_reshaping && !tab.points.is_empty();
        Some(match *self {
            Self::Select(Select::None) if clip_player(tab).is_some() => {
                Self::Clip(ClipCommand::Stop)
            }
            Self::Select(Select::None) if current_play(tab).is_some() => {
                Self::Play(PlayCommand::Toggle)
            }
            Self::Undo if current_play(tab).is_some() => Self::Play(PlayCommand::Undo),
            Self::Select(Select::All) if is_laying_out => Self::Layout(LayoutCommand::SelectAll),
            Self::Select(Select::None) if has_cells => Self::Layout(LayoutCommand::Select(None)),
            Self::Edit(Edit::Delete) if has_cells => Self::Layout(LayoutCommand::Clear),
            Self::Copy | Self::Cut if has_cells => {
                Self::Layout(LayoutCommand::Lift(*self == Self::Cut))
            }
            Self::Paste if is_laying_out && tab.layout.copied.is_some() => {
                Self::Layout(LayoutCommand::Paste)
            }
            Self::Nudge(direction, _) if has_cells => Self::Layout(LayoutCommand::Nudge(
                (direction * Vec2::new(1.0, -1.0)).as_ivec2(),
            )),
            Self::AddAnchor(AnchorHost::Document, None)
                if tab.tooling.workspace != Workspace::Prop
                    && selected(tab).any(|placed| !is_anchor(placed)) =>
            {
                Self::AddAnchor(AnchorHost::Selected, None)
            }
            Self::Undo | Self::Edit(Edit::Delete) if is_drawing => Self::Pen(PenCommand::Pop),
            Self::Select(Select::None) if is_drawing => Self::Pen(PenCommand::Abandon),
            Self::Edit(Edit::Delete) if is_reshaping => Self::Points(PointCommand::Delete),
            Self::Select(Select::All) if is_reshaping => Self::Points(PointCommand::SelectAll),
            Self::Select(Select::None) if has_points => {
                Self::Points(PointCommand::Select([].into()))
            }
            _ => return None,
        })
    }
}

pub fn selected(tab: &Tab) -> impl Iterator<Item = &Placed> {
    tab.selection()
        .iter()
        .filter_map(|address| Some(&tab.graph()[tab.graph().find(address)?]))
}

fn edit_available(tab: &Tab, edit: &Edit) -> Result<(), Reason> {
    match edit {
        Edit::Rig(edit) => return edit.available(tab),
        Edit::Prefab(edit) => return edit.available(tab),
        Edit::Layer(_) => require(
            tab.tooling.workspace == Workspace::Level,
            "Layers belong in a level",
        )?,
        _ => {}
    }
    if !edit.acts_on_selection() {
        return Ok(());
    }
    let (count, mode) = (tab.selection().len(), tab.tooling.mode);
    require(count > 0, NO_SELECTION)?;
    require(
        edited_mesh(tab).is_none() || matches!(edit, Edit::SetField(..) | Edit::Layer(_)),
        "In Walkmesh mode, this acts on selected elements or not at all",
    )?;
    if *edit == Edit::Detach {
        let graph = tab.graph();
        let hangs = |placed: &Placed| {
            std::iter::successors(placed.parent, |&slot| graph[slot].parent)
                .any(|slot| is_anchor(&graph[slot]))
        };
        return require(
            selected(tab).any(hangs),
            "Select something that is joined to an anchor",
        );
    }
    require(
        mode != Mode::Attach || selected(tab).all(is_anchor),
        "Only anchors are edited in Attach mode",
    )?;
    let movable = || {
        require(
            tab.transform_target().is_some(),
            "The selection is locked, or is placed by its bones",
        )
    };
    match edit {
        Edit::Move(_)
        | Edit::Rotate { .. }
        | Edit::Scale { .. }
        | Edit::Flip(_)
        | Edit::DropToFloor => movable(),
        Edit::Align(..) => {
            require(count >= 2, "Select at least two objects").and_then(|()| movable())
        }
        Edit::Distribute(_) => {
            require(count >= 3, "Select at least three objects").and_then(|()| movable())
        }
        Edit::Ungroup => require(
            selected(tab).any(|placed| placed.node.kind == Kind::Group),
            "Select a group",
        ),
        Edit::Combine(_) => {
            require(mode == Mode::Arrange, IN_ARRANGE)?;
            // Asking the inspector's summary saves going through a large selection at every build.
            let shared = |key| {
                tab.common()
                    .properties
                    .iter()
                    .find(|property| property.key == key)
            };
            let are_free_shapes = count >= 2
                && shared("fill").is_some()
                && shared("locked").is_some_and(|locked| !locked.is_mixed)
                && tab.transform_target().is_some();
            require(
                are_free_shapes,
                "Select two or more shapes that are not locked",
            )
        }
        _ => Ok(()),
    }
}

/// A step along the world axis that looks most like a direction on screen. In perspective, up the
/// screen means away over the floor.
pub fn nudging(tab: &Tab, direction: Vec2, stride: Stride) -> Command {
    let mut along = tab.camera().basis() * direction.extend(0.0);
    if tab.camera().projection == Projection::Perspective && along.truncate().length() > 0.1 {
        along.z = 0.0;
    }
    let axis = along.abs().max_position();
    let length = match stride {
        Stride::Fine => tab.units().nudge,
        Stride::Grid => tab.tooling.grid.metres(),
    };
    let offset = Vec3::AXES[axis] * length.copysign(along[axis]);
    if tab.points.is_empty() {
        Edit::Move(offset).into()
    } else {
        Command::Points(PointCommand::Move(offset))
    }
}
