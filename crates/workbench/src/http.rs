//! The guard: who may ask, and how much.

use std::{
    io::Read,
    net::{Ipv4Addr, TcpListener},
    time::Duration,
};

use bottomwell_document::{Diagnostic, Error, Result};
use bottomwell_report::workbench_html;
use oxhttp::{
    ListeningServer,
    model::{Body, Method, Request, Response, StatusCode, header},
};

use crate::{
    design::{Project, WatchedFiles},
    routes::Routes,
};

const MOST_BYTES: u64 = 256 << 10;
const MOST_CONNECTIONS: usize = 64;
const IDLE: Duration = Duration::from_secs(60);

const TEXT: &str = "text/plain; charset=utf-8";
const HTML: &str = "text/html; charset=utf-8";

/// A workbench that is listening.
pub struct Server {
    /// Where it is, with its secret.
    pub address: String,
    listening: ListeningServer,
}

struct RequestGuard {
    host: String,
    secret: String,
    routes: Routes,
}

type Refusal = (StatusCode, String);

impl Server {
    /// Listens on 127.0.0.1, at this port or, for 0, at any free one.
    pub fn start(project: Project, port: u16) -> Result<Self> {
        let routes = Routes::new(WatchedFiles::open(project)?);
        let taken = |cause: std::io::Error| {
            Diagnostic::new(format!("cannot listen on port {port}: {cause}"))
                .help("choose another --port, or leave it out")
        };
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .and_then(|it| it.local_addr())
            .map_err(taken)?
            .port();
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|cause| Error::new(format!("cannot make a secret: {cause}")))?;
        let guard = RequestGuard {
            host: format!("127.0.0.1:{port}"),
            secret: format!("{:032x}", u128::from_le_bytes(secret)),
            routes,
        };
        let address = format!("http://{}/{}/", guard.host, guard.secret);
        let server = oxhttp::Server::new(move |request| guard.respond(request))
            .bind((Ipv4Addr::LOCALHOST, port))
            .with_global_timeout(IDLE)
            .with_max_concurrent_connections(MOST_CONNECTIONS);
        Ok(Self { address, listening: server.spawn().map_err(taken)? })
    }

    /// Serves until the process is ended.
    pub fn wait(self) -> Result<()> {
        self.listening.join().map_err(|cause| Error::new(format!("the server failed: {cause}")))
    }
}

impl RequestGuard {
    fn respond(&self, request: &mut Request<Body>) -> Response<Body> {
        let (status, kind, body) = match self.admit(request).and_then(|path| self.route(&path, request)) {
            Ok((kind, body)) => (StatusCode::OK, kind, body),
            Err((status, why)) => (status, TEXT, why),
        };
        Response::builder()
            .status(status)
            .header(header::CONTENT_TYPE, kind)
            .header(header::CACHE_CONTROL, "no-store")
            .header(header::REFERRER_POLICY, "same-origin")
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header(header::X_FRAME_OPTIONS, "DENY")
            .body(body.into())
            .unwrap_or_else(|_| Response::new(Body::empty()))
    }

    /// The rest of the path, after the secret.
    fn admit(&self, request: &Request<Body>) -> Result<String, Refusal> {
        let refuse = |why: &str| Err((StatusCode::FORBIDDEN, why.into()));
        let headers = request.headers();
        if headers.get(header::HOST).is_none_or(|host| *host != self.host) {
            return refuse("this is not the address that `serve` printed");
        }
        if headers.get_all(header::ORIGIN).iter().any(|origin| *origin != format!("http://{}", self.host)) {
            return refuse("another site may not use the workbench");
        }
        let path = request.uri().path().trim_start_matches('/');
        let (secret, rest) = path.split_once('/').unwrap_or_default();
        if !constant_time_eq::constant_time_eq(secret.as_bytes(), self.secret.as_bytes()) {
            return refuse("use the whole address that `serve` printed");
        }
        Ok(rest.into())
    }

    fn route(&self, path: &str, request: &mut Request<Body>) -> Result<(&'static str, String), Refusal> {
        let missing = || (StatusCode::NOT_FOUND, "there is no such page".to_owned());
        let bad = |why: &dyn ToString| (StatusCode::BAD_REQUEST, why.to_string());
        if request.method() == Method::POST {
            let mut body = Vec::new();
            request.body_mut().take(MOST_BYTES + 1).read_to_end(&mut body).map_err(|cause| bad(&cause))?;
            if body.len() as u64 > MOST_BYTES {
                return Err((
                    StatusCode::PAYLOAD_TOO_LARGE,
                    format!("a request may have {} KiB", MOST_BYTES >> 10),
                ));
            }
            let asked = serde_json::from_slice(&body).map_err(|cause| bad(&cause))?;
            return Ok(("application/json", self.routes.post(path, &asked).ok_or_else(missing)?.to_string()));
        }
        let page = match path.split('/').collect::<Vec<_>>()[..] {
            _ if request.method() != Method::GET => return Err(missing()),
            [""] => Ok(workbench_html()),
            ["report", tab] => self.routes.report(tab),
            ["game", tab, ref numbers @ ..] => {
                let numbers: Option<Vec<u64>> = numbers.iter().map(|it| it.parse().ok()).collect();
                self.routes.game(tab, numbers.and_then(|it| it.try_into().ok()).ok_or_else(missing)?)
            }
            _ => return Err(missing()),
        };
        Ok((HTML, page.map_err(|error| bad(&error))?))
    }
}
