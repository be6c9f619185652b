//! A few words on each mode, until the user has dismissed them.

use maquette_ui::{Label, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench, command::AnyCommand, commands::settings::ChangeSettings, mode::ModeInfo, tab::Tab,
};

/// Shows the introduction to the tab's mode if it is due, and returns whether it was.
pub fn introduction_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    out: &mut Vec<AnyCommand>,
) -> bool {
    let ModeInfo {
        title,
        introduction_key: key,
        introduction: text,
        ..
    } = tab.tooling.mode.info();
    // With no file to remember a dismissal in, as in a script, it would never go away for good.
    let is_dismissed = bench.settings.file.is_none() || bench.settings.introduced.contains(key);
    if is_dismissed || tab.preview.is_some() || bench.profile().is_some() {
        return false;
    }
    card_ui(ui, title, text, |ui| {
        if PushButton::new("Got It").show(ui).clicked() {
            let settings = bench
                .settings
                .changed(|settings| _ = settings.introduced.insert(key.to_owned()));
            out.push(ChangeSettings(Box::new(settings)).into());
        }
    });
    true
}

/// Shows a card at the foot of the viewport, with words and then buttons.
pub fn card_ui(ui: &mut Ui, title: &str, text: &str, buttons: impl FnOnce(&mut Ui)) {
    let theme = ui.theme();
    let card = Style::row()
        .max_width(theme.fonts.body * 48.0)
        .padding(14.0, 10.0)
        .gap(14.0)
        .radius(theme.sizes.radius + 2.0)
        .background(theme.colors.inspector_background)
        .border(theme.colors.border);
    ui.group("margin", Style::row().padding(12.0, 12.0), |ui| {
        ui.group("card", card, |ui| {
            ui.column("words", |ui| {
                Label::new(title).strong().wrap().show(ui);
                Label::new(text).muted().wrap().show(ui);
            });
            ui.group("buttons", Style::row().rigid().gap(4.0), buttons);
        })
    });
}
