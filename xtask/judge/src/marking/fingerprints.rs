//! The fingerprints of all that a mark depends on. A mark is kept only while both are the same.

use std::env;
use std::path::Path;

use anyhow::Result;

use super::Request;
use crate::class::HandIn;
use crate::compile::Grader;
use crate::files::fingerprint::Fingerprint;
use crate::pipeline::Judge;
use crate::problem::{Case, Problem};

/// The class and the results may lie in a folder of tests or of headers, and are no part of it.
fn left_out<'a>(request: &Request<'a>) -> Vec<&'a Path> {
    request.out.into_iter().chain([request.class]).collect()
}

/// Changes whenever a file in `archive` is written, even if it is then put back as it was.
pub fn stamps(archive: Option<&Path>, request: &Request) -> Result<String> {
    let mut print = Fingerprint::default();
    if let Some(archive) = archive {
        print.add_tree(archive, &left_out(request), Fingerprint::add_stamp)?;
    }
    Ok(print.finish())
}

/// Of a problem's tests and the solutions that come with them. `archive` is the folder or zip that
/// it was read from, if it has one.
pub fn of_tests(archive: Option<&Path>, problem: &Problem, request: &Request) -> Result<String> {
    let mut print = Fingerprint::default();
    match archive {
        Some(archive) => print.add_tree(archive, &left_out(request), Fingerprint::add_content)?,
        None => add_tests(&mut print, problem),
    }
    Ok(print.finish())
}

/// What all marks for one problem depend on.
pub fn of_problem(
    judge: &Judge,
    of_tests: &str,
    problem: &Problem,
    request: &Request,
) -> Result<String> {
    let mut print = Fingerprint::default();
    print.add_stamp(&env::current_exe()?);
    print.add(of_tests);
    print.add(&problem.keys_as_written);
    for folder in problem.build.include.iter().filter(|folder| folder.is_dir()) {
        print.add_tree(folder, &left_out(request), Fingerprint::add_content)?;
    }
    if let Some(Grader { by_language, for_others, .. }) = &problem.build.grader {
        for (name, file) in by_language.values().chain(for_others).flatten() {
            print.add(name);
            print.add_content(file);
        }
    }
    for source in problem.own_programs() {
        let mut source = source.clone();
        source.include.extend(problem.header_folders.clone());
        judge.add_tools_for(&source, &mut print)?;
        for file in judge.files_of(&source)? {
            print.add_content(&file);
        }
    }
    Ok(print.finish())
}

fn add_tests(print: &mut Fingerprint, problem: &Problem) {
    for Case { name, input, answer, answered_by, worth, defect, .. } in &problem.cases {
        print.add((name, answered_by, worth, defect.is_some()));
        for file in answer.iter().chain([input]) {
            print.add_content(file);
        }
    }
    if let Some(points) = problem.points() {
        print.add((points.free, points.most));
        for group in &points.groups {
            print.add((&group.name, group.worth, &group.cases));
        }
    }
}

/// What one pupil's mark depends on, besides the problem.
pub fn of_hand_in(judge: &Judge, problem: &Problem, hand_in: &HandIn) -> Result<String> {
    let mut print = Fingerprint::default();
    match hand_in {
        HandIn::Absent(words) => print.add(("absent", words)),
        HandIn::Unusable(words) => print.add(("unusable", words)),
        HandIn::OnlySource(_) => print.add("only source"),
        HandIn::Versions(_) => {}
    }
    for source in hand_in.sources() {
        // The names of two versions may be alike, and their places among the pupil's files are not.
        let own_files = source.own_files.as_deref().unwrap_or_default();
        let place = |file| own_files.iter().position(|(_, own)| own == file);
        print.add((
            &source.name,
            place(&source.file),
            Vec::from_iter(source.helpers.iter().map(place)),
        ));
        judge.add_tools_for(&problem.solution(source.clone()), &mut print)?;
    }
    let own_files = hand_in.sources().first().and_then(|source| source.own_files.as_deref());
    for (name, file) in own_files.unwrap_or_default() {
        print.add(name);
        print.add_content(file);
    }
    Ok(print.finish())
}
