//! The shine, the further maps and the vertex colours of OBJ models.

use image::{Rgba, RgbaImage};
use maquette_geom::{Alpha, Color, Factors, MapKind};
use maquette_scene::{Document, Resource};

use crate::{
    folder::Folder,
    gltf::file::{material_of, triangles_of},
};

/// A triangle with a material of these statements, as it opens and as it comes back from an export.
fn both_ways(statements: &str) -> [Document; 2] {
    let folder = Folder::new();
    let paint = |name, pixel: fn(u8) -> [u8; 4]| {
        RgbaImage::from_fn(8, 1, |x, _| Rgba(pixel(x as u8)))
            .save(folder.path(name))
            .unwrap();
    };
    paint("red.png", |_| [200, 0, 0, 255]);
    paint("ramp.png", |x| [x * 32, x * 32, x * 32, 255]);
    paint("normals.png", |_| [140, 128, 250, 255]);
    let model = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1";
    folder
        .write("a.mtl", format!("newmtl m\n{statements}"))
        .write("a.obj", model);
    let loaded = folder.open("a.obj").unwrap();
    let (copy, notes) = folder.round_trip(&loaded.document, "b.obj");
    assert_eq!([loaded.notes, notes].concat(), [""; 0], "{statements}");
    [loaded.document, copy]
}

/// The third pixel of one of the triangle's maps.
fn pixel(document: &Document, kind: MapKind) -> [u8; 4] {
    match document.resource(material_of(document, "a").map(kind).unwrap().image) {
        Some(Resource::Image(image)) => image.content.as_ref().unwrap().rgba().as_chunks().0[2],
        other => panic!("{other:?}"),
    }
}

#[test]
fn shine_is_read_as_blender_writes_it() {
    let shiny = |metallic, roughness, specular| Factors {
        metallic,
        roughness,
        specular,
        ..Factors::MATTE
    };
    for (statements, expected) in [
        ("Kd 1 0 0", Factors::MATTE),
        ("Ks 0 0 0\nNs 250", Factors::MATTE),
        ("Ks 1 1 1\nNs 250\nillum 1", Factors::MATTE),
        ("Ks 0.25 0.25 0.25\nNs 250\nillum 2", shiny(0.0, 0.5, 0.5)),
        ("Ns 900\nPr 0.3\nPm 1", shiny(1.0, 0.3, 1.0)),
        (
            "Ke 4 0 0",
            Factors {
                emission_strength: 4.0,
                ..Factors::MATTE
            },
        ),
    ] {
        for document in both_ways(statements) {
            assert_eq!(
                material_of(&document, "a").factors,
                expected,
                "{statements}"
            );
        }
    }
}

#[test]
fn separate_pictures_become_a_materials_maps() {
    for (statements, kind, expected) in [
        (
            "map_Kd red.png\nmap_d ramp.png",
            MapKind::Color,
            [200, 0, 0, 64],
        ),
        (
            "map_Pr ramp.png",
            MapKind::MetallicRoughness,
            [255, 64, 255, 255],
        ),
        (
            "map_Pm ramp.png\nmap_Ns normals.png",
            MapKind::MetallicRoughness,
            [255, 128, 64, 255],
        ),
        ("norm normals.png", MapKind::Normal, [140, 128, 250, 255]),
        (
            "map_Bump -bm 2 normals.png",
            MapKind::Normal,
            [140, 128, 250, 255],
        ),
        // Ground that rises to the right faces a little to the left.
        ("bump ramp.png", MapKind::Normal, [126, 128, 255, 255]),
        ("map_Ke red.png", MapKind::Emission, [200, 0, 0, 255]),
    ] {
        let [original, copy] = both_ways(statements);
        assert_eq!(pixel(&original, kind), expected, "{statements}");
        let [before, after] = [&original, &copy].map(|it| material_of(it, "a"));
        assert_eq!(
            (before.emission, before.sampling),
            (after.emission, after.sampling)
        );
        assert_eq!(
            before.factors.normal_strength,
            after.factors.normal_strength
        );
        // An export puts the factor of a map of metal into its picture.
        let metal = |document| {
            f32::from(pixel(document, kind)[2]) * material_of(document, "a").factors.metallic
        };
        assert_eq!(
            (
                &pixel(&copy, kind)[..2],
                pixel(&copy, kind)[3],
                metal(&copy)
            ),
            (&expected[..2], expected[3], metal(&original))
        );
    }
    assert_eq!(
        material_of(&both_ways("map_d ramp.png")[1], "a")
            .sampling
            .alpha,
        Alpha::Blend
    );
    assert_eq!(
        material_of(&both_ways("Ke 0 0 0\nmap_Ke red.png")[1], "a").emission,
        Color::WHITE
    );
}

#[test]
fn each_map_keeps_its_own_placement() {
    let [before, after] = both_ways(
        "map_Kd -s 2 2 1 red.png\nnorm -s 8 4 1 -o 0.5 0.25 0 normals.png",
    )
    .map(|document| {
        let mesh = triangles_of(&document, "a").mapped(material_of(&document, "a").mapping());
        (mesh.uvs()[0], mesh.map_uvs()[0][1])
    });
    assert_eq!(before, after);
}

#[test]
fn vertex_colours_go_in_and_out() {
    for vertices in [
        "v 0 0 0 1 0.2 0\nv 1 0 0\nv 0 1 0 0 0 1",
        "v 0 0 0 255 51 0\nv 1 0 0\nv 0 1 0 0 0 255",
    ] {
        let folder = Folder::new();
        let document = folder
            .write("a.obj", format!("{vertices}\nf 1 2 3"))
            .open("a.obj")
            .unwrap()
            .document;
        for document in [folder.round_trip(&document, "b.obj").0, document] {
            assert_eq!(
                triangles_of(&document, "a").colors(),
                [0xFF3300, 0xFFFFFF, 0x0000FF].map(Color::rgb)
            );
        }
    }
}
