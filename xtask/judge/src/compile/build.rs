//! One source on its way through the compiler, in each dialect that may take it.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use fs_err as fs;
use tempfile::TempDir;

use super::cache::CacheEntry;
use super::dialect::{Dialect, Refusal, is_unknown_standard, with_older_standard};
use super::language::Language;
use super::prepare::{Prepared, isolate, prepare};
use super::template::Values;
use super::toolchain::Toolchain;
use super::{Built, COMPILER_LIMITS, Compiler, NotBuilt, Program, Source, dependencies, stack};
use crate::files::fingerprint::Fingerprint;
use crate::process::{self, Confinement, Ending, Launch, Limits, MB, View};

/// How many characters are kept of a compiler's errors, and of its warnings.
const ERRORS_KEPT: usize = 64 << 10;
const WARNINGS_KEPT: usize = 4 << 10;
const USUAL_STACK: u64 = 256 * MB;

struct Build<'a> {
    compiler: &'a Compiler,
    source: &'a Source,
    language: &'static Language,
    /// Only a confined build has this.
    toolchain: Option<Arc<Toolchain>>,
    dir: TempDir,
    values: Values,
    /// The folders with headers.
    include: Vec<PathBuf>,
}

impl Compiler {
    pub(super) fn compile(&self, source: &Source, language: &'static Language) -> Result<Built> {
        match self.set_up(source, language) {
            Ok((build, program)) => build.in_any_dialect(program),
            Err(error) if language.has_classes && is_name_too_long(&error) => {
                let said = "error: the name of a class or package is too long for a file";
                Ok(Err(NotBuilt::Refused(format!("{}: {said}", source.name))))
            }
            Err(error) => Err(error),
        }
    }

    /// The files that hold a program's text, its source first: those that its compiler lists, or
    /// else the modules beside it that it imports. Installed libraries are left out.
    pub fn files_of(&self, source: &Source) -> Result<Vec<PathBuf>> {
        let Some(language) = source.language.filter(|_| source.file.is_file()) else {
            return Ok(vec![source.file.clone()]);
        };
        let (build, _) = self.set_up(source, language)?;
        build.own_among(build.files_read()?)
    }

    /// The program has all but what compiling gives.
    fn set_up<'a>(
        &'a self,
        source: &'a Source,
        language: &'static Language,
    ) -> Result<(Build<'a>, Program)> {
        let dir = self.scratch.folder()?;
        let mut toolchain = None;
        let mut located = source.clone();
        if let Some(own_files) = &source.own_files {
            toolchain = Some(self.toolchain(source, language)?);
            located = isolate(source, own_files, &dir.path().join("own"))?;
        }
        let own_folder = std::path::absolute(&located.file)?.with_file_name("");
        let mut run_files = Vec::new();
        let mut graded = None;
        if let Some(grader) = &source.rules.grader
            && let Ok(grader_files) = grader.files_for(language)
            && !grader_files.is_empty()
        {
            let (joined, copy) =
                grader.join(&located, language, grader_files, &dir.path().join("graded"))?;
            located = joined;
            graded = Some(copy);
            // Files that do not name the solution, as Kattis's do not, may be data for it to read.
            if grader.solution_stem.is_none() {
                run_files.clone_from(grader_files);
            }
        }
        let Prepared { mut values, mut renames } = prepare(&located, language, dir.path())?;
        values.set("{stand-ins}", [&self.headers.stand_ins]);
        values.set("{own-folder}", [own_folder]);
        values.set("{tool}", source.is_tool.then_some(std::path::absolute(&source.file)?));
        values.set("{graded}", graded.iter().filter(|copy| **copy != located.file));
        if let Some(copy) = graded.filter(|copy| *copy != located.file) {
            // Messages must not put the solution's name on the grader's lines.
            renames.retain(|(_, shown)| *shown != source.name);
            renames.insert(0, (copy.display().to_string(), source.name.clone()));
        }
        let include = [&located.include[..], &source.rules.include].concat();
        let program = Program { run_files, renames, ..Program::of(source) };
        Ok((Build { compiler: self, source, language, toolchain, dir, values, include }, program))
    }
}

fn copy_executable(from: &Path, to: &Path) -> Result<()> {
    let name = Path::new("solution").with_extension(std::env::consts::EXE_EXTENSION);
    fs::copy(from.join(&name), to.join(&name))?;
    Ok(())
}

fn is_name_too_long(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == ErrorKind::InvalidFilename)
}

