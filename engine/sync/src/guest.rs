//! A guest's side of the network.

use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use quinn::{Connection, ConnectionError, Endpoint, RecvStream};
use tokio::time::{sleep, timeout};

use crate::{
    Invitation, PersonId, SyncError,
    connection::{Event, Incoming, NetworkEnds, NetworkThread, new_runtime},
    host::resolve,
    invitation::new_secret,
    protocol::{Hello, LARGEST_MESSAGE, ToGuest, VERSION, tidy_name},
    relay,
    store::Store,
    transport::{PATIENCE, client_config, fetch_files, receive, send, serve_files},
};

const RETRY_DELAY: Duration = Duration::from_millis(500);

struct Client {
    endpoint: Endpoint,
    /// The host's address, or that of the local end of a relay.
    target: SocketAddr,
    invitation: Invitation,
    hello: Hello,
    store: Arc<Store>,
    ends: NetworkEnds,
    was_welcomed: bool,
}

/// Connects to a host, and does so again whenever the connection is lost.
pub fn connect(
    invitation: &Invitation,
    name: &str,
    store: Arc<Store>,
    ends: NetworkEnds,
) -> Result<NetworkThread, SyncError> {
    let runtime = new_runtime()?;
    let mut target = resolve(&invitation.address)?;
    if let Some(room) = invitation.room {
        target = runtime
            .block_on(relay::enter_room(target, room))
            .map_err(SyncError::lost)?;
    }
    let local = match target {
        SocketAddr::V4(target) if target.ip().is_loopback() => (Ipv4Addr::LOCALHOST, 0).into(),
        _ => relay::any_address_like(target),
    };
    let endpoint = runtime
        .block_on(async { Endpoint::client(local) })
        .map_err(SyncError::lost)?;
    let hello = Hello {
        version: VERSION,
        secret: invitation.secret,
        name: tidy_name(name),
        token: new_secret(),
    };
    let client = Client {
        endpoint: endpoint.clone(),
        target,
        invitation: invitation.clone(),
        hello,
        store,
        ends,
        was_welcomed: false,
    };
    let farewell = async move {
        endpoint.close(0_u32.into(), b"");
        endpoint.wait_idle().await;
    };
    Ok(NetworkThread::spawn(runtime, client.run(), farewell))
}

impl Client {
    async fn run(mut self) {
        loop {
            match self.converse().await {
                Err(SyncError::Lost(_) | SyncError::Unreachable(_)) if self.was_welcomed => {
                    self.ends.incoming.deliver(Event::Dropped)
                }
                Err(error) => return self.ends.incoming.deliver(Event::Ended(error)),
                Ok(()) => return,
            }
            sleep(RETRY_DELAY).await;
        }
    }

    /// Makes one connection, and uses it until it fails.
    async fn converse(&mut self) -> Result<(), SyncError> {
        let connection = self.dial().await?;
        let (mut out, mut messages) = connection.open_bi().await.map_err(SyncError::lost)?;
        send(&mut out, &self.hello).await?;
        let NetworkEnds {
            outgoing,
            incoming,
            spoken,
        } = &mut self.ends;
        let welcome = read_message(&connection, &mut messages, &self.store, incoming).await?;
        if !matches!(welcome, ToGuest::Welcome { .. }) {
            return Err(SyncError::malformed(
                "the host did not start with a welcome",
            ));
        }
        outgoing.welcomed();
        incoming.deliver(Event::Message(Arc::new(welcome)));
        self.was_welcomed = true;

        let read = async {
            loop {
                incoming.deliver(Event::Message(Arc::new(
                    read_message(&connection, &mut messages, &self.store, incoming).await?,
                )));
            }
        };
        // The others end quietly, so that the reader gets to any last message that says why.
        let write = async { while send(&mut out, &outgoing.next().await).await.is_ok() {} };
        let speak = async {
            while let Some(packet) = spoken.recv().await {
                _ = connection.send_datagram(packet.into());
            }
        };
        let hear = async {
            while let Ok(datagram) = connection.read_datagram().await {
                if let Some((speaker, packet)) = datagram.split_first_chunk() {
                    incoming.hear(PersonId(u32::from_le_bytes(*speaker)), packet);
                }
            }
        };
        tokio::select! {
            result = read => result,
            _ = async { tokio::join!(write, speak, hear, serve_files(&connection, &self.store)) } => Ok(()),
        }
    }

    async fn dial(&self) -> Result<Connection, SyncError> {
        let address = || self.invitation.address.clone();
        let connecting = self.endpoint.connect_with(
            client_config(self.invitation.fingerprint),
            self.target,
            "maquette",
        );
        match timeout(
            PATIENCE,
            connecting.map_err(|_| SyncError::Unreachable(address()))?,
        )
        .await
        {
            Ok(Ok(connection)) => Ok(connection),
            Ok(Err(ConnectionError::TransportError(_))) => Err(SyncError::WrongHost(address())),
            _ => Err(SyncError::Unreachable(address())),
        }
    }
}

/// The next message, once the files that it needs are in the store.
async fn read_message(
    connection: &Connection,
    stream: &mut RecvStream,
    store: &Arc<Store>,
    incoming: &Incoming,
) -> Result<ToGuest, SyncError> {
    match receive(stream, LARGEST_MESSAGE).await?.0 {
        ToGuest::Refused(reason) => Err(SyncError::Refused(reason)),
        ToGuest::Presence(_, presence) if !presence.is_valid() => {
            Err(SyncError::malformed("its presence is out of range"))
        }
        message => {
            fetch_files(connection, store, message.files(), |done| {
                incoming.deliver(Event::Fetching(done))
            })
            .await?;
            Ok(message)
        }
    }
}
