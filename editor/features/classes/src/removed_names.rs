//! Keeping a renaming from taking the name of something that has just been removed.
//!
//! Documents keep the values of a removed class, field or enum's value. Those would become the renamed
//! one's, and undoing the renaming would then carry them off to its old name.

use std::collections::BTreeSet;

use maquette_scene::{Classes, Selection};
use maquette_workbench::{edit::Edit, error::Reason, hooks::EditHook, tab::Tab};

use crate::definitions::{
    classes::{RenameClass, RenameField},
    enums::RenameEnumValue,
};

/// The names that have gone from a tab's project, each after that of its class or its enum.
#[derive(Default)]
pub struct RemovedNames(BTreeSet<(Owner, String)>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Project,
    Class(String),
    Enum(String),
}

impl RemovedNames {
    pub fn note_change(&mut self, before: &Classes, after: &Classes) {
        // A name that was given up by a renaming, or by the undoing of one, is in no document.
        let (after, mut gone) = (after.succeeding(before), names_in(before, false));
        let known = names_in(&after, true);
        gone.retain(|name| !known.contains(name));
        self.0.extend(gone);
        self.0.retain(|name| !known.contains(name));
    }
}

fn names_in(classes: &Classes, with_former: bool) -> BTreeSet<(Owner, String)> {
    let mut names = BTreeSet::new();
    let mut add = |owner: Owner, name: &String, former: &mut dyn Iterator<Item = &String>| {
        let all = former
            .filter(|_| with_former)
            .cloned()
            .chain([name.clone()]);
        names.extend(all.map(|name| (owner.clone(), name)));
    };
    for class in classes.iter() {
        add(Owner::Project, &class.id, &mut class.former_ids.iter());
        for field in &class.fields {
            add(
                Owner::Class(class.id.clone()),
                &field.key,
                &mut field.former_keys.iter(),
            );
        }
    }
    for list in classes.enums() {
        for value in &list.values {
            add(
                Owner::Enum(list.name.clone()),
                value,
                &mut list.former_values.keys(),
            );
        }
    }
    names
}

pub struct RenamingGuard;

impl EditHook for RenamingGuard {
    fn objection(&self, tab: &Tab, edit: &dyn Edit, _: &Selection) -> Option<Reason> {
        let (owner, name) = if let Some(RenameClass(_, name)) = edit.downcast() {
            (Owner::Project, name)
        } else if let Some(RenameField(class, _, name)) = edit.downcast() {
            (Owner::Class(class.clone()), name)
        } else {
            let RenameEnumValue(list, _, name) = edit.downcast()?;
            (Owner::Enum(list.clone()), name)
        };
        let is_removed = tab
            .state::<RemovedNames>()
            .0
            .contains(&(owner, name.trim().to_owned()));
        is_removed.then_some(
            "Documents may still hold values of the one that you removed. Choose another name",
        )
    }
}
