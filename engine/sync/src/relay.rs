//! A relay, for a host and guests who cannot reach each other, as behind two home routers.
//!
//! It passes QUIC's packets on as they are, so it can neither read nor change a session. Each side wraps its
//! packets in a tunnel on the loopback interface. The relay sends nothing but a short challenge to an address
//! that has not shown, with a cookie, that it receives there.

use std::{
    io,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Arc,
    time::{Duration, Instant},
};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tokio::{
    net::UdpSocket,
    sync::mpsc,
    time::{interval, timeout},
};

use crate::{
    MOST_GUESTS, SyncError,
    invitation::{Secret, new_secret},
    store::Hash,
    transport::PATIENCE,
};

const LARGEST_PACKET: usize = 2048;
const MOST_ROOMS: usize = 1024;
/// Twice the guests, since one who connects again may do so from another port.
const MOST_VISITORS: usize = 2 * MOST_GUESTS;
/// A room or a visitor that has been silent for this long is forgotten.
const EXPIRY: Duration = Duration::from_secs(30);
const RENEWAL: Duration = Duration::from_secs(1);

type Cookie = [u8; 8];

/// What goes to and from a relay. A visitor is a guest, as the relay numbers them.
#[derive(Serialize, Deserialize)]
pub enum Packet<'a> {
    /// Opens or keeps the room whose name is the hash of this key.
    Open(Cookie, Secret),
    Opened,
    Challenge(Cookie),
    FromGuest(Cookie, Secret, &'a [u8]),
    ToHost(u32, &'a [u8]),
    FromHost(Cookie, Secret, u32, &'a [u8]),
    ToGuest(&'a [u8]),
}

/// Passes packets between the hosts and the guests that name it.
pub struct Relay {
    socket: std::net::UdpSocket,
    secret: Secret,
    rooms: FxHashMap<Secret, Room>,
    visitors: u32,
}

struct Room {
    host: SocketAddr,
    seen: Instant,
    visitors: Vec<(u32, SocketAddr, Instant)>,
}

impl<'a> Packet<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a packet is plain data")
    }
}

impl Relay {
    /// Starts listening.
    pub fn bind(address: SocketAddr) -> Result<Self, SyncError> {
        let socket = std::net::UdpSocket::bind(address)
            .map_err(|error| SyncError::Listen(address.to_string(), error.to_string()))?;
        Ok(Self {
            socket,
            secret: new_secret(),
            rooms: FxHashMap::default(),
            visitors: 0,
        })
    }

    /// Where it listens.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Passes packets on for ever.
    pub fn run(mut self) -> ! {
        let mut buffer = [0; LARGEST_PACKET];
        loop {
            if let Ok((length, sender)) = self.socket.recv_from(&mut buffer)
                && let Some((packet, to)) = Packet::parse(&buffer[..length])
                    .and_then(|packet| self.route(packet, sender, Instant::now()))
            {
                _ = self.socket.send_to(&packet.to_bytes(), to);
            }
        }
    }

    fn route<'a>(
        &mut self,
        packet: Packet<'a>,
        sender: SocketAddr,
        now: Instant,
    ) -> Option<(Packet<'a>, SocketAddr)> {
        let (Packet::Open(shown, _) | Packet::FromGuest(shown, ..) | Packet::FromHost(shown, ..)) =
            packet
        else {
            return None;
        };
        let cookie = Hash::of(&[&self.secret, sender.to_string().as_bytes()].concat()).prefix();
        match packet {
            _ if shown != cookie => Some((Packet::Challenge(cookie), sender)),
            Packet::Open(_, key) => {
                self.rooms.retain(|_, room| now - room.seen < EXPIRY);
                let name = Hash::of(&key).prefix();
                (self.rooms.len() < MOST_ROOMS || self.rooms.contains_key(&name)).then_some(())?;
                let room = self.rooms.entry(name).or_insert(Room {
                    host: sender,
                    seen: now,
                    visitors: Vec::new(),
                });
                (room.host, room.seen) = (sender, now);
                room.visitors.retain(|&(_, _, seen)| now - seen < EXPIRY);
                Some((Packet::Opened, sender))
            }
            Packet::FromGuest(_, name, payload) => {
                let room = self.rooms.get_mut(&name).filter(|_| !payload.is_empty())?;
                if room.visitors.len() < MOST_VISITORS
                    && room.visitors.iter().all(|visitor| visitor.1 != sender)
                {
                    self.visitors = self.visitors.wrapping_add(1);
                    room.visitors.push((self.visitors, sender, now));
                }
                let (number, _, seen) = room
                    .visitors
                    .iter_mut()
                    .find(|visitor| visitor.1 == sender)?;
                *seen = now;
                Some((Packet::ToHost(*number, payload), room.host))
            }
            Packet::FromHost(_, name, number, payload) => {
                let room = self.rooms.get(&name).filter(|room| room.host == sender)?;
                Some((
                    Packet::ToGuest(payload),
                    room.visitors.iter().find(|visitor| visitor.0 == number)?.1,
                ))
            }
            _ => None,
        }
    }
}

