//! A few words on each mode, until the user has dismissed them.

use maquette_ui::{Align, Label, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench, command::AnyCommand, commands::settings::ChangeSettings, mode::ModeInfo, tab::Tab,
};

pub fn introduction_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let ModeInfo {
        title,
        introduction_key: key,
        introduction: text,
        ..
    } = tab.tooling.mode.info();
    // With no file to remember a dismissal in, as in a script, it would never go away for good.
    if bench.settings.file.is_none()
        || bench.settings.introduced.contains(key)
        || tab.preview.is_some()
    {
        return;
    }
    let theme = ui.theme();
    ui.group(
        "introduction",
        Style::row()
            .place(Align::Centre, Align::End)
            .padding(12.0, 12.0),
        |ui| {
            let card = Style::row()
                .max_width(theme.fonts.body * 44.0)
                .padding(14.0, 10.0)
                .gap(14.0)
                .radius(theme.sizes.radius + 2.0);
            ui.group(
                "card",
                card.background(theme.colors.inspector_background)
                    .border(theme.colors.border),
                |ui| {
                    ui.column("words", |ui| {
                        Label::new(title).strong().show(ui);
                        Label::new(text).muted().wrap().show(ui);
                    });
                    if ui
                        .group("button", Style::row().rigid(), |ui| {
                            PushButton::new("Got It").show(ui)
                        })
                        .clicked()
                    {
                        let mut settings = bench.settings.clone();
                        settings.introduced.insert(key.to_owned());
                        out.push(ChangeSettings(Box::new(settings)).into());
                    }
                },
            );
        },
    );
}
