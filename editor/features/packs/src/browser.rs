//! The dialog in which packs are found, installed, updated and removed.

use std::sync::Arc;

use maquette_draw::Icon;
use maquette_geom::Bitmap;
use maquette_ui::{Key, Label, ModalWindow, PushButton, Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    commands::{modes::EnterMode, steps::Sequence},
    modal::{Ending, Modal},
    units::decimal,
    widgets::{controls::buttons, modal::ask},
};

use crate::{
    commands::{PackSettings, Packs, Request},
    folder::Receipt,
    index::Listing,
    manifest::Manifest,
};

/// The most packs that are shown at once. The search finds the others.
const MOST_SHOWN: usize = 50;

#[derive(Default)]
pub struct Browser {
    address: String,
    search: String,
}

/// A pack that is in the index, is installed, or both.
struct Row<'a> {
    manifest: &'a Manifest,
    listed: Option<&'a (Listing, Option<Arc<Bitmap>>)>,
    installed: Option<&'a Receipt>,
}

impl Modal for Browser {
    fn show(
        &mut self,
        ui: &mut Ui,
        bench: &Workbench,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Ending> {
        let (packs, em, mut used) = (bench.state::<Packs>(), ui.theme().fonts.body, None);
        let dialog = ModalWindow::new("Asset Packs")
            .width(56.0 * em)
            .height(48.0 * em);
        let answer = ask(ui, dialog, &["Close"], |ui| {
            self.indexes_ui(ui, bench, out);
            let rows = rows(packs, &self.search.to_lowercase());
            if !packs.listed.is_empty() {
                let typed = TextField::new("Search packs", &self.search)
                    .placeholder("Search")
                    .icon(Icon::Search)
                    .show(ui);
                typed
                    .changed
                    .into_iter()
                    .for_each(|text| self.search = text);
            }
            ui.group("packs", Style::column().fill().scrolling().gap(6.0), |ui| {
                for row in rows.iter().take(MOST_SHOWN) {
                    used = row_ui(ui, bench, row, out).or(used.take());
                }
                let advice = match rows.len() {
                    0 if packs.listed.is_empty() => "Give the address of an index to see its packs. Nothing is fetched until you ask.",
                    0 => "No pack has that in its name or its summary.",
                    1..=MOST_SHOWN => return,
                    _ => "There are more. Search to find them.",
                };
                Label::new(advice).muted().wrap().show(ui);
            });
            status_ui(ui, bench, out);
        });
        used.map(Ending::With).or(answer.map(|_| Ending::Dismissed))
    }
}

impl Browser {
    fn indexes_ui(&mut self, ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
        ui.row("address", |ui| {
            let typed = TextField::new("Address of an index", &self.address)
                .placeholder("https://… or the path of an index")
                .navigates()
                .show(ui);
            typed
                .changed
                .into_iter()
                .for_each(|text| self.address = text);
            let request = Request::Fetch(self.address.trim().to_owned());
            let refusal = request.available(bench).err().or(self
                .address
                .trim()
                .is_empty()
                .then_some("Type an address"));
            let is_clicked = ui.group("button", Style::row().rigid(), |ui| {
                PushButton::new("Add Index")
                    .disabled(refusal)
                    .show(ui)
                    .clicked()
            });
            out.extend(
                (is_clicked || typed.key == Some(Key::Enter) && refusal.is_none())
                    .then(|| request.into()),
            );
        });
        for address in bench.settings.section::<PackSettings>().pack_indexes {
            ui.row(&address, |ui| {
                Label::new(&address).muted().wrap().fill_width().show(ui);
                request_ui(ui, bench, "Browse", Request::Fetch(address.clone()), out);
                request_ui(ui, bench, "Forget", Request::Forget(address.clone()), out);
            });
        }
    }
}

fn rows<'a>(packs: &'a Packs, search: &str) -> Vec<Row<'a>> {
    let installed = |id: &str| {
        packs
            .installed
            .iter()
            .find(|receipt| receipt.manifest.id == id)
    };
    let listed = packs.listed.iter().map(|listed| Row {
        manifest: &listed.0.manifest,
        listed: Some(listed),
        installed: installed(&listed.0.manifest.id),
    });
    let unlisted = packs.installed.iter().filter(|receipt| {
        packs
            .listed
            .iter()
            .all(|(listing, _)| listing.manifest.id != receipt.manifest.id)
    });
    let unlisted = unlisted.map(|receipt| Row {
        manifest: &receipt.manifest,
        listed: None,
        installed: Some(receipt),
    });
    listed
        .chain(unlisted)
        .filter(|row| {
            format!("{} {}", row.manifest.name, row.manifest.summary)
                .to_lowercase()
                .contains(search)
        })
        .collect()
}

