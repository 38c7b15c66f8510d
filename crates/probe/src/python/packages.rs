//! Installed packages, from their metadata folders. Only those that bear on a GPU are opened.

use std::cmp::Reverse;
use std::path::Path;
use std::str::FromStr;

use gpumend_catalog::{Framework, Requirement};
use gpumend_snapshot::Package;
use gpumend_text::path_text;
use pep508_rs::{
    ExtraName, MarkerEnvironment, MarkerEnvironmentBuilder, VerbatimUrl, VersionOrUrl,
};

use super::Interpreter;
use crate::files::{assigned, entries, file_name, read_start, read_text};

/// Packages whose own requirements matter, besides the frameworks.
const REQUIRERS: [&str; 7] =
    ["torchvision", "torchaudio", "xformers", "jaxlib", "jax-cuda", "keras", "tf-keras"];
/// Packages of which the version is enough.
const REQUIRED: [&str; 6] =
    ["numpy", "protobuf", "ml-dtypes", "typing-extensions", "pip", "cuda-toolkit"];
const CUDA_EXTRAS: [&str; 4] = ["and-cuda", "with-cuda", "cuda", "cudnn"];

pub(super) fn installed(interpreter: &Interpreter) -> Vec<Package> {
    let markers = markers(interpreter);
    let mut packages = Vec::new();
    for dir in &interpreter.sys_path {
        let folders =
            entries(dir, |folder| name_and_version(folder).is_some_and(|(name, _)| matters(&name)));
        let mut here: Vec<_> = folders
            .iter()
            .filter_map(|folder| read_package(dir, folder, markers.as_ref()))
            .collect();
        // An interrupted upgrade leaves two folders. The code knows which is NumPy's; for the
        // others, the later is likelier.
        let twice = here.iter().filter(|package| package.name == "numpy").count() > 1;
        let source =
            twice.then(|| read_text(&dir.join("numpy/version.py"))).flatten().unwrap_or_default();
        let numpy = assigned(&source, "version");
        here.sort_by_key(|package| {
            (
                package.name.clone(),
                Some(package.version.as_str()) != numpy,
                Reverse(package.release()),
            )
        });
        here.dedup_by(|a, b| a.name == b.name);
        packages.extend(here);
    }
    packages
}

fn matters(name: &str) -> bool {
    REQUIRED.contains(&name) || name.starts_with("nvidia-") || is_requirer(name)
}

fn is_requirer(name: &str) -> bool {
    let is_framework =
        Framework::ALL.iter().any(|framework| framework.distributions().contains(&name));
    is_framework || REQUIRERS.contains(&name) || name.starts_with("jax-cuda")
}

/// `tensorflow_gpu-1.3.0.dist-info`, `pip-21.3.1-py3.9.egg-info`, or just `torch.egg-info`.
fn name_and_version(folder: &str) -> Option<(String, &str)> {
    let stem = folder.strip_suffix(".dist-info").or_else(|| folder.strip_suffix(".egg-info"))?;
    let mut parts = stem.split('-');
    Some((normalise(parts.next()?), parts.next().unwrap_or_default()))
}

fn normalise(name: &str) -> String {
    name.to_ascii_lowercase().replace(['_', '.'], "-")
}

fn read_package(dir: &Path, folder: &Path, markers: Option<&MarkerEnvironment>) -> Option<Package> {
    let folder_name = file_name(folder);
    let (name, version) = name_and_version(&folder_name)?;
    let mut package = Package {
        name,
        version: version.to_owned(),
        location: path_text(dir),
        ..Package::default()
    };
    if package.name.starts_with("nvidia-") && !version.is_empty() {
        return Some(package);
    }
    package.installer = read_start(&folder.join("INSTALLER"), 32)
        .map(|name| String::from_utf8_lossy(&name).trim().to_lowercase());
    if !is_requirer(&package.name) && !version.is_empty() {
        return Some(package);
    }
    // Damaged metadata still leaves the name and version in the folder's name.
    let metadata = ["METADATA", "PKG-INFO"]
        .iter()
        .find_map(|file| read_text(&folder.join(file)))
        .unwrap_or_default();
    if version.is_empty() {
        package.version = header(&metadata, "Version: ").next().unwrap_or_default().to_owned();
    }
    for line in header(&metadata, "Requires-Dist: ") {
        match markers.and_then(|markers| requirement(line, markers)) {
            Some((requirement, true)) => package.requires.push(requirement),
            Some((requirement, false)) => package.extra.push(requirement),
            None => {}
        }
    }
    package.tags = header(&read_text(&folder.join("WHEEL")).unwrap_or_default(), "Tag: ")
        .map(str::to_owned)
        .collect();
    Some(package)
}

fn header<'a>(message: &'a str, field: &'a str) -> impl Iterator<Item = &'a str> {
    message
        .lines()
        .take_while(|line| !line.is_empty())
        .filter_map(move |line| Some(line.strip_prefix(field)?.trim()))
}

/// A requirement that applies here, and whether it does so without a CUDA extra.
fn requirement(line: &str, markers: &MarkerEnvironment) -> Option<(Requirement, bool)> {
    let name =
        normalise(line.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).next()?);
    // JAX has hundreds of lines for other extras, and the parser is slow on markers.
    let other_extra = line.contains("extra") && !name.starts_with("nvidia-");
    if !matters(&name) || other_extra || !line.is_ascii() || line.len() > 500 || line.contains('@')
    {
        return None;
    }
    let parsed =
        pep508_rs::Requirement::<VerbatimUrl>::from_str(&line.replace("with_cuda", "with-cuda"))
            .ok()?;
    let extras: Vec<_> =
        CUDA_EXTRAS.iter().filter_map(|extra| ExtraName::from_str(extra).ok()).collect();
    let specifiers = match &parsed.version_or_url {
        Some(VersionOrUrl::VersionSpecifier(specifiers)) => specifiers.to_string().replace(' ', ""),
        _ => String::new(),
    };
    let always = parsed.evaluate_markers(markers, &[]);
    (always || parsed.evaluate_markers(markers, &extras))
        .then(|| (Requirement::new(name, specifiers), always))
}

fn markers(interpreter: &Interpreter) -> Option<MarkerEnvironment> {
    let (version, series) =
        (interpreter.version.to_string(), interpreter.version.series().to_string());
    let (os_name, platform_system, sys_platform) =
        if cfg!(windows) { ("nt", "Windows", "win32") } else { ("posix", "Linux", "linux") };
    let builder = MarkerEnvironmentBuilder {
        implementation_name: "cpython",
        implementation_version: &version,
        os_name,
        platform_machine: if cfg!(all(windows, target_arch = "x86_64")) {
            "AMD64"
        } else {
            std::env::consts::ARCH
        },
        platform_python_implementation: "CPython",
        platform_release: "",
        platform_system,
        platform_version: "",
        python_full_version: &version,
        python_version: &series,
        sys_platform,
    };
    builder.try_into().ok()
}
