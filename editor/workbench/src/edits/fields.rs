//! Edits to the fields that the inspector shows.

use maquette_draw::Icon;
use maquette_scene::{EditError, Field, FieldType, Graph, Selection, Transaction, Value};
use serde::{Deserialize, Serialize};

use crate::{
    edit::{Applied, Edit, describe},
    menus::{Action, NamedCommand, ScriptInfo},
};

/// Gives the field with this key a value, on every target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetField(pub String, pub Value);

impl NamedCommand for SetField {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "edit.set_field",
        example: r##"("fill", Color("#FF8800"))"##,
        summary: "Sets a field of everything selected.",
    });

    fn actions() -> Vec<Action> {
        let set = |key, is_on| Self::new(key, Value::Bool(is_on));
        vec![
            Action::new("edit.hide", "Hide", set("visible", false))
                .icon(Icon::EyeOff)
                .keys("H"),
            Action::new("edit.show", "Show", set("visible", true))
                .icon(Icon::Eye)
                .keys("Shift+H"),
            Action::new("edit.lock", "Lock", set("locked", true))
                .icon(Icon::Lock)
                .keys("L"),
            Action::new("edit.unlock", "Unlock", set("locked", false))
                .icon(Icon::LockOpen)
                .keys("Shift+L"),
        ]
    }
}

impl Edit for SetField {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        for address in targets.iter() {
            tx.set_field(address, &self.0, &self.1)?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        title_of_setting(&self.0, &self.1, &describe(graph, targets))
    }
}

impl SetField {
    pub fn new(key: &str, value: Value) -> Self {
        Self(key.to_owned(), value)
    }
}

/// Sets a number on the node that was selected last, and changes it by the same amount on the other
/// targets.
#[derive(Clone, Debug, PartialEq)]
pub struct SlideField(pub String, pub f64);

impl Edit for SlideField {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        let (key, to) = (self.0.as_str(), self.1);
        let field = Field::all().iter().find(|field| field.key == key);
        let number = |tx: &Transaction, address| {
            let node = tx.resolve(address)?;
            let value = field
                .and_then(|field| field.get(&node))
                .or_else(|| {
                    node.class()?
                        .value(&node, &node.class()?.field_set_by(key)?.key)
                })
                .or_else(|| node.fields.get(key).cloned());
            if let Some(Value::Number(number)) = value {
                Some(number)
            } else {
                None
            }
        };
        let from = targets
            .active()
            .and_then(|active| number(tx, active))
            .ok_or(EditError::Gone)?;
        let range = match field.map(|field| field.of_type) {
            Some(FieldType::Number(unit)) => unit.range(),
            _ => {
                let node = targets.active().and_then(|active| tx.resolve(active));
                let of_class =
                    node.and_then(|node| node.class()?.field_set_by(key)?.value_type.range());
                of_class.unwrap_or(f64::MIN..=f64::MAX)
            }
        };
        targets.iter().try_for_each(|address| {
            let slid = to + (number(tx, address).ok_or(EditError::Gone)? - from);
            tx.set_field(
                address,
                key,
                &Value::Number(slid.clamp(*range.start(), *range.end())),
            )
        })?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        title_of_setting(&self.0, &Value::None, &describe(graph, targets))
    }
}

/// Sets a user-defined field or, with `None`, removes it.
#[derive(Clone, Debug, PartialEq)]
pub struct SetCustomField(pub String, pub Option<Value>);

impl Edit for SetCustomField {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        let (key, value) = (self.0.as_str(), self.1.as_ref());
        targets.iter().try_for_each(|address| {
            tx.edit(address, |node| {
                node.fields.remove(key);
                node.fields
                    .extend(value.map(|value| (key.to_owned(), value.clone())));
            })
        })?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        title_of_setting(
            &self.0,
            self.1.as_ref().unwrap_or(&Value::None),
            &describe(graph, targets),
        )
    }
}

/// The key of the field that an edit sets, if it sets one.
pub fn field_set_by(edit: &dyn Edit) -> Option<&str> {
    let set = edit.downcast().map(|SetField(key, _)| key.as_str());
    set.or(edit.downcast().map(|SlideField(key, _)| key.as_str()))
}

fn title_of_setting(key: &str, value: &Value, targets: &str) -> String {
    let verb = match (key, value) {
        ("name", _) => "Rename",
        ("visible", Value::Bool(true)) => "Show",
        ("visible", Value::Bool(false)) => "Hide",
        ("locked", Value::Bool(true)) => "Lock",
        ("locked", Value::Bool(false)) => "Unlock",
        _ => &format!(
            "Set {} of",
            key.split('.')
                .find(|&part| part != "fields")
                .unwrap_or(key)
                .replace('_', " ")
        ),
    };
    format!("{verb} {targets}")
}
