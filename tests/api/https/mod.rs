//! HTTPS: certificates from files and by ACME, HTTP/2, and the limits on both.

mod acme;
mod files;
mod limits;
mod pebble;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

use crate::faults::{METRICS, metric};
use crate::support::{Client, Database, Server, eventually};

const EMAIL: &str = "owner@example.com";
const HOST: &str = "s.duan.test";
const URL: &str = "https://example.com/there";

/// A certificate that signs itself, and its key.
pub struct PemFiles(TempDir);

impl PemFiles {
    pub fn naming(hosts: &[&str]) -> Self {
        let files = Self(TempDir::new().unwrap());
        files.renew(hosts);
        files
    }

    fn renew(&self, hosts: &[&str]) {
        let made =
            rcgen::generate_simple_self_signed(hosts.iter().map(ToString::to_string).collect::<Vec<_>>()).unwrap();
        fs::write(self.key(), made.signing_key.serialize_pem()).unwrap();
        fs::write(self.chain(), made.cert.pem()).unwrap();
    }

    fn chain(&self) -> PathBuf {
        self.0.path().join("chain.pem")
    }

    fn key(&self) -> PathBuf {
        self.0.path().join("key.pem")
    }

    /// A node that `restart` will start with these.
    fn node(&self, db: Database) -> Server {
        let (chain, key) = (self.chain().display().to_string(), self.key().display().to_string());
        let files = [("DUAN_TLS_CERT", &*chain), ("DUAN_TLS_KEY", &key)];
        Server::stopped(
            db,
            &[&files[..], &[("DUAN_DOMAIN", HOST), ("DUAN_TLS_LISTEN", "127.0.0.1:0"), METRICS]].concat(),
        )
    }
}

/// A server with a certificate from files, and an admin whose link `/go` leads to `URL`.
async fn start() -> (Server, PemFiles) {
    let files = PemFiles::naming(&[HOST]);
    let mut server = files.node(Database::new().await);
    server.restart().await;
    Curl::of(&server, &files.chain()).with_link(&server).await;
    (server, files)
}

fn secure_address(server: &Server) -> String {
    server.log().rsplit("serving HTTPS address=").next().unwrap().split_whitespace().next().unwrap().to_owned()
}

/// Sends every request to one server's HTTPS port, whatever host it names.
struct Curl {
    address: String,
    trusted: PathBuf,
}

impl Curl {
    fn of(server: &Server, trusted: &Path) -> Self {
        Self { address: secure_address(server), trusted: trusted.to_owned() }
    }

    /// What it prints, or `exit N`.
    async fn run(&self, args: &[&str]) -> String {
        let mut curl = Command::new("curl");
        curl.args(["--silent", "--noproxy", "*", "--max-time", "30", "--cacert"]).arg(&self.trusted);
        let output = curl.args(["--connect-to", &format!("::{}", self.address)]).args(args).output().await;
        let output = output.expect("install curl");
        match output.status.code() {
            Some(0) => String::from_utf8_lossy(&output.stdout).into_owned(),
            code => format!("exit {}", code.unwrap_or_default()),
        }
    }

    /// The status of `https://` + `address`.
    async fn status(&self, address: &str) -> String {
        self.run(&["-o", "/dev/null", "-w", "%{http_code}", &format!("https://{address}")]).await
    }

    /// Makes the admin and the link `/go`, and gives the admin's key as a header.
    async fn with_link(&self, server: &Server) -> String {
        let key = format!("X-Api-Key: {}", server.admin(EMAIL).await.key.unwrap());
        assert_eq!(self.post(&key, "/links", json!({"alias": "go", "url": URL})).await["code"], "go");
        key
    }

    async fn post(&self, key: &str, route: &str, body: Value) -> Value {
        let said = self.run(&["-H", key, "--json", &body.to_string(), &format!("https://{HOST}/api/v1{route}")]).await;
        serde_json::from_str(&said).unwrap_or_else(|_| panic!("{said}"))
    }
}

async fn clicks(db: &Database) -> i64 {
    db.number("SELECT coalesce(sum(clicks + bots), 0)::bigint FROM link_totals").await
}
