//! The inspector's sections for the selected shape's outline, its clipping, and kept artwork.

use maquette_scene::{Kind, Unit};
use maquette_ui::{Label, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    tab::Tab,
    widgets::controls::{Measure, action_row, number_row},
};

use crate::edits::paths::OffsetPath;

pub fn path_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let Some(slot) = tab.selection().active().and_then(|it| tab.graph().find(it)) else {
        return;
    };
    let node = &tab.graph()[slot].node;
    let mut explained = |ui: &mut Ui, title, text, action| {
        ui.section(title, |ui| {
            Label::new(text).muted().wrap().show(ui);
            action_row(ui, bench, &[action], out);
        });
    };
    match node.kind {
        Kind::Artwork(_) => explained(
            ui,
            "Artwork",
            "This piece of SVG is kept as it came, since shapes cannot stand for all of it.",
            "arrange.break_apart",
        ),
        Kind::Shape(_) if node.is_clip() => {
            explained(
                ui,
                "Clip",
                "This shape is not painted. It hides all of its group that is outside it.",
                "arrange.release_clip",
            );
        }
        Kind::Shape(_) if !tab.tooling.mode.is_flat() => ui.section("Path", |ui| {
            let measure = Measure::new(Unit::Position, tab.units());
            number_row(
                ui,
                "Offset by",
                &measure,
                0.0,
                |metres| OffsetPath(metres as f32),
                out,
            );
            action_row(
                ui,
                bench,
                &[
                    "reshape.convert_to_path",
                    "path.outline_stroke",
                    "path.simplify",
                ],
                out,
            );
        }),
        _ => {}
    }
}
