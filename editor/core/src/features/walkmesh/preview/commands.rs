//! Starting, steering and stopping a walk.

use std::path::Path;

use glam::{Vec2, Vec3};
use maquette_scene::{Document, Linked, SAMPLE_PREFIX, Workspace};

use super::Walk;
use crate::{
    features::level::{objects::is_a, rooms::ENTRY},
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
            _ if tab.walk().is_some() => Ok(()),
            Self::Toggle => require(
                tab.tooling.workspace == Workspace::Level
                    && tab.walkmeshes().any(|(_, mesh)| mesh.face_count() > 0),
                "There is no walkmesh to walk on. Generate one in Walkmesh mode",
            ),
            _ => Err("This is done while walking"),
        }
    }

    pub fn is_on(&self, bench: &Workbench) -> Option<bool> {
        (*self == Self::ToggleFirstPerson).then_some(bench.walk.is_first_person)
    }
}

impl Tab {
    pub fn walk(&self) -> Option<&Walk> {
        match &self.preview {
            Some(Preview::Walk(walk)) => Some(walk),
            _ => None,
        }
    }

    pub fn walk_mut(&mut self) -> Option<&mut Walk> {
        match &mut self.preview {
            Some(Preview::Walk(walk)) => Some(walk),
            _ => None,
        }
    }
}

impl Workbench {
    pub fn run_walk_command(&mut self, command: WalkCommand) -> Result<(), String> {
        let tab = self.active_tab()?;
        let Some(Preview::Walk(walk)) = &mut tab.preview else {
            return self.start_walk();
        };
        match command {
            WalkCommand::Toggle => tab.stop_preview(),
            WalkCommand::GoTo(point) => {
                require(walk.go_to(point), "There is no way there from here")?
            }
            WalkCommand::ViewportStyle(turn) => {
                let camera = &mut tab.panes.get_mut(walk.pane.0).camera;
                camera.orbit(camera.target, turn.x, turn.y);
                self.keep_moving();
            }
            WalkCommand::Zoom(factor) => walk.distance = (walk.distance / factor).clamp(1.0, 60.0),
            WalkCommand::ToggleFirstPerson => {
                self.change_walk(|options| options.is_first_person ^= true)
            }
            WalkCommand::HoldSample(name) => {
                self.change_walk(|options| options.prop = name.and_then(sample))
            }
            WalkCommand::Hold(file) => self.change_walk(|options| options.prop = Some(file)),
        }
        self.follow_walker();
        Ok(())
    }

    /// Walks up to now. Returns whether the log has grown.
    pub fn step_walk(&mut self) -> bool {
        let now = self.now;
        let Some(Tab {
            preview: Some(Preview::Walk(walk)),
            panes,
            ..
        }) = self.tab_mut()
        else {
            return false;
        };
        let is_moving = walk.is_moving();
        let has_news = walk.advance(now, &mut panes.get_mut(walk.pane.0).camera);
        if is_moving {
            self.keep_moving();
        }
        has_news
    }

    /// Puts the camera back with the mannequin, wherever it has been taken.
    pub fn follow_walker(&mut self) {
        let is_first_person = self.walk.is_first_person;
        if let Some(Tab {
            preview: Some(Preview::Walk(walk)),
            panes,
            ..
        }) = self.tab_mut()
        {
            walk.carry(&mut panes.get_mut(walk.pane.0).camera, is_first_person);
        }
    }

    fn change_walk(&mut self, change: impl FnOnce(&mut WalkOptions)) {
        change(&mut self.walk);
        let (prop, is_first_person) = (self.walk.prop.clone(), self.walk.is_first_person);
        self.tab_mut()
            .and_then(Tab::walk_mut)
            .into_iter()
            .for_each(|walk| walk.equip(prop.as_ref(), is_first_person));
        self.requests.push(Request::FocusViewport);
    }

    /// From the entry point or, with none, from what the camera is looking at.
    fn start_walk(&mut self) -> Result<(), String> {
        self.interrupt();
        let (ids, now) = (self.ids.fork(), self.now);
        let tab = self.active_tab()?;
        tab.stop_preview();
        let ground = tab.ground_now();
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
        self.change_walk(|_| {});
        self.follow_walker();
        Ok(())
    }
}

fn sample(name: &str) -> Option<Linked<Document>> {
    READER
        .prefab(Path::new(&format!("{SAMPLE_PREFIX}{name}")), None)
        .ok()
}
