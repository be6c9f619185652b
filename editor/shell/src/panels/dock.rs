//! The layout on screen: splits, groups of tabs, and panels in windows of their own.

pub mod drag_drop;

use glam::Vec2;
use maquette_draw::Icon;
use maquette_geom::Rect;
use maquette_ui::{DockTabEvent, Edge, Edit, MenuItem, Pane, Split, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    docking::{
        Docking,
        commands::{
            ClosePanel, DockBack, MovePanel, PopOutPanel, ResizeSplit, ShowPanel, can_rearrange,
        },
        dock::{Dock, Route, Site},
        panel::Panel,
    },
    tab::Tab,
};

use self::drag_drop::Sites;
use super::{Panels, assets, panel_ui, scene_ui};

#[derive(Default)]
pub struct DockView {
    /// A tab that is being dragged, and where the pointer is.
    carried: Option<(Panel, Vec2)>,
    /// Whether a panel that needs room has been shown under the viewport. Its group then stays
    /// tall, so its tabs stay put.
    is_tall: bool,
    /// For each group: the panel in front, the number of tabs, and its rectangle.
    groups: Vec<(Panel, usize, Rect)>,
}

impl DockView {
    pub fn panel_at(&self, at: Vec2) -> Option<Panel> {
        self.groups
            .iter()
            .find(|(.., area)| area.contains(at))
            .map(|&(panel, ..)| panel)
    }
}

/// The state of one pass over the layout, which declares its widgets.
struct DockPass<'a> {
    bench: &'a Workbench,
    tab: &'a Tab,
    panels: &'a mut Panels,
    out: &'a mut Vec<AnyCommand>,
    sites: Sites,
    is_dropped: bool,
}

pub fn dock_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    panels: &mut Panels,
    out: &mut Vec<AnyCommand>,
) {
    let layout = &bench.state::<Docking>().current;
    panels.dock.is_tall |= Panel::pages(bench.registry).any(|page| {
        layout.shows(page)
            && layout.dock.has(page)
            && !matches!(page, Panel::PROBLEMS | Panel::HISTORY)
    });
    let mut pass = DockPass {
        bench,
        tab,
        panels,
        out,
        sites: Sites::default(),
        is_dropped: false,
    };
    ui.group("dock", Style::column().fill(), |ui| {
        pass.sites.whole = ui.measured_parent();
        pass.dock_ui(ui, &layout.dock, Route::TOP);
    });
    for (&panel, window) in layout
        .windows
        .iter()
        .filter(|(panel, _)| panel.suits(bench, tab))
    {
        ui.side_window(
            panel.number(bench.registry),
            &format!("{} - {}", panel.title(bench.registry), tab.title()),
            window.size,
            window.place,
            |ui| pass.group_ui(ui, &[panel], panel),
        );
    }
    pass.panels.dock.groups.clone_from(&pass.sites.groups);
    let Some((panel, at)) = pass.panels.dock.carried else {
        return;
    };
    let landing = pass.sites.landing(
        ui,
        (panel, panel.title(bench.registry)),
        at,
        layout.windows.contains_key(&panel),
    );
    if pass.is_dropped {
        pass.panels.dock.carried = None;
        pass.out.extend(landing.map(|landing| landing.command));
    } else if let Some(landing) = landing {
        ui.landing_mark(landing.mark, landing.caption);
    }
}

