//! `plan` on a project's own files, and on packages that are no framework.

use gpumend_fixtures::write_file;
use serde_json::{Value, json};

use crate::world::{Run, World};

macro_rules! sample {
    ($name:literal) => {
        include_str!(concat!("../../crates/project/tests/samples/", $name, ".in"))
    };
}

fn project(files: &[(&str, &str)]) -> World {
    let world = World::new().set("PATH", "");
    for (name, text) in files {
        write_file(&world.root.join("work").join(name), text);
    }
    world
}

fn plan(world: &World, gpu: &str, arguments: &[&str]) -> Run {
    world.run(&[&["plan", "--os", "wsl2", "--gpu", gpu], arguments].concat())
}

fn plan_lines(lines: &str, gpu: &str) -> Value {
    plan(&project(&[("requirements.txt", lines)]), gpu, &[".", "--json"]).json()
}

/// `torch 2.7.1 cu128, Python 3.9`
fn build(solution: &Value) -> String {
    let words = ["name", "version", "variant"].map(|key| solution["frameworks"][0][key].as_str());
    let words: Vec<_> = words.into_iter().flatten().collect();
    format!("{}, Python {}", words.join(" "), solution["python"].as_str().unwrap_or("none"))
}

fn changes(plan: &Value) -> Vec<String> {
    let change = |it: &Value| format!("{} {}", it["line"], it["to"].as_str().unwrap());
    plan["changes"].as_array().unwrap().iter().map(change).collect()
}

fn says(plan: &Value, words: &str) -> bool {
    plan["reasons"].as_array().unwrap().iter().any(|it| it.as_str().unwrap().contains(words))
}

#[test]
fn every_kind_of_file_gives_the_same_verdicts() {
    let files = [
        ("requirements.txt", sample!("requirements.txt"), Some("requirements")),
        ("environment.yml", sample!("environment.yml"), Some("conda")),
        ("pyproject.toml", sample!("pyproject.toml"), Some("uv")),
        ("pyproject.toml", sample!("poetry.toml"), Some("uv")),
        ("Dockerfile", sample!("Dockerfile"), Some("dockerfile")),
        ("uv.lock", sample!("uv.lock"), None),
        ("setup.py", sample!("setup.py"), None),
    ];
    let mut all_mended = String::new();
    for (name, text, format) in files {
        let world = project(&[(name, text)]);
        let fits = plan(&world, "RTX 3090", &[".", "--json"]);
        assert!(fits.code == 0 && says(&fits.json(), &format!("Files used: {name}")), "{name}");
        assert!(build(&fits.json()["solution"]).starts_with("torch 1.12.1 cu11"), "{name}");

        let run = plan(&world, "RTX 5090", &[name, "--json"]);
        let moved = run.json();
        assert_eq!((run.code, &moved["solution"]), (1, &json!(null)), "{name}");
        assert_eq!(build(&moved["alternatives"][0]), "torch 2.7.1 cu128, Python 3.9", "{name}");
        assert!(says(&moved, "no kernels") && says(&moved, "code may need changes"), "{name}");
        for change in moved["changes"].as_array().unwrap() {
            let line = text.lines().nth(change["line"].as_u64().unwrap() as usize - 1).unwrap();
            assert!(change["file"] == name && line.contains(change["from"].as_str().unwrap()));
        }
        assert!(!world.root.join("work/ran").exists());

        let Some(format) = format else { continue };
        let mended = plan(&world, "RTX 5090", &[".", "--emit", format]).stdout;
        let again = plan(&project(&[(name, &mended)]), "RTX 5090", &[".", "--json"]).json();
        assert!(build(&again["solution"]).starts_with("torch 2.7.1 cu128"), "{mended}");
        all_mended += &format!("--- {name}\n{mended}");
    }
    insta::assert_snapshot!(all_mended);
}

#[test]
fn the_page_names_the_line_and_the_least_move() {
    let world = project(&[
        ("requirements.txt", sample!("requirements.txt")),
        ("requirements-dev.txt", "ruff"),
    ]);
    let page = |gpu, language| plan(&world, gpu, &[".", "--lang", language]).stdout;
    let pages = [page("RTX 5090", "en"), page("RTX 5090", "zh"), page("RTX 3090", "en")];
    insta::assert_snapshot!(pages.join("\n").replace(gpumend_catalog::date(), "DATE"));
}

