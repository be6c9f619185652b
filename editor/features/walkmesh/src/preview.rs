//! Walks a mannequin over the walkmeshes, in a copy of the document.

pub mod commands;
pub mod surroundings;
pub mod walker;

use std::{
    collections::VecDeque,
    f32::consts::{PI, TAU},
    sync::Arc,
    time::Duration,
};

use glam::{Vec2, Vec3};
use maquette_draw::RenderScene;
use maquette_geom::{Camera, Projection, Ray};
use maquette_nav::{Level, Place};
use maquette_scene::{Document, EditError, Graph, History, Ids, Linked, Slot, Transaction};
use maquette_ui::{Event, Key, Modifiers, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::select::SelectNone,
    preview::{Game, Preview},
    scene_sync::SceneSync,
    tab::Tab,
    tool::Tool,
};

use self::{surroundings::Surroundings, walker::Walker};
use crate::{
    panels::walk::walk_ui,
    preview::commands::{ToggleFirstPerson, ToggleWalk},
    tools::steer::Steer,
};

/// The walking speed, in metres a second.
const WALK_SPEED: f32 = 2.4;
/// How many times faster running is than walking.
const RUN_FACTOR: f32 = 2.5;
/// How fast the keys turn the camera, in radians a second.
const CAMERA_TURN_RATE: f32 = 2.2;
/// How fast the mannequin turns towards where it goes, as a share of the remaining angle a second.
const WALKER_TURN_RATE: f32 = 12.0;
/// The height of the camera in first person, in metres.
const EYE_HEIGHT: f32 = 1.62;

pub struct Walk {
    history: History,
    ids: Ids,
    graph: Graph,
    scene_sync: SceneSync,
    ground: Arc<Level>,
    walker: Walker,
    surroundings: Surroundings,
    place: Place,
    /// The remaining waypoints of the path to a clicked point.
    route: VecDeque<Vec3>,
    held: Vec<Key>,
    runs: bool,
    ticked: Duration,
    /// How far behind the mannequin the camera is when no wall is in the way, in metres.
    distance: f32,
    /// The pane that shows the walk, and its camera from before.
    pane: (usize, Camera),
}

impl Walk {
    fn new(
        tab: &Tab,
        ground: Arc<Level>,
        place: Place,
        heading: f32,
        mut ids: Ids,
        now: Duration,
    ) -> Result<Self, EditError> {
        let mut history = History::new(tab.document().clone());
        let walker = history.edit(&mut ids, |tx| Walker::add(tx, tab.graph(), heading))?;
        history.take_changes();
        let graph = Graph::new(history.document());
        Ok(Self {
            scene_sync: SceneSync::of(tab.registry, &graph),
            surroundings: Surroundings::of(tab, &graph),
            history,
            ids,
            graph,
            ground,
            walker,
            place,
            route: VecDeque::new(),
            held: Vec::new(),
            runs: false,
            ticked: now,
            distance: 4.0,
            pane: (tab.panes.active(), tab.camera()),
        })
    }

    pub fn position(&self) -> Vec3 {
        self.place.point
    }

    pub fn room(&self) -> Option<&str> {
        self.surroundings.room_name()
    }

    /// The rooms and triggers that have been entered and left, oldest first.
    pub fn log(&self) -> &[String] {
        &self.surroundings.log
    }

    pub fn route(&self) -> impl Iterator<Item = Vec3> {
        self.route.iter().copied()
    }

    /// Notes which keys are held, and returns any command. `has_keys` is false while something else
    /// has the keyboard.
    pub fn handle(
        &mut self,
        event: &Event,
        modifiers: Modifiers,
        has_keys: bool,
    ) -> Option<AnyCommand> {
        self.runs = modifiers.shift;
        match *event {
            Event::KeyPressed {
                key: Key::Char('v'),
                repeat: false,
                ..
            } if has_keys => return Some(ToggleFirstPerson.into()),
            Event::KeyPressed { physical, .. }
                if has_keys
                    && key_motion(physical) != Vec3::ZERO
                    && !self.held.contains(&physical) =>
            {
                self.held.push(physical)
            }
            Event::KeyReleased { physical } => self.held.retain(|&key| key != physical),
            Event::FocusChanged(false) => self.held.clear(),
            _ => {}
        }
        None
    }

    /// The first point of a drawn mesh along a ray, other than the mannequin's.
    pub fn scenery_along(&self, ray: Ray) -> Option<Vec3> {
        let is_scenery = |slot: Slot| {
            let placed = &self.graph[slot];
            placed.node.has_surface()
                && !self.walker.owns(&self.graph, slot)
                && self.surroundings.is_drawn(slot)
        };
        self.graph.cast(ray, &is_scenery).map(|snap| snap.point())
    }

    /// Plans a route to a point, and returns whether there is one.
    fn go_to(&mut self, point: Vec3) -> bool {
        let path = self
            .ground
            .locate(point)
            .and_then(|goal| self.ground.path(self.place, goal));
        self.route = path.map(|path| path.points.into()).unwrap_or_default();
        !self.route.is_empty()
    }

