//! A TCP proxy in front of PostgreSQL that fails as networks do: in silence.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::support::eventually;

pub struct Proxy {
    /// The database's URL, by way of the proxy.
    pub url: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    cut: bool,
    /// Connections made before the last cut never work again.
    cuts: u32,
    cut_at_next_fold: Option<Commit>,
}

/// What becomes of the commit at which the line is cut.
#[derive(Clone, Copy, PartialEq)]
pub enum Commit {
    Lands,
    IsLost,
}

impl Proxy {
    pub async fn start(database_url: &str) -> Self {
        let mut url: url::Url = database_url.parse().unwrap();
        let database = url.socket_addrs(|| Some(5432)).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        url.set_query(Some("sslmode=disable"));
        let proxy = Self { url: url.into(), state: Arc::default() };
        let state = proxy.state.clone();
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                if !state.lock().cut {
                    tokio::spawn(relay(client, TcpStream::connect(&*database).await.unwrap(), state.clone()));
                }
            }
        });
        proxy
    }

    /// Swallows the open connections for good, and refuses new ones.
    pub fn cut(&self) {
        self.state.lock().cut();
    }

    /// Cuts the line at the commit of the next fold.
    pub fn cut_at_next_fold(&self, commit: Commit) {
        self.state.lock().cut_at_next_fold = Some(commit);
    }

    pub async fn is_cut(&self) {
        eventually(true, async || self.state.lock().cut).await;
    }

    /// Takes new connections again.
    pub fn mend(&self) {
        self.state.lock().cut = false;
    }
}

impl State {
    fn cut(&mut self) {
        self.cut = true;
        self.cuts += 1;
    }
}

async fn relay(mut client: TcpStream, mut database: TcpStream, state: Arc<Mutex<State>>) -> std::io::Result<()> {
    client.set_nodelay(true)?;
    database.set_nodelay(true)?;
    let born = state.lock().cuts;
    let (mut asked, mut answered, mut folding) = (vec![0; 1 << 16], vec![0; 1 << 16], false);
    loop {
        let (bytes, to) = tokio::select! {
            read = client.read(&mut asked) => (&asked[..read?], &mut database),
            read = database.read(&mut answered) => (&answered[..read?], &mut client),
        };
        let says = |words: &[u8]| bytes.windows(words.len()).any(|window| window == words);
        let last_commit = if folding && says(b"COMMIT") { state.lock().cut_at_next_fold.take() } else { None };
        folding = says(b"SET LOCAL synchronous_commit") || (folding && !says(b"COMMIT"));
        if state.lock().cuts == born && last_commit != Some(Commit::IsLost) {
            if bytes.is_empty() {
                return Ok(());
            }
            to.write_all(bytes).await?;
        }
        if last_commit.is_some() {
            state.lock().cut();
        }
        if state.lock().cuts != born {
            std::future::pending::<()>().await;
        }
    }
}
