//! The buttons that the inspector has for a reference, a point or a file.

use maquette_draw::Icon;
use maquette_scene::{Value, ValueType};
use maquette_ui::{Label, PushButton, Style, Ui};
use maquette_workbench::{
    command::AnyCommand,
    tab::Tab,
    widgets::values::{Item, small_button},
};

use super::{
    chooser::ChooseTarget,
    edits::ChooseFile,
    picking::{Pick, Picking, Wanted},
};

pub fn item_ui(ui: &mut Ui, tab: &Tab, item: Item, out: &mut Vec<AnyCommand>) {
    let label = match item.index {
        Some(index) => format!("{} {}", item.field.label(), index + 1),
        None => item.field.label().to_owned(),
    };
    let wanted = match item.field.value_type {
        ValueType::Reference => {
            target_ui(ui, tab, item, &label, out);
            Wanted::Target(item.into())
        }
        ValueType::Point => Wanted::Point(item.into()),
        ValueType::File => {
            let is_clicked =
                small_button(ui, Icon::FolderOpen, &format!("Browse for {label}"), None);
            return out.extend(is_clicked.then(|| ChooseFile(item.into(), None).into()));
        }
        _ => return,
    };
    let is_picking = tab.state::<Picking>().0.as_ref() == Some(&wanted);
    let label = format!("Pick {label}");
    let button = PushButton::icon_only(Icon::Crosshair, &label)
        .small()
        .selected(is_picking);
    out.extend(
        button
            .show(ui)
            .clicked()
            .then(|| Pick((!is_picking).then_some(wanted)).into()),
    );
}

/// Shows the name of a reference's target, on a button that chooses another.
fn target_ui(ui: &mut Ui, tab: &Tab, item: Item, label: &str, out: &mut Vec<AnyCommand>) {
    let (document, theme) = (tab.document(), ui.theme());
    let (name, color) = match item.shown() {
        _ if item.is_mixed => ("Mixed".to_owned(), theme.colors.text_muted),
        Value::Node(reference) => {
            let target = tab
                .selection()
                .active()
                .and_then(|owner| document.referent(owner, reference));
            match target.and_then(|target| document.resolve(&target)) {
                Some(node) => (node.name.clone(), theme.colors.text),
                None => ("Missing".to_owned(), theme.colors.warning),
            }
        }
        _ => ("Nothing".to_owned(), theme.colors.text_muted),
    };
    let style = Style::row()
        .fill_width()
        .height(theme.button_height())
        .padding(6.0, 0.0)
        .gap(4.0);
    let style = style
        .radius(theme.sizes.radius)
        .background(theme.colors.chrome);
    let response = ui.clickable("target", &format!("Choose {label}"), style, false, |ui| {
        ui.icon(Icon::ArrowRight, color);
        Label::new(&name).color(color).show(ui);
    });
    out.extend(response.clicked().then(|| ChooseTarget(item.into()).into()));
}
