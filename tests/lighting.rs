//! Light in the pictures that `maquette render` draws.

use std::fs;

use maquette_scene::load_image;

use crate::program::{expect_status, maquette};

#[test]
fn a_lamp_a_sun_and_fog_each_colour_the_picture() {
    let folder = tempfile::TempDir::new().unwrap();
    let middle = |root: &str, light: &str| {
        let level = format!(
            r##"(version: 1, workspace: Level, nodes: [(id: "1", name: "Yard", fields: {{"ambient": Color("#000000"), {root}}}),
            (id: "2", name: "Floor", scale: (40, 40, 1), kind: Mesh(source: Solid(Plane))), (id: "3", name: "Light", {light})], resources: [])"##
        );
        fs::write(folder.path().join("yard.level"), level).unwrap();
        expect_status(
            maquette(folder.path()).args([
                "render",
                "yard.level",
                "-o",
                "yard.png",
                "--size",
                "101x101",
            ]),
            0,
        );
        let picture = load_image(&folder.path().join("yard.png")).content.unwrap();
        [0, 1, 2].map(|channel| picture.rgba()[(50 * 101 + 50) * 4 + channel] > 60)
    };
    let lamp = |radius| {
        format!(
            r##"position: (0, 0, 8), fields: {{"colour": Color("#FF0000"), "radius": Number({radius})}}, kind: Entity("point_light")"##
        )
    };
    let sun = |x| {
        format!(
            r##"position: (0, 0, 8), rotation: ({x}, 0, 0, 0.70710677), fields: {{"colour": Color("#00FF00")}}, kind: Entity("sun")"##
        )
    };
    assert_eq!(middle("", &lamp(60)), [true, false, false]);
    assert_eq!(middle("", &lamp(7)), [false; 3]);
    assert_eq!(middle("", &sun("-0.70710677")), [false, true, false]);
    assert_eq!(middle("", &sun("0.70710677")), [false; 3]);
    assert_eq!(
        middle(
            r##""fog": Color("#0000FF"), "fog_near": Number(0), "fog_far": Number(1)"##,
            &lamp(60)
        ),
        [false, false, true]
    );
}

