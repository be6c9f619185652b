//! The window on a tablet or a kiosk. The canvas fills it, the tools lie on a rail along its foot,
//! and one panel at a time opens as a drawer.

use maquette_draw::Icon;
use maquette_ui::{Align, Density, Edge, Key, Label, MenuItem, Pane, PushButton, Split, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::{select::SelectNone, window::PressKey},
    docking::{
        Docking, Panel,
        commands::{CloseDrawer, ShowPanel},
    },
    kiosk::{profile::Profile, visit::EndVisit},
    panels::{Region, main_view, sections_ui},
    tab::Tab,
    widgets::{
        controls::{icon_button, named_icon_well},
        menus::{entries_ui, item_ui, submenu_ui},
    },
};

use super::{
    panel_ui, scene_ui,
    status_bar::{state, touch_keys_ui, work_ui},
    toolbar::{offered_modes, snapping_ui},
    top_bar::{all_tabs_ui, tabs_ui},
};

/// The label of the button that lists the modes.
pub const MODES: &str = "Modes";
/// The width from which a window has room for docked panels at the Touch density, in logical pixels.
const ROOM_FOR_DOCKS: f32 = 1600.0;
const ROOM_FOR_COMPACT_DOCKS: f32 = 900.0;
/// The panels that have a button of their own, and open beside the canvas where the window is wide.
const SIDE_PANELS: [(Panel, Edge); 2] = [
    (Panel::HIERARCHY, Edge::Left),
    (Panel::INSPECTOR, Edge::Right),
];

/// What the rail remembers for itself.
#[derive(Default)]
pub struct Rail {
    /// Whether it also shows the snapping controls and the keys that a touch screen lacks.
    shows_more: bool,
}

/// Whether the window has this layout. A narrow, upright one does at any density.
pub fn is_used(ui: &Ui, bench: &Workbench) -> bool {
    let width = ui.window_width();
    bench.profile().is_some()
        || match ui.theme().density {
            Density::Touch => width < ROOM_FOR_DOCKS,
            Density::Compact => width < ui.window_height().min(ROOM_FOR_COMPACT_DOCKS),
        }
}

pub fn window_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    // A game's buttons are in the inspector's place.
    let drawer = tab
        .game()
        .map(|_| Panel::INSPECTOR)
        .or(bench.state::<Docking>().drawer);
    let drawer = drawer.filter(|panel| panel.suits(bench, tab));
    bar_ui(ui, bench, tab, drawer, out);
    ui.group("middle", Style::column().fill(), |ui| match drawer {
        None => scene_ui(ui, bench, tab, out),
        Some(panel) => {
            let (title, (edge, size)) = (panel.title(bench.registry), place_of(ui, panel));
            let label = format!("{title} {}", ["width", "height"][edge.axis()]);
            Split::new(&label, edge, size).min_sizes(120.0, 240.0).show(
                ui,
                |ui, pane| match pane {
                    Pane::Main => scene_ui(ui, bench, tab, out),
                    Pane::Side => ui.region(
                        title,
                        Style::column().fill().padding_each(0.0, 4.0, 0.0, 0.0),
                        |ui| panel_ui(ui, bench, tab, panel, out),
                    ),
                },
            );
        }
    });
    let rail = Style::wrap()
        .fill_width()
        .centred()
        .padding(8.0, 4.0)
        .gap(8.0);
    ui.region(
        "Toolbar",
        rail.background(ui.theme().colors.background),
        |ui| match bench.profile() {
            Some(profile) => profile_rail_ui(ui, bench, tab, profile, out),
            None => rail_ui(ui, bench, tab, out),
        },
    );
    if bench.view_state::<Rail>().shows_more {
        ui.region("More", rail.background(ui.theme().colors.chrome), |ui| {
            more_ui(ui, bench, tab, out)
        });
    }
}

/// The edge that a panel's drawer opens from, and its size.
fn place_of(ui: &Ui, panel: Panel) -> (Edge, f32) {
    let side = SIDE_PANELS.into_iter().find(|&(other, _)| other == panel);
    match side.filter(|_| ui.window_width() > ui.window_height()) {
        Some((_, edge)) => (edge, ui.theme().sizes.inspector_width),
        None => (Edge::Bottom, (0.4 * ui.window_height()).round()),
    }
}

fn bar_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    drawer: Option<Panel>,
    out: &mut Vec<AnyCommand>,
) {
    let (theme, registry) = (ui.theme(), bench.registry);
    let bar = Style::row()
        .fill_width()
        .height(theme.button_height() + 8.0)
        .padding(4.0, 0.0)
        .gap(4.0);
    ui.group("top bar", bar.background(theme.colors.chrome), |ui| {
        if bench.profile().is_none() {
            ui.menu_bar(|ui| {
                ui.menu("Menu", |ui| {
                    registry
                        .menus()
                        .for_each(|menu| submenu_ui(ui, bench, menu, out))
                });
                ui.menu("Add", |ui| {
                    entries_ui(ui, bench, registry.submenu("Add"), out)
                });
            });
        }
        modes_ui(ui, bench, tab, out);
        match bench.profile() {
            Some(profile) => {
                ui.space(8.0);
                Label::new(&profile.title).title().fill_width().show(ui);
                let done = PushButton::new("I’m Done")
                    .icon(Icon::Check)
                    .primary()
                    .show(ui);
                out.extend(done.clicked().then(|| EndVisit.into()));
            }
            None => {
                ui.tab_strip("Documents", |ui| tabs_ui(ui, bench, 1, out));
                if bench.tabs.len() > 1 {
                    all_tabs_ui(ui, bench, out);
                }
            }
        }
        sections_ui(ui, Region::TopBar, bench, tab, out);
        work_ui(ui, bench, out);
        drawer_buttons_ui(ui, bench, tab, drawer, out);
        icon_button(ui, bench, registry.named("help.palette"), out);
    });
}

