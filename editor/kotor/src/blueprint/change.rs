//! Changes to the fields and the lists of a GFF.

use crate::formats::{Datum, ResName, Struct, is_storable};

/// What the path of an item that a creature wears starts with. The number of its slot follows.
pub(super) const EQUIPPED: &str = "Equip_ItemList#";

/// The lists in which an item's type number is its place.
const NUMBERED_LISTS: [&str; 7] = [
    "ItemList",
    "Categories",
    "EntryList",
    "ReplyList",
    "StartingList",
    "EntriesList",
    "RepliesList",
];

/// A change to a GFF. Paths are labels and list positions, such as `ItemList/0/InventoryRes`.
#[derive(Clone, Debug, PartialEq)]
pub enum GffChange {
    /// Sets a field, which keeps its type.
    Set {
        /// The field.
        path: String,
        /// Its new value.
        value: Datum,
        /// A value of the type to add the field with, if it may be absent.
        usual: Option<Datum>,
    },
    /// Adds an item at the end of the list at a path. A list that is absent is added too.
    Append(String, Struct),
    /// Removes the item at a place from the list at a path.
    Remove(String, usize),
    /// Exchanges the items at two places of the list at a path.
    Swap(String, [usize; 2]),
}

impl GffChange {
    /// The path of the field or the list that it changes.
    pub fn path(&self) -> &str {
        match self {
            Self::Set { path, .. }
            | Self::Append(path, _)
            | Self::Remove(path, _)
            | Self::Swap(path, _) => path,
        }
    }

    /// Makes the change. The error is a sentence without its full stop.
    pub fn apply(&self, root: &mut Struct) -> Result<(), String> {
        let has = |items: &[Struct], index: usize| {
            (index < items.len())
                .then_some(())
                .ok_or("that item is gone")
        };
        match self {
            Self::Set { path, value, usual } => match path
                .strip_prefix(EQUIPPED)
                .and_then(|slot| slot.parse().ok())
            {
                Some(slot) => equip(
                    root,
                    slot,
                    checked(&Datum::ResRef(String::new()), value, path)?,
                ),
                None => set(root, path, value, usual.as_ref()),
            },
            Self::Append(path, item) => change_list(root, path, |items| {
                items.push(item.clone());
                Ok(())
            }),
            &Self::Remove(ref path, index) => change_list(root, path, |items| {
                has(items, index).map(|()| _ = items.remove(index))
            }),
            &Self::Swap(ref path, [a, b]) => change_list(root, path, |items| {
                has(items, a.max(b)).map(|()| items.swap(a, b))
            }),
        }
    }
}

/// Changes the list at a path. If its items were numbered by their places, they still are afterwards.
pub(crate) fn change_list(
    root: &mut Struct,
    path: &str,
    change: impl FnOnce(&mut Vec<Struct>) -> Result<(), &'static str>,
) -> Result<(), String> {
    let (holder, label) = path.rsplit_once('/').unwrap_or(("", path));
    let holder = root
        .struct_at_mut(holder)
        .ok_or_else(|| format!("it has no `{holder}`"))?;
    if holder.get(label).is_none() {
        holder.set(label, Datum::List(Vec::new()));
    }
    let Some(Datum::List(items)) = holder.get_mut(label) else {
        return Err(format!("`{path}` is not a list"));
    };
    let is_numbered = NUMBERED_LISTS.contains(&label)
        && items.iter().zip(0..).all(|(item, place)| item.id == place);
    change(items)?;
    if is_numbered {
        items
            .iter_mut()
            .zip(0..)
            .for_each(|(item, place)| item.id = place);
    }
    Ok(())
}

fn set(root: &mut Struct, path: &str, value: &Datum, usual: Option<&Datum>) -> Result<(), String> {
    let (holder, label) = path.rsplit_once('/').unwrap_or(("", path));
    let absent = || format!("it has no field `{path}` that can be set");
    let holder = root.struct_at_mut(holder).ok_or_else(absent)?;
    let old = holder
        .get(label)
        .or(usual)
        .filter(|old| !matches!(old, Datum::List(_) | Datum::Struct(_)));
    holder.set(label, checked(old.ok_or_else(absent)?, value, path)?);
    Ok(())
}

/// A value in the type of the field that it is for, if the game can store it there.
fn checked(old: &Datum, value: &Datum, path: &str) -> Result<Datum, String> {
    let new = old
        .holding(value)
        .ok_or_else(|| format!("`{path}` must be {}", old.type_name()))?;
    if let Datum::ResRef(stem) = &new
        && let Some(objection) = ResName::objection(stem)
    {
        return Err(format!("`{stem}` {objection}"));
    }
    match new.text().is_none_or(is_storable) {
        true => Ok(new),
        false => {
            Err("the game's code page, Windows-1252, lacks some of these characters".to_owned())
        }
    }
}

/// An item that is worn has its slot as its type number. An empty slot has no item.
fn equip(root: &mut Struct, slot: u32, item: Datum) -> Result<(), String> {
    change_list(root, EQUIPPED.trim_end_matches('#'), |items| {
        match items.iter_mut().find(|worn| worn.id == slot) {
            _ if item.text() == Some("") => items.retain(|worn| worn.id != slot),
            Some(worn) => worn.set("EquippedRes", item),
            None => items.push(Struct::new(slot, [("EquippedRes", item)])),
        }
        Ok(())
    })
}