#[test]
fn what_follows_torch_moves_with_it() {
    let lines = "torch==2.0.1\nxformers==0.0.20\nnumpy==1.17.5\ntriton==2.0.0\nsympy==1.11.1\n\
        nvidia-cudnn-cu11==8.5.0.96\n-f https://data.pyg.org/whl/torch-2.0.0+cu117.html\n\
        torch-scatter==2.1.1+pt20cu117\neinops==0.6.1\n";
    assert_eq!(
        changes(&plan_lines(lines, "RTX 5090")),
        [
            "1 torch==2.7.1+cu128",
            "2 xformers==0.0.31.post1",
            "3 numpy==1.21.6",
            "4 ",
            "5 sympy",
            "6 ",
            "7 -f https://data.pyg.org/whl/torch-2.7.0+cu128.html",
            "8 torch-scatter==2.1.2",
        ]
    );
}

#[test]
fn the_least_move_is_another_build_before_another_release() {
    let least = |lines, gpu| changes(&plan_lines(lines, gpu));
    assert_eq!(least("torch==1.12.1+cu102", "RTX 3090"), ["1 torch==1.12.1+cu113"]);
    assert_eq!(least("torch==2.9.1+cu128", "GTX 1060"), ["1 torch==2.9.1+cu126"]);
    assert_eq!(least("torch==2.5.1+cpu", "H100"), ["1 torch==2.5.1"]);
    assert_eq!(least("torch==2.16.0", "GTX 1060"), ["1 torch==2.14.1+cu126"]);
    assert_eq!(least("torch==2.2.2\ntorchvision==0.15.2", "H100"), ["2 torchvision==0.17.2"]);
    assert_eq!(least("torch==2.2.2\nnumpy==2.0.2", "H100"), ["2 numpy==1.26.4"]);
    assert_eq!(least("torch==2.2.2\ntorch==2.3.1", "H100"), ["1 torch==2.3.1"]);
    let index = "--index-url https://download.pytorch.org/whl/cu118\ntorch==2.7.1";
    assert_eq!(least(index, "RTX 5090"), ["1 --index-url https://download.pytorch.org/whl/cu128"]);
}

#[test]
fn what_is_not_pinned_is_of_the_projects_own_time() {
    let solution = plan_lines("torch\ntransformers==4.29.2\nnumpy", "RTX 3090")["solution"].clone();
    assert_eq!(build(&solution), "torch 2.0.1 cu117, Python 3.10");
    let requirements = solution["requirements"].as_array().unwrap();
    assert!(["numpy<2", "setuptools<81"].iter().all(|it| requirements.contains(&json!(it))));
    assert_eq!(solution["before"], "2023-07-01");
    assert_eq!(plan_lines("torch>=2\ntqdm", "RTX 3090")["solution"]["before"], json!(null));
    // SciPy 1.4 has no wheel for the Python 3.9 that torch's time would give.
    let held = plan_lines("torch==1.12.1\nscipy==1.4.1", "V100");
    assert_eq!(held["solution"]["python"], "3.8");
    let wheel = "torch==2.4.0\nhttps://example.org/ops-1.0-cp310-cp310-linux_x86_64.whl";
    assert_eq!(plan_lines(wheel, "H100")["solution"]["python"], "3.10");
}

#[test]
fn a_floor_in_tensorflow_1_is_code_for_tensorflow_1() {
    let old_card = plan_lines("tensorflow >= 1.11.0", "GTX 1060");
    assert!(build(&old_card["solution"]).starts_with("tensorflow 1.15"), "{old_card}");
    let ampere = plan_lines("tensorflow >= 1.11.0", "RTX 3090");
    assert!(build(&ampere["solution"]).starts_with("tensorflow 2.4"), "{ampere}");
    assert!(says(&ampere, "code may need changes"));
}

#[test]
fn beside_jax_a_cpu_build_stays_on_the_cpu() {
    let plan = plan_lines("jax==0.4.30\ntensorflow-cpu==2.16.1", "RTX 3090");
    assert!(build(&plan["solution"]).starts_with("jax 0.4.30 cuda12"), "{plan}");
    let requirements = plan["solution"]["requirements"].as_array().unwrap();
    assert!(requirements.contains(&json!("tensorflow-cpu==2.16.1")));
    // Each release of either takes its own ml-dtypes.
    let moved = plan_lines("jax==0.4.30\ntensorflow-cpu==2.16.1", "RTX 5090");
    assert_eq!(changes(&moved), ["1 jax[cuda12]==0.6.0", "2 tensorflow-cpu"]);
}

