//! The classes and enums that belong together, such as those of a project.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{Class, ClassField, Look, ValueType};
use crate::{Value, value::is_default};

/// Classes, and the enums that their fields choose from. All names in it are distinct, and every
/// default suits its field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Classes {
    enums: Vec<Enum>,
    classes: Vec<Arc<Class>>,
}

/// A named list of the texts that a field can hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Enum {
    /// What fields name it by.
    pub name: String,
    /// There is at least one.
    pub values: Vec<String>,
    /// The names that values had before, each with its present one.
    #[serde(skip_serializing_if = "is_default")]
    pub former_values: BTreeMap<String, String>,
}

/// Why some classes and enums do not make a set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct ClassError {
    /// The names that lead to the fault, such as that of a class and then that of its field.
    pub names: Vec<String>,
    /// What is wrong, in lower case.
    pub cause: String,
}

impl Classes {
    /// Checks the names, gives each field the values of its enum, and makes each default suit its field.
    pub fn new(mut enums: Vec<Enum>, mut classes: Vec<Class>) -> Result<Self, ClassError> {
        check_names("enum", None, enums.iter().map(|it| &it.name))?;
        for Enum {
            name,
            values,
            former_values,
        } in &mut enums
        {
            check_names("value", Some(name), values.iter())?;
            if values.is_empty() {
                return Err(ClassError::new(
                    &[name],
                    format!("the enum `{name}` needs a value"),
                ));
            }
            former_values
                .retain(|former, present| !values.contains(former) && values.contains(present));
        }
        let ids = check_names("class", None, classes.iter().map(|class| &class.id))?;
        for class in &mut classes {
            class.former_ids.retain(|id| !ids.contains(id));
            let keys = class.fields.iter().map(|field| &field.key);
            let keys = check_names("field", Some(&class.id), keys)?;
            for field in &mut class.fields {
                field.former_keys.retain(|key| !keys.contains(key));
                complete(field, &enums).map_err(|cause| {
                    let (id, key) = (&class.id, &field.key);
                    ClassError::new(&[id, key], format!("the field `{key}` of `{id}` {cause}"))
                })?;
            }
            if !class.lift.is_finite() || !class.pitch.is_finite() {
                let cause = format!("the lift and pitch of `{}` must be finite", class.id);
                return Err(ClassError::new(&[&class.id], cause));
            }
        }
        Ok(Self {
            enums,
            classes: classes.into_iter().map(Arc::new).collect(),
        })
    }

    /// The enums and the classes, for making another set from.
    pub fn to_parts(&self) -> (Vec<Enum>, Vec<Class>) {
        (self.enums.clone(), self.iter().cloned().collect())
    }

    /// The enums, in the user's order.
    pub fn enums(&self) -> &[Enum] {
        &self.enums
    }

    /// The classes, in the user's order.
    pub fn iter(&self) -> impl Iterator<Item = &Class> {
        self.classes.iter().map(Arc::as_ref)
    }

    /// The class that has an id or, failing that, once had it.
    pub fn find(&self, id: &str) -> Option<&Arc<Class>> {
        let had = |class: &&Arc<Class>| class.former_ids.iter().any(|former| former == id);
        (self.classes.iter().find(|class| class.id == id)).or_else(|| self.classes.iter().find(had))
    }

    /// This set with those classes and enums of another whose names it does not have.
    pub fn joined(&self, other: &Self) -> Self {
        let (mut enums, mut classes) = self.to_parts();
        let has_enum = |name: &String| self.enums.iter().any(|known| known.name == *name);
        enums.extend(other.enums.iter().filter(|it| !has_enum(&it.name)).cloned());
        let has_class = |id: &String| self.iter().any(|known| known.id == *id);
        classes.extend(other.iter().filter(|class| !has_class(&class.id)).cloned());
        Self::new(enums, classes).expect("the names are distinct, and no enum has gone")
    }

    /// This set, also knowing the names that its classes, fields and values have in an earlier one.
    /// Documents that followed a renaming then follow it back when it is undone.
    pub fn succeeding(&self, earlier: &Self) -> Self {
        let (mut enums, mut classes) = self.to_parts();
        for old in earlier.iter() {
            let Some(class) = successor(&mut classes, &old.id, &old.former_ids, |class| {
                (&class.id, &mut class.former_ids)
            }) else {
                continue;
            };
            for old in &old.fields {
                successor(&mut class.fields, &old.key, &old.former_keys, |field| {
                    (&field.key, &mut field.former_keys)
                });
            }
        }
        for old in &earlier.enums {
            let Some(new) = enums.iter_mut().find(|new| new.name == old.name) else {
                continue;
            };
            for (former, present) in &old.former_values {
                if new.values.contains(former) {
                    new.former_values.insert(present.clone(), former.clone());
                } else {
                    new.former_values
                        .entry(former.clone())
                        .or_insert(present.clone());
                }
            }
        }
        Self::new(enums, classes).expect("only former names have changed")
    }

