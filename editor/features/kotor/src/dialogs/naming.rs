//! Asking for the name of a new blueprint, script or conversation, and making it.

use maquette_kotor::{
    GffField, Library, SCRIPT_TEMPLATES, copy_as,
    formats::{Datum, ResName, ResType},
    new_gff, script_bytes,
};
use maquette_scene::NodeId;
use maquette_ui::{Key, Label, ModalWindow, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    error::{CommandResult, Reason},
    modal::{Ending, Modal},
    widgets::{controls::labelled, modal::ask_unless},
};

use crate::{
    commands::{level_tab, place_for_blueprint, with_library},
    editors::{OpenResource, ShowScene},
    edits::KotorChange,
};

/// Opens the dialog that makes a resource.
#[derive(Clone, Debug, PartialEq)]
pub struct AskForName(NewResource);

/// Makes a resource, and then uses it.
#[derive(Clone, Debug, PartialEq)]
pub struct NewResource {
    name: ResName,
    /// The resource that it starts as a copy of.
    original: Option<ResName>,
    /// For a script, the index of its template.
    template: usize,
    purpose: Purpose,
}

#[derive(Clone, Debug, PartialEq)]
enum Purpose {
    /// It is opened in its editor.
    Open,
    /// It is a blueprint, and an object is made from it in the middle of the view.
    Place,
    /// It is the blueprint of these entities.
    Assign(Vec<NodeId>),
    /// A field of another resource names it, and it is opened.
    Fill(ResName, GffField),
}

/// Opens the resource that a field names or, if there is none, offers to make it.
#[derive(Clone, Debug, PartialEq)]
pub struct EditNamed {
    pub owner: ResName,
    pub field: GffField,
    pub kind: ResType,
}

struct NameDialog {
    resource: NewResource,
    typed: String,
    library: Library,
}

impl AskForName {
    /// A blueprint of any type but an item's is placed, and any other resource is opened.
    pub fn new(kind: ResType) -> Self {
        let is_placed = ResType::BLUEPRINTS.contains(&kind) && kind != ResType::UTI;
        Self::of(
            kind.named(""),
            None,
            if is_placed {
                Purpose::Place
            } else {
                Purpose::Open
            },
        )
    }

    pub fn copy_of(original: &ResName) -> Self {
        Self::of(original.clone(), Some(original.clone()), Purpose::Open)
    }

    pub fn for_entities(entities: Vec<NodeId>, kind: ResType, original: Option<ResName>) -> Self {
        Self::of(
            original.clone().unwrap_or(kind.named("")),
            original,
            Purpose::Assign(entities),
        )
    }

    fn of(name: ResName, original: Option<ResName>, purpose: Purpose) -> Self {
        Self(NewResource {
            name,
            original,
            template: 0,
            purpose,
        })
    }
}

impl Command for AskForName {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        level_tab(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let resource = self.0.clone();
        with_library(bench, move |bench, library| {
            let typed = match &resource.original {
                Some(original) => library.free_name(original).stem().to_owned(),
                None => resource.name.stem().to_owned(),
            };
            bench.show_modal(NameDialog {
                resource,
                typed,
                library,
            });
            Ok(())
        })
    }
}

impl Command for EditNamed {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let Self { owner, field, kind } = self.clone();
        with_library(bench, move |bench, library| {
            let named = kind.named(field.value.text().unwrap_or_default());
            let source = if kind == ResType::NCS {
                ResType::NSS.named(named.stem())
            } else {
                named.clone()
            };
            if library.has(&named) || library.has(&source) {
                return bench.try_run(OpenResource(named, None));
            }
            let is_condition = field
                .path
                .rsplit('/')
                .next()
                .is_some_and(|label| label.starts_with("Active"));
            let purpose = Purpose::Fill(owner, field);
            bench.try_run(AskForName(NewResource {
                name: source,
                original: None,
                template: is_condition.into(),
                purpose,
            }))
        })
    }
}

impl Command for NewResource {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let Self {
            name,
            original,
            template,
            purpose,
        } = self.clone();
        with_library(bench, move |bench, library| {
            let document = bench.require_tab()?.document();
            let entity = match &purpose {
                Purpose::Assign(entities) => entities.first().and_then(|&id| document.node(id)),
                _ => None,
            };
            let bytes = match original {
                Some(original) => copy_as(
                    &name,
                    &library
                        .get(&original)
                        .ok_or("The blueprint to copy cannot be found")?,
                ),
                None if name.kind() == ResType::NSS => {
                    script_bytes(SCRIPT_TEMPLATES[template].1, &[])
                }
                None => new_gff(
                    &name,
                    library.game_for(document),
                    entity.map(|node| &**node),
                )
                .write(),
            };
            let (stem, opens) = (
                name.stem().to_owned(),
                matches!(purpose, Purpose::Open | Purpose::Fill(..)),
            );
            let then = match purpose {
                Purpose::Open => None,
                Purpose::Place => Some(KotorChange::Place {
                    name: name.clone(),
                    bytes: None,
                    at: place_for_blueprint(bench),
                }),
                Purpose::Assign(entities) => Some(KotorChange::Blueprint(entities, stem)),
                Purpose::Fill(owner, field) => {
                    Some(KotorChange::Gff(owner, field.set_to(Datum::ResRef(stem))))
                }
            };
            let changes = [KotorChange::Replace(name.clone(), bytes.into())]
                .into_iter()
                .chain(then);
            bench.try_run(KotorChange::All(format!("Make {name}"), changes.collect()))?;
            match opens {
                true => bench.try_run(OpenResource(name, None)),
                false => bench.try_run(ShowScene(None)),
            }
        })
    }
}

impl Modal for NameDialog {
    fn show(&mut self, ui: &mut Ui, _: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let kind = self.resource.name.kind();
        self.resource.name = kind.named(self.typed.trim());
        let objection = self.library.objection_to_new(&self.resource.name);
        let title = match &self.resource.original {
            Some(original) => format!("A Copy of {original}"),
            None => format!("New {}", kind.title()),
        };
        let mut is_entered = false;
        let answer = ask_unless(
            ui,
            ModalWindow::new(&title),
            &["Cancel", "Create"],
            objection.as_deref(),
            |ui| {
                labelled(ui, "Resref", |ui| {
                    let response = TextField::new("Resref", &self.typed)
                        .autofocus()
                        .navigates()
                        .show(ui);
                    is_entered = response.key == Some(Key::Enter) && objection.is_none();
                    response
                        .changed
                        .into_iter()
                        .for_each(|typed| self.typed = typed);
                });
                if kind == ResType::NSS {
                    labelled(ui, "Template", |ui| {
                        let chosen = ui.drop_down(
                            "Template",
                            &SCRIPT_TEMPLATES.map(|(title, _)| title),
                            Some(self.resource.template),
                        );
                        self.resource.template = chosen.unwrap_or(self.resource.template);
                    });
                }
                match objection.as_deref().filter(|_| !self.typed.is_empty()) {
                    Some(objection) => Label::new(objection).color(ui.theme().colors.warning),
                    None => {
                        Label::new("The game knows it by this name, which has up to 16 characters.")
                    }
                }
                .small()
                .wrap()
                .show(ui);
            },
        );
        Some(match answer.or(is_entered.then_some("Create"))? {
            "Create" => Ending::with(self.resource.clone()),
            _ => Ending::Dismissed,
        })
    }

    fn is_for_the_tab(&self) -> bool {
        true
    }
}
