//! The inspector's sections for tiles and puzzles, and the controls of a game.

use maquette_draw::Icon;
use maquette_scene::Workspace;
use maquette_ui::{PushButton, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    panels::{Region, StartCard, passes_filter},
    registry::Registry,
    tab::Tab,
    widgets::controls::action_button,
};

use self::layout::tiles_ui;
use crate::{
    mode::TileMode,
    palette::PaletteCanvas,
    panels::{
        layout::{cell_size_ui, entity_palette_ui},
        puzzle::{levels_ui, rules_ui, stairs_ui, verdict_ui},
        tile_set::tile_set_ui,
    },
    preview::playing::current_play,
    state::{Paint, TileModeState},
};

pub mod layout;
pub mod play;
pub mod puzzle;
mod tile_data;
pub mod tile_set;

/// Registers the sections, the palette and the start card for puzzles.
pub fn register(registry: &mut Registry) {
    registry.start_card(StartCard {
        action: "file.new_puzzle_room",
        blurb: "A tile map, to play",
        order: 20,
    });
    registry.section(Region::Inspector, 28, puzzle::how_to_play_ui);
    registry.section(Region::Inspector, 30, verdict_ui);
    registry.section(Region::Inspector, 40, |ui, _, tab, out| {
        if tab.tooling.mode.is::<TileMode>() && has_entities_first(tab) {
            entity_palette_ui(ui, tab, out);
        }
    });
    registry.section(Region::Inspector, 62, |ui, bench, tab, out| {
        if tab.tooling.mode.is::<TileMode>() && !has_entities_first(tab) {
            entity_palette_ui(ui, tab, out);
        }
        if tab.tooling.mode.is::<TileMode>() && is_on_entity(tab) {
            tiles_ui(ui, bench, tab, out);
        }
    });
    registry.section(Region::Inspector, 42, |ui, bench, tab, out| {
        if tab.tooling.mode.is::<TileMode>() && !is_on_entity(tab) {
            tiles_ui(ui, bench, tab, out);
        }
    });
    registry.section(Region::Inspector, 78, |ui, bench, tab, out| {
        if tab.node_index().entities().next().is_some()
            && passes_filter(bench, tab, "rules goal push limit grabbing")
        {
            rules_ui(ui, tab, out);
        }
    });
    registry.section(Region::Inspector, 80, |ui, bench, tab, out| {
        if tab.tooling.mode.is::<TileMode>() && !is_on_entity(tab) {
            tile_set_ui(ui, tab, &mut bench.view_state(), out);
        }
    });
    registry.section(Region::Inspector, 82, |ui, _, tab, out| {
        if tab.tooling.mode.is::<TileMode>() && !is_on_entity(tab) {
            cell_size_ui(ui, tab, out);
        }
    });
    registry.section(Region::WithField("spawn"), 50, |ui, _, tab, out| {
        stairs_ui(ui, tab, out)
    });
    registry.section(Region::AboveHierarchy, 50, |ui, _, tab, out| {
        levels_ui(ui, tab, out)
    });
    registry.section(Region::ToolbarEnd, 40, play_buttons_ui);
    registry.canvas(&PaletteCanvas);
}

fn play_buttons_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    if tab.tooling.workspace == Workspace::TileMap || tab.node_index().entities().next().is_some() {
        let (solve, play) = (
            bench.registry.named("puzzle.solve"),
            bench.registry.named("puzzle.toggle_play"),
        );
        action_button(
            ui,
            bench,
            solve,
            PushButton::new("Solve").icon(solve.icon),
            out,
        );
        let button = if current_play(tab).is_some() {
            PushButton::new("Stop").icon(Icon::Square)
        } else {
            PushButton::new("Play").icon(Icon::Play)
        };
        action_button(ui, bench, play, button, out);
    }
}

fn is_on_entity(tab: &Tab) -> bool {
    (tab.only_selected()).is_some_and(|slot| tab.graph()[slot].node.class().is_some())
}

/// Whether the palette of entities comes before a selected piece's fields. It does while pieces are
/// being placed, so that it stays put.
fn has_entities_first(tab: &Tab) -> bool {
    let state = tab.state::<TileModeState>();
    !is_on_entity(tab) || state.tool.paints() && matches!(state.paint, Paint::Entity(..))
}
