use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2, vec2, vec3};
use maquette_geom::{Ray, Rect, TriMesh};

use crate::{Footing, *};

const BRUSH: Brush = Brush {
    radius: 8.0,
    strength: 1.0,
    falloff: 0.5,
};

fn flat(size: IVec2, layers: usize) -> HeightField {
    let layers = Vec::from_iter((0..layers as u32).map(|surface| Layer {
        surface,
        rule: None,
    }));
    let relief = Relief::flat(size, layers.len());
    HeightField::new(
        Setup {
            spacing: 1.0,
            span: Setup::USUAL_SPAN,
            is_imported: false,
            layers,
            splines: Vec::new(),
            water: None,
        },
        relief,
    )
    .unwrap()
}

fn generated(size: IVec2, layers: usize, landform: Landform, seed: u32) -> HeightField {
    let mut field = flat(size, layers);
    field
        .generate(
            Recipe {
                landform,
                seed,
                height: 30.0,
            },
            |_| Ok::<_, ()>(()),
        )
        .unwrap();
    field
}

fn road(kind: SplineKind, y: f32) -> Spline {
    Spline {
        kind,
        points: vec![
            vec3(-60.0, y, 5.0),
            vec3(0.0, y, 5.0),
            vec3(60.0, y + 9.0, 5.0),
        ],
        width: 6.0,
        verge: 4.0,
        layer: Some(1),
    }
}

fn roughness(field: &HeightField) -> f32 {
    let near = field.area_under(Rect::centred(Vec2::ZERO, Vec2::splat(6.0)));
    near.places()
        .map(|at| {
            (field.height(at - IVec2::X) + field.height(at + IVec2::X) - 2.0 * field.height(at))
                .abs()
        })
        .sum()
}

/// Asserts that some meshes cover a terrain once, and that only its rim has edges with one triangle.
fn assert_covers<'a>(field: &HeightField, meshes: impl Iterator<Item = &'a TriMesh>) {
    let (mut edges, mut area) = (BTreeMap::new(), 0.0);
    for [a, b, c] in
        meshes.flat_map(|mesh| (0..mesh.triangles().len() as u32).map(|index| mesh.corners(index)))
    {
        let own = f64::from((b - a).cross(c - a).z) / 2.0;
        assert!(own >= 0.0, "{a} {b} {c} faces down");
        area += own;
        for ends in [[a, b], [b, c], [c, a]] {
            let [from, to] = ends.map(|end| (end + 0.0).to_array().map(f32::to_bits));
            *edges.entry([from.min(to), from.max(to)]).or_insert(0) +=
                if from < to { 1 } else { -1 };
        }
    }
    assert!(
        (area / f64::from(field.extent().element_product()) - 1.0).abs() < 1e-4,
        "{area}"
    );
    for (ends, _) in edges.into_iter().filter(|&(_, balance)| balance != 0) {
        let [from, to] = ends.map(|end| Vec3::from_array(end.map(f32::from_bits)).xy());
        assert!(
            from.midpoint(to).abs().cmpeq(field.extent() / 2.0).any(),
            "a crack from {from} to {to}"
        );
    }
}

#[test]
fn a_dab_copies_only_the_chunks_under_it() {
    let before = flat(IVec2::splat(4097), 2);
    let mut after = before.clone();
    after.dab(Effect::Raise, BRUSH, vec2(30.0, 30.0));
    let changes = FieldChanges::between(&before, &after).unwrap();
    assert_eq!(changes.chunk_count(), 1);
    assert!(after.bytes_beyond(Some(&before)) < 64_000);
    assert!(after.difference(&before).places().count() < 18 * 18);

    let mut copy = before.clone();
    changes.apply(&mut copy).unwrap();
    assert_eq!((&copy, copy.bounds()), (&after, after.bounds()));
    assert!(changes.apply(&mut flat(IVec2::splat(65), 2)).is_err());
}

