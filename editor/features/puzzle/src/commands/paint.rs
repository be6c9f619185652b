//! Choosing what to paint with, and where.

use std::{path::PathBuf, sync::Arc};

use glam::UVec2;
use maquette_draw::Icon;
use maquette_puzzle::{
    Terrain,
    documents::{level_of, terrain_of},
};
use maquette_scene::{Address, ResourceId, Selection, Tile};
use maquette_workbench::{
    Workbench,
    command::{Command, Recording},
    commands::modes::enter_mode,
    error::{CommandResult, Reason},
    files::{
        dialog::FileDialog,
        paths::PICTURES,
        work::{bring_in, read_picture},
    },
    menus::{Action, NamedCommand, ScriptInfo},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use super::in_layout_mode;
use crate::{
    edits::TileEdit,
    lifting::LiftedCells,
    mode::TileMode,
    stamp::Stamp,
    state::{Layer, LayoutTool, Paint, TileModeState, active_layer, active_level, tile_layers},
};

/// The layers of a new puzzle, and what belongs on each.
const USUAL_LAYERS: [(&str, &[Terrain]); 3] = [
    ("Floor", &[Terrain::Floor]),
    ("Walls", &[Terrain::StrongWall, Terrain::WeakWall]),
    ("Water", &[Terrain::Water]),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UseLayoutTool(pub LayoutTool);

impl NamedCommand for UseLayoutTool {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("layout.brush", "Brush", Self(LayoutTool::Brush)).icon(Icon::Paintbrush).keys("B"),
            Action::new("layout.line", "Draw Line", Self(LayoutTool::Line)).icon(Icon::Slash).keys("L"),
            Action::new("layout.rectangle", "Draw Rectangle", Self(LayoutTool::Rectangle)).icon(Icon::RectangleHorizontal).keys("R"),
            Action::new("layout.fill", "Flood Fill", Self(LayoutTool::Fill)).icon(Icon::PaintBucket).keys("F"),
            Action::new("layout.erase", "Eraser", Self(LayoutTool::Erase)).icon(Icon::Eraser).keys("E"),
            Action::new("layout.pick", "Picker", Self(LayoutTool::Pick)).icon(Icon::Pipette).keys("I"),
            Action::new("layout.select", "Select Cells", Self(LayoutTool::Select)).icon(Icon::SquareDashed).keys("M"),
        ]
    }
}

impl Command for UseLayoutTool {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_layout_mode(bench)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        let tab = bench.tab()?;
        Some(tab.tooling.mode.is::<TileMode>() && tab.state::<TileModeState>().tool == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.state_mut::<TileModeState>().tool = self.0;
        Ok(())
    }

    fn key_rank(&self) -> i8 {
        1
    }

    fn recording(&self) -> Recording {
        Recording::State
    }
}

/// Chooses what to paint with, and switches to a tool that paints.
#[derive(Clone, Debug, PartialEq)]
pub struct ChoosePaint(pub Paint);

impl Command for ChoosePaint {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        enter_mode(bench, &TileMode)?;
        choose_paint(bench.active_tab()?, self.0.clone());
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChooseLayer(pub Address);

impl Command for ChooseLayer {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        tab.state_mut::<LiftedCells>().floating = None;
        choose_layer(tab, self.0.clone());
        take_up_own_set(tab);
        Ok(())
    }
}

/// Adds a tile layer in front of the chosen one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddTileLayer;

impl NamedCommand for AddTileLayer {
    fn actions() -> Vec<Action> {
        vec![Action::new("add.tile_layer", "Tile Layer", Self).icon(Icon::Grid3x3)]
    }
}

impl Command for AddTileLayer {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        enter_mode(bench, &TileMode)?;
        let behind =
            active_layer(bench.require_tab()?).and_then(|layer| layer.placed.address.own());
        bench.try_run(TileEdit::AddLayer(behind))
    }

    fn key_rank(&self) -> i8 {
        1
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AddTileSet(pub Option<PathBuf>);

impl NamedCommand for AddTileSet {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "add.tile_set_from",
        example: r#""sheet.png""#,
        summary: "Adds a tile set from a picture.",
    });

    fn actions() -> Vec<Action> {
        vec![Action::new("add.tile_set", "Tile Set…", Self(None)).icon(Icon::LayoutGrid)]
    }
}

impl Command for AddTileSet {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog = FileDialog::reading("Choose a Sheet of Tiles", "Choose", PICTURES);
        let Some(path) = dialog.path(bench, &self.0, Self)? else {
            return Ok(());
        };
        let tab = bench.require_tab()?;
        let usual = UVec2::splat(tab.document().piece_grid().side);
        let size = active_layer(tab).map_or(usual, |layer| layer.tiles.cell);
        bring_in(bench, path, read_picture, move |_, sheet| {
            TileEdit::AddSet(sheet, size)
        });
        Ok(())
    }
}

/// Shows a tile set in the palette.
#[derive(Clone, Debug, PartialEq)]
pub struct ShowTileSet(pub ResourceId);

