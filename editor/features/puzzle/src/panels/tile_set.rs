//! The inspector's sections for the chosen tiles, and for their tile set.

use std::sync::Arc;

use glam::IVec2;
use maquette_draw::Icon;
use maquette_puzzle::documents::{TERRAIN_FIELD, TERRAINS};
use maquette_scene::{ResourceId, TileSet, TileSource, Tiles, Value, WangSet};
use maquette_ui::{Label, NumberField, PushButton, Style, TextField, Ui};
use maquette_workbench::{
    command::AnyCommand,
    edit::AnyEdit,
    tab::Tab,
    units::counted,
    widgets::{
        controls::{buttons, command_for, labelled},
        custom::{NewField, custom_fields_ui},
    },
};

use super::tile_data::{animation_ui, collision_ui};
use crate::{
    commands::paint::ChoosePaint,
    edits::TileEdit,
    palette::palette_set,
    state::{Paint, TileModeState, WangBrush},
};

const COMPASS: [&str; 8] = [
    "north",
    "north-east",
    "east",
    "south-east",
    "south",
    "south-west",
    "west",
    "north-west",
];

const ROLES: [&str; 5] = ["Decoration", "Floor", "Water", "Weak wall", "Wall"];

pub fn tile_set_ui(ui: &mut Ui, tab: &Tab, new_field: &mut NewField, out: &mut Vec<AnyCommand>) {
    let Some((id, set)) = palette_set(tab) else {
        return;
    };
    let editing = Editing { id, set };
    if let Paint::Stamp(stamp) = &tab.state::<TileModeState>().paint {
        let indices = Vec::from_iter(
            stamp
                .at(IVec2::ZERO)
                .filter(|(_, tile)| tile.set == id)
                .map(|(_, tile)| tile.index),
        );
        if let Some(first) = indices.first() {
            let title = if indices.len() == 1 {
                format!("Tile {first}")
            } else {
                counted(indices.len(), "tile")
            };
            ui.section(&title, |ui| {
                editing.fields_ui(ui, &indices, new_field, out);
                collision_ui(ui, tab, editing, &indices, out);
                animation_ui(ui, editing, &indices, out);
                editing.terrain_ui(ui, &indices, stamp.size(), out);
            });
        }
    }
    ui.section("Tile Set", |ui| editing.set_ui(ui, out));
}

#[derive(Clone, Copy)]
pub struct Editing<'a> {
    pub id: ResourceId,
    pub set: &'a TileSet,
}

