//! The Timeline panel: a dope sheet or curves, under the controls of the playhead.
//!
//! `layout` says where everything is, `painting` and `curves` draw it, and `input` turns the pointer into commands.

mod curves;
mod header;
mod input;
mod layout;
mod painting;
pub mod view;

use glam::Vec2;
use maquette_draw::{Icon, RenderScene, ViewId};
use maquette_geom::{Rect, Viewpoint};
use maquette_ui::{Style, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command, Recording},
    error::{CommandResult, Reason},
    menus::{Action, NamedCommand},
    panels::Canvas,
    tab::Tab,
    viewport::painter::Painter,
    widgets::menus::entries_ui,
};
use serde::{Deserialize, Serialize};

pub use self::input::Pointer;
use self::{curves::Plot, layout::Layout, view::TimelineView};
use crate::state::{animating, current, state, state_mut};

const CANVAS: ViewId = ViewId(3);
const MENU: &str = "timeline";

pub struct Timeline;

pub fn panel_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    header::header_ui(ui, bench, tab, out);
    ui.group("sheet", Style::stack().fill().clipped(), |ui| {
        _ = ui.canvas(CANVAS, "Keys")
    });
    ui.context_menu(MENU, |ui| {
        entries_ui(ui, bench, bench.registry.submenu("Keys"), out)
    });
}

impl Canvas for Timeline {
    fn id(&self) -> ViewId {
        CANVAS
    }

    fn update(&self, bench: &mut Workbench, rect: Rect) {
        bench.state_mut::<Pointer>().canvas = rect;
    }

    fn scene<'a>(&self, _: &'a Workbench, _: Option<Rect>) -> Option<(Viewpoint, &'a RenderScene)> {
        None
    }

    fn paint(&self, bench: &Workbench, tab: &Tab, painter: &mut Painter) {
        let current = current(tab);
        painting::paint(
            &Layout::new(bench, tab, current.as_ref()),
            bench.state(),
            painter,
        );
    }

    fn locate(&self, bench: &Workbench, label: &str) -> Option<Vec2> {
        let tab = animating(bench).ok()?;
        let current = current(tab);
        let layout = Layout::new(bench, tab, current.as_ref());
        Plot::new(&layout, None)
            .and_then(|plot| plot.locate(&layout, label))
            .or_else(|| layout.locate(label))
    }

    fn is_dragging(&self, bench: &Workbench) -> bool {
        bench.state::<Pointer>().is_dragging()
    }

    fn is_moving(&self, bench: &Workbench) -> bool {
        bench.tab().is_some_and(|tab| state(tab).ticked.is_some())
    }
}

/// Replaces what the timeline shows.
#[derive(Clone, Debug, PartialEq)]
pub struct SetView(pub TimelineView);

impl Command for SetView {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        state_mut(bench)?.view = self.0.clone();
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Shows curves on the timeline, or else the dope sheet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShowCurves(pub bool);

impl NamedCommand for ShowCurves {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("clip.show_dope_sheet", "Dope Sheet", Self(false)).icon(Icon::Rows3),
            Action::new("clip.show_curves", "Curves", Self(true)).icon(Icon::Spline),
        ]
    }
}

impl Command for ShowCurves {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        animating(bench).map(drop)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(state(bench.tab()?).view.shows_curves == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        state_mut(bench)?.view.shows_curves = self.0;
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FitTimeline;

impl NamedCommand for FitTimeline {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("clip.fit_timeline", "Show the Whole Clip", Self)
                .icon(Icon::UnfoldHorizontal),
        ]
    }
}

impl Command for FitTimeline {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        animating(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let state = state_mut(bench)?;
        state.view.span = None;
        state.fitted.take();
        Ok(())
    }
}
