//! The holding preview, as a pane beside the viewport.

use glam::Vec2;
use maquette_draw::{RenderScene, ViewId};
use maquette_geom::{Rect, Viewpoint};
use maquette_workbench::{
    Workbench,
    panels::{Canvas, Declare},
    tab::Tab,
    viewport::painter::Painter,
};

use crate::{
    panels::holding::holding_ui,
    previews::holding::{HOLDING, Holding, previewed},
};

pub struct HoldingCanvas;

impl Canvas for HoldingCanvas {
    fn id(&self) -> ViewId {
        HOLDING
    }

    fn update(&self, bench: &mut Workbench, rect: Rect) {
        let now = bench.now;
        if let Some((holding, tab, style)) = bench.state_with_tab::<Holding>()
            && holding.is_shown(tab)
        {
            holding.update(tab, now, rect, style);
        }
    }

    fn scene<'a>(
        &self,
        bench: &'a Workbench,
        _: Option<Rect>,
    ) -> Option<(Viewpoint, &'a RenderScene)> {
        let holding = bench.state::<Holding>();
        previewed(bench).map(|_| (holding.viewpoint(), holding.render_scene()))
    }

    fn paint(&self, bench: &Workbench, tab: &Tab, painter: &mut Painter) {
        bench
            .state::<Holding>()
            .paint(tab, bench.now, &bench.style, painter);
    }

    fn locate(&self, bench: &Workbench, label: &str) -> Option<Vec2> {
        let tab = previewed(bench).filter(|_| label == "Hand target")?;
        bench.state::<Holding>().target_on_screen(tab, bench.now)
    }

    fn side_pane(&self, bench: &Workbench) -> Option<Declare> {
        previewed(bench).and(Some(holding_ui))
    }

    fn is_dragging(&self, bench: &Workbench) -> bool {
        bench.state::<Holding>().is_dragging()
    }

    fn is_moving(&self, bench: &Workbench) -> bool {
        previewed(bench).is_some() && bench.state::<Holding>().is_playing()
    }
}
