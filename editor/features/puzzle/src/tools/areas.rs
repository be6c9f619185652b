//! The gestures that box cells: to select them, to move them, or to pick them up as paint.

use std::sync::Arc;

use glam::IVec2;
use maquette_puzzle::documents::level_of;
use maquette_scene::{Placed, Slot};
use maquette_workbench::{
    command::AnyCommand,
    commands::steps::{Commit, RollBack, Sequence, revise},
    edits::transform::{Move, MoveCopy},
    tool::{DragInput, Gesture, Hint, View},
    viewport::painter::Painter,
};

use super::{follow, outline};
use crate::{
    commands::{
        cells::{DragCells, NudgeCells, SelectCells},
        paint::{ChooseLayer, ChoosePaint},
    },
    edits::Shift,
    stamp::{Area, Stamp},
    state::{
        Layer, LayoutTool, Paint, SelectedCells, TileModeState, WangBrush, entities_of, tile_layers,
    },
};

pub struct CellMarquee {
    layer: Slot,
    start: IVec2,
}

/// Drags the selected cells, or with Ctrl a copy of them.
pub struct Shifting {
    layer: Slot,
    start: IVec2,
    last: Shift,
}

/// Drags the selected entity from cell to cell.
pub struct EntityDrag {
    pub layer: Slot,
    pub start: IVec2,
}

impl Gesture for EntityDrag {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let (layer, cell) = follow(view, self.layer, input)?;
        let offset = layer.middle(cell) - layer.middle(self.start);
        Some(if input.modifiers.ctrl && cell != self.start {
            revise(MoveCopy(offset))
        } else {
            revise(Move(offset))
        })
    }

    fn paint(&self, _: &View, _: &DragInput, _: &mut Painter) -> Option<String> {
        None
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Ctrl", "Copy")]
    }
}

impl CellMarquee {
    pub fn new(layer: Layer, start: IVec2) -> Self {
        Self {
            layer: layer.slot,
            start,
        }
    }
}

impl Gesture for CellMarquee {
    fn update(&mut self, _: &View, _: &DragInput) -> Option<AnyCommand> {
        None
    }

    fn finish(&self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let command = follow(view, self.layer, input).and_then(|(layer, end)| {
            match (
                view.tab.state::<TileModeState>().tool,
                Area::between(self.start, end),
            ) {
                (LayoutTool::Pick, area) => pick(view, layer, area),
                (_, area) => Some(SelectCells(Some(area)).into()),
            }
        });
        Some(command.unwrap_or(Commit.into()))
    }

    fn paint(&self, view: &View, input: &DragInput, painter: &mut Painter) -> Option<String> {
        let (layer, end) = follow(view, self.layer, input)?;
        let area = Area::between(self.start, end);
        outline(view, layer, area, view.style.selection, painter);
        Some(format!("{} by {}", area.size().x, area.size().y))
    }

    fn hints(&self) -> &'static [Hint] {
        &[]
    }
}

impl Shifting {
    pub fn new(layer: Layer, start: IVec2) -> Self {
        Self {
            layer: layer.slot,
            start,
            last: Shift::Move(IVec2::ZERO),
        }
    }

    fn offset(&self) -> IVec2 {
        if let Shift::Move(offset) | Shift::Copy(offset) = self.last {
            offset
        } else {
            IVec2::ZERO
        }
    }
}

impl Gesture for Shifting {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let offset = follow(view, self.layer, input)?.1 - self.start;
        let shift = if input.modifiers.ctrl && offset != IVec2::ZERO {
            Shift::Copy(offset)
        } else {
            Shift::Move(offset)
        };
        (std::mem::replace(&mut self.last, shift) != shift).then_some(DragCells(shift).into())
    }

    fn finish(&self, view: &View, _: &DragInput) -> Option<AnyCommand> {
        if let Shift::Move(offset) = self.last {
            let nudge = (offset != IVec2::ZERO).then_some(NudgeCells(offset).into());
            return Some(Sequence([RollBack.into()].into_iter().chain(nudge).collect()).into());
        }
        let moved = view
            .tab
            .state::<SelectedCells>()
            .0
            .map(|area| area.moved(self.offset()));
        Some(Sequence(vec![Commit.into(), SelectCells(moved).into()]).into())
    }

    fn paint(&self, view: &View, input: &DragInput, painter: &mut Painter) -> Option<String> {
        let (layer, _) = follow(view, self.layer, input)?;
        outline(
            view,
            layer,
            view.tab.state::<SelectedCells>().0?.moved(self.offset()),
            view.style.selection,
            painter,
        );
        Some(format!("X {}   Y {}", self.offset().x, self.offset().y))
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Ctrl", "Copy")]
    }
}

/// The topmost entity in a cell of a layer that can be edited.
pub fn entity_at<'a>(view: &View<'a>, layer: Layer, cell: IVec2) -> Option<&'a Placed> {
    let mut entities = entities_of(view.tab, level_of(view.tab.graph(), layer.slot)).into_iter();
    entities.rfind(|entity| {
        entity.visible
            && !entity.locked
            && layer.cell_at(entity.world_from_node.translation.into()) == cell
    })
}

/// The command that picks what is in some cells as the paint. From one cell that is whatever is on
/// top, and from more the tiles of the chosen layer or, if it has none there, of the topmost that
/// has.
pub fn pick(view: &View, chosen: Layer, area: Area) -> Option<AnyCommand> {
    let paint = |paint| AnyCommand::from(ChoosePaint(paint));
    let is_one_cell = area.count() == 1;
    if let Some(entity) = entity_at(view, chosen, area.min).filter(|_| is_one_cell) {
        return Some(paint(Paint::Entity(
            entity.node.class()?.id.clone(),
            entity.node.fields.clone(),
        )));
    }
    let all = tile_layers(view.tab, level_of(view.tab.graph(), chosen.slot))
        .into_iter()
        .rev();
    let layers = (!is_one_cell)
        .then_some(chosen)
        .into_iter()
        .chain(all.filter(|layer| layer.placed.visible && layer.lines_up_with(&chosen)));
    let (layer, stamp) = layers
        .map(|layer| (layer, Stamp::lift(layer.tiles, area)))
        .find(|(_, stamp)| stamp.first().is_some())?;
    let tile = stamp.first()?;
    let terrains = &view
        .tab
        .document()
        .tile_set(&maquette_scene::Address::root(), tile.set)?
        .terrains;
    let blob = terrains.iter().position(|terrain| {
        is_one_cell && terrain.is_blob() && terrain.tiles.contains_key(&tile.index)
    });
    let picked = blob.map_or(Paint::Stamp(Arc::new(stamp)), |terrain| {
        Paint::Wang(WangBrush {
            set: tile.set,
            terrain,
            colour: 1,
        })
    });
    Some(
        Sequence(vec![
            paint(picked),
            ChooseLayer(layer.placed.address.clone()).into(),
        ])
        .into(),
    )
}
