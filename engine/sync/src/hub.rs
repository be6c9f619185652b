//! The middle of a session: it lets people in, checks and keeps their updates, and passes them on.
//!
//! It holds the CRDT and never the document, so it goes on while the host's own editor is busy.

use std::{collections::BTreeMap, sync::Arc};

use maquette_scene::FileError;
use tokio::sync::{Notify, mpsc};

use crate::{
    Person, PersonId, Presence, Role, SyncError, VoiceState,
    crdt::Registers,
    invitation::Secret,
    journal::{Identity, Journal},
    protocol::{Hello, MOST_GUESTS, ToGuest, ToHost, VERSION, tidy_name},
    store::{Hash, Store},
};

/// Somebody who falls this many messages behind is dropped, and catches up when they connect again.
const LONGEST_QUEUE: usize = 8192;
pub const REVOKED: &str = "this invitation is wrong, or the host has revoked it";

pub type Outbox = mpsc::Receiver<Arc<ToGuest>>;
/// Passes one person a packet of another's speech.
pub type Ear = Box<dyn Fn(PersonId, &[u8]) + Send>;

pub struct Hub {
    pub identity: Identity,
    pub journal: Journal,
    /// Notified when there are updates to flush and acknowledge.
    pub has_updates: Arc<Notify>,
    store: Arc<Store>,
    registers: Registers,
    members: BTreeMap<PersonId, Member>,
    arrivals: u32,
}

struct Member {
    person: Person,
    token: Secret,
    /// Whether the others see them. A host with no window is not shown.
    is_listed: bool,
    outbox: mpsc::Sender<Arc<ToGuest>>,
    ear: Ear,
    presence: Presence,
    /// The number of their last update, until that is acknowledged.
    unacknowledged: Option<u64>,
}

impl Hub {
    pub fn new(
        identity: Identity,
        mut journal: Journal,
        store: Arc<Store>,
    ) -> Result<Self, SyncError> {
        let registers = replay(&journal)?;
        journal.compact(&registers.all())?;
        Ok(Self {
            identity,
            journal,
            has_updates: Arc::default(),
            store,
            registers,
            members: BTreeMap::new(),
            arrivals: 0,
        })
    }

    /// Lets a guest in, or says why not.
    pub fn admit(&mut self, hello: &Hello, ear: Ear) -> Result<(Person, Outbox), SyncError> {
        let refused = |reason: &str| SyncError::Refused(reason.to_owned());
        if hello.version != VERSION {
            return Err(refused("the host has another version of Maquette"));
        }
        let role = self
            .identity
            .role_for(hello.secret)
            .ok_or_else(|| refused(REVOKED))?;
        self.members.retain(|_, member| member.token != hello.token);
        if self.members.len() > MOST_GUESTS {
            return Err(refused(&format!(
                "the session is full: it takes {MOST_GUESTS} guests"
            )));
        }
        Ok(self.add(Some(&hello.name), role, hello.token, ear))
    }

    /// Adds a member, who is shown to the others if they have a name.
    pub fn add(
        &mut self,
        name: Option<&str>,
        role: Role,
        token: Secret,
        ear: Ear,
    ) -> (Person, Outbox) {
        self.arrivals += 1;
        let is_free = |color: &u8| self.listed().all(|other| other.color != *color);
        let name = name.map(tidy_name);
        let person = Person {
            id: PersonId(self.arrivals),
            name: name.clone().unwrap_or_default(),
            role,
            color: (0..u8::MAX).find(is_free).unwrap_or(0),
        };
        let (outbox, messages) = mpsc::channel(LONGEST_QUEUE);
        let welcome = ToGuest::Welcome {
            you: person.clone(),
            base: self.identity.base,
            update: self.registers.all(),
            version: self.registers.version(),
            files: self.store.shared(),
        };
        _ = outbox.try_send(Arc::new(welcome));
        let presences = Vec::from_iter(
            self.members
                .iter()
                .map(|(&id, member)| ToGuest::Presence(id, member.presence.clone())),
        );
        let member = Member {
            person: person.clone(),
            token,
            is_listed: name.is_some(),
            outbox,
            ear,
            presence: Presence::default(),
            unacknowledged: None,
        };
        self.members.insert(person.id, member);
        self.announce_people();
        presences
            .into_iter()
            .for_each(|presence| self.send(person.id, presence));
        (person, messages)
    }

