//! Sees to it that each pupil has one row, and that each row is a pupil. It needs only the paths.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, ensure};

use super::downloads;
use super::forms::{self, HandIns, Setting, Work};
use super::matching::{self, Choice};
use super::names::{FileKind, Problems, folder_name, letters};
use super::tools::ToolFolders;
use crate::files::split;

/// Whose each of the `paths` is. What tools have made is left out.
pub fn hand_ins(paths: &[&str], setting: Setting) -> Result<HandIns> {
    let mut inside = paths.to_vec();
    let mut passed = String::new();
    while setting.pattern.is_none()
        && let Some(top) = folder_above_the_pupils(&inside, setting)
    {
        for path in &mut inside {
            // What lies beside that folder is no work, and stays nobody's.
            *path = path.strip_prefix(top).unwrap_or(path);
        }
        passed += top;
    }
    let mut hand_ins = forms::sort_out(&inside, setting);
    if !passed.is_empty() {
        hand_ins.notes.push(format!("the pupils are taken from inside {passed}"));
    }
    let tools = ToolFolders::among(&inside);
    for works in hand_ins.by_pupil.values_mut() {
        works.retain(|work| !tools.hold(inside[work.path]));
    }
    join_spellings(&mut hand_ins, setting.problems);
    if setting.pattern.is_none() {
        require_pupils(&hand_ins, setting.problems, &passed)?;
    }
    Ok(hand_ins)
}

/// The one top folder, with its `/`, if it holds the class and is no pupil.
fn folder_above_the_pupils<'a>(paths: &[&'a str], setting: Setting) -> Option<&'a str> {
    let problems = setting.problems;
    let mut counted =
        paths.iter().filter(|path| path.contains('/') || FileKind::of(path).may_be_work());
    let first = counted.next()?;
    let top = &first[..=first.find('/')?];
    let name = folder_name(top.trim_end_matches('/'));
    let is_a_download = paths.iter().any(|path| downloads::find(path).is_some());
    if !counted.all(|path| path.starts_with(top))
        || problems.called(name).is_some()
        || is_a_download
    {
        return None;
    }

    let tools = ToolFolders::among(paths);
    let inside = Vec::from_iter(
        paths.iter().filter(|path| !tools.hold(path)).filter_map(|path| path.strip_prefix(top)),
    );
    let mut folders =
        HashSet::<&str>::from_iter(inside.iter().filter_map(|path| Some(path.split_once('/')?.0)));
    let with_work = |folder: &str| {
        inside.iter().any(|path| path.starts_with(folder) && FileKind::of(path).may_be_work())
    };
    let has_work = folders.iter().any(|folder| with_work(&format!("{folder}/")));
    folders.retain(|folder| problems.called(folder_name(folder)).is_none());
    if folders.len() >= 2 && has_work || name == setting.class_name && !inside.is_empty() {
        return Some(top);
    }

    // Flat files, or a folder for each problem: as one pupil's they would be rivals, or for nothing.
    let works = Vec::from_iter(inside.iter().enumerate().map(|(path, name)| Work {
        path,
        name: name.to_string(),
        problem: None,
        zips: 0,
    }));
    let choices = choices(&works, problems);
    let makes_sense = choices.iter().any(|choice| matches!(choice, Choice::One { .. }))
        && !choices.iter().any(|choice| matches!(choice, Choice::Several(_)));
    let pupils = forms::sort_out(&inside, setting).by_pupil;
    let named = pupils
        .iter()
        .filter(|(name, works)| name.contains(char::is_alphabetic) && !works.is_empty());
    // One folder in it may hold the class in turn, as in `2026/9A/Ana`.
    (!makes_sense && named.count() >= 2 || folder_above_the_pupils(&inside, setting).is_some())
        .then_some(top)
}

/// What the names alone say of one pupil's files, for every known problem.
fn choices<'a>(works: &'a [Work], problems: &Problems) -> Vec<Choice<'a>> {
    let all = Problems { marked: problems.names.len(), ..problems.clone() };
    matching::match_up(works, &all, &matching::NamesOnly).choices
}

