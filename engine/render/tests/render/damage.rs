//! A damaged redraw equals a full one, whatever came before.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine2, Affine3A, Quat, Vec2, Vec3, vec2};
use maquette_draw::{Body, Clipped, Item, Motion, Primitive, RenderScene};
use maquette_geom::{
    Bitmap, Camera, Color, FillRule, Ink, Path, PathGeometry, Pattern, Pen, Ramp, Rect, Solid, Stop,
};

use crate::canvas::{Canvas, GRID, RED, chequers, hexagon, path_at, renderer, solid};

/// The backdrop, a panel under a view and the two views stay as they are.
const FIXED_PRIMITIVES: usize = 4;

#[test]
fn random_changes_leave_the_picture_of_a_full_redraw() {
    let mut full = renderer();
    for seed in 0..3 {
        let mut random = Random(Rng::with_seed(seed));
        let mut canvas = Canvas::new(640, 360);
        canvas.grid = Some(GRID);
        canvas.add(Primitive::rect(canvas.rect(), Color::rgb(0x1B1F29)));
        let panel = Rect::new(vec2(10.0, 10.0), vec2(300.0, 200.0));
        canvas.add(Primitive::rounded(panel, 9.0, Color([90, 20, 20, 128])));
        canvas.add_view(
            Rect::new(vec2(60.0, 30.0), vec2(301.0, 300.0)),
            Camera::PLAN,
        );
        let right = Rect::new(vec2(370.0, 20.0), vec2(260.0, 311.0));
        canvas.add_view(right, Camera::THREE_QUARTER);
        let mut other_tab = RenderScene::default();
        let mut damaged = renderer();
        for _ in 0..80 {
            random.change(&mut canvas, &mut other_tab);
        }
        for step in 0..40 {
            for _ in 0..random.0.usize(1..4) {
                canvas.motion = [Motion::Still, Motion::Moving][random.0.usize(..2)];
                random.change(&mut canvas, &mut other_tab);
                canvas.render(&mut damaged);
            }
            canvas.motion = Motion::Still;
            let actual = canvas.picture(&mut damaged);
            full.invalidate();
            let expected = canvas.picture(&mut full);
            let differences = differences(&actual, &expected);
            assert!(
                differences.is_empty(),
                "seed {seed}, step {step}: {} pixels differ, within {:?}",
                differences.len(),
                Rect::from_points(differences),
            );
        }
    }
}

#[test]
fn a_crowd_gets_its_strokes_back_when_it_comes_to_rest() {
    let mut canvas = Canvas::viewing(Camera::PLAN);
    let geometry = hexagon(0.01);
    let item = |slot: u32| {
        let at = vec2((slot % 110) as f32, (slot / 110) as f32) * 0.025 - 1.3;
        (
            slot,
            Some(path_at(at.extend(0.0), Arc::clone(&geometry), RED, 0)),
        )
    };
    canvas.render_scene.update((0..110 * 110).map(item));
    let expected = canvas.picture(&mut renderer());

    let mut renderer = renderer();
    canvas.motion = Motion::Moving;
    canvas.render(&mut renderer);
    canvas.motion = Motion::Still;
    assert_eq!(differences(&canvas.picture(&mut renderer), &expected), []);
}

#[test]
fn a_zoomed_crowd_is_stretched_whole_and_drawn_again_at_rest() {
    let mut canvas = Canvas::viewing(Camera::PLAN);
    let geometry = hexagon(0.2);
    let item = |slot: u32| {
        let at = vec2((slot % 60) as f32, (slot / 60) as f32) * 0.1 - 3.0;
        let color = if at.x < 0.7 { RED } else { Color::WHITE };
        (
            slot,
            Some(path_at(
                at.extend(0.0),
                Arc::clone(&geometry),
                color,
                slot.into(),
            )),
        )
    };
    canvas.render_scene.update((0..60 * 60).map(item));
    let (mut hurried, mut full) = (renderer(), renderer());
    canvas.render(&mut hurried);
    canvas.motion = Motion::Moving;
    for factor in [1.1, 1.1, 0.7] {
        canvas.views[0].1.zoom(Vec3::X, factor);
        let drawn = canvas.render(&mut hurried).scene_pixels;
        assert!(
            drawn < 400 * 300 / 2 && (drawn > 0) == (factor < 1.0),
            "{drawn} pixels at {factor}"
        );
        let (stretched, expected) = (hurried.read_pixels().unwrap(), canvas.picture(&mut full));
        full.invalidate();
        let blue = |picture: &Bitmap| {
            picture
                .rgba()
                .chunks(4)
                .map(|pixel| f32::from(pixel[2]))
                .sum::<f32>()
        };
        assert!((blue(&stretched) / blue(&expected) - 1.0).abs() < 0.05);
    }
    canvas.motion = Motion::Still;
    assert_eq!(
        differences(&canvas.picture(&mut hurried), &canvas.picture(&mut full)),
        []
    );
}

pub fn differences(a: &Bitmap, b: &Bitmap) -> Vec<Vec2> {
    let width = a.size().x;
    let pairs = a.rgba().chunks(4).zip(b.rgba().chunks(4));
    ((0..).zip(pairs).filter(|(_, (a, b))| a != b))
        .map(|(index, _)| vec2((index % width) as f32, (index / width) as f32))
        .collect()
}

struct Random(Rng);

