//! `number` and `numbers`, held to `str::parse` and to the positions of `word`.

use std::cell::Cell;
use std::fmt::Debug;
use std::ops::{Bound, RangeBounds};

use io_util::reference::Rng;
use io_util::testing::Pieces;
use io_util::{read, Item, Number, Reader, Result};

/// The values, or where the first bad word stands.
fn outcome<T>(
    text: &str,
    piece: usize,
    take: impl FnOnce(&mut Reader) -> Result<Vec<T>>,
) -> std::result::Result<Vec<T>, String> {
    let solved = read(Pieces { input: text.as_bytes(), piece }, take);
    let place = |error: io_util::Error| error.to_string().split(" is `").next().unwrap().into();
    solved.map(|solved| solved.answer).map_err(place)
}

fn check<T: Number + Debug>(
    text: &str,
    count: usize,
    piece: usize,
    range: impl RangeBounds<T> + Clone,
) {
    let item = |place| Item::nth("value", place, count);
    let expected = outcome(text, usize::MAX, |input| {
        let parse = |place| {
            let word = input.word(item(place))?;
            let value = word.text().parse().ok().filter(|value| range.contains(value));
            value.filter(|_| !word.text().starts_with('+')).ok_or_else(|| word.error(""))
        };
        (1..=count).map(parse).collect()
    });
    let singly = outcome(text, piece, |input| {
        (1..=count).map(|place| input.number(item(place), range.clone())).collect()
    });
    let together = outcome(text, piece, |input| input.numbers("value", count, range.clone()));
    assert_eq!(singly, expected, "{text:?} in pieces of {piece}");
    assert_eq!(together, expected, "{text:?} in pieces of {piece}");
}

#[test]
fn every_length_is_read_at_every_offset_and_cut() {
    let crowd = "7 ".repeat(60);
    for (length, sign) in (1..=40).flat_map(|length| [(length, ""), (length, "-")]) {
        let digits = &"9182736450".repeat(4)[..length];
        for offset in 0..70 {
            let text = format!("{crowd}{:offset$}{sign}{digits} {crowd}", "");
            check::<i128>(&text, 121, usize::MAX, ..);
            check::<i64>(&text, 121, usize::MAX, ..);
            check::<u64>(&text, 121, usize::MAX, ..);
        }
        let text = format!("{crowd}{sign}{digits}\r\n{crowd}");
        for cut in 115..170 {
            check::<i128>(&text, 121, cut, ..);
        }
    }
}

#[test]
fn any_byte_beside_or_inside_a_number_gives_what_parse_gives() {
    for (place, byte) in (100..170).flat_map(|place| (0..128).map(move |byte| (place, byte))) {
        let mut text = "-12 3456\r\n".repeat(30).into_bytes();
        text[place] = byte;
        check::<i32>(&String::from_utf8(text).unwrap(), 60, usize::MAX, ..);
    }
}

#[test]
fn random_lists_give_what_parse_gives() {
    let mut rng = Rng::with_seed(0);
    let gaps = [" ", "\n", "\r\n", " \n", "\t", "  ", "\r", "\u{A0}", " \r\n\n"];
    let ends = [i64::MAX.into(), i64::MIN.into(), u64::MAX.into(), 255, i128::MAX - 1];
    for _ in 0..3000 {
        let count = rng.usize(..120);
        let bits = rng.u32(1..70);
        let kinds = rng.usize(1..=gaps.len());
        let mut text = String::new();
        for _ in 0..count {
            text += &match rng.u16(..600) {
                0 => (ends[rng.usize(..ends.len())] + rng.i128(-1..=1)).to_string(),
                1 => ["-0", "+1", "-", "1-2", "--1", "1.5", "1e3"][rng.usize(..7)].into(),
                2 => format!("{:01$}", 5, rng.usize(..45)),
                _ => (rng.i128(..1 << bits).rem_euclid(1 << bits) - [0, 99][count % 2]).to_string(),
            };
            text += gaps[rng.usize(..kinds)];
        }
        let claimed = [count, count, count + 1, count / 2][rng.usize(..4)];
        let piece = [usize::MAX, rng.usize(1..400)][rng.usize(..2)];
        check::<u8>(&text, claimed, piece, ..);
        check::<i64>(&text, claimed, piece, ..);
        check::<i64>(&text, claimed, piece, -90..1 << 40);
        check::<u128>(&text, claimed, piece, ..);
        check::<f32>(&text, claimed, piece, f32::MIN..=f32::MAX);
        check::<f64>(&text, claimed, piece, 0.0..);
    }
}

