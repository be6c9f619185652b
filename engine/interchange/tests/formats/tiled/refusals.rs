//! Maps that cannot be opened, and what is said of them.

use std::io::Write;

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, write::ZlibEncoder};
use maquette_interchange::{open, save};
use maquette_scene::{Ids, Progress};

use super::{EVERYTHING, SHEET, folder, map, map_of_data};
use crate::folder::refusal;

#[track_caller]
fn check(name: &str, text: &str, expected: &str) {
    let message = refusal(name, text);
    assert!(
        message.starts_with(&format!("{name}{expected}")),
        "{message}"
    );
}

fn json(rest: &str) -> String {
    format!(
        r#"{{"orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 4, "tileheight": 4, {rest}}}"#
    )
}

#[test]
fn bad_xml_is_refused_with_its_line_and_column() {
    let set = |inside: &str| map(&SHEET.replace("</tileset>", &format!("\n{inside}</tileset>")));
    for (text, expected) in [
        (" \n".to_owned(), ": it is empty"),
        (
            "PK".to_owned(),
            ": it is not a Tiled map: it is neither XML nor a JSON object",
        ),
        (
            "\n <tileset/>".to_owned(),
            ", line 2, column 2: it is not a Tiled map: it holds a `tileset`",
        ),
        (
            "<map>\n<layer>".to_owned(),
            ", line 2, column 8: it ends before its elements do",
        ),
        (
            map("<a></b>"),
            ", line 2, column 4: it is not well-formed XML",
        ),
        (
            map("").replace("orthogonal", "round"),
            ", line 1, column 1: `orientation` is `round`, and must be orthogonal, isometric, staggered, hexagonal or oblique",
        ),
        (
            map("").replace(" tilewidth=\"4\"", ""),
            ", line 1, column 1: this map has no `tilewidth`",
        ),
        (
            map("").replace("\"4\"", "\"0\""),
            ", line 1, column 1: its tiles must be from 1 to 4,096",
        ),
        (
            map("<group opacity=\"half\"/>"),
            ", line 2, column 1: `opacity` is `half`, and must be a number",
        ),
        (
            map("<group tintcolor=\"red\"/>"),
            ", line 2, column 1: `tintcolor` is `red`, and must be #RRGGBB",
        ),
        (
            map("<group offsetx=\"1e30\"/>"),
            ", line 2, column 1: “Layer” cannot be used: its position",
        ),
        (
            map("<tileset firstgid=\"1\" source=\"gone.tsx\"/>"),
            ", line 2, column 1: it needs the tileset gone.tsx: cannot read it",
        ),
        (
            map("<tileset firstgid=\"1\" source=\".\"/>"),
            ", line 2, column 1: it needs the tileset .: it is not a plain file",
        ),
        (
            map("<objectgroup><object template=\"gone.tx\"/></objectgroup>"),
            ", line 2, column 14: it needs the template gone.tx",
        ),
        (
            map("<objectgroup><object gid=\"3\"/></objectgroup>"),
            ", line 2, column 14: no tile set has tile number 3",
        ),
        (
            map("<objectgroup><object>\n<polygon points=\"1;2\"/></object></objectgroup>"),
            ", line 3, column 1: `1;2` is not a point",
        ),
        (
            map("<properties>\n<property name=\"a\" type=\"int\" value=\"x\"/></properties>"),
            ", line 3, column 1: the property `a` is `x`, which is no int",
        ),
        (
            set("<wangsets><wangset><wangtile tileid=\"0\" wangid=\"0,1\"/></wangset></wangsets>"),
            ", line 3, column 20: `0,1` is not eight of the terrain's colours",
        ),
        (
            map(&"<group>".repeat(100_000)),
            ", line 2, column 694: elements are nested over 100 deep",
        ),
        (
            format!("<!DOCTYPE map [<!ENTITY a \"b\">]>{}", map("")),
            ", line 1, column 16: it defines XML entities",
        ),
    ] {
        check("a.tmx", &text, expected);
    }
}

