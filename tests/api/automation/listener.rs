//! A web server on loopback, which notes each request and answers as the test says.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde_json::Value;
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

#[derive(Clone)]
pub enum Act {
    Say(u16, String),
    Redirect(String),
    Hang,
}

#[derive(Clone)]
pub struct Call {
    pub path: String,
    pub headers: HeaderMap,
    pub body: String,
    pub at: Instant,
}

#[derive(Default)]
struct Notes {
    acts: HashMap<String, Act>,
    calls: Vec<Call>,
}

pub struct Listener {
    address: String,
    notes: Arc<Mutex<Notes>>,
    _serving: AbortOnDropHandle<()>,
}

impl Listener {
    pub async fn start() -> Self {
        Self::on("127.0.0.1").await
    }

    pub async fn on(host: &str) -> Self {
        Self::serving(TcpListener::bind((host, 0)).await.unwrap())
    }

    pub fn serving(socket: TcpListener) -> Self {
        let (address, notes) = (socket.local_addr().unwrap().to_string(), Arc::<Mutex<Notes>>::default());
        let router = axum::Router::new().fallback(answer).with_state(notes.clone());
        let serving = tokio::spawn(async { axum::serve(socket, router).await.unwrap() });
        Self { address, notes, _serving: AbortOnDropHandle::new(serving) }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// Any other path is answered with 200.
    pub fn does(&self, path: &str, act: Act) {
        self.notes.lock().unwrap().acts.insert(path.to_owned(), act);
    }

    pub fn says(&self, path: &str, status: u16, body: &str) {
        self.does(path, Act::Say(status, body.to_owned()));
    }

    pub fn calls(&self) -> Vec<Call> {
        self.notes.lock().unwrap().calls.clone()
    }

    pub fn take(&self) -> Vec<Call> {
        std::mem::take(&mut self.notes.lock().unwrap().calls)
    }

    pub async fn has_had(&self, count: usize) {
        crate::support::eventually(true, async || self.calls().len() >= count).await;
    }
}

async fn answer(State(notes): State<Arc<Mutex<Notes>>>, uri: Uri, headers: HeaderMap, body: String) -> Response {
    let act = {
        let mut notes = notes.lock().unwrap();
        notes.calls.push(Call { path: uri.path().to_owned(), headers, body, at: Instant::now() });
        notes.acts.get(uri.path()).cloned()
    };
    match act.unwrap_or(Act::Say(200, "ok".to_owned())) {
        Act::Say(status, body) => (StatusCode::from_u16(status).unwrap(), axum::response::Html(body)).into_response(),
        Act::Redirect(to) => axum::response::Redirect::temporary(&to).into_response(),
        Act::Hang => std::future::pending().await,
    }
}

impl Call {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }
}

/// A loopback port that refuses connections until it is told to listen.
pub fn closed_port() -> (tokio::net::TcpSocket, String) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}/in", socket.local_addr().unwrap());
    (socket, url)
}
