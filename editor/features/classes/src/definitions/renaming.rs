//! Renaming a class, a field or an enum's value in every document of a project.
//!
//! Documents keep the values of what has been removed, and an entity can have fields of its own. If a
//! renaming took such a name, those values would become the renamed one's, and undoing it would then carry
//! them off to the old name. So the documents are searched for the new name first.

use std::path::{Path, PathBuf};

use maquette_scene::{
    Cancelled, Document, Enum, Graph, Ids, Kind, Node, Progress, Selection, Transaction, Value,
    ValueType, is_same_file, read_text,
};
use maquette_workbench::{
    Workbench,
    command::Command,
    edit::{Applied, Edit},
    error::{CommandResult, Reason},
    files::paths::file_name,
    formats::{Formats, is_native, is_saved_back},
    menus::{NamedCommand, ScriptInfo},
};
use serde::{Deserialize, Serialize};

use super::{can_edit_classes, change_project, classes::check_not_built_in, project_file};
use crate::project_file::migration::{documents_under, open_files};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RenameClass(pub String, pub String);

impl NamedCommand for RenameClass {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "classes.rename",
        example: r#"("Gate", "Teleporter")"#,
        summary: "Renames a class, in every document of the project.",
    });
}

impl Command for RenameClass {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_edit_classes(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        Renaming::new(Renamed::Class, &self.0, &self.1).start(bench)
    }
}

/// Gives a field of a class another key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RenameField(pub String, pub String, pub String);

impl NamedCommand for RenameField {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "classes.rename_field",
        example: r#"("Teleporter", "wait", "delay")"#,
        summary: "Renames a field of a class, in every document of the project.",
    });
}

impl Command for RenameField {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_edit_classes(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        Renaming::new(Renamed::FieldOf(self.0.clone()), &self.1, &self.2).start(bench)
    }
}

/// Gives a value of an enum another name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RenameEnumValue(pub String, pub String, pub String);

impl NamedCommand for RenameEnumValue {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "classes.rename_value",
        example: r#"("Element", "Fire", "Flame")"#,
        summary: "Renames a value of an enum, in every document of the project.",
    });
}

