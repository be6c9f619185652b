//! The editor for a GFF that has no better one than its form, such as an item's blueprint.

use maquette_draw::Icon;
use maquette_kotor::{
    Library,
    formats::{ResName, ResType},
};
use maquette_ui::{Align, PushButton, Style, Ui};
use maquette_workbench::{Workbench, command::AnyCommand, tab::Tab};

use super::{ResourceEditor, command_button, search_ui, toolbar};
use crate::{
    dialogs::{naming::AskForName, uses::FindUses},
    panels::form::{FormView, ReadGff},
};

#[derive(Default)]
pub struct FieldsEditor {
    form: FormView,
    filter: String,
}

impl ResourceEditor for FieldsEditor {
    fn read(&mut self, tab: &Tab, library: &Library, name: &ResName) {
        self.form.show_file(&ReadGff::new(tab, library, name));
    }

    fn show(
        &mut self,
        ui: &mut Ui,
        _: &Workbench,
        _: &Tab,
        name: &ResName,
        out: &mut Vec<AnyCommand>,
    ) {
        toolbar(ui, "controls", |ui| {
            search_ui(ui, "Filter fields", &mut self.filter);
            if ResType::BLUEPRINTS.contains(&name.kind()) {
                let button = |title, icon| PushButton::new(title).icon(icon);
                command_button(
                    ui,
                    button("Edit a Copy…", Icon::Copy),
                    Ok(AskForName::copy_of(name)),
                    out,
                );
                command_button(
                    ui,
                    button("Find Uses…", Icon::Search),
                    Ok(FindUses::of(name)),
                    out,
                );
            }
        });
        let page = Style::column()
            .fill()
            .scrolling()
            .align(Align::Centre, Align::Start);
        ui.group("page", page, |ui| {
            let column = Style::column()
                .fill_width()
                .max_width(ui.theme().fonts.body * 46.0);
            ui.group("form", column, |ui| {
                self.form.show(ui, &self.filter.trim().to_lowercase(), out)
            });
        });
    }
}
