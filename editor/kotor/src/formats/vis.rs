//! VIS: the rooms that are drawn from inside each room.

use std::fmt::Write;

use maquette_scene::decode_text;

use super::bytes::{Fault, encode};

/// Each room, and those that it sees. Names are in any letter case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vis(pub Vec<(String, Vec<String>)>);

impl Vis {
    /// Counts and indentation are often wrong, so a line's meaning goes by how many words it has.
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let mut rooms = Vec::<(String, Vec<String>)>::new();
        for (index, line) in decode_text(bytes.to_vec()).lines().enumerate() {
            let words = Vec::from_iter(
                line.split_whitespace()
                    .take_while(|word| !word.starts_with('#')),
            );
            match (&words[..], rooms.last_mut()) {
                ([], _) => {}
                (&[room, count], _) if count.parse::<i64>().is_ok() => {
                    rooms.push((room.to_owned(), Vec::new()))
                }
                (&[room], Some((_, seen))) => seen.push(room.to_owned()),
                _ => {
                    return Err(Fault::on_line(
                        index + 1,
                        "this line should have a room and a count, or a room that the one above sees",
                    ));
                }
            }
        }
        Some(Self(rooms))
            .filter(|vis| !vis.0.is_empty())
            .ok_or_else(|| Fault::new("it names no room"))
    }

    /// The file's bytes, with the game's line endings.
    pub fn write(&self) -> Vec<u8> {
        let mut text = String::new();
        for (room, seen) in &self.0 {
            _ = write!(text, "{room} {}\r\n", seen.len());
            seen.iter()
                .for_each(|other| _ = write!(text, "  {other}\r\n"));
        }
        encode(&text)
    }

    /// The rooms that are listed under a room, whatever its letter case.
    pub fn seen_from(&self, room: &str) -> impl Iterator<Item = &str> {
        let entries = self
            .0
            .iter()
            .filter(move |(name, _)| name.eq_ignore_ascii_case(room));
        entries.flat_map(|(_, seen)| seen).map(String::as_str)
    }
}
