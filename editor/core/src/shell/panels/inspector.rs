//! The fields that everything selected has in common. An edit goes to all of them.

use maquette_draw::Icon;
use maquette_kotor::PRIVATE_PREFIX;
use maquette_scene::{Class, Drawable, Kind, Layer, Resource, Slot, Workspace};
use maquette_ui::{Style, TextField, Ui};

use crate::{
    features::{
        kotor::panels::blueprint::{BlueprintView, kotor_ui},
        level::{
            mode::RoomMode,
            panels::{
                kit::kit_ui,
                material::material_ui,
                objects::{area_ui, layer_ui, objects_ui, thumbnail_ui},
            },
        },
        props::{
            modes::{AttachMode, ReshapeMode},
            panels::{
                anchors::anchors_ui,
                gradient::gradient_ui,
                points::points_ui,
                prop::{add_ui, name_ui, physics_material_ui},
            },
        },
        puzzle::{
            mode::TileMode,
            panels::{
                layout::layout_ui,
                puzzle::{rules_ui, stairs_ui, verdict_ui},
                tile_set::tile_set_ui,
            },
            state::{Paint, TileModeState},
        },
        rig::panels::{family_ui, poses_ui},
        walkmesh::{mode::WalkmeshMode, panels::walkmesh_ui},
    },
    workbench::{
        Workbench,
        commands::Command,
        edits::Edit,
        files::file_name,
        hooks::objection_to_field,
        modes::arrange::ArrangeMode,
        objects::lighting,
        properties::Property,
        tab::Tab,
        units::{counted, grouped},
        widgets::{
            controls::{action_row, advice, fact, filter_bar},
            custom::{NewField, custom_fields_ui},
            fields::rows_ui,
        },
    },
};

/// How far into a selected subtree to look for a joint.
const MOST_SEARCHED: usize = 64;

#[derive(Default)]
pub struct InspectorView {
    filter: String,
    new_field: NewField,
    blueprint: BlueprintView,
}

