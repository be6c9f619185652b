//! What takes the inspector's place during a walk.

use std::path::Path;

use maquette_draw::Icon;
use maquette_scene::sample_name;
use maquette_ui::{List, ListRow, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    files::paths::file_name,
    widgets::controls::{advice, fact, heading, labelled},
};

use crate::preview::{
    Walk,
    commands::{CarrySample, ChooseCarried, ToggleFirstPerson, WalkOptions},
};

const PROPS: [(&str, Option<&str>); 4] = [
    ("Nothing", None),
    ("Hammer", Some("hammer")),
    ("Sword", Some("sword")),
    ("Lantern", Some("lantern")),
];

pub fn walk_ui(ui: &mut Ui, bench: &Workbench, walk: &Walk, out: &mut Vec<AnyCommand>) {
    let colors = &ui.theme().colors;
    ui.group(
        "Walking",
        Style::column()
            .fill()
            .background(colors.inspector_background),
        |ui| {
            heading(ui, "Walking");
            ui.group(
                "controls",
                Style::column()
                    .fill_width()
                    .padding_each(12.0, 0.0, 12.0, 12.0)
                    .gap(4.0),
                |ui| {
                    fact(ui, "Room", walk.room().unwrap_or("None"));
                    labelled(ui, "View", |ui| {
                        let shown = usize::from(bench.state::<WalkOptions>().is_first_person);
                        let chosen = ui.drop_down(
                            "Point of view",
                            &["Third person", "First person"],
                            Some(shown),
                        );
                        out.extend(
                            chosen
                                .filter(|&index| index != shown)
                                .map(|_| ToggleFirstPerson.into()),
                        );
                    });
                    labelled(ui, "Holding", |ui| {
                        prop_ui(
                            ui,
                            bench
                                .state::<WalkOptions>()
                                .prop
                                .as_ref()
                                .map(|file| &*file.path),
                            out,
                        )
                    });
                },
            );
            ui.separator();
            heading(ui, "Events");
            let log = walk.log();
            if log.is_empty() {
                advice(
                    ui,
                    "The rooms and triggers that you walk into are listed here.",
                );
            }
            List::new("Event log", log.len())
                .unfocusable()
                .show(ui, |ui, slot| {
                    let index = log.len() - 1 - slot.index();
                    ListRow::new(index, &log[index])
                        .icon(Icon::Footprints, colors.text_muted)
                        .muted(slot.index() > 0)
                        .show(ui, slot, |_| {});
                });
        },
    );
}

fn prop_ui(ui: &mut Ui, held: Option<&Path>, out: &mut Vec<AnyCommand>) {
    let known = PROPS
        .iter()
        .position(|&(_, name)| held.map(sample_name) == name.map(Some));
    let other = held.filter(|_| known.is_none()).map(file_name);
    let names = Vec::from_iter(
        PROPS
            .iter()
            .map(|&(title, _)| title)
            .chain(other.as_deref())
            .chain(["Another file…"]),
    );
    match ui.drop_down("Holding", &names, known.or(Some(PROPS.len()))) {
        Some(index) if index + 1 == names.len() => out.push(ChooseCarried(None).into()),
        Some(index) => out.extend(PROPS.get(index).map(|&(_, name)| CarrySample(name).into())),
        None => {}
    }
}
