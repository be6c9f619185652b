//! Choosing Walkmesh mode's own tools, and storing their unfinished input.

use glam::Vec3;
use maquette_draw::Icon;
use maquette_nav::edit::Corner;
use maquette_workbench::{
    Workbench,
    command::{Command, Recording},
    commands::modes::choose_tool,
    error::{CommandResult, Reason},
    menus::{Action, NamedCommand},
    tool::Tool,
};
use serde::{Deserialize, Serialize};

use super::{KEY_RANK, in_level, in_mode};
use crate::{
    mode::WalkmeshMode,
    state::{Settings, WalkmeshModeState},
    tools::{
        Pointing,
        drawing::DrawFace,
        links::PlaceLink,
        painting::{FillFaces, PaintFaces},
        queries::{FindPath, Probe},
    },
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum UseWalkmeshTool {
    Draw,
    Paint,
    Fill,
    Link,
    Path,
    Probe,
}

impl NamedCommand for UseWalkmeshTool {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("walkmesh.draw", "Draw a Face", Self::Draw).icon(Icon::PenTool).keys("D"),
            Action::new("walkmesh.paint", "Paint Materials", Self::Paint).icon(Icon::Paintbrush).keys("P"),
            Action::new("walkmesh.fill", "Fill Materials", Self::Fill).icon(Icon::PaintBucket).keys("K"),
            Action::new("walkmesh.link", "Place a Link", Self::Link).icon(Icon::Redo).keys("Shift+J"),
            Action::new("walkmesh.path", "Find a Path", Self::Path).icon(Icon::Route).keys("N"),
            Action::new("walkmesh.probe", "Test Sphere", Self::Probe).icon(Icon::Radar).keys("O"),
        ]
    }
}

impl Command for UseWalkmeshTool {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_mode(bench)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        let tab = bench.tab()?;
        Some(tab.tooling.mode.is::<WalkmeshMode>() && tab.tooling.tool == self.tool())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        Ok(choose_tool(bench, self.tool())?)
    }

    fn key_rank(&self) -> i8 {
        KEY_RANK
    }

    fn recording(&self) -> Recording {
        Recording::State
    }
}

impl UseWalkmeshTool {
    pub const ALL: [Self; 6] = [
        Self::Draw,
        Self::Paint,
        Self::Fill,
        Self::Link,
        Self::Path,
        Self::Probe,
    ];

    pub fn tool(&self) -> &'static dyn Tool {
        match self {
            Self::Draw => &DrawFace,
            Self::Paint => &PaintFaces,
            Self::Fill => &FillFaces,
            Self::Link => &Pointing(PlaceLink),
            Self::Path => &Pointing(FindPath),
            Self::Probe => &Pointing(Probe),
        }
    }
}

/// Places the cursor that Merge at Cursor uses.
#[derive(Clone, Debug, PartialEq)]
pub struct PlaceCursor(pub Vec3);

impl Command for PlaceCursor {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_level(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.state_mut::<WalkmeshModeState>().cursor = Some(self.0);
        Ok(())
    }
}

/// Replaces the settings of the mode's tools.
#[derive(Clone, Debug, PartialEq)]
pub struct Configure(pub Settings);

impl Command for Configure {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_level(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench
            .active_tab()?
            .state_mut::<WalkmeshModeState>()
            .settings = self.0;
        Ok(())
    }
}

/// Sets the corners of the face that is being drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct SetDraft(pub Vec<(Corner, Vec3)>);

impl Command for SetDraft {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_mode(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.state_mut::<WalkmeshModeState>().draft = self.0.clone();
        Ok(())
    }
}

/// Sets the ends of the path, as far as they have been placed.
#[derive(Clone, Debug, PartialEq)]
pub struct SetPathEnds(pub Vec<Vec3>);

impl Command for SetPathEnds {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_mode(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.state_mut::<WalkmeshModeState>().ends = self.0.clone();
        Ok(())
    }
}

/// Drops the test sphere from a point, or takes it away.
#[derive(Clone, Debug, PartialEq)]
pub struct DropProbe(pub Option<Vec3>);

impl Command for DropProbe {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_mode(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.state_mut::<WalkmeshModeState>().probe = self.0;
        Ok(())
    }
}
