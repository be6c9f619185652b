//! What can be asked of Layout mode on rooms, and of the Visibility page.

use std::{collections::BTreeSet, f32::consts::FRAC_PI_2, path::PathBuf, sync::Arc};

use glam::{Affine3A, Vec2};
use maquette_geom::Camera;
use maquette_scene::{NodeId, Progress, Reader, Workspace};
use maquette_ui::Severity;
use maquette_workbench::{
    Request, Workbench,
    commands::{Reason, ViewCommand, feature::FeatureCommand, require, tooling::enter_mode},
    docking::show_panel,
    edits::Edit,
    ground::ground_now,
    tab::{Tab, TabId},
};

use super::{Held, Kit, Piece, generate::generate, kit, sight::suggest};
use crate::{
    edits::rooms::RoomEdit,
    mode::RoomMode,
    panels::VISIBILITY,
    rooms::{RoomModeState, display::held_at, kit::read_kit, room_plan, selected_rooms},
};

/// How far the camera stands back from an empty level when a room is picked up, in metres.
const OVERVIEW: f32 = 40.0;

#[derive(Clone, Debug, PartialEq)]
pub enum RoomCommand {
    /// A folder or a file in one, or `None` for the built-in kit.
    UseKit(Option<PathBuf>),
    Hold(Option<Held>),
    /// A card of the kit is being dragged, and is now at a pixel.
    Carry(Held, Vec2),
    Drop,
    /// What is held, at a pixel.
    Place(Vec2),
    /// What is held, or else the selected rooms, by quarter turns clockwise.
    Turn(f32),
    /// What is held, or else the selected rooms along an axis.
    Flip(usize),
    SelectConnected,
    /// The seed and the number of rooms to generate.
    Configure(u32, usize),
    Generate,
    Suggest,
    TogglePreview,
}

impl FeatureCommand for RoomCommand {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        let has_selection = || require(!selected_rooms(tab).is_empty(), "Select a room");
        match self {
            Self::Turn(_) | Self::Flip(_) if held(tab).is_some() => Ok(()),
            Self::Turn(_) | Self::Flip(_) | Self::SelectConnected => has_selection(),
            Self::Hold(_) | Self::Generate => require(
                tab.tooling.workspace == Workspace::Level || tab.tooling.mode.is::<RoomMode>(),
                "Rooms are laid out in a level",
            ),
            Self::Suggest | Self::TogglePreview => {
                require(!room_plan(tab).rooms.is_empty(), "There are no rooms")
            }
            _ => Ok(()),
        }
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        let tab = bench.tab()?;
        match self {
            Self::Hold(what) => {
                Some(tab.tooling.mode.is::<RoomMode>() && held(tab) == what.as_ref())
            }
            Self::TogglePreview => Some(tab.state::<RoomModeState>().previews),
            _ => None,
        }
    }

    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        let command = self.clone();
        if let RoomCommand::Hold(Some(Held::Piece(_))) | RoomCommand::Carry(..) = command
            && let Some(view) = bench.view()
            && view.tab.graph().bounds().is_empty()
            && view.viewpoint.camera().distance < OVERVIEW
        {
            let camera = Camera {
                distance: OVERVIEW,
                ..*view.viewpoint.camera()
            };
            bench.run(ViewCommand::Camera(camera).into());
        }
        let rects = bench.screen.pane_rects;
        let tab = bench.active_tab()?;
        match command {
            RoomCommand::UseKit(path) => read_kit(bench, path),
            RoomCommand::Hold(held) => {
                let state = tab.state_mut::<RoomModeState>();
                (state.held, state.carried_to) = (held, None);
                enter_mode(bench, &RoomMode)?;
                bench.requests.push(Request::FocusViewport);
            }
            RoomCommand::Carry(held, at) => {
                let state = tab.state_mut::<RoomModeState>();
                (state.held, state.carried_to) = (Some(held), Some(at));
                if let Some(pane) = tab.shown_panes().find(|&pane| rects[pane].contains(at)) {
                    tab.panes.activate(pane);
                }
            }
            RoomCommand::Drop => {
                if let Some(at) = tab.state_mut::<RoomModeState>().carried_to.take() {
                    place_held(bench, at)?;
                }
                RoomCommand::Hold(None).run(bench)?;
            }
            RoomCommand::Place(at) => place_held(bench, at)?,
            RoomCommand::Turn(turns) if held(tab).is_some() => {
                tab.state_mut::<RoomModeState>().turns += turns
            }
            RoomCommand::Turn(turns) => {
                let rooms = selected_rooms(tab);
                let middle = Affine3A::from_translation(
                    room_plan(tab).bounds_of(|id| rooms.contains(&id)).centre(),
                );
                let change =
                    middle * Affine3A::from_rotation_z(turns * -FRAC_PI_2) * middle.inverse();
                bench.try_run(RoomEdit::Shift("Turn", change).into())?;
            }
            RoomCommand::Flip(_) if held(tab).is_some() => {
                tab.state_mut::<RoomModeState>().is_flipped ^= true
            }
            RoomCommand::Flip(axis) => bench.try_run(Edit::Flip(axis).into())?,
            RoomCommand::SelectConnected => {
                let mut connected = Vec::<NodeId>::new();
                for room in selected_rooms(tab) {
                    if !connected.contains(&room) {
                        connected.extend(room_plan(tab).spread(room, |_| true));
                    }
                }
                tab.select(connected.into_iter().rev().map(NodeId::into).collect());
            }
            RoomCommand::Configure(seed, count) => {
                let kit = bench.state_mut::<Kit>();
                (kit.seed, kit.count) = (seed, count.clamp(2, Kit::MOST_ROOMS))
            }
            RoomCommand::Generate => {
                let (id, Kit { seed, count, .. }) = (tab.id, bench.state::<Kit>());
                let (seed, count, pieces) = (*seed, *count, bench.state::<Kit>().pieces.clone());
                edit_later(
                    bench,
                    id,
                    "Generating a layout",
                    move |progress| {
                        let pieces = if pieces.is_empty() {
                            kit::read(Reader::NATIVE, None, progress).ok()?.0
                        } else {
                            pieces
                        };
                        generate(&pieces, seed, count, progress).ok()
                    },
                    add_layout,
                );
            }
            RoomCommand::Suggest => {
                let (id, document) = (tab.id, tab.document().clone());
                edit_later(
                    bench,
                    id,
                    "Looking for lines of sight",
                    move |progress| suggest(&document, progress).ok(),
                    |bench, links| {
                        bench.run(RoomEdit::SetVisibility("Suggest visibility", links).into())
                    },
                );
            }
            RoomCommand::TogglePreview => {
                tab.state_mut::<RoomModeState>().previews ^= true;
                show_panel(bench, VISIBILITY);
            }
        }
        Ok(())
    }

    fn is_repeatable(&self) -> bool {
        matches!(self, Self::Turn(_) | Self::Flip(_))
    }
}

