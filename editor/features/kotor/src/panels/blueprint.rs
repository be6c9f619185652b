//! The fields of a KotOR blueprint, or of an area's own files, in the inspector.

use std::collections::BTreeSet;

use maquette_draw::Icon;
use maquette_kotor::{
    GffField, Library, Meaning, area_resources, blueprint_of,
    formats::{Datum, Localised, ResName, ResType},
    gff_fields, instances_of, is_deferred,
};
use maquette_scene::{Address, Version};
use maquette_ui as widgets;
use maquette_ui::{Label, NumberField, PushButton, Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    objects::{PATH_POINT, is_a},
    tab::Tab,
    tab_file::TabId,
    units::{counted, sentence},
    widgets::controls::{action_row, buttons, labelled},
};

use super::picker::Picker;
use crate::{
    commands::resources::{EditExternally, ExportResource},
    edits::KotorChange,
    panels::picker::OpenPicker,
    state::ModuleState,
};

#[derive(Default)]
pub struct BlueprintView {
    read: Option<Read>,
    /// Which of an area's files is shown, if any.
    area_file: Option<usize>,
    /// The labels of the lists that are open.
    open_lists: BTreeSet<String>,
}

/// A parsed GFF, which is cached until the document changes.
struct Read {
    of: (TabId, Version, ResName),
    fields: Result<Vec<GffField>, String>,
    instances: usize,
}

pub fn kotor_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    view: &mut BlueprintView,
    filter: &str,
    out: &mut Vec<AnyCommand>,
) {
    let active = tab
        .selection()
        .active()
        .and_then(|active| tab.document().resolve(active));
    if active.as_ref().is_some_and(|node| is_deferred(node)) {
        ui.section("Model", |ui| {
            action_row(ui, bench, &["kotor.load_rooms"], out)
        });
    }
    if active.is_some_and(|node| is_a(&node, PATH_POINT)) {
        ui.section("Path graph", |ui| {
            action_row(ui, bench, &["kotor.link_paths", "kotor.unlink_paths"], out)
        });
    }
    let Some(library) = &tab.state::<ModuleState>().library else {
        return;
    };
    let blueprint = |address| blueprint_of(&*tab.document().resolve(address)?);
    let shared = tab.selection().active().and_then(blueprint).filter(|name| {
        tab.selection()
            .iter()
            .all(|other| blueprint(other).as_ref() == Some(name))
    });
    if let Some(name) = shared {
        let entities = tab.selection().iter().filter_map(Address::own).collect();
        ui.section("Blueprint", |ui| {
            ui.row("file", |ui| {
                Label::new(&name.to_string()).strong().fill_width().show(ui);
                side_button(
                    ui,
                    Icon::List,
                    "Choose another blueprint",
                    OpenPicker(Picker::for_blueprint(entities, name.kind())),
                    out,
                );
                side_button(
                    ui,
                    Icon::FileOutput,
                    "Export the blueprint",
                    ExportResource(name.clone(), None),
                    out,
                );
            });
            let sharing = match view.read(tab, library, &name).instances {
                ..=1 => "Instances share a blueprint. This is its only one here.".to_owned(),
                count => format!(
                    "{} share this blueprint, and an edit changes them all.",
                    counted(count, "instance")
                ),
            };
            Label::new(&sharing).small().wrap().show(ui);
            view.fields_ui(ui, &name, filter, out);
        });
    }
    let files = Some(library)
        .filter(|_| tab.selection().is_empty())
        .map(|library| area_resources(tab.document(), library))
        .unwrap_or_default();
    if !files.is_empty() {
        ui.section("Module files", |ui| {
            buttons(ui, "files", |ui| {
                for (index, name) in files.iter().enumerate() {
                    let is_shown = view.area_file == Some(index);
                    if PushButton::new(&name.to_string())
                        .small()
                        .selected(is_shown)
                        .show(ui)
                        .clicked()
                    {
                        view.area_file = (!is_shown).then_some(index);
                    }
                }
            });
            if let Some(name) = view.area_file.and_then(|index| files.get(index)) {
                view.read(tab, library, name);
                view.fields_ui(ui, name, filter, out);
            }
        });
    }
}

impl BlueprintView {
    fn read(&mut self, tab: &Tab, library: &Library, name: &ResName) -> &Read {
        let of = (tab.id, tab.history().version(), name.clone());
        // A drag changes no resource, so the cache stays valid during one.
        self.read
            .take_if(|read| read.of != of && !(tab.is_revising() && read.of.2 == *name));
        self.read.get_or_insert_with(|| Read {
            of,
            fields: gff_fields(&library.refreshed(tab.document()), name),
            instances: instances_of(tab.document(), name).len(),
        })
    }

