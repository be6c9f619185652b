//! Selecting cells, and what keys and drags do to them.

use std::sync::Arc;

use glam::IVec2;
use maquette_draw::Icon;
use maquette_geom::Flip;
use maquette_scene::Orientation;
use maquette_workbench::{
    Workbench,
    command::Command,
    commands::steps::revise,
    error::{CommandError, CommandResult, NO_DOCUMENT, Reason, require},
    menus::{Action, NamedCommand},
    tab::Tab,
    viewport::Viewport,
};
use serde::{Deserialize, Serialize};

use super::in_layout_mode;
use crate::{
    edits::{Shift, TileEdit},
    lifting::{LiftedCells, copy_cells, lifted_cells},
    stamp::{Area, Stamp},
    state::{
        LayoutTool, Paint, SelectedCells, TileModeState, active_layer, active_level, tile_layers,
    },
};

const NO_CELLS: Reason = "Select some cells";

#[derive(Clone, Debug, PartialEq)]
pub struct SelectCells(pub Option<Area>);

impl Command for SelectCells {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_layout_mode(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        tab.state_mut::<LiftedCells>().floating = None;
        tab.select_elements(SelectedCells(self.0));
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SelectAllCells;

impl Command for SelectAllCells {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_layout_mode(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        tab.select_elements(SelectedCells(level_area(tab)));
        tab.state_mut::<TileModeState>().tool = LayoutTool::Select;
        Ok(())
    }
}

/// Toggles whether the cell selection includes every layer and the entities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleAllLayers;

impl NamedCommand for ToggleAllLayers {
    fn actions() -> Vec<Action> {
        vec![Action::new("layout.toggle_all_layers", "All Layers", Self)]
    }
}

impl Command for ToggleAllLayers {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_layout_mode(bench)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.state::<TileModeState>().selects_all_layers)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        tab.state_mut::<TileModeState>().selects_all_layers ^= true;
        tab.state_mut::<LiftedCells>().floating = None;
        Ok(())
    }

    fn key_rank(&self) -> i8 {
        1
    }
}

/// Flips or turns the selected cells, or else the stamp.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlipTiles(pub Flip);

impl NamedCommand for FlipTiles {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("layout.flip_x", "Flip Tiles Horizontally", Self(Flip::X)).icon(Icon::FlipVertical2).keys("X"),
            Action::new("layout.flip_y", "Flip Tiles Vertically", Self(Flip::Y)).icon(Icon::FlipHorizontal2).keys("Y"),
            Action::new("layout.turn", "Turn Tiles Clockwise", Self(Flip::CLOCKWISE)).icon(Icon::RotateCw).keys("Z"),
        ]
    }
}

impl Command for FlipTiles {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_layout_mode(bench)?;
        let tab = bench.require_tab()?;
        let is_on_hexagons = active_layer(tab)
            .is_some_and(|layer| matches!(layer.tiles.orientation, Orientation::Hexagonal { .. }));
        require(
            !(self.0.swap && is_on_hexagons),
            "Hexagons cannot be turned a quarter",
        )?;
        let paint = &tab.state::<TileModeState>().paint;
        require(
            selected_area(bench).is_ok() || matches!(paint, Paint::Stamp(_)),
            "Choose a tile, or select some cells",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (flip, area) = (self.0, selected_area(bench));
        let state = bench.active_tab()?.state_mut::<TileModeState>();
        match (area, &state.paint) {
            (Ok(area), _) if state.tool == LayoutTool::Select => {
                let max = area.min + flip.size(area.size()) - 1;
                shift_cells(bench, Shift::Flip(flip), Area { max, ..area })?;
            }
            (_, Paint::Stamp(stamp)) => state.paint = Paint::Stamp(Arc::new(stamp.flipped(flip))),
            _ => {}
        }
        Ok(())
    }

