//! A small window of widgets, made with the engine's crates alone.
//!
//! `cargo run -p maquette-window --example widgets`

use std::time::Duration;

use maquette_draw::{Damage, Frame};
use maquette_ui::{Effects, Event, Style, TextField, Theme, Tree, TreeUpdate, Ui};
use maquette_window::{App, Options, WindowError};

const TITLE: &str = "Widgets";

struct Greeter {
    tree: Tree,
    damage: Damage,
    name: String,
    is_loud: bool,
}

fn main() -> Result<(), WindowError> {
    let options = Options {
        title: TITLE.to_owned(),
        ..Options::default()
    };
    maquette_window::run(options, |_| Greeter {
        tree: Tree::new(Theme::default()),
        damage: Damage::default(),
        name: "world".to_owned(),
        is_loud: false,
    })
}

fn greeter_ui(ui: &mut Ui, name: &mut String, is_loud: &mut bool) {
    ui.group(
        "form",
        Style::column().width(320.0).padding(20.0, 20.0).gap(12.0),
        |ui| {
            if let Some(typed) = TextField::new("Name", name).show(ui).changed {
                *name = typed;
            }
            *is_loud = ui.check_box("Loud", Some(*is_loud)).unwrap_or(*is_loud);
            let greeting = format!("Hello, {name}");
            ui.label(&if *is_loud {
                greeting.to_uppercase()
            } else {
                greeting
            });
        },
    );
}

impl App for Greeter {
    fn handle(&mut self, now: Duration, event: Event) -> Effects {
        let quit = event == Event::CloseRequested;
        for event in self.tree.touch(now, event) {
            self.tree.handle(now, &event);
            while self.tree.wants_build() {
                self.tree
                    .build(now, |ui| greeter_ui(ui, &mut self.name, &mut self.is_loud));
            }
        }
        Effects {
            quit,
            ..self.tree.take_effects()
        }
    }

    fn frame(&mut self, _now: Duration) -> Frame<'_> {
        self.damage.clone_from(self.tree.damage());
        self.tree.clear_damage();
        Frame {
            size: self.tree.size(),
            list: self.tree.display_list(),
            damage: &self.damage,
            views: Vec::new(),
            fonts: self.tree.fonts(),
        }
    }

    fn describe(&self, window: Option<u8>) -> TreeUpdate {
        self.tree.describe(window, TITLE)
    }
}
