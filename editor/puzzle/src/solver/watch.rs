//! Holds a search to its memory limit, and lets the caller follow and cancel it.

use std::ops::ControlFlow;

use super::{Limits, Progress, Reason};

/// Work between reports, in units of roughly one square or one body looked at.
const WORK_PER_REPORT: usize = 1 << 19;

pub(super) struct Watch<'a> {
    pub states: u64,
    pub depth: u32,
    limits: Limits,
    used_bytes: usize,
    work: usize,
    report: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
}

impl<'a> Watch<'a> {
    pub fn new(limits: Limits, report: &'a mut dyn FnMut(Progress) -> ControlFlow<()>) -> Self {
        // Starting with a report due lets even the shortest search be cancelled.
        Self {
            states: 0,
            depth: 0,
            limits,
            used_bytes: 0,
            work: WORK_PER_REPORT,
            report,
        }
    }

    /// Accounts for memory that is about to be allocated.
    pub fn claim(&mut self, bytes: usize) -> Result<(), Reason> {
        if bytes > self.limits.memory_bytes - self.used_bytes {
            return Err(Reason::MemoryLimit);
        }
        self.used_bytes += bytes;
        Ok(())
    }

    pub fn release(&mut self, bytes: usize) {
        self.used_bytes -= bytes;
    }

    /// Counts work done, and reports when enough has built up.
    #[inline]
    pub fn tick(&mut self, work: usize) -> Result<(), Reason> {
        self.work += work;
        if self.work >= WORK_PER_REPORT {
            self.work = 0;
            let progress = self.progress();
            if (self.report)(progress).is_break() {
                return Err(Reason::Cancelled);
            }
        }
        Ok(())
    }

    pub fn progress(&self) -> Progress {
        Progress {
            states: self.states,
            depth: self.depth,
            memory_share: self.used_bytes as f32 / self.limits.memory_bytes.max(1) as f32,
        }
    }
}
