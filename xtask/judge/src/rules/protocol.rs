//! The one table of checker protocols: how a checker is called, and what its reply means.

use anyhow::{Context, Result, bail, ensure};

use self::Argument::{Answer, Feedback, Flags, Input, Number, Output, Worth};
use super::points::{Credit, FULL_MARKS};

pub struct Protocol {
    pub name: &'static str,
    pub arguments: &'static [Argument],
    /// The output comes on standard input.
    pub reads_stdin: bool,
    /// It finds `NAME.in`, `NAME.out` and `NAME.ok` in its folder, and speaks in whole points.
    pub whole_points: bool,
    /// It may look at the solution's source in [`SOURCE_FILE`], as on Kilonova.
    pub gets_source: bool,
    /// If it serves interactors too, the statuses with which one lets the solution finish.
    pub accepting: Option<&'static [i32]>,
    /// An error means that the checker has failed.
    pub decide: fn(&Reply) -> Result<Decision>,
}

impl Protocol {
    /// Only there can a checker replace a test's points.
    pub fn has_feedback_folder(&self) -> bool {
        self.arguments.contains(&Feedback)
    }

    /// Only there can an interactor leave a log for a checker.
    pub fn gets_an_output_file(&self) -> bool {
        self.arguments.contains(&Output)
    }
}

/// What a checker is told on its command line.
#[derive(Clone, Copy, PartialEq)]
pub enum Argument {
    Input,
    /// An interactor writes its log there.
    Output,
    Answer,
    /// A folder for its messages and scores.
    Feedback,
    /// Those that the package has for the test.
    Flags,
    /// The test's number, and its points.
    Number,
    Worth,
}

/// What a checker's number of points is measured in, where its protocol leaves that open.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scale {
    #[default]
    Usual,
    /// At most what the test is worth.
    TestPoints,
    Percent,
    /// Polygon's tests may all be worth nothing, and then no number is known to be full marks.
    Unknown,
    /// A Kattis problem without points ignores a validator's score.
    Ignored,
}

/// All that a checker gave back, and what is needed to understand it.
#[derive(Default)]
pub struct Reply {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    /// The files in its feedback folder.
    pub judge_message: Option<String>,
    pub score: Option<String>,
    pub score_multiplier: Option<String>,
    /// Whether it printed its language's report of a crash.
    pub has_crashed: bool,
    /// Whether the solution printed [`PARTIALLY_CORRECT`], which the checker may only be repeating.
    pub may_echo_score: bool,
    /// The test's points, as the checker was told them.
    pub worth: f64,
    pub scale: Scale,
}

#[derive(Debug, PartialEq)]
pub struct Decision {
    pub credit: Credit,
    pub message: String,
}

/// What most protocols share, with testlib's way of replying.
const BY_ARGUMENTS: Protocol = Protocol {
    name: "",
    arguments: &[],
    reads_stdin: false,
    whole_points: false,
    gets_source: false,
    accepting: None,
    decide: testlib,
};

pub const TESTLIB: &Protocol = &Protocol {
    name: "testlib",
    arguments: &[Input, Output, Answer],
    accepting: Some(&[0, 7]),
    ..BY_ARGUMENTS
};
pub const CMS: &Protocol = &Protocol {
    name: "cms",
    arguments: &[Input, Answer, Output],
    gets_source: true,
    decide: cms,
    ..BY_ARGUMENTS
};
pub const KATTIS: &Protocol = &Protocol {
    name: "kattis",
    arguments: &[Input, Answer, Feedback, Flags],
    reads_stdin: true,
    accepting: Some(&[KATTIS_RIGHT]),
    decide: kattis,
    ..BY_ARGUMENTS
};
const OLYMPIAD: &Protocol = &Protocol {
    name: "olympiad",
    arguments: &[Number, Worth],
    whole_points: true,
    decide: points_first,
    ..BY_ARGUMENTS
};
const INFOARENA: &Protocol =
    &Protocol { name: "infoarena", whole_points: true, decide: points_first, ..BY_ARGUMENTS };
