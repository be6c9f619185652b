//! The sections that turn one version of a GFF into another.
//!
//! Lists are compared entry by entry, and what is past the old end is added. A link of a dialogue
//! names its node by place, so one that leads to a new node is set last, from that node's token.

use std::{collections::BTreeMap, mem::discriminant};

use super::tokens::Tokens;
use crate::{
    Meaning,
    formats::{Datum, Localised, ResType, Struct, TlkEntry},
    patch::{
        ini::{Section, after},
        values::{MEMORY, spell, spell_text, type_name},
    },
};

type Said<T = ()> = Result<T, String>;

/// The file's own section and then one for each added field, or else why a patch cannot say the
/// difference. A field that names a new row or string is set even where it has not changed.
pub fn field_changes(
    file: &str,
    kind: ResType,
    old: &Struct,
    new: &Struct,
    tokens: &mut Tokens,
) -> Said<Vec<Section>> {
    let mut node_tokens = BTreeMap::new();
    for list in ["EntryList", "ReplyList"]
        .into_iter()
        .filter(|_| kind == ResType::DLG)
    {
        node_tokens.extend(
            (old.list(list).len()..new.list(list).len())
                .map(|place| (format!("{list}/{place}"), tokens.fresh())),
        );
    }
    let mut changes = Changes {
        file,
        kind,
        root: new,
        tokens,
        node_tokens,
        sections: vec![Section::new(file)],
        links: Vec::new(),
    };
    changes.compare("", old, new)?;
    let Changes {
        mut sections,
        links,
        ..
    } = changes;
    links
        .into_iter()
        .for_each(|(field, token)| sections[0].push(field, token));
    Ok(sections)
}

/// The path of a list in which an entry is no longer in its place but in another, if there is one.
pub fn moved_list(old: &Struct, new: &Struct) -> Option<String> {
    let has_moved = |old: &[Struct], new: &[Struct]| {
        let mut changed = old
            .iter()
            .zip(new)
            .filter(|(old, new)| old.fields != new.fields);
        changed.any(|(old, _)| new.iter().any(|other| other.fields == old.fields))
    };
    let lists = old
        .flattened()
        .into_iter()
        .find(|(path, datum)| match (datum, new.at(path)) {
            // Skills are alike but for their ranks, so one may come to equal another.
            (Datum::List(old), Some(Datum::List(new))) => {
                path != "SkillList" && has_moved(old, new)
            }
            _ => false,
        });
    lists.map(|(path, _)| path)
}

struct Changes<'a> {
    file: &'a str,
    kind: ResType,
    /// The top of the new version.
    root: &'a Struct,
    tokens: &'a mut Tokens,
    /// The token of each new node of a dialogue, by its path.
    node_tokens: BTreeMap<String, String>,
    sections: Vec<Section>,
    /// The fields that lead to new nodes, each by its path or by a token of that, with the node's token.
    links: Vec<(String, String)>,
}

