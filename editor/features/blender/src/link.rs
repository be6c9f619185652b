//! A tab's link to Blender: waiting for it, and keeping up with it.

use std::{
    collections::VecDeque,
    io, mem,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use maquette_scene::{Address, Changes, Document, Ids, Version, write_atomically};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    error::{CommandError, CommandResult},
    files::work::on_disk,
    hooks::{AppHook, TabHook, objection_to_edit},
    jobs::JobId,
    settings::Settings,
    tab::Tab,
    tab_file::TabId,
    units::counted,
};

use crate::{
    blend,
    connection::{Connection, Incoming, Outgoing},
    describe::TooMany,
    mirror::Mirror,
    post::{Memory, Post, name_of},
    protocol::{MOST_OBJECTS, VERSION, Welcome},
};

#[derive(Default)]
pub struct LinkState {
    pub link: Option<Link>,
    /// While there is a link: where the document may have changed since that last followed it.
    touched: Option<Changes>,
    /// It outlasts the link, so that saving later still writes it down.
    pub memory: Option<Memory>,
    /// The job that waits for a Blender that has been started.
    pub launch: Option<JobId>,
}

pub struct Link {
    pub post: Post,
    mirror: Mirror,

    exchange: Option<Exchange>,
    /// The objects that Blender should select and frame, until it has been told.
    focus: Option<Vec<Address>>,
    /// Lets a worker see whether Blender has come.
    pub is_connected: Arc<AtomicBool>,
    /// Whether Blender has yet to hear of a new post.
    is_renamed: bool,
    /// The version that Blender's latest change led to. The rest of its drag joins that step.
    latest_step: Option<Version>,
}

/// One connection. Each side sends its next change set only when its last has been seen.
struct Exchange {
    connection: Connection,
    sent: u64,
    acknowledged: u64,
    seen: u64,
    /// Blender's change sets wait for the end of a drag.
    waiting: VecDeque<Incoming>,
    /// Why it has broken. That waits behind those.
    failure: Option<io::Error>,
}

/// Why a connection has ended.
enum Break {
    Left,
    Fault(String),
}

type Notices = Vec<(Severity, String)>;

impl From<TooMany> for Break {
    fn from(_: TooMany) -> Self {
        Self::Fault(too_many())
    }
}

impl From<io::Error> for Break {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::InvalidData => {
                Self::Fault(format!("a message could not be used: {error}"))
            }
            _ => Self::Left,
        }
    }
}

/// Offers some nodes of the active tab to Blender, besides any that already are.
pub fn share(bench: &mut Workbench, tops: Vec<Address>, focus: Vec<Address>) -> CommandResult {
    let tab = bench.require_tab()?;
    if tab.state::<LinkState>().link.is_none() {
        let mut mirror = Mirror::new(tab.document());
        mirror
            .share(tops)
            .map_err(|_| CommandError::refused(too_many()))?;
        let post = Post::open(bench, tab, keep_up).map_err(|error| {
            CommandError::Refused(format!("cannot listen for Blender: {error}"))
        })?;
        let memory = tab
            .state::<LinkState>()
            .memory
            .clone()
            .or_else(|| Memory::read(bench, &post.document));
        let (id, is_new) = (tab.id, memory.is_none());
        let memory = Some(memory.unwrap_or_else(|| Memory::of_file(tab.file.origin.path())));
        let link = Link {
            post,
            mirror,
            exchange: None,
            focus: Some(focus),
            is_connected: Arc::default(),
            is_renamed: false,
            latest_step: None,
        };
        *bench.active_tab()?.state_mut() = LinkState {
            link: Some(link),
            touched: Some(Changes::default()),
            memory,
            launch: None,
        };
        if is_new {
            write_memory(bench, id);
        }
        return Ok(());
    }
    let result = with_link(bench.active_tab()?, |link, tab| {
        link.follow(tab)?;
        link.focus = Some(focus);
        link.mirror.share(tops)
    });
    result
        .transpose()
        .map(drop)
        .map_err(|_| CommandError::refused(too_many()))
}

fn too_many() -> String {
    format!(
        "a link to Blender holds at most {}: select a part of the level",
        counted(MOST_OBJECTS, "object")
    )
}

/// Lends out a tab's link together with the tab.
fn with_link<T>(tab: &mut Tab, work: impl FnOnce(&mut Link, &mut Tab) -> T) -> Option<T> {
    let mut link = tab.state_mut::<LinkState>().link.take()?;
    let result = work(&mut link, tab);
    tab.state_mut::<LinkState>().link = Some(link);
    Some(result)
}

impl LinkState {
    pub fn close(&mut self) {
        (self.link, self.touched) = (None, None);
    }
}

