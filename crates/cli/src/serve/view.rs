//! The live view: a page, and the two calls that it makes over HTTP.
//!
//! | Request | Gives |
//! |---|---|
//! | `GET /` | The page, which holds nothing of the world |
//! | `POST /rpc?PAGE` | The reply to a message, as on a port |
//! | `POST /frame?PAGE` | What that page lacks of the world |
//!
//! `PAGE` is a number that a page chooses, and makes it one client for as long as it keeps calling. A `POST` needs the
//! token, in a header. A browser lets another site's page send such a header only with leave, which is never given.

use std::collections::BTreeMap;
use std::io::Read;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::thread;
use std::time::Instant;

use anyhow::Context;
use oxhttp::model::header::{AUTHORIZATION, CACHE_CONTROL, CONTENT_TYPE, X_FRAME_OPTIONS};
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode};
use parking_lot::Mutex;
use serde::Serialize;

use super::failure::{Failure, Kind, within};
use super::queue::{Client, Server};
use super::rpc::{Json, Outcome};
use super::session::{ClientId, Session};
use super::token::Token;
use super::{limits, rpc};
use crate::view::{Update, live_html};

struct Site {
    server: Server,
    token: Token,
    html: String,
    /// Each page's client, and when it last called.
    pages: Mutex<BTreeMap<u64, (Arc<Client>, Instant)>>,
}

/// A port for the live view. The HTTP server cannot be stopped, so it is kept until the process ends.
pub(super) struct Listener {
    pub(super) address: SocketAddr,
    site: Arc<Mutex<Option<Arc<Site>>>>,
}

impl Listener {
    pub(super) fn bind(address: SocketAddr) -> anyhow::Result<Self> {
        let failed = || format!("cannot listen on {address}");
        // The HTTP server does not tell which port it was given, so a free one is found first.
        let address =
            TcpListener::bind(address).and_then(|it| it.local_addr()).with_context(failed)?;
        let site = Arc::<Mutex<Option<Arc<Site>>>>::default();
        let [served, watched] = [(); 2].map(|()| {
            let site = Arc::clone(&site);
            move || site.lock().clone()
        });
        let absent = || reply(StatusCode::NOT_FOUND, "text/plain", "No world is shown here now.");
        oxhttp::Server::new(move |request| {
            served().map_or_else(absent, |site| site.respond(request))
        })
        .bind(address)
        .with_global_timeout(limits::PAGE_SILENCE)
        .with_max_concurrent_connections(limits::CONNECTIONS)
        .spawn()
        .with_context(failed)?;
        thread::Builder::new().spawn(move || {
            loop {
                thread::sleep(limits::PAGE_SILENCE / 4);
                watched().inspect(|site| site.forget_silent_pages());
            }
        })?;
        Ok(Self { address, site })
    }

    /// Starts to show a server's world, and returns the link to it. The token is after the `#`, which a browser sends
    /// nowhere.
    pub(super) fn show(&self, server: Server) -> anyhow::Result<String> {
        let (token, pages) = (Token::new()?, Mutex::default());
        let link = format!("http://{}/#token={}", self.address, token.as_str());
        *self.site.lock() = Some(Arc::new(Site { server, token, html: live_html(), pages }));
        Ok(link)
    }

    pub(super) fn hide(&self) {
        *self.site.lock() = None;
    }
}

impl Site {
    fn forget_silent_pages(&self) {
        self.pages.lock().retain(|_, (client, heard)| {
            Arc::strong_count(client) > 1 || heard.elapsed() < limits::PAGE_SILENCE
        });
    }

    fn respond(&self, request: &mut Request<Body>) -> Response<Body> {
        match (request.method(), request.uri().path()) {
            (&Method::GET, "/") => reply(StatusCode::OK, "text/html", self.html.clone()),
            (&Method::POST, "/rpc" | "/frame") => match self.call(request) {
                Ok(json) => reply(StatusCode::OK, "application/json", json),
                Err(cause) => reply(StatusCode::FORBIDDEN, "application/json", rpc::refusal(cause)),
            },
            _ => reply(StatusCode::NOT_FOUND, "text/plain", "The live view is at /."),
        }
    }

    fn call(&self, request: &mut Request<Body>) -> Result<Vec<u8>, Failure> {
        let given = request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok());
        if !given.and_then(|it| it.strip_prefix("Bearer ")).is_some_and(|it| self.token.is(it)) {
            let cause = "open the whole link that the server printed, with its token";
            return Err(Kind::Unauthenticated.because(cause));
        }
        let page = request.uri().query().and_then(|query| query.parse().ok());
        let page = page.ok_or_else(|| Kind::InvalidRequest.because("a page needs a number"))?;
        let client = self.client(page)?;
        if request.uri().path() == "/frame" {
            return client.ask(frame).map(Json::into_bytes);
        }
        // One byte too many is enough to have it refused.
        let (mut message, most) = (Vec::new(), limits::REQUEST_BYTES as u64 + 1);
        let read = request.body_mut().take(most).read_to_end(&mut message);
        read.map_err(|error| Kind::Parse.because(error))?;
        Ok(client.answer(&message).unwrap_or_default())
    }

    fn client(&self, page: u64) -> Result<Arc<Client>, Failure> {
        let mut pages = self.pages.lock();
        let known = pages.remove(&page).map(|(client, _)| client);
        within(pages.len() + 1, limits::PAGES, "open pages")?;
        let client = known.unwrap_or_else(|| Arc::new(self.server.connect()));
        pages.insert(page, (Arc::clone(&client), Instant::now()));
        Ok(client)
    }
}

fn reply(status: StatusCode, kind: &'static str, body: impl Into<Body>) -> Response<Body> {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    let headers = [(CONTENT_TYPE, kind), (CACHE_CONTROL, "no-store"), (X_FRAME_OPTIONS, "DENY")];
    response.headers_mut().extend(headers.map(|(name, it)| (name, HeaderValue::from_static(it))));
    response
}

#[derive(Serialize)]
struct Frame<'a> {
    #[serde(flatten)]
    update: Update<'a>,
    /// How many worlds have been loaded, which tells a new one from a fresh feed of the same.
    loads: u64,
    path: Option<String>,
    warnings: &'a [String],
    /// Whether another program keeps the time, so that the page has no controls for it.
    embedded: bool,
    running: bool,
    speed: f64,
    fault: Option<&'a Failure>,
}

fn frame(session: &mut Session, client: ClientId) -> Outcome {
    let Session { feeds, world, annex, source, clock, rules, loads, .. } = session;
    Json::of(&Frame {
        update: feeds.entry(client).or_default().next(world.view(), &annex.names),
        loads: *loads,
        path: source.path.as_deref().map(|path| rules.folder.spell(path)),
        warnings: &source.warnings,
        embedded: rules.is_embedded,
        running: clock.is_running(),
        speed: clock.speed(),
        fault: clock.fault(),
    })
}
