//! Requests, responses and their limits.

use serde_json::json;

use crate::support::{Server, eventually};

const CHUNKED: &str = "Transfer-Encoding: chunked\r\n";

#[test]
fn one_connection_carries_many_requests() {
    for options in ["", "--tier=jit --gc-stress"] {
        let server = Server::start(options);
        let mut client = server.connect();
        for _ in 0..20 {
            client.ask("GET /hello", "").ask("POST /size", "Content-Length: 2\r\n").send("ab");
            let (hello, size) = (client.response(), client.response());
            assert_eq!((hello.status, &*hello.body, &*size.body), (200, "héllo", "2"));
            assert!(hello.head.contains("content-type: text/plain;charset=UTF-8\r\n"));
        }
        assert!(client.ask("HEAD /hello", "").read_through("\r\n\r\n").contains("content-length: 6\r\n"));
        assert_eq!(client.get("/hello").status, 200);
    }
}

#[test]
fn the_handler_sees_the_request() {
    let server = Server::start("");
    let headers = "X: 1\r\nx: 2\r\nCookie: a\r\nCookie: b\r\nContent-Length: 2\r\n";
    let seen = server.connect().ask("PUT /a/../describe?q='é", headers).send("é").response().json();
    assert_eq!(seen["url"], "http://test/describe?q=%27%C3%A9");
    assert_eq!(
        seen["headers"],
        json!({ "host": "test", "x": "1, 2", "cookie": "a; b", "content-length": "2" })
    );
    assert_eq!([&seen["method"], &seen["body"], &seen["peer"]["hostname"]], ["PUT", "é", "127.0.0.1"]);
    let old = server.connect().send("GET /describe HTTP/1.0\r\n\r\n").response().json();
    assert_eq!(old["url"], format!("http://{}/describe", server.address));
}

#[test]
fn a_request_without_one_valid_host_is_refused() {
    let server = Server::start("");
    for host in ["", "Host:\r\n", "Host: a/state?\r\n", "Host: a:99999\r\n", "Host: a\r\nHost: b\r\n"] {
        assert_eq!(
            server.connect().send(&format!("GET /hello HTTP/1.1\r\n{host}\r\n")).response().status,
            400
        );
    }
    assert_eq!(server.connect().send("nonsense\r\n\r\n").response().status, 400);
}

#[test]
fn the_server_decides_the_framing() {
    let response = Server::start("").get("/headers");
    assert!(
        response.head.starts_with("HTTP/1.1 299 Odd\r\nset-cookie: a\r\nset-cookie: b\r\n"),
        "{response:?}"
    );
    assert!(response.head.contains("content-length: 3\r\n") && !response.head.contains("transfer-encoding"));
}

#[test]
fn a_failure_is_logged_and_reveals_nothing() {
    let server = Server::start("");
    let mut client = server.connect();
    for path in ["/throw", "/reject", "/nothing", "/reflect?x=a%0D%0Asecret:1", "/reflect?x=secret%01"] {
        let response = client.get(path);
        assert_eq!((response.status, &*response.body), (500, "Internal Server Error\n"));
        assert!(!response.head.contains("secret"));
    }
    assert_eq!(client.get("/state").json()["requests"], 6);
    server.terminate();
    assert!(server.finish().1.contains("Error: secret"));
}

#[test]
fn a_stream_that_fails_does_not_look_complete() {
    let server = Server::start("");
    let received = server.connect().ask("GET /broken", "").rest();
    assert!(received.ends_with("5\r\nstart\r\n"), "{received}");
    assert!(server.connect().send("GET /broken HTTP/1.0\r\n\r\n").is_reset());
}

#[test]
fn a_stream_of_its_stated_length_runs_to_its_end() {
    for text in ["", "abc"] {
        let server = Server::start("");
        let mut client = server.connect();
        assert_eq!(client.get(&format!("/sized?text={text}&length={}", text.len())).body, text);
        server.expect("finished");
        assert_eq!(client.get("/state").json()["events"], json!(["finished"]));
    }
}

