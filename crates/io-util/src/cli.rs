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

    let by_convention = P::USES_FILES && file.is_none();
    let default = if P::USES_FILES { format!("{}.in", P::NAME) } else { "-".to_string() };
    let path = file.unwrap_or(default.into());
    let mut opened = match (path.as_os_str() != "-").then(|| File::open(&path)) {
        Some(Err(cause)) if by_convention && cause.kind() == ErrorKind::NotFound => None,
        opened => opened.transpose().map_err(|cause| cannot("read", path.display(), cause))?,
    };
    let answer = match &mut opened {
        Some(file) => solve::<P>(&path, file, strict, false)?,
        None => solve::<P>(Path::new("<stdin>"), &mut stdin(), strict, by_convention)?,
    };

    let line = format!("{answer}\n");
    if explain {
        print(|out| answer.explain(out))
    } else if by_convention && opened.is_some() && !strict {
        let target = format!("{}.out", P::NAME);
        fs::write(&target, line).map_err(|cause| cannot("write", &target, cause))?;
        if io::stderr().is_terminal() {
            say(format_args!("read {}, wrote {answer} to {target}", path.display()));
        }
        Ok(())
    } else {
        print(|out| out.write_all(line.as_bytes()))
    }
}

/// Solves the input called `name`, and gives its warnings or errors.
fn solve<P: Problem>(
    name: &Path,
    source: &mut dyn Read,
    strict: bool,
    file_is_missing: bool,
) -> Result<P::Answer, Failure> {
    let report = |level: &str, Message { at, text }: Message| {
        say(format_args!("{}:{at}: {level}: {text}", name.display()));
    };
    let outcome = read(source, |input| {
        if file_is_missing && input.is_at_end()? {
            let text = format!("there is no {}.in here, and standard input is empty", P::NAME);
            return Err(Position::START.error(text));
        }
        P::solve(input)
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
