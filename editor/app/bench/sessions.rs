//! The benchmarks of live sessions. The other side is a session with no editor, over the loopback interface.

use std::{fs, path::Path, sync::Arc};

use maquette_feature_together::participant;
use maquette_scene::{Document, NodeId, Progress};
use maquette_shell::{DriverError, HeadlessDriver};
use maquette_sync::{Participant, Reach, Role, Session};
use maquette_ui::Event;
use maquette_workbench::formats::Formats;

use super::trial::Trial;
use crate::features::registry;

pub fn join(document: Document, folder: &Path) -> Result<Trial, DriverError> {
    let hosted = Session::host(
        &document,
        &folder.join("journal"),
        &Reach::THIS_COMPUTER,
        other_side(folder),
        &Progress::default(),
    );
    let ((host, _), cache) = (
        hosted.map_err(|error| error.to_string())?,
        folder.join("shared"),
    );
    let before = move |driver: &mut HeadlessDriver| {
        _ = fs::remove_dir_all(&cache);
        driver.key("Ctrl+W")
    };
    let timed = move |driver: &mut HeadlessDriver| {
        let invitation = host
            .as_host()
            .ok_or("it is not the host")?
            .invitation(Role::Editor)
            .to_string();
        driver.run("session.join_with", &format!("{invitation:?}"))
    };
    Ok(Trial::Driven {
        before: Box::new(before),
        timed: Box::new(timed),
    })
}

pub fn receive_moves(driver: &mut HeadlessDriver, folder: &Path) -> Result<Trial, DriverError> {
    let mut guest = invite_a_guest(driver, folder)?;
    let (mut document, mut step) = (guest.document().clone(), 0.5);
    let node = document
        .children(NodeId::ROOT)
        .next()
        .ok_or("the level is empty")?;
    let timed = move |driver: &mut HeadlessDriver| {
        step = -step;
        document
            .alter(|tx| tx.edit(&node.into(), |node| node.transform.translation.z += step))
            .map_err(|error| error.to_string())?;
        guest.note_edits([node]);
        guest.exchange(&document);
        while driver.editor.document().and_then(|own| own.node(node)) != document.node(node) {
            std::thread::yield_now();
            driver.send_alone(Event::Woken);
        }
        Ok(())
    };
    Ok(Trial::Driven {
        before: Box::new(|_| Ok(())),
        timed: Box::new(timed),
    })
}

/// Shares the editor's document, and joins it.
pub fn invite_a_guest(driver: &mut HeadlessDriver, folder: &Path) -> Result<Session, DriverError> {
    driver.run("session.share_on", r#"Listen("127.0.0.1:0")"#)?;
    let joined = (driver.clipboard.parse()).and_then(|invitation| {
        Session::join(&invitation, other_side(folder), &Progress::default())
    });
    driver.wait(std::time::Duration::from_secs(10));
    joined.map_err(|error| error.to_string())
}

fn other_side(folder: &Path) -> Participant {
    participant(
        &Formats::new(registry()),
        Some("Other".into()),
        folder.join("other"),
        Arc::new(|| {}),
    )
}