    /// Acts on a message whose files have been fetched. After an error the sender must be turned away.
    pub fn receive(&mut self, sender: PersonId, message: ToHost) -> Result<(), SyncError> {
        let member = self
            .members
            .get_mut(&sender)
            .ok_or_else(|| SyncError::lost("the host has let go of it"))?;
        match message {
            ToHost::Update {
                number,
                update,
                files,
            } => self.take_update(sender, number, update, files)?,
            ToHost::Presence(presence) => {
                member.presence = presence.clone();
                let message = Arc::new(ToGuest::Presence(sender, presence));
                // Presence is the first thing to go without, for somebody who is falling behind.
                let keeping_up = self
                    .others(sender)
                    .filter(|other| other.is_listed && other.outbox.capacity() > LONGEST_QUEUE / 2);
                keeping_up.for_each(|other| _ = other.outbox.try_send(message.clone()));
            }
            ToHost::Save => {
                let host = self
                    .members
                    .values()
                    .find(|member| member.person.role == Role::Host);
                host.map(|host| host.person.id)
                    .into_iter()
                    .for_each(|host| self.send(host, ToGuest::SaveWanted(sender)));
            }
            ToHost::Saved(asker) => self.send(asker, ToGuest::Saved),
        }
        Ok(())
    }

    /// Passes a packet of speech to everyone else in the voice chat.
    pub fn speak(&self, speaker: PersonId, packet: &[u8]) {
        let listeners = self
            .others(speaker)
            .filter(|other| other.presence.voice != VoiceState::Off);
        listeners
            .filter(|_| self.members.contains_key(&speaker))
            .for_each(|other| (other.ear)(speaker, packet));
    }

    /// The number of each member's last update, for those that have yet to be acknowledged.
    pub fn take_unacknowledged(&mut self) -> Vec<(PersonId, u64)> {
        (self.members.iter_mut())
            .filter_map(|(&id, member)| Some((id, member.unacknowledged.take()?)))
            .collect()
    }

    pub fn send(&mut self, to: PersonId, message: ToGuest) {
        if self
            .members
            .get(&to)
            .is_some_and(|member| member.outbox.try_send(Arc::new(message)).is_err())
        {
            self.remove(to);
        }
    }

    pub fn remove(&mut self, id: PersonId) {
        if self.members.remove(&id).is_some() {
            self.announce_people();
        }
    }

    /// Tells some members why they must go, and removes them.
    pub fn turn_away(&mut self, reason: &str, is_meant: impl Fn(&Person) -> bool) {
        for (_, member) in self
            .members
            .extract_if(.., |_, member| is_meant(&member.person))
        {
            _ = member
                .outbox
                .try_send(Arc::new(ToGuest::Refused(reason.to_owned())));
        }
        self.announce_people();
    }

    /// Replaces the invitation for a role, and turns away all who came by the old one.
    pub fn revoke(&mut self, role: Role) -> Result<(), FileError> {
        self.identity.renew_secret(role);
        self.turn_away("the host has revoked your invitation", |person| {
            person.role == role
        });
        self.journal.set_identity(&self.identity)
    }

    fn take_update(
        &mut self,
        sender: PersonId,
        number: u64,
        update: Vec<u8>,
        files: Vec<Hash>,
    ) -> Result<(), SyncError> {
        if let Err(error) = self
            .registers
            .apply(&update)
            .and_then(|()| Ok(self.journal.append(&update)?))
        {
            // Some of it may have been applied.
            self.registers = replay(&self.journal)?;
            return Err(error);
        }
        self.registers.take_changed();
        if self.journal.wants_compacting() {
            self.journal.compact(&self.registers.all())?;
        }
        self.members
            .entry(sender)
            .and_modify(|member| member.unacknowledged = Some(number));
        self.has_updates.notify_one();
        self.broadcast(Some(sender), ToGuest::Update { update, files });
        Ok(())
    }

    fn announce_people(&mut self) {
        self.broadcast(None, ToGuest::People(self.listed().cloned().collect()));
    }

    fn broadcast(&mut self, except: Option<PersonId>, message: ToGuest) {
        let (message, count) = (Arc::new(message), self.members.len());
        self.members.retain(|&id, member| {
            Some(id) == except || member.outbox.try_send(message.clone()).is_ok()
        });
        if self.members.len() < count {
            self.announce_people();
        }
    }

    fn listed(&self) -> impl Iterator<Item = &Person> {
        self.members
            .values()
            .filter(|member| member.is_listed)
            .map(|member| &member.person)
    }

    fn others(&self, id: PersonId) -> impl Iterator<Item = &Member> {
        self.members
            .values()
            .filter(move |member| member.person.id != id)
    }
}

fn replay(journal: &Journal) -> Result<Registers, SyncError> {
    let mut registers = Registers::new(0);
    journal
        .updates()?
        .iter()
        .try_for_each(|update| registers.apply(update))?;
    registers.take_changed();
    Ok(registers)
}
