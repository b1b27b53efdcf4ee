//! The way to the certificate authority: requests, the account, and what its refusals mean.

use std::time::Duration;

use bytes::Bytes;
use duan_model::postgres::internal;
use duan_model::system::OrderFault;
use futures::future::BoxFuture;
use http_body_util::{BodyExt, Limited};
use instant_acme::{Account, BodyWrapper, BytesResponse, HttpClient, Identifier, NewAccount, NewOrder, Order};
use sea_orm::sea_query::OnConflict;
use sea_orm::{EntityTrait, IntoActiveModel};
use tokio::task::spawn_blocking;

use super::Certifier;
use crate::db::entities::acme_account::{Column, Entity, Model};

const REQUEST_DEADLINE: Duration = Duration::from_secs(15);
const MOST_ANSWER_BYTES: usize = 1 << 20;
const MOST_SAID_CHARS: usize = 500;
const PROBLEMS: &str = "urn:ietf:params:acme:error:";

/// Why an order ended without a certificate.
pub(super) enum Setback {
    /// The job is tried again.
    Ours(duan_model::Error),
    Theirs(instant_acme::Error),
}

impl From<duan_model::Error> for Setback {
    fn from(error: duan_model::Error) -> Self {
        Self::Ours(error)
    }
}

impl From<sea_orm::DbErr> for Setback {
    fn from(error: sea_orm::DbErr) -> Self {
        Self::Ours(error.into())
    }
}

impl From<instant_acme::Error> for Setback {
    fn from(error: instant_acme::Error) -> Self {
        Self::Theirs(error)
    }
}

fn problem_kind(error: &instant_acme::Error) -> Option<&str> {
    let instant_acme::Error::Api(problem) = error else { return None };
    problem.r#type.as_deref()?.strip_prefix(PROBLEMS)
}

/// What kind of failure it is, and its words.
pub(super) fn explain(error: instant_acme::Error) -> (OrderFault, String) {
    let fault = match problem_kind(&error) {
        None | Some("serverInternal" | "badNonce") => OrderFault::AuthorityAway,
        Some("dns") => OrderFault::NoAddress,
        Some("connection") => OrderFault::NotReached,
        Some("unauthorized" | "incorrectResponse" | "tls") => OrderFault::OtherServer,
        Some(_) => OrderFault::Refused,
    };
    let said = match error {
        instant_acme::Error::Api(problem) => problem.detail.clone().unwrap_or_else(|| problem.to_string()),
        other => format!("{:#}", anyhow::Error::new(other)),
    };
    // It may quote what another server answered.
    (fault, said.chars().filter(|c| !c.is_control()).take(MOST_SAID_CHARS).collect())
}

impl Certifier {
    /// With a new account, if the authority no longer knows the stored one.
    pub(super) async fn new_order(&self, host: &str) -> Result<Order, Setback> {
        let names = [Identifier::Dns(host.to_owned())];
        let place = async || Ok(self.account().await?.new_order(&NewOrder::new(&names)).await?);
        match place().await {
            Err(Setback::Theirs(error)) if problem_kind(&error) == Some("accountDoesNotExist") => {
                Entity::delete_by_id(self.config.acme_directory()).exec(&self.db.orm()).await?;
                place().await
            }
            other => other,
        }
    }

    /// The stored account, or a new one. Opening one agrees to the authority's terms.
    async fn account(&self) -> Result<Account, Setback> {
        let _turn = self.opening_account.lock().await;
        // Reading the system's certificates takes a while.
        let client = spawn_blocking(AcmeClient::new).await.map_err(internal)?.map_err(internal)?;
        let builder = Account::builder_with_http(Box::new(client));
        let directory = self.config.acme_directory().to_owned();
        let email = self.config.acme_email.as_ref().map(ToString::to_string);
        let contact = email.as_ref().map(|email| format!("mailto:{email}"));
        let contact = Vec::from_iter(contact.as_deref());

        let (account, credentials) = match Entity::find_by_id(&directory).one(&self.db.orm()).await? {
            Some(stored) => {
                let credentials = serde_json::from_value(stored.credentials.clone()).map_err(internal)?;
                let account = builder.from_credentials(credentials).await?;
                if stored.email == email {
                    return Ok(account);
                }
                account.update_contacts(&contact).await?;
                (account, stored.credentials)
            }
            None => {
                let new = NewAccount { contact: &contact, terms_of_service_agreed: true, only_return_existing: false };
                let (account, credentials) = builder.create(&new, directory.clone(), None).await?;
                (account, serde_json::to_value(credentials).map_err(internal)?)
            }
        };
        let or_update =
            OnConflict::column(Column::Directory).update_columns([Column::Email, Column::Credentials]).to_owned();
        let row = Model { directory, email, credentials }.into_active_model();
        Entity::insert(row).on_conflict(or_update).exec(&self.db.orm()).await?;
        Ok(account)
    }
}

struct AcmeClient(reqwest::Client);

impl AcmeClient {
    fn new() -> reqwest::Result<Self> {
        let client = reqwest::Client::builder().user_agent(concat!("duan/", env!("CARGO_PKG_VERSION")));
        client.timeout(REQUEST_DEADLINE).redirect(reqwest::redirect::Policy::none()).build().map(Self)
    }
}

impl HttpClient for AcmeClient {
    fn request(
        &self,
        request: http::Request<BodyWrapper<Bytes>>,
    ) -> BoxFuture<'static, Result<BytesResponse, instant_acme::Error>> {
        let client = self.0.clone();
        Box::pin(async move {
            let (head, body) = request.into_parts();
            let Ok(body) = body.collect().await;
            let request = client.request(head.method, head.uri.to_string()).headers(head.headers);
            let sent = request.body(body.to_bytes()).send().await;
            let response =
                http::Response::<reqwest::Body>::from(sent.map_err(|cause| instant_acme::Error::Other(cause.into()))?);
            Ok(response.map(|body| Limited::new(body, MOST_ANSWER_BYTES)).into())
        })
    }
}
