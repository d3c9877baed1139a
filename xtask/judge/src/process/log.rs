//! What is kept of a stream that may be endless: its start in a file, and its end in memory.

use std::ffi::OsString;
use std::io::{self, Write};

use fs_err::File;

use super::MB;

pub const MOST_LOGGED: u64 = 8 * MB;
const END_KEPT: usize = 32 << 10;

pub struct Log {
    /// The file is made only when there is something to write.
    path: Option<OsString>,
    file: Option<File>,
    length: u64,
    end: Vec<u8>,
}

impl Log {
    pub fn new(path: Option<OsString>) -> Self {
        Self { path, file: None, length: 0, end: Vec::new() }
    }

    pub fn end(&self) -> String {
        String::from_utf8_lossy(&self.end).into()
    }
}

impl Write for Log {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        if let Some(path) = self.path.take_if(|_| !piece.is_empty()) {
            self.file = Some(File::create(path)?);
        }
        let room = MOST_LOGGED.saturating_sub(self.length) as usize;
        self.length += piece.len() as u64;
        if let Some(file) = &mut self.file {
            file.write_all(&piece[..piece.len().min(room)])?;
        }
        if let Some(mut file) = self.file.take_if(|_| piece.len() > room) {
            writeln!(file, "\n… and the rest is left out, after {} MB", MOST_LOGGED / MB)?;
        }
        self.end.extend_from_slice(piece);
        self.end.drain(..self.end.len().saturating_sub(END_KEPT));
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
