//! Merging two people's edits to one script, conversation or blueprint.

use std::sync::Arc;

use maquette_scene::{Document, OpaqueFormat, Sides};

use crate::{
    Library,
    formats::{Datum, Gff, ResName, ResType, Struct},
    library::ResourceOrigin,
};

/// The resources that users edit. A script merges as text, a GFF file by field, and any other not at all.
pub const OPAQUE_FORMATS: [OpaqueFormat; 2] = [
    OpaqueFormat {
        covers: |name| edited(name).is_some_and(|name| name.kind() == ResType::NSS),
        original,
        merge: None,
    },
    OpaqueFormat {
        covers: |name| edited(name).is_some(),
        original,
        merge: Some(merge_gff),
    },
];

/// Each list of a conversation's lines, with the lists of links that lead into it.
const LINES: [(&str, &[&str]); 2] = [
    ("EntryList", &["StartingList", "EntriesList"]),
    ("ReplyList", &["RepliesList"]),
];

fn edited(name: &str) -> Option<ResName> {
    ResName::parse(name.strip_prefix(ResourceOrigin::Edited.prefix())?)
}

fn original(document: &Document, name: &str) -> Option<Arc<[u8]>> {
    let mut library = Library::default().refreshed(document);
    library.edited.clear();
    Some(library.get(&edited(name)?)?.to_shared())
}

fn merge_gff(sides: Sides<&[u8]>) -> Option<Vec<u8>> {
    let Sides {
        base,
        ours,
        mut theirs,
    } = sides.try_map(|bytes| Gff::read(bytes).ok())?;
    for (lines, links) in LINES {
        // Links name lines by number, and removing a line renumbers those after it.
        let (known, own, other) = (
            base.root.list(lines),
            ours.root.list(lines),
            theirs.root.list(lines),
        );
        if [own, other].iter().any(|list| has_moved_items(known, list)) {
            return None;
        }
        shift_links(
            &mut theirs.root,
            links,
            known.len() as u32,
            (own.len() - known.len()) as u32,
        );
    }
    let root = merge_struct(Sides {
        base: &base.root,
        ours: &ours.root,
        theirs: &theirs.root,
    })?;
    Some(Gff { root, ..ours }.write())
}

/// Whether a list of lines has lost any, or has one's words where another's were.
fn has_moved_items(base: &[Struct], lines: &[Struct]) -> bool {
    let is_moved = |(old, new): (&Struct, &Struct)| {
        old.get("Text") != new.get("Text")
            && base
                .iter()
                .any(|other| other.get("Text") == new.get("Text") && !new.text("Text").is_empty())
    };
    lines.len() < base.len() || base.iter().zip(lines).any(is_moved)
}

/// Has the links to lines from `first` on lead further along, since the other side's new lines go before them.
fn shift_links(holder: &mut Struct, links: &[&str], first: u32, shift: u32) {
    for (label, datum) in &mut holder.fields {
        let Datum::List(items) = datum else { continue };
        for item in items {
            match item.get_mut("Index") {
                Some(Datum::U32(index)) if links.contains(&label.as_str()) && *index >= first => {
                    *index = index.saturating_add(shift)
                }
                _ => shift_links(item, links, first, shift),
            }
        }
    }
}

fn merge_struct(sides: Sides<&Struct>) -> Option<Struct> {
    let added = sides
        .theirs
        .fields
        .iter()
        .filter(|(label, _)| sides.ours.get(label).is_none());
    let mut fields = Vec::new();
    for (label, _) in sides.ours.fields.iter().chain(added) {
        let data = sides.map(|side| side.get(label));
        let merged = match data.agreed() {
            Some(agreed) => agreed.cloned(),
            None => Some(merge_datum(data.try_map(|datum| datum)?)?),
        };
        fields.extend(merged.map(|datum| (label.clone(), datum)));
    }
    Some(Struct {
        id: sides.ours.id,
        fields,
    })
}

fn merge_datum(sides: Sides<&Datum>) -> Option<Datum> {
    match (sides.base, sides.ours, sides.theirs) {
        (Datum::Struct(base), Datum::Struct(ours), Datum::Struct(theirs)) => {
            merge_struct(Sides { base, ours, theirs }).map(Datum::Struct)
        }
        (Datum::List(base), Datum::List(ours), Datum::List(theirs)) => {
            merge_list(Sides { base, ours, theirs }).map(Datum::List)
        }
        _ => None,
    }
}

/// Items are matched by their places, so each side may only have changed some, and added others at the end.
fn merge_list(sides: Sides<&[Struct]>) -> Option<Vec<Struct>> {
    let count = sides.base.len();
    let mut merged = Vec::new();
    for index in 0..count {
        let items = sides.try_map(|side| side.get(index))?;
        let is_moved = |item: &Struct| {
            item.fields != items.base.fields
                && sides.base.iter().any(|other| other.fields == item.fields)
        };
        (!is_moved(items.ours) && !is_moved(items.theirs)).then_some(())?;
        merged.push(items.agreed().cloned().or_else(|| merge_struct(items))?);
    }
    merged.extend_from_slice(&sides.ours[count..]);
    for (place, item) in sides.theirs.iter().enumerate().skip(count) {
        // Many lists number their items' ids by place.
        let id = if item.id == place as u32 {
            merged.len() as u32
        } else {
            item.id
        };
        merged.push(Struct { id, ..item.clone() });
    }
    Some(merged)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A conversation whose entries all start it.
    fn conversation(entries: &[&str]) -> Vec<u8> {
        let line =
            |(index, text): (u32, &&str)| Struct::new(index, [("Text", Datum::localised(text))]);
        let link = |index| Struct::new(index, [("Index", Datum::U32(index))]);
        let lists = [
            (
                "EntryList",
                Datum::List((0..).zip(entries).map(line).collect()),
            ),
            (
                "StartingList",
                Datum::List((0..entries.len() as u32).map(link).collect()),
            ),
        ];
        Gff::new(b"DLG ", Struct::new(0, lists)).write()
    }

    #[track_caller]
    fn check(ours: &[&str], theirs: &[&str], merged: Option<&[&str]>) {
        let [base, ours, theirs] = [&["Hello", "Bye"], ours, theirs].map(conversation);
        assert_eq!(
            merge_gff(Sides {
                base: &base,
                ours: &ours,
                theirs: &theirs
            }),
            merged.map(conversation)
        );
    }

    #[test]
    fn both_sides_keep_the_lines_that_they_reword_and_add() {
        check(
            &["Hi", "Bye"],
            &["Hello", "Farewell"],
            Some(&["Hi", "Farewell"]),
        );
        check(
            &["Hello", "Bye", "Ours"],
            &["Hi", "Bye", "Theirs"],
            Some(&["Hi", "Bye", "Ours", "Theirs"]),
        );
    }

    #[test]
    fn an_edit_never_lands_on_another_line() {
        check(&["Bye"], &["Hi", "Bye"], None);
        check(&["Bye", "New"], &["Hi", "Bye"], None);
        check(&["Hey", "Bye"], &["Hi", "Bye"], None);
    }
}
