//! `listen`, with messages in the form that Competitive Companion sends.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::program;
use crate::workshop::{Workshop, c_program};

const JSON: &str = "Host: localhost\r\nContent-Type: application/json";

struct Listening {
    workshop: Workshop,
    judge: Child,
    printed: BufReader<ChildStdout>,
    port: u16,
}

impl Listening {
    fn new() -> Self {
        let workshop = Workshop::new();
        std::fs::remove_dir_all(workshop.path("tests")).unwrap();
        let mut command = workshop.enter(program(), "listen --port 0");
        let mut judge = command.stdout(Stdio::piped()).spawn().unwrap();
        let printed = BufReader::new(judge.stdout.take().unwrap());
        let mut listening = Self { workshop, judge, printed, port: 0 };
        listening.port = listening.line().split([' ', ';']).nth(3).unwrap().parse().unwrap();
        listening
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        self.printed.read_line(&mut line).unwrap();
        line.trim_end().into()
    }

    /// Gives the reply's status, and the first line that the judge prints.
    fn send(&mut self, request: &str) -> (String, String) {
        let mut link = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        link.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        link.read_to_string(&mut reply).unwrap();
        (reply[9..12].into(), self.line())
    }

    fn post(&mut self, message: &Value) -> String {
        let (status, line) = self.send(&request(JSON, &message.to_string()));
        assert_eq!(status, "200", "{line}");
        line
    }

    fn names(&self) -> String {
        let entries = self.workshop.path("").read_dir().unwrap().flatten();
        let mut names =
            Vec::from_iter(entries.map(|entry| entry.file_name().display().to_string()));
        names.sort();
        names.join(" ")
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        self.judge.kill().unwrap();
        self.judge.wait().unwrap();
    }
}

fn request(headers: &str, body: &str) -> String {
    format!("POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

fn problem(name: &str, answer: &str) -> Value {
    json!({
        "name": name, "url": format!("https://example.org/{name}"), "timeLimit": 1500, "memoryLimit": 128,
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "tests": [{"input": "3 4", "output": answer}],
    })
}

#[test]
fn a_problem_arrives_and_replaces_nothing() {
    let mut listening = Listening::new();
    listening.workshop.write("template.c", c_program(r#"puts("7");"#));
    let line = listening.post(&problem("G. Castle", "7"));
    assert_eq!(line, "G. Castle: 1 test in G, 1500 ms, 128 MB; run `judge G.c`");
    listening.workshop.expect("G.c", 0, &["1/1  AC", "of 1500 ms", "of 128 MB"]);

    listening.workshop.write("G/1.out", "edited");
    assert_eq!(listening.post(&problem("G. Castle", "7")), "G. Castle: it is in G already");
    listening.workshop.write("gTower.py", "mine");
    assert!(listening.post(&problem("g. Tower", "8")).ends_with("run `judge gTower.py`"));
    assert_eq!(listening.workshop.read("G/1.out"), "edited");
    assert_eq!(listening.workshop.read("gTower/1.out"), "8\n");
    assert_eq!(
        listening.names(),
        "G G.c G.judge.toml gTower gTower.judge.toml gTower.py template.c"
    );

    std::fs::remove_dir_all(listening.workshop.path("G")).unwrap();
    listening.workshop.edit("G.judge.toml", "1500", "1400");
    assert_eq!(
        listening.post(&problem("G. Castle", "7")),
        "G. Castle: 1 test in G; run `judge G.c`"
    );
    listening.workshop.write("g.py", "print(7)");
    listening.workshop.expect("g.py", 0, &["1/1  AC", "of 1400 ms"]);
}

#[test]
fn what_a_message_holds_stays_text() {
    let mut listening = Listening::new();
    let mut message = problem("../A\nchecker = 'x'\u{1B}[2J", "7");
    message["input"] = json!({"type": "file", "fileName": "../a\"\nflags = \"-x"});
    message["timeLimit"] = json!(-1);
    assert!(listening.post(&message).starts_with(r"../A\nchecker = 'x'\u{1b}[2J: 1 test"));
    assert!(listening.line().contains("time limit is not saved"));
    assert!(listening.line().contains("standard streams"));
    let settings = listening.workshop.read("Acheckerx2J.judge.toml");
    assert_eq!(Vec::from_iter(settings.lines().skip(1)), ["memory-limit-mb = 128"]);

    message = problem("B. Guess", "7");
    message["interactive"] = json!(true);
    message["output"] = json!({"type": "file", "fileName": "b.out"});
    assert!(
        listening
            .post(&message)
            .contains("no tests, 1500 ms, 128 MB, writes b.out; it is interactive")
    );
    assert_eq!(listening.names(), "Acheckerx2J Acheckerx2J.judge.toml B.judge.toml");
    listening.workshop.write("b.c", "");
    listening.workshop.expect("b.c", 2, &["needs an interactor", "B-interactor.py"]);
}

#[test]
fn a_bad_message_is_refused_and_the_next_is_served() {
    let mut listening = Listening::new();
    let _silent = TcpStream::connect(("127.0.0.1", listening.port)).unwrap();
    let body = problem("A. Sum", "7").to_string();
    for (sent, cause) in [
        (request(&format!("{JSON}\r\nOrigin: HTTPS://example.org"), &body), "web page"),
        (request(&format!("{JSON}\r\nOrigin: null"), &body), "web page"),
        (request(&JSON.replace("localhost", "localhost.example.org"), &body), "not to localhost"),
        (request(&JSON.replace("application/json", "text/plain"), &body), "not JSON"),
        (request(JSON, &body).replace("POST", "PUT"), "no POST"),
        (request(JSON, "{ half"), "no problem of Competitive Companion"),
        (request(JSON, "").replace("Length: 0", "Length: 67108865"), "over 64 MB"),
        ("\0\r\n\r\n".into(), "not HTTP"),
    ] {
        let (status, line) = listening.send(&sent);
        assert!(status == "400" && line.contains(cause), "{cause}: {line}");
    }
    assert_eq!(listening.names(), "");
    let from_extension =
        request(&format!("{JSON}; charset=UTF-8\r\nOrigin: moz-extension://a"), &body);
    assert_eq!(listening.send(&from_extension).0, "200");
    listening.workshop.expect(&format!("listen --port {}", listening.port), 2, &["cannot listen"]);
}