pub fn inspector_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    InspectorView {
        filter,
        new_field,
        blueprint,
    }: &mut InspectorView,
    out: &mut Vec<Command>,
) {
    let background = ui.theme().colors.inspector_background;
    ui.group(
        "Inspector",
        Style::column().fill().background(background),
        |ui| {
            let (mode, is_prop) = (
                tab.tooling.mode,
                tab.document().workspace() == Workspace::Prop,
            );
            let has_fields = !mode.is::<AttachMode>() && !tab.selection().is_empty();
            filter_bar(ui, |ui| {
                if mode.is::<ArrangeMode>() || mode.is::<ReshapeMode>() {
                    let field = TextField::new("Filter properties", filter)
                        .placeholder("Filter properties")
                        .icon(Icon::Search);
                    field
                        .show(ui)
                        .changed
                        .into_iter()
                        .for_each(|text| *filter = text);
                }
            });
            let filter = if mode.is::<TileMode>() || mode.is::<RoomMode>() {
                String::new()
            } else {
                filter.trim().to_lowercase()
            };
            let shows = |words: &str| words.contains(&filter);
            ui.group(
                ("fields", tab.id, mode.info().introduction_key),
                Style::column().fill().scrolling(),
                |ui| {
                    if is_prop {
                        ui.group(
                            "name",
                            Style::column()
                                .fill_width()
                                .padding_each(12.0, 0.0, 12.0, 8.0),
                            |ui| name_ui(ui, tab, "Prop Name", out),
                        );
                    }
                    if is_prop && mode.is::<ArrangeMode>() && shows("add a shape erase") {
                        add_ui(ui, bench, out);
                    }
                    if mode.is::<AttachMode>() {
                        return anchors_ui(ui, bench, tab, out);
                    }
                    if mode.is::<WalkmeshMode>() {
                        return walkmesh_ui(ui, bench, tab, out);
                    }
                    verdict_ui(ui, bench, tab, out);
                    let is_on_entity = tab
                        .only_selected()
                        .is_some_and(|slot| tab.graph()[slot].node.piece().is_some());
                    // The palettes stay put while entities are being placed, and otherwise give way to one's fields.
                    let is_placing = tab.state::<TileModeState>().tool.paints()
                        && matches!(tab.state::<TileModeState>().paint, Paint::Entity(..));
                    let has_palettes_first = !is_on_entity || is_placing;
                    if mode.is::<TileMode>() && has_palettes_first {
                        layout_ui(ui, bench, tab, out);
                    }
                    if mode.is::<RoomMode>() {
                        kit_ui(ui, bench, tab, out);
                    }
                    if mode.is::<ReshapeMode>() && shows("points mirror") {
                        points_ui(ui, bench, tab, out);
                    }
                    // Keying by what is selected keeps a half-typed value from landing on something else.
                    ui.group(
                        (tab.selection().active(), tab.selection().len()),
                        Style::column().fill_width(),
                        |ui| {
                            if has_fields {
                                selection_ui(ui, bench, tab, &filter, out)
                            }
                        },
                    );
                    if mode.is::<ArrangeMode>() && has_fields {
                        kotor_ui(ui, bench, tab, blueprint, &filter, out);
                    }
                    if mode.is::<TileMode>() && !has_palettes_first {
                        layout_ui(ui, bench, tab, out);
                    }
                    if mode.is::<ArrangeMode>() && shows("camera series scatter copies") {
                        objects_ui(ui, bench, tab, out);
                    }
                    let object = tab.only_selected().filter(|&slot| {
                        tab.graph()[slot]
                            .node
                            .class()
                            .is_some_and(|class| !class.is_piece())
                    });
                    if object.is_some() && mode.is::<ArrangeMode>() && shows("your fields") {
                        own_fields_ui(ui, tab, new_field, out);
                    }
                    if !has_fields
                        && mode.is::<ArrangeMode>()
                        && tab.tooling.workspace == Workspace::Level
                        && shows("area lighting ambient fog music")
                    {
                        area_ui(ui, tab, &tab.graph()[Slot::ROOT], out);
                    }
                    if mode.is::<ArrangeMode>() && !has_fields {
                        kotor_ui(ui, bench, tab, blueprint, &filter, out);
                    }
                    let room = tab
                        .only_selected()
                        .map(|slot| &tab.graph()[slot])
                        .filter(|placed| placed.node.room.is_some());
                    if let Some(room) = room.filter(|_| shows("room lighting ambient fog music")) {
                        ui.disabled(
                            objection_to_field(tab, &room.address, lighting::FOG),
                            |ui| area_ui(ui, tab, room, out),
                        );
                    }
                    if is_prop && shows("material preset mass friction bounce") {
                        physics_material_ui(ui, tab, out);
                    }
                    let holds_joints = tab.only_selected().is_some_and(|slot| {
                        tab.graph()
                            .subtree(slot)
                            .take(MOST_SEARCHED)
                            .any(|slot| tab.graph()[slot].node.joint().is_some())
                    });
                    if (tab.tooling.is_character() || holds_joints)
                        && mode.is::<ArrangeMode>()
                        && shows("poses")
                    {
                        poses_ui(ui, bench, tab, out);
                    }

                    if tab.node_index().entities().next().is_some()
                        && shows("rules goal push limit grabbing")
                    {
                        rules_ui(ui, tab, out);
                    }
                    if mode.is::<TileMode>() && !is_on_entity {
                        tile_set_ui(ui, tab, new_field, out);
                    }
                    if !has_fields && !mode.is::<TileMode>() {
                        document_ui(ui, tab, out);
                    }
                },
            );
        },
    );
}

/// The fields that the user has given the selected entity, besides those of its class.
fn own_fields_ui(ui: &mut Ui, tab: &Tab, new_field: &mut NewField, out: &mut Vec<Command>) {
    let Some(node) = tab.only_selected().map(|slot| &tab.graph()[slot].node) else {
        return;
    };
    let own = node.fields.iter().filter(|(key, _)| {
        node.class()
            .is_none_or(|class| class.value(node, key).is_none())
            && ![Layer::FIELD, Class::OWN_MODEL].contains(&key.as_str())
            && !key.starts_with(PRIVATE_PREFIX)
    });
    ui.section("Your fields", |ui| {
        custom_fields_ui(
            ui,
            own,
            new_field,
            &|key, value| Edit::Custom(key.to_owned(), value),
            out,
        )
    });
}

fn document_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<Command>) {
    let document = tab.document();
    ui.section("Document", |ui| {
        if document.workspace() != Workspace::Prop {
            name_ui(
                ui,
                tab,
                if document.workspace() != Workspace::Character {
                    "Level Name"
                } else {
                    "Name"
                },
                out,
            );
        }
        fact(ui, "Nodes", &grouped(document.node_count()));
        let bounds = tab.graph().bounds();
        if !bounds.is_empty() {
            let (units, size) = (tab.units(), bounds.size());
            let sides = size
                .to_array()
                .into_iter()
                .take(if size.z > 0.0 { 3 } else { 2 });
            fact(
                ui,
                "Size",
                &format!(
                    "{} {}",
                    Vec::from_iter(sides.map(|side| units.number(side))).join(" × "),
                    units.symbol
                ),
            );
        }
    });
    advice(
        ui,
        "Select something in the viewport or the hierarchy to edit it here.",
    );
}

