//! Keys with their modifiers, as menus show them and as the registry and scripts write them.

use std::{fmt, str::FromStr};

use maquette_ui::{Key, Modifiers};

/// A key with its modifiers. Its text form is like `Ctrl+Shift+S`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortcut {
    pub key: Key,
    pub modifiers: Modifiers,
}

const NAMED: [(&str, Key); 15] = [
    ("Esc", Key::Escape),
    ("Enter", Key::Enter),
    ("Tab", Key::Tab),
    ("Space", Key::Space),
    ("Backspace", Key::Backspace),
    ("Delete", Key::Delete),
    ("Left", Key::Left),
    ("Right", Key::Right),
    ("Up", Key::Up),
    ("Down", Key::Down),
    ("Home", Key::Home),
    ("End", Key::End),
    ("PageUp", Key::PageUp),
    ("PageDown", Key::PageDown),
    ("Menu", Key::Menu),
];

impl Shortcut {
    /// The shortcut for a key press. It undoes Shift's turning of brackets into braces, so that
    /// `Shift+]` matches.
    pub fn pressed(key: Key, modifiers: Modifiers) -> Self {
        let key = match key {
            Key::Char('{') => Key::Char('['),
            Key::Char('}') => Key::Char(']'),
            other => other,
        };
        Self { key, modifiers }
    }

    /// The shortcuts that a key press may mean, likeliest first. On AZERTY the row of digits gives
    /// other symbols unless Shift is held, and other layouts need Shift for symbols such as `=`.
    pub fn meanings(key: Key, physical: Key, modifiers: Modifiers) -> impl Iterator<Item = Self> {
        let digit = matches!(physical, Key::Char('0'..='9')).then_some(Self {
            key: physical,
            modifiers,
        });
        let is_sign = matches!(key, Key::Char(sign) if !sign.is_ascii_alphabetic());
        let unshifted = is_sign.then_some(Self {
            key,
            modifiers: Modifiers {
                shift: false,
                ..modifiers
            },
        });
        [Some(Self::pressed(key, modifiers)), digit, unshifted]
            .into_iter()
            .flatten()
    }
}

/// Parses modifiers such as `Ctrl+Shift`. An empty text means none.
pub fn parse_modifiers(text: &str) -> Result<Modifiers, String> {
    text.split('+')
        .filter(|name| !name.is_empty())
        .try_fold(Modifiers::default(), |held, name| {
            match name.to_lowercase().as_str() {
                "ctrl" => Ok(Modifiers { ctrl: true, ..held }),
                "shift" => Ok(Modifiers {
                    shift: true,
                    ..held
                }),
                "alt" => Ok(Modifiers { alt: true, ..held }),
                _ => Err(format!("`{name}` is not Ctrl, Shift or Alt")),
            }
        })
}

impl FromStr for Shortcut {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (modifiers, name) = text.rsplit_once('+').unwrap_or(("", text));
        let named = NAMED
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|&(_, key)| key);
        let key = named
            .or_else(|| name.eq_ignore_ascii_case("Escape").then_some(Key::Escape))
            .or_else(|| {
                name.parse()
                    .ok()
                    .map(|letter: char| Key::Char(letter.to_ascii_lowercase()))
            })
            .or_else(|| {
                name.strip_prefix(['F', 'f'])?
                    .parse()
                    .ok()
                    .map(Key::Function)
            });
        let key = key.ok_or_else(|| format!("`{name}` is not the name of a key"))?;
        Ok(Self {
            key,
            modifiers: parse_modifiers(modifiers)?,
        })
    }
}

impl fmt::Display for Shortcut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Modifiers { ctrl, shift, alt } = self.modifiers;
        for (held, name) in [(ctrl, "Ctrl+"), (alt, "Alt+"), (shift, "Shift+")] {
            f.write_str(if held { name } else { "" })?;
        }
        match self.key {
            Key::Char(letter) => write!(f, "{}", letter.to_ascii_uppercase()),
            Key::Function(number) => write!(f, "F{number}"),
            key => f.write_str(
                NAMED
                    .iter()
                    .find(|(_, named)| *named == key)
                    .map_or("?", |(name, _)| name),
            ),
        }
    }
}