    /// Whether two sets are the same but for the names that things had before.
    pub fn is_like(&self, other: &Self) -> bool {
        let forgetting = |set: &Self| {
            let (mut enums, mut classes) = set.to_parts();
            enums.iter_mut().for_each(|it| it.former_values.clear());
            for class in &mut classes {
                class.former_ids.clear();
                class
                    .fields
                    .iter_mut()
                    .for_each(|field| field.former_keys.clear());
            }
            Self::new(enums, classes)
        };
        forgetting(self) == forgetting(other)
    }

    /// This set with every path in it changed: those of looks, and the defaults of file fields.
    pub fn with_paths(&self, change: impl Fn(&str) -> PathBuf) -> Self {
        let mut changed = self.clone();
        for class in changed.classes.iter_mut().map(Arc::make_mut) {
            if let Look::Tile { picture: path, .. } | Look::File(path) = &mut class.look {
                *path = change(&path.to_string_lossy());
            }
            let files = class
                .fields
                .iter_mut()
                .filter(|field| field.value_type == ValueType::File);
            for item in files.flat_map(|field| field.default.items_mut()) {
                // The game itself looks up a name with no extension, and a path such as `res://a.ogg`.
                if let Value::Text(path) = item
                    && Path::new(path).extension().is_some()
                    && !path.contains("://")
                {
                    *path = change(path).to_string_lossy().into();
                }
            }
        }
        changed
    }
}

impl ClassError {
    fn new(names: &[&String], cause: String) -> Self {
        Self {
            names: names.iter().copied().cloned().collect(),
            cause,
        }
    }
}

/// Finds what an earlier class or field has become, and adds its names to the former names of that.
fn successor<'a, T>(
    candidates: &'a mut [T],
    name: &String,
    former: &[String],
    names_of: impl Fn(&mut T) -> (&String, &mut Vec<String>),
) -> Option<&'a mut T> {
    let known = Vec::from_iter(former.iter().chain([name]));
    let index = (known.iter().rev())
        .find_map(|&name| candidates.iter_mut().position(|it| names_of(it).0 == name))
        .or_else(|| {
            candidates
                .iter_mut()
                .position(|it| names_of(it).1.contains(name))
        })?;
    // Documents have that name for this one now, whatever else had it before.
    for other in candidates.iter_mut() {
        names_of(other).1.retain(|former| former != name);
    }
    let (_, its_former) = names_of(&mut candidates[index]);
    its_former.retain(|name| !known.contains(&name));
    its_former.extend(known.into_iter().cloned());
    Some(&mut candidates[index])
}

/// Returns the names, unless one is blank or comes twice.
fn check_names<'a>(
    what: &str,
    owner: Option<&String>,
    names: impl Iterator<Item = &'a String>,
) -> Result<BTreeSet<String>, ClassError> {
    let within = owner
        .map(|owner| format!(" in `{owner}`"))
        .unwrap_or_default();
    let mut seen = BTreeSet::new();
    for name in names {
        let cause = match name.trim() {
            "" => format!("every {what}{within} needs a name"),
            _ if !seen.insert(name.clone()) => format!("the {what} name `{name}` is taken{within}"),
            _ => continue,
        };
        let names = Vec::from_iter(owner.into_iter().chain([name, name]));
        return Err(ClassError::new(&names, cause));
    }
    Ok(seen)
}

fn complete(field: &mut ClassField, enums: &[Enum]) -> Result<(), String> {
    (field.choices, field.former_choices) = match &field.value_type {
        ValueType::Enum(name) => {
            let found = enums.iter().find(|it| it.name == *name);
            let found = found.ok_or_else(|| format!("needs the enum `{name}`"))?;
            (found.values.clone(), found.former_values.clone())
        }
        _ => Default::default(),
    };
    if field
        .value_type
        .range()
        .is_some_and(|range| range.is_empty())
    {
        return Err("has no number between its least and its most".to_owned());
    }
    field.settle_default();
    field
        .default
        .check()
        .map_err(|_| "needs a finite default".to_owned())
}