impl Changes<'_> {
    /// Compares two structs whose paths, with a last slash, are `prefix`.
    fn compare(&mut self, prefix: &str, old: &Struct, new: &Struct) -> Said {
        if let Some((label, _)) = old
            .fields
            .iter()
            .find(|(label, _)| new.get(label).is_none())
        {
            return Err(format!("its field {prefix}{label} was removed"));
        }
        for (label, datum) in &new.fields {
            let path = format!("{prefix}{label}");
            if !new
                .get(label)
                .is_some_and(|first| std::ptr::eq(first, datum))
            {
                if old.fields != new.fields {
                    return Err(format!("it has two fields {path}"));
                }
                continue;
            }
            match (old.get(label), datum) {
                (None, _) => self.add(0, Some(prefix), &path, datum)?,
                (Some(Datum::Struct(old)), Datum::Struct(new)) if old.id == new.id => {
                    self.compare(&format!("{path}/"), old, new)?
                }
                (Some(Datum::List(old)), Datum::List(new)) => {
                    self.compare_lists(&path, old, new)?
                }
                (Some(old), _)
                    if discriminant(old) != discriminant(datum)
                        || matches!(old, Datum::Struct(_)) =>
                {
                    return Err(format!("the type of its field {path} was changed"));
                }
                (Some(old), _) => self.change(prefix, &path, old, datum)?,
            }
        }
        Ok(())
    }

    fn compare_lists(&mut self, path: &str, old: &[Struct], new: &[Struct]) -> Said {
        if new.len() < old.len() || old.iter().zip(new).any(|(old, new)| old.id != new.id) {
            return Err(format!("entries of its list {path} were removed or moved"));
        }
        for (place, (old, new)) in old.iter().zip(new).enumerate() {
            self.compare(&format!("{path}/{place}/"), old, new)?;
        }
        (old.len()..new.len()).try_for_each(|place| self.add_entry(0, Some(path), path, new, place))
    }

    fn change(&mut self, prefix: &str, path: &str, old: &Datum, new: &Datum) -> Said {
        if let Some(token) = self.node_token(path, new) {
            self.links.push((key_of(path)?, token));
            return Ok(());
        }
        // Comparing their texts takes a number that is not one as equal to itself.
        if self.token_for(path, new).is_none()
            && (old == new || format!("{old:?}") == format!("{new:?}"))
        {
            return Ok(());
        }
        // HoloPatcher takes changed text for a number if it can, and drops the line breaks of a
        // localised string. Adding a field that is there already sets it, with neither fault.
        let is_awkward = |text: &str| {
            text.contains(['\r', '\n', '|']) || text.replace(',', ".").parse::<f64>().is_ok()
        };
        if new.text().is_some_and(is_awkward) {
            return self.add(0, Some(prefix), path, new);
        }
        let (new, token) = self.spellable(path, new);
        match (old, &new) {
            (Datum::Localised(old), Datum::Localised(new))
                if old
                    .texts
                    .iter()
                    .any(|(id, _)| new.texts.iter().all(|(new, _)| new != id)) =>
            {
                Err(format!("a language was removed from its field {path}"))
            }
            (Datum::Localised(old), Datum::Localised(string))
                if !string.texts.iter().any(|(_, text)| is_awkward(text)) =>
            {
                if token.is_some() || old.strref != string.strref {
                    self.sections[0].push(
                        format!("{}(strref)", key_of(path)?),
                        token.unwrap_or(string.strref.to_string()),
                    );
                }
                for (language, text) in string
                    .texts
                    .iter()
                    .filter(|&text| !old.texts.contains(text))
                {
                    self.sections[0].push(
                        format!("{}(lang{language})", key_of(path)?),
                        spell_text(text).ok_or_else(|| misread(path))?,
                    );
                }
                Ok(())
            }
            (_, Datum::Localised(_)) => self.add(0, Some(prefix), path, &new),
            _ => {
                let value = token.or_else(|| spell(&new)).ok_or_else(|| misread(path))?;
                self.sections[0].push(key_of(path)?, value);
                Ok(())
            }
        }
    }

    /// Adds a field. `listed_in` is the section that lists it, and `holder` the path of its struct unless
    /// that is being added too.
    fn add(&mut self, listed_in: usize, holder: Option<&str>, path: &str, datum: &Datum) -> Said {
        let label = path.rsplit('/').next().unwrap_or(path);
        let own = self.open(
            listed_in,
            type_name(datum).ok_or_else(|| misread(path))?,
            holder,
            &key_of(label)?,
        )?;
        let is_holder = matches!(datum, Datum::List(_) | Datum::Struct(_));
        let (spellable, token) = (!is_holder).then(|| self.spellable(path, datum)).unzip();
        let (datum, token) = (spellable.as_ref().unwrap_or(datum), token.flatten());
        match datum {
            Datum::List(items) => {
                return (0..items.len())
                    .try_for_each(|place| self.add_entry(own, None, path, items, place));
            }
            Datum::Struct(inner) => {
                self.sections[own].push("TypeId", inner.id);
                return self.add_fields(own, path, inner);
            }
            Datum::Localised(Localised { strref, texts }) => {
                self.sections[own].push("StrRef", token.unwrap_or(strref.to_string()));
                for (language, text) in texts {
                    self.sections[own].push(
                        format!("lang{language}"),
                        spell_text(text).ok_or_else(|| misread(path))?,
                    );
                }
            }
            _ => self.sections[own].push(
                "Value",
                token
                    .or_else(|| spell(datum))
                    .ok_or_else(|| misread(path))?,
            ),
        }
        if let Some(node) = self.node_token(path, datum) {
            let field = self.tokens.fresh();
            self.sections[own].push(&field, "!FieldPath");
            self.links.push((field, node));
        }
        Ok(())
    }

    /// Adds the entry at a place of the list at `path`.
    fn add_entry(
        &mut self,
        listed_in: usize,
        holder: Option<&str>,
        path: &str,
        items: &[Struct],
        place: usize,
    ) -> Said {
        let (own, path) = (
            self.open(listed_in, "Struct", holder, "")?,
            format!("{path}/{place}"),
        );
        // Where entries are numbered by their places, the new one must follow any that other mods add.
        let is_numbered = holder.is_some()
            && place > 0
            && items[place].id as usize == place
            && items[place - 1].id as usize == place - 1;
        self.sections[own].push(
            "TypeId",
            if is_numbered {
                "ListIndex".to_owned()
            } else {
                items[place].id.to_string()
            },
        );
        if let Some(token) = self.node_tokens.get(&path) {
            self.sections[own].push(token, "ListIndex");
        }
        self.add_fields(own, &path, &items[place])
    }

    fn add_fields(&mut self, listed_in: usize, path: &str, inner: &Struct) -> Said {
        inner
            .fields
            .iter()
            .try_for_each(|(label, datum)| match label.contains('/') {
                true => Err(misread(label)),
                false => self.add(listed_in, None, &format!("{path}/{label}"), datum),
            })
    }

    /// Starts the section of an added field, and returns its place.
    fn open(
        &mut self,
        listed_in: usize,
        of_type: &str,
        holder: Option<&str>,
        label: &str,
    ) -> Said<usize> {
        let mut section = Section::new(format!(
            "{}_{}",
            self.file.replace('.', "_"),
            self.sections.len()
        ));
        section.push("FieldType", of_type);
        if let Some(holder) = holder {
            section.push("Path", key_of(holder.trim_end_matches('/'))?);
        }
        section.push("Label", label);
        self.sections[listed_in].push_numbered("AddField", &section.name);
        self.sections.push(section);
        Ok(self.sections.len() - 1)
    }

    /// The token of the new row or the new string that a field names.
    fn token_for(&self, path: &str, datum: &Datum) -> Option<String> {
        match (datum, Meaning::of(self.kind, path, datum)) {
            (Datum::Localised(string), _) => self.tokens.of_string(string.strref).cloned(),
            (_, meaning) => {
                let table = if let Meaning::Row(table) = meaning {
                    table
                } else {
                    self.subtype_table(path)?
                };
                self.tokens
                    .of_row(table, datum.number().filter(|row| *row >= 0.0)? as usize)
                    .cloned()
            }
        }
    }

    /// The table that the subtype of an item's property is a row of, for those that mods add rows to.
    fn subtype_table(&self, path: &str) -> Option<&'static str> {
        match self
            .root
            .struct_at(path.strip_suffix("/Subtype")?)?
            .number("PropertyName")? as u32
        {
            9 => Some("feat"),
            10 => Some("spells"),
            59 => Some("appearance"),
            _ => None,
        }
    }

    /// A value that an installer reads back, and that the game treats as this one. Space at the ends of
    /// prose is dropped, and words that still could not be read go through the talk table, with a token.
    fn spellable(&mut self, path: &str, datum: &Datum) -> (Datum, Option<String>) {
        match datum {
            Datum::Text(text) if path.ends_with("Comment") => {
                (Datum::Text(text.trim().to_owned()), None)
            }
            Datum::Localised(Localised { strref, texts }) => {
                let mut texts = Vec::from_iter(
                    texts
                        .iter()
                        .map(|(language, text)| (*language, text.trim().to_owned())),
                );
                let mut token = self.token_for(path, datum);
                if let [(_, text)] = &mut texts[..]
                    // PyKotor drops the letters of a `changes.ini` that are outside ASCII.
&& (spell_text(text).is_none() || !text.is_ascii())
                {
                    let entry = TlkEntry {
                        text: std::mem::take(text),
                        sound: String::new(),
                    };
                    token = token
                        .or_else(|| (*strref < 0).then(|| self.tokens.add_string(None, entry)));
                }
                (
                    Datum::Localised(Localised {
                        strref: *strref,
                        texts,
                    }),
                    token,
                )
            }
            other => (other.clone(), self.token_for(path, datum)),
        }
    }

    /// The token of the new node that a field is a link to.
    fn node_token(&self, path: &str, datum: &Datum) -> Option<String> {
        let list = match path.strip_suffix("/Index")?.rsplit('/').nth(1)? {
            "RepliesList" => "ReplyList",
            _ => "EntryList",
        };
        self.node_tokens
            .get(&format!("{list}/{}", datum.number()?))
            .cloned()
    }
}

/// A path as a key, unless it has something in it that means more to an installer.
fn key_of(path: &str) -> Said<String> {
    let is_plain = path.trim() == path
        && !path.contains(['\\', '=', '(', '[', ';', '!', '#'])
        && !path.contains(char::is_control)
        && ["AddField", MEMORY]
            .iter()
            .all(|stem| after(path, stem).is_none());
    if is_plain {
        Ok(path.replace('/', "\\"))
    } else {
        Err(misread(path))
    }
}

fn misread(path: &str) -> String {
    format!(
        "an installer would misread the name or the value of its field {path}, as it does a space at either end"
    )
}
