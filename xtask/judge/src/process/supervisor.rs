//! The supervisor's side: it reads a request on each line, carries it out, and replies in JSON.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, thread};

use anyhow::Result;
use fs_err::File;
use serde::Serialize;

use super::os::{self, Running};
use super::transcript::Transcript;
use super::{Dialogue, Ending, Launch, Request, Usage, sandbox};

pub fn serve() -> Result<()> {
    os::detach()?;
    for line in io::stdin().lines() {
        let reply =
            match serde_json::from_str(&line?)? {
                Request::Alone { program, stdin, stdout } => {
                    encode(run_alone(&program, stdin.as_ref().map(AsRef::as_ref), stdout.as_ref()))
                }
                Request::Dialogue { solution, interactor, accepting, transcript: None } => {
                    encode(run_dialogue(&solution, &interactor, &accepting, None))
                }
                Request::Dialogue { solution, interactor, accepting, transcript: Some(file) } => {
                    let mut transcript = Transcript::new(file);
                    let dialogue =
                        run_dialogue(&solution, &interactor, &accepting, Some(&mut transcript));
                    encode(dialogue.and_then(|dialogue| {
                        Ok(Dialogue { end: transcript.finish()?, ..dialogue })
                    }))
                }
                Request::Cover(layers) => encode(sandbox::cover(&layers)),
            };
        if writeln!(io::stdout(), "{}", reply?).is_err() {
            break;
        }
    }
    Ok(())
}

/// Runs the one program that `file` describes, and writes there what came of it.
pub fn serve_attached(file: &Path) -> Result<()> {
    os::adopt_orphans()?;
    let program: Launch = serde_json::from_slice(&fs_err::read(file)?)?;
    let mut command = command(&program);
    command.stderr(Stdio::inherit());
    let usage = run_to_end(Running::start(command, &program, None)?)?;
    Ok(fs_err::write(file, serde_json::to_vec(&usage)?)?)
}

fn encode(reply: Result<impl Serialize>) -> serde_json::Result<String> {
    serde_json::to_string(&reply.map_err(|error| format!("{error:#}")))
}

fn command(launch: &Launch) -> Command {
    let mut command = Command::new(&launch.command[0]);
    command.args(&launch.command[1..]).current_dir(&launch.folder).stderr(Stdio::piped());
    if !launch.is_tool {
        // This says only where the libraries of Windows are.
        command.env_clear().envs(env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
    }
    command.env("PATH", super::search_path());
    // Otherwise Python goes through a set of strings in another order on each run.
    command.env("PYTHONHASHSEED", "0");
    // Java opens a path with diacritics only under such a locale.
    command.env("LC_ALL", "C.UTF-8").envs(launch.variables.clone());
    command
}

fn run_alone(program: &Launch, stdin: Option<&Path>, stdout: &Path) -> Result<Usage> {
    let mut command = command(program);
    match stdin {
        Some(file) => command.stdin(File::open(file)?.into_file()),
        None => command.stdin(Stdio::null()),
    };
    let file = File::options().write(true).open(stdout)?.into_file();
    if program.is_tool {
        command.stderr(file.try_clone()?);
    }
    command.stdout(file);
    run_to_end(Running::start(command, program, Some(stdout))?)
}

/// The supervisor keeps the reading ends of both pipes, so neither program gets SIGPIPE. It also
/// keeps the end that the solution writes to, so the interactor cannot see the end of its input
/// until the solution's ending is recorded. That makes the order of their endings certain.
fn run_dialogue(
    solution: &Launch,
    interactor: &Launch,
    accepting: &[i32],
    transcript: Option<&mut Transcript>,
) -> Result<Dialogue> {
    let (mut from_interactor, to_solution) = io::pipe()?;
    let (mut from_solution, to_interactor) = io::pipe()?;
    if let Some(transcript) = transcript {
        from_interactor = transcript.listen("interactor: ", from_interactor)?;
        from_solution = transcript.listen("solution:   ", from_solution)?;
    }
    let start = |launch, stdin: &io::PipeReader, stdout: &io::PipeWriter| {
        let mut command = command(launch);
        command.stdin(stdin.try_clone()?).stdout(stdout.try_clone()?);
        Running::start(command, launch, None)
    };
    let mut interactor = start(interactor, &from_solution, &to_solution)?;
    // An interactor may close its output and go on, and the solution must see that.
    drop(to_solution);
    let mut solution = start(solution, &from_interactor, &to_interactor)?;
    let accepts =
        |ending: &Ending| matches!(ending, Ending::Exited(status) if accepting.contains(status));
    loop {
        if let Some(ending) = interactor.ending(Some(&solution))? {
            let accepts = accepts(&ending);
            let interactor = interactor.finish(ending, Some(&solution))?;
            let solution = if accepts {
                run_to_end(solution)?
            } else {
                solution.finish(Ending::Killed("the end of the dialogue".into()), None)?
            };
            return Ok(Dialogue {
                solution,
                interactor,
                was_cut_short: !accepts,
                end: String::new(),
            });
        }
        if let Some(ending) = solution.ending(Some(&interactor))? {
            let solution = solution.finish(ending, Some(&interactor))?;
            let had_closed = os::is_closed(&from_interactor)?;
            drop(to_interactor);
            // The interactor must not be left waiting on a full pipe that nobody reads.
            thread::spawn(move || io::copy(&mut from_interactor, &mut io::sink()));
            let interactor = run_to_end(interactor)?;
            let was_cut_short = had_closed && !accepts(&interactor.ending);
            return Ok(Dialogue { solution, interactor, was_cut_short, end: String::new() });
        }
        os::pause(&mut [&mut interactor, &mut solution])?;
    }
}

fn run_to_end(mut running: Running) -> Result<Usage> {
    loop {
        os::pause(&mut [&mut running])?;
        if let Some(ending) = running.ending(None)? {
            return running.finish(ending, None);
        }
    }
}
