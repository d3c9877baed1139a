//! Words, lines, positions, encodings and size limits.

mod toy;

use std::io::{self, ErrorKind, Read};

use io_util::testing::{self, Pieces};
use io_util::{read, Problem, Reader, Result, Token};
use toy::Toy;

type Take = for<'a> fn(&'a mut Reader) -> Result<Token<'a>>;
const WORD: Take = |input| input.word("a word");
const LINE: Take = |input| input.line("a line");
const RAW_LINE: Take = |input| input.raw_line("a row");

/// Every token with its position, or the error.
fn tokens(source: impl Read, take: Take) -> String {
    let all = read(source, |input| {
        let mut tokens = Vec::new();
        while !input.is_at_end()? {
            let token = take(input)?;
            tokens.push(format!("{} {}", token.at, token.text()));
        }
        Ok(tokens.join("|"))
    });
    all.map_or_else(|error| error.to_string(), |solved| solved.answer)
}

fn check(input: impl AsRef<[u8]>, take: Take, expected: &str) {
    for piece in [1, 2, 3, 5, usize::MAX] {
        let got = tokens(Pieces { input: input.as_ref(), piece }, take);
        assert!(got == expected, "in pieces of {piece}: {got:.200}");
    }
}

fn utf16(text: &str, byte_order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(byte_order).collect()
}

#[test]
fn finds_tokens_and_their_places_in_every_encoding() {
    let text = " 1à,b\t😀¢\u{A0}c \u{A0}\t\r\n\r\u{A0}d\n\ne";
    let marked = format!("\u{FEFF}{text}").into_bytes();
    for input in [text.into(), marked, utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes)]
    {
        check(&input, WORD, "1:2 1à,b|1:7 😀¢|1:10 c|3:2 d|5:1 e");
        check(&input, LINE, "1:2 1à,b\t😀¢\u{A0}c|3:2 d|5:1 e");
    }
    check(";a ,b", WORD, "1:1 ;a|1:4 ,b");
    check("", WORD, "");
    check("abc\n\u{A0}", WORD, "1:1 abc");
}

#[test]
fn refuses_broken_encodings_in_place() {
    let start = utf16("a\nșb", u16::to_le_bytes);
    for input in [
        b"a\n\xC8\x99b\xE3c".to_vec(),
        b"a\n\xC8\x99b\xC2".to_vec(),
        [&start[..], b"c"].concat(),
        [&start[..], b"\x00\xD8c\x00"].concat(),
        [&start[..], b"\x00\xD8"].concat(),
        [&start[..], b"\x00\xDC"].concat(),
    ] {
        check(
            input,
            WORD,
            "2:3: found bytes that are neither UTF-8 nor marked UTF-16; save as UTF-8",
        );
    }
}

#[test]
fn a_raw_line_keeps_its_blanks_and_may_be_empty() {
    check(" a \r\n\n\t\rb\u{A0}\n \n", RAW_LINE, "1:1  a |2:1 |3:1 \t|4:1 b\u{A0}");
    let grid = |text: &str| {
        let rows = read(text.as_bytes(), |input| {
            let count = input.number("the count", 0..9)?;
            (0..count).map(|_| Ok(input.raw_line("a row")?.text().to_string() + "|")).collect()
        });
        rows.map_or_else(|error| error.to_string(), |solved| solved.answer)
    };
    assert_eq!(grid("3 \r\n # \r\n\r\n  \r\n"), " # ||  |");
    assert_eq!(grid("2\n#\n"), "3:1: expected a row, but the input ends");
    assert_eq!(grid("2\n#\n\x1A"), "3:2: expected a row, but the input ends");
    assert_eq!(grid("1 # #\n"), "1:3: expected a row on a line of its own, found `# #`");
}

#[test]
fn ctrl_z_is_dropped_only_as_the_very_last_character() {
    for take in [WORD, LINE, RAW_LINE] {
        check("a\x1A", take, "1:1 a");
        check("a\r\n\x1A", take, "1:1 a");
        check("\x1A\nb", take, "1:1 \x1A|2:1 b");
    }
}

