//! The maps of Tiled and LDtk in the editor.

use std::{fs, time::Duration};

use glam::{IVec2, Vec3};
use maquette_ui::Button;

use crate::harness::Harness;

const CAVE: &str = include_str!("../../../../../engine/interchange/tests/formats/ldtk/cave.ldtk");

fn map(orientation: &str) -> String {
    let rows = [
        "1,0,0,0,0,0",
        "0,0,0,0,0,0",
        "0,0,0,0,0,0",
        "0,0,0,0,0,0",
        "0,0,0,0,0,0",
        "0,0,0,0,0,1",
    ]
    .join(",\n");
    format!(
        r#"<map orientation={orientation} width="6" height="6" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="Sheet" tilewidth="16" tileheight="16"><image source="sheet.png"/>
  <tile id="0"><animation><frame tileid="1" duration="100"/><frame tileid="2" duration="300"/></animation></tile></tileset>
 <layer id="1" name="Ground" width="6" height="6"><data encoding="csv">
{rows}
</data></layer>
</map>"#
    )
}

impl Harness {
    fn with_file(name: &str, text: &str) -> Self {
        let mut app = Self::new();
        image::RgbaImage::from_pixel(48, 48, image::Rgba([90, 160, 90, 255]))
            .save(app.path("sheet.png"))
            .unwrap();
        fs::write(app.path(name), text).unwrap();
        let path = format!("{:?}", app.path(name));
        app.run("file.open_path", &path).unwrap();
        app
    }

    fn middle(&self, layer: &str, cell: [i32; 2]) -> Vec3 {
        let placed = self.node(layer);
        placed
            .world_from_node
            .transform_point3(placed.node.tiles().unwrap().middle(cell.into()))
    }

