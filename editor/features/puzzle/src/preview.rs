//! A puzzle in play, on a copy of its document.

pub mod commands;
pub mod controls;
pub mod playing;
pub mod solving;
mod tween;

use std::{collections::VecDeque, path::PathBuf, time::Duration};

use glam::{Affine3A, IVec2, Vec2, Vec3};
use maquette_draw::RenderScene;
use maquette_geom::{Camera, Color};
use maquette_puzzle::{
    Direction, Event, EventKind, Input, PieceId, PieceKind, Terrain, World,
    documents::{Level, terrain_of},
};
use maquette_scene::{
    Address, Document, Drawable, Graph, History, Ids, Kind, PIXELS_PER_METRE, PieceGrid, Slot,
};
use maquette_ui::Ui;
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::{history::Undo, select::SelectNone},
    preview::{Game, Preview},
    registry::Registry,
    scene_sync::{SceneSync, items},
    tab::Tab,
    tool::{Tool, View},
    tools::watch::Watch,
    viewport::painter::Painter,
};

use self::{
    controls::Controls,
    tween::{Look, Tween},
};
use crate::{
    panels::play::{banner_ui, play_ui},
    preview::commands::{TogglePlay, UndoStep},
};

/// The time between the steps of a held key, and of a replay.
const REPEAT: Duration = Duration::from_millis(180);
/// How many pixels higher a carried piece is drawn.
const CARRIED: f32 = 2.0;
const RIPPLES: Color = Color::rgb(0xDDF1FF);

pub struct Play {
    /// The game's copy of the document, which is changed only to take smashed walls off their
    /// layers.
    history: History,
    graph: Graph,
    scene_sync: SceneSync,
    /// Where the document is saved, which is where its stairs' paths start from.
    file: Option<PathBuf>,
    top: Slot,
    /// The pieces, indexed by [`PieceId`], each with how it was last drawn.
    pieces: Vec<(Slot, Option<Look>)>,
    /// The latest step, while it is being shown.
    tween: Option<Tween>,
    layers: Vec<(Address, IVec2)>,
    smashed: Vec<IVec2>,
    /// The initial world, and then the world after each step.
    worlds: Vec<World>,
    /// What has happened, each with the number of its step.
    log: Vec<(usize, String)>,
    controls: Controls,
    /// The inputs of a solution that are still to come, and when the next is due.
    replay: Option<(VecDeque<Input>, Duration)>,
    /// The level whose stairs led here, so that undo can go back up them.
    above: Option<Box<Self>>,
    /// The editor's camera, which is restored when the game stops.
    camera: Camera,
}

/// What a world says of how a piece looks.
#[derive(Clone, Default, PartialEq)]
struct Pose {
    /// A piece that has gone has none.
    cell: Option<IVec2>,
    state: String,
    is_carried: bool,
}

impl Play {
    /// Starts a game, and returns it with warnings about the pieces that were left out.
    fn new(
        registry: &'static Registry,
        document: Document,
        file: Option<PathBuf>,
        top: &Address,
        spawn: Option<&str>,
        camera: Camera,
    ) -> Result<(Self, Vec<String>), String> {
        let graph = Graph::new(&document);
        let top = graph.find(top).ok_or("that level has gone")?;
        let level = Level::new(&document, &graph, top);
        let (world, warnings) = level.load(spawn).map_err(|fault| fault.message)?;
        let pieces = level.entities().iter().map(|&slot| (slot, None)).collect();
        let layers = level
            .layers()
            .map(|(address, origin)| (address.clone(), origin))
            .collect();
        let mut play = Self {
            scene_sync: SceneSync::of(registry, &graph),
            history: History::new(document),
            graph,
            file,
            top,
            pieces,
            layers,
            tween: None,
            smashed: Vec::new(),
            worlds: vec![world],
            log: Vec::new(),
            controls: Controls::default(),
            replay: None,
            above: None,
            camera,
        };
        play.draw();
        Ok((
            play,
            warnings.into_iter().map(|fault| fault.message).collect(),
        ))
    }

    pub fn title(&self) -> &str {
        &self.graph[self.top].node.name
    }

    pub fn world(&self) -> &World {
        self.worlds.last().expect("the start is never undone")
    }

    pub fn steps(&self) -> usize {
        self.worlds.len() - 1
    }

    pub fn log(&self) -> &[(usize, String)] {
        &self.log
    }

    /// Whether no stairs have led away from the level that was being worked on.
    pub fn is_where_it_began(&self) -> bool {
        self.above.is_none()
    }

    pub fn is_replaying(&self) -> bool {
        self.replay.is_some()
    }

    /// Shows the latest step as it is at a time. Returns whether that changed the picture.
    pub fn advance(&mut self, now: Duration) -> bool {
        let Some(tween) = self.tween.as_mut().filter(|tween| tween.now < now) else {
            return false;
        };
        tween.now = now;
        self.tween.take_if(|tween| tween.is_over());
        self.draw();
        true
    }