#[test]
fn an_add_on_that_cannot_work_is_removed_as_a_last_resort() {
    let plan = plan_lines("torch==2.5.1\nflash_attn\ntqdm", "GTX 1060");
    assert_eq!(changes(&plan), ["2 "]);
    assert!(says(&plan, "compute capability 8.0") && says(&plan, "must run without it"));
    assert!(build(&plan["alternatives"][0]).starts_with("torch 2.5.1 cu12"));
    assert_eq!(plan["alternatives"][0]["sources"], json!([]));
}

#[test]
fn a_pin_that_only_follows_an_unpinned_framework_is_named() {
    let lines = "torch\ntransformers==4.26.1\ntorchtext==0.14.0";
    assert!(build(&plan_lines(lines, "RTX 3090")["solution"]).starts_with("torch 1.13.0"));
    let plan = plan_lines(lines, "RTX 5090");
    assert!(says(&plan, "requirements.txt:3: torchtext==0.14.0 cannot work"), "{plan}");
}

#[test]
fn a_pin_of_torchtext_is_freed_only_where_a_release_goes_with_the_new_torch() {
    let of_torchtext = |pins: &str, gpu: &str| changes(&plan_lines(pins, gpu))[1..].to_vec();
    let compiled = "torch==1.9.0\ntorchtext==0.10.0";
    assert_eq!(of_torchtext(compiled, "H100"), ["2 torchtext"]);
    assert_eq!(of_torchtext(compiled, "RTX 5090"), ["2 "]);
    let plan = plan_lines(compiled, "RTX 5090");
    assert!(says(&plan, "No release of torchtext") && says(&plan, "must run without it"), "{plan}");
    assert!(of_torchtext("torch==1.9.0\ntorchtext==0.6.0", "RTX 5090").is_empty());
}

#[test]
fn markers_includes_and_constraints_count() {
    let main = "-r sub/base.txt\n-c limits.txt\ntensorflow==2.4; sys_platform == 'darwin'\n\
        tqdm==4.66.1 \\\n    --hash=sha256:00\npywin32==306\nsix @ file:///tmp/build/six_1/work\n";
    let files = [
        ("requirements.txt", main),
        ("sub/base.txt", "-r ../requirements.txt\ntorch"),
        ("limits.txt", "torch<2.5\nscipy<2"),
    ];
    let solution = plan(&project(&files), "H100", &["-r", "requirements.txt", "--json"]).json();
    assert_eq!(
        solution["solution"]["requirements"],
        json!(["torch==2.4.1", "setuptools<81", "tqdm==4.66.1", "six"])
    );
}

#[test]
fn a_base_image_and_condas_builds_name_the_release() {
    let built = |name, text| {
        build(&plan(&project(&[(name, text)]), "V100", &[name, "--json"]).json()["solution"])
    };
    let image = "FROM pytorch/pytorch:1.13.1-cuda11.6-cudnn8-devel\nRUN pip install tqdm";
    assert!(built("Dockerfile", image).starts_with("torch 1.13.1 cu116"));
    assert!(
        built("Dockerfile.gpu", "FROM tensorflow/tensorflow:2.10.1-gpu")
            .starts_with("tensorflow 2.10.1")
    );
    assert!(
        built("Dockerfile", "FROM nvcr.io/nvidia/pytorch:21.08-py3").starts_with("torch 1.9.0")
    );
    let exported = "dependencies:\n- python=3.7.11=h12debd9_0\n- jpeg=9e=h7f8727e_0\n\
        - pytorch=1.10.1=py3.7_cuda11.3_cudnn8.2.0_0\nprefix: /opt/env";
    assert_eq!(built("env.yaml", exported), "torch 1.10.1 cu113, Python 3.7");
}

#[test]
fn every_line_for_a_moved_package_moves() {
    let plan = plan_lines("jax==0.7.2\nnumpy<1.25\nnumpy>=1.20,<1.24", "H100");
    let requirements = plan["alternatives"][0]["requirements"].to_string();
    assert!(requirements.contains("numpy==2") && !requirements.contains("<1"), "{requirements}");
}

