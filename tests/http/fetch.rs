//! `fetch`, against servers that the tests start.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::support::{Server, command};

fn printed(command: &mut Command, input: &str) -> String {
    let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    process.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = process.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn run(options: &str) -> Command {
    let mut command = command("run");
    command.args(["--no-config", "--timeout=120000"]).args(options.split_whitespace());
    command
}

fn outcome(options: &str, url: &str) -> String {
    let source = "fetch(process.argv[2])
        .then((response) => response.status, (error) => error.cause?.code ?? error.message)
        .then(console.log)";
    printed(run(options).args(["-", url]), source)
}

/// The expected output is that of Node.js.
#[test]
fn it_behaves_as_in_node() {
    for options in ["--allow-net", "--allow-net --tier=jit --gc-stress"] {
        let (home, away) = (Server::start(""), Server::start(""));
        let client = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/http/client.mjs");
        assert_eq!(
            printed(run(options).args([client, &home.address, &away.address]), ""),
            include_str!("client.out")
        );
    }
}

#[test]
fn each_hop_needs_permission() {
    let (home, away) = (Server::start(""), Server::start(""));
    let url = format!("http://{}/redirect?to=http://{}/hello", home.address, away.address);
    assert!(outcome("", &url).contains(&format!("--allow-net={}", home.address)));
    let only_home = format!("--allow-net={}", home.address);
    assert!(outcome(&only_home, &url).contains(&format!("--allow-net={}", away.address)));
    assert_eq!(away.get("/state").json()["requests"], 1);
    assert_eq!(outcome(&format!("{only_home},{}", away.address), &url), "200\n");
}

#[test]
fn a_response_may_have_many_headers() {
    let server = Server::start("");
    assert_eq!(outcome("--allow-net", &format!("http://{}/cookies", server.address)), "299\n");
}

#[test]
fn an_upload_must_have_its_stated_length() {
    let source = "for (const length of [2, 3, 4]) {
        const init = { method: 'POST', body: new Blob(['abc']).stream(), duplex: 'half' };
        const sent = fetch(process.argv[2], { ...init, headers: { 'content-length': length } });
        console.log(await sent.then((response) => response.text(), (error) => error.message));
    }";
    let server = Server::start("");
    let url = format!("http://{}/size", server.address);
    assert_eq!(printed(run("--allow-net").args(["-", &url]), source), "fetch failed\n3\nfetch failed\n");
}

#[test]
fn a_refused_connection_has_its_code() {
    // A socket that is bound but does not listen keeps the port from anything else.
    let socket = socket2::Socket::new(socket2::Domain::IPV4, socket2::Type::STREAM, None).unwrap();
    socket.bind(&std::net::SocketAddr::from(([127, 0, 0, 1], 0)).into()).unwrap();
    let address = socket.local_addr().unwrap().as_socket().unwrap();
    assert_eq!(outcome("--allow-net", &format!("http://{address}/")), "ECONNREFUSED\n");
}

#[test]
fn a_certificate_must_be_trusted_and_name_the_host() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/http");
    for (trusted, expected) in
        [("", "refused refused 200 refused\n"), ("loopback.pem", "200 refused 200 200\n")]
    {
        let mut command = run("--allow-net --allow-read secure.mjs loopback.pem");
        assert_eq!(printed(command.current_dir(&folder).env("NODE_EXTRA_CA_CERTS", trusted), ""), expected);
    }
}
