//! Making a patch's changes to a GFF.

use std::mem::discriminant;

use super::memory::Memory;
use crate::{
    formats::{Datum, Fault, Localised, Struct},
    patch::{
        ini::{Entry, Ini, Section, number_after},
        values::{MEMORY, blank_of_type, read, read_text},
    },
};

/// The most fields that one file's changes can add. Sections can list one another, and so multiply.
const MOST_ADDED: usize = 200_000;
/// The deepest that added fields can be inside one another.
const DEEPEST: usize = 32;

struct Changer<'a> {
    ini: &'a Ini,
    root: &'a mut Struct,
    memory: &'a mut Memory,
    added: usize,
}

pub fn change(
    ini: &Ini,
    changes: &Section,
    root: &mut Struct,
    memory: &mut Memory,
) -> Result<(), Fault> {
    let mut changer = Changer {
        ini,
        root,
        memory,
        added: 0,
    };
    changes
        .items()
        .try_for_each(|entry| match entry.starts_with("AddField") {
            true => changer.add(entry, "", 0),
            false => changer.set(entry),
        })
}

impl Changer<'_> {
    /// Sets the field that an entry's key names: by its path, or by a token that holds that.
    fn set(&mut self, entry: &Entry) -> Result<(), Fault> {
        let (key, part) = entry
            .key
            .strip_suffix(')')
            .and_then(|key| key.rsplit_once('('))
            .unwrap_or((&entry.key, ""));
        let path = match number_after(key, MEMORY) {
            Some(token) => self.memory.values.get(&token).cloned().unwrap_or_default(),
            None => key.replace('\\', "/"),
        };
        let value = self.memory.expand(entry)?;
        let field = self
            .root
            .at_mut(&path)
            .ok_or_else(|| entry.fault(format!("the file has no field {key}")))?;
        set_value(field, part, &value)
            .ok_or_else(|| entry.fault(format!("this field must be {}", field.type_name())))
    }

    /// Adds the field of the section that an entry names. `around` is the path of the field whose section lists it.
    fn add(&mut self, listing: &Entry, around: &str, depth: usize) -> Result<(), Fault> {
        self.added += 1;
        if depth > DEEPEST || self.added > MOST_ADDED {
            return Err(listing.fault("these sections add fields without end"));
        }
        let section = self.ini.named_by(listing)?;
        let (of_type, label) = (
            section.require("FieldType")?,
            section.get("Label").unwrap_or_default(),
        );
        let blank = blank_of_type(&of_type.value)
            .ok_or_else(|| of_type.fault("there is no such type of field"))?;
        let holder = section
            .get("Path")
            .filter(|path| !path.is_empty())
            .map_or(around.to_owned(), |path| path.replace('\\', "/"));
        let nowhere = || {
            Fault::on_line(
                section.line,
                format!(
                    "the file has nothing at “{holder}” that [{}] can go in",
                    section.name
                ),
            )
        };
        let (step, place) = match (label, blank) {
            ("", Datum::Struct(entry)) => {
                let Some(Datum::List(entries)) = self.root.at_mut(&holder) else {
                    return Err(nowhere());
                };
                entries.push(entry);
                ((entries.len() - 1).to_string(), entries.len() - 1)
            }
            (_, blank) => {
                let fields = self
                    .root
                    .struct_at_mut(&holder)
                    .filter(|_| (1..=16).contains(&label.len()))
                    .ok_or_else(nowhere)?;
                match fields.get_mut(label) {
                    Some(old) if discriminant(old) != discriminant(&blank) => *old = blank,
                    Some(_) => {}
                    None => fields.fields.push((label.to_owned(), blank)),
                }
                (label.to_owned(), 0)
            }
        };
        let path = if holder.is_empty() {
            step
        } else {
            format!("{holder}/{step}")
        };
        section
            .items()
            .try_for_each(|entry| self.fill(entry, &path, place, depth))
    }

    /// Follows one entry in the section of the field that has just been added at a path and, in a list, at a place.
    fn fill(&mut self, entry: &Entry, path: &str, place: usize, depth: usize) -> Result<(), Fault> {
        let (key, is_place) = (
            entry.key.to_lowercase(),
            entry.value.eq_ignore_ascii_case("ListIndex"),
        );
        let value = match &entry.value {
            _ if is_place && key != "value" => place.to_string(),
            text if text.eq_ignore_ascii_case("!FieldPath") && entry.starts_with(MEMORY) => {
                path.to_owned()
            }
            _ => self.memory.expand(entry)?,
        };
        let done = match key.as_str() {
            "fieldtype" | "label" | "path" => Some(()),
            _ if entry.starts_with("AddField") => return self.add(entry, path, depth + 1),
            _ if let Some(token) = entry.number_after(MEMORY) => {
                self.memory.values.insert(token, value);
                Some(())
            }
            "typeid" => match (self.root.struct_at_mut(path), read(&Datum::U32(0), &value)) {
                (Some(added), Some(Datum::U32(id))) => {
                    added.id = id;
                    Some(())
                }
                _ => None,
            },
            part => self
                .root
                .at_mut(path)
                .and_then(|field| set_value(field, part, &value)),
        };
        done.ok_or_else(|| entry.fault("the field cannot take this"))
    }
}

/// Sets a field or, in a localised string, its `strref` or the text of one `lang`.
fn set_value(field: &mut Datum, part: &str, value: &str) -> Option<()> {
    let Datum::Localised(Localised { strref, texts }) = field else {
        *field = read(field, value).filter(|_| ["", "value"].contains(&part))?;
        return Some(());
    };
    if part.eq_ignore_ascii_case("strref") {
        *strref = value.parse::<i64>().ok()? as i32;
        return Some(());
    }
    let language = number_after(part, "lang")?.try_into().ok()?;
    match texts.iter_mut().find(|(known, _)| *known == language) {
        Some((_, text)) => *text = read_text(value),
        None => texts.push((language, read_text(value))),
    }
    Some(())
}
