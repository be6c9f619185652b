//! The row of one field of a GFF, with the buttons that choose and edit what it names.

use maquette_draw::Icon;
use maquette_kotor::{
    GffField, JOURNAL, Meaning, Subject, Table,
    formats::{Datum, Localised, ResName, ResType},
};
use maquette_ui::{self as widgets, Align, Label, NumberField, PushButton, Style, TextField, Ui};
use maquette_workbench::{
    command::{AnyCommand, Command},
    widgets::controls::{has_large_text, labelled},
};

use crate::{
    dialogs::{
        naming::EditNamed,
        picker::{OpenPicker, Picker},
        uses::FindUses,
    },
    editors::{OpenResource, Target},
    edits::KotorChange,
};

/// What stands for a line break in a field of one line.
const LINE_BREAK: &str = "↵";

/// Text of more characters than this is shown in full under its field.
const FITS_IN_FIELD: usize = 28;

/// The first text field that is shown while `takes_focus` is set takes the focus.
pub fn field_ui(
    ui: &mut Ui,
    name: &ResName,
    title: &str,
    field: &GffField,
    takes_focus: &mut bool,
    out: &mut Vec<AnyCommand>,
) {
    let (label, mut changed) = (label_of(title, &field.path), None);
    ui.column("field", |ui| {
        titled(ui, title, |ui| {
            changed = value_ui(ui, &label, field, takes_focus);
            buttons_ui(ui, name, &label, field, out);
        });
        changed = changed.take().or(caption_ui(ui, &label, field, out));
    });
    out.extend(changed.map(|value| KotorChange::Gff(name.clone(), field.set_to(value)).into()));
}

pub fn side_button(
    ui: &mut Ui,
    icon: Icon,
    label: &str,
    command: impl Command,
    out: &mut Vec<AnyCommand>,
) {
    let clicked = PushButton::icon_only(icon, label)
        .small()
        .show(ui)
        .clicked();
    out.extend(clicked.then(|| command.into()));
}

/// Text as a field of one line shows it.
pub fn shown_text(text: &str) -> String {
    text.replace("\r\n", LINE_BREAK).replace('\n', LINE_BREAK)
}

pub fn stored_text(shown: &str) -> String {
    shown.replace(LINE_BREAK, "\n")
}

/// The fields of a list's items have the same titles, so a screen reader is told their places too. A
/// line, a link and a quest have a form each, and need none.
fn label_of(title: &str, path: &str) -> String {
    let (holder, _) = path.rsplit_once('/').unwrap_or_default();
    let (list, place) = holder.rsplit_once('/').unwrap_or_default();
    let has_own_form = ["Categories", "EntryList", "ReplyList", "StartingList"].contains(&list)
        || list.ends_with("iesList") && list.contains('/');
    match place.parse::<usize>() {
        Ok(place) if !has_own_form => format!("{title} {}", place + 1),
        _ => title.to_owned(),
    }
}

/// Shows a title that may take two lines, and controls that fill the rest of its row.
fn titled(ui: &mut Ui, title: &str, controls: impl FnOnce(&mut Ui)) {
    if has_large_text(ui) {
        return labelled(ui, title, controls);
    }
    let theme = ui.theme();
    let row = Style::row()
        .fill_width()
        .min_height(theme.row_height())
        .gap(theme.sizes.row_margin);
    ui.group(title, row, |ui| {
        let column = Style::column().width(theme.sizes.label_width * 1.3);
        ui.group("title", column, |ui| {
            Label::new(title).muted().wrap().show(ui)
        });
        controls(ui);
    });
}

/// The game shows the talk table's text, where there is one, and not the string's own.
fn text_of(field: &GffField) -> &str {
    field
        .caption
        .as_deref()
        .or(field.value.text())
        .unwrap_or_default()
}

