//! Plays the animations of tiles, on a copy of the document.

use std::{collections::BTreeMap, time::Duration};

use glam::IVec2;
use maquette_draw::{Icon, RenderScene};
use maquette_scene::{Address, Document, EditError, Graph, History, Ids, Kind, ResourceId, Tile};
use maquette_ui::Event;
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    commands::select::SelectNone,
    error::{CommandResult, Reason, require},
    hooks::{AppHook, Input},
    menus::{Action, NamedCommand},
    preview::Preview,
    scene_sync::SceneSync,
    tab::Tab,
    tool::Tool,
    tools::watch::Watch,
};
use serde::{Deserialize, Serialize};

/// Starts or stops the preview in which tiles are animated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayTileAnimations;

pub struct AnimationHook;

/// It wakes only when some tile's frame is over.
struct TilePlayer {
    history: History,
    graph: Graph,
    scene_sync: SceneSync,
    runs: Vec<Run>,
    started: Duration,
    due: Option<Duration>,
}

/// The cells of one node that have the same animated tile. A sprite has no cells.
struct Run {
    node: Address,
    set: ResourceId,
    index: u32,
    cells: Vec<IVec2>,
    shown: u32,
}

impl NamedCommand for PlayTileAnimations {
    fn actions() -> Vec<Action> {
        vec![Action::new("layout.play_animations", "Play Tile Animations", Self).icon(Icon::Film)]
    }
}

impl Command for PlayTileAnimations {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            has_animations(bench.require_tab()?),
            "No tile here has an animation",
        )
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.preview_as::<TilePlayer>().is_some())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let now = bench.now;
        let tab = bench.active_tab()?;
        let was_playing = tab.preview_as::<TilePlayer>().is_some();
        tab.stop_preview();
        if !was_playing {
            tab.preview = Some(Box::new(TilePlayer::new(tab, now)));
        }
        Ok(())
    }
}

impl AppHook for AnimationHook {
    fn handle(&self, bench: &mut Workbench, input: &mut Input, _: &mut Vec<AnyCommand>) {
        let now = bench.now;
        if *input.event == Event::Woken
            && let Some(player) = bench.tab_mut().and_then(Tab::preview_as_mut::<TilePlayer>)
            && player.due.is_some_and(|due| due <= now)
        {
            player.show(now);
        }
    }
}

/// Whether any tile set of a document, or of a map that is placed in it, has an animation.
pub fn has_animations(tab: &Tab) -> bool {
    let (document, graph) = (tab.document(), tab.graph());
    let layers = tab.node_index().layers().map(|slot| &graph[slot]);
    let of_layers = layers
        .filter(|placed| placed.address.own().is_none())
        .flat_map(|placed| {
            let sets = placed
                .node
                .tiles()
                .into_iter()
                .flat_map(|layer| layer.sets());
            sets.filter_map(|&set| document.tile_set(&placed.address, set))
        });
    let mut sets = document
        .tile_sets()
        .into_iter()
        .map(|(_, set)| set)
        .chain(of_layers);
    sets.any(|set| !set.animations.is_empty())
}

impl TilePlayer {
    fn new(tab: &Tab, now: Duration) -> Self {
        let graph = Graph::new(tab.document());
        let mut player = Self {
            history: History::new(tab.document().clone()),
            scene_sync: SceneSync::of(tab.registry, &graph),
            runs: runs_of(tab.document(), &graph),
            graph,
            started: now,
            due: None,
        };
        player.show(now);
        player
    }

    fn show(&mut self, now: Duration) {
        let (time, mut next) = (now.saturating_sub(self.started).as_millis() as u64, None);
        for run in &mut self.runs {
            let Some(set) = self.history.document().tile_set(&run.node, run.set) else {
                continue;
            };
            let (index, end) = set.frame_at(run.index, time);
            next = next.into_iter().chain(end).min();
            if std::mem::replace(&mut run.shown, index) != index {
                // A frame whose number no layer can hold leaves the last one showing.
                _ = self
                    .history
                    .edit::<_, EditError>(&mut Ids::seeded(0), |tx| {
                        tx.edit(&run.node, |node| run.show(&mut node.kind))
                    });
            }
        }
        self.due = next.map(|end| self.started + Duration::from_millis(end));
        let changes = self.history.take_changes();
        let touched = self.graph.update(self.history.document(), &changes);
        self.scene_sync.follow(&self.graph, &touched);
    }
}

impl Run {
    fn show(&self, kind: &mut Kind) {
        match kind {
            Kind::Sprite(tile) => tile.index = self.shown,
            Kind::Tiles(layer) => {
                for &cell in &self.cells {
                    _ = layer.set(
                        cell,
                        layer.get(cell).map(|tile| Tile {
                            index: self.shown,
                            ..tile
                        }),
                    );
                }
            }
            _ => {}
        }
    }
}

impl Preview for TilePlayer {
    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn render_scene(&self) -> &RenderScene {
        &self.scene_sync.render_scene
    }

    fn tool(&self) -> &'static dyn Tool {
        &Watch(&[("Esc", "Back to editing")])
    }

    fn meaning(&self, command: &AnyCommand) -> Option<AnyCommand> {
        command
            .is::<SelectNone>()
            .then(|| PlayTileAnimations.into())
    }

    fn due(&self) -> Option<Duration> {
        self.due
    }
}

fn runs_of(document: &Document, graph: &Graph) -> Vec<Run> {
    let mut runs = Vec::new();
    for (_, placed) in graph.iter().filter(|(_, placed)| placed.visible) {
        let is_animated = |tile: &Tile| {
            document
                .tile_set(&placed.address, tile.set)
                .is_some_and(|set| set.animations.contains_key(&tile.index))
        };
        let mut cells = BTreeMap::<_, Vec<_>>::new();
        match &placed.node.kind {
            Kind::Sprite(tile) if is_animated(tile) => {
                _ = cells.entry((tile.set, tile.index)).or_default()
            }
            Kind::Tiles(layer) => {
                for (cell, tile) in layer.iter().filter(|(_, tile)| is_animated(tile)) {
                    cells.entry((tile.set, tile.index)).or_default().push(cell);
                }
            }
            _ => {}
        }
        runs.extend(cells.into_iter().map(|((set, index), cells)| Run {
            node: placed.address.clone(),
            set,
            index,
            cells,
            shown: index,
        }));
    }
    runs
}
