//! Edits to one reference, point or file of the selected entities.

use std::path::PathBuf;

use glam::Vec3;
use maquette_scene::{Address, EditError, Graph, Selection, Transaction, Value, spell_link};
use maquette_workbench::{
    Workbench,
    command::Command,
    commands::select::find_by_paths,
    edit::{Applied, Edit, describe},
    error::CommandResult,
    files::dialog::FileDialog,
    menus::{NamedCommand, ScriptInfo},
    widgets::values::Item,
};
use serde::{Deserialize, Serialize};

/// A field of a class and, if that is a list, a place in it.
#[derive(Clone, Debug, PartialEq)]
pub struct ItemKey {
    pub field: String,
    /// In a list, no place or one past the end stands for a new item.
    pub index: Option<usize>,
}

impl From<Item<'_>> for ItemKey {
    fn from(item: Item) -> Self {
        Self {
            field: item.field.setting_key(),
            index: item.index,
        }
    }
}

/// Sets one item of a field on every target, and leaves each its other items.
#[derive(Clone, Debug, PartialEq)]
pub struct SetItem(pub ItemKey, pub Value);

impl Edit for SetItem {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        targets
            .iter()
            .try_for_each(|address| set_item(tx, address, &self.0, self.1.clone()))?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Set {} of {}", self.0.field, describe(graph, targets))
    }
}

/// Puts a point of every target at one place in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct SetPoint(pub ItemKey, pub Vec3);

impl Edit for SetPoint {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        for address in targets.iter() {
            let origin = tx
                .resolve(address)
                .ok_or(EditError::Gone)?
                .transform
                .translation;
            let offset = tx
                .world_from_parent(address)
                .inverse()
                .transform_point3(self.1)
                - origin;
            // Rounding to a hundredth of a millimetre drops the noise that the subtraction leaves.
            set_item(
                tx,
                address,
                &self.0,
                Value::Point((offset * 1e5).round() / 1e5 + 0.0),
            )?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Set {} of {}", self.0.field, describe(graph, targets))
    }
}

/// Has a field of the selected entities refer to the node at a path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReferTo(pub String, pub String);

impl NamedCommand for ReferTo {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "edit.refer_to",
        example: r#"("target", "Hall/Exit")"#,
        summary: "Has a field of the selected entities refer to the node at a path. A list gets one more item.",
    });
}

impl Command for ReferTo {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let target =
            find_by_paths(bench.require_tab()?.graph(), std::slice::from_ref(&self.1))?.remove(0);
        bench.try_run(SetItem(
            ItemKey {
                field: self.0.clone(),
                index: None,
            },
            Value::Node(target),
        ))
    }
}

/// Has a field of the selected entities name a file, by its path from the document.
#[derive(Clone, Debug, PartialEq)]
pub struct ChooseFile(pub ItemKey, pub Option<PathBuf>);

impl Command for ChooseFile {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let key = self.0.clone();
        let dialog = FileDialog::reading("Choose a File", "Choose", &[]);
        let Some(path) = dialog.path(bench, &self.1, move |path| Self(key.clone(), path))? else {
            return Ok(());
        };
        let link = spell_link(bench.require_tab()?.document().file(), &path);
        bench.try_run(SetItem(self.0.clone(), Value::Text(link)))
    }
}

fn set_item(
    tx: &mut Transaction,
    address: &Address,
    key: &ItemKey,
    item: Value,
) -> Result<(), EditError> {
    let node = tx.resolve(address).ok_or(EditError::Gone)?;
    let whole = node
        .class()
        .and_then(|class| class.value(&node, &class.field_set_by(&key.field)?.key));
    let value = match whole {
        Some(Value::List(mut items)) => {
            match key.index.and_then(|index| items.get_mut(index)) {
                Some(old) => *old = item,
                None => items.push(item),
            }
            Value::List(items)
        }
        _ => item,
    };
    tx.set_field(address, &key.field, &value)
}
