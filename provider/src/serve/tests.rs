//! Who may connect, and what ends a call.

use std::path::PathBuf;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use hyper_util::rt::TokioIo;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use tfcorner_proto::tfplugin6::provider_client::ProviderClient;
use tfcorner_proto::tfplugin6::stop_provider;
use tokio::net::UnixStream;
use tonic::transport::{Channel, Endpoint};

use super::Hosted;
use crate::handshake::MutualTls;
use crate::{Delivery, Interceptor, Protocol, Provider, Request, Response};

type Client = rcgen::CertifiedKey<rcgen::KeyPair>;

fn client() -> Client {
    rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap()
}

/// Whether a server that expects one client admits the holder of this certificate and key.
async fn admits(expected: &Client, presented: Option<(&Client, &Client)>) -> bool {
    let pem =
        format!("-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n", STANDARD.encode(expected.cert.der()));
    let server = MutualTls::new(&pem).unwrap();
    let mut roots = rustls::RootCertStore::empty();
    roots.add(STANDARD_NO_PAD.decode(&server.certificate).unwrap().into()).unwrap();
    #[allow(deprecated)]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let builder = rustls::ClientConfig::builder_with_provider(crypto.clone());
    let builder = builder.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots);
    let config = match presented {
        None => builder.with_no_client_auth(),
        Some((certificate, key)) => {
            let key = PrivatePkcs8KeyDer::from(key.signing_key.serialize_der());
            let key = crypto.key_provider.load_private_key(key.into()).unwrap();
            let pair = CertifiedKey::new(vec![certificate.cert.der().clone()], key);
            builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(pair)))
        }
    };
    let (near, far) = tokio::io::duplex(1 << 16);
    let connecting = tokio_rustls::TlsConnector::from(Arc::new(config)).connect("localhost".try_into().unwrap(), near);
    tokio::join!(server.acceptor.accept(far), connecting).0.is_ok()
}

#[tokio::test]
async fn mutual_tls_admits_only_the_expected_certificate_with_its_key() {
    let (engine, stranger) = (client(), client());
    assert!(admits(&engine, Some((&engine, &engine))).await);
    assert!(!admits(&engine, Some((&stranger, &stranger))).await);
    assert!(!admits(&engine, Some((&engine, &stranger))).await);
    assert!(!admits(&engine, None).await);
}

impl Interceptor for Delivery {
    fn intercept(&self, _: &Request, _: &mut Response) -> Delivery {
        self.clone()
    }
}

async fn host(provider: &Provider, protocol: Protocol) -> (Hosted, ProviderClient<Channel>, tempfile::TempDir) {
    let directory = tempfile::tempdir().unwrap();
    let socket: PathBuf = directory.path().join("s");
    let hosted = Hosted::start(&tokio::runtime::Handle::current(), provider.clone(), protocol, &socket).unwrap();
    let connector = tower::service_fn(move |_| {
        let socket = socket.clone();
        async move { UnixStream::connect(socket).await.map(TokioIo::new) }
    });
    let channel = Endpoint::from_static("http://unused").connect_with_connector(connector).await.unwrap();
    (hosted, ProviderClient::new(channel), directory)
}

#[tokio::test]
async fn dropping_the_host_ends_a_call_that_hangs() {
    let provider = Provider::corner();
    provider.record();
    provider.set_interceptor(Some(Arc::new(Delivery::Hang)));
    let (hosted, mut client, _directory) = host(&provider, Protocol::V6).await;
    let call = tokio::spawn(async move { client.stop_provider(stop_provider::Request {}).await });
    while !provider.in_flight("StopProvider") {
        tokio::task::yield_now().await;
    }
    drop(hosted);
    assert!(call.await.unwrap().is_err());
    while provider.in_flight("StopProvider") {
        tokio::task::yield_now().await;
    }
    assert!(provider.take_calls()[0].response.value.is_null());
}

#[tokio::test]
async fn a_host_serves_only_the_protocol_that_it_was_asked_for() {
    let (_hosted, mut client, _directory) = host(&Provider::corner(), Protocol::V5).await;
    let refusal = client.stop_provider(stop_provider::Request {}).await.unwrap_err();
    assert_eq!(refusal.code(), tonic::Code::Unimplemented);
}
