//! A problem's own programs that are scripts, or that a script builds.

use std::path::{self, Path};
use std::sync::Arc;

use anyhow::Result;
use fs_err as fs;
use walkdir::WalkDir;

use super::{Built, COMPILER_LIMITS, Compiler, NotBuilt, Program, Source};
use crate::files::{self, text};
use crate::process::{self, Ending, Launch, Limits};

/// A script is started as the system would start it, but where it lies among its files even if it
/// has lost its execute bit.
pub fn program(source: &Source) -> Result<Program> {
    let text = text::read_string(&source.file)?;
    let line =
        text.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or("/bin/sh").trim();
    let mut program = Program::executable(path::absolute(&source.file)?, &source.name);
    program.command.splice(..0, line.splitn(2, [' ', '\t']).map(|word| word.trim().into()));
    Ok(program)
}

impl Compiler {
    pub(super) fn build_by_script(&self, script: &Source) -> Result<Built> {
        if !cfg!(unix) {
            return Ok(Err(NotBuilt::Unusable("its `build` script needs a Unix shell".into())));
        }
        let folder = self.scratch.folder()?;
        let original = Path::new(".").join(&script.file).with_file_name("");
        for step in WalkDir::new(&original).follow_links(true) {
            let Some(file) = files::walked_file(step)? else { continue };
            let copy = folder.path().join(file.strip_prefix(&original)?);
            fs::create_dir_all(copy.with_file_name(""))?;
            fs::copy(&file, copy)?;
        }
        let copy_of = |name: &str| Source {
            name: script.name.clone(),
            is_tool: true,
            ..Source::new(folder.path().join(name))
        };
        // It may call a compiler several times.
        let limits = Limits { time: 3 * COMPILER_LIMITS.time, ..COMPILER_LIMITS };
        let tool = Launch::tool(program(&copy_of("build"))?.command, limits, folder.path());
        let (ending, said) =
            process::run_tool(Launch { folder: folder.path().into(), ..tool }, &self.scratch)?;
        if ending != Ending::Exited(0) {
            return Ok(Err(NotBuilt::Refused(format!(
                "{said}its `build` script {}",
                ending.describe(limits)
            ))));
        }
        if !folder.path().join("run").is_file() {
            return Ok(Err(NotBuilt::Unusable("its `build` script made no `run`".into())));
        }
        let built = self.build(&copy_of("run"))?;
        Ok(built
            .map(|run| Program { folder: run.folder.clone().or(Some(Arc::new(folder))), ..run }))
    }
}
