//! `stress`: runs a solution against a reference on ever larger generated inputs.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};

use super::{Console, Flags, Host, KnownProblem, failures, from_here};
use crate::compile::{Program, Source, language};
use crate::files::interrupt::PostponedInterrupt;
use crate::files::shown::quoted;
use crate::pipeline::Judge;
use crate::pipeline::generate::{Generator, Reference};
use crate::pipeline::stress::Stress;
use crate::problem::{self, Location, Problem, Suite, Tests};
use crate::report::summary::Summary;

/// The largest size that the user's own generator is asked for.
const USUAL_SIZE: u32 = 100;

const WHOLE_CALL: &str = "A whole call is `judge stress sol.cpp brute.cpp gen.py`, which is short \
    for `judge stress --solution sol.cpp --reference brute.cpp --generator gen.py`.";

#[derive(clap::Args, Clone)]
pub struct Args {
    /// The solution, the reference and the generator, short for the three flags
    #[arg(id = "words", value_name = "FILE")]
    words: Vec<String>,
    #[arg(long, value_name = "FILE")]
    #[arg(help = format!("The program to test: {}, or an executable", language::list()))]
    solution: Option<PathBuf>,
    /// A program that gives the right answers, such as a brute force
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// A program that prints one input when it is called with SEED and SIZE
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// The tests whose settings hold [default: the problem's, or those beside the solution]
    #[arg(long, value_name = "DIR|ZIP")]
    tests: Option<PathBuf>,
    /// The largest SIZE [default: 100, or that of the problem's own generator]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    size: Option<u32>,
    /// Repeat the inputs of an earlier run [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Catch bad memory use and overflow in C, C++ and Rust, with more time and memory
    #[arg(long)]
    sanitize: bool,
    #[command(flatten)]
    flags: Flags,
}

impl Args {
    /// The same, where the files among its words fill the flags that are not given. What is left of
    /// the words is at most a problem's name.
    fn with_files_as_flags(&self) -> Result<Self> {
        let mut args = self.clone();
        let is_file = |word: &mut String| word.contains(['.', '/', '\\']);
        let files = Vec::from_iter(args.words.extract_if(.., is_file));
        let mut open = vec![&mut args.solution, &mut args.reference, &mut args.generator];
        open.retain(|flag| flag.is_none());
        // Of two files alone, the second is the generator, since a checker needs no reference.
        if open.len() == 3 && files.len() == 2 && args.words.is_empty() {
            open.remove(1);
        }
        ensure!(files.len() <= open.len() && args.words.len() <= 1, "{WHOLE_CALL}");
        for (flag, file) in open.into_iter().zip(files) {
            *flag = Some(file.into());
        }
        Ok(args)
    }
}

pub fn run(args: &Args, host: &dyn Host, console: &mut Console) -> Result<Summary> {
    let args = &args.with_files_as_flags()?;
    let known = args.words.first().map(|name| host.problem(name)).transpose()?;
    let known = known.as_deref();
    let judge = host.folders()?.judge(args.flags.jobs)?;
    let location = match (&args.tests, &args.solution) {
        (Some(tests), solution) => Some(Location::named(tests, solution.as_deref())?),
        (None, Some(solution)) if known.is_none() && solution.is_file() => {
            Some(Location::beside(solution)?)
        }
        (None, _) => None,
    };
    let tests = location.as_ref().map_or(Suite::default().into(), Tests::At);
    let problem = &args.flags.load(tests, known, &judge.scratch)?;
    let programs = Programs { args, host, judge: &judge, known, problem };
    let generator = programs.generator()?;
    let reference = programs.reference()?;
    let stress = Stress {
        judge: &judge,
        problem,
        generator: &generator,
        reference: reference.as_ref(),
        solution: &programs.solution()?,
        seed: args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)),
        runs: args.runs as usize,
        inputs_seen: Mutex::default(),
    };
    let task = stress.task()?;
    for note in task.notes() {
        console.note(note);
    }

    if reference.is_none() && task.interactor.is_none() {
        console.note("there is no reference, so the checker gets an empty answer");
    }

    let Some((run, first)) = stress.first_failure(&task)? else {
        warn_of_repeats(&stress, console);
        report_success(&stress, console);
        return Ok(Summary::default());
    };
    if let Err(not_run) = &first.judgement.program {
        return Err(not_run.clone().into_error(&stress.solution.name));
    }
    let first_length = first.generated.length;
    let size = args.size.map(|size| format!(" --size {size}")).unwrap_or_default();
    let repeat = format!("--seed {} --runs {}{size}", stress.seed, stress.runs);
    let saved = failures::save(host, &judge, known, &first.judgement)?;
    let interrupt = PostponedInterrupt::start();
    console.say(&format!(
        "a failure with {repeat} is in {}\nlooking for a shorter one; Ctrl-C stops that",
        quoted(&saved.input)
    ));
    let failure = stress.shortest_failure(&task, first, &interrupt)?;
    interrupt.dismiss();
    let saved = failures::save(host, &judge, known, &failure.judgement)?;
    console.explain(&failure.judgement, &saved);
    console.remarks(&stress.solution.name, &failure.judgement);

    console.say(&format!("failed on input {run}; repeat it with {repeat}"));
    if failure.generated.length < first_length {
        console.say(&format!(
            "that had {first_length} bytes; the shortest failure found, above, has {}",
            failure.generated.length
        ));
    }
    let case = &failure.generated.case;
    let place = match (known, &args.tests, &args.solution) {
        (Some(known), ..) => {
            case.answer.is_some().then(|| known.tests_folder().join(case.file_stem()))
        }
        (None, Some(tests), _) if tests.is_dir() && !problem.is_package => {
            Some(tests.join(case.file_stem()))
        }
        (None, _, Some(solution)) => Some(problem::place_for_a_test(solution, &case.file_stem())?),
        (None, _, None) => None,
    };
    // A zip takes no new file.
    if let Some(place) = place.filter(|place| !place.parent().is_some_and(Path::is_file)) {
        let input = Path::new(&saved.input);
        // Among tests with answers, one without would count as incomplete.
        let needs_an_empty_one =
            task.checker.is_some() && problem.cases.iter().any(|case| case.answer.is_some());
        let answer = match case.answer {
            Some(_) => Some(input.with_extension("out")),
            None => {
                needs_an_empty_one.then(|| if cfg!(windows) { "nul" } else { "/dev/null" }.into())
            }
        };
        let command = command_to_keep(input, answer.as_deref(), &place);
        console.say(&format!("to keep it as a test: {command}"));
    }
    Ok(Summary::of(&failure.judgement))
}

