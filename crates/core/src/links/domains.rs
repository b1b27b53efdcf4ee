//! Adding, changing and removing the hosts that short links live on.

use duan_edge::Domains;
use duan_model::link::Domain;
use duan_model::text::links as text;
use duan_model::{DomainId, Error, ErrorCode, Result};
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::OnConflict;
use sea_orm::{ColumnTrait, EntityTrait, PaginatorTrait, QueryFilter, QuerySelect, TransactionTrait};
use url::Url;

use super::LinkStore;
use super::claim::lock_codes;
use crate::audit::{self, Action};
use crate::db::entities::{code, domain};
use crate::feed::Change;
use crate::scope::{Admin, Scope};

/// All domains, the default one first.
pub fn domains(domains: &Domains, scope: &Scope) -> Result<Vec<Domain>> {
    scope.must_be_admin()?;
    Ok(domains.all())
}

/// An empty address is none.
pub async fn add_domain(
    store: &LinkStore,
    scope: &Scope,
    host: &str,
    root_url: &str,
    not_found_url: &str,
) -> Result<()> {
    let admin = scope.admin()?;
    let is_label = |label: &str| {
        (1..=63).contains(&label.len()) && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let url = Domains::origin(host).filter(|url| url.port().is_none());
    let host = url.as_ref().and_then(Url::host_str).map(|host| host.trim_end_matches('.'));
    let host = host.filter(|host| host.len() <= 253 && host.split('.').all(is_label));
    let host = host.ok_or_else(|| Error::invalid("host", text::bad_host()))?;
    if store.edge.domains.named(host).is_ok() {
        return Err(Error::invalid("host", text::domain_exists(host)));
    }
    save(store, admin, host, host, root_url, not_found_url).await
}

/// An address that is not given stays, and an empty one is removed.
pub async fn update_domain(
    store: &LinkStore,
    scope: &Scope,
    id: DomainId,
    root_url: Option<String>,
    not_found_url: Option<String>,
) -> Result<()> {
    let admin = scope.admin()?;
    let domain = store.edge.domains.get(id).ok_or_else(Error::not_found)?;
    let root_url = root_url.or(domain.root_url).unwrap_or_default();
    let not_found_url = not_found_url.or(domain.not_found_url).unwrap_or_default();
    let key = if id == DomainId::DEFAULT { "" } else { &domain.host };
    save(store, admin, key, &domain.host, &root_url, &not_found_url).await
}

/// Writes the row whose `host` column is `key`. A domain that was removed comes back with its retired codes.
async fn save(
    store: &LinkStore,
    admin: Admin<'_>,
    key: &str,
    host: &str,
    root_url: &str,
    not_found_url: &str,
) -> Result<()> {
    let address = |typed: &str, field: &str| {
        if typed.trim().is_empty() {
            return Ok(None);
        }
        let destination = super::destination(store, typed).map_err(|error| error.at(field))?;
        let url = destination.url();
        let comes_back = url.host_str() == Some(host) && url.port() == store.config.base_url().port();
        if comes_back && !url.path().starts_with("/app/") {
            return Err(ErrorCode::InvalidUrl.because(text::root_loop()).at(field));
        }
        Ok(Some(String::from(destination)))
    };
    let (root, not_found) = (address(root_url, "root_url")?, address(not_found_url, "not_found_url")?);
    let planned =
        Domain { host: host.to_owned(), root_url: root.clone(), not_found_url: not_found.clone(), ..Domain::default() };
    for (url, field) in [(&root, "root_url"), (&not_found, "not_found_url")] {
        if url.as_ref().is_some_and(|url| store.edge.domains.would_loop(&planned, url)) {
            return Err(ErrorCode::InvalidUrl.because(text::root_loop()).at(field));
        }
    }
    let row = domain::ActiveModel {
        host: Set(key.to_owned()),
        root_url: Set(root),
        not_found_url: Set(not_found),
        removed: Set(false),
        ..Default::default()
    };
    let columns = [domain::Column::RootUrl, domain::Column::NotFoundUrl, domain::Column::Removed];
    let or_update = OnConflict::column(domain::Column::Host).update_columns(columns).to_owned();
    let txn = store.db.orm().begin().await?;
    domain::Entity::insert(row).on_conflict(or_update).exec_without_returning(&txn).await?;
    audit::record(&txn, Some(admin), Action::SaveDomain, host, format!("{root_url} {not_found_url}").trim()).await?;
    store.feed.commit(txn, &[Change::Domains]).await
}

/// Refused while any link answers there, since its code would then be looked up on the default domain.
pub async fn remove_domain(store: &LinkStore, scope: &Scope, id: DomainId) -> Result<()> {
    let admin = scope.admin()?;
    let host = store.edge.domains.added_host(id).ok_or_else(Error::not_found)?;
    let txn = store.db.orm().begin().await?;
    lock_codes(&txn).await?;
    let live = code::Entity::find().filter(code::Column::DomainId.eq(id)).filter(code::Column::LinkId.is_not_null());
    let links = live.select_only().column(code::Column::LinkId).distinct().count(&txn).await?;
    if links > 0 {
        return Err(ErrorCode::InvalidRequest.because(text::domain_in_use(links)));
    }
    let removed = domain::ActiveModel { id: Set(id), removed: Set(true), ..Default::default() };
    domain::Entity::update(removed).exec(&txn).await?;
    audit::record(&txn, Some(admin), Action::RemoveDomain, &host, "").await?;
    store.feed.commit(txn, &[Change::Domains]).await
}
