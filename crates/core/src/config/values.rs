//! How each kind of setting is read, and what is said about a bad one.

use std::ffi::OsStr;
use std::fmt::Display;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use clap::builder::TypedValueParser;
use clap::error::ErrorKind;
use duan_edge::Domains;
use ipnet::IpNet;
use sqlx::postgres::PgConnectOptions;
use url::{Host, Url};

use crate::db::FEWEST_CONNECTIONS;
use crate::db::clickhouse::ClickHouseAddress;

/// Reads a setting. Its error is one line, with the variable's name and an example.
#[derive(Clone)]
pub struct Setting<T> {
    read: fn(&str) -> Result<T>,
    example: &'static str,
    is_secret: bool,
}

pub fn checked<T>(read: fn(&str) -> Result<T>, example: &'static str) -> Setting<T> {
    Setting { read, example, is_secret: false }
}

/// Like `checked`, but a bad value is not repeated in the error.
pub fn secret<T>(read: fn(&str) -> Result<T>, example: &'static str) -> Setting<T> {
    Setting { read, example, is_secret: true }
}

impl<T: Clone + Send + Sync + 'static> TypedValueParser for Setting<T> {
    type Value = T;

    fn parse_ref(&self, _: &clap::Command, arg: Option<&clap::Arg>, value: &OsStr) -> Result<T, clap::Error> {
        let text = value.to_string_lossy();
        (self.read)(text.trim()).map_err(|cause| {
            let flag = format!("--{}", arg.and_then(clap::Arg::get_long).unwrap_or_default());
            let name = arg.and_then(clap::Arg::get_env).and_then(OsStr::to_str).unwrap_or(&flag);
            let shown = if self.is_secret { "that".to_owned() } else { format!("{text:?}") };
            let line = format!("{name} cannot be {shown}: {cause}. Example: {name}={}\n", self.example);
            clap::Error::raw(ErrorKind::ValueValidation, line)
        })
    }
}

pub fn parsed<T: FromStr<Err: Display>>(text: &str) -> Result<T> {
    text.parse().map_err(|cause| anyhow!("{cause}"))
}

pub fn choice<T: ValueEnum>(text: &str) -> Result<T> {
    T::from_str(text, true).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        anyhow!("choose one of {}", values.map(|value| value.get_name().to_owned()).collect::<Vec<_>>().join(", "))
    })
}

/// No more than 32 bits, so that mebibytes can be turned into bytes.
pub fn count<T: TryFrom<u32>>(text: &str) -> Result<T> {
    let number = text.parse::<u32>().ok().and_then(|number| number.try_into().ok());
    number.with_context(|| format!("write a whole number from 0 to {}", u32::MAX))
}

pub fn at_least_one(text: &str) -> Result<usize> {
    text.parse().ok().filter(|&count| count > 0).context("write a whole number from 1 up")
}

pub fn connections(text: &str) -> Result<u32> {
    let count = text.parse().ok().filter(|count| (FEWEST_CONNECTIONS..=1000).contains(count));
    count.with_context(|| format!("write a whole number from {FEWEST_CONNECTIONS} to 1000"))
}

pub fn duration(text: &str) -> Result<Duration> {
    let duration = humantime::parse_duration(text).context("write a number and a unit: s, m, h, d, w or y")?;
    // Anything longer could leave the calendar when added to a date.
    ensure!(duration <= humantime::parse_duration("100y")?, "the longest is 100y");
    Ok(duration)
}

/// Off is no time at all.
pub fn duration_or_off(text: &str) -> Result<Duration> {
    if text.eq_ignore_ascii_case("off") {
        return Ok(Duration::ZERO);
    }
    let time = duration(text)?;
    // Someone may mean "no limit" by it.
    ensure!(!time.is_zero(), "write off to keep none, or 100y to keep all");
    Ok(time)
}

pub fn header_name(text: &str) -> Result<String> {
    parsed::<reqwest::header::HeaderName>(text).map(|name| name.to_string())
}

pub fn lifetime(text: &str) -> Result<Duration> {
    let lifetime = duration(text)?;
    ensure!(!lifetime.is_zero(), "every link would expire at once");
    Ok(lifetime)
}

pub fn switch(text: &str) -> Result<bool> {
    match &*text.to_ascii_lowercase() {
        "true" | "on" | "yes" | "1" => Ok(true),
        "false" | "off" | "no" | "0" => Ok(false),
        _ => Err(anyhow!("write on or off, or true or false")),
    }
}

pub fn scheme(text: &str) -> Result<String> {
    let name = text.to_ascii_lowercase();
    let is_scheme = Url::parse(&format!("{name}://example.com")).is_ok_and(|url| url.scheme() == name);
    ensure!(is_scheme, "write each scheme without its colon");
    let is_unsafe = ["javascript", "data", "vbscript", "file", "blob"].contains(&&*name);
    ensure!(!is_unsafe, "such a link could run code or read files in a visitor's browser");
    Ok(name)
}

pub fn network(text: &str) -> Result<IpNet> {
    let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    network.context("write IP addresses or CIDR networks, with commas between them")
}

/// Not looked at, since a command may lack the server's right to it.
pub fn path(text: &str) -> Result<PathBuf> {
    Ok(text.into())
}

pub fn file(text: &str) -> Result<PathBuf> {
    ensure!(std::fs::metadata(text)?.is_file(), "it is not a file");
    Ok(text.into())
}

fn url_with(schemes: [&str; 2], text: &str) -> Result<Url> {
    let [first, second] = schemes;
    let starts_well = text.split_once("://").is_some_and(|(scheme, _)| schemes.contains(&&*scheme.to_lowercase()));
    ensure!(starts_well, "it must start with {first}:// or {second}://");
    Ok(Url::parse(text)?)
}

/// Whether `url` leads to the machine that opens it.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

pub fn base_url(text: &str) -> Result<Url> {
    let url = url_with(["https", "http"], text)?;
    let is_origin = url.as_str() == format!("{}/", url.origin().ascii_serialization());
    ensure!(is_origin, "it is a scheme, a host and maybe a port, with no path, query or user");
    Ok(url)
}

fn url_with_password(schemes: [&str; 2], text: &str) -> Result<Url> {
    url_with(schemes, text)
        .map_err(|cause| anyhow!("{cause}, and any of / ? # @ in the password must be percent-encoded"))
}

pub fn database_url(text: &str) -> Result<PgConnectOptions> {
    url_with_password(["postgres", "postgresql"], text)?;
    parsed(text)
}

pub fn clickhouse_url(text: &str) -> Result<ClickHouseAddress> {
    ClickHouseAddress::new(url_with_password(["http", "https"], text)?)
}

/// Gives its base URL.
pub fn domain(text: &str) -> Result<Url> {
    let host = Domains::host_in(text).context("write a host's name, with no port or path")?;
    Ok(Url::parse(&format!("https://{host}"))?)
}

/// Kept as typed, since a provider compares its issuer letter by letter.
pub fn web_address(text: &str) -> Result<String> {
    url_with(["https", "http"], text).map(|_| text.to_owned())
}

pub fn smtp_url(text: &str) -> Result<String> {
    url_with(["smtps", "smtp"], text).map(|_| text.to_owned())
}

pub fn mailbox(text: &str) -> Result<String> {
    text.parse::<lettre::message::Mailbox>().map(|_| text.to_owned()).context("it is not an email address")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Signup {
    Open,
    Invite,
    Closed,
    Sso,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum CodeStrategy {
    Random,
    Sequential,
    Hash,
    Weibo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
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
