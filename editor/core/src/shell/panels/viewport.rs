//! The canvas, the few controls that float over it, and its context menu.

use glam::Vec3;
use maquette_draw::Icon;
use maquette_geom::{Camera, Projection};
use maquette_scene::Workspace;
use maquette_ui::{Align, Label, MenuItem, PushButton, Style, Ui};

use super::{
    MERGE_MENU, VIEWPORT_MENU,
    introduction::introduction_ui,
    menus::{entries_ui, item_ui, selection_menu_ui, submenu_ui},
};
use crate::{
    features::{
        puzzle::{panels::play::banner_ui, preview::commands::current_play},
        walkmesh::preview::commands::current_walk,
    },
    workbench::{
        Workbench,
        commands::{AnchorHost, Command, Select, ViewCommand, registry},
        modes::Mode,
        panes::{Arrangement, PANE_VIEWS},
        tab::Tab,
        widgets::controls::{action_button, icon_button, node_icon},
    },
};

/// The most things under the pointer that the context menu lists.
const MOST_LISTED: usize = 16;

pub fn viewport_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<Command>) {
    let lines = |style: Style| style.fill().gap(1.0);
    ui.region(
        "Viewport",
        lines(Style::column())
            .clipped()
            .background(ui.theme().colors.border),
        |ui| {
            for row in Vec::from_iter(tab.shown_panes()).chunks(2) {
                ui.group(row[0], lines(Style::row()), |ui| {
                    row.iter()
                        .for_each(|&pane| pane_ui(ui, bench, tab, pane, out))
                });
            }
        },
    );
    ui.context_menu(VIEWPORT_MENU, |ui| match tab.tooling.mode {
        Mode::Arrange => arrange_menu_ui(ui, bench, tab, out),
        Mode::Reshape => entries_ui(ui, bench, registry::submenu("Points"), out),
        Mode::Attach => attach_menu_ui(ui, bench, tab, out),
        Mode::Layout => {}
        Mode::Rooms => entries_ui(ui, bench, registry::submenu("Rooms"), out),
        Mode::Walkmesh => entries_ui(ui, bench, registry::submenu("Edit Walkmesh"), out),
    });
    ui.context_menu(MERGE_MENU, |ui| {
        [
            "walkmesh.merge_at_centre",
            "walkmesh.merge_at_cursor",
            "walkmesh.merge_by_distance",
        ]
        .into_iter()
        .for_each(|name| item_ui(ui, bench, registry::named(name), out))
    });
}

fn pane_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, pane: usize, out: &mut Vec<Command>) {
    ui.group(pane, Style::stack().fill().clipped(), |ui| {
        ui.canvas(
            PANE_VIEWS[pane],
            if pane == tab.shown_panes().start {
                "Scene"
            } else {
                ["", "Scene 2", "Scene 3", "Scene 4"][pane]
            },
        );
        if let Some(play) = current_play(tab) {
            return banner_ui(ui, play);
        }
        if current_walk(tab).is_some() {
            return;
        }
        if pane == 0
            && tab.tooling.mode == Mode::Arrange
            && tab.draft.is_empty()
            && tab.graph().bounds().is_empty()
            && !tab.node_index().has_joints()
        {
            ui.group(
                "advice",
                Style::column()
                    .place(Align::Centre, Align::End)
                    .padding(24.0, 110.0),
                |ui| {
                    Label::new(if tab.tooling.is_character() {
                        "Press J and click to place joints"
                    } else if tab.tooling.workspace == Workspace::Level {
                        "Choose Layout to snap rooms together, or add something from the Add menu"
                    } else {
                        if ui.theme().density == maquette_ui::Density::Touch {
                            "Press and hold to add a shape"
                        } else {
                            "Right-click to add a shape"
                        }
                    })
                    .muted()
                    .wrap()
                    .show(ui);
                },
            );
        }
        if pane == tab.shown_panes().start {
            introduction_ui(ui, bench, tab, out);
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
                        .flat_map(|command| [ViewCommand::ActivatePane(pane).into(), command]),
                );
            },
        );
    });
}