impl Command for ShowTileSet {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_layout_mode(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.state_mut::<TileModeState>().set = Some(self.0);
        Ok(())
    }
}

/// Chooses the first tile to paint with, which is a wall if the tile set has one.
pub fn choose_first_paint(tab: &mut Tab) {
    let sets = tab.document().tile_sets();
    let own = tile_layers(tab, active_level(tab))
        .into_iter()
        .find_map(|layer| own_set(tab, layer));
    if let Some(set) = own.or(sets.first().map(|&(id, _)| id)) {
        choose_first_of(tab, set);
    }
}

/// The one set that a layer takes, if it takes only one.
fn own_set(tab: &Tab, layer: Layer) -> Option<ResourceId> {
    let name = layer.only_set()?;
    tab.document()
        .tile_sets()
        .into_iter()
        .find(|(_, set)| set.name == name)
        .map(|(id, _)| id)
}

/// Exchanges the tiles in hand for one that the chosen layer takes, if it does not take those.
pub fn take_up_own_set(tab: &mut Tab) {
    let Some(set) = active_layer(tab).and_then(|layer| own_set(tab, layer)) else {
        return;
    };
    let state = tab.state_mut::<TileModeState>();
    state.set = Some(set);
    if matches!(&state.paint, Paint::Stamp(stamp) if stamp.first().is_some_and(|tile| tile.set != set))
    {
        let tool = state.tool;
        choose_first_of(tab, set);
        tab.state_mut::<TileModeState>().tool = tool;
    }
}

fn choose_first_of(tab: &mut Tab, set: ResourceId) {
    let root = Address::root();
    let tiles = tab
        .document()
        .atlas(&root, set)
        .into_iter()
        .flat_map(|atlas| atlas.indices())
        .map(|index| Tile::new(set, index));
    let first = tiles
        .min_by_key(|&tile| terrain_of(tab.document(), &root, tile) != Some(Terrain::StrongWall));
    first
        .into_iter()
        .for_each(|tile| choose_paint(tab, Paint::Stamp(Arc::new(Stamp::of(tile)))));
}

/// Chooses what to paint with. Among a new puzzle's layers, it also chooses the one that the tile
/// belongs on.
fn choose_paint(tab: &mut Tab, paint: Paint) {
    let tile = match &paint {
        Paint::Stamp(stamp) => stamp.first(),
        Paint::Wang(brush) => brush
            .terrain(tab.document())
            .and_then(|terrain| terrain.plain_tile(brush.colour))
            .map(|index| Tile::new(brush.set, index)),
        Paint::Entity(..) | Paint::Nothing => None,
    };
    let terrain = tile.and_then(|tile| terrain_of(tab.document(), &Address::root(), tile));
    let is_on_usual_layer = active_layer(tab).is_some_and(|layer| {
        USUAL_LAYERS
            .iter()
            .any(|(name, _)| *name == layer.placed.node.name)
    });
    let usual = USUAL_LAYERS.iter().find(|(_, belong)| {
        is_on_usual_layer && terrain.is_some_and(|terrain| belong.contains(&terrain))
    });
    let layer = usual.and_then(|(name, _)| {
        tile_layers(tab, active_level(tab))
            .into_iter()
            .find(|layer| layer.placed.node.name == *name)
    });
    // A layer that takes only another set gives way to one that takes this one.
    let set = tile.map(|tile| tile.set);
    let is_refused = set.is_some()
        && active_layer(tab)
            .and_then(|layer| own_set(tab, layer))
            .is_some_and(|own| Some(own) != set);
    let taker = || {
        tile_layers(tab, active_level(tab))
            .into_iter()
            .find(|&layer| own_set(tab, layer) == set)
    };
    let layer = if is_refused { taker() } else { layer };
    if let Some(layer) = layer.map(|layer| layer.placed.address.clone()) {
        choose_layer(tab, layer);
    }
    if tile.is_some()
        && tab
            .only_selected()
            .is_some_and(|slot| tab.graph()[slot].node.class().is_some())
    {
        tab.select(Selection::default());
    }
    let is_entity = matches!(paint, Paint::Entity(..));
    let state = tab.state_mut::<TileModeState>();
    if !state.tool.paints() || is_entity && !matches!(state.paint, Paint::Entity(..)) {
        state.tool = LayoutTool::Brush;
    }
    (state.paint, state.set) = (paint, tile.map(|tile| tile.set).or(state.set));
}

/// Chooses the layer to paint on. A selected layer, or a selection in another level, would overrule
/// that, so it is dropped.
fn choose_layer(tab: &mut Tab, layer: Address) {
    let graph = tab.graph();
    let level = graph.find(&layer).map(|slot| level_of(graph, slot));
    let selected = tab
        .selection()
        .active()
        .and_then(|active| graph.find(active));
    if selected.is_some_and(|slot| {
        graph[slot].node.tiles().is_some() || Some(level_of(graph, slot)) != level
    }) {
        tab.select(Selection::default());
    }
    tab.state_mut::<TileModeState>().layer = Some(layer);
}