/// A range that holds everything, and counts the numbers that reach the general path: only that
/// asks for its bounds.
struct Spy<'a>(&'a Cell<usize>);

impl RangeBounds<i64> for Spy<'_> {
    fn start_bound(&self) -> Bound<&i64> {
        self.0.set(self.0.get() + 1);
        Bound::Unbounded
    }

    fn end_bound(&self) -> Bound<&i64> {
        Bound::Unbounded
    }

    fn contains<U: ?Sized>(&self, _: &U) -> bool {
        true
    }
}

#[test]
fn the_fast_paths_take_nearly_all_of_a_tidy_input() {
    let general = &Cell::new(0);
    for gap in [" ", "\n", "\r\n", " \n"] {
        let singly = |input: &mut Reader| {
            (0..1000).try_for_each(|_| input.number("n", Spy(general)).map(drop))
        };
        read(format!("-12345{gap}").repeat(1000).as_bytes(), singly).unwrap();
        assert!(general.take() < 20, "{gap:?}");
    }
    // Only the path for lists takes this gap.
    let together = |input: &mut Reader| input.numbers("value", 1000, Spy(general));
    read("-12345  ".repeat(1000).as_bytes(), together).unwrap();
    assert!(general.take() < 20);
}

#[test]
fn a_refusal_names_the_real_cause() {
    fn rule<T: Number + Debug>(text: &str, range: impl RangeBounds<T>) -> String {
        let error = read(text.as_bytes(), |input| input.number("n", range)).unwrap_err();
        error.to_string().replace(&format!("1:1: n is `{text}`; it must be "), "")
    }
    assert_eq!(rule("+5", 0..=9), "written without `+`");
    assert_eq!(rule("10", 0..=9), "at least 0 and at most 9");
    assert_eq!(rule("9", ..9), "below 9");
    assert_eq!(rule("-0.5", 0.0..), "at least 0");
    assert_eq!(rule::<u8>("256", ..), "at least 0 and at most 255");
    assert_eq!(rule::<u8>("-1", 1..), "at least 1 and at most 255");
    for text in ["2.5", "-", "x"] {
        assert_eq!(rule(text, 0..=9), "a whole number");
    }
    for text in ["nan", "inf", "-infinity", "1e999", "2,5"] {
        assert_eq!(rule::<f64>(text, ..), "a finite number, such as 2.5");
    }
}

#[test]
fn a_count_that_the_input_does_not_back_up_reserves_nothing() {
    let error = read(&b"1 2"[..], |input| input.numbers::<u64>("value", usize::MAX, ..));
    let expected = format!("1:4: expected value 3 of {}, but the input ends after 2", usize::MAX);
    assert_eq!(error.unwrap_err().to_string(), expected);
}

#[test]
fn a_warning_points_at_the_number_just_read() {
    let text = format!("{0}\r\n1 50 {0}", "1 ".repeat(99));
    let solved = read(text.as_bytes(), |input| {
        let values = input.numbers("value", 101, 0..)?;
        input.check_limits("the last", values[100], 0..=9);
        input.numbers("value", 99, 0..)
    });
    let warning = "2:3: the last is 50; the statement allows 0 to 9";
    assert_eq!(solved.unwrap().warnings[0].to_string(), warning);
}
