//! The editor for the journal: a list of quests, and the stages of one.

use maquette_draw::Icon;
use maquette_kotor::{GffChange, Library, formats::ResName, layouts, new_quest};
use maquette_ui::{Edge, Label, List, ListEvent, ListRow, Pane, PushButton, Split, Style, Ui};
use maquette_workbench::{Workbench, command::AnyCommand, tab::Tab, widgets::controls::advice};

use super::{ResourceEditor, Target, command_button, search_ui, toolbar};
use crate::{
    edits::KotorChange,
    panels::form::{FormView, Part, ReadGff},
};

const QUESTS: &str = "Categories";

#[derive(Default)]
pub struct JournalEditor {
    file: Option<ReadGff>,
    /// The title and the tag of each quest.
    quests: Vec<(String, String)>,
    selected: usize,
    search: String,
    /// Whether a quest has been asked for, whose title should take the focus once it is there.
    awaits_quest: bool,
    form: FormView,
}

impl ResourceEditor for JournalEditor {
    fn read(&mut self, tab: &Tab, library: &Library, name: &ResName) {
        let file = self.file.insert(ReadGff::new(tab, library, name));
        let quests = file.root.list(QUESTS).iter();
        self.quests = quests
            .map(|quest| (library.words(quest, "Name"), quest.text("Tag").to_owned()))
            .collect();
        self.select(self.selected);
        if std::mem::take(&mut self.awaits_quest) {
            self.form.focus_first_field();
        }
    }

    fn go_to(&mut self, target: Option<&Target>) {
        if let Some(Target::Field(path)) = target
            && let Some(quest) = path.split('/').nth(1).and_then(|place| place.parse().ok())
        {
            self.search.clear();
            self.select(quest);
        }
    }

    fn show(
        &mut self,
        ui: &mut Ui,
        _: &Workbench,
        _: &Tab,
        name: &ResName,
        out: &mut Vec<AnyCommand>,
    ) {
        let Some(file) = self.file.as_ref().filter(|file| file.is_readable(ui)) else {
            return;
        };
        let (game, count) = (file.game, self.quests.len());
        toolbar(ui, "controls", |ui| {
            search_ui(ui, "Search quests", &mut self.search);
            if PushButton::new("Add Quest")
                .icon(Icon::Plus)
                .show(ui)
                .clicked()
            {
                let mut tags = (1..).map(|number| format!("quest{number}"));
                let tag = tags
                    .find(|tag| self.quests.iter().all(|(_, known)| known != tag))
                    .unwrap_or_default();
                out.push(
                    KotorChange::Gff(
                        name.clone(),
                        GffChange::Append(QUESTS.to_owned(), new_quest(&tag, game)),
                    )
                    .into(),
                );
                (self.selected, self.search, self.awaits_quest) = (count, String::new(), true);
            }
            let removal = KotorChange::Gff(
                name.clone(),
                GffChange::Remove(QUESTS.to_owned(), self.selected),
            );
            let removal = (count > 0).then_some(removal).ok_or("There is no quest");
            command_button(
                ui,
                PushButton::new("Delete Quest").icon(Icon::Trash2),
                removal,
                out,
            );
        });
        if count == 0 {
            return advice(
                ui,
                "Add a quest, and a stage for each thing that the journal should say about it.",
            );
        }
        let split = Split::new(
            "Quest list width",
            Edge::Left,
            (ui.theme().fonts.body * 19.0).min(ui.window_width() * 0.14),
        );
        split.show(ui, |ui, pane| match pane {
            Pane::Side => self.list_ui(ui),
            Pane::Main => ui.group("quest", Style::column().fill().scrolling(), |ui| {
                self.form.show(ui, "", out)
            }),
        });
    }
}

impl JournalEditor {
    fn select(&mut self, quest: usize) {
        self.selected = quest.min(self.quests.len().saturating_sub(1));
        if let Some(file) = &self.file {
            self.form.show_parts(
                file,
                &[Part(format!("{QUESTS}/{}", self.selected), layouts::QUEST)],
                &[],
            );
        }
    }

    fn list_ui(&mut self, ui: &mut Ui) {
        let search = self.search.trim().to_lowercase();
        let is_found = |&quest: &usize| {
            let (title, tag) = &self.quests[quest];
            [title, tag]
                .iter()
                .any(|text| text.to_lowercase().contains(&search))
        };
        let found = Vec::from_iter((0..self.quests.len()).filter(is_found));
        let cursor = found.iter().position(|&quest| quest == self.selected);
        let event = List::new("Quests", found.len())
            .cursor(cursor)
            .reveal(cursor)
            .show(ui, |ui, slot| {
                let quest = found[slot.index()];
                let (title, tag) = &self.quests[quest];
                let row = ListRow::new(quest, if title.is_empty() { tag } else { title });
                row.selected(quest == self.selected)
                    .show(ui, slot, |ui| _ = Label::new(tag).small().show(ui));
            });
        if let Some(ListEvent::Clicked { row, .. } | ListEvent::Moved { row, .. }) = event {
            self.select(found[row]);
        }
    }
}
