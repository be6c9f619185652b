//! Sessions over the loopback interface.

use std::{
    fs,
    path::Path,
    time::{Duration, Instant},
};

use maquette_scene::{Instance, Material, Progress, Reader, load, load_image, read_bytes, save};
use tempfile::TempDir;

use super::*;
use crate::{
    protocol::{Hello, ToGuest, ToHost, VERSION, encode},
    transport::{client_config, receive, send},
    *,
};

struct Member {
    session: Session,
    history: History,
}

fn participant(folder: &Path, name: &str) -> Participant {
    Participant {
        name: Some(name.into()),
        folder: folder.join(name),
        local: LocalFiles::default(),
        opaque_formats: FORMATS,
        wake: Arc::new(|| {}),
    }
}

fn host(folder: &Path, document: &Document, reach: &Reach) -> Member {
    let hosted = Session::host(
        document,
        &folder.join("journal"),
        reach,
        participant(folder, "host"),
        &Progress::default(),
    );
    let ((session, changes), mut history) = (hosted.unwrap(), new_history(document));
    history.apply_remote(&changes).unwrap();
    Member { session, history }
}

fn join(folder: &Path, invitation: &Invitation) -> Result<Member, SyncError> {
    let session = Session::join(
        invitation,
        participant(folder, "guest"),
        &Progress::default(),
    )?;
    Ok(Member {
        history: new_history(session.document()),
        session,
    })
}

impl Member {
    fn invitation(&self, role: Role) -> Invitation {
        self.session
            .as_host()
            .unwrap()
            .invitation(role)
            .to_string()
            .parse()
            .unwrap()
    }

    fn step<T>(&mut self, edit: impl FnOnce(&mut Transaction) -> Result<T, EditError>) {
        step(&mut self.history, &mut Ids::seeded(fastrand::u64(..)), edit);
        self.session.note_edits(
            self.history
                .take_published()
                .into_iter()
                .flat_map(|changes| changes.nodes.into_keys()),
        );
    }

    fn tree(&self) -> String {
        tree(self.history.document())
    }

    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        loop {
            if self.session.wants_exchange() {
                let changes = self.session.exchange(self.history.document()).changes;
                self.history.apply_remote(&changes).unwrap();
            }
            if is_done(self) {
                return;
            }
            assert!(
                started.elapsed().as_secs() < 120,
                "{:?}: {}",
                self.session.status(),
                self.tree()
            );
            self.session.poll(Duration::from_millis(20));
        }
    }

    fn send(&mut self) {
        self.until(|member| member.session.is_acknowledged());
    }
}

#[test]
fn a_guest_needs_no_files_and_its_own_are_kept_beside_the_hosts_document() {
    let [own, other, shared] = [(); 3].map(|()| TempDir::new().unwrap());
    let picture = own.path().join("wall.png");
    fs::write(
        &picture,
        read_bytes("sample:puzzle-tiles.png".as_ref()).unwrap(),
    )
    .unwrap();
    let mut part = level(&["Leg"]);
    part.alter(|tx| {
        let texture = Some(tx.add_resource(Resource::Image(load_image(&picture))));
        tx.add_resource(Resource::Material(Material {
            texture,
            ..Material::plain("Wall")
        }))
    });
    save(&part, &own.path().join("table.level")).unwrap();
    save(&level(&["Seat"]), &other.path().join("chair.level")).unwrap();
    let place = |file: std::path::PathBuf| {
        move |tx: &mut Transaction| {
            let prefab = tx.add_resource(Resource::Prefab(
                Reader::NATIVE.prefab(&file, None).unwrap(),
            ));
            tx.insert(
                Position::LastIn(NodeId::ROOT),
                Node::new("Placed", Kind::Instance(Instance::new(prefab))),
            )
        }
    };
    let document = Document::build(Workspace::Level, "Room", &mut Ids::seeded(1), |tx| {
        place(own.path().join("table.level"))(tx).map(drop)
    })
    .unwrap();

    let mut host = host(shared.path(), &document, &Reach::THIS_COMPUTER);
    drop(own);
    let mut guest = join(shared.path(), &host.invitation(Role::Editor)).unwrap();
    let table = guest
        .history
        .document()
        .prefabs()
        .next()
        .unwrap()
        .1
        .path
        .clone();
    let table = load(&table, &Progress::default()).unwrap();
    assert!(table.resources().any(|(_, it)| matches!(it, Resource::Image(image) if image.content.is_ok() && image.path.starts_with(shared.path().join("guest")))));

    guest.step(place(other.path().join("chair.level")));
    guest.send();
    host.until(|host| host.history.document().shown_count() == 4);
    let chair = host
        .history
        .document()
        .prefabs()
        .find(|(_, link)| link.path.ends_with("chair.level"))
        .unwrap()
        .1;
    assert!(chair.path.starts_with(shared.path().join("host")) && chair.path.is_file());
}

#[test]
fn a_host_that_starts_again_has_all_that_it_acknowledged_and_merges_what_was_done_meanwhile() {
    let (folder, document) = (TempDir::new().unwrap(), level(&["A"]));
    let first = host(folder.path(), &document, &Reach::THIS_COMPUTER);
    let mut guest = join(folder.path(), &first.invitation(Role::Editor)).unwrap();
    guest.step(|tx| add(tx, "Acknowledged"));
    guest.send();
    drop(first);
    guest.until(|guest| *guest.session.status() == Status::Reconnecting);
    guest.step(|tx| tx.edit(&named(tx, "A").into(), |node| node.name = "Offline".into()));

    let mut changed_file = document.clone();
    changed_file
        .alter(|tx| tx.edit(&named(tx, "A").into(), |node| node.visible = false))
        .unwrap();
    let mut second = host(folder.path(), &changed_file, &Reach::THIS_COMPUTER);
    assert_eq!(second.tree(), "A Acknowledged");
    guest.send();
    second.until(|host| host.tree() == "Offline Acknowledged");
    guest.until(|guest| text(guest.history.document()) == text(second.history.document()));
    assert!(text(guest.history.document()).contains("hidden: true"));
}

