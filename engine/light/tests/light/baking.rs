//! Baking again, baking in parts, and what cannot be baked.

use std::cell::Cell;

use maquette_geom::Lamp;
use maquette_light::{BakeError, Cluster};
use maquette_scene::{Cancelled, Document, Workspace};

use super::*;

/// Closed rooms in a row, each with a lamp and a crate.
fn street(rooms: u8) -> Scene {
    let starts = || (0..rooms).map(|number| f32::from(number) * 4.0);
    let parts = starts().flat_map(|x| {
        room([x, 0.0, 0.0], [3.5, 3.0, 2.5])
            .into_iter()
            .chain([block([x + 2.0, 1.0, 0.0], [x + 2.6, 1.6, 0.8])])
    });
    scene(
        parts,
        &Vec::from_iter(starts().map(|x| lamp([x + 1.0, 1.0, 2.0], 12.0))),
    )
}

#[test]
fn the_result_is_the_same_for_any_number_of_threads_and_whether_or_not_it_is_watched() {
    let (scene, shown) = (street(2), Cell::new(0));
    let alone = bake_with(
        &scene,
        Options {
            threads: 1,
            ..Options::new(Quality::Final)
        },
    );
    let show = |_| shown.set(shown.get() + 1);
    let watched = bake_with(
        &scene,
        Options {
            threads: 5,
            show: Some(&show),
            ..Options::new(Quality::Final)
        },
    );
    assert!(alone == watched);
    assert!(shown.get() >= 3);
}

#[test]
fn after_an_edit_only_what_it_changes_is_traced_again() {
    let before = street(6);
    let earlier = baked(&before);
    let edits: [fn(&mut Scene); 4] = [
        |scene| scene.lamps[1] = lamp([6.5, 2.0, 1.5], 12.0),
        |scene| scene.parts[13].world_from_local.translation.x -= 1.0,
        |scene| scene.parts[8].color = Color::rgb(0xFF2020),
        |scene| _ = scene.lamps.remove(1),
    ];
    for edit in edits {
        let mut scene = before.clone();
        edit(&mut scene);
        assert_ne!(scene.fingerprint(), earlier.fingerprint);
        let options = Options {
            earlier: Some(&earlier),
            ..Options::new(Quality::Final)
        };
        let again = maquette_light::bake(&scene, options, &Progress::default()).unwrap();
        assert!(
            again.statistics.traced > 0 && again.statistics.traced * 5 <= again.statistics.texels,
            "{:?}",
            again.statistics
        );
        assert_eq!(scene.fingerprint(), again.bake.fingerprint);

        let afresh = baked(&scene);
        for (eye, way) in [1.0, 5.0]
            .into_iter()
            .flat_map(|x| directions(300).map(move |way| (vec3(x, 2.0, 1.5), way)))
        {
            assert_within(
                light_seen(&scene, &again.bake, eye, way).y,
                light_seen(&scene, &afresh, eye, way).y,
                0.05,
            );
        }
    }
}

#[test]
fn edits_too_small_to_see_add_up() {
    let mut scene = scene([ground(2.0)], &[sun(Vec3::Z)]);
    let mut bake = baked(&scene);
    for _ in 0..30 {
        scene.lamps[0].strength *= 1.01;
        bake = bake_with(
            &scene,
            Options {
                earlier: Some(&bake),
                ..Options::new(Quality::Final)
            },
        );
    }
    assert_within(
        floor_light(&scene, &bake, 0.0, 0.0),
        scene.lamps[0].strength,
        0.025,
    );
}

#[test]
fn a_final_bake_keeps_nothing_of_a_draft() {
    let scene = street(1);
    let draft = bake_with(&scene, Options::new(Quality::Draft));
    assert!(
        bake_with(
            &scene,
            Options {
                earlier: Some(&draft),
                ..Options::new(Quality::Final)
            }
        ) == baked(&scene)
    );
}

#[test]
fn the_denoiser_brings_a_draft_nearer_to_the_truth() {
    let scene = Scene {
        density: 8.0,
        ..street(1)
    };
    let with = |samples, denoises| {
        bake_with(
            &scene,
            Options {
                samples,
                denoises,
                ..Options::new(Quality::Draft)
            },
        )
    };
    let truth = with(512, false);
    let error = |bake: Bake| {
        let seen = |bake, way| light_seen(&scene, bake, vec3(1.0, 2.0, 1.5), way).y;
        directions(1000)
            .map(|way| (seen(&bake, way) / seen(&truth, way) - 1.0).abs())
            .sum::<f32>()
    };
    assert!(error(with(16, true)) * 2.0 < error(with(16, false)));
}

#[test]
fn what_cannot_be_baked_says_why() {
    let line = sheet([0.0; 3], Vec3::X, Vec3::X * 2.0);
    let lit = |parts: &[Part]| scene(parts.to_vec(), &[sun(Vec3::Z)]);
    for (scene, expected) in [
        (scene([ground(1.0)], &[]), "there is no light to bake"),
        (
            Scene {
                ambient: None,
                ..scene([ground(1.0)], &[])
            },
            "there is no light to bake",
        ),
        (lit(&[]), "no mesh that stands still"),
        (
            lit(std::slice::from_ref(&line)),
            "every triangle is degenerate",
        ),
        (
            lit(&[ground(2000.0)]),
            "needs about 64 million texels and can have 16 million, so lower the density to 1.41 ",
        ),
    ] {
        let error =
            maquette_light::bake(&scene, Options::new(Quality::Draft), &Progress::default())
                .unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }

    let partly = maquette_light::bake(
        &lit(&[ground(1.0), line]),
        Options::new(Quality::Draft),
        &Progress::default(),
    )
    .unwrap();
    assert_eq!(
        partly.notes,
        ["degenerate triangles have no area, and are left out: 2 in all, the first in “Part”"]
    );
}

