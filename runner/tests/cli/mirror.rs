//! A release site on loopback, and a publisher whose key is made for the test.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use pgp::composed::{
    DetachedSignature, KeyType, SecretKeyParamsBuilder, SignedPublicKey, SignedSecretKey, SubkeyParamsBuilder,
};
use pgp::crypto::hash::HashAlgorithm;
use pgp::ser::Serialize;
use pgp::types::{KeyDetails, Password};
use rand::rand_core::UnwrapErr;
use rand::rngs::SysRng;
use sha2::{Digest, Sha256};
use tfcorner_exec::engine::{Signer, platform};
use tfcorner_model::engine::{Product, Release};

#[derive(Clone)]
pub enum Reply {
    Whole(Vec<u8>),
    /// Promises all these bytes and sends half.
    CutOff(Vec<u8>),
    Status(u16),
}

/// Each path has a queue of replies, whose last one is repeated.
#[derive(Default)]
struct Site {
    replies: BTreeMap<String, Vec<Reply>>,
    requests: Vec<String>,
}

pub struct Mirror {
    pub url: String,
    pub key: SignedSecretKey,
    site: Arc<Mutex<Site>>,
}

/// The paths of one release's files.
pub struct Published {
    pub archive: String,
    pub sums: String,
    pub signature: String,
    pub key: String,
}

impl Mirror {
    pub fn start() -> Mirror {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let site = Arc::<Mutex<Site>>::default();
        let served = Arc::clone(&site);
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| answer(stream, &served)));
        Mirror { url, key: new_key(), site }
    }

    pub fn signer(&self) -> Signer {
        Signer {
            fingerprint: hex::encode(self.key.fingerprint().as_bytes()),
            key: armored(&self.key.clone().into()),
            key_url: format!("{}/elsewhere", self.url),
        }
    }

    /// The same with a copy of the key from before it had the subkey that signs Terraform.
    pub fn outdated_signer(&self) -> Signer {
        let key = SignedPublicKey { public_subkeys: Vec::new(), ..self.key.clone().into() };
        Signer { key: armored(&key), ..self.signer() }
    }

    pub fn reply(&self, path: &str, replies: impl Into<Vec<Reply>>) {
        self.site.lock().unwrap().replies.insert(path.to_owned(), replies.into());
    }

    pub fn serve(&self, path: &str, body: impl Into<Vec<u8>>) {
        self.reply(path, [Reply::Whole(body.into())]);
    }

    pub fn body(&self, path: &str) -> Vec<u8> {
        match &self.site.lock().unwrap().replies[path][0] {
            Reply::Whole(body) | Reply::CutOff(body) => body.clone(),
            Reply::Status(_) => Vec::new(),
        }
    }

    pub fn requests(&self) -> Vec<String> {
        self.site.lock().unwrap().requests.clone()
    }

    /// Publishes a script that answers `version` as `release` would.
    pub fn publish(&self, release: &str) -> Published {
        let product = release.parse::<Release>().unwrap().product;
        self.publish_files(release, &[("LICENSE.txt", "terms"), (product.name(), &pretender(release))])
    }

    pub fn publish_files(&self, release: &str, files: &[(&str, &str)]) -> Published {
        match release.parse::<Release>().unwrap().product {
            Product::Terraform => self.publish_archive(release, "zip", zipped(files)),
            Product::Tofu => self.publish_archive(release, "tar.gz", tarred(files)),
        }
    }

    pub fn publish_archive(&self, release: &str, extension: &str, archive: Vec<u8>) -> Published {
        let Release { product, version } = release.parse().unwrap();
        let (base, suffix, key) = match product {
            Product::Terraform => (format!("/terraform/{version}"), "72D7468F.sig", "/terraform/pgp-key.txt"),
            Product::Tofu => (format!("/tofu/v{version}"), "gpgsig", "/tofu/opentofu.asc"),
        };
        let name = format!("{product}_{version}_{}.{extension}", platform());
        let sums = format!("{base}/{product}_{version}_SHA256SUMS");
        let paths = Published {
            archive: format!("{base}/{name}"),
            signature: format!("{sums}.{suffix}"),
            sums,
            key: key.into(),
        };

        let sums = format!("{}  other.zip\n{}  {name}\n", "0".repeat(64), hex::encode(Sha256::digest(&archive)));
        self.serve(&paths.archive, archive);
        self.serve(&paths.signature, signature(&self.key, product, sums.as_bytes()));
        self.serve(&paths.sums, sums);
        self.serve(&paths.key, armored(&SignedPublicKey::from(self.key.clone())));
        paths
    }
}

pub fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn tarred(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (name, content) in files {
        let mut header = tar::Header::new_ustar();
        // `set_path` would refuse a path that escapes.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(content.len() as u64);
        header.set_cksum();
        archive.append(&header, content.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}

/// A shell script that says it is `release`.
pub fn pretender(release: &str) -> String {
    let Release { product, version } = release.parse().unwrap();
    format!("#!/bin/sh\necho '{} v{version}'\n", product.title())
}

pub fn new_key() -> SignedSecretKey {
    let subkey = SubkeyParamsBuilder::default().key_type(KeyType::Ed25519Legacy).can_sign(true).build().unwrap();
    let mut key = SecretKeyParamsBuilder::default();
    key.key_type(KeyType::Ed25519Legacy).can_certify(true).can_sign(true);
    key.primary_user_id("Test publisher".into()).subkeys(vec![subkey]);
    key.build().unwrap().generate(&mut UnwrapErr(SysRng)).unwrap()
}

pub fn armored(key: &SignedPublicKey) -> Vec<u8> {
    key.to_armored_bytes(Default::default()).unwrap()
}

/// HashiCorp signs with a subkey. For OpenTofu the primary key signs, so that both kinds are tried.
pub fn signature(key: &SignedSecretKey, product: Product, data: &[u8]) -> Vec<u8> {
    let (random, password, hash) = (&mut UnwrapErr(SysRng), &Password::empty(), HashAlgorithm::Sha256);
    let signature = match product {
        Product::Terraform => {
            DetachedSignature::sign_binary_data(random, &key.secret_subkeys[0].key, password, hash, data)
        }
        Product::Tofu => DetachedSignature::sign_binary_data(random, &key.primary_key, password, hash, data),
    };
    signature.unwrap().to_bytes().unwrap()
}

fn answer(mut stream: TcpStream, site: &Mutex<Site>) {
    let head: Vec<_> =
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else { return };
    let mut site = site.lock().unwrap();
    site.requests.push(path.to_owned());
    let reply = match site.replies.get_mut(path) {
        Some(queue) if queue.len() > 1 => queue.remove(0),
        Some(queue) => queue[0].clone(),
        None => Reply::Status(404),
    };
    let (status, promised, body) = match &reply {
        Reply::Whole(body) => (200, body.len(), &body[..]),
        Reply::CutOff(body) => (200, body.len(), &body[..body.len() / 2]),
        Reply::Status(status) => (*status, 0, &[][..]),
    };
    let _ = write!(stream, "HTTP/1.1 {status} X\r\nContent-Length: {promised}\r\nConnection: close\r\n\r\n");
    let _ = stream.write_all(body);
}
