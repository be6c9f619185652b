//! What the names of joints say: which side each is on, and which joints of two rigs are the same.

use maquette_scene::{Address, Document};

/// The ways in which a name says left and right.
pub const SIDES: [[&str; 2]; 5] = [
    ["L", "R"],
    ["l", "r"],
    ["Left", "Right"],
    ["left", "right"],
    ["LEFT", "RIGHT"],
];

/// Words that say only that something is a joint.
const FILLERS: [&str; 6] = ["b", "bip", "bone", "def", "joint", "mixamorig"];

/// A name with all that differs between programs taken out, so that `mixamorig:LeftUpperArm` and
/// `upper_arm.L` are the same.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct PlainName {
    /// 0 for the left and 1 for the right.
    pub side: Option<usize>,
    letters: String,
}

impl PlainName {
    pub fn of(name: &str) -> Self {
        let name = unnumbered(name.rsplit([':', '|']).next().unwrap_or(name));
        let (mut spaced, mut last) = (String::new(), ' ');
        for letter in name.chars() {
            if letter.is_uppercase() && last.is_lowercase() {
                spaced.push(' ');
            }
            spaced.extend(letter.to_lowercase());
            last = letter;
        }
        let side_of = |word: &str| {
            SIDES
                .iter()
                .find_map(|pair| pair.iter().position(|&side| side == word))
        };
        let words = || spaced.split(|letter: char| !letter.is_alphanumeric());
        Self {
            side: words().find_map(side_of),
            letters: words()
                .filter(|word| side_of(word).is_none() && !FILLERS.contains(word))
                .collect(),
        }
    }
}

/// The name of a node's twin, if its own says a side: `Hand.L`, `hand_l`, `LeftHand`.
pub fn other_side(name: &str) -> Option<String> {
    let swaps = SIDES
        .iter()
        .flat_map(|&[left, right]| [(left, right), (right, left)]);
    swaps.into_iter().find_map(|(side, other)| {
        let (start, _) = name.rmatch_indices(side).find(|&(start, _)| {
            let (before, after) = (
                name[..start].chars().next_back(),
                name[start + side.len()..].chars().next(),
            );
            let is_apart =
                |letter: Option<char>| letter.is_none_or(|letter| !letter.is_alphanumeric());
            let starts_word =
                is_apart(before) || side.len() > 1 && side.starts_with(char::is_uppercase);
            starts_word
                && (is_apart(after)
                    || side.len() > 1 && after.is_some_and(|letter| !letter.is_lowercase()))
        })?;
        Some([&name[..start], other, &name[start + side.len()..]].concat())
    })
}

/// A bone's name without the number that exporters end it with, as in `b_LeftHand_011`.
pub fn unnumbered(name: &str) -> &str {
    name.rsplit_once('_')
        .filter(|(_, number)| number.parse::<u32>().is_ok())
        .map_or(name, |(stem, _)| stem)
}

/// The nearest node in the tree whose name is that of this one's other side.
pub fn twin_of(document: &Document, address: &Address) -> Option<Address> {
    let name = other_side(&document.resolve(address)?.name)?;
    let is_twin = |other: &Address| {
        document
            .resolve(other)
            .is_some_and(|it| unnumbered(&it.name) == unnumbered(&name))
    };
    let mut searched = address.clone();
    for above in document.ancestors(address) {
        let mut pending = document.children_of(&above);
        pending.retain(|child| *child != searched);
        while let Some(next) = pending.pop() {
            if is_twin(&next) && next.holder() == address.holder() {
                return Some(next);
            }
            pending.extend(document.children_of(&next));
        }
        searched = above;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spellings_of_one_joint_match() {
        let plain = PlainName::of("Upper Arm.L");
        for name in [
            "mixamorig:LeftUpperArm",
            "upper_arm_l",
            "b_LeftUpperArm_09",
            "DEF-upper_arm.L",
        ] {
            assert!(PlainName::of(name) == plain, "{name}");
        }
        for name in ["UpperArm.R", "UpperArm", "LeftUpperArm2"] {
            assert!(PlainName::of(name) != plain, "{name}");
        }
    }
}