fn selection_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, filter: &str, out: &mut Vec<Command>) {
    let matches = |texts: &[&str]| {
        texts
            .iter()
            .any(|text| text.to_lowercase().contains(filter))
    };
    // In Layout, the palettes need the room.
    let is_on_object = tab.only_selected().is_some_and(|slot| {
        tab.graph()[slot]
            .node
            .class()
            .is_some_and(|class| !class.is_piece())
    });
    let is_left_out = |section| {
        section == "Anchor"
            || section == "Custom" && is_on_object
            || tab.tooling.mode.is::<TileMode>() && matches!(section, "Transform" | "Display")
    };
    // These have rows of their own.
    let is_level = tab.tooling.workspace == Workspace::Level;
    let is_room = tab
        .only_selected()
        .is_some_and(|slot| tab.graph()[slot].node.room.is_some());
    let is_reserved =
        |key| is_level && key == Layer::FIELD || is_room && lighting::FIELDS.contains(&key);
    // A class's defaults would pass for the values that the blueprint has.
    let is_blueprints = |property: &Property| {
        property.axis.is_none()
            && property.key != "name"
            && tab
                .selection()
                .active()
                .is_some_and(|active| objection_to_field(tab, active, &property.key).is_some())
    };
    let shown = Vec::from_iter(tab.common().properties.iter().filter(|property| {
        !is_left_out(property.section)
            && !is_reserved(property.key.as_str())
            && !is_blueprints(property)
            && matches(&[&property.label, property.section])
    }));
    let shows_material = matches(&["surface material colour texture"]);
    for section in shown.chunk_by(|a, b| a.section == b.section) {
        let is_identity = section[0].section.is_empty();
        if section[0].section == "Display" && shows_material {
            material_ui(ui, tab, out);
        }
        let title = if is_identity {
            &identity_title(tab)
        } else {
            section[0].section
        };
        ui.section(title, |ui| {
            if is_identity && is_level {
                thumbnail_ui(ui, bench, tab, out);
            }
            for rows in section.split_inclusive(|property| property.key == "fill_style") {
                rows_ui(ui, tab, rows, out);
                if rows.last().is_some_and(|last| last.key == "fill_style") {
                    gradient_ui(ui, tab, out);
                }
            }
            if section.iter().any(|property| property.key == "spawn") {
                stairs_ui(ui, tab, out);
            }
            if is_identity {
                if is_level {
                    layer_ui(ui, tab, out);
                }
                facts_ui(ui, tab);
                if tab.tooling.is_character() {
                    family_ui(ui, tab, out);
                }
                if tab
                    .selection()
                    .iter()
                    .all(|address| tab.document().instance_around(address).is_some())
                {
                    action_row(
                        ui,
                        bench,
                        &["prefab.open", "prefab.revert", "prefab.unpack"],
                        out,
                    );
                }
            }
        });
    }
    if shows_material && shown.iter().all(|property| property.section != "Display") {
        material_ui(ui, tab, out);
    }
}

/// The kind of one node, or the number of several.
fn identity_title(tab: &Tab) -> String {
    let selection = tab.selection();
    let only = selection
        .active()
        .filter(|_| selection.len() == 1)
        .and_then(|at| tab.document().resolve(at));
    only.map_or_else(
        || counted(selection.len(), "object"),
        |node| {
            if node.room.is_some() {
                "Room".to_owned()
            } else {
                format!("{} node", node.kind.name())
            }
        },
    )
}

/// What can be said about a single node but not edited.
fn facts_ui(ui: &mut Ui, tab: &Tab) {
    let Some(address) = tab
        .selection()
        .active()
        .filter(|_| tab.selection().len() == 1)
    else {
        return;
    };
    let Some(placed) = tab.graph().find(address).map(|slot| &tab.graph()[slot]) else {
        return;
    };
    match (&placed.node.kind, &placed.drawable) {
        (Kind::Mesh(_), Some(Drawable::Mesh { mesh, .. })) => {
            fact(ui, "Triangles", &grouped(mesh.triangles().len()))
        }
        (Kind::Reference(reference), _) => {
            if let Some(Resource::Image(image)) =
                tab.document().resource_for(address, reference.image)
            {
                fact(ui, "File", &file_name(&image.path));
            }
        }
        (Kind::Instance(instance), _) => {
            if let Some(Resource::Prefab(file)) =
                tab.document().resource_for(address, instance.prefab())
            {
                fact(ui, "File", &file_name(&file.path));
            }
            fact(
                ui,
                "Edited here",
                &counted(instance.overridden().count(), "part"),
            );
        }
        _ => {}
    }
}
