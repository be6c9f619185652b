//! The dialog that lists where a tag or a resource is named, and renames it.

use maquette_draw::Icon;
use maquette_kotor::{
    Library, Subject, Use,
    formats::{ResName, ResType},
};
use maquette_scene::{Address, Document};
use maquette_ui::{Key, Label, List, ListEvent, ListRow, ModalWindow, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    commands::{select::Select, steps::Sequence},
    error::CommandResult,
    modal::{Ending, Modal},
    units::counted,
    widgets::{controls::labelled, modal::ask_unless},
};

use crate::{
    commands::with_library,
    editors::{OpenResource, OpenResources, ShowScene, Target},
    edits::KotorChange,
};

#[derive(Clone, Debug, PartialEq)]
pub struct FindUses(pub Subject);

#[derive(Clone, Debug, PartialEq)]
struct Rename(Subject, String);

struct UsesDialog {
    subject: Subject,
    library: Library,
    /// Each use, with its description.
    uses: Vec<(String, Use)>,
    new_name: String,
}

impl FindUses {
    pub fn of(name: &ResName) -> Self {
        let is_compiled = name.kind() == ResType::NCS;
        Self(Subject::Resource(if is_compiled {
            ResType::NSS.named(name.stem())
        } else {
            name.clone()
        }))
    }
}

impl Command for FindUses {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let subject = self.0.clone();
        with_library(bench, move |bench, library| {
            let document = bench.require_tab()?.document();
            let uses = subject
                .uses(document, &library)
                .into_iter()
                .map(|place| (describe(document, &place), place))
                .collect();
            bench.show_modal(UsesDialog {
                new_name: subject.name().to_owned(),
                subject,
                library,
                uses,
            });
            Ok(())
        })
    }
}

impl Command for Rename {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.try_run(KotorChange::Rename(self.0.clone(), self.1.clone()))?;
        if let Subject::Resource(old) = &self.0 {
            let was_shown =
                bench.require_tab()?.state::<OpenResources>().shown.as_ref() == Some(old);
            bench.try_run(ShowScene(Some(old.clone())))?;
            if was_shown {
                bench.try_run(OpenResource(old.kind().named(&self.1), None))?;
            }
        }
        Ok(())
    }
}

impl Modal for UsesDialog {
    fn show(&mut self, ui: &mut Ui, _: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let title = format!(
            "“{}” has {}",
            self.subject.name(),
            counted(self.uses.len(), "use")
        );
        let objection = self
            .subject
            .objection_to(&self.library, self.new_name.trim());
        let (window, mut chosen, mut is_entered) = (
            ModalWindow::new(&title).width(560.0).height(420.0),
            None,
            false,
        );
        let answer = ask_unless(
            ui,
            window,
            &["Close", "Rename"],
            objection.as_deref(),
            |ui| {
                let color = ui.theme().colors.icon_shape;
                let event =
                    List::new("Uses", self.uses.len())
                        .unfocusable()
                        .show(ui, |ui, slot| {
                            let (description, place) = &self.uses[slot.index()];
                            let icon = if matches!(place, Use::Entity(..)) {
                                Icon::Package
                            } else {
                                Icon::File
                            };
                            ListRow::new(slot.index(), description)
                                .icon(icon, color)
                                .show(ui, slot, |_| {});
                        });
                if let Some(ListEvent::Clicked { row, .. }) = event {
                    chosen = Some(go_to(self.uses[row].1.clone()));
                }
                labelled(ui, "New name", |ui| {
                    let response = TextField::new("New name", &self.new_name)
                        .autofocus()
                        .navigates()
                        .show(ui);
                    is_entered = response.key == Some(Key::Enter) && objection.is_none();
                    response
                        .changed
                        .into_iter()
                        .for_each(|typed| self.new_name = typed);
                });
                Label::new("Renaming changes these places. It does not change other modules.")
                    .small()
                    .wrap()
                    .show(ui);
            },
        );
        chosen.map(Ending::With).or_else(|| {
            Some(match answer.or(is_entered.then_some("Rename"))? {
                "Rename" => Ending::with(Rename(
                    self.subject.clone(),
                    self.new_name.trim().to_owned(),
                )),
                _ => Ending::Dismissed,
            })
        })
    }

    fn is_for_the_tab(&self) -> bool {
        true
    }
}

fn describe(document: &Document, place: &Use) -> String {
    match place {
        Use::Entity(id, key) => format!(
            "The {key} of “{}”",
            document.node(*id).map_or("", |node| &node.name)
        ),
        Use::Field(name, path) => format!("{name}: {path}"),
        Use::Source(name, _, line) => format!("{name}, line {line}"),
        Use::Unclear(name, _, line) => {
            format!("{name}, line {line}, which may mean something else and will be left")
        }
        Use::Compiled(name) => format!("{name}, which has no source and will keep the old name"),
    }
}

fn go_to(place: Use) -> AnyCommand {
    match place {
        Use::Entity(id, _) => {
            let selection = [Address::from(id)].into_iter().collect();
            Sequence(vec![ShowScene(None).into(), Select::Only(selection).into()]).into()
        }
        Use::Field(name, path) => OpenResource(name, Some(Target::Field(path))).into(),
        Use::Source(name, bytes, _) | Use::Unclear(name, bytes, _) => {
            OpenResource(name, Some(Target::Text(bytes))).into()
        }
        Use::Compiled(name) => OpenResource(name, None).into(),
    }
}
