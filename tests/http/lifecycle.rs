//! Starting, workers and stopping.

use std::fs;
use std::net::TcpStream;

use crate::support::{SERVICE, Server, command, eventually};

#[test]
fn a_failed_engine_is_replaced_and_its_connections_stay_open() {
    let server = Server::start("--timeout=2000 --max-memory=32M");
    let mut bystander = server.connect();
    for path in ["/spin", "/spinLater", "/hoard", "/stray"] {
        let mut waiting = server.connect();
        waiting.ask("GET /wait", "");
        server.expect("waiting");
        assert_eq!([server.get(path).status, waiting.response().status], [500, 500], "{path}");
        assert_eq!(bystander.get("/state").json()["requests"], 1);
    }
    drop(bystander);
    server.terminate();
    let (code, log) = server.finish();
    assert_eq!((code, log.matches("replacing a worker").count()), (Some(0), 4), "{log}");
    assert!(["time limit", "memory limit", "secret"].iter().all(|cause| log.contains(cause)), "{log}");
}

#[test]
fn a_spinning_worker_does_not_hold_up_another() {
    let server = Server::start("--workers=2 --timeout=600000");
    let (mut first, mut second) = (server.connect(), server.connect());
    let identity = second.get("/identity").body;
    assert_ne!(first.get("/identity").body, identity);
    first.ask("GET /spin", "");
    assert!((0..50).all(|_| second.get("/identity").body == identity));
}

#[test]
fn sigterm_lets_open_requests_finish() {
    let server = Server::start("");
    let (mut idle, mut upload) = (server.connect(), server.connect());
    idle.get("/hello");
    upload
        .ask("POST /size", "Content-Length: 1\r\nExpect: 100-continue\r\n")
        .read_through("Continue\r\n\r\n");
    server.terminate();
    eventually(|| TcpStream::connect(&server.address).is_err());
    assert_eq!(idle.rest(), "");
    let response = upload.send("a").response();
    assert!(response.body == "1" && response.head.contains("connection: close"), "{response:?}");
    assert_eq!(server.finish().0, Some(0));
}

#[test]
fn a_drain_has_a_deadline() {
    let server = Server::start("--drain-timeout=100");
    let mut client = server.connect();
    client.ask("GET /wait", "");
    server.expect("waiting");
    server.terminate();
    assert!(server.finish().1.contains("requests unanswered"));
}

#[test]
fn process_exit_ends_the_server() {
    let server = Server::start("--workers=2");
    let mut client = server.connect();
    client.ask("GET /exit", "");
    assert_eq!(server.finish().0, Some(7));
}

#[test]
fn an_artifact_and_commonjs_can_be_served() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.cjs"), "module.exports = { fetch: () => new Response('héllo') };")
        .unwrap();
    let artifact = folder.path().join("service.gbc");
    assert!(
        command("bundle")
            .args(["--no-config", SERVICE, "--output"])
            .arg(artifact)
            .status()
            .unwrap()
            .success()
    );
    for file in ["service.gbc", "old.cjs"] {
        let server = Server::spawn(command("serve").current_dir(&folder).args([file, "--workers=2"]));
        assert_eq!(server.get("/hello").body, "héllo");
    }
}

#[test]
fn a_module_that_cannot_serve_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    for (source, cause) in
        [("export default {}", "fetch method"), ("throw 'early'", "early"), ("(", "SyntaxError")]
    {
        fs::write(folder.path().join("main.mjs"), source).unwrap();
        let output = command("serve").current_dir(&folder).args(["main.mjs", "--port=0"]).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}

#[test]
fn a_config_cannot_set_the_host() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("gbc.json"), r#"{ "host": "127.0.0.2", "max-body-size": 1 }"#).unwrap();
    let server = Server::spawn(command("serve").current_dir(&folder).arg(SERVICE));
    assert!(server.address.starts_with("127.0.0.1:"));
    assert_eq!(server.connect().ask("POST /size", "Content-Length: 2\r\n").response().status, 413);
}