#[test]
fn a_token_may_be_of_any_length() {
    for length in (505..520).chain([3_000_000]) {
        let long = "a".repeat(length);
        for take in [WORD, LINE, RAW_LINE] {
            let found = tokens(format!("{long}\r{long}\nb").as_bytes(), take);
            assert!(found == format!("1:1 {long}|2:1 {long}|3:1 b"), "{length}");
        }
    }
}

#[test]
fn a_problem_may_limit_that_length() {
    let word: Take = |input| {
        input.limit_length(64);
        WORD(input)
    };
    let longest = "a".repeat(64 << 10);
    check(format!(" {longest}\u{A0}b"), word, &format!("1:2 {longest}|1:65539 b"));
    check(utf16(&longest, u16::to_le_bytes), word, &format!("1:1 {longest}"));
    check(format!("b\n{longest}a\n"), word, "2:1: a word is longer than 64 KiB");
    assert_eq!(tokens(io::repeat(b'a'), word), "1:1: a word is longer than 64 KiB");

    let within_the_buffer: Take = |input| {
        input.limit_length(1);
        LINE(input)
    };
    check("a".repeat(1025) + "\n", within_the_buffer, "1:1: a line is longer than 1 KiB");
}

#[test]
fn an_input_may_have_64_mib_and_no_more() {
    let skim = |length| {
        let skimmed = read(io::repeat(b'a').take(length), |input| {
            while let length @ 1.. = input.upcoming()?.len() {
                input.advance(length, 0);
            }
            Ok(())
        });
        skimmed.err().map(|error| error.to_string())
    };
    assert_eq!(skim(64 << 20), None);
    for length in [(64 << 20) + 1, u64::MAX] {
        assert_eq!(skim(length).unwrap(), "1:67108865: the input is longer than 64 MiB");
    }
}

/// Fails once, then ends.
struct Fault(Option<ErrorKind>);

impl Read for Fault {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), |kind| Err(kind.into()))
    }
}

#[test]
fn an_interrupted_read_is_repeated_and_a_failed_one_is_no_refusal() {
    let source = |kind| b"1 2".chain(Fault(Some(kind))).chain(&b"3"[..]);
    assert_eq!(tokens(source(ErrorKind::Interrupted), WORD), "1:1 1|1:3 23");
    assert_eq!(tokens(source(ErrorKind::TimedOut), WORD), "timed out");
}

#[test]
fn a_refusal_does_not_wait_for_more_input() {
    let source = Pieces { input: b"1 x\n", piece: 1 }.chain(Fault(Some(ErrorKind::TimedOut)));
    let error = read(source, Toy::<false>::solve).err().unwrap().to_string();
    assert!(error.starts_with("1:3: number 1 of 1 is `x`"), "{error}");
}

#[test]
fn a_large_input_streams_through_a_buffer_of_48_kib() {
    let sizes = read(io::repeat(b'a').take(200 << 10), |input| {
        let mut sizes = Vec::new();
        while let length @ 1.. = input.upcoming()?.len() {
            input.advance(length, 0);
            sizes.push(length >> 10);
        }
        Ok(sizes)
    });
    assert_eq!(sizes.unwrap().answer, [12, 48, 48, 48, 44]);
}

#[test]
fn messages_name_the_item_and_what_was_found() {
    let rule = "it must be a whole number from 1 to 4294967295";
    for (input, outcome) in [
        ("003 -99 0 99", "0"),
        ("4 1;1;1,1", "4\n1:1: the count is 4; the statement allows 1 to 3\n1:4: found a comma or semicolon where the statement has a space"),
        ("0", &format!("1:1: the count is `0`; {rule}")),
        ("+1 1", &format!("1:1: the count is `+1`; {rule}")),
        ("4294967296", &format!("1:1: the count is `4294967296`; {rule}")),
        ("\x1B[2J\u{200B}", &format!(r"1:1: the count is `\u{{1b}}[2J\u{{200b}}`; {rule}")),
        ("abcdefghijklmnopqrstuvwxy", &format!("1:1: the count is `abcdefghijklmnopqrstuvwx...`; {rule}")),
        ("4294967295 1 1\n", "2:1: expected number 3 of 4294967295, but the input ends after 2"),
        ("1 1\n 2 3", "2:2: expected the input to end after number 1 of 1, found `2`"),
    ] {
        assert_eq!(testing::outcome::<Toy<false>>(input.as_bytes(), usize::MAX), outcome);
    }
}
