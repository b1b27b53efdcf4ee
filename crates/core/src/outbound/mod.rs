//! The one client for addresses that users give: webhooks and the checks of destinations.
//!
//! An address is judged as it is connected to. The resolver hands on only those that may be called, a host that is an
//! address is judged before, and redirects are followed here, each through the same checks. No proxy is used, since
//! that would resolve the names itself.

mod addresses;

use std::error::Error as StdError;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use addresses::may_call;
use duan_model::Text;
use duan_model::text::outbound as text;
use http::header::{ACCEPT, LOCATION};
use http::{HeaderMap, StatusCode};
use ipnet::IpNet;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::{Client, RequestBuilder, Response, redirect};
use tokio::time::{Instant, timeout_at};
use url::{Host, Url};

use crate::config::Config;

/// For a request with all its redirects.
const DEADLINE: Duration = Duration::from_secs(10);
const MOST_REDIRECTS: usize = 10;
/// It says `bot`, so that other shorteners count no click.
const USER_AGENT: &str = concat!("duan-bot/", env!("CARGO_PKG_VERSION"));

#[derive(Clone, Copy)]
pub enum Clearance {
    Public,
    /// `DUAN_OUTBOUND_ALLOW` too.
    AllowList,
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Outbound {
    // One for each clearance, so that neither uses a connection that the other has opened.
    public: Arc<GuardedClient>,
    allow_list: Arc<GuardedClient>,
}

struct GuardedClient {
    allowed: Arc<[IpNet]>,
    refusal: fn(String) -> Text,
    /// Made at its first use, since reading the system's authorities takes a while.
    client: OnceLock<Client>,
}

pub struct Fetched {
    pub status: StatusCode,
    pub headers: HeaderMap,
    /// As much as was asked for and came in time.
    pub body: Vec<u8>,
}

pub enum Unanswered {
    /// duan would not ask, or ask no further.
    Refused(Text),
    Silent(Text),
}

impl From<Unanswered> for Text {
    fn from((Unanswered::Refused(why) | Unanswered::Silent(why)): Unanswered) -> Self {
        why
    }
}

impl Outbound {
    pub fn new(config: &Config) -> Self {
        Self {
            public: Arc::new(GuardedClient::new(&[], text::refused_here)),
            allow_list: Arc::new(GuardedClient::new(&config.outbound_allow, text::refused)),
        }
    }

    fn client_for(&self, clearance: Clearance) -> &GuardedClient {
        match clearance {
            Clearance::Public => &self.public,
            Clearance::AllowList => &self.allow_list,
        }
    }

    /// Refuses what can be told without asking DNS.
    pub fn vet(&self, clearance: Clearance, url: &Url) -> Result<(), Text> {
        self.client_for(clearance).vet(url)
    }

    /// Follows no redirect.
    pub async fn post(
        &self,
        clearance: Clearance,
        url: &Url,
        (headers, body): (HeaderMap, String),
        most_bytes: usize,
    ) -> Result<Fetched, Unanswered> {
        let deadline = Instant::now() + DEADLINE;
        let post = |client: &Client| client.post(url.clone()).headers(headers).body(body);
        let response = self.client_for(clearance).send(url, post, deadline).await?;
        Ok(read(response, most_bytes, deadline).await)
    }

    pub async fn get(&self, clearance: Clearance, mut url: Url, most_bytes: usize) -> Result<Fetched, Unanswered> {
        let deadline = Instant::now() + DEADLINE;
        for _ in 0..=MOST_REDIRECTS {
            let get = |client: &Client| client.get(url.clone()).header(ACCEPT, "text/html,*/*;q=0.8");
            let response = self.client_for(clearance).send(&url, get, deadline).await?;
            let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
            match location.and_then(|place| url.join(&String::from_utf8_lossy(place.as_bytes())).ok()) {
                Some(next) => url = next,
                None => return Ok(read(response, most_bytes, deadline).await),
            }
        }
        // Some sites do that to a client which keeps no cookies.
        Err(Unanswered::Refused(text::endless(MOST_REDIRECTS)))
    }
}

impl GuardedClient {
    fn new(allowed: &[IpNet], refusal: fn(String) -> Text) -> Self {
        Self { allowed: allowed.into(), refusal, client: OnceLock::new() }
    }

