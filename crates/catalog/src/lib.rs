//! Compatibility facts, and the planner that picks versions from them.
//!
//! The facts are the CSV files in `data/`, built into the binary. Nothing here reads the machine.

mod framework;
mod gpu_name;
mod installer;
mod kernels;
pub mod links;
pub mod plan;
mod range;
pub mod tables;
mod version;

pub use framework::{Framework, Os};
pub use gpu_name::{Gpu, NameError, find_gpu, gpus_matching};
pub use installer::Installer;
pub use kernels::{Arch, Cc, Kernels, Scope, Support};
pub use range::{Range, Requirement, release};
pub use version::Version;

/// The day on which the catalog was last checked against the package index.
pub fn date() -> &'static str {
    include_str!("../data/date.txt").trim()
}

/// Stores a type as its text, in the CSV tables and in snapshots.
macro_rules! serde_as_text {
    ($type:ty, $expected:literal) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                let text = String::deserialize(source)?;
                let error = |_| serde::de::Error::custom(format!("{text:?} is not {}", $expected));
                text.parse().map_err(error)
            }
        }
    };
}

serde_as_text!(Version, "a version");
serde_as_text!(Cc, "a compute capability");
serde_as_text!(Arch, "a GPU architecture");
serde_as_text!(Requirement, "a requirement");
