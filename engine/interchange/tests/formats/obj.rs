//! OBJ import and export.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec2, vec3};
use maquette_geom::{Aabb, Color, TriMesh, Wrap};
use maquette_scene::{Document, Drawable, Graph, Loaded, Material};

use crate::{
    folder::{Folder, assert_same_boxes, boxes, load, named, outline, refusal},
    gltf::file::material_of,
};

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
/// A TGA file of one red pixel.
const PICTURE: &[u8] = b"\0\0\x02\0\0\0\0\0\0\0\0\0\x01\0\x01\0\x18\0\0\0\xFF";

fn model(text: &str) -> Loaded {
    load("a.obj", text).unwrap()
}

/// Each mesh with its colour and the width of its texture.
fn meshes(document: &Document) -> Vec<(Arc<TriMesh>, Color, Option<u32>)> {
    let describe = |drawable: &Drawable| match drawable {
        Drawable::Mesh {
            mesh,
            color,
            texture,
            ..
        } => (
            mesh.clone(),
            *color,
            texture.as_ref().map(|it| it.bitmap.size().x),
        ),
        _ => panic!("a model holds only meshes"),
    };
    let graph = Graph::new(document);
    (graph.iter().flat_map(|(_, placed)| &placed.drawable))
        .map(describe)
        .collect()
}

fn only_mesh(text: &str) -> Arc<TriMesh> {
    let [(mesh, ..)] = meshes(&model(text).document).try_into().unwrap();
    mesh
}

/// Each triangle's normal, as long as its area.
fn areas(mesh: &TriMesh) -> impl Iterator<Item = Vec3> {
    mesh.triangles().iter().map(|triangle| {
        let [a, b, c] = triangle.map(|index| mesh.positions()[index as usize]);
        (b - a).cross(c - a) * 0.5
    })
}

#[test]
fn y_up_becomes_z_up_with_the_origin_at_the_base() {
    let Loaded { document, notes } = model("v 1 2 3\nv 3 2 3\nv 1 6 5\nf 1 2 3");
    assert_eq!(notes, [""; 0]);
    let expected = Aabb::from_points([vec3(1.0, -5.0, 2.0), vec3(3.0, -3.0, 6.0)]);
    assert_eq!(boxes(&document), [expected]);
    assert_eq!(
        named(&document, "a").transform.translation,
        vec3(2.0, -4.0, 2.0)
    );
}

#[test]
fn a_concave_face_keeps_its_area_and_its_winding() {
    let corners = "v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\n";
    for (face, normal) in [("f 1 2 3 4 5 6", Vec3::NEG_Y), ("f 1 6 5 4 3 2", Vec3::Y)] {
        let mesh = only_mesh(&format!("{corners}{face}"));
        assert_eq!(areas(&mesh).sum::<Vec3>(), normal * 3.0);
        assert_eq!(areas(&mesh).map(Vec3::length).sum::<f32>(), 3.0);
    }
}

#[test]
fn every_way_of_writing_a_face_gives_the_same_mesh() {
    let plain = only_mesh(&format!("{CORNERS}f 1 2 3"));
    let spellings = [
        format!("{CORNERS}f -3 -2 -1"),
        format!("{CORNERS}f 1 \\\n 2 \\ \n3 # a comment"),
        format!("# C:\\models\\\n{CORNERS}f 1// 2// 3//"),
        format!("f 1 2 3\n{CORNERS}"),
    ];
    for text in spellings {
        assert_eq!(only_mesh(&text), plain, "{text}");
    }
    let full = only_mesh(&format!(
        "{CORNERS}vt .25 .25\nvn 0 2 0\nf 1/1/1 2/-1/-1 3/1/1"
    ));
    assert_eq!(full.uvs(), [vec2(0.25, 0.75); 3]);
    assert_eq!(full.normals(), [Vec3::Z; 3]);
}

