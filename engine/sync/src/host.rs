//! The host's side of the network.

use std::{
    fs,
    net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs},
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use maquette_scene::FileError;
use quinn::{Connection, Endpoint, RecvStream, SendStream};
use serde::{Deserialize, Serialize};
use tokio::{sync::Semaphore, task::spawn_blocking, time::timeout};

use crate::{
    Invitation, Person, Role, SyncError,
    connection::{Event, NetworkEnds, NetworkThread, new_runtime},
    hub::{Hub, Outbox},
    invitation::{Secret, new_secret},
    journal::Journal,
    protocol::{
        BYTES_PER_SECOND, DATAGRAMS_PER_SECOND, Hello, LARGEST_HELLO, LARGEST_MESSAGE,
        LARGEST_PRESENCE, LARGEST_SPEECH, MESSAGES_PER_SECOND, MOST_GUESTS, ToGuest, ToHost,
    },
    relay,
    store::{Hash, Store},
    transport::{PATIENCE, RateLimit, fetch_files, receive, send, serve_files, server_config},
};

/// Who can reach a host.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    /// Those who can reach this address. With port 0, a session keeps the port that it had, or takes a free one.
    Listen(SocketAddr),
    /// Those who can reach the relay of this name and port.
    Relay(String),
}

/// Lets guests into a session until it is dropped.
pub struct Host {
    hub: SharedHub,
    address: String,
    room: Option<Secret>,
    fingerprint: Secret,
    thread: Option<NetworkThread>,
}

#[derive(Clone)]
struct SharedHub(Arc<Mutex<Hub>>);

impl Reach {
    /// Programs on this computer.
    pub const THIS_COMPUTER: Self =
        Self::Listen(SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 0));
    /// The networks that this computer is on.
    pub const NETWORK: Self = Self::Listen(SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 0));
}

impl Host {
    /// Whether a folder has the journal of a session whose host stopped before it had saved all edits.
    pub fn can_resume(journal: &Path) -> bool {
        Journal::has_unsaved_updates(journal)
    }

    /// The invitation for editors or for viewers.
    pub fn invitation(&self, role: Role) -> Invitation {
        Invitation {
            address: self.address.clone(),
            room: self.room,
            fingerprint: self.fingerprint,
            secret: self.hub.lock().identity.secret(role),
        }
    }

    /// Replaces the invitation for a role, and turns away all who came by the old one.
    pub fn revoke(&self, role: Role) -> Result<(), FileError> {
        self.hub.lock().revoke(role)
    }

    /// Tells the guests that the session is over.
    pub(crate) fn turn_guests_away(&self) {
        self.hub
            .lock()
            .turn_away("the host has ended the session", |person| {
                person.role != Role::Host
            });
    }

    /// Ends the session, and removes its journal.
    pub(crate) fn end(mut self) {
        self.turn_guests_away();
        self.thread.take();
        let folder = self.hub.lock().journal.folder().to_owned();
        drop(self);
        _ = fs::remove_dir_all(folder);
    }

    /// Starts listening. The host's own session is a member like any other, through `ends`.
    pub(crate) fn start(
        mut hub: Hub,
        store: Arc<Store>,
        reach: &Reach,
        name: Option<String>,
        ends: NetworkEnds,
    ) -> Result<Self, SyncError> {
        let runtime = new_runtime()?;
        let context = runtime.enter();
        let (config, fingerprint) = server_config(&hub.identity.key)
            .map_err(|error| FileError::new(hub.journal.folder(), error))?;
        let wanted = match reach {
            Reach::Listen(address) => *address,
            Reach::Relay(_) => (Ipv4Addr::LOCALHOST, 0).into(),
        };
        let as_before = SocketAddr::new(
            wanted.ip(),
            if wanted.port() == 0 {
                hub.identity.port
            } else {
                wanted.port()
            },
        );
        let failed =
            |error: std::io::Error| SyncError::Listen(wanted.to_string(), error.to_string());
        let endpoint = Endpoint::server(config.clone(), as_before)
            .or_else(|_| Endpoint::server(config, wanted))
            .map_err(failed)?;
        let local = endpoint.local_addr().map_err(failed)?;
        hub.identity.port = local.port();
        hub.journal.set_identity(&hub.identity)?;
        let (address, room) = match reach {
            Reach::Listen(_) => (public_address(local).to_string(), None),
            Reach::Relay(name) => {
                runtime.block_on(relay::open_room(
                    resolve(name)?,
                    hub.identity.room_key,
                    local,
                ))?;
                (
                    name.clone(),
                    Some(Hash::of(&hub.identity.room_key).prefix()),
                )
            }
        };
        drop(context);
        let hub = SharedHub(Arc::new(Mutex::new(hub)));
        let (shared, listener) = (hub.clone(), endpoint.clone());
        let work = async move {
            tokio::join!(
                accept_guests(&shared, listener, store),
                acknowledge(&shared),
                attend_host(&shared, name, ends)
            )
        };
        let thread = NetworkThread::spawn(runtime, work, async move { endpoint.wait_idle().await });
        Ok(Self {
            hub,
            address,
            room,
            fingerprint,
            thread: Some(thread),
        })
    }
}