/// Names that differ only in how they are typed are one pupil, unless two hand in the same problem.
fn join_spellings(hand_ins: &mut HandIns, problems: &Problems) {
    let mut spellings = BTreeMap::<String, Vec<String>>::new();
    for name in hand_ins.by_pupil.keys().filter(|name| !letters(name).is_empty()) {
        spellings.entry(letters(name)).or_default().push(name.clone());
    }
    for names in spellings.into_values().filter(|names| names.len() > 1) {
        let mut handed_in = Vec::new();
        for name in &names {
            let choices = choices(&hand_ins.by_pupil[name], problems);
            let has_source = |problem: &usize| !matches!(choices[*problem], Choice::Missing(_));
            handed_in.extend((0..choices.len()).filter(has_source));
        }
        let listed = names.join(" and ");
        if HashSet::<&usize>::from_iter(&handed_in).len() < handed_in.len() {
            hand_ins
                .notes
                .push(format!("{listed} hand in the same problem, so they are different pupils"));
            continue;
        }
        hand_ins.notes.push(format!("{listed} are taken for one pupil"));
        let works =
            Vec::from_iter(names.iter().flat_map(|name| hand_ins.by_pupil.remove(name)).flatten());
        hand_ins.by_pupil.insert(names[0].clone(), works);
    }
}

