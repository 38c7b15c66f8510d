//! Facts from inside one library, whichever system it is for.

use std::ops::RangeInclusive;
use std::path::Path;

use gpumend_catalog::{Kernels, Version};

use crate::elf::Elf;
use crate::fatbin;
use crate::pe::Pe;
use crate::source::{Defect, Source};

/// cuDNN 9 logs the call before it returns its constant, some 270 bytes in.
const LONGEST_GETTER: u64 = 512;

pub struct Binary(Format);

enum Format {
    Elf(Elf),
    Pe(Pe),
}

impl Binary {
    pub fn open(path: &Path) -> Result<Self, Defect> {
        let source = Source::open(path)?;
        let is_pe = source.record::<[u8; 2]>(0)? == *b"MZ";
        Ok(Self(if is_pe {
            Format::Pe(Pe::parse(source)?)
        } else {
            Format::Elf(Elf::parse(source)?)
        }))
    }

    /// The libraries that it is linked to.
    pub fn imports(&self) -> Result<Vec<String>, Defect> {
        match &self.0 {
            Format::Elf(elf) => elf.needed(),
            Format::Pe(pe) => pe.imports(),
        }
    }

    /// `None` when it holds no CUDA code that can be read.
    pub fn kernels(&self) -> Option<Kernels> {
        let (offset, length) = match &self.0 {
            Format::Elf(elf) => elf.section(".nv_fatbin"),
            Format::Pe(pe) => pe.section(".nv_fatbin"),
        }?;
        fatbin::kernels(self.source(), offset, length)
    }

    /// The value of an exported 4-byte variable.
    pub fn variable(&self, name: &str) -> Option<u32> {
        self.source().record(self.export(name)?).ok().map(u32::from_le_bytes)
    }

    /// The constant that an exported function such as `cudnnGetVersion` returns, read from its
    /// x86 `mov eax, N` without running it.
    pub fn returned_constant(&self, name: &str, plausible: RangeInclusive<u32>) -> Option<u32> {
        const MOV_EAX: u8 = 0xb8;
        const RET: u8 = 0xc3;
        let (source, start) = (self.source(), self.export(name)?);
        let code = source.bytes(start, LONGEST_GETTER.min(source.len - start)).ok()?;
        (0..code.len()).find_map(|at| {
            let [MOV_EAX, a, b, c, d, rest @ ..] = &code[at..] else { return None };
            let value = u32::from_le_bytes([*a, *b, *c, *d]);
            (plausible.contains(&value) && rest.iter().take(24).any(|&byte| byte == RET))
                .then_some(value)
        })
    }

    /// The version in a DLL's resources.
    pub fn file_version(&self) -> Option<Version> {
        match &self.0 {
            Format::Elf(_) => None,
            Format::Pe(pe) => pe.file_version(),
        }
    }

    fn export(&self, name: &str) -> Option<u64> {
        match &self.0 {
            Format::Elf(elf) => elf.export(name),
            Format::Pe(pe) => pe.export(name),
        }
    }

    fn source(&self) -> &Source {
        match &self.0 {
            Format::Elf(elf) => &elf.source,
            Format::Pe(pe) => &pe.source,
        }
    }
}
