//! The inspector in Layout mode: the layer, and what can be painted.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use glam::UVec2;
use maquette_draw::Icon;
use maquette_geom::Bitmap;
use maquette_scene::{Class, Orientation, PieceGrid, ResourceId, TileSet, Value};
use maquette_ui::{Label, NumberField, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    objects::icon_of,
    tab::Tab,
    widgets::controls::{action_button, action_row, buttons, command_for, labelled},
};

use crate::{
    commands::paint::{ChooseLayer, ChoosePaint, ShowTileSet},
    edits::cell_size::SetCellSize,
    palette::{PALETTE, palette_set},
    state::{Paint, TileModeState, WangBrush, active_layer, active_level, tile_layers},
};

/// One button of the entity palette.
struct EntityButton {
    title: String,
    paint: Paint,
    picture: Arc<Bitmap>,
}

pub fn tiles_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    ui.section("Tiles", |ui| {
        layer_ui(ui, bench, tab, out);
        let Some((id, set)) = palette_set(tab) else {
            Label::new("Tiles come from a picture: a sheet of them, in rows.")
                .muted()
                .wrap()
                .show(ui);
            return action_row(ui, bench, &["add.tile_set"], out);
        };
        labelled(ui, "Tile set", |ui| {
            let sets = tab.document().tile_sets();
            let names = Vec::from_iter(sets.iter().map(|(_, set)| &set.name));
            let chosen = ui.drop_down(
                "Tile set",
                &names,
                sets.iter().position(|&(other, _)| other == id),
            );
            out.extend(chosen.map(|index| ShowTileSet(sets[index].0).into()));
            action_button(
                ui,
                bench,
                bench.registry.named("add.tile_set"),
                PushButton::icon_only(Icon::Plus, "New tile set").small(),
                out,
            );
        });
        let height = (ui.theme().row_height() * 9.5)
            .min(ui.window_height() * 0.3)
            .round();
        ui.group(
            "palette",
            Style::stack().fill_width().height(height).clipped(),
            |ui| ui.canvas(PALETTE, "Palette"),
        );
        terrains_ui(ui, tab, id, set, out);
    });
}

pub fn entity_palette_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    ui.section("Entities", |ui| entities_ui(ui, tab, out));
}

fn layer_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (layers, chosen) = (
        tile_layers(tab, active_level(tab)),
        active_layer(tab).map(|layer| layer.slot),
    );
    if layers.is_empty() {
        Label::new("Tiles are painted on a layer, and there is none yet.")
            .muted()
            .wrap()
            .show(ui);
        return action_row(ui, bench, &["add.tile_layer"], out);
    }
    labelled(ui, "Layer", |ui| {
        let names = Vec::from_iter(layers.iter().map(|layer| &layer.placed.node.name));
        let picked = ui.drop_down(
            "Layer",
            &names,
            layers.iter().position(|layer| Some(layer.slot) == chosen),
        );
        out.extend(picked.map(|index| ChooseLayer(layers[index].placed.address.clone()).into()));
        action_button(
            ui,
            bench,
            bench.registry.named("add.tile_layer"),
            PushButton::icon_only(Icon::Plus, "New layer").small(),
            out,
        );
    });
    if active_layer(tab).is_some_and(|layer| !layer.placed.visible) {
        Label::new("This layer is hidden.")
            .color(ui.theme().colors.warning)
            .show(ui);
    }
}

/// Shows the side of the cells, while the chosen layer has those that pieces stand in.
pub fn cell_size_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let side = tab.document().piece_grid().side;
    if active_layer(tab).is_some_and(|layer| layer.tiles.cell == UVec2::splat(side)) {
        ui.section("Grid", |ui| {
            labelled(ui, "Cell size", |ui| {
                let field = NumberField::new("Side of a cell", side.into())
                    .suffix(" px")
                    .decimals(0)
                    .step(1.0);
                let change = field.range(1.0..=PieceGrid::LONGEST_SIDE.into()).show(ui);
                out.extend(
                    change
                        .map(|change| command_for(change, |side| SetCellSize(side.round() as u32))),
                );
            })
        });
    }
}

