//! Keeping the widgets' theme, scale and fonts in step with the settings and the machine.

use maquette_draw::SystemFonts;
use maquette_ui::{Density, Event, Severity, Theme};
use maquette_workbench::{
    files::watching::look_at_files, settings::load_theme, workbench::Request,
};

use super::Editor;

impl Editor {
    /// Loads the theme of the settings. One that cannot be read leaves the default, in the density
    /// that was asked for.
    pub(super) fn restyle(&mut self) {
        let ((name, is_touch), bench) = (self.bench.settings.look(), &mut self.bench);
        let density = if is_touch || bench.kiosk.is_some() {
            Density::Touch
        } else {
            Density::Compact
        };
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
        look_at_files(bench);
        self.tree.set_theme(theme);
    }

    pub(super) fn fetch_missing_fonts(&mut self) {
        if self.tree.fonts().wants_system_fonts() {
            self.bench.jobs.background(|_| {
                let fonts = SystemFonts::list();
                Box::new(|bench| bench.requests.push(Request::FallBackOn(fonts)))
            });
        }
    }

    pub(super) fn resized(&self) -> Event {
        let (size, scale) = self.window;
        Event::Resized {
            size,
            scale: scale * self.bench.settings.scale,
        }
    }
}
