//! What walkmeshes add to the menus and to scripts.

use maquette_workbench::{
    menus::{Entry, Place},
    registry::Registry,
};

use crate::{
    cache::OVERLAYS,
    commands::{
        editing::OpenMergeMenu,
        links::{AddLinks, FindLinks},
        making::{FinalizeTransitions, GenerateWalkmesh, WalkmeshFromMesh},
        selecting::{SelectKind, SelectLinked, SelectSameMaterial},
        tools::UseWalkmeshTool,
    },
    following::ToggleFollowing,
    operations::Operation,
    preview::commands::{ToggleFirstPerson, ToggleWalk, WalkTo},
};

pub fn register(registry: &mut Registry) {
    let merges = Operation::merges().map(Entry::from).into_iter();
    let merge_menu = Entry::submenu(
        "Merge",
        merges.chain([Entry::Separator, Entry::of::<OpenMergeMenu>()]),
    );
    registry.insert(
        Place::EndOf("Level"),
        [
            Entry::Separator,
            Entry::of::<GenerateWalkmesh>(),
            Entry::of::<ToggleFollowing>(),
            Entry::of::<WalkmeshFromMesh>(),
            Entry::of::<FindLinks>(),
            Entry::of::<FinalizeTransitions>(),
            Entry::submenu(
                "Walkmesh Tools",
                [
                    Entry::of::<SelectKind>(),
                    Entry::Separator,
                    Entry::of::<UseWalkmeshTool>(),
                ],
            ),
            Entry::submenu(
                "Edit Walkmesh",
                [
                    Entry::of::<SelectLinked>(),
                    Entry::of::<SelectSameMaterial>(),
                    Entry::Separator,
                    merge_menu,
                    Entry::of::<Operation>(),
                ],
            ),
            Entry::Separator,
            Entry::of::<ToggleWalk>(),
            Entry::of::<ToggleFirstPerson>(),
        ],
    );
    registry.insert(Place::EndOf("Overlays"), [Entry::Separator]);
    registry.overlays(Place::EndOf("Overlays"), &OVERLAYS);
    registry.script_command::<WalkTo>();
    registry.script_command::<AddLinks>();
}