impl Editing<'_> {
    pub fn edit(self, change: impl FnOnce(&mut TileSet)) -> AnyEdit {
        let mut set = self.set.clone();
        change(&mut set);
        TileEdit::ChangeSet(self.id, Arc::new(set)).into()
    }

    /// Shows the fields of the first tile. An edit goes to every tile in `indices`.
    fn fields_ui(
        self,
        ui: &mut Ui,
        indices: &[u32],
        new_field: &mut NewField,
        out: &mut Vec<AnyCommand>,
    ) {
        let put = |key: &str, value: Option<Value>| {
            self.edit(|set| {
                for &index in indices {
                    let fields = set.tile_fields.entry(index).or_default();
                    fields.remove(key);
                    fields.extend(value.clone().map(|value| (key.to_owned(), value)));
                }
                set.tile_fields.retain(|_, fields| !fields.is_empty());
            })
        };
        let role = |index| {
            TERRAINS.iter().position(|(name, _)| {
                self.set.field(index, TERRAIN_FIELD) == Some(&Value::Text((*name).to_owned()))
            })
        };
        let shared = indices
            .iter()
            .all(|&index| role(index) == role(indices[0]))
            .then(|| role(indices[0]).map_or(0, |role| role + 1));
        labelled(ui, "In a puzzle", |ui| {
            let value = |choice: usize| {
                choice
                    .checked_sub(1)
                    .map(|role| Value::Text(TERRAINS[role].0.to_owned()))
            };
            out.extend(
                ui.drop_down("In a puzzle", &ROLES, shared)
                    .map(|choice| put(TERRAIN_FIELD, value(choice)).into()),
            );
        });
        let fields = self
            .set
            .tile_fields
            .get(&indices[0])
            .into_iter()
            .flatten()
            .filter(|(key, _)| *key != TERRAIN_FIELD || shared == Some(0));
        custom_fields_ui(ui, fields, new_field, &put, out);
    }

    /// Shows the controls that make a terrain of nine tiles, or add one tile to a terrain and say
    /// which sides it continues on.
    fn terrain_ui(self, ui: &mut Ui, indices: &[u32], size: IVec2, out: &mut Vec<AnyCommand>) {
        let patch = <[u32; 9]>::try_from(indices)
            .ok()
            .filter(|_| size == IVec2::splat(3));
        let button = PushButton::new("Make a Terrain")
            .icon(Icon::Waves)
            .disabled(
                patch
                    .is_none()
                    .then_some("Choose a patch of 3 by 3 tiles in the palette"),
            );
        if button.show(ui).clicked()
            && let Some(patch) = patch
        {
            let name = format!("Terrain {}", self.set.terrains.len() + 1);
            out.push(
                self.edit(|set| set.terrains.push(WangSet::from_patch(&name, patch)))
                    .into(),
            );
            let brush = WangBrush {
                set: self.id,
                terrain: self.set.terrains.len(),
                colour: 1,
            };
            out.push(ChoosePaint(Paint::Wang(brush)).into());
        }
        let &[index] = indices else { return };
        for (place, terrain) in self
            .set
            .terrains
            .iter()
            .enumerate()
            .filter(|(_, terrain)| terrain.is_blob())
        {
            let points = terrain.tiles.get(&index).copied();
            let mut put = |points: Option<[u8; 8]>| {
                out.push(
                    self.edit(|set| {
                        let tiles = &mut set.terrains[place].tiles;
                        tiles.remove(&index);
                        tiles.extend(points.map(|points| (index, points)));
                    })
                    .into(),
                );
            };
            labelled(ui, &terrain.name, |ui| {
                ui.group("points", Style::column(), |ui| {
                    for y in (-1..=1).filter(|&y| y == 0 || points.is_some()) {
                        ui.group(y, Style::row().gap(4.0), |ui| {
                            for x in (-1..=1).filter(|&x| x == 0 || points.is_some()) {
                                let point = WangSet::POINTS
                                    .iter()
                                    .position(|&point| point == IVec2::new(x, y));
                                let label =
                                    point.map_or(format!("Part of {}", terrain.name), |point| {
                                        format!(
                                            "{} goes on to the {}",
                                            terrain.name, COMPASS[point]
                                        )
                                    });
                                let is_on = point
                                    .zip(points)
                                    .map_or(points.is_some(), |(point, points)| points[point] != 0);
                                match (ui.bare_check_box(&label, Some(is_on)), point.zip(points)) {
                                    (Some(on), Some((point, mut points))) => {
                                        points[point] = on.into();
                                        put(Some(points));
                                    }
                                    (Some(on), None) => put(on.then_some([1; 8])),
                                    (None, _) => {}
                                }
                            }
                        });
                    }
                });
            });
        }
    }

    fn set_ui(self, ui: &mut Ui, out: &mut Vec<AnyCommand>) {
        labelled(ui, "Name", |ui| {
            let name = TextField::new("Tile set name", &self.set.name)
                .show(ui)
                .committed
                .filter(|name| !name.trim().is_empty());
            out.extend(name.map(|name| self.edit(|set| set.name = name).into()));
        });
        if let TileSource::Sheet {
            size,
            margin,
            spacing,
            ..
        } = self.set.source
        {
            let numbers = [size.x, size.y, margin, spacing];
            for (row, fields) in [
                ("Tile size", [(0, "Tile width"), (1, "Tile height")]),
                ("Gaps", [(2, "Margin"), (3, "Spacing")]),
            ] {
                labelled(ui, row, |ui| {
                    for (place, label) in fields {
                        let least = if place < 2 { 1.0 } else { 0.0 };
                        let field = NumberField::new(label, numbers[place].into())
                            .decimals(0)
                            .step(1.0)
                            .range(least..=Tiles::LARGEST_CELL.into());
                        let change = field
                            .prefix(
                                ["W", "H", "Edge", "Between"][place],
                                ui.theme().colors.text_muted,
                            )
                            .show(ui);
                        out.extend(change.map(|change| {
                            command_for(change, |pixels| {
                                self.edit(|set| {
                                    if let TileSource::Sheet {
                                        size,
                                        margin,
                                        spacing,
                                        ..
                                    } = &mut set.source
                                    {
                                        *[&mut size.x, &mut size.y, margin, spacing][place] =
                                            pixels as u32;
                                    }
                                })
                            })
                        }));
                    }
                });
            }
        }
        for (place, terrain) in self.set.terrains.iter().enumerate() {
            ui.row(place, |ui| {
                Label::new("Terrain")
                    .muted()
                    .width(ui.theme().sizes.label_width - 2.0)
                    .show(ui);
                let name = TextField::new(&format!("Name of {}", terrain.name), &terrain.name)
                    .show(ui)
                    .committed;
                out.extend(
                    name.filter(|name| !name.trim().is_empty())
                        .map(|name| self.edit(|set| set.terrains[place].rename(name)).into()),
                );
                let removes = PushButton::icon_only(Icon::X, &format!("Remove {}", terrain.name))
                    .small()
                    .show(ui)
                    .clicked();
                out.extend(removes.then(|| self.edit(|set| _ = set.terrains.remove(place)).into()));
            });
        }
        buttons(ui, "remove", |ui| {
            let removes = PushButton::new("Remove Set and Its Tiles")
                .icon(Icon::Trash2)
                .show(ui)
                .clicked();
            out.extend(removes.then(|| TileEdit::RemoveSet(self.id).into()));
        });
    }
}
