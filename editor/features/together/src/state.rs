//! A tab's session, and what the editor gives a session to start with.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::{Affine3A, Vec2};
use maquette_feature_versions::AuthorSettings;
use maquette_geom::{Camera, Color};
use maquette_scene::Slot;
use maquette_sync::{LocalFiles, Participant, Person, PersonId, Session, Wake};
use maquette_workbench::{
    Workbench,
    error::{Reason, require},
    files::state::Files,
    formats::Formats,
    games::TargetGame,
    jobs::JobId,
    tab::Tab,
};

use crate::voice::VoiceChat;

const COLORS: [u32; 10] = [
    0xF2994A, 0x3DBE8B, 0xE86AA6, 0x56B7F0, 0xB48CF2, 0xD9C23B, 0xF06A62, 0x3FC7C7, 0x9BC53D,
    0xC9906B,
];

#[derive(Default)]
pub struct Together {
    pub live: Option<Live>,
    /// The job that is starting a session, or leaving one.
    pub job: Option<JobId>,
    /// Whether the document may have changed since the session was last told.
    pub is_edited: bool,
}

pub struct Live {
    pub session: Session,
    pub voice: Option<VoiceChat>,
    /// Whose camera the view follows, and where that last put it.
    pub following: Option<(PersonId, Camera)>,
    /// The nodes that others are dragging, as they are drawn, and the revision of the graph that that was for.
    pub displaced: (Vec<(Slot, Affine3A)>, u64),
    /// Whether the connection has been lost since the last exchange.
    pub was_away: bool,
}

/// What the user's pointer is doing.
#[derive(Default)]
pub struct Pointer {
    /// Where it is, while it is over a viewport.
    pub at: Option<Vec2>,
    /// Whether it is held down for something other than moving the camera.
    pub is_working: bool,
}

impl Live {
    pub fn new(session: Session) -> Self {
        Self {
            session,
            voice: None,
            following: None,
            displaced: Default::default(),
            was_away: false,
        }
    }
}

/// A tab that closes ends its session. A crash leaves it to be resumed.
impl Drop for Together {
    fn drop(&mut self) {
        if let Some(live) = self.live.take().filter(|_| !std::thread::panicking()) {
            live.session.end();
        }
    }
}

pub fn live(tab: &Tab) -> Option<&Live> {
    tab.state::<Together>().live.as_ref()
}

pub fn live_mut(tab: &mut Tab) -> Option<&mut Live> {
    tab.state_mut::<Together>().live.as_mut()
}

/// The active tab's session, or else the reason that a command which needs one cannot be run.
pub fn require_live(bench: &Workbench) -> Result<&Live, Reason> {
    live(bench.require_tab()?).ok_or("This document is not in a live session")
}

pub fn color_of(person: &Person) -> Color {
    Color::rgb(COLORS[usize::from(person.color) % COLORS.len()])
}

/// The folder for the journals of sessions, and for the files that they bring.
pub fn cache_folder(bench: &Workbench) -> Result<&Path, Reason> {
    require(bench.kiosk.is_none(), "A kiosk connects to nothing")?;
    bench
        .state::<Files>()
        .cache_folder
        .as_deref()
        .ok_or("There is no folder to keep a session's files in")
}

/// The folder beside a host's document in which it keeps the files that guests link.
pub fn shared_folder(document: &Path) -> PathBuf {
    let mut name = document.file_stem().unwrap_or_default().to_owned();
    name.push("_shared");
    document.with_file_name(name)
}

/// Describes a program that has these formats to a session.
pub fn participant(
    formats: &Formats,
    name: Option<String>,
    folder: PathBuf,
    wake: Wake,
) -> Participant {
    let games = formats
        .registry
        .all::<TargetGame>()
        .iter()
        .map(|game| (game.files)(formats));
    let local = LocalFiles {
        games: games.collect(),
        samples: Arc::new(formats.clone()),
    };
    Participant {
        name,
        folder,
        local,
        opaque_formats: formats.registry.all(),
        wake,
    }
}

/// Describes this editor and its user to a session.
pub fn this_editor(bench: &Workbench, folder: PathBuf) -> Participant {
    participant(
        &bench.formats,
        Some(bench.settings.section::<AuthorSettings>().name()),
        folder,
        bench.jobs.wake(),
    )
}