#[test]
fn each_brush_does_what_it_is_named_for() {
    let start = generated(IVec2::splat(129), 2, Landform::Mountains, 1);
    let after = |start: &HeightField, effect| {
        let mut field = start.clone();
        (0..5).for_each(|dab| field.dab(effect, BRUSH, Vec2::X * 0.01 * dab as f32));
        assert_eq!(
            field.height_at(vec2(9.0, 0.0)),
            start.height_at(vec2(9.0, 0.0)),
            "{effect:?} reaches too far"
        );
        field
    };
    let middle = |field: &HeightField| field.height_at(Vec2::ZERO).unwrap();
    assert!(middle(&after(&start, Effect::Raise)) > middle(&start) + 2.0);
    assert!(middle(&after(&start, Effect::Lower)) < middle(&start) - 2.0);
    assert!((middle(&after(&start, Effect::Flatten(3.0))) - 3.0).abs() < 0.002);
    let bumpy = after(&start, Effect::Noise);
    assert!(roughness(&bumpy) > 1.5 * roughness(&start));
    assert!(roughness(&after(&bumpy, Effect::Smooth)) < 0.3 * roughness(&bumpy));

    let mut cone = flat(IVec2::splat(65), 2);
    (0..20).for_each(|_| {
        cone.dab(
            Effect::Raise,
            Brush {
                falloff: 1.0,
                ..BRUSH
            },
            Vec2::ZERO,
        )
    });
    let flank = |field: &HeightField| {
        field
            .area_under(Rect::centred(Vec2::ZERO, Vec2::splat(5.0)))
            .places()
            .map(|at| field.height(at))
            .sum::<f32>()
    };
    assert!(flank(&after(&cone, Effect::Erode)) < flank(&cone) - 1.0);

    let down = Ray {
        origin: Vec3::Z * 100.0,
        direction: Vec3::NEG_Z,
    };
    let holed = after(&start, Effect::Hole);
    assert_eq!(holed.hit(down), None);
    assert!(holed.hit_through_holes(down).is_some());
    assert_eq!(after(&holed, Effect::Mend), start);

    let painted = after(&start, Effect::Paint(1));
    assert_eq!(painted.weights(IVec2::splat(64), Vec3::Z)[..2], [0.0, 1.0]);
    assert_eq!(
        after(&painted, Effect::Unpaint).weights(IVec2::splat(64), Vec3::Z)[..2],
        [1.0, 0.0]
    );
}

#[test]
fn a_ramp_is_an_even_slope() {
    let mut field = generated(IVec2::splat(129), 1, Landform::Hills, 2);
    field.ramp(BRUSH, [vec3(-20.0, 0.0, 0.0), vec3(20.0, 0.0, 8.0)]);
    for x in -20..=20 {
        assert!(
            (field.height_at(vec2(x as f32, 2.0)).unwrap() - (x + 20) as f32 * 0.2).abs() < 0.002
        );
    }
}

#[test]
fn a_rule_follows_the_ground_and_paint_overrides_it() {
    let mut field = flat(IVec2::splat(65), 3);
    field
        .set_up(|setup| {
            setup.layers[1].rule = Some(Rule {
                slope: [40.0, 90.0],
                ..Rule::EVERYWHERE
            })
        })
        .unwrap();
    let surface =
        |field: &HeightField| field.facets(Rect::centred(vec2(5.5, 0.5), Vec2::ZERO))[0].footing;
    assert_eq!(surface(&field), Footing::Dry(0));
    (0..20).for_each(|_| field.dab(Effect::Raise, BRUSH, Vec2::ZERO));
    assert_eq!(surface(&field), Footing::Dry(1));
    field.dab(Effect::Paint(2), BRUSH, vec2(5.0, 0.0));
    assert_eq!(surface(&field), Footing::Dry(2));
}

#[test]
fn a_road_shapes_the_ground_only_while_it_is_there() {
    let start = generated(IVec2::splat(200), 2, Landform::Hills, 3);
    let mut field = start.clone();
    field
        .set_up(|setup| setup.splines.push(road(SplineKind::Road, 0.0)))
        .unwrap();
    field.dab(Effect::Raise, BRUSH, vec2(-50.0, 0.0));
    assert!((field.height_at(vec2(-50.0, 1.0)).unwrap() - 5.0).abs() < 0.002);
    assert_eq!(
        field.facets(Rect::centred(vec2(-50.0, 0.0), Vec2::ZERO))[0].footing,
        Footing::Dry(1)
    );

    field
        .set_up(|setup| setup.splines[0] = road(SplineKind::River { depth: 2.0 }, 70.0))
        .unwrap();
    assert!(
        field.facets(Rect::centred(vec2(-50.0, 70.0), Vec2::ZERO))[0].footing == Footing::Depths
    );
    assert!(
        field
            .water()
            .unwrap()
            .hit(Ray {
                origin: vec3(-50.0, 70.0, 9.0),
                direction: Vec3::NEG_Z
            })
            .is_some()
    );
    let afresh = HeightField::new(field.setup().clone(), field.sculpted().clone()).unwrap();
    assert!(field.difference(&afresh).is_empty());
    assert_eq!(field.bounds(), afresh.bounds());

    field.set_up(|setup| setup.splines.clear()).unwrap();
    assert!(field.shaped() == field.sculpted() && field.water().is_none());
}