#[test]
fn of_two_pins_in_a_conda_file_pips_counts() {
    let text = "dependencies:\n- imagecodecs=2022.8.8\n- pip:\n  - imagecodecs==2022.9.26";
    let plan = plan(&project(&[("environment.yml", text)]), "V100", &[".", "--json"]).json();
    assert_eq!(plan["solution"]["requirements"], json!(["imagecodecs==2022.9.26"]));
}

#[test]
fn add_ons_constrain_the_plan_and_the_rest_pass_through() {
    let world = project(&[]);
    let solution = |specs: &[&str]| {
        plan(&world, "H100", &[specs, &["--json"]].concat()).json()["solution"].clone()
    };
    assert_eq!(solution(&["vllm==0.6.2"])["requirements"], json!(["torch==2.4.0", "vllm==0.6.2"]));
    let flash = solution(&["torch", "flash-attn"]);
    assert_eq!(flash["frameworks"][0]["version"], "2.13.0");
    assert_eq!(flash["sources"], json!(["flash-attn==2.8.3.post2"]));
    assert!(
        solution(&["paddlepaddle-gpu"])["index_options"][0].as_str().unwrap().contains("paddle")
    );
    assert_eq!(solution(&["pandas"])["requirements"], json!(["pandas"]));
    let old = plan(&world, "T4", &["torch", "flash-attn"]);
    assert!(old.code == 1 && old.stdout.contains("compute capability 8.0"), "{}", old.stdout);
}

#[test]
fn what_cannot_be_read_is_named_with_its_place() {
    let refused = |name, text: &str, words| {
        plan(&project(&[(name, text)]), "H100", &[name]).is_refused_with(words)
    };
    refused("a.txt", "torch\n\npip install numpy", "a.txt:3: \"pip install numpy\"");
    refused("a.txt", "torch=2.1", "a.txt:1");
    refused("a.txt", "torch\n-r gone.txt", "a.txt:2");
    refused("a.txt", "-r https://example.org/a.txt", "download first");
    refused("a.txt", "# nothing", "No requirements");
    refused("a.txt", &"tqdm\n".repeat(20_001), "more than 20000");
    refused("a.txt", &"#".repeat((16 << 20) + 1), "16 MiB");
    refused("env.yml", "dependencies:\n  - torch\n - [", "env.yml:3");
    refused("pyproject.toml", "[project]\ndependencies = [\"torch\"\n\"x\"]", "pyproject.toml:3");
    plan(&project(&[]), "H100", &["requirements.txt"])
        .is_refused_with("Cannot read requirements.txt");
    plan(&project(&[]), "H100", &["."]).is_refused_with("No requirements");

    let chain: Vec<_> =
        (0..20).map(|it| (format!("{it}.txt"), format!("-r {}.txt", it + 1))).collect();
    let chain: Vec<_> = chain.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    plan(&project(&chain), "H100", &["0.txt"]).is_refused_with("more than 16");
}

#[test]
fn a_files_text_stays_text() {
    let lines = "torch==2.5.1\n-f https://example.org/a';touch$(x)`y`&.html\n\
        lib @ https://example.org/${HF_TOKEN}/lib-1-py3-none-any.whl\n";
    let world = project(&[("requirements.txt", lines)]).set("HF_TOKEN", "my-secret");
    let run = plan(&world, "H100", &[".", "--emit", "dockerfile"]);
    assert!(
        run.stdout.contains("--find-links 'https://example.org/a%27;touch%24(x)%60y%60&.html'")
    );
    assert!(run.stderr.contains("requirements.txt:3") && !run.stdout.contains("lib"));
    assert!(!plan(&world, "H100", &["."]).stdout.contains("my-secret"));
}

#[test]
fn install_takes_the_least_move_only_when_it_is_asked_to() {
    let world = project(&[("requirements.txt", sample!("requirements.txt"))]);
    let run = world.run(&["install", ".", "--into", "env", "--gpu", "RTX 5090", "--yes"]);
    assert!(run.code == 1 && run.stdout.contains("--nearest"), "{}", run.stdout);
    assert!(!world.root.join("work/env").exists());
}
