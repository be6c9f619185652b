//! Keeps Layout mode and a game in play in step with the rest of the editor.

use std::path::Path;

use maquette_scene::{Address, ResourceId, Selection, Slot};
use maquette_ui::{Event, Routed};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::steps::edit_nodes,
    edit::Edit,
    edits::fields::SetField,
    hooks::{AppHook, Input, TabHook, ViewportHook},
    tab::Tab,
    tab_file::TabId,
    tool::{Gesture, View},
    tools::handle::{Handle, HandleId},
    viewport::{Viewport, painter::Painter},
};

use super::tools::wires;
use crate::{
    checks::stairs::stairs_to_rebase,
    commands::paint::{choose_first_paint, take_up_own_set},
    edits::TileEdit,
    ghost::update_tile_ghost,
    lifting::LiftedCells,
    palette::{PALETTE, TilePalette},
    preview::playing::{current_play, current_play_mut, follow_player},
    state::{TileModeState, active_level},
};

pub struct PuzzleHooks;

impl TabHook for PuzzleHooks {
    fn opened(&self, tab: &mut Tab) {
        choose_first_paint(tab);
    }

    fn selection_changed(&self, tab: &mut Tab) {
        let is_layer = |address: &&Address| {
            (tab.document().resolve(address)).is_some_and(|node| node.tiles().is_some())
        };
        if let Some(layer) = tab.selection().active().filter(is_layer).cloned() {
            tab.state_mut::<TileModeState>().layer = Some(layer);
            take_up_own_set(tab);
        }
    }

    fn step_opening(&self, tab: &mut Tab, edit: &dyn Edit, _: &Selection) {
        if let Some(TileEdit::AddSet(..)) = edit.downcast() {
            tab.state_mut::<TileModeState>().sets_before = tile_sets(tab);
        }
    }

    /// The palette shows a tile set that has just been added.
    fn edited(&self, tab: &mut Tab, edit: &dyn Edit) {
        if let Some(TileEdit::AddSet(..)) = edit.downcast() {
            let (sets, state) = (tile_sets(tab), tab.state_mut::<TileModeState>());
            state.set = sets.into_iter().find(|id| !state.sets_before.contains(id));
        }
    }

    /// Whichever was copied last, cells or nodes, is what is pasted.
    fn copying(&self, tab: &mut Tab, _: &mut Selection, _: bool) {
        tab.state_mut::<LiftedCells>().copied = None;
    }
}

impl ViewportHook for PuzzleHooks {
    fn handles(&self, view: &View, out: &mut Vec<Handle>) {
        wires::handles(view, out);
    }

    fn grab(&self, view: &View, handle: HandleId) -> Option<Box<dyn Gesture>> {
        wires::grab(view, handle)
    }

    fn paint_over(&self, view: &View, painter: &mut Painter) {
        wires::paint(view, painter);
        current_play(view.tab)
            .into_iter()
            .for_each(|play| play.paint_ripples(view, painter));
    }

    fn focus(&self, tab: &Tab) -> Option<Slot> {
        Some(active_level(tab))
    }
}

impl AppHook for PuzzleHooks {
    fn handle(&self, bench: &mut Workbench, input: &mut Input, out: &mut Vec<AnyCommand>) {
        let (now, style) = (bench.now, bench.style);
        if let Some(event) = input.event_for(PALETTE) {
            bench.state_mut::<TilePalette>().handle(&style, event, out);
        }
        if let (Routed::Canvas(PALETTE), &Event::KeyPressed { key, .. }, Some(tab)) =
            (input.routed, input.event, bench.tab())
            && let Some(command) = bench.state::<TilePalette>().step(tab, key)
        {
            out.push(command);
            input.is_claimed = true;
        }
        let rect = bench.viewport_rect();
        if let Some(tab) = bench.tab_mut()
            && current_play_mut(tab).is_some_and(|play| play.advance(now))
        {
            follow_player(tab, rect);
        }
        if let Some(play) = bench.tab_mut().and_then(current_play_mut) {
            let command = play.handle(now, input.event, input.claim_game_key());
            out.extend(command.filter(|command| command.available(bench).is_ok()));
        }
    }

    /// Rebases the destinations of stairs, which are relative to the document's folder.
    fn saving_as(&self, bench: &mut Workbench, id: TabId, to: &Path) {
        let tab = bench
            .tab()
            .filter(|tab| tab.id == id && tab.node_index().entities().next().is_some());
        for (stairs, level) in tab
            .map(|tab| stairs_to_rebase(tab.graph(), tab.file.origin.path(), to))
            .unwrap_or_default()
        {
            bench.run(edit_nodes(stairs, SetField::new("level", level)));
        }
    }

    fn before_painting(&self, bench: &mut Workbench) {
        update_tile_ghost(bench, bench.state::<Viewport>().free_pointer());
    }
}

fn tile_sets(tab: &Tab) -> Vec<ResourceId> {
    let sets = tab.document().tile_sets().into_iter();
    sets.map(|(id, _)| id).collect()
}