fn camera_bar_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, pane: usize, out: &mut Vec<Command>) {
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
    // Flat things have no shading, and a narrow pane no room. The View menu has it all.
    let is_spatial = matches!(
        tab.tooling.workspace,
        Workspace::Level | Workspace::Character
    );
    let room = bench.pane_rects[pane].size().x / bench.style.px(theme.fonts.body);
    ui.group(
        "camera",
        bar.background(theme.colors.background).border(rim),
        |ui| {
            let shading = ["Wireframe", "Solid", "Textured", "UVs"][shown.shading as usize];
            let menus = [
                ("Camera", view_name(&shown.camera), true),
                ("Shading", shading, is_spatial && room > 32.0),
                ("Overlays", "Overlays", is_spatial && room > 46.0),
            ];
            for (title, text, _) in menus.into_iter().filter(|&(_, _, is_shown)| is_shown) {
                let mut is_open = false;
                ui.menu_button(title, text, |ui| {
                    is_open = true;
                    entries_ui(ui, bench, registry::submenu(title), out);
                    // What has no room on the bar is under the first menu.
                    for (hidden, ..) in menus
                        .into_iter()
                        .filter(|&(_, _, is_shown)| is_spatial && !is_shown && title == "Camera")
                    {
                        submenu_ui(ui, bench, registry::submenu(hidden), out);
                    }
                });
                out.extend(
                    (is_open && pane != tab.panes.active())
                        .then(|| ViewCommand::ActivatePane(pane).into()),
                );
            }
            if tab.panes.arrangement != Arrangement::One {
                return ["view.maximise", "view.one_pane"]
                    .into_iter()
                    .for_each(|name| icon_button(ui, bench, registry::named(name), out));
            }
            icon_button(ui, bench, registry::named("view.frame_all"), out);
            let grid = registry::named("view.toggle_grid");
            action_button(
                ui,
                bench,
                grid,
                PushButton::icon_only(Icon::Grid3x3, grid.title),
                out,
            );
            if is_spatial {
                icon_button(ui, bench, registry::named("view.four_panes"), out);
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

fn attach_menu_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<Command>) {
    let under = bench
        .view()
        .and_then(|view| view.selectable_at(bench.menu_at).0.into_iter().next());
    let object = under.and_then(|address| Some((tab.document().resolve(&address)?, address)));
    let on_object = object.map(|(node, address)| {
        (
            format!("Add Anchor to “{}”", node.name),
            AnchorHost::Node(address),
        )
    });
    for (title, host) in [("Add Anchor Here".to_owned(), AnchorHost::Document)]
        .into_iter()
        .chain(on_object)
    {
        if MenuItem::new(&title).icon(Icon::Anchor).show(ui) {
            out.push(Command::AddAnchor(host, Some(bench.menu_at)));
        }
    }
    ui.separator();
    for name in [
        "edit.rename",
        "edit.duplicate",
        "edit.delete",
        "attach.hold",
        "attach.detach",
    ] {
        item_ui(ui, bench, registry::named(name), out);
    }
}

fn arrange_menu_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<Command>) {
    let add_here = |ui: &mut Ui, out: &mut Vec<Command>| {
        let mut chosen = Vec::new();
        entries_ui(ui, bench, registry::submenu("Add"), &mut chosen);
        out.extend(chosen.into_iter().map(|command| match command {
            Command::Add(primitive, _) => Command::Add(primitive, Some(bench.menu_at)),
            other => other,
        }));
    };
    if tab.selection().is_empty() {
        add_here(ui, out);
        ui.separator();
        return item_ui(ui, bench, registry::named("edit.paste"), out);
    }
    selection_menu_ui(ui, bench, out);
    ui.separator();
    MenuItem::new("Add Here").submenu(ui, |ui| add_here(ui, out));
    MenuItem::new("Select Here").submenu(ui, |ui| {
        let under = bench
            .view()
            .map(|view| view.selectable_at(bench.menu_at).0)
            .unwrap_or_default();
        for address in under.into_iter().take(MOST_LISTED) {
            let Some(node) = tab.document().resolve(&address) else {
                continue;
            };
            let is_selected = tab.selection().contains(&address).then_some(true);
            if MenuItem::new(&node.name)
                .icon(node_icon(ui, &node).0)
                .checked(is_selected)
                .show(ui)
            {
                out.push(Select::Only([address].into_iter().collect()).into());
            }
        }
    });
}
