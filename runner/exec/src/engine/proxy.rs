//! The proxy that the environment names for a URL. ureq's own choice would put `ALL_PROXY` before `HTTPS_PROXY`.

use std::env;

use ureq::Proxy;

use super::error::Error;

/// `None` to connect directly. A variable that cannot be understood is an error, since its proxy must not be bypassed.
pub(super) fn for_url(url: &str) -> Result<Option<Proxy>, Error> {
    let names = match url.starts_with("https://") {
        true => ["HTTPS_PROXY", "ALL_PROXY", "HTTP_PROXY"],
        false => ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"],
    };
    let Some((name, value)) = names.into_iter().find_map(|name| Some((name, variable(name)?))) else { return Ok(None) };
    // The value is not shown, since it may hold a password.
    let invalid = |_| Error::Usage(format!("{name} is not the URL of a proxy; write one such as `http://proxy:3128`"));
    with_exceptions(&value, &variable("NO_PROXY").unwrap_or_default()).map(Some).map_err(invalid)
}

/// A variable by its name in upper or lower case, unless it is empty.
fn variable(name: &str) -> Option<String> {
    [name, &name.to_lowercase()].into_iter().filter_map(|name| env::var(name).ok()).find(|value| !value.is_empty())
}

/// Only a proxy that is built from its parts can be given hosts to pass over.
fn with_exceptions(url: &str, exceptions: &str) -> Result<Proxy, ureq::Error> {
    let parts = Proxy::new(url)?;
    let mut proxy = Proxy::builder(parts.protocol()).host(parts.host()).port(parts.port());
    if let Some(username) = parts.username() {
        proxy = proxy.username(username);
    }
    if let Some(password) = parts.password() {
        proxy = proxy.password(password);
    }
    exceptions.split(',').fold(proxy, |proxy, host| proxy.no_proxy(host.trim())).build()
}
