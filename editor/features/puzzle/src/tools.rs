//! Layout mode's tools. Each treats a click as a drag of zero length.

pub mod areas;
pub mod fill;
pub mod grid;
pub mod strokes;
pub mod wires;

use glam::{IVec2, Vec2};
use maquette_ui::Cursor;
use maquette_workbench::{
    command::AnyCommand,
    commands::{select::Select, steps::Commit},
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    tools::handle::HandleId,
    viewport::{
        overlay,
        painter::{Label, Painter},
    },
};

use self::{
    areas::{CellMarquee, EntityDrag, Shifting},
    grid::{outline, paint_grid, paint_unseen_tiles, visible},
    strokes::{BrushShape, Stroke},
};
use super::{
    stamp::Area,
    state::{Layer, LayoutTool, Paint},
};
use crate::{
    commands::{cells::SelectCells, paint::ChooseLayer},
    state::{SelectedCells, TileModeState, active_layer, cell_under},
};

pub struct LayTiles;

impl Tool for LayTiles {
    fn begin(
        &self,
        view: &View,
        press: &Press,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        let (layer, cell) = cell_under(view, press.at)?;
        let (state, address) = (
            view.tab.state::<TileModeState>(),
            layer.placed.address.clone(),
        );
        out.extend((state.layer.as_ref() != Some(&address)).then(|| ChooseLayer(address).into()));
        Some(match state.tool {
            LayoutTool::Brush | LayoutTool::Erase => Box::new(Stroke::new(view, layer, cell)),
            LayoutTool::Line | LayoutTool::Rectangle | LayoutTool::Fill => {
                Box::new(BrushShape::new(layer, cell))
            }
            LayoutTool::Select
                if view
                    .tab
                    .state::<SelectedCells>()
                    .0
                    .is_some_and(|area| area.contains(cell)) =>
            {
                Box::new(Shifting::new(layer, cell))
            }
            LayoutTool::Select
                if let Some(entity) =
                    areas::entity_at(view, layer, cell).filter(|_| !press.modifiers.shift) =>
            {
                out.extend([
                    SelectCells(None).into(),
                    Select::Only(entity.address.clone().into()).into(),
                ]);
                Box::new(EntityDrag {
                    layer: layer.slot,
                    start: cell,
                })
            }
            LayoutTool::Select | LayoutTool::Pick => Box::new(CellMarquee::new(layer, cell)),
        })
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        if view.tab.state::<TileModeState>().tool == LayoutTool::Select {
            let entity = cell_under(view, press.at)
                .and_then(|(layer, cell)| areas::entity_at(view, layer, cell));
            let selection = entity
                .map(|entity| entity.address.clone())
                .into_iter()
                .collect();
            return Some(vec![
                SelectCells(None).into(),
                Select::Only(selection).into(),
            ]);
        }
        let mut out = Vec::new();
        let input = DragInput {
            pointer: press.at,
            modifiers: press.modifiers,
            ..DragInput::default()
        };
        if let Some(mut gesture) = self.begin(view, press, &mut out) {
            out.extend(gesture.update(view, &input));
            out.push(
                gesture
                    .finish(view, &input)
                    .unwrap_or_else(|| Commit.into()),
            );
        }
        Some(out)
    }

    /// A right click picks up the paint under the pointer, and opens no menu.
    fn aim_menu(&self, view: &View, at: Vec2, _: Option<HandleId>) -> Option<Vec<AnyCommand>> {
        Some(Vec::from_iter(cell_under(view, at).and_then(
            |(layer, cell)| areas::pick(view, layer, Area::between(cell, cell)),
        )))
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        let (state, style) = (view.tab.state::<TileModeState>(), view.style);
        if let Some(layer) = active_layer(view.tab) {
            paint_grid(view, layer, painter);
            paint_unseen_tiles(view, layer, painter);
            view.tab
                .state::<SelectedCells>()
                .0
                .into_iter()
                .for_each(|area| outline(view, layer, area, style.selection, painter));
        }
        if view.tab.selection().iter().all(|address| {
            view.tab
                .document()
                .resolve(address)
                .is_some_and(|node| node.class().is_some())
        }) {
            overlay::selection(view, painter);
        }
        let Some((layer, cell)) = pointer.and_then(|at| cell_under(view, at)) else {
            return;
        };
        let corner = view
            .viewpoint
            .rect()
            .min
            .with_y(view.viewpoint.rect().max.y)
            + Vec2::new(12.0, -18.0) * style.scale;
        painter.label(Label::Name {
            left: corner,
            text: format!("{}, {}", cell.x, cell.y),
            color: style.origin,
        });
        let area = match (&state.paint, state.tool) {
            (Paint::Stamp(stamp), LayoutTool::Brush) => {
                Area::between(IVec2::ZERO, stamp.size() - 1).moved(stamp.corner_for(cell))
            }
            _ => Area::between(cell, cell),
        };
        outline(
            view,
            layer,
            area,
            if state.tool == LayoutTool::Erase {
                style.axes[0]
            } else {
                style.hover
            },
            painter,
        );
    }

    fn cursor(&self, view: &View) -> Option<Cursor> {
        (view.tab.state::<TileModeState>().tool != LayoutTool::Select).then_some(Cursor::Crosshair)
    }

    fn hints(&self, view: &View) -> &'static [Hint] {
        match view.tab.state::<TileModeState>().tool {
            tool if tool != LayoutTool::Select
                && tool != LayoutTool::Pick
                && view.tab.state::<SelectedCells>().0.is_some() =>
            {
                &[
                    ("Drag", "Only inside the selection"),
                    ("Esc", "Let go of it"),
                ]
            }
            LayoutTool::Brush => &[
                ("Drag", "Paint"),
                ("Right click", "Pick"),
                ("X Y Z", "Flip, turn"),
            ],
            LayoutTool::Line => &[("Drag", "Draw a line"), ("Right click", "Pick")],
            LayoutTool::Rectangle => &[
                ("Drag", "Draw a rectangle"),
                ("Shift", "Outline only"),
                ("Right click", "Pick"),
            ],
            LayoutTool::Fill => &[("Click", "Fill"), ("Right click", "Pick")],
            LayoutTool::Erase => &[("Drag", "Erase")],
            LayoutTool::Pick => &[("Click", "Pick"), ("Drag", "Pick a stamp")],
            LayoutTool::Select => &[
                ("Drag", "Select cells, or move them or an entity"),
                ("Ctrl+C", "Copy"),
            ],
        }
    }
}

/// The layer that a gesture began on, and the cell of it that the pointer is at.
fn follow<'a>(
    view: &View<'a>,
    slot: maquette_scene::Slot,
    input: &DragInput,
) -> Option<(Layer<'a>, IVec2)> {
    let placed = view.tab.graph().get(slot)?;
    let layer = Layer {
        slot,
        placed,
        tiles: placed.node.tiles()?,
    };
    Some((layer, layer.cell_under(view, input.pointer)?))
}
