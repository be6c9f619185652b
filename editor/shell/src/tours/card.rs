//! What a tour shows: its card, its marks, and its buttons on the start screen.

use glam::Vec2;
use maquette_draw::Icon;
use maquette_geom::Rect;
use maquette_ui::{Label, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    tour::{Task, Tour},
    widgets::controls::{buttons, card_ui},
};

use super::{Beat, Guide, current};

/// Shows the step that the tour is at, and returns whether one is being taken.
pub fn tour_card_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) -> bool {
    let Some(progress) = current(bench) else {
        return false;
    };
    let (steps, step) = (&progress.tour.steps, progress.step);
    let title = format!("{} · {} of {}", progress.tour.title, step + 1, steps.len());
    card_ui(ui, &title, &steps[step].0, |ui| {
        let (button, command) = match progress.task() {
            Task::Read if step + 1 == steps.len() => {
                (PushButton::new("Finish").primary(), Guide::Next)
            }
            Task::Read => (PushButton::new("Next").primary(), Guide::Next),
            _ => (PushButton::new("Show Me"), Guide::ShowMe),
        };
        out.extend(button.show(ui).clicked().then(|| command.into()));
        out.extend(
            PushButton::icon_only(Icon::X, "End the tour")
                .show(ui)
                .clicked()
                .then(|| Guide::End.into()),
        );
    });
    true
}

/// Rings what the step is about, and shows the pointer that Show Me moves.
pub fn tour_marks_ui(ui: &mut Ui, bench: &Workbench) {
    let Some(progress) = current(bench).filter(|_| bench.modals.is_empty()) else {
        return;
    };
    let colors = &ui.theme().colors;
    for (&rect, (label, color)) in progress.marks.iter().zip([
        ("Press here", colors.warning),
        ("Let go here", colors.success),
    ]) {
        ui.ring(label, rect, color);
    }
    if let Some(&Beat { at, .. }) = progress.demonstration.front() {
        ui.ring(
            "The tour's pointer",
            Rect::centred(at, Vec2::splat(12.0 * ui.scale())),
            colors.text,
        );
    }
}

/// Shows a button for each tour.
pub fn tours_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let tours = bench.registry.all::<Tour>();
    if tours.is_empty() || bench.profile().is_some() {
        return;
    }
    buttons(ui, "tours", |ui| {
        ui.group(
            "words",
            Style::row().min_height(ui.theme().button_height()),
            |ui| Label::new("Or take a tour").muted().show(ui),
        );
        for (index, tour) in tours.iter().enumerate() {
            let button = PushButton::new(&tour.title)
                .flat()
                .color(ui.theme().colors.focus);
            out.extend(
                button
                    .show(ui)
                    .clicked()
                    .then(|| Guide::Start(index).into()),
            );
        }
    });
}
