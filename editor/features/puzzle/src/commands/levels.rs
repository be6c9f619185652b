//! Making a puzzle, and moving between its levels.

use std::path::PathBuf;

use maquette_draw::Icon;
use maquette_puzzle::documents::{first_room, levels, template};
use maquette_scene::{Selection, Value, Workspace, spell_link};
use maquette_workbench::{
    Workbench,
    command::Command,
    edits::fields::SetField,
    error::{CommandError, CommandResult, Reason, require},
    files::{dialog::FileDialog, opening::untitled_name},
    menus::{Action, NamedCommand, ScriptInfo},
    viewport::framing::fit_pane,
};
use serde::{Deserialize, Serialize};

use crate::state::{SelectedCells, TileModeState, active_level, layer_in};

/// Opens an untitled puzzle with the usual layers and tiles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewPuzzle {
    /// Whether it has a walled room that can be played at once.
    pub has_room: bool,
}

impl NamedCommand for NewPuzzle {
    fn actions() -> Vec<Action> {
        vec![
            Action::new(
                "file.new_puzzle_room",
                "New Puzzle",
                Self { has_room: true },
            )
            .icon(Icon::Puzzle),
            Action::new(
                "file.new_puzzle",
                "New Empty Puzzle",
                Self { has_room: false },
            ),
        ]
    }
}

impl Command for NewPuzzle {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        let name = untitled_name(bench, Workspace::TileMap);
        bench.open_untitled(if self.has_room {
            first_room(&name)
        } else {
            template(&name)
        });
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct GoToLevel(pub usize);

impl NamedCommand for GoToLevel {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "puzzle.go_to_level",
        example: "3",
        summary: "Goes to a level of a collection, counting from 1.",
    });
}

impl Command for GoToLevel {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let view_size = bench.viewport_rect().size();
        let tab = bench.active_tab()?;
        let all = levels(tab.graph());
        let Some(&top) = all.get(self.0.wrapping_sub(1)) else {
            return Err(CommandError::Refused(format!(
                "the levels are numbered from 1 to {}",
                all.len()
            )));
        };
        let layer = layer_in(tab, top).map_or(&tab.graph()[top], |layer| layer.placed);
        tab.state_mut::<TileModeState>().layer = Some(layer.address.clone());
        tab.select(Selection::default());
        tab.select_elements(SelectedCells(None));
        tab.stop_preview();
        fit_pane(tab, tab.panes.active(), view_size);
        Ok(())
    }
}

/// Goes forward by this many levels, wrapping from the last to the first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepLevel(pub isize);

impl NamedCommand for StepLevel {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("puzzle.next_level", "Next Level", Self(1)).keys("PageDown"),
            Action::new("puzzle.previous_level", "Previous Level", Self(-1)).keys("PageUp"),
        ]
    }
}

impl Command for StepLevel {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        require(levels(tab.graph()).len() > 1, "This document has one level")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.require_tab()?;
        let all = levels(tab.graph());
        let here = all
            .iter()
            .position(|&top| top == active_level(tab))
            .unwrap_or(0);
        let index = (here as isize + self.0).rem_euclid(all.len() as isize);
        GoToLevel(index as usize + 1).run(bench)
    }

    fn key_rank(&self) -> i8 {
        1
    }
}

/// Makes the selected stairs lead to a file.
#[derive(Clone, Debug, PartialEq)]
pub struct ChooseDestination(pub Option<PathBuf>);

impl Command for ChooseDestination {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog = FileDialog::reading(
            "Choose Where the Stairs Lead",
            "Choose",
            &bench.formats.openable(),
        );
        let Some(path) = dialog.path(bench, &self.0, Self)? else {
            return Ok(());
        };
        let holder = bench.require_tab()?.file.origin.path();
        bench.try_run(SetField::new(
            "level",
            Value::Text(spell_link(holder, &path)),
        ))
    }
}
