//! Lights in whatever units, and lenses.

use maquette_geom::Falloff;
use maquette_scene::Value;
use serde_json::json;

use super::file::*;
use crate::folder::{Folder, id_of, named};

#[test]
fn a_files_units_are_found_and_its_numbers_go_back() {
    let blender = |version| format!("Khronos glTF Blender I/O v{version}");
    // Blender's default lamp has 1,000 W.
    let default_lamp = 25.33;
    for (generator, kind, intensity, strength) in [
        (blender("1.8.19"), "point", 1000.0, default_lamp),
        (blender("3.3.36"), "point", 1000.0, default_lamp),
        (blender("3.3.36"), "directional", 3.0, 0.955),
        (blender("3.4.50"), "point", 54351.414, default_lamp),
        (blender("4.2.57"), "point", 79.57747, default_lamp),
        (blender("4.2.57"), "point", 1000.0, default_lamp),
        (blender("4.2.57"), "point", 54.351414, default_lamp / 1000.0),
        (blender("4.2.57"), "directional", 3415.0, 1.5915),
        ("THREE.GLTFExporter".to_owned(), "directional", 3.0, 0.955),
        ("Any".to_owned(), "point", 4291.4, 2.0),
        ("Any".to_owned(), "directional", 100_000.0, 1.0),
    ] {
        let lights = json!({"lights": [{"type": kind, "intensity": intensity}]});
        let file = File::triangle()
            .set("/asset/generator", json!(generator))
            .set("/extensions", json!({"KHR_lights_punctual": lights}))
            .set(
                "/nodes/0",
                json!({"name": "a", "extensions": {"KHR_lights_punctual": {"light": 0}}}),
            );
        let original = file.load().document;
        for document in [Folder::new().round_trip(&original, "b.glb").0, original] {
            let found = named(&document, "a").light().unwrap().strength;
            assert!(
                (found / strength - 1.0).abs() < 1e-3,
                "{generator}, {intensity}: {found}"
            );
            assert_eq!(
                exported(&document).0["extensions"]["KHR_lights_punctual"],
                lights
            );
        }
    }
}

#[test]
fn spots_and_lenses_have_their_fields_and_follow_edits() {
    let mut document = showcase();
    let [bulb, spot] = ["Bulb", "Spot"].map(|name| named(&document, name).light().unwrap());
    assert_eq!(
        (bulb.falloff, bulb.radius, spot.radius),
        (Falloff::InverseSquare, Some(0.0), Some(9.5))
    );
    let cone = spot.spot.unwrap();
    assert!((cone.inner - 0.2).abs() < 1e-5 && (cone.outer - 0.55).abs() < 1e-5);
    assert_eq!(named(&document, "Plan").view_height(), Some(8.0));
    assert_eq!(named(&document, "Eye").class_number("near"), Some(0.01));

    for (name, key, number) in [("Plan", "view_height", 4.0), ("Spot", "softness", 0.0)] {
        let address = id_of(&document, name).into();
        document
            .alter(|tx| tx.set_field(&address, key, &Value::Number(number)))
            .unwrap();
    }
    let (file, _) = exported(&document);
    let lens = json!({"xmag": 3.5, "ymag": 2.0, "znear": 0.0, "zfar": 50.0});
    assert_eq!(record(&file, "cameras", "Flat")["orthographic"], lens);
    let spot = &file["extensions"]["KHR_lights_punctual"]["lights"][2]["spot"];
    let [inner, outer] =
        ["innerConeAngle", "outerConeAngle"].map(|key| spot[key].as_f64().unwrap());
    assert!(inner < outer && inner > 0.5499);
}
