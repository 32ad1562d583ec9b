//! `milliner serve`: its guards and its limits, on a server that each test starts on a free loopback port.

use crate::harness::{devices, finish, milliner, repository};
use serde_json::{Value, json};
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use ureq::http::{Request, request::Builder};

struct Server {
    process: Child,
    port: u16,
    token: String,
}

impl Server {
    fn start(flags: &[&str]) -> Self {
        let mut command = milliner(["serve", "--port", "0"].iter().chain(flags));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (port, token) = address.strip_prefix("http://127.0.0.1:").unwrap().split_once("/?token=").unwrap();
        Self { process, port: port.parse().unwrap(), token: token.into() }
    }

    fn request(&self, method: &str, path: &str) -> Builder {
        let request = Request::builder().method(method).uri(format!("http://127.0.0.1:{}{path}", self.port));
        request.header("content-type", "application/json")
    }

    fn authorized(&self, method: &str, path: &str) -> Builder {
        self.request(method, path).header("authorization", format!("Bearer {}", self.token))
    }

    fn run(&self, device: &str, source: &str) -> Vec<Value> {
        let (status, lines) = send(self.authorized("POST", "/api/run"), &order(device, source));
        assert_eq!(status, 200, "{lines}");
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The run fails for `cause`, and the next one works.
    #[track_caller]
    fn outlives(&self, source: &str, cause: &str) {
        let events = self.run("cpu", source);
        assert!(texts(&events, "error").contains(cause), "{}", texts(&events, "error"));
        assert_eq!(events.last().unwrap(), &json!({ "type": "exit", "status": 1 }));
        assert_eq!(texts(&self.run("cpu", ANSWER), "output"), "42\n");
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

const ANSWER: &str = "void main() { IO.println(6 * 7); }";
const ENDLESS: &str = "void main() { IO.println(1); while (true) {} }";

fn order(device: &str, source: &str) -> String {
    let run = json!({ "files": [{ "name": "Main.java", "text": source }], "task": { "kind": "main" } });
    json!({ "device": device, "run": run }).to_string()
}

fn open(request: Builder, body: &str) -> ureq::http::Response<ureq::Body> {
    let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().new_agent();
    let response =
        if body.is_empty() { agent.run(request.body(()).unwrap()) } else { agent.run(request.body(body).unwrap()) };
    response.unwrap()
}

fn send(request: Builder, body: &str) -> (u16, String) {
    let mut response = open(request, body);
    (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
}

fn texts(events: &[Value], kind: &str) -> String {
    events.iter().filter(|event| event["type"] == kind).map(|event| event["text"].as_str().unwrap()).collect()
}

fn vector_add() -> String {
    fs::read_to_string(repository("examples/VectorAdd.java")).unwrap()
}

#[test]
fn a_wrong_token_is_refused() {
    let (server, other) = (Server::start(&[]), Server::start(&[]));
    let body = order("cpu", ANSWER);
    assert_eq!(send(server.request("POST", "/api/run"), &body).0, 401);
    assert_eq!(send(server.request("GET", "/api/devices"), "").0, 401);
    for token in ["", &server.token[1..], &other.token] {
        let request = server.request("POST", "/api/run").header("authorization", format!("Bearer {token}"));
        assert_eq!(send(request, &body).0, 401);
    }
    assert_eq!(send(server.authorized("POST", "/api/run"), &body).0, 200);
}

#[test]
fn a_wrong_host_or_origin_is_refused() {
    let server = Server::start(&[]);
    let port = server.port;
    let status = |path, name, value: &str| send(server.authorized("GET", path).header(name, value), "").0;
    for path in ["/", "/api/devices"] {
        for host in [&format!("other.test:{port}"), &format!("localhost.test:{port}"), "127.0.0.1"] {
            assert_eq!(status(path, "host", host), 403, "{host}");
        }
        for origin in ["http://other.test", "null", "http://127.0.0.1", &format!("https://127.0.0.1:{port}")] {
            assert_eq!(status(path, "origin", origin), 403, "{origin}");
        }
    }
    assert_eq!(status("/api/devices", "host", &format!("localhost:{port}")), 200);
    assert_eq!(status("/api/devices", "origin", &format!("http://127.0.0.1:{port}")), 200);
}

#[test]
fn bad_requests_are_refused() {
    let server = Server::start(&[]);
    let status = |body: &str| send(server.authorized("POST", "/api/run"), body).0;
    assert_eq!(status(&" ".repeat((8 << 20) + 1)), 413);
    assert_eq!(status("{"), 400);
    assert_eq!(status(&order("cpu", ANSWER).replace("\"task\"", "\"checked\":false,\"task\"")), 422);
    assert_eq!(send(server.request("GET", "/../package.json"), "").0, 404);
    assert!(texts(&server.run("abacus", ANSWER), "error").contains("`abacus` is no device"));
    let sanitized = order("opencl", ANSWER).replace("\"task\"", "\"sanitize\":true,\"task\"");
    assert!(send(server.authorized("POST", "/api/run"), &sanitized).1.contains("the sanitizer runs on cpu"));
}

#[test]
fn a_busy_port_is_an_error() {
    let server = Server::start(&[]);
    let second = finish(&mut milliner(["serve", "--port", &server.port.to_string()]));
    assert_eq!(second.status, Some(2));
    assert!(second.stderr.contains("--port"), "{}", second.stderr);
}

#[test]
fn every_device_runs_a_program_with_checks_and_times() {
    let server = Server::start(&[]);
    for device in devices() {
        let events = server.run(device, &vector_add());
        assert_eq!(texts(&events, "output"), "sum[1023] = 1534.5\n", "{device}");
        let kernel = events.iter().find(|event| event["type"] == "kernel").unwrap();
        assert_eq!(kernel["launch"]["global"], json!([1024]));
        assert!(kernel["times"]["literalMs"].is_number() && kernel["times"]["optimizedMs"].is_number());

        let faulty = server.run(device, &vector_add().replace("b.array(i))", "b.array(i + 1))"));
        assert!(texts(&faulty, "error").contains("index 1024 out of bounds"), "{device}: {faulty:?}");
    }
}

#[test]
fn the_server_outlives_an_endless_loop() {
    let server = Server::start(&["--time-limit", "5"]);
    server.outlives(ENDLESS, "longer than the limit of 5 s");
}

#[test]
fn the_server_outlives_a_memory_hog_and_a_flood_of_output() {
    let server = Server::start(&["--memory-limit", "200"]);
    let hog = "void main() { var all = new long[1 << 20][];
        for (int i = 0; ; i++) { all[i] = new long[1 << 17]; for (int k = 0; k < 1 << 17; k += 256) all[i][k] = 1; } }";
    server.outlives(hog, "memory");
    server.outlives("void main() { while (true) IO.println(\"x\".repeat(999)); }", "printed more than the limit");
}

#[test]
fn runs_are_few_at_once_and_end_with_their_connections() {
    let server = Server::start(&["--time-limit", "600"]);
    let start = || open(server.authorized("POST", "/api/run"), &order("cpu", ENDLESS));
    let running: Vec<_> = (0..4).map(|_| start()).collect();
    assert_eq!(start().status(), 429);
    drop(running);
    let is_free = |_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        start().status() == 200
    };
    assert!((0..600).any(is_free));
}

#[test]
fn a_program_has_no_files_and_no_environment() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("stats.csv");
    let source = format!(
        "import hat.examples.common.StatUtils; import java.util.List;
         void main() {{ IO.println(System.getenv(\"PATH\"));
             StatUtils.dumpStatsToCSVFile(List.of(List.of(1L)), List.of(\"a\"), {:?}); }}",
        path.display().to_string()
    );
    let events = Server::start(&[]).run("cpu", &source);
    assert!(texts(&events, "output").starts_with("null\n"), "{events:?}");
    assert!(json!(events).to_string().contains("no access to files") && !path.exists(), "{events:?}");
}
