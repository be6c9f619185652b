//! What the editor asks of the platform after each event, and when it wants to be woken.

use std::{mem, time::Duration};

use maquette_ui::Effects;
use maquette_workbench::{
    checks::review::start_review,
    docking::keep_settled_docking,
    files::{autosave::autosave, watching::watch_files},
    kiosk::reset::kiosk_reset_due,
    panels::Canvas,
    panes::PANE_VIEWS,
    preview::Preview,
    tab::Tab,
    viewport::Viewport,
};

use super::Editor;
use crate::{macros::Macros, panels::attract, tours};

/// How often to wake while a preview or a canvas is moving.
const ANIMATION_TICK: Duration = Duration::from_millis(16);
/// How often to wake while the camera is flying.
const FLIGHT_TICK: Duration = Duration::from_millis(4);
/// How often to wake while a progress bar shows.
const PROGRESS_TICK: Duration = Duration::from_millis(100);

impl Editor {
    pub(super) fn answer(&mut self) -> Effects {
        let (autosave_at, look_at) = (autosave(&mut self.bench), watch_files(&mut self.bench));
        let (review_at, docking_at) = (
            start_review(&mut self.bench),
            keep_settled_docking(&mut self.bench),
        );
        self.paint_canvases();
        self.fetch_missing_fonts();
        let (asked, widgets, bench) = (
            mem::take(&mut self.effects),
            self.tree.take_effects(),
            &self.bench,
        );
        let in_viewport = self
            .tree
            .hovered_canvas()
            .is_some_and(|id| PANE_VIEWS.contains(&id));
        let cursor = bench
            .view()
            .filter(|_| in_viewport)
            .and_then(|view| bench.state::<Viewport>().cursor(&view));
        let preview = bench.tab().and_then(|tab| tab.preview.as_deref());
        let is_animated = preview.is_some_and(Preview::is_moving)
            || (bench.registry.all::<&dyn Canvas>().iter()).any(|canvas| canvas.is_moving(bench));
        let wake_times = [
            widgets.wake_at,
            preview.and_then(Preview::due),
            autosave_at,
            look_at,
            review_at,
            docking_at,
            kiosk_reset_due(bench),
            bench.state::<Viewport>().repeat_due(),
            attract::next_turn(bench),
            tours::due(bench),
            bench
                .state::<Macros>()
                .replay
                .as_ref()
                .map(|replay| replay.due)
                .filter(|_| bench.jobs.foremost().is_none()),
            (bench.now < bench.screen.moving_until).then_some(bench.screen.moving_until),
            bench
                .state::<Viewport>()
                .is_flying()
                .then_some(bench.now + FLIGHT_TICK),
            (is_animated && self.is_on_screen).then_some(bench.now + ANIMATION_TICK),
            bench.jobs.foremost().map(|_| bench.now + PROGRESS_TICK),
        ];
        let title = window_title(bench.tab());
        Effects {
            redraw: widgets.redraw || self.drawn != self.pictures(),
            cursor: cursor.unwrap_or(widgets.cursor),
            caret: widgets.caret.or(bench.screen.caret),
            copy: asked.copy.or(widgets.copy),
            request_paste: asked.request_paste || widgets.request_paste,
            wake_at: wake_times
                .into_iter()
                .flatten()
                .min()
                .map(|at| at.saturating_sub(self.lead)),
            windows: widgets.windows,
            is_carrying: widgets.is_carrying,
            has_dialog: widgets.has_dialog,
            focused_window: widgets.focused_window,
            title: (mem::replace(&mut self.title, title.clone()) != title).then_some(title),
            quit: asked.quit,
        }
    }
}

fn window_title(tab: Option<&Tab>) -> String {
    let mark = |tab: &Tab| if tab.is_dirty() { " *" } else { "" };
    tab.map_or_else(
        || "Maquette".to_owned(),
        |tab| format!("{}{} - Maquette", tab.title(), mark(tab)),
    )
}
