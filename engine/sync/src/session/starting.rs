//! Sharing a document, resuming a session, and joining one.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use maquette_scene::{
    ChangeSet, Document, FileError, Merger, OpaqueFormat, Progress, Sides, read_bytes,
    write_atomically,
};

use super::{Session, Side};
use crate::{
    Host, Invitation, LocalFiles, Person, Reach, Role, SyncError, Wake,
    connection::{Connection, Event},
    guest,
    hub::Hub,
    invitation::new_secret,
    journal::{Identity, Journal},
    links::Links,
    protocol::ToGuest,
    replica::Replica,
    store::{Hash, Store},
};

/// What a session needs of the program that takes part in it.
pub struct Participant {
    /// What the others see. A host with no name is not shown.
    pub name: Option<String>,
    /// Where the files that others link are written.
    pub folder: PathBuf,
    /// What this computer can read for itself.
    pub local: LocalFiles,
    /// The opaque resources that anyone may edit. Only the host can change any other.
    pub opaque_formats: &'static [OpaqueFormat],
    /// What to call when there is something to [poll](Session::poll).
    pub wake: Wake,
}

impl Session {
    /// The folder for the journal of a file's session, within the user's data folder.
    pub fn journal_for(data_folder: &Path, file: &Path) -> PathBuf {
        let path = maquette_scene::real_path(file);
        data_folder.join("sessions").join(hex::encode(
            Hash::of(path.as_os_str().as_encoded_bytes()).prefix::<8>(),
        ))
    }

    /// Shares a document. If the journal is of a session that was not ended, that one goes on, with the
    /// same invitations. Its edits that the document lacks are returned, to be applied.
    pub fn host(
        document: &Document,
        journal: &Path,
        reach: &Reach,
        participant: Participant,
        progress: &Progress,
    ) -> Result<(Self, ChangeSet), SyncError> {
        let Participant {
            name,
            folder,
            local,
            opaque_formats,
            wake,
        } = participant;
        let mut journal = Journal::open(journal)?;
        let (store, saved_copy) = (
            Arc::new(Store::own(&journal.folder().join("files"))?),
            journal.saved_copy(),
        );
        let mut links = Links::new(store.clone(), local, folder);
        let packed = links.pack(document)?;
        progress.report(0.6)?;
        let earlier = journal.identity()?.map(|identity| {
            let (base, _) = links.unpack(&store.get(identity.base)?, progress)?;
            Ok::<_, FileError>((
                identity,
                base,
                Some(links.unpack(&read_bytes(&saved_copy)?, progress)?.0),
            ))
        });
        let (identity, base, saved) = match earlier
            .transpose()?
            .filter(|(_, base, _)| base.workspace() == document.workspace())
        {
            Some(earlier) => earlier,
            None => {
                journal.clear()?;
                write_atomically(&saved_copy, &packed)?;
                (Identity::new(store.put(&packed)?), document.clone(), None)
            }
        };
        let (mut connection, ends) = Connection::new(wake);
        let host = Host::start(
            Hub::new(identity, journal, store.clone())?,
            store,
            reach,
            name,
            ends,
        )?;
        let (me, _, update) = welcome(&mut connection, progress)?;
        let mut replica = Replica::new(Role::Host, new_writer(), base, links, opaque_formats);
        replica.receive(&[update])?;
        let mut session = Self::new(replica, connection, Side::Host { host, saved_copy }, me);
        let Some(saved) = saved else {
            return Ok((session, ChangeSet::default()));
        };
        // The file may have been changed while nobody was hosting it.
        let merged = Merger::new(opaque_formats).documents(Sides {
            base: &saved,
            ours: session.document(),
            theirs: document,
        });
        session.note_edits(
            ChangeSet::between(session.document(), &merged)
                .nodes
                .into_keys(),
        );
        session.exchange(&merged);
        let changes = ChangeSet::between(document, session.document());
        Ok((session, changes))
    }

    /// Joins a session, and fetches its document and all that that links to.
    pub fn join(
        invitation: &Invitation,
        participant: Participant,
        progress: &Progress,
    ) -> Result<Self, SyncError> {
        let Participant {
            name,
            folder,
            local,
            opaque_formats,
            wake,
        } = participant;
        let store = Arc::new(Store::cache(&folder.join("cache"))?);
        let (mut connection, ends) = Connection::new(wake);
        let thread = guest::connect(invitation, &name.unwrap_or_default(), store.clone(), ends)?;
        let (me, base, update) = welcome(&mut connection, progress)?;
        if me.role == Role::Host {
            return Err(SyncError::malformed("a guest cannot be the host"));
        }
        let mut links = Links::new(store.clone(), local, folder);
        links.are_read_only = true;
        let mut base = links.unpack_with_classes(&store.get(base)?, progress)?;
        links
            .local
            .games
            .iter()
            .for_each(|game| game.complete(&mut base));
        let mut replica = Replica::new(me.role, new_writer(), base, links, opaque_formats);
        replica.receive(&[update])?;
        Ok(Self::new(
            replica,
            connection,
            Side::Guest { _thread: thread },
            me,
        ))
    }

    /// A function for a worker, which notes what the host has just saved. A resumed session merges from there.
    pub fn note_saved(
        &self,
        saved: Document,
    ) -> impl FnOnce() -> Result<(), FileError> + Send + use<> {
        let mut links = self.replica.links.clone();
        let file = match &self.side {
            Side::Host { saved_copy, .. } => Some(saved_copy.clone()),
            Side::Guest { .. } => None,
        };
        move || {
            file.filter(|file| file.exists())
                .map_or(Ok(()), |file| write_atomically(&file, &links.pack(&saved)?))
        }
    }
}

/// Waits to be let in. Returns who one is, the hash of the base, and the update with all since.
fn welcome(
    connection: &mut Connection,
    progress: &Progress,
) -> Result<(Person, Hash, Vec<u8>), SyncError> {
    loop {
        match connection.next_event(Duration::from_millis(50)) {
            Some(Event::Message(message)) => {
                if let ToGuest::Welcome {
                    you, base, update, ..
                } = &*message
                {
                    return Ok((you.clone(), *base, update.clone()));
                }
            }
            Some(Event::Ended(error)) => return Err(error),
            Some(Event::Fetching(done)) => progress.report(done)?,
            _ => progress.report(progress.fraction())?,
        }
    }
}

fn new_writer() -> u64 {
    u128::from_le_bytes(new_secret()) as u64
}
