//! A session as its editor sees it: who is there, and an exchange of edits whenever the editor is ready for one.

mod starting;

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use maquette_scene::{ChangeSet, Document, EditError, NodeId, Progress};

pub use self::starting::Participant;
use crate::{
    Exchange, Host, Person, PersonId, Presence, Role, SyncError, Voice,
    connection::{Connection, Event, NetworkThread},
    protocol::{ToGuest, ToHost},
    replica::Replica,
};

/// How long [`Session::finish`] waits for a host that has gone.
const LONGEST_ABSENCE: Duration = Duration::from_secs(60);

/// One person's part in a live session. Dropping it leaves, and a host can then [resume](Host::can_resume).
pub struct Session {
    replica: Replica,
    connection: Connection,
    side: Side,
    me: Person,
    status: Status,
    peers: BTreeMap<PersonId, Peer>,
    /// The nodes that were edited since the last exchange, or `None` if the document has not changed.
    edited: Option<BTreeSet<NodeId>>,
    /// The updates that the next exchange takes in.
    inbox: Vec<Arc<ToGuest>>,
    /// The version of the host's CRDT, after a new connection and until all that it lacks has been sent.
    host_version: Option<Vec<u8>>,
    sent: u64,
    acknowledged: u64,
    /// Those who have asked the host to save.
    save_requests: Vec<PersonId>,
    is_saved: bool,
}

enum Side {
    Host { host: Host, saved_copy: PathBuf },
    Guest { _thread: NetworkThread },
}

/// Whether a session has its connection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// Edits are exchanged as they are made.
    Connected,
    /// Edits are kept, to be merged once the connection is back.
    Reconnecting,
    /// It is over, for this reason.
    Ended(SyncError),
}

/// Somebody else in a session.
pub struct Peer {
    /// Who they are.
    pub person: Person,
    /// What they are doing.
    pub presence: Presence,
}

impl Session {
    fn new(replica: Replica, connection: Connection, side: Side, me: Person) -> Self {
        Self {
            replica,
            connection,
            side,
            me,
            status: Status::Connected,
            peers: BTreeMap::new(),
            edited: None,
            inbox: Vec::new(),
            host_version: None,
            sent: 0,
            acknowledged: 0,
            save_requests: Vec::new(),
            is_saved: false,
        }
    }

    /// The shared document, as of the last exchange.
    pub fn document(&self) -> &Document {
        self.replica.document()
    }

    /// Who this is, to the others.
    pub fn me(&self) -> &Person {
        &self.me
    }

    /// Everyone else, in order of arrival.
    pub fn peers(&self) -> impl Iterator<Item = &Peer> {
        self.peers.values()
    }

    /// Whether it has its connection.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The host's controls, if this is the host.
    pub fn as_host(&self) -> Option<&Host> {
        match &self.side {
            Side::Host { host, .. } => Some(host),
            Side::Guest { .. } => None,
        }
    }

    /// The channel for speech.
    pub fn voice(&self) -> &Voice {
        &self.connection.voice
    }

    /// Whether every edit that was made here is on the host's disk.
    pub fn is_acknowledged(&self) -> bool {
        self.edited
            .as_ref()
            .is_none_or(|_| self.me.role == Role::Viewer)
            && self.acknowledged == self.sent
    }

    /// Tells the others what this person is doing.
    pub fn set_presence(&self, presence: Presence) {
        if presence.is_valid() {
            self.connection
                .presence
                .send_if_modified(|old| mem::replace(old, presence) != *old);
        }
    }

    /// Notes that the document has changed here, in these nodes. Its resources need not be named.
    pub fn note_edits(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        self.edited.get_or_insert_default().extend(nodes);
    }

    /// Takes in what the network has brought, waiting up to some time for the first of it. Returns whether
    /// the status or the list of people changed.
    pub fn poll(&mut self, mut within: Duration) -> bool {
        let mut has_changed = false;
        while let Some(event) = self.connection.next_event(mem::take(&mut within)) {
            has_changed |= match event {
                _ if matches!(self.status, Status::Ended(_)) => false,
                Event::Message(message) => self.take_message(message),
                Event::Fetching(_) => false,
                Event::Dropped => self.lose_connection(Status::Reconnecting),
                Event::Ended(error) => self.lose_connection(Status::Ended(error)),
            };
        }
        has_changed
    }

    /// Whether an [exchange](Self::exchange) has anything to do.
    pub fn wants_exchange(&self) -> bool {
        match self.status {
            Status::Connected => self.edited.is_some() || !self.inbox.is_empty(),
            Status::Reconnecting => false,
            Status::Ended(_) => !self.inbox.is_empty(),
        }
    }

    /// Merges the edits that were made here with others', and sends them. The document must have no open
    /// step, and must then have the result's changes applied.
    pub fn exchange(&mut self, document: &Document) -> Exchange {
        self.try_exchange(document).unwrap_or_else(|error| {
            self.lose_connection(Status::Ended(error));
            Exchange::default()
        })
    }

    /// Whether any guest is waiting for the host to save. [`confirm_saved`](Self::confirm_saved) answers them.
    pub fn is_save_wanted(&self) -> bool {
        !self.save_requests.is_empty()
    }

