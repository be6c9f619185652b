//! The editor's Animate mode. It owns the timeline, keying, pins, and the binding and painting of skins.
//!
//! The mode shows a posed copy of the document, so moving the playhead changes nothing. The usual tools act on
//! that copy, and `keying` turns what they do into keys.
//!
//! Invariant: it knows the workbench and the rig feature, but neither the shell nor any game.

mod clips;
mod edit;
mod inspector;
mod keying;
mod keys;
mod mode;
mod overlays;
mod pins;
mod sheet;
mod skin;
mod state;
mod timeline;
mod transport;

use maquette_draw::Icon;
use maquette_workbench::{
    menus::{Entry, Place},
    panels::{PanelInfo, Region},
    registry::Registry,
};

use self::{mode::AnimateMode, state::AnimateState};

/// Registers everything that animation adds to the editor.
pub fn register(registry: &mut Registry) {
    registry.scope_menu("Animate", |tab| {
        tab.is_some_and(|tab| tab.tooling.mode.poses())
    });
    registry.tab_state::<AnimateState>();
    registry.app_state::<edit::Clipboard>();
    registry.app_state::<timeline::Pointer>();
    registry.mode(&AnimateMode);
    registry.edit_hook(&keying::Keying);
    registry.tab_hook(&keying::Keying);
    registry.app_hook(&transport::Playback);
    registry.app_hook(&timeline::Timeline);
    registry.app_hook(&overlays::Ghosts);
    registry.tab_state::<overlays::ShownGhosts>();
    registry.canvas(&timeline::Timeline);
    registry.viewport_hook(&pins::Pins);
    registry.viewport_hook(&skin::WeightBrush);
    registry.viewport_hook(&overlays::MotionPaths);
    registry.section(Region::InspectorHead, 60, inspector::brush_ui);
    registry.section(Region::Inspector, 10, inspector::keys_ui);
    registry.section(Region::Inspector, 8, inspector::channels_ui);
    registry.section(Region::Inspector, 62, inspector::clip_ui);
    registry.panel(PanelInfo {
        panel: timeline::view::PANEL,
        title: "Timeline",
        suits: |_, tab| tab.tooling.mode.is::<AnimateMode>(),
        declare: timeline::panel_ui,
        command: "view.timeline",
        menu_title: "Timeline",
        icon: Icon::Film,
        keys: "",
    });
    register_commands(registry);
    registry.tour(include_str!("../tours/animating.ron"));
}

fn register_commands(registry: &mut Registry) {
    let clip = [
        Entry::of::<clips::CreateClip>(),
        Entry::of::<clips::DuplicateClip>(),
        Entry::of::<clips::DeleteClip>(),
        Entry::Separator,
        Entry::of::<clips::TrimClip>(),
        Entry::of::<clips::AddEvent>(),
        Entry::of::<clips::ToggleLooping>(),
        Entry::Separator,
        Entry::of::<clips::CopyClip>(),
        Entry::of::<clips::PasteClip>(),
        Entry::of::<sheet::ExportSheet>(),
    ];
    let keys = [
        Entry::of::<keying::KeySelection>(),
        Entry::of::<keying::ToggleAutoKey>(),
        Entry::Separator,
        Entry::of::<keys::CopyKeys>(),
        Entry::of::<keys::PasteKeys>(),
        Entry::of::<keys::DuplicateKeys>(),
        Entry::of::<keys::DeleteKeys>(),
        Entry::Separator,
        Entry::of::<keys::MirrorKeys>(),
        Entry::of::<keys::ScaleKeys>(),
        Entry::Separator,
        Entry::of::<keys::SetEasing>(),
    ];
    let playhead = [
        Entry::of::<transport::Play>(),
        Entry::of::<transport::ToggleRepeat>(),
        Entry::of::<transport::Step>(),
    ];
    let menu = [
        Entry::submenu("Clip", clip),
        Entry::submenu("Keys", keys),
        Entry::submenu("Playhead", playhead),
        Entry::Separator,
        Entry::of::<pins::TogglePins>(),
        Entry::of::<pins::PlantPins>(),
        Entry::Separator,
        Entry::of::<skin::BindSkin>(),
        Entry::of::<skin::UnbindSkin>(),
        Entry::of::<skin::ToggleBrush>(),
        Entry::Separator,
        Entry::of::<timeline::ShowCurves>(),
        Entry::of::<timeline::FitTimeline>(),
    ];
    registry.insert(Place::Before("Mode"), [Entry::submenu("Animate", menu)]);
    registry.overlays(
        Place::EndOf("Animate"),
        &[overlays::ONION_SKINS, overlays::MOTION_PATHS],
    );
    registry.script_command::<transport::GoTo>();
    registry.script_command::<clips::EditClip>();
    registry.script_command::<clips::RenameClip>();
    registry.script_command::<clips::SetFrameRate>();
    registry.script_command::<keys::SelectKeysWithin>();
    registry.script_command::<keys::MoveKeys>();
}