/// Opens a room at a relay. From then on, a task passes each visitor's packets to and from `endpoint`.
pub async fn open_room(
    relay: SocketAddr,
    key: Secret,
    endpoint: SocketAddr,
) -> Result<(), SyncError> {
    let socket = connected(any_address_like(relay), relay)
        .await
        .map_err(SyncError::lost)?;
    let (opened, mut is_opened) = mpsc::channel(1);
    tokio::spawn(async move {
        let (name, mut cookie, mut buffer) = (
            Hash::of(&key).prefix(),
            Cookie::default(),
            [0; LARGEST_PACKET],
        );
        let (mut renewal, (reply, mut replies)) =
            (interval(RENEWAL), mpsc::channel::<(u32, Vec<u8>)>(256));
        let mut visitors = FxHashMap::<u32, Arc<UdpSocket>>::default();
        loop {
            let packet = tokio::select! {
                _ = renewal.tick() => Packet::Open(cookie, key).to_bytes(),
                Some((number, payload)) = replies.recv() => Packet::FromHost(cookie, name, number, &payload).to_bytes(),
                length = socket.recv(&mut buffer) => {
                    match Packet::parse(&buffer[..length.unwrap_or(0)]) {
                        Some(Packet::Challenge(new)) if new != cookie => {
                            cookie = new;
                            renewal.reset_immediately();
                        }
                        Some(Packet::Opened) => _ = opened.try_send(()),
                        Some(Packet::ToHost(number, payload)) => {
                            visitors.retain(|_, tunnel| Arc::strong_count(tunnel) > 1);
                            if !visitors.contains_key(&number) && visitors.len() < MOST_VISITORS {
                                visitors.extend(open_tunnel(number, endpoint, reply.clone()).await.map(|tunnel| (number, tunnel)));
                            }
                            if let Some(tunnel) = visitors.get(&number) {
                                _ = tunnel.send(payload).await;
                            }
                        }
                        _ => {}
                    }
                    continue;
                }
            };
            _ = socket.send(&packet).await;
        }
    });
    timeout(PATIENCE, is_opened.recv())
        .await
        .map(drop)
        .map_err(|_| SyncError::Unreachable(format!("the relay at {relay}")))
}

/// Starts a task that passes packets to and from a relay's room. Returns the local address that stands for its host.
pub async fn enter_room(relay: SocketAddr, name: Secret) -> io::Result<SocketAddr> {
    let (socket, tunnel) = (
        connected(any_address_like(relay), relay).await?,
        UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).await?,
    );
    let address = tunnel.local_addr()?;
    tokio::spawn(async move {
        let (mut cookie, mut endpoint, mut outward, mut inward) = (
            Cookie::default(),
            None,
            [0; LARGEST_PACKET],
            [0; LARGEST_PACKET],
        );
        loop {
            tokio::select! {
                Ok((length, sender)) = tunnel.recv_from(&mut outward) => if *endpoint.get_or_insert(sender) == sender {
                    _ = socket.send(&Packet::FromGuest(cookie, name, &outward[..length]).to_bytes()).await;
                },
                length = socket.recv(&mut inward) => match (Packet::parse(&inward[..length.unwrap_or(0)]), endpoint) {
                    (Some(Packet::Challenge(new)), _) => cookie = new,
                    (Some(Packet::ToGuest(payload)), Some(endpoint)) => _ = tunnel.send_to(payload, endpoint).await,
                    _ => {}
                },
            }
        }
    });
    Ok(address)
}

/// The address to bind, for reaching another of the same family.
pub fn any_address_like(other: SocketAddr) -> SocketAddr {
    match other {
        SocketAddr::V4(_) => (Ipv4Addr::UNSPECIFIED, 0).into(),
        SocketAddr::V6(_) => (Ipv6Addr::UNSPECIFIED, 0).into(),
    }
}

/// Gives one visitor a port of their own, from which the host's endpoint hears them.
async fn open_tunnel(
    number: u32,
    endpoint: SocketAddr,
    replies: mpsc::Sender<(u32, Vec<u8>)>,
) -> Option<Arc<UdpSocket>> {
    let tunnel = Arc::new(
        connected((Ipv4Addr::LOCALHOST, 0).into(), endpoint)
            .await
            .ok()?,
    );
    let reader = tunnel.clone();
    tokio::spawn(async move {
        let mut buffer = [0; LARGEST_PACKET];
        while let Ok(Ok(length)) = timeout(EXPIRY, reader.recv(&mut buffer)).await {
            _ = replies.send((number, buffer[..length].to_vec())).await;
        }
    });
    Some(tunnel)
}

async fn connected(local: SocketAddr, remote: SocketAddr) -> io::Result<UdpSocket> {
    let socket = UdpSocket::bind(local).await?;
    socket.connect(remote).await?;
    Ok(socket)
}
