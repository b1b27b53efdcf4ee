//! What admins are told of each host's certificate.

use chrono::{DateTime, TimeDelta, Utc};
use duan_edge::certificates::Certificate;
use duan_model::Text;
use duan_model::system::{CertificateStatus, HostCertificate, OrderFault};
use duan_model::text::system as text;

use super::{Certifier, is_name};
use crate::scope::Admin;

/// A certificate from files should have been replaced by then, or with a quarter of a short life left.
const WARNING_TIME: TimeDelta = TimeDelta::days(14);

impl Certifier {
    /// The default domain's first. None if this node serves no HTTPS.
    pub fn statuses(&self, _: Admin<'_>) -> Vec<HostCertificate> {
        let hosts = self.edge.domains.hosts().into_iter();
        match self.edge.certificates.for_all() {
            Some(certificate) => hosts.map(|host| of_files(host, &certificate, self.db.now())).collect(),
            None if self.config.uses_acme() => hosts.map(|host| self.of_authority(host)).collect(),
            None => Vec::new(),
        }
    }

    fn of_authority(&self, host: String) -> HostCertificate {
        let certificates = &self.edge.certificates;
        let expires_at = self.valid_until(&host);
        let (due_at, failure) =
            certificates.certification(&host, |known| (known.due_at, known.failure.clone())).unzip();
        let failure = failure.flatten();
        let trouble = failure.as_ref().map(|failure| advice(&host, failure.fault));
        let trouble = trouble.or_else(|| (!is_name(&host)).then(text::not_a_name));
        let status = match (expires_at, &trouble) {
            (Some(_), None) => CertificateStatus::Valid,
            (Some(_), Some(_)) => CertificateStatus::AtRisk,
            (None, None) => CertificateStatus::Ordering,
            (None, Some(_)) => CertificateStatus::Missing,
        };
        HostCertificate { host, status, expires_at, due_at, trouble, said: failure.map(|failure| failure.said) }
    }
}

pub(super) fn of_files(host: String, certificate: &Certificate, now: DateTime<Utc>) -> HostCertificate {
    let left = certificate.expires_at - now;
    let (status, trouble) = if !certificate.covers(&host) {
        (CertificateStatus::Missing, Some(text::not_covered(&host)))
    } else if left <= TimeDelta::zero() {
        (CertificateStatus::Missing, Some(text::file_expired()))
    } else if left < WARNING_TIME.min((certificate.expires_at - certificate.starts_at) / 4) {
        (CertificateStatus::AtRisk, Some(text::file_ending()))
    } else {
        (CertificateStatus::Valid, None)
    };
    let expires_at = (status != CertificateStatus::Missing).then_some(certificate.expires_at);
    HostCertificate { host, status, expires_at, due_at: None, trouble, said: None }
}

fn advice(host: &str, fault: OrderFault) -> Text {
    match fault {
        OrderFault::AuthorityAway => text::authority_away(),
        OrderFault::NoAddress => text::no_address(host),
        OrderFault::NotReached => text::not_reached(host),
        OrderFault::OtherServer => text::other_server(host),
        OrderFault::Refused => text::refused(),
    }
}

/// Without the first certificate no page can be opened, so the log must say as much as the page.
pub(super) fn advice_in_log(host: &str, fault: OrderFault) -> String {
    match fault {
        OrderFault::AuthorityAway | OrderFault::Refused => advice(host, fault).to_string(),
        _ => format!("Point the A and AAAA records of {host} at this server alone, and open ports 80 and 443."),
    }
}