pub const KILONOVA_LEGACY: &Protocol = &Protocol {
    name: "kilonova-legacy",
    arguments: &[Output, Answer, Input],
    gets_source: true,
    decide: kilonova_legacy,
    ..BY_ARGUMENTS
};
/// What Kilonova makes of a `checker` among its attachments: it ignores the exit status.
pub const KILONOVA: &Protocol = &Protocol { name: "kilonova", decide: printed_share, ..*CMS };
/// The same for one that starts through testlib, and may still print a score of its own.
pub const KILONOVA_TESTLIB: &Protocol = &Protocol {
    name: "kilonova-testlib",
    decide: |reply| printed_share(reply).or_else(|_| testlib(reply)),
    ..*TESTLIB
};
/// Those that a user can name.
const PROTOCOLS: [&Protocol; 6] = [TESTLIB, CMS, KATTIS, OLYMPIAD, INFOARENA, KILONOVA_LEGACY];

pub const SOURCE_FILE: &str = "contestant.txt";
pub const KATTIS_RIGHT: i32 = 42;
pub const KATTIS_WRONG: i32 = 43;
/// How testlib starts its message for `_pc(n)`, of which 200 is full marks.
pub const PARTIALLY_CORRECT: &str = "partially correct (";

/// The names, for help texts and messages.
pub fn list() -> String {
    PROTOCOLS.map(|protocol| protocol.name).join(", ")
}

pub fn named(name: &str) -> Result<&'static Protocol> {
    let found = PROTOCOLS.into_iter().find(|protocol| protocol.name == name);
    found.with_context(|| format!("no protocol is called `{name}`; there are {}", list()))
}

fn testlib(reply: &Reply) -> Result<Decision> {
    let message = format!("{}{}", reply.stderr, reply.stdout);
    if let Some(rest) = message.strip_prefix(PARTIALLY_CORRECT)
        && !reply.may_echo_score
    {
        let number = rest.split(')').next().unwrap_or_default();
        return Ok(Decision { credit: share(number, 200.0)?, message });
    }
    let credit = match reply.status {
        0 => Credit::FULL,
        1 | 2 if !reply.has_crashed => Credit::NONE,
        7 => match testlib_points(reply, &message)? {
            Some(credit) => credit,
            None => {
                let message = message + " (partial points count as WA)";
                return Ok(Decision { credit: Credit::NONE, message });
            }
        },
        status @ (KATTIS_RIGHT | KATTIS_WRONG) => {
            bail!("ended with Kattis's status {status}, which needs --protocol kattis,")
        }
        status => bail!("failed with status {status}"),
    };
    Ok(Decision { credit, message })
}

/// The share in `points X`, if that is one.
fn testlib_points(reply: &Reply, message: &str) -> Result<Option<Credit>> {
    let Some(rest) = message.strip_prefix("points ") else { return Ok(None) };
    let (word, _) = first_word(rest);
    let Ok(points) = word.parse::<f64>() else { return Ok(None) };
    Ok(match reply.scale {
        Scale::Percent => Some(share(word, FULL_MARKS)?),
        Scale::TestPoints if reply.worth > 0.0 => Some(share(word, reply.worth)?),
        Scale::TestPoints => Some(if points > 0.0 { Credit::FULL } else { Credit::NONE }),
        Scale::Unknown if points == 0.0 => Some(Credit::NONE),
        Scale::Unknown => bail!(
            "gave {points} points where no test is worth any, so their scale is unknown \
             (a `checker` in the settings can give shares from 0 to 1),"
        ),
        Scale::Usual | Scale::Ignored => share(word, 1.0).ok(),
    })
}

fn cms(reply: &Reply) -> Result<Decision> {
    ensure!(reply.status == 0, "failed with status {}", reply.status);
    printed_share(reply)
}

fn printed_share(reply: &Reply) -> Result<Decision> {
    let credit = share(reply.stdout.trim_start().lines().next().unwrap_or_default().trim(), 1.0)?;
    let message = match reply.stderr.trim() {
        "translate:partial" => "the output is partly right",
        "translate:wrong" => "the output is wrong",
        message => message,
    };
    Ok(Decision { credit, message: message.into() })
}

