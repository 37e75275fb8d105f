//! Downloads: the system's certificates and proxies, retries, size limits and progress.

use std::io::{self, Read};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use ureq::RequestBuilder;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::WithoutBody;

use super::error::Error;
use super::proxy;
use crate::context::{Context, Event};

const ATTEMPTS: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const TIMEOUT: Duration = Duration::from_secs(30);
/// Terraform's index of all releases, the largest such file, has a few megabytes.
const DOCUMENT_LIMIT: u64 = 64 << 20;
/// Release archives have about 30 MB.
const ARCHIVE_LIMIT: u64 = 512 << 20;

pub(crate) struct Client {
    agent: ureq::Agent,
    context: Context,
}

impl Client {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange; releases are public, and signed")]
    pub(crate) fn new(context: &Context) -> Client {
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("tfcorner/", env!("CARGO_PKG_VERSION")))
            .timeout_resolve(Some(TIMEOUT / 3))
            .timeout_connect(Some(TIMEOUT / 3))
            .timeout_per_read(Some(TIMEOUT))
            .timeout_per_write(Some(TIMEOUT))
            .timeout_global(Some(Duration::from_secs(30 * 60)));
        Client { agent: config.build().new_agent(), context: context.clone() }
    }

    /// A small file, or `None` if the server has no such file.
    pub(crate) fn document(&self, url: &str) -> Result<Option<Vec<u8>>, Error> {
        self.get(url, DOCUMENT_LIMIT, &Context::default())
    }

    /// A large file, whose progress is told.
    pub(super) fn archive(&self, url: &str) -> Result<Option<Vec<u8>>, Error> {
        let outcome = self.get(url, ARCHIVE_LIMIT, &self.context);
        self.context.emit(&Event::Downloaded);
        outcome
    }

    fn get(&self, url: &str, limit: u64, progress: &Context) -> Result<Option<Vec<u8>>, Error> {
        let proxy = proxy::for_url(url)?;
        let mut attempt = 1;
        loop {
            let (request, progress) = (self.agent.get(url).config().proxy(proxy.clone()).build(), progress.clone());
            let outcome = self.context.cancellation.interruptible(move || transfer(request, limit, &progress));
            Error::unless_interrupted(&self.context)?;
            match outcome.unwrap_or_else(|error| Err(Failure::Final(error.to_string()))) {
                Ok(body) => return Ok(Some(body)),
                Err(Failure::Missing) => return Ok(None),
                Err(Failure::NoAnswer(_) | Failure::Broken(_)) if attempt < ATTEMPTS => {}
                Err(Failure::NoAnswer(reason)) => {
                    let url = without_credentials(url);
                    return Err(Error::Unreachable { url, reason });
                }
                Err(Failure::Broken(reason) | Failure::Final(reason)) => {
                    let url = without_credentials(url);
                    return Err(Error::Download { url, reason });
                }
            }
            thread::sleep(FIRST_PAUSE * attempt * attempt);
            attempt += 1;
        }
    }
}

enum Failure {
    Missing,
    /// The server, or a proxy on the way to it, would not talk to us.
    NoAnswer(String),
    /// The answer stopped short.
    Broken(String),
    /// Trying again would not help. A certificate that does not verify is one of these.
    Final(String),
}

fn transfer(request: RequestBuilder<WithoutBody>, limit: u64, progress: &Context) -> Result<Vec<u8>, Failure> {
    use ureq::Error as E;
    let mut response = request.call().map_err(|error| match &error {
        E::StatusCode(404 | 410) => Failure::Missing,
        E::Io(cause) if cause.kind() == io::ErrorKind::InvalidData => Failure::Final(cause.to_string()),
        E::Io(cause) => Failure::NoAnswer(cause.to_string()),
        E::StatusCode(403 | 407 | 408 | 429 | 500..)
        | E::Timeout(_)
        | E::HostNotFound
        | E::ConnectionFailed
        | E::ConnectProxyFailed(_) => Failure::NoAnswer(error.to_string()),
        _ => Failure::Final(error.to_string()),
    })?;
    let too_large = || Failure::Final(format!("it is larger than {} MiB", limit >> 20));
    let total = response.body().content_length();
    if total.is_some_and(|length| length > limit) {
        return Err(too_large());
    }
    let (mut body, mut reader) = (Vec::new(), response.body_mut().as_reader().take(limit + 1));
    let cut_off = |cause| Failure::Broken(format!("the download was cut off: {cause}"));
    while reader.by_ref().take(256 << 10).read_to_end(&mut body).map_err(cut_off)? > 0 {
        progress.emit(&Event::Downloading { done: body.len() as u64, total });
    }
    if body.len() as u64 > limit {
        return Err(too_large());
    }
    Ok(body)
}

/// A mirror's URL may hold a password, which must reach neither messages nor reports.
pub(super) fn without_credentials(url: &str) -> String {
    match (url.split_once("://"), url.rsplit_once('@')) {
        (Some((scheme, _)), Some((_, rest))) => format!("{scheme}://{rest}"),
        _ => url.to_owned(),
    }
}
