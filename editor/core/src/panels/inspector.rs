//! The fields that everything selected has in common. An edit goes to all of them.

use maquette_draw::Icon;
use maquette_geom::Color;
use maquette_scene::{Address, FieldType, Kind, Resource, Unit, Value, Workspace};
use maquette_ui::{ColorField, Label, Style, TextField, Ui};

use super::{
    controls::{Measure, advice, command_for, heading, labelled},
    material::material_ui,
};
use crate::{
    commands::Command,
    edits::Edit,
    files::file_name,
    properties::Property,
    tab::Tab,
    units::{counted, grouped},
};

const AXES: [&str; 3] = ["X", "Y", "Z"];

pub fn inspector_ui(ui: &mut Ui, tab: &Tab, filter: &mut String, out: &mut Vec<Command>) {
    let background = ui.theme().colors.inspector_background;
    ui.region(
        "Inspector",
        Style::column().fill().background(background),
        |ui| {
            heading(ui, "Inspector", |ui| {
                let field = TextField::new("Filter properties", filter)
                    .placeholder("Filter properties")
                    .icon(Icon::Search);
                field
                    .show(ui)
                    .changed
                    .into_iter()
                    .for_each(|text| *filter = text);
            });
            ui.group("fields", Style::column().fill().scrolling(), |ui| {
                // Keying by what is selected keeps a half-typed value from landing on something else.
                let key = (tab.id, tab.selection().active(), tab.selection().len());
                ui.group(key, Style::column().fill_width(), |ui| {
                    match tab.selection().is_empty() {
                        true => document_ui(ui, tab, out),
                        false => selection_ui(ui, tab, &filter.trim().to_lowercase(), out),
                    }
                });
            });
        },
    );
}

fn document_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<Command>) {
    let document = tab.document();
    ui.section("Document", |ui| {
        labelled(ui, "Name", |ui| {
            let name = TextField::new("Document name", &document.root().name)
                .show(ui)
                .committed;
            let root = [Address::root()].into_iter().collect();
            out.extend(
                name.map(|name| Command::EditNodes(root, Edit::set("name", Value::Text(name)))),
            );
        });
        let workspace = match document.workspace() {
            Workspace::Prop => "Prop",
            Workspace::Level => "Level",
        };
        fact(ui, "Workspace", workspace);
        fact(ui, "Objects", &grouped(document.node_count()));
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

fn selection_ui(ui: &mut Ui, tab: &Tab, filter: &str, out: &mut Vec<Command>) {
    let matches = |texts: &[&str]| {
        texts
            .iter()
            .any(|text| text.to_lowercase().contains(filter))
    };
    let shown = Vec::from_iter(
        tab.common()
            .properties
            .iter()
            .filter(|property| matches(&[&property.label, property.section])),
    );
    let shows_material = matches(&["material", "colour", "texture"]);
    if shown.is_empty() && !shows_material {
        advice(ui, "No property has that in its name.");
    }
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
            for row in section.chunk_by(|a, b| a.label == b.label) {
                labelled(ui, &row[0].label, |ui| {
                    row.iter()
                        .for_each(|property| property_ui(ui, tab, property, out))
                });
            }
            if is_identity {
                facts_ui(ui, tab);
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
        |node| format!("{} node", node.kind.name()),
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
    match (&placed.node.kind, &placed.form) {
        (Kind::Mesh(_), Some(maquette_scene::Form::Mesh { mesh, .. })) => {
            fact(ui, "Triangles", &grouped(mesh.triangles().len()))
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

fn fact(ui: &mut Ui, label: &str, value: &str) {
    labelled(ui, label, |ui| _ = Label::new(value).show(ui));
}

fn property_ui(ui: &mut Ui, tab: &Tab, property: &Property, out: &mut Vec<Command>) {
    let Property {
        key,
        label,
        value,
        is_mixed,
        ..
    } = property;
    let edit = |value| Edit::set(key, value);
    let set = |value| Command::Edit(edit(value));
    let color_ui = |ui: &mut Ui, color: Color| {
        let change = ColorField::new(&format!("{label} colour"), color)
            .mixed(*is_mixed)
            .show(ui);
        change.map(|change| command_for(change, |color| edit(Value::Color(color))))
    };
    let command = match (property.of_type, value) {
        (FieldType::Number(unit), &Value::Number(number)) => {
            number_ui(ui, tab, property, unit, number)
        }
        (FieldType::Bool, &Value::Bool(on)) => ui
            .bare_check_box(label, (!is_mixed).then_some(on))
            .map(|on| set(Value::Bool(on))),
        (FieldType::Text, Value::Text(text)) => {
            let field = TextField::new(label, if *is_mixed { "" } else { text });
            let typed = field
                .placeholder(if *is_mixed { "Mixed" } else { "" })
                .show(ui)
                .committed;
            typed
                .filter(|text| key != "name" || !text.trim().is_empty())
                .map(|text| set(Value::Text(text)))
        }
        (FieldType::Choice(options), Value::Text(text)) => {
            let chosen = options
                .iter()
                .position(|option| option == text)
                .filter(|_| !is_mixed);
            ui.drop_down(label, options, chosen)
                .map(|index| set(Value::Text(options[index].to_owned())))
        }
        (FieldType::Color, &Value::Color(color)) => color_ui(ui, color),
        (FieldType::Paint(usual), value) => {
            let color = if let Value::Color(color) = *value {
                Some(color)
            } else {
                None
            };
            let switched =
                ui.bare_check_box(label, (!property.is_partly_none).then_some(color.is_some()));
            let picked = (color.is_some() || *is_mixed)
                .then(|| color_ui(ui, color.unwrap_or(usual)))
                .flatten();
            picked.or(switched.map(|on| {
                set(if on {
                    Value::Color(color.unwrap_or(usual))
                } else {
                    Value::None
                })
            }))
        }
        _ => None,
    };
    out.extend(command);
}

fn number_ui(
    ui: &mut Ui,
    tab: &Tab,
    property: &Property,
    unit: Unit,
    number: f64,
) -> Option<Command> {
    let mut measure = Measure::new(unit, tab.units());
    let label = property.axis.map_or_else(
        || property.label.clone(),
        |axis| format!("{} {}", property.label, AXES[axis]),
    );
    // Three fields to a row leave no room for the unit of a length.
    if unit == Unit::Position {
        measure.suffix.clear();
    }
    let mut field = measure.field(&label, number).mixed(property.is_mixed);
    if let Some(axis) = property.axis {
        let colors = &ui.theme().canvas.colors;
        field = field.prefix(AXES[axis], [colors.x, colors.y, colors.z][axis]);
    }
    let change = field.show(ui)?;
    Some(command_for(change, |shown| {
        Edit::set(&property.key, Value::Number(measure.stored(shown)))
    }))
}
