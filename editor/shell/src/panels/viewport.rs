//! The canvas, the few controls that float over it, and its context menu.

use glam::Vec3;
use maquette_draw::{Icon, Shading};
use maquette_geom::{Camera, Projection};
use maquette_scene::Workspace;
use maquette_ui::{Align, Density, Edge, Label, Pane, PushButton, Split, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::panes::{ActivatePane, VIEWPORT_MENU},
    modes::arrange::ArrangeMode,
    panels::{Region, sections_ui},
    panes::{Arrangement, PANE_VIEWS},
    tab::Tab,
    widgets::{
        controls::{action_button, icon_button},
        menus::{entries_ui, submenu_ui},
    },
};

use super::introduction::introduction_ui;
use crate::tours::card::tour_card_ui;

pub fn viewport_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    ui.region("Viewport", Style::stack().fill().clipped(), |ui| {
        let panes = tab.shown_panes();
        match panes.len() {
            1 => pane_ui(ui, bench, tab, panes.start, out),
            2 => pair_ui(ui, bench, tab, 0, out),
            _ => Split::new("Pane height", Edge::Top, None)
                .min_sizes(48.0, 48.0)
                .show(ui, |ui, half| {
                    pair_ui(ui, bench, tab, if half == Pane::Side { 0 } else { 2 }, out)
                }),
        }
        ui.group(
            "messages",
            Style::column().fill().align(Align::Centre, Align::End),
            |ui| {
                ui.toast_room();
                sections_ui(ui, Region::OverViewport, bench, tab, out);
                guidance_ui(ui, bench, tab, out);
            },
        );
    });
    ui.context_menu(VIEWPORT_MENU, |ui| {
        tab.tooling.mode.menu_ui(ui, bench, tab, out)
    });
}

/// Declares a pane and the next one, side by side. Both rows of four panes share one splitter's place.
fn pair_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, first: usize, out: &mut Vec<AnyCommand>) {
    Split::new("Pane width", Edge::Left, None)
        .min_sizes(70.0, 70.0)
        .show(ui, |ui, half| {
            pane_ui(ui, bench, tab, first + usize::from(half == Pane::Main), out)
        });
}

/// Shows one piece of guidance at a time: a tour, a mode's introduction, or how to fill an empty document.
fn guidance_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    if tour_card_ui(ui, bench, out) || introduction_ui(ui, bench, tab, out) {
        return;
    }
    let is_empty = tab.graph().bounds().is_empty() && !tab.node_index().has_joints();
    if !is_empty
        || bench.profile().is_some()
        || !tab.tooling.mode.is::<ArrangeMode>()
        || tab.tooling.tool.has_draft(tab)
        || tab.game().is_some()
    {
        return;
    }
    let advice = match (tab.tooling.workspace, ui.theme().density) {
        (Workspace::Character, Density::Compact) => "Press J and click to place joints",
        (Workspace::Character, Density::Touch) => "Take the Joint tool, and tap to place joints",
        (Workspace::Level, _) => {
            "Choose Layout to snap rooms together, or add something from the Add menu"
        }
        (_, Density::Compact) => "Right-click to add a shape",
        (_, Density::Touch) => "Press and hold to add a shape",
    };
    ui.group("advice", Style::column().padding(24.0, 24.0), |ui| {
        Label::new(advice).muted().wrap().show(ui)
    });
}

fn pane_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, pane: usize, out: &mut Vec<AnyCommand>) {
    ui.group(pane, Style::stack().fill().clipped(), |ui| {
        ui.canvas(
            PANE_VIEWS[pane],
            if pane == tab.shown_panes().start {
                "Scene"
            } else {
                ["", "Scene 2", "Scene 3", "Scene 4"][pane]
            },
        );
        if let Some(game) = tab.preview.as_ref().filter(|_| tab.game().is_some()) {
            return game.viewport_ui(ui);
        }
        if bench.profile().is_some() {
            return ui.group("corner", Style::row().padding(8.0, 8.0), |ui| {
                icon_button(ui, bench, bench.registry.named("view.frame_all"), out)
            });
        }
        ui.group(
            "corner",
            Style::row()
                .place(Align::Start, Align::Start)
                .padding(8.0, 8.0),
            |ui| {
                let mut chosen = Vec::new();
                camera_bar_ui(ui, bench, tab, pane, &mut chosen);
                out.extend(
                    chosen
                        .into_iter()
                        .flat_map(|command| [ActivatePane(pane).into(), command]),
                );
            },
        );
    });
}

