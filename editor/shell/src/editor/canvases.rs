//! What the viewport and the preview show: a scene each, and an overlay on top.

use std::sync::Arc;

use maquette_draw::{Grid, Lighting, Motion, Primitive, RenderSceneId, SceneView, Shading, ViewId};
use maquette_geom::{Camera, Viewpoint};
use maquette_ui::{Event, Routed, Tree};
use maquette_workbench::{
    Workbench,
    assets::Assets,
    overlays::Overlay,
    panels::Canvas,
    panes::PANE_VIEWS,
    tab::Tab,
    viewport::{
        Viewport,
        framing::fit_pane,
        overlay,
        painter::{Label, Painter},
        snapping,
        style::ViewportStyle,
    },
};

use super::Editor;

/// The inputs that decide the pixels of a scene.
#[derive(PartialEq)]
pub struct Picture(
    RenderSceneId,
    u64,
    Option<Arc<Lighting>>,
    Viewpoint,
    Option<Grid>,
    Motion,
    Shading,
    bool,
);

impl Editor {
    /// Updates the panes' rectangles from the layout. Returns whether that changed a view.
    pub(super) fn fit_panes(&mut self) -> bool {
        let mut has_changed = false;
        for pane in self.bench.tab().map_or(0..0, Tab::shown_panes) {
            let Some(rect) = self
                .tree
                .canvas_rect(PANE_VIEWS[pane])
                .filter(|rect| !rect.is_empty())
            else {
                continue;
            };
            let shows_all = |bench: &Workbench| {
                bench
                    .view_in(pane)
                    .is_some_and(|view| view.shows_everything())
            };
            let showed_all = shows_all(&self.bench);
            let resized = std::mem::replace(&mut self.bench.screen.pane_rects[pane], rect) != rect;
            // A panel that opens beside a pane should not push part of the document out of sight.
            let has_lost_some = resized && showed_all && !shows_all(&self.bench);
            let unframed = self.bench.tab_mut().filter(|tab| {
                tab.panes.get(pane).needs_framing || has_lost_some && tab.game().is_none()
            });
            has_changed |= unframed
                .map(|tab| fit_pane(tab, pane, rect.size()))
                .is_some()
                || resized;
        }
        has_changed
    }

    /// Activates the pane under the pointer. Returns whether the active pane changed.
    pub(super) fn follow_pointer(&mut self, routed: Routed, event: &Event) -> bool {
        let is_free = !self.bench.is_busy() && matches!(event, Event::PointerMoved(_));
        let under = PANE_VIEWS
            .iter()
            .position(|&id| is_free && routed == Routed::Canvas(id));
        let switch = under
            .zip(self.bench.tab_mut())
            .filter(|(pane, tab)| *pane != tab.panes.active());
        switch.map(|(pane, tab)| tab.panes.activate(pane)).is_some()
    }

