//! `maquette serve`, which hosts a live session with no window, and `maquette relay`.

use std::{
    net::SocketAddr,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use clap::Args;
use maquette_feature_together::{participant, shared_folder};
use maquette_feature_versions::{CoAuthors, VersionStore};
use maquette_scene::{ChangeSet, Document, FileError, Merger, Progress, Sides, sample_name, save};
use maquette_sync::{Person, Reach, Relay, Role, Session, Status};
use maquette_workbench::{
    formats::{Embeds, Formats, is_native},
    tab_file::{Age, Stamp},
};

use crate::{
    outcome::{Outcome, print, say},
    output::OutputOptions,
    window::user_folders,
};

/// The file is saved once nobody has edited for the first of these, or has gone unsaved for the second.
const SAVE_DELAYS: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(20)];
/// While people stay, a version is kept no more often than this.
const VERSION_INTERVAL: Duration = Duration::from_secs(300);

#[derive(Args)]
pub struct ServeOptions {
    /// A .level, .prop or .character, which is kept saved
    file: PathBuf,
    /// Such as 0.0.0.0:7447, for guests on other computers
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:0")]
    listen: SocketAddr,
    /// Be reached through this relay, and not directly
    #[arg(long, value_name = "NAME:PORT", conflicts_with = "listen")]
    relay: Option<String>,
    /// Make new invitations, so that those of earlier runs stop working
    #[arg(long)]
    revoke: bool,
}

struct Server<'a> {
    formats: &'a Formats,
    file: &'a Path,
    session: Session,
    document: Document,
    /// The document as its file has it, and the age of the file at that time.
    saved: (Document, Option<Age>),
    /// When the first and the last edit came that the file lacks.
    unsaved: Option<[Instant; 2]>,
    people: Vec<Person>,
    versions: VersionStore,
    /// Who has edited since the last version was kept, and when that was.
    unversioned: (CoAuthors, Instant),
}

pub fn run(formats: &Formats, options: &ServeOptions, output: OutputOptions) -> Outcome {
    let file = &*options.file;
    if !is_native(file) || sample_name(file).is_some() {
        let cause = "a server saves its document, so that must be a .level, .prop or .character file: make one with `maquette convert`";
        return Err(FileError::new(file, cause).into());
    }
    let (age, progress) = (Stamp::age_of(file), Progress::default());
    let document = formats.reader().load(file, &progress)?;
    output.check(formats, &document, file, Embeds::RENDER)?;
    let (_, data) =
        user_folders().ok_or("there is no folder for the session's journal: set MAQUETTE_DATA")?;
    let reach = options
        .relay
        .clone()
        .map_or(Reach::Listen(options.listen), Reach::Relay);
    let me = participant(
        formats,
        None,
        shared_folder(&std::path::absolute(file)?),
        Arc::new(|| {}),
    );
    let (session, changes) = Session::host(
        &document,
        &Session::journal_for(&data, file),
        &reach,
        me,
        &progress,
    )?;
    let host = session.as_host().expect("it has just been hosted");
    if options.revoke {
        [Role::Editor, Role::Viewer]
            .into_iter()
            .try_for_each(|role| host.revoke(role))?;
    }
    let invitations = [Role::Editor, Role::Viewer].map(|role| host.invitation(role));

    let versions = VersionStore::of(&data, file);
    versions.add(&document, "As opened", None, SystemTime::now())?;
    let mut server = Server {
        saved: (document.clone(), age),
        unsaved: None,
        people: Vec::new(),
        unversioned: (CoAuthors::default(), Instant::now()),
        formats,
        file,
        session,
        document,
        versions,
    };
    server.apply(&changes)?;
    server.save()?;
    print(&invitations[0]);
    print(format!("For viewing only: {}", invitations[1]));
    if options.relay.is_none() && options.listen.ip().is_loopback() {
        say!("note: only this computer can join; for others, pass --listen 0.0.0.0:PORT");
    }
    loop {
        server.serve_a_moment()?;
    }
}