/// Writes down a tab's memory. What it has heard counts only while its file has that too.
fn write_memory(bench: &mut Workbench, id: TabId) -> Option<()> {
    let tab = bench.find(id)?;
    let (document, mut memory) = (
        name_of(tab.file.origin.path()?),
        tab.state::<LinkState>().memory.clone()?,
    );
    if tab.is_dirty()
        && let Some(saved) = Memory::read(bench, &document)
    {
        memory.heard = saved.heard;
    }
    let (file, text) = (
        Memory::file(bench, &document)?,
        serde_json::to_vec(&memory).ok()?,
    );
    on_disk(bench, move || write_atomically(&file, &text));
    Some(())
}

impl Link {
    fn follow(&mut self, tab: &mut Tab) -> Result<(), TooMany> {
        let touched = tab
            .state_mut::<LinkState>()
            .touched
            .replace(Changes::default());
        self.mirror
            .follow(tab.document(), &touched.unwrap_or_default())
    }

    /// Takes the first caller, and turns any others away.
    fn answer(&mut self, tab: &Tab) {
        for stream in Vec::from_iter(self.post.callers.try_iter())
            .into_iter()
            .take(self.exchange.is_none().into())
        {
            let heard = tab
                .state::<LinkState>()
                .memory
                .as_ref()
                .map_or(0.0, |memory| memory.heard);
            let welcome = Welcome {
                version: VERSION,
                title: tab.title(),
                heard,
            };
            let connection = Connection::start(
                stream,
                self.post.countersign.clone(),
                welcome,
                self.post.wake.clone(),
            );
            self.exchange = connection.ok().map(|connection| Exchange {
                connection,
                sent: 0,
                acknowledged: 0,
                seen: 0,
                waiting: VecDeque::new(),
                failure: None,
            });
            self.mirror.start_over();
        }
    }

    /// `ids` is `None` while the document must not be edited.
    fn exchange(
        &mut self,
        exchange: &mut Exchange,
        tab: &mut Tab,
        ids: Option<&mut Ids>,
        notices: &mut Notices,
    ) -> Result<(), Break> {
        while let Some(received) = exchange.connection.receive() {
            match received {
                Ok(mut incoming) => {
                    exchange.acknowledged = incoming.message.seen;
                    notices.extend(
                        incoming
                            .message
                            .notices
                            .drain(..)
                            .map(|notice| (Severity::Warning, notice)),
                    );
                    if let Some(memory) = &mut tab.state_mut::<LinkState>().memory
                        && incoming.message.file.is_absolute()
                    {
                        memory.blend.clone_from(&incoming.message.file);
                    }
                    let latest = exchange
                        .waiting
                        .back()
                        .map_or(exchange.seen, |it| it.message.number);
                    exchange
                        .waiting
                        .extend((incoming.message.number > latest).then_some(incoming));
                }
                // What a Blender sent before it went is still good.
                Err(error) => _ = exchange.failure.get_or_insert(error),
            }
        }
        let was_seen = exchange.seen;
        if let Some(ids) = ids {
            for incoming in mem::take(&mut exchange.waiting) {
                exchange.seen = incoming.message.number;
                self.apply(incoming, tab, ids, notices)?;
            }
            exchange.failure.take().map_or(Ok(()), Err)?;
        }

        // Blender speaks first, since it may have changes from a time apart.
        let mut out = Outgoing::default();
        if exchange.seen > 0 && exchange.acknowledged == exchange.sent {
            self.follow(tab)?;
            out = if exchange.sent == 0 {
                self.mirror.take_whole()
            } else {
                self.mirror.take_changes()
            };
            out.message.focus = self.focus.take();
        }
        let message = &mut out.message;
        let has_changes = message.is_whole
            || message.focus.is_some()
            || !message.objects.is_empty()
            || !message.materials.is_empty();
        if has_changes || exchange.seen != was_seen || mem::take(&mut self.is_renamed) {
            exchange.sent += u64::from(has_changes);
            (message.number, message.seen) = (exchange.sent, exchange.seen);
            (message.document, message.mesh_names) =
                (self.post.document.clone(), self.mirror.take_mesh_names());
            exchange.connection.send(out);
        }
        Ok(())
    }

