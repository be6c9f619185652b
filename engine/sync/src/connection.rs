//! The channels between a session and the thread that does its networking.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use tokio::{
    runtime::Runtime,
    sync::{mpsc as queue, oneshot, watch},
    time::{Instant, sleep_until},
};

use crate::{
    PersonId, Presence, SyncError,
    protocol::{ToGuest, ToHost},
};

/// Presence is sent no more often than this.
const PRESENCE_INTERVAL: Duration = Duration::from_millis(25);

/// Asks the editor's thread to poll its session. It is called on the network's thread.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

type Listener = Box<dyn FnMut(PersonId, &[u8]) + Send>;

/// Sends and receives packets of speech, from any thread. They may be lost, or come out of order.
#[derive(Clone)]
pub struct Voice {
    spoken: queue::Sender<Vec<u8>>,
    listener: Arc<Mutex<Option<Listener>>>,
}

pub enum Event {
    Message(Arc<ToGuest>),
    /// The share of the files that have been fetched.
    Fetching(f32),
    /// The connection is gone, and is being made again.
    Dropped,
    Ended(SyncError),
}

/// The session's end of the channels.
pub struct Connection {
    pub presence: watch::Sender<Presence>,
    pub voice: Voice,
    /// Each message has the number of welcomes that came before it.
    outgoing: queue::UnboundedSender<(u32, ToHost)>,
    events: mpsc::Receiver<Event>,
    welcomes: u32,
    is_woken: Arc<AtomicBool>,
}

/// The network's end, for what the session sends.
pub struct Outgoing {
    messages: queue::UnboundedReceiver<(u32, ToHost)>,
    presence: watch::Receiver<Presence>,
    presence_due: Instant,
    welcomes: u32,
}

/// The network's end, for what the session receives.
#[derive(Clone)]
pub struct Incoming {
    events: mpsc::Sender<Event>,
    listener: Arc<Mutex<Option<Listener>>>,
    wake: Wake,
    is_woken: Arc<AtomicBool>,
}

pub struct NetworkEnds {
    pub outgoing: Outgoing,
    pub incoming: Incoming,
    pub spoken: queue::Receiver<Vec<u8>>,
}

/// Runs until it is dropped.
pub struct NetworkThread {
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Connection {
    pub fn new(wake: Wake) -> (Self, NetworkEnds) {
        let ((outgoing, messages), (deliver, events)) =
            (queue::unbounded_channel(), mpsc::channel());
        let ((presence, watched), (speak, spoken)) =
            (watch::channel(Presence::default()), queue::channel(16));
        let (voice, is_woken) = (
            Voice {
                spoken: speak,
                listener: Arc::default(),
            },
            Arc::<AtomicBool>::default(),
        );
        let ends = NetworkEnds {
            outgoing: Outgoing {
                messages,
                presence: watched,
                presence_due: Instant::now(),
                welcomes: 0,
            },
            incoming: Incoming {
                events: deliver,
                listener: voice.listener.clone(),
                wake,
                is_woken: is_woken.clone(),
            },
            spoken,
        };
        (
            Self {
                presence,
                voice,
                outgoing,
                events,
                welcomes: 0,
                is_woken,
            },
            ends,
        )
    }

    /// Sends a message, unless the connection that it is meant for has been lost.
    pub fn send(&self, message: ToHost) {
        _ = self.outgoing.send((self.welcomes, message));
    }

    /// The next event, if one comes within some time.
    pub fn next_event(&mut self, within: Duration) -> Option<Event> {
        self.is_woken.store(false, Ordering::SeqCst);
        let event = self.events.recv_timeout(within).ok()?;
        self.welcomes += u32::from(
            matches!(&event, Event::Message(message) if matches!(**message, ToGuest::Welcome { .. })),
        );
        Some(event)
    }
}

impl Outgoing {
    /// Notes that a new connection has begun. What was meant for the last is dropped from now on.
    pub fn welcomed(&mut self) {
        self.welcomes += 1;
        self.presence.mark_changed();
    }

    /// The next message to send. It never comes once the session has been dropped.
    pub async fn next(&mut self) -> ToHost {
        loop {
            tokio::select! {
                biased;
                Some((welcomes, message)) = self.messages.recv() => if welcomes == self.welcomes {
                    return message;
                },
                Ok(()) = async {
                    sleep_until(self.presence_due).await;
                    self.presence.changed().await
                } => {
                    self.presence_due = Instant::now() + PRESENCE_INTERVAL;
                    return ToHost::Presence(self.presence.borrow_and_update().clone());
                }
                else => std::future::pending().await,
            }
        }
    }
}

impl Incoming {
    pub fn deliver(&self, event: Event) {
        _ = self.events.send(event);
        if !self.is_woken.swap(true, Ordering::SeqCst) {
            (self.wake)();
        }
    }

    pub fn hear(&self, speaker: PersonId, packet: &[u8]) {
        if let Some(listener) = &mut *self.listener.lock().unwrap_or_else(PoisonError::into_inner) {
            listener(speaker, packet);
        }
    }
}

impl Voice {
    /// Sends a packet to all who are in the voice chat.
    pub fn speak(&self, packet: &[u8]) {
        _ = self.spoken.try_send(packet.to_vec());
    }

    /// Has a function called with each packet that another sends, in place of any earlier function.
    pub fn listen(&self, listener: impl FnMut(PersonId, &[u8]) + Send + 'static) {
        *self.listener.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(listener));
    }
}

impl NetworkThread {
    /// Runs `work` until the thread is dropped, and then gives `farewell` a moment to reach the others.
    pub fn spawn(
        runtime: Runtime,
        work: impl Future + Send + 'static,
        farewell: impl Future + Send + 'static,
    ) -> Self {
        let (stop, stopped) = oneshot::channel();
        let thread = thread::spawn(move || {
            runtime.block_on(async {
                let mut work = std::pin::pin!(async {
                    work.await;
                    std::future::pending::<()>().await;
                });
                tokio::select! { _ = &mut work => {}, _ = stopped => {} }
                tokio::select! { _ = work => {}, _ = tokio::time::timeout(Duration::from_millis(400), farewell) => {} }
            });
            runtime.shutdown_background();
        });
        Self {
            stop: Some(stop),
            thread: Some(thread),
        }
    }
}

impl Drop for NetworkThread {
    fn drop(&mut self) {
        self.stop.take();
        _ = self.thread.take().map(JoinHandle::join);
    }
}

pub fn new_runtime() -> Result<Runtime, SyncError> {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(SyncError::lost)
}
