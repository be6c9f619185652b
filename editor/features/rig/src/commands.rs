//! Entering and leaving the Character workspace.

use maquette_draw::Icon;
use maquette_scene::Workspace;
use maquette_workbench::{
    Workbench,
    commands::{
        Reason, ViewCommand,
        feature::{CommandInfo, FeatureCommand, NamedCommand},
        tooling::enter_mode,
        view::run_view_command,
    },
    menus::Place,
    modes::arrange::ArrangeMode,
    tab::Tab,
};
use serde::{Deserialize, Serialize};

/// Where View > Character Editor leads: to this tab if it has a rig, or else to an open character.
pub fn character_tab(bench: &Workbench) -> Result<&Tab, Reason> {
    let is_character = |tab: &&Tab| tab.document().workspace() == Workspace::Character;
    let here = bench.tab().filter(|tab| {
        tab.node_index().has_joints() || tab.tooling.is_character() || is_character(tab)
    });
    here.or(bench.tabs.iter().rfind(is_character))
        .ok_or("There are no joints here (Add > Joint makes one), and no character is open")
}

/// Enters the Character workspace, or goes back to the document's own.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ToggleCharacterEditor;

impl NamedCommand for ToggleCharacterEditor {
    const INFO: CommandInfo = CommandInfo {
        name: "view.character_editor",
        title: "Character Editor",
        icon: Some(Icon::Bone),
        keys: "Shift+C",
        place: Place::Before("Panels"),
        argument: None,
    };
}

impl FeatureCommand for ToggleCharacterEditor {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        bench.require_tab().and(character_tab(bench)).map(drop)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.tooling.is_character())
    }

    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        let id = character_tab(bench)?.id;
        let enters = bench.active != Some(id) || !character_tab(bench)?.tooling.is_character();
        bench.activate(Some(id));
        enter_mode(bench, &ArrangeMode)?;
        let tab = bench.active_tab()?;
        let own = Some(tab.document().workspace()).filter(|&own| own != Workspace::Character);
        tab.show_as(if enters {
            Workspace::Character
        } else {
            own.unwrap_or(Workspace::Level)
        });
        // In a level, the rig may be small and far away.
        if enters && own.is_some() && !tab.selection().is_empty() {
            run_view_command(bench, ViewCommand::FrameSelection);
        }
        Ok(())
    }
}
