//! The places of the character controls in the inspector, the toolbar and the hierarchy.

use maquette_scene::Workspace;
use maquette_ui::{PushButton, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    modes::arrange::ArrangeMode,
    panels::{Region, passes_filter},
    registry::Registry,
    tab::Tab,
    widgets::{
        controls::{action_button, named_icon_well, switches_ui, well},
        menus::submenu_ui,
    },
};

use crate::panels::{clips::clips_ui, family_ui, poses_ui};

/// The most nodes of a selected subtree that are searched for a joint.
const MOST_SEARCHED: usize = 64;

/// Registers the sections for characters.
pub fn register(registry: &mut Registry) {
    registry.section(Region::Inspector, 76, |ui, bench, tab, out| {
        if (tab.tooling.is_character() || holds_joints(tab))
            && tab.tooling.mode.is::<ArrangeMode>()
            && passes_filter(bench, tab, "poses")
        {
            poses_ui(ui, bench, tab, out);
        }
    });
    registry.section(Region::NodeFoot, 60, |ui, _, tab, out| {
        if tab.tooling.is_character() {
            family_ui(ui, tab, out);
        }
    });
    registry.section(Region::UnderViewport, 50, clips_ui);
    registry.section(Region::Tools, 50, |ui, bench, tab, out| {
        if tab.tooling.mode.is::<ArrangeMode>() && tab.tooling.is_character() {
            character_ui(ui, bench, out);
        }
    });
    registry.section(Region::AfterSnapping, 50, |ui, bench, tab, out| {
        if tab.node_index().has_joints() || tab.document().workspace() == Workspace::Character {
            let action = bench.registry.named("view.character_editor");
            action_button(
                ui,
                bench,
                action,
                PushButton::new(action.title).icon(action.icon).flat(),
                out,
            );
        }
    });
    registry.section(Region::HierarchyFilter, 50, |ui, bench, tab, out| {
        if tab.tooling.is_character() {
            well(ui, "views", |ui| {
                for (name, title) in [
                    ("character.list_joints", "Joints"),
                    ("character.list_parts", "Mesh Parts"),
                ] {
                    action_button(
                        ui,
                        bench,
                        bench.registry.named(name),
                        PushButton::new(title).flat().small(),
                        out,
                    );
                }
            });
        }
    });
    registry.section(Region::SelectionMenu, 40, |ui, bench, tab, out| {
        if tab.node_index().has_joints() {
            submenu_ui(ui, bench, bench.registry.submenu("Joint"), out);
        }
    });
}

fn character_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let names = [
        "character.mirror",
        "character.remove_joint",
        "character.reset_pose",
        "character.set_rest_pose",
    ];
    named_icon_well(ui, bench, "rig", &names, out);
    well(ui, "what moves", |ui| {
        for (name, title) in [
            ("character.edit_pose", "Pose"),
            ("character.edit_rest", "Rest"),
        ] {
            action_button(
                ui,
                bench,
                bench.registry.named(name),
                PushButton::new(title).flat(),
                out,
            );
        }
    });
    switches_ui(
        ui,
        bench,
        &["character.toggle_joints", "character.toggle_limits"],
        out,
    );
}

fn holds_joints(tab: &Tab) -> bool {
    let under = (tab.only_selected().into_iter()).flat_map(|top| tab.graph().subtree(top));
    (under.take(MOST_SEARCHED)).any(|slot| tab.graph()[slot].node.joint().is_some())
}
