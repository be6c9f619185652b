//! A list to choose a resource, a row of a table, a tag, a quest or a module from.

use std::{collections::BTreeSet, sync::Arc};

use glam::{UVec2, Vec3};
use maquette_draw::Icon;
use maquette_geom::Bitmap;
use maquette_kotor::{
    Category, GffField, JOURNAL, Library, Meaning, Table, change_gff,
    formats::{Datum, Localised, ResName, ResType},
    place_blueprint, read_gff, tags,
};
use maquette_scene::{Ids, NodeId, Value};
use maquette_ui::{Key, Label, List, ListEvent, ListRow, ModalWindow, Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command, Recording},
    edits::fields::SetField,
    error::CommandResult,
    modal::{Ending, Modal},
    tab::Tab,
    thumbnail::thumbnail,
    widgets::modal::{ask, step_cursor},
};

use crate::{
    catalogue::IndexInstallation,
    commands::with_library,
    editors::OpenResource,
    edits::KotorChange,
    state::{Kotor, ModuleState},
};

/// The side of the picture of a model, in pixels.
const PREVIEW: u32 = 200;

/// The tables whose rows choose a blueprint's model.
const MODEL_TABLES: [&str; 3] = ["appearance", "placeables", "genericdoors"];

#[derive(Clone, Debug, PartialEq)]
pub struct Picker {
    title: String,
    target: Target,
    meaning: Meaning,
    search: String,
    cursor: usize,
    /// The values that can be picked, each with its title, or `None` until the installation has been listed.
    choices: Option<Vec<(String, Datum)>>,
    /// The indices of the choices that match the search.
    found: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
enum Target {
    Field(ResName, GffField),
    BlueprintOf(Vec<NodeId>),
    /// The field with this key of the selected entities, or of the root if there are none.
    Node(&'static str),
    /// The resource of this type that is chosen is opened.
    Editor(ResType),
}

/// The picture of the choice that the pointer or the cursor is on.
#[derive(Default)]
pub struct Preview {
    asked: Option<DrawPreview>,
    is_drawing: bool,
    picture: Option<Arc<Bitmap>>,
}

impl Picker {
    pub fn for_field(name: &ResName, label: &str, field: &GffField) -> Self {
        Self::new(
            label,
            Target::Field(name.clone(), field.clone()),
            field.meaning,
        )
    }

    /// Chooses an entry of the talk table for a localised field.
    pub fn for_text(name: &ResName, label: &str, field: &GffField) -> Self {
        Self::new(
            label,
            Target::Field(name.clone(), field.clone()),
            Meaning::Names(ResType::TLK),
        )
    }

    pub fn for_blueprint(entities: Vec<NodeId>, kind: ResType) -> Self {
        Self::new(
            "a Blueprint",
            Target::BlueprintOf(entities),
            Meaning::Names(kind),
        )
    }

    pub fn for_node(label: &str, key: &'static str, meaning: Meaning) -> Self {
        Self::new(label, Target::Node(key), meaning)
    }

    pub fn for_opening(label: &str, kind: ResType) -> Self {
        Self::new(label, Target::Editor(kind), Meaning::Names(kind))
    }

    fn new(label: &str, target: Target, meaning: Meaning) -> Self {
        Self {
            title: format!("Choose {label}"),
            target,
            meaning,
            search: String::new(),
            cursor: 0,
            choices: None,
            found: Vec::new(),
        }
    }