impl SharedHub {
    fn lock(&self) -> MutexGuard<'_, Hub> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The first address that a name and a port stand for.
pub fn resolve(name: &str) -> Result<SocketAddr, SyncError> {
    let addresses = name
        .to_socket_addrs()
        .ok()
        .and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    addresses.ok_or_else(|| {
        SyncError::Refused(format!(
            "`{name}` is not a computer's name or address, with a port after a colon"
        ))
    })
}

/// The address that others should use, for one that may stand for all of this computer's.
fn public_address(local: SocketAddr) -> SocketAddr {
    if !local.ip().is_unspecified() {
        return local;
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let usable =
        interfaces.filter(|it| it.ip().is_ipv4() == local.is_ipv4() && !it.is_link_local());
    let best = usable.min_by_key(|it| (it.is_loopback(), !it.is_oper_up(), it.index));
    SocketAddr::new(
        best.map_or(Ipv4Addr::LOCALHOST.into(), |it| it.ip()),
        local.port(),
    )
}

/// Flushes the journal and then acknowledges, as many updates at a time as have come.
async fn acknowledge(hub: &SharedHub) {
    let has_updates = hub.lock().has_updates.clone();
    loop {
        has_updates.notified().await;
        let numbers = hub.lock().take_unacknowledged();
        let flush = hub.lock().journal.flusher();
        match spawn_blocking(flush).await {
            Ok(Err(error)) => hub.lock().turn_away(
                &format!("the host cannot keep your edits: {}", error.cause),
                |_| true,
            ),
            _ => numbers
                .into_iter()
                .for_each(|(id, number)| hub.lock().send(id, ToGuest::Acknowledged(number))),
        }
    }
}

async fn attend_host(hub: &SharedHub, name: Option<String>, ends: NetworkEnds) {
    let NetworkEnds {
        mut outgoing,
        incoming,
        mut spoken,
    } = ends;
    let listener = incoming.clone();
    let ear = Box::new(move |speaker, packet: &[u8]| listener.hear(speaker, packet));
    let (Person { id, .. }, mut outbox) =
        hub.lock()
            .add(name.as_deref(), Role::Host, new_secret(), ear);
    outgoing.welcomed();
    loop {
        tokio::select! {
            biased;
            message = outbox.recv() => match message {
                Some(message) => incoming.deliver(Event::Message(message)),
                None => return incoming.deliver(Event::Ended(SyncError::lost("this editor fell behind its guests"))),
            },
            Some(packet) = spoken.recv() => hub.lock().speak(id, &packet),
            message = outgoing.next() => {
                let taken = hub.lock().receive(id, message);
                taken.unwrap_or_else(|error| hub.lock().turn_away(&error.to_string(), |_| true));
            }
        }
    }
}

async fn accept_guests(hub: &SharedHub, endpoint: Endpoint, store: Arc<Store>) {
    let strangers = Arc::new(Semaphore::new(2 * MOST_GUESTS));
    while let Some(incoming) = endpoint.accept().await {
        // Under a flood, only those who show that their address is their own are let near.
        if strangers.available_permits() < MOST_GUESTS && !incoming.remote_address_validated() {
            _ = incoming.retry();
        } else if let Ok(permit) = strangers.clone().try_acquire_owned() {
            let (hub, store) = (hub.clone(), store.clone());
            tokio::spawn(async move {
                let greeted = timeout(PATIENCE, greet(&hub, incoming)).await;
                drop(permit);
                if let Ok(Some(guest)) = greeted {
                    guest.attend(&hub, &store).await;
                }
            });
        }
    }
}

/// A connection that has been let in.
struct Guest {
    person: Person,
    connection: Connection,
    stream: (SendStream, RecvStream),
    outbox: Outbox,
}

async fn greet(hub: &SharedHub, incoming: quinn::Incoming) -> Option<Guest> {
    let connection = incoming.await.ok()?;
    let mut stream = connection.accept_bi().await.ok()?;
    let listener = connection.clone();
    let ear = Box::new(move |speaker: crate::PersonId, packet: &[u8]| {
        _ = listener.send_datagram([&speaker.0.to_le_bytes(), packet].concat().into());
    });
    let hello = receive::<Hello>(&mut stream.1, LARGEST_HELLO).await;
    match hello.and_then(|(hello, _)| hub.lock().admit(&hello, ear)) {
        Ok((person, outbox)) => Some(Guest {
            person,
            connection,
            stream,
            outbox,
        }),
        Err(error) => {
            log::info!("turned away {}: {error}", connection.remote_address());
            send(&mut stream.0, &ToGuest::Refused(error.to_string()))
                .await
                .ok()?;
            connection.closed().await;
            None
        }
    }
}

impl Guest {
    async fn attend(self, hub: &SharedHub, store: &Arc<Store>) {
        let Self {
            person,
            connection,
            stream: (mut out, mut messages),
            mut outbox,
        } = self;
        let listen = async {
            let error = tokio::select! {
                Err(error) = read_messages(hub, &person, &connection, &mut messages, store) => error,
                error = serve_files(&connection, store) => error,
                error = read_speech(hub, &person, &connection) => error,
            };
            log::info!("{} has gone: {error}", person.name);
            match error {
                SyncError::Lost(_) => hub.lock().remove(person.id),
                SyncError::File(error) => hub.lock().turn_away(
                    &format!("the host cannot keep your edits: {}", error.cause),
                    |it| it.id == person.id,
                ),
                error => hub
                    .lock()
                    .turn_away(&error.to_string(), |it| it.id == person.id),
            }
            std::future::pending::<()>().await;
        };
        let tell = async {
            while let Some(message) = outbox.recv().await
                && send(&mut out, &*message).await.is_ok()
            {}
        };
        tokio::select! { () = listen => {}, () = tell => {} }
        hub.lock().remove(person.id);
        // Closing at once could drop the last message, which says why.
        _ = out.finish();
        _ = timeout(PATIENCE, out.stopped()).await;
        connection.close(0_u32.into(), b"");
    }
}

async fn read_messages(
    hub: &SharedHub,
    person: &Person,
    connection: &Connection,
    stream: &mut RecvStream,
    store: &Arc<Store>,
) -> Result<(), SyncError> {
    let limit = if person.role == Role::Viewer {
        LARGEST_PRESENCE
    } else {
        LARGEST_MESSAGE
    };
    let (mut message_rate, mut byte_rate) = (
        RateLimit::new(MESSAGES_PER_SECOND),
        RateLimit::new(BYTES_PER_SECOND),
    );
    loop {
        let (message, size) = receive::<ToHost>(stream, limit).await?;
        message.check()?;
        match &message {
            ToHost::Update { .. } if person.role == Role::Viewer => {
                return Err(SyncError::Refused(
                    "this invitation is for viewing only".into(),
                ));
            }
            ToHost::Update { files, .. } => fetch_files(connection, store, files, |_| {}).await?,
            _ => {}
        }
        hub.lock().receive(person.id, message)?;
        message_rate.spend(1).await;
        byte_rate.spend(size).await;
    }
}

async fn read_speech(hub: &SharedHub, person: &Person, connection: &Connection) -> SyncError {
    let mut rate = RateLimit::new(DATAGRAMS_PER_SECOND);
    loop {
        match connection.read_datagram().await {
            Ok(packet) if packet.len() <= LARGEST_SPEECH && rate.try_spend() => {
                hub.lock().speak(person.id, &packet)
            }
            Ok(_) => {}
            Err(error) => return SyncError::lost(error),
        }
    }
}