#[test]
fn a_seed_always_gives_the_same_land() {
    for (landform, _) in Landform::ALL {
        let [first, again, other] =
            [1, 1, 2].map(|seed| generated(IVec2::splat(65), 1, landform, seed));
        assert!(first == again && first != other);
        assert!(
            (10.0..45.0).contains(&first.bounds().size().z),
            "{landform:?}: {}",
            first.bounds().size()
        );
    }
}

#[test]
fn patches_of_any_detail_leave_no_crack() {
    let mut random = fastrand::Rng::with_seed(5);
    for size in [
        ivec2(257, 257),
        ivec2(300, 141),
        ivec2(2, 2),
        ivec2(34, 200),
    ] {
        let field = generated(size, 1, Landform::Mountains, 4);
        for _ in 0..6 {
            let eye = ((vec2(random.f32(), random.f32()) - 0.5) * field.extent()).extend(20.0);
            let coarseness = random.f32() * random.f32();
            let patches = field.patches(|bounds| Some(bounds.distance_to(eye) * coarseness));
            let parts = Vec::from_iter(patches.into_iter().flat_map(|patch| field.parts_of(patch)));
            assert_covers(&field, parts.iter().map(|part| &part.mesh));
        }
    }
}

#[test]
fn all_sixteen_layers_show_in_one_patch_and_in_a_tile() {
    let mut field = flat(IVec2::splat(33), MOST_LAYERS);
    let centre = |layer: usize| vec2((layer % 4) as f32, (layer / 4) as f32) * 8.0 - 12.0;
    (0..MOST_LAYERS).for_each(|layer| {
        field.dab(
            Effect::Paint(layer),
            Brush {
                radius: 5.5,
                ..BRUSH
            },
            centre(layer),
        )
    });
    let parts = field.parts_of(field.patches(|_| Some(0.0))[0]);
    let tile = field.tile(IVec2::ZERO, 1, 32);
    assert_covers(&field, parts.iter().map(|part| &part.mesh));
    assert_covers(&field, tile.iter().map(|(_, mesh)| mesh));
    for layer in 0..MOST_LAYERS {
        let down = Ray {
            origin: (centre(layer) + vec2(0.2, 0.1)).extend(1.0),
            direction: Vec3::NEG_Z,
        };
        assert!(
            parts
                .iter()
                .find(|part| part.mesh.hit(down).is_some())
                .unwrap()
                .layers
                .contains(&layer)
        );
        assert_eq!(
            tile.iter()
                .find(|(_, mesh)| mesh.hit(down).is_some())
                .unwrap()
                .0,
            layer
        );
    }
}

#[test]
fn a_texture_is_not_stretched_on_a_cliff() {
    let mut field = flat(IVec2::splat(65), 1);
    (0..40).for_each(|_| {
        field.dab(
            Effect::Raise,
            Brush {
                radius: 20.0,
                ..BRUSH
            },
            Vec2::ZERO,
        )
    });
    let (_, mesh) = &field.tile(IVec2::ZERO, 1, 64)[0];
    let mut shares = Vec::from_iter(mesh.triangles().iter().map(|corners| {
        let ([a, b, c], [p, q, r]) = (
            corners.map(|at| mesh.positions()[at as usize]),
            corners.map(|at| mesh.uvs()[at as usize]),
        );
        (q - p).perp_dot(r - p).abs() / (b - a).cross(c - a).length()
    }));
    shares.sort_by(f32::total_cmp);
    assert!(field.normal(ivec2(47, 32), 1).z < 0.15);
    assert!(
        shares[shares.len() / 50] > 0.5,
        "{}",
        shares[shares.len() / 50]
    );
}

#[test]
fn a_ray_meets_what_the_whole_mesh_would_give() {
    let (field, mut random) = (
        generated(ivec2(90, 70), 1, Landform::Mountains, 6),
        fastrand::Rng::with_seed(7),
    );
    let mesh = field.tile(IVec2::ZERO, 1, 128).remove(0).1.one_sided();
    let mut anywhere = |height| ((vec2(random.f32(), random.f32()) - 0.5) * 150.0).extend(height);
    let mut hits = 0;
    for _ in 0..500 {
        let origin = anywhere(45.0);
        let ray = Ray {
            origin,
            direction: (anywhere(0.0) * 0.6 - origin).normalize(),
        };
        match (field.hit(ray), mesh.hit(ray)) {
            (Some((_, own)), Some(its)) => {
                assert!((own - its).abs() < 0.05, "{ray:?}: {own} and {its}");
                assert!((field.height_at(ray.at(its).xy()).unwrap() - ray.at(its).z).abs() < 0.01);
                hits += 1;
            }
            (own, its) => assert_eq!(own.map(|it| it.1), its, "{ray:?}"),
        }
    }
    assert!(hits > 300);
}