fn place_held(bench: &mut Workbench, pixel: Vec2) -> Result<(), String> {
    let tab = bench.active_tab()?;
    if let Some(Held::Entry) = tab.state::<RoomModeState>().held {
        ground_now(tab);
    }
    let view = bench
        .view()
        .filter(|view| view.viewpoint.rect().contains(pixel));
    match view.and_then(|view| held_at(&view, pixel)) {
        None => Ok(()),
        Some((Held::Piece(piece), site)) => {
            let holder = bench.active_tab()?.file.origin.path();
            if holder.is_some_and(|path| piece.file.leads_to(path)) {
                return Err("a room cannot be placed inside its own file".to_owned());
            }
            bench.try_run(RoomEdit::Place(piece, site).into())
        }
        Some((Held::Entry, site)) => {
            bench.active_tab()?.state_mut::<RoomModeState>().held = None;
            bench.try_run(RoomEdit::SetEntry(site).into())
        }
    }
}

/// A plan takes the place of the last one if nothing has been done since, so that seeds can be tried.
fn add_layout(bench: &mut Workbench, pieces: Vec<(Arc<Piece>, Affine3A)>) {
    let tops = |tab: &Tab| BTreeSet::from_iter(tab.document().children(NodeId::ROOT));
    let Some(tab) = bench.tab_mut() else { return };
    let (before, version) = (tops(tab), tab.history().version());
    let last = tab
        .state_mut::<RoomModeState>()
        .generated
        .take()
        .filter(|(left, _)| *left == version);
    let in_place_of = last.map(|(_, added)| added).unwrap_or_default();
    bench.run(
        RoomEdit::AddLayout {
            pieces,
            in_place_of,
        }
        .into(),
    );
    bench.run(ViewCommand::FrameAll.into());
    if let Some(tab) = bench.tab_mut() {
        let added = Vec::from_iter(tops(tab).difference(&before).copied());
        tab.state_mut::<RoomModeState>().generated = Some((tab.history().version(), added));
    }
}

/// Works out an edit on a worker. `work` gives `None` if it was cancelled.
fn edit_later<T: Send + 'static>(
    bench: &mut Workbench,
    tab: TabId,
    title: &'static str,
    work: impl FnOnce(&Progress) -> Option<T> + Send + 'static,
    apply: fn(&mut Workbench, T),
) {
    bench
        .jobs
        .aside(title.to_owned(), bench.now, move |progress| {
            let edit = work(progress);
            Box::new(move |bench| match edit {
                Some(_) if bench.active != Some(tab) => bench.toast(
                    Severity::Warning,
                    format!("{title} was dropped, since its tab is no longer shown"),
                ),
                Some(edit) => apply(bench, edit),
                None => {}
            })
        });
}

pub fn held(tab: &Tab) -> Option<&Held> {
    tab.state::<RoomModeState>()
        .held
        .as_ref()
        .filter(|_| tab.tooling.mode.is::<RoomMode>())
}
