//! The settings. Each is a flag and an environment variable.

mod values;

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use duan_edge::client::Proxies;
use ipnet::IpNet;
use sqlx::postgres::PgConnectOptions;
use url::{Host, Url};
use values::{checked, choice, parsed, secret};

use crate::db::clickhouse::{ClickHouse, ClickHouseAddress};
use crate::machine::memory_mib;

pub use values::{CodeStrategy, LogFormat, RateLimit, Signup, is_loopback};

const LETS_ENCRYPT: &str = "https://acme-v02.api.letsencrypt.org/directory";

#[derive(Clone, clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Settings")]
pub struct Config {
    /// The PostgreSQL server. Without one, duan runs a private cluster in the data folder
    #[arg(long, env = "DATABASE_URL", global = true, value_name = "URL", hide_env_values = true)]
    #[arg(value_parser = secret(values::database_url, "postgres://duan:PASSWORD@localhost/duan"))]
    pub database_url: Option<PgConnectOptions>,

    /// Most connections that this node opens to the database [default: 20, or fewer if the database allows fewer]
    #[arg(long, env = "DUAN_DB_CONNECTIONS", global = true, value_name = "COUNT")]
    #[arg(value_parser = checked(values::connections, "10"))]
    pub db_connections: Option<u32>,

    /// Holds the private cluster, the journal and the snapshot [default: the user's data folder; /var/lib/duan for root]
    #[arg(long, env = "DUAN_DATA_DIR", global = true, value_name = "FOLDER")]
    data_dir: Option<PathBuf>,

    /// The folder with initdb and postgres, for the private cluster [default: search PATH and the usual places]
    #[arg(long, env = "DUAN_POSTGRES_BIN", global = true, value_name = "FOLDER")]
    pub postgres_bin: Option<PathBuf>,

    /// A public server's name. It sets the base URL, and serves ports 80 and 443 with certificates by ACME
    #[arg(long, env = "DUAN_DOMAIN", global = true, value_name = "HOST")]
    #[arg(value_parser = checked(values::domain, "s.example.com"))]
    domain: Option<Url>,

    /// The address and port to serve HTTP on [default: 127.0.0.1:3000; with a domain, port 80]
    #[arg(long, env = "DUAN_LISTEN", global = true, value_name = "ADDRESS")]
    #[arg(value_parser = checked(parsed::<SocketAddr>, "0.0.0.0:3000"))]
    listen: Option<SocketAddr>,

    /// The address and port to serve HTTPS on [default: none; with a domain, port 443]
    #[arg(long, env = "DUAN_TLS_LISTEN", global = true, value_name = "ADDRESS")]
    #[arg(value_parser = checked(parsed::<SocketAddr>, "0.0.0.0:443"))]
    tls_listen: Option<SocketAddr>,

    /// A PEM file with the certificate for all hosts, and its chain [default: get certificates by ACME]
    #[arg(long, env = "DUAN_TLS_CERT", global = true, value_name = "FILE")]
    #[arg(value_parser = checked(values::path, "/etc/duan/fullchain.pem"))]
    tls_cert: Option<PathBuf>,

    /// A PEM file with that certificate's key
    #[arg(long, env = "DUAN_TLS_KEY", global = true, value_name = "FILE")]
    #[arg(value_parser = checked(values::path, "/etc/duan/key.pem"))]
    tls_key: Option<PathBuf>,

    /// The authority that certificates come from [default: Let's Encrypt]
    #[arg(long, env = "DUAN_ACME_DIRECTORY", global = true, value_name = "URL")]
    #[arg(value_parser = checked(values::web_address, "https://acme.example.com/directory"))]
    acme_directory: Option<String>,

    /// The contact that the authority is given
    #[arg(long, env = "DUAN_ACME_EMAIL", global = true, value_name = "ADDRESS")]
    #[arg(value_parser = checked(parsed::<lettre::Address>, "admin@example.com"))]
    pub acme_email: Option<lettre::Address>,

    /// What every short URL starts with [default: the domain, or else the listen address]
    #[arg(long, env = "DUAN_BASE_URL", global = true, value_name = "URL")]
    #[arg(value_parser = checked(values::base_url, "https://s.example.com"))]
    base_url: Option<Url>,

    /// Who may sign up: open, invite, closed or sso [default: open on a loopback base URL, else invite]
    #[arg(long, env = "DUAN_SIGNUP", global = true, value_name = "MODE")]
    #[arg(value_parser = checked(choice::<Signup>, "invite"))]
    signup: Option<Signup>,

