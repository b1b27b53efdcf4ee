//! Clients' connections: TCP, TLS, HTTP/1.1 and HTTP/2, and what each may cost. Common redirects are answered here, and
//! any other request is handed to the application's door.
//!
//! It is a crate of its own so that it can be fully optimised: generic code is compiled in the crate that uses it.

mod accept;
mod backlog;
mod body;
mod connection;
mod files;
mod http1;
mod http2;
mod server;
mod socket;
mod tls;
mod traffic;

pub use accept::{Connections, Listeners, listen};
pub use body::{BODY_LIMIT_MIB, BodyFault, meter};
pub use connection::Connection;
pub use files::room_for_connections;
pub use server::{FrontDoor, Server};
pub use traffic::{Latencies, Traffic};
