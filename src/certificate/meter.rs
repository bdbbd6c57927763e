//! Lets the caller of a check hold it to limits.

use super::Fault;

pub struct Meter<'a> {
    may_go_on: &'a mut dyn FnMut(usize) -> bool,
    /// About how many bytes the check holds.
    pub(super) held: usize,
}

impl<'a> Meter<'a> {
    /// `may_go_on` is asked after each small piece of work, and is told the bytes that are held.
    pub fn new(may_go_on: &'a mut dyn FnMut(usize) -> bool) -> Self {
        Self { may_go_on, held: 0 }
    }

    /// Counts a piece of work, after which so many more `bytes` are held.
    pub(super) fn tick(&mut self, bytes: usize) -> Result<(), Fault> {
        self.held += bytes;
        if (self.may_go_on)(self.held) { Ok(()) } else { Err(Fault::Stopped) }
    }
}
