//! Each fault is found, and its fix clears it.

use maquette_scene::Address;

use super::*;
use crate::{Selection, edit};

/// The mesh has just this fault, and none once it is fixed.
#[track_caller]
fn check(mesh: &Walkmesh, expected: &[&str]) {
    let level = alone(mesh);
    assert_eq!(codes(&level), expected);
    let fix = level.faults().remove(0).fix.unwrap();
    assert_eq!(codes(&alone(&fix.apply(mesh).unwrap())), [""; 0]);
    assert!(fix.apply(&grid(5, 1)).is_err());
}

fn set(document: &mut Document, (address, mesh): (Address, Walkmesh)) {
    document
        .alter(|tx| tx.edit(&address, |node| node.kind = Kind::Walkmesh(mesh)))
        .unwrap();
}

#[test]
fn faults_within_a_mesh_are_found_and_fixed() {
    const LOST: &str = "unreachable_island";
    let points = [
        [0., 0., 0.],
        [2., 0., 0.],
        [2., 2., 0.],
        [0., 2., 0.],
        [1., 1., 0.],
        [0., 0.02, 0.],
        [2., 2.02, 0.],
        [0., 2., 9.],
    ];
    let with = |faces: &[[u32; 3]]| mesh(&points, &[&[[0, 1, 2]], faces].concat());
    check(
        &with(&[[0, 2, 4], [0, 4, 3], [4, 2, 3]]),
        &["degenerate_face"],
    );
    check(&with(&[[1, 2, 0]]), &["duplicate_face", LOST]);
    check(&with(&[[0, 3, 2]]), &["flipped_face"]);
    check(&with(&[[0, 2, 7]]), &["steep_face"]);
    check(&with(&[[0, 4, 3], [4, 2, 3]]), &["t_junction", LOST]);
    check(&with(&[[5, 6, 3]]), &["crack", LOST]);
    check(&grid_where(3, 1, |x, _| x != 1), &[LOST]);
    assert!(codes(&alone(&with(&[[0, 2, 3], [0, 2, 5]]))).contains(&"non_manifold_edge"));
}

#[test]
fn finalizing_links_rooms_both_ways() {
    let mirrored = Transform {
        scale: vec3(-1.0, 1.0, 1.0),
        ..at(4.0, 0.0, 0.0)
    };
    let mut document =
        rooms([at(0.0, 0.0, 0.0), mirrored].map(|place| (Kind::Walkmesh(grid(2, 2)), place)));
    let changes = level_of(&document).finalize();
    assert_eq!((changes.len(), codes(&level_of(&document))), (2, vec![]));

    set(&mut document, changes[0].clone());
    let fault = level_of(&document).faults().remove(0);
    assert_eq!(
        (fault.code, fault.elements.len()),
        ("one_way_transition", 2)
    );
    let fixed = (fault.mesh, fault.fix.unwrap().apply(&grid(2, 2)).unwrap());
    assert_eq!(fixed, changes[1]);
    set(&mut document, fixed);
    assert!(level_of(&document).finalize().is_empty() && codes(&level_of(&document)).is_empty());

    let back_wall = Selection::Vertices([0, 3].into());
    let (wrong, _) =
        edit::set_transition(&changes[0].1, &back_wall, Some(document.rooms()[1])).unwrap();
    set(&mut document, (changes[0].0.clone(), wrong));
    assert_eq!(codes(&level_of(&document)), ["stray_transition"]);
}

#[test]
fn islands_are_judged_from_the_entry_point_and_strays_are_found() {
    let entity = |class: &str| Kind::Entity(class.to_owned());
    let level = level_of(&rooms([
        (
            Kind::Walkmesh(grid_where(4, 1, |x, _| x != 1)),
            at(0.0, 0.0, 0.0),
        ),
        (entity("player_start"), at(0.5, 0.5, 0.02)),
        (entity("creature"), at(3.0, 2.0, 0.0)),
    ]));
    assert_eq!(
        level.faults()[0].elements,
        Selection::Faces([2, 3, 4, 5].into())
    );
    let places = Vec::from_iter(level.strays().iter().map(|stray| stray.nearest.point));
    assert_eq!(places, [vec3(3.0, 1.0, 0.0)]);
    assert_eq!(
        (level.dense_regions(1).len(), level.dense_regions(2).len()),
        (2, 0)
    );
}

#[test]
fn no_fix_blocks_the_whole_of_a_room_that_is_not_joined() {
    let apart = [at(0.0, 0.0, 0.0), at(9.0, 0.0, 0.0)];
    let faults = level_of(&rooms(
        apart.map(|place| (Kind::Walkmesh(grid(2, 2)), place)),
    ))
    .faults();
    assert!(
        matches!(&faults[..], [only] if only.code == "unreachable_island" && only.fix.is_none())
    );
}
