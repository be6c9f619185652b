//! A puzzle's rules and whether it can be solved, and the list of a collection's levels.

use maquette_draw::Icon;
use maquette_puzzle::{
    Goal, Input, PieceKind,
    documents::{CHAIN_FIELD, GOAL_FIELD, GRAB_FIELD, levels, options_of, piece_of},
};
use maquette_scene::Value;
use maquette_ui as widgets;
use maquette_ui::{Label, List, ListEvent, ListRow, NumberField, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::steps::edit_nodes,
    edits::fields::{SetCustomField, SetField},
    tab::Tab,
    widgets::controls::{action_row, buttons, labelled},
};

use crate::{
    checks::spawns_in,
    commands::levels::{ChooseDestination, GoToLevel},
    mode::TileMode,
    preview::solving::{Finding, current_verdict},
    state::{active_level, entities_of},
};

pub fn rules_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let top = &tab.graph()[active_level(tab)];
    let options = options_of(&top.node);
    let mut put = |key: &str, value| {
        out.push(edit_nodes(
            top.address.clone(),
            SetCustomField(key.to_owned(), value),
        ))
    };
    let number = |ui: &mut Ui, label, value: f64, least: f64| match NumberField::new(label, value)
        .decimals(0)
        .step(1.0)
        .range(least..=1e6)
        .show(ui)?
    {
        widgets::Edit::Set(number) | widgets::Edit::Update(number) => Some(Value::Number(number)),
        widgets::Edit::End | widgets::Edit::Cancel => None,
    };
    ui.section("Rules", |ui| {
        labelled(ui, "Goal", |ui| {
            if let Some(choice) = ui.drop_down(
                "Goal",
                &["Stairs", "All plates of a group"],
                Some(usize::from(options.goal != Goal::Stairs)),
            ) {
                put(GOAL_FIELD, (choice == 1).then_some(Value::Number(1.0)));
            }
        });
        if let Goal::Group(group) = options.goal {
            labelled(ui, "Goal group", |ui| {
                number(ui, "Goal group", group.into(), -1e6)
                    .into_iter()
                    .for_each(|group| put(GOAL_FIELD, Some(group)))
            });
        }
        labelled(ui, "Push limit", |ui| {
            if let Some(on) =
                ui.bare_check_box("Limit pushes", Some(options.max_push_chain.is_some()))
            {
                put(CHAIN_FIELD, on.then_some(Value::Number(1.0)));
            }
            let changed = options
                .max_push_chain
                .and_then(|most| number(ui, "Most bodies pushed", most.into(), 1.0));
            changed
                .into_iter()
                .for_each(|most| put(CHAIN_FIELD, Some(most)));
        });
        labelled(ui, "Grabbing", |ui| {
            ui.bare_check_box("Allow grabbing", Some(options.allow_grab))
                .into_iter()
                .for_each(|on| put(GRAB_FIELD, (!on).then_some(Value::Bool(false))));
        });
    });
}

/// Says what wins the level that is being worked on.
pub fn goal_of(tab: &Tab) -> &'static str {
    let top = active_level(tab);
    let Goal::Group(goal) = options_of(&tab.graph()[top].node).goal else {
        return "To win, reach the stairs.";
    };
    let mut pieces = entities_of(tab, top)
        .into_iter()
        .filter_map(|placed| piece_of(&placed.node));
    match pieces.any(|piece| {
        piece
            == PieceKind::Plate {
                heavy: false,
                group: goal,
            }
    }) {
        true => "To win, hold down all the goal's plates at once.",
        false => "To win, push a heavy box onto each heavy plate.",
    }
}

/// Tells a kiosk's visitors, who have no manual, what the pieces are for.
pub fn how_to_play_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, _: &mut Vec<AnyCommand>) {
    if bench.profile().is_some() && tab.tooling.mode.is::<TileMode>() {
        let doors = "Keys open doors with keyholes, and plates open doors with bars, each of its own colour.";
        ui.section("How to play", |ui| {
            Label::new(&format!("{} {doors}", goal_of(tab)))
                .wrap()
                .show(ui);
        });
    }
}

/// Shows buttons that choose where the selected stairs lead.
pub fn stairs_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let Some(PieceKind::Stairs { level, spawn }) = tab
        .only_selected()
        .and_then(|slot| piece_of(&tab.graph()[slot].node))
    else {
        return;
    };
    buttons(ui, "destination", |ui| {
        if PushButton::new("Choose Level…")
            .icon(Icon::FolderOpen)
            .small()
            .show(ui)
            .clicked()
        {
            out.push(ChooseDestination(None).into());
        }
        for name in spawns_in(tab, &level) {
            if PushButton::new(&format!("At {name}"))
                .small()
                .selected(name == spawn)
                .show(ui)
                .clicked()
            {
                out.push(SetField::new("spawn", Value::Text(name)).into());
            }
        }
    });
}

pub fn verdict_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let Some(verdict) = current_verdict(tab) else {
        return;
    };
    let colors = &ui.theme().colors;
    ui.section("Solution", |ui| {
        let color = match verdict.finding() {
            Finding::Solved => colors.success,
            Finding::Unsolvable => colors.danger,
            Finding::Unknown => colors.warning,
        };
        Label::new(&verdict.summary()).color(color).wrap().show(ui);
        if let Some(inputs) = verdict.solution() {
            Label::new(&Vec::from_iter(inputs.chunks(5).map(Input::spell)).join(" "))
                .small()
                .wrap()
                .show(ui);
            action_row(ui, bench, &["puzzle.show_solution"], out);
        }
    });
}

pub fn levels_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (graph, theme) = (tab.graph(), ui.theme());
    if tab.node_index().layers().next().is_none() {
        return;
    }
    let (levels, current) = (levels(graph), active_level(tab));
    if levels.len() < 2 {
        return;
    }
    let cursor = levels.iter().position(|&top| top == current);
    ui.section("Levels", |ui| {
        let rows = (levels.len() as f32)
            .min(ui.window_height() * 0.3 / theme.row_height())
            .floor();
        let list = List::new("Level list", levels.len()).style(
            Style::column()
                .fill_width()
                .height(rows * theme.row_height()),
        );
        let event = list.cursor(cursor).reveal(cursor).show(ui, |ui, slot| {
            let level = &graph[levels[slot.index()]];
            let (number, name) = ((slot.index() + 1).to_string(), &level.node.name);
            let label = if *name == number {
                format!("Level {number}")
            } else if let Some(rest) = name.strip_prefix(&format!("{number} ")) {
                format!("{number}. {rest}")
            } else {
                format!("{number}. {name}")
            };
            ListRow::new(&level.address, &label)
                .icon(Icon::Puzzle, theme.colors.icon_walkmesh)
                .selected(Some(slot.index()) == cursor)
                .show(ui, slot, |_| {});
        });
        if let Some(ListEvent::Clicked { row, .. } | ListEvent::Moved { row, .. }) = event {
            out.push(GoToLevel(row + 1).into());
        }
    });
}
