//! The certificates that a node serves HTTPS with: the operator's one for all hosts, or one for each from an authority.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use duan_model::system::OrderFailure;
use foldhash::HashMap;
use parking_lot::RwLock;
use rcgen::{CertificateParams, CustomExtension, KeyPair};
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use rustls::server::ParsedCertificate;
use rustls::sign::CertifiedKey;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use x509_cert::der::Decode;

/// A chain and its key, which belong together.
#[derive(Clone, Debug)]
pub struct Certificate {
    pub key: Arc<CertifiedKey>,
    pub starts_at: DateTime<Utc>,
    pub expires_at: DateTime<Utc>,
}

impl Certificate {
    /// The error says which of the two is wrong.
    pub fn from_pem(chain: &[u8], key: &[u8]) -> Result<Self, String> {
        let unreadable = |cause: &dyn std::error::Error| format!("the certificate cannot be read ({cause})");
        let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(chain).collect();
        let chain = chain.map_err(|cause| unreadable(&cause))?;
        let leaf = chain.first().ok_or("there is no BEGIN CERTIFICATE in the certificate's PEM")?;
        let leaf = x509_cert::Certificate::from_der(leaf).map_err(|cause| unreadable(&cause))?;
        let validity = leaf.tbs_certificate.validity;
        let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| "the key is not PEM, or it has a passphrase")?;
        let key = CertifiedKey::from_der(chain, key, &aws_lc_rs::default_provider()).map_err(|cause| match cause {
            rustls::Error::InconsistentKeys(_) => "the key is not that of the first certificate".to_owned(),
            other => format!("the certificate and its key cannot be used ({other})"),
        })?;
        let [starts_at, expires_at] = [validity.not_before, validity.not_after].map(|at| at.to_system_time().into());
        Ok(Self { key: Arc::new(key), starts_at, expires_at })
    }

    pub fn covers(&self, host: &str) -> bool {
        let leaf = ParsedCertificate::try_from(&self.key.cert[0]);
        let name = ServerName::try_from(host.trim_matches(['[', ']']));
        matches!((leaf, name), (Ok(leaf), Ok(name)) if rustls::client::verify_server_name(&leaf, &name).is_ok())
    }
}

/// Where a host stands with the authority: a row of `certificates`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Certification {
    pub host: String,
    /// The chain and the key.
    pub pem: Option<(String, String)>,
    /// While an order is open: the token, a dot, and the account's thumbprint.
    pub challenge: Option<String>,
    /// When to order next.
    pub due_at: DateTime<Utc>,
    pub failure: Option<OrderFailure>,
}

#[derive(Default)]
pub struct Certificates {
    from_files: RwLock<Option<Certificate>>,
    by_host: RwLock<HashMap<String, CertifiedHost>>,
}

struct CertifiedHost {
    certification: Certification,
    /// Read from its PEM, if it has one that is usable.
    certificate: Option<Certificate>,
}

impl Certificates {
    pub fn use_for_all(&self, certificate: Certificate) {
        *self.from_files.write() = Some(certificate);
    }

    pub fn for_all(&self) -> Option<Certificate> {
        self.from_files.read().clone()
    }

    pub fn replace(&self, all: Vec<Certification>) {
        let mut by_host = HashMap::default();
        for certification in all {
            let host = certification.host.clone();
            let already_read = match self.by_host.read().get(&host) {
                Some(old) if old.certification.pem == certification.pem => Some(old.certificate.clone()),
                _ => None,
            };
            let certificate = already_read.unwrap_or_else(|| certification.certificate());
            by_host.insert(host, CertifiedHost { certification, certificate });
        }
        *self.by_host.write() = by_host;
    }

    pub(crate) fn certifications(&self) -> Vec<Certification> {
        self.by_host.read().values().map(|known| known.certification.clone()).collect()
    }

    /// `host` is in lower case, here and below.
    pub fn certification<T>(&self, host: &str, read: impl FnOnce(&Certification) -> T) -> Option<T> {
        self.by_host.read().get(host).map(|known| read(&known.certification))
    }

    pub fn issued_to(&self, host: &str) -> Option<Certificate> {
        self.by_host.read().get(host)?.certificate.clone()
    }

    /// The answer to an HTTP-01 challenge.
    pub fn proof_for(&self, token: &str) -> Option<String> {
        let by_host = self.by_host.read();
        let mut challenges = by_host.values().filter_map(|known| known.certification.challenge.as_ref());
        challenges.find(|challenge| challenge.split('.').next() == Some(token)).cloned()
    }

    /// The answer to a TLS-ALPN-01 challenge.
    pub fn proving_certificate(&self, host: &str) -> Option<Arc<CertifiedKey>> {
        let challenge = self.certification(host, |certification| certification.challenge.clone())??;
        let (mut wanted, key) = (CertificateParams::new([host.to_owned()]).ok()?, KeyPair::generate().ok()?);
        wanted.custom_extensions.push(CustomExtension::new_acme_identifier(&Sha256::digest(challenge)));
        let certificate = wanted.self_signed(&key).ok()?.der().clone();
        let signer = aws_lc_rs::sign::any_supported_type(&PrivateKeyDer::Pkcs8(key.serialize_der().into())).ok()?;
        Some(Arc::new(CertifiedKey::new(vec![certificate], signer)))
    }
}

impl Certification {
    fn certificate(&self) -> Option<Certificate> {
        let (chain, key) = self.pem.as_ref()?;
        let read = Certificate::from_pem(chain.as_bytes(), key.as_bytes());
        read.inspect_err(|cause| tracing::error!(host = self.host, cause, "a stored certificate is unusable")).ok()
    }
}