#[test]
fn a_stream_of_another_length_fails() {
    let server = Server::start("");
    assert!(!server.connect().ask("GET /sized?text=abc&length=2", "").rest().ends_with("ab"));
    assert!(server.connect().ask("GET /sized?text=abc&length=4", "").rest().ends_with("abc"));
    assert!(server.get("/sized?text=abc&length=x").head.contains("chunked"));
    server.terminate();
    let log = server.finish().1;
    assert!(log.contains("longer than its Content-Length") && log.contains("shorter than"), "{log}");
}

#[test]
fn a_body_that_is_left_half_read_ends_the_connection() {
    let server = Server::start("");
    let response = server.connect().ask("POST /peek", CHUNKED).send("1\r\na\r\n").response();
    assert!(response.head.contains("connection: close"), "{response:?}");
    let response = server.connect().ask("POST /size", CHUNKED).send("1\r\na\r\n0\r\n\r\n").response();
    assert!(!response.head.contains("connection: close"), "{response:?}");
}

#[test]
fn a_client_that_has_stopped_sending_is_answered() {
    let server = Server::start("");
    assert_eq!(server.connect().ask("GET /hello", "").stop_sending().response().body, "héllo");
}

#[test]
fn an_unknown_status_has_no_reason() {
    assert!(Server::start("").get("/cookies").head.starts_with("HTTP/1.1 299 \r\n"));
}

#[test]
fn bodies_stream_both_ways_at_once() {
    let server = Server::start("");
    let mut client = server.connect();
    assert_eq!(client.ask("POST /echo", CHUNKED).response().status, 200);
    for chunk in ["3\r\none\r\n", "3\r\ntwo\r\n", "0\r\n\r\n"] {
        assert_eq!(client.send(chunk).read_through(chunk), chunk);
    }
    assert_eq!(client.get("/hello").status, 200);
}

#[test]
fn a_client_that_does_not_read_holds_the_stream_back_and_is_dropped() {
    let server = Server::start("--idle-timeout=1000");
    let mut client = server.connect();
    client.ask("GET /endless", "");
    server.expect("cancelled");
    assert!(server.get("/state").json()["pulls"].as_u64().unwrap() < 64);
}

#[test]
fn a_client_that_leaves_aborts_the_signal() {
    let server = Server::start("");
    let mut client = server.connect();
    client.ask("GET /wait", "");
    server.expect("waiting");
    drop(client);
    server.expect("aborted");
    assert_eq!(server.get("/release").status, 200);
}

#[test]
fn large_heads_and_bodies_are_refused() {
    let server = Server::start("--max-header-size=8K --max-body-size=32K");
    let filler = |size| "x".repeat(size);
    let with_header =
        |size| server.connect().ask("GET /hello", &format!("X: {}\r\n", filler(size))).response();
    assert_eq!([with_header(8000).status, with_header(20000).status], [200, 431]);
    for (size, status) in [(32768, 200), (32769, 413)] {
        let (length, chunks) =
            (format!("Content-Length: {size}\r\n"), format!("{size:x}\r\n{}\r\n0\r\n\r\n", filler(size)));
        assert_eq!(server.connect().ask("POST /size", &length).send(&filler(size)).response().status, status);
        assert_eq!(server.connect().ask("POST /size", CHUNKED).send(&chunks).response().status, status);
    }
}

#[test]
fn a_client_may_not_keep_the_server_waiting_but_a_handler_may_wait() {
    let server = Server::start("--idle-timeout=1000");
    let [mut patient, mut silent, mut slow_head, mut slow_body, mut slow_stream] =
        [(); 5].map(|()| server.connect());
    patient.ask("GET /wait", "");
    slow_head.send("GET /hello HTTP/1.1\r\n");
    slow_body.ask("POST /size", "Content-Length: 2\r\n").send("a");
    slow_stream.ask("POST /size", CHUNKED);
    assert_eq!([silent.rest(), slow_head.rest(), slow_body.rest()], ["", "", ""]);
    assert_eq!(slow_stream.response().status, 500);
    eventually(|| server.get("/release").status == 200);
    assert_eq!(patient.response().body, "released");
}