    /// Makes a change set from Blender one undo step.
    fn apply(
        &mut self,
        incoming: Incoming,
        tab: &mut Tab,
        ids: &mut Ids,
        notices: &mut Notices,
    ) -> Result<(), TooMany> {
        let (time, continues) = (incoming.message.time, incoming.message.continues);
        self.follow(tab)?;
        let edit = self.mirror.receive(incoming)?;
        if !edit.objects.is_empty() || !edit.materials.is_empty() {
            let (before, targets) = (tab.history().version(), edit.targets(tab.document()));
            let failure = match objection_to_edit(tab, &edit, &targets) {
                Some(reason) => Some(reason.to_owned()),
                None => tab
                    .revise(ids, &edit, Some(&targets))
                    .err()
                    .map(|error| error.to_string()),
            };
            tab.commit();
            tab.add_to_run(before, continues && self.latest_step == Some(before));
            self.latest_step = Some(tab.history().version());
            let refusal = failure.or_else(|| edit.refusals.lock().ok()?.first().cloned());
            notices.extend(refusal.map(|refusal| {
                (
                    Severity::Warning,
                    format!("Taken back in Blender: {refusal}"),
                )
            }));
        }
        self.follow(tab)?;
        self.mirror.note(&edit);
        if let Some(memory) = &mut tab.state_mut::<LinkState>().memory {
            memory.heard = memory.heard.max(time);
        }
        Ok(())
    }
}

/// Exchanges what there is to exchange, for every tab that has a link.
fn keep_up(bench: &mut Workbench) {
    for index in 0..bench.tabs.len() {
        let state = bench.tabs[index].state::<LinkState>();
        let Some(blend) = state
            .link
            .as_ref()
            .and(state.memory.as_ref())
            .map(|memory| memory.blend.clone())
        else {
            continue;
        };
        let (is_busy, mut notices) = (bench.is_busy(), Notices::new());
        let (tab, ids) = (&mut bench.tabs[index], (!is_busy).then_some(&mut bench.ids));
        let result = with_link(tab, |link, tab| {
            link.answer(tab);
            let Some(mut exchange) = link.exchange.take() else {
                return Ok(());
            };
            let result = link.exchange(&mut exchange, tab, ids, &mut notices);
            let is_connected = result.is_ok() && exchange.seen > 0;
            match (
                link.is_connected.swap(is_connected, Ordering::Relaxed),
                is_connected,
            ) {
                (false, true) => notices.push((Severity::Info, "Blender is linked".to_owned())),
                (true, false) => notices.push((
                    Severity::Info,
                    "Blender has gone. It catches up when it is back".to_owned(),
                )),
                _ => {}
            }
            link.exchange = result.is_ok().then_some(exchange);
            result
        });

        let id = tab.id;
        if let Some(Err(Break::Fault(cause))) = result {
            tab.state_mut::<LinkState>().close();
            bench.alert("The link to Blender has stopped", cause);
            continue;
        }
        if tab
            .state::<LinkState>()
            .memory
            .as_ref()
            .is_some_and(|memory| memory.blend != blend)
        {
            write_memory(bench, id);
        }
        notices
            .into_iter()
            .for_each(|(severity, notice)| bench.toast(severity, notice));
    }
}

pub struct LinkHooks;

impl TabHook for LinkHooks {
    fn document_changing(&self, tab: &mut Tab, changes: &Changes) {
        if let Some(touched) = &mut tab.state_mut::<LinkState>().touched {
            touched.nodes.extend(&changes.nodes);
            touched.resources.extend(&changes.resources);
        }
    }
}

impl AppHook for LinkHooks {
    fn started(&self, bench: &mut Workbench) {
        blend::use_settings(&bench.formats, &bench.settings);
        if bench.kiosk.is_some() {
            blend::forbid(&bench.formats, "a kiosk starts no other programs");
        }
    }

    fn settings_changed(&self, bench: &mut Workbench, _: &Settings) {
        blend::use_settings(&bench.formats, &bench.settings);
    }

    fn handled(&self, bench: &mut Workbench) {
        keep_up(bench);
    }

    fn before_panels(&self, bench: &mut Workbench) {
        keep_up(bench);
    }

    fn saved(&self, bench: &mut Workbench, id: TabId, _: &Document) {
        write_memory(bench, id);
        let is_renamed = |tab: &&Tab| {
            let (link, path) = (
                tab.state::<LinkState>().link.as_ref(),
                tab.file.origin.path(),
            );
            link.zip(path)
                .is_some_and(|(link, path)| link.post.document != name_of(path))
        };
        match bench
            .find(id)
            .filter(is_renamed)
            .map(|tab| Post::open(bench, tab, keep_up))
        {
            Some(Ok(post)) => {
                _ = bench.find_mut(id).map(|tab| {
                    with_link(tab, |link, _| (link.post, link.is_renamed) = (post, true))
                })
            }
            Some(Err(error)) => bench.toast(
                Severity::Warning,
                format!("Cannot listen for Blender under the new name: {error}"),
            ),
            None => {}
        }
    }
}
