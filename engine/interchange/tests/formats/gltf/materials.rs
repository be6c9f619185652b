//! Materials: what a document makes of them, and what an edit does to the file.

use glam::{Vec2, vec2};
use maquette_geom::{Alpha, Color, Factors, MapKind, Minify, Placement};
use maquette_scene::{Address, Document, Material};
use serde_json::json;

use super::file::*;
use crate::folder::Folder;

/// Each vertex's places in the five maps, as they are drawn.
fn places(document: &Document, name: &str) -> Vec<Vec2> {
    let mesh = document
        .mapped_triangles(&Address::root(), &mesh_of(document, name))
        .unwrap();
    [mesh.uvs(), mesh.map_uvs().as_flattened()].concat()
}

#[test]
fn a_material_has_its_factors_and_its_five_maps() {
    let document = showcase();
    let material = material_of(&document, "Maps");
    let factors = Factors {
        metallic: 0.35,
        roughness: 0.45,
        specular: 1.0,
        emission_strength: 6.5,
        normal_strength: -0.7,
        occlusion_strength: 0.6,
        is_unlit: false,
    };
    assert_eq!((material.factors, material.is_one_sided), (factors, true));
    assert_eq!(
        MapKind::LAID.map(|kind| material
            .map(kind)
            .map(|it| (it.uv_set, it.sampling.minify))
            .unwrap()),
        [
            (0, Minify::NearestMipmapNearest),
            (1, Minify::Trilinear),
            (1, Minify::Linear),
            (1, Minify::Trilinear),
            (0, Minify::NearestMipmapLinear)
        ]
    );
    // The first vertex is at (0, 1), which is scaled by 7, turned by 0.3 and moved.
    let expected = vec2(0.1 + 7.0 * 0.3_f32.sin(), 0.2 + 7.0 * 0.3_f32.cos());
    assert!(places(&document, "Maps")[0].abs_diff_eq(expected, 1e-5));
    assert_eq!(triangles_of(&document, "Maps").tangents()[2].w, -1.0);
    assert!(material_of(&document, "Unlit").factors.is_unlit);
    assert_eq!(
        material_of(&document, "Leaf").sampling.alpha,
        Alpha::Cut(77)
    );
}

#[test]
fn an_edit_changes_only_what_it_touches() {
    let mut document = showcase();
    let (before, _) = exported(&document);
    restyle(&mut document, "Maps", |material| {
        (material.factors.roughness, material.emission) = (0.9, Color::WHITE);
        material.set_map(MapKind::Occlusion, None);
    });
    let mut expected = record(&before, "materials", "Maps").clone();
    expected["pbrMetallicRoughness"]["roughnessFactor"] = json!(0.9);
    expected["emissiveFactor"] = json!([1.0, 1.0, 1.0]);
    expected.as_object_mut().unwrap().remove("occlusionTexture");
    assert_eq!(
        *record(&exported(&document).0, "materials", "Maps"),
        expected
    );
}

#[test]
fn matte_paint_comes_back_as_it_was_with_nothing_kept() {
    let mut document = File::triangle().load().document;
    let paint = Material {
        color: Color::rgb(0x336699),
        ..Material::plain("Paint")
    };
    restyle(&mut document, "a", |material| *material = paint.clone());
    let specular = &exported(&document).0["materials"][0]["extensions"]["KHR_materials_specular"];
    assert_eq!(*specular, json!({"specularFactor": 0.0}));
    assert_eq!(
        *material_of(&Folder::new().round_trip(&document, "b.glb").0, "a"),
        paint
    );
}

#[test]
fn the_default_material_is_written_only_once_it_is_edited() {
    let mut document = File::triangle().load().document;
    assert!(exported(&document).0["materials"].is_null());
    restyle(&mut document, "a", |material| {
        material.factors.metallic = 0.5
    });
    assert_eq!(
        exported(&document).0["materials"],
        json!([{"pbrMetallicRoughness": {"metallicFactor": 0.5}}])
    );
}

#[test]
fn a_placement_that_gltf_cannot_say_moves_the_coordinates() {
    for kind in [MapKind::Color, MapKind::Normal] {
        let mut document = showcase();
        restyle(&mut document, "Maps", |material| {
            let mut map = material.map(kind).unwrap();
            map.placement = Placement {
                scale: vec2(2.0, 5.0),
                rotation: 1.0,
                ..Placement::default()
            };
            material.set_map(kind, Some(map));
        });
        let (copy, _) = Folder::new().round_trip(&document, "b.glb");
        let [before, after] = [&document, &copy].map(|it| places(it, "Maps"));
        assert_eq!(before.len(), after.len());
        assert!(
            before
                .iter()
                .zip(after)
                .all(|(a, b)| a.abs_diff_eq(b, 1e-5))
        );
    }
}

#[test]
fn gloss_looks_like_its_metal_and_becomes_that_when_it_is_edited() {
    let mut document = showcase();
    let gold = material_of(&document, "Gold");
    assert!(gold.factors.metallic > 0.999 && gold.factors.roughness == 0.25);
    assert_eq!(gold.color, Color::rgb(0xFFE39D));
    assert!(
        material_of(&document, "Worn")
            .map(MapKind::MetallicRoughness)
            .is_some()
    );

    restyle(&mut document, "Worn", |material| {
        material.factors.roughness = 0.5
    });
    let (file, notes) = exported(&document);
    let worn = record(&file, "materials", "Worn");
    assert!(
        worn["extensions"].is_null()
            && worn["pbrMetallicRoughness"]["baseColorTexture"].is_object()
    );
    assert!(notes[0].starts_with("Edited specular-glossiness"));
}
