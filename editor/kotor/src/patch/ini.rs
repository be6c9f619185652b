//! INI files whose sections and keys keep their order, and match in any letter case.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::formats::Fault;

#[derive(Debug, Default)]
pub struct Ini {
    sections: Vec<Section>,
    /// The place of each section, by its name in lower case.
    places: FxHashMap<String, usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Section {
    pub name: String,
    /// The line that it starts on, if it was read from a file.
    pub line: usize,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub value: String,
    pub line: usize,
}

impl Ini {
    /// Lines that are neither a section's name nor a key with a value are passed over, as the installers do.
    pub fn parse(text: &str) -> Self {
        let (mut ini, mut sections) = (Self::default(), Vec::<Section>::new());
        for (text, line) in text
            .lines()
            .map(str::trim)
            .zip(1..)
            .filter(|(text, _)| !text.starts_with([';', '#']))
        {
            if let Some((name, _)) = text
                .strip_prefix('[')
                .and_then(|rest| rest.rsplit_once(']'))
            {
                sections.push(Section {
                    name: name.trim().to_owned(),
                    line,
                    entries: Vec::new(),
                });
            } else if let Some(((key, value), section)) =
                text.split_once('=').zip(sections.last_mut())
            {
                section.entries.push(Entry {
                    key: key.trim().to_owned(),
                    value: value.trim().to_owned(),
                    line,
                });
            }
        }
        sections.into_iter().for_each(|section| ini.add(section));
        ini
    }

    /// The text, with the line endings of Windows.
    pub fn write(&self) -> String {
        let mut text = String::new();
        for Section { name, entries, .. } in &self.sections {
            _ = write!(text, "[{name}]\r\n");
            entries
                .iter()
                .for_each(|Entry { key, value, .. }| _ = write!(text, "{key}={value}\r\n"));
            text += "\r\n";
        }
        text
    }

    /// Adds a section. Of two with one name, the first is the one that is found.
    pub fn add(&mut self, section: Section) {
        self.places
            .entry(section.name.to_lowercase())
            .or_insert(self.sections.len());
        self.sections.push(section);
    }

    pub fn section(&self, name: &str) -> Option<&Section> {
        Some(&self.sections[*self.places.get(&name.to_lowercase())?])
    }

    /// The section with a name, which is added if there is none.
    pub fn section_mut(&mut self, name: &str) -> &mut Section {
        if self.section(name).is_none() {
            self.add(Section::new(name));
        }
        &mut self.sections[self.places[&name.to_lowercase()]]
    }

    /// The entries of a section, without those that start with `!`. One that is absent has none.
    pub fn list(&self, name: &str) -> impl Iterator<Item = &Entry> + use<'_> {
        self.section(name).into_iter().flat_map(Section::items)
    }

    /// The section that an entry's value names.
    pub fn named_by(&self, entry: &Entry) -> Result<&Section, Fault> {
        self.section(&entry.value)
            .ok_or_else(|| entry.fault(format!("there is no section [{}]", entry.value)))
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.sections
            .iter()
            .flat_map(|section| &section.entries)
            .map(|entry| entry.value.as_str())
    }
}

impl Section {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    pub fn push(&mut self, key: impl ToString, value: impl ToString) {
        self.entries.push(Entry {
            key: key.to_string(),
            value: value.to_string(),
            line: 0,
        });
    }

    /// Adds an entry whose key is a stem and a number that no other has, as in `File3`.
    pub fn push_numbered(&mut self, stem: &str, value: impl ToString) {
        let last = self
            .entries
            .iter()
            .rev()
            .find_map(|entry| entry.number_after(stem));
        self.push(format!("{stem}{}", last.map_or(0, |last| last + 1)), value);
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries
            .iter()
            .find(|entry| entry.key.eq_ignore_ascii_case(key))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.entry(key).map(|entry| entry.value.as_str())
    }

    pub fn require(&self, key: &str) -> Result<&Entry, Fault> {
        self.entry(key)
            .ok_or_else(|| Fault::on_line(self.line, format!("[{}] needs a {key}", self.name)))
    }

    /// The entries that are not options, which start with `!`.
    pub fn items(&self) -> impl Iterator<Item = &Entry> {
        self.entries
            .iter()
            .filter(|entry| !entry.key.starts_with('!'))
    }
}

impl Entry {
    pub fn fault(&self, cause: impl ToString) -> Fault {
        Fault::on_line(self.line, cause)
    }

    pub fn starts_with(&self, stem: &str) -> bool {
        after(&self.key, stem).is_some()
    }

    /// The number in a key that is a stem and a number.
    pub fn number_after(&self, stem: &str) -> Option<usize> {
        number_after(&self.key, stem)
    }
}

/// The rest of a text that starts with a stem, in any letter case.
pub fn after<'a>(text: &'a str, stem: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(stem.len())?;
    start.eq_ignore_ascii_case(stem).then_some(rest)
}

pub fn number_after(text: &str, stem: &str) -> Option<usize> {
    after(text, stem)?.parse().ok()
}