    /// Draws the rings that spread where something has fallen into water.
    pub fn paint_ripples(&self, view: &View, painter: &mut Painter) {
        for (cell, spread) in self
            .tween
            .iter()
            .flat_map(Tween::ripples)
            .filter(|&(_, spread)| spread > 0.0)
        {
            let [middle, beside] = [Vec2::ZERO, Vec2::X]
                .map(|offset| view.viewpoint.project(self.position_of(cell, offset)));
            let Some((middle, side)) = middle
                .zip(beside)
                .map(|(middle, beside)| (middle, middle.distance(beside)))
            else {
                continue;
            };
            for radius in [0.3 + 0.6 * spread, 0.1 + 0.5 * spread] {
                painter.ring(
                    middle,
                    radius * side,
                    0.06 * side,
                    RIPPLES.faded(1.0 - spread),
                );
            }
        }
    }

    /// Takes a step at once, and starts to show it. A step that is still being shown is cut short.
    fn step(&mut self, input: Input, now: Duration) {
        let before = Vec::from_iter(
            (0..self.pieces.len()).map(|index| pose_of(self.world(), PieceId(index))),
        );
        let mut world = self.world().clone();
        let events = world.step(input);
        self.worlds.push(world);
        let lines = Vec::from_iter(
            events
                .iter()
                .filter(|event| !event.kind.is_motion())
                .map(|event| (self.steps(), self.describe(event))),
        );
        self.log.extend(lines);
        self.tween = Some(Tween::new(
            now,
            before,
            events.to_vec(),
            self.world().player_cell(),
        ));
        self.draw();
    }

    /// Goes back to the world after so many steps.
    fn rewind(&mut self, steps: usize) {
        self.worlds.truncate(steps + 1);
        self.log.retain(|&(step, _)| step <= steps);
        (self.replay, self.tween, self.controls.buffered) = (None, None, None);
        self.draw();
    }

    fn grid(&self) -> PieceGrid {
        PieceGrid::of_root(&self.graph[Slot::ROOT].node.fields)
    }

    /// Where the player is drawn.
    fn player_position(&self) -> Vec3 {
        let is_player =
            |&index: &usize| self.world().kind(PieceId(index)) == Some(&PieceKind::Player);
        let look = (0..self.pieces.len())
            .find(is_player)
            .and_then(|index| self.pieces[index].1.as_ref());
        self.position_of(
            self.world().player_cell(),
            look.map_or(Vec2::ZERO, |look| look.offset),
        )
    }

    /// The point of the world that is so many cells from the middle of one.
    fn position_of(&self, cell: IVec2, offset: Vec2) -> Vec3 {
        self.graph[self.top]
            .world_from_node
            .transform_point3(self.grid().middle_of(cell) + self.in_level(offset))
    }

    /// A way that is given in cells, in the level's own space.
    fn in_level(&self, cells: Vec2) -> Vec3 {
        let grid = self.grid();
        let [across, down] =
            [IVec2::X, IVec2::Y].map(|step| grid.middle_of(step) - grid.middle_of(IVec2::ZERO));
        across * cells.x + down * cells.y
    }

    fn describe(&self, event: &Event) -> String {
        let name = event.piece.map_or("It", |PieceId(index)| {
            &self.graph[self.pieces[index].0].node.name
        });
        let what = match event.kind {
            EventKind::Blocked => "The way is blocked".to_owned(),
            EventKind::WallSmashed => "A wall broke".to_owned(),
            EventKind::Grabbed => format!("{name} was picked up"),
            EventKind::Released => format!("{name} was put down"),
            EventKind::Quacked => format!("{name} quacked"),
            EventKind::Eaten => format!("{name} was eaten"),
            EventKind::CoinCollected => format!("{name} was collected"),
            EventKind::Unlocked { .. } => format!("{name} was unlocked"),
            EventKind::WaterFilled => format!("{name} filled the water"),
            EventKind::Lost => format!("{name} sank"),
            EventKind::PlatePressed => format!("{name} went down"),
            EventKind::PlateReleased => format!("{name} came up"),
            EventKind::DoorOpened => format!("{name} opened"),
            EventKind::DoorClosed => format!("{name} closed"),
            EventKind::LevelTransition => format!("Took {name}"),
            EventKind::Moved { .. } | EventKind::Turned { .. } | EventKind::Swung { .. } => {
                format!("{name} moved")
            }
        };
        format!("{what} at {}, {}", event.cell.x, event.cell.y)
    }

    fn draw(&mut self) {
        self.smash_walls();
        let mut overlaid = Vec::new();
        for index in 0..self.pieces.len() {
            let (slot, pose) = (self.pieces[index].0, pose_of(self.world(), PieceId(index)));
            let (look, second) = match &self.tween {
                Some(tween) => tween.looks(PieceId(index), pose),
                None => (Look::still(pose), None),
            };
            let (rank, second) = (
                self.graph[slot].rank,
                second.and_then(|look| self.drawable(slot, &look)),
            );
            overlaid.extend(second.iter().flat_map(|drawable| items(drawable, rank + 1)));
            if self.pieces[index].1.as_ref() != Some(&look) {
                self.scene_sync
                    .replace(slot, self.drawable(slot, &look).as_ref(), rank);
                self.pieces[index].1 = Some(look);
            }
        }
        self.scene_sync.show_ghost(overlaid);
    }

