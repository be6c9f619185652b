//! The tree of splits and tab groups that divides the main window.

use std::mem;

use maquette_ui::{Edge, Pane};
use serde::{Deserialize, Serialize};

use super::{Panel, check_size};
use crate::registry::Registry;

/// A node of the layout. The viewport is always on the main side of every split above it, so it
/// takes the spare room.
#[derive(Default, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Dock {
    #[default]
    Viewport,
    Tabs {
        panels: Vec<Panel>,
        shown: Panel,
    },
    Split {
        edge: Edge,
        /// The size of the side, in logical pixels. Without one, it gets what its panels usually need.
        #[serde(default)]
        size: Option<f32>,
        side: Box<Self>,
        main: Box<Self>,
    },
}

/// Where a panel can be put.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Site {
    /// As the last tab of this panel's group.
    Among(Panel),
    Before(Panel),
    /// At an edge of this panel's group, which is split to make room.
    Beside(Panel, Edge),
    Viewport(Edge),
    /// Along the whole of an edge of the window.
    Window(Edge),
}

/// The path from the root of the layout to a split: a leading 1, then one bit for each branch
/// taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Route(u32);

impl Route {
    pub const TOP: Self = Self(1);

    pub fn to(self, pane: Pane) -> Self {
        Self(self.0 << 1 | u32::from(pane == Pane::Main))
    }
}

impl Dock {
    /// The default layout.
    pub fn usual(registry: &Registry) -> Self {
        let pages = Self::Tabs {
            panels: Panel::pages(registry).collect(),
            shown: Panel::PROBLEMS,
        };
        let middle = Self::Viewport.with(Edge::Bottom, pages);
        middle
            .with(Edge::Right, Self::lone(Panel::INSPECTOR))
            .with(Edge::Left, Self::lone(Panel::HIERARCHY))
    }

    /// The panels of each group, and the one in front.
    pub fn groups(&self) -> Vec<(&[Panel], Panel)> {
        match self {
            Self::Viewport => Vec::new(),
            Self::Tabs { panels, shown } => vec![(panels, *shown)],
            Self::Split { side, main, .. } => [side.groups(), main.groups()].concat(),
        }
    }

    pub fn has(&self, panel: Panel) -> bool {
        self.any(&|leaf| matches!(leaf, Self::Tabs { panels, .. } if panels.contains(&panel)))
    }

    pub fn has_viewport(&self) -> bool {
        self.any(&|leaf| *leaf == Self::Viewport)
    }

