//! The guard: who may ask, and how much.

use std::{
    net::{Ipv4Addr, SocketAddr, TcpListener},
    sync::Arc,
    time::Duration,
};

use bottomwell_document::{Diagnostic, Result, error};

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::{
    HeaderMap, Method, Request, Response, StatusCode,
    body::{Bytes, Incoming},
    header,
    http::{request::Parts, uri::Authority},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{sync::Semaphore, task::spawn_blocking, time::timeout};

use crate::{
    design::{Project, WatchedFiles},
    drafts,
    page::workbench_html,
    routes::Routes,
};

/// The most in a request's body, and in its headers, which have the cookies of every program on this computer.
const MAX_BYTES: usize = 256 << 10;
const MAX_CONNECTIONS: usize = 256;
/// The names by which only this computer is reached. The port may be any, as a tunnel can change it.
const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];
const IDLE: Duration = Duration::from_secs(60);

const TEXT: &str = "text/plain; charset=utf-8";
const HTML: &str = "text/html; charset=utf-8";

/// A workbench that is listening.
pub struct Server {
    /// Where it is, with its secret.
    pub address: String,
    listener: TcpListener,
    guard: Arc<RequestGuard>,
}

struct RequestGuard {
    secret: String,
    routes: Routes,
}

type Refusal = (StatusCode, String);

impl Server {
    /// Listens on 127.0.0.1, at a port or, for 0, at any free one. With none, it is the folder's usual port if that is free.
    pub fn start(project: Project, port: Option<u16>) -> Result<Self> {
        let routes = Routes::new(WatchedFiles::open(project)?);
        let taken = |cause: std::io::Error| {
            Diagnostic::new(format!("cannot listen on port {}: {cause}", port.unwrap_or(0)))
                .help("choose another --port, or leave it out")
        };
        let ports = port
            .map_or([usual_port(), 0], |port| [port; 2])
            .map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
        let listener = TcpListener::bind(&ports[..]).map_err(taken)?;
        let host = listener.local_addr().map_err(taken)?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|cause| error!("cannot make a secret: {cause}"))?;
        let guard = RequestGuard { secret: format!("{:032x}", u128::from_le_bytes(secret)), routes };
        Ok(Self { address: format!("http://{host}/{}/", guard.secret), listener, guard: guard.into() })
    }

    /// Serves until the process is ended.
    pub fn wait(self) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.and_then(|it| it.block_on(self.serve())).map_err(|cause| error!("the server failed: {cause}"))
    }

    async fn serve(self) -> std::io::Result<()> {
        self.listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        let room = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        while let Ok(place) = room.clone().acquire_owned().await {
            // A client that has gone before it is accepted is no reason to stop.
            let Ok((stream, _)) = listener.accept().await else { continue };
            let guard = self.guard.clone();
            let service = service_fn(move |request| guard.clone().respond(request));
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(IDLE).max_buf_size(MAX_BYTES).half_close(true);
            let connection = http.serve_connection(TokioIo::new(stream), service);
            tokio::spawn(async move { (connection.await, drop(place)) });
        }
        Ok(())
    }
}

/// A browser stores edits by port, so those made while the server was stopped are found again only at the same one.
fn usual_port() -> u16 {
    20_000 + (drafts::folder_id() % 10_000) as u16
}

/// Refuses a request that was addressed to a name which could be anyone's, or that another site's page sent.
fn check_site(headers: &HeaderMap) -> Result<(), &'static str> {
    let is_loopback = |host: &Authority| {
        !host.as_str().contains('@')
            && LOOPBACK_NAMES.iter().any(|name| host.host().eq_ignore_ascii_case(name))
    };
    let host = headers.get(header::HOST).and_then(|it| Authority::try_from(it.as_bytes()).ok());
    let host =
        host.filter(is_loopback).ok_or("the workbench answers only to 127.0.0.1, localhost and [::1]")?;
    if headers.get_all(header::ORIGIN).iter().any(|origin| *origin != format!("http://{host}")) {
        return Err("another site may not use the workbench");
    }
    Ok(())
}

