//! What puzzles add to the menus and to scripts.

use maquette_scene::Workspace;
use maquette_workbench::{
    menus::{Entry, Place},
    registry::Registry,
};

use crate::{
    animation::PlayTileAnimations,
    colliders::COLLIDERS,
    commands::{
        cells::{FlipTiles, LiftCells, ToggleAllLayers},
        levels::{GoToLevel, NewPuzzle, StepLevel},
        paint::{AddTileLayer, AddTileSet, UseLayoutTool},
    },
    edits::cell_size::SetCellSize,
    preview::commands::{
        PlayNextLevel, Restart, ShowSolution, Solve, TakeSteps, TogglePlay, UndoStep,
    },
};

pub fn register(registry: &mut Registry) {
    registry.command::<NewPuzzle>(Place::Before("file.new_character"));
    registry.insert(
        Place::Before("add.instance"),
        [Entry::of::<AddTileLayer>(), Entry::of::<AddTileSet>()],
    );
    registry.insert(
        Place::Before("Mode"),
        [Entry::submenu(
            "Puzzle",
            [
                Entry::of::<TogglePlay>(),
                Entry::of::<UndoStep>(),
                Entry::of::<Restart>(),
                Entry::of::<PlayNextLevel>(),
                Entry::Separator,
                Entry::of::<Solve>(),
                Entry::of::<ShowSolution>(),
                Entry::Separator,
                Entry::of::<StepLevel>(),
                Entry::Separator,
                Entry::of::<PlayTileAnimations>(),
                Entry::submenu("Layout Tools", [Entry::of::<UseLayoutTool>()]),
                Entry::submenu(
                    "Cells",
                    [
                        Entry::of::<FlipTiles>(),
                        Entry::of::<LiftCells>(),
                        Entry::of::<ToggleAllLayers>(),
                    ],
                ),
            ],
        )],
    );
    registry.overlays(Place::EndOf("Overlays"), &[COLLIDERS]);
    registry.script_command::<GoToLevel>();
    registry.scope_menu("Puzzle", |tab| {
        tab.is_some_and(|tab| {
            let index = tab.node_index();
            tab.tooling.workspace == Workspace::TileMap
                || index.layers().chain(index.entities()).next().is_some()
        })
    });
    registry.script_command::<TakeSteps>();
    registry.script_command::<SetCellSize>();
}
