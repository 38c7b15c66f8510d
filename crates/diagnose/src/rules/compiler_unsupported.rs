//! The toolkit's `nvcc` rejects the host's gcc or Visual Studio. Only compiling is affected.

use gpumend_catalog::{Version, tables};
use gpumend_snapshot::{Compiler, CompilerKind, Toolkit};
use gpumend_text::{Command, Step, Text, text};

use crate::case::Case;
use crate::{Code, Finding, Link, Severity};

/// `NVCC_PREPEND_FLAGS` came with this release.
const TAKES_FLAGS_VARIABLE: Version = Version::new(11, 5);

pub(super) fn check(case: &Case) -> Vec<Finding> {
    let compiling = || case.snapshot.toolkits.iter().filter(|toolkit| toolkit.nvcc.is_some());
    let is_named = |toolkit: &&Toolkit| {
        toolkit.named_by.iter().any(|name| matches!(name.as_str(), "CUDA_HOME" | "CUDA_PATH"))
    };
    let Some(toolkit) =
        compiling().find(|toolkit| toolkit.on_path).or_else(|| compiling().find(is_named))
    else {
        return Vec::new();
    };
    let problem = toolkit
        .version
        .and_then(|cuda| gcc(case, toolkit, cuda).or_else(|| visual_studio(case, toolkit, cuda)));
    problem
        .map(|(summary, fix)| {
            Finding::new(Code::CompilerUnsupported, Severity::Warning, Link::Toolkit, summary)
                .fix(fix)
        })
        .into_iter()
        .collect()
}

fn gcc(case: &Case, toolkit: &Toolkit, cuda: Version) -> Option<(Text, Vec<Step>)> {
    let all =
        || case.snapshot.compilers.iter().filter(|compiler| compiler.kind == CompilerKind::Gcc);
    let limit = toolkit.max_gcc.or(tables::cuda(cuda).map(|row| row.max_gcc))?.major();
    let rejected = all().find(|compiler| compiler.default && compiler.version.major() > limit)?;
    let older = all()
        .filter(|compiler| compiler.version.major() <= limit)
        .max_by_key(|compiler| compiler.version);
    let step = match older {
        Some(older) if cuda >= TAKES_FLAGS_VARIABLE => Step::run(
            text!("fix-use-gcc", path = &older.path),
            Command::SetVariable {
                name: "NVCC_PREPEND_FLAGS",
                value: format!("-ccbin {}", older.path),
            },
        ),
        Some(older) => Step::say(text!("fix-pass-ccbin", path = &older.path)),
        None => Step::say(text!("fix-get-gcc", limit = limit)),
    };
    Some((
        text!(
            "compiler-gcc",
            cuda = cuda,
            limit = limit,
            path = &rejected.path,
            version = rejected.version
        ),
        vec![step],
    ))
}

fn visual_studio(case: &Case, toolkit: &Toolkit, cuda: Version) -> Option<(Text, Vec<Step>)> {
    let row = tables::cuda(cuda);
    let (first, last) = toolkit.msvc_range.or_else(|| row?.min_msvc.zip(row?.max_msvc))?;
    // Toolset 14.29 defines `_MSC_VER` as 1929.
    let fits = |compiler: &&Compiler| {
        (first..=last).contains(&compiler.version.minor().saturating_add(1900))
    };
    let all =
        || case.snapshot.compilers.iter().filter(|compiler| compiler.kind == CompilerKind::Msvc);
    let rejected = match all().find(|compiler| compiler.default) {
        Some(active) => Some(active).filter(|active| !fits(active)),
        None => all()
            .max_by_key(|compiler| compiler.version)
            .filter(|_| !all().any(|compiler| fits(&compiler))),
    }?;
    let newest = Version::new(14, last.saturating_sub(1900));
    let step = match all().filter(fits).max_by_key(|compiler| compiler.version) {
        Some(other) => text!("fix-use-toolset", version = other.version),
        None => text!("fix-get-toolset", version = newest),
    };
    let summary = text!(
        "compiler-msvc",
        cuda = cuda,
        version = rejected.version,
        first = Version::new(14, first.saturating_sub(1900)),
        last = newest
    );
    Some((summary, vec![Step::say(step)]))
}
