//! Sets of Python package versions. Only release numbers count: `2.1.0rc1+cpu` is 2.1.0.

use std::fmt;
use std::ops::Bound;
use std::str::FromStr;
use std::sync::OnceLock;

use pep440_rs::{VersionSpecifiers, release_specifiers_to_ranges};
use version_ranges::Ranges;

use crate::Version;

#[derive(Clone, Debug, PartialEq)]
pub struct Range(Ranges<pep440_rs::Version>);

impl Range {
    pub fn any() -> Self {
        Self(Ranges::full())
    }

    /// From specifiers such as `>=1.20,<2`. The empty text allows everything.
    pub fn parse(specifiers: &str) -> Option<Self> {
        let specifiers = VersionSpecifiers::from_str(specifiers).ok()?;
        Some(Self(release_specifiers_to_ranges(specifiers)))
    }

    pub fn contains(&self, version: Version) -> bool {
        self.0.contains(&pep440_rs::Version::from(version))
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self(self.0.intersection(&other.0))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.subset_of(&other.0)
    }

    /// The lowest version allowed, or the one just below it.
    pub fn floor(&self) -> Option<Version> {
        match self.0.bounding_range()?.0 {
            Bound::Included(version) | Bound::Excluded(version) => release(&version.to_string()),
            Bound::Unbounded => None,
        }
    }

    /// The one version that `==` allows.
    pub fn pin(&self) -> Option<Version> {
        self.0.as_singleton().and_then(|_| self.floor())
    }
}

/// The release numbers of a package's version.
pub fn release(version: &str) -> Option<Version> {
    Version::leading(version.trim_start_matches('v'))
}

/// A package with the versions allowed, without extras or markers: `numpy>=1.20,<2`.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub name: String,
    pub specifiers: String,
    /// Parsed on first use, since a plan looks at few of the catalog's requirements.
    range: OnceLock<Range>,
}

impl Requirement {
    pub fn new(name: impl Into<String>, specifiers: impl Into<String>) -> Self {
        Self { name: name.into(), specifiers: specifiers.into(), range: OnceLock::new() }
    }

    /// Specifiers that cannot be read allow everything, so that they raise no false alarm.
    pub fn range(&self) -> &Range {
        self.range.get_or_init(|| Range::parse(&self.specifiers).unwrap_or_else(Range::any))
    }
}

impl PartialEq for Requirement {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.specifiers) == (&other.name, &other.specifiers)
    }
}

impl FromStr for Requirement {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (name, specifiers) =
            text.split_at(text.find(['<', '>', '=', '!', '~']).unwrap_or(text.len()));
        // A name that starts with `-` would be read as an option by the installer.
        let named = name.starts_with(|c: char| c.is_ascii_alphanumeric());
        if named { Ok(Self::new(name, specifiers)) } else { Err(()) }
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.name, self.specifiers)
    }
}
