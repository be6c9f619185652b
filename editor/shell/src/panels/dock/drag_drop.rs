//! Where a dragged tab would land.

use glam::{Vec2, vec2};
use maquette_geom::Rect;
use maquette_ui::{Edge, Ui};
use maquette_workbench::{
    command::AnyCommand,
    docking::{
        commands::{MovePanel, PopOutPanel},
        dock::Site,
        panel::Panel,
    },
};

/// How near to the window's edge a drop docks along that whole edge, in logical pixels.
const RIM: f32 = 14.0;
/// The fraction of a group, at each edge, in which a drop splits it. A drop elsewhere adds a tab.
const MARGIN: f32 = 0.28;

/// The drop targets on screen, as of the last layout.
#[derive(Default)]
pub struct Sites {
    pub whole: Rect,
    pub viewport: Rect,
    /// For each group, the panel in front, the number of tabs, and its place.
    pub groups: Vec<(Panel, usize, Rect)>,
    pub tabs: Vec<(Panel, Rect)>,
}

pub struct Landing {
    pub command: AnyCommand,
    pub mark: Rect,
    pub caption: &'static str,
}

impl Sites {
    /// What dropping a panel at a point would do, or `None` if it would change nothing.
    pub fn landing(
        &self,
        ui: &Ui,
        (panel, title): (Panel, &'static str),
        at: Vec2,
        is_popped_out: bool,
    ) -> Option<Landing> {
        let docked = |site, mark, caption| {
            Some(Landing {
                command: MovePanel(panel, site).into(),
                mark,
                caption,
            })
        };
        let scale = ui.scale();
        if !self.whole.contains(at) {
            let window = Rect::new(
                Vec2::ZERO,
                vec2(ui.window_width(), ui.window_height()) * scale,
            );
            return self
                .popping_out(panel, at, scale)
                .filter(|_| !is_popped_out && !window.contains(at));
        }
        if let Some(&(host, tab)) = self.tabs.iter().find(|(_, tab)| tab.contains(at)) {
            return docked(
                Site::Before(host),
                Rect::new(tab.min, tab.size().with_x(4.0 * scale)),
                "",
            )
            .filter(|_| host != panel);
        }
        let (edge, share) = nearest_edge(self.whole, at);
        if share * self.whole.size()[edge.axis()] < RIM * scale && edge != Edge::Top {
            return docked(Site::Window(edge), strip(self.whole, edge, 0.2), title);
        }
        let Some(&(host, count, area)) = self.groups.iter().find(|(_, _, area)| area.contains(at))
        else {
            let (edge, _) = nearest_edge(self.viewport, at);
            return docked(
                Site::Viewport(edge),
                strip(self.viewport, edge, 0.33),
                title,
            );
        };
        let is_among_tabs = self
            .tabs
            .iter()
            .any(|(_, tab)| area.contains(tab.centre()) && (tab.min.y..tab.max.y).contains(&at.y));
        match nearest_edge(area, at) {
            _ if host == panel && count == 1 => None,
            (edge, share) if share < MARGIN && !is_among_tabs => {
                docked(Site::Beside(host, edge), strip(area, edge, 0.5), title)
            }
            _ => docked(Site::Among(host), area, "As a tab"),
        }
    }

    fn popping_out(&self, panel: Panel, at: Vec2, scale: f32) -> Option<Landing> {
        let (_, tab) = self.tabs.iter().find(|(other, _)| *other == panel)?;
        let (_, _, area) = self
            .groups
            .iter()
            .find(|(_, _, area)| area.contains(tab.centre()))?;
        let size = (vec2(220.0, 120.0) * scale).min(self.whole.size());
        Some(Landing {
            command: PopOutPanel(panel, area.size() / scale).into(),
            mark: Rect::new(
                (at - size * 0.5)
                    .min(self.whole.max - size)
                    .max(self.whole.min),
                size,
            ),
            caption: "In its own window",
        })
    }
}

/// The edge nearest to a point, with its distance as a share of the rectangle.
fn nearest_edge(rect: Rect, at: Vec2) -> (Edge, f32) {
    let share = (at - rect.min) / rect.size().max(Vec2::ONE);
    let distances = Edge::ALL.map(|edge| {
        (
            edge,
            if edge.is_first() {
                share[edge.axis()]
            } else {
                1.0 - share[edge.axis()]
            },
        )
    });
    distances.into_iter().fold(distances[0], |nearest, other| {
        if other.1 < nearest.1 { other } else { nearest }
    })
}

fn strip(mut rect: Rect, edge: Edge, share: f32) -> Rect {
    let (axis, rest) = (
        edge.axis(),
        (rect.size()[edge.axis()] * (1.0 - share)).round(),
    );
    match edge.is_first() {
        true => rect.max[axis] -= rest,
        false => rect.min[axis] += rest,
    }
    rect
}
