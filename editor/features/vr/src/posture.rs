//! What the user chooses about being in VR: their size, and the hand that points.

use maquette_draw::Icon;
use maquette_ui::Ui;
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command, Recording},
    commands::settings::ChangeSection,
    error::{CommandResult, Reason, require},
    menus::{Action, NamedCommand},
    settings::Section,
};
use serde::{Deserialize, Serialize};

#[derive(Default)]
pub struct Posture {
    pub is_in_vr: bool,
    /// Whether the document should be a model on a table. The next frame makes it so.
    pub wants_model: bool,
}

/// Changes between standing in the document and having it on a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleModel;

impl NamedCommand for ToggleModel {
    fn actions() -> Vec<Action> {
        vec![Action::new("vr.toggle_model", "Model on a Table", Self).icon(Icon::Box)]
    }
}

impl Command for ToggleModel {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(bench.state::<Posture>().is_in_vr, "Enter VR first")?;
        bench.require_tab().map(drop)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.state::<Posture>().wants_model)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.state_mut::<Posture>().wants_model ^= true;
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct VrSettings {
    /// Whether the left hand points, and the right one has the panel.
    pub vr_left_handed: bool,
}

impl Section for VrSettings {}

pub fn settings_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let is_left_handed = bench.settings.section::<VrSettings>().vr_left_handed;
    let chosen = ui.check_box("Point with the left hand", Some(is_left_handed));
    out.extend(chosen.map(|vr_left_handed| ChangeSection(VrSettings { vr_left_handed }).into()));
}