    fn drawable(&self, slot: Slot, look: &Look) -> Option<Drawable> {
        let (
            placed,
            Pose {
                cell,
                state,
                is_carried,
            },
        ) = (&self.graph[slot], &look.pose);
        let (cell, class) = cell
            .zip(placed.node.class())
            .filter(|_| look.scale.min_element() > 0.0)?;
        // A sunken box is part of the floor, under all that comes to stand on it.
        let sinking = if state == "sunk" {
            Drawable::ENTITY_LEVEL * (0.5 - f32::from(class.level))
        } else {
            0.0
        };
        let lift = Vec3::new(
            0.0,
            if *is_carried {
                CARRIED / PIXELS_PER_METRE
            } else {
                0.0
            },
            sinking,
        );
        let level_from_piece = Affine3A::from_translation(self.in_level(look.offset))
            * self.grid().stand_in(cell).to_affine()
            * Affine3A::from_translation(lift)
            * Affine3A::from_scale(look.scale.extend(1.0));
        Some(Drawable::of_piece(
            class,
            &placed.node,
            state,
            self.graph[self.top].world_from_node * level_from_piece,
            placed.opacity * look.opacity,
        ))
    }

    fn smash_walls(&mut self) {
        let changed = self.world().changed_terrain().into_iter();
        let smashed = Vec::from_iter(
            changed
                .filter(|&(_, terrain)| terrain == Terrain::Floor)
                .map(|(cell, _)| cell),
        );
        if smashed == self.smashed {
            return;
        }
        self.history.roll_back();
        for (address, origin) in &self.layers {
            let document = self.history.document();
            let Some(mut tiles) = document
                .resolve(address)
                .and_then(|node| node.tiles().cloned())
            else {
                continue;
            };
            for cell in smashed.iter().map(|cell| cell - origin) {
                if tiles
                    .get(cell)
                    .and_then(|tile| terrain_of(document, address, tile))
                    == Some(Terrain::WeakWall)
                {
                    tiles
                        .set(cell, None)
                        .expect("a cell that has a tile can be emptied");
                }
            }
            self.history
                .edit(&mut Ids::seeded(0), |tx| {
                    tx.edit(address, |node| node.kind = Kind::Tiles(tiles))
                })
                .expect("a layer can lose tiles");
        }
        let changes = self.history.take_changes();
        let touched = self.graph.update(self.history.document(), &changes);
        self.scene_sync.follow(&self.graph, &touched);
        // The update redrew any entities under a layer as they started, so they must be posed
        // again.
        self.pieces
            .iter_mut()
            .filter(|(slot, _)| touched.contains(slot))
            .for_each(|(_, drawn)| *drawn = None);
        self.smashed = smashed;
    }
}

impl Preview for Play {
    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn render_scene(&self) -> &RenderScene {
        &self.scene_sync.render_scene
    }

    /// When the next step that needs no new input is due.
    fn due(&self) -> Option<Duration> {
        self.replay
            .as_ref()
            .map(|&(_, due)| due)
            .or(self.controls.due())
    }

    fn is_moving(&self) -> bool {
        self.tween.is_some()
    }

    fn tool(&self) -> &'static dyn Tool {
        &Watch(&[
            ("WASD", "Walk"),
            ("Space", "Grab"),
            ("Q E", "Swing"),
            (".", "Wait"),
            ("Z", "Undo"),
            ("R", "Restart"),
            ("Esc", "Stop"),
        ])
    }

    fn meaning(&self, command: &AnyCommand) -> Option<AnyCommand> {
        if command.is::<SelectNone>() {
            Some(TogglePlay.into())
        } else {
            command.is::<Undo>().then(|| UndoStep.into())
        }
    }

    fn game(&self) -> Option<Game> {
        Some(Game {
            status: "Playing",
            pane: None,
            camera_before: self.camera,
            steers_camera: false,
        })
    }

    fn viewport_ui(&self, ui: &mut Ui) {
        banner_ui(ui, self);
    }

    fn inspector_ui(&self, ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
        play_ui(ui, bench, tab, self, out);
    }
}

fn pose_of(world: &World, piece: PieceId) -> Pose {
    let facing = match world.facing() {
        Direction::Up => "up",
        Direction::Right => "right",
        Direction::Down => "down",
        Direction::Left => "left",
    };
    let state = match world.kind(piece) {
        None | Some(PieceKind::Spawn { .. }) => return Pose::default(),
        Some(PieceKind::Player) => &[
            facing,
            if world.held().is_some() {
                " carrying"
            } else {
                ""
            },
        ]
        .concat(),
        Some(PieceKind::Door { .. } | PieceKind::SecretDoor { .. }) => {
            if world.is_open(piece) {
                "open"
            } else {
                "closed"
            }
        }
        _ if world.is_pressed(piece) => "pressed",
        _ if world.sunk_cell(piece).is_some() => "sunk",
        _ => "",
    };
    Pose {
        cell: world.cell(piece).or(world.sunk_cell(piece)),
        state: state.to_owned(),
        is_carried: world.held() == Some(piece),
    }
}
