//! Choosing tools and paint, and what keys do to the selected cells.

use std::sync::Arc;

use glam::IVec2;
use maquette_draw::Icon;
use maquette_geom::Flip;
use maquette_puzzle::{
    Terrain,
    documents::{level_of, levels, template, terrain_of},
};
use maquette_scene::{Address, ResourceId, Selection, Tile, Workspace};
use maquette_workbench::{
    Workbench,
    commands::{
        Command, NO_DOCUMENT, Reason,
        feature::{CommandInfo, FeatureCommand, NamedCommand, Recording},
        require,
        tooling::enter_mode,
        view::fit_pane,
    },
    edits::Edit,
    files::untitled_name,
    menus::Place,
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use super::{
    edits::{Shift, TileEdit},
    stamp::{Area, Stamp},
    state::{LayoutTool, Paint},
};
use crate::{
    lifting::{copy_cells, lifted_cells},
    mode::TileMode,
    state::{TileModeState, active_layer, active_level, layer_in, tile_layers},
};

/// The layers of a new puzzle, and what belongs on each.
const HOMES: [(&str, &[Terrain]); 3] = [
    ("Floor", &[Terrain::Floor]),
    ("Walls", &[Terrain::StrongWall, Terrain::WeakWall]),
    ("Water", &[Terrain::Water]),
];

#[derive(Clone, Debug, PartialEq)]
pub enum LayoutCommand {
    Tool(LayoutTool),
    /// Takes up paint, and a tool that paints.
    Paint(Paint),
    Layer(Address),
    AddLayer,
    ShowSet(ResourceId),
    Select(Option<Area>),
    SelectAll,
    ToggleAllLayers,
    /// The selected cells, or else the stamp.
    Flip(Flip),
    Nudge(IVec2),
    /// One moment of a drag of the selected cells.
    Drag(Shift),
    Clear,
    /// Copies the selected cells, and with `true` clears them. Those of one layer become the brush.
    Lift(bool),
    /// Puts down the cells that were copied last, at the pointer.
    Paste,
    /// Goes to a level of a collection, by its place or by so many from this one.
    Level(usize),
    StepLevel(isize),
}

impl FeatureCommand for LayoutCommand {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        match self {
            Self::AddLayer | Self::Level(_) | Self::Paint(_) | Self::Layer(_) => return Ok(()),
            Self::StepLevel(_) => {
                return require(levels(tab.graph()).len() > 1, "This document has one level");
            }
            _ => require(
                tab.tooling.mode.is::<TileMode>(),
                "This is done in Layout mode",
            )?,
        }
        let has_area = tab.state::<TileModeState>().area.is_some() && active_layer(tab).is_some();
        match self {
            Self::Flip(_) => require(
                has_area || matches!(tab.state::<TileModeState>().paint, Paint::Stamp(_)),
                "Choose a tile, or select some cells",
            ),
            Self::Nudge(_) | Self::Clear | Self::Lift(_) => require(has_area, "Select some cells"),
            _ => Ok(()),
        }
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        let tab = bench.tab()?;
        match self {
            Self::Tool(tool) => Some(
                tab.tooling.mode.is::<TileMode>() && tab.state::<TileModeState>().tool == *tool,
            ),
            Self::ToggleAllLayers => Some(tab.state::<TileModeState>().selects_all_layers),
            _ => None,
        }
    }

    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        let command = self.clone();
        if matches!(command, LayoutCommand::Paint(_) | LayoutCommand::AddLayer) {
            enter_mode(bench, &TileMode)?;
        }
        let view_size = bench.viewport_rect().size();
        let tab = bench.active_tab()?;
        let area = tab.state::<TileModeState>().area;
        if matches!(
            command,
            LayoutCommand::Select(_) | LayoutCommand::Layer(_) | LayoutCommand::ToggleAllLayers
        ) {
            tab.state_mut::<TileModeState>().floating = None;
        }
        match command {
            LayoutCommand::Tool(tool) => tab.state_mut::<TileModeState>().tool = tool,
            LayoutCommand::Paint(paint) => take_up(tab, paint),
            LayoutCommand::Layer(layer) => choose_layer(tab, layer),
            LayoutCommand::ShowSet(set) => tab.state_mut::<TileModeState>().set = Some(set),
            LayoutCommand::Select(area) => tab.state_mut::<TileModeState>().area = area,
            LayoutCommand::SelectAll => {
                let area = level_area(tab);
                let state = tab.state_mut::<TileModeState>();
                (state.area, state.tool) = (area, LayoutTool::Select)
            }
            LayoutCommand::ToggleAllLayers => {
                tab.state_mut::<TileModeState>().selects_all_layers ^= true
            }
            LayoutCommand::AddLayer => {
                let behind = active_layer(tab).and_then(|layer| layer.placed.address.own());
                return bench.try_run(TileEdit::AddLayer(behind).into());
            }
            LayoutCommand::Flip(flip) => match (area, &tab.state::<TileModeState>().paint) {
                (Some(area), _) if tab.state::<TileModeState>().tool == LayoutTool::Select => {
                    return shift_cells(
                        bench,
                        Shift::Flip(flip),
                        Area {
                            max: area.min + flip.size(area.size()) - 1,
                            ..area
                        },
                    );
                }
                (_, Paint::Stamp(stamp)) => {
                    tab.state_mut::<TileModeState>().paint =
                        Paint::Stamp(Arc::new(stamp.flipped(flip)))
                }
                _ => {}
            },
            LayoutCommand::Nudge(offset) => {
                return area.map_or(Ok(()), |area| {
                    shift_cells(bench, Shift::Move(offset), area.moved(offset))
                });
            }
            LayoutCommand::Drag(change) => {
                // Which entities are in the cells must be asked of the document as it was at the press.
                tab.roll_back();
                let lifted = lifted_cells(tab).ok_or("select some cells")?;
                return bench.try_run(Command::Revise(Edit::from(TileEdit::Shift(
                    Box::new(lifted),
                    change,
                ))));
            }
            LayoutCommand::Clear => {
                return area.map_or(Ok(()), |area| shift_cells(bench, Shift::Clear, area));
            }
            LayoutCommand::Lift(clears) => {
                let (layer, area) = active_layer(tab).zip(area).ok_or("select some cells")?;
                let stamp = Stamp::lift(layer.tiles, area);
                let takes_all = tab.state::<TileModeState>().selects_all_layers;
                if !takes_all && stamp.first().is_none() {
                    return Err(format!("“{}” has no tiles there", layer.placed.node.name));
                }
                tab.state_mut::<TileModeState>().copied = copy_cells(tab);
                if clears {
                    shift_cells(bench, Shift::Clear, area)?;
                }
                let layout = bench.active_tab()?.state_mut::<TileModeState>();
                if !takes_all {
                    (layout.paint, layout.tool, layout.area) =
                        (Paint::Stamp(Arc::new(stamp)), LayoutTool::Brush, None);
                }
            }
            LayoutCommand::Paste => {
                let (view, pointer) = (
                    bench.view().ok_or(NO_DOCUMENT)?,
                    bench.viewport.free_pointer(),
                );
                let pixel = pointer.unwrap_or(view.viewpoint.rect().centre());
                let pasting = view
                    .tab
                    .state::<TileModeState>()
                    .copied
                    .as_ref()
                    .and_then(|copied| copied.paste(&view, pixel));
                bench.try_run(pasting.ok_or("there is no tile layer here")?)?;
                bench.active_tab()?.state_mut::<TileModeState>().tool = LayoutTool::Select;
            }
            LayoutCommand::Level(index) => go_to_level(tab, index, view_size),
            LayoutCommand::StepLevel(step) => {
                let all = levels(tab.graph());
                let here = all
                    .iter()
                    .position(|&top| top == active_level(tab))
                    .unwrap_or(0);
                go_to_level(
                    tab,
                    (here as isize + step).rem_euclid(all.len() as isize) as usize,
                    view_size,
                );
            }
        }
        Ok(())
    }

    fn key_rank(&self) -> i8 {
        1
    }

    fn recording(&self) -> Recording {
        match self {
            Self::Tool(_) => Recording::State,
            _ => Recording::Step,
        }
    }
}

