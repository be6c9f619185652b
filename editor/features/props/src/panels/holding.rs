//! The holding preview's pane.

use maquette_draw::Icon;
use maquette_ui::{Align, Label, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench, command::AnyCommand, tab::Tab, widgets::controls::action_button,
};

use crate::previews::{
    gait::{Hand, Motion},
    holding::{
        HOLDING, Holding,
        commands::{ChooseHand, ChooseMotion},
    },
};

pub fn holding_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (theme, holding) = (ui.theme(), bench.state::<Holding>());
    let bar = Style::wrap()
        .fill_width()
        .align(Align::Start, Align::Centre)
        .padding(12.0, 6.0)
        .gap(theme.sizes.gap);
    ui.region(
        "Preview",
        Style::column()
            .fill()
            .scrolling()
            .background(theme.colors.preview_background),
        |ui| {
            ui.group("header", bar, |ui| {
                Label::new("Holding Preview").strong().show(ui);
                let objection = AnyCommand::from(ChooseHand(Hand::Left))
                    .available(bench)
                    .err();
                let hand = ui.disabled(objection, |ui| {
                    choice_ui(
                        ui,
                        "Hand",
                        &Hand::ALL.map(Hand::title),
                        holding.hand(tab) as usize,
                    )
                });
                let motion = choice_ui(
                    ui,
                    "Preview Motion",
                    &Motion::ALL.map(Motion::title),
                    holding.motion() as usize,
                );
                out.extend(hand.map(|index| ChooseHand(Hand::ALL[index]).into()));
                out.extend(motion.map(|index| ChooseMotion(Motion::ALL[index]).into()));
            });
            ui.group(
                "hint",
                Style::column().fill_width().padding(12.0, 0.0),
                |ui| {
                    let holds = Holding::holds_something(tab);
                    Label::new(if holds {
                        "Drag the cyan target to pose the arm."
                    } else {
                        "Select a grip anchor to see the prop held."
                    })
                    .muted()
                    .wrap()
                    .show(ui);
                },
            );
            ui.group(
                "figure",
                Style::stack().fill().min_height(160.0).clipped(),
                |ui| ui.canvas(HOLDING, "Stick figure"),
            );
            ui.group("footer", bar.padding(12.0, 10.0), |ui| {
                // Front Pose is paused too, but there is no walk to resume.
                let can_resume = !holding.is_playing() && holding.motion() != Motion::FrontPose;
                let playback = if can_resume {
                    PushButton::new("Resume Walk").icon(Icon::Play)
                } else {
                    PushButton::new("Pause Walk").icon(Icon::Pause)
                };
                action_button(
                    ui,
                    bench,
                    bench.registry.named("preview.toggle_paused"),
                    playback,
                    out,
                );
                action_button(
                    ui,
                    bench,
                    bench.registry.named("preview.reset_arm"),
                    PushButton::new("Reset Arm"),
                    out,
                );
                action_button(
                    ui,
                    bench,
                    bench.registry.named("preview.reset_view"),
                    PushButton::new("Reset View"),
                    out,
                );
            });
        },
    );
}

fn choice_ui(ui: &mut Ui, label: &str, options: &[&str], chosen: usize) -> Option<usize> {
    let width =
        ui.theme().fonts.body * 5.6 + ui.theme().sizes.icon + 4.0 * ui.theme().sizes.gap + 8.0;
    ui.group(label, Style::row().width(width), |ui| {
        ui.drop_down(label, options, Some(chosen))
    })
}
