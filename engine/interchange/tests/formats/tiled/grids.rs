//! Maps that are not orthogonal, and the animations and collision shapes of tiles.

use glam::{Vec2, vec2};
use maquette_scene::{AnimationFrame, Collider, Graph, Orientation, Stagger};

use super::{SHEET, assert_noted, cells, folder, layer, load, map, unedited::contents};

const OBJECTS: &str = r#"
<object id="1" x="4" y="2" width="6" height="3"/>
<object id="2" x="1.5" y="3" width="6" height="4" rotation="30"><ellipse/></object>
<object id="3" x="2" y="4" width="8" height="3"><capsule/></object>
<object id="4" x="8" y="5"><polygon points="0,0 4,0 4,2"/></object>
<object id="5" name="Spot" x="4" y="8"><point/></object>
<object id="6" gid="2" x="4" y="9" width="4" height="4"/>"#;

#[test]
fn every_orientation_comes_back_with_its_tiles_and_objects() {
    let stagger = Stagger::EvenColumns;
    for (attributes, orientation, spot) in [
        (r#""isometric""#, Orientation::Isometric, vec2(-4.0, 6.0)),
        (
            r#""staggered" staggeraxis="y" staggerindex="odd""#,
            Orientation::Staggered(Stagger::OddRows),
            vec2(4.0, 8.0),
        ),
        (
            r#""hexagonal" staggeraxis="x" staggerindex="even" hexsidelength="2""#,
            Orientation::Hexagonal { stagger, side: 2 },
            vec2(4.0, 8.0),
        ),
        (
            r#""oblique" skewx="2" skewy="0""#,
            Orientation::Oblique {
                skew: (2, 0).into(),
            },
            vec2(8.0, 8.0),
        ),
    ] {
        let folder = folder();
        let text = format!(
            r#"<map orientation={attributes} width="2" height="2" tilewidth="8" tileheight="4">{SHEET}
            <layer id="1" name="Floor" width="2" height="2"><data encoding="csv">1,0,0,4</data></layer>
            <imagelayer id="2" name="Sky" offsetx="3" offsety="1"><image source="sheet.png" width="12" height="12"/></imagelayer>
            <objectgroup id="3" name="Things">{OBJECTS}</objectgroup></map>"#
        );
        let original = folder.write("a.tmx", &text).open("a.tmx").unwrap().document;
        let graph = Graph::new(&original);
        let (_, point) = graph.iter().find(|(_, it)| it.node.name == "Spot").unwrap();
        let place = point.world_from_node.translation.truncate() * vec2(200.0, -200.0);
        assert!(
            place.abs_diff_eq(spot, 1e-3) && point.drawable.is_some(),
            "{place}"
        );

        let (copy, _) = folder.round_trip(&original, "b.level");
        let (copy, notes) = folder.round_trip(&copy, "b.tmj");
        assert_noted(&notes, &[]);
        let (copy, _) = folder.round_trip(&copy, "b.tmx");
        assert_eq!(layer(&copy, "Floor").orientation, orientation);
        assert_eq!(cells(&copy, "Floor"), "0,0=0 1,1=3");
        assert_eq!(contents(&folder.text("b.tmx"))[2..], contents(&text)[2..]);
    }
}

#[test]
fn a_map_of_only_objects_keeps_its_orientation() {
    let text = map(r#"<objectgroup><object x="1" y="2" width="3" height="4"/></objectgroup>"#);
    let (folder, loaded) = (folder(), load(&text.replace("orthogonal", "isometric")));
    folder.round_trip(&loaded.document, "b.tmx");
    let text = folder.text("b.tmx");
    assert!(
        text.contains("isometric") && text.contains(r#"x="1" y="2" width="3" height="4""#),
        "{text}"
    );
}

#[test]
fn animations_and_collision_shapes_are_data_that_can_be_edited() {
    let folder = folder();
    let tile = r#"<tile id="1"><objectgroup><object id="7" type="ledge" x="1" y="0" width="2" height="3"/>
        <object id="8" x="1" y="1"><polyline points="0,0 2,1"/></object></objectgroup>
        <animation><frame tileid="2" duration="100"/><frame tileid="3" duration="50"/></animation></tile></tileset>"#;
    let mut document = folder
        .write("a.tmx", map(&SHEET.replace("</tileset>", tile)))
        .open("a.tmx")
        .unwrap()
        .document;
    let (id, mut set) = (document.tile_sets()[0].0, document.tile_sets()[0].1.clone());
    assert_eq!(
        set.colliders[&1],
        [
            Collider::Polygon(vec![
                vec2(1.0, 0.0),
                vec2(3.0, 0.0),
                vec2(3.0, 3.0),
                vec2(1.0, 3.0)
            ]),
            Collider::Polyline(vec![Vec2::ONE, vec2(3.0, 2.0)])
        ]
    );
    assert_eq!(
        [0, 100, 160].map(|time| set.frame_at(1, time)),
        [(2, Some(100)), (3, Some(150)), (2, Some(250))]
    );

    set.animations.insert(
        4,
        vec![AnimationFrame {
            tile: 5,
            milliseconds: 20,
        }],
    );
    set.colliders.insert(
        5,
        vec![Collider::Polygon(vec![Vec2::ZERO, Vec2::X, Vec2::ONE])],
    );
    document.alter(|tx| tx.set_resource(id, set.clone().into()));
    for name in ["b.level", "b.tmj", "b.tmx"] {
        let (copy, _) = folder.round_trip(&document, name);
        let (_, copied) = copy.tile_sets()[0];
        assert_eq!(
            (&copied.animations, &copied.colliders),
            (&set.animations, &set.colliders)
        );
    }
    assert!(folder.text("b.tmx").contains(r#"type="ledge""#));
}
