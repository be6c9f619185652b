//! Keeping the widgets' theme and scale in step with the settings.

use std::path::Path;

use glam::UVec2;
use maquette_ui::{Density, Event, Severity, Theme};

use super::Editor;
use crate::{
    files::{Age, Stamp},
    settings::load_theme,
};

pub struct Appearance {
    /// As the platform last gave them.
    pub window: (UVec2, f32),
    /// That of the theme's file when it was last read, if the theme is a file's.
    theme_age: Option<Option<Age>>,
}

impl Default for Appearance {
    fn default() -> Self {
        Self {
            window: (UVec2::ZERO, 1.0),
            theme_age: None,
        }
    }
}

impl Editor {
    /// A theme that cannot be read leaves the default, in the density that was asked for.
    pub(super) fn restyle(&mut self) {
        let (name, bench) = (self.bench.settings.theme.clone(), &mut self.bench);
        let density = if bench.settings.touch || bench.kiosk.is_some() {
            Density::Touch
        } else {
            Density::Compact
        };
        self.appearance.theme_age = Theme::built_in(&name, density)
            .is_none()
            .then(|| Stamp::age_of(Path::new(&name)));
        let (theme, warnings) = load_theme(&name, density).unwrap_or_else(|error| {
            bench.toast(
                Severity::Warning,
                format!("The theme cannot be used: {error}"),
            );
            (
                Theme::built_in("dark", density).unwrap_or_default(),
                Vec::new(),
            )
        });
        if !warnings.is_empty() {
            bench.toast(
                Severity::Warning,
                format!("In the theme: {}", warnings.join("; ")),
            );
        }
        self.tree.set_theme(theme);
    }

    pub(super) fn reload_theme_if_changed(&mut self) {
        if self
            .appearance
            .theme_age
            .is_some_and(|age| age != Stamp::age_of(Path::new(&self.bench.settings.theme)))
        {
            self.restyle();
        }
    }

    pub(super) fn resized(&self) -> Event {
        let (size, scale) = self.appearance.window;
        Event::Resized {
            size,
            scale: scale * self.bench.settings.scale,
        }
    }
}
