//! Starting, steering and stopping a walk.

use std::{any::Any, path::Path};

use glam::{Vec2, Vec3};
use maquette_feature_level::rooms::ENTRY;
use maquette_geom::Camera;
use maquette_interchange::READER;
use maquette_scene::{Document, Linked, SAMPLE_PREFIX, Workspace};
use maquette_workbench::{
    Request, Workbench,
    commands::{Reason, feature::FeatureCommand, require},
    ground::{ground_now, walkmeshes_of},
    objects::is_a,
    previews::Preview,
    tab::Tab,
};

use super::Walk;

#[derive(Clone, Debug, PartialEq)]
pub enum WalkCommand {
    Toggle,
    ToggleFirstPerson,
    GoTo(Vec3),
    /// Turns the camera by a yaw and a pitch.
    Look(Vec2),
    Zoom(f32),
    /// A sample, by its name, or nothing.
    HoldSample(Option<&'static str>),
    Hold(Linked<Document>),
}

/// What lasts from one walk to the next.
pub struct WalkOptions {
    pub is_first_person: bool,
    pub prop: Option<Linked<Document>>,
}

impl Default for WalkOptions {
    fn default() -> Self {
        Self {
            is_first_person: false,
            prop: sample("hammer"),
        }
    }
}

pub fn current_walk(tab: &Tab) -> Option<&Walk> {
    tab.preview_as()
}

pub fn current_walk_mut(tab: &mut Tab) -> Option<&mut Walk> {
    tab.preview_as_mut()
}

impl FeatureCommand for WalkCommand {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        match self {
            _ if current_walk(tab).is_some() => Ok(()),
            Self::Toggle => require(
                tab.tooling.workspace == Workspace::Level
                    && walkmeshes_of(tab).any(|(_, mesh)| mesh.face_count() > 0),
                "There is no walkmesh to walk on. Generate one in Walkmesh mode",
            ),
            _ => Err("This is done while walking"),
        }
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        (*self == Self::ToggleFirstPerson).then_some(bench.state::<WalkOptions>().is_first_person)
    }

    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        let tab = bench.active_tab()?;
        let Some((walk, camera)) = walk_and_camera(tab) else {
            return start_walk(bench);
        };
        match self.clone() {
            WalkCommand::Toggle => tab.stop_preview(),
            WalkCommand::GoTo(point) => {
                require(walk.go_to(point), "There is no way there from here")?
            }
            WalkCommand::Look(turn) => {
                camera.orbit(camera.target, turn.x, turn.y);
                bench.keep_moving();
            }
            WalkCommand::Zoom(factor) => walk.distance = (walk.distance / factor).clamp(1.0, 60.0),
            WalkCommand::ToggleFirstPerson => {
                change_walk(bench, |options| options.is_first_person ^= true)
            }
            WalkCommand::HoldSample(name) => {
                change_walk(bench, |options| options.prop = name.and_then(sample))
            }
            WalkCommand::Hold(file) => change_walk(bench, |options| options.prop = Some(file)),
        }
        follow_walker(bench);
        Ok(())
    }

    fn key_rank(&self) -> i8 {
        3
    }

    fn explains_refusal(&self, tab: &Tab) -> bool {
        tab.tooling.workspace == Workspace::Level
    }
}

/// Walks up to now. Returns whether the log has grown.
pub fn step_walk(bench: &mut Workbench) -> bool {
    let now = bench.now;
    let Some((walk, camera)) = bench.tab_mut().and_then(walk_and_camera) else {
        return false;
    };
    let is_moving = walk.is_moving();
    let has_news = walk.advance(now, camera);
    if is_moving {
        bench.keep_moving();
    }
    has_news
}

/// Puts the camera back with the mannequin, wherever it has been taken.
pub fn follow_walker(bench: &mut Workbench) {
    let is_first_person = bench.state::<WalkOptions>().is_first_person;
    if let Some((walk, camera)) = bench.tab_mut().and_then(walk_and_camera) {
        walk.carry(camera, is_first_person);
    }
}

fn change_walk(bench: &mut Workbench, change: impl FnOnce(&mut WalkOptions)) {
    change(bench.state_mut::<WalkOptions>());
    let (prop, is_first_person) = (
        bench.state::<WalkOptions>().prop.clone(),
        bench.state::<WalkOptions>().is_first_person,
    );
    bench
        .tab_mut()
        .and_then(current_walk_mut)
        .into_iter()
        .for_each(|walk| walk.equip(prop.as_ref(), is_first_person));
    bench.requests.push(Request::FocusViewport);
}

/// From the entry point or, with none, from what the camera is looking at.
fn start_walk(bench: &mut Workbench) -> Result<(), String> {
    bench.interrupt();
    let (ids, now) = (bench.ids.fork(), bench.now);
    let tab = bench.active_tab()?;
    tab.stop_preview();
    let ground = ground_now(tab);
    let place = ground
        .entry_point()
        .or_else(|| ground.locate(tab.camera().target))
        .ok_or("no face of the walkmesh is walkable")?;
    let entry = tab
        .graph()
        .iter()
        .find(|(_, placed)| is_a(&placed.node, ENTRY));
    let facing =
        entry.and_then(|(_, placed)| placed.world_from_node.y_axis.truncate().try_normalize());
    let heading = facing.map_or(tab.camera().yaw, |facing| Vec2::Y.angle_to(facing));
    let walk =
        Walk::new(tab, ground, place, heading, ids, now).map_err(|error| error.to_string())?;
    let camera = &mut tab.panes.current_mut().camera;
    (camera.yaw, camera.pitch) = (heading, 0.35);
    tab.preview = Some(Box::new(walk));
    change_walk(bench, |_| {});
    follow_walker(bench);
    Ok(())
}

fn sample(name: &str) -> Option<Linked<Document>> {
    READER
        .prefab(Path::new(&format!("{SAMPLE_PREFIX}{name}")), None)
        .ok()
}

/// The walk, and the camera of the pane that shows it.
fn walk_and_camera(tab: &mut Tab) -> Option<(&mut Walk, &mut Camera)> {
    let walk: &mut Walk = (tab.preview.as_deref_mut()? as &mut dyn Any).downcast_mut()?;
    let camera = &mut tab.panes.get_mut(walk.pane.0).camera;
    Some((walk, camera))
}