    /// New links for each user: N/second, N/minute, N/hour, N/day or off
    #[arg(long, env = "DUAN_RATE_LIMIT", global = true, value_name = "RATE", default_value = "60/minute")]
    #[arg(value_parser = checked(parsed::<RateLimit>, "1000/day"))]
    pub rate_limit: RateLimit,

    /// Most links that one account may hold
    #[arg(long, env = "DUAN_LINK_QUOTA", global = true, value_name = "LINKS")]
    #[arg(value_parser = checked(values::count::<i64>, "5000"))]
    pub link_quota: Option<i64>,

    /// How codes are made: random, sequential, hash or weibo
    #[arg(long, env = "DUAN_CODE_STRATEGY", global = true, value_name = "NAME", default_value = "random")]
    #[arg(value_parser = checked(choice::<CodeStrategy>, "sequential"))]
    pub code_strategy: CodeStrategy,

    /// The secret that the hash and weibo strategies mix in
    #[arg(long, env = "DUAN_CODE_KEY", global = true, value_name = "SECRET", hide_env_values = true)]
    #[arg(default_value = "", hide_default_value = true)]
    pub code_key: String,

    /// How long a link lasts when it is given no expiry
    #[arg(long, env = "DUAN_DEFAULT_EXPIRY", global = true, value_name = "DURATION")]
    #[arg(value_parser = checked(values::lifetime, "90d"))]
    pub default_expiry: Option<Duration>,

    /// Delete links this long after they expire
    #[arg(long, env = "DUAN_PURGE_EXPIRED_AFTER", global = true, value_name = "DURATION")]
    #[arg(value_parser = checked(values::duration, "30d"))]
    pub purge_expired_after: Option<Duration>,

    /// The schemes that a destination may have
    #[arg(long, env = "DUAN_SCHEMES", global = true, value_name = "LIST", default_value = "http,https")]
    #[arg(value_delimiter = ',', value_parser = checked(values::scheme, "http,https,mailto"))]
    pub schemes: Vec<String>,

    /// The addresses and networks whose X-Forwarded-For is believed
    #[arg(long, env = "DUAN_TRUSTED_PROXIES", global = true, value_name = "LIST")]
    #[arg(value_delimiter = ',', value_parser = checked(values::network, "127.0.0.1,10.0.0.0/8"))]
    pub trusted_proxies: Vec<IpNet>,

    /// Fill in new links' titles, and check destinations each week: on or off
    #[arg(long, env = "DUAN_FETCH", global = true, value_name = "SWITCH", default_value = "off")]
    #[arg(action = clap::ArgAction::Set, value_parser = checked(values::switch, "on"))]
    pub fetch: bool,

    /// The private addresses and networks that webhooks and checks may reach
    #[arg(long, env = "DUAN_OUTBOUND_ALLOW", global = true, value_name = "LIST")]
    #[arg(value_delimiter = ',', value_parser = checked(values::network, "127.0.0.1,10.0.0.0/8"))]
    pub outbound_allow: Vec<IpNet>,

    /// A MaxMind or DB-IP country file (.mmdb), which is more exact than the data inside duan
    #[arg(long, env = "DUAN_GEOIP_DB", global = true, value_name = "FILE")]
    #[arg(value_parser = checked(values::file, "/var/lib/GeoIP/GeoLite2-Country.mmdb"))]
    pub geoip_db: Option<PathBuf>,

    /// The header in which a trusted proxy names the visitor's country
    #[arg(long, env = "DUAN_COUNTRY_HEADER", global = true, value_name = "NAME")]
    #[arg(value_parser = checked(values::header_name, "CF-IPCountry"))]
    country_header: Option<String>,

    /// How long single visits are kept, or off. Sums are kept for good
    #[arg(long, env = "DUAN_KEEP_VISITS", global = true, value_name = "DURATION", default_value = "400d")]
    #[arg(value_parser = checked(values::duration_or_off, "90d"))]
    pub keep_visits: Duration,

    /// A ClickHouse server's HTTP interface and a database on it, to keep clicks and visits there
    #[arg(long, env = "DUAN_CLICKHOUSE_URL", global = true, value_name = "URL", hide_env_values = true)]
    #[arg(value_parser = secret(values::clickhouse_url, "http://duan:PASSWORD@localhost:8123/duan"))]
    clickhouse_url: Option<ClickHouseAddress>,

    /// The cluster on which duan makes replicated and distributed tables [default: that one server]
    #[arg(long, env = "DUAN_CLICKHOUSE_CLUSTER", global = true, value_name = "NAME")]
    #[arg(value_parser = checked(parsed::<String>, "main"))]
    clickhouse_cluster: Option<String>,

    /// Most memory for links [default: a quarter of the machine's]
    #[arg(long, env = "DUAN_CACHE_MB", global = true, value_name = "MIB")]
    #[arg(value_parser = checked(values::count::<usize>, "256"))]
    cache_mb: Option<usize>,

