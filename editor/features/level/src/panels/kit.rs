//! The inspector in Layout mode on rooms: the kit, and Generate Layout.

use std::{path::Path, sync::Arc};

use glam::{Vec2, vec2};
use maquette_draw::Icon;
use maquette_ui as widgets;
use maquette_ui::{Align, CardEvent, Label, NumberField, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench,
    assets::Assets,
    command::AnyCommand,
    tab::Tab,
    units::counted,
    widgets::controls::{action_button, action_row, labelled},
};

use crate::rooms::{
    commands::{CarryCard, DropCard, PickUp},
    generating::{ConfigureGenerator, UseKit},
    kit::{Kit, kit_in_use},
    piece::Piece,
    state::{Held, RoomModeState},
};

pub fn kit_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let kit = bench.state::<Kit>();
    if !kit.is_asked_for {
        out.push(UseKit(kit_in_use(tab).map(Path::to_owned)).into());
    }
    ui.section("Kit", |ui| {
        ui.group("source", Style::row().fill_width().gap(2.0), |ui| {
            Label::new(&kit.name).fill_width().show(ui);
            if kit.folder.is_some() {
                let again = PushButton::icon_only(Icon::RefreshCw, "Read the kit again")
                    .small()
                    .show(ui);
                out.extend(again.clicked().then(|| UseKit(kit.folder.clone()).into()));
            }
            let names = ["rooms.built_in_kit", "rooms.choose_kit"];
            for action in names[usize::from(kit.folder.is_none())..]
                .iter()
                .map(|name| bench.registry.named(name))
            {
                action_button(
                    ui,
                    bench,
                    action,
                    PushButton::icon_only(action.icon.unwrap_or(Icon::Dot), action.title).small(),
                    out,
                );
            }
        });
        pieces_ui(ui, bench, tab, out);
    });
    ui.section("Generate", |ui| {
        let number = |ui: &mut Ui, label, value: f64, range| {
            let mut changed = None;
            labelled(ui, label, |ui| {
                changed = NumberField::new(label, value)
                    .decimals(0)
                    .step(1.0)
                    .range(range)
                    .show(ui)
            });
            match changed? {
                widgets::Edit::Set(number) | widgets::Edit::Update(number) => Some(number),
                widgets::Edit::End | widgets::Edit::Cancel => None,
            }
        };
        let seed = number(ui, "Seed", kit.seed.into(), 0.0..=1e6);
        out.extend(seed.map(|seed| ConfigureGenerator(seed as u32, kit.count).into()));
        let count = number(
            ui,
            "Room count",
            kit.count as f64,
            2.0..=Kit::MOST_ROOMS as f64,
        );
        out.extend(count.map(|count| ConfigureGenerator(kit.seed, count as usize).into()));
        action_row(ui, bench, &["rooms.generate"], out);
    });
}

fn pieces_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (kit, theme) = (bench.state::<Kit>(), ui.theme());
    let size = vec2(
        theme.fonts.body * 6.2,
        theme.fonts.body * 4.6 + theme.row_height(),
    )
    .round();
    let rows = kit.pieces.len().div_ceil(3).clamp(1, 4) as f32;
    let mut request = None;
    ui.group(
        "pieces",
        Style::column()
            .fill_width()
            .height(rows * (size.y + theme.sizes.gap) + 2.0),
        |ui| {
            ui.card_grid("Kit pieces", kit.pieces.len(), size, |ui, index| {
                request = request.take().or_else(|| {
                    bench
                        .state::<Assets>()
                        .thumbnail_request(&bench.jobs, &kit.pieces[index].asset)
                });
                card_ui(ui, bench, tab, &kit.pieces[index], size, out);
            });
        },
    );
    out.extend(request.map(Into::into));
}

fn card_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    piece: &Arc<Piece>,
    size: Vec2,
    out: &mut Vec<AnyCommand>,
) {
    let (theme, name, held) = (ui.theme(), &piece.asset.name, Held::Piece(piece.clone()));
    let is_held = tab.state::<RoomModeState>().held.as_ref() == Some(&held);
    let style = Style::column()
        .width(size.x)
        .height(size.y)
        .padding(2.0, 3.0)
        .radius(theme.sizes.radius);
    let (id, event) = ui.card(
        &piece.asset.path,
        &format!("Place {name}"),
        style.background(theme.colors.background),
        is_held,
        |ui| {
            ui.group("picture", Style::stack().fill().centred(), |ui| match bench
                .state::<Assets>()
                .picture(&piece.asset)
            {
                Some(Ok(bitmap)) => {
                    ui.image(&format!("Picture of {name}"), bitmap, Style::stack().fill())
                }
                _ => ui.sized_icon(Icon::Box, theme.colors.text_disabled, 24.0),
            });
            Label::new(name)
                .small()
                .color(theme.colors.text)
                .fill_width()
                .align(Align::Centre)
                .show(ui);
        },
    );
    ui.tooltip(
        id,
        &format!(
            "{name}, with {}",
            counted(piece.footprint.hooks.len(), "doorway")
        ),
        "",
    );
    out.extend(event.map(|event| match event {
        CardEvent::Clicked | CardEvent::Activated | CardEvent::ContextMenu(_) => {
            PickUp(Some(held)).into()
        }
        CardEvent::Carried(at) => CarryCard(held, at).into(),
        CardEvent::Dropped => DropCard.into(),
        CardEvent::Cancelled => PickUp(None).into(),
    }));
}
