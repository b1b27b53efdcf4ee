//! The conversation with an OpenID Connect provider: discovery, then the code flow with PKCE.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use duan_model::account::SsoRefusal;
use openidconnect::core::{CoreAuthenticationFlow, CoreClient, CoreProviderMetadata, CoreUserInfoClaims};
use openidconnect::{
    AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet, EndpointNotSet, EndpointSet, IssuerUrl,
    Nonce, OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope, TokenResponse, reqwest,
};
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

use crate::accounts::{Accounts, Caller};
use crate::config::Config;

/// Short, so that a provider's new signing key is soon known.
const REDISCOVER_AFTER: Duration = Duration::from_secs(60);
/// How long a failed discovery answers for everyone, so that a flood of visitors is not passed on to the provider.
const RETRY_AFTER: Duration = Duration::from_secs(2);
const DEADLINE: Duration = Duration::from_secs(10);

type Client =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;

#[derive(Clone)]
struct Provider {
    client: Client,
    http: reqwest::Client,
}

/// The provider as last discovered. That happens on demand, so duan starts while the provider is down.
#[derive(Default)]
pub struct Discovered(Mutex<Option<Discovery>>);

struct Discovery {
    outcome: Result<Provider, SsoRefusal>,
    good_until: Instant,
}

/// The secrets that tie the provider's answer to the browser that set out.
#[derive(Serialize, Deserialize)]
pub struct Attempt {
    /// The provider hands this back, so it tells apart the attempts of one browser.
    pub state: String,
    nonce: String,
    verifier: String,
}

/// Who the provider says someone is.
pub struct Identity {
    pub(super) issuer: String,
    pub(super) subject: String,
    pub(super) email: Option<String>,
    pub(super) email_verified: bool,
}

/// The provider's address to send the browser to.
pub async fn begin(accounts: &Accounts) -> Result<(String, Attempt), SsoRefusal> {
    let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
    let client = provider(accounts).await?.client;
    let (url, state, nonce) = client
        .authorize_url(CoreAuthenticationFlow::AuthorizationCode, CsrfToken::new_random, Nonce::new_random)
        .add_scope(Scope::new("email".into()))
        .set_pkce_challenge(challenge)
        .url();
    let attempt =
        Attempt { state: state.into_secret(), nonce: nonce.secret().clone(), verifier: verifier.into_secret() };
    Ok((url.into(), attempt))
}

/// Redeems the `code` that the browser came back with.
pub async fn identify(
    accounts: &Accounts,
    caller: &Caller,
    attempt: Attempt,
    code: String,
) -> Result<Identity, SsoRefusal> {
    // Anyone can come back with a made-up code, and each costs a request to the provider.
    accounts.limits.sign_ons.spend(&caller.network).or(Err(SsoRefusal::TooMany))?;
    exchange(&accounts.config, provider(accounts).await?, attempt, code).await.map_err(failed)
}

async fn exchange(config: &Config, provider: Provider, attempt: Attempt, code: String) -> anyhow::Result<Identity> {
    let Provider { client, http } = provider;
    let request = client.exchange_code(AuthorizationCode::new(code))?;
    let tokens = request.set_pkce_verifier(PkceCodeVerifier::new(attempt.verifier)).request_async(&http).await?;
    let token = tokens.id_token().context("the provider sent no ID token")?;
    let claims = {
        let verifier = client.id_token_verifier().set_other_audience_verifier_fn(|_| true);
        token.claims(&verifier, &Nonce::new(attempt.nonce))?.clone()
    };
    // Some providers name every client of a project as an audience. `azp` then says which of them asked for the token.
    ensure!(
        claims.audiences().len() == 1 || claims.authorized_party() == Some(client.client_id()),
        "the ID token has several audiences, and its azp is not DUAN_OIDC_CLIENT_ID"
    );
    // A provider may keep the email out of the token, and tell it only when asked.
    let (email, verified) = match claims.email() {
        None if client.user_info_url().is_some() => {
            let request = client.user_info(tokens.access_token().clone(), Some(claims.subject().clone()))?;
            let info: CoreUserInfoClaims = request.request_async(&http).await?;
            (info.email().cloned(), info.email_verified())
        }
        email => (email.cloned(), claims.email_verified()),
    };
    Ok(Identity {
        // The token was verified against this issuer.
        issuer: super::issuer(config).unwrap_or_default().to_owned(),
        subject: claims.subject().to_string(),
        email: email.map(|email| email.to_string()),
        email_verified: verified == Some(true),
    })
}

/// One request discovers, and those that come meanwhile share its outcome.
async fn provider(accounts: &Accounts) -> Result<Provider, SsoRefusal> {
    let mut last = accounts.provider.0.lock().await;
    if let Some(discovery) = last.as_ref().filter(|discovery| discovery.good_until > Instant::now()) {
        return discovery.outcome.clone();
    }
    let outcome = discover(&accounts.config).await.map_err(failed);
    let good_until = Instant::now() + if outcome.is_ok() { REDISCOVER_AFTER } else { RETRY_AFTER };
    *last = Some(Discovery { outcome: outcome.clone(), good_until });
    outcome
}

async fn discover(config: &Config) -> anyhow::Result<Provider> {
    let issuer = IssuerUrl::new(super::issuer(config).context("DUAN_OIDC_ISSUER is not set")?.to_owned())?;
    let id = ClientId::new(config.oidc_client_id.clone().context("DUAN_OIDC_CLIENT_ID is not set")?);
    let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).timeout(DEADLINE).build()?;
    let metadata = CoreProviderMetadata::discover_async(issuer, &http).await.context("discovery")?;
    let secret = config.oidc_client_secret.clone().map(ClientSecret::new);
    let client = CoreClient::from_provider_metadata(metadata, id, secret)
        .set_redirect_uri(RedirectUrl::new(format!("{}app/sso/callback", config.base_url()))?);
    Ok(Provider { client, http })
}

fn failed(cause: anyhow::Error) -> SsoRefusal {
    tracing::warn!(cause = ?format!("{cause:#}"), "single sign-on failed");
    SsoRefusal::Failed
}