#[test]
fn a_cluster_with_no_python_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let cluster = Cluster {
        python: folder.path().join("python").into(),
        ..Cluster::at("tcp://127.0.0.1:0")
    };
    let options = Options {
        cluster: Some(&cluster),
        ..Options::new(Quality::Draft)
    };
    let error = maquette_light::bake(&street(1), options, &Progress::default()).unwrap_err();
    assert!(
        error.to_string().starts_with("a cluster needs Python"),
        "{error}"
    );
}

#[test]
fn a_bake_stops_when_it_is_cancelled() {
    let progress = Progress::default();
    let cancel = |_| progress.cancel();
    let options = Options {
        show: Some(&cancel),
        ..Options::new(Quality::Final)
    };
    assert_eq!(
        maquette_light::bake(&street(1), options, &progress).unwrap_err(),
        BakeError::Cancelled(Cancelled)
    );
}

#[test]
fn a_bake_is_saved_beside_its_document_and_a_damaged_one_does_not_keep_that_from_opening() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let bake = Arc::new(bake_with(&street(1), Options::new(Quality::Draft)));
    let mut document = Document::new(Workspace::Level, "Street");
    document.alter(|tx| tx.set_bake(Some(bake.clone())));
    maquette_scene::save(&document, &path("street.level")).unwrap();
    let load = || maquette_scene::load(&path("street.level"), &Progress::default()).unwrap();

    assert!(
        std::fs::read_to_string(path("street.level"))
            .unwrap()
            .contains(r#"Bake(path: "street.bake")"#)
    );
    assert!(
        std::fs::read(path("street.bake.0.hdr"))
            .unwrap()
            .starts_with(b"#?RADIANCE")
    );
    assert!(load().bake() == Some(&bake));

    let whole = std::fs::read(path("street.bake")).unwrap();
    std::fs::write(path("street.bake"), &whole[..whole.len() / 2]).unwrap();
    assert!(
        load()
            .bake_error()
            .unwrap()
            .to_string()
            .contains("street.bake: it is damaged")
    );

    std::fs::write(path("street.bake"), "a recipe").unwrap();
    assert!(maquette_scene::save(&document, &path("street.level")).is_err());
    assert_eq!(std::fs::read(path("street.bake")).unwrap(), b"a recipe");
}

#[test]
fn a_lamps_bounced_light_is_baked_again_beyond_its_reach() {
    let lit_by = |strength| {
        let far_wall = sheet([4.0, -2.0, 0.0], Vec3::Z * 3.0, Vec3::Y * 4.0);
        scene(
            [ground(6.0), far_wall],
            &[Lamp {
                strength,
                ..lamp([0.0, 0.0, 1.0], 3.0)
            }],
        )
    };
    let (earlier, scene) = (baked(&lit_by(1.0)), lit_by(2.0));
    let again = bake_with(
        &scene,
        Options {
            earlier: Some(&earlier),
            ..Options::new(Quality::Final)
        },
    );
    let on_wall = |bake| light_seen(&scene, bake, vec3(3.0, 0.0, 2.0), Vec3::X).y;
    assert!(on_wall(&earlier) > 0.0);
    assert_within(on_wall(&again), 2.0 * on_wall(&earlier), 0.02);
}

#[test]
fn a_spot_of_light_as_small_as_two_texels_comes_and_goes_with_its_lamp() {
    let lit_from = |x| {
        let roof = [
            block([-6.0, -6.0, 0.1], [-0.12, 6.0, 0.2]),
            block([0.12, -6.0, 0.1], [6.0, 6.0, 0.2]),
            block([-0.12, -6.0, 0.1], [0.12, -0.12, 0.2]),
            block([-0.12, 0.12, 0.1], [0.12, 6.0, 0.2]),
        ];
        let black = roof.map(|part| Part {
            color: Color::BLACK,
            ..part
        });
        Scene {
            density: 8.0,
            ..scene(
                black.into_iter().chain([ground(5.0)]),
                &[lamp([x, 0.0, 1.0], 9.0)],
            )
        }
    };
    let scenes = [lit_from(4.0), lit_from(0.0)];
    let bakes = scenes
        .each_ref()
        .map(|scene| bake_with(scene, Options::new(Quality::Draft)));
    let afresh = [0, 1].map(|index| floor_light(&scenes[index], &bakes[index], 0.0, 0.0));
    assert!(afresh[0] == 0.0 && afresh[1] > 0.1, "{afresh:?}");
    for (from, to) in [(0, 1), (1, 0)] {
        let again = bake_with(
            &scenes[to],
            Options {
                earlier: Some(&bakes[from]),
                ..Options::new(Quality::Draft)
            },
        );
        assert!((floor_light(&scenes[to], &again, 0.0, 0.0) - afresh[to]).abs() < 0.01);
    }
}