/// The command that copies a saved `input`, with any answer, to a path without its extension.
fn command_to_keep(input: &Path, answer: Option<&Path>, place: &Path) -> String {
    let shown = |path: &Path| quoted(&from_here(path.strip_prefix(".").unwrap_or(path)));
    let copy = if cfg!(windows) { "copy" } else { "cp" };
    let mut commands = Vec::new();
    if let Some(folder) = place.parent().filter(|folder| !Path::new(".").join(folder).exists()) {
        commands.push(format!("mkdir {}", shown(folder)));
    }
    for (extension, saved) in
        [("in", input)].into_iter().chain(answer.map(|answer| ("out", answer)))
    {
        commands.push(format!(
            "{copy} {} {}",
            shown(saved),
            shown(&place.with_added_extension(extension))
        ));
    }
    commands.join(" && ")
}

fn warn_of_repeats(stress: &Stress, console: &Console) {
    let distinct = stress.distinct_inputs();
    if distinct == 1 && stress.runs > 1 {
        console.warn("the generator always prints the same input; its first argument is the seed");
    } else if 2 * distinct < stress.runs {
        console.warn(&format!(
            "only {distinct} of the {} inputs were distinct; does the generator take its first argument as the seed?",
            stress.runs
        ));
    }
}

fn report_success(stress: &Stress, console: &Console) {
    let is_checked = |size| stress.reference.is_none_or(|reference| size <= reference.up_to);
    let checked = stress.draws().filter(|draw| is_checked(draw.size)).count();
    console.say(&format!("no difference on {checked} inputs, with --seed {}", stress.seed));
    if checked < stress.runs {
        console.say(&format!(
            "{} more, too large for the plain solution, were checked only for time, memory and crashes",
            stress.runs - checked
        ));
    }
    console.say(&format!("distinct inputs: {} of {}", stress.distinct_inputs(), stress.runs));
}

/// Builds each of the three programs: from its flag, or else from the problem's crate.
struct Programs<'a> {
    args: &'a Args,
    host: &'a dyn Host,
    judge: &'a Judge,
    known: Option<&'a dyn KnownProblem>,
    problem: &'a Problem,
}

impl Programs<'_> {
    fn problem_in_place_of(&self, flag: &str) -> Result<&dyn KnownProblem> {
        self.known.with_context(|| format!("give {flag} FILE, or name a problem\n{WHOLE_CALL}"))
    }

    fn problem_with_generator(&self, flag: &str) -> Result<&dyn KnownProblem> {
        let problem = self.problem_in_place_of(flag)?;
        match problem.why_no_generator() {
            Some(reason) => bail!("{reason}; or give {flag} FILE"),
            None => Ok(problem),
        }
    }

    fn as_solution(&self, file: &Path) -> Source {
        self.problem.solution(Source::new(file))
    }

    fn solution(&self) -> Result<Program> {
        let sanitize = self.args.sanitize;
        let Some(file) = &self.args.solution else {
            let problem = self.problem_in_place_of("--solution")?;
            return problem
                .program(self.judge, sanitize)?
                .map_err(|failure| failure.into_error(problem.name()));
        };
        let source = Source { sanitize, ..self.as_solution(file) };
        self.judge
            .build(&source)?
            .map_err(|failure| failures::not_built(self.host, &source.name, failure))
    }

    fn generator(&self) -> Result<Generator> {
        if let Some(file) = &self.args.generator {
            let largest = self.args.size.unwrap_or(USUAL_SIZE) as usize;
            return Ok(Generator::printing(
                self.judge.build_tool("generator", &Source::new(file))?,
                largest,
            ));
        }
        let mut generator = self.problem_with_generator("--generator")?.generator(self.judge)?;
        if let Some(size) = self.args.size {
            generator.largest = generator.largest.min(size as usize);
        }
        Ok(generator)
    }

    /// There is none where an interactor decides alone, or a checker may.
    fn reference(&self) -> Result<Option<Reference>> {
        let is_interactive = self.problem.comparison.interactor().is_some();
        let decides_alone =
            is_interactive || self.problem.comparison.has_program() && !self.problem.is_package;
        let has_plain = self.known.is_some_and(|problem| problem.why_no_generator().is_none());
        if let Some(file) = &self.args.reference {
            ensure!(!is_interactive, "an interactor decides alone, so there can be no --reference");
            let program = self.judge.build_needed("reference", &self.as_solution(file))?;
            let title =
                format!("the reference {} (if it is just slow, lower --size)", program.name);
            Ok(Some(Reference {
                program,
                title,
                files: self.problem.files.clone(),
                up_to: usize::MAX,
            }))
        } else if decides_alone && !has_plain {
            Ok(None)
        } else {
            self.problem_with_generator("--reference")?.reference(self.judge).map(Some)
        }
    }
}
