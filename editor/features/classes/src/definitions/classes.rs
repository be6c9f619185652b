//! Adding, changing, renaming and removing classes.

use maquette_draw::Icon;
use maquette_geom::Color;
use maquette_scene::{
    Class, ClassField, EditError, Graph, Kind, Look, NodeId, Resource, Selection, Transaction,
    Unit, Value, ValueType, Workspace,
};
use maquette_workbench::{
    Workbench,
    command::Command,
    docking::commands::ShowPanel,
    edit::{Applied, Edit},
    edits::objects::add_outline,
    error::{CommandResult, Reason},
    files::work::bring_in,
    menus::{Action, NamedCommand, ScriptInfo},
};
use serde::{Deserialize, Serialize};

use super::{as_read_from, can_edit_classes, change_project, project_file};
use crate::panel::{CLASSES, Chosen, ClassesView, free_name};

/// The colours that new classes take in turn.
const TINTS: [u32; 6] = [0x7CE0FF, 0xFFB020, 0x7BD060, 0xF0506E, 0xC792EA, 0xFFE066];
/// How high the volume over a new class's outline is, in metres.
const USUAL_HEIGHT: f64 = 2.0;

/// Adds a class with a name of its own, and shows it in the panel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewClass;

impl NamedCommand for NewClass {
    fn actions() -> Vec<Action> {
        vec![Action::new("classes.new", "New Class", Self).icon(Icon::Plus)]
    }
}

impl Command for NewClass {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_edit_classes(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let classes = Vec::from_iter(bench.require_tab()?.document().own_classes());
        let mut class = Class::new(free_name("Class", classes.iter().map(|class| &class.id)));
        class.tint = Some(Color::rgb(TINTS[classes.len() % TINTS.len()]));
        bench
            .view_state::<ClassesView>()
            .name_anew(Chosen::Class(class.id.clone()));
        bench.try_run(SetClass::new(class))?;
        bench.try_run(ShowPanel(CLASSES))
    }
}

/// Adds a class or replaces the one with its id, after reading any file that it looks like.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct DefineClass(pub Class);

impl NamedCommand for DefineClass {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "classes.define",
        example: r#"(id: "Teleporter", look: Icon("zap"), fields: [(key: "target", type: Reference)])"#,
        summary: "Adds a class to the project, or replaces the one with that id. It is written as in the project file.",
    });
}

impl Command for DefineClass {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_edit_classes(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (mut class, document) = (self.0.clone(), bench.require_tab()?.document());
        if let Look::Tile { picture: path, .. } | Look::File(path) = &mut class.look {
            *path = as_read_from(&project_file(document)?, &path.to_string_lossy());
        }
        let is_read = |look| document.resource(look).is_some();
        let Some(file) = class
            .look
            .file()
            .filter(|_| !class.look.resource().is_some_and(is_read))
        else {
            return bench.try_run(SetClass::new(class));
        };
        let (formats, file) = (bench.formats.clone(), file.clone());
        let read = move |_: &_| {
            Ok(SetClass {
                looks: formats.reader().looks([&class].into_iter()),
                class,
            })
        };
        bring_in(bench, file, read, |_, edit| edit);
        Ok(())
    }
}

/// The file that the class looks like, unless the document has read that already.
/// Adds a class or replaces the one with its id. The outlines of its entities here follow.
#[derive(Clone, Debug, PartialEq)]
pub struct SetClass {
    pub class: Class,
    pub looks: Vec<Resource>,
}

impl Edit for SetClass {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let (mut class, old) = (self.class.clone(), tx.class(&self.class.id).cloned());
        let had_outline = old.as_ref().is_some_and(Class::has_outline);
        if class.has_outline()
            && !had_outline
            && tx.workspace() == Workspace::Level
            && class.field(Class::HEIGHT).is_none()
        {
            let mut height = ClassField::new(Class::HEIGHT, ValueType::Measure(Unit::Length));
            height.default = Value::Number(USUAL_HEIGHT);
            class.fields.push(height);
        }
        self.looks
            .iter()
            .for_each(|look| tx.link_look(look.clone()));
        change_project(tx, |draft| {
            match draft.class_mut(&class.id) {
                Ok(known) => *known = class,
                Err(_) => draft.classes.push(class),
            }
            Ok(())
        })?;
        if let Some(old) = old.filter(|old| had_outline || old.form != self.class.form) {
            follow_outlines(tx, &old, &self.class)?;
        }
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Define {}", self.class.id)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

impl SetClass {
    pub fn new(class: Class) -> Self {
        Self {
            class,
            looks: Vec::new(),
        }
    }
}

/// Renames a class that no document has used yet, and so forgets its old name.
#[derive(Clone, Debug, PartialEq)]
pub struct NameNewClass(pub String, pub String);

impl Edit for NameNewClass {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        change_project(tx, |draft| {
            check_not_built_in(&self.1)?;
            draft.class_mut(&self.0)?.id.clone_from(&self.1);
            Ok(())
        })
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Name the class {}", self.1)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RemoveClass(pub String);

impl NamedCommand for RemoveClass {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "classes.remove",
        example: r#""Teleporter""#,
        summary: "Removes a class. Its entities stay, with their fields.",
    });
}

impl Edit for RemoveClass {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        change_project(tx, |draft| {
            draft.class_mut(&self.0)?;
            draft.classes.retain(|class| class.id != self.0);
            Ok(())
        })
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Remove the class {}", self.0)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Adds, recolours or removes the outlines of a class's entities, now that the class has changed.
fn follow_outlines(tx: &mut Transaction, old: &Class, new: &Class) -> Result<(), EditError> {
    let is_of_class = |&id: &NodeId| {
        tx.node(id)
            .and_then(|node| node.own_class())
            .is_some_and(|class| class.id == new.id)
    };
    let [old_color, color] = [old, new].map(|class| class.tint.unwrap_or(Color::WHITE));
    for entity in Vec::from_iter(tx.subtree(NodeId::ROOT).filter(is_of_class)) {
        let is_shape = |&id: &NodeId| {
            tx.node(id)
                .is_some_and(|node| matches!(node.kind, Kind::Shape(_)))
        };
        let outline = tx.children(entity).find(is_shape);
        match outline {
            None => add_outline(tx, entity, None)?,
            Some(outline) if !new.has_outline() => tx.remove(outline)?,
            Some(outline) => tx.edit(&outline.into(), |node| {
                if let Kind::Shape(shape) = &mut node.kind
                    && shape.stroke == Some(old_color)
                {
                    shape.stroke = Some(color);
                    shape.fill = shape
                        .fill
                        .map(|fill| color.faded(f32::from(fill.alpha()) / 255.0));
                }
            })?,
        }
    }
    Ok(())
}

pub(super) fn check_not_built_in(name: &str) -> Result<(), String> {
    match Class::named(name.trim()) {
        Some(class) => Err(format!("`{}` is the name of a built-in class", class.id)),
        None => Ok(()),
    }
}
