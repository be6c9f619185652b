//! Where a level's triangles and texture memory go.

use std::cmp::Reverse;

use maquette_draw::Icon;
use maquette_scene::{Address, Value};
use maquette_ui::{Label, List, ListEvent, ListRow, NumberField, Style, Ui};
use maquette_workbench::{
    command::AnyCommand,
    commands::{camera::FrameSelection, select::Select},
    tab::Tab,
    tab_file::TabId,
    units::{counted, decimal, grouped},
    widgets::controls::command_for,
};

use crate::{objects::ChangeArea, rooms::index::room_plan, scene_stats::stats_of};

/// The key of the root's field that holds the texture budget, in MiB.
const BUDGET: &str = "texture_budget";
const USUAL_BUDGET: f64 = 256.0;
const MEBIBYTE: f64 = (1 << 20) as f64;

#[derive(Default)]
pub struct StatisticsView {
    source: Option<(TabId, u64)>,
    /// Triangles by room, triangles by object and memory by texture, each from the largest down.
    lists: [Vec<Line>; 3],
    triangles: usize,
}

struct Line {
    name: String,
    amount: String,
    node: Option<Address>,
}

pub fn statistics_ui(ui: &mut Ui, tab: &Tab, view: &mut StatisticsView, out: &mut Vec<AnyCommand>) {
    let (scene_stats, sizes) = (stats_of(tab), &ui.theme().sizes);
    if view.source != Some((tab.id, scene_stats.revision)) {
        *view = StatisticsView::of(tab);
    }
    let bar = Style::wrap()
        .fill_width()
        .align(maquette_ui::Align::Start, maquette_ui::Align::Centre)
        .gap(sizes.gap * 2.0)
        .padding(sizes.padding + 2.0, 2.0);
    ui.group("totals", bar, |ui| {
        Label::new(&format!(
            "{}, {}",
            counted(scene_stats.objects.len(), "object"),
            counted(view.triangles, "triangle")
        ))
        .show(ui);
        budget_ui(ui, tab, out);
    });
    ui.group("lists", Style::row().fill().gap(sizes.gap), |ui| {
        for (title, lines) in ["Triangles by room", "Triangles by object", "Texture memory"]
            .into_iter()
            .zip(&view.lists)
        {
            ui.group(title, Style::column().fill(), |ui| {
                ui.group(
                    "title",
                    Style::row().padding(sizes.padding - 2.0, 4.0),
                    |ui| Label::new(title).strong().show(ui),
                );
                lines_ui(ui, tab, title, lines, out);
            });
        }
    });
}

fn budget_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let budget = match tab.document().root().fields.get(BUDGET) {
        Some(&Value::Number(budget)) if budget > 0.0 => budget,
        _ => USUAL_BUDGET,
    };
    let (bytes, theme) = (stats_of(tab).texture_bytes(), ui.theme());
    let share = bytes as f64 / MEBIBYTE / budget;
    ui.row("budget", |ui| {
        Label::new(&format!("Textures take {} of", memory(bytes)))
            .muted()
            .show(ui);
        let field = NumberField::new("Texture budget", budget)
            .range(0.1..=1e6)
            .step(8.0)
            .decimals(1)
            .suffix(" MiB");
        let set = |budget| {
            ChangeArea(
                Address::root(),
                vec![(
                    BUDGET,
                    (budget != USUAL_BUDGET).then_some(Value::Number(budget)),
                )],
            )
        };
        out.extend(
            field
                .width(theme.fonts.body * 7.0)
                .show(ui)
                .map(|typed| command_for(typed, set)),
        );
        ui.group("bar", Style::row().width(theme.fonts.body * 7.0), |ui| {
            ui.progress_bar("Share of the budget", share.min(1.0) as f32)
        });
        if share > 1.0 {
            ui.icon(Icon::TriangleAlert, theme.colors.warning);
            Label::new("Over budget")
                .color(theme.colors.warning)
                .show(ui);
        }
    });
}

fn lines_ui(ui: &mut Ui, tab: &Tab, title: &str, lines: &[Line], out: &mut Vec<AnyCommand>) {
    let event = List::new(title, lines.len()).show(ui, |ui, slot| {
        let Line { name, amount, node } = &lines[slot.index()];
        let is_selected = node
            .as_ref()
            .is_some_and(|node| tab.selection().contains(node));
        ListRow::new(slot.index(), name)
            .selected(is_selected)
            .show(ui, slot, |ui| {
                ui.spacer();
                ui.group("amount", Style::row().rigid(), |ui| {
                    Label::new(amount).muted().show(ui)
                });
            });
    });
    match event {
        Some(ListEvent::Clicked { row, .. }) => {
            out.push(Select::Only(lines[row].node.iter().cloned().collect()).into())
        }
        Some(ListEvent::Activated(row)) if lines[row].node.is_some() => {
            out.push(FrameSelection.into())
        }
        _ => {}
    }
}

impl StatisticsView {
    fn of(tab: &Tab) -> Self {
        let scene_stats = stats_of(tab);
        let ranked = |mut entries: Vec<(&str, usize, Option<Address>)>| {
            entries.retain(|entry| entry.1 > 0);
            entries.sort_by_key(|&(name, count, _)| (Reverse(count), name));
            Vec::from_iter(entries.into_iter().map(|(name, count, node)| Line {
                name: name.to_owned(),
                amount: grouped(count),
                node,
            }))
        };
        let rooms = scene_stats
            .triangles_by_room()
            .into_iter()
            .map(|(room, count)| {
                let name = room
                    .and_then(|id| room_plan(tab).room(id))
                    .map_or("In no room", |room| &room.name);
                (name, count, room.map(Address::from))
            });
        let objects = scene_stats.objects.iter().map(|object| {
            (
                &*object.name,
                object.triangles,
                Some(object.address.clone()),
            )
        });
        let textures = scene_stats.textures.iter().map(|picture| Line {
            name: format!("{} ({}×{})", picture.name, picture.size.x, picture.size.y),
            amount: memory(picture.bytes()),
            node: Some(picture.user.clone()),
        });
        Self {
            source: Some((tab.id, scene_stats.revision)),
            lists: [
                ranked(rooms.collect()),
                ranked(objects.collect()),
                textures.collect(),
            ],
            triangles: scene_stats.triangles(),
        }
    }
}

fn memory(bytes: usize) -> String {
    match bytes >> 10 {
        kibibytes @ ..1024 => format!("{kibibytes} KiB"),
        _ => format!("{} MiB", decimal((bytes as f64 / MEBIBYTE) as f32, 1)),
    }
}
