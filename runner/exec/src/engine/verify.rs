//! The chain of trust from a pinned fingerprint to a binary: key, signature, checksum, archive.

use std::io::{Cursor, Read};

use pgp::composed::{Deserializable, DetachedSignature, SignedPublicKey, SignedPublicSubKey};
use pgp::packet::SignatureType;
use pgp::types::KeyDetails;
use sha2::{Digest, Sha256};

/// The binaries have about 100 MB.
const BINARY_LIMIT: u64 = 1 << 30;

/// Checks that `signature` was made over `sums` by the key with `fingerprint`, or by a signing
/// subkey of it. Expiry is not checked: a release stays genuine after the key that signed it ends.
pub(super) fn signature(keys: &[u8], fingerprint: &str, signature: &[u8], sums: &[u8]) -> Result<(), String> {
    let (keys, _) = SignedPublicKey::from_reader_many(keys)
        .map_err(|error| format!("the publisher's key cannot be read ({error})"))?;
    let key = keys
        .map_while(Result::ok)
        .find(|key| hex::encode(key.fingerprint().as_bytes()).eq_ignore_ascii_case(fingerprint))
        .ok_or_else(|| format!("the key that was served lacks the fingerprint {fingerprint}"))?;
    if !key.details.revocation_signatures.is_empty() {
        return Err(format!("the key {fingerprint} is revoked"));
    }
    let (signature, _) = DetachedSignature::from_reader_single(signature)
        .map_err(|error| format!("the signature of the checksums cannot be read ({error})"))?;
    let genuine = signature.verify(&key.primary_key, sums).is_ok()
        || (key.public_subkeys.iter())
            .any(|subkey| may_sign(subkey, &key) && signature.verify(&subkey.key, sums).is_ok());
    if !genuine {
        return Err(format!("the checksums have no valid signature by the key {fingerprint}"));
    }
    Ok(())
}

/// The fingerprint covers the primary key alone, and anyone can append a subkey to the file.
fn may_sign(subkey: &SignedPublicSubKey, key: &SignedPublicKey) -> bool {
    let bindings = &subkey.signatures;
    subkey.verify_bindings(&key.primary_key).is_ok()
        && bindings.iter().any(|binding| binding.key_flags().sign())
        && (bindings.iter()).all(|binding| binding.typ() != Some(SignatureType::SubkeyRevocation))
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

/// The file `name` of a zip archive. No path in the archive is ever written to, but one that
/// leads outside shows that the archive is not a release.
pub(super) fn unpack(archive: &[u8], name: &str) -> Result<Vec<u8>, String> {
    let unreadable = |error: &dyn std::error::Error| format!("the archive is damaged ({error})");
    let mut archive = zip::ZipArchive::new(Cursor::new(archive)).map_err(|e| unreadable(&e))?;
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(|e| unreadable(&e))?;
        let path = String::from_utf8_lossy(entry.name_raw());
        let climbs = path.split(['/', '\\']).any(|part| part == "..");
        if climbs || path.starts_with(['/', '\\']) || entry.is_symlink() {
            return Err(format!("the path {path:?} escapes from the archive"));
        }
    }
    let entry = (archive.by_name(name)).map_err(|_| format!("the archive holds no `{name}`"))?;
    let mut binary = Vec::new();
    (entry.take(BINARY_LIMIT).read_to_end(&mut binary)).map_err(|e| unreadable(&e))?;
    if binary.len() as u64 == BINARY_LIMIT {
        return Err(format!("`{name}` unpacks to 1 GiB or more"));
    }
    Ok(binary)
}
