//! Serves the one kind of request that the extension sends: a `POST` of JSON to this computer.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::process::MB;

/// The extension posts to all of these. The last is CPH's, which may be running too.
const USUAL_PORTS: [u16; 7] = [10043, 10045, 10042, 1327, 4244, 6174, 27121];
const LARGEST_HEAD: u64 = 64 << 10;
const LARGEST_BODY: u64 = 64 * MB;
const MOST_HEADERS: usize = 100;
/// How long a sender may stay silent.
const PATIENCE: Duration = Duration::from_secs(10);
const OWN_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

pub struct Server(TcpListener);

impl Server {
    /// Without a `port`, it takes the first usual one that is free.
    pub fn start(port: Option<u16>) -> Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match port {
            Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}"))?,
            None => USUAL_PORTS.into_iter().flat_map(bind).next().context(
                "the extension's usual ports are all taken; give --port, and add that port in its options",
            )?,
        };
        Ok(Self(listener))
    }

    pub fn port(&self) -> Result<u16> {
        Ok(self.0.local_addr()?.port())
    }

    /// Gives `take` each request's body, or why it is refused, one at a time and without end. `take`
    /// returns whether it has accepted the body.
    pub fn serve(&self, take: impl FnMut(Result<Vec<u8>>) -> bool + Send) {
        let take = &Mutex::new(take);
        thread::scope(|scope| {
            for mut sender in self.0.incoming().flatten() {
                // A browser may open a connection and leave it unused, which must hold nobody up.
                scope.spawn(move || {
                    let Some(body) = read_body(&sender).transpose() else { return };
                    let is_taken = take.lock().expect("no thread panics while it holds this")(body);
                    let status = if is_taken { "200 OK" } else { "400 Bad Request" };
                    let reply = format!(
                        "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
                    );
                    // The extension ignores the reply, and may be gone.
                    _ = sender.write_all(reply.as_bytes());
                    // Closing with a refused body unread would cut the sender off before the reply.
                    _ = sender.shutdown(Shutdown::Write);
                    _ = io::copy(&mut sender.take(2 * LARGEST_BODY), &mut io::sink());
                });
            }
        });
    }
}

/// There is none if nothing at all was sent.
fn read_body(mut sender: &TcpStream) -> Result<Option<Vec<u8>>> {
    sender.set_read_timeout(Some(PATIENCE))?;
    let mut reader = BufReader::new(sender);
    if !reader.fill_buf().is_ok_and(|start| !start.is_empty()) {
        return Ok(None);
    }
    let mut head = Vec::new();
    let mut limited = reader.by_ref().take(LARGEST_HEAD);
    while !head.ends_with(b"\n\r\n") && limited.read_until(b'\n', &mut head)? > 0 {}

    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    let parsed = request.parse(&head).context("it is not HTTP")?;
    ensure!(parsed.is_complete(), "its headers do not end");
    let length = admitted_length(&request)?;
    if header(&request, "expect").is_some() {
        sender.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }
    let mut body = Vec::new();
    reader.take(length).read_to_end(&mut body)?;
    ensure!(body.len() as u64 == length, "it ends too early");
    Ok(Some(body))
}

/// The length of the body, unless the request may come from a web page. A page can post JSON only
/// with its `Origin`, or by giving this computer a name of its own.
fn admitted_length(request: &httparse::Request) -> Result<u64> {
    ensure!(request.method == Some("POST"), "it is no POST");
    let origin = header(request, "origin").unwrap_or_default();
    let is_of_a_page =
        origin.starts_with("http:") || origin.starts_with("https:") || origin == "null";
    ensure!(!is_of_a_page, "it comes from the web page {origin}");
    let host = header(request, "host").unwrap_or_default();
    let name =
        host.rsplit_once(':').filter(|_| !host.ends_with(']')).map_or(&*host, |(name, _)| name);
    ensure!(OWN_NAMES.contains(&name), "it is addressed to `{host}`, and not to localhost");
    let kind = header(request, "content-type").unwrap_or_default();
    ensure!(kind.split(';').next().map(str::trim) == Some("application/json"), "it is not JSON");
    let Some(Ok(length)) = header(request, "content-length").map(|length| length.parse()) else {
        bail!("it does not give its length");
    };
    ensure!(length <= LARGEST_BODY, "it is over {} MB", LARGEST_BODY / MB);
    Ok(length)
}

/// In lower case.
fn header(request: &httparse::Request, name: &str) -> Option<String> {
    let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(found.value).trim().to_lowercase())
}
