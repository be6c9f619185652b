//! Plays a clip on a copy of the document, through the same joints that a user poses.

pub mod commands;

use std::{convert::Infallible, sync::Arc, time::Duration};

use maquette_draw::RenderScene;
use maquette_scene::{Address, Clip, Graph, History, Ids, NodeId, Resource, ResourceId};
use maquette_workbench::{
    command::AnyCommand, commands::select::SelectNone, preview::Preview, scene_sync::SceneSync,
    tab::Tab, tool::Tool, tools::watch::Watch,
};

use super::edits::skeleton_top;
use crate::{preview::commands::StopClip, state::RigState};

pub struct ClipPlayer {
    history: History,
    graph: Graph,
    scene_sync: SceneSync,
    /// Every file's clip of the chosen name, with the instance that it plays in.
    clips: Vec<(Address, Arc<Clip>)>,
    seconds: f32,
    /// When the player was last advanced, or `None` while it is paused.
    ticked: Option<Duration>,
}

/// A named pose, as one skeleton would take it.
pub struct Pose {
    /// The resource that holds the pose, or `None` if it belongs to a linked file.
    pub id: Option<ResourceId>,
    pub holder: Address,
    pub clip: Arc<Clip>,
}

impl ClipPlayer {
    fn new(tab: &Tab, name: &str) -> Self {
        let graph = Graph::new(tab.document());
        let scene_sync = SceneSync::of(tab.registry, &graph);
        let clips = animations_of(tab)
            .filter(|(_, clip)| clip.name == name)
            .map(|(holder, clip)| (holder, clip.clone()));
        Self {
            history: History::new(tab.document().clone()),
            graph,
            scene_sync,
            clips: clips.collect(),
            seconds: 0.0,
            ticked: None,
        }
    }

    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    pub fn is_playing(&self) -> bool {
        self.ticked.is_some()
    }

    pub fn advance(&mut self, now: Duration) {
        if let Some(then) = self.ticked.filter(|&then| then < now) {
            self.ticked = Some(now);
            self.show((self.seconds + (now - then).as_secs_f32()) % self.duration());
        }
    }

    fn duration(&self) -> f32 {
        self.clips
            .iter()
            .map(|(_, clip)| clip.duration())
            .fold(f32::MIN_POSITIVE, f32::max)
    }

    fn show(&mut self, seconds: f32) {
        self.seconds = seconds;
        self.history.roll_back();
        _ = self.history.edit(&mut Ids::seeded(0), |tx| {
            tx.play_all(&self.clips, seconds);
            Ok::<_, Infallible>(())
        });
        let changes = self.history.take_changes();
        let touched = self.graph.update(self.history.document(), &changes);
        self.scene_sync.follow(&self.graph, &touched);
    }
}

impl Preview for ClipPlayer {
    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn render_scene(&self) -> &RenderScene {
        &self.scene_sync.render_scene
    }

    fn tool(&self) -> &'static dyn Tool {
        &Watch(&[("F5", "Play or pause"), ("Esc", "Back to editing")])
    }

    fn meaning(&self, command: &AnyCommand) -> Option<AnyCommand> {
        command.is::<SelectNone>().then(|| StopClip.into())
    }

    fn is_moving(&self) -> bool {
        self.is_playing()
    }
}

pub fn clip_player(tab: &Tab) -> Option<&ClipPlayer> {
    tab.preview_as()
}

/// The clips that have a duration, unlike poses. Each comes with the instance that has it, or the
/// root.
pub fn animations_of(tab: &Tab) -> impl Iterator<Item = (Address, &Arc<Clip>)> {
    clips_of(tab).filter(|(_, clip)| !clip.is_pose())
}

/// The named poses that the selected skeleton can take or, with nothing selected, all of the
/// document's own. One that was saved on an instance suits every instance of that file.
pub fn poses_of(tab: &Tab) -> Vec<Pose> {
    let (document, graph) = (tab.document(), tab.graph());
    let selected = tab
        .selection()
        .active()
        .and_then(|active| graph.find(active));
    let instance = selected.map(|slot| graph[slot].address.outermost());
    let file_of = |id: NodeId| Some(document.instance_around(&id.into())?.prefab());
    let is_near = |target: &Address| match selected {
        None => true,
        Some(slot) => graph.find(target).is_some_and(|joint| {
            skeleton_top(graph, joint) == skeleton_top(graph, slot)
                || graph.ancestors(joint).any(|above| above == slot)
        }),
    };
    let own = document.resources().filter_map(|(id, resource)| {
        let Resource::Clip(clip) = resource else {
            return None;
        };
        let (first, last) = (
            clip.tracks.first()?.target.outermost(),
            clip.tracks.last()?.target.outermost(),
        );
        let twin = instance.filter(|&instance| {
            first == last && file_of(first).is_some() && file_of(first) == file_of(instance)
        });
        let clip = twin
            .filter(|_| clip.is_pose())
            .map_or(clip.clone(), |twin| Arc::new(clip.moved_to(twin)));
        (clip.is_pose()
            && clip
                .tracks
                .iter()
                .any(|track| graph.find(&track.target).is_some() && is_near(&track.target)))
        .then(|| Pose {
            id: Some(id),
            holder: Address::root(),
            clip,
        })
    });
    let linked = clips_of(tab).filter(|(holder, clip)| {
        clip.is_pose() && *holder != Address::root() && Some(holder.outermost()) == instance
    });
    let mut poses = Vec::from_iter(own.chain(linked.map(|(holder, clip)| Pose {
        id: None,
        holder,
        clip: clip.clone(),
    })));
    poses.sort_by(|a, b| a.clip.name.cmp(&b.clip.name));
    poses
}

/// The clips and poses of the document, then those of each instance.
fn clips_of(tab: &Tab) -> impl Iterator<Item = (Address, &Arc<Clip>)> {
    let instances = tab
        .node_index()
        .animated()
        // The ghost of a file being placed must not bring up the clip bar, and so move the scene.
        .filter(|&slot| !tab.is_revising() || tab.graph()[slot].node.opacity == 1.0)
        .map(|slot| tab.graph()[slot].address.clone());
    [Address::root()]
        .into_iter()
        .chain(instances)
        .flat_map(|holder| {
            let is_live = |holder: &Address, clip: &Clip| {
                clip.tracks
                    .iter()
                    .any(|track| tab.graph().find(&holder.join(&track.target)).is_some())
            };
            let clips = tab
                .document()
                .clips_of(&holder)
                .map(move |clip| (holder.clone(), clip));
            clips.filter(move |(holder, clip)| is_live(holder, clip))
        })
}

/// The name and the length in seconds of each clip that can be played, in order of name.
pub fn playlist_of(tab: &Tab) -> Vec<(&str, f32)> {
    let mut clips =
        Vec::from_iter(animations_of(tab).map(|(_, clip)| (clip.name.as_str(), clip.duration())));
    clips.sort_by(|a, b| a.0.cmp(b.0).then(b.1.total_cmp(&a.1)));
    clips.dedup_by_key(|clip| clip.0);
    clips
}

/// The index in the playlist of the clip that Play plays.
pub fn chosen_clip(tab: &Tab, playlist: &[(&str, f32)]) -> usize {
    playlist
        .iter()
        .position(|(name, _)| *name == tab.state::<RigState>().chosen_clip)
        .unwrap_or(0)
}