    fn vet(&self, url: &Url) -> Result<(), Text> {
        let addresses: Vec<IpAddr> = match url.host().filter(|_| matches!(url.scheme(), "http" | "https")) {
            None => return Err(text::not_the_web()),
            Some(Host::Ipv4(address)) => vec![address.into()],
            Some(Host::Ipv6(address)) => vec![address.into()],
            Some(Host::Domain(name)) if name.trim_end_matches('.').rsplit('.').next() == Some("localhost") => {
                vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]
            }
            Some(Host::Domain(_)) => return Ok(()),
        };
        let is_open = addresses.into_iter().any(|address| may_call(address, &self.allowed));
        if is_open { Ok(()) } else { Err((self.refusal)(host_of(url))) }
    }

    async fn send(
        &self,
        url: &Url,
        request: impl FnOnce(&Client) -> RequestBuilder,
        deadline: Instant,
    ) -> Result<Response, Unanswered> {
        self.vet(url).map_err(Unanswered::Refused)?;
        let sent = timeout_at(deadline, request(self.client()).send()).await;
        let sent = sent.map_err(|_| Unanswered::Silent(text::too_slow(host_of(url), DEADLINE.as_secs())))?;
        sent.map_err(|error| {
            let causes = std::iter::successors(Some(&error as &dyn StdError), |cause| (*cause).source());
            match causes.last().unwrap_or(&error) {
                first if first.is::<NoneCallable>() => Unanswered::Refused((self.refusal)(host_of(url))),
                first => Unanswered::Silent(text::no_answer(host_of(url), first.to_string())),
            }
        })
    }

    fn client(&self) -> &Client {
        self.client.get_or_init(|| {
            let builder = Client::builder().no_proxy().redirect(redirect::Policy::none()).user_agent(USER_AGENT);
            let builder = builder.dns_resolver(Arc::new(GuardedResolver(self.allowed.clone())));
            builder.pool_idle_timeout(Duration::from_secs(4)).build().expect("these settings are valid")
        })
    }
}

pub fn host_of(url: &Url) -> String {
    url.host_str().unwrap_or_default().to_owned()
}

/// The status has come, so a body that breaks off or drags on is no failure.
async fn read(mut response: Response, most_bytes: usize, deadline: Instant) -> Fetched {
    let mut body = Vec::new();
    while body.len() < most_bytes
        && let Ok(Ok(Some(chunk))) = timeout_at(deadline, response.chunk()).await
    {
        body.extend_from_slice(&chunk);
    }
    body.truncate(most_bytes);
    Fetched { status: response.status(), headers: std::mem::take(response.headers_mut()), body }
}

struct GuardedResolver(Arc<[IpNet]>);

impl Resolve for GuardedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let allowed = self.0.clone();
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let callable: Vec<_> = found.filter(|address| may_call(address.ip(), &allowed)).collect();
            if callable.is_empty() { Err(NoneCallable.into()) } else { Ok(Box::new(callable.into_iter()) as Addrs) }
        })
    }
}

#[derive(Debug)]
struct NoneCallable;

impl std::fmt::Display for NoneCallable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("the name has only special addresses")
    }
}

impl StdError for NoneCallable {}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_resolver_hands_on_only_addresses_that_may_be_called() {
        let resolve =
            async |allowed: &[IpNet]| GuardedResolver(allowed.into()).resolve("localhost".parse().unwrap()).await;
        assert!(resolve(&[]).await.is_err_and(|error| error.is::<NoneCallable>()));
        let found = resolve(&["127.0.0.1/32".parse().unwrap()]).await.unwrap();
        assert!(found.map(|address| address.ip()).all(|address| address == Ipv4Addr::LOCALHOST));
    }
}