#[test]
fn smoothing_groups_share_normals_only_within_themselves() {
    let vertices = |first: &str, second: &str| {
        let mesh = only_mesh(&format!(
            "{CORNERS}v 0 0 1\ns {first}\nf 1 2 3\ns {second}\nf 1 3 4"
        ));
        (mesh.positions().len(), mesh.normals().len())
    };
    assert_eq!(vertices("off", "0"), (4, 0));
    assert_eq!(vertices("1", "1"), (4, 4));
    assert_eq!(vertices("1", "2"), (6, 6));
    assert_eq!(vertices("1", "off"), (6, 6));
}

#[test]
fn objects_groups_and_materials_become_a_tree() {
    let text = "g loose\nF\no Old door\ng frame\nF\ng leaf\nusemtl oak\nF\nusemtl iron\nF\n\
                usemtl oak\nF\no Post\nF\no Post\ng only\nF";
    let document = model(&format!("{CORNERS}{}", text.replace('F', "f 1 2 3"))).document;
    assert_eq!(
        outline(&document),
        "loose, Old door[frame, leaf[oak, iron]], Post, Post"
    );
}

fn textured_model(folder: &Folder) -> Loaded {
    let library = "newmtl Red glass\nKd 1 0 0\nTr 0.5\nNi 1.5\n\n\
                   newmtl wood\nd 1\nTr 1\nmap_Kd -s 2 2 1 ..\\MAPS\\Old Wood.TGA";
    let text = "mtllib Parts\\My Materials.MTL\nvt 0 0\n\
                usemtl Red glass\nf 1 2 3\nusemtl wood\nf 1/1 2/1 3/1";
    (folder.write("parts/my materials.mtl", library))
        .write("maps/old wood.tga", PICTURE)
        .write("a.obj", format!("{CORNERS}{text}"))
        .open("a.obj")
        .unwrap()
}

fn looks(document: &Document) -> Vec<(Color, Option<u32>)> {
    let look = |(_, color, texture)| (color, texture);
    meshes(document).into_iter().map(look).collect()
}

#[test]
fn materials_are_found_however_their_paths_are_spelt() {
    let Loaded { document, notes } = textured_model(&Folder::new());
    let expected = [(Color([255, 0, 0, 128]), None), (Color::WHITE, Some(1))];
    assert_eq!(looks(&document), expected);
    assert_eq!(
        notes,
        ["Materials have no place for `Ni` (my materials.mtl, line 4)."]
    );
}

#[test]
fn what_is_missing_or_left_out_is_a_note() {
    let notes = |library: &str, extra: &str| {
        let text = format!("{extra}\n{CORNERS}mtllib a.mtl\nusemtl m\nf -1 -2 -3");
        let folder = Folder::new();
        folder.write("a.mtl", library).write("a.obj", text);
        folder.open("a.obj").unwrap().notes.join("\n")
    };
    assert_eq!(
        notes("", "mtllib gone.mtl"),
        "“gone.mtl” cannot be used (it was not found), so its materials are plain grey (line 1)."
    );
    assert_eq!(
        notes("", ""),
        "Materials that no MTL file defines are plain grey (line 7)."
    );
    assert_eq!(
        notes("newmtl m\nmap_Kd x.png", ""),
        "Textures that were not found are shown as a checkerboard (“x.png” in a.mtl, line 2)."
    );
    assert_eq!(
        notes("newmtl m", "l 1 2\nl 2 3\np 1\nv 0 0 0 1 1 1\nlod 3"),
        "Lines were left out (2 in all, first: line 1).\nPoints were left out (line 3).\n\
         `lod` statements were left out (line 5).\n\
         Vertices that no face uses were left out (vertex 1)."
    );
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let cases = [
        ("f 1 2 9", "a face uses vertex 9, but the file has 3"),
        ("f 0 1 2", "`0` has an index of 0, but they count from 1"),
        ("f -4 1 2", "`-4` counts back past the start of the file"),
        ("v 1 2", "`v` needs 3 numbers, but has 2"),
        (
            "f 1 2 4\nv 1 nan 2",
            "every face has a vertex that is not a finite number",
        ),
        (
            "v 1,5 0 0",
            "`1,5` is not a number: write decimals with a point, not a comma",
        ),
    ];
    for (line, cause) in cases {
        let error = refusal("a.obj", format!("{CORNERS}{line}"));
        assert_eq!(error, format!("a.obj, line 4: {cause}"));
    }
    assert_eq!(refusal("a.obj", "# nothing\n"), "a.obj: it is empty");
    assert!(refusal("a.obj", "Dear Sir,").contains("it is not an OBJ model"));
    assert!(refusal("a.obj", CORNERS).contains("no faces"));
}

