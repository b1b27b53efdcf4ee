//! A request's body, as every route gets it: it must keep moving, and a large one waits for room in memory.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use axum::body::{Body, BodyDataStream, Bytes};
use duan_edge::Portion;
use futures::stream::{self, Fuse, StreamExt};
use parking_lot::Mutex;
use tokio::time::timeout;

use crate::connection::{Connection, STALL_DEADLINE};

/// The most that a request's body may hold, unless its route says otherwise.
pub const BODY_LIMIT_MIB: usize = 1;
/// A body up to this size needs no share of the budget, so a sign-in never waits for one.
const SMALL_BYTES: usize = 8 << 10;
/// A route that reads further than this keeps none of it in memory.
const MOST_HELD_BYTES: usize = BODY_LIMIT_MIB << 20;
const WAIT_FOR_ROOM: Duration = Duration::from_secs(10);

/// Why the server broke a body off.
#[derive(Clone, Copy, Debug)]
pub enum BodyFault {
    Stalled,
    NoRoom,
}

/// Holds a body's share of memory for as long as the request is worked on.
#[derive(Clone, Default)]
pub struct Meter(Arc<Mutex<BodyProgress>>);

#[derive(Default)]
struct BodyProgress {
    share: Option<Portion>,
    fault: Option<BodyFault>,
}

impl Meter {
    pub fn fault(self) -> Option<BodyFault> {
        self.0.lock().fault
    }
}

/// Puts `body` under the limits.
pub fn meter(body: &mut Body, connection: Arc<Connection>) -> Meter {
    let meter = Meter::default();
    let reader = Reader {
        expected: connection.unread_body.load(Relaxed),
        frames: std::mem::take(body).into_data_stream().fuse(),
        received: 0,
        connection,
        meter: meter.clone(),
    };
    *body = Body::from_stream(stream::try_unfold(reader, Reader::next));
    meter
}

struct Reader {
    frames: Fuse<BodyDataStream>,
    expected: usize,
    received: usize,
    connection: Arc<Connection>,
    meter: Meter,
}

impl Reader {
    async fn next(mut self) -> io::Result<Option<(Bytes, Self)>> {
        self.connection.wait_for_client(Instant::now());
        let piece = self.gather().await;
        self.connection.work();
        let piece = piece?;
        if piece.is_empty() {
            return Ok(None);
        }
        let was_small = self.received <= SMALL_BYTES;
        self.received += piece.len();
        if self.received > MOST_HELD_BYTES {
            self.meter.0.lock().share = None;
        } else if was_small && self.received > SMALL_BYTES {
            self.wait_for_room().await?;
        }
        Ok(Some((piece.into(), self)))
    }

    /// Copies frames together. One of a single byte, kept as it came, would keep a whole buffer of hyper's alive.
    async fn gather(&mut self) -> io::Result<Vec<u8>> {
        let mut piece = Vec::new();
        while piece.len() < SMALL_BYTES {
            match timeout(STALL_DEADLINE, self.frames.next()).await {
                Ok(Some(frame)) => piece.extend_from_slice(&frame.map_err(io::Error::other)?),
                Ok(None) => {
                    self.connection.unread_body.store(0, Relaxed);
                    break;
                }
                Err(_) => return Err(self.fail(BodyFault::Stalled)),
            }
        }
        piece.shrink_to_fit();
        Ok(piece)
    }

    /// Takes room for the whole body at once: bodies that each held a part could all wait for each other.
    async fn wait_for_room(&mut self) -> io::Result<()> {
        let connection = self.connection.clone();
        let room = connection.shared.requests.take(connection.network(), self.expected.min(MOST_HELD_BYTES));
        let Ok(Some(share)) = timeout(WAIT_FOR_ROOM, room).await else {
            return Err(self.fail(BodyFault::NoRoom));
        };
        self.meter.0.lock().share = Some(share);
        Ok(())
    }

    fn fail(&mut self, fault: BodyFault) -> io::Error {
        self.meter.0.lock().fault = Some(fault);
        io::ErrorKind::TimedOut.into()
    }
}