impl Random {
    fn change(&mut self, canvas: &mut Canvas, other_tab: &mut RenderScene) {
        let slot = self.0.u32(..24);
        match self.0.u32(..40) {
            0..14 => {
                let clipped = Clipped {
                    clip: match self.0.bool() {
                        true => canvas.rect(),
                        false => self.rect().expanded(60.0).rounded_out(),
                    },
                    primitive: self.primitive(canvas),
                };
                canvas.damage.add(clipped.bounds());
                let index = self.0.usize(FIXED_PRIMITIVES..=canvas.list.len());
                canvas.list.insert(index, clipped);
            }
            14..23 if canvas.list.len() > FIXED_PRIMITIVES + 12 => {
                let index = self.0.usize(FIXED_PRIMITIVES..canvas.list.len());
                canvas.damage.add(canvas.list.remove(index).bounds());
            }
            30..33 if let Some(mut item) = canvas.render_scene.item(slot).cloned() => {
                if let Body::Path { pattern, .. } = &mut item.body {
                    *pattern = self.pattern();
                }
                canvas.put(slot, item);
            }
            14..33 => canvas.put(slot, self.item()),
            33..35 => canvas.render_scene.update([(slot, None)]),
            35..37 => canvas.pan(self.point(60.0).round() - 30.0),
            37 => canvas.views[0].1.zoom(Vec3::ZERO, 0.5 + self.0.f32() * 1.3),
            38 => canvas.views[1].1.orbit(Vec3::ZERO, self.0.f32(), 0.0),
            _ => std::mem::swap(&mut canvas.render_scene, other_tab),
        }
    }

    fn primitive(&mut self, canvas: &Canvas) -> Primitive {
        let (rect, color) = (self.rect(), self.color());
        let radius = [0.0, 4.0, 200.0][self.0.usize(..3)];
        match self.0.u32(..10) {
            0 => Primitive::rect(rect.rounded_out(), color),
            1 | 2 => Primitive::Quad {
                rect,
                radius,
                fill: color,
                border_width: self.0.f32() * 3.0,
                border: self.color(),
            },
            3 => Primitive::Gradient {
                rect,
                vertical: self.0.bool(),
                from: color,
                to: self.color(),
            },
            4 => Primitive::Shadow {
                rect,
                radius,
                blur: 12.0,
                color: color.faded(0.4),
            },
            5 => Primitive::Line {
                from: self.point(700.0),
                to: self.point(300.0),
                width: 0.5 + self.0.f32() * 4.0,
                color,
            },
            6 => Primitive::Polygon {
                corners: (0..5).map(|_| rect.min + self.point(90.0)).collect(),
                color,
            },
            7 => Primitive::Image {
                rect,
                bitmap: chequers(),
            },
            _ => canvas.text(rect.min, "Ångström jig\nÉquipe", color),
        }
    }

    fn item(&mut self) -> Item {
        let at = (self.point(3.0) - 1.5).extend([0.0, 0.0, 0.3][self.0.usize(..3)]);
        let turn = Quat::from_rotation_z(self.0.f32() * 6.0);
        let size = self.point(0.8) + 0.05;
        let geometry = match self.0.u32(..3) {
            0 => hexagon(size.x),
            1 => Arc::new(PathGeometry {
                path: Path::ellipse(size),
                fill: Some(FillRule::NonZero),
                stroke: Some(Pen::round(self.0.f32() * 0.02)),
            }),
            _ => {
                let kind = Solid::ALL[self.0.usize(..Solid::ALL.len())];
                let placed = Affine3A::from_scale_rotation_translation(size.extend(0.6), turn, at);
                let mut item = solid(kind, placed, self.color());
                if let Body::Mesh { texture, .. } = &mut item.body {
                    *texture = self.0.bool().then(|| chequers().into());
                }
                return item;
            }
        };
        Item {
            body: Body::Path {
                pattern: self.pattern(),
                geometry,
                fill: self.color(),
                stroke: self.color(),
            },
            world_from_local: Affine3A::from_scale_rotation_translation(
                Vec3::ONE.with_x([1.0, -1.0][self.0.usize(..2)]),
                turn,
                at,
            ),
            rank: self.0.u64(..8),
        }
    }

    fn pattern(&mut self) -> Option<Arc<Pattern>> {
        let stops = (0..self.0.u32(2..40)).map(|_| Stop {
            offset: f32::from(self.0.u8(..=8)) / 8.0,
            color: self.color(),
        });
        let ramp = Ramp::new(stops).unwrap();
        let ink = match self.0.u32(..6) {
            0 => Ink::Linear(ramp),
            1 => Ink::Radial(ramp),
            2 => Ink::Picture(chequers()),
            _ => return None,
        };
        let pattern_from_local =
            Affine2::from_scale_angle_translation(self.point(4.0), self.0.f32(), self.point(0.5));
        Some(Arc::new(Pattern {
            ink,
            pattern_from_local,
        }))
    }

    fn point(&mut self, within: f32) -> Vec2 {
        vec2(self.0.f32(), self.0.f32()) * within
    }

    fn rect(&mut self) -> Rect {
        let corner = self.point(1.0) * vec2(660.0, 380.0) - 40.0;
        Rect::new(corner, self.point(180.0))
    }

    fn color(&mut self) -> Color {
        Color::rgb(self.0.u32(..1 << 24)).faded([1.0, 1.0, 0.5][self.0.usize(..3)])
    }
}
