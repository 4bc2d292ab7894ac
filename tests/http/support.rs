//! A server process, and a client that sends exactly the bytes that it is given.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::{Duration, Instant};

pub const SERVICE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/http/service.mjs");
/// Reached only when a test fails.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn command(subcommand: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gbc-jit"));
    command.arg(subcommand);
    command
}

pub fn eventually(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "the condition never held");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub struct Server {
    process: Child,
    errors: BufReader<ChildStderr>,
    log: String,
    pub address: String,
}

impl Server {
    pub fn start(options: &str) -> Self {
        Self::spawn(command("serve").args(["--no-config", SERVICE]).args(options.split_whitespace()))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut process = command.arg("--port=0").stderr(Stdio::piped()).spawn().unwrap();
        let errors = BufReader::new(process.stderr.take().unwrap());
        let mut server = Self { process, errors, log: String::new(), address: String::new() };
        while !server.log.contains("Listening on") {
            assert!(server.errors.read_line(&mut server.log).unwrap() > 0, "{}", server.log);
        }
        server.address = server.log.rsplit('/').nth(1).unwrap().into();
        server
    }

    pub fn connect(&self) -> Client {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Client(BufReader::new(stream))
    }

    pub fn get(&self, path: &str) -> Response {
        self.connect().get(path)
    }

    /// Waits until the service has noted `event`.
    pub fn expect(&self, event: &str) {
        eventually(|| self.get("/state").body.contains(event));
    }

    pub fn terminate(&self) {
        let process = nix::unistd::Pid::from_raw(self.process.id() as i32);
        nix::sys::signal::kill(process, nix::sys::signal::SIGTERM).unwrap();
    }

    /// The exit code and standard error.
    pub fn finish(mut self) -> (Option<i32>, String) {
        self.errors.read_to_string(&mut self.log).unwrap();
        (self.process.wait().unwrap().code(), std::mem::take(&mut self.log))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub head: String,
    /// Empty unless there is a `content-length`.
    pub body: String,
}

impl Response {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

pub struct Client(BufReader<TcpStream>);

impl Client {
    pub fn send(&mut self, text: &str) -> &mut Self {
        self.0.get_mut().write_all(text.as_bytes()).unwrap();
        self
    }

    /// `headers` are whole lines.
    pub fn ask(&mut self, method_and_path: &str, headers: &str) -> &mut Self {
        self.send(&format!("{method_and_path} HTTP/1.1\r\nHost: test\r\n{headers}\r\n"))
    }

    pub fn get(&mut self, path: &str) -> Response {
        self.ask(&format!("GET {path}"), "").response()
    }

    pub fn read_through(&mut self, end: &str) -> String {
        let mut text = String::new();
        while !text.ends_with(end) {
            assert!(self.0.read_line(&mut text).unwrap() > 0, "closed after {text:?}");
        }
        text
    }

    pub fn response(&mut self) -> Response {
        let head = self.read_through("\r\n\r\n");
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut body = String::new();
        self.0.by_ref().take(length.unwrap_or(0)).read_to_string(&mut body).unwrap();
        Response { status: head[9..12].parse().unwrap(), head, body }
    }

    pub fn stop_sending(&mut self) -> &mut Self {
        self.0.get_ref().shutdown(Shutdown::Write).unwrap();
        self
    }

    pub fn is_reset(&mut self) -> bool {
        self.0.read_to_end(&mut Vec::new()).is_err_and(|error| error.kind() == ErrorKind::ConnectionReset)
    }

    /// Waits until the server closes the connection.
    pub fn rest(&mut self) -> String {
        let mut text = String::new();
        self.0.read_to_string(&mut text).unwrap();
        text
    }
}
