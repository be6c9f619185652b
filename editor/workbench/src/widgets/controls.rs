//! Small controls that several panels use.

use maquette_draw::Icon;
use maquette_geom::Color;
use maquette_scene::{Kind, Node, Outline, Unit};
use maquette_ui as widgets;
use maquette_ui::{Label, NumberField, PushButton, Style, Ui};

use crate::{
    command::AnyCommand,
    commands::steps::{Commit, RollBack, revise},
    edit::AnyEdit,
    menus::Action,
    objects::icon_of,
    tool::{Tool, ToolInfo},
    units::Units,
    workbench::Workbench,
};

/// Shows a button for an action, with its shortcut, its state and any reason that it is disabled.
pub fn action_button(
    ui: &mut Ui,
    bench: &Workbench,
    action: &Action,
    button: PushButton,
    out: &mut Vec<AnyCommand>,
) {
    if !bench.permits(action) {
        return;
    }
    let shortcut = action.shortcut(&bench.settings);
    let button = button
        .shortcut(&shortcut)
        .disabled(action.command.available(bench).err());
    let button = match action.command.is_on(bench) {
        Some(is_on) => button.selected(is_on),
        None => button,
    };
    if button.show(ui).clicked() {
        out.push(action.command.clone());
    }
}

pub fn icon_button(ui: &mut Ui, bench: &Workbench, action: &Action, out: &mut Vec<AnyCommand>) {
    let button = PushButton::icon_only(action.icon.unwrap_or(Icon::Dot), action.title);
    action_button(ui, bench, action, button, out);
}

/// Shows buttons for the actions with these names, on as many lines as they need.
pub fn action_row(ui: &mut Ui, bench: &Workbench, names: &[&str], out: &mut Vec<AnyCommand>) {
    buttons(ui, names[0], |ui| {
        for action in names.iter().map(|name| bench.registry.named(name)) {
            action_button(
                ui,
                bench,
                action,
                PushButton::new(action.title).icon(action.icon),
                out,
            );
        }
    });
}

/// The command for a typed or dragged value. A drag revises one step, as it does in a viewport.
pub fn command_for<T, E: Into<AnyEdit>>(
    change: widgets::Edit<T>,
    edit: impl FnOnce(T) -> E,
) -> AnyCommand {
    match change {
        widgets::Edit::Set(value) => edit(value).into().into(),
        widgets::Edit::Update(value) => revise(edit(value)),
        widgets::Edit::End => Commit.into(),
        widgets::Edit::Cancel => RollBack.into(),
    }
}

/// Shows a labelled number. `edit` makes the edit that stores a new one.
pub fn number_row<E: Into<AnyEdit>>(
    ui: &mut Ui,
    label: &str,
    measure: &Measure,
    number: f32,
    edit: impl Fn(f64) -> E,
    out: &mut Vec<AnyCommand>,
) {
    labelled(ui, label, |ui| {
        let typed = measure.field(label, number.into()).show(ui);
        out.extend(typed.map(|typed| command_for(typed, |shown| edit(measure.stored(shown)))));
    });
}

/// Like [`number_row`], with a slider for the values from 0 to 1.
pub fn slider_row<E: Into<AnyEdit>>(
    ui: &mut Ui,
    label: &str,
    measure: &Measure,
    number: f32,
    edit: impl Fn(f64) -> E,
    out: &mut Vec<AnyCommand>,
) {
    labelled(ui, label, |ui| {
        let slid = ui.value_slider(&format!("{label} slider"), number, 0.05);
        out.extend(slid.map(|slid| {
            command_for(slid, |along| {
                edit((f64::from(along) * 100.0).round() / 100.0)
            })
        }));
        let width = ui.theme().fonts.body * 4.6;
        ui.group("number", Style::row().width(width).rigid(), |ui| {
            let typed = measure.field(label, number.into()).show(ui);
            out.extend(typed.map(|typed| command_for(typed, |shown| edit(measure.stored(shown)))));
        });
    });
}

/// Whether the font is too large for the column of labels.
pub fn has_large_text(ui: &Ui) -> bool {
    ui.theme().fonts.body * 6.2 > ui.theme().sizes.label_width
}

/// Shows a label, and controls that fill the rest of its row. With large text they go under it.
pub fn labelled(ui: &mut Ui, label: &str, controls: impl FnOnce(&mut Ui)) {
    let theme = ui.theme();
    let row = Style::row()
        .fill_width()
        .min_height(theme.row_height())
        .gap(theme.sizes.row_margin);
    if has_large_text(ui) {
        return ui.column(label, |ui| {
            Label::new(label).muted().wrap().show(ui);
            ui.group("controls", row, controls);
        });
    }
    ui.group(label, row, |ui| {
        Label::new(label)
            .muted()
            .wrap()
            .width(theme.sizes.label_width)
            .show(ui);
        controls(ui);
    });
}

