//! Saving a map over the file that it came from.

use glam::{IVec2, Vec3};
use maquette_interchange::{draft, save};
use maquette_scene::{Document, Kind, Node, NodeId, Position, Tile, Value};

use super::{SHEET, assert_noted, cells, export::edit, folder, layer, map};
use crate::folder::{Folder, id_of};

const OLD_MAP: &str = r#"<?xml version='1.0'?>
<!-- Written by a tool. -->
<map   version='1.0' orientation='orthogonal' height='2' width='2' tilewidth='4' tileheight='4'>
	<tileset firstgid='1' name='Sheet' tilewidth='4' tileheight='4'><image source='./sheet.png'/></tileset>
	<layer name='Floor' height='2' width='2'>
		<data encoding='csv'>
			1, 2,
			3, 268435460
		</data>
		<future/>
	</layer>
	<objectgroup name='Things'>
		<!-- The way out. -->
		<object y='1.50' x='1' name='Exit' class='Gate'>
			<properties>
				<property name='words'>Two
lines</property>
			</properties>
		</object>
		<object y='3' x='2' name='Rock' width='1' height='1' />
	</objectgroup>
</map>
"#;

fn open(folder: &Folder, name: &str, text: impl AsRef<[u8]>) -> Document {
    folder.write(name, text).open(name).unwrap().document
}

fn paint(document: &mut Document, cell: [i32; 2], index: u32) {
    let (mut tiles, set) = (layer(document, "Floor").clone(), document.tile_sets()[0].0);
    tiles.set(cell.into(), Some(Tile::new(set, index))).unwrap();
    edit(document, "Floor", |node| node.kind = Kind::Tiles(tiles));
}

#[test]
fn an_untouched_map_keeps_its_bytes_and_a_cell_changes_only_its_number() {
    let utf16 = |text: &str| {
        Vec::from_iter(
            format!("\u{FEFF}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes),
        )
    };
    let latin = |text: &str| {
        Vec::from_iter(
            text.replace("a tool", "un café très fort")
                .chars()
                .map(|letter| letter as u8),
        )
    };
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{FEFF}{text}").into(),
        utf16,
        latin,
    ];
    for form in forms {
        let folder = folder();
        let mut document = open(&folder, "a.tmx", form(OLD_MAP));
        for (name, text) in [
            ("b.tmx", OLD_MAP),
            ("a.tmx", OLD_MAP),
            ("a.tmx", &OLD_MAP.replace("1, 2,", "1, 9,")),
        ] {
            if text != OLD_MAP {
                paint(&mut document, [1, 0], 8);
            }
            assert_noted(&save(&document, &folder.path(name)).unwrap(), &[]);
            assert_eq!(std::fs::read(folder.path(name)).unwrap(), form(text));
        }
    }
}

#[test]
fn objects_change_in_the_words_of_their_file() {
    let folder = folder();
    let mut document = open(&folder, "a.tmx", OLD_MAP);
    edit(&mut document, "Exit", |node| {
        node.transform.translation += Vec3::X * 0.01;
        node.fields
            .insert("tiled.class".into(), Value::Text("Ed's".into()));
        node.fields
            .insert("words".into(), Value::Text("Two\n<lines>".into()));
        node.fields.insert("age".into(), Value::Number(3.0));
    });
    assert_eq!(
        folder.changed_lines(&document, "a.tmx"),
        [
            "-<object y='1.50' x='1' name='Exit' class='Gate'>",
            "-lines</property>",
            "+<object y='1.50' x='3' name='Exit' class='Ed&apos;s'>",
            "+<property name=\"age\" type=\"int\" value=\"3\"/>",
            "+&lt;lines&gt;</property>"
        ]
    );

    // Once an object has gone, the others keep their ids only if those are written.
    let (exit, floor) = (
        id_of(&document, "Exit"),
        Node::clone(document.node(id_of(&document, "Floor")).unwrap()),
    );
    document
        .alter(|tx| {
            tx.remove(exit)
                .and_then(|()| tx.insert(Position::LastIn(NodeId::ROOT), floor))
        })
        .unwrap();
    folder.changed_lines(&document, "a.tmx");
    let text = folder.text("a.tmx");
    assert!(
        [
            "<future/>",
            "<!-- The way out. -->",
            "height='1' id=\"2\" />",
            "\n\t<layer id=\"3\""
        ]
        .iter()
        .all(|part| text.contains(part)),
        "{text}"
    );
    assert_eq!(folder.changed_lines(&document, "a.tmx"), [""; 0]);
}

