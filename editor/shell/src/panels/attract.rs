//! What a kiosk shows while it waits for a visitor: its invitation, and its samples in turn.

use std::time::Duration;

use maquette_draw::Icon;
use maquette_ui::{Align, Label, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    kiosk::{profile::Profile, visit::BeginVisit},
    widgets::menus::item_ui,
};

use super::start::sample_views;

/// How many seconds each sample is shown for.
const TURN: u64 = 6;

/// The kiosk's profile, if its attract screen is showing.
pub fn waiting_profile(bench: &Workbench) -> Option<&Profile> {
    let is_waiting = bench.tab().is_none() && !bench.kiosk.as_ref()?.has_visitor;
    bench.profile().filter(|_| is_waiting)
}

/// When the attract screen next changes its picture, if it is showing.
pub fn next_turn(bench: &Workbench) -> Option<Duration> {
    waiting_profile(bench).map(|_| Duration::from_secs((bench.now.as_secs() / TURN + 1) * TURN))
}

pub fn attract_ui(ui: &mut Ui, bench: &Workbench, profile: &Profile, out: &mut Vec<AnyCommand>) {
    let (theme, views) = (ui.theme(), sample_views(bench));
    let page = Style::column()
        .fill()
        .centred()
        .padding(32.0, 32.0)
        .gap(24.0)
        .background(bench.style.background);
    let response = ui.clickable("attract", "Begin", page, false, |ui| {
        Label::new(&profile.title).title().wrap().show(ui);
        if !views.is_empty() {
            let view = views[(bench.now.as_secs() / TURN) as usize % views.len()];
            ui.group(view.0, Style::column().fill(), |ui| {
                ui.picture(view, Style::stack().fill())
            });
        }
        let plate = Style::row()
            .padding(28.0, 16.0)
            .gap(14.0)
            .radius(32.0)
            .background(theme.colors.accent);
        ui.group("invitation", plate, |ui| {
            ui.sized_icon(Icon::Pointer, theme.colors.text_on_accent, 32.0);
            Label::new(&profile.invitation)
                .title()
                .color(theme.colors.text_on_accent)
                .wrap()
                .show(ui);
        });
    });
    out.extend(response.clicked().then(|| BeginVisit.into()));
    ui.group(
        "operator",
        Style::row()
            .fill_width()
            .align(Align::End, Align::Centre)
            .background(bench.style.background),
        |ui| {
            let button = PushButton::icon_only(Icon::Lock, "For the operator")
                .color(theme.colors.text_disabled)
                .show(ui);
            ui.attach_menu(button, |ui| {
                ["edit.settings", "file.quit"]
                    .into_iter()
                    .for_each(|name| item_ui(ui, bench, bench.registry.named(name), out))
            });
        },
    );
}
