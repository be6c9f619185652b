//! The gestures that paint or erase tiles.

use glam::IVec2;
use maquette_puzzle::documents::level_of;
use maquette_scene::{Slot, Tile};
use maquette_workbench::{
    command::AnyCommand,
    commands::steps::{extend_step, revise},
    tool::{DragInput, Gesture, Hint, View},
    viewport::painter::Painter,
};

use super::{areas::entity_at, fill, follow};
use crate::{
    edits::TileEdit,
    stamp::Area,
    state::{
        Layer, LayoutTool, Paint, SelectedCells, TileModeState, entity_parent, middle_under,
        tile_layers,
    },
};

/// The most cells that one rectangle or fill may cover.
pub const MOST_CELLS: i64 = 1 << 22;

/// The gesture of the brush and the eraser. Each move adds to the open step, so a move costs no
/// more in a long stroke than in a short one.
pub struct Stroke {
    layer: Slot,
    start: IVec2,
    /// The cell that the stroke has reached, or `None` until the first has been painted.
    last: Option<IVec2>,
    target: Target,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Paint,
    EraseTiles,
    EraseEntities,
}

/// The gesture for a line, a rectangle or a fill. Each move replaces the previous result.
pub struct BrushShape {
    layer: Slot,
    start: IVec2,
    /// The shape's far corner, and whether it is hollow, as last drawn.
    drawn: Option<(IVec2, bool)>,
}

impl Stroke {
    /// Starts a stroke. The eraser takes what is on top where it starts: entities, or the tiles of
    /// one layer.
    pub fn new(view: &View, chosen: Layer, start: IVec2) -> Self {
        let stroke = |layer: Layer, target| Self {
            layer: layer.slot,
            start,
            last: None,
            target,
        };
        if view.tab.state::<TileModeState>().tool != LayoutTool::Erase {
            return stroke(chosen, Target::Paint);
        }
        if entity_at(view, chosen, start).is_some() {
            return stroke(chosen, Target::EraseEntities);
        }
        let from_the_top = tile_layers(view.tab, level_of(view.tab.graph(), chosen.slot))
            .into_iter()
            .rev();
        let mut layers = from_the_top.filter(|layer| {
            layer.placed.visible && !layer.placed.locked && layer.lines_up_with(&chosen)
        });
        stroke(
            layers
                .find(|layer| layer.tiles.get(start).is_some())
                .unwrap_or(chosen),
            Target::EraseTiles,
        )
    }
}

impl Gesture for Stroke {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let (layer, cell) = follow(view, self.layer, input)?;
        let last = self.last.replace(cell);
        let cells = Vec::from_iter(
            layer
                .tiles
                .grid()
                .line(last.unwrap_or(self.start), cell)
                .skip(usize::from(last.is_some())),
        );
        let edit = match (self.target, &view.tab.state::<TileModeState>().paint) {
            _ if cells.is_empty() => return None,
            (Target::EraseEntities, _) => TileEdit::RemoveEntities(
                cells
                    .iter()
                    .filter(|&&cell| is_paintable(view, cell))
                    .filter_map(|&cell| entity_at(view, layer, cell))
                    .map(|entity| entity.address.clone())
                    .collect(),
            ),
            (Target::EraseTiles, _) => tiles(
                view,
                layer,
                "Erase",
                cells.into_iter().map(|cell| (cell, None)),
            ),
            (Target::Paint, Paint::Stamp(stamp)) => tiles(
                view,
                layer,
                "Paint",
                cells
                    .iter()
                    .flat_map(|&cell| stamp.on(layer.tiles.grid(), stamp.corner_for(cell)))
                    .map(|(cell, tile)| (cell, Some(tile))),
            ),
            (Target::Paint, _) => painting(view, layer, self.start, cells)?,
        };
        Some(extend_step(edit))
    }

    fn paint(&self, _: &View, _: &DragInput, _: &mut Painter) -> Option<String> {
        None
    }

    fn hints(&self) -> &'static [Hint] {
        &[]
    }
}

impl BrushShape {
    pub fn new(layer: Layer, start: IVec2) -> Self {
        Self {
            layer: layer.slot,
            start,
            drawn: None,
        }
    }
}

impl Gesture for BrushShape {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let (layer, end) = follow(view, self.layer, input)?;
        let (tool, area, is_hollow) = (
            view.tab.state::<TileModeState>().tool,
            Area::between(self.start, end),
            input.modifiers.shift,
        );
        let before = self.drawn.replace((end, is_hollow));
        let cells = match tool {
            _ if before == self.drawn => return None,
            LayoutTool::Fill if before.is_some() => return None,
            LayoutTool::Fill => fill::region(view, layer, self.start)?,
            LayoutTool::Line => layer.tiles.grid().line(self.start, end).collect(),
            _ if is_hollow => area.rim().collect(),
            _ if area.count() > MOST_CELLS => return None,
            _ => area.cells().collect(),
        };
        let origin = if tool == LayoutTool::Rectangle {
            area.min
        } else {
            self.start
        };
        Some(revise(painting(view, layer, origin, cells)?))
    }

    fn paint(&self, view: &View, _: &DragInput, _: &mut Painter) -> Option<String> {
        let area = Area::between(
            self.start,
            self.drawn
                .filter(|_| view.tab.state::<TileModeState>().tool != LayoutTool::Fill)?
                .0,
        );
        Some(format!(
            "{} by {}{}",
            area.size().x,
            area.size().y,
            if area.count() > MOST_CELLS {
                ": too many cells"
            } else {
                ""
            }
        ))
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Shift", "Outline only")]
    }
}

/// The edit that puts the chosen paint on some cells. A stamp repeats from `origin`.
fn painting(view: &View, layer: Layer, origin: IVec2, mut cells: Vec<IVec2>) -> Option<TileEdit> {
    cells.retain(|&cell| is_paintable(view, cell));
    Some(match &view.tab.state::<TileModeState>().paint {
        Paint::Nothing => return None,
        Paint::Stamp(stamp) => tiles(
            view,
            layer,
            "Paint",
            cells
                .into_iter()
                .filter_map(|cell| Some((cell, Some(stamp.repeated(cell - origin)?)))),
        ),
        &Paint::Wang(brush) => TileEdit::Wang {
            layer: layer.placed.address.clone(),
            brush,
            cells: cells.into(),
        },
        Paint::Entity(class, fields) => {
            let parent = entity_parent(view.tab, level_of(view.tab.graph(), layer.slot));
            TileEdit::Entities {
                parent: parent.address.clone(),
                class: class.clone(),
                fields: fields.clone(),
                places: cells
                    .into_iter()
                    .map(|cell| middle_under(parent, layer, cell))
                    .collect(),
            }
        }
    })
}

fn tiles(
    view: &View,
    layer: Layer,
    verb: &'static str,
    cells: impl Iterator<Item = (IVec2, Option<Tile>)>,
) -> TileEdit {
    TileEdit::Paint {
        verb,
        layer: layer.placed.address.clone(),
        cells: cells
            .filter(|&(cell, _)| is_paintable(view, cell))
            .collect(),
    }
}

/// Whether a cell may be painted. While cells are selected, paint stays inside them.
fn is_paintable(view: &View, cell: IVec2) -> bool {
    view.tab
        .state::<SelectedCells>()
        .0
        .is_none_or(|area| area.contains(cell))
}