fn shift_cells(bench: &mut Workbench, change: Shift, after: Area) -> Result<(), String> {
    let mut lifted = lifted_cells(bench.active_tab()?).ok_or("select some cells")?;
    bench.try_run(Edit::from(TileEdit::Shift(Box::new(lifted.clone()), change)).into())?;
    let tab = bench.active_tab()?;
    tab.state_mut::<TileModeState>().area = Some(after);
    if let Shift::Move(offset) = change {
        lifted.offset += offset;
        tab.state_mut::<TileModeState>().floating = Some((tab.history().version(), lifted));
    }
    Ok(())
}

/// The cells of the chosen layer that lie within the box around all that line up with it.
pub fn level_area(tab: &Tab) -> Option<Area> {
    let chosen = active_layer(tab)?;
    let extents = tile_layers(tab, active_level(tab))
        .into_iter()
        .filter(|layer| layer.lines_up_with(&chosen))
        .filter_map(|layer| layer.tiles.extent());
    extents
        .map(|[min, max]| Area { min, max })
        .reduce(Area::union)
}

/// Starts a puzzle off with a wall in hand.
pub fn take_up_first_paint(tab: &mut Tab) {
    let Some(&(set, _)) = tab.document().tile_sets().first() else {
        return;
    };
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
        .for_each(|tile| take_up(tab, Paint::Stamp(Arc::new(Stamp::of(tile)))));
}

