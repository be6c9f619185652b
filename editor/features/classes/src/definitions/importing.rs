//! Bringing classes into a project from other programs' files.

use maquette_scene::{Classes, Graph, Selection, Transaction};
use maquette_workbench::edit::{Applied, Edit};

use super::{Draft, change_project};

/// Moves the classes that the document carries into its project, where they can be edited.
#[derive(Clone, Debug, PartialEq)]
pub struct AdoptCarriedClasses;

impl Edit for AdoptCarriedClasses {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let carried = tx.carried_classes().cloned().unwrap_or_default();
        change_project(tx, |draft| {
            merge(draft, &carried);
            Ok(())
        })?;
        tx.set_carried_classes(Classes::default());
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Move classes to the project".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

fn merge(draft: &mut Draft, imported: &Classes) {
    for new in imported.enums() {
        match draft.enum_mut(&new.name) {
            Ok(known) => {
                let added = new
                    .values
                    .iter()
                    .filter(|value| !known.values.contains(value));
                known.values.extend(Vec::from_iter(added.cloned()));
            }
            Err(_) => draft.enums.push(new.clone()),
        }
    }
    for new in imported.iter() {
        let Ok(known) = draft.class_mut(&new.id) else {
            draft.classes.push(new.clone());
            continue;
        };
        for field in &new.fields {
            match known.fields.iter_mut().find(|it| it.key == field.key) {
                Some(it) => {
                    (it.value_type, it.is_list) = (field.value_type.clone(), field.is_list);
                    it.default.clone_from(&field.default);
                }
                None => known.fields.push(field.clone()),
            }
        }
    }
}
