//! Starting, steering and stopping a walk.

use std::{
    any::Any,
    path::{Path, PathBuf},
};

use glam::{Vec2, Vec3};
use maquette_draw::Icon;
use maquette_feature_level::rooms::ENTRY;
use maquette_geom::Camera;
use maquette_interchange::READER;
use maquette_scene::{Document, Linked, SAMPLE_PREFIX, Workspace};
use maquette_workbench::{
    Workbench,
    command::Command,
    error::{CommandError, CommandResult, Reason, require},
    files::{dialog::FileDialog, paths::file_name, work::or_alert},
    ground::{ground_now, walkmeshes_of},
    menus::{Action, NamedCommand, ScriptInfo},
    objects::is_a,
    preview::Preview,
    tab::Tab,
    workbench::Request,
};
use serde::{Deserialize, Serialize};

use super::Walk;

const NOT_WALKING: Reason = "This is done while walking";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleWalk;

impl NamedCommand for ToggleWalk {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("walk.toggle", "Walk or Stop", Self)
                .icon(Icon::Play)
                .keys("F5"),
        ]
    }
}

impl Command for ToggleWalk {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        let has_faces = || walkmeshes_of(tab).any(|(_, mesh)| mesh.face_count() > 0);
        require(
            current_walk(tab).is_some() || tab.tooling.workspace == Workspace::Level && has_faces(),
            "There is no walkmesh to walk on. Generate one in Walkmesh mode",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        if current_walk(tab).is_none() {
            return start_walk(bench);
        }
        tab.stop_preview();
        Ok(())
    }

    fn key_rank(&self) -> i8 {
        3
    }

    fn explains_refusal(&self, tab: &Tab) -> bool {
        tab.tooling.workspace == Workspace::Level
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleFirstPerson;

impl NamedCommand for ToggleFirstPerson {
    fn actions() -> Vec<Action> {
        vec![Action::new(
            "walk.first_person",
            "Walk in First Person",
            Self,
        )]
    }
}

impl Command for ToggleFirstPerson {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        is_walking(bench)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.state::<WalkOptions>().is_first_person)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        change_walk(bench, |options| options.is_first_person ^= true);
        Ok(())
    }

    fn key_rank(&self) -> i8 {
        3
    }

    fn explains_refusal(&self, tab: &Tab) -> bool {
        tab.tooling.workspace == Workspace::Level
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WalkTo(pub Vec3);

impl NamedCommand for WalkTo {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "walk.go_to",
        example: "(4, 0, 0)",
        summary: "Sends the mannequin that is walking to a point.",
    });
}

impl Command for WalkTo {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        is_walking(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let walk = current_walk_mut(bench.active_tab()?).ok_or(NOT_WALKING)?;
        require(walk.go_to(self.0), "There is no way there from here")?;
        Ok(())
    }
}

/// Turns the walk's camera by a yaw and a pitch.
#[derive(Clone, Debug, PartialEq)]
pub struct LookAround(pub Vec2);

impl Command for LookAround {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        is_walking(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (_, camera) = walk_and_camera(bench.active_tab()?).ok_or(NOT_WALKING)?;
        camera.orbit(camera.target, self.0.x, self.0.y);
        bench.keep_moving();
        follow_walker(bench);
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ZoomWalk(pub f32);

impl Command for ZoomWalk {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        is_walking(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let walk = current_walk_mut(bench.active_tab()?).ok_or(NOT_WALKING)?;
        walk.distance = (walk.distance / self.0).clamp(1.0, 60.0);
        follow_walker(bench);
        Ok(())
    }
}

/// Gives the mannequin the sample that has this name to hold, or nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct CarrySample(pub Option<&'static str>);

impl Command for CarrySample {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        is_walking(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        change_walk(bench, |options| options.prop = self.0.and_then(sample));
        Ok(())
    }
}

/// Gives the mannequin a file to hold.
#[derive(Clone, Debug, PartialEq)]
pub struct ChooseCarried(pub Option<PathBuf>);

impl Command for ChooseCarried {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog =
            FileDialog::reading("Choose a Prop to Hold", "Hold", &bench.formats.openable());
        let Some(path) = dialog.path(bench, &self.0, Self)? else {
            return Ok(());
        };
        let (name, formats) = (file_name(&path), bench.formats.clone());
        bench
            .jobs
            .read(format!("Reading {name}"), bench.now, move |_| {
                or_alert(
                    formats.reader().prefab(&path, None),
                    format!("Cannot read {name}"),
                    |bench, file| change_walk(bench, |options| options.prop = Some(file)),
                )
            });
        Ok(())
    }
}

fn is_walking(bench: &Workbench) -> Result<(), Reason> {
    require(current_walk(bench.require_tab()?).is_some(), NOT_WALKING)
}

/// The options that last from one walk to the next.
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

/// Advances the walk to the current time. Returns whether the log has grown.
pub fn step_walk(bench: &mut Workbench) -> bool {
    let now = bench.now;
    let Some((walk, camera)) = bench.tab_mut().and_then(walk_and_camera) else {
        return false;
    };
    let is_moving = walk.is_moving();
    let has_logged = walk.advance(now, camera);
    if is_moving {
        bench.keep_moving();
    }
    has_logged
}

/// Moves the camera back to the mannequin, wherever the camera has been moved.
pub fn follow_walker(bench: &mut Workbench) {
    let is_first_person = bench.state::<WalkOptions>().is_first_person;
    if let Some((walk, camera)) = bench.tab_mut().and_then(walk_and_camera) {
        walk.carry(camera, is_first_person);
    }
}

fn change_walk(bench: &mut Workbench, change: impl FnOnce(&mut WalkOptions)) {
    change(bench.state_mut::<WalkOptions>());
    let options = bench.state::<WalkOptions>();
    let (prop, is_first_person) = (options.prop.clone(), options.is_first_person);
    bench
        .tab_mut()
        .and_then(current_walk_mut)
        .into_iter()
        .for_each(|walk| walk.equip(prop.as_ref(), is_first_person));
    bench.requests.push(Request::FocusViewport);
    follow_walker(bench);
}

/// Starts a walk from the entry point or, with none, from what the camera is looking at.
fn start_walk(bench: &mut Workbench) -> CommandResult {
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
    let walk = Walk::new(tab, ground, place, heading, ids, now).map_err(CommandError::refused)?;
    let camera = &mut tab.panes.current_mut().camera;
    (camera.yaw, camera.pitch) = (heading, 0.35);
    tab.preview = Some(Box::new(walk));
    change_walk(bench, |_| {});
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
