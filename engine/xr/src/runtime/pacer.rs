//! Waiting for the headset's next frame on a thread of its own, so that the window is never held up.

use std::{
    sync::mpsc::{self, RecvTimeoutError},
    thread::{self, JoinHandle},
    time::Duration,
};

use openxr as xr;

use crate::Wake;

/// OpenXR's events must be asked for, so the editor is woken this often while there are no frames.
const IDLE_TICK: Duration = Duration::from_millis(100);

pub struct Pacer {
    /// Dropping the sender ends the thread.
    worker: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
    frames: mpsc::Receiver<xr::Result<xr::FrameState>>,
    has_asked: bool,
}

impl Pacer {
    pub fn start(mut waiter: xr::FrameWaiter, wake: Wake) -> Self {
        let (asker, requests) = mpsc::channel();
        let (sender, frames) = mpsc::channel();
        let thread = thread::spawn(move || {
            loop {
                match requests.recv_timeout(IDLE_TICK) {
                    Ok(()) => _ = sender.send(waiter.wait()),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                wake();
            }
        });
        Self {
            worker: Some((asker, thread)),
            frames,
            has_asked: false,
        }
    }

    /// Starts waiting for the next frame.
    pub fn ask(&mut self) {
        self.has_asked = self
            .worker
            .as_ref()
            .is_some_and(|(asker, _)| asker.send(()).is_ok());
    }

    /// The frame that was asked for, if its time has come.
    pub fn take(&mut self) -> Option<xr::Result<xr::FrameState>> {
        self.frames
            .try_recv()
            .ok()
            .inspect(|_| self.has_asked = false)
    }

    /// Waits for any frame that was asked for, and forgets it. A session must not end under a wait.
    pub fn settle(&mut self) {
        if std::mem::take(&mut self.has_asked) {
            _ = self.frames.recv();
        }
    }
}

impl Drop for Pacer {
    /// The thread holds the session, which must end before its device does.
    fn drop(&mut self) {
        if let Some((asker, thread)) = self.worker.take() {
            drop(asker);
            _ = thread.join();
        }
    }
}