#[test]
fn wrong_and_revoked_invitations_are_refused() {
    let folder = TempDir::new().unwrap();
    let host = host(folder.path(), &level(&[]), &Reach::THIS_COMPUTER);
    let [editing, viewing] = [Role::Editor, Role::Viewer].map(|role| host.invitation(role));
    let refusal = |invitation| join(folder.path(), &invitation).err().unwrap().to_string();
    assert!(
        refusal(Invitation {
            secret: [0; 16],
            ..editing.clone()
        })
        .contains("invitation is wrong")
    );
    assert!(
        refusal(Invitation {
            fingerprint: [0; 16],
            ..editing.clone()
        })
        .contains("not the one that made this invitation")
    );

    let mut guest = join(folder.path(), &editing).unwrap();
    host.session
        .as_host()
        .unwrap()
        .revoke(Role::Editor)
        .unwrap();
    guest.until(|guest| matches!(guest.session.status(), Status::Ended(reason) if reason.to_string().contains("revoked")));
    assert!(refusal(editing).contains("revoked"));
    assert!(
        [viewing, host.invitation(Role::Editor)]
            .iter()
            .all(|invitation| join(folder.path(), invitation).is_ok())
    );
}

/// Sends any bytes after a proper greeting, and returns the reason for which the host turns the sender away.
fn refusal_of(invitation: &Invitation, bytes: &[u8]) -> String {
    crate::connection::new_runtime().unwrap().block_on(async {
        let endpoint = quinn::Endpoint::client(([127, 0, 0, 1], 0).into()).unwrap();
        let connecting = endpoint.connect_with(
            client_config(invitation.fingerprint),
            invitation.address.parse().unwrap(),
            "maquette",
        );
        let connection = connecting.unwrap().await.unwrap();
        let (mut out, mut messages) = connection.open_bi().await.unwrap();
        send(
            &mut out,
            &Hello {
                version: VERSION,
                secret: invitation.secret,
                name: String::new(),
                token: [0; 16],
            },
        )
        .await
        .unwrap();
        out.write_all(bytes).await.unwrap();
        loop {
            if let (ToGuest::Refused(reason), _) = receive(&mut messages, usize::MAX).await.unwrap()
            {
                return reason;
            }
        }
    })
}

#[test]
fn bad_messages_turn_their_sender_away_and_the_session_goes_on() {
    let folder = TempDir::new().unwrap();
    let mut host = host(folder.path(), &level(&[]), &Reach::THIS_COMPUTER);
    let mut guest = join(folder.path(), &host.invitation(Role::Editor)).unwrap();
    let update = |update: Vec<u8>| {
        encode(&ToHost::Update {
            number: 1,
            update,
            files: Vec::new(),
        })
    };
    let rename = crate::crdt::Registers::new(5)
        .write(|writer| writer.set(r#"Node("1",Name)"#, Some(r#""Mine""#)))
        .unwrap();
    let nested = [
        &[1, 1, 5, 0, 0x28, 1, 1, b'm', 1, b'k', 1][..],
        &[117, 1].repeat(200_000),
    ]
    .concat();
    let presence = Presence {
        pointer: Some(glam::Vec3::NAN),
        ..Presence::default()
    };
    for (role, bytes, reason) in [
        (Role::Viewer, update(rename), "viewing only"),
        (Role::Editor, u32::MAX.to_le_bytes().into(), "the limit is"),
        (Role::Editor, vec![2, 0, 0, 0, 200, 200], "damaged"),
        (Role::Editor, update(nested), "refused"),
        (
            Role::Editor,
            encode(&ToHost::Presence(presence)),
            "out of range",
        ),
    ] {
        let refusal = refusal_of(&host.invitation(role), &bytes);
        assert!(refusal.contains(reason), "{refusal}");
    }
    guest.step(|tx| add(tx, "After"));
    guest.send();
    host.until(|host| host.tree() == "After");
    assert_eq!(host.history.document().root().name, "Level");
}

#[test]
fn edits_presence_and_speech_pass_through_a_relay() {
    let (folder, relay) = (
        TempDir::new().unwrap(),
        Relay::bind(([127, 0, 0, 1], 0).into()).unwrap(),
    );
    let reach = Reach::Relay(relay.address().unwrap().to_string());
    std::thread::spawn(|| relay.run());
    let mut host = host(folder.path(), &level(&["A"]), &reach);
    let mut guest = join(folder.path(), &host.invitation(Role::Editor)).unwrap();
    let presence = Presence {
        camera: Some(maquette_geom::Camera::PLAN),
        voice: VoiceState::Listening,
        ..Presence::default()
    };
    guest.session.set_presence(presence.clone());
    guest.step(|tx| add(tx, "B"));
    guest.send();
    host.until(|host| {
        host.tree() == "A B"
            && host
                .session
                .peers()
                .any(|peer| peer.person.name == "guest" && peer.presence == presence)
    });

    let (heard, packets) = std::sync::mpsc::channel();
    guest
        .session
        .voice()
        .listen(move |speaker, packet| _ = heard.send((speaker, packet.to_vec())));
    host.session.voice().speak(b"hello");
    assert_eq!(
        packets.recv_timeout(Duration::from_secs(60)).unwrap(),
        (host.session.me().id, b"hello".into())
    );
}
