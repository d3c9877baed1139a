//! The program behind [`solve`](crate::solve): no flags, only a reader and a writer.

use std::fs::File;
use std::io::{self, Read};
use std::process::ExitCode;

use super::say;
use crate::{Error, Message, Reader, Result, Writer};

pub fn run_solution(
    stem: Option<&str>,
    solution: impl FnOnce(&mut Reader, &mut Writer) -> Result<()>,
) -> ExitCode {
    let name = stem.map_or("<stdin>".into(), |stem| format!("{stem}.in"));
    let mut out = Writer::to(stem.map(|stem| format!("{stem}.out")));
    let attempt = || {
        let source: Box<dyn Read> = match stem {
            Some(_) => Box::new(File::open(&name).map_err(Error::Unreadable)?),
            None => Box::new(io::stdin()),
        };
        solution(&mut Reader::new(Flushing { source, out: out.share() }), &mut out)
    };
    match attempt() {
        Ok(()) => {
            out.finish();
            ExitCode::SUCCESS
        }
        Err(Error::Refused(Message { at, text })) => {
            say(format_args!("{name}:{at}: error: {text}"));
            ExitCode::from(1)
        }
        Err(Error::Unreadable(cause)) => {
            say(format_args!("error: cannot read {name}: {cause}"));
            ExitCode::from(2)
        }
    }
}

/// Sends the output before it waits for input, since an interactor may be waiting for that output.
struct Flushing {
    source: Box<dyn Read>,
    out: Writer,
}

impl Read for Flushing {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.out.flush();
        self.source.read(bytes)
    }
}
