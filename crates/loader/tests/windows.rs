//! One test for each rule of the Windows search. They use hand-made PE files, and run anywhere.

use std::path::PathBuf;

use gpumend_fixtures::{Library, make_32_bit};
use gpumend_loader::{Defect, DllSearch, Load, Place, Process, Windows};
use tempfile::TempDir;

struct Scene {
    root: TempDir,
    windows: Windows,
}

impl Scene {
    fn new(leaf_dirs: &[&str]) -> Self {
        let root = TempDir::new().unwrap();
        let dir = |name| root.path().join(name);
        Library::new("python.exe").write(&dir("app"));
        for name in leaf_dirs {
            Library::new("leaf.dll").write(&if *name == "system" {
                dir("Windows").join("System32")
            } else {
                dir(name)
            });
        }
        let windows = Windows {
            windows_dir: dir("Windows"),
            working_dir: dir("work"),
            path: vec![dir("path1"), dir("path2")],
            ..Windows::default()
        };
        Self { root, windows }
    }

    fn dir(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn load(&self, module: &Library, search: DllSearch) -> Load {
        let module = module.write(&self.dir("module"));
        Process::start(&self.windows, &self.dir("app").join("python.exe"))
            .unwrap()
            .open_path(&module, search)
    }

    fn place(&self, search: DllSearch) -> Option<Place> {
        self.load(&module().needs("leaf.dll"), search).resolutions[1]
            .chosen
            .as_ref()
            .map(|chosen| chosen.place)
    }
}

fn module() -> Library {
    Library::new("module.pyd")
}

#[test]
fn the_standard_order_is_application_system_working_folder_path() {
    let order = [
        ("app", Place::ApplicationDir),
        ("system", Place::SystemDir),
        ("work", Place::WorkingDir),
        ("path2", Place::Path),
    ];
    for first in 0..order.len() {
        let dirs: Vec<_> = order[first..].iter().map(|(dir, _)| *dir).chain(["module"]).collect();
        assert_eq!(Scene::new(&dirs).place(DllSearch::Standard), Some(order[first].1));
    }
}

#[test]
fn from_python_3_8_a_module_ignores_path_and_the_working_folder() {
    let mut scene = Scene::new(&["path1", "work", "added"]);
    assert_eq!(scene.place(DllSearch::Altered), Some(Place::WorkingDir));
    assert_eq!(scene.place(DllSearch::Safe), None);
    scene.windows.added_dirs.push(scene.dir("added"));
    assert_eq!(scene.place(DllSearch::Safe), Some(Place::DllDirectory));
}

#[test]
fn the_altered_search_swaps_the_applications_folder_for_the_modules() {
    assert_eq!(Scene::new(&["app"]).place(DllSearch::Altered), None);
    assert_eq!(Scene::new(&["app", "module"]).place(DllSearch::Altered), Some(Place::ModuleDir));
}

#[test]
fn a_known_dll_comes_from_system32_whatever_else_there_is() {
    let mut scene = Scene::new(&["app", "system"]);
    scene.windows.known_dlls.push("leaf.dll".to_owned());
    assert_eq!(scene.place(DllSearch::Standard), Some(Place::KnownDll));
}

#[test]
fn letter_case_does_not_matter_and_api_sets_are_no_files() {
    let load = Scene::new(&["path1"]).load(
        &module().needs("LEAF.DLL").needs("api-ms-win-crt-heap-l1-1-0.dll"),
        DllSearch::Standard,
    );
    assert!(load.succeeded());
    assert_eq!(load.resolutions.len(), 2);
}

#[test]
fn a_32_bit_dll_is_passed_over() {
    let scene = Scene::new(&["path1", "path2"]);
    make_32_bit(&scene.dir("path1").join("leaf.dll"));
    let leaf = scene.load(&module().needs("leaf.dll"), DllSearch::Standard).resolutions.remove(1);
    assert_eq!(leaf.path(), Some(scene.dir("path2").join("leaf.dll").as_path()));
    assert_eq!(leaf.trace.last().unwrap().defect, Some(Defect::WrongArchitecture));
}

#[test]
fn a_dependencys_dependency_is_named() {
    let scene = Scene::new(&[]);
    let part =
        Library::new("cudnn_cnn_infer64_8.dll").needs("zlibwapi.dll").write(&scene.dir("path1"));
    let load = scene.load(&module().needs("cudnn_cnn_infer64_8.dll"), DllSearch::Standard);
    let missing = load.resolutions.iter().find(|library| library.path().is_none()).unwrap();
    assert_eq!((missing.name.as_str(), missing.needed_by.as_ref()), ("zlibwapi.dll", Some(&part)));
}

#[test]
fn a_delay_import_does_not_fail_the_load_and_uses_the_standard_search() {
    let load = Scene::new(&["path1"])
        .load(&module().delay_needs("leaf.dll").delay_needs("gone.dll"), DllSearch::Safe);
    assert!(load.succeeded());
    let delayed: Vec<_> = load
        .resolutions
        .iter()
        .filter(|library| library.delayed)
        .map(|library| library.path().is_some())
        .collect();
    assert_eq!(delayed, [true, false]);
}

#[test]
fn a_runtime_from_before_the_new_mutex_is_too_old_for_a_later_build() {
    for (runtime, linker, lack) in [(29, 42, Some("14.42")), (40, 42, None), (28, 29, None)] {
        let scene = Scene::new(&[]);
        Library::new("msvcp140.dll").file_version(14, runtime).write(&scene.dir("app"));
        let load = scene.load(&module().needs("MSVCP140.dll").linker(14, linker), DllSearch::Safe);
        assert_eq!(load.resolutions[1].lack.as_ref().map(|lack| lack.what.as_str()), lack);
    }
}
