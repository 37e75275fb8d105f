//! From what the user named to engines that are ready to run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use semver::{BuildMetadata, Version};
use tfcorner_model::engine::{Product, Release, Spec, SpecKind};

use super::binary::Engine;
use super::cache::Cache;
use super::error::{Error, supported};
use super::official::{Official, Signer};
use super::source::{Source, SourceSettings};
use super::{conda, local, probe};
use crate::context::{Context, Event};

/// Finds and fetches engines. It uses the network only for what the cache cannot answer.
pub struct Engines {
    source: Option<Source>,
    official: Official,
    cache: Cache,
    context: Context,
    /// With no source named, the official one proved unreachable and conda-forge took over.
    fell_back: AtomicBool,
    indexes: Mutex<BTreeMap<Product, Vec<Release>>>,
}

impl Engines {
    /// Engines from the sources that the settings name.
    pub fn new(args: &SourceSettings, context: &Context) -> Result<Engines, Error> {
        Ok(Engines {
            source: args.source,
            official: Official::new(args.mirror.as_deref(), context)?,
            context: context.clone(),
            cache: Cache::new(args.cache_dir.as_deref()),
            fell_back: AtomicBool::new(false),
            indexes: Mutex::default(),
        })
    }

    /// Accepts official releases signed by `signer`, in place of the publishers' pinned keys.
    pub fn trusting(mut self, signer: Signer) -> Engines {
        self.official.signer = Some(signer);
        self
    }

    /// The root of tfcorner's cache, which may not exist yet.
    pub fn cache_dir(&self) -> &Path {
        self.cache.root()
    }

    /// The engines that `specs` name, in order and each once. With no specs: `terraform` on PATH,
    /// else `tofu`, else the pinned release.
    ///
    /// Results are keyed by release, so where two binaries claim the same one, as two builds from
    /// source do, the second is told apart by build metadata: `terraform@1.16.0-dev+2`.
    pub fn resolve(&self, specs: &[Spec]) -> Result<Vec<Engine>, Error> {
        if specs.is_empty() {
            return Ok(vec![self.default_engine()?]);
        }
        let mut engines = Vec::new();
        for spec in specs {
            match &spec.kind {
                SpecKind::File(path) => engines.push(local::at(path, self.cache_dir(), &self.context)?),
                SpecKind::OnPath(product) => engines.push(self.on_path(*product)?),
                SpecKind::Exact(release) => engines.push(self.fetch(release)?),
                SpecKind::Published(_, wanted) => {
                    for release in wanted.pick(&self.releases(spec)?) {
                        engines.push(self.fetch(&release)?);
                    }
                }
            }
        }
        let mut paths = BTreeSet::new();
        engines.retain(|engine| paths.insert(engine.path.clone()));
        let mut claims = BTreeMap::<Release, u32>::new();
        for engine in &mut engines {
            let count = claims.entry(engine.release.clone()).or_default();
            *count += 1;
            if *count > 1 {
                engine.release.version.build =
                    BuildMetadata::new(&count.to_string()).expect("digits are valid metadata");
            }
        }
        Ok(engines)
    }

    /// Every release that fits `spec`, oldest first. Nothing is fetched but the index.
    pub fn releases(&self, spec: &Spec) -> Result<Vec<Release>, Error> {
        let (product, wanted) = match &spec.kind {
            SpecKind::Published(product, wanted) => (*product, wanted),
            SpecKind::Exact(release) => return Ok(vec![supported(release)?.clone()]),
            SpecKind::File(_) | SpecKind::OnPath(_) => {
                let engines = self.resolve(std::slice::from_ref(spec))?;
                return Ok(engines.into_iter().map(|engine| engine.release).collect());
            }
        };
        let mut releases = self.published(product)?;
        releases.retain(|release| wanted.admits(&release.version));
        let newest = releases.last().ok_or_else(|| Error::NoSuchRelease {
            wanted: spec.to_string(),
            from: self.current_source().to_string(),
        })?;
        supported(newest)?;
        releases.retain(Release::is_supported);
        Ok(releases)
    }

    /// One release, from the cache if it is there.
    pub fn fetch(&self, release: &Release) -> Result<Engine, Error> {
        supported(release)?;
        if let Some(engine) = (self.sources()).find_map(|source| self.cache.get(source, release)) {
            return Ok(engine);
        }
        self.with_source(|source| {
            self.cache.fill(source, release, &self.context, |scratch, binary| {
                self.context.emit(&Event::Fetching { release: release.clone(), source: source.to_string() });
                let origin = match source {
                    Source::Official => self.official.obtain(release, binary)?,
                    Source::CondaForge => conda::obtain(release, scratch, binary, &self.context)?,
                };
                let claimed = probe::isolated(binary, &self.context)?.release;
                if claimed != *release {
                    return Err(Error::Refused {
                        release: release.clone(),
                        reason: format!("the binary calls itself {claimed}"),
                    });
                }
                Ok(origin)
            })
        })
    }

    /// The product's own binary on `PATH`.
    pub fn on_path(&self, product: Product) -> Result<Engine, Error> {
        local::on_path(product, self.cache_dir(), &self.context)
    }

    /// The engines in the cache, oldest first.
    pub fn cached(&self) -> Vec<Engine> {
        let mut engines: Vec<_> = self.sources().flat_map(|s| self.cache.list(s)).collect();
        engines.sort_by(|a, b| a.release.cmp(&b.release));
        engines
    }

    /// Every release of `product` that the source has, pre-releases included, oldest first.
    pub fn published(&self, product: Product) -> Result<Vec<Release>, Error> {
        let mut indexes = self.indexes.lock();
        if let Some(releases) = indexes.get(&product) {
            return Ok(releases.clone());
        }
        let spelt = self.with_source(|source| match source {
            Source::Official => self.official.versions(product),
            Source::CondaForge => conda::versions(product, &self.context),
        })?;
        let versions: BTreeSet<Version> = spelt.iter().filter_map(|v| v.parse().ok()).collect();
        let releases = (versions.into_iter())
            .filter(|version| version.build.is_empty())
            .map(|version| Release { product, version });
        Ok(indexes.entry(product).or_insert(releases.collect()).clone())
    }

    fn default_engine(&self) -> Result<Engine, Error> {
        for product in Product::ALL {
            match self.on_path(product) {
                Err(Error::NotOnPath(_)) => {}
                found => return found,
            }
        }
        self.fetch(&Release::PINNED)
    }

    /// The sources whose cached engines may be used, best first.
    fn sources(&self) -> impl Iterator<Item = Source> {
        [Source::Official, Source::CondaForge]
            .into_iter()
            .filter(|source| self.source.is_none_or(|named| named == *source))
    }

    fn current_source(&self) -> Source {
        match self.source {
            Some(named) => named,
            None if self.fell_back.load(Ordering::Relaxed) => Source::CondaForge,
            None => Source::Official,
        }
    }

    /// Runs `work` on the current source. Only a site that never answered leads to the fallback.
    fn with_source<T>(&self, work: impl Fn(Source) -> Result<T, Error>) -> Result<T, Error> {
        match work(self.current_source()) {
            Err(Error::Unreachable { url, reason }) if self.source.is_none() && conda::usable() => {
                if !self.fell_back.swap(true, Ordering::Relaxed) {
                    self.context.emit(&Event::FellBack { url, reason });
                }
                work(Source::CondaForge)
            }
            outcome => outcome,
        }
    }
}