    /// Lists what can be picked. The module's own resources come before the game's.
    fn list(&self, bench: &Workbench, tab: &Tab) -> Vec<(String, Datum)> {
        let library = tab
            .state::<ModuleState>()
            .library
            .clone()
            .unwrap_or_default()
            .refreshed(tab.document());
        let listings = bench
            .state::<Kotor>()
            .game_index
            .index
            .iter()
            .flat_map(|index| index.all());
        let itself = |text: &str| (text.to_owned(), Datum::Text(text.to_owned()));
        match self.meaning {
            Meaning::Row(table) => {
                let table = library.table(table).unwrap_or_default();
                let row = |row| {
                    (
                        format!("{row}  {}", table.label(row).unwrap_or_default()),
                        Datum::U64(row as u64),
                    )
                };
                (0..table.row_count()).map(row).collect()
            }
            // The newest entries come first, since those are the module's own.
            Meaning::Names(ResType::TLK) => {
                let table = Table::read(&library, &Table::talk_table_name());
                let rows = table.iter().flat_map(|table| {
                    (0..table.row_count())
                        .rev()
                        .map(|row| (table.row_number(row), table.cell(row, 0)))
                });
                let entry = |(number, text)| {
                    (
                        format!("{number}  {text}"),
                        Datum::Localised(Localised {
                            strref: number as i32,
                            texts: Vec::new(),
                        }),
                    )
                };
                rows.map(entry).collect()
            }
            Meaning::Names(ResType::MOD) => listings
                .filter(|it| it.category == Category::Module)
                .map(|it| itself(it.name.stem()))
                .collect(),
            Meaning::Names(kind) => {
                let (own, mut seen) = (library.names(), BTreeSet::new());
                let shared = listings
                    .filter(|listing| listing.module.is_empty())
                    .map(|listing| &listing.name);
                let suits = |name: &&ResName| {
                    name.kind() == kind || (name.kind(), kind) == (ResType::NSS, ResType::NCS)
                };
                let names = own
                    .iter()
                    .chain(shared)
                    .filter(suits)
                    .filter(|name| seen.insert(name.stem()));
                names
                    .map(|name| {
                        (
                            title_of(&library, kind, name.stem()),
                            Datum::Text(name.stem().to_owned()),
                        )
                    })
                    .collect()
            }
            Meaning::Quest => {
                let journal = read_gff(&library, &ResType::JRL.named(JOURNAL))
                    .map(|gff| gff.root)
                    .unwrap_or_default();
                let quests = journal.list("Categories").iter().rev();
                quests
                    .map(|quest| {
                        (
                            format!("{}  {}", quest.text("Tag"), library.words(quest, "Name")),
                            Datum::Text(quest.text("Tag").to_owned()),
                        )
                    })
                    .collect()
            }
            _ => {
                let entity = tab
                    .selection()
                    .active()
                    .and_then(|active| tab.document().resolve(active));
                let abroad = entity
                    .filter(|_| self.target == Target::Node("to_tag"))
                    .and_then(|it| library.destinations_of(&it));
                abroad
                    .unwrap_or_else(|| tags(tab.document(), &library))
                    .iter()
                    .map(|tag| itself(tag))
                    .collect()
            }
        }
    }

    /// An exact match comes first.
    fn find(&mut self) {
        let search = self.search.to_lowercase();
        let choices = self.choices.iter().flatten().enumerate();
        let matching = choices.filter(|(_, (title, _))| {
            search
                .split_whitespace()
                .all(|word| title.to_lowercase().contains(word))
        });
        let mut found = Vec::from_iter(matching);
        found.sort_by_key(|(_, (title, _))| {
            !title
                .split("  ")
                .any(|part| part.eq_ignore_ascii_case(search.trim()))
        });
        self.found = found.into_iter().map(|(index, _)| index).collect();
    }

    /// The request for a picture of a choice, if it is one that has a model.
    fn preview_of(&self, value: &Datum) -> Option<DrawPreview> {
        match (&self.target, self.meaning) {
            (Target::Field(name, field), Meaning::Row(table)) if MODEL_TABLES.contains(&table) => {
                Some(DrawPreview(name.clone(), Some(field.set_to(value.clone()))))
            }
            (_, Meaning::Names(kind @ (ResType::UTC | ResType::UTD | ResType::UTP))) => {
                Some(DrawPreview(kind.named(value.text()?), None))
            }
            _ => None,
        }
    }

