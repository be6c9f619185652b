//! Live sessions: sharing a tab, joining somebody's, seeing what the others do, and talking to them.
//!
//! Invariant: nothing listens, connects or records until the user asks.

mod dialogs;
mod exchange;
mod joining;
mod panel;
mod presence;
mod sharing;
mod state;
mod voice;

use maquette_draw::Icon;
use maquette_workbench::{
    menus::{Entry, Place},
    panels::{PanelInfo, Region},
    registry::Registry,
};

pub use self::state::{participant, shared_folder};

/// Registers the commands, the panel and the hooks of live sessions.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<state::Together>();
    registry.app_state::<state::Pointer>();
    registry.tab_hook(&exchange::ExchangeHooks);
    registry.app_hook(&exchange::ExchangeHooks);
    registry.edit_hook(&exchange::ExchangeHooks);
    registry.app_hook(&presence::PresenceHooks);
    registry.viewport_hook(&presence::PresenceHooks);
    registry.app_hook(&sharing::SharingHook);
    registry.app_hook(&voice::TalkKey);
    registry.settings::<voice::VoiceSettings>("Voice Chat", voice::settings_ui);
    let session = [
        Entry::of::<sharing::Share>(),
        Entry::of::<joining::Join>(),
        Entry::of::<sharing::CopyInvitation>(),
        Entry::Separator,
        Entry::of::<voice::ToggleVoice>(),
        Entry::of::<voice::ToggleMute>(),
        Entry::Separator,
        Entry::of::<joining::Leave>(),
    ];
    registry.insert(
        Place::Before("file.import"),
        [Entry::submenu("Live Session", session)],
    );
    registry.section(Region::TopBar, 0, panel::discs_ui);
    registry.panel(PanelInfo {
        panel: panel::PANEL,
        title: "People",
        suits: |_, tab| state::live(tab).is_some(),
        declare: panel::people_ui,
        command: "view.people",
        menu_title: "People",
        icon: Icon::Users,
        keys: "",
    });
}
