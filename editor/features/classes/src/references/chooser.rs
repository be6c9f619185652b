//! The dialog that finds the target of a reference by its name.

use maquette_draw::Icon;
use maquette_scene::{Address, Value};
use maquette_ui::{Key, Label, List, ListEvent, ListRow, ModalWindow, Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    error::CommandResult,
    modal::{Ending, Modal},
    tab::Tab,
    widgets::{controls::node_icon, modal::step_cursor},
};

use super::edits::{ItemKey, SetItem};

const ROWS: f32 = 10.0;

#[derive(Clone, Debug, PartialEq)]
pub struct ChooseTarget(pub ItemKey);

impl Command for ChooseTarget {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let found = matching(bench.require_tab()?, "");
        bench.show_modal(Chooser {
            key: self.0.clone(),
            search: String::new(),
            found,
            cursor: 0,
        });
        Ok(())
    }
}

struct Chooser {
    key: ItemKey,
    search: String,
    /// The nodes that match the search. `None` is the row that clears the reference.
    found: Vec<Option<Address>>,
    cursor: usize,
}

impl Modal for Chooser {
    fn show(&mut self, ui: &mut Ui, bench: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let Some(tab) = bench.tab() else {
            return Some(Ending::Dismissed);
        };
        let mut chosen = None;
        let dismissed = ModalWindow::palette("Choose a target").show(ui, |ui| {
            let field = TextField::new("Target", &self.search)
                .placeholder("Type a name or a class")
                .icon(Icon::Search);
            let typed = field.autofocus().navigates().show(ui);
            if let Some(search) = typed.changed {
                (self.found, self.search, self.cursor) = (matching(tab, &search), search, 0);
            }
            self.cursor = step_cursor(self.cursor, typed.key, self.found.len());
            chosen = self
                .list_ui(ui, tab)
                .or((typed.key == Some(Key::Enter)).then_some(self.cursor));
        });
        match chosen.and_then(|row| self.found.get(row)) {
            Some(target) => Some(Ending::with(SetItem(
                self.key.clone(),
                target.clone().map_or(Value::None, Value::Node),
            ))),
            None => dismissed.then_some(Ending::Dismissed),
        }
    }

    fn is_for_the_tab(&self) -> bool {
        true
    }
}

impl Chooser {
    /// Returns the row that was clicked.
    fn list_ui(&self, ui: &mut Ui, tab: &Tab) -> Option<usize> {
        let style = Style::column()
            .fill_width()
            .height(ui.theme().row_height() * ROWS);
        let list = List::new("Targets", self.found.len())
            .style(style)
            .reveal(Some(self.cursor));
        let event = list.unfocusable().show(ui, |ui, slot| {
            let target = &self.found[slot.index()];
            let node = target
                .as_ref()
                .and_then(|target| tab.document().resolve(target));
            let (icon, color) = node
                .as_ref()
                .map_or((Icon::Ban, ui.theme().colors.text_muted), |node| {
                    node_icon(ui, node)
                });
            let row = ListRow::new(target, node.as_ref().map_or("Nothing", |node| &node.name));
            row.icon(icon, color)
                .selected(slot.index() == self.cursor)
                .show(ui, slot, |ui| {
                    node.iter()
                        .for_each(|node| _ = Label::new(node.type_name()).small().show(ui));
                });
        });
        match event? {
            ListEvent::Clicked { row, .. } => Some(row),
            _ => None,
        }
    }
}

/// The nodes whose name or type has every word of a search. An exact name comes first, and then the entities.
fn matching(tab: &Tab, search: &str) -> Vec<Option<Address>> {
    let search = search.trim().to_lowercase();
    let mut found = Vec::from_iter(
        tab.graph()
            .iter()
            .map(|(_, placed)| placed)
            .filter(|placed| {
                let text =
                    format!("{} {}", placed.node.name, placed.node.type_name()).to_lowercase();
                search.split_whitespace().all(|word| text.contains(word))
            }),
    );
    found.sort_by_cached_key(|placed| {
        let node = &placed.node;
        (
            node.name.to_lowercase() != search,
            node.own_class().is_none(),
            node.class().is_none(),
        )
    });
    let nothing = search.is_empty().then_some(None);
    nothing
        .into_iter()
        .chain(found.into_iter().map(|placed| Some(placed.address.clone())))
        .collect()
}
