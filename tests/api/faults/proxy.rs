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
    cut_at_next_commit: Option<(Storing, Commit)>,
    cut_in_next_copy: bool,
    statements: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Storing {
    Sums,
    Visits,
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

    pub fn cut_at_next_commit(&self, of: Storing, commit: Commit) {
        self.state.lock().cut_at_next_commit = Some((of, commit));
    }

    /// Cuts the line once the database is waiting for the rows.
    pub fn cut_in_next_copy(&self) {
        self.state.lock().cut_in_next_copy = true;
    }

    pub async fn is_cut(&self) {
        eventually(true, async || self.state.lock().cut).await;
    }

    /// How many the database has completed so far.
    pub fn statements(&self) -> u64 {
        self.state.lock().statements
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
    let (mut asked, mut answered, mut storing) = (vec![0; 1 << 16], vec![0; 1 << 16], None);
    loop {
        let (bytes, to) = tokio::select! {
            read = client.read(&mut asked) => (&asked[..read?], &mut database),
            read = database.read(&mut answered) => (&answered[..read?], &mut client),
        };
        let says = |words: &[u8]| bytes.windows(words.len()).any(|window| window == words);
        // `CommandComplete`: a C, a short length, and the statement's verb.
        let completes =
            |message: &&[u8]| message.starts_with(b"C\0\0\0") && message[5..].iter().all(u8::is_ascii_uppercase);
        state.lock().statements += bytes.windows(8).filter(completes).count() as u64;
        if says(b"SET LOCAL synchronous_commit") {
            storing = Some(Storing::Sums);
        } else if says(b"pg_advisory_xact_lock_shared") {
            storing = storing.and(Some(Storing::Visits));
        }
        let ending = storing.take_if(|_| says(b"COMMIT"));
        let last_commit = state.lock().cut_at_next_commit.take_if(|cut| Some(cut.0) == ending).map(|cut| cut.1);
        if state.lock().cuts == born && last_commit != Some(Commit::IsLost) {
            if bytes.is_empty() {
                return Ok(());
            }
            to.write_all(bytes).await?;
        }
        if last_commit.is_some() || (says(b"(FORMAT binary)\0") && std::mem::take(&mut state.lock().cut_in_next_copy)) {
            state.lock().cut();
        }
        if state.lock().cuts != born {
            std::future::pending::<()>().await;
        }
    }
}
