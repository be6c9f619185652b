//! The commands of Walkmesh mode. Their keys outrank those of the other modes.

pub mod editing;
pub mod links;
pub mod making;
pub mod selecting;
pub mod tools;

use maquette_scene::Workspace;
use maquette_workbench::{
    Workbench,
    error::{Reason, require},
    tab::Tab,
};

use crate::{
    ground::refresh_walkmeshes,
    mode::WalkmeshMode,
    state::{SelectedElements, edited_mesh},
};

const IN_MODE: Reason = "This is done in Walkmesh mode";
const KEY_RANK: i8 = 2;

fn in_level(bench: &Workbench) -> Result<&Tab, Reason> {
    let tab = bench.require_tab()?;
    require(
        tab.tooling.workspace == Workspace::Level,
        "Walkmeshes belong in a level",
    )
    .map(|()| tab)
}

fn in_mode(bench: &Workbench) -> Result<(), Reason> {
    let tab = in_level(bench)?;
    require(
        tab.tooling.mode.is::<WalkmeshMode>() && tab.preview.is_none(),
        IN_MODE,
    )
}

fn has_mesh(bench: &Workbench) -> Result<(), Reason> {
    in_mode(bench)?;
    require(
        edited_mesh(bench.require_tab()?).is_some(),
        "Click a walkmesh that is not hidden or locked",
    )
}

fn has_elements(bench: &Workbench) -> Result<(), Reason> {
    has_mesh(bench)?;
    require(
        !bench
            .require_tab()?
            .state::<SelectedElements>()
            .0
            .is_empty(),
        "Select vertices, edges or faces",
    )
}

/// The active tab, with the indexes of its walkmeshes brought up to date.
fn indexed_tab(bench: &mut Workbench) -> Result<&mut Tab, Reason> {
    let style = bench.style;
    let tab = bench.active_tab()?;
    refresh_walkmeshes(tab, &style);
    Ok(tab)
}
