//! Editing in VR, with the window as a mirror.
//!
//! The active pane's camera follows the head, and the trigger is that pane's left button, so tools
//! work as they do with a mouse. A grab makes the ordinary move, rotate and scale edits, and the
//! wrist shows the ordinary panels.
//!
//! Invariant: nothing here names OpenXR. A [`Headset`](maquette_xr::Headset) gives plain poses.

mod entering;
mod grab;
mod hands;
mod immersion;
mod laser;
mod picture;
mod posture;
mod stage;
mod teleport;
mod visit;
mod wrist;

use maquette_workbench::{
    menus::{Entry, Place},
    registry::Registry,
};

pub use self::entering::{EnterSyntheticVr, wrist_widgets};

/// Registers the commands, the settings and the hook of VR.
pub fn register(registry: &mut Registry) {
    registry.app_state::<entering::Vr>();
    registry.app_state::<posture::Posture>();
    registry.app_hook(&entering::VrHook);
    registry.settings::<posture::VrSettings>("VR", posture::settings_ui);
    let entries = [
        Entry::of::<entering::ToggleVr>(),
        Entry::of::<posture::ToggleModel>(),
    ];
    registry.insert(
        Place::Before("view.toggle_grid"),
        [Entry::submenu("VR", entries)],
    );
}
