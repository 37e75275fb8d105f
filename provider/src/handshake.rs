//! What both sides of a plugin handshake need: the magic cookie, and mutual TLS.
//!
//! As in the engines, each side trusts exactly the one certificate that it was given.

use std::error::Error;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use p521::ecdsa::signature::Verifier;
use p521::pkcs8::DecodePublicKey;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::{CertificateError, DigitallySignedStruct, DistinguishedName, PeerIncompatible, SignatureScheme};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::{TlsAcceptor, TlsConnector};

/// The value of `TF_PLUGIN_MAGIC_COOKIE`, which tells a plugin that an engine launched it.
pub const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

/// A connection, with or without TLS.
pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

pub struct MutualTls {
    pub acceptor: TlsAcceptor,
    /// Our certificate, as the handshake line spells it.
    pub certificate: String,
}

impl MutualTls {
    /// Makes a new certificate, and a server that admits only the holder of `client_pem`.
    pub fn new(client_pem: &str) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let client = CertificateDer::from_pem_slice(client_pem.as_bytes())
            .map_err(|error| format!("PLUGIN_CLIENT_CERT is not a certificate: {error}"))?;
        let own = Identity::new()?;
        let certificate = STANDARD_NO_PAD.encode(&own.certificate);
        let (crypto, pinned) = Pinned::to(client);
        let mut config = rustls::ServerConfig::builder_with_provider(crypto)
            .with_protocol_versions(&[&rustls::version::TLS13])?
            .with_client_cert_verifier(pinned)
            .with_single_cert(vec![own.certificate], own.key.into())?;
        config.alpn_protocols = vec![b"h2".to_vec()];
        config.send_tls13_tickets = 0;
        Ok(Self { acceptor: Arc::new(config).into(), certificate })
    }
}

/// A new self-signed certificate, and its key.
pub struct Identity {
    certificate: CertificateDer<'static>,
    key: PrivatePkcs8KeyDer<'static>,
}

impl Identity {
    pub fn new() -> Result<Self, rcgen::Error> {
        let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ED25519)?;
        let certificate = rcgen::CertificateParams::new(["localhost".to_owned()])?.self_signed(&key)?;
        Ok(Self { certificate: certificate.der().clone(), key: key.serialize_der().into() })
    }

    /// The value of `PLUGIN_CLIENT_CERT`.
    pub fn pem(&self) -> String {
        let lines: Vec<_> = self.certificate.chunks(48).map(|chunk| STANDARD.encode(chunk)).collect();
        format!("-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n", lines.join("\n"))
    }

    /// Connects as an engine would, to a provider whose handshake line gave `certificate`.
    pub async fn connect(
        self,
        certificate: &str,
        stream: Box<dyn Stream>,
    ) -> Result<Box<dyn Stream>, Box<dyn Error + Send + Sync>> {
        let (crypto, pinned) = Pinned::to(STANDARD_NO_PAD.decode(certificate.trim_end_matches('='))?.into());
        let mut config = rustls::ClientConfig::builder_with_provider(crypto)
            .with_protocol_versions(&[&rustls::version::TLS13])?
            .dangerous()
            .with_custom_certificate_verifier(pinned)
            .with_client_auth_cert(vec![self.certificate], self.key.into())?;
        config.alpn_protocols = vec![b"h2".to_vec()];
        Ok(Box::new(TlsConnector::from(Arc::new(config)).connect("localhost".try_into()?, stream).await?))
    }
}

/// The engine's certificate is a self-signed CA with a P-521 key. The stock verifier refuses the
/// first, and ring does not know the second.
#[derive(Debug)]
struct Pinned {
    peer: CertificateDer<'static>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Pinned {
    fn to(peer: CertificateDer<'static>) -> (Arc<CryptoProvider>, Arc<Self>) {
        // The alternative with post-quantum algorithms costs 30 ms a launch, to guard a local socket.
        #[allow(deprecated)]
        let crypto = rustls::crypto::ring::default_provider();
        let pinned = Self { peer, algorithms: crypto.signature_verification_algorithms };
        (Arc::new(crypto), Arc::new(pinned))
    }
}

/// A provider's certificate is held to the same rules as an engine's.
impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        presented: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        self.verify_client_cert(presented, chain, now).map(|_| ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        ClientCertVerifier::verify_tls12_signature(self, message, certificate, signed)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        ClientCertVerifier::verify_tls13_signature(self, message, certificate, signed)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        ClientCertVerifier::supported_verify_schemes(self)
    }
}

impl ClientCertVerifier for Pinned {
    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        presented: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: UnixTime,
    ) -> Result<ClientCertVerified, rustls::Error> {
        if *presented == self.peer {
            Ok(ClientCertVerified::assertion())
        } else {
            Err(CertificateError::UnknownIssuer.into())
        }
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Err(PeerIncompatible::Tls12NotOfferedOrEnabled.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        if signed.scheme != SignatureScheme::ECDSA_NISTP521_SHA512 {
            return rustls::crypto::verify_tls13_signature(message, certificate, signed, &self.algorithms);
        }
        let public = ParsedCertificate::try_from(certificate)?.subject_public_key_info();
        let key = p521::ecdsa::VerifyingKey::from_public_key_der(&public).map_err(|_| CertificateError::BadEncoding)?;
        p521::ecdsa::Signature::from_der(signed.signature())
            .and_then(|signature| key.verify(message, &signature))
            .map_err(|_| CertificateError::BadSignature)?;
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        let mut schemes = self.algorithms.supported_schemes();
        schemes.push(SignatureScheme::ECDSA_NISTP521_SHA512);
        schemes
    }
}