impl Command for RenameEnumValue {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_edit_classes(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        Renaming::new(Renamed::ValueOf(self.0.clone()), &self.1, &self.2).start(bench)
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Renaming {
    what: Renamed,
    old: String,
    new: String,
}

#[derive(Clone, Debug, PartialEq)]
enum Renamed {
    Class,
    FieldOf(String),
    ValueOf(String),
}

impl Renaming {
    fn new(what: Renamed, old: &str, new: &str) -> Self {
        Self {
            what,
            old: old.to_owned(),
            new: new.trim().to_owned(),
        }
    }

    /// Searches the project on a worker, and then either renames or says which document has the name.
    fn start(self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.require_tab()?;
        let (id, project) = (tab.id, project_file(tab.document())?);
        // Whatever the classes themselves refuse is refused at once.
        let graph = tab.graph();
        tab.document()
            .clone()
            .alter(|tx| self.apply(tx, graph, &Selection::default()))?;

        let (formats, open) = (bench.formats.clone(), open_files(bench));
        let title = "Searching the project's documents".to_owned();
        bench.jobs.read(title, bench.now, move |progress| {
            let closed = self.holder_on_disk(&formats, &project, &open, progress);
            Box::new(move |bench| {
                let (Ok(closed), Some(_)) = (closed, bench.find(id)) else {
                    return;
                };
                let holder = bench
                    .tabs
                    .iter()
                    .find(|tab| self.is_taken_in(tab.document(), &project));
                match holder.map(|tab| tab.title().to_string()).or(closed) {
                    Some(holder) => bench.alert(
                        &format!("`{}` was not renamed", self.old),
                        self.objection(&holder),
                    ),
                    None => {
                        bench.activate(Some(id));
                        bench.run(self);
                    }
                }
            })
        });
        Ok(())
    }

    /// The name of the first closed document that has the new name.
    fn holder_on_disk(
        &self,
        formats: &Formats,
        project: &Path,
        open: &[PathBuf],
        progress: &Progress,
    ) -> Result<Option<String>, Cancelled> {
        let follows = |path: &Path| is_native(path) || is_saved_back(path);
        let documents = documents_under(project.with_file_name(""), follows, progress)?;
        for (done, path) in documents.iter().enumerate() {
            progress.report(done as f32 / documents.len() as f32)?;
            // Reading a document's text is far quicker than opening it. Formats differ in how they
            // escape all but plain letters.
            let words = || {
                self.new
                    .split(|letter: char| !letter.is_ascii_alphanumeric())
            };
            if !open.iter().any(|open| is_same_file(open, path))
                && read_text(path).is_ok_and(|text| words().all(|word| text.contains(word)))
                && let Ok(loaded) = formats.open(path, &mut Ids::seeded(0), &Progress::default())
                && self.is_taken_in(&loaded.document, project)
            {
                return Ok(Some(file_name(path)));
            }
        }
        Ok(None)
    }

    fn is_taken_in(&self, document: &Document, project: &Path) -> bool {
        document.project().is_some_and(|own| own.file == project)
            && self.old != self.new
            && Graph::new(document)
                .iter()
                .any(|(_, placed)| self.is_taken_by(&placed.node))
    }

    fn is_taken_by(&self, node: &Node) -> bool {
        match (&self.what, node.own_class()) {
            (Renamed::Class, None) => matches!(&node.kind, Kind::Entity(id) if *id == self.new),
            (Renamed::FieldOf(id), Some(class)) => {
                class.id == *id && node.fields.contains_key(&self.new)
            }
            (Renamed::ValueOf(name), Some(class)) => {
                let fields = class.fields.iter().filter(
                    |field| matches!(&field.value_type, ValueType::Enum(its) if its == name),
                );
                let mut items = fields
                    .filter_map(|field| node.fields.get(&field.key))
                    .flat_map(Value::items);
                items.any(|item| matches!(item, Value::Text(text) if *text == self.new))
            }
            _ => false,
        }
    }

    fn objection(&self, holder: &str) -> String {
        let what = match self.what {
            Renamed::Class => "entities of a class",
            Renamed::FieldOf(_) => "values in a field",
            Renamed::ValueOf(_) => "a value",
        };
        format!(
            "“{holder}” still has {what} called `{}`, and the two could not be told apart again. Clear that away first, or choose another name.",
            self.new
        )
    }
}

impl Edit for Renaming {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let Self { what, old, new } = self;
        change_project(tx, |draft| {
            let (name, former_names) = match what {
                Renamed::Class => {
                    check_not_built_in(new)?;
                    let class = draft.class_mut(old)?;
                    (&mut class.id, &mut class.former_ids)
                }
                Renamed::FieldOf(class) => {
                    let field = draft
                        .class_mut(class)?
                        .fields
                        .iter_mut()
                        .find(|field| field.key == *old);
                    let field = field.ok_or_else(|| format!("`{class}` has no field `{old}`"))?;
                    (&mut field.key, &mut field.former_keys)
                }
                Renamed::ValueOf(name) => return rename_value(draft.enum_mut(name)?, old, new),
            };
            former_names.retain(|former| former != old);
            former_names.push(std::mem::replace(name, new.clone()));
            Ok(())
        })
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        let what = match self.what {
            Renamed::Class => "class",
            Renamed::FieldOf(_) => "field",
            Renamed::ValueOf(_) => "value",
        };
        format!("Rename the {what} {}", self.old)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

fn rename_value(
    Enum {
        name,
        values,
        former_values,
    }: &mut Enum,
    old: &String,
    new: &str,
) -> Result<(), String> {
    if !values.contains(old) {
        return Err(format!("`{name}` has no value `{old}`"));
    }
    let all = values.iter_mut().chain(former_values.values_mut());
    all.filter(|value| *value == old)
        .for_each(|value| new.clone_into(value));
    former_values.insert(old.clone(), new.to_owned());
    Ok(())
}
