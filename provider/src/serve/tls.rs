//! Mutual TLS as the engines do it: each side trusts exactly the one certificate that it was told.

use std::error::Error;
use std::sync::Arc;

use base64::Engine;
use p521::ecdsa::signature::Verifier;
use p521::pkcs8::DecodePublicKey;
use rustls::client::danger::HandshakeSignatureValid;
use rustls::crypto::WebPkiSupportedAlgorithms;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::{CertificateError, DigitallySignedStruct, DistinguishedName, PeerIncompatible, SignatureScheme};
use tokio_rustls::TlsAcceptor;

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
        let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ED25519)?;
        let own = rcgen::CertificateParams::new(["localhost".to_owned()])?.self_signed(&key)?;

        // The alternative with post-quantum algorithms costs 30 ms a launch, to guard a local socket.
        #[allow(deprecated)]
        let crypto = rustls::crypto::ring::default_provider();
        let pinned = Pinned { client, algorithms: crypto.signature_verification_algorithms };
        let mut config = rustls::ServerConfig::builder_with_provider(Arc::new(crypto))
            .with_protocol_versions(&[&rustls::version::TLS13])?
            .with_client_cert_verifier(Arc::new(pinned))
            .with_single_cert(vec![own.der().clone()], PrivatePkcs8KeyDer::from(key.serialize_der()).into())?;
        config.alpn_protocols = vec![b"h2".to_vec()];
        config.send_tls13_tickets = 0;
        Ok(Self {
            acceptor: Arc::new(config).into(),
            certificate: base64::engine::general_purpose::STANDARD_NO_PAD.encode(own.der()),
        })
    }
}

/// The engine's certificate is a self-signed CA with a P-521 key. The stock verifier refuses the
/// first, and ring does not know the second.
#[derive(Debug)]
struct Pinned {
    client: CertificateDer<'static>,
    algorithms: WebPkiSupportedAlgorithms,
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
        if *presented == self.client {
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
