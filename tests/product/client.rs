//! Just enough HTTP to talk to a workbench. The benchmarks use it too.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
};

use serde_json::{Value as Json, json};

pub(crate) struct Workbench {
    pub(crate) child: Child,
    pub(crate) host: String,
    pub(crate) secret: String,
}

impl Workbench {
    pub(crate) fn start(mut serve: Command) -> Self {
        let mut child = serve.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let [_, _, host, secret, _] = address.split('/').collect::<Vec<_>>()[..] else { panic!("{address}") };
        Self { child, host: host.into(), secret: secret.into() }
    }

    /// The status and the body of the reply to a request's first line and its headers.
    pub(crate) fn send(&self, head: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let request = format!("{head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.into())
    }

    pub(crate) fn post(&self, route: &str, body: &Json) -> Json {
        let head = format!("POST /{}/{route} HTTP/1.1\r\nHost: {}", self.secret, self.host);
        serde_json::from_str(&self.send(&head, &body.to_string()).1).unwrap()
    }

    /// The first answer to some edits that is in one of these states.
    pub(crate) fn answer(&self, tab: &str, edits: &Json, states: &[&str]) -> Json {
        self.answer_to(tab, &json!({ "edits": edits }), states)
    }

    /// The same for a whole question.
    pub(crate) fn answer_to(&self, tab: &str, question: &Json, states: &[&str]) -> Json {
        let mut seen = json!(0);
        loop {
            let reply = self.post("answer", &json!({ "tab": tab, "question": question, "seen": seen }));
            if states.iter().any(|state| reply["state"] == *state) {
                return reply;
            }
            assert!(reply["state"] == "waiting" || reply["state"] == "estimate", "{reply}");
            seen = reply["version"].clone();
        }
    }
}

impl Drop for Workbench {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}
