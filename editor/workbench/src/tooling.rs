//! The mode and the tool that a tab has, and the settings that all tools share.

use maquette_scene::{Feature, Workspace};
use serde::{Deserialize, Serialize};

use crate::{
    mode::Mode,
    registry::Registry,
    tool::{Tool, ToolInfo},
    units::Units,
};

/// How a level's hierarchy is listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grouping {
    Folder,
    Room,
    Type,
    Layer,
}

/// Whose axes the gizmos follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    World,
    Local,
}

/// How a tab is being edited. None of it is saved with the document.
#[derive(Clone, Debug, PartialEq)]
pub struct Tooling {
    /// The workspace whose panels and tools are shown. The Character Editor makes it differ from the document's.
    pub workspace: Workspace,
    pub mode: &'static dyn Mode,
    pub tool: &'static dyn Tool,
    /// The axes that most gizmos follow, and those of a tool that [has its own](Tool::has_own_axes).
    spaces: [Space; 2],
    pub snap: bool,
    /// What drags snap to, or `None` for the grid.
    pub snap_to: Option<Feature>,
    pub grid: GridStep,
    /// The angle that rotations snap to, in degrees.
    pub rotation_step: u8,
    pub show_grid: bool,
    pub grouping: Grouping,
    /// Whether the inspector shows rotations as quaternions instead of angles.
    pub shows_quaternions: bool,
    /// The class of object that the pen draws, in place of a shape.
    pub pen_encloses: Option<String>,
    /// The speed of flight, in camera distances a second.
    pub fly_speed: f32,
    /// Whether the canvas is light, so that dark artwork can be seen in a dark theme.
    pub light_canvas: bool,
}

/// Grid spacing in metres. Always finite and positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GridStep(f32);

/// What can be snapped to, in the order of Shift+Tab.
pub const SNAP_TARGETS: [(Option<Feature>, &str); 5] = [
    (None, "grid"),
    (Some(Feature::Vertex), "vertex"),
    (Some(Feature::Edge), "edge"),
    (Some(Feature::Face), "face"),
    (Some(Feature::Surface), "surface"),
];

impl Grouping {
    pub fn title(self) -> &'static str {
        ["Folders", "Rooms", "Types", "Layers"][self as usize]
    }
}

impl Space {
    pub fn title(self) -> &'static str {
        match self {
            Self::World => "World",
            Self::Local => "Local",
        }
    }
}

impl Tooling {
    /// The mode, the tool and the grid that a workspace starts with.
    pub fn new(registry: &Registry, workspace: Workspace) -> Self {
        let mode = (registry.all::<&dyn Mode>().iter()).rfind(|mode| mode.is_first_in(workspace));
        let tool =
            (registry.all::<ToolInfo>().iter()).find(|info| info.tool.is_first_in(workspace));
        // A joint turns about its own axes.
        let space = if workspace == Workspace::Character {
            Space::Local
        } else {
            Space::World
        };
        Self {
            workspace,
            mode: *mode.expect("Arrange mode suits every workspace"),
            tool: tool.expect("every workspace has a first tool").tool,
            spaces: [space, Space::Local],
            snap: false,
            snap_to: None,
            grid: GridStep::nearest(Units::of(workspace).grid_step),
            rotation_step: 15,
            show_grid: true,
            grouping: Grouping::Folder,
            shows_quaternions: false,
            pen_encloses: None,
            fly_speed: 0.5,
            light_canvas: false,
        }
    }

    /// Resets the mode, tool, axes and grid to another workspace's defaults, and keeps the other
    /// settings.
    pub(crate) fn move_to(&mut self, registry: &Registry, workspace: Workspace) {
        let Self {
            mode,
            tool,
            spaces,
            grid,
            ..
        } = Self::new(registry, workspace);
        *self = Self {
            workspace,
            mode,
            tool,
            spaces,
            grid,
            pen_encloses: None,
            ..self.clone()
        };
    }

    pub fn has_gizmos(&self) -> bool {
        self.mode.has_gizmos()
    }

    pub fn is_character(&self) -> bool {
        self.workspace == Workspace::Character
    }

    /// The index of the snap target in [`SNAP_TARGETS`].
    pub fn snap_index(&self) -> usize {
        SNAP_TARGETS
            .iter()
            .position(|(target, _)| *target == self.snap_to)
            .unwrap_or(0)
    }

    pub fn space(&self) -> Space {
        self.spaces[self.space_index()]
    }

    pub fn toggle_space(&mut self) {
        self.spaces[self.space_index()] = if self.space() == Space::World {
            Space::Local
        } else {
            Space::World
        };
    }

    fn space_index(&self) -> usize {
        usize::from(self.has_gizmos() && self.tool.has_own_axes())
    }
}

impl GridStep {
    pub const FINEST: f32 = 0.001;
    pub const COARSEST: f32 = 1000.0;

    pub fn nearest(metres: f32) -> Self {
        Self(if metres.is_nan() {
            1.0
        } else {
            metres.clamp(Self::FINEST, Self::COARSEST)
        })
    }

    pub fn metres(self) -> f32 {
        self.0
    }

    pub fn snap(self, metres: f32) -> f32 {
        (metres / self.0).round() * self.0
    }
}
