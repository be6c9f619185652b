//! The settings, and the keymap. Every change applies at once.

use std::path::Path;

use maquette_draw::Icon;
use maquette_ui as widgets;
use maquette_ui::{
    Density, Key, Label, List, ListRow, Modifiers, NumberField, PushButton, Style, TextField, Ui,
};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::settings::{ChangeSettings, ChooseTheme, Restyle},
    files::paths::file_name,
    keys::Shortcut,
    menus::Action,
    modal::{Ending, Modal},
    panels::SettingsPage,
    registry::Registry,
    settings::Settings,
    widgets::{controls::labelled, modal::ask},
};

const THEMES: [(&str, &str); 3] = [
    ("dark", "Dark"),
    ("light", "Light"),
    ("high-contrast", "High contrast"),
];

#[derive(Default)]
pub struct SettingsDialog {
    page: usize,
    search: String,
    /// The action that the next key press will be bound to.
    binding: Option<&'static Action>,
}

impl SettingsDialog {
    /// Opens at the page with a title, or else at the first.
    pub fn at(registry: &Registry, title: &str) -> Self {
        let page = page_titles(registry).iter().position(|&page| page == title);
        Self {
            page: page.unwrap_or(0),
            ..Self::default()
        }
    }

    /// Whether a key press is for [`bind`](Self::bind), and not for the widgets.
    pub fn is_binding(&self) -> bool {
        self.binding.is_some()
    }

    pub fn bind(
        &mut self,
        settings: &Settings,
        key: Key,
        modifiers: Modifiers,
    ) -> Option<AnyCommand> {
        // A press of a modifier key alone arrives as `Key::Other`.
        let action = self.binding.take_if(|_| key != Key::Other)?;
        (key != Key::Escape).then(|| {
            with_keys(
                settings,
                action,
                Some(Shortcut::pressed(key, modifiers).to_string()),
            )
        })
    }

    fn keys_ui(&mut self, ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
        let settings = &bench.settings;
        let field = TextField::new("Search commands", &self.search)
            .placeholder("A command, a key, or “conflict”")
            .icon(Icon::Search)
            .navigates();
        if let Some(text) = field.show(ui).changed {
            self.search = text;
        }
        let (search, theme) = (self.search.to_lowercase(), ui.theme());
        let keys_of = |action: &Action| {
            Vec::from_iter(action.bound_keys(settings).iter().map(Shortcut::to_string)).join(", ")
        };
        let rival_of = |action: &Action| {
            let mut others = bench.registry.actions().map(|(_, other)| other);
            others.find(|other| action.conflicts_with(other, settings))
        };
        let is_found = |&(menu, action): &(&str, &'static Action)| {
            let text = format!("{menu} {} {}", action.title, keys_of(action)).to_lowercase();
            search
                .split_whitespace()
                .all(|word| text.contains(word) || word == "conflict" && rival_of(action).is_some())
        };
        let shown = Vec::from_iter(bench.registry.actions().filter(is_found));
        List::new("Commands", shown.len())
            .row_height(theme.button_height() + 2.0)
            .show(ui, |ui, slot| {
                let (menu, action) = shown[slot.index()];
                ListRow::new(action.name, action.title).show(ui, slot, |ui| {
                    Label::new(menu).muted().small().show(ui);
                    ui.spacer();
                    if let Some(rival) = rival_of(action) {
                        ui.icon(Icon::TriangleAlert, theme.colors.warning);
                        Label::new(&format!("Also {}", rival.title))
                            .small()
                            .color(theme.colors.warning)
                            .show(ui);
                    }
                    let is_binding = self
                        .binding
                        .is_some_and(|binding| binding.name == action.name);
                    let keys = Some(keys_of(action))
                        .filter(|keys| !keys.is_empty())
                        .unwrap_or("None".to_owned());
                    let style = Style::row()
                        .min_width(theme.fonts.body * 7.0)
                        .height(theme.row_height())
                        .padding(8.0, 0.0)
                        .centred()
                        .radius(theme.sizes.radius)
                        .rigid();
                    let button = ui.clickable(
                        "keys",
                        &format!("Keys of {}", action.title),
                        style.background(theme.colors.button),
                        is_binding,
                        |ui| {
                            Label::new(if is_binding { "Press a key…" } else { &keys }).show(ui);
                        },
                    );
                    if button.clicked() {
                        self.binding = (!is_binding).then_some(action);
                    }
                    let is_changed = settings.keys.contains_key(action.name);
                    let (icon, verb) = if is_changed {
                        (Icon::RotateCcw, "Reset")
                    } else {
                        (Icon::X, "Clear")
                    };
                    let nothing =
                        (!is_changed && action.keys.is_empty()).then_some("It has no keys");
                    if PushButton::icon_only(icon, &format!("{verb} the keys of {}", action.title))
                        .small()
                        .disabled(nothing)
                        .show(ui)
                        .clicked()
                    {
                        out.push(with_keys(settings, action, (!is_changed).then(String::new)));
                    }
                });
            });
    }
}

