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
        if bytes > self.free_bytes() {
            return Err(Reason::MemoryLimit);
        }
        self.used_bytes += bytes;
        Ok(())
    }

    pub fn release(&mut self, bytes: usize) {
        self.used_bytes -= bytes;
    }

    pub fn free_bytes(&self) -> usize {
        self.limits.memory_bytes - self.used_bytes
    }

    /// Pushes onto a list whose whole capacity is accounted for.
    #[inline]
    pub fn push<T>(&mut self, list: &mut Vec<T>, item: T) -> Result<(), Reason> {
        if list.len() == list.capacity() {
            let (old, extra) = (list.capacity(), (list.capacity() / 2).max(16));
            // The old and the new allocation may both exist while the list is copied.
            self.claim((old + extra) * size_of::<T>())?;
            list.reserve_exact(extra);
            self.release(old * size_of::<T>());
        }
        list.push(item);
        Ok(())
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