/// Shows a labelled value that cannot be edited.
pub fn fact(ui: &mut Ui, label: &str, value: &str) {
    labelled(ui, label, |ui| _ = Label::new(value).wrap().show(ui));
}

/// Lays buttons out side by side, on as many lines as they need.
pub fn buttons(ui: &mut Ui, key: &str, content: impl FnOnce(&mut Ui)) {
    ui.group(
        key,
        Style::wrap().fill_width().gap(ui.theme().sizes.row_margin),
        content,
    );
}

/// Shows the title of a part of a panel.
pub fn heading(ui: &mut Ui, title: &str) {
    let style = Style::row()
        .min_height(ui.theme().row_height() + 10.0)
        .padding(12.0, 0.0);
    ui.group(title, style, |ui| _ = Label::new(title).strong().show(ui));
}

/// Declares the bar that holds a panel's filter field.
pub fn filter_bar(ui: &mut Ui, filter: impl FnOnce(&mut Ui)) {
    ui.group(
        "filter bar",
        Style::column()
            .fill_width()
            .padding_each(8.0, 2.0, 8.0, 6.0)
            .gap(4.0),
        filter,
    );
}

/// Shows a line of advice, such as how to fill an empty panel.
pub fn advice(ui: &mut Ui, text: &str) {
    let padding = ui.theme().sizes.padding + 2.0;
    ui.group(
        text,
        Style::column().fill_width().padding(padding, 6.0),
        |ui| {
            Label::new(text).muted().wrap().show(ui);
        },
    );
}

pub fn node_icon(ui: &Ui, node: &Node) -> (Icon, Color) {
    let colors = &ui.theme().colors;
    match &node.kind {
        _ if node.room.is_some() => (Icon::DoorOpen, colors.icon_shape),
        _ if node.is_clip() => (Icon::Crop, colors.icon_shape),
        Kind::Walkmesh(_) => (Icon::Footprints, colors.icon_walkmesh),
        Kind::Terrain(_) => (Icon::Mountain, colors.icon_walkmesh),
        Kind::Group => (Icon::Folder, colors.icon_group),
        Kind::Shape(shape) => match shape.outline {
            Outline::Rectangle { .. } => (Icon::Square, colors.icon_shape),
            Outline::Ellipse { .. } => (Icon::Circle, colors.icon_shape),
            Outline::Path(_) => (Icon::Pentagon, colors.icon_shape),
            Outline::Text(_) => (Icon::Type, colors.icon_shape),
        },
        Kind::Mesh(_) => (Icon::Box, colors.icon_mesh),
        Kind::Instance(_) => (Icon::Link, colors.icon_entity),
        Kind::Anchor(_) => (Icon::Anchor, colors.icon_entity),
        Kind::Joint(_) => (Icon::Bone, colors.icon_entity),
        Kind::Reference(_) => (Icon::Image, colors.icon_group),
        Kind::Tiles(_) => (Icon::Grid3x3, colors.icon_walkmesh),
        Kind::Sprite(_) | Kind::Picture(_) => (Icon::Image, colors.icon_shape),
        Kind::Artwork(_) => (Icon::Sparkles, colors.icon_shape),
        Kind::Entity(_) => (
            node.class().map_or(Icon::Package, icon_of),
            colors.icon_entity,
        ),
    }
}

/// How one kind of number is shown and typed.
pub struct Measure {
    /// The factor that converts a stored number to the one that is shown.
    scale: f64,
    units: Vec<widgets::Unit<'static>>,
    unit: Unit,
    step: f64,
    decimals: usize,
    pub suffix: String,
}