impl Modal for SettingsDialog {
    fn show(
        &mut self,
        ui: &mut Ui,
        bench: &Workbench,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Ending> {
        let settings = &bench.settings;
        let dialog = widgets::ModalWindow::new("Settings")
            .width(ui.theme().fonts.body * 50.0)
            .height(ui.theme().row_height() * 22.0);
        let answer = ask(ui, dialog, &["Close"], |ui| {
            if let Some(page) = ui.panel_tabs(&page_titles(bench.registry), self.page) {
                (self.page, self.binding) = (page, None);
            }
            let page = Style::column().fill().gap(ui.theme().sizes.gap);
            match self.page {
                0 => ui.group("general", page.scrolling(), |ui| {
                    general_ui(ui, settings, out)
                }),
                1 => ui.group("keys", page, |ui| self.keys_ui(ui, bench, out)),
                added => {
                    let SettingsPage { title, declare } =
                        bench.registry.all::<SettingsPage>()[added - 2];
                    ui.group(title, page.scrolling(), |ui| declare(ui, bench, out))
                }
            }
        });
        answer.map(|_| Ending::Dismissed)
    }
}

fn general_ui(ui: &mut Ui, old: &Settings, out: &mut Vec<AnyCommand>) {
    let (mut new, (theme, _)) = (old.clone(), old.look());
    labelled(ui, "Theme", |ui| {
        let built_in = THEMES.iter().position(|&(name, _)| name == theme);
        let own = built_in.is_none().then(|| file_name(Path::new(&theme)));
        let names = Vec::from_iter(
            THEMES
                .iter()
                .map(|&(_, title)| title)
                .chain(own.as_deref())
                .chain(["From a file…"]),
        );
        match ui.drop_down("Theme", &names, built_in.or(Some(THEMES.len()))) {
            Some(index) if index + 1 == names.len() => out.push(ChooseTheme(None).into()),
            Some(index) if let Some(&(name, _)) = THEMES.get(index) => {
                new.theme = name.to_owned();
                out.extend((new.theme == old.theme).then(|| Restyle.into()));
            }
            _ => {}
        }
    });
    labelled(ui, "Density", |ui| {
        let is_touch = ui.theme().density == Density::Touch;
        if let Some(index) = ui.drop_down("Density", &["Compact", "Touch"], Some(is_touch.into())) {
            new.touch = index == 1;
            // The command line may have overridden the density, so apply it even if the setting is
            // unchanged.
            out.extend((new.touch == old.touch).then(|| Restyle.into()));
        }
    });
    labelled(ui, "Scale (%)", |ui| {
        let range =
            f64::from(Settings::SCALES.start() * 100.0)..=f64::from(Settings::SCALES.end() * 100.0);
        let field = NumberField::new("Interface scale", (old.scale * 100.0).into())
            .range(range)
            .step(25.0)
            .decimals(0)
            .units(&[("%", 1.0)])
            .unscrubbed();
        // Scrubbing would move the field from under the pointer.
        if let Some(widgets::Edit::Set(percent)) = field.show(ui) {
            new.scale = percent as f32 / 100.0;
        }
    });
    for (label, value, choices) in [
        (
            "Present",
            &mut new.present_mode,
            &Settings::PRESENT_MODES[..],
        ),
        ("Backend", &mut new.backend, &Settings::BACKENDS),
    ] {
        labelled(ui, label, |ui| {
            if let Some(index) = ui.drop_down(
                label,
                choices,
                choices.iter().position(|choice| choice == value),
            ) {
                *value = choices[index].to_owned();
            }
        });
    }
    Label::new("The present mode and the backend apply from the next start.")
        .small()
        .wrap()
        .show(ui);
    new.shows_frame_times = ui
        .check_box("Show frame times", Some(old.shows_frame_times))
        .unwrap_or(old.shows_frame_times);
    let all_shown = old
        .introduced
        .is_empty()
        .then_some("None has been dismissed");
    if PushButton::new("Show the Introductions Again")
        .disabled(all_shown)
        .show(ui)
        .clicked()
    {
        new.introduced.clear();
    }
    out.extend((new != *old).then(|| ChangeSettings(Box::new(new)).into()));
}

/// The command that binds an action to some keys. `None` gives it its usual keys again.
fn with_keys(settings: &Settings, action: &Action, keys: Option<String>) -> AnyCommand {
    let mut settings = settings.clone();
    settings.keys.remove(action.name);
    settings
        .keys
        .extend(keys.map(|keys| (action.name.to_owned(), keys)));
    ChangeSettings(Box::new(settings)).into()
}

fn page_titles(registry: &Registry) -> Vec<&'static str> {
    let added = registry.all::<SettingsPage>().iter().map(|page| page.title);
    ["General", "Keys"].into_iter().chain(added).collect()
}
