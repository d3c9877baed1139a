//! `stress` with programs of one's own, outside any workspace.

use crate::workshop::{Workshop, c_program};

const STRESS: &str =
    "stress --solution solution --reference brute --generator gen.c --seed 1 --runs 60";

/// The problem is to count the words of a line. `length` is C for their number, from `size`.
fn workshop(length: &str) -> Workshop {
    let workshop = Workshop::new();
    let generator = format!(
        r#"srand(atoi(words[1])); int size = atoi(words[2]);
        for (int left = {length}; left > 0; left--) printf("%d ", rand() % 10);"#
    );
    workshop.write("gen.c", c_program(&generator).replace("(void)", "(int count, char **words)"));
    workshop.script("brute", "wc -w");
    workshop.script("solution", "wc -w");
    workshop
}

#[test]
fn the_generator_gets_a_new_small_seed_and_a_growing_size() {
    let workshop = workshop("size");
    workshop.script("gen", &format!("echo $1 $2 | tee -a '{}'", workshop.path("log").display()));
    let call = format!("{} --size 7 --jobs 1", STRESS.replace("gen.c", "gen"));
    workshop.expect(&call, 0, &["no difference on 60 inputs"]);
    let log = workshop.read("log");
    let numbers = Vec::from_iter(log.split_whitespace().map(|word| word.parse::<i32>().unwrap()));
    let seeds = std::collections::HashSet::<&i32>::from_iter(numbers.iter().step_by(2));
    let sizes = Vec::from_iter(numbers.iter().skip(1).step_by(2).copied());
    assert!(seeds.len() == 60 && sizes.is_sorted() && [sizes[0], sizes[59]] == [1, 7], "{log}");
}

#[test]
fn the_shortest_failure_is_shown_and_one_seed_gives_one_result() {
    let workshop = workshop("1 + rand() % 12");
    workshop.script("solution", "wc -w | sed 's/^[2-9]$/0/; s/^1.$/0/'");
    let parts = [
        "expected `2`, got `0`",
        "the expected answer is from brute",
        "output: judge-failures/seed-",
        "has 4",
    ];
    let printed = workshop.expect(STRESS, 1, &parts);
    assert_eq!(workshop.expect(&format!("{STRESS} --jobs 7"), 1, &[]), printed);
}

#[test]
fn a_failure_of_the_generator_or_the_reference_blames_no_solution() {
    let workshop = workshop("size > 5 ? abort(), 0 : 1");
    workshop.expect(STRESS, 2, &["the generator gen.c failed on seed ", ", size 6: it ended with"]);
    workshop.script("brute", "echo too hard >&2; exit 4");
    workshop.expect(STRESS, 2, &["the reference brute", "failed on seed ", "too hard"]);
    workshop.script("brute", "wc -w > words.out");
    workshop.expect(STRESS, 2, &["it printed nothing, but wrote words.out"]);
    workshop.write("gen.c", "oops");
    workshop.expect(STRESS, 2, &["the generator gen.c does not compile"]);
    workshop.expect("stress --solution solution", 2, &["give --generator FILE, or name a problem"]);
}

#[test]
fn files_checkers_and_interactors_apply() {
    let workshop = workshop("size");
    workshop.expect(&format!("{STRESS} --files w"), 2, &["it did not write w.out"]);
    workshop.script("brute", "wc -w < w.in > w.out");
    workshop.script("solution", "echo +$(wc -w < w.in) > w.out");
    workshop.script("checker", r#"[ "$(cat "$2")" = "+$(cat "$3")" ]"#);
    workshop.expect(&format!("{STRESS} --files w --checker checker"), 0, &["no difference"]);

    workshop.script("asker", r#"cat "$1"; echo; read count; [ $count = $(wc -w < "$1") ]"#);
    workshop.script("solution", "read line; echo 1");
    workshop.expect(&STRESS.replace("--reference brute", "--interactor asker"), 1, &["WA seed-"]);
}

#[test]
fn a_generator_that_never_varies_is_pointed_out() {
    workshop("0").expect(STRESS, 0, &["warning: the generator always prints the same input"]);
}
