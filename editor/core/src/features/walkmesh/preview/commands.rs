//! Starting, steering and stopping a walk.

use std::path::Path;

use glam::{Vec2, Vec3};
use maquette_scene::{Document, Linked, SAMPLE_PREFIX, Workspace};

use super::Walk;
use crate::{
    features::{
        level::{objects::is_a, rooms::ENTRY},
        walkmesh::state::{ground_now, walkmeshes_of},
    },
    workbench::{
        Request, Workbench,
        commands::{Reason, require},
        formats::READER,
        previews::Preview,
        tab::Tab,
    },
};

#[derive(Clone, Debug, PartialEq)]
pub enum WalkCommand {
    Toggle,
    ToggleFirstPerson,
    GoTo(Vec3),
    /// By a yaw and a pitch.
    ViewportStyle(Vec2),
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

impl WalkCommand {
    pub fn available(&self, tab: &Tab) -> Result<(), Reason> {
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

    pub fn is_on(&self, bench: &Workbench) -> Option<bool> {
        (*self == Self::ToggleFirstPerson).then_some(bench.walk.is_first_person)
    }
}

pub fn current_walk(tab: &Tab) -> Option<&Walk> {
    match &tab.preview {
        Some(Preview::Walk(walk)) => Some(walk),
        _ => None,
    }
}

pub fn current_walk_mut(tab: &mut Tab) -> Option<&mut Walk> {
    match &mut tab.preview {
        Some(Preview::Walk(walk)) => Some(walk),
        _ => None,
    }
}

pub fn run_walk_command(bench: &mut Workbench, command: WalkCommand) -> Result<(), String> {
    let tab = bench.active_tab()?;
    let Some(Preview::Walk(walk)) = &mut tab.preview else {
        return start_walk(bench);
    };
    match command {
        WalkCommand::Toggle => tab.stop_preview(),
        WalkCommand::GoTo(point) => require(walk.go_to(point), "There is no way there from here")?,
        WalkCommand::ViewportStyle(turn) => {
            let camera = &mut tab.panes.get_mut(walk.pane.0).camera;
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

/// Walks up to now. Returns whether the log has grown.
pub fn step_walk(bench: &mut Workbench) -> bool {
    let now = bench.now;
    let Some(Tab {
        preview: Some(Preview::Walk(walk)),
        panes,
        ..
    }) = bench.tab_mut()
    else {
        return false;
    };
    let is_moving = walk.is_moving();
    let has_news = walk.advance(now, &mut panes.get_mut(walk.pane.0).camera);
    if is_moving {
        bench.keep_moving();
    }
    has_news
}

/// Puts the camera back with the mannequin, wherever it has been taken.
pub fn follow_walker(bench: &mut Workbench) {
    let is_first_person = bench.walk.is_first_person;
    if let Some(Tab {
        preview: Some(Preview::Walk(walk)),
        panes,
        ..
    }) = bench.tab_mut()
    {
        walk.carry(&mut panes.get_mut(walk.pane.0).camera, is_first_person);
    }
}

fn change_walk(bench: &mut Workbench, change: impl FnOnce(&mut WalkOptions)) {
    change(&mut bench.walk);
    let (prop, is_first_person) = (bench.walk.prop.clone(), bench.walk.is_first_person);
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
    tab.preview = Some(Preview::Walk(Box::new(walk)));
    change_walk(bench, |_| {});
    follow_walker(bench);
    Ok(())
}

fn sample(name: &str) -> Option<Linked<Document>> {
    READER
        .prefab(Path::new(&format!("{SAMPLE_PREFIX}{name}")), None)
        .ok()
}
