//! What the viewport and the preview show: a scene each, and an overlay on top.

use maquette_draw::{Grid, Motion, Primitive, SceneView, StageId, ViewId};
use maquette_geom::Viewpoint;
use maquette_ui::{TextStyle, Tree};

use super::Editor;
use crate::{
    layout::PALETTE,
    panels::VIEWPORT,
    previews::HOLDING,
    viewport::{Label, Look, Painter, overlay},
    workbench::Workbench,
};

/// All that decides the pixels of a scene.
#[derive(PartialEq)]
pub struct Picture(StageId, u64, Viewpoint, Option<Grid>, Motion);

impl Editor {
    pub(super) fn choose_look(&mut self) {
        let (theme, is_light) = (
            self.tree.theme(),
            self.bench.tab().is_some_and(|tab| tab.tooling.light_canvas),
        );
        self.bench.look = Look::new(
            theme,
            if is_light {
                &self.light_canvas
            } else {
                &theme.canvas.colors
            },
            self.tree.scale(),
        );
    }

    pub(super) fn paint_canvases(&mut self) {
        let now = self.bench.now;
        let Some((holding, tab, look)) = self.bench.holding_mut() else {
            return self.panels.paint_thumbnails(&mut self.tree);
        };
        if let Some(rect) = self
            .tree
            .canvas_rect(HOLDING)
            .filter(|_| holding.is_shown(tab))
        {
            holding.update(tab, now, rect, look);
        }
        let mut palette = std::mem::take(&mut self.bench.palette);
        if let Some((tab, rect)) = self.bench.with_palette().zip(
            self.tree
                .canvas_rect(PALETTE)
                .filter(|rect| !rect.is_empty()),
        ) {
            palette.update(tab, rect, &self.bench.look);
        }
        self.bench.palette = palette;
        self.bench.update_ghost(self.bench.viewport.free_pointer());
        self.paint_canvas(PALETTE, |bench, painter| {
            bench
                .tab()
                .into_iter()
                .for_each(|tab| bench.palette.paint(tab, &bench.look, painter))
        });
        self.paint_canvas(VIEWPORT, |bench, painter| {
            bench.view().into_iter().for_each(|view| {
                bench.viewport.paint(&view, painter);
                if let Some((near, text)) = bench.library.carried() {
                    overlay::sockets(&view, painter);
                    if view.viewpoint.rect().contains(near) {
                        painter.label(Label::Readout { near, text });
                    }
                }
            });
        });
        self.paint_canvas(HOLDING, |bench, painter| {
            bench
                .previewed()
                .into_iter()
                .for_each(|tab| bench.holding.paint(tab, bench.now, &bench.look, painter));
        });
    }

    pub(super) fn pictures(&self) -> Vec<Picture> {
        let picture = |view: SceneView| {
            Picture(
                view.stage.id(),
                view.stage.revision(),
                view.viewpoint,
                view.grid,
                view.motion,
            )
        };
        scene_views(&self.bench, &self.tree)
            .into_iter()
            .map(picture)
            .collect()
    }

    fn paint_canvas(&mut self, id: ViewId, overlay: impl FnOnce(&Workbench, &mut Painter)) {
        let Some(SceneView { viewpoint, .. }) = scene_views(&self.bench, &self.tree)
            .into_iter()
            .find(|view| view.id == id)
        else {
            return;
        };
        self.overlay.clear();
        self.overlay.push(Primitive::View {
            rect: viewpoint.rect(),
            id,
        });
        let mut shape_text = |text: &str| self.tree.shape(text, TextStyle::Small);
        overlay(
            &self.bench,
            &mut Painter::new(
                viewpoint,
                &self.bench.look,
                &mut shape_text,
                &mut self.overlay,
            ),
        );
        self.tree.set_canvas(id, &self.overlay);
    }
}

pub fn scene_views<'a>(bench: &'a Workbench, tree: &Tree) -> Vec<SceneView<'a>> {
    let Some(view) = bench.view() else {
        return Vec::new();
    };
    let (tooling, look) = (&view.tab.tooling, view.look);
    let grid = Grid {
        step: tooling.grid.metres(),
        line_width: look.scale.round().max(1.0),
        color: look.grid,
        axes: look.axes,
    };
    let viewport = SceneView {
        id: VIEWPORT,
        viewpoint: view.viewpoint,
        stage: view.tab.stage(),
        background: look.background,
        grid: (tooling.show_grid && view.tab.play().is_none()).then_some(grid),
        motion: if bench.now < bench.moving_until {
            Motion::Moving
        } else {
            Motion::Still
        },
    };
    let preview = bench.previewed().map(|_| SceneView {
        id: HOLDING,
        viewpoint: bench.holding.viewpoint(),
        stage: bench.holding.stage(),
        background: look.preview_background,
        grid: None,
        motion: Motion::Still,
    });
    let palette = bench
        .with_palette()
        .and(tree.canvas_rect(PALETTE))
        .filter(|&rect| rect == bench.palette.viewpoint().rect());
    let palette = palette.map(|_| SceneView {
        id: PALETTE,
        viewpoint: bench.palette.viewpoint(),
        stage: bench.palette.stage(),
        background: look.preview_background,
        grid: None,
        motion: Motion::Still,
    });
    [viewport]
        .into_iter()
        .chain(preview)
        .chain(palette)
        .collect()
}