fn value_ui(ui: &mut Ui, label: &str, field: &GffField, takes_focus: &mut bool) -> Option<Datum> {
    match (&field.value, field.value.number(), field.meaning) {
        (_, Some(number), Meaning::Flag) => ui
            .bare_check_box(label, Some(number != 0.0))
            .map(|is_on| Datum::U8(is_on.into())),
        (_, Some(number), Meaning::Choice(names))
            if (0.0..names.len() as f64).contains(&number) =>
        {
            ui.drop_down(label, names, Some(number as usize))
                .map(|choice| Datum::U64(choice as u64))
        }
        (value, Some(number), _) => number_ui(
            ui,
            label,
            number,
            matches!(value, Datum::F32(_) | Datum::F64(_)),
        )
        .map(Datum::F64),
        (Datum::Localised(_) | Datum::Text(_) | Datum::ResRef(_), ..) => {
            let shown = shown_text(text_of(field));
            let too_long = (shown.len() > TextField::MOST_BYTES)
                .then_some("This text is too long to edit here");
            let response = ui.disabled(too_long, |ui| TextField::new(label, &shown).show(ui));
            if std::mem::take(takes_focus) {
                ui.focus(response.id);
            }
            response
                .committed
                .filter(|typed| *typed != shown)
                .map(|typed| Datum::Text(stored_text(&typed)))
        }
        (Datum::Vector(vector), ..) => {
            ui.label(&format!("{vector:.3}"));
            None
        }
        (value, ..) => {
            Label::new(value.type_name()).small().show(ui);
            None
        }
    }
}

fn buttons_ui(
    ui: &mut Ui,
    name: &ResName,
    label: &str,
    field: &GffField,
    out: &mut Vec<AnyCommand>,
) {
    let (edit, text) = (
        format!("Edit {label}"),
        field.value.text().unwrap_or_default(),
    );
    if matches!(
        field.meaning,
        Meaning::Names(_) | Meaning::Row(_) | Meaning::Tag | Meaning::Quest
    ) {
        let picker = Picker::for_field(name, label, field);
        side_button(
            ui,
            Icon::List,
            &format!("Choose {label}"),
            OpenPicker(picker),
            out,
        );
    }
    match field.meaning {
        Meaning::Names(kind) => {
            let command = EditNamed {
                owner: name.clone(),
                field: field.clone(),
                kind,
            };
            side_button(
                ui,
                if text.is_empty() {
                    Icon::Plus
                } else {
                    Icon::Pencil
                },
                &edit,
                command,
                out,
            );
        }
        Meaning::Row(table) => {
            let row = field.value.number().map(|row| Target::Row(row as usize));
            side_button(
                ui,
                Icon::Pencil,
                &edit,
                OpenResource(ResType::TWO_DA.named(table), row),
                out,
            );
        }
        Meaning::Quest => side_button(
            ui,
            Icon::Pencil,
            &edit,
            OpenResource(ResType::JRL.named(JOURNAL), None),
            out,
        ),
        Meaning::Plain if matches!(field.value, Datum::Localised(_)) => {
            let picker = Picker::for_text(name, label, field);
            side_button(
                ui,
                Icon::Languages,
                &format!("Choose {label} from the talk table"),
                OpenPicker(picker),
                out,
            );
        }
        Meaning::OwnTag if !text.is_empty() => {
            side_button(
                ui,
                Icon::Search,
                "Find Uses of the Tag",
                FindUses(Subject::Tag(text.to_owned())),
                out,
            );
        }
        _ => {}
    }
}

/// Shows the label of a row, a long text in full, or the entry of the talk table that a text is.
fn caption_ui(
    ui: &mut Ui,
    label: &str,
    field: &GffField,
    out: &mut Vec<AnyCommand>,
) -> Option<Datum> {
    let Datum::Localised(string) = &field.value else {
        let caption = field.caption.as_deref()?;
        ui.group(
            "caption",
            Style::row().fill_width().align(Align::End, Align::Start),
            |ui| Label::new(caption).small().wrap().show(ui),
        );
        return None;
    };
    if text_of(field).chars().count() > FITS_IN_FIELD {
        Label::new(text_of(field)).small().wrap().show(ui);
    }
    let mut changed = None;
    if string.strref >= 0 {
        titled(ui, "  Talk table", |ui| {
            changed = number_ui(
                ui,
                &format!("{label} in the talk table"),
                string.strref.into(),
                false,
            );
            let entry = OpenResource(
                Table::talk_table_name(),
                Some(Target::Row(string.strref as usize)),
            );
            side_button(
                ui,
                Icon::Pencil,
                &format!("Show {label} in the talk table"),
                entry,
                out,
            );
        });
    }
    changed.map(|strref| {
        Datum::Localised(Localised {
            strref: (strref as i32).max(-1),
            ..string.clone()
        })
    })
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
