//! Files that are damaged, or saved in unusual ways.

use super::parse;
use crate::*;

fn file(nodes: &str) -> String {
    format!("(\n version: 1,\n workspace: Prop,\n nodes: [\n{nodes}\n ],\n)")
}

#[test]
fn a_bad_file_is_refused_with_its_place_and_cause() {
    let cases = [
        (
            r#"(id: "a", name: "A", position: (NaN, 0, 0))"#,
            "line 5: node “A”: its position",
        ),
        (
            r#"(id: "a", name: "A", scale: (1, 0, 1))"#,
            "line 5: node “A”: its scale",
        ),
        (
            r#"(id: "a", name: "A", order: NaN)"#,
            "line 5: node “A”: its order",
        ),
        (
            "(id: \"a\", name: \"A\"),\n(id: \"a\", name: \"B\")",
            "line 6: node “B”: another node",
        ),
        (
            r#"(id: "a", parent: "b", name: "A")"#,
            "line 5: node “A”: its parent, b, is not",
        ),
        (
            r#"(id: "a", parent: "a", name: "A")"#,
            "line 5: node “A”: its parents go round",
        ),
        (
            r#"(id: "1", parent: "1", name: "A")"#,
            "line 5: node “A”: the root must",
        ),
        (
            r#"(id: "a", name: "A", kind: Mesh(source: Geometry("c")))"#,
            "no geometry with the id c",
        ),
        (r#"(id: "a", name: "A", colour: 3)"#, "line 5, column 2"),
        (r#"(id: "zz", name: "A")"#, "`zz` is not an id"),
    ];
    for (nodes, expected) in cases {
        let message = parse(&file(nodes)).unwrap_err().to_string();
        assert!(
            message.starts_with("test.level, line") && message.contains(expected),
            "{message}"
        );
    }
}

#[test]
fn a_newer_version_is_refused_by_name() {
    let message = parse("(version: 7, worlds: [Round])")
        .unwrap_err()
        .to_string();
    assert!(message.contains("format version 7"), "{message}");
}

#[test]
fn no_truncation_of_a_file_opens() {
    let text =
        file(r#"(id: "a", name: "Ä", kind: Shape(outline: Path([Open([[0, 1], [2, 3]])])))"#);
    assert!(parse(&text).is_ok());
    for (end, _) in text.char_indices() {
        assert!(parse(&text[..end]).is_err(), "{end}");
    }
}

#[test]
fn text_reads_the_same_in_any_encoding() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [
        "\u{feff}Größe\r\n".as_bytes().to_vec(),
        utf16("\u{feff}Größe\r\n"),
        "Größe\n".as_bytes().to_vec(),
        b"Gr\xF6\xDFe\r".to_vec(),
    ] {
        assert_eq!(decode_text(bytes), "Größe\n");
    }
    for word in [
        "café",
        "Ærø",
        "niño",
        "São João",
        "œuf",
        "5 €",
        "“Þór”",
        "Tür – Süd",
        "½ °",
        "èìò",
    ] {
        let text = format!("{}o {word}", "v 0 0 0\n".repeat(5000));
        let (bytes, ..) = encoding_rs::WINDOWS_1252.encode(&text);
        assert!(decode_text(bytes.into_owned()).ends_with(word), "{word}");
        assert!(decode_text(text.into_bytes()).ends_with(word), "{word}");
    }
}

#[cfg(unix)]
#[test]
fn saving_follows_a_symbolic_link_and_keeps_permissions() {
    use std::{fs, os::unix::fs::PermissionsExt};

    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real"), folder.path().join("link"));
    fs::write(&real, "old").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();

    write_atomically(&link, b"new").unwrap();

    assert_eq!(fs::read_to_string(&real).unwrap(), "new");
    assert_eq!(
        fs::metadata(&real).unwrap().permissions().mode() & 0o777,
        0o640
    );
    assert!(link.is_symlink());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
