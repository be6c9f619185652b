//! TLK V3.0: the talk table, which holds the game's text by number.

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1252};

use super::bytes::{Blob, Fault, Output, Record, Source, padded};

const HEADER: usize = 20;
const ENTRY: usize = 40;

/// An entry is decoded when it is asked for.
#[derive(Clone, Debug)]
pub struct Tlk(Blob);

/// One entry of a talk table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TlkEntry {
    /// What is said or shown.
    pub text: String,
    /// The resref of its recording, if it has one.
    pub sound: String,
}

impl Tlk {
    /// Checks the header and the list of entries. Text is decoded when it is asked for.
    pub fn read(bytes: Blob) -> Result<Self, Fault> {
        let source = Source::new(&bytes);
        let header = source.header(HEADER, &["TLK V3.0"])?;
        source.table("entries", HEADER, header.size_at(12), ENTRY)?;
        Ok(Self(bytes))
    }

    /// A table with no entries, for the language with a number. English has 0.
    pub fn empty(language: u32) -> Self {
        let mut bytes = b"TLK V3.0".to_vec();
        [language, 0, HEADER as u32]
            .into_iter()
            .for_each(|number| bytes.put_u32(number));
        Self(bytes.into())
    }

    /// The file's bytes.
    pub fn bytes(&self) -> &Blob {
        &self.0
    }

    /// The number of its language.
    pub fn language(&self) -> u32 {
        self.0.u32_at(8)
    }

    /// One more than the highest strref.
    pub fn entry_count(&self) -> usize {
        self.0.size_at(12)
    }

    /// The text of an entry, in the code page of the table's language.
    pub fn text(&self, strref: i32) -> Option<String> {
        Some(self.entry(usize::try_from(strref).ok()?)?.text)
    }

    /// The entry at a place, unless that is past the end or its text is outside the file.
    pub fn entry(&self, index: usize) -> Option<TlkEntry> {
        let entry = (index < self.entry_count()).then(|| &self.0[HEADER + ENTRY * index..])?;
        let start = self.0.size_at(16) + entry.size_at(28);
        let (text, _) = self
            .code_page()
            .decode_without_bom_handling(self.0.get(start..start + entry.size_at(32))?);
        Some(TlkEntry {
            text: text.trim_end_matches('\0').to_owned(),
            sound: padded(&entry[4..20]),
        })
    }

    /// Every entry, in order. One that cannot be read is blank.
    pub fn entries(&self) -> impl Iterator<Item = TlkEntry> {
        (0..self.entry_count()).map(|index| self.entry(index).unwrap_or_default())
    }

    /// This table with more entries at its end. Those that it has keep their bytes.
    pub fn appended(&self, entries: &[TlkEntry]) -> Result<Self, Fault> {
        let mut out = self.0[..HEADER + ENTRY * self.entry_count()].to_vec();
        let mut texts = self
            .0
            .get(self.0.size_at(16)..)
            .unwrap_or_default()
            .to_vec();
        for TlkEntry { text, sound } in entries {
            let (bytes, _, is_lacking) = self.code_page().encode(text);
            if is_lacking {
                return Err(Fault::new(format!(
                    "the table's language lacks some of the characters in “{text}”"
                )));
            }
            let at = out.put(&[0; ENTRY]);
            // The flags say that it has text, a sound and that sound's length.
            out.set_u32(at, 7);
            out.set_text(at + 4, 16, sound);
            out.set_size(at + 28, texts.put(&bytes));
            out.set_size(at + 32, bytes.len());
        }
        let start = out.len();
        out.set_size(12, self.entry_count() + entries.len());
        out.set_size(16, start);
        Ok(Self([out, texts].concat().into()))
    }

    fn code_page(&self) -> &'static Encoding {
        match self.language() {
            5 => WINDOWS_1250,
            128 => EUC_KR,
            129 => BIG5,
            130 => GBK,
            131 => SHIFT_JIS,
            _ => WINDOWS_1252,
        }
    }
}
