//! What takes the inspector's place during a game: buttons for every input, and the event log.

use maquette_draw::Icon;
use maquette_puzzle::{Direction, Input};
use maquette_ui::{Align, Label, List, ListRow, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    tab::Tab,
    units::counted,
    widgets::controls::{action_row, advice, heading},
};

use super::puzzle::{goal_of, verdict_ui};
use crate::preview::{
    Play,
    commands::{PlayNextLevel, TakeSteps},
};

/// The side of a button of the pad, in logical pixels. It is large enough for a finger at any
/// density.
const BUTTON: f32 = 48.0;

/// An input, with its icon, its label and its key.
type Button = (Input, Icon, &'static str, &'static str);

const PAD: [[Option<Button>; 3]; 3] = [
    [
        Some((Input::SwingLeft, Icon::RotateCcw, "Swing left", "Q")),
        Some((Input::Move(Direction::Up), Icon::ArrowUp, "Walk up", "W")),
        Some((Input::SwingRight, Icon::RotateCw, "Swing right", "E")),
    ],
    [
        Some((
            Input::Move(Direction::Left),
            Icon::ArrowLeft,
            "Walk left",
            "A",
        )),
        Some((Input::Grab, Icon::Hand, "Grab or put down", "Space")),
        Some((
            Input::Move(Direction::Right),
            Icon::ArrowRight,
            "Walk right",
            "D",
        )),
    ],
    [
        None,
        Some((
            Input::Move(Direction::Down),
            Icon::ArrowDown,
            "Walk down",
            "S",
        )),
        Some((Input::Wait, Icon::Hourglass, "Wait", ".")),
    ],
];

pub fn play_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, play: &Play, out: &mut Vec<AnyCommand>) {
    let (theme, world) = (ui.theme(), play.world());
    ui.group(
        "Game",
        Style::column()
            .fill()
            .scrolling()
            .background(theme.colors.inspector_background),
        |ui| {
            heading(ui, play.title());
            ui.group(
                "controls",
                Style::column()
                    .fill_width()
                    .padding_each(12.0, 0.0, 12.0, 12.0)
                    .gap(10.0),
                |ui| {
                    if play.is_where_it_began() {
                        Label::new(goal_of(tab)).wrap().show(ui);
                    }
                    let counts = [
                        (play.steps(), "step"),
                        (world.fruit_eaten() as usize, "snack"),
                        (world.coins_collected() as usize, "coin"),
                    ];
                    Label::new(&counts.map(|(count, noun)| counted(count, noun)).join(" · "))
                        .muted()
                        .wrap()
                        .show(ui);
                    pad_ui(ui, out);
                    action_row(ui, bench, &["puzzle.undo_step", "puzzle.restart"], out);
                    if world.is_solved() && PlayNextLevel.available(bench).is_ok() {
                        action_row(ui, bench, &["puzzle.play_next"], out);
                    }
                },
            );
            verdict_ui(ui, bench, tab, out);
            ui.separator();
            heading(ui, "Events");
            let log = play.log();
            if log.is_empty() {
                advice(ui, "What happens in each step is listed here.");
            }
            let style = Style::column().fill().min_height(theme.row_height() * 3.0);
            List::new("Event log", log.len())
                .style(style)
                .reveal(log.len().checked_sub(1))
                .unfocusable()
                .show(ui, |ui, slot| {
                    let (step, line) = &log[slot.index()];
                    ListRow::new(slot.index(), &format!("{step}  {line}"))
                        .muted(*step != play.steps())
                        .show(ui, slot, |_| {});
                });
        },
    );
}

/// Shows a banner over a game that is finished, or is replaying a solution.
pub fn banner_ui(ui: &mut Ui, play: &Play) {
    let theme = ui.theme();
    let (text, color) = match play.world().is_solved() {
        true => (
            format!("Finished in {}", counted(play.steps(), "step")),
            theme.colors.success,
        ),
        false if play.is_replaying() => (
            "Showing the solution. Any move takes over.".to_owned(),
            theme.colors.text,
        ),
        false => return,
    };
    ui.group(
        "banner",
        Style::row()
            .place(Align::Centre, Align::Start)
            .padding(0.0, 10.0),
        |ui| {
            let plate = Style::row()
                .padding(14.0, 6.0)
                .radius(theme.sizes.radius + 2.0)
                .background(theme.colors.popup)
                .border(theme.colors.border);
            ui.group("plate", plate, |ui| {
                Label::new(&text).strong().color(color).show(ui)
            });
        },
    );
}

fn pad_ui(ui: &mut Ui, out: &mut Vec<AnyCommand>) {
    let theme = ui.theme();
    ui.group(
        "pad",
        Style::column()
            .fill_width()
            .align(Align::Centre, Align::Start)
            .gap(4.0),
        |ui| {
            for (index, row) in PAD.iter().enumerate() {
                ui.group(index, Style::row().gap(4.0), |ui| {
                    for button in row {
                        let &Some((input, icon, label, key)) = button else {
                            ui.space(BUTTON);
                            continue;
                        };
                        let color = if matches!(input, Input::Move(_)) {
                            theme.colors.button
                        } else {
                            theme.colors.background
                        };
                        let style = Style::row()
                            .square(BUTTON)
                            .centred()
                            .radius(theme.sizes.radius + 3.0)
                            .background(color);
                        let response = ui.clickable(label, label, style, false, |ui| {
                            _ = ui.sized_icon(icon, theme.colors.text, 22.0)
                        });
                        ui.tooltip(response.id, label, key);
                        out.extend(response.clicked().then_some(TakeSteps::from(input).into()));
                    }
                });
            }
        },
    );
}
