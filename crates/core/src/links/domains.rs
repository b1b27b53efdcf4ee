//! Adding, changing and removing the hosts that short links live on.

use duan_edge::Domains;
use duan_model::domain::{Domain, DomainInput};
use duan_model::text::{links as text, workspaces::no_such_workspace};
use duan_model::{DomainId, Error, ErrorCode, Result, WorkspaceId};
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::OnConflict;
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseTransaction, EntityTrait, PaginatorTrait, QueryFilter, QuerySelect,
    TransactionTrait,
};

use super::LinkStore;
use super::claim::lock_codes;
use crate::audit::{self, Action};
use crate::db::entities::{code, domain};
use crate::feed::Change;
use crate::scope::{Admin, Scope};
use crate::workspaces;

const MOST_WORKSPACES: usize = 1000;
const MOST_OTHER_HOSTS: usize = 10;

/// The domains that the scope's workspace may use, the default one first.
pub fn domains(domains: &Domains, scope: &Scope) -> Vec<Domain> {
    let mut open = domains.open_to(scope.workspace());
    if !scope.is_admin() {
        for ids in open.iter_mut().filter_map(|domain| domain.workspace_ids.as_mut()) {
            ids.retain(|id| scope.role_in(*id).is_some());
        }
    }
    open
}

pub fn all_domains(domains: &Domains, scope: &Scope) -> Result<Vec<Domain>> {
    scope.must_be_admin()?;
    Ok(domains.all())
}

pub async fn add_domain(store: &LinkStore, scope: &Scope, input: DomainInput) -> Result<Domain> {
    let admin = scope.admin()?;
    let host = Domains::host_in(input.host.as_deref().unwrap_or_default());
    let host = &host.ok_or_else(|| Error::invalid("host", text::bad_host()))?;
    if store.edge.domains.named(host).is_ok() {
        return Err(Error::invalid("host", text::domain_exists(host)));
    }
    save(store, admin, host, Domain { host: host.to_owned(), ..Domain::default() }, &input).await
}

/// Keeping a domain to some workspaces leaves the links that others have there as they are.
pub async fn update_domain(store: &LinkStore, scope: &Scope, id: DomainId, input: DomainInput) -> Result<Domain> {
    let admin = scope.admin()?;
    let host = store.edge.domains.get(id).ok_or_else(Error::not_found)?.host;
    if input.host.as_ref().is_some_and(|host| store.edge.domains.named(host) != Ok(id)) {
        return Err(Error::invalid("host", text::host_is_fixed()));
    }
    // Memory may lack what was just saved through another node.
    let row = domain::Entity::find_by_id(id).one(&store.db.orm()).await?.filter(|row| !row.removed);
    let row = row.ok_or_else(Error::not_found)?;
    let key = row.host.clone();
    save(store, admin, &key, Domain { host, ..row.into() }, &input).await
}

/// Lays `input` over `domain`, and writes the row whose `host` column is `key`. A domain that was removed comes back
/// with its retired codes.
async fn save(
    store: &LinkStore,
    admin: Admin<'_>,
    key: &str,
    mut domain: Domain,
    input: &DomainInput,
) -> Result<Domain> {
    if let Some(typed) = &input.other_hosts {
        domain.other_hosts = other_hosts(&domain.host, typed.as_deref().unwrap_or_default())?;
    }
    if let Some(typed) = &input.root_url {
        domain.root_url = address(store, &domain, typed.as_deref(), "root_url")?;
    }
    if let Some(typed) = &input.not_found_url {
        domain.not_found_url = address(store, &domain, typed.as_deref(), "not_found_url")?;
    }
    for (url, field) in [(&domain.root_url, "root_url"), (&domain.not_found_url, "not_found_url")] {
        if url.as_ref().is_some_and(|url| store.edge.domains.would_loop(&domain, url)) {
            return Err(ErrorCode::InvalidUrl.because(text::root_loop()).at(field));
        }
    }
    let mut noted: Vec<String> = [&domain.root_url, &domain.not_found_url].into_iter().flatten().cloned().collect();
    noted.extend(domain.other_hosts.iter().map(|name| format!("+{name}")));
    match &input.workspace_ids {
        Some(Some(ids)) => {
            let had = domain.workspace_ids.take().unwrap_or_default();
            let (ids, names): (Vec<_>, Vec<_>) = chosen(store, admin, ids, &had).await?.into_iter().unzip();
            domain.workspace_ids = Some(ids);
            noted.push(format!("[{}]", names.join(", ")));
        }
        Some(None) => domain.workspace_ids = None,
        None => {}
    }
    let row = domain::ActiveModel {
        host: Set(key.to_owned()),
        root_url: Set(domain.root_url.clone()),
        not_found_url: Set(domain.not_found_url.clone()),
        workspace_ids: Set(domain.workspace_ids.as_ref().map(|ids| ids.iter().map(|id| id.0).collect())),
        other_hosts: Set(domain.other_hosts.clone()),
        removed: Set(false),
        ..Default::default()
    };
    let columns = [
        domain::Column::OtherHosts,
        domain::Column::RootUrl,
        domain::Column::NotFoundUrl,
        domain::Column::WorkspaceIds,
        domain::Column::Removed,
    ];
    let or_update = OnConflict::column(domain::Column::Host).update_columns(columns).to_owned();
    let txn = store.db.orm().begin().await?;
    must_be_unused(store, &txn, key, &domain).await?;
    domain.id = domain::Entity::insert(row).on_conflict(or_update).exec(&txn).await?.last_insert_id;
    audit::record(&txn, Some(admin), Action::SaveDomain, &domain.host, &noted.join(" ")).await?;
    store.feed.commit(txn, &[Change::Domains]).await?;
    Ok(domain)
}