fn kattis(reply: &Reply) -> Result<Decision> {
    let message = reply.judge_message.as_ref().unwrap_or(&reply.stderr).clone();
    let credit = match (reply.status, &reply.score, &reply.score_multiplier) {
        (KATTIS_WRONG, ..) => Credit::NONE,
        (KATTIS_RIGHT, ..) if reply.scale == Scale::Ignored => Credit::FULL,
        (KATTIS_RIGHT, None, None) => Credit::FULL,
        (KATTIS_RIGHT, Some(score), None) => kattis_points(score.trim(), reply)?,
        (KATTIS_RIGHT, None, Some(multiplier)) => {
            Credit::Scaled(share(multiplier.trim(), 1.0)?.share())
        }
        (KATTIS_RIGHT, ..) => bail!("wrote both score.txt and score_multiplier.txt"),
        (status, ..) => bail!("failed with status {status}"),
    };
    Ok(Decision { credit, message })
}

fn kattis_points(word: &str, reply: &Reply) -> Result<Credit> {
    /// A validator may print a test's whole worth with few decimals, rounded up.
    const ROUNDING: f64 = 1e-4;
    let points = number(word)?;
    if reply.scale != Scale::TestPoints {
        return Ok(Credit::Points(points));
    }
    // A sample's score is ignored.
    if reply.worth == 0.0 {
        return Ok(Credit::FULL);
    }
    ensure!(
        (0.0..=reply.worth + ROUNDING).contains(&points),
        "wrote {points} to score.txt, which is not from 0 to the test's {},",
        reply.worth
    );
    Ok(Credit::Points(points.min(reply.worth)))
}

/// The olympiads put the message after the points, and infoarena on standard error.
fn points_first(reply: &Reply) -> Result<Decision> {
    ensure!(reply.status == 0, "failed with status {}", reply.status);
    let (points, message) = first_word(&reply.stdout);
    Ok(Decision {
        credit: share(points, reply.worth)?,
        message: format!("{message} {}", reply.stderr),
    })
}

fn kilonova_legacy(reply: &Reply) -> Result<Decision> {
    let (percentage, message) = first_word(&reply.stdout);
    Ok(Decision { credit: share(percentage, FULL_MARKS)?, message: message.into() })
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace).unwrap_or((text, ""))
}

fn number(word: &str) -> Result<f64> {
    let number = word.parse().ok().filter(|number: &f64| number.is_finite());
    number.context("gave no score")
}