#[test]
fn more_samples_keep_the_land_and_its_paint() {
    let mut coarse = generated(ivec2(65, 33), 2, Landform::Hills, 8);
    coarse.dab(Effect::Paint(1), BRUSH, Vec2::ZERO);
    let fine = coarse.resampled(256).unwrap();
    assert_eq!(
        (fine.area().end, fine.extent()),
        (ivec2(257, 129), coarse.extent())
    );
    assert_eq!(fine.weights(ivec2(128, 64), Vec3::Z)[1], 1.0);
    assert!(fine.resampled(64).unwrap() == coarse);
    assert!(coarse.resampled(10_000).is_err());
}

#[test]
fn still_water_lies_only_where_the_ground_is_low_and_follows_digging() {
    let mut field = flat(IVec2::splat(200), 1);
    field.set_up(|setup| setup.water = Some(-0.2)).unwrap();
    assert!(field.water().is_none());
    field.dab(Effect::Lower, BRUSH, vec2(28.0, 0.0));
    let is_wet = |x| {
        field
            .water()
            .unwrap()
            .hit(Ray {
                origin: vec3(x, 0.3, 9.0),
                direction: Vec3::NEG_Z,
            })
            .is_some()
    };
    assert_eq!(
        [23.2, 28.2, 33.2, 60.0].map(is_wet),
        [true, true, true, false]
    );
}

/// Level ground with a straight road or river across it, at a slant to the cells.
fn crossed(kind: SplineKind, height: f32) -> HeightField {
    let mut field = flat(IVec2::splat(65), 2);
    let spline = Spline {
        kind,
        points: vec![vec3(-30.0, -12.0, height), vec3(30.0, 12.0, height)],
        width: 8.0,
        verge: 6.0,
        layer: Some(1),
    };
    field.set_up(|setup| setup.splines.push(spline)).unwrap();
    field
}

/// A place beside the line of [`crossed`].
fn beside(along: f32, across: f32) -> Vec2 {
    vec2(30.0, 12.0).normalize().rotate(vec2(along, across))
}

#[test]
fn the_side_of_a_road_runs_straight_across_the_cells() {
    let facets =
        crossed(SplineKind::Road, 0.0).facets(Rect::centred(Vec2::ZERO, Vec2::splat(30.0)));
    for facet in facets {
        for across in facet
            .corners
            .map(|at| at.truncate().dot(beside(0.0, 1.0)).abs())
        {
            assert!(
                if facet.footing == Footing::Dry(1) {
                    across < 4.15
                } else {
                    across > 3.85
                },
                "{facet:?}"
            );
        }
    }
}

#[test]
fn a_rivers_waterline_is_straight() {
    let field = crossed(SplineKind::River { depth: 1.2 }, -0.4);
    let waterline = |along: f32| {
        let mut outwards = (0..600).map(|centimetres| centimetres as f32 / 100.0);
        outwards
            .find(|&across| field.height_at(beside(along, across)).unwrap() > -0.4)
            .unwrap()
    };
    let widths = Vec::from_iter((-100..100).map(|step| waterline(step as f32 / 10.0)));
    let [least, most] =
        [f32::min, f32::max].map(|pick| widths.iter().copied().reduce(pick).unwrap());
    assert!(most - least < 0.1 && most < 4.0, "{least} to {most}");
}

#[test]
fn water_has_one_surface_where_a_river_meets_a_lake_or_another_river() {
    let mut field = crossed(SplineKind::River { depth: 1.2 }, -0.2);
    let tributary = Spline {
        points: vec![vec3(-10.0, 25.0, -0.1), vec3(-10.0, -4.0, -0.2)],
        ..field.setup().splines[0].clone()
    };
    field
        .set_up(|setup| (setup.water, _) = (Some(-0.5), setup.splines.push(tributary)))
        .unwrap();
    (0..8).for_each(|_| field.dab(Effect::Lower, BRUSH, beside(20.0, 0.0)));

    let water = field.water().unwrap();
    let surfaces = |at: Vec2| {
        let ray = Ray {
            origin: at.extend(1.0),
            direction: Vec3::NEG_Z,
        };
        let hits = (0..water.triangles().len() as u32)
            .filter_map(|triangle| ray.hit_triangle(water.corners(triangle)));
        Vec::from_iter(hits.map(|distance| 1.0 - distance))
    };
    for along in -25..25 {
        let heights = surfaces(beside(along as f32 + 0.137, 0.713));
        assert_eq!(heights.len(), 1, "{heights:?} at {along}");
    }
    assert!((surfaces(beside(20.1, 0.7))[0] + 0.5).abs() < 1e-4);
    assert!((surfaces(beside(-20.1, 0.7))[0] + 0.2).abs() < 1e-4);
}
