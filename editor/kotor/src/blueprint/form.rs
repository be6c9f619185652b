//! Forms: the fields of a GFF, grouped and named for people, as rows that an editor can show.

use super::{GffChange, GffField, change::EQUIPPED, is_instance, layouts};
use crate::{
    Library,
    formats::{Datum, Game, ResName, Struct},
};

/// The groups of a form, each with its title.
pub type Layout = &'static [(&'static str, &'static [Entry])];

/// A field's label in the file, its title, and its type with the value that it usually has.
#[derive(Debug)]
pub struct Entry(
    pub(super) &'static str,
    pub(super) &'static str,
    pub(super) Usual,
);

#[derive(Debug)]
pub(super) enum Usual {
    Byte(u8),
    Word(u16),
    Short(i16),
    Int(i32),
    Dword(u32),
    Float(f32),
    Text,
    Localised,
    ResRef,
    /// A script, without which the other fields of its group mean nothing and are not shown.
    Script,
    /// What a creature wears in the slot with this number.
    Worn(u32),
    /// A list, with the type number and the fields of an item. The entry's title is that of one item.
    List(u32, &'static [Entry]),
    /// Only the second game has it.
    K2(&'static Usual),
}

/// One row of a form.
#[derive(Clone, Debug, PartialEq)]
pub enum Row {
    /// A field under a title. If the file lacks it, it has its usual value.
    Field(String, GffField),
    /// The heading of an item of a list. Its fields follow.
    Item {
        /// What the item is called.
        title: String,
        /// The path of the list.
        list: String,
        /// The item's place.
        index: usize,
        /// The length of the list.
        count: usize,
    },
    /// A button with a title, which makes a list longer.
    Add(String, GffChange),
}

/// A struct of a GFF that forms are made of.
#[derive(Clone, Copy)]
pub struct Form<'a> {
    /// Where text and the labels of rows come from.
    pub library: &'a Library,
    /// The game that the file is for.
    pub game: Game,
    /// The file's name.
    pub name: &'a ResName,
    /// The top of the file.
    pub root: &'a Struct,
}

impl Usual {
    /// The same for one game, or `None` if that game lacks it.
    fn in_game(&self, game: Game) -> Option<&Self> {
        match self {
            Self::K2(inner) => (game == Game::K2).then_some(inner),
            other => Some(other),
        }
    }

    fn datum(&self) -> Datum {
        match *self {
            Self::Byte(value) => Datum::U8(value),
            Self::Word(value) => Datum::U16(value),
            Self::Short(value) => Datum::I16(value),
            Self::Int(value) => Datum::I32(value),
            Self::Dword(value) => Datum::U32(value),
            Self::Float(value) => Datum::F32(value),
            Self::Text => Datum::Text(String::new()),
            Self::Localised => Datum::localised(""),
            Self::ResRef | Self::Script | Self::Worn(_) => Datum::ResRef(String::new()),
            Self::List(..) => Datum::List(Vec::new()),
            Self::K2(inner) => inner.datum(),
        }
    }
}

/// Gives a struct each field of a form that it lacks, with its usual value.
pub(crate) fn complete(holder: &mut Struct, layout: Layout, game: Game) {
    layout
        .iter()
        .for_each(|(_, entries)| add_usual(holder, entries, game));
}

fn add_usual(holder: &mut Struct, entries: &[Entry], game: Game) {
    for Entry(label, _, usual) in entries {
        let is_own = !label.is_empty() && !label.contains('/');
        if let Some(usual) = usual
            .in_game(game)
            .filter(|_| is_own && holder.get(label).is_none())
        {
            holder.set(label, usual.datum());
        }
    }
}

impl Form<'_> {
    /// The rows of each group of a form, for the struct at a path. A group with no rows is left out.
    pub fn groups(&self, path: &str, layout: Layout) -> Vec<(&'static str, Vec<Row>)> {
        let groups = layout.iter().map(|&(title, entries)| {
            let is_unnamed = |Entry(label, _, usual): &&Entry| {
                let script = self.root.struct_at(path).map(|holder| holder.text(label));
                matches!(usual.in_game(Game::K2), Some(Usual::Script)) && script == Some("")
            };
            let (shown, mut rows) = (
                entries
                    .iter()
                    .find(is_unnamed)
                    .map_or(entries, std::slice::from_ref),
                Vec::new(),
            );
            self.add_rows(&prefix_of(path), shown, &mut rows);
            (title, rows)
        });
        groups.filter(|(_, rows)| !rows.is_empty()).collect()
    }

