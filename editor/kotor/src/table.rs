//! The game's tables as rows of text: a 2DA, or the talk table with what a module adds to it.

use std::sync::Arc;

use maquette_scene::{EditError, Transaction};

use crate::{
    Installation, Library,
    formats::{ResName, ResType, Tlk, TlkEntry, TwoDa, is_storable},
    patch::{APPENDED_TEXT, FIRST_APPENDED_STRREF},
    replace_resource,
};

const TEXT_COLUMNS: [&str; 2] = ["Text", "Sound"];

/// A table that a document can read and change.
#[derive(Clone, Debug)]
pub enum Table {
    /// A 2DA.
    Rules(TwoDa),
    /// The talk table.
    Text {
        /// The game's own entries, which cannot be changed.
        game: Tlk,
        /// The entries that the module adds, which come after those.
        added: Vec<TlkEntry>,
    },
}

/// A change to a table.
#[derive(Clone, Debug, PartialEq)]
pub enum TableChange {
    /// Sets cells, each by its row and its column. Rows past the end are added.
    Fill(Vec<(usize, usize, String)>),
    /// Adds a row that is blank, or a copy of the row at a place.
    AddRow(Option<usize>),
    /// Removes the last row. No other can go, since the game knows rows by their places.
    RemoveLastRow,
    /// Adds a column with this name.
    AddColumn(String),
}

impl Table {
    /// The name under which a document keeps what it adds to the talk table.
    pub fn talk_table_name() -> ResName {
        ResType::TLK.named(APPENDED_TEXT)
    }

    /// Reads a table. The error is a sentence without its full stop.
    pub fn read(library: &Library, name: &ResName) -> Result<Self, String> {
        let damaged = |fault| format!("{name} is damaged: {fault}");
        if name.kind() != ResType::TLK {
            let bytes = library
                .get(name)
                .ok_or_else(|| format!("there is no {name}"))?;
            return TwoDa::read(&bytes).map(Self::Rules).map_err(damaged);
        }
        let added = library
            .held(name)
            .cloned()
            .map(Tlk::read)
            .transpose()
            .map_err(damaged)?;
        let game = library
            .installation()
            .map(Arc::as_ref)
            .and_then(Installation::talk_table);
        Ok(Self::Text {
            game: game
                .cloned()
                .unwrap_or_else(|| Tlk::empty(added.as_ref().map_or(0, Tlk::language))),
            added: added.iter().flat_map(Tlk::entries).collect(),
        })
    }

    /// The names of its columns.
    pub fn columns(&self) -> Vec<&str> {
        match self {
            Self::Rules(table) => table.columns().iter().map(String::as_str).collect(),
            Self::Text { .. } => TEXT_COLUMNS.into(),
        }
    }

    /// How many rows it has.
    pub fn row_count(&self) -> usize {
        match self {
            Self::Rules(table) => table.row_count(),
            Self::Text { game, added } => game.entry_count() + added.len(),
        }
    }

    /// The number by which fields and scripts name a row.
    pub fn row_number(&self, row: usize) -> usize {
        match self {
            Self::Text { game, .. } if row >= game.entry_count() => {
                FIRST_APPENDED_STRREF as usize + row - game.entry_count()
            }
            _ => row,
        }
    }

    /// The text of a cell that it has.
    pub fn cell(&self, row: usize, column: usize) -> String {
        match self {
            Self::Rules(table) => table.row(row)[column].to_string(),
            Self::Text { game, added } => {
                let entry = match row.checked_sub(game.entry_count()) {
                    Some(place) => added[place].clone(),
                    None => game.entry(row).unwrap_or_default(),
                };
                if column == 0 { entry.text } else { entry.sound }
            }
        }
    }

    fn apply(&mut self, change: &TableChange) -> Result<(), String> {
        match (change, &mut *self) {
            (TableChange::Fill(cells), _) => cells
                .iter()
                .try_for_each(|(row, column, text)| self.set(*row, *column, text))?,
            (&TableChange::AddRow(original), _) => {
                let row = self.row_count();
                for column in 0..self.columns().len() {
                    let text = original
                        .filter(|&original| original < row)
                        .map(|original| self.cell(original, column));
                    self.set(row, column, &text.unwrap_or_default())?;
                }
            }
            (TableChange::RemoveLastRow, Self::Rules(table)) => {
                table.truncate(table.row_count().saturating_sub(1))
            }
            (TableChange::RemoveLastRow, Self::Text { added, .. }) => {
                _ = added.pop().ok_or(GAME_TEXT)?
            }
            (TableChange::AddColumn(name), Self::Rules(table)) if table.column(name).is_none() => {
                if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_graphic()) {
                    return Err("a column's name must be one word, in ASCII".to_owned());
                }
                table.add_column(name, "");
            }
            (TableChange::AddColumn(name), _) => {
                return Err(format!("it cannot have another column `{name}`"));
            }
        }
        Ok(())
    }

    fn set(&mut self, row: usize, column: usize, text: &str) -> Result<(), String> {
        let count = self.columns().len();
        if column >= count {
            return Err(format!(
                "the cells reach past the last of its {count} columns"
            ));
        }
        match self {
            Self::Rules(_) if !is_storable(text) || text.contains(char::is_control) => {
                return Err(format!("“{text}” has characters that a table cannot hold"));
            }
            Self::Rules(table) => {
                (table.row_count()..=row).for_each(|_| _ = table.add_row(None));
                table.set(row, column, text);
            }
            Self::Text { game, added } => {
                let place = row.checked_sub(game.entry_count()).ok_or(GAME_TEXT)?;
                added.resize(added.len().max(place + 1), TlkEntry::default());
                match (column, ResName::objection(text)) {
                    (0, _) => text.clone_into(&mut added[place].text),
                    (_, None) => text.clone_into(&mut added[place].sound),
                    (_, Some(objection)) => return Err(format!("`{text}` {objection}")),
                }
            }
        }
        Ok(())
    }

    fn write(&self) -> Result<Vec<u8>, String> {
        let written = match self {
            Self::Rules(table) => table.write(),
            Self::Text { game, added } => Tlk::empty(game.language())
                .appended(added)
                .map(|table| table.bytes().to_vec()),
        };
        written.map_err(|fault| fault.to_string())
    }
}

const GAME_TEXT: &str = "the game's own text cannot be changed, so add a row for yours";

/// Changes a table. One that is the game's is copied into the document.
pub fn change_table(
    tx: &mut Transaction,
    library: &Library,
    name: &ResName,
    change: &TableChange,
) -> Result<(), EditError> {
    let changed = || {
        let mut table = Table::read(&library.refreshed(tx), name)?;
        let before = table.write().ok();
        table.apply(change)?;
        table
            .write()
            .map(|bytes| Some(bytes).filter(|bytes| Some(bytes) != before.as_ref()))
    };
    let bytes = changed().map_err(|reason| EditError::Invalid {
        name: name.to_string(),
        reason,
    })?;
    bytes.map_or(Ok(()), |bytes| {
        replace_resource(tx, library, name, bytes.into())
    })
}
