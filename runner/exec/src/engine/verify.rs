//! The chain of trust from a pinned fingerprint to an archive: key, signature, checksum.

use pgp::composed::{Deserializable, DetachedSignature, SignedPublicKey, SignedPublicSubKey};
use pgp::packet::SignatureType;
use pgp::types::KeyDetails;
use sha2::{Digest, Sha256};

const KEY_BLOCK: &str = "-----BEGIN PGP PUBLIC KEY BLOCK-----";

/// The copies of the key with `fingerprint` that a file holds. It may have several armoured blocks.
pub(super) fn keys(file: &[u8], fingerprint: &str) -> Result<Vec<SignedPublicKey>, String> {
    let text = String::from_utf8_lossy(file);
    let mut blocks: Vec<_> = text.match_indices(KEY_BLOCK).map(|(start, _)| text[start..].as_bytes()).collect();
    if blocks.is_empty() {
        blocks.push(file);
    }
    let read = blocks.into_iter().filter_map(|block| SignedPublicKey::from_reader_many(block).ok());
    let keys: Vec<_> = (read.flat_map(|(keys, _)| keys.map_while(Result::ok)))
        .filter(|key| hex::encode(key.fingerprint().as_bytes()).eq_ignore_ascii_case(fingerprint))
        .collect();
    if keys.is_empty() {
        return Err(format!("the key that was served lacks the fingerprint {fingerprint}"));
    }
    Ok(keys)
}

pub(super) fn signature(bytes: &[u8]) -> Result<DetachedSignature, String> {
    let (signature, _) = DetachedSignature::from_reader_single(bytes)
        .map_err(|error| format!("the signature of the checksums cannot be read ({error})"))?;
    Ok(signature)
}

/// Whether `signature` was made over `sums` by a key, of which these are copies, or by a signing subkey of it. What
/// any copy revokes stays revoked. Expiry is not checked: a release stays genuine after the key that signed it ends.
pub(super) fn is_signed(copies: &[SignedPublicKey], signature: &DetachedSignature, sums: &[u8]) -> bool {
    if copies.iter().any(|key| !key.details.revocation_signatures.is_empty()) {
        return false;
    }
    let is_revoked = |subkey: &SignedPublicSubKey| {
        let same = copies.iter().flat_map(|key| &key.public_subkeys).filter(|other| other.key == subkey.key);
        same.flat_map(|same| &same.signatures).any(|it| it.typ() == Some(SignatureType::SubkeyRevocation))
    };
    copies.iter().any(|key| {
        let mut subkeys = key.public_subkeys.iter().filter(|subkey| may_sign(subkey, key) && !is_revoked(subkey));
        signature.verify(&key.primary_key, sums).is_ok()
            || subkeys.any(|subkey| signature.verify(&subkey.key, sums).is_ok())
    })
}

/// The fingerprint covers the primary key alone, and anyone can append a subkey to the file.
fn may_sign(subkey: &SignedPublicSubKey, key: &SignedPublicKey) -> bool {
    subkey.verify_bindings(&key.primary_key).is_ok()
        && subkey.signatures.iter().any(|binding| binding.key_flags().sign())
}

/// The digest that a `SHA256SUMS` file gives for `name`.
pub(super) fn listed_digest(sums: &[u8], name: &str) -> Option<String> {
    String::from_utf8_lossy(sums).lines().find_map(|line| {
        let (digest, file) = line.split_once(' ')?;
        (file.trim_start_matches([' ', '*']) == name).then(|| digest.to_lowercase())
    })
}

pub(super) fn checksum(archive: &[u8], listed: &str) -> Result<(), String> {
    let actual = hex::encode(Sha256::digest(archive));
    if actual != listed {
        return Err(format!("the archive's checksum is {actual}, but the publisher lists {listed}"));
    }
    Ok(())
}