impl Build<'_> {
    /// `program` has all but what compiling gives.
    fn in_any_dialect(self, mut program: Program) -> Result<Built> {
        let tool = self.source.compiler(self.language)[0].display().to_string();
        let text = self.source.text();
        let headers = &self.compiler.headers;
        let dialects = self.language.dialects_for(&self.source.file, &self.source.rules);
        let mut kept = None;
        if self.source.is_tool {
            let read = self.files_read()?;
            kept = read.as_ref().and_then(|read| self.entry_in_cache(dialects[0], read).ok());
            program.files = self.own_among(read)?;
        }
        if kept.as_ref().is_some_and(|kept| {
            kept.is_whole() && copy_executable(&kept.folder, self.dir.path()).is_ok()
        }) {
            return self.finish(program).map(Ok);
        }
        let mut refusals: Vec<String> = Vec::new();
        for dialect in dialects {
            if let Some(said) = refusals.first() {
                let refusal = Refusal {
                    first_error: said
                        .lines()
                        .find(|line| line.contains("error:"))
                        .unwrap_or_default(),
                    source: &text,
                    newest_headers_may_hold: &|name| headers.newest_may_hold(self.source, name),
                };
                if refusal.is_of_a_missing_file() || !(dialect.may_take)(&refusal) {
                    continue;
                }
            }
            // A header takes 100 MB, so a later dialect gets one only once it has taken a source.
            let header = headers.folder_for(self.source, dialect, refusals.is_empty());
            let (ending, said) = self.in_dialect(dialect, header.as_deref())?;
            let said = program.with_own_paths(&said);
            return Ok(Err(match ending {
                Ending::Exited(0) => {
                    if !refusals.is_empty() {
                        // The next source in this dialect finds its header ready.
                        headers.folder_for(self.source, dialect, true);
                    }
                    if cfg!(windows) && self.language.run == "{out}" {
                        let executable = self.values.fill("{out}").remove(0);
                        stack::reserve(
                            executable.as_ref(),
                            self.source.rules.stack.unwrap_or(USUAL_STACK),
                        )?;
                    }
                    if let Some(kept) = kept {
                        // The cache only saves time.
                        _ = kept.fill(|folder| {
                            copy_executable(self.dir.path(), folder).map(|()| Vec::new())
                        });
                    }
                    let warnings = said.chars().take(WARNINGS_KEPT).collect();
                    let remark =
                        dialect.remark.or(self.source.remark_on_python()).map(String::from);
                    let program = Program { warnings, remark, ..program };
                    return self.finish(program).map(Ok);
                }
                Ending::Exited(_) if !refusals.is_empty() && is_unknown_standard(&said) => continue,
                Ending::Exited(_) => {
                    refusals.push(said);
                    continue;
                }
                Ending::Exceeded(limit) => {
                    NotBuilt::CompilerExceeded(Ending::Exceeded(limit).describe(self.limits()))
                }
                Ending::Killed(signal) => {
                    NotBuilt::NoCompiler(format!("`{tool}` ended with {signal}"))
                }
                Ending::NotStarted(_) => {
                    NotBuilt::NoCompiler(format!("cannot run `{tool}`; is it installed?"))
                }
            }));
        }
        // The dialect with the fewest errors came nearest to what the author meant.
        refusals.sort_by_key(|said| said.matches("error").count());
        Ok(Err(NotBuilt::Refused(refusals[0].chars().take(ERRORS_KEPT).collect())))
    }

    fn limits(&self) -> Limits {
        Limits {
            time: self.source.rules.compile_time.unwrap_or(COMPILER_LIMITS.time),
            ..COMPILER_LIMITS
        }
    }

    fn finish(mut self, mut program: Program) -> Result<Program> {
        // Only `compile.py` writes this.
        let interpreter = fs::read_to_string(self.dir.path().join("interpreter"));
        self.values.set("{interpreter}", [interpreter.unwrap_or_default()]);
        program.command = self.values.fill(self.language.run);
        if let Some((name, value)) = self.language.run_variable {
            program.variables.push((name.into(), self.values.fill(value).remove(0)));
        }
        if let Some(toolchain) = &self.toolchain {
            program.readable = Some([&toolchain.readable[..], &[self.dir.path().into()]].concat());
            program.view = self.view_with(&toolchain.readable)?;
        }
        program.folder = Some(Arc::new(self.dir));
        Ok(program)
    }

    /// What a confined program sees, if it must read these paths besides the temporary files.
    fn view_with(&self, readable: &[PathBuf]) -> Result<Option<View>> {
        let needed = [readable, &[self.compiler.scratch.path().into()]].concat();
        self.compiler.views.showing(&needed)
    }

    /// All that the compiler reads for it, if the compiler can list that.
    fn files_read(&self) -> Result<Option<Vec<PathBuf>>> {
        let Some(listing) = self.language.listing else { return Ok(None) };
        let first = self.language.dialects_for(&self.source.file, &self.source.rules)[0];
        let list = self.dir.path().join("list");
        let mut read = Vec::new();
        for file in self.values.fill("{source}") {
            let mut values = self.values.clone();
            values.set("{source}", [file]);
            values.set("{out}", [&list]);
            let (ending, _) = self.run_with(values, &format!("{} {listing}", first.flags), None)?;
            match dependencies::read(&list) {
                Ok(files) if ending == Ending::Exited(0) => read.extend(files),
                _ => return Ok(None),
            }
        }
        Ok(read.iter().all(|file| file.is_file()).then_some(read))
    }

    /// See [`Compiler::files_of`].
    fn own_among(&self, read: Option<Vec<PathBuf>>) -> Result<Vec<PathBuf>> {
        let source = fs::canonicalize(&self.source.file)?;
        let beside = std::path::absolute(&self.source.file)?.with_file_name("");
        let mut near = self.include.clone();
        near.push(beside.clone());
        let near = Vec::from_iter(near.iter().flat_map(|folder| folder.canonicalize()));
        let mut installed = self.compiler.toolchain(self.source, self.language)?.readable.clone();
        installed.extend(process::system_folders());
        let temporary = [self.dir.path(), &self.compiler.headers.stand_ins];

        let mut files = vec![source];
        for mut file in
            [self.source.companions.clone(), read.unwrap_or_else(|| self.source.modules())].concat()
        {
            if let Ok(mirrored) = file.strip_prefix(self.dir.path().join("copies")) {
                file = beside.join(mirrored);
            }
            let is_temporary = temporary.iter().any(|folder| file.starts_with(folder));
            let Ok(real) = file.canonicalize() else { continue };
            let lies_in =
                |folders: &[PathBuf]| folders.iter().any(|folder| real.starts_with(folder));
            if !is_temporary && (lies_in(&near) || !lies_in(&installed)) && !files.contains(&real) {
                files.push(real);
            }
        }
        Ok(files)
    }

    /// Where one of a problem's own programs is kept, under a hash of all that is `read` for it.
    fn entry_in_cache(&self, first: Dialect, read: &[PathBuf]) -> Result<CacheEntry> {
        let Self { source, language, compiler, .. } = self;
        let mut print = Fingerprint::default();
        print.add((language.compile, first.flags, self.mode(), &source.rules.flags));
        compiler.add_tools_for(source, &mut print)?;
        for file in read {
            // A zip is unpacked in another place each time, so the folder must not count.
            print.add(file.file_name());
            print.add_content(file);
        }
        CacheEntry::open(compiler.cache.as_ref().context("there is no cache")?, "programs", print)
    }

    /// The flags that follow those of the dialect.
    fn mode(&self) -> &'static str {
        let Self { source, language, .. } = self;
        let sanitize = language.sanitize.filter(|_| source.sanitize);
        // A sanitizer of the user's own cannot be linked statically either.
        let has_sanitizer = source.rules.flags.iter().any(|flag| flag.starts_with("-fsanitize"));
        let is_dynamic = has_sanitizer && language.links_sources || source.may_start_threads();
        sanitize.or(language.dynamic.filter(|_| is_dynamic)).unwrap_or(language.usual)
    }

    /// How the compiler ended, and what it said. `header` is the folder of a precompiled header.
    fn in_dialect(&self, dialect: Dialect, header: Option<&Path>) -> Result<(Ending, String)> {
        let Self { source, language, .. } = self;
        let mode = self.mode();
        let mut flags = dialect.flags.to_string();
        let (mut ending, mut said) = self.run(&format!("{flags} {mode}"), header)?;
        while is_unknown_standard(&said)
            && let Some(older) = with_older_standard(&flags)
        {
            flags = older;
            (ending, said) = self.run(&format!("{flags} {mode}"), None)?;
        }
        let lacks_library =
            language.phrases.no_static_library.is_some_and(|phrase| said.contains(phrase));
        if lacks_library && !source.sanitize {
            (ending, said) = self.run(&flags, header)?;
        }
        if let Some(folder) = header {
            said = said.replace(&folder.join("").display().to_string(), "");
        }
        Ok((ending, said))
    }

    fn run(&self, flags: &str, header: Option<&Path>) -> Result<(Ending, String)> {
        self.run_with(self.values.clone(), flags, header)
    }

    fn run_with(
        &self,
        mut values: Values,
        flags: &str,
        header: Option<&Path>,
    ) -> Result<(Ending, String)> {
        let include = Vec::from_iter(self.include.iter().map(PathBuf::as_path).chain(header));
        values.set("{include}", &include);
        values.set("{flags}", values.fill(flags));
        let compiler: Vec<OsString> = match &self.toolchain {
            Some(toolchain) => toolchain.compiler.clone(),
            None => self.source.compiler(self.language),
        };
        let command = [compiler, values.fill(self.language.compile)].concat();
        let mut tool = Launch::tool(command, self.limits(), self.dir.path());
        if let Some(toolchain) = &self.toolchain {
            let mut readable = toolchain.readable.clone();
            readable.extend(include.into_iter().map(PathBuf::from));
            readable.push(self.compiler.headers.stand_ins.clone());
            readable.push(self.dir.path().into());
            let view = self.view_with(&readable)?;
            let open = Confinement::new(vec![self.dir.path().into()], Some(readable));
            tool.folder = self.dir.path().into();
            tool.confinement = Some(Confinement { view, ..open });
            // Its cache lies out of reach, and would show one pupil's work to the next.
            tool.variables.push(("CCACHE_DISABLE".into(), "1".into()));
        }
        process::run_tool(tool, &self.compiler.scratch)
    }
}