fn terrains_ui(ui: &mut Ui, tab: &Tab, id: ResourceId, set: &TileSet, out: &mut Vec<AnyCommand>) {
    if set.terrains.is_empty() {
        return;
    }
    labelled(ui, "Terrain", |ui| {
        buttons(ui, "terrains", |ui| {
            for (terrain, colours) in set
                .terrains
                .iter()
                .map(|terrain| &terrain.colours)
                .enumerate()
            {
                for (name, colour) in colours.iter().zip(1..=u8::MAX) {
                    let paint = Paint::Wang(WangBrush {
                        set: id,
                        terrain,
                        colour,
                    });
                    let label = format!("{name} brush");
                    let button = PushButton::new(&label)
                        .icon(Icon::Waves)
                        .small()
                        .selected(tab.state::<TileModeState>().paint == paint);
                    out.extend(
                        button
                            .show(ui)
                            .clicked()
                            .then_some(ChoosePaint(paint).into()),
                    );
                }
            }
        });
    });
}

/// Shows a button for each of the user's own classes.
fn own_classes_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    if tab.document().own_classes().next().is_none() {
        return;
    }
    buttons(ui, "own classes", |ui| {
        for class in tab.document().own_classes() {
            let is_chosen = matches!(&tab.state::<TileModeState>().paint, Paint::Entity(id, _) if *id == class.id);
            let button = PushButton::new(class.title())
                .icon(icon_of(class))
                .small()
                .selected(is_chosen);
            let paint = || ChoosePaint(Paint::Entity(class.id.clone(), BTreeMap::new())).into();
            out.extend(button.show(ui).clicked().then(paint));
        }
    });
}

fn entities_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    static BUTTONS: LazyLock<Vec<EntityButton>> =
        LazyLock::new(|| Class::pieces().iter().flat_map(buttons_for).collect());
    own_classes_ui(ui, tab, out);
    if active_layer(tab).is_some_and(|layer| layer.tiles.orientation != Orientation::Orthogonal) {
        Label::new("Puzzle pieces need an orthogonal map.")
            .muted()
            .wrap()
            .show(ui);
        return;
    }
    let side = (ui.theme().button_height() / 16.0).ceil() * 16.0;
    ui.group("entities", Style::wrap().fill_width().gap(1.0), |ui| {
        for EntityButton {
            title,
            paint,
            picture,
        } in BUTTONS.iter()
        {
            let style = Style::row()
                .padding(2.0, 2.0)
                .radius(ui.theme().sizes.radius);
            let response = ui.clickable(
                title,
                &format!("Place {title}"),
                style,
                tab.state::<TileModeState>().paint == *paint,
                |ui| {
                    ui.image(
                        &format!("Picture of {title}"),
                        picture,
                        Style::row().square(side),
                    );
                },
            );
            ui.tooltip(response.id, title, "");
            out.extend(
                response
                    .clicked()
                    .then(|| ChoosePaint(paint.clone()).into()),
            );
        }
    });
}

/// The palette's buttons for a class: one for each choice of its first field that has choices,
/// since that decides how it looks.
fn buttons_for(class: &'static Class) -> Vec<EntityButton> {
    let button = |title: String, fields: BTreeMap<String, Value>| {
        let mut node = class.node();
        node.fields.clone_from(&fields);
        let (atlas, index) = class.sprite(&node, "");
        EntityButton {
            title,
            paint: Paint::Entity(class.id.clone(), fields),
            picture: Arc::new(atlas.picture(index, 4)),
        }
    };
    let Some(field) = class
        .fields
        .iter()
        .find(|field| !field.choices().is_empty())
    else {
        return vec![button(class.title().to_owned(), BTreeMap::new())];
    };
    let of_choice = |choice: &String| {
        let value = Some(Value::Text(choice.to_owned())).filter(|value| *value != field.default);
        button(
            format!("{} ({choice})", class.title()),
            value
                .map(|value| (field.key.to_owned(), value))
                .into_iter()
                .collect(),
        )
    };
    let mut buttons = Vec::from_iter(field.choices().iter().map(of_choice));
    if class.id == "door" {
        buttons.extend(field.choices().iter().map(|colour| {
            let fields = [("colour", colour.as_str()), ("lock", "Signal")]
                .map(|(key, text)| (key.to_owned(), Value::Text(text.to_owned())));
            button(format!("Door for a Plate ({colour})"), fields.into())
        }));
    }
    buttons
}