    /// Most disk space for clicks that wait for the database
    #[arg(long, env = "DUAN_JOURNAL_MB", global = true, value_name = "MIB", default_value = "4096")]
    #[arg(value_parser = checked(values::count::<u64>, "1024"))]
    pub journal_mb: u64,

    /// Write a backup into this folder each day
    #[arg(long, env = "DUAN_BACKUP_DIR", global = true, value_name = "FOLDER")]
    pub backup_dir: Option<PathBuf>,

    /// How many days' backups are kept
    #[arg(long, env = "DUAN_BACKUP_KEEP", global = true, value_name = "COUNT", default_value = "14")]
    #[arg(value_parser = checked(values::at_least_one, "30"))]
    pub backup_keep: usize,

    /// How long to go on serving after being told to stop, so that a load balancer notices
    #[arg(long, env = "DUAN_DRAIN", global = true, value_name = "DURATION", default_value = "0s")]
    #[arg(value_parser = checked(values::duration, "5s"))]
    pub drain: Duration,

    /// A second address, which serves Prometheus metrics at /metrics
    #[arg(long, env = "DUAN_METRICS_LISTEN", global = true, value_name = "ADDRESS")]
    #[arg(value_parser = checked(parsed::<SocketAddr>, "127.0.0.1:9464"))]
    pub metrics_listen: Option<SocketAddr>,

    /// The least that is logged: error, warn, info, debug or trace
    #[arg(long, env = "DUAN_LOG_LEVEL", global = true, value_name = "LEVEL", default_value = "info")]
    #[arg(value_parser = checked(parsed::<tracing::Level>, "warn"))]
    pub log_level: tracing::Level,

    /// How the log is written: text or json
    #[arg(long, env = "DUAN_LOG_FORMAT", global = true, value_name = "FORMAT", default_value = "text")]
    #[arg(value_parser = checked(choice::<LogFormat>, "json"))]
    pub log_format: LogFormat,

    /// The OpenID Connect provider, for single sign-on
    #[arg(long, env = "DUAN_OIDC_ISSUER", global = true, value_name = "URL")]
    #[arg(value_parser = checked(values::web_address, "https://id.example.com/realms/main"))]
    pub oidc_issuer: Option<String>,

    /// duan's client id at that provider
    #[arg(long, env = "DUAN_OIDC_CLIENT_ID", global = true, value_name = "ID")]
    pub oidc_client_id: Option<String>,

    /// duan's client secret at that provider
    #[arg(long, env = "DUAN_OIDC_CLIENT_SECRET", global = true, value_name = "SECRET", hide_env_values = true)]
    pub oidc_client_secret: Option<String>,

    /// Take every email from that provider as verified: true or false
    #[arg(long, env = "DUAN_OIDC_TRUST_EMAIL", global = true, value_name = "SWITCH", default_value = "false")]
    #[arg(action = clap::ArgAction::Set, value_parser = checked(values::switch, "true"))]
    pub oidc_trust_email: bool,

    /// The mail server, for invitations and password resets
    #[arg(long, env = "DUAN_SMTP_URL", global = true, value_name = "URL", hide_env_values = true)]
    #[arg(value_parser = secret(values::smtp_url, "smtps://duan:PASSWORD@mail.example.com"))]
    pub smtp_url: Option<String>,

    /// The sender of that mail
    #[arg(long, env = "DUAN_MAIL_FROM", global = true, value_name = "ADDRESS")]
    #[arg(value_parser = checked(values::mailbox, "links@example.com"))]
    pub mail_from: Option<String>,
}

impl Config {
    pub fn data_dir(&self) -> PathBuf {
        if let Some(folder) = &self.data_dir {
            return folder.clone();
        }
        let of_user = if rustix::process::geteuid().is_root() { None } else { dirs::data_dir() };
        of_user.unwrap_or_else(|| "/var/lib".into()).join("duan")
    }

    pub fn listen(&self) -> SocketAddr {
        self.listen.or(self.public_port(80)).unwrap_or((Ipv4Addr::LOCALHOST, 3000).into())
    }

    pub fn tls_listen(&self) -> Option<SocketAddr> {
        self.tls_listen.or(self.public_port(443))
    }

    fn public_port(&self, port: u16) -> Option<SocketAddr> {
        self.domain.as_ref().map(|_| (Ipv6Addr::UNSPECIFIED, port).into())
    }

    /// Takes in the addresses that were bound, whose ports the system may have chosen.
    pub fn listens_on(&mut self, plain: SocketAddr, secure: Option<SocketAddr>) {
        (self.listen, self.tls_listen) = (Some(plain), secure);
    }

