//! The files by which a document and a Blender find each other, today or on another day.

use std::{
    fs, io,
    net::TcpStream,
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    time::UNIX_EPOCH,
};

use maquette_scene::real_path;
use maquette_workbench::{
    Workbench,
    files::state::Files,
    loopback::{Listener, new_secret},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use crate::{connection::Wake, digest::Digest};

/// The folder, within [`folder`], of the cards of the documents that are on offer.
pub const CARDS: &str = "cards";

/// Where a Blender finds one document.
pub struct Post {
    /// It follows from the document's path, so that a scene finds it again on another day.
    pub document: String,
    pub countersign: String,
    pub callers: mpsc::Receiver<TcpStream>,
    pub wake: Wake,
    _listener: Listener,
}

/// What the editor keeps about a document that has been linked. Its file is written along with the
/// document's, so after a crash the two still agree.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Memory {
    /// The time of the latest change from Blender that the document has, in seconds since 1970.
    pub heard: f64,
    /// The `.blend` that its scene was last saved in.
    pub blend: PathBuf,
}

impl Post {
    /// `on_news` is run on the editor's thread whenever there is a caller or a message.
    pub fn open(bench: &Workbench, tab: &Tab, on_news: fn(&mut Workbench)) -> io::Result<Self> {
        let document = tab
            .file
            .origin
            .path()
            .map_or_else(new_secret, |path| Ok(name_of(path)))?;
        let (hand_over, countersign) = (bench.jobs.interim_sender(), new_secret()?);
        let wake: Wake = Arc::new(move || hand_over(Box::new(on_news)));
        let ((arrived, callers), announce) = (mpsc::channel(), wake.clone());
        let file = folder(bench)
            .ok_or(io::ErrorKind::NotFound)?
            .join(CARDS)
            .join(&document)
            .with_extension("json");
        let details = serde_json::json!({ "document": document, "title": tab.title(), "countersign": countersign });
        let listener = Listener::start(&file, details, move |stream| {
            _ = arrived.send(stream);
            announce();
        })?;
        Ok(Self {
            document,
            countersign,
            callers,
            wake,
            _listener: listener,
        })
    }
}

pub fn name_of(file: &Path) -> String {
    Digest::EMPTY
        .with(real_path(file).as_os_str().as_encoded_bytes())
        .name()
}

impl Memory {
    /// A file with no history is taken to have all that was done before it was written.
    pub fn of_file(file: Option<&Path>) -> Self {
        let written = || {
            file?
                .metadata()
                .ok()?
                .modified()
                .ok()?
                .duration_since(UNIX_EPOCH)
                .ok()
        };
        Self {
            heard: written().unwrap_or_default().as_secs_f64(),
            ..Self::default()
        }
    }

    pub fn file(bench: &Workbench, document: &str) -> Option<PathBuf> {
        Some(folder(bench)?.join(document).with_extension("json"))
    }

    pub fn read(bench: &Workbench, document: &str) -> Option<Self> {
        serde_json::from_slice(&fs::read(Self::file(bench, document)?).ok()?).ok()
    }
}

/// The folder that holds all that the editor keeps for Blender.
pub fn folder(bench: &Workbench) -> Option<PathBuf> {
    let data = bench
        .state::<Files>()
        .data_folder
        .as_ref()
        .filter(|_| bench.kiosk.is_none())?;
    std::path::absolute(data.join("blender")).ok()
}
