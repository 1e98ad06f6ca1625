//! Serves one client on a pair of streams, a line for each message.

use std::io::{self, Read, Write};
use std::thread;

use super::queue::{Client, Server};
use super::{limits, rpc};
use crate::lines::Lines;

/// Answers until the input ends, or either stream fails.
pub(super) fn serve(client: &Client, input: impl Read, mut output: impl Write) -> io::Result<()> {
    let mut lines = Lines::new(input, limits::REQUEST_BYTES);
    while let Some(line) = lines.read()? {
        let reply = match line.text {
            Some(message) => client.answer(&message),
            None => Some(rpc::refusal(rpc::oversized())),
        };
        if let Some(reply) = reply {
            output.write_all(&reply)?;
            output.flush()?;
        }
    }
    Ok(())
}

/// Starts to serve standard input and output. The server stops when that client has gone.
pub(super) fn serve_standard(server: Server) -> io::Result<()> {
    let work = move || server.stop(serve(&server.connect(), io::stdin().lock(), io::stdout()));
    thread::Builder::new().spawn(work).map(drop)
}
