//! Going from one tab to another.

use maquette_draw::Icon;
use serde::{Deserialize, Serialize};

use crate::{
    command::Command,
    error::{CommandResult, Reason, require},
    menus::{Action, NamedCommand},
    tab_file::TabId,
    workbench::Workbench,
};

/// Shows a tab, or with `None` the start screen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShowTab(pub Option<TabId>);

impl NamedCommand for ShowTab {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("file.start_screen", "Start Screen", Self(None))
                .icon(Icon::House)
                .keys("Ctrl+T"),
        ]
    }
}

impl Command for ShowTab {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        bench.activate(self.0);
        Ok(())
    }
}

/// Shows the tab that is so many places to the right.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CycleTabs(pub isize);

impl NamedCommand for CycleTabs {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("file.next_tab", "Next Tab", Self(1)).keys("Ctrl+Tab Ctrl+PageDown"),
            Action::new("file.previous_tab", "Previous Tab", Self(-1))
                .keys("Ctrl+Shift+Tab Ctrl+PageUp"),
        ]
    }
}

impl Command for CycleTabs {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            bench.tabs.len() > usize::from(bench.active.is_some()),
            "No other document is open",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        let step = self.0;
        let index = bench
            .tabs
            .iter()
            .position(|tab| Some(tab.id) == bench.active);
        let next = index.map_or(0, |index| {
            (index as isize + step).rem_euclid(bench.tabs.len() as isize)
        });
        bench.activate(bench.tabs.get(next as usize).map(|tab| tab.id));
        Ok(())
    }
}
