//! Live sessions, in which several people edit one document.
//!
//! Everyone starts from the document as it was shared. A CRDT holds only the parts that have changed
//! since, so joining costs what opening does. A [`Replica`] turns edits into updates of that CRDT, and
//! updates into change sets. A [`Session`] carries them over QUIC, through the host, which checks each
//! one and writes it to disk before it acknowledges it.
//!
//! Invariants: nothing listens or connects until a session is started. No path that comes from the
//! network is ever opened: linked files travel as content, under their hashes.

mod connection;
mod crdt;
mod error;
mod guest;
mod host;
mod hub;
mod invitation;
mod journal;
mod links;
mod protocol;
mod relay;
mod replica;
mod session;
mod store;
mod transport;

#[cfg(test)]
mod tests;

pub use self::{
    connection::{Voice, Wake},
    error::SyncError,
    host::{Host, Reach},
    invitation::Invitation,
    links::LocalFiles,
    protocol::{MOST_GUESTS, Person, PersonId, Presence, Role, VoiceState},
    relay::Relay,
    replica::Exchange,
    session::{Participant, Peer, Session, Status},
};

/// Gives any bytes to the parsers of all that comes from the network, for a fuzzer.
pub fn parse_untrusted(bytes: &[u8]) {
    _ = protocol::decode::<protocol::Hello>(bytes);
    _ = protocol::decode::<protocol::ToGuest>(bytes);
    _ = protocol::decode::<protocol::ToHost>(bytes).map(|message| message.check());
    _ = String::from_utf8_lossy(bytes).parse::<Invitation>();
    _ = relay::Packet::parse(bytes);
    let mut registers = crdt::Registers::new(1);
    _ = registers.since(bytes);
    if registers.apply(bytes).is_ok() {
        registers.all();
    }
}
