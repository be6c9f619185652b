//! Choosing among the installed fonts, and noticing that one is missing.

use maquette_interchange::artwork_fonts;
use maquette_scene::{Document, Kind, Placed, Value};
use maquette_text::fonts;
use maquette_ui::Ui;
use maquette_workbench::{
    Workbench,
    check::{Problem, Severity},
    command::AnyCommand,
    edits::fields::SetField,
    tab::Tab,
    widgets::controls::labelled,
};

use crate::edits::paths::ConvertToPath;

/// The names of the families. Listing them can take seconds, so a worker does that when some text
/// is first selected.
#[derive(Default)]
pub struct InstalledFonts {
    is_asked_for: bool,
    families: Vec<String>,
}

pub fn list_when_needed(bench: &mut Workbench) {
    if bench.state::<InstalledFonts>().is_asked_for || bench.tab().and_then(font_in_use).is_none() {
        return;
    }
    bench.state_mut::<InstalledFonts>().is_asked_for = true;
    bench.jobs.background(|_| {
        let families = fonts::families();
        Box::new(|bench| bench.state_mut::<InstalledFonts>().families = families)
    });
}

pub fn fonts_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let families = Vec::from_iter(
        bench
            .state::<InstalledFonts>()
            .families
            .iter()
            .map(String::as_str),
    );
    let font = font_in_use(tab).unwrap_or_default();
    let chosen = families.iter().position(|it| {
        fonts::names(&font)
            .next()
            .is_some_and(|name| it.eq_ignore_ascii_case(name))
    });
    labelled(ui, "Installed", |ui| {
        ui.disabled(
            families.is_empty().then_some("The fonts are being listed"),
            |ui| {
                let picked = ui.drop_down("Installed fonts", &families, chosen);
                out.extend(picked.map(|index| {
                    SetField::new("font", Value::Text(families[index].to_owned())).into()
                }));
            },
        );
    });
}

pub fn check_font(_: &Document, placed: &Placed) -> Option<Problem> {
    if let Kind::Artwork(artwork) = &placed.node.kind {
        let wanted = artwork_fonts(artwork);
        let font = wanted.iter().find_map(|font| fonts::missing(font))?;
        let what =
            format!("needs the font “{font}”, which is not installed, so another stands in for it");
        return Some(Problem::of_node(
            placed,
            Severity::Warning,
            "missing_font",
            &what,
            None,
        ));
    }
    let font = fonts::missing(&placed.node.as_text()?.font)?;
    let what = format!(
        "needs the font “{font}”, which is not installed. It keeps its look until it is edited"
    );
    let fix = ("Convert to Path", ConvertToPath.into());
    Some(Problem::of_node(
        placed,
        Severity::Warning,
        "missing_font",
        &what,
        Some(fix),
    ))
}

fn font_in_use(tab: &Tab) -> Option<String> {
    Some(
        tab.document()
            .resolve(tab.selection().active()?)?
            .as_text()?
            .font
            .clone(),
    )
}