#[test]
fn an_export_to_another_folder_keeps_coordinates_and_materials() {
    let folder = Folder::new();
    let original = textured_model(&folder).document;
    let (copy, notes) = folder.round_trip(&original, "parts/b c.obj");
    assert_eq!(
        notes,
        ["Groups were flattened, since OBJ has no hierarchy (“a”)."]
    );
    assert_eq!(meshes(&copy), meshes(&original));
    assert!(folder.text("parts/b c.obj").contains(CORNERS));
    assert!(
        folder
            .text("parts/b c.mtl")
            .contains("map_Kd ../maps/old wood.tga\n")
    );
}

#[test]
fn shapes_are_exported_as_triangles_that_face_up() {
    let text = r#"<svg width="400" height="400"><rect width="200" height="100" fill="red"/>
                  <circle id="spare" r="9" display="none"/></svg>"#;
    let original = load("a.svg", text).unwrap().document;
    let (copy, notes) = Folder::new().round_trip(&original, "a.obj");
    let [(mesh, color, _)] = meshes(&copy).try_into().unwrap();
    assert_eq!(color, Color::rgb(0xFF0000));
    assert!(areas(&mesh).sum::<Vec3>().abs_diff_eq(Vec3::Z * 0.5, 1e-6));
    assert_same_boxes(&boxes(&copy), &boxes(&original)[..1]);
    assert!(notes.contains(&"Hidden objects were left out (“spare”).".to_owned()));
}

#[test]
fn a_broken_number_or_index_costs_only_what_depends_on_it() {
    let plain = only_mesh(&format!("{CORNERS}f 1 2 3"));
    for (text, note) in [
        (
            "vt nan nan\nf 1/1 2/1 3/1",
            "Texture coordinates that are not",
        ),
        (
            "vt 1.#QNAN -1.#IND00\nf 1/1 2/1 3/1",
            "Texture coordinates that are not",
        ),
        (
            "vt 1e39 -inf\nf 1/1 2/1 3/1",
            "Texture coordinates that are not",
        ),
        ("vn -nan(ind) 0 0\nf 1//1 2//1 3//1", "Normals that are not"),
        ("v inf 0 0\nf 1 2 4\nf 1 2 3", "Faces with a vertex"),
        ("v 0 NaN 0\nf 1 2 3", "Vertices that no face uses"),
        (
            "f 1/7/7 2/7/7 3/7/7",
            "Texture coordinates and normals that the file lacks",
        ),
        ("f 1 2\nf 1 2 3", "Faces with fewer than three"),
        ("f 1/0/0 2/-1/0 3//-1", ""),
    ] {
        let Loaded { document, notes } = model(&format!("{CORNERS}{text}"));
        let [(mesh, ..)] = meshes(&document).try_into().unwrap();
        assert_eq!(mesh.positions(), plain.positions(), "{text}");
        assert_eq!(mesh.triangles(), plain.triangles(), "{text}");
        assert!(mesh.normals().iter().all(|&it| it == Vec3::NEG_Y), "{text}");
        assert!(mesh.uvs().iter().all(|&uv| uv == Vec2::Y), "{text}");
        assert_eq!(notes.len(), usize::from(!note.is_empty()), "{notes:?}");
        assert!(notes.concat().starts_with(note), "{notes:?}");
    }
}