fn modes_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let modes = offered_modes(bench, tab);
    if modes.len() > 1 {
        ui.group("modes", Style::row().rigid(), |ui| {
            ui.menu_button(MODES, tab.tooling.mode.info().title, |ui| {
                modes
                    .iter()
                    .for_each(|mode| item_ui(ui, bench, bench.registry.named(mode.name), out))
            })
        });
    }
}

fn drawer_buttons_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    drawer: Option<Panel>,
    out: &mut Vec<AnyCommand>,
) {
    let registry = bench.registry;
    let is_offered = |panel: &Panel| {
        panel.suits(bench, tab)
            && bench
                .profile()
                .is_none_or(|profile| profile.has_panel(registry, *panel))
    };
    let in_game = tab.game().map(|_| "Stop playing first");
    for info in SIDE_PANELS
        .iter()
        .map(|(panel, _)| *panel)
        .filter(is_offered)
        .filter_map(|panel| panel.info(registry))
    {
        let is_open = drawer == Some(info.panel);
        if PushButton::icon_only(info.icon, info.title)
            .selected(is_open)
            .disabled(in_game)
            .show(ui)
            .clicked()
        {
            out.push(if is_open {
                CloseDrawer.into()
            } else {
                ShowPanel(info.panel).into()
            });
        }
    }
    let pages = Vec::from_iter(Panel::pages(registry).filter(is_offered));
    if pages.is_empty() {
        return;
    }
    let problems = tab.file.notes.len() + tab.analysis().problem_count();
    let icon = if problems > 0 {
        Icon::TriangleAlert
    } else {
        Icon::PanelBottom
    };
    let is_open = drawer.is_some_and(|panel| pages.contains(&panel));
    let button = PushButton::icon_only(icon, "Other panels")
        .selected(is_open)
        .disabled(in_game)
        .show(ui);
    if is_open {
        return out.extend(button.clicked().then(|| CloseDrawer.into()));
    }
    ui.attach_menu(button, |ui| {
        for info in pages.iter().filter_map(|panel| panel.info(registry)) {
            let count = if info.panel == Panel::PROBLEMS && problems > 0 {
                problems.to_string()
            } else {
                String::new()
            };
            let chosen = MenuItem::new(info.title)
                .icon(info.icon)
                .shortcut(&count)
                .show(ui);
            out.extend(chosen.then(|| ShowPanel(info.panel).into()));
        }
    });
}

fn rail_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    named_icon_well(ui, bench, "history", &["edit.undo", "edit.redo"], out);
    if tab.game().is_none() && main_view(tab).is_none() {
        tab.tooling.mode.toolbar_ui(ui, bench, tab, out);
    }
    sections_ui(ui, Region::ToolbarEnd, bench, tab, out);
    let shows_more = &mut bench.view_state::<Rail>().shows_more;
    *shows_more ^= PushButton::icon_only(Icon::Ellipsis, "Keys and snapping")
        .selected(*shows_more)
        .show(ui)
        .clicked();
}

fn more_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    touch_keys_ui(ui, bench, out);
    if tab.game().is_none() {
        sections_ui(ui, Region::Tools, bench, tab, out);
        if tab.tooling.mode.has_snapping() {
            snapping_ui(ui, bench, tab, out);
        }
    }
    bench
        .view()
        .into_iter()
        .for_each(|view| _ = Label::new(&state(&view)).small().wrap().show(ui));
}

/// Shows a large button, with a word under its icon, for each of a profile's tools.
fn profile_rail_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    profile: &Profile,
    out: &mut Vec<AnyCommand>,
) {
    let theme = ui.theme();
    if tab.game().is_some() {
        let stop = PushButton::new("Stop")
            .icon(Icon::Square)
            .primary()
            .show(ui);
        return out.extend(stop.clicked().then(|| SelectNone.into()));
    }
    let tools = profile
        .tools
        .iter()
        .map(|(name, word)| (name.as_str(), word.as_str()));
    for (name, word) in [("edit.undo", "Undo")].into_iter().chain(tools) {
        let action = bench.registry.named(name);
        let (is_on, refusal) = (
            action.command.is_on(bench) == Some(true),
            action.command.available(bench).err(),
        );
        let style = Style::column()
            .min_width(76.0)
            .align(Align::Centre, Align::Centre)
            .padding(6.0, 6.0)
            .gap(2.0)
            .radius(theme.sizes.radius);
        let style = style.background(if is_on {
            theme.colors.accent
        } else {
            theme.colors.button
        });
        let response = ui.disabled(refusal, |ui| {
            ui.clickable(name, word, style, false, |ui| {
                ui.sized_icon(action.icon.unwrap_or(Icon::Dot), theme.colors.text, 28.0);
                Label::new(word).show(ui);
            })
        });
        out.extend(response.clicked().then(|| action.command.clone()));
    }
    if tab.tooling.tool.has_draft(tab) {
        let finish = PushButton::new("Finish").primary().show(ui);
        out.extend(finish.clicked().then(|| PressKey(Key::Enter).into()));
    }
}
