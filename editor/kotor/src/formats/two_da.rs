//! 2DA V2.b: the game's tables of rules.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bytes::{Fault, Output, Record, Source, decode, encode};

/// How tools show a cell that is not set, and how a few files store one.
pub const UNSET: &str = "****";

/// Rows go by position and columns by name, in any letter case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TwoDa {
    columns: Vec<String>,
    /// What each row is called in the file. It is nearly always the row's position.
    row_labels: Vec<String>,
    /// Row by row. One that is not set is empty. Equal texts are shared, as they are in the file.
    cells: Vec<Arc<str>>,
}

impl TwoDa {
    /// Reads a file's bytes.
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let source = Source::new(bytes);
        source.header(9, &["2DA V2.b\n"])?;
        let names = source.terminated("column names", 9)?;
        let columns = Vec::from_iter(names.split_terminator('\t').map(str::to_owned));
        let mut at = 10 + names.chars().count();
        let rows = source.record("row count", at, 4)?.size_at(0);
        at += 4;
        let mut row_labels = Vec::new();
        for row in 0..rows {
            let length = bytes[at..].iter().position(|&byte| byte == b'\t');
            let length = length
                .ok_or_else(|| Fault::new(format!("at byte {at}: row {row} has no label")))?;
            row_labels.push(decode(&bytes[at..at + length]));
            at += length + 1;
        }
        let offsets = source.table("cells", at, rows, 2 * columns.len())?;
        let (start, mut pool) = (
            at + offsets.len() + 2,
            FxHashMap::<u16, Arc<str>>::default(),
        );
        let cells = offsets.chunks_exact(2).map(|cell| {
            let offset = cell.u16_at(0);
            if let Some(text) = pool.get(&offset) {
                return Ok(text.clone());
            }
            let at = start + usize::from(offset);
            source.record("a cell's text", at, 1)?;
            let text = bytes[at..]
                .split(|&byte| byte == 0)
                .next()
                .unwrap_or_default();
            let text = decode(source.record("a cell's text", at, text.len())?);
            Ok(pool.entry(offset).or_insert(stored(&text)).clone())
        });
        Ok(Self {
            cells: cells.collect::<Result<_, Fault>>()?,
            columns,
            row_labels,
        })
    }

    /// The file's bytes. It fails if the distinct texts do not fit the 16 bits of an offset.
    pub fn write(&self) -> Result<Vec<u8>, Fault> {
        let tabbed = |names: &[String]| {
            encode(&String::from_iter(
                names.iter().map(|name| format!("{name}\t")),
            ))
        };
        let mut out = [b"2DA V2.b\n", &tabbed(&self.columns)[..], &[0]].concat();
        out.put_size(self.row_count());
        out.extend(tabbed(&self.row_labels));
        let (mut pool, mut offsets) = (Vec::new(), FxHashMap::<&str, usize>::default());
        let short = |number| {
            u16::try_from(number)
                .map_err(|_| Fault::new("a table can hold only 64 KiB of distinct text"))
        };
        for cell in &self.cells {
            let offset = *offsets
                .entry(cell)
                .or_insert_with(|| pool.put(&[&encode(cell)[..], &[0]].concat()));
            out.extend(short(offset)?.to_le_bytes());
        }
        out.extend(short(pool.len())?.to_le_bytes());
        Ok([out, pool].concat())
    }

    /// The names of the columns, in order.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The place of the column with a name.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name))
    }

    /// How many rows it has.
    pub fn row_count(&self) -> usize {
        self.row_labels.len()
    }

    /// What each row is called in the file.
    pub fn row_labels(&self) -> &[String] {
        &self.row_labels
    }

    /// The cells of a row that it has. Those that are not set are empty.
    pub fn row(&self, row: usize) -> &[Arc<str>] {
        &self.cells[row * self.columns.len()..][..self.columns.len()]
    }

    /// `None` for a cell that is not set.
    pub fn cell(&self, row: usize, column: &str) -> Option<&str> {
        let column = self.column(column).filter(|_| row < self.row_count())?;
        Some(&*self.row(row)[column]).filter(|text| !text.is_empty())
    }

    /// What to call a row in a list to choose from.
    pub fn label(&self, row: usize) -> Option<&str> {
        ["label", "resource", "modelname", "name"]
            .iter()
            .find_map(|column| self.cell(row, column))
    }

    /// Sets a cell that it has.
    pub fn set(&mut self, row: usize, column: usize, text: &str) {
        self.cells[row * self.columns.len()..][..self.columns.len()][column] = stored(text);
    }

    /// Adds a row with no cell set, and returns its place. With no label, that is its label.
    pub fn add_row(&mut self, label: Option<&str>) -> usize {
        let row = self.row_count();
        self.row_labels
            .push(label.map_or_else(|| row.to_string(), str::to_owned));
        self.cells
            .resize(self.cells.len() + self.columns.len(), Arc::default());
        row
    }

    /// Removes the rows from a place on. No other can go, since the game knows rows by their places.
    pub fn truncate(&mut self, rows: usize) {
        self.row_labels.truncate(rows);
        self.cells.truncate(rows * self.columns.len());
    }

    /// Adds a column that has one text in every row, and returns its place.
    pub fn add_column(&mut self, name: &str, text: &str) -> usize {
        let text = stored(text);
        let rows = (0..self.row_count()).flat_map(|row| self.row(row).iter().chain([&text]));
        self.cells = rows.cloned().collect();
        self.columns.push(name.to_owned());
        self.columns.len() - 1
    }
}

fn stored(text: &str) -> Arc<str> {
    if text == UNSET {
        Arc::default()
    } else {
        text.into()
    }
}
