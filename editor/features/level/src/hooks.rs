//! Keeps rooms together with their contents, their doors and their links, through any edit.

use glam::{Vec2, Vec3};
use maquette_scene::{Selection, Slot, Transaction};
use maquette_workbench::{
    Workbench,
    edit::Edit,
    edits::{
        add::PasteNodes,
        structure::{Delete, Duplicate},
    },
    hooks::{AppHook, EditHook, Edited, Editing, TabHook, ViewportHook},
    tab::Tab,
    tool::View,
    viewport::{Viewport, painter::Painter},
};

use super::objects::marks;
use crate::{
    edits::{joins::Joins, rooms::move_clear, visibility::restore_links},
    mode::RoomMode,
    objects::icons,
    overview::is_overview,
    rooms::{
        contents::RoomContents,
        display::update_room_display,
        index::{room_of, room_plan, selected_rooms},
        state::RoomModeState,
    },
    scene_stats::StatsCache,
    tools::rooms::paint_links,
};

pub struct LevelHooks;

impl TabHook for LevelHooks {
    fn selection_changed(&self, tab: &mut Tab) {
        light_selected_room(tab);
    }

    fn document_changed(&self, tab: &mut Tab) {
        if !tab.is_revising() {
            *tab.state_mut() = StatsCache::default();
        }
        light_selected_room(tab);
    }

    fn step_opening(&self, tab: &mut Tab, edit: &dyn Edit, targets: &Selection) {
        tab.state_mut::<RoomModeState>().contents = match edit.acts_on_selection() {
            true => RoomContents::of(tab, targets),
            false => RoomContents::default(),
        };
    }

    fn step_committed(&self, tab: &mut Tab) {
        *tab.state_mut() = StatsCache::default();
    }

    fn copying(&self, tab: &mut Tab, nodes: &mut Selection, is_cut: bool) {
        // In Layout mode, a room goes with what stands in it.
        if tab.tooling.mode.is::<RoomMode>() {
            *nodes = RoomContents::of(tab, nodes).with(nodes);
        }
        let rooms = selected_rooms(tab).into_iter().filter(|_| is_cut);
        let cut = rooms.filter_map(|id| {
            let sees = room_plan(tab).room(id)?.sees.clone();
            Some((tab.document().world_from_node(&id.into()), sees))
        });
        tab.state_mut::<RoomModeState>().cut = cut.collect();
    }
}

impl EditHook for LevelHooks {
    fn around(&self, tx: &mut Transaction, editing: Editing) -> Edited {
        let Editing {
            edit,
            graph,
            targets,
            ..
        } = editing;
        let RoomModeState { contents, cut, .. } = editing.states.get();
        let is_laying_out = editing.tooling.mode.is::<RoomMode>();
        let joins = Joins::before(edit, tx, graph, targets);
        let selection = contents.carry(tx, |tx| {
            match is_laying_out && (edit.is::<Delete>() || edit.is::<Duplicate>()) {
                true => editing.apply_to(tx, &contents.with(targets)),
                false => editing.apply(tx),
            }
        })?;
        if let Some(copies) = &selection {
            if edit.is::<PasteNodes>() {
                restore_links(tx, copies, cut)?;
            }
            if is_laying_out && (edit.is::<Duplicate>() || edit.is::<PasteNodes>()) {
                move_clear(tx, copies)?;
            }
        }
        joins.map_or(Ok(()), |joins| joins.mend(tx))?;
        Ok(selection)
    }
}

impl ViewportHook for LevelHooks {
    fn paint_under(&self, view: &View, painter: &mut Painter) {
        marks::paint(view, painter);
        icons::paint(view, painter);
    }

    fn pick(&self, view: &View, pixel: Vec2) -> Vec<(Slot, Vec3)> {
        icons::pick(view, pixel)
    }

    fn paint_over(&self, view: &View, painter: &mut Painter) {
        paint_links(view, painter);
    }
}

impl AppHook for LevelHooks {
    fn before_painting(&self, bench: &mut Workbench) {
        update_room_display(bench, bench.state::<Viewport>().free_pointer());
        if let Some(tab) = bench.tab_mut() {
            tab.set_overview(is_overview(tab));
        }
    }
}

/// Gives the viewport the ambient light and fog of the room that the selection is in.
fn light_selected_room(tab: &mut Tab) {
    let room = (tab.selection().active()).and_then(|active| room_of(tab, active));
    tab.take_atmosphere_from(room.and_then(|id| tab.graph().find(&id.into())));
}