/// In a puzzle's own layers, a tile goes on the one that it belongs on.
fn take_up(tab: &mut Tab, paint: Paint) {
    let tile = match &paint {
        Paint::Stamp(stamp) => stamp.first(),
        Paint::Wang(brush) => brush
            .terrain(tab.document())
            .and_then(|terrain| terrain.plain_tile(brush.colour))
            .map(|index| Tile::new(brush.set, index)),
        Paint::Entity(..) | Paint::Nothing => None,
    };
    let terrain = tile.and_then(|tile| terrain_of(tab.document(), &Address::root(), tile));
    let is_at_home = active_layer(tab).is_some_and(|layer| {
        HOMES
            .iter()
            .any(|(name, _)| *name == layer.placed.node.name)
    });
    let home = HOMES
        .iter()
        .find(|(_, belong)| is_at_home && terrain.is_some_and(|terrain| belong.contains(&terrain)));
    let layer = home.and_then(|(name, _)| {
        tile_layers(tab, active_level(tab))
            .into_iter()
            .find(|layer| layer.placed.node.name == *name)
    });
    if let Some(layer) = layer.map(|layer| layer.placed.address.clone()) {
        choose_layer(tab, layer);
    }
    if tile.is_some()
        && tab
            .only_selected()
            .is_some_and(|slot| tab.graph()[slot].node.piece().is_some())
    {
        tab.select(Selection::default());
    }
    let is_entity = matches!(paint, Paint::Entity(..));
    if !tab.state::<TileModeState>().tool.paints()
        || is_entity && !matches!(tab.state::<TileModeState>().paint, Paint::Entity(..))
    {
        tab.state_mut::<TileModeState>().tool = LayoutTool::Brush;
    }
    let state = tab.state_mut::<TileModeState>();
    (state.paint, state.set) = (paint, tile.map(|tile| tile.set).or(state.set));
}

/// A selection that would say otherwise gives way.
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

fn go_to_level(tab: &mut Tab, index: usize, view_size: glam::Vec2) {
    let Some(&top) = levels(tab.graph()).get(index) else {
        return;
    };
    let layer = layer_in(tab, top)
        .map_or(&tab.graph()[top], |layer| layer.placed)
        .address
        .clone();
    tab.select(Selection::default());
    tab.stop_preview();
    let state = tab.state_mut::<TileModeState>();
    (state.layer, state.area) = (Some(layer), None);
    fit_pane(tab, tab.panes.active(), view_size);
}

/// Opens an untitled puzzle with the usual layers and tiles.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NewPuzzle;

impl NamedCommand for NewPuzzle {
    const INFO: CommandInfo = CommandInfo {
        name: "file.new_puzzle",
        title: "New Puzzle",
        icon: Some(Icon::Puzzle),
        keys: "",
        place: Place::Before("file.new_character"),
        argument: None,
    };
}

impl FeatureCommand for NewPuzzle {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        bench.interrupt();
        bench.finish_input();
        bench.open_untitled(template(&untitled_name(bench, Workspace::Puzzle)));
        Ok(())
    }
}
