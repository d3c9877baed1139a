//! Writes down a dialogue, by standing between the two programs.

use std::ffi::OsString;
use std::io::{self, PipeReader, Read, Write};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use anyhow::Result;

use super::log::Log;

pub struct Transcript {
    lines: Arc<Mutex<Lines>>,
    listeners: Vec<JoinHandle<io::Result<()>>>,
}

struct Lines {
    log: Log,
    /// Who has started the last line and not ended it.
    speaker: Option<&'static str>,
}

impl Lines {
    fn add(&mut self, speaker: &'static str, words: &[u8]) -> io::Result<()> {
        let mut text = Vec::new();
        for line in words.split_inclusive(|&byte| byte == b'\n') {
            if self.speaker != Some(speaker) {
                text.extend(self.speaker.map(|_| b'\n'));
                text.extend_from_slice(speaker.as_bytes());
            }
            text.extend_from_slice(line);
            self.speaker = (!line.ends_with(b"\n")).then_some(speaker);
        }
        self.log.write_all(&text)
    }
}

impl Transcript {
    pub fn new(file: OsString) -> Self {
        let lines = Lines { log: Log::new(Some(file)), speaker: None };
        Self { lines: Arc::new(Mutex::new(lines)), listeners: Vec::new() }
    }

    /// Gives a pipe with the same bytes as `pipe`. Each of its lines is written down after `speaker`.
    pub fn listen(&mut self, speaker: &'static str, mut pipe: PipeReader) -> Result<PipeReader> {
        let (copy, mut onward) = io::pipe()?;
        let lines = self.lines.clone();
        self.listeners.push(thread::spawn(move || {
            let mut piece = [0; 16 << 10];
            loop {
                let length = pipe.read(&mut piece)?;
                lines
                    .lock()
                    .expect("no thread panics while it writes")
                    .add(speaker, &piece[..length])?;
                if length == 0 || onward.write_all(&piece[..length]).is_err() {
                    return Ok(());
                }
            }
        }));
        Ok(copy)
    }

    /// Waits until the pipes have closed, and gives the end of the dialogue.
    pub fn finish(self) -> Result<String> {
        for listener in self.listeners {
            listener.join().expect("a listener does not panic")?;
        }
        Ok(self.lines.lock().expect("no thread panics while it writes").log.end())
    }
}
