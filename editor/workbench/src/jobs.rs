//! Long work, on other threads.
//!
//! A job works on a snapshot and returns a closure, which the editor's thread then runs to put the
//! result in place. Reads give their results in the order that they were started, and so do writes.
//! Any other job gives its result as soon as it has one. A job that panics is reported.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use maquette_scene::Progress;

/// Asks the editor's thread to look for results. It is called on a worker's thread.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// A job's result: a closure that applies it to a `W`, which is the workbench.
pub type Outcome<W> = Box<dyn FnOnce(&mut W) + Send>;

/// Applies a job's result, and does whatever its [adopter](Jobs::adopt_since) wants around that.
pub type Adopter<W> = fn(&mut W, Outcome<W>);

/// What a job does on its own thread.
type Work<W> = Box<dyn FnOnce(&Progress) -> Outcome<W> + Send>;

/// The work that is under way.
pub struct Jobs<W> {
    /// The jobs whose results have not been taken, oldest first.
    running: Vec<Job<W>>,
    started: u64,
    /// A channel that closes when the newest write ends. The next write waits on it, so that writes
    /// stay in order.
    last_write: Option<mpsc::Receiver<()>>,
    wake: Wake,
    report_panic: fn(&mut W, String),
    interim: (mpsc::Sender<Outcome<W>>, mpsc::Receiver<Outcome<W>>),
}

/// Names a job, so that whoever started it can ask whether it is [running](Jobs::is_running).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JobId(u64);

pub struct Job<W> {
    /// The text for the status bar. It is empty for a job that is not shown.
    pub title: String,
    pub progress: Progress,
    pub started: Duration,
    id: JobId,
    kind: JobKind,
    outcome: mpsc::Receiver<Outcome<W>>,
    adopter: Option<Adopter<W>>,
}

/// The queue that a job is in. Where several results are ready, those of earlier kinds are taken
/// first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum JobKind {
    Write,
    Read,
    Background,
    Aside,
}

impl<W> Job<W> {
    pub fn can_cancel(&self) -> bool {
        matches!(self.kind, JobKind::Read | JobKind::Aside)
    }

    fn adopted(self, outcome: Outcome<W>) -> Outcome<W>
    where
        W: 'static,
    {
        match self.adopter {
            Some(adopter) => Box::new(move |bench| adopter(bench, outcome)),
            None => outcome,
        }
    }
}