    /// Whether the viewport or any group passes a test.
    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        match self {
            Self::Split { side, main, .. } => side.any(test) || main.any(test),
            leaf => test(leaf),
        }
    }

    /// Brings a panel to the front of its group, and returns whether it is in this layout.
    pub fn bring_forward(&mut self, panel: Panel) -> bool {
        match self.leaf(Some(panel)) {
            Some(Self::Tabs { shown, .. }) => *shown = panel,
            _ => return false,
        }
        true
    }

    /// Moves a panel to a site. A site beside nothing but the panel itself changes nothing.
    pub fn place(&mut self, panel: Panel, mut site: Site) {
        if let Site::Among(host) | Site::Before(host) | Site::Beside(host, _) = &mut site
            && *host == panel
        {
            let groups = self.groups();
            let mates = groups.iter().find(|(panels, _)| panels.contains(&panel));
            match mates.and_then(|(panels, _)| panels.iter().find(|&&other| other != panel)) {
                Some(&mate) => *host = mate,
                None => return,
            }
        }
        self.remove(panel);
        let (target, edge) = match site {
            Site::Window(edge) => (Some(&mut *self), edge),
            Site::Viewport(edge) => (self.leaf(None), edge),
            Site::Beside(host, edge) => (self.leaf(Some(host)), edge),
            Site::Among(host) | Site::Before(host) => {
                if let Some(Self::Tabs { panels, shown }) = self.leaf(Some(host)) {
                    let before = panels.iter().position(|&other| site == Site::Before(other));
                    panels.insert(before.unwrap_or(panels.len()), panel);
                    *shown = panel;
                }
                return;
            }
        };
        if let Some(target) = target {
            *target = mem::replace(target, Self::Viewport).with(edge, Self::lone(panel));
        }
    }

    pub fn remove(&mut self, panel: Panel) {
        match self {
            Self::Viewport => {}
            Self::Tabs { panels, shown } => {
                panels.retain(|&other| other != panel);
                *shown = panels
                    .first()
                    .copied()
                    .filter(|_| *shown == panel)
                    .unwrap_or(*shown);
            }
            Self::Split { side, main, .. } => {
                side.remove(panel);
                main.remove(panel);
                if side.is_empty() {
                    *self = mem::replace(main, Self::Viewport);
                } else if main.is_empty() {
                    *self = mem::replace(side, Self::Viewport);
                }
            }
        }
    }

    pub fn resize(&mut self, route: Route, new: Option<f32>) {
        let mut dock = self;
        for turn in (0..route.0.ilog2()).rev() {
            let Self::Split { side, main, .. } = dock else {
                return;
            };
            dock = if route.0 >> turn & 1 == 1 { main } else { side };
        }
        if let Self::Split { size, .. } = dock {
            *size = new;
        }
    }

    pub(super) fn check(&self) -> Result<(), String> {
        if !self.has_viewport() {
            return Err("a layout has no viewport".to_owned());
        }
        self.check_parts()
    }

    fn check_parts(&self) -> Result<(), String> {
        match self {
            Self::Tabs { panels, shown } if !panels.contains(shown) => Err(format!(
                "{shown:?} is shown by a group that does not have it"
            )),
            Self::Split { side, .. } if side.has_viewport() => {
                Err("the viewport must be on the main side of a split".to_owned())
            }
            Self::Split {
                size, side, main, ..
            } => size
                .map_or(Ok(()), check_size)
                .and(side.check_parts())
                .and(main.check_parts()),
            _ => Ok(()),
        }
    }

    fn lone(panel: Panel) -> Self {
        Self::Tabs {
            panels: vec![panel],
            shown: panel,
        }
    }

    fn with(self, edge: Edge, side: Self) -> Self {
        Self::Split {
            edge,
            size: None,
            side: Box::new(side),
            main: Box::new(self),
        }
    }

    fn is_empty(&self) -> bool {
        matches!(self, Self::Tabs { panels, .. } if panels.is_empty())
    }

    /// Finds the group that contains a panel or, for `None`, the viewport.
    fn leaf(&mut self, panel: Option<Panel>) -> Option<&mut Self> {
        match self {
            Self::Split { side, main, .. } => side.leaf(panel).or_else(|| main.leaf(panel)),
            leaf => panel
                .map_or(leaf.has_viewport(), |panel| leaf.has(panel))
                .then_some(leaf),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::docking::PanelLayout;

    #[test]
    fn any_moves_keep_every_panel_once_and_the_viewport_on_the_main_side() {
        let (mut random, mut layout) = (fastrand::Rng::with_seed(1), PanelLayout::default());
        let all = [
            "Hierarchy",
            "Inspector",
            "Problems",
            "History",
            "A",
            "B",
            "C",
            "D",
        ]
        .map(Panel);
        all.into_iter()
            .for_each(|panel| layout.dock.place(panel, Site::Viewport(Edge::Bottom)));
        for _ in 0..2000 {
            let [panel, host] = [(); 2].map(|()| all[random.usize(..all.len())]);
            let edge = Edge::ALL[random.usize(..4)];
            let sites = [
                Site::Among(host),
                Site::Before(host),
                Site::Beside(host, edge),
                Site::Viewport(edge),
                Site::Window(edge),
            ];
            layout.dock.place(panel, sites[random.usize(..sites.len())]);
            assert_eq!(layout.check(), Ok(()));
            assert!(all.iter().all(|&panel| layout.dock.has(panel)));
        }
    }
}