    /// Every field of the struct at a path under its own label, but for those with a `hidden` label.
    pub fn all_fields(&self, path: &str, hidden: &[&str]) -> Vec<Row> {
        let mut rows = Vec::new();
        if let Some(holder) = self.root.struct_at(path) {
            self.add_all(&prefix_of(path), holder, hidden, &mut rows);
        }
        rows
    }

    fn add_rows(&self, prefix: &str, entries: &[Entry], rows: &mut Vec<Row>) {
        for Entry(label, title, usual) in entries {
            let path = format!("{prefix}{label}");
            let (present, holder) = (
                self.root.at(&path),
                path.rsplit_once('/').map_or("", |(holder, _)| holder),
            );
            let usual = usual.in_game(if present.is_some() {
                Game::K2
            } else {
                self.game
            });
            match usual.filter(|_| self.root.struct_at(holder).is_some()) {
                None => {}
                Some(&Usual::List(id, fields)) => {
                    let items = self.items(&path);
                    for index in 0..items.len() {
                        let title = format!("{title} {}", index + 1);
                        rows.push(Row::Item {
                            title,
                            list: path.clone(),
                            index,
                            count: items.len(),
                        });
                        self.add_rows(&format!("{path}/{index}/"), fields, rows);
                    }
                    let item = self.new_item(id, fields, items);
                    rows.push(Row::Add(
                        format!("Add {title}"),
                        GffChange::Append(path, item),
                    ));
                }
                Some(worn @ &Usual::Worn(slot)) => {
                    let item = self
                        .root
                        .list(EQUIPPED.trim_end_matches('#'))
                        .iter()
                        .find(|item| item.id == slot);
                    let value = item
                        .and_then(|item| item.get("EquippedRes").cloned())
                        .unwrap_or(worn.datum());
                    let field = GffField::new(
                        self.library,
                        self.name.kind(),
                        "EquippedRes".to_owned(),
                        &value,
                    );
                    rows.push(Row::Field(
                        (*title).to_owned(),
                        GffField {
                            path: format!("{EQUIPPED}{slot}"),
                            ..field
                        },
                    ));
                }
                Some(usual) => {
                    let value = present.cloned().unwrap_or(usual.datum());
                    rows.push(Row::Field(
                        (*title).to_owned(),
                        GffField::new(self.library, self.name.kind(), path, &value),
                    ));
                }
            }
        }
    }

    fn add_all(&self, prefix: &str, holder: &Struct, hidden: &[&str], rows: &mut Vec<Row>) {
        for (label, datum) in &holder.fields {
            let path = format!("{prefix}{label}");
            match datum {
                _ if hidden.contains(&label.as_str()) || is_instance(self.name, &path) => {}
                Datum::Struct(inner) => self.add_all(&format!("{path}/"), inner, &[], rows),
                Datum::List(items) => {
                    for (index, item) in items.iter().enumerate() {
                        let title = format!("{label} {index}");
                        rows.push(Row::Item {
                            title,
                            list: path.clone(),
                            index,
                            count: items.len(),
                        });
                        self.add_all(&format!("{path}/{index}/"), item, &[], rows);
                    }
                    let known = layouts::list(self.name.kind(), label)
                        .map(|(id, fields)| self.new_item(id, fields, items));
                    let item = known.or(items.last().cloned()).unwrap_or_default();
                    rows.push(Row::Add(
                        format!("Add to {label}"),
                        GffChange::Append(path, item),
                    ));
                }
                _ => rows.push(Row::Field(
                    label.clone(),
                    GffField::new(self.library, self.name.kind(), path, datum),
                )),
            }
        }
    }

    fn items(&self, path: &str) -> &[Struct] {
        match self.root.at(path) {
            Some(Datum::List(items)) => items,
            _ => &[],
        }
    }

    /// The stages of a quest are numbered in tens, which leaves room for more between them.
    fn new_item(&self, id: u32, fields: &[Entry], others: &[Struct]) -> Struct {
        let mut item = Struct::new(id, []);
        add_usual(&mut item, fields, self.game);
        if item.get("ID").is_some() {
            let highest = others
                .iter()
                .filter_map(|other| other.number("ID"))
                .fold(0.0, f64::max);
            item.set("ID", Datum::F64(highest + 10.0));
        }
        item
    }
}

fn prefix_of(path: &str) -> String {
    if path.is_empty() {
        String::new()
    } else {
        format!("{path}/")
    }
}