    /// Advances the walk to `now` with the keys that were held. Returns whether the log has grown.
    fn advance(&mut self, now: Duration, camera: &mut Camera) -> bool {
        let seconds = now
            .saturating_sub(std::mem::replace(&mut self.ticked, now))
            .as_secs_f32()
            .min(0.25);
        if !self.is_moving() || seconds == 0.0 {
            return false;
        }
        let motion: Vec3 = self.held.iter().map(|&key| key_motion(key)).sum();
        camera.yaw =
            (camera.yaw + motion.z.clamp(-1.0, 1.0) * CAMERA_TURN_RATE * seconds).rem_euclid(TAU);
        let (from, reach) = (
            self.place.point,
            seconds * WALK_SPEED * if self.runs { RUN_FACTOR } else { 1.0 },
        );
        if let Some(way) = motion.truncate().try_normalize() {
            self.route.clear();
            self.place = self
                .ground
                .slide(self.place, Vec2::from_angle(camera.yaw).rotate(way) * reach);
        } else {
            self.follow_route(reach);
        }
        let travel = (self.place.point - from).truncate();
        if travel.length() > 1e-4 {
            let turn = (Vec2::Y.angle_to(travel) - self.walker.heading + PI).rem_euclid(TAU) - PI;
            self.walker.heading += turn * (WALKER_TURN_RATE * seconds).min(1.0);
        }
        self.walker.stride(travel.length(), seconds);
        self.show()
    }

    fn follow_route(&mut self, mut reach: f32) {
        let mut at = self.place.point;
        while let Some(&next) = self.route.front().filter(|_| reach > 0.0) {
            let gap = at.distance(next);
            at = if gap <= reach {
                next
            } else {
                at.lerp(next, reach / gap)
            };
            self.route.drain(..usize::from(gap <= reach));
            reach -= gap;
        }
        self.place = self.ground.locate(at).unwrap_or(self.place);
        // On a link, the route leaves the ground.
        self.place.point = at;
    }

    /// Puts the mannequin in its place. Returns whether the log has grown.
    fn show(&mut self) -> bool {
        let (walker, at) = (self.walker.clone(), self.place.point);
        self.edit(|tx, _| walker.pose(tx, at));
        self.surroundings
            .follow(self.place, &self.graph, &mut self.scene_sync)
    }

    fn equip(&mut self, prop: Option<&Linked<Document>>, is_first_person: bool) {
        self.walker.is_holding = prop.is_some();
        let walker = self.walker.clone();
        self.edit(|tx, graph| walker.equip(tx, graph, prop, !is_first_person));
        self.show();
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Transaction, &Graph) -> Result<(), EditError>) {
        // A prop that cannot be held, or a position out of range, leaves the mannequin as it was.
        _ = self.history.edit(&mut self.ids, |tx| edit(tx, &self.graph));
        let changes = self.history.take_changes();
        let touched = self.graph.update(self.history.document(), &changes);
        self.scene_sync.follow(&self.graph, &touched);
    }

    /// Keeps a camera's direction, and puts it at the eyes or behind the head, in front of any wall.
    fn carry(&mut self, camera: &mut Camera, is_first_person: bool) {
        let eyes = self.place.point + Vec3::Z * EYE_HEIGHT;
        camera.projection = Projection::Perspective;
        camera.pitch = camera.pitch.clamp(-1.3, 1.45);
        if is_first_person {
            camera.distance = 2.0;
            camera.target = eyes + camera.forward() * camera.distance;
        } else {
            // A low wall or a lintel hides the body while the head is still in sight.
            let wanted = eyes - camera.forward() * self.distance;
            let clear_shares = [eyes, eyes.midpoint(self.place.point)].map(|origin| {
                let wall = (wanted - origin)
                    .try_normalize()
                    .and_then(|direction| self.scenery_along(Ray { origin, direction }));
                wall.map_or(1.0, |wall| {
                    (wall.distance(origin) - 0.3) / wanted.distance(origin)
                })
            });
            let room = self.distance * clear_shares.into_iter().fold(1.0, f32::min);
            camera.distance = room.max(0.05);
            // A walkmesh may reach into a wall. The camera then goes ahead of the eyes, to stay out of it.
            camera.target = eyes + camera.forward() * (camera.distance - room) * 2.0;
        }
        // From so near, the mannequin's head would fill the view.
        let (walker, is_shown) = (
            self.walker.clone(),
            !is_first_person && camera.distance > 0.9,
        );
        if walker.is_shown(self.history.document()) != is_shown {
            self.edit(|tx, _| walker.show(tx, is_shown));
        }
    }
}

impl Preview for Walk {
    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn render_scene(&self) -> &RenderScene {
        &self.scene_sync.render_scene
    }

    fn is_moving(&self) -> bool {
        !self.held.is_empty() || !self.route.is_empty() || self.walker.is_striding()
    }

    fn tool(&self) -> &'static dyn Tool {
        &Steer
    }

    fn meaning(&self, command: &AnyCommand) -> Option<AnyCommand> {
        command.is::<SelectNone>().then(|| ToggleWalk.into())
    }

    fn game(&self) -> Option<Game> {
        let (pane, camera_before) = self.pane;
        Some(Game {
            status: "Walking",
            pane: Some(pane),
            camera_before,
            steers_camera: true,
        })
    }

    fn inspector_ui(&self, ui: &mut Ui, bench: &Workbench, _: &Tab, out: &mut Vec<AnyCommand>) {
        walk_ui(ui, bench, self, out);
    }
}

/// The movement that a key gives: X to the right, Y forwards and Z a turn to the left. Keys go by
/// their place, so they work in any layout.
fn key_motion(physical: Key) -> Vec3 {
    match physical {
        Key::Char('w') | Key::Up => Vec3::Y,
        Key::Char('s') | Key::Down => Vec3::NEG_Y,
        Key::Char('d') => Vec3::X,
        Key::Char('a') => Vec3::NEG_X,
        Key::Char('q') | Key::Left => Vec3::Z,
        Key::Char('e') | Key::Right => Vec3::NEG_Z,
        _ => Vec3::ZERO,
    }
}
