//! The command line that all the programs share.

use std::env;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::{quote, read, Answer, Error, Message, Position, Problem};

/// Runs `P` as a program: reads the arguments and the input, and writes the answer or says why not.
pub fn run<P: Problem>() -> ExitCode {
    match execute::<P>() {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Refused) => ExitCode::from(1),
        Err(Failure::Trouble(text)) => {
            say(format_args!("{}: error: {text}", P::NAME));
            ExitCode::from(2)
        }
    }
}

enum Failure {
    /// The input was refused, and the reasons have been given.
    Refused,
    /// A wrong call, or a file that cannot be read or written.
    Trouble(String),
}

fn execute<P: Problem>() -> Result<(), Failure> {
    let (mut explain, mut strict, mut file) = (false, false, None);
    for argument in env::args_os().skip(1) {
        match &*argument.to_string_lossy() {
            "--explain" => explain = true,
            "--strict" => strict = true,
            "-h" | "--help" => return print(help::<P>),
            word if file.is_some() || word.starts_with('-') && word != "-" => {
                let text = format!("unexpected argument {}; try --help", quote(word));
                return Err(Failure::Trouble(text));
            }
            _ => file = Some(PathBuf::from(argument)),
        }
    }

    let judges_file = (P::USES_FILES && file.is_none()).then(|| [P::NAME, ".in"].concat());
    let named = file.as_deref().filter(|&path| path != Path::new("-"));
    let path = named.or(judges_file.as_deref().map(Path::new));
    let opened = match path.map(|path| (path, File::open(path))) {
        Some((path, Ok(file))) => Some((path, file)),
        Some((path, Err(cause))) if named.is_some() || cause.kind() != ErrorKind::NotFound => {
            return Err(cannot("read", path.display(), cause));
        }
        _ => None,
    };
    let from_judges_file = judges_file.is_some() && opened.is_some();
    let answer = match opened {
        Some((path, file)) => solve::<P>(path, file, strict, None)?,
        None => solve::<P>(Path::new("<stdin>"), stdin(), strict, judges_file)?,
    };

    if explain {
        print(|out| answer.explain(out))
    } else if from_judges_file && !strict {
        let target = [P::NAME, ".out"].concat();
        fs::write(&target, format!("{answer}\n"))
            .map_err(|cause| cannot("write", &target, cause))?;
        if io::stderr().is_terminal() {
            say(format_args!("read {}.in, wrote {answer} to {target}", P::NAME));
        }
        Ok(())
    } else {
        print(|out| out.write_all(format!("{answer}\n").as_bytes()))
    }
}

/// Solves the input called `name`, which stands in for the `missing` file, and gives its messages.
fn solve<P: Problem>(
    name: &Path,
    mut source: impl Read,
    strict: bool,
    missing: Option<String>,
) -> Result<P::Answer, Failure> {
    let report = |level: &str, Message { at, text }: Message| {
        say(format_args!("{}:{at}: {level}: {text}", name.display()));
    };
    let outcome = read(&mut source as &mut dyn Read, |input| match missing {
        Some(file) if input.is_at_end()? => Err(Position { line: 1, column: 1 }
            .error(format!("there is no {file} in this folder, and standard input is empty"))),
        _ => P::solve(input),
    });
    let errors = match outcome {
        Ok(solved) if !strict || solved.warnings.is_empty() && solved.hazards.is_empty() => {
            solved.warnings.into_iter().for_each(|warning| report("warning", warning));
            return Ok(solved.answer);
        }
        Ok(solved) => solved.hazards.into_iter().chain(solved.warnings).collect(),
        Err(Error::Refused(message)) => vec![message],
        Err(Error::Unreadable(cause)) => return Err(cannot("read", name.display(), cause)),
    };
    errors.into_iter().for_each(|error| report("error", error));
    Err(Failure::Refused)
}

fn help<P: Problem>(out: &mut dyn Write) -> io::Result<()> {
    let name = P::NAME;
    writeln!(out, "{}\n\nUsage: {name} [--explain] [--strict] [FILE]\n", P::ABOUT)?;
    writeln!(out, "Reads FILE, or standard input for `-` or no FILE, and prints the answer.")?;
    if P::USES_FILES {
        writeln!(
            out,
            "With no FILE and {name}.in in this folder, reads that and writes {name}.out."
        )?;
    }
    writeln!(
        out,
        "
  --explain   Print the working; write no file
  --strict    Refuse warnings, bytes outside ASCII and CR without LF; write no file
  -h, --help  Print this help

Exit status: 0 for an answer, 1 for refused input, 2 for a wrong call or a file error."
    )
}

fn stdin() -> impl Read {
    if io::stdin().is_terminal() {
        let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        say(format_args!("reading from the terminal; end the input with {keys} on a new line"));
    }
    io::stdin()
}

fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = io::stdout();
    write(&mut out).and_then(|()| out.flush()).map_err(|cause| cannot("write", "<stdout>", cause))
}

fn cannot(verb: &str, name: impl Display, cause: io::Error) -> Failure {
    Failure::Trouble(format!("cannot {verb} {name}: {cause}"))
}

/// Unlike `eprintln!`, this does not panic when standard error cannot be written.
fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
