//! Tests that play the user: they send events, and find widgets by their labels.

mod damage;
mod fields;
mod layout;
mod lists;
mod overlays;
mod screen;
mod text_buffers;
mod themes;

use std::time::Duration;

use glam::{UVec2, Vec2, uvec2, vec2};
use maquette_geom::Rect;

use crate::*;

/// A tree, and the state and function that declare its widgets.
struct Harness<S> {
    tree: Tree,
    state: S,
    declare: fn(&mut Ui, &mut S),
    now: Duration,
}

impl<S> Harness<S> {
    fn new(state: S, declare: fn(&mut Ui, &mut S)) -> Self {
        let mut harness = Self {
            tree: Tree::new(Theme::default()),
            state,
            declare,
            now: Duration::ZERO,
        };
        harness.resize(uvec2(1000, 700), 1.0);
        harness
    }

    fn send(&mut self, event: Event) -> Routed {
        let routed = self.tree.handle(self.now, &event);
        self.settle();
        routed
    }

    /// Builds only as the tree asks, so a missing request fails the test that depends on it.
    fn settle(&mut self) {
        for builds in 0.. {
            if !self.tree.wants_build() {
                break;
            }
            assert!(builds < 12, "the tree never settles");
            self.tree
                .build(self.now, |ui| (self.declare)(ui, &mut self.state));
        }
        self.tree.paint();
    }

    fn resize(&mut self, size: UVec2, scale: f32) {
        self.send(Event::Resized { size, scale });
    }

    fn wait(&mut self, milliseconds: u64) {
        self.now += Duration::from_millis(milliseconds);
        self.send(Event::Woken);
    }

    fn change(&mut self, change: impl FnOnce(&mut S)) {
        change(&mut self.state);
        self.wait(0);
    }

    #[track_caller]
    fn widget(&self, label: &str) -> WidgetInfo {
        self.tree
            .find(label)
            .unwrap_or_else(|| panic!("nothing is labelled {label:?}"))
    }

    #[track_caller]
    fn rect(&self, label: &str) -> Rect {
        self.widget(label).rect
    }

    fn shows(&self, label: &str) -> bool {
        self.tree.find(label).is_some()
    }

    fn with_role(&self, role: Role) -> Vec<WidgetInfo> {
        self.tree
            .widgets()
            .into_iter()
            .filter(|widget| widget.role == role)
            .collect()
    }

    fn focused(&self) -> String {
        let focused = self
            .tree
            .widgets()
            .into_iter()
            .find(|widget| widget.focused);
        focused.map(|widget| widget.label).unwrap_or_default()
    }

    fn move_to(&mut self, at: Vec2) -> Routed {
        self.send(Event::PointerMoved(at))
    }

    fn move_by(&mut self, x: f32, y: f32) {
        self.move_to(self.tree.pointer().unwrap() + vec2(x, y));
    }

    #[track_caller]
    fn hover(&mut self, label: &str) {
        self.move_to(self.rect(label).centre());
    }

    /// Late enough not to make a double click with the last press.
    #[track_caller]
    fn press_on(&mut self, label: &str) {
        self.now += Duration::from_millis(450);
        self.hover(label);
        self.send(Event::ButtonPressed(Button::Left));
    }

    fn release(&mut self) -> Routed {
        self.send(Event::ButtonReleased(Button::Left))
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.press_on(label);
        self.release();
    }

    fn click_here(&mut self, button: Button) {
        self.send(Event::ButtonPressed(button));
        self.send(Event::ButtonReleased(button));
    }

    fn key(&mut self, key: Key) -> Routed {
        let text = match key {
            Key::Char(character) => Some(character.to_string()),
            Key::Space => Some(" ".to_owned()),
            _ => None,
        };
        self.send(Event::KeyPressed {
            key,
            physical: key,
            text,
            repeat: false,
        })
    }

    fn chord(&mut self, modifiers: Modifiers, key: Key) -> Routed {
        self.send(Event::ModifiersChanged(modifiers));
        let routed = self.key(key);
        self.send(Event::ModifiersChanged(Modifiers::default()));
        routed
    }

    fn type_text(&mut self, text: &str) {
        for character in text.chars() {
            self.key(Key::Char(character));
        }
    }
}

const CTRL: Modifiers = Modifiers {
    ctrl: true,
    shift: false,
    alt: false,
};
const SHIFT: Modifiers = Modifiers {
    ctrl: false,
    shift: true,
    alt: false,
};

fn open_screen() -> Harness<screen::Screen> {
    Harness::new(screen::Screen::default(), screen::screen_ui)
}
