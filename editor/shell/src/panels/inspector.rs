//! The fields that everything selected has in common. An edit goes to all of them.

use maquette_draw::Icon;
use maquette_scene::{Address, Class, Drawable, Kind, Layer, Resource, Value, Workspace};
use maquette_ui::{Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::steps::edit_nodes,
    edits::fields::SetCustomField,
    files::paths::file_name,
    games::{GAME_FIELD, TargetGame, is_made_for},
    hooks::objection_to_field,
    mode::InspectorStyle,
    modes::arrange::ArrangeMode,
    objects::lighting,
    panels::{InspectorFilter, PanelSection, Region, inspector_filter, passes_filter, sections_ui},
    properties::{Property, is_private},
    registry::Registry,
    tab::Tab,
    units::{counted, grouped},
    widgets::{
        controls::{action_row, advice, fact, filter_bar, labelled},
        custom::{NewField, custom_fields_ui},
        fields::{name_ui, rows_ui},
    },
};

pub fn register(registry: &mut Registry) {
    registry.section(Region::Inspector, 50, |ui, bench, tab, out| {
        // Keying by what is selected keeps a half-typed value from landing on something else.
        let key = (tab.selection().active(), tab.selection().len());
        ui.group(key, Style::column().fill_width(), |ui| {
            if !tab.selection().is_empty() {
                selection_ui(ui, bench, tab, &inspector_filter(bench, tab), out);
            }
        })
    });
    registry.section(Region::Inspector, 66, |ui, bench, tab, out| {
        if is_on_object(tab)
            && (tab.tooling.mode.is::<ArrangeMode>() || tab.tooling.mode.is_flat())
            && passes_filter(bench, tab, "your fields")
        {
            own_fields_ui(ui, tab, &mut bench.view_state(), out);
        }
    });
    registry.section(Region::Inspector, 90, |ui, bench, tab, out| {
        if bench.profile().is_none() && tab.selection().is_empty() && !tab.tooling.mode.is_flat() {
            document_ui(ui, tab, out);
        }
    });
    registry.section(Region::NodeFoot, 50, |ui, _, tab, _| facts_ui(ui, tab));
    registry.section(Region::NodeFoot, 90, |ui, bench, tab, out| {
        if (tab.selection().iter()).all(|address| tab.document().instance_around(address).is_some())
        {
            action_row(
                ui,
                bench,
                &["prefab.open", "prefab.revert", "prefab.unpack"],
                out,
            );
        }
    });
}

pub fn inspector_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    if let (Some(game), Some(_)) = (&tab.preview, tab.game()) {
        return game.inspector_ui(ui, bench, tab, out);
    }
    let only_sections = bench
        .profile()
        .map(|profile| &profile.sections[..])
        .filter(|titles| !titles.is_empty());
    let (mode, background) = (tab.tooling.mode, ui.theme().colors.inspector_background);
    ui.group(
        "Inspector",
        Style::column().fill().background(background),
        |ui| {
            filter_bar(ui, |ui| {
                if mode.inspector_style() == InspectorStyle::Filtered && only_sections.is_none() {
                    let filter = &mut bench.view_state::<InspectorFilter>().0;
                    let field = TextField::new("Filter properties", filter)
                        .placeholder("Filter properties")
                        .icon(Icon::Search);
                    if let Some(text) = field.show(ui).changed {
                        *filter = text;
                    }
                }
            });
            let key = ("fields", tab.id, mode.info().introduction_key);
            ui.group(key, Style::column().fill().scrolling(), |ui| {
                ui.only_sections(only_sections, |ui| {
                    sections_ui(ui, Region::InspectorHead, bench, tab, out);
                    if mode.inspector_style() != InspectorStyle::Own {
                        sections_ui(ui, Region::Inspector, bench, tab, out);
                    }
                })
            });
        },
    );
}

fn is_on_object(tab: &Tab) -> bool {
    let class = tab
        .only_selected()
        .and_then(|slot| tab.graph()[slot].node.class());
    class.is_some_and(|class| !class.is_piece())
}

/// Shows the fields that the user has given the selected entity, besides those of its class.
fn own_fields_ui(ui: &mut Ui, tab: &Tab, new_field: &mut NewField, out: &mut Vec<AnyCommand>) {
    let Some(node) = tab.only_selected().map(|slot| &tab.graph()[slot].node) else {
        return;
    };
    let own = node.fields.iter().filter(|(key, _)| {
        node.class()
            .is_none_or(|class| class.value(node, key).is_none())
            && ![Layer::FIELD, Class::OWN_MODEL, Class::INHERITED_TAG].contains(&key.as_str())
            && !is_private(tab.registry, key)
    });
    ui.section("Your fields", |ui| {
        custom_fields_ui(
            ui,
            own,
            new_field,
            &|key, value| SetCustomField(key.to_owned(), value).into(),
            out,
        )
    });
}