    /// Scheme, host and port. As a `Url` it prints with a final slash.
    pub fn base_url(&self) -> Url {
        self.base_url.clone().or(self.domain.clone()).unwrap_or_else(|| {
            let (scheme, address) = self.tls_listen.map_or(("http", self.listen()), |address| ("https", address));
            let mut url = Url::parse(&format!("{scheme}://localhost:{}", address.port())).expect("any port will do");
            if !address.ip().is_unspecified() {
                url.set_ip_host(address.ip()).expect("an http URL has a host");
            }
            url
        })
    }

    /// The host of the base URL, which is the default domain's.
    pub fn default_host(&self) -> String {
        self.base_url().host_str().unwrap_or_default().to_owned()
    }

    /// The certificate and its key.
    pub fn tls_files(&self) -> Option<(PathBuf, PathBuf)> {
        self.tls_cert.clone().zip(self.tls_key.clone())
    }

    pub fn uses_acme(&self) -> bool {
        self.tls_listen().is_some() && self.tls_cert.is_none()
    }

    pub fn acme_directory(&self) -> &str {
        self.acme_directory.as_deref().unwrap_or(LETS_ENCRYPT)
    }

    pub fn cache_bytes(&self) -> usize {
        self.cache_mb.unwrap_or_else(|| memory_mib() / 4) << 20
    }

    pub fn signup(&self) -> Signup {
        self.signup.unwrap_or_else(|| if is_loopback(&self.base_url()) { Signup::Open } else { Signup::Invite })
    }

    pub fn proxies(&self) -> Proxies<'_> {
        Proxies { trusted: &self.trusted_proxies, country_header: self.country_header.as_deref() }
    }

    pub fn keeps_visits(&self) -> bool {
        !self.keep_visits.is_zero()
    }

    pub fn clickhouse(&self) -> Option<ClickHouse> {
        Some(ClickHouse::new(self.clickhouse_url.clone()?, self.clickhouse_cluster.clone()))
    }

    /// Refuses a setting that lacks another which it needs.
    pub fn check(&self) -> anyhow::Result<()> {
        let has_issuer = self.oidc_issuer.is_some();
        let has_client = self.oidc_client_id.is_some();
        let with_issuer = "DUAN_OIDC_ISSUER=https://id.example.com";
        let (has_cert, has_key) = (self.tls_cert.is_some(), self.tls_key.is_some());
        let has_proxies = !self.trusted_proxies.is_empty();
        let (has_cluster, has_clickhouse) = (self.clickhouse_cluster.is_some(), self.clickhouse_url.is_some());
        for (setting, is_set, is_met, example) in [
            ("DUAN_CLICKHOUSE_CLUSTER", has_cluster, has_clickhouse, "DUAN_CLICKHOUSE_URL=http://localhost:8123/duan"),
            ("DUAN_COUNTRY_HEADER", self.country_header.is_some(), has_proxies, "DUAN_TRUSTED_PROXIES=10.0.0.0/8"),
            ("DUAN_TLS_CERT", has_cert, has_key, "DUAN_TLS_KEY=/etc/duan/key.pem"),
            ("DUAN_TLS_KEY", has_key, has_cert, "DUAN_TLS_CERT=/etc/duan/fullchain.pem"),
            ("DUAN_TLS_CERT", has_cert, self.tls_listen().is_some(), "DUAN_TLS_LISTEN=0.0.0.0:443"),
            ("DUAN_SIGNUP=sso", self.signup == Some(Signup::Sso), has_issuer, with_issuer),
            ("DUAN_OIDC_CLIENT_ID", has_client, has_issuer, with_issuer),
            ("DUAN_OIDC_ISSUER", has_issuer, has_client, "DUAN_OIDC_CLIENT_ID=duan"),
            ("DUAN_SMTP_URL", self.smtp_url.is_some(), self.mail_from.is_some(), "DUAN_MAIL_FROM=links@example.com"),
        ] {
            ensure!(!is_set || is_met, "{setting} needs another setting beside it. Example: {example}");
        }
        let base_url = self.base_url();
        // A private authority may well certify `localhost`.
        let can_be_certified = matches!(base_url.host(), Some(Host::Domain(_)))
            && (self.acme_directory.is_some() || !is_loopback(&base_url));
        ensure!(
            !self.uses_acme() || can_be_certified,
            "no certificate can be ordered for {}. Set DUAN_DOMAIN or DUAN_BASE_URL to a public name, or give a \
             certificate in DUAN_TLS_CERT and DUAN_TLS_KEY. Example: DUAN_DOMAIN=s.example.com",
            self.default_host()
        );
        Ok(())
    }
}
