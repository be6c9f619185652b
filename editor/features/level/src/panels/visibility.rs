//! The matrix of which rooms see which.

use maquette_draw::Icon;
use maquette_geom::Rect;
use maquette_scene::Address;
use maquette_ui::{Align, Label, List, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::select::Select,
    tab::Tab,
    widgets::controls::{action_button, advice},
};

use crate::{
    edits::visibility::LinkRooms,
    rooms::{index::room_plan, plan::PlannedRoom},
};

/// Shows the matrix. `page` says which columns are shown when they do not all fit.
pub fn visibility_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    page: &mut usize,
    out: &mut Vec<AnyCommand>,
) {
    let (rooms, theme) = (&room_plan(tab).rooms, ui.theme());
    if rooms.is_empty() {
        return advice(ui, "There are no rooms. Place some in Layout mode.");
    }
    let (side, names) = (theme.row_height(), theme.fonts.body * 10.0);
    let panes = tab
        .shown_panes()
        .filter_map(|pane| Some(bench.view_in(pane)?.viewpoint.rect()));
    let width = Rect::from_points(panes.flat_map(|rect| [rect.min, rect.max]))
        .size()
        .x;
    let columns = (((width / bench.style.scale - names - 36.0) / side) as usize).max(1);
    let last_page = (rooms.len() - 1) / columns;
    *page = last_page.min(*page);
    let bar = Style::wrap()
        .fill_width()
        .align(Align::Start, Align::Centre)
        .padding(theme.sizes.padding, 0.0)
        .gap(6.0);
    ui.group("controls", bar, |ui| {
        for name in [
            "visibility.suggest",
            "visibility.set_all",
            "visibility.clear_all",
            "visibility.toggle_preview",
        ] {
            let action = bench.registry.named(name);
            action_button(
                ui,
                bench,
                action,
                PushButton::new(action.title).icon(action.icon).small(),
                out,
            );
        }
        if last_page > 0 {
            for (icon, title, to) in [
                (Icon::ChevronLeft, "Earlier columns", page.saturating_sub(1)),
                (
                    Icon::ChevronRight,
                    "Later columns",
                    last_page.min(*page + 1),
                ),
            ] {
                let button = PushButton::icon_only(icon, title)
                    .small()
                    .disabled((to == *page).then_some("There are no more"));
                if button.show(ui).clicked() {
                    *page = to;
                }
            }
        }
    });
    let shown = || rooms.iter().enumerate().skip(*page * columns).take(columns);
    let row = Style::row()
        .fill_width()
        .height(side)
        .padding(theme.sizes.padding, 0.0);
    ui.group("numbers", row, |ui| {
        Label::new("Seen from").small().width(names).show(ui);
        for (index, _) in shown() {
            Label::new(&(index + 1).to_string())
                .small()
                .width(side)
                .align(Align::Centre)
                .show(ui);
        }
    });
    List::new("Visibility matrix", rooms.len())
        .row_height(side)
        .unfocusable()
        .show(ui, |ui, slot| {
            let (number, from) = (slot.index() + 1, &rooms[slot.index()]);
            ui.group(from.id, row, |ui| {
                let (address, style) = (
                    Address::from(from.id),
                    Style::row().width(names).height(side).padding(4.0, 0.0),
                );
                let response = ui.clickable(
                    "name",
                    &format!("From {}", from.name),
                    style.radius(theme.sizes.radius),
                    tab.selection().contains(&address),
                    |ui| {
                        Label::new(&format!("{number}  {}", from.name))
                            .fill_width()
                            .show(ui);
                    },
                );
                out.extend(
                    response
                        .clicked()
                        .then(|| Select::Only(address.into()).into()),
                );
                shown().for_each(|(_, to)| cell_ui(ui, from, to, out));
            });
        });
}

fn cell_ui(ui: &mut Ui, from: &PlannedRoom, to: &PlannedRoom, out: &mut Vec<AnyCommand>) {
    let (colors, side) = (&ui.theme().colors, ui.theme().row_height());
    let (cell, sees) = (
        Style::stack().square(side).centred().radius(4.0),
        from.sees.contains(&to.id),
    );
    if from.id == to.id {
        return ui.group(to.id, cell, |ui| {
            _ = ui.icon(Icon::Minus, colors.text_disabled)
        });
    }
    let mark = Style::stack().square(side - 8.0).radius(3.0);
    let mark = match (sees, to.sees.contains(&from.id)) {
        (true, true) => mark.background(colors.success),
        (true, false) => mark.background(colors.warning),
        (false, _) => mark.border(colors.border),
    };
    let label = format!("{} sees {}", from.name, to.name);
    let response = ui.clickable(to.id, &label, cell, false, |ui| {
        ui.group("mark", mark, |_| {})
    });
    ui.tooltip(
        response.id,
        &format!("Whether {label}. Shift-click changes this way only"),
        "",
    );
    let both_ways = !ui.modifiers().shift;
    out.extend(response.clicked().then(|| {
        LinkRooms {
            rooms: [from.id, to.id],
            sees: !sees,
            both_ways,
        }
        .into()
    }));
}