    fn fields_ui(&mut self, ui: &mut Ui, name: &ResName, filter: &str, out: &mut Vec<AnyCommand>) {
        let fields = match self.read.as_ref().map(|read| &read.fields) {
            Some(Ok(fields)) => fields,
            Some(Err(cause)) => {
                Label::new(&sentence(cause))
                    .color(ui.theme().colors.warning)
                    .wrap()
                    .show(ui);
                return;
            }
            None => return,
        };
        for field in fields {
            let is_holder = matches!(field.value, Datum::List(_) | Datum::Struct(_));
            let is_shown = match field.path.split_once('/') {
                _ if !filter.is_empty() => !is_holder && field.path.to_lowercase().contains(filter),
                Some((list, _)) => !is_holder && self.open_lists.contains(list),
                None => true,
            };
            if is_shown && is_holder {
                let is_open = self.open_lists.contains(&field.path);
                let is_empty = !fields.iter().any(|inner| {
                    inner
                        .path
                        .split_once('/')
                        .is_some_and(|(list, _)| list == field.path)
                });
                let button = PushButton::new(&field.path).icon(if is_open {
                    Icon::ChevronDown
                } else {
                    Icon::ChevronRight
                });
                if button
                    .flat()
                    .small()
                    .disabled(is_empty.then_some("It is empty"))
                    .show(ui)
                    .clicked()
                    && !self.open_lists.remove(&field.path)
                {
                    self.open_lists.insert(field.path.clone());
                }
            } else if is_shown {
                field_ui(ui, name, field, out);
            }
        }
    }
}

fn field_ui(ui: &mut Ui, name: &ResName, field: &GffField, out: &mut Vec<AnyCommand>) {
    let GffField {
        path,
        value,
        meaning,
        caption,
    } = field;
    let row = Style::row()
        .fill_width()
        .min_height(ui.theme().row_height())
        .gap(ui.theme().sizes.row_margin);
    let mut changed = None;
    // The game's labels are long, and a path inside a list is longer.
    ui.group(path, row, |ui| {
        let label = Label::new(path)
            .muted()
            .width(ui.theme().sizes.label_width * 1.4)
            .show(ui);
        ui.tooltip(label, &format!("{path}: {}", value.type_name()), "");
        changed = match (value, value.text(), value.number()) {
            (_, _, Some(number)) if *meaning == Meaning::Flag => ui
                .bare_check_box(path, Some(number != 0.0))
                .map(|is_on| Datum::U8(is_on.into())),
            (_, _, Some(number)) => number_ui(
                ui,
                path,
                number,
                matches!(value, Datum::F32(_) | Datum::F64(_)),
            )
            .map(Datum::F64),
            (Datum::Localised(_) | Datum::Text(_) | Datum::ResRef(_), text, _) => {
                // The game shows the talk table's text, where there is one, and not the string's own.
                let shown = caption.as_deref().or(text).unwrap_or_default();
                TextField::new(path, shown)
                    .show(ui)
                    .committed
                    .filter(|typed| typed != shown)
                    .map(Datum::Text)
            }
            (Datum::Vector(vector), ..) => {
                ui.label(&format!("{vector:.3}"));
                None
            }
            _ => {
                Label::new(value.type_name()).small().show(ui);
                None
            }
        };
        let lent = match *meaning {
            Meaning::Names(kind) => value
                .text()
                .filter(|stem| !stem.is_empty())
                .map(|stem| kind.named(stem)),
            Meaning::Row(table) => Some(ResType::TWO_DA.named(table)),
            Meaning::Plain | Meaning::Flag => return,
        };
        side_button(
            ui,
            Icon::List,
            &format!("Choose {path}"),
            OpenPicker(Picker::for_field(name, path, *meaning)),
            out,
        );
        if let Some(lent) = lent {
            side_button(
                ui,
                Icon::ExternalLink,
                &format!("Open {lent} in your editor"),
                EditExternally(lent),
                out,
            );
        }
    });
    ui.group(
        (path, "caption"),
        Style::column().fill_width(),
        |ui| match (value, caption) {
            (Datum::Localised(string), _) if string.strref >= 0 => {
                labelled(ui, "  Talk table", |ui| {
                    let strref = number_ui(
                        ui,
                        &format!("{path} in the talk table"),
                        string.strref.into(),
                        false,
                    );
                    changed = changed.take().or(strref.map(|strref| {
                        Datum::Localised(Localised {
                            strref: (strref as i32).max(-1),
                            ..string.clone()
                        })
                    }));
                })
            }
            (_, Some(caption)) => {
                _ = Label::new(caption)
                    .small()
                    .fill_width()
                    .align(widgets::Align::End)
                    .show(ui)
            }
            _ => {}
        },
    );
    out.extend(changed.map(|value| KotorChange::Field(name.clone(), path.clone(), value).into()));
}

/// Shows a number that can be typed but not scrubbed, since each new value rewrites a file.
fn number_ui(ui: &mut Ui, label: &str, number: f64, has_fraction: bool) -> Option<f64> {
    let (decimals, step) = if has_fraction { (4, 0.1) } else { (0, 1.0) };
    match NumberField::new(label, number)
        .decimals(decimals)
        .step(step)
        .unscrubbed()
        .show(ui)?
    {
        widgets::Edit::Set(number) => Some(number),
        _ => None,
    }
}

pub fn side_button(
    ui: &mut Ui,
    icon: Icon,
    label: &str,
    command: impl Command,
    out: &mut Vec<AnyCommand>,
) {
    out.extend(
        PushButton::icon_only(icon, label)
            .small()
            .show(ui)
            .clicked()
            .then(|| command.into()),
    );
}
