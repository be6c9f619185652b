//! The sections that turn one version of a 2DA into another.

use super::tokens::Tokens;
use crate::{
    formats::{TwoDa, UNSET},
    patch::{
        ini::{Section, after},
        install::ROW_KEYS,
        values::{MEMORY, spell_text},
    },
};

/// The columns that hold rows of another table: the table that has them, their names, and that other.
const LINKS: [(&str, &str, &str); 9] = [
    ("spells", "prerequisites masterspell", "spells"),
    ("appearance", "normalhead backuphead", "heads"),
    (
        "portraits",
        "appearancenumber appearance_s appearance_l",
        "appearance",
    ),
    ("portraits", "race", "racialtypes"),
    (
        "baseitems",
        "reqfeat0 reqfeat1 reqfeat2 reqfeat3 reqfeat4 specfeat focfeat",
        "feat",
    ),
    ("baseitems", "weaponmattype", "weaponsounds"),
    ("baseitems", "ammunitiontype", "ammunitiontypes"),
    ("feat", "prereqfeat1 prereqfeat2 successor", "feat"),
    ("placeables", "soundapptype", "placeableobjsnds"),
];
/// A column that holds entries of the talk table has one of these in its name.
const TEXT_COLUMNS: [&str; 6] = ["name", "desc", "strref", "string", "text", "hint"];

/// The other tables whose rows a table names. Those must get their tokens first.
pub fn depends_on(file: &str) -> impl Iterator<Item = &'static str> {
    let own = file.trim_end_matches(".2da");
    LINKS
        .iter()
        .filter(move |&&(table, _, other)| table == own && other != own)
        .map(|&(.., other)| other)
}

/// The table's own section and then one for each change, or else why a patch cannot say the difference.
pub fn row_changes(
    file: &str,
    old: &TwoDa,
    new: &TwoDa,
    tokens: &mut Tokens,
) -> Result<Vec<Section>, String> {
    if !new.columns().starts_with(old.columns()) {
        return Err("columns were removed, renamed or moved".to_owned());
    }
    if !new.row_labels().starts_with(old.row_labels()) {
        return Err("rows were removed or relabelled".to_owned());
    }
    let table = file.trim_end_matches(".2da");
    let mut changes = Changes {
        table,
        new,
        tokens: tokens.clone(),
        sections: vec![Section::new(file)],
    };
    for name in &new.columns()[old.columns().len()..] {
        let section = changes.open("AddColumn");
        section.push("ColumnLabel", name);
        section.push("DefaultValue", UNSET);
    }
    for row in old.row_count()..new.row_count() {
        changes.add_row(row)?;
    }
    for row in 0..old.row_count() {
        let is_changed = |&column: &usize| {
            old.row(row).get(column).map_or("", |cell| cell) != &*new.row(row)[column]
        };
        let cells = changes.cells(row, (0..new.columns().len()).filter(is_changed))?;
        if !cells.is_empty() {
            let section = changes.open("ChangeRow");
            section.push("RowIndex", row);
            cells
                .into_iter()
                .for_each(|(column, text)| section.push(column, text));
        }
    }
    *tokens = changes.tokens;
    Ok(changes.sections)
}

struct Changes<'a> {
    table: &'a str,
    new: &'a TwoDa,
    tokens: Tokens,
    sections: Vec<Section>,
}

impl<'a> Changes<'a> {
    /// Starts the section of one change, and lists it in the table's own.
    fn open(&mut self, kind: &str) -> &mut Section {
        let name = format!(
            "{}_{}_{}",
            self.table,
            kind.to_lowercase(),
            self.sections.len()
        );
        self.sections[0].push_numbered(kind, &name);
        self.sections.push_mut(Section::new(name))
    }

    fn add_row(&mut self, row: usize) -> Result<(), String> {
        let new = self.new;
        let cells = self.cells(
            row,
            (0..new.columns().len()).filter(|&column| !new.row(row)[column].is_empty()),
        )?;
        let is_unique = |label| {
            (0..new.row_count())
                .filter(|&other| new.cell(other, "label") == Some(label))
                .count()
                == 1
        };
        let token = self.tokens.note_row(self.table, row);
        let section = self.open("AddRow");
        // A second installation then finds the row by its label, and does not add another.
        if new.cell(row, "label").is_some_and(is_unique) {
            section.push("ExclusiveColumn", "label");
        }
        if new.row_labels()[row] != row.to_string() {
            section.push("RowLabel", &new.row_labels()[row]);
        }
        cells
            .into_iter()
            .for_each(|(column, text)| section.push(column, text));
        section.push(token, "RowIndex");
        Ok(())
    }

    /// Some cells of a row, each as the name of its column and its value in the patch.
    fn cells(
        &self,
        row: usize,
        columns: impl Iterator<Item = usize>,
    ) -> Result<Vec<(&'a str, String)>, String> {
        let cell = |column: usize| {
            let (name, text) = (
                self.new.columns()[column].as_str(),
                &*self.new.row(row)[column],
            );
            let is_keyword = |word: &str| ROW_KEYS.iter().any(|key| key.eq_ignore_ascii_case(word));
            let is_plain = |word: &str| {
                !is_keyword(word)
                    && !word.eq_ignore_ascii_case("high()")
                    && spell_text(word).as_deref() == Some(word)
            };
            if is_keyword(name)
                || name.trim() != name
                || name.contains(['=', '[', ';', '!'])
                || after(name, MEMORY).is_some()
            {
                return Err(format!("an installer would misread the column `{name}`"));
            }
            let value = match self.token_for(name, text) {
                Some(token) => token.clone(),
                None if text.is_empty() => UNSET.to_owned(),
                None if is_plain(text) => text.to_owned(),
                None => return Err(format!("an installer would misread “{text}” in row {row}")),
            };
            Ok((name, value))
        };
        columns.map(cell).collect()
    }

    fn token_for(&self, column: &str, text: &str) -> Option<&String> {
        let (column, number) = (column.to_lowercase(), text.parse::<usize>().ok()?);
        let link = LINKS.iter().find(|(table, columns, _)| {
            *table == self.table && columns.split(' ').any(|it| it == column)
        });
        match link {
            Some((.., other)) => self.tokens.of_row(other, number),
            None if TEXT_COLUMNS.iter().any(|part| column.contains(part)) => {
                self.tokens.of_string(number.try_into().ok()?)
            }
            None => None,
        }
    }
}