fn camera_bar_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    pane: usize,
    out: &mut Vec<AnyCommand>,
) {
    let (theme, shown) = (ui.theme(), tab.panes.get(pane));
    let is_one_of_several = tab.shown_panes().len() > 1;
    let rim = if is_one_of_several && pane == tab.panes.active() {
        theme.colors.accent
    } else {
        theme.colors.border
    };
    let bar = Style::wrap()
        .padding(2.0, 2.0)
        .gap(2.0)
        .radius(theme.sizes.radius + 1.0);
    // A 2D document has no shading, and a narrow pane has no room. The View menu always has these
    // items.
    let is_spatial = matches!(
        tab.tooling.workspace,
        Workspace::Level | Workspace::Character
    );
    let room = bench.screen.pane_rects[pane].size().x / bench.style.px(theme.fonts.body);
    ui.group(
        "camera",
        bar.background(theme.colors.background).border(rim),
        |ui| {
            let shading = match shown.shading {
                Shading::Wireframe => "Wireframe",
                Shading::Solid => "Solid",
                Shading::Textured => "Textured",
                Shading::Coordinates => "UVs",
                Shading::Light => "Light",
                Shading::Texels => "Texels",
            };
            let menus = [
                ("Camera", view_name(&shown.camera), true),
                ("Shading", shading, is_spatial && room > 32.0),
                ("Overlays", "Overlays", is_spatial && room > 46.0),
            ];
            for (title, text, _) in menus.into_iter().filter(|&(_, _, is_shown)| is_shown) {
                let mut is_open = false;
                ui.menu_button(title, text, |ui| {
                    is_open = true;
                    entries_ui(ui, bench, bench.registry.submenu(title), out);
                    // Menus that do not fit on the bar become submenus of the first one.
                    for (hidden, ..) in menus
                        .into_iter()
                        .filter(|&(_, _, is_shown)| is_spatial && !is_shown && title == "Camera")
                    {
                        submenu_ui(ui, bench, bench.registry.submenu(hidden), out);
                    }
                });
                out.extend(
                    (is_open && pane != tab.panes.active()).then(|| ActivatePane(pane).into()),
                );
            }
            if tab.panes.arrangement != Arrangement::One {
                return ["view.maximise", "view.one_pane"]
                    .into_iter()
                    .for_each(|name| icon_button(ui, bench, bench.registry.named(name), out));
            }
            icon_button(ui, bench, bench.registry.named("view.frame_all"), out);
            let grid = bench.registry.named("view.toggle_grid");
            action_button(
                ui,
                bench,
                grid,
                PushButton::icon_only(Icon::Grid3x3, grid.title),
                out,
            );
            if is_spatial {
                icon_button(ui, bench, bench.registry.named("view.four_panes"), out);
            }
        },
    );
}

fn view_name(camera: &Camera) -> &'static str {
    let sides = [
        (Vec3::Z, "Top (2D)"),
        (Vec3::NEG_Z, "Bottom"),
        (Vec3::NEG_Y, "Front"),
        (Vec3::Y, "Back"),
        (Vec3::X, "Right"),
        (Vec3::NEG_X, "Left"),
    ];
    let side = sides
        .into_iter()
        .find(|(side, _)| *side == -camera.forward());
    match camera.projection {
        Projection::Perspective => "Perspective",
        Projection::Orthographic => side.map_or("Orthographic", |(_, name)| name),
    }
}
