//! The packages that gpumend knows: one file each in `data/packages`, with what binaries cannot tell.

use std::fmt;
use std::sync::OnceLock;

use serde::Deserialize;

use crate::addon::{Loading, Wheels};
use crate::{Framework, Requirement, Version};

/// Each file's name without its ending, and its text. `build.rs` lists the folder.
const FILES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/packages.rs"));

static PARSED: [OnceLock<KnownPackage>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct KnownPackage {
    /// The name of its file.
    #[serde(skip)]
    pub name: &'static str,
    /// As its makers write it.
    pub title: &'static str,
    /// The distributions that install its files, the GPU one first.
    pub distributions: Vec<&'static str>,
    /// What people also type for it.
    pub aliases: Vec<&'static str>,
    /// The starts of the names of distributions that hold parts of it.
    pub parts: Vec<&'static str>,
    /// Distributions that come with it and that it leaves unloaded. They are no add-ons.
    pub dormant: Vec<&'static str>,
    /// Its packages on conda-forge.
    pub conda: Vec<&'static str>,
    /// Popular packages that bring it, so that a project may not name it.
    pub brought_by: Vec<&'static str>,
    /// Packages of which its releases each take a narrow range.
    pub holds: Vec<&'static str>,
    /// Those of them that are no longer made.
    pub outlives: Vec<Discontinued>,
    /// The framework that each of its releases is compiled against.
    pub follows: Option<Framework>,
    /// The first release whose wheels need a processor with AVX.
    pub needs_avx_from: Option<Version>,
    /// The first release that has no GPU build for native Windows.
    pub no_windows_gpu_from: Option<Version>,
    /// The first release in which plain training is compiled by XLA.
    pub needs_xla_from: Option<Version>,
    /// Whether Keras 3 can run on it.
    pub keras_backend: bool,
    /// A line of Python that shows the devices that it finds.
    pub list_devices: &'static str,
    /// Its names in `import` statements, the main one first.
    pub modules: Vec<&'static str>,
    /// A Python program that ends well if it works on the GPU.
    pub self_check: &'static str,
    pub self_check_runs_kernel: bool,
    /// A framework's libraries that add-ons link to, without `lib` and the ending.
    pub libraries: Vec<&'static str>,
    /// How the symbols in those start. A C++ namespace is written as it is mangled: `3c10`.
    pub symbols: Vec<&'static str>,
    /// A library with one of these in its name is one of a framework's own files.
    pub file_words: Vec<&'static str>,
    /// NVIDIA's libraries that a framework opens by name, in its order, as `libraries.csv` names
    /// them. A bound is on the framework's release: `curand<2.14`.
    pub cuda_libraries: Vec<Requirement>,
    pub loading: Loading,
    pub wheels: Wheels,
    /// Where these facts come from.
    pub sources: Vec<&'static str>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Discontinued {
    /// Its releases that are each for one release of the framework. The others go with any.
    pub compiled: Requirement,
    /// The framework's first release for which none of those was made.
    pub from: Version,
}

impl KnownPackage {
    pub fn framework(&self) -> Option<Framework> {
        Framework::from_id(self.name)
    }

    pub fn has_part(&self, distribution: &str) -> bool {
        self.parts.iter().any(|start| distribution.starts_with(start))
    }
}

impl Framework {
    pub fn package(self) -> &'static KnownPackage {
        named(self.id()).expect("the catalog's tests open every framework's file")
    }

    /// The distribution whose wheels are each for one Python.
    pub fn compiled_distribution(self) -> &'static str {
        self.package().parts.first().copied().unwrap_or(self.id())
    }

    /// The distributions that install this framework's files, and so overwrite each other.
    pub fn distributions(self) -> &'static [&'static str] {
        &self.package().distributions
    }
}

impl fmt::Display for Framework {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.package().title)
    }
}

pub fn all() -> impl Iterator<Item = &'static KnownPackage> {
    (0..FILES.len()).map(parsed)
}

/// By the name of its file.
pub fn named(name: &str) -> Option<&'static KnownPackage> {
    FILES.iter().position(|(file, _)| *file == name).map(parsed)
}

/// The package whose files, or a part of them, this distribution installs.
pub fn of_distribution(name: &str) -> Option<&'static KnownPackage> {
    all().find(|package| package.distributions.contains(&name) || package.has_part(name))
}

/// The packages whose releases are each compiled against one release of `framework`.
pub fn following(framework: Framework) -> impl Iterator<Item = &'static KnownPackage> {
    all().filter(move |package| package.follows == Some(framework))
}

fn parsed(index: usize) -> &'static KnownPackage {
    PARSED[index].get_or_init(|| {
        let (name, text) = FILES[index];
        let package = toml::from_str(text).expect("the catalog's tests parse every package's file");
        KnownPackage { name, ..package }
    })
}
