//! The panes and the snapping that were last chosen in each workspace, which new tabs start with.

use maquette_scene::{Feature, Workspace};
use serde::{Deserialize, Serialize};

use crate::{
    Workbench,
    command::AnyCommand,
    commands::{
        panes::ArrangePanes,
        settings::ChangeSection,
        snapping::{NextSnapTarget, ScaleGrid, SetGrid, SetRotationStep, SnapTo, ToggleSnap},
    },
    hooks::AppHook,
    panes::Arrangement,
    registry::Registry,
    settings::{Section, SectionCheck},
    tooling::GridStep,
};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Remembered {
    workspaces: Vec<Choices>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Choices {
    workspace: Workspace,
    panes: Arrangement,
    snap: bool,
    snap_to: Option<Feature>,
    grid: f32,
    rotation_step: u8,
}

struct RememberHook;

impl Section for Remembered {}

pub fn register(registry: &mut Registry) {
    registry.add(SectionCheck::of::<Remembered>());
    registry.app_hook(&RememberHook);
}

impl AppHook for RememberHook {
    fn command_run(&self, bench: &mut Workbench, command: &AnyCommand) {
        let is_a_choice = command.is::<ArrangePanes>()
            || command.is::<ToggleSnap>()
            || command.is::<SnapTo>()
            || command.is::<NextSnapTarget>()
            || command.is::<SetGrid>()
            || command.is::<ScaleGrid>()
            || command.is::<SetRotationStep>();
        let Some(tab) = bench.tab().filter(|_| is_a_choice && remembers(bench)) else {
            return;
        };
        let tooling = &tab.tooling;
        let Remembered { mut workspaces } = bench.settings.section();
        workspaces.retain(|choices| choices.workspace != tooling.workspace);
        workspaces.push(Choices {
            workspace: tooling.workspace,
            panes: tab.panes.arrangement,
            snap: tooling.snap,
            snap_to: tooling.snap_to,
            grid: tooling.grid.metres(),
            rotation_step: tooling.rotation_step,
        });
        bench.run(ChangeSection(Remembered { workspaces }));
    }

    fn tab_added(&self, bench: &mut Workbench) {
        if !remembers(bench) {
            return;
        }
        let Remembered { workspaces } = bench.settings.section();
        if let Some(tab) = bench.tab_mut()
            && let Some(choices) = workspaces
                .iter()
                .find(|choices| choices.workspace == tab.tooling.workspace)
        {
            tab.panes.arrange(choices.panes);
            let tooling = &mut tab.tooling;
            (tooling.snap, tooling.snap_to) = (choices.snap, choices.snap_to);
            (tooling.grid, tooling.rotation_step) = (
                GridStep::nearest(choices.grid),
                choices.rotation_step.max(1),
            );
        }
    }
}

/// A script with no window starts the same way each time, and so does each visitor to a kiosk.
fn remembers(bench: &Workbench) -> bool {
    bench.settings.file.is_some() && bench.kiosk.is_none()
}