impl<W: 'static> Jobs<W> {
    /// Makes an empty list of jobs. When a job panics, `report_panic` is given a message for the
    /// user.
    pub fn new(wake: Wake, report_panic: fn(&mut W, String)) -> Self {
        Self {
            running: Vec::new(),
            started: 0,
            last_write: None,
            interim: mpsc::channel(),
            wake,
            report_panic,
        }
    }

    /// Starts work that changes nothing on disk, and so can be dropped at any moment.
    pub fn read(
        &mut self,
        title: String,
        now: Duration,
        work: impl FnOnce(&Progress) -> Outcome<W> + Send + 'static,
    ) -> JobId {
        self.spawn(JobKind::Read, title, now, Box::new(work))
    }

    /// Starts work that the user has not asked for, and that the status bar does not show.
    pub fn background(
        &mut self,
        work: impl FnOnce(&Progress) -> Outcome<W> + Send + 'static,
    ) -> JobId {
        self.spawn(
            JobKind::Background,
            String::new(),
            Duration::ZERO,
            Box::new(work),
        )
    }

    /// Starts work that may take so long that nothing else should wait behind it.
    pub fn aside(
        &mut self,
        title: String,
        now: Duration,
        work: impl FnOnce(&Progress) -> Outcome<W> + Send + 'static,
    ) -> JobId {
        self.spawn(JobKind::Aside, title, now, Box::new(work))
    }

    /// Starts work that runs to its end, after all earlier writes.
    pub fn write(
        &mut self,
        title: String,
        now: Duration,
        work: impl FnOnce() -> Outcome<W> + Send + 'static,
    ) -> JobId {
        let (running, ended) = mpsc::channel();
        let previous = self.last_write.replace(ended);
        let in_turn = move |_: &Progress| {
            let _running = running;
            previous.iter().for_each(|previous| _ = previous.recv());
            work()
        };
        self.spawn(JobKind::Write, title, now, Box::new(in_turn))
    }

    /// A function by which a job can hand back results before its last. They may arrive after that
    /// one, or after the job was cancelled.
    pub fn interim_sender(&self) -> impl Fn(Outcome<W>) + Send + Sync + use<W> {
        let (sender, wake) = (self.interim.0.clone(), self.wake.clone());
        move |outcome| {
            _ = sender.send(outcome);
            wake();
        }
    }

    /// The function that wakes the editor's thread, for work that outlasts any job.
    pub fn wake(&self) -> Wake {
        self.wake.clone()
    }

    /// The id of the latest job to have been started.
    pub fn latest(&self) -> JobId {
        JobId(self.started)
    }

    /// Has a function apply the results of the jobs that were started after one. Whoever ran a command
    /// can thus follow all the work that comes of it.
    pub fn adopt_since(&mut self, latest: JobId, adopter: Adopter<W>) {
        for job in self.running.iter_mut().filter(|job| job.id.0 > latest.0) {
            job.adopter = Some(adopter);
        }
    }

    pub fn has_adopted(&self) -> bool {
        self.running.iter().any(|job| job.adopter.is_some())
    }

    /// The job to show in the status bar.
    pub fn foremost(&self) -> Option<&Job<W>> {
        let titled = self.running.iter().filter(|job| !job.title.is_empty());
        titled.min_by_key(|job| (job.kind != JobKind::Read, job.kind))
    }

    /// Whether a job has yet to give its result, panic or be cancelled.
    pub fn is_running(&self, id: Option<JobId>) -> bool {
        self.find(id).is_some()
    }

    /// A job that is [running](Self::is_running).
    pub fn find(&self, id: Option<JobId>) -> Option<&Job<W>> {
        self.running.iter().find(|job| Some(job.id) == id)
    }

    pub fn is_writing(&self) -> bool {
        self.running.iter().any(|job| job.kind == JobKind::Write)
    }

    pub fn await_writes(&self) {
        self.last_write
            .iter()
            .for_each(|running| _ = running.recv());
    }

    /// Stops a job that can be cancelled, and drops its result.
    pub fn cancel(&mut self, id: JobId) {
        let cancelled = self
            .running
            .extract_if(.., |job| job.id == id && job.can_cancel());
        cancelled.for_each(|job| job.progress.cancel());
    }

    pub fn cancel_foremost(&mut self) {
        let jobs = self.running.iter().enumerate();
        let offered = jobs.filter(|(_, job)| job.can_cancel() && !job.title.is_empty());
        if let Some((index, _)) = offered.min_by_key(|(_, job)| job.kind) {
            self.running.remove(index).progress.cancel();
        }
    }

    /// The next result, if one is ready.
    pub fn poll(&mut self) -> Option<Outcome<W>> {
        if let Ok(outcome) = self.interim.1.try_recv() {
            return Some(outcome);
        }
        let kinds = [
            JobKind::Write,
            JobKind::Read,
            JobKind::Background,
            JobKind::Aside,
        ];
        let (index, outcome) = kinds.into_iter().find_map(|kind| {
            let most_asked = if kind <= JobKind::Read { 1 } else { usize::MAX };
            let jobs = self.running.iter().enumerate();
            let mut asked = jobs.filter(|(_, job)| job.kind == kind).take(most_asked);
            asked.find_map(|(index, job)| Some((index, job.outcome.try_recv().ok()?)))
        })?;
        Some(self.running.remove(index).adopted(outcome))
    }

    /// Waits for the next result, or returns `None` once there are no jobs.
    pub fn wait(&mut self) -> Option<Outcome<W>> {
        let index = (0..self.running.len()).min_by_key(|&index| self.running[index].kind)?;
        let job = self.running.remove(index);
        let outcome = job.outcome.recv().ok()?;
        Some(job.adopted(outcome))
    }

    fn spawn(&mut self, kind: JobKind, title: String, started: Duration, work: Work<W>) -> JobId {
        let (sender, outcome) = mpsc::channel();
        let progress = Progress::default();
        let (wake, shared, failed) = (self.wake.clone(), progress.clone(), title.clone());
        let report_panic = self.report_panic;
        thread::spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&shared))).unwrap_or_else(|_| {
                let what = if failed.is_empty() {
                    "Work in the background"
                } else {
                    &failed
                };
                let message = format!("{what} stopped because of a fault in Maquette.");
                Box::new(move |bench| report_panic(bench, message))
            });
            // Nobody is listening if the job was cancelled.
            _ = sender.send(outcome);
            wake();
        });
        self.started += 1;
        let id = JobId(self.started);
        self.running.push(Job {
            title,
            progress,
            started,
            id,
            kind,
            outcome,
            adopter: None,
        });
        id
    }
}

impl<W> Drop for Jobs<W> {
    /// A save that has begun must reach the disk before the program ends.
    fn drop(&mut self) {
        self.last_write
            .iter()
            .for_each(|running| _ = running.recv());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn jobs() -> (Jobs<()>, mpsc::Receiver<()>) {
        let (wake, woken) = mpsc::channel();
        (
            Jobs::new(Arc::new(move || _ = wake.send(())), |_, _| {}),
            woken,
        )
    }

    #[test]
    fn a_job_that_panics_gives_a_result_and_is_no_longer_running() {
        let (mut jobs, _woken) = jobs();
        let job = Some(jobs.background(|_| panic!("a fault, on purpose")));
        assert!(jobs.is_running(job));
        assert!(jobs.wait().is_some());
        assert!(!jobs.is_running(job));
    }

    #[test]
    fn a_quick_job_does_not_wait_behind_a_slow_one() {
        let (mut jobs, woken) = jobs();
        let (_release, released) = mpsc::channel::<()>();
        let slow = jobs.background(move |_| {
            _ = released.recv();
            Box::new(|_| {})
        });
        let quick = jobs.background(|_| Box::new(|_| {}));
        woken.recv().unwrap();
        assert!(jobs.poll().is_some());
        assert!(jobs.is_running(Some(slow)) && !jobs.is_running(Some(quick)));
    }
}
