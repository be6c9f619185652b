//! The views of light alone, and of the lightmaps' texels.

use maquette_draw::{Icon, Shading};
use maquette_workbench::{
    Workbench,
    command::{Command, Recording},
    error::{CommandResult, Reason, require},
    menus::{Action, NamedCommand},
};
use serde::{Deserialize, Serialize};

/// Gives the active pane a shading or, if it has that, the usual one.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleView(Shading);

impl NamedCommand for ToggleView {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("view.light", "Light Alone", Self(Shading::Light)).icon(Icon::Contrast),
            Action::new("view.texels", "Texel Density", Self(Shading::Texels)).icon(Icon::Grid3x3),
        ]
    }
}

impl Command for ToggleView {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let has_texels = bench.require_tab()?.document().bake().is_some();
        require(
            has_texels || self.0 != Shading::Texels || self.is_on(bench) == Some(true),
            "There are no texels until the light is baked",
        )
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.panes.current().shading == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let shading = &mut bench.active_tab()?.panes.current_mut().shading;
        *shading = if *shading == self.0 {
            Shading::Textured
        } else {
            self.0
        };
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}
