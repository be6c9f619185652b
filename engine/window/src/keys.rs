//! Names keys by what they mean and by where they are.

use maquette_ui::Key;
use winit::keyboard::{self, KeyCode, NamedKey, PhysicalKey};

/// What a key means in the user's layout, or `physical` where that is no use for shortcuts.
pub fn logical(key: &keyboard::Key, physical: Key) -> Key {
    match key {
        keyboard::Key::Character(text) => match text.as_bytes() {
            b" " => Key::Space,
            [byte] if byte.is_ascii_graphic() => Key::Char(byte.to_ascii_lowercase().into()),
            _ => physical,
        },
        keyboard::Key::Named(name) => match name {
            NamedKey::Escape => Key::Escape,
            NamedKey::Enter => Key::Enter,
            NamedKey::Tab => Key::Tab,
            NamedKey::Space => Key::Space,
            NamedKey::Backspace => Key::Backspace,
            NamedKey::Delete => Key::Delete,
            NamedKey::ArrowLeft => Key::Left,
            NamedKey::ArrowRight => Key::Right,
            NamedKey::ArrowUp => Key::Up,
            NamedKey::ArrowDown => Key::Down,
            NamedKey::Home => Key::Home,
            NamedKey::End => Key::End,
            NamedKey::PageUp => Key::PageUp,
            NamedKey::PageDown => Key::PageDown,
            NamedKey::ContextMenu => Key::Menu,
            _ if matches!(physical, Key::Function(_)) => physical,
            _ => Key::Other,
        },
        keyboard::Key::Dead(_) | keyboard::Key::Unidentified(_) => physical,
    }
}

/// What the key in this place means on a US keyboard.
pub fn physical(key: PhysicalKey) -> Key {
    use KeyCode as Code;
    let PhysicalKey::Code(code) = key else {
        return Key::Other;
    };
    match code {
        Code::Escape => Key::Escape,
        Code::Enter | Code::NumpadEnter => Key::Enter,
        Code::Tab => Key::Tab,
        Code::Space => Key::Space,
        Code::Backspace => Key::Backspace,
        Code::Delete => Key::Delete,
        Code::ArrowLeft => Key::Left,
        Code::ArrowRight => Key::Right,
        Code::ArrowUp => Key::Up,
        Code::ArrowDown => Key::Down,
        Code::Home => Key::Home,
        Code::End => Key::End,
        Code::PageUp => Key::PageUp,
        Code::PageDown => Key::PageDown,
        Code::ContextMenu => Key::Menu,
        _ => {
            let typed = TYPING_KEYS.iter().find_map(|(characters, codes)| {
                let mut pairs = characters.chars().zip(*codes);
                pairs.find(|&(_, &other)| other == code)
            });
            let function = (1..).zip(FUNCTION_KEYS).find(|&(_, other)| other == code);
            (typed.map(|(character, _)| Key::Char(character)))
                .or(function.map(|(number, _)| Key::Function(number)))
                .unwrap_or(Key::Other)
        }
    }
}

#[rustfmt::skip]
const TYPING_KEYS: [(&str, &[KeyCode]); 6] = {
    use KeyCode::*;
    [
        ("`1234567890-=", &[Backquote, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7,
            Digit8, Digit9, Digit0, Minus, Equal]),
        ("qwertyuiop[]\\", &[KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP,
            BracketLeft, BracketRight, Backslash]),
        ("asdfghjkl;'", &[KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote]),
        ("zxcvbnm,./", &[KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period, Slash]),
        ("0123456789", &[Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7,
            Numpad8, Numpad9]),
        ("/*-+.", &[NumpadDivide, NumpadMultiply, NumpadSubtract, NumpadAdd, NumpadDecimal]),
    ]
};

const FUNCTION_KEYS: [KeyCode; 12] = {
    use KeyCode::*;
    [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12]
};

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(typed: &str, place: KeyCode, expected: Key) {
        let key = keyboard::Key::Character(typed.into());
        assert_eq!(logical(&key, physical(place.into())), expected);
    }

    #[test]
    fn a_latin_layout_decides_what_a_key_means() {
        check("Z", KeyCode::KeyY, Key::Char('z'));
        check("&", KeyCode::Digit1, Key::Char('&'));
    }

    #[test]
    fn other_letters_fall_back_to_their_place() {
        check("я", KeyCode::KeyZ, Key::Char('z'));
        check("ü", KeyCode::BracketLeft, Key::Char('['));
    }

    #[test]
    fn every_typing_key_has_a_character() {
        for (characters, codes) in TYPING_KEYS {
            assert_eq!(characters.len(), codes.len(), "{characters}");
        }
    }
}