    fn key_rank(&self) -> i8 {
        1
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct NudgeCells(pub IVec2);

impl Command for NudgeCells {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        selected_area(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        shift_cells(
            bench,
            Shift::Move(self.0),
            selected_area(bench)?.moved(self.0),
        )
    }
}

/// Revises the open step with the total so far of a drag of the selected cells.
#[derive(Clone, Debug, PartialEq)]
pub struct DragCells(pub Shift);

impl Command for DragCells {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_layout_mode(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        // Look for the entities in the cells in the document as it was at the press.
        let tab = bench.active_tab()?;
        tab.roll_back();
        let lifted = lifted_cells(tab).ok_or(NO_CELLS)?;
        bench.try_run(revise(TileEdit::Shift(Box::new(lifted), self.0)))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClearCells;

impl Command for ClearCells {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        selected_area(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        shift_cells(bench, Shift::Clear, selected_area(bench)?)
    }
}

/// Copies the selected cells, and may clear them. Those of one layer become the brush.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LiftCells {
    pub clears: bool,
}

impl NamedCommand for LiftCells {
    fn actions() -> Vec<Action> {
        vec![Action::new("layout.lift", "Make a Stamp", Self { clears: false }).icon(Icon::Stamp)]
    }
}

impl Command for LiftCells {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        selected_area(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let area = selected_area(bench)?;
        let tab = bench.active_tab()?;
        let layer = active_layer(tab).ok_or(NO_CELLS)?;
        let stamp = Stamp::lift(layer.tiles, area);
        let takes_all = tab.state::<TileModeState>().selects_all_layers;
        if !takes_all && stamp.first().is_none() {
            return Err(CommandError::Refused(format!(
                "“{}” has no tiles there",
                layer.placed.node.name
            )));
        }
        tab.state_mut::<LiftedCells>().copied = copy_cells(tab);
        if self.clears {
            shift_cells(bench, Shift::Clear, area)?;
        }
        if !takes_all {
            let tab = bench.active_tab()?;
            tab.select_elements(SelectedCells(None));
            let state = tab.state_mut::<TileModeState>();
            (state.paint, state.tool) = (Paint::Stamp(Arc::new(stamp)), LayoutTool::Brush);
        }
        Ok(())
    }

    fn key_rank(&self) -> i8 {
        1
    }
}

/// Pastes the cells that were copied last, at the pointer.
#[derive(Clone, Debug, PartialEq)]
pub struct PasteCells;

impl Command for PasteCells {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_layout_mode(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (view, pointer) = (
            bench.view().ok_or(NO_DOCUMENT)?,
            bench.state::<Viewport>().free_pointer(),
        );
        let pixel = pointer.unwrap_or(view.viewpoint.rect().centre());
        let pasting = view
            .tab
            .state::<LiftedCells>()
            .copied
            .as_ref()
            .and_then(|copied| copied.paste(&view, pixel));
        bench.try_run(pasting.ok_or("there is no tile layer here")?)?;
        bench.active_tab()?.state_mut::<TileModeState>().tool = LayoutTool::Select;
        Ok(())
    }
}

/// The box, in cells, around the tiles of the chosen layer and of every layer that lines up with
/// it.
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

fn selected_area(bench: &Workbench) -> Result<Area, Reason> {
    in_layout_mode(bench)?;
    let tab = bench.require_tab()?;
    (tab.state::<SelectedCells>()
        .0
        .filter(|_| active_layer(tab).is_some()))
    .ok_or(NO_CELLS)
}

/// Changes the selected cells as one step, and selects the area that they then cover.
fn shift_cells(bench: &mut Workbench, change: Shift, after: Area) -> CommandResult {
    let mut lifted = lifted_cells(bench.active_tab()?).ok_or(NO_CELLS)?;
    bench.try_run(TileEdit::Shift(Box::new(lifted.clone()), change))?;
    let tab = bench.active_tab()?;
    tab.select_elements(SelectedCells(Some(after)));
    if let Shift::Move(offset) = change {
        lifted.offset += offset;
        tab.state_mut::<LiftedCells>().floating = Some((tab.history().version(), lifted));
    }
    Ok(())
}
