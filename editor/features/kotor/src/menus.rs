//! What KotOR adds to the menus and to scripts.

use maquette_draw::Icon;
use maquette_workbench::{
    commands::settings::ShowSettings,
    menus::{Action, Entry, Place},
    registry::Registry,
};

use crate::{
    building::{Build, BuildAs},
    commands::{
        making::{NewModule, NewResourceOf, OpenShared},
        patches::{ExportPatch, InstallPatch, UninstallPatch},
        paths::{GeneratePaths, LinkPaths, TogglePaths},
        resources::AddResource,
        rooms::{LoadRooms, ToggleCollision},
    },
};

pub fn register(registry: &mut Registry) {
    let launch = Action::new("kotor.launch", "Build & Launch", Build { launches: true });
    let settings = Action::new(
        "kotor.settings",
        "KotOR Settings…",
        ShowSettings("KotOR".to_owned()),
    );
    registry.insert(
        Place::EndOf("Level"),
        [
            Entry::Separator,
            Entry::submenu(
                "KotOR",
                [
                    Entry::of::<Build>(),
                    Entry::of::<BuildAs>(),
                    launch.icon(Icon::Rocket).keys("Ctrl+Shift+B").into(),
                    Entry::Separator,
                    Entry::of::<ExportPatch>(),
                    Entry::of::<InstallPatch>(),
                    Entry::of::<UninstallPatch>(),
                    Entry::Separator,
                    Entry::of::<NewModule>(),
                    Entry::submenu("New Resource", [Entry::of::<NewResourceOf>()]),
                    Entry::of::<OpenShared>(),
                    Entry::Separator,
                    Entry::of::<TogglePaths>(),
                    Entry::of::<GeneratePaths>(),
                    Entry::of::<LinkPaths>(),
                    Entry::Separator,
                    Entry::of::<LoadRooms>(),
                    Entry::of::<ToggleCollision>(),
                    Entry::of::<AddResource>(),
                    settings.icon(Icon::Settings).into(),
                ],
            ),
        ],
    );
}
