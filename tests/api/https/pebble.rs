//! Pebble, a real ACME server, with its DNS server. Each test has loopback addresses of its own, so ports are fixed.

use std::process::Stdio;

use tokio::net::TcpStream;
use tokio::process::Child;

use super::*;

pub const HTTP_PORT: u16 = 5080;
pub const TLS_PORT: u16 = 5443;

pub struct Pebble {
    /// An address without its last byte. Pebble is `.1`, and every name leads to `.2`.
    network: String,
    files: PemFiles,
    process: Option<Child>,
    _dns: Child,
}

fn spawn(command: &mut Command) -> Child {
    command.stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true).spawn().expect("install pebble")
}

impl Pebble {
    /// Only its DNS server runs yet.
    pub async fn stopped() -> Self {
        let [a, b, ..] = *uuid::Uuid::new_v4().as_bytes();
        let network = format!("127.{}.{b}", a.max(1));
        let mut dns = Command::new("pebble-challtestsrv");
        dns.args(["-http01", "", "-https01", "", "-tlsalpn01", "", "-defaultIPv6", ""]);
        dns.args(["-defaultIPv4", &format!("{network}.2"), "-dns01", &format!("{network}.1:8053")]);
        let _dns = spawn(dns.args(["-management", &format!("{network}.1:8055")]));
        eventually(true, async || TcpStream::connect(format!("{network}.1:8055")).await.is_ok()).await;
        Self { files: PemFiles::naming(&[&format!("{network}.1")]), network, process: None, _dns }
    }

    pub async fn new() -> Self {
        let mut pebble = Self::stopped().await;
        pebble.start(90 * 86_400).await;
        pebble
    }

    /// It remembers nothing of an earlier run, and has a new root.
    pub async fn start(&mut self, life_seconds: u32) {
        let (own, settings) = (self.address(1), self.files.0.path().join("pebble.json"));
        let config = json!({"pebble": {
            "listenAddress": format!("{own}:14000"), "managementListenAddress": format!("{own}:15000"),
            "certificate": self.files.chain(), "privateKey": self.files.key(),
            "httpPort": HTTP_PORT, "tlsPort": TLS_PORT, "certificateValidityPeriod": life_seconds,
        }});
        fs::write(&settings, config.to_string()).unwrap();
        let mut pebble = Command::new("pebble");
        pebble.arg("-config").arg(settings).args(["-dnsserver", &format!("{own}:8053")]);
        self.process = Some(spawn(pebble.env("PEBBLE_VA_NOSLEEP", "1").env("PEBBLE_AUTHZREUSE", "0")));
        let management = Curl { address: format!("{own}:15000"), trusted: self.files.chain() };
        let fetch = ["-o", &self.root().display().to_string(), &format!("https://{own}/roots/0")].map(String::from);
        eventually(String::new(), async || management.run(&fetch.each_ref().map(String::as_str)).await).await;
    }

    pub async fn stop(&mut self) {
        self.process.take().unwrap().kill().await.unwrap();
    }

    pub fn address(&self, last_byte: u8) -> String {
        format!("{}.{last_byte}", self.network)
    }

    /// What its certificates chain to.
    pub fn root(&self) -> PathBuf {
        self.files.0.path().join("root.pem")
    }

    /// Has `host` lead to another of the test's addresses.
    pub async fn point(&self, host: &str, last_byte: u8) {
        let dns = Client::new(&format!("http://{}:8055", self.address(1)), None);
        dns.post("/clear-a", json!({"host": host})).await.expect(200);
        dns.post("/add-a", json!({"host": host, "addresses": [self.address(last_byte)]})).await.expect(200);
    }

    /// A node that uses this authority, on the ports that it checks unless `settings` has others.
    pub async fn node(&self, db: Database, last_byte: u8, settings: &[(&str, &str)]) -> Server {
        let own = self.address(last_byte);
        let (plain, secure) = (format!("{own}:{HTTP_PORT}"), format!("{own}:{TLS_PORT}"));
        let (directory, trusted) = (format!("https://{}:14000/dir", self.address(1)), self.files.chain());
        let usual = [
            ("DUAN_DOMAIN", HOST),
            ("DUAN_LISTEN", &plain),
            ("DUAN_TLS_LISTEN", &secure),
            ("DUAN_ACME_DIRECTORY", &directory),
            ("DUAN_ACME_EMAIL", EMAIL),
            ("SSL_CERT_FILE", trusted.to_str().unwrap()),
        ];
        Server::on(db, &[&usual, settings].concat()).await
    }
}
