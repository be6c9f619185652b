//! 2DA V2.b: the game's tables of rules.

use super::bytes::{Fault, Record, Source, decode};

/// Rows go by position and columns by name, in any letter case.
#[derive(Clone, Debug, PartialEq)]
pub struct TwoDa {
    columns: Vec<String>,
    rows: usize,
    /// Row by row, as offsets into the pool.
    cells: Vec<u16>,
    pool: Vec<(u16, String)>,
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
        for row in 0..rows {
            let length = bytes[at..].iter().position(|&byte| byte == b'\t');
            at += 1 + length
                .ok_or_else(|| Fault::new(format!("at byte {at}: row {row} has no label")))?;
        }
        let offsets = source.table("cells", at, rows, 2 * columns.len())?;
        let cells = Vec::from_iter(offsets.chunks_exact(2).map(|cell| cell.u16_at(0)));
        let mut distinct = cells.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let start = at + offsets.len() + 2;
        let pool = distinct.into_iter().map(|offset| {
            let at = start + usize::from(offset);
            source.record("a cell's text", at, 1)?;
            let text = bytes[at..]
                .split(|&byte| byte == 0)
                .next()
                .unwrap_or_default();
            Ok((
                offset,
                decode(source.record("a cell's text", at, text.len())?),
            ))
        });
        Ok(Self {
            columns,
            rows,
            cells,
            pool: pool.collect::<Result<_, Fault>>()?,
        })
    }

    /// The names of the columns, in order.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// How many rows it has.
    pub fn row_count(&self) -> usize {
        self.rows
    }

    /// `None` for a cell that is not set.
    pub fn cell(&self, row: usize, column: &str) -> Option<&str> {
        let column = self
            .columns
            .iter()
            .position(|name| name.eq_ignore_ascii_case(column))?;
        let offset = self
            .cells
            .get(row.checked_mul(self.columns.len())?.checked_add(column)?)?;
        let index = self
            .pool
            .binary_search_by_key(offset, |&(offset, _)| offset)
            .ok()?;
        Some(self.pool[index].1.as_str()).filter(|text| !text.is_empty() && *text != "****")
    }

    /// What to call a row in a list to choose from.
    pub fn label(&self, row: usize) -> Option<&str> {
        ["label", "resource", "modelname", "name"]
            .iter()
            .find_map(|column| self.cell(row, column))
    }
}
