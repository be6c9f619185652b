//! TLK V3.0: the talk table, which holds the game's text by number.

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1252};

use super::bytes::{Blob, Fault, Record, Source};

/// An entry is decoded when it is asked for.
#[derive(Clone, Debug)]
pub struct Tlk(Blob);

impl Tlk {
    /// Checks the header and the list of entries. Text is decoded when it is asked for.
    pub fn read(bytes: Blob) -> Result<Self, Fault> {
        let source = Source::new(&bytes);
        let header = source.header(20, &["TLK V3.0"])?;
        source.table("entries", 20, header.size_at(12), 40)?;
        Ok(Self(bytes))
    }

    /// One more than the highest strref.
    pub fn entry_count(&self) -> usize {
        self.0.size_at(12)
    }

    /// The text of an entry, in the code page of the table's language.
    pub fn text(&self, strref: i32) -> Option<String> {
        let index = usize::try_from(strref)
            .ok()
            .filter(|&index| index < self.entry_count())?;
        let entry = &self.0[20 + 40 * index..];
        let start = self.0.size_at(16) + entry.size_at(28);
        let bytes = self.0.get(start..start + entry.size_at(32))?;
        let code_page = match self.0.u32_at(8) {
            5 => WINDOWS_1250,
            128 => EUC_KR,
            129 => BIG5,
            130 => GBK,
            131 => SHIFT_JIS,
            _ => WINDOWS_1252,
        };
        Some(
            code_page
                .decode_without_bom_handling(bytes)
                .0
                .trim_end_matches('\0')
                .to_owned(),
        )
    }
}