fn document_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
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
        game_ui(ui, tab, out);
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

/// Lets the user say which game a level is for, so that its entities show that game's fields.
fn game_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (document, games) = (tab.document(), tab.registry.all::<TargetGame>());
    if document.workspace() != Workspace::Level || games.is_empty() {
        return;
    }
    let titles = Vec::from_iter(
        ["Your own game"]
            .into_iter()
            .chain(games.iter().map(|game| game.title)),
    );
    let chosen = games
        .iter()
        .position(|game| is_made_for(tab.registry, document, game.id));
    let is_settled = games.iter().any(|game| (game.recognises)(document));
    labelled(ui, "Made for", |ui| {
        ui.disabled(
            is_settled.then_some("It has files of that game in it"),
            |ui| {
                let picked = ui.drop_down(
                    "Made for",
                    &titles,
                    Some(chosen.map_or(0, |index| index + 1)),
                );
                out.extend(picked.map(|index| {
                    let id = index
                        .checked_sub(1)
                        .map(|index| Value::Text(games[index].id.to_owned()));
                    edit_nodes(Address::root(), SetCustomField(GAME_FIELD.to_owned(), id))
                }));
            },
        )
    });
}

fn selection_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    filter: &str,
    out: &mut Vec<AnyCommand>,
) {
    let matches = |texts: &[&str]| {
        texts
            .iter()
            .any(|text| text.to_lowercase().contains(filter))
    };
    // While a map is painted, the palettes need the room.
    let is_left_out = |section| {
        section == "Anchor"
            || section == "Custom" && is_on_object(tab)
            || tab.tooling.mode.is_flat() && matches!(section, "Transform" | "Display")
    };
    // These have rows of their own.
    let is_level = tab.tooling.workspace == Workspace::Level;
    let is_room = tab
        .only_selected()
        .is_some_and(|slot| tab.graph()[slot].node.room.is_some());
    let is_reserved =
        |key| is_level && key == Layer::FIELD || is_room && lighting::FIELDS.contains(&key);
    // A field that a feature forbids editing is left out, since its class's default would pass for
    // the real value.
    let is_forbidden = |property: &Property| {
        property.axis.is_none()
            && property.key != "name"
            && tab
                .selection()
                .active()
                .is_some_and(|active| objection_to_field(tab, active, &property.key).is_some())
    };
    let shown = Vec::from_iter(tab.common().properties.iter().filter(|property| {
        !is_left_out(property.section.as_str())
            && !is_reserved(property.key.as_str())
            && !is_forbidden(property)
            && matches(&[&property.label, &property.section])
    }));
    // The regions that go with a field, if it has any.
    let regions = || {
        bench
            .registry
            .all::<PanelSection>()
            .iter()
            .map(|section| section.region)
    };
    let after = |property: &Property| {
        regions().find(|&region| matches!(region, Region::AfterField(key) if key == property.key))
    };
    let with = |property: &&Property| {
        regions().find(|&region| matches!(region, Region::WithField(key) if key == property.key))
    };
    let declare =
        |ui: &mut Ui, region, out: &mut Vec<AnyCommand>| sections_ui(ui, region, bench, tab, out);
    for section in shown.chunk_by(|a, b| a.section == b.section) {
        let is_identity = section[0].section.is_empty();
        if section[0].section == "Display" {
            declare(ui, Region::BeforeDisplay, out);
        }
        let title = if is_identity {
            &identity_title(tab)
        } else {
            &section[0].section
        };
        ui.section(title, |ui| {
            if is_identity {
                declare(ui, Region::NodeHead, out);
            }
            for rows in section.split_inclusive(|property| after(property).is_some()) {
                rows_ui(ui, tab, rows, out);
                if let Some(region) = rows.last().and_then(|last| after(last)) {
                    declare(ui, region, out);
                }
            }
            for region in section.iter().filter_map(with) {
                declare(ui, region, out);
            }
            if is_identity {
                declare(ui, Region::NodeFoot, out);
            }
        });
    }
    if shown.iter().all(|property| property.section != "Display") {
        declare(ui, Region::BeforeDisplay, out);
    }
}

/// The section's title: the kind of a single node, or the number of nodes.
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

/// Shows the read-only facts about a single node.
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