#[test]
fn bad_cells_are_refused() {
    let mut bomb = ZlibEncoder::new(Vec::new(), Compression::fast());
    bomb.write_all(&[0; 1 << 20]).unwrap();
    let packed = |method: &str, text: &str| {
        format!(r#"<data encoding="base64" compression="{method}">{text}</data>"#)
    };
    for (data, expected) in [
        (
            "<data>1,2,3</data>".to_owned(),
            "its data has 3 cells, and 2 × 2 needs 4",
        ),
        (
            "<data>1,2,x,4</data>".to_owned(),
            "cell (0, 1) is `x`, which is not a tile's number",
        ),
        (
            "<data>1,2,3,9999999</data>".to_owned(),
            "cell (1, 1): a tile's number must be below",
        ),
        (
            "<data encoding=\"hex\"/>".to_owned(),
            "the encoding `hex` is neither csv nor base64",
        ),
        (packed("", "A*AA"), "its data is not base64"),
        (
            packed("lzma", "AAAA"),
            "the compression `lzma` is not gzip, zlib or zstd",
        ),
        (packed("gzip", "AAAA"), "its gzip data is damaged"),
        (packed("zstd", "AAAA"), "its zstd data is damaged"),
        (
            packed("zlib", &STANDARD.encode(bomb.finish().unwrap())),
            "its data has more than the 4 cells",
        ),
    ] {
        check(
            "a.tmx",
            &map_of_data(&data),
            &format!(", line 3, column 1: {expected}"),
        );
    }
    let chunk = |place: &str| {
        map_of_data(&format!(
            "<data><chunk y=\"0\" height=\"1\" {place}>1</chunk></data>"
        ))
    };
    check(
        "a.tmx",
        &chunk(r#"x="0" width="4000000000""#),
        ", line 3, column 7: it is 4000000000 × 1 cells, and the most is",
    );
    check(
        "a.tmx",
        &chunk(r#"x="2147483647" width="1""#),
        ", line 3, column 7: cell (2147483647, 0): a tile cannot be more",
    );
}

#[test]
fn bad_json_is_refused_with_its_place_or_its_path() {
    for (text, expected) in [
        (
            "{\n\"a\": [1,".to_owned(),
            ", line 2, column 8: it ends before its JSON does",
        ),
        (
            "{\n\"a\" 1}".to_owned(),
            ", line 2, column 5: it is not well-formed JSON: expected `:`",
        ),
        (
            r#"{"type": "tileset"}"#.to_owned(),
            ": it is not a Tiled map: it holds a `tileset`",
        ),
        (json(r#""layers": 3"#), ": layers: it must be an array"),
        (
            json(r#""layers": [{"type": "sound"}]"#),
            ": layers[0]: `type` is `sound`, and must be",
        ),
        (
            json(r#""layers": [{"type": "tilelayer", "data": [0]}]"#),
            ": layers[0]: its data has 1 cells",
        ),
        (
            json(r#""layers": [{"type": "objectgroup", "objects": [{}, {"x": "far"}]}]"#),
            ": layers[0].objects[1]: `x` is `far`, and must be a number",
        ),
    ] {
        check("a.tmj", &text, expected);
    }
}

#[test]
fn tile_sets_cannot_ask_for_all_the_memory() {
    let vast = SHEET.replace("\"4\"", "\"4096\"").repeat(40);
    assert!(
        refusal("a.tmx", map(&vast)).ends_with("the map's tile sets come to over 512 megapixels")
    );
}

#[test]
fn an_error_in_a_tile_set_names_its_file() {
    let folder = folder();
    folder.write(
        "s.tsx",
        "<tileset>\n<image source=\"sheet.png\"/></tileset>",
    );
    folder.write("a.tmx", map("<tileset firstgid=\"1\" source=\"s.tsx\"/>"));
    let message = folder.open("a.tmx").unwrap_err().to_string();
    assert!(
        message.ends_with("s.tsx, line 1, column 1: this tileset has no `tilewidth`"),
        "{message}"
    );
}

#[test]
fn a_cut_or_damaged_map_is_refused_or_can_be_exported_and_opened_again() {
    let folder = folder();
    let document = folder
        .write("a.tmx", EVERYTHING)
        .open("a.tmx")
        .unwrap()
        .document;
    save(&document, &folder.path("a.tmj")).unwrap();
    let splinters = [
        "-",
        "0",
        "9",
        "e38",
        "e-44",
        "4294967295",
        ".",
        ",",
        "\"",
        "<",
        "[",
        "é",
        "\0",
    ];
    let (mut random, mut opened) = (fastrand::Rng::with_seed(1), 0);
    for name in ["a.tmx", "a.tmj"] {
        let text = folder.text(name).into_bytes();
        for length in (0..text.len() - 2).step_by(61) {
            assert!(folder.write(name, &text[..length]).open(name).is_err());
        }
        let digits = Vec::from_iter((0..text.len()).filter(|&place| text[place].is_ascii_digit()));
        for round in 0..300 {
            let mut bytes = text.clone();
            let start = if round % 3 == 0 {
                random.usize(..text.len() - 2)
            } else {
                digits[random.usize(..digits.len())]
            };
            bytes.splice(
                start..start + random.usize(..2),
                splinters[random.usize(..splinters.len())].bytes(),
            );
            if let Ok(loaded) = folder.write(name, &bytes).open(name) {
                opened += 1;
                match save(&loaded.document, &folder.path(name)) {
                    Ok(_) => _ = folder.open(name).unwrap(),
                    Err(error) => assert!(error.cause.contains("than Tiled can number"), "{error}"),
                }
                if round % 4 == 0 {
                    _ = save(&loaded.document, &folder.path("a.png"));
                }
            }
        }
    }
    assert!(opened > 100, "{opened}");
}

#[test]
fn an_import_reports_progress_and_can_be_cancelled() {
    let (folder, progress) = (folder(), Progress::default());
    let path = folder.write("a.tmx", EVERYTHING).path("a.tmx");
    open(&path, &mut Ids::seeded(1), &progress).unwrap();
    assert!(progress.fraction() > 0.8);
    progress.cancel();
    assert_eq!(
        open(&path, &mut Ids::seeded(1), &progress)
            .unwrap_err()
            .cause,
        "cancelled"
    );
}
