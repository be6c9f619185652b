//! LYT: the rooms of an area, and where each one stands.

use std::fmt::Write;

use glam::{Quat, Vec3};
use maquette_scene::decode_text;

use super::bytes::{Fault, encode};

/// An area's layout.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lyt {
    /// The modelling file that it was exported from.
    pub dependency: String,
    /// A walkmesh's transitions name a room by its position in this list.
    pub rooms: Vec<Placement>,
    /// The tracks of a swoop race.
    pub tracks: Vec<Placement>,
    /// The obstacles of a swoop race.
    pub obstacles: Vec<Placement>,
    /// The places that were meant for doors.
    pub door_hooks: Vec<DoorHook>,
}

/// A model at a place.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// Its resref.
    pub model: String,
    /// Where its origin is in the area.
    pub position: Vec3,
}

/// A place for a door.
#[derive(Clone, Debug, PartialEq)]
pub struct DoorHook {
    /// The resref of the room that it belongs to.
    pub room: String,
    /// The hook's own name.
    pub name: String,
    /// In the area's space.
    pub position: Vec3,
    /// The way that it faces.
    pub rotation: Quat,
}

const SECTIONS: [&str; 4] = ["roomcount", "trackcount", "obstaclecount", "doorhookcount"];

impl Lyt {
    /// The name of an entry that only keeps the later ones in their places.
    pub const GAP: &str = "****";

    /// An entry belongs to the heading above it, whatever count that heading gives.
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let (mut layout, mut section) = (Self::default(), None);
        for (index, line) in decode_text(bytes.to_vec()).lines().enumerate() {
            let words = Vec::from_iter(line.split_whitespace());
            let Some(first) = words.first().filter(|word| !word.starts_with('#')) else {
                continue;
            };
            let keyword = first.to_ascii_lowercase();
            let fault = |cause: String| Fault::on_line(index + 1, cause);
            match (keyword.as_str(), section) {
                ("filedependancy", _) => layout.dependency = words[1..].join(" "),
                ("donelayout", _) => break,
                (heading, _) if SECTIONS.contains(&heading) => {
                    section = SECTIONS.iter().position(|known| *known == heading)
                }
                (_, None) => {}
                (_, Some(3)) => {
                    let [_, x, y, z, w, i, j, k] =
                        numbers(&words, 2, "a room, a name and 8 numbers").map_err(fault)?;
                    layout.door_hooks.push(DoorHook {
                        room: words[0].to_owned(),
                        name: words[1].to_owned(),
                        position: Vec3::new(x, y, z),
                        rotation: Quat::from_xyzw(i, j, k, w),
                    });
                }
                (_, Some(list)) => {
                    let position = numbers(&words, 1, "a model and 3 numbers")
                        .map_err(fault)?
                        .into();
                    [&mut layout.rooms, &mut layout.tracks, &mut layout.obstacles][list].push(
                        Placement {
                            model: words[0].to_owned(),
                            position,
                        },
                    );
                }
            }
        }
        section
            .map(|_| layout)
            .ok_or_else(|| Fault::new("it is not a layout: no line starts with `roomcount`"))
    }

    /// The file's bytes, with the game's line endings.
    pub fn write(&self) -> Vec<u8> {
        let mut text = format!(
            "#MAXLAYOUT ASCII\r\nfiledependancy {}\r\nbeginlayout\r\n",
            self.dependency
        );
        for (heading, list) in SECTIONS
            .iter()
            .zip([&self.rooms, &self.tracks, &self.obstacles])
        {
            _ = write!(text, "   {heading} {}\r\n", list.len());
            for Placement { model, position } in list {
                _ = write!(text, "      {model} {}\r\n", spell(&position.to_array()));
            }
        }
        _ = write!(text, "   doorhookcount {}\r\n", self.door_hooks.len());
        for DoorHook {
            room,
            name,
            position,
            rotation,
        } in &self.door_hooks
        {
            let [x, y, z, w] = rotation.to_array();
            _ = write!(
                text,
                "      {room} {name} 0 {} {}\r\n",
                spell(&position.to_array()),
                spell(&[w, x, y, z])
            );
        }
        encode(&(text + "donelayout\r\n"))
    }
}

fn numbers<const N: usize>(words: &[&str], names: usize, form: &str) -> Result<[f32; N], String> {
    let parse = |word: &&str| {
        let number = word.parse().ok().filter(|number: &f32| number.abs() < 1e8);
        number.ok_or_else(|| format!("`{word}` is not a number such as -12.5"))
    };
    let rest = words
        .iter()
        .skip(names)
        .take_while(|word| !word.starts_with('#'));
    let found: Vec<f32> = rest.map(parse).collect::<Result<_, _>>()?;
    found
        .try_into()
        .map_err(|_| format!("this line should have {form}"))
}

fn spell(numbers: &[f32]) -> String {
    Vec::from_iter(numbers.iter().map(|number| (number + 0.0).to_string())).join(" ")
}