    fn file_text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

#[test]
fn every_kind_of_grid_is_painted_where_the_pointer_is_and_saved_back() {
    for orientation in [
        r#""orthogonal""#,
        r#""isometric""#,
        r#""staggered""#,
        r#""hexagonal" hexsidelength="8" staggeraxis="x""#,
    ] {
        let text = map(orientation);
        let mut app = Harness::with_file("a.tmx", &text);
        app.take_tile(4);
        app.click_at(Button::Left, app.middle("Ground", [1, 0]));
        app.keys("Ctrl+S");
        assert_eq!(app.file_text("a.tmx"), text.replacen("1,0,0", "1,5,0", 1));
        assert!(!app.editor.is_dirty());

        // A fill stays inside the ring of a cell's neighbours.
        let ring = Vec::from_iter(
            app.node("Ground")
                .node
                .tiles()
                .unwrap()
                .grid()
                .neighbours(IVec2::new(3, 3)),
        );
        ring.iter()
            .for_each(|&cell| app.click_at(Button::Left, app.middle("Ground", cell.into())));
        app.keys("F");
        app.click_at(Button::Left, app.middle("Ground", [3, 3]));
        assert_eq!(
            app.node("Ground").node.tiles().unwrap().count(),
            4 + ring.len(),
            "{orientation}"
        );
    }
}

#[test]
fn save_says_what_a_map_would_lose_and_asks_once() {
    let text = map(r#""orthogonal""#);
    let mut app = Harness::with_file("a.tmx", &text);
    app.click_at(Button::Left, app.middle("Ground", [1, 0]));
    app.command("mode.arrange");
    app.command("add.cube");
    app.keys("Ctrl+S");
    assert!(app.shows("Meshes were left out") && app.file_text("a.tmx") == text);
    app.click("Cancel");
    assert!(app.editor.is_dirty());
    app.keys("Ctrl+S");

    app.click("Save Anyway");
    assert!(!app.editor.is_dirty() && app.file_text("a.tmx") != text);
    app.keys("Ctrl+S");
    assert!(!app.shows("Save Anyway"));

    app.command("add.cube");
    app.keys("Ctrl+S");
    app.click("Save As…");
    app.keys("Enter");
    assert!(!app.editor.is_dirty() && app.file_text("a.level").contains("Cube 2"));
}

#[test]
fn animations_play_only_in_their_preview_and_wake_for_each_frame() {
    let mut app = Harness::with_file("a.tmx", &map(r#""isometric""#));
    let shown = |app: &Harness| {
        let preview = app.editor.tab().unwrap().preview.as_ref()?;
        let layer = preview
            .graph()
            .iter()
            .find_map(|(_, placed)| placed.node.tiles())?;
        Some((layer.get(IVec2::ZERO)?.index, preview.due()?))
    };
    assert_eq!(shown(&app), None);
    app.command("layout.play_animations");
    let (first, due) = shown(&app).unwrap();
    app.wait(Duration::from_millis(150));
    assert_eq!(
        (first, shown(&app)),
        (1, Some((2, due + Duration::from_millis(300))))
    );
    app.keys("Esc");
    assert!(shown(&app).is_none() && !app.editor.is_dirty());
}

#[test]
fn painting_an_int_grid_applies_its_rules_in_the_same_step() {
    let mut app = Harness::with_file("a.ldtk", CAVE);
    let before = app.document_text();
    app.click_at(Button::Left, app.middle("Walls", [1, 0]));
    assert_eq!(
        (app.sketch("Walls"), app.sketch("Walls 2.1")),
        (".1 11".into(), ".1 14".into())
    );
    app.keys("Ctrl+S");
    assert!(app.file_text("a.ldtk").contains("0,1,0,\n") && !app.editor.is_dirty());
    app.keys("Ctrl+Z");
    assert_eq!(app.document_text(), before);

    // Choosing a layer takes up the one set that it has.
    app.select(&["Props"]);
    app.click_at(Button::Left, app.middle("Props", [1, 1]));
    app.keys("Ctrl+S");
    assert!(
        app.file_text("a.ldtk")
            .contains(r#"{ "px": [4,4], "src": [0,0], "f": 0, "t": 0, "d": [4], "a": 1 }"#)
    );
}

#[test]
fn save_asks_before_it_replaces_a_level_file_that_has_changed() {
    let (start, end) = (
        CAVE.find("\t\t{\n\t\t\t\"identifier\": \"Hall\"").unwrap(),
        CAVE.rfind(']').unwrap(),
    );
    let (mut app, level) = (Harness::with_file("a.ldtk", CAVE), &CAVE[start..end]);
    fs::create_dir(app.path("b")).unwrap();
    fs::write(app.path("b/Hall.ldtkl"), level).unwrap();
    let (path, link) = (
        app.path("b.ldtk"),
        r#""externalRelPath": "b/Hall.ldtkl", "unused""#,
    );
    fs::write(&path, CAVE.replace("\"layerInstances\"", link)).unwrap();
    app.run("file.open_path", &format!("{path:?}")).unwrap();
    for cell in [[1, 0], [2, 0]] {
        app.click_at(Button::Left, app.middle("Walls", cell));
        app.keys("Ctrl+S");
        assert!(!app.editor.is_dirty() && app.file_text("b/Hall.ldtkl") != level);
    }
    app.click_at(Button::Left, app.middle("Walls", [0, 0]));
    fs::write(app.path("b/Hall.ldtkl"), level).unwrap();
    app.keys("Ctrl+S");
    assert!(app.shows("has changed on disk") && app.file_text("b/Hall.ldtkl") == level);
}

#[test]
fn puzzle_pieces_are_offered_only_on_an_orthogonal_map() {
    for (orientation, are_offered) in [
        (r#""orthogonal""#, true),
        (r#""isometric""#, false),
        (r#""staggered""#, false),
        (r#""hexagonal" hexsidelength="8" staggeraxis="x""#, false),
    ] {
        let mut app = Harness::with_file("a.tmx", &map(orientation));
        app.take_tile(4);
        assert_eq!(app.shows("Place Duck"), are_offered, "{orientation}");
    }
}
