//! How many panes there are, and how each draws the scene.

use glam::Vec2;
use maquette_draw::{Icon, Shading};
use serde::{Deserialize, Serialize};

use crate::{
    command::{Command, Recording},
    commands::select::Select,
    error::{CommandResult, NO_DOCUMENT, Reason, require},
    menus::{Action, NamedCommand},
    panes::Arrangement,
    workbench::{Request, Workbench},
};

/// The key of the viewport's context menu.
pub const VIEWPORT_MENU: &str = "viewport";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArrangePanes(pub Arrangement);

impl NamedCommand for ArrangePanes {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("view.one_pane", "One Pane", Self(Arrangement::One)).icon(Icon::Square),
            Action::new("view.two_panes", "Two Panes", Self(Arrangement::Two)).icon(Icon::Columns2),
            Action::new("view.four_panes", "Four Panes", Self(Arrangement::Four)).icon(Icon::Grid2x2),
        ]
    }
}

impl Command for ArrangePanes {
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.panes.arrangement == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.panes.arrange(self.0);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Makes the active pane fill the viewport, or restores the others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleMaximised;

impl NamedCommand for ToggleMaximised {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("view.maximise", "Maximise Pane", Self)
                .icon(Icon::Maximize2)
                .keys("Ctrl+Space"),
        ]
    }
}

impl Command for ToggleMaximised {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        require(
            tab.panes.arrangement != Arrangement::One,
            "There is only one pane",
        )
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.panes.is_maximised)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.panes.is_maximised ^= true;
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ActivatePane(pub usize);

impl Command for ActivatePane {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.panes.activate(self.0);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetShading(pub Shading);

impl NamedCommand for SetShading {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("view.wireframe", "Wireframe", Self(Shading::Wireframe)),
            Action::new("view.solid", "Solid", Self(Shading::Solid)),
            Action::new("view.textured", "Textured", Self(Shading::Textured)),
            Action::new("view.uvs", "UVs", Self(Shading::Coordinates)),
        ]
    }
}

impl Command for SetShading {
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.panes.current().shading == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.panes.current_mut().shading = self.0;
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NextShading;

impl NamedCommand for NextShading {
    fn actions() -> Vec<Action> {
        vec![Action::new("view.next_shading", "Next Shading", Self).keys("Z")]
    }
}

impl Command for NextShading {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let shading = &mut tab.panes.current_mut().shading;
        *shading = match shading {
            Shading::Textured => Shading::Wireframe,
            Shading::Wireframe => Shading::Solid,
            Shading::Solid | Shading::Coordinates | Shading::Light | Shading::Texels => {
                Shading::Textured
            }
        };
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleUvs;

impl NamedCommand for ToggleUvs {
    fn actions() -> Vec<Action> {
        vec![Action::new("overlay.uvs", "Show UVs", Self)]
    }
}

impl Command for ToggleUvs {
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        SetShading(Shading::Coordinates).is_on(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let shading = &mut tab.panes.current_mut().shading;
        *shading = if *shading == Shading::Coordinates {
            Shading::Textured
        } else {
            Shading::Coordinates
        };
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleGrid;

impl NamedCommand for ToggleGrid {
    fn actions() -> Vec<Action> {
        vec![Action::new("view.toggle_grid", "Show Grid", Self).keys("Shift+G")]
    }
}

impl Command for ToggleGrid {
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.tooling.show_grid)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.tooling.show_grid ^= true;
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleLightCanvas;

impl NamedCommand for ToggleLightCanvas {
    fn actions() -> Vec<Action> {
        vec![Action::new("view.light_canvas", "Light Canvas", Self)]
    }
}

impl Command for ToggleLightCanvas {
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.tooling.light_canvas)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.tooling.light_canvas ^= true;
        Ok(())
    }
}

/// Opens the viewport's menu at a pixel. Something there that is not selected is selected first.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenViewportMenu(pub Vec2);

impl Command for OpenViewportMenu {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let at = self.0;
        let view = bench.view().ok_or(NO_DOCUMENT)?;
        let aim = view
            .tool()
            .aim_menu(&view, at, view.handle_at(at))
            .unwrap_or_else(|| {
                let (under, _) = view.selectable_at(at);
                let front = (!view.holds_any(&under)).then(|| under.into_iter().take(1).collect());
                Vec::from_iter(front.map(|front| Select::Only(front).into()))
            });
        let has_menu = view.has_menu();
        aim.into_iter().for_each(|command| bench.run(command));
        bench.screen.menu_at = at;
        bench
            .requests
            .extend(has_menu.then_some(Request::Menu(VIEWPORT_MENU)));
        Ok(())
    }
}