#[test]
fn a_lightmap_stands_in_for_the_light_and_emission_adds_to_it() {
    let folder = tempfile::TempDir::new().unwrap();
    let light = image::RgbaImage::from_fn(2, 1, |x, _| {
        image::Rgba([[200, 0, 0, 255], [0, 100, 0, 255]][x as usize])
    });
    light.save(folder.path().join("light.png")).unwrap();
    let middle = |material: &str, u: f32| {
        let level = format!(
            r##"(version: 1, workspace: Level, nodes: [(id: "1", name: "Yard"), (id: "2", name: "Floor", kind: Mesh(source: Geometry("a"), material: "b"))], resources: [
            Geometry(id: "a", positions: [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], lightmap_uvs: [({u}, 0), ({u}, 0), ({u}, 0), ({u}, 0)], triangles: [(0, 1, 2), (0, 2, 3)]),
            Material(id: "b", name: "Paint", {material}), Image(id: "c", path: "light.png")])"##
        );
        fs::write(folder.path().join("yard.level"), level).unwrap();
        expect_status(
            maquette(folder.path()).args([
                "render",
                "yard.level",
                "-o",
                "yard.png",
                "--size",
                "51x51",
            ]),
            0,
        );
        let picture = load_image(&folder.path().join("yard.png")).content.unwrap();
        [0, 1, 2].map(|channel| picture.rgba()[(25 * 51 + 25) * 4 + channel])
    };
    assert_eq!(
        middle(r##"color: "#FFFFFF", lightmap: "c""##, 0.0),
        [200, 0, 0]
    );
    assert_eq!(
        middle(r##"color: "#FFFFFF", lightmap: "c""##, 1.0),
        [0, 100, 0]
    );
    assert_eq!(
        middle(r##"color: "#000000", emission: "#0000C8""##, 0.0),
        [0, 0, 200]
    );
}

#[test]
fn render_looks_through_a_camera_with_its_own_lens() {
    let folder = tempfile::TempDir::new().unwrap();
    // The cameras look down from 10 m on a plate of 4 by 2 m. The third is rolled by a quarter turn.
    let (down, rolled) = ("(-0.70710677, 0, 0, 0.70710677)", "(-0.5, -0.5, 0.5, 0.5)");
    let camera = |id, name, rotation, fields| {
        format!(
            r#"(id: "{id}", name: "{name}", position: (0, 0, 10), rotation: {rotation}, fields: {{{fields}}}, kind: Entity("camera"))"#
        )
    };
    let flat = r#""projection": Text("Orthographic"), "view_height": Number(5)"#;
    let nodes = [
        camera(3, "Wide", down, r#""field_of_view": Number(90)"#),
        camera(4, "Flat", down, flat),
        camera(5, "Rolled", rolled, flat),
        camera(6, "Far-sighted", down, r#""near": Number(11)"#),
        r#"(id: "2", name: "Plate", scale: (4, 2, 1), kind: Mesh(source: Solid(Plane)))"#
            .to_owned(),
    ];
    let level = format!(
        r#"(version: 2, workspace: Level, nodes: [(id: "1", name: "Yard"), {}])"#,
        nodes.join(", ")
    );
    fs::write(folder.path().join("yard.level"), level).unwrap();
    let render = |name: &str, status| {
        let options = [
            "--size",
            "100x100",
            "--background",
            "00000000",
            "--camera",
            name,
        ];
        expect_status(
            maquette(folder.path())
                .args(["render", "yard.level", "-o", "yard.png"])
                .args(options),
            status,
        )
    };

    for (name, expected) in [
        ("Wide", [20, 10]),
        ("Flat", [80, 40]),
        ("Rolled", [40, 80]),
        ("Far-sighted", [0, 0]),
    ] {
        render(name, 0);
        let picture = load_image(&folder.path().join("yard.png")).content.unwrap();
        let covered = |step: usize, start: usize| {
            (0..100)
                .filter(|at| picture.rgba()[4 * (start + at * step) + 3] > 127)
                .count()
        };
        assert_eq!([covered(1, 5000), covered(100, 50)], expected, "{name}");
    }
    let (_, error) = render("Narrow", 2);
    assert!(
        error.contains("no camera called “Narrow”") && error.contains("“Wide”"),
        "{error}"
    );
}

#[test]
fn a_normal_map_shades_a_baked_floor_as_it_does_an_unbaked_one() {
    let folder = tempfile::TempDir::new().unwrap();
    let level = r##"(version: 2, workspace: Level, nodes: [
        (id: "1", name: "Yard", fields: {"ambient": Color("#000000")}),
        (id: "2", name: "Floor", scale: (4, 4, 1), kind: Mesh(source: Solid(Plane), material: "a")),
        (id: "3", name: "Sun", rotation: (-0.38268343, 0, 0, 0.92387953), kind: Entity("sun")),
    ], resources: [Material(id: "a", name: "Ribbed", color: "#AAAAAA", maps: {Normal: (image: "b")}), Image(id: "b", path: "normals.png")])"##;
    fs::write(folder.path().join("live.level"), level).unwrap();
    let run = |line: &str| expect_status(maquette(folder.path()).args(line.split(' ')), 0);
    let leaning = |green: u8| {
        let normals = image::RgbImage::from_pixel(2, 2, image::Rgb([128, green, 235]));
        normals.save(folder.path().join("normals.png")).unwrap();
        run("bake live.level -o baked.level --quality draft");
        ["live", "baked"].map(|name| {
            run(&format!("render {name}.level -o yard.png --size 101x101"));
            load_image(&folder.path().join("yard.png"))
                .content
                .unwrap()
                .rgba()[(50 * 101 + 50) * 4 + 1]
        })
    };
    let (one_way, other_way) = (leaning(60), leaning(195));
    assert!(
        one_way[1].abs_diff(other_way[1]) > 30,
        "{one_way:?} {other_way:?}"
    );
    for [live, baked] in [one_way, other_way] {
        assert!(live.abs_diff(baked) <= 3, "{live} and {baked}");
    }
}
