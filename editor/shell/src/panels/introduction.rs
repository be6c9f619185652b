//! A few words on each mode, until the user has dismissed them.

use maquette_ui::{PushButton, Ui};
use maquette_workbench::{
    Workbench, command::AnyCommand, commands::settings::ChangeSettings, mode::ModeInfo, tab::Tab,
    widgets::controls::card_ui,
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