fn bad(why: &dyn ToString) -> Refusal {
    (StatusCode::BAD_REQUEST, why.to_string())
}

async fn read(body: Incoming) -> Result<Bytes, Refusal> {
    match timeout(IDLE, Limited::new(body, MAX_BYTES).collect()).await.map_err(|cause| bad(&cause))? {
        Ok(body) => Ok(body.to_bytes()),
        Err(cause) if cause.is::<LengthLimitError>() => {
            Err((StatusCode::PAYLOAD_TOO_LARGE, format!("a request may have {} KiB", MAX_BYTES >> 10)))
        }
        Err(cause) => Err(bad(&cause)),
    }
}

impl RequestGuard {
    async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Result<(&'static str, String), Refusal> {
        let path = self.admit(&request)?;
        let (head, body) = request.into_parts();
        let body = read(body).await?;
        let routed = spawn_blocking(move || self.route(&head, &path, &body)).await;
        routed.map_err(|cause| (StatusCode::INTERNAL_SERVER_ERROR, cause.to_string()))?
    }

    async fn respond(self: Arc<Self>, request: Request<Incoming>) -> hyper::http::Result<Response<String>> {
        let (status, kind, body) = match self.answer(request).await {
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
            .body(body)
    }

    /// The rest of the path, after the secret.
    fn admit(&self, request: &Request<Incoming>) -> Result<String, Refusal> {
        let refuse = |why: &str| Err((StatusCode::FORBIDDEN, why.into()));
        if let Err(why) = check_site(request.headers()) {
            return refuse(why);
        }
        let path = request.uri().path().trim_start_matches('/');
        let (secret, rest) = path.split_once('/').unwrap_or_default();
        if !constant_time_eq::constant_time_eq(secret.as_bytes(), self.secret.as_bytes()) {
            return refuse("use the whole address that `serve` printed");
        }
        Ok(rest.into())
    }

    fn route(&self, head: &Parts, path: &str, body: &[u8]) -> Result<(&'static str, String), Refusal> {
        let method = &head.method;
        let missing = || (StatusCode::NOT_FOUND, "there is no such page".to_owned());
        if method == Method::POST {
            let asked = serde_json::from_slice(body).map_err(|cause| bad(&cause))?;
            return Ok(("application/json", self.routes.post(path, &asked).ok_or_else(missing)?.to_string()));
        }
        let page = match path.split('/').collect::<Vec<_>>()[..] {
            _ if ![Method::GET, Method::HEAD].contains(method) => return Err(missing()),
            [""] => Ok(workbench_html()),
            ["play"] => self.routes.play(head.uri.query().unwrap_or_default()),
            ["report", tab] => self.routes.report(tab),
            ["game"] => self.routes.game(head.uri.query().unwrap_or_default()),
            _ => return Err(missing()),
        };
        Ok((HTML, page.map_err(|error| bad(&error))?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_admitted(host: &str, origin: Option<&str>) -> bool {
        let headers = [(header::HOST, host)].into_iter().chain(origin.map(|it| (header::ORIGIN, it)));
        check_site(&headers.map(|(name, value)| (name, value.parse().unwrap())).collect()).is_ok()
    }

    #[test]
    fn loopback_names_are_admitted_on_any_port_and_only_from_their_own_pages() {
        for host in ["localhost", "LocalHost:9000", "127.0.0.1:1", "[::1]:8080"] {
            assert!(is_admitted(host, None) && is_admitted(host, Some(&format!("http://{host}"))), "{host}");
            assert!(
                !is_admitted(host, Some("http://localhost:7")) && !is_admitted(host, Some("null")),
                "{host}"
            );
        }
        for host in
            ["", "example.com", "localhost.example.com", "127.0.0.1.example.com:80", "example.com@localhost"]
        {
            assert!(!is_admitted(host, None), "{host}");
        }
    }
}
