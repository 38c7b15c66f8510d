//! Another copy of a library wins over the right one.

use gpumend_snapshot::{Install, Library, Need, Place, PythonKind};
use gpumend_text::{Step, Text, text};

use super::{cudnn_mismatch, glibc_too_old};
use crate::case::{Case, parent};
use crate::cures::{conda_install, install as install_packages, replace_build, step_aside};
use crate::words::{defect_words, place_words, winner_words};
use crate::{Code, Finding, Link, Severity};

pub(super) fn check(case: &Case) -> Vec<Finding> {
    let mut findings = Vec::new();
    for install in &case.snapshot.frameworks {
        let matter = install.libraries.iter().filter(|library| {
            library.need == Need::Import || (case.has_hardware && library.is_required())
        });
        let mut own: Vec<_> = matter
            .filter_map(|library| {
                lacking(case, install, library).or_else(|| damaged(case, install, library))
            })
            .take(1)
            .collect();
        if case.has_hardware && own.is_empty() && cudnn_mismatch::mismatch(case, install).is_none()
        {
            own.extend(
                mixed_cudnn(case, install)
                    .or_else(|| other_cudnn(case, install))
                    .or_else(|| overridden(install)),
            );
        }
        own.extend(two_openmp(case, install));
        findings.extend(own.into_iter().map(|finding| finding.about(install.framework)));
    }
    findings
}

/// Whether a missing library is this rule's: a good copy exists, and the search does not get there.
pub(super) fn is_cause(install: &Install, library: &Library) -> bool {
    (library.damage.is_some() && !library.shadowed.is_empty())
        || (library.is_cudnn() && cudnn_mismatch::intruder(install).is_some())
}

fn conflict(severity: Severity, link: Link, summary: Text) -> Finding {
    Finding::new(Code::LibraryConflict, severity, link, summary)
}

/// The copy that loads is too old for the library that uses it.
fn lacking(case: &Case, install: &Install, library: &Library) -> Option<Finding> {
    let (copy, lack) = library
        .found
        .as_ref()
        .zip(library.lack.as_ref())
        .filter(|_| !glibc_too_old::is_cause(library) && !library.is_vc_runtime())?;
    let python = case.python()?;
    let jit_link =
        case.packages().iter().find(|package| package.name.starts_with("nvidia-nvjitlink"));
    let fix = if !library.shadowed.is_empty() && !copy.in_environment {
        step_aside(
            case,
            Some(install),
            copy,
            library.shadowed.iter().find(|copy| copy.in_environment).or(library.shadowed.first()),
        )
    } else if library.name.starts_with("libstdc++") && python.kind == PythonKind::Conda {
        vec![Step::run(
            text!("fix-newer-library", name = &library.name),
            conda_install(case, &python.prefix, &["libstdcxx-ng>=13".to_owned()]),
        )]
    } else if let Some((wheel, major)) = jit_link
        .zip(install.cuda)
        .filter(|_| library.name.contains("nvJitLink") && copy.in_environment)
    {
        install_packages(
            case,
            text!("fix-newer-library", name = &library.name),
            &[format!("{}>{},<{}", wheel.name, wheel.version, major.major() + 1)],
        )
    } else if copy.place == Place::LdLibraryPath {
        step_aside(case, None, copy, None)
    } else {
        replace_build(case, install)
    };
    let summary = text!(
        "library-lacks",
        build = install.label(),
        path = &copy.path,
        place = place_words(copy.place),
        what = &lack.what
    );
    let hidden = library.shadowed.iter().map(|copy| text!("evidence-shadowed", path = &copy.path));
    let evidence =
        [text!("evidence-lack", user = &lack.user, what = &lack.what, name = &library.name)]
            .into_iter()
            .chain(hidden);
    Some(conflict(Severity::Error, Link::Cuda, summary).evidence(evidence).fix(fix))
}

/// The loader stops at a broken file, although a good one comes later.
fn damaged(case: &Case, install: &Install, library: &Library) -> Option<Finding> {
    let (damage, good) = library.damage.as_ref().zip(library.shadowed.first())?;
    let summary = text!(
        "library-blocked",
        build = install.label(),
        name = &library.name,
        path = &damage.file.path,
        defect = defect_words(damage.defect)
    );
    let evidence = [winner_words(&damage.file), text!("evidence-shadowed", path = &good.path)];
    Some(conflict(Severity::Error, Link::Cuda, summary).evidence(evidence).fix(step_aside(
        case,
        Some(install),
        &damage.file,
        Some(good),
    )))
}

