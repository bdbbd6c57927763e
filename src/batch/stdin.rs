//! Standard input, with a copy kept so that reports can show its boards.

use std::{
    fs::File,
    io::{self, Read, Write},
    sync::{Arc, Mutex},
};

use super::lock;
use crate::Cancel;

pub(super) struct CopiedStdin {
    pub copy: File,
    /// Gets the error of a copy that failed, which cancels the run.
    pub failure: Arc<Mutex<Option<io::Error>>>,
    pub cancel: Cancel,
}

impl Read for CopiedStdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = io::stdin().read(buffer)?;
        if let Err(error) = self.copy.write_all(&buffer[..length]) {
            *lock(&self.failure) = Some(error);
            self.cancel.cancel();
        }
        Ok(length)
    }
}
