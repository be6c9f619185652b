//! Adding, changing, renaming and removing enums.

use maquette_draw::Icon;
use maquette_scene::{Classes, Enum, Graph, Selection, Transaction, ValueType};
use maquette_workbench::{
    Workbench,
    command::Command,
    docking::commands::ShowPanel,
    edit::{Applied, Edit},
    error::{CommandResult, Reason},
    menus::{Action, NamedCommand, ScriptInfo},
};
use serde::{Deserialize, Serialize};

use super::{can_edit_classes, change_project, project_classes};
use crate::panel::{CLASSES, Chosen, ClassesView, free_name};

/// Adds an enum with a name of its own, and shows it in the panel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewEnum;

impl NamedCommand for NewEnum {
    fn actions() -> Vec<Action> {
        vec![Action::new("classes.new_enum", "New Enum", Self).icon(Icon::ListPlus)]
    }
}

impl Command for NewEnum {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_edit_classes(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let enums =
            project_classes(bench.require_tab()?.document()).map_or(&[][..], Classes::enums);
        let name = free_name("Enum", enums.iter().map(|it| &it.name));
        bench
            .view_state::<ClassesView>()
            .name_anew(Chosen::Enum(name.clone()));
        bench.try_run(DefineEnum(Enum {
            name,
            values: vec!["None".to_owned()],
            ..Enum::default()
        }))?;
        bench.try_run(ShowPanel(CLASSES))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct DefineEnum(pub Enum);

impl NamedCommand for DefineEnum {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "classes.define_enum",
        example: r#"(name: "Element", values: ["Fire", "Ice"])"#,
        summary: "Adds an enum to the project, or replaces the one with that name.",
    });
}

impl Edit for DefineEnum {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        change_project(tx, |draft| {
            match draft.enum_mut(&self.0.name) {
                Ok(known) => known.clone_from(&self.0),
                Err(_) => draft.enums.push(self.0.clone()),
            }
            Ok(())
        })
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Define {}", self.0.name)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RenameEnum(pub String, pub String);

impl NamedCommand for RenameEnum {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "classes.rename_enum",
        example: r#"("Element", "Damage")"#,
        summary: "Renames an enum.",
    });
}

impl Edit for RenameEnum {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let (name, new_name) = (&self.0, self.1.trim());
        change_project(tx, |draft| {
            new_name.clone_into(&mut draft.enum_mut(name)?.name);
            for field in draft.classes.iter_mut().flat_map(|class| &mut class.fields) {
                if field.value_type == ValueType::Enum(name.clone()) {
                    field.value_type = ValueType::Enum(new_name.to_owned());
                }
            }
            Ok(())
        })
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Rename the enum {}", self.0)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RemoveEnum(pub String);

impl NamedCommand for RemoveEnum {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "classes.remove_enum",
        example: r#""Element""#,
        summary: "Removes an enum that no field uses.",
    });
}

impl Edit for RemoveEnum {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        change_project(tx, |draft| {
            draft.enum_mut(&self.0)?;
            draft.enums.retain(|it| it.name != self.0);
            Ok(())
        })
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Remove the enum {}", self.0)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}
