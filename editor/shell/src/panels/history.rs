//! The list of undo steps.

use maquette_draw::Icon;
use maquette_ui::{List, ListEvent, ListRow, Ui};
use maquette_workbench::{command::AnyCommand, commands::history::GoToStep, tab::Tab};

/// Lists the undo steps. Row N is the state after N steps.
pub fn history_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (history, colors) = (tab.history(), &ui.theme().colors);
    let now = Some(history.position());
    let event = List::new("Steps", history.titles().len() + 1)
        .cursor(now)
        .reveal(now)
        .show(ui, |ui, slot| {
            let row = slot.index();
            let title = row
                .checked_sub(1)
                .and_then(|step| history.titles().nth(step))
                .unwrap_or("Start");
            let is_undone = row > history.position();
            let icon = if is_undone {
                Icon::CircleDashed
            } else {
                Icon::CircleDot
            };
            let list_row = ListRow::new((tab.id, row), title).icon(icon, colors.text_disabled);
            list_row
                .selected(Some(row) == now)
                .muted(is_undone)
                .show(ui, slot, |_| {});
        });
    if let Some(ListEvent::Clicked { row, .. } | ListEvent::Moved { row, .. }) = event {
        out.push(GoToStep(row).into());
    }
}
