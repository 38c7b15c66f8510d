//! Dotted numbers, as CUDA, cuDNN, drivers, compilers and Python use them.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

/// Up to four numbers. It prints as it was written (`450.80.02`), and `6` equals `6.0`.
#[derive(Clone, Copy, Debug)]
pub struct Version {
    parts: [u32; 4],
    /// The digits that each part was written with; 0 for a part that was not written.
    widths: [u8; 4],
}

impl Version {
    pub const fn new(major: u32, minor: u32) -> Self {
        Self { parts: [major, minor, 0, 0], widths: [1, 1, 0, 0] }
    }

    pub const fn from_major(major: u32) -> Self {
        Self { parts: [major, 0, 0, 0], widths: [1, 0, 0, 0] }
    }

    /// CUDA's own encoding: 12020 is 12.2.
    pub fn from_cuda_number(number: u32) -> Self {
        Self::new(number / 1000, number % 1000 / 10)
    }

    /// cuDNN's own encodings. `cudnnGetVersion` gives 7605 for 7.6.5, and from version 9, 91002 for
    /// 9.10.2. Its version variables hold a byte for each part: 0x090A02.
    pub fn from_cudnn_number(number: u32) -> Self {
        let parts = match number {
            0x08_0000.. => [number >> 16, number >> 8 & 0xff, number & 0xff, 0],
            90_000.. => [number / 10_000, number % 10_000 / 100, number % 100, 0],
            _ => [number / 1000, number % 1000 / 100, number % 100, 0],
        };
        Self { parts, widths: [1, 1, 1, 0] }
    }

    /// The numbers that start a text: `2.16.0+cu132` gives 2.16.0.
    pub fn leading(text: &str) -> Option<Self> {
        let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
        let parts = text[..end].split('.').take_while(|part| !part.is_empty()).take(4);
        parts.collect::<Vec<_>>().join(".").parse().ok()
    }

    pub fn major(self) -> u32 {
        self.parts[0]
    }

    pub fn minor(self) -> u32 {
        self.parts[1]
    }

    /// How many parts were written.
    pub fn precision(self) -> usize {
        self.widths.iter().take_while(|&&width| width > 0).count()
    }

    pub fn truncate(mut self, parts: usize) -> Self {
        self.parts.iter_mut().skip(parts).for_each(|part| *part = 0);
        self.widths.iter_mut().skip(parts).for_each(|width| *width = 0);
        self
    }

    /// Major and minor.
    pub fn series(self) -> Self {
        self.truncate(2)
    }

    pub fn starts_with(self, prefix: Self) -> bool {
        self.truncate(prefix.precision()) == prefix
    }

    /// Compares as far as `self` was written: driver `525` may be any of that branch.
    pub fn reaches(self, floor: Self) -> bool {
        self >= floor.truncate(self.precision())
    }
}

impl FromStr for Version {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let mut version = Self { parts: [0; 4], widths: [0; 4] };
        for (index, part) in text.split('.').enumerate() {
            if index == 4 || part.len() > 9 || !part.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(());
            }
            version.parts[index] = part.parse().map_err(drop)?;
            version.widths[index] = part.len() as u8;
        }
        Ok(version)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for index in 0..self.precision() {
            let dot = if index == 0 { "" } else { "." };
            write!(f, "{dot}{:0width$}", self.parts[index], width = self.widths[index].into())?;
        }
        Ok(())
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.parts == other.parts
    }
}

impl Eq for Version {}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        self.parts.cmp(&other.parts)
    }
}

impl From<Version> for pep440_rs::Version {
    fn from(version: Version) -> Self {
        Self::new(version.parts[..version.precision()].iter().map(|&part| u64::from(part)))
    }
}