    pub(super) fn choose_style(&mut self) {
        let (theme, is_light) = (
            self.tree.theme(),
            self.bench.tab().is_some_and(|tab| tab.tooling.light_canvas),
        );
        self.bench.style = ViewportStyle::new(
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
        let Some(panes) = self.bench.tab().map(Tab::shown_panes) else {
            return self.panels.paint_thumbnails(&mut self.tree);
        };
        let registry = self.bench.registry;
        for hook in self.bench.app_hooks() {
            hook.before_painting(&mut self.bench);
        }
        for pane in panes {
            self.paint_canvas(PANE_VIEWS[pane], |bench, painter| {
                paint_pane(bench, pane, painter)
            });
        }
        for canvas in registry.all::<&dyn Canvas>() {
            if let Some(rect) = self.tree.canvas_rect(canvas.id()) {
                canvas.update(&mut self.bench, rect);
            }
            self.paint_canvas(canvas.id(), |bench, painter| {
                (bench.tab().into_iter()).for_each(|tab| canvas.paint(bench, tab, painter))
            });
        }
    }

    pub(super) fn pictures(&self) -> Vec<Picture> {
        let picture = |view: SceneView| {
            Picture(
                view.render_scene.id(),
                view.render_scene.revision(),
                view.render_scene.lighting().cloned(),
                view.viewpoint,
                view.grid,
                view.motion,
                view.shading,
                view.edges,
            )
        };
        scene_views(&self.bench, &self.tree)
            .into_iter()
            .map(picture)
            .collect()
    }

    fn paint_canvas(&mut self, id: ViewId, overlay: impl FnOnce(&Workbench, &mut Painter)) {
        let scene = scene_views(&self.bench, &self.tree)
            .into_iter()
            .find(|view| view.id == id)
            .map(|view| view.viewpoint);
        let flat = || Some(Viewpoint::new(Camera::PLAN, self.tree.canvas_rect(id)?));
        let Some(viewpoint) = scene.or_else(flat) else {
            return;
        };
        self.overlay.clear();
        self.overlay.extend(scene.map(|viewpoint| Primitive::View {
            rect: viewpoint.rect(),
            id,
        }));
        let mut shape_text = |text: &str, style| self.tree.shape(text, style);
        overlay(
            &self.bench,
            &mut Painter::new(
                viewpoint,
                &self.bench.style,
                &mut shape_text,
                &mut self.overlay,
            ),
        );
        self.tree.set_canvas(id, &self.overlay);
    }
}

fn paint_pane(bench: &Workbench, pane: usize, painter: &mut Painter) {
    let Some(view) = bench.view_in(pane) else {
        return;
    };
    if pane != view.tab.panes.active() {
        return Viewport::default().paint(&view, painter);
    }
    bench.state::<Viewport>().paint(&view, painter);
    if let Some(last) = bench
        .screen
        .frame_times
        .back()
        .filter(|_| bench.settings.shows_frame_times)
    {
        let mut sorted = Vec::from_iter(&bench.screen.frame_times);
        sorted.sort_unstable();
        let [last, median, worst] = [last, sorted[sorted.len() / 2], sorted[sorted.len() - 1]]
            .map(|time| time.as_secs_f32() * 1000.0);
        let text = format!("Last frame {last:.1} ms · median {median:.1} · worst {worst:.1}");
        painter.label(Label::Readout {
            near: view.viewpoint.rect().max,
            text,
        });
    }
    if let Some((near, text)) = bench.state::<Assets>().carried() {
        overlay::sockets(&view, painter);
        bench
            .state::<Assets>()
            .carried_snap()
            .into_iter()
            .for_each(|snap| snapping::paint(&view, snap, painter));
        if view.viewpoint.rect().contains(near) {
            painter.label(Label::Readout { near, text });
        }
    }
}

pub fn scene_views<'a>(bench: &'a Workbench, tree: &Tree) -> Vec<SceneView<'a>> {
    let Some(view) = bench.view() else {
        return Vec::new();
    };
    let (tooling, style) = (&view.tab.tooling, view.style);
    let grid = Grid {
        step: tooling.grid.metres(),
        line_width: style.scale.round().max(1.0),
        color: style.grid,
        axes: style.axes,
    };
    let panes = view.tab.shown_panes().map(|pane| SceneView {
        id: PANE_VIEWS[pane],
        viewpoint: Viewpoint::new(
            view.tab.panes.get(pane).camera,
            bench.screen.pane_rects[pane],
        ),
        shading: view.tab.panes.get(pane).shading,
        edges: Overlay::EDGES.is_shown(view.tab),
        render_scene: view.tab.render_scene(),
        background: style.background,
        grid: (tooling.show_grid && view.tab.game().is_none()).then_some(grid),
        motion: if bench.now < bench.screen.moving_until {
            Motion::Moving
        } else {
            Motion::Still
        },
    });
    let others = bench
        .registry
        .all::<&dyn Canvas>()
        .iter()
        .filter_map(|canvas| {
            let (viewpoint, render_scene) = canvas.scene(bench, tree.canvas_rect(canvas.id()))?;
            Some(SceneView {
                id: canvas.id(),
                viewpoint,
                render_scene,
                background: style.preview_background,
                grid: None,
                motion: Motion::Still,
                shading: Shading::Textured,
                edges: false,
            })
        });
    panes.chain(others).collect()
}
