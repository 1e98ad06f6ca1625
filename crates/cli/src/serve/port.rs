//! Serves the connections to a TCP port that give its token.
//!
//! A web page can make a browser connect here, but only to speak HTTP, whose first line is no
//! request. The connection is then closed, with the rest unread.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;
use serde::Deserialize;

use super::failure::Kind;
use super::queue::Server;
use super::rpc::{self, Json};
use super::token::Token;
use super::{limits, stream};
use crate::lines;

/// How long to wait for the system to have a socket to spare again.
const ACCEPT_PAUSE: Duration = Duration::from_millis(10);

pub(super) struct Port {
    listener: TcpListener,
    /// Each connection's thread holds it too, so its count is one more than theirs.
    token: Arc<Token>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Credentials {
    token: String,
}

impl Port {
    pub(super) fn bind(address: SocketAddr) -> anyhow::Result<Self> {
        let listener =
            TcpListener::bind(address).with_context(|| format!("cannot listen on {address}"))?;
        Ok(Self { listener, token: Arc::new(Token::new()?) })
    }

    pub(super) fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    pub(super) fn token(&self) -> &str {
        self.token.as_str()
    }

    /// Starts to accept connections.
    pub(super) fn serve(self, server: Server) -> io::Result<()> {
        let work = move || {
            for connection in self.listener.incoming() {
                if connection.and_then(|connection| self.admit(connection, &server)).is_err() {
                    thread::sleep(ACCEPT_PAUSE);
                }
            }
        };
        thread::Builder::new().spawn(work).map(drop)
    }

    fn admit(&self, mut connection: TcpStream, server: &Server) -> io::Result<()> {
        if Arc::strong_count(&self.token) > limits::CONNECTIONS {
            let cause = format_args!("the limit is {} connections", limits::CONNECTIONS);
            // This fits the empty buffer of a new socket, so it does not wait.
            return connection.write_all(&rpc::refusal(Kind::Limit.because(cause)));
        }
        let (server, token) = (server.clone(), Arc::clone(&self.token));
        // A connection that fails has no one to tell.
        thread::Builder::new().spawn(move || _ = converse(&connection, &token, &server)).map(drop)
    }
}

fn converse(connection: &TcpStream, token: &Token, server: &Server) -> io::Result<()> {
    connection.set_nodelay(true)?;
    connection.set_write_timeout(Some(limits::STALL_TIME))?;
    if authenticate(connection, token)? {
        connection.set_read_timeout(None)?;
        stream::serve(&server.connect(), connection, connection)?;
    }
    Ok(())
}

/// Answers the first message, and says whether it was just the call that gives the token.
fn authenticate(mut connection: &TcpStream, token: &Token) -> io::Result<bool> {
    let refusal = || {
        Kind::Unauthenticated
            .because("call `authenticate` first, with the `token` that was printed")
    };
    let mut is_known = false;
    let reply = match first_line(connection).ok().filter(|line| line.starts_with(b"{")) {
        Some(line) => rpc::answer(&line, &mut |call| {
            let given = serde_json::from_str::<Credentials>(&call.params);
            is_known = call.method == "authenticate" && given.is_ok_and(|it| token.is(&it.token));
            if is_known { Json::empty() } else { Err(refusal()) }
        }),
        None => Some(rpc::refusal(refusal())),
    };
    connection.write_all(&reply.unwrap_or_default())?;
    Ok(is_known)
}

/// A byte at a time, so that a trickle cannot outlast the deadline, and what follows stays unread.
fn first_line(mut connection: &TcpStream) -> io::Result<Vec<u8>> {
    let (deadline, mut line) = (Instant::now() + limits::GREETING_TIME, Vec::new());
    for _ in 0..limits::GREETING_BYTES {
        // This refuses a time of zero.
        connection.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;
        let mut byte = [0];
        connection.read_exact(&mut byte)?;
        line.extend(byte);
        if let ([b'\n'], text @ [_, ..]) = (byte, lines::trim(&line)) {
            return Ok(text.into());
        }
    }
    Err(ErrorKind::InvalidData.into())
}
