//! Whose name goes on a version.

use maquette_ui::{TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::settings::ChangeSection,
    settings::Section,
    widgets::controls::{advice, labelled},
};
use serde::{Deserialize, Serialize};

/// The user's name, as versions and live sessions show it.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AuthorSettings {
    /// What the user has typed, which may be nothing.
    pub author: String,
}

impl Section for AuthorSettings {}

/// The others who have had a part in a tab's document since its last version.
#[derive(Default)]
pub struct CoAuthors(pub Vec<String>);

impl AuthorSettings {
    /// The name that the user has typed, or else that of their account.
    pub fn name(&self) -> String {
        let account = || {
            ["USER", "USERNAME"]
                .into_iter()
                .find_map(|variable| std::env::var(variable).ok())
        };
        Some(self.author.trim().to_owned())
            .filter(|name| !name.is_empty())
            .or_else(account)
            .unwrap_or_else(|| "Somebody".into())
    }
}

impl CoAuthors {
    /// Adds those of some names that it lacks.
    pub fn add<'a>(&mut self, names: impl IntoIterator<Item = &'a String>) {
        for name in names {
            if !self.0.contains(name) {
                self.0.push(name.clone());
            }
        }
    }
}

pub fn settings_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let name = bench.settings.section::<AuthorSettings>().name();
    labelled(ui, "Your name", |ui| {
        let typed = TextField::new("Your name", &name).show(ui).committed;
        out.extend(typed.map(|author| ChangeSection(AuthorSettings { author }).into()));
    });
    advice(
        ui,
        "It is on the versions that you save, and others see it in a live session.",
    );
}