/// Folders such as `day1` each hold many pupils' solutions to one problem.
fn require_pupils(hand_ins: &HandIns, problems: &Problems, passed: &str) -> Result<()> {
    let mut in_folders = 0;
    let mut in_one_folder = 0;
    for works in hand_ins.by_pupil.values() {
        let mut most_folders = 0;
        let mut most_rivals = 0;
        for choice in choices(works, problems) {
            let Choice::Several(rivals) = choice else { continue };
            let mut folders =
                HashSet::<&str>::from_iter(rivals.iter().map(|work| split(&work.name).0));
            folders.remove("");
            most_folders = most_folders.max(folders.len());
            most_rivals = most_rivals.max(rivals.len());
        }
        in_folders += usize::from(most_folders >= 2);
        in_one_folder += usize::from(most_rivals >= 3);
    }
    let rows = hand_ins.by_pupil.len();
    let above = "*/".repeat(1 + passed.matches('/').count());
    for (count, pattern) in [(in_folders, "{pupil}"), (in_one_folder, "{pupil}_*")] {
        ensure!(
            2 * count <= rows,
            "folders such as {} hold several solutions to one problem, so they are probably not pupils; \
             say where the names stand, as in --pupil '{above}{pattern}', or keep them with --pupil '{}{{pupil}}'",
            hand_ins.by_pupil.keys().next().map_or("", |name| name),
            &above[2..],
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::class::{self, HandIn};

    /// Each row as `PUPIL:PROBLEM,PROBLEM`, with the problems that have a source. Or else the error.
    fn rows(paths: &[&str], problems: &[&str], pattern: Option<&str>) -> String {
        let names = problems.iter().map(|name| vec![name.to_string()]).collect();
        let known = Problems { names, marked: problems.len(), ..Problems::default() };
        let pattern = pattern.map(|text| text.parse().unwrap());
        let setting = Setting { problems: &known, class_name: "class", pattern: pattern.as_ref() };
        let found = match hand_ins(paths, setting) {
            Ok(found) => class::match_up(&class::tests::entries(paths), found, &known),
            Err(error) => return error.to_string(),
        };
        let mut rows = Vec::new();
        for pupil in found.pupils {
            let solved = problems
                .iter()
                .zip(&pupil.hand_ins)
                .filter(|(_, own)| matches!(own, HandIn::Source { .. }));
            rows.push(format!(
                "{}:{}",
                pupil.name,
                Vec::from_iter(solved.map(|(name, _)| *name)).join(",")
            ));
        }
        rows.extend(found.warnings.iter().map(|_| "warning".into()));
        rows.join("|")
    }

    #[track_caller]
    fn check(paths: &str, pattern: Option<&str>, expected: &str) {
        let got = rows(&Vec::from_iter(paths.split('|')), &["sum", "max", "a", "b"], pattern);
        assert!(
            got == expected || expected.starts_with("--") && got.contains(expected),
            "{paths}: {got}"
        );
    }

    #[test]
    fn a_pupil_has_one_row() {
        for (paths, expected) in [
            ("Ana_Pop_sum.py|ana-pop_max.py", "Ana Pop:sum,max"),
            ("Ana/sum.c|ANA/sum.c", "ANA:sum|Ana:sum"),
            (
                "sum/Ștefan.c|max/S\u{326}tefan.c|a/Ştefan.c|b/Stefan.c",
                "Stefan:b|S\u{326}tefan:sum,max,a",
            ),
            ("a/Pop A. Ion.c|b/Pop A. Ion.c|a/Pop Ion.c|b/Pop Ion.c", "Pop A. Ion:a,b|Pop Ion:a,b"),
            ("Ion_Max_sum.py|Ion_Max_max.py", "Ion Max:sum,max"),
            ("Max_Pop_a.py|Dan_sum.py", "Dan:sum|Max Pop:a"),
            ("popana_LATE_48_990011_sum-1.py|popana_48_990012_max.py", "popana:sum,max"),
            ("INFO9-sum-411.zip/Ana_1_assignsubmission_file/main.py", "Ana:sum"),
            ("Tema a 2-a.zip/Ana_1_assignsubmission_file/b.py", "Ana:b"),
            (
                "a/X_1_assignsubmission_file/m.c|a/X_2_assignsubmission_file/m.c|b/X_3_assignsubmission_file/m.c",
                "X_1:a|X_2:a|X_3:b|warning",
            ),
        ] {
            check(paths, None, expected);
        }
        let teams = "W/|W/#|W/#Ana/T/Version 2/a.c|W/#Ana/T/Version 10/b.c|W/#Dan/|W/Working files/Ana/T/sum.c";
        check(&teams.replace('#', "Submitted files/"), None, "Ana:b|Dan:");
    }

    #[test]
    fn each_row_is_a_pupil() {
        for (paths, pattern, expected) in [
            ("9A/Ana/sum.c|9A/Bob.zip/max.c|Thumbs.db", None, "Ana:sum|Bob:max"),
            ("2026/9A/Ana/sum.c|2026/9A/Bob/sum.c", None, "Ana:sum|Bob:sum"),
            ("9A/Ana_sum.c|9A/Bob_sum.c", None, "Ana:sum|Bob:sum"),
            ("Ana/sum/main.c|Ana/max/main.c|Ana/old/draft.c", None, "Ana:sum,max"),
            ("Ana/sum-1.c|Ana/sum-2.c", None, "Ana:"),
            ("d1/Ana/a.c|d1/Bob/a.c|d2/Ana/b.c|d2/Bob/b.c", None, "--pupil '*/{pupil}'"),
            (
                "d1/Ana/a.c|d1/Max/a.c|d2/Ana.zip/b.c|d2/notes.txt",
                Some("*/{pupil}"),
                "Ana:a,b|Max:a",
            ),
            ("d1/sum/Max.c|d2/b/Max.cpp.txt", Some("*/*/{pupil}"), "Max:sum,b"),
            ("max_9B_a.c|max_v2_sum.c|b.c", Some("{pupil}_*"), "max:sum,a"),
        ] {
            check(paths, pattern, expected);
        }
    }

    /// Where each form puts a pupil's solution. `#` is a number that is the pupil's own.
    const FORMS: [&str; 9] = [
        "{pupil}/{problem}.c",
        "{pupil}.zip/{problem}/main.c",
        "{pupil}_{problem}.c",
        "{problem} - {pupil}.c",
        "{problem}/{pupil}.c",
        "{problem}/{pupil}/main.c",
        "{pupil}_#_assignsubmission_file_/{problem}.c",
        "{pupil}_#_99001_{problem}.c",
        "Student Work/Submitted files/{pupil}/Tema/Version 1/{problem}.c",
    ];

    #[test]
    fn a_class_has_the_same_rows_in_every_form_whatever_its_names() {
        let mut random = Rng::with_seed(7);
        for _ in 0..40 {
            let mut problems = ["sum", "max", "a", "b", "pop", "sum-of-digits", "2sah", "ion"];
            random.shuffle(&mut problems);
            let problems = &problems[..random.usize(2..5)];
            let mut pupils = Vec::new();
            for surname in ["Rus", "Țurcanu", "山田", "Voicu"] {
                let [first, last] = [(); 2]
                    .map(|()| random.choice(["Max", "Ion", "A.", "Pop", "Ana", "B"]).unwrap());
                let mut words = [first, surname, last];
                random.shuffle(&mut words);
                let mut solved = problems.to_vec();
                random.shuffle(&mut solved);
                solved.truncate(random.usize(2..=problems.len()));
                solved.sort_by_key(|own| problems.iter().position(|other| other == own));
                pupils.push((words.join(" "), solved));
            }
            let normalised = |rows: Vec<String>| {
                HashSet::<String>::from_iter(rows.iter().map(|row| row.replace([' ', '.'], "")))
            };
            let expected = normalised(
                pupils
                    .iter()
                    .map(|(name, solved)| format!("{name}:{}", solved.join(",")))
                    .collect(),
            );
            for (form, top) in FORMS.iter().flat_map(|form| [(form, ""), (form, "class/")]) {
                let mut paths = Vec::new();
                for (number, (pupil, solved)) in pupils.iter().enumerate() {
                    let own = form.replace("{pupil}", pupil).replace('#', &number.to_string());
                    paths.extend(
                        solved
                            .iter()
                            .map(|problem| format!("{top}{}", own.replace("{problem}", problem))),
                    );
                }
                let got = rows(&Vec::from_iter(paths.iter().map(String::as_str)), problems, None);
                assert_eq!(
                    normalised(got.split('|').map(String::from).collect()),
                    expected,
                    "{paths:?}"
                );
            }
        }
    }
}
