//! The manual, which opens at the page about what the user is doing.

mod blocks;

use maquette_draw::Icon;
use maquette_ui::{Align, Label, ModalWindow, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command, Recording},
    error::{CommandResult, Reason, require},
    menus::{Action, NamedCommand},
    modal::{Ending, Modal},
    tour::ManualPage,
    widgets::controls::buttons,
};
use serde::{Deserialize, Serialize};

use self::blocks::{Block, Shape, blocks_of};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShowManual;

impl NamedCommand for ShowManual {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("help.manual", "Manual…", Self)
                .icon(Icon::BookOpen)
                .keys("Shift+F1"),
        ]
    }
}

impl Command for ShowManual {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(!pages(bench).is_empty(), "This program has no manual")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let is_apt = |page: &ManualPage| bench.tab().is_some_and(page.is_about);
        let reader = Reader::at(bench, pages(bench).iter().position(is_apt).unwrap_or(0));
        bench.show_modal(reader);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

struct Reader {
    page: usize,
    blocks: Vec<Block>,
}

impl Reader {
    fn at(bench: &Workbench, page: usize) -> Self {
        Self {
            page,
            blocks: blocks_of(pages(bench)[page].markdown),
        }
    }
}

impl Modal for Reader {
    fn show(&mut self, ui: &mut Ui, bench: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let (pages, em) = (pages(bench), ui.theme().fonts.body);
        let (mut chosen, mut is_closed) = (None, false);
        let is_dismissed = ModalWindow::new("Manual")
            .width(64.0 * em)
            .height(ui.window_height())
            .show(ui, |ui| {
                ui.row("bar", |ui| {
                    chosen = ui.drop_down(
                        "Page",
                        &Vec::from_iter(pages.iter().map(title_of)),
                        Some(self.page),
                    );
                    is_closed = PushButton::new("Close").primary().show(ui).clicked();
                });
                let text = Style::column()
                    .fill()
                    .scrolling()
                    .gap(0.7 * em)
                    .padding_each(0.0, 0.0, ui.theme().sizes.scroll_bar + 4.0, 0.0);
                ui.group(self.page, text, |ui| {
                    for (index, block) in self.blocks.iter().enumerate() {
                        ui.column(index, |ui| chosen = chosen.or(block_ui(ui, pages, block)));
                    }
                });
            });
        if let Some(page) = chosen {
            *self = Self::at(bench, page);
        }
        (is_closed || is_dismissed).then_some(Ending::Dismissed)
    }
}

/// Shows a block, with a button for each page that it links to. Returns the page that was chosen.
fn block_ui(ui: &mut Ui, pages: &[ManualPage], block: &Block) -> Option<usize> {
    let theme = ui.theme();
    let row = Style::row()
        .fill_width()
        .align(Align::Start, Align::Start)
        .gap(theme.sizes.padding);
    let row = match block.shape {
        Shape::Code => row
            .padding(10.0, 8.0)
            .radius(theme.sizes.radius)
            .background(theme.colors.field),
        Shape::Heading => row.padding_each(0.0, 8.0, 0.0, 0.0),
        _ => row,
    };
    ui.group("cells", row, |ui| {
        if block.shape == Shape::Item {
            ui.label("•");
        }
        for label in block
            .cells
            .iter()
            .map(|cell| Label::new(cell.trim_end()).wrap().fill_width())
        {
            match block.shape {
                Shape::Heading => label.title(),
                Shape::TableHead => label.strong(),
                _ => label,
            }
            .show(ui);
        }
    });
    let linked = Vec::from_iter(
        pages
            .iter()
            .enumerate()
            .filter(|(_, page)| block.links.iter().any(|link| link == page.name)),
    );
    let mut chosen = None;
    if !linked.is_empty() {
        buttons(ui, "links", |ui| {
            for (index, page) in linked {
                let button = PushButton::new(title_of(page))
                    .icon(Icon::ArrowRight)
                    .flat()
                    .small()
                    .color(theme.colors.focus);
                chosen = chosen.or(button.show(ui).clicked().then_some(index));
            }
        });
    }
    if matches!(block.shape, Shape::TableHead | Shape::TableRow) {
        ui.separator();
    }
    chosen
}

fn pages(bench: &Workbench) -> &'static [ManualPage] {
    bench.registry.all()
}

fn title_of(page: &ManualPage) -> &'static str {
    page.markdown
        .lines()
        .next()
        .unwrap_or_default()
        .trim_start_matches("# ")
}
