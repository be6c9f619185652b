//! Tiles, entities, playing and solving.

#[path = "../../../../../tests/harness.rs"]
mod harness;
mod maps;
mod painting;
mod playing;
mod rearranging;
mod seams;

use std::sync::LazyLock;

use glam::{IVec2, Vec3};
use maquette_scene::{PieceGrid, Tile, Value};
use maquette_ui::Button;
use maquette_workbench::registry::Registry;

use crate::harness::Harness;

/// An editor with only the features that these tests need.
fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        maquette_shell::register(&mut registry);
        maquette_feature_props::register(&mut registry);
        maquette_feature_puzzle::register(&mut registry);
        registry
    });
    &REGISTRY
}

/// The indices of some of our own tiles.
const FLOOR: u32 = 0;
const WALL: u32 = 3;
const WEAK_WALL: u32 = 7;

fn at([x, y]: [i32; 2]) -> Vec3 {
    PieceGrid::USUAL.middle_of(IVec2::new(x, y))
}

impl Harness {
    /// The puzzle being played.
    fn world(&self) -> Option<&maquette_puzzle::World> {
        Some(maquette_feature_puzzle::current_play(self.editor.tab()?)?.world())
    }

    fn puzzle() -> Self {
        let mut app = Self::new();
        app.click_all(&["File", "New Empty Puzzle"]);
        app
    }

    fn take_tile(&mut self, index: u32) {
        self.click(&format!("Palette tile {index}"));
    }

    fn dab(&mut self, cell: [i32; 2]) {
        self.click_at(Button::Left, at(cell));
    }

    fn sweep(&mut self, from: [i32; 2], to: [i32; 2]) {
        self.drag_between(at(from), at(to));
    }

    fn place(&mut self, entity: &str, cells: &[[i32; 2]]) {
        self.click(&format!("Place {entity}"));
        cells.iter().for_each(|&cell| self.dab(cell));
    }

    fn tile(&self, layer: &str, cell: [i32; 2]) -> Option<Tile> {
        self.node(layer).node.tiles().unwrap().get(cell.into())
    }

    /// The box around a layer's tiles, a row to a word: each tile's index as one digit, or `.`.
    fn sketch(&self, layer: &str) -> String {
        let tiles = self.node(layer).node.tiles().unwrap();
        let Some([low, high]) = tiles.extent() else {
            return String::new();
        };
        let symbol = |x, y| {
            tiles
                .get(IVec2::new(x, y))
                .map_or('.', |tile| char::from_digit(tile.index, 10).unwrap_or('~'))
        };
        Vec::from_iter(
            (low.y..=high.y).map(|y| String::from_iter((low.x..=high.x).map(|x| symbol(x, y)))),
        )
        .join(" ")
    }

    fn cell(&self, name: &str) -> [i32; 2] {
        PieceGrid::USUAL.cell_at(self.position(name)).into()
    }

    fn field(&self, name: &str, key: &str) -> Value {
        let node = &self.node(name).node;
        node.class().unwrap().value(node, key).unwrap()
    }

    fn wire(&mut self, from: &str, to: [i32; 2]) {
        let port = self.hover(from).unwrap();
        let target = self.pixel(at(to));
        self.drag(Button::Left, port, target);
    }
}

#[test]
fn the_test_level_is_built_from_nothing_and_played_to_the_stairs() {
    let mut app = Harness::puzzle();
    let empty = app.document_text();
    assert_eq!(app.tree(), "Floor Walls Water Entities");

    app.keys("R");
    app.hold("Shift").unwrap();
    app.sweep([0, 0], [9, 9]);
    app.hold("").unwrap();
    app.take_tile(FLOOR);
    app.keys("F");
    app.dab([4, 4]);
    app.click("Water brush");
    app.keys("L");
    app.sweep([3, 5], [5, 5]);
    app.place("Player", &[[2, 2]]);
    app.place("Box", &[[3, 2], [4, 2]]);
    app.place("Heavy Box", &[[2, 5]]);
    app.place("Fruit (Apple)", &[[2, 7], [3, 7]]);
    app.place("Key (Red)", &[[7, 6]]);
    app.place("Door (Red)", &[[6, 8]]);
    app.place("Door (Blue)", &[[6, 2], [7, 8]]);
    assert!(app.shows("there is no blue key") && app.shows("no stairs"));
    app.place("Pressure Plate (Blue)", &[[6, 3]]);
    app.wire("Pressure Plate handle", [6, 2]);
    app.wire("Door 3 handle", [6, 3]);
    app.place("Stairs (Down)", &[[8, 2]]);
    assert!(app.shows("lead nowhere"));
    app.fill("To level", "sample:cellar");
    app.fill("At spawn", "entrance");
    assert!(app.shows("No problems found"));
    let (built, camera) = (
        app.document_text(),
        *app.editor.viewpoint().unwrap().camera(),
    );

    app.keys("F5");
    let moves = "RDDLLDRRDRDLLLRRRRRRRULULDDUUUUUR"
        .chars()
        .map(|letter| ["W", "S", "A", "D"]["UDLR".find(letter).unwrap()]);
    app.keys(&Vec::from_iter(moves).join(" "));
    let grid = "########## #........# #...BBDP># #.....p..# #........# #..=~~...# #........# #........# #...../D.# ##########";
    assert_eq!(
        app.world()
            .unwrap()
            .to_grid()
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
        grid
    );
    assert!(app.shows("Heavy Box filled the water") && app.shows("Door was unlocked at 6, 8"));
    app.keys("Right");
    assert_eq!(app.world().unwrap().player_cell(), IVec2::new(2, 1));
    assert!(app.shows("Cellar"));

    app.keys("Esc");
    assert_eq!(
        (
            app.document_text(),
            *app.editor.viewpoint().unwrap().camera()
        ),
        (built, camera)
    );
    while app.run("edit.undo", "").is_ok() {}
    assert_eq!(app.document_text(), empty);
}