impl DockPass<'_> {
    fn dock_ui(&mut self, ui: &mut Ui, dock: &Dock, route: Route) {
        match dock {
            Dock::Viewport => ui.group("viewport", Style::column().fill(), |ui| {
                self.sites.viewport = ui.measured_parent();
                scene_ui(ui, self.bench, self.tab, self.out);
            }),
            Dock::Tabs { panels, shown } => self.group_ui(ui, panels, *shown),
            Dock::Split { side, main, .. } if !self.is_seen(side) => {
                self.dock_ui(ui, main, route.to(Pane::Main))
            }
            Dock::Split { side, main, .. } if !self.is_seen(main) => {
                self.dock_ui(ui, side, route.to(Pane::Side))
            }
            Dock::Split {
                edge,
                size,
                side,
                main,
            } => {
                let first = side.groups()[0].0[0];
                let label = format!(
                    "{} {}",
                    first.title(self.bench.registry),
                    ["width", "height"][edge.axis()]
                );
                let usual = main
                    .has_viewport()
                    .then(|| self.usual_size(ui, side, *edge));
                let split = Split::new(&label, *edge, usual).min_sizes(
                    self.least_size(ui, side, *edge),
                    self.least_size(ui, main, *edge),
                );
                let change = split.show_at(ui, *size, |ui, pane| {
                    self.dock_ui(
                        ui,
                        if pane == Pane::Side { side } else { main },
                        route.to(pane),
                    )
                });
                if let Some(Edit::Set(size) | Edit::Update(size)) = change {
                    self.out.push(
                        ResizeSplit {
                            route,
                            size,
                            has_ended: matches!(change, Some(Edit::Set(_))),
                        }
                        .into(),
                    );
                }
            }
        }
    }

    fn group_ui(&mut self, ui: &mut Ui, panels: &[Panel], shown: Panel) {
        let panels = Vec::from_iter(
            panels
                .iter()
                .copied()
                .filter(|panel| panel.suits(self.bench, self.tab)),
        );
        let shown = if panels.contains(&shown) {
            shown
        } else {
            panels[0]
        };
        let colors = &ui.theme().colors;
        let background = if shown == Panel::INSPECTOR {
            colors.inspector_background
        } else {
            colors.background
        };
        // The region is not named after the front panel, or choosing a tab would change that tab's
        // identity.
        let name = if panels.len() == 1 {
            shown.title(self.bench.registry).to_owned()
        } else {
            format!("{} and others", panels[0].title(self.bench.registry))
        };
        ui.region(&name, Style::column().fill().background(background), |ui| {
            let area = ui.measured_parent();
            self.sites.groups.push((shown, panels.len(), area));
            ui.dock_strip(|ui| {
                panels
                    .iter()
                    .for_each(|&panel| self.tab_ui(ui, panel, panel == shown, area))
            });
            ui.group(shown, Style::column().fill(), |ui| {
                panel_ui(ui, self.bench, self.tab, shown, self.out)
            });
        });
    }

    fn tab_ui(&mut self, ui: &mut Ui, panel: Panel, is_shown: bool, area: Rect) {
        let title = match (
            panel,
            self.tab.file.notes.len() + self.tab.analysis().problem_count(),
        ) {
            (Panel::HIERARCHY, _) if self.tab.tooling.is_character() => "Skeleton".to_owned(),
            (Panel::PROBLEMS, count @ 1..) => format!("Problems {count}"),
            _ => panel.title(self.bench.registry).to_owned(),
        };
        let (id, event) = ui.dock_tab(panel, &title, is_shown);
        self.sites.tabs.push((panel, ui.rect(id)));
        let can_move = can_rearrange(self.bench).is_ok();
        match event {
            Some(DockTabEvent::Selected) => self.out.push(ShowPanel(panel).into()),
            Some(DockTabEvent::ContextMenu(at)) if can_move => ui.open_context_menu(panel, at),
            Some(DockTabEvent::Carried(at)) if can_move => {
                self.panels.dock.carried = Some((panel, at))
            }
            Some(DockTabEvent::Dropped) => self.is_dropped = true,
            Some(DockTabEvent::Cancelled) => self.panels.dock.carried = None,
            _ => {}
        }
        let size = area.size() / ui.scale();
        ui.context_menu(panel, |ui| self.menu_ui(ui, panel, size));
    }

    /// Shows a tab's context menu, which offers every move that a drag can make.
    fn menu_ui(&mut self, ui: &mut Ui, panel: Panel, size: Vec2) {
        let (layout, mut chosen) = (&self.bench.state::<Docking>().current, None);
        let mut offer = |ui: &mut Ui, title: &str, icon, command: AnyCommand| {
            if MenuItem::new(title).icon(icon).show(ui) {
                chosen = Some(command);
            }
        };
        match layout.windows.contains_key(&panel) {
            true => offer(ui, "Dock Back", Icon::PanelsTopLeft, DockBack(panel).into()),
            false => offer(
                ui,
                "Pop Out",
                Icon::ExternalLink,
                PopOutPanel(panel, size).into(),
            ),
        }
        ui.separator();
        for (title, icon, edge) in [
            ("Dock Left", Icon::PanelLeft, Edge::Left),
            ("Dock Right", Icon::PanelRight, Edge::Right),
            ("Dock Above", Icon::PanelTop, Edge::Top),
            ("Dock Below", Icon::PanelBottom, Edge::Bottom),
        ] {
            offer(
                ui,
                title,
                icon,
                MovePanel(panel, Site::Viewport(edge)).into(),
            );
        }
        let groups = layout
            .dock
            .groups()
            .into_iter()
            .filter(|(panels, _)| !panels.contains(&panel));
        for host in groups
            .map(|(_, shown)| shown)
            .filter(|host| host.suits(self.bench, self.tab))
        {
            MenuItem::new(&format!("Dock with {}", host.title(self.bench.registry))).submenu(
                ui,
                |ui| {
                    offer(
                        ui,
                        "As a Tab",
                        Icon::PanelsTopLeft,
                        MovePanel(panel, Site::Among(host)).into(),
                    );
                    offer(
                        ui,
                        "Under It",
                        Icon::Rows2,
                        MovePanel(panel, Site::Beside(host, Edge::Bottom)).into(),
                    );
                    offer(
                        ui,
                        "Beside It",
                        Icon::Columns2,
                        MovePanel(panel, Site::Beside(host, Edge::Right)).into(),
                    );
                },
            );
        }
        ui.separator();
        offer(ui, "Close Panel", Icon::X, ClosePanel(panel).into());
        self.out.extend(chosen);
    }

    fn is_seen(&self, dock: &Dock) -> bool {
        dock.any(&|leaf| match leaf {
            Dock::Tabs { panels, .. } => {
                panels.iter().any(|panel| panel.suits(self.bench, self.tab))
            }
            _ => true,
        })
    }

    /// The size of a split's side until the user drags it. Side panels start narrower in a small
    /// window, as far as their text allows.
    fn usual_size(&self, ui: &Ui, side: &Dock, edge: Edge) -> f32 {
        let (theme, row) = (ui.theme(), ui.theme().row_height());
        let width = |usual: f32, share: f32, ems: f32| {
            usual
                .min(ui.window_width() * share)
                .max(theme.fonts.body * ems)
        };
        let is_hierarchy = side.has(Panel::HIERARCHY) && !side.has(Panel::INSPECTOR);
        match edge.axis() {
            // Skeletons are deep, and their rows have suffixes.
            0 if is_hierarchy && self.tab.tooling.is_character() => {
                width(theme.sizes.hierarchy_width * 1.3, 0.23, 7.5)
            }
            0 if is_hierarchy => width(theme.sizes.hierarchy_width, 0.19, 7.5),
            0 => width(theme.sizes.inspector_width, 0.33, 11.0),
            _ if self.panels.dock.is_tall
                || side.has(Panel::HIERARCHY)
                || side.has(Panel::INSPECTOR) =>
            {
                assets::usual_height(ui)
                    .max(row * 10.0)
                    .min(ui.window_height() * 0.35)
            }
            _ => (row * 5.0).min(ui.window_height() * 0.15),
        }
    }

    fn least_size(&self, ui: &Ui, dock: &Dock, along: Edge) -> f32 {
        match dock {
            _ if !self.is_seen(dock) => 0.0,
            Dock::Viewport => [140.0, 96.0][along.axis()],
            Dock::Tabs { panels, .. } if along.axis() == 1 => {
                // Under the viewport, which has about half of the window, many tabs take two lines.
                // They must still leave a row for the panel.
                let seen = panels
                    .iter()
                    .filter(|panel| panel.suits(self.bench, self.tab));
                let is_crowded =
                    seen.count() as f32 * ui.theme().fonts.body * 5.5 > ui.window_width() / 2.0;
                ui.theme().row_height() * if is_crowded { 3.0 } else { 1.0 } + 8.0
            }
            Dock::Tabs { .. } if dock.has(Panel::INSPECTOR) => 260.0,
            Dock::Tabs { .. } => 150.0,
            Dock::Split {
                edge, side, main, ..
            } => {
                let [side, main] = [side, main].map(|dock| self.least_size(ui, dock, along));
                if edge.axis() == along.axis() {
                    side + main
                } else {
                    side.max(main)
                }
            }
        }
    }
}