impl Measure {
    pub fn new(unit: Unit, lengths: Units) -> Self {
        let plain = Self {
            scale: 1.0,
            units: vec![("%", 0.01)],
            unit,
            step: 0.01,
            decimals: 3,
            suffix: String::new(),
        };
        match unit {
            Unit::Position | Unit::Length => {
                let scale = f64::from(lengths.per_metre);
                let pixel = f64::from(maquette_scene::PIXELS_PER_METRE).recip();
                let in_metres = [
                    ("km", 1000.0),
                    ("m", 1.0),
                    ("cm", 0.01),
                    ("mm", 0.001),
                    ("px", pixel),
                ];
                Self {
                    scale,
                    units: in_metres
                        .map(|(name, metres)| (name, metres * scale))
                        .to_vec(),
                    unit,
                    step: (f64::from(lengths.nudge) * scale * 1000.0).round() / 1000.0,
                    decimals: lengths.decimals,
                    suffix: format!(" {}", lengths.symbol),
                }
            }
            Unit::Degrees | Unit::Arc(..) => Self {
                units: vec![("°", 1.0), ("deg", 1.0), ("rad", 1.0_f64.to_degrees())],
                step: 1.0,
                decimals: 2,
                suffix: "°".to_owned(),
                ..plain
            },
            Unit::Fraction => Self {
                scale: 100.0,
                units: vec![("%", 1.0)],
                unit,
                step: 1.0,
                decimals: 1,
                suffix: "%".to_owned(),
            },
            Unit::Steps(_) | Unit::Whole => Self {
                units: Vec::new(),

                step: 1.0,
                decimals: 0,
                ..plain
            },
            Unit::Amount => Self { step: 0.1, ..plain },
            Unit::Factor => plain,
        }
    }

    pub fn field<'a>(&'a self, label: &'a str, stored: f64) -> NumberField<'a> {
        NumberField::new(label, stored * self.scale)
            .units(&self.units)
            .range(self.unit.range().start() * self.scale..=self.unit.range().end() * self.scale)
            .step(self.step)
            .decimals(self.decimals)
            .suffix(&self.suffix)
    }

    pub fn stored(&self, shown: f64) -> f64 {
        shown / self.scale
    }
}

/// Shows a recessed strip of related buttons.
pub fn well(ui: &mut Ui, key: &str, buttons: impl FnOnce(&mut Ui)) {
    let theme = ui.theme();
    ui.group(
        key,
        Style::row()
            .padding(2.0, 2.0)
            .gap(2.0)
            .radius(theme.sizes.radius + 1.0)
            .background(theme.colors.chrome),
        buttons,
    );
}

/// Shows a group of icon buttons on the toolbar.
pub fn icon_well<'a>(
    ui: &mut Ui,
    bench: &Workbench,
    key: &str,
    actions: impl IntoIterator<Item = &'a Action>,
    out: &mut Vec<AnyCommand>,
) {
    well(ui, key, |ui| {
        (actions.into_iter()).for_each(|action| icon_button(ui, bench, action, out))
    });
}

/// Shows the buttons of those of Arrange mode's tools that another mode shares.
pub fn tools_well(
    ui: &mut Ui,
    bench: &Workbench,
    tools: &[&'static dyn Tool],
    out: &mut Vec<AnyCommand>,
) {
    let shared = bench
        .registry
        .all::<ToolInfo>()
        .iter()
        .filter(|info| tools.contains(&info.tool));
    icon_well(
        ui,
        bench,
        "tools",
        shared.map(|info| bench.registry.named(info.name)),
        out,
    );
}

/// Like [`icon_well`], for actions given by their names.
pub fn named_icon_well(
    ui: &mut Ui,
    bench: &Workbench,
    key: &str,
    names: &[&str],
    out: &mut Vec<AnyCommand>,
) {
    let actions = names.iter().map(|name| bench.registry.named(name));
    icon_well(ui, bench, key, actions, out);
}

/// Shows a check box for each of the toggle actions with these names.
pub fn switches_ui(ui: &mut Ui, bench: &Workbench, names: &[&str], out: &mut Vec<AnyCommand>) {
    for action in names.iter().map(|name| bench.registry.named(name)) {
        out.extend(
            ui.check_box(action.title, action.command.is_on(bench))
                .map(|_| action.command.clone()),
        );
    }
}

/// Shows a card at the foot of the viewport, with words and then buttons.
pub fn card_ui(ui: &mut Ui, title: &str, text: &str, buttons: impl FnOnce(&mut Ui)) {
    let theme = ui.theme();
    let card = Style::row()
        .max_width(theme.fonts.body * 48.0)
        .padding(14.0, 10.0)
        .gap(14.0)
        .radius(theme.sizes.radius + 2.0)
        .background(theme.colors.inspector_background)
        .border(theme.colors.border);
    ui.group("margin", Style::row().padding(12.0, 12.0), |ui| {
        ui.group("card", card, |ui| {
            ui.column("words", |ui| {
                Label::new(title).strong().wrap().show(ui);
                Label::new(text).muted().wrap().show(ui);
            });
            ui.group("buttons", Style::row().rigid().gap(4.0), buttons);
        })
    });
}
