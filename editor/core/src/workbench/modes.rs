//! Modes, the tools that each offers, and the settings that all tools share.

use maquette_scene::{Feature, Workspace};

use crate::{
    features::{
        level::tools::rooms::LayRooms,
        props::tools::{attach::Attach, pen::Pen, reshape::Reshape},
        puzzle::tools::LayTiles,
        rig::tools::{PlaceJoints, Posing},
        walkmesh::tools::{DrawFace, EditMesh, FillFaces, FindPath, PaintFaces, Probe},
    },
    workbench::{
        tools::{BoxSelect, Move, Rotate, Ruler, Scale, Select, Tool},
        units::Units,
    },
};

/// Decides what can be picked and which tools are offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Arrange,
    Reshape,
    Attach,
    Layout,
    /// Layout, as it is in a 3D level.
    Rooms,
    Walkmesh,
}

/// The tools of Arrange and Walkmesh modes. Each other mode has one of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolKind {
    Select,
    Move,
    Rotate,
    Scale,
    BoxSelect,
    Pen,
    Joint,
    Ruler,
    Paint,
    Fill,
    Face,
    Path,
    Probe,
}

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
    pub mode: Mode,
    pub tool: ToolKind,
    /// For moving and rotating, and for scaling. Scaling starts out local, since along other axes it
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
    /// In camera distances a second.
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

impl Mode {
    pub const ALL: [Self; 5] = [
        Self::Arrange,
        Self::Reshape,
        Self::Attach,
        Self::Layout,
        Self::Walkmesh,
    ];

    /// Those that the toolbar and Space offer. The menu has them all.
    pub fn offered_in(workspace: Workspace) -> &'static [Self] {
        match workspace {
            Workspace::Prop | Workspace::Character => &Self::ALL[..3],
            Workspace::Puzzle => &Self::ALL[..4],
            Workspace::Level => &Self::ALL,
        }
    }

    pub fn title(self) -> &'static str {
        [
            "Arrange", "Reshape", "Attach", "Layout", "Layout", "Walkmesh",
        ][self as usize]
    }
}

impl ToolKind {
    pub const FOR_WALKMESHES: [Self; 11] = [
        Self::Select,
        Self::Move,
        Self::Rotate,
        Self::Scale,
        Self::BoxSelect,
        Self::Face,
        Self::Paint,
        Self::Fill,
        Self::Path,
        Self::Probe,
        Self::Ruler,
    ];

    pub fn is_only_for_walkmeshes(self) -> bool {
        matches!(
            self,
            Self::Paint | Self::Fill | Self::Face | Self::Path | Self::Probe
        )
    }

    pub fn offered_in(workspace: Workspace) -> [Self; 7] {
        let drawing = if workspace == Workspace::Character {
            Self::Joint
        } else {
            Self::Pen
        };
        [
            Self::Select,
            Self::Move,
            Self::Rotate,
            Self::Scale,
            Self::BoxSelect,
            drawing,
            Self::Ruler,
        ]
    }

    /// Whether a drag that starts on an object takes hold of it.
    pub fn drags_objects(self) -> bool {
        matches!(self, Self::Select | Self::Move | Self::Rotate | Self::Scale)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Select => "Select",
            Self::Move => "Move",
            Self::Rotate => "Rotate",
            Self::Scale => "Scale",
            Self::BoxSelect => "Box Select",
            Self::Pen => "Pen",
            Self::Joint => "Joint",
            Self::Ruler => "Ruler",
            Self::Paint => "Paint",
            Self::Fill => "Fill",
            Self::Face => "Draw",
            Self::Path => "Path",
            Self::Probe => "Test Sphere",
        }
    }

    pub fn tool(self) -> &'static dyn Tool {
        match self {
            Self::Select => &Select,
            Self::Move => &Move,
            Self::Rotate => &Rotate,
            Self::Scale => &Scale,
            Self::BoxSelect => &BoxSelect,
            Self::Pen => &Pen,
            Self::Joint => &PlaceJoints,
            Self::Ruler => &Ruler,
            Self::Paint => &PaintFaces,
            Self::Fill => &FillFaces,
            Self::Face => &DrawFace,
            Self::Path => &FindPath,
            Self::Probe => &Probe,
        }
    }
}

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
            mode: if workspace == Workspace::Puzzle {
                Mode::Layout
            } else {
                Mode::Arrange
            },
            tool: match workspace {
                Workspace::Prop | Workspace::Puzzle => ToolKind::Select,
                Workspace::Character => ToolKind::Rotate,
                Workspace::Level => ToolKind::Move,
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
        matches!(self.mode, Mode::Arrange | Mode::Walkmesh)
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

    pub fn active_tool(&self) -> &'static dyn Tool {
        match self.mode {
            Mode::Arrange if self.is_character() && self.tool != ToolKind::Ruler => &Posing,
            Mode::Arrange => self.tool.tool(),
            Mode::Reshape => &Reshape,
            Mode::Attach => &Attach,
            Mode::Layout => &LayTiles,
            Mode::Rooms => &LayRooms,
            Mode::Walkmesh if self.tool.drags_objects() || self.tool == ToolKind::BoxSelect => {
                &EditMesh
            }
            Mode::Walkmesh => self.tool.tool(),
        }
    }

    fn space_index(&self) -> usize {
        usize::from(self.has_gizmos() && self.tool == ToolKind::Scale)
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