/// A triangle whose texture coordinates span the unit square, with a material of these statements.
fn with_material(folder: &Folder, statements: &str) -> Loaded {
    let text = "mtllib a.mtl\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3";
    (folder.write("a.mtl", format!("newmtl m\n{statements}")))
        .write("2 a.tga", PICTURE)
        .write("a.obj", format!("{CORNERS}{text}"))
        .open("a.obj")
        .unwrap()
}

fn material(statements: &str) -> Material {
    material_of(&with_material(&Folder::new(), statements).document, "a").clone()
}

#[test]
fn colours_are_linear_both_ways() {
    let folder = Folder::new();
    let document = with_material(&folder, "Kd 0.2 0.05 0\nKe 0.5 0.5 0.5").document;
    let (copy, _) = folder.round_trip(&document, "b.obj");
    for material in [&document, &copy].map(|it| material_of(it, "a")) {
        assert_eq!(material.color, Color::rgb(0x7C3F00));
        assert_eq!(material.emission, Color::rgb(0xBCBCBC));
    }
    assert!(
        folder
            .text("b.mtl")
            .contains("Kd 0.201556 0.049707 0.000000\nKe 0.502887")
    );
}

#[test]
fn a_picture_takes_the_place_of_the_colour_unless_we_tinted_it() {
    let folder = Folder::new();
    for (diffuse, notes) in [("0.8 0.8 0.8", 0), ("0 0 0", 0), ("1 0 0", 1)] {
        let loaded = with_material(&folder, &format!("Kd {diffuse}\nmap_Kd 2 a.tga"));
        assert_eq!(material_of(&loaded.document, "a").color, Color::WHITE);
        assert_eq!(loaded.notes.len(), notes, "{diffuse}");
    }
    let dimmed = with_material(&folder, "map_Kd -mm 0 0.5 2 a.tga").document;
    let (copy, _) = folder.round_trip(&dimmed, "b.obj");
    assert_eq!(material_of(&copy, "a").color, Color::rgb(0xBCBCBC));
}

#[test]
fn opacity_is_d_or_else_what_tr_leaves() {
    for (statements, alpha) in [
        ("Tr 1", 255),
        ("Tr 0", 255),
        ("Tr 0.25", 191),
        ("Tr 1\nd 0.5", 128),
        ("d 1\nTr 0.5", 255),
        ("d nan", 255),
    ] {
        assert_eq!(material(statements).color.alpha(), alpha, "{statements}");
    }
}

#[test]
fn a_textures_options_place_it() {
    for (options, expected) in [
        ("-s 4 6 1", [0.0, 0.0, 4.0, 0.0, 0.0, 6.0]),
        ("-s 4 -o 0.5 0.25 0", [0.5, 0.25, 4.5, 0.25, 0.5, 1.25]),
        ("-o 1 2 0 -s -1 2 1", [1.0, 2.0, 0.0, 2.0, 1.0, 4.0]),
        (
            "-blendu off -bm 1 -boost 2 -cc on -imfchan l -t 0 0 0 -texres 64 -mm 0 1",
            [0.0, 0.0, 1.0, 0.0, 0.0, 1.0],
        ),
    ] {
        let folder = Folder::new();
        let loaded = with_material(&folder, &format!("map_Kd {options} 2 a.tga"));
        assert_eq!(loaded.notes, [""; 0], "{options}");
        folder.round_trip(&loaded.document, "b.obj");
        let text = folder.text("b.obj");
        let lines = text.lines().filter_map(|line| line.strip_prefix("vt "));
        let numbers = lines.flat_map(|line| line.split(' ').map(|it| it.parse::<f32>().unwrap()));
        assert_eq!(Vec::from_iter(numbers), expected, "{options}");
    }
    assert_eq!(
        material("map_Kd -mm 0 0.5 2 a.tga").color,
        Color::rgb(0xBCBCBC)
    );

    let folder = Folder::new();
    let clamped = with_material(&folder, "map_Kd -clamp on 2 a.tga").document;
    let (copy, notes) = folder.round_trip(&clamped, "b.obj");
    assert_eq!(material_of(&copy, "a").sampling.wrap, [Wrap::Clamp; 2]);
    assert_eq!(notes, [""; 0]);
}