/// cuDNN's parts refuse to work with those of another release.
fn mixed_cudnn(case: &Case, install: &Install) -> Option<Finding> {
    let cudnn = install.loaded_cudnn.as_ref()?;
    let parts = || install.libraries.iter().filter(|library| library.is_cudnn());
    let copy_of = |name: &String| parts().find(|library| library.name == *name)?.found.as_ref();
    // The dispatcher only forwards calls, and `other_cudnn` speaks of it.
    cudnn.foreign_parts.iter().find(|(name, _)| *name != cudnn.library)?;
    let evidence = cudnn.foreign_parts.iter().filter_map(|(name, version)| {
        let copy = copy_of(name)?;
        Some(text!(
            "evidence-part",
            path = &copy.path,
            version = version,
            place = place_words(copy.place)
        ))
    });
    let stray = parts().find(|library| library.is_from_outside());
    let fix = stray.and_then(|library| {
        Some(step_aside(case, Some(install), library.found.as_ref()?, library.shadowed.first()))
    });
    let summary =
        text!("cudnn-mixed", build = install.label(), version = Text::list(cudnn.version));
    Some(
        conflict(Severity::Error, Link::Cudnn, summary)
            .evidence(evidence)
            .fix(fix.unwrap_or_else(|| cudnn_mismatch::cure(case, install))),
    )
}

/// A cuDNN from outside wins over the environment's own. It is fatal when it is not whole.
fn other_cudnn(case: &Case, install: &Install) -> Option<Finding> {
    let (cudnn, (winner, _)) =
        install.loaded_cudnn.as_ref().zip(cudnn_mismatch::intruder(install))?;
    let incomplete =
        install.libraries.iter().any(|library| library.is_cudnn() && library.found.is_none());
    let (build, path, place) = (install.label(), &winner.path, place_words(winner.place));
    let summary = match incomplete {
        true => text!("cudnn-intruder-incomplete", build = build, path = path, place = place),
        false if cudnn.version.is_some() && cudnn.version == cudnn.own_version => return None,
        false => text!(
            "cudnn-intruder",
            build = build,
            path = path,
            place = place,
            version = cudnn.version.map_or(text!("chain-version-unknown"), Text::from)
        ),
    };
    Some(
        conflict(Severity::error_if(incomplete), Link::Cudnn, summary)
            .evidence(cudnn_mismatch::origin(install))
            .fix(cudnn_mismatch::cure(case, install)),
    )
}

/// CUDA libraries from outside win over the environment's own, and nothing is known to break.
fn overridden(install: &Install) -> Option<Finding> {
    let is_overridden = |library: &&Library| {
        let outside = library.found.as_ref().is_some_and(|copy| {
            !copy.in_environment && matches!(copy.place, Place::LdLibraryPath | Place::Path)
        });
        outside
            && library.is_required()
            && !library.is_cudnn()
            && !library.is_driver()
            && library.shadowed.iter().any(|copy| copy.in_environment)
    };
    let libraries: Vec<_> = install.libraries.iter().filter(is_overridden).collect();
    let first = libraries.first()?.found.as_ref()?;
    let names = Text::list(libraries.iter().map(|library| &library.name));
    let summary = text!(
        "library-overridden",
        build = install.label(),
        names = names,
        dir = parent(&first.path),
        place = place_words(first.place)
    );
    Some(conflict(Severity::Note, Link::Cuda, summary))
}

fn two_openmp(case: &Case, install: &Install) -> Option<Finding> {
    let (second, python) = install.second_openmp.as_ref().zip(case.python())?;
    let openblas = conda_install(
        case,
        &python.prefix,
        &["libblas=*=*openblas".to_owned(), "numpy".to_owned()],
    );
    let finding = conflict(
        Severity::Warning,
        Link::Framework,
        text!("two-openmp", build = install.label(), path = second),
    );
    Some(finding.fix([Step::run(text!("fix-openblas"), openblas)]))
}
