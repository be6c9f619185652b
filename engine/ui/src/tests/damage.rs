use maquette_draw::{Clipped, Primitive};
use maquette_geom::Color;

use super::{screen::VIEW, *};

/// A xorshift generator.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 16) as usize % limit
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}

fn act_at_random(app: &mut Harness<screen::Screen>, random: &mut Random) {
    use Key::*;
    match random.below(20) {
        0..5 => {
            let rect = random.pick(&app.tree.widgets()).rect;
            app.move_to(
                rect.min
                    + rect.size() * vec2(random.below(100) as f32, random.below(100) as f32)
                        / 100.0,
            );
        }
        5..8 => {
            app.click_here(random.pick(&[Button::Left, Button::Left, Button::Left, Button::Right]))
        }
        8 | 9 => {
            let event = random.pick(&[Event::ButtonPressed, Event::ButtonReleased]);
            app.send(event(random.pick(&[
                Button::Left,
                Button::Left,
                Button::Middle,
            ])));
        }
        10..14 => {
            let keys = [
                Tab,
                Enter,
                Escape,
                Escape,
                Space,
                Up,
                Down,
                Left,
                Right,
                End,
                Backspace,
                Menu,
                Function(10),
                Char('z'),
                Char('é'),
                Char('7'),
            ];
            app.chord(
                random.pick(&[Modifiers::default(), Modifiers::default(), CTRL, SHIFT]),
                random.pick(&keys),
            );
        }
        14 => {
            app.send(Event::Scrolled(Scroll::Notches(vec2(
                0.0,
                random.pick(&[-9.0, -0.4, 3.0]),
            ))));
        }
        15 => app.wait(random.pick(&[16, 600, 5000])),
        16 => {
            let text = random
                .pick(&["", "שלום abc", "a\u{2029}ب\r\n", "e\u{301}👩‍👩‍👧", "1/0"])
                .to_owned();
            app.send(random.pick(&[
                Event::Pasted(text.clone()),
                Event::ImePreedit {
                    text,
                    cursor: Some((1, 1)),
                },
                Event::FocusChanged(false),
                Event::PointerLeft,
            ]));
        }
        17 => {
            let at = app.tree.canvas_rect(VIEW).unwrap().min;
            let squares: Vec<_> = (0..random.below(12))
                .map(|_| Rect::new(at + 9.0 * random.below(6) as f32, Vec2::splat(20.0)))
                .map(|rect| Primitive::rect(rect, Color::WHITE))
                .collect();
            app.tree.set_canvas(VIEW, &squares);
            app.settle();
        }
        18 => {
            let (a, b) = (random.below(20), random.below(20));
            app.change(|screen| screen.rows.swap(a, b));
        }
        _ if random.below(4) == 0 => {
            app.resize(
                random.pick(&[uvec2(1000, 700), uvec2(1400, 500), uvec2(90, 60)]),
                random.pick(&[0.75, 1.0, 1.5, 2.0]),
            );
        }
        _ => {
            app.tree
                .toast(Severity::Error, format!("Trouble {}", random.below(9)));
            app.settle();
        }
    }
}

/// The slow twin of the damage: what is drawn on one pixel, in order.
fn touching(list: &[Clipped], pixel: Vec2) -> Vec<&Primitive> {
    list.iter()
        .filter(|item| item.bounds().contains(pixel))
        .map(|item| &item.primitive)
        .collect()
}

#[test]
fn every_undamaged_pixel_is_drawn_as_it_was_before() {
    for seed in 1..=6_u64 {
        let mut random = Random(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let mut app = open_screen();
        for step in 0..250 {
            let before = app.tree.display_list().to_vec();
            app.tree.clear_damage();
            act_at_random(&mut app, &mut random);

            let after = app.tree.display_list();
            let common = before.iter().zip(after).take_while(|(a, b)| a == b).count();
            let suspects = before[common..]
                .iter()
                .chain(&after[common..])
                .map(Clipped::bounds);
            for pixel in suspects
                .flat_map(|bounds| [bounds.min, bounds.centre(), bounds.max - 1.0])
                .step_by(4)
            {
                if !app
                    .tree
                    .damage()
                    .rects()
                    .iter()
                    .any(|rect| rect.contains(pixel))
                {
                    assert_eq!(
                        touching(&before, pixel),
                        touching(after, pixel),
                        "seed {seed}, step {step}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_hover_damages_only_the_button() {
    let mut app = open_screen();
    app.tree.clear_damage();
    app.hover("Ask");
    assert_eq!(app.tree.damage().rects(), [app.rect("Ask")]);
}

#[test]
fn a_build_that_changes_nothing_damages_nothing_and_asks_for_nothing() {
    let mut app = open_screen();
    app.tree.clear_damage();
    app.wait(1000);
    assert_eq!(app.tree.take_effects(), Effects::default());
}

#[test]
fn a_canvas_damages_only_the_primitives_that_differ() {
    let mut app = open_screen();
    let at = app.tree.canvas_rect(VIEW).unwrap().min + 60.0;
    let square = |index: usize| Rect::new(at + 3.0 * index as f32, Vec2::splat(2.0));
    let mut squares: Vec<_> = (0..50)
        .map(|index| Primitive::rect(square(index), Color::WHITE))
        .collect();
    app.tree.set_canvas(VIEW, &squares);
    app.tree.paint();
    app.tree.clear_damage();

    squares.drain(20..30);
    app.tree.set_canvas(VIEW, &squares);
    assert!(!app.tree.wants_build());
    app.tree.paint();

    let removed = square(20).union(square(29));
    assert!(!app.tree.damage().is_empty());
    assert!(
        app.tree
            .damage()
            .rects()
            .iter()
            .all(|rect| rect.union(removed) == removed)
    );
}

#[test]
fn swapping_two_overlapping_boxes_damages_where_they_meet() {
    let mut app = Harness::new([Color::WHITE, Color::BLACK], |ui, colors| {
        ui.group("stack", Style::stack(), |ui| {
            for &color in colors.iter() {
                ui.group(color, Style::row().square(10.0).background(color), |_| {});
            }
        });
    });
    app.tree.clear_damage();
    app.change(|colors| colors.reverse());
    assert_eq!(
        app.tree.damage().rects(),
        [Rect::new(Vec2::ZERO, Vec2::splat(10.0))]
    );
}
