//! A puzzle in play, on a copy of its document.

pub mod commands;
pub mod controls;
pub mod playing;
pub mod solving;

use std::{collections::VecDeque, path::PathBuf, time::Duration};

use glam::{Affine3A, IVec2, Vec3};
use maquette_draw::RenderScene;
use maquette_geom::Camera;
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
    scene_sync::SceneSync,
    tab::Tab,
    tool::Tool,
    tools::watch::Watch,
};

use self::controls::Controls;
use crate::{
    panels::play::{banner_ui, play_ui},
    preview::commands::{TogglePlay, UndoStep},
};

/// The time between the steps of a held key, and of a replay.
const REPEAT: Duration = Duration::from_millis(180);
/// How many pixels higher a carried piece is drawn.
const CARRIED: f32 = 2.0;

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
    pieces: Vec<(Slot, Option<Pose>)>,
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

/// A piece's cell if it has one, its state, and whether it is being carried.
type Pose = (Option<IVec2>, String, bool);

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

    pub fn is_replaying(&self) -> bool {
        self.replay.is_some()
    }

    fn step(&mut self, input: Input) {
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
        self.draw();
    }

    /// Goes back to the world after so many steps.
    fn rewind(&mut self, steps: usize) {
        self.worlds.truncate(steps + 1);
        self.log.retain(|&(step, _)| step <= steps);
        self.replay = None;
        self.draw();
    }

    fn grid(&self) -> PieceGrid {
        PieceGrid::of_root(&self.graph[Slot::ROOT].node.fields)
    }

    fn player_position(&self) -> Vec3 {
        self.graph[self.top]
            .world_from_node
            .transform_point3(self.grid().middle_of(self.world().player_cell()))
    }

    fn describe(&self, event: &Event) -> String {
        let name = event
            .piece
            .filter(|_| event.kind != EventKind::Blocked)
            .map(|PieceId(index)| &self.graph[self.pieces[index].0].node.name);
        format!(
            "{}{} at {}, {}",
            event.kind.name(),
            name.map(|name| format!(": {name}")).unwrap_or_default(),
            event.cell.x,
            event.cell.y
        )
    }

    fn draw(&mut self) {
        self.smash_walls();
        let (world_from_level, grid) = (self.graph[self.top].world_from_node, self.grid());
        for index in 0..self.pieces.len() {
            let pose = pose_of(self.world(), PieceId(index));
            let (slot, drawn) = &mut self.pieces[index];
            if drawn.as_ref() == Some(&pose) {
                continue;
            }
            let (placed, (cell, state, is_carried)) = (&self.graph[*slot], drawn.insert(pose));
            let drawable = cell.zip(placed.node.class()).map(|(cell, class)| {
                // A sunken box is part of the floor, under all that comes to stand on it.
                let sinking = if state == "sunk" {
                    Drawable::ENTITY_LEVEL * (0.5 - f32::from(class.level))
                } else {
                    0.0
                };
                let offset = Vec3::new(
                    0.0,
                    if *is_carried {
                        CARRIED / PIXELS_PER_METRE
                    } else {
                        0.0
                    },
                    sinking,
                );
                Drawable::of_piece(
                    class,
                    &placed.node,
                    state,
                    world_from_level
                        * grid.stand_in(cell).to_affine()
                        * Affine3A::from_translation(offset),
                    placed.opacity,
                )
            });
            self.scene_sync
                .replace(*slot, drawable.as_ref(), placed.rank);
        }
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
        None | Some(PieceKind::Spawn { .. }) => return (None, String::new(), false),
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
    (
        world.cell(piece).or(world.sunk_cell(piece)),
        state.to_owned(),
        world.held() == Some(piece),
    )
}