/// In the order given, without blanks, repeats or the domain's own `host`.
fn other_hosts(host: &str, typed: &[String]) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for typed in typed.iter().filter(|typed| !typed.trim().is_empty()) {
        let name = Domains::host_in(typed).ok_or_else(|| Error::invalid("other_hosts", text::bad_host()))?;
        if name != host && !names.contains(&name) {
            names.push(name);
        }
        if names.len() > MOST_OTHER_HOSTS {
            return Err(Error::invalid("other_hosts", text::other_hosts_too_many(MOST_OTHER_HOSTS)));
        }
    }
    Ok(names)
}

/// Refuses a name of `domain` that a row other than `key` has. No domain is saved elsewhere until `txn` ends.
async fn must_be_unused(store: &LinkStore, txn: &DatabaseTransaction, key: &str, domain: &Domain) -> Result<()> {
    txn.execute_unprepared("LOCK domains IN SHARE ROW EXCLUSIVE MODE").await?;
    let others = domain::Entity::find().filter(domain::Column::Removed.eq(false)).filter(domain::Column::Host.ne(key));
    for mut other in others.all(txn).await?.into_iter().map(Domain::from) {
        if other.id == DomainId::DEFAULT {
            other.host = store.config.default_host();
        }
        if let Some(name) = domain.names().find(|name| other.names().any(|taken| taken == *name)) {
            let field = if *name == domain.host { "host" } else { "other_hosts" };
            // The base URL may have been changed to an added domain's host, which must stay editable.
            if field == "other_hosts" || other.host != *name {
                return Err(Error::invalid(field, text::domain_exists(name)));
            }
        }
    }
    Ok(())
}

/// An empty address is none.
fn address(store: &LinkStore, domain: &Domain, typed: Option<&str>, field: &str) -> Result<Option<String>> {
    let Some(typed) = typed.filter(|typed| !typed.trim().is_empty()) else { return Ok(None) };
    let destination = super::destination(store, typed).map_err(|error| error.at(field))?;
    let url = destination.url();
    let comes_back =
        domain.names().any(|name| url.host_str() == Some(name)) && url.port() == store.config.base_url().port();
    if comes_back && !url.path().starts_with("/app/") {
        return Err(ErrorCode::InvalidUrl.because(text::root_loop()).at(field));
    }
    Ok(Some(String::from(destination)))
}

/// The workspaces `ids` with their names, by id. One that the domain `had` may be gone by now, and is left out.
async fn chosen(
    store: &LinkStore,
    admin: Admin<'_>,
    ids: &[WorkspaceId],
    had: &[WorkspaceId],
) -> Result<Vec<(WorkspaceId, String)>> {
    if ids.len() > MOST_WORKSPACES {
        return Err(Error::invalid("workspace_ids", text::too_many_workspaces(MOST_WORKSPACES)));
    }
    let mut found = workspaces::named(&store.db, &admin, ids, 0).await?;
    found.sort();
    match ids.iter().find(|id| !had.contains(id) && !found.iter().any(|(known, _)| known == *id)) {
        Some(unknown) => Err(Error::invalid("workspace_ids", no_such_workspace(unknown.to_string()))),
        None => Ok(found),
    }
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