#[test]
fn cells_keep_their_encoding_as_the_map_grows_and_becomes_infinite() {
    let xml = |data: &str| {
        map(&format!(
            "{SHEET}\n<layer id=\"1\" name=\"Floor\" width=\"2\" height=\"2\">\n{data}\n</layer>"
        ))
    };
    let json = |data: &str| {
        format!(
            r#"{{ "height":2, "width":2, "orientation":"orthogonal", "tilewidth":4, "tileheight":4,
 "tilesets":[{{"firstgid":1, "image":"sheet.png", "tilewidth":4, "tileheight":4}}],
 "layers":[{{"id":1, "name":"Floor", "type":"tilelayer", "width":2, "height":2,
  {data}
 }}]}}"#
        )
    };
    for (name, text, mark) in [
        (
            "a.tmx",
            xml("<data>\n<tile gid=\"1\"/>\n<tile/>\n<tile/>\n<tile/>\n</data>"),
            "<tile gid=\"9\"/>",
        ),
        (
            "a.tmx",
            xml("<data encoding=\"base64\">\n AQAAAAAAAAAAAAAAAAAAAA==\n</data>"),
            "base64",
        ),
        (
            "a.tmx",
            xml("<data encoding=\"base64\" compression=\"zlib\">\neJxjZEAFAAAgAAI=\n</data>"),
            "zlib",
        ),
        ("a.tmj", json("\"data\":[1, 0,\n 0, 0]"), "9"),
        (
            "a.tmj",
            json(r#""encoding":"base64", "compression":"zlib", "data":"eJxjZEAFAAAgAAI=""#),
            "zlib",
        ),
    ] {
        let folder = folder();
        let mut document = open(&folder, name, &text);
        paint(&mut document, [1, 1], 8);
        assert_eq!(folder.changed_lines(&document, name).len(), 2, "{text}");
        for (cell, notes) in [
            ([3, 0], &[][..]),
            ([-1, 0], &["The map becomes infinite"]),
            ([40, 40], &[]),
            ([41, 40], &[]),
        ] {
            paint(&mut document, cell, 2);
            let (copy, said) = folder.round_trip(&document, name);
            assert_noted(&said, notes);
            assert_eq!(cells(&copy, "Floor"), cells(&document, "Floor"));
            assert!(folder.text(name).contains(mark), "{}", folder.text(name));
        }
    }
}

#[test]
fn a_draft_says_what_would_be_lost_and_writes_nothing() {
    let folder = folder();
    let mut document = open(&folder, "a.tmx", OLD_MAP);
    edit(&mut document, "Rock", |node| node.locked = true);
    assert_noted(
        &draft(&document, &folder.path("a.tmx")).unwrap().notes,
        &["Locks on anything but layers"],
    );
    assert_eq!(folder.text("a.tmx"), OLD_MAP);
}

#[test]
fn a_map_that_cannot_be_changed_in_place_says_so() {
    let folder = folder();
    let twins = r#"<objectgroup><object id="1" name="A" x="1" y="1"/><object id="1" name="B" x="2" y="2"/></objectgroup>"#;
    let mut document = open(&folder, "a.tmx", map(twins));
    edit(&mut document, "B", |node| {
        node.transform.translation += Vec3::X
    });
    assert_noted(
        &folder.round_trip(&document, "a.tmx").1,
        &["The file is written afresh"],
    );
}

#[test]
#[ignore = "needs the corpus"]
fn real_maps_keep_their_bytes_and_one_cell_or_object_is_one_line() {
    let (folder, names) = Folder::with_corpus("tiled");
    let (mut maps, mut painted, mut moved) = (0, 0, 0);
    for name in names
        .iter()
        .filter(|name| [".tmx", ".tmj"].iter().any(|it| name.ends_with(it)))
    {
        let (mut document, before) = (folder.open(name).unwrap().document, folder.text(name));
        assert!(
            folder.changed_lines(&document, name).is_empty() && folder.text(name) == before,
            "{name}"
        );
        maps += 1;
        let ids = Vec::from_iter(document.subtree(NodeId::ROOT));
        if let Some(&id) = ids.iter().find(|&&id| {
            document
                .node(id)
                .unwrap()
                .tiles()
                .is_some_and(|it| !it.is_empty())
        }) {
            let mut tiles = document.node(id).unwrap().tiles().unwrap().clone();
            let (cell, tile): (IVec2, Tile) = tiles.iter().next().unwrap();
            tiles
                .set(
                    cell,
                    Some(Tile {
                        index: tile.index ^ 1,
                        ..tile
                    }),
                )
                .unwrap();
            document
                .alter(|tx| tx.edit(&id.into(), |node| node.kind = Kind::Tiles(tiles.clone())))
                .unwrap();
            assert_eq!(folder.changed_lines(&document, name).len(), 2, "{name}");
            assert_eq!(
                folder
                    .open(name)
                    .unwrap()
                    .document
                    .node(id)
                    .unwrap()
                    .tiles(),
                Some(&tiles),
                "{name}"
            );
            painted += 1;
        }
        let is_object = |node: &Node| {
            matches!(node.kind, Kind::Shape(_) | Kind::Sprite(_))
                && node.fields.get("tiled.kind") != Some(&Value::Text("imagelayer".into()))
        };
        if let Some(&id) = ids
            .iter()
            .find(|&&id| is_object(document.node(id).unwrap()))
        {
            document
                .alter(|tx| tx.edit(&id.into(), |node| node.transform.translation.x += 0.04))
                .unwrap();
            let lines = folder.changed_lines(&document, name);
            assert_eq!(lines.len(), 2, "{name}: {lines:#?}");
            moved += 1;
        }
    }
    println!("{maps} maps, {painted} painted, {moved} with an object moved");
    assert!(painted > 0);
}
