//! What can be asked of Layout mode on rooms, and of the Visibility page.

use std::{collections::BTreeSet, f32::consts::FRAC_PI_2, path::PathBuf, sync::Arc};

use glam::{Affine3A, Vec2};
use maquette_geom::{Camera, Flip};
use maquette_scene::{NodeId, Progress, Workspace};
use maquette_ui::Severity;

use super::{Held, Kit, Piece, generate::generate, kit, sight::suggest};
use crate::{
    features::{level::edits::rooms::RoomEdit, puzzle::commands::LayoutCommand},
    shell::docking::Panel,
    workbench::{
        Request, Workbench,
        commands::{Command, Reason, Select, ViewCommand, require},
        edits::Edit,
        modes::Mode,
        tab::{Tab, TabId},
    },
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

impl RoomCommand {
    pub fn available(&self, tab: &Tab) -> Result<(), Reason> {
        let has_selection = || require(!tab.selected_rooms().is_empty(), "Select a room");
        match self {
            Self::Turn(_) | Self::Flip(_) if held(tab).is_some() => Ok(()),
            Self::Turn(_) | Self::Flip(_) | Self::SelectConnected => has_selection(),
            Self::Hold(_) | Self::Generate => require(
                tab.tooling.workspace == Workspace::Level || tab.tooling.mode == Mode::Rooms,
                "Rooms are laid out in a level",
            ),
            Self::Suggest | Self::TogglePreview => {
                require(!tab.plan().rooms.is_empty(), "There are no rooms")
            }
            _ => Ok(()),
        }
    }

    pub fn is_on(&self, tab: &Tab) -> Option<bool> {
        match self {
            Self::Hold(what) => Some(tab.tooling.mode == Mode::Rooms && held(tab) == what.as_ref()),
            Self::TogglePreview => Some(tab.rooms.previews),
            _ => None,
        }
    }

    /// What a general command, or one of tiles, stands for among rooms.
    pub fn meant_by(command: &Command, tab: &Tab) -> Option<Command> {
        Some(match *command {
            Command::Select(Select::None) if held(tab).is_some() => Self::Hold(None).into(),
            Command::Select(Select::All) => {
                Select::Only(tab.plan().rooms.iter().map(|room| room.id.into()).collect()).into()
            }
            Command::Layout(LayoutCommand::Flip(Flip::X)) => Self::Flip(0).into(),
            Command::Layout(LayoutCommand::Flip(Flip::Y)) => Self::Flip(1).into(),
            Command::Layout(LayoutCommand::Flip(_)) => Self::Turn(1.0).into(),
            _ => return None,
        })
    }
}

impl From<RoomCommand> for Command {
    fn from(command: RoomCommand) -> Self {
        Self::Rooms(command)
    }
}

impl Workbench {
    pub fn run_room_command(&mut self, command: RoomCommand) -> Result<(), String> {
        if let RoomCommand::Hold(Some(Held::Piece(_))) | RoomCommand::Carry(..) = command
            && let Some(view) = self.view()
            && view.tab.graph().bounds().is_empty()
            && view.viewpoint.camera().distance < OVERVIEW
        {
            let camera = Camera {
                distance: OVERVIEW,
                ..*view.viewpoint.camera()
            };
            self.run(ViewCommand::Camera(camera).into());
        }
        let rects = self.pane_rects;
        let tab = self.active_tab()?;
        match command {
            RoomCommand::UseKit(path) => self.read_kit(path),
            RoomCommand::Hold(held) => {
                (tab.rooms.held, tab.rooms.carried_to) = (held, None);
                self.enter(Mode::Rooms)?;
                self.requests.push(Request::FocusViewport);
            }
            RoomCommand::Carry(held, at) => {
                (tab.rooms.held, tab.rooms.carried_to) = (Some(held), Some(at));
                if let Some(pane) = tab.shown_panes().find(|&pane| rects[pane].contains(at)) {
                    tab.panes.activate(pane);
                }
            }
            RoomCommand::Drop => {
                if let Some(at) = tab.rooms.carried_to.take() {
                    self.place_held(at)?;
                }
                self.run_room_command(RoomCommand::Hold(None))?;
            }
            RoomCommand::Place(at) => self.place_held(at)?,
            RoomCommand::Turn(turns) if held(tab).is_some() => tab.rooms.turns += turns,
            RoomCommand::Turn(turns) => {
                let rooms = tab.selected_rooms();
                let middle = Affine3A::from_translation(
                    tab.plan().bounds_of(|id| rooms.contains(&id)).centre(),
                );
                let change =
                    middle * Affine3A::from_rotation_z(turns * -FRAC_PI_2) * middle.inverse();
                self.try_run(RoomEdit::Shift("Turn", change).into())?;
            }
            RoomCommand::Flip(_) if held(tab).is_some() => tab.rooms.is_flipped ^= true,
            RoomCommand::Flip(axis) => self.try_run(Edit::Flip(axis).into())?,
            RoomCommand::SelectConnected => {
                let mut connected = Vec::<NodeId>::new();
                for room in tab.selected_rooms() {
                    if !connected.contains(&room) {
                        connected.extend(tab.plan().spread(room, |_| true));
                    }
                }
                tab.select(connected.into_iter().rev().map(NodeId::into).collect());
            }
            RoomCommand::Configure(seed, count) => {
                (self.kit.seed, self.kit.count) = (seed, count.clamp(2, Kit::MOST_ROOMS))
            }
            RoomCommand::Generate => {
                let (id, Kit { seed, count, .. }) = (tab.id, &self.kit);
                let (seed, count, pieces) = (*seed, *count, self.kit.pieces.clone());
                self.edit_later(
                    id,
                    "Generating a layout",
                    move |progress| {
                        let pieces = if pieces.is_empty() {
                            kit::read(None, progress).ok()?.0
                        } else {
                            pieces
                        };
                        generate(&pieces, seed, count, progress).ok()
                    },
                    Self::add_layout,
                );
            }
            RoomCommand::Suggest => {
                let (id, document) = (tab.id, tab.document().clone());
                self.edit_later(
                    id,
                    "Looking for lines of sight",
                    move |progress| suggest(&document, progress).ok(),
                    |bench, links| {
                        bench.run(RoomEdit::SetVisibility("Suggest visibility", links).into())
                    },
                );
            }
            RoomCommand::TogglePreview => {
                tab.rooms.previews ^= true;
                self.docking.current.show(Panel::Visibility);
            }
        }
        Ok(())
    }

    fn place_held(&mut self, pixel: Vec2) -> Result<(), String> {
        let tab = self.active_tab()?;
        if let Some(Held::Entry) = tab.rooms.held {
            tab.ground_now();
        }
        let view = self
            .view()
            .filter(|view| view.viewpoint.rect().contains(pixel));
        match view.and_then(|view| view.held_at(pixel)) {
            None => Ok(()),
            Some((Held::Piece(piece), site)) => {
                let holder = self.active_tab()?.origin.path();
                if holder.is_some_and(|path| piece.file.leads_to(path)) {
                    return Err("a room cannot be placed inside its own file".to_owned());
                }
                self.try_run(RoomEdit::Place(piece, site).into())
            }
            Some((Held::Entry, site)) => {
                self.active_tab()?.rooms.held = None;
                self.try_run(RoomEdit::SetEntry(site).into())
            }
        }
    }

    /// A plan takes the place of the last one if nothing has been done since, so that seeds can be tried.
    fn add_layout(&mut self, pieces: Vec<(Arc<Piece>, Affine3A)>) {
        let tops = |tab: &Tab| BTreeSet::from_iter(tab.document().children(NodeId::ROOT));
        let Some(tab) = self.tab_mut() else { return };
        let (before, version) = (tops(tab), tab.history().version());
        let last = tab
            .rooms
            .generated
            .take()
            .filter(|(left, _)| *left == version);
        let in_place_of = last.map(|(_, added)| added).unwrap_or_default();
        self.run(
            RoomEdit::AddLayout {
                pieces,
                in_place_of,
            }
            .into(),
        );
        self.run(ViewCommand::FrameAll.into());
        if let Some(tab) = self.tab_mut() {
            let added = Vec::from_iter(tops(tab).difference(&before).copied());
            tab.rooms.generated = Some((tab.history().version(), added));
        }
    }

    /// Works out an edit on a worker. `work` gives `None` if it was cancelled.
    fn edit_later<T: Send + 'static>(
        &mut self,
        tab: TabId,
        title: &'static str,
        work: impl FnOnce(&Progress) -> Option<T> + Send + 'static,
        apply: fn(&mut Self, T),
    ) {
        self.jobs
            .aside(title.to_owned(), self.now, move |progress| {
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
}

fn held(tab: &Tab) -> Option<&Held> {
    tab.rooms
        .held
        .as_ref()
        .filter(|_| tab.tooling.mode == Mode::Rooms)
}
