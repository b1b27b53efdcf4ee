//! The settings. Each is a flag and an environment variable.

use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use ipnet::IpNet;
use url::Url;

#[derive(Clone, clap::Args)]
pub struct Config {
    #[arg(long, env = "DATABASE_URL", global = true, hide_env_values = true)]
    pub database_url: Option<String>,
    #[arg(long, env = "DUAN_DATA_DIR", global = true)]
    data_dir: Option<PathBuf>,
    #[arg(long, env = "DUAN_LISTEN", global = true, default_value = "127.0.0.1:3000")]
    pub listen: SocketAddr,
    #[arg(long, env = "DUAN_BASE_URL", global = true)]
    base_url: Option<Url>,
    #[arg(long, env = "DUAN_SIGNUP", global = true)]
    signup: Option<Signup>,
    #[arg(long, env = "DUAN_RATE_LIMIT", global = true, default_value = "60/minute")]
    pub rate_limit: RateLimit,
    #[arg(long, env = "DUAN_LINK_QUOTA", global = true)]
    pub link_quota: Option<i64>,
    #[arg(long, env = "DUAN_CODE_STRATEGY", global = true, default_value = "random")]
    pub code_strategy: CodeStrategy,
    #[arg(long, env = "DUAN_CODE_KEY", global = true, default_value = "")]
    pub code_key: String,
    #[arg(long, env = "DUAN_DEFAULT_EXPIRY", global = true, value_parser = humantime::parse_duration)]
    pub default_expiry: Option<Duration>,
    #[arg(long, env = "DUAN_PURGE_EXPIRED_AFTER", global = true, value_parser = humantime::parse_duration)]
    pub purge_expired_after: Option<Duration>,
    #[arg(long, env = "DUAN_SCHEMES", global = true, default_value = "http,https", value_delimiter = ',')]
    pub schemes: Vec<String>,
    #[arg(long, env = "DUAN_TRUSTED_PROXIES", global = true, value_delimiter = ',')]
    pub trusted_proxies: Vec<IpNet>,
    #[arg(long, env = "DUAN_GEOIP_DB", global = true)]
    pub geoip_db: Option<PathBuf>,
    #[arg(long, env = "DUAN_CACHE_MB", global = true, default_value_t = 1024)]
    pub cache_mb: usize,
    /// Most disk space for clicks that wait for the database, in MiB
    #[arg(long, env = "DUAN_JOURNAL_MB", global = true, default_value_t = 4096)]
    pub journal_mb: u64,
    #[arg(long, env = "DUAN_DRAIN", global = true, default_value = "0s", value_parser = humantime::parse_duration)]
    pub drain: Duration,
    #[arg(long, env = "DUAN_METRICS_LISTEN", global = true)]
    pub metrics_listen: Option<SocketAddr>,
    #[arg(long, env = "DUAN_OIDC_ISSUER", global = true)]
    pub oidc_issuer: Option<String>,
    #[arg(long, env = "DUAN_OIDC_CLIENT_ID", global = true)]
    pub oidc_client_id: Option<String>,
    #[arg(long, env = "DUAN_OIDC_CLIENT_SECRET", global = true)]
    pub oidc_client_secret: Option<String>,
    #[arg(long, env = "DUAN_SMTP_URL", global = true)]
    pub smtp_url: Option<String>,
    #[arg(long, env = "DUAN_MAIL_FROM", global = true)]
    pub mail_from: Option<String>,
}

impl Config {
    pub fn data_dir(&self) -> PathBuf {
        self.data_dir.clone().unwrap_or_else(|| "/var/lib/duan".into())
    }

    /// Scheme, host and port. As a `Url` it prints with a final slash.
    pub fn base_url(&self) -> Url {
        self.base_url.clone().unwrap_or_else(|| format!("http://{}", self.listen).parse().expect("a socket address"))
    }

    pub fn signup(&self) -> Signup {
        self.signup.unwrap_or(Signup::Open)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Signup {
    Open,
    Invite,
    Closed,
    Sso,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum CodeStrategy {
    Random,
    Sequential,
    Hash,
    Weibo,
}

/// `N/second|minute|hour|day`, with a burst of N, or `off`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RateLimit {
    Off,
    Limited { burst: NonZeroU32, per: Duration },
}

impl FromStr for RateLimit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const HINT: &str = "write a rate such as 60/minute (second, minute, hour or day), or off";
        if text == "off" {
            return Ok(Self::Off);
        }
        let (count, unit) = text.split_once('/').ok_or(HINT)?;
        let seconds = match unit {
            "second" => 1,
            "minute" => 60,
            "hour" => 3600,
            "day" => 86_400,
            _ => return Err(HINT),
        };
        Ok(Self::Limited { burst: count.parse().or(Err(HINT))?, per: Duration::from_secs(seconds) })
    }
}
