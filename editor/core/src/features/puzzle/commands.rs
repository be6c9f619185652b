//! Choosing tools and paint, and what keys do to the selected cells.

use std::sync::Arc;

use glam::IVec2;
use maquette_geom::Flip;
use maquette_puzzle::{
    Terrain,
    documents::{level_of, levels, terrain_of},
};
use maquette_scene::{Address, ResourceId, Selection, Tile};

use super::{
    edits::{Shift, TileEdit},
    stamp::{Area, Stamp},
    state::{LayoutTool, Paint},
};
use crate::workbench::{
    Workbench,
    commands::{Command, NO_DOCUMENT, Reason, require},
    edits::Edit,
    modes::Mode,
    tab::Tab,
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

impl LayoutCommand {
    pub fn available(&self, tab: &Tab) -> Result<(), Reason> {
        match self {
            Self::AddLayer | Self::Level(_) | Self::Paint(_) | Self::Layer(_) => return Ok(()),
            Self::StepLevel(_) => {
                return require(levels(tab.graph()).len() > 1, "This document has one level");
            }
            _ => require(
                tab.tooling.mode == Mode::Layout,
                "This is done in Layout mode",
            )?,
        }
        let has_area = tab.layout.area.is_some() && tab.layer().is_some();
        match self {
            Self::Flip(_) => require(
                has_area || matches!(tab.layout.paint, Paint::Stamp(_)),
                "Choose a tile, or select some cells",
            ),
            Self::Nudge(_) | Self::Clear | Self::Lift(_) => require(has_area, "Select some cells"),
            _ => Ok(()),
        }
    }

    pub fn is_on(&self, tab: &Tab) -> Option<bool> {
        match self {
            Self::Tool(tool) => Some(tab.tooling.mode == Mode::Layout && tab.layout.tool == *tool),
            Self::ToggleAllLayers => Some(tab.layout.selects_all_layers),
            _ => None,
        }
    }
}

impl Workbench {
    pub fn run_layout_command(&mut self, command: LayoutCommand) -> Result<(), String> {
        if matches!(command, LayoutCommand::Paint(_) | LayoutCommand::AddLayer) {
            self.enter(Mode::Layout)?;
        }
        let view_size = self.viewport_rect().size();
        let tab = self.active_tab()?;
        let area = tab.layout.area;
        if matches!(
            command,
            LayoutCommand::Select(_) | LayoutCommand::Layer(_) | LayoutCommand::ToggleAllLayers
        ) {
            tab.layout.floating = None;
        }
        match command {
            LayoutCommand::Tool(tool) => tab.layout.tool = tool,
            LayoutCommand::Paint(paint) => tab.take_up(paint),
            LayoutCommand::Layer(layer) => tab.choose_layer(layer),
            LayoutCommand::ShowSet(set) => tab.layout.set = Some(set),
            LayoutCommand::Select(area) => tab.layout.area = area,
            LayoutCommand::SelectAll => {
                (tab.layout.area, tab.layout.tool) = (tab.level_area(), LayoutTool::Select)
            }
            LayoutCommand::ToggleAllLayers => tab.layout.selects_all_layers ^= true,
            LayoutCommand::AddLayer => {
                let behind = tab.layer().and_then(|layer| layer.placed.address.own());
                return self.try_run(Edit::Tiles(TileEdit::AddLayer(behind)).into());
            }
            LayoutCommand::Flip(flip) => match (area, &tab.layout.paint) {
                (Some(area), _) if tab.layout.tool == LayoutTool::Select => {
                    return self.shift(
                        Shift::Flip(flip),
                        Area {
                            max: area.min + flip.size(area.size()) - 1,
                            ..area
                        },
                    );
                }
                (_, Paint::Stamp(stamp)) => {
                    tab.layout.paint = Paint::Stamp(Arc::new(stamp.flipped(flip)))
                }
                _ => {}
            },
            LayoutCommand::Nudge(offset) => {
                return area.map_or(Ok(()), |area| {
                    self.shift(Shift::Move(offset), area.moved(offset))
                });
            }
            LayoutCommand::Drag(change) => {
                // Which entities are in the cells must be asked of the document as it was at the press.
                tab.roll_back();
                let lifted = tab.lifted().ok_or("select some cells")?;
                return self.try_run(Command::Revise(Edit::Tiles(TileEdit::Shift(
                    Box::new(lifted),
                    change,
                ))));
            }
            LayoutCommand::Clear => {
                return area.map_or(Ok(()), |area| self.shift(Shift::Clear, area));
            }
            LayoutCommand::Lift(clears) => {
                let (layer, area) = tab.layer().zip(area).ok_or("select some cells")?;
                let stamp = Stamp::lift(layer.tiles, area);
                let takes_all = tab.layout.selects_all_layers;
                if !takes_all && stamp.first().is_none() {
                    return Err(format!("“{}” has no tiles there", layer.placed.node.name));
                }
                tab.layout.copied = tab.copy_cells();
                if clears {
                    self.shift(Shift::Clear, area)?;
                }
                let layout = &mut self.active_tab()?.layout;
                if !takes_all {
                    (layout.paint, layout.tool, layout.area) =
                        (Paint::Stamp(Arc::new(stamp)), LayoutTool::Brush, None);
                }
            }
            LayoutCommand::Paste => {
                let (view, pointer) = (
                    self.view().ok_or(NO_DOCUMENT)?,
                    self.viewport.free_pointer(),
                );
                let pixel = pointer.unwrap_or(view.viewpoint.rect().centre());
                let pasting = view
                    .tab
                    .layout
                    .copied
                    .as_ref()
                    .and_then(|copied| copied.paste(&view, pixel));
                self.try_run(pasting.ok_or("there is no tile layer here")?)?;
                self.active_tab()?.layout.tool = LayoutTool::Select;
            }
            LayoutCommand::Level(index) => tab.go_to_level(index, view_size),
            LayoutCommand::StepLevel(step) => {
                let all = levels(tab.graph());
                let here = all.iter().position(|&top| top == tab.level()).unwrap_or(0);
                tab.go_to_level(
                    (here as isize + step).rem_euclid(all.len() as isize) as usize,
                    view_size,
                );
            }
        }
        Ok(())
    }

    fn shift(&mut self, change: Shift, after: Area) -> Result<(), String> {
        let mut lifted = self.active_tab()?.lifted().ok_or("select some cells")?;
        self.try_run(Edit::Tiles(TileEdit::Shift(Box::new(lifted.clone()), change)).into())?;
        let tab = self.active_tab()?;
        tab.layout.area = Some(after);
        if let Shift::Move(offset) = change {
            lifted.offset += offset;
            tab.layout.floating = Some((tab.history().version(), lifted));
        }
        Ok(())
    }
}

impl Tab {
    /// The cells of the chosen layer that lie within the box around all that line up with it.
    pub fn level_area(&self) -> Option<Area> {
        let chosen = self.layer()?;
        let extents = self
            .layers(self.level())
            .into_iter()
            .filter(|layer| layer.lines_up_with(&chosen))
            .filter_map(|layer| layer.tiles.extent());
        extents
            .map(|[min, max]| Area { min, max })
            .reduce(Area::union)
    }

    /// Starts a puzzle off with a wall in hand.
    pub fn take_up_first_paint(&mut self) {
        let Some(&(set, _)) = self.document().tile_sets().first() else {
            return;
        };
        let root = Address::root();
        let tiles = self
            .document()
            .atlas(&root, set)
            .into_iter()
            .flat_map(|atlas| atlas.indices())
            .map(|index| Tile::new(set, index));
        let first = tiles.min_by_key(|&tile| {
            terrain_of(self.document(), &root, tile) != Some(Terrain::StrongWall)
        });
        first
            .into_iter()
            .for_each(|tile| self.take_up(Paint::Stamp(Arc::new(Stamp::of(tile)))));
    }

    /// In a puzzle's own layers, a tile goes on the one that it belongs on.
    fn take_up(&mut self, paint: Paint) {
        let tile = match &paint {
            Paint::Stamp(stamp) => stamp.first(),
            Paint::Wang(brush) => brush
                .terrain(self.document())
                .and_then(|terrain| terrain.plain_tile(brush.colour))
                .map(|index| Tile::new(brush.set, index)),
            Paint::Entity(..) | Paint::Nothing => None,
        };
        let terrain = tile.and_then(|tile| terrain_of(self.document(), &Address::root(), tile));
        let is_at_home = self.layer().is_some_and(|layer| {
            HOMES
                .iter()
                .any(|(name, _)| *name == layer.placed.node.name)
        });
        let home = HOMES.iter().find(|(_, belong)| {
            is_at_home && terrain.is_some_and(|terrain| belong.contains(&terrain))
        });
        let layer = home.and_then(|(name, _)| {
            self.layers(self.level())
                .into_iter()
                .find(|layer| layer.placed.node.name == *name)
        });
        if let Some(layer) = layer.map(|layer| layer.placed.address.clone()) {
            self.choose_layer(layer);
        }
        if tile.is_some()
            && self
                .only_selected()
                .is_some_and(|slot| self.graph()[slot].node.piece().is_some())
        {
            self.select(Selection::default());
        }
        let is_entity = matches!(paint, Paint::Entity(..));
        if !self.layout.tool.paints()
            || is_entity && !matches!(self.layout.paint, Paint::Entity(..))
        {
            self.layout.tool = LayoutTool::Brush;
        }
        (self.layout.paint, self.layout.set) =
            (paint, tile.map(|tile| tile.set).or(self.layout.set));
    }

    /// A selection that would say otherwise gives way.
    fn choose_layer(&mut self, layer: Address) {
        let graph = self.graph();
        let level = graph.find(&layer).map(|slot| level_of(graph, slot));
        let selected = self
            .selection()
            .active()
            .and_then(|active| graph.find(active));
        if selected.is_some_and(|slot| {
            graph[slot].node.tiles().is_some() || Some(level_of(graph, slot)) != level
        }) {
            self.select(Selection::default());
        }
        self.layout.layer = Some(layer);
    }

    fn go_to_level(&mut self, index: usize, view_size: glam::Vec2) {
        let Some(&top) = levels(self.graph()).get(index) else {
            return;
        };
        let layer = self
            .layer_in(top)
            .map_or(&self.graph()[top], |layer| layer.placed)
            .address
            .clone();
        self.select(Selection::default());
        self.stop_preview();
        (self.layout.layer, self.layout.area) = (Some(layer), None);
        self.fit_pane(self.panes.active(), view_size);
    }
}
