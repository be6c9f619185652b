//! Long work, on other threads.
//!
//! A job works on a snapshot and returns a closure, which the editor's thread then runs to put the
//! result in place. Results arrive in the order that their jobs were started.

use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use maquette_scene::Progress;

use crate::workbench::Workbench;

pub type Wake = Arc<dyn Fn() + Send + Sync>;
pub type Outcome = Box<dyn FnOnce(&mut Workbench) + Send>;

pub struct Jobs {
    reads: VecDeque<Job>,
    writes: VecDeque<Job>,
    /// Reads and writes wait behind neither of these.
    background: VecDeque<Job>,
    asides: VecDeque<Job>,
    /// Closes when the newest write ends. The next one waits on it, so that writes never overtake.
    last_write: Option<mpsc::Receiver<()>>,
    wake: Wake,
}

pub struct Job {
    /// Empty for work that the user need not hear of.
    pub title: String,
    pub progress: Progress,
    pub can_cancel: bool,
    pub started: Duration,
    outcome: mpsc::Receiver<Outcome>,
}

impl Jobs {
    pub fn new(wake: Wake) -> Self {
        Self {
            reads: VecDeque::new(),
            writes: VecDeque::new(),
            background: VecDeque::new(),
            asides: VecDeque::new(),
            last_write: None,
            wake,
        }
    }

    /// Starts work that changes nothing on disk, and so can be dropped at any moment.
    pub fn read(
        &mut self,
        title: String,
        now: Duration,
        work: impl FnOnce(&Progress) -> Outcome + Send + 'static,
    ) {
        let job = self.spawn(title, now, Box::new(work));
        self.reads.push_back(Job {
            can_cancel: true,
            ..job
        });
    }

    /// Starts work that the user has not asked for, and need not hear of.
    pub fn background(&mut self, work: impl FnOnce(&Progress) -> Outcome + Send + 'static) {
        let job = self.spawn(String::new(), Duration::ZERO, Box::new(work));
        self.background.push_back(job);
    }

    /// Starts work that may take so long that nothing else should wait behind it.
    pub fn aside(
        &mut self,
        title: String,
        now: Duration,
        work: impl FnOnce(&Progress) -> Outcome + Send + 'static,
    ) {
        let job = self.spawn(title, now, Box::new(work));
        self.asides.push_back(Job {
            can_cancel: true,
            ..job
        });
    }

    /// Starts work that runs to its end, after all earlier writes.
    pub fn write(
        &mut self,
        title: String,
        now: Duration,
        work: impl FnOnce() -> Outcome + Send + 'static,
    ) {
        let (running, ended) = mpsc::channel();
        let previous = self.last_write.replace(ended);
        let job = self.spawn(
            title,
            now,
            Box::new(move |_| {
                let _running = running;
                previous.iter().for_each(|previous| _ = previous.recv());
                work()
            }),
        );
        self.writes.push_back(job);
    }

    /// The job to show in the status bar.
    pub fn foremost(&self) -> Option<&Job> {
        self.reads
            .iter()
            .chain(&self.writes)
            .chain(&self.asides)
            .find(|job| !job.title.is_empty())
    }

    pub fn has(&self, title: &str) -> bool {
        self.asides.iter().any(|job| job.title == title)
    }

    pub fn is_writing(&self) -> bool {
        !self.writes.is_empty()
    }

    pub fn await_writes(&self) {
        self.last_write
            .iter()
            .for_each(|running| _ = running.recv());
    }

    pub fn cancel_foremost(&mut self) {
        let index = self.reads.iter().position(|job| !job.title.is_empty());
        if let Some(job) =
            index.map_or_else(|| self.asides.pop_front(), |index| self.reads.remove(index))
        {
            job.progress.cancel();
        }
    }

    /// The next result, if one is ready.
    pub fn poll(&mut self) -> Option<Outcome> {
        [
            &mut self.writes,
            &mut self.reads,
            &mut self.background,
            &mut self.asides,
        ]
        .into_iter()
        .find_map(|jobs| {
            let outcome = jobs.front()?.outcome.try_recv().ok()?;
            jobs.pop_front();
            Some(outcome)
        })
    }

    /// The next result, however long it takes. `None` once there are no jobs.
    pub fn wait(&mut self) -> Option<Outcome> {
        self.writes
            .pop_front()
            .or_else(|| self.reads.pop_front())
            .or_else(|| self.background.pop_front())
            .or_else(|| self.asides.pop_front())?
            .outcome
            .recv()
            .ok()
    }

    fn spawn(
        &self,
        title: String,
        started: Duration,
        work: Box<dyn FnOnce(&Progress) -> Outcome + Send>,
    ) -> Job {
        let (sender, outcome) = mpsc::channel();
        let progress = Progress::default();
        let (wake, shared, failed) = (self.wake.clone(), progress.clone(), title.clone());
        thread::spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&shared))).unwrap_or_else(|_| {
                let message = format!("{failed} stopped because of a fault in Maquette.");
                Box::new(|bench| bench.alert("Something went wrong", message))
            });
            // Nobody is listening if the job was cancelled.
            _ = sender.send(outcome);
            wake();
        });
        Job {
            title,
            progress,
            can_cancel: false,
            started,
            outcome,
        }
    }
}

impl Drop for Jobs {
    /// A save that has begun must reach the disk before the program ends.
    fn drop(&mut self) {
        self.await_writes();
    }
}