pub fn relay(address: SocketAddr) -> Outcome {
    let relay = Relay::bind(address)?;
    print(relay.address()?);
    relay.run()
}

impl Server<'_> {
    fn serve_a_moment(&mut self) -> Outcome<()> {
        let had = self.people.clone();
        if self.session.poll(Duration::from_millis(200)) {
            self.follow_people();
        }
        if let Status::Ended(error) = self.session.status() {
            return Err(error.clone().into());
        }
        self.follow_file();
        if self.session.wants_exchange() {
            let changes = self.session.exchange(&self.document).changes;
            self.apply(&changes)?;
            let editors = had
                .iter()
                .chain(&self.people)
                .filter(|person| person.role == Role::Editor && !changes.is_empty());
            self.unversioned.0.add(editors.map(|person| &person.name));
        }
        let is_due = self.unsaved.is_some_and(|[first, last]| {
            last.elapsed() > SAVE_DELAYS[0] || first.elapsed() > SAVE_DELAYS[1]
        });
        if (is_due || self.session.is_save_wanted())
            && let Err(error) = self.save()
        {
            say!(
                "warning: {error}; the edits are safe in the session's journal, and saving will be tried again"
            );
            self.unsaved = Some([Instant::now(), Instant::now() + SAVE_DELAYS[1]]);
        }
        self.session.confirm_saved();
        self.keep_version();
        Ok(())
    }

    fn apply(&mut self, changes: &ChangeSet) -> Outcome<()> {
        if !changes.is_empty() {
            self.document.alter(|tx| tx.apply(changes))?;
            self.unsaved = Some([
                self.unsaved.map_or_else(Instant::now, |[first, _]| first),
                Instant::now(),
            ]);
        }
        Ok(())
    }

    fn save(&mut self) -> Result<(), FileError> {
        if Stamp::age_of(self.file).is_some_and(|age| Some(age) != self.saved.1) {
            return Err(FileError::new(
                self.file,
                "another program has changed it into something that cannot be read",
            ));
        }
        if self.unsaved.is_some() {
            save(&self.document, self.file)?;
            (self.saved, self.unsaved) = ((self.document.clone(), Stamp::age_of(self.file)), None);
            self.session.note_saved(self.document.clone())()?;
        }
        Ok(())
    }

    /// Merges in what another program has written to the file, as a `git pull` does.
    fn follow_file(&mut self) {
        let age = Stamp::age_of(self.file);
        if age != self.saved.1
            && let Ok(fresh) = self.formats.reader().load(self.file, &Progress::default())
        {
            let mut merger = Merger::new(self.formats.registry.all());
            let merged = merger.documents(Sides {
                base: &self.saved.0,
                ours: &self.document,
                theirs: &fresh,
            });
            merger.conflicts.iter().for_each(|conflict| {
                say!(
                    "warning: {}: {conflict}; the session's is kept",
                    self.file.display()
                )
            });
            self.session.note_edits(
                ChangeSet::between(&self.document, &merged)
                    .nodes
                    .into_keys(),
            );
            (self.document, self.saved, self.unsaved) =
                (merged, (fresh, age), Some([Instant::now(); 2]));
        }
    }

    fn follow_people(&mut self) {
        let people = Vec::from_iter(self.session.peers().map(|peer| peer.person.clone()));
        for (these, those, verb) in [
            (&self.people, &people, "left"),
            (&people, &self.people, "joined"),
        ] {
            these
                .iter()
                .filter(|person| !those.contains(person))
                .for_each(|person| say!("{} has {verb}", person.name));
        }
        self.people = people;
    }

    fn keep_version(&mut self) {
        let (CoAuthors(authors), since) = &self.unversioned;
        if !authors.is_empty()
            && self.unsaved.is_none()
            && (self.people.is_empty() || since.elapsed() > VERSION_INTERVAL)
        {
            if let Err(error) =
                self.versions
                    .add(&self.document, &authors.join(", "), None, SystemTime::now())
            {
                say!("warning: {error}");
            }
            self.unversioned = (CoAuthors::default(), Instant::now());
        }
    }
}
