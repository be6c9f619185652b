//! Making a patch's changes to a 2DA.

use super::memory::Memory;
use crate::{
    formats::{Fault, TwoDa},
    patch::{
        ini::{Entry, Ini, Section, after},
        values::MEMORY,
    },
};

/// The keys of a row's section that are not columns.
pub const ROW_KEYS: [&str; 5] = [
    "RowIndex",
    "RowLabel",
    "LabelIndex",
    "NewRowLabel",
    "ExclusiveColumn",
];

pub fn change(
    ini: &Ini,
    changes: &Section,
    table: &mut TwoDa,
    memory: &mut Memory,
) -> Result<(), Fault> {
    for entry in changes.items() {
        let section = ini.named_by(entry)?;
        let row = if entry.starts_with("ChangeRow") {
            chosen_row(section, table, memory)?
        } else if entry.starts_with("AddRow") {
            new_row(section, table, memory, None)?
        } else if entry.starts_with("CopyRow") {
            let original = chosen_row(section, table, memory)?;
            new_row(section, table, memory, Some(original))?
        } else if entry.starts_with("AddColumn") {
            add_column(section, table, memory)?;
            continue;
        } else {
            return Err(entry.fault("this is not a change that a table can have"));
        };
        fill_row(section, table, row, memory)?;
    }
    Ok(())
}

fn chosen_row(section: &Section, table: &TwoDa, memory: &Memory) -> Result<usize, Fault> {
    let entry = ROW_KEYS[..3].iter().find_map(|key| section.entry(key));
    let entry = entry.map_or_else(|| section.require("RowIndex"), Ok)?;
    let wanted = memory.expand(entry)?;
    let row = match entry.key.to_lowercase().as_str() {
        "rowindex" => wanted.parse().ok().filter(|&row| row < table.row_count()),
        "rowlabel" => table.row_labels().iter().position(|label| *label == wanted),
        _ => row_with(table, "label", &wanted),
    };
    row.ok_or_else(|| entry.fault(format!("the table has no row {wanted}")))
}

fn row_with(table: &TwoDa, column: &str, text: &str) -> Option<usize> {
    (0..table.row_count()).find(|&row| table.cell(row, column) == Some(text))
}

/// Adds a row, unless one has the value of the section's exclusive column already.
fn new_row(
    section: &Section,
    table: &mut TwoDa,
    memory: &Memory,
    original: Option<usize>,
) -> Result<usize, Fault> {
    if let Some(entry) = section
        .get("ExclusiveColumn")
        .and_then(|column| section.entry(column))
        && let Some(row) = row_with(table, &entry.key, &memory.expand(entry)?)
    {
        return Ok(row);
    }
    let label = section
        .entry("NewRowLabel")
        .or(section.entry("RowLabel").filter(|_| original.is_none()));
    let label = label.map(|entry| match entry.value.eq_ignore_ascii_case("high()") {
        true => Ok(highest(table.row_labels().iter().map(String::as_str))),
        false => memory.expand(entry),
    });
    let row = table.add_row(label.transpose()?.as_deref());
    for (column, text) in original
        .map(|original| table.row(original).to_vec())
        .unwrap_or_default()
        .iter()
        .enumerate()
    {
        table.set(row, column, text);
    }
    Ok(row)
}

fn fill_row(
    section: &Section,
    table: &mut TwoDa,
    row: usize,
    memory: &mut Memory,
) -> Result<(), Fault> {
    let is_cell = |entry: &&Entry| {
        ROW_KEYS
            .iter()
            .all(|key| !key.eq_ignore_ascii_case(&entry.key))
    };
    let (stores, cells): (Vec<_>, Vec<_>) = section
        .items()
        .filter(is_cell)
        .partition(|entry| entry.starts_with(MEMORY));
    let column_of = |entry: &Entry, table: &TwoDa, name: &str| {
        table
            .column(name)
            .ok_or_else(|| entry.fault(format!("the table has no column `{name}`")))
    };
    let of_row = |text: &str, table: &TwoDa| match text.to_lowercase().as_str() {
        "rowindex" => Some(row.to_string()),
        "rowlabel" => Some(table.row_labels()[row].clone()),
        _ => None,
    };
    for entry in cells {
        let column = column_of(entry, table, &entry.key)?;
        let text = match of_row(&entry.value, table) {
            Some(text) => text,
            None if entry.value.eq_ignore_ascii_case("high()") => {
                highest((0..table.row_count()).map(|row| &*table.row(row)[column]))
            }
            None => memory.expand(entry)?,
        };
        table.set(row, column, &text);
    }
    for entry in stores {
        let text = match of_row(&entry.value, table) {
            Some(text) => text,
            None => table.row(row)[column_of(entry, table, &entry.value)?].to_string(),
        };
        memory
            .values
            .extend(entry.number_after(MEMORY).map(|token| (token, text)));
    }
    Ok(())
}

fn add_column(section: &Section, table: &mut TwoDa, memory: &mut Memory) -> Result<(), Fault> {
    let name = &section.require("ColumnLabel")?.value;
    let column = table
        .column(name)
        .unwrap_or_else(|| table.add_column(name, section.get("DefaultValue").unwrap_or_default()));
    // `I5` is the row at that place, and `L5` the one with that label.
    let row_of = |table: &TwoDa, text: &str| match after(text, "I") {
        Some(place) => place.parse().ok().filter(|&row| row < table.row_count()),
        None => table
            .row_labels()
            .iter()
            .position(|label| Some(label.as_str()) == after(text, "L")),
    };
    for entry in section
        .items()
        .filter(|entry| !entry.starts_with("ColumnLabel") && !entry.starts_with("DefaultValue"))
    {
        let token = entry.number_after(MEMORY);
        let row = row_of(
            table,
            if token.is_some() {
                &entry.value
            } else {
                &entry.key
            },
        );
        let row = row.ok_or_else(|| entry.fault("the table has no such row"))?;
        match token {
            Some(token) => {
                _ = memory
                    .values
                    .insert(token, table.row(row)[column].to_string())
            }
            None => table.set(row, column, &memory.expand(entry)?),
        }
    }
    Ok(())
}

/// One more than the highest number among some texts.
fn highest<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let most = texts.filter_map(|text| text.parse::<i32>().ok()).max();
    most.map_or(0, |most| i64::from(most) + 1).to_string()
}