    /// Tells those who asked that the host has done what it will to save.
    pub fn confirm_saved(&mut self) {
        self.save_requests
            .drain(..)
            .for_each(|asker| self.connection.send(ToHost::Saved(asker)));
    }

    /// Waits until the host has every edit of a guest's document, and has saved them if it has no window.
    pub fn finish(&mut self, mut document: Document, progress: &Progress) -> Result<(), SyncError> {
        let (mut last_connected, mut has_asked) = (Instant::now(), false);
        self.is_saved = false;
        while !self.is_saved {
            progress.report(0.5)?;
            if self.wants_exchange() {
                let exchange = self.exchange(&document);
                exchange
                    .refusal
                    .map_or(Ok(()), |reason| Err(SyncError::Refused(reason)))?;
                document
                    .alter(|tx| tx.apply(&exchange.changes))
                    .map_err(|error: EditError| SyncError::malformed(error))?;
            }
            match &self.status {
                Status::Ended(_) if self.is_acknowledged() => break,
                Status::Ended(error) => return Err(error.clone()),
                _ if self.sent == 0 && self.is_acknowledged() => break,
                Status::Connected
                    if self.is_acknowledged() && !mem::replace(&mut has_asked, true) =>
                {
                    self.connection.send(ToHost::Save)
                }
                Status::Connected => last_connected = Instant::now(),
                Status::Reconnecting if self.is_acknowledged() => break,
                Status::Reconnecting if last_connected.elapsed() > LONGEST_ABSENCE => {
                    return Err(SyncError::lost("the host has been gone for a minute"));
                }
                Status::Reconnecting => has_asked = false,
            }
            self.poll(Duration::from_millis(50));
        }
        Ok(())
    }

    /// Like [`end`](Self::end) for a host, and returns the edits that came since the last exchange.
    pub fn close(mut self, document: &Document) -> ChangeSet {
        self.as_host().inspect(|host| host.turn_guests_away());
        // The answer to this comes after every update that the host has taken.
        self.connection.send(ToHost::Saved(self.me.id));
        self.is_saved = false;
        while !self.is_saved && self.status == Status::Connected {
            self.poll(Duration::from_millis(50));
        }
        let changes = self.exchange(document).changes;
        self.end();
        changes
    }

    /// Leaves. If this is the host, the session is over for everyone and cannot be resumed.
    pub fn end(self) {
        if let Side::Host { host, .. } = self.side {
            host.end();
        }
    }

    fn try_exchange(&mut self, document: &Document) -> Result<Exchange, SyncError> {
        let inbox = mem::take(&mut self.inbox);
        let updates = Vec::from_iter(inbox.iter().filter_map(|message| match &**message {
            ToGuest::Update { update, .. } | ToGuest::Welcome { update, .. } => Some(update),
            _ => None,
        }));
        if self.host_version.is_some() {
            self.replica.note_reconnection();
        }
        if self.acknowledged == self.sent {
            self.replica.confirm();
        }
        let mut exchange =
            self.replica
                .exchange(document, self.edited.take().unwrap_or_default(), &updates)?;
        let store = &self.replica.links.store;
        let message = match self.host_version.take() {
            // This has others' updates too, if the host passed them on and then lost power.
            Some(version) if self.me.role != Role::Viewer => {
                Some((self.replica.registers.since(&version)?, store.shared()))
            }
            _ => exchange
                .update
                .take()
                .map(|update| (update, store.take_new())),
        };
        if let Some((update, files)) = message {
            self.sent += 1;
            self.connection.send(ToHost::Update {
                number: self.sent,
                update,
                files,
            });
        }
        Ok(exchange)
    }

    /// Returns whether the status or the list of people changed.
    fn take_message(&mut self, message: Arc<ToGuest>) -> bool {
        match &*message {
            ToGuest::Welcome { you, version, .. } => {
                (self.me, self.status, self.host_version) =
                    (you.clone(), Status::Connected, Some(version.clone()));
                self.inbox.push(message);
                return true;
            }
            ToGuest::Update { .. } => self.inbox.push(message),
            &ToGuest::Acknowledged(number) => self.acknowledged = number.min(self.sent),
            ToGuest::People(people) => {
                let mut known = mem::take(&mut self.peers);
                for person in people.iter().filter(|person| person.id != self.me.id) {
                    let presence = known
                        .remove(&person.id)
                        .map(|peer| peer.presence)
                        .unwrap_or_default();
                    self.peers.insert(
                        person.id,
                        Peer {
                            person: person.clone(),
                            presence,
                        },
                    );
                }
                return true;
            }
            ToGuest::Presence(id, presence) => {
                let peer = self.peers.get_mut(id);
                return peer.is_some_and(|peer| {
                    mem::replace(&mut peer.presence, presence.clone()).voice != presence.voice
                });
            }
            &ToGuest::SaveWanted(asker) => self.save_requests.push(asker),
            ToGuest::Saved => self.is_saved = true,
            ToGuest::Refused(reason) => {
                return self.lose_connection(Status::Ended(SyncError::Refused(reason.clone())));
            }
        }
        false
    }

    fn lose_connection(&mut self, status: Status) -> bool {
        self.peers.clear();
        mem::replace(&mut self.status, status) != self.status
    }
}
