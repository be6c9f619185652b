//! The mode and the tool that a tab has, and the settings that all tools share.

use maquette_scene::{Feature, Workspace};

use crate::{
    modes::{Mode, arrange::ArrangeMode},
    tools::{Move, Rotate, Scale, Select, Tool},
    units::Units,
};

/// Something drawn over a scene, for looking into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    Edges,
    Normals,
    Bounds,
    Camera,
    Islands,
    Density,
    XRay,
    /// This and those after it start switched on.
    Sounds,
    Volumes,
    Frusta,
    Routes,
    Materials,
    Perimeter,
    Transitions,
}

/// How a level's hierarchy is listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// View state: none of it is saved with the document.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tooling {
    /// Whose panels and tools are shown. View > Character Editor makes it differ from the document's.
    pub workspace: Workspace,
    pub mode: &'static dyn Mode,
    pub tool: &'static dyn Tool,
    /// The gizmos' axes for moving and rotating, and those for scaling. Scaling starts out local,
    /// since along other axes it
    /// would skew a turned object.
    spaces: [Space; 2],
    pub snap: bool,
    /// `None` is the grid.
    pub snap_to: Option<Feature>,
    pub grid: GridStep,
    pub show_grid: bool,
    pub grouping: Grouping,
    /// Whether the inspector has a rotation as a quaternion, in place of angles.
    pub shows_quaternions: bool,
    overlays: [bool; Overlay::Transitions as usize + 1],
    /// The class of object that the pen draws, in place of a shape.
    pub pen_encloses: Option<&'static str>,
    pub scatter_count: u32,
    /// Where the view was last put along the level's cameras, from 0 to 1.
    pub camera_place: f32,
    /// The speed of flight, in camera distances a second.
    pub fly_speed: f32,
    /// Dark artwork cannot be seen on the dark themes' canvas.
    pub light_canvas: bool,
    /// The axis, 0 or 1, along which Reshape repeats each edit on a shape's other side.
    pub mirror: Option<usize>,
    pub show_joints: bool,
    pub show_limits: bool,
    /// In the Character workspace, whether a joint that is moved takes its rest pose along.
    pub moves_rest: bool,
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
    pub fn for_workspace(workspace: Workspace) -> Self {
        // A joint turns about its own axes.
        let space = if workspace == Workspace::Character {
            Space::Local
        } else {
            Space::World
        };
        Self {
            workspace,
            mode: &ArrangeMode,
            tool: match workspace {
                Workspace::Prop | Workspace::Puzzle => &Select,
                Workspace::Character => &Rotate,
                Workspace::Level => &Move,
            },
            spaces: [space, Space::Local],
            snap: false,
            snap_to: None,
            overlays: std::array::from_fn(|overlay| overlay >= Overlay::Sounds as usize),
            pen_encloses: None,
            scatter_count: 8,
            camera_place: 0.0,
            fly_speed: 0.5,
            grid: GridStep::nearest(Units::of(workspace).grid_step),
            show_grid: true,
            grouping: Grouping::Folder,
            shows_quaternions: false,
            light_canvas: false,
            mirror: None,
            show_joints: true,
            show_limits: true,
            moves_rest: false,
        }
    }

    /// Another workspace's tools, with the switches that are not a workspace's to set.
    pub fn moved_to(self, workspace: Workspace) -> Self {
        let Self {
            mode,
            tool,
            spaces,
            grid,
            ..
        } = Self::for_workspace(workspace);
        Self {
            workspace,
            mode,
            tool,
            spaces,
            grid,
            pen_encloses: None,
            mirror: None,
            moves_rest: false,
            ..self
        }
    }

    pub fn has_gizmos(&self) -> bool {
        self.mode.has_gizmos()
    }

    pub fn is_character(&self) -> bool {
        self.workspace == Workspace::Character
    }

    pub fn shows(&self, overlay: Overlay) -> bool {
        self.overlays[overlay as usize]
    }

    pub fn toggle(&mut self, overlay: Overlay) {
        self.overlays[overlay as usize] ^= true;
    }

    /// The place of its snap target among [`SNAP_TARGETS`].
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
        usize::from(self.has_gizmos() && self.tool.is::<Scale>())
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