/// Shows a pack. Returns the command that puts it to use, if the user has chosen one.
fn row_ui(
    ui: &mut Ui,
    bench: &Workbench,
    row: &Row,
    out: &mut Vec<AnyCommand>,
) -> Option<AnyCommand> {
    let (theme, manifest, mut used) = (ui.theme(), row.manifest, None);
    let card = Style::row()
        .fill_width()
        .padding(8.0, 8.0)
        .gap(12.0)
        .radius(theme.sizes.radius)
        .background(theme.colors.background);
    ui.group(&manifest.id, card, |ui| {
        ui.group(
            "picture",
            Style::stack().width(128.0).height(96.0).centred(),
            |ui| match row.listed {
                Some((_, Some(bitmap))) => ui.image(
                    &format!("Picture of {}", manifest.name),
                    bitmap,
                    Style::stack().fill(),
                ),
                _ => ui.sized_icon(Icon::Package, theme.colors.text_disabled, 32.0),
            },
        );
        ui.column("words", |ui| {
            Label::new(&manifest.name).strong().wrap().show(ui);
            let size = row.listed.map(|(listing, _)| {
                format!(" · {} MB", decimal((listing.size as f32 / 1e6).max(0.1), 1))
            });
            let installed = row
                .installed
                .map(|receipt| format!(" · {} is installed", receipt.manifest.version));
            let facts = format!(
                "Version {} · {}{}{}",
                manifest.version,
                manifest.licence,
                size.unwrap_or_default(),
                installed.unwrap_or_default()
            );
            Label::new(&facts).small().wrap().show(ui);
            Label::new(&manifest.summary).muted().wrap().show(ui);
            buttons(ui, "buttons", |ui| {
                if let Some((listing, _)) = row.listed.filter(|(listing, _)| {
                    row.installed
                        .is_none_or(|it| !it.sha256.eq_ignore_ascii_case(&listing.sha256))
                }) {
                    let verb = if row.installed.is_some() {
                        "Update"
                    } else {
                        "Install"
                    };
                    request_ui(
                        ui,
                        bench,
                        verb,
                        Request::Install(Box::new(listing.clone())),
                        out,
                    );
                }
                if let Some(receipt) = row.installed {
                    used = uses_ui(ui, bench, &receipt.manifest);
                    request_ui(
                        ui,
                        bench,
                        "Remove…",
                        Request::AskToRemove(manifest.id.clone()),
                        out,
                    );
                }
            });
        });
    });
    used
}

/// Shows a button for each use of an installed pack that this editor has a command for.
fn uses_ui(ui: &mut Ui, bench: &Workbench, manifest: &Manifest) -> Option<AnyCommand> {
    let home = bench.state::<Packs>().folder.0.join(&manifest.id);
    let uses = [
        ("Use Its Kit", "rooms.use_kit", &manifest.kit),
        (
            "Import Its Classes",
            "classes.import_from",
            &manifest.classes,
        ),
    ];
    let mut chosen = None;
    for (title, name, path) in uses {
        let command = path.as_ref().and_then(|path| {
            bench
                .registry
                .command_named(name, &format!("{:?}", home.join(path)))
                .ok()
        });
        if let Some(command) = command
            && PushButton::new(title)
                .disabled(command.available(bench).err())
                .show(ui)
                .clicked()
        {
            // A kit shows only in Layout mode.
            let then =
                (name == "rooms.use_kit").then(|| EnterMode("mode.layout".to_owned()).into());
            chosen = Some(Sequence([command].into_iter().chain(then).collect()).into());
        }
    }
    chosen
}

fn status_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let packs = bench.state::<Packs>();
    ui.row("status", |ui| {
        match (bench.jobs.find(packs.job), &packs.failure) {
            (Some(job), _) => {
                Label::new(&job.title).small().show(ui);
                ui.progress_bar("Progress of the pack", job.progress.fraction());
                request_ui(ui, bench, "Cancel", Request::Cancel, out);
            }
            (None, Some(failure)) => {
                _ = Label::new(failure)
                    .color(ui.theme().colors.danger)
                    .wrap()
                    .show(ui)
            }
            (None, None) => {
                _ = Label::new(&format!(
                    "Packs are installed in {}",
                    packs.folder.0.display()
                ))
                .small()
                .wrap()
                .show(ui)
            }
        }
    });
}

fn request_ui(
    ui: &mut Ui,
    bench: &Workbench,
    title: &str,
    request: Request,
    out: &mut Vec<AnyCommand>,
) {
    let button = PushButton::new(title).disabled(request.available(bench).err());
    out.extend(
        ui.group(title, Style::row().rigid(), |ui| button.show(ui))
            .clicked()
            .then(|| request.into()),
    );
}
