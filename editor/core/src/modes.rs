//! Modes, the tools that each offers, and the settings that all tools share.

use maquette_scene::Workspace;

use crate::{
    tools::{BoxSelect, Move, Rotate, Scale, Select, Tool},
    units::Units,
};

/// Decides what can be picked and which tools are offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Arrange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolKind {
    Select,
    Move,
    Rotate,
    Scale,
    BoxSelect,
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
    pub mode: Mode,
    pub tool: ToolKind,
    pub space: Space,
    pub snap: bool,
    pub grid: GridStep,
    pub show_grid: bool,
}

/// Grid spacing in metres. Always finite and positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GridStep(f32);

impl Mode {
    pub const ALL: [Self; 1] = [Self::Arrange];

    pub fn title(self) -> &'static str {
        match self {
            Self::Arrange => "Arrange",
        }
    }

    /// The first is the one to fall back on.
    pub fn tools(self) -> &'static [ToolKind] {
        use ToolKind::{BoxSelect, Move, Rotate, Scale, Select};
        match self {
            Self::Arrange => &[Select, Move, Rotate, Scale, BoxSelect],
        }
    }
}

impl ToolKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Select => "Select",
            Self::Move => "Move",
            Self::Rotate => "Rotate",
            Self::Scale => "Scale",
            Self::BoxSelect => "Box Select",
        }
    }

    pub fn tool(self) -> &'static dyn Tool {
        match self {
            Self::Select => &Select,
            Self::Move => &Move,
            Self::Rotate => &Rotate,
            Self::Scale => &Scale,
            Self::BoxSelect => &BoxSelect,
        }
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
        Self {
            mode: Mode::Arrange,
            tool: match workspace {
                Workspace::Prop => ToolKind::Select,
                Workspace::Level => ToolKind::Move,
            },
            space: Space::World,
            snap: false,
            grid: GridStep::nearest(Units::of(workspace).grid_step),
            show_grid: true,
        }
    }

    /// The tool stays if the new mode offers it.
    pub fn enter(&mut self, mode: Mode) {
        self.mode = mode;
        if !mode.tools().contains(&self.tool) {
            self.tool = mode.tools()[0];
        }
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
