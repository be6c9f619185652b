//! What a click or an arrow key selects, in any list of nodes.

use maquette_scene::{Address, Selection};
use maquette_ui::Modifiers;

use crate::commands::select::Select;

/// Remembers the fixed end of a Shift-click range.
#[derive(Default)]
pub struct Picking(Option<Address>);

impl Picking {
    /// The change to the selection for a click on a row. `node_in` gives the node in each of
    /// `count` rows, if it has one.
    pub fn pick<'a>(
        &mut self,
        selection: &Selection,
        row: usize,
        modifiers: Modifiers,
        count: usize,
        node_in: impl Fn(usize) -> Option<&'a Address>,
    ) -> Select {
        let start = self
            .0
            .as_ref()
            .filter(|start| selection.contains(start))
            .or(selection.active())
            .filter(|_| modifiers.shift);
        if let Some(first) =
            start.and_then(|start| (0..count).find(|&other| node_in(other) == Some(start)))
        {
            self.0 = start.cloned();
            // The clicked row comes last, so that the arrow keys continue from it.
            let between = (first.min(row)..=first.max(row)).filter(|&other| other != row);
            let range = between
                .chain([row])
                .filter_map(|row| node_in(row).cloned())
                .collect();
            return if modifiers.ctrl {
                Select::Add(range)
            } else {
                Select::Only(range)
            };
        }
        self.0 = node_in(row).cloned();
        let clicked = self.0.iter().cloned().collect();
        if modifiers.ctrl {
            Select::Toggle(clicked)
        } else {
            Select::Only(clicked)
        }
    }
}
