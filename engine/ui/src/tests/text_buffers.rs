//! The text behind a code editor.

use crate::{Key, Modifiers, TextBuffer};

const SHIFT: Modifiers = Modifiers {
    shift: true,
    ctrl: false,
    alt: false,
};

fn press(buffer: &mut TextBuffer, key: Key, modifiers: Modifiers) {
    assert!(buffer.navigate(key, modifiers, 3) || buffer.edit(key, modifiers));
}

#[test]
fn braces_and_tabs_keep_the_indentation() {
    let (mut buffer, plain) = (TextBuffer::new(""), Modifiers::default());
    for line in ["if (a) {", "b;", "}"] {
        buffer.insert(line);
        press(&mut buffer, Key::Enter, plain);
    }
    assert_eq!(buffer.text(), "if (a) {\n    b;\n}\n");
    buffer.select(0..buffer.text().len());
    press(&mut buffer, Key::Tab, plain);
    buffer.toggle_prefix("//");
    assert_eq!(buffer.text(), "//    if (a) {\n//        b;\n//    }\n");
    buffer.toggle_prefix("//");
    press(&mut buffer, Key::Tab, SHIFT);
    assert_eq!(buffer.text(), "if (a) {\n    b;\n}\n");
}

#[test]
fn the_caret_returns_to_its_column_after_a_short_line() {
    let mut buffer = TextBuffer::new("\tab\nx\n012345");
    press(&mut buffer, Key::End, Modifiers::default());
    (0..2).for_each(|_| press(&mut buffer, Key::Down, Modifiers::default()));
    assert_eq!(buffer.place(buffer.caret()), (3, 7));
}

#[test]
fn any_run_of_keys_and_undos_keeps_the_lines_in_step_with_the_text() {
    use Key::{Backspace, Delete, Down, End, Enter, Home, Left, PageDown, PageUp, Right, Tab, Up};
    let keys = [
        Backspace, Delete, Down, End, Enter, Home, Left, PageDown, PageUp, Right, Tab, Up,
    ];
    for seed in 0..100 {
        let (mut random, mut buffer) = (fastrand::Rng::with_seed(seed), TextBuffer::new(""));
        let mut earlier = vec![String::new()];
        for _ in 0..200 {
            match random.u8(..8) {
                0 => {
                    let text = random.choice(&earlier).unwrap();
                    buffer.set_text(text);
                    assert_eq!(buffer.text(), text);
                }
                1..4 => buffer.insert(
                    random
                        .choice(["é", "è", "ĩ", "日本", "a b", "{", "}", "\r\n\t"])
                        .unwrap(),
                ),
                _ => {
                    let modifiers = Modifiers {
                        shift: random.bool(),
                        ctrl: random.bool(),
                        alt: false,
                    };
                    press(&mut buffer, random.choice(keys).unwrap(), modifiers);
                }
            }
            let lines = (0..buffer.line_count()).map(|line| &buffer.text()[buffer.line(line)]);
            assert!(lines.eq(buffer.text().split('\n')), "seed {seed}");
            earlier.push(buffer.text().to_owned());
        }
    }
}
