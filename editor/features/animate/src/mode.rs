//! Animate mode, in which the document stands as its clip has it at the playhead.

use maquette_draw::Icon;
use maquette_feature_rig::{ChooseClip, Posing, SeekClip, StopClip, ToggleClip};
use maquette_scene::{Address, Transaction, Workspace};
use maquette_ui::{PushButton, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::{
        clipboard::{CopyNodes, CutNodes, Paste},
        history::Undo,
        select::SelectAll,
        steps::Sequence,
    },
    docking::show_panel,
    edits::structure::{Delete, Duplicate},
    error::{Reason, require},
    mode::{Mode, ModeInfo, selection_status},
    states::States,
    tab::Tab,
    tool::{Tool, View},
    tooling::Tooling,
    tools::{
        marquee::BoxSelect, rotate::RotateTool, scale::ScaleTool, select::SelectTool,
        translate::MoveTool,
    },
    widgets::{
        controls::{action_button, named_icon_well, tools_well, well},
        menus::{entries_ui, item_ui},
    },
};

use crate::{
    clips::EditClip,
    keying::UndoUnkeyed,
    keys::{CopyKeys, DeleteKeys, DuplicateKeys, PasteKeys, SelectAllKeys},
    state::{AnimateState, current, frame_rate, state},
    timeline::view::PANEL,
    transport::{GoTo, Play, Step},
};

const TOOLS: [&dyn Tool; 5] = [&SelectTool, &MoveTool, &RotateTool, &ScaleTool, &BoxSelect];

pub struct AnimateMode;

impl Mode for AnimateMode {
    fn info(&self) -> ModeInfo {
        ModeInfo {
            name: "mode.animate",
            title: "Animate",
            menu_title: "Animate Mode",
            icon: Icon::Film,
            introduction_key: "animate",
            introduction: "Click a frame on the timeline, then move or turn something to make a key. F5 plays the clip.",
        }
    }

    fn tool(&self, _: &Tooling) -> &'static dyn Tool {
        &Posing
    }

    fn tools(&self, _: &Tab) -> Vec<&'static dyn Tool> {
        TOOLS.into()
    }

    fn is_offered_in(&self, workspace: Workspace) -> bool {
        workspace != Workspace::TileMap
    }

    fn available(&self, tab: &Tab) -> Result<(), Reason> {
        require(
            self.is_offered_in(tab.tooling.workspace),
            "Props, characters and levels can be animated",
        )
    }

    fn has_gizmos(&self) -> bool {
        true
    }

    fn poses(&self) -> bool {
        true
    }

    fn pose(&self, states: &States, tx: &mut Transaction) {
        let state = states.get::<AnimateState>();
        if let Some(current) = state.current(tx) {
            tx.play_all(&[(Address::root(), current.clip)], state.time);
        }
        state.unkeyed.apply(tx);
    }

    fn entered(&self, bench: &mut Workbench) {
        show_panel(bench, PANEL);
    }

    /// The commands that act on nodes elsewhere act on keys here, so that no slip of the hand deletes a joint.
    fn meaning(&self, command: &AnyCommand, tab: &Tab) -> Option<AnyCommand> {
        let duration = || current(tab).map_or(0.0, |current| current.clip.duration());
        if let Some(ChooseClip(name)) = command.downcast() {
            return Some(Sequence(vec![EditClip(name.clone()).into(), Play.into()]).into());
        }
        Some(match command.downcast() {
            Some(&SeekClip(share)) => GoTo(share * duration()).into(),
            _ if command.is::<ToggleClip>() => Play.into(),
            _ if command.is::<StopClip>() => Step::Start.into(),
            _ if command.is::<Delete>() => DeleteKeys.into(),
            _ if command.is::<CopyNodes>() => CopyKeys { cuts: false }.into(),
            _ if command.is::<CutNodes>() => CopyKeys { cuts: true }.into(),
            _ if command.is::<Paste>() => PasteKeys.into(),
            _ if command.is::<Duplicate>() => DuplicateKeys.into(),
            _ if command.is::<SelectAll>() => SelectAllKeys.into(),
            _ if command.is::<Undo>() && state(tab).unkeyed.is_latest_in(tab) => UndoUnkeyed.into(),
            _ => return None,
        })
    }

    fn toolbar_ui(&self, ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
        let registry = bench.registry;
        tools_well(ui, bench, &TOOLS, out);
        well(ui, "keying", |ui| {
            for (name, title) in [("clip.key", "Key"), ("clip.toggle_auto_key", "Auto")] {
                let action = registry.named(name);
                action_button(
                    ui,
                    bench,
                    action,
                    PushButton::new(title).icon(action.icon).flat(),
                    out,
                );
            }
        });
        if tab.node_index().has_joints() {
            named_icon_well(
                ui,
                bench,
                "rig",
                &["clip.toggle_pin", "skin.bind", "skin.toggle_brush"],
                out,
            );
        }
    }

    fn menu_ui(&self, ui: &mut Ui, bench: &Workbench, _: &Tab, out: &mut Vec<AnyCommand>) {
        item_ui(ui, bench, bench.registry.named("clip.key"), out);
        ui.separator();
        entries_ui(ui, bench, bench.registry.submenu("Animate"), out);
    }

    fn status(&self, view: &View) -> Vec<String> {
        let (tab, state) = (view.tab, state(view.tab));
        let keying = match (state.keys_automatically, state.unkeyed.is_empty()) {
            (_, false) => "Not keyed yet: press K",
            (true, true) => "Keys automatically",
            (false, true) => "Keys with K",
        };
        let frame = format!("Frame {:.0}", state.time * frame_rate(tab));
        vec![
            self.info().title.to_owned(),
            selection_status(tab),
            frame,
            keying.to_owned(),
        ]
    }
}