/// The share that the score in `word` is of `most`.
fn share(word: &str, most: f64) -> Result<Credit> {
    let score = number(word)?;
    ensure!(
        (0.0..=most).contains(&score),
        "gave a score of {score}, which is not from 0 to {most},"
    );
    Ok(Credit::Share(score.abs() / most))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The credit, or `failed`.
    fn decide(protocol: &str, reply: Reply) -> String {
        match (named(protocol).unwrap().decide)(&reply) {
            Ok(Decision { credit: Credit::Share(share), .. }) => share.to_string(),
            Ok(Decision { credit: Credit::Points(points), .. }) => format!("{points} points"),
            Ok(Decision { credit: Credit::Scaled(share), .. }) => format!("accepted, {share}"),
            Err(_) => "failed".into(),
        }
    }

    fn reply(status: i32, stdout: &str, stderr: &str) -> Reply {
        Reply {
            status,
            stdout: stdout.into(),
            stderr: stderr.into(),
            worth: 4.0,
            ..Reply::default()
        }
    }

    #[test]
    fn each_protocol_reads_its_own_kind_of_score() {
        for (protocol, status, stdout, stderr, expected) in [
            ("testlib", 0, "0", "ok", "1"),
            ("testlib", 1, "", "points 1", "0"),
            ("testlib", 2, "", "", "0"),
            ("testlib", 3, "", "", "failed"),
            ("testlib", 43, "", "", "failed"),
            ("testlib", 7, "", "points 0.25 close", "0.25"),
            ("testlib", 7, "", "points 1\n", "1"),
            ("testlib", 7, "", "points 30", "0"),
            ("testlib", 7, "", "points points_info=a", "0"),
            ("testlib", 0, "", "partially correct (0) no", "0"),
            ("testlib", 50, "", "partially correct (50)", "0.25"),
            ("testlib", 201, "", "partially correct (201)", "failed"),
            ("cms", 0, "1.0\n", "", "1"),
            ("cms", 0, "0.5\r\nmore", "", "0.5"),
            ("cms", 0, "-0.0", "", "0"),
            ("cms", 0, "", "1", "failed"),
            ("cms", 0, "1.5", "", "failed"),
            ("cms", 0, "-1", "", "failed"),
            ("cms", 0, "nan", "", "failed"),
            ("cms", 1, "1", "", "failed"),
            ("kattis", 42, "", "", "1"),
            ("kattis", 43, "", "", "0"),
            ("kattis", 0, "", "", "failed"),
            ("olympiad", 0, "3 Aproape", "", "0.75"),
            ("olympiad", 0, "5 Corect", "", "failed"),
            ("olympiad", 0, "Corect", "", "failed"),
            ("infoarena", 0, "4\n", "OK", "1"),
            ("infoarena", 1, "4\n", "", "failed"),
            ("kilonova-legacy", 9, "40 almost", "", "0.4"),
            ("kilonova-legacy", 0, "", "", "failed"),
        ] {
            let decided = decide(protocol, reply(status, stdout, stderr));
            assert_eq!(decided, expected, "{protocol}: {status} {stdout:?} {stderr:?}");
        }
    }

    #[test]
    fn testlib_takes_no_crash_or_echo_for_a_verdict() {
        assert_eq!(decide("testlib", Reply { has_crashed: true, ..reply(1, "", "") }), "failed");
        let echo = Reply { may_echo_score: true, ..reply(1, "", "partially correct (200)") };
        assert_eq!(decide("testlib", echo), "0");
    }

    #[test]
    fn polygon_has_its_own_scales() {
        for (scale, worth, points, expected) in [
            (Scale::TestPoints, 4.0, "points 1", "0.25"),
            (Scale::TestPoints, 4.0, "points 5", "failed"),
            (Scale::TestPoints, 0.0, "points 5", "1"),
            (Scale::TestPoints, 0.0, "points 0", "0"),
            (Scale::Unknown, 0.0, "points 0.2", "failed"),
            (Scale::Unknown, 0.0, "points 0", "0"),
            (Scale::Percent, 4.0, "points 1", "0.01"),
        ] {
            assert_eq!(decide("testlib", Reply { scale, worth, ..reply(7, "", points) }), expected);
        }
    }

    #[test]
    fn kattis_gives_points_in_files() {
        for (status, score, multiplier, scale, expected) in [
            (42, Some("250\n"), None, Scale::Usual, "250 points"),
            (42, Some("250\n"), None, Scale::Ignored, "1"),
            (42, Some("4"), None, Scale::TestPoints, "4 points"),
            (42, Some("4.1"), None, Scale::TestPoints, "failed"),
            (43, Some("250\n"), None, Scale::Usual, "0"),
            (42, None, Some("0.5\n"), Scale::Usual, "accepted, 0.5"),
            (42, Some("1"), Some("1"), Scale::Usual, "failed"),
            (42, Some("inf"), None, Scale::Usual, "failed"),
        ] {
            let score = score.map(String::from);
            let score_multiplier = multiplier.map(String::from);
            let reply = Reply { score, score_multiplier, scale, ..reply(status, "", "") };
            assert_eq!(decide("kattis", reply), expected);
        }
    }

    #[test]
    fn the_reason_is_taken_from_where_each_protocol_puts_it() {
        for (protocol, reply, expected) in [
            (CMS, reply(0, "0", "translate:wrong\n"), "the output is wrong"),
            (CMS, reply(0, "0.5", "translate:partial"), "the output is partly right"),
            (OLYMPIAD, reply(0, "0 Nu e bine", ""), "Nu e bine"),
            (KATTIS, Reply { judge_message: Some("far".into()), ..reply(43, "", "log") }, "far"),
        ] {
            assert_eq!((protocol.decide)(&reply).unwrap().message.trim(), expected);
        }
    }
}
