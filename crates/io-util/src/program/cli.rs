//! The command line that all the programs share.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::layout::Inspector;
use super::{say, Answer, Problem};
use crate::{quote, read, Error, Message, Position, Solved};

/// Not `main`, since a bundle would then keep all of this for any program that has one.
pub fn enter<P: Problem>() -> ExitCode {
    execute::<P>().unwrap_or_else(|Trouble(text)| {
        say(format_args!("{}: error: {text}", P::NAME));
        ExitCode::from(2)
    })
}

/// A wrong call, or a file that cannot be read or written.
struct Trouble(String);

struct Input {
    name: String,
    bytes: Box<dyn Read>,
    origin: Origin,
}

/// Why the input comes from where it does.
#[derive(PartialEq)]
enum Origin {
    /// The call chose it, or the problem has no files.
    Chosen,
    /// It is `NAME.in`, so the answer belongs in `NAME.out`.
    Convention,
    /// It is standard input, for want of `NAME.in`.
    Fallback,
}

fn execute<P: Problem>() -> Result<ExitCode, Trouble> {
    let mut explain = false;
    let mut strict = false;
    let mut file = None;
    for argument in std::env::args_os().skip(1) {
        match &*argument.to_string_lossy() {
            "--explain" => explain = true,
            "--strict" => strict = true,
            "-h" | "--help" => return print(help::<P>),
            #[cfg(not(bundled))]
            "--describe" => return print(describe::<P>),
            word if file.is_some() || word.starts_with('-') && word != "-" => {
                return Err(Trouble(format!("unexpected argument {}; try --help", quote(word))));
            }
            _ => file = Some(argument.into()),
        }
    }
    let mut input = open::<P>(file)?;
    let Some(answer) = solve::<P>(&mut input, strict)? else { return Ok(ExitCode::from(1)) };
    if explain {
        return print(|out| answer.explain(out));
    }
    let line = format!("{answer}\n");
    if strict || input.origin != Origin::Convention {
        return print(|out| out.write_all(line.as_bytes()));
    }
    let target = format!("{}.out", P::FILES);
    fs::write(&target, &line).map_err(|cause| cannot("write", &target, cause))?;
    if io::stderr().is_terminal() {
        let shown = if line.len() < 80 { line.trim_end() } else { "the answer" };
        say(format_args!("read {}, wrote {shown} to {target}", input.name));
    }
    Ok(ExitCode::SUCCESS)
}

fn open<P: Problem>(file: Option<PathBuf>) -> Result<Input, Trouble> {
    let (path, origin) = match file {
        Some(path) if path.as_os_str() != "-" => (path, Origin::Chosen),
        None if P::USES_FILES => (format!("{}.in", P::FILES).into(), Origin::Convention),
        _ => return Ok(stdin(Origin::Chosen)),
    };
    match File::open(&path) {
        Ok(file) => Ok(Input { name: path.display().to_string(), bytes: Box::new(file), origin }),
        Err(cause) if origin == Origin::Convention && cause.kind() == ErrorKind::NotFound => {
            Ok(stdin(Origin::Fallback))
        }
        Err(cause) => Err(cannot("read", path.display(), cause)),
    }
}

fn stdin(origin: Origin) -> Input {
    if io::stdin().is_terminal() {
        let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        say(format_args!("reading from the terminal; end the input with {keys} on a new line"));
    }
    Input { name: "<stdin>".into(), bytes: Box::new(io::stdin()), origin }
}

/// Solves the input, and gives its warnings. Refused input gets its errors, and no answer.
fn solve<P: Problem>(input: &mut Input, strict: bool) -> Result<Option<P::Answer>, Trouble> {
    let layout = P::LAYOUT.filter(|_| strict);
    let mut inspector = Inspector { source: &mut input.bytes, layout, seen: <_>::default() };
    let outcome = read(&mut inspector, |reader| {
        if input.origin == Origin::Fallback && reader.is_at_end()? {
            let text = format!("there is no {}.in here, and standard input is empty", P::FILES);
            return Err(Position::START.error(text));
        }
        P::solve(reader)
    });
    let (answer, messages) = match outcome {
        Ok(solved) if !strict => (Some(solved.answer), solved.warnings),
        Ok(Solved { answer, warnings, hazards: mut faults }) => {
            faults.extend(warnings);
            // Any of those may upset the layout too, which would only be said twice.
            if faults.is_empty() {
                faults.extend(inspector.first_fault());
            }
            (faults.is_empty().then_some(answer), faults)
        }
        Err(Error::Refused(message)) => (None, vec![message]),
        Err(Error::Unreadable(cause)) => return Err(cannot("read", &input.name, cause)),
    };
    let level = if answer.is_some() { "warning" } else { "error" };
    for Message { at, text } in messages {
        say(format_args!("{}:{at}: {level}: {text}", input.name));
    }
    Ok(answer)
}

/// Tells `cargo xtask` how the program runs, in JSON.
#[cfg(not(bundled))]
fn describe<P: Problem>(out: &mut dyn Write) -> io::Result<()> {
    let files = if P::USES_FILES { format!("{:?}", P::FILES) } else { "null".into() };
    writeln!(out, r#"{{"files": {files}, "stack_mb": {}}}"#, P::STACK_MB)
}

fn help<P: Problem>(out: &mut dyn Write) -> io::Result<()> {
    let name = P::NAME;
    let files = P::FILES;
    writeln!(
        out,
        "{}

Usage: {name} [--explain] [--strict] [FILE]

Reads FILE, or standard input for `-` or no FILE, and prints the answer.",
        P::ABOUT
    )?;
    if P::USES_FILES {
        writeln!(
            out,
            "With no FILE and {files}.in in this folder, reads that and writes {files}.out."
        )?;
    }
    if P::STACK_MB > 0 {
        writeln!(out, "Runs with a stack of {} MB.", P::STACK_MB)?;
    }
    writeln!(
        out,
        "
  --explain   Print the working; write no file
  --strict    Refuse a test file that does not keep to the statement; write no file
  -h, --help  Print this help

Exit status: 0 for an answer, 1 for refused input, 2 for a wrong call or a file error."
    )
}

fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<ExitCode, Trouble> {
    let mut out = io::stdout();
    write(&mut out).and(out.flush()).map_err(|cause| cannot("write", "<stdout>", cause))?;
    Ok(ExitCode::SUCCESS)
}

fn cannot(verb: &str, name: impl Display, cause: io::Error) -> Trouble {
    Trouble(format!("cannot {verb} {name}: {cause}"))
}
