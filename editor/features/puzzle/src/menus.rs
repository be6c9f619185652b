//! What puzzles add to the menus and to scripts.

use maquette_draw::Icon;
use maquette_geom::Flip;
use maquette_puzzle::{Input, documents::levels};
use maquette_workbench::{
    commands::{
        Command, NO_DOCUMENT,
        feature::FeatureCommand,
        scripted::{Scripted, chosen, parse},
    },
    files::{FileCommand, Purpose},
    menus::{Entry, Place, item, submenu},
    registry::Registry,
};

use crate::{
    commands::{LayoutCommand, NewPuzzle},
    preview::PlayCommand,
    purposes::ChooseTileSheet,
    state::LayoutTool,
};

#[rustfmt::skip]
pub fn register(registry: &mut Registry) {
    registry.command::<NewPuzzle>();
    registry.insert(Place::Before("add.instance"), [
        item("add.tile_layer", "Tile Layer", Some(Icon::Grid3x3), "", LayoutCommand::AddLayer),
        item("add.tile_set",   "Tile Set…",  Some(Icon::LayoutGrid), "", FileCommand::Browse(Purpose::Feature(&ChooseTileSheet))),
    ]);
    let play = |name, title, icon, key, command: PlayCommand| item(name, title, Some(icon), key, command);
    let layout = |name, title, icon, key, command: LayoutCommand| item(name, title, icon, key, command);
    let tool = |name, title, icon, key, tool| layout(name, title, Some(icon), key, LayoutCommand::Tool(tool));
    registry.insert(Place::Before("Mode"), [submenu("Puzzle", [
        play("puzzle.toggle_play", "Play or Stop",    Icon::Play,        "F5", PlayCommand::Toggle),
        play("puzzle.undo_step",   "Undo Step",       Icon::Undo2,       "",   PlayCommand::Undo),
        play("puzzle.restart",     "Restart",         Icon::RefreshCw,   "",   PlayCommand::Restart),
        play("puzzle.play_next",   "Play Next Level", Icon::SkipForward, "",   PlayCommand::Next),
        Entry::Separator,
        play("puzzle.solve",         "Solve Level",   Icon::Lightbulb,  "Shift+F5", PlayCommand::Solve),
        play("puzzle.show_solution", "Show Solution", Icon::Footprints, "",         PlayCommand::ShowSolution),
        Entry::Separator,
        layout("puzzle.next_level",     "Next Level",     None, "PageDown", LayoutCommand::StepLevel(1)),
        layout("puzzle.previous_level", "Previous Level", None, "PageUp",   LayoutCommand::StepLevel(-1)),
        Entry::Separator,
        submenu("Layout Tools", [
            tool("layout.brush",     "Brush",        Icon::Paintbrush,          "B", LayoutTool::Brush),
            tool("layout.line",      "Draw Line",    Icon::Slash,               "L", LayoutTool::Line),
            tool("layout.rectangle", "Draw Rectangle", Icon::RectangleHorizontal, "R", LayoutTool::Rectangle),
            tool("layout.fill",      "Flood Fill",   Icon::PaintBucket,         "F", LayoutTool::Fill),
            tool("layout.erase",     "Eraser",       Icon::Eraser,              "E", LayoutTool::Erase),
            tool("layout.pick",      "Picker",       Icon::Pipette,             "I", LayoutTool::Pick),
            tool("layout.select",    "Select Cells", Icon::SquareDashed,        "M", LayoutTool::Select),
        ]),
        submenu("Cells", [
            layout("layout.flip_x", "Flip Tiles Horizontally", Some(Icon::FlipVertical2),   "X", LayoutCommand::Flip(Flip::X)),
            layout("layout.flip_y", "Flip Tiles Vertically",   Some(Icon::FlipHorizontal2), "Y", LayoutCommand::Flip(Flip::Y)),
            layout("layout.turn",   "Turn Tiles Clockwise",    Some(Icon::RotateCw),        "Z", LayoutCommand::Flip(Flip::CLOCKWISE)),
            layout("layout.lift",   "Make a Stamp",            Some(Icon::Stamp),           "",  LayoutCommand::Lift(false)),
            layout("layout.toggle_all_layers", "All Layers",   None,                        "",  LayoutCommand::ToggleAllLayers),
        ]),
    ])]);
    registry.spelling("puzzle.moves", |command| match command.downcast()? {
        &PlayCommand::Input(input) => ron::to_string(&Input::spell(&[input])).ok(),
        _ => None,
    });
    registry.scripted(SCRIPTED);
}

const SCRIPTED: &[Scripted] = &[
    Scripted {
        name: "add.tile_set_from",
        example: r#""sheet.png""#,
        summary: "Adds a tile set from a picture.",
        make: |_, path| chosen(Purpose::Feature(&ChooseTileSheet), path),
    },
    Scripted {
        name: "puzzle.go_to_level",
        example: "3",
        summary: "Goes to a level of a collection, counting from 1.",
        make: |bench, number| {
            let count = levels(bench.tab().ok_or(NO_DOCUMENT)?.graph()).len();
            let index = parse::<usize>(number)?
                .checked_sub(1)
                .filter(|&index| index < count)
                .ok_or(format!("the levels are numbered from 1 to {count}"))?;
            Ok(Command::from(LayoutCommand::Level(index)))
        },
    },
    Scripted {
        name: "puzzle.moves",
        example: r#""RRGDQ""#,
        summary: "Takes these steps in the game being played.",
        make: |bench, moves| {
            PlayCommand::Restart.available(bench)?;
            let inputs =
                Input::parse_all(&parse::<String>(moves)?).map_err(|error| error.to_string())?;
            Ok(Command::All(
                inputs
                    .into_iter()
                    .map(|input| Command::from(PlayCommand::Input(input)))
                    .collect(),
            ))
        },
    },
];
