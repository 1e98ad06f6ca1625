//! UDP on 127.0.0.1, made as bad as a real network.

use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use ggrs::{Message, NonBlockingSocket};
use instep::math::Rng;

#[derive(Clone, Copy, clap::Args)]
pub(crate) struct Weather {
    /// The least time that a packet takes, in milliseconds
    #[arg(long, default_value_t = 40)]
    delay: u16,
    /// The most further time that it takes, in milliseconds. Over a frame's length, this reorders packets
    #[arg(long, default_value_t = 40)]
    jitter: u16,
    /// The percentage of packets that are lost
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(..=50))]
    loss: u32,
}

/// Drops some of the packets that it is given, and holds each of the rest for a time of its own.
pub(crate) struct BadSocket {
    /// Connected to the other player, so it hears no one else.
    socket: UdpSocket,
    weather: Weather,
    rng: Rng,
    held: Vec<(Instant, Vec<u8>)>,
}

impl BadSocket {
    pub(crate) fn new(socket: UdpSocket, weather: Weather, seed: u64) -> Self {
        Self { socket, weather, rng: Rng::new(seed), held: Vec::new() }
    }
}

impl NonBlockingSocket<SocketAddr> for BadSocket {
    fn send_to(&mut self, message: &Message, _: &SocketAddr) {
        let Weather { delay, jitter, loss } = self.weather;
        let wait = u32::from(delay) + self.rng.below(u32::from(jitter) + 1);
        if self.rng.below(100) >= loss
            && let Ok(packet) = postcard::to_allocvec(message)
        {
            self.held.push((Instant::now() + Duration::from_millis(wait.into()), packet));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let now = Instant::now();
        for (_, packet) in self.held.extract_if(.., |(due, _)| *due <= now) {
            // A packet that cannot be sent is one more that is lost.
            _ = self.socket.send(&packet);
        }
        let (mut messages, mut buffer) = (Vec::new(), [0; 4096]);
        while let Ok((length, sender)) = self.socket.recv_from(&mut buffer) {
            messages
                .extend(postcard::from_bytes(&buffer[..length]).map(|message| (sender, message)));
        }
        messages
    }
}