    fn command_for(&self, tab: &Tab, value: Datum) -> AnyCommand {
        let text = value.text().map_or_else(
            || value.number().unwrap_or_default().to_string(),
            str::to_owned,
        );
        match self.target.clone() {
            Target::Field(name, field) => KotorChange::Gff(name, field.set_to(value)).into(),
            Target::BlueprintOf(entities) => KotorChange::Blueprint(entities, text).into(),
            Target::Editor(kind) => OpenResource(kind.named(&text), None).into(),
            Target::Node(key) if tab.selection().is_empty() => KotorChange::Area(key, text).into(),
            Target::Node(key) => SetField(key.to_owned(), Value::Text(text)).into(),
        }
    }
}

/// An item's resref says little, so its name is shown too.
fn title_of(library: &Library, kind: ResType, stem: &str) -> String {
    let item = (kind == ResType::UTI)
        .then(|| read_gff(library, &kind.named(stem)).ok())
        .flatten();
    let name = item
        .map(|item| library.words(&item.root, "LocalizedName"))
        .filter(|name| !name.is_empty() && name != stem);
    name.map_or(stem.to_owned(), |name| format!("{stem}  {name}"))
}

impl Modal for Picker {
    fn show(
        &mut self,
        ui: &mut Ui,
        bench: &Workbench,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Ending> {
        let Some(tab) = bench.tab() else {
            return Some(Ending::Dismissed);
        };
        let Kotor {
            game_index,
            preview,
            ..
        } = bench.state::<Kotor>();
        if !game_index.is_for(tab) {
            out.push(IndexInstallation.into());
        } else if self.choices.is_none() && !game_index.is_reading {
            self.choices = Some(self.list(bench, tab));
            self.find();
        }
        let (title, mut chosen) = (self.title.clone(), None);
        let answer = ask(
            ui,
            ModalWindow::new(&title).width(600.0).height(520.0),
            &["Cancel"],
            |ui| {
                let field = TextField::new("Search", &self.search)
                    .placeholder("Search")
                    .icon(Icon::Search);
                let typed = field.autofocus().navigates().show(ui);
                if let Some(search) = typed.changed {
                    (self.search, self.cursor) = (search, 0);
                    self.find();
                }
                let choices = self.choices.as_deref().unwrap_or_default();
                let found = Vec::from_iter(self.found.iter().map(|&index| &choices[index]));
                self.cursor = step_cursor(self.cursor, typed.key, found.len());
                if found.is_empty() {
                    let reason = if self.choices.is_none() {
                        "Reading the installation…"
                    } else {
                        "Neither the module nor the game has one."
                    };
                    Label::new(reason).muted().wrap().show(ui);
                }
                ui.group("choices", Style::row().fill().gap(8.0), |ui| {
                    let mut current = self.cursor;
                    let event = List::new("Choices", found.len())
                        .reveal(Some(self.cursor))
                        .unfocusable()
                        .show(ui, |ui, slot| {
                            current = if slot.is_hovered() {
                                slot.index()
                            } else {
                                current
                            };
                            ListRow::new(slot.index(), &found[slot.index()].0)
                                .selected(slot.index() == self.cursor)
                                .show(ui, slot, |_| {});
                        });
                    if let Some(request) = found
                        .get(current)
                        .and_then(|(_, value)| self.preview_of(value))
                    {
                        preview.show(ui, request, out);
                    }
                    let row = match event {
                        Some(ListEvent::Clicked { row, .. }) => Some(row),
                        _ => (typed.key == Some(Key::Enter)).then_some(self.cursor),
                    };
                    chosen = row.and_then(|row| Some(found.get(row)?.1.clone()));
                });
            },
        );
        chosen
            .map(|value| Ending::With(self.command_for(tab, value)))
            .or(answer.map(|_| Ending::Dismissed))
    }

    fn is_for_the_tab(&self) -> bool {
        true
    }
}

impl Preview {
    fn show(&self, ui: &mut Ui, request: DrawPreview, out: &mut Vec<AnyCommand>) {
        let is_current = self.asked.as_ref() == Some(&request);
        if !is_current && !self.is_drawing {
            out.push(request.into());
        }
        let frame = Style::column()
            .square(PREVIEW as f32)
            .centred()
            .radius(ui.theme().sizes.radius);
        ui.group(
            "preview",
            frame.background(ui.theme().colors.preview_background),
            |ui| match &self.picture {
                Some(picture) => _ = ui.image("Preview", picture, Style::row().fill()),
                None if is_current && !self.is_drawing => {
                    _ = Label::new("It has no model").muted().show(ui)
                }
                None => {}
            },
        );
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct OpenPicker(pub Picker);

impl Command for OpenPicker {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let picker = self.0.clone();
        with_library(bench, move |bench, _| {
            bench.state_mut::<Kotor>().preview = Preview::default();
            bench.show_modal(picker);
            Ok(())
        })
    }
}

/// Draws a blueprint on a worker, as it would be after a change.
#[derive(Clone, Debug, PartialEq)]
struct DrawPreview(ResName, Option<maquette_kotor::GffChange>);

impl Command for DrawPreview {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (tab, Self(name, change)) = (bench.require_tab()?, self.clone());
        let (mut document, library) = (
            tab.document().clone(),
            tab.state::<ModuleState>()
                .library
                .clone()
                .unwrap_or_default(),
        );
        let preview = &mut bench.state_mut::<Kotor>().preview;
        (preview.asked, preview.is_drawing) = (Some(self.clone()), true);
        bench.jobs.background(move |_| {
            let placed = document.alter(|tx| {
                change
                    .iter()
                    .try_for_each(|change| change_gff(tx, &library, &name, change))?;
                place_blueprint(tx, &library, &name, Vec3::ZERO)
            });
            let model = placed
                .ok()
                .and_then(|entity| document.children(entity).next());
            let alone =
                model.and_then(|model| document.extract(&[model], &mut Ids::seeded(0)).ok());
            let picture = alone.map(|alone| Arc::new(thumbnail(&alone, UVec2::splat(PREVIEW))));
            Box::new(move |bench| {
                let preview = &mut bench.state_mut::<Kotor>().preview;
                (preview.picture, preview.is_drawing) = (picture, false);
            })
        });
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}
