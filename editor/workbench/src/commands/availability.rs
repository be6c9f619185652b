//! When a command can be run, and what it means in each mode.

use glam::{Vec2, Vec3};
use maquette_geom::Projection;
use maquette_scene::{Kind, Placed, Workspace};

use super::{
    Command, NO_SELECTION, NOTHING_TO_REPEAT, Reason, Select, Stride, ToolingCommand, require,
};
use crate::{
    Workbench,
    commands::Repeating,
    edits::{Edit, Primitive},
    modes::arrange::ArrangeMode,
    tab::Tab,
};

pub const IN_CHARACTER: Reason = "This is done in the Character Editor";
pub const IN_ARRANGE: Reason = "This is done in Arrange mode";

impl Command {
    /// Says why the command cannot be run now, if it cannot.
    pub fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let meaning = bench.tab().and_then(|tab| self.meaning(tab));
        let command = meaning.as_ref().unwrap_or(self);
        let tab = match command {
            Self::File(command) => return command.available(bench),
            Self::Feature(command) => return command.available(bench),
            Self::NextPanel
            | Self::ShowSettings(_)
            | Self::Settings(_)
            | Self::Restyle
            | Self::AsOperator(_) => {
                return Ok(());
            }
            Self::ToggleFrameTimes => {
                return require(bench.kiosk.is_none(), "This is for the kiosk's operator");
            }
            Self::RepeatLast => {
                let last = bench.state::<Repeating>().last.as_ref();
                return last.ok_or(NOTHING_TO_REPEAT)?.available(bench);
            }
            _ => bench.require_tab()?,
        };
        let (history, has_selection) = (tab.history(), !tab.selection().is_empty());
        match command {
            Self::Undo => require(history.position() > 0, "There is nothing to undo"),
            Self::Redo => require(
                history.position() < history.titles().len(),
                "There is nothing to redo",
            ),
            Self::Edit(edit) => edit_available(tab, edit),
            &Self::Nudge(direction, stride) => nudging(tab, direction, stride).available(bench),
            Self::Cut => edit_available(tab, &Edit::Delete),
            Self::Add(Primitive::Flat(_) | Primitive::Solid(_), _) => {
                require(tab.tooling.mode.is::<ArrangeMode>(), IN_ARRANGE)
            }
            Self::Add(Primitive::Object(_), _) => require(
                tab.tooling.workspace == Workspace::Level,
                "Objects belong in a level",
            ),
            Self::Tooling(ToolingCommand::GroupBy(_)) | Self::TogglePickHidden => require(
                tab.tooling.workspace == Workspace::Level,
                "This is done in a level",
            ),
            Self::Tooling(command) => command.available(tab),
            Self::TreeView(_) => require(tab.tooling.is_character(), IN_CHARACTER),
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
            Self::Feature(command) => command.is_on(bench),
            Self::TreeView(view) => Some(bench.tab()?.outline.view() == *view),
            Self::ToggleFrameTimes => Some(bench.settings.shows_frame_times),
            Self::ToggleMarkers => Some(bench.screen.shows_other_markers),
            Self::TogglePickHidden => Some(bench.tab()?.graph().concealed().can_be_picked),
            _ => None,
        }
    }

    /// A title that says more than the registry's, if the selection allows one.
    pub fn title_now(&self, bench: &Workbench) -> Option<&'static str> {
        let tab = bench
            .tab()
            .filter(|tab| tab.tooling.mode.is::<ArrangeMode>() && tab.selection().len() == 1)?;
        let is_shape = selected(tab).all(|placed| matches!(placed.node.kind, Kind::Shape(_)));
        (*self == Self::Edit(Edit::Delete) && is_shape).then_some("Erase Shape")
    }

    /// What a general command stands for at this moment, if that is something else. A preview is
    /// asked first, then the features, and then the mode.
    pub(super) fn meaning(&self, tab: &Tab) -> Option<Self> {
        (tab.preview
            .as_ref()
            .and_then(|preview| preview.meaning(self)))
        .or_else(|| (tab.registry.meanings.iter()).find_map(|meaning| meaning(self, tab)))
        .or_else(|| tab.tooling.mode.meaning(self, tab))
    }
}

pub fn selected(tab: &Tab) -> impl Iterator<Item = &Placed> {
    tab.selection()
        .iter()
        .filter_map(|address| Some(&tab.graph()[tab.graph().find(address)?]))
}

/// Says why the selection cannot be edited as a whole, if it cannot.
pub fn can_edit_selection(tab: &Tab, edit: &Edit) -> Result<(), Reason> {
    require(!tab.selection().is_empty(), NO_SELECTION)?;
    tab.tooling.mode.objection(tab, edit).map_or(Ok(()), Err)
}

fn edit_available(tab: &Tab, edit: &Edit) -> Result<(), Reason> {
    match edit {
        Edit::Feature(own) => return own.available(tab, edit),
        Edit::Prefab(edit) => return edit.available(tab),
        _ if !edit.acts_on_selection() => return Ok(()),
        _ => can_edit_selection(tab, edit)?,
    }
    let count = tab.selection().len();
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
    tab.tooling
        .mode
        .nudge(tab, Vec3::AXES[axis] * length.copysign(along[axis]))
}
