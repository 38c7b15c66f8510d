//! Tries one build of the main framework, and notes what the request must give up for it.

use gpumend_catalog::tables::{self, Index};
use gpumend_catalog::{Framework, Requirement, Version};
use gpumend_text::{Text, text};

use super::addons::{self, Choice, Setting, cuda_of_variant};
use super::age::Month;
use super::markers::Markers;
use super::need::{Need, Role, Syntax};
use super::order::{cuda_of, leaves_tensorflow_1};
use super::pins::{self, Demands};
use super::rest::{Move, Replacement};
use super::sorted::Sorted;
use crate::candidate::Candidate;
use crate::search::Solver;
use crate::solution::Solution;
use crate::spec::{Requested, Spec};
use crate::target::Target;

/// No installer of ours serves an older one.
const OLDEST_PYTHON: Version = Version::new(3, 6);

pub(super) struct Trial<'a> {
    pub sorted: &'a Sorted<'a>,
    pub age: Option<Month>,
    pub target: &'a Target,
    /// Whether a project's line for an add-on that cannot work may be removed.
    pub may_drop: bool,
}

pub(super) struct Fit {
    /// What gives `solution`'s builds again.
    pub specs: Vec<Spec>,
    pub solution: Solution,
    pub addons: Vec<Choice>,
    pub moves: Vec<Move>,
    /// Stand-ins for releases that only conda or a lock names. They need no change to the files.
    pub stand_ins: Vec<Move>,
    /// Whether a framework has left the series that the request names.
    pub has_moved: bool,
}

/// What depends on the Python.
struct OnPython {
    python: Version,
    addons: Vec<Choice>,
    moves: Vec<Move>,
    stand_ins: Vec<Move>,
}

impl Trial<'_> {
    /// `build` is `None` for a request with no framework.
    pub fn fit(&self, build: Option<&Candidate>, is_allowed: bool) -> Result<Fit, Text> {
        let (specs, mut solution) = self.solve(build)?;
        let (mut moves, mut stand_ins) = self.planned_moves(&solution);
        let has_moved = self.has_moved(&solution, build);
        if let Some(build) = build.filter(|_| !is_allowed) {
            moves.extend(self.cuda_moves(build));
        }
        // conda's torch takes its CUDA from conda's line, so the two move together.
        if moves.iter().any(|it| it.to == Replacement::Cuda && it.need.is_from_conda()) {
            let unmoved: Vec<_> = (self.sorted.planned.iter())
                .filter(|(need, _)| need.is_from_conda() && need.name.starts_with("torch"))
                .filter(|(need, _)| moves.iter().all(|it| it.need.name != need.name))
                .filter_map(|(need, _)| {
                    let package = solution.packages.iter().find(|it| it.name == need.name)?;
                    Some(Move::new(need, Replacement::of(package)?, None))
                })
                .collect();
            moves.extend(unmoved);
        }
        let demands = demands(&solution, self.target);
        let mut pythons = solution.pythons.clone();
        pythons.retain(|python| self.sorted.pythons.contains(python));
        let ideal = self.ideal_python(&solution);
        pythons.sort_by_key(|&python| {
            (python < OLDEST_PYTHON, python.minor().abs_diff(ideal.minor()), python > ideal)
        });

        let mut best: Option<OnPython> = None;
        let mut refusal = None;
        for python in pythons {
            let setting = Setting { solution: &solution, python, target: self.target, has_moved };
            match self.on_python(&setting, &demands) {
                Ok(trial) if best.as_ref().is_none_or(|best| trial.cost() < best.cost()) => {
                    best = Some(trial);
                }
                Ok(_) => {}
                Err(why) => refusal = refusal.or(Some(why)),
            }
            if best.as_ref().is_some_and(|best| best.cost() == (false, 0, 0)) {
                break;
            }
        }
        let no_python = || text!("why-no-common-python", build = solution.label());
        let best = best.ok_or_else(|| refusal.unwrap_or_else(no_python))?;
        solution.python = best.python;
        moves.extend(best.moves);
        stand_ins.extend(best.stand_ins);
        Ok(Fit { specs, solution, addons: best.addons, moves, stand_ins, has_moved })
    }

    /// With the other pins as they are, or else without those of the companions, or without any.
    fn solve(&self, build: Option<&Candidate>) -> Result<(Vec<Spec>, Solution), Text> {
        let Some(build) = build else {
            return Ok((Vec::new(), Solution::without_framework(self.target)));
        };
        let mut others = self.sorted.specs();
        others.retain(|spec| spec.framework() != Some(build.framework));
        let freed = |frees: fn(&Spec) -> bool| {
            let free = |spec: &Spec| if frees(spec) { spec.unpinned() } else { spec.clone() };
            [Spec::exactly(build)].into_iter().chain(others.iter().map(free)).collect::<Vec<_>>()
        };
        let ways: [fn(&Spec) -> bool; 3] = [|_| false, |spec| spec.framework().is_none(), |_| true];
        let pinned = usize::from(others.iter().any(Spec::is_pinned));
        let mut why = None;
        for specs in ways.into_iter().take(1 + 2 * pinned).map(freed) {
            let solver = Solver::new(&specs, self.target);
            match solver.best() {
                Some(selection) => return Ok((specs, selection.solution)),
                None => why = crate::reasons::for_failure(&solver).into_iter().next(),
            }
        }
        Err(why.unwrap_or(text!("plan-separate")))
    }

    /// The lines for frameworks and their companions that the solution does not meet.
    fn planned_moves(&self, solution: &Solution) -> (Vec<Move>, Vec<Move>) {
        let mut moves = Vec::new();
        let mut stand_ins = Vec::new();
        for (need, spec) in &self.sorted.planned {
            let (names, variant) = match spec.subject {
                Requested::Framework(framework) => {
                    let pick = solution.picks.iter().find(|pick| pick.framework == framework);
                    (framework.distributions(), pick.and_then(|pick| pick.variant()))
                }
                Requested::Companion(ref name) => {
                    (std::slice::from_ref(name), solution.torch_variant())
                }
            };
            let mut packages = solution.packages.iter();
            let Some(package) = packages.find(|it| names.contains(&it.name.as_str())) else {
                continue;
            };
            let Some(version) = package.version else { continue };
            let keeps_build = spec.allows_variant(variant, self.target);
            if spec.range.contains(version) && keeps_build {
                continue;
            }
            let Some(to) = Replacement::of(package) else { continue };
            let why = text!("request-why-companion", build = solution.label());
            let change = Move::new(need, to, spec.framework().is_none().then_some(why));
            // conda has releases of torchvision that the index lacks, and the index has withdrawn some.
            let is_unlisted = || {
                !tables::wheels(&need.name, self.target.platform())
                    .any(|it| spec.range.contains(it.version))
            };
            let is_of_series = need.floor().map(Version::series) == Some(version.series());
            let stands_in =
                spec.framework().is_none() && keeps_build && is_of_series && is_unlisted();
            if stands_in { &mut stand_ins } else { &mut moves }.push(change);
        }
        (moves, stand_ins)
    }

    fn has_moved(&self, solution: &Solution, build: Option<&Candidate>) -> bool {
        let leaves_series = |pick: &crate::solution::Pick| {
            self.sorted.lines_of(pick.framework).any(|(need, spec)| {
                !spec.range.contains(pick.version)
                    && need.floor().map(Version::series) != Some(pick.version.series())
            })
        };
        // With no pin on it, the project's age stands for one.
        let is_unpinned = |build: &&Candidate| {
            self.sorted.lines_of(build.framework).all(|(need, _)| need.pin().is_none())
        };
        let month = build.filter(is_unpinned).and_then(|build| Month::of(&build.wheel.date));
        let leaves_major = |build: &Candidate| {
            let mut lines = self.sorted.lines_of(build.framework);
            lines
                .any(|(need, spec)| need.place.is_some() && leaves_tensorflow_1(build, &spec.range))
        };
        solution.picks.iter().any(leaves_series)
            || build.is_some_and(leaves_major)
            || self.age.zip(month).is_some_and(|(age, month)| month > age.a_year_on())
    }

    /// The lines that name another CUDA, and the pages of wheels for another torch.
    fn cuda_moves(&self, build: &Candidate) -> Vec<Move> {
        let needs_index = build.build.is_some_and(|build| build.index == Index::PyTorch);
        let change = |need: &Need| {
            let is_image = need.place.as_ref().is_some_and(|place| place.syntax == Syntax::Image);
            let to = match need.role {
                Role::Cuda { .. } if is_image || build.framework != Framework::TORCH => {
                    return None;
                }
                Role::Cuda { version, .. } if version == cuda_of(build) => return None,
                // The flat list of PyTorch's wheels has every variant of its time.
                Role::Cuda { version: None, binds: false } if !needs_index => return None,
                Role::Cuda { .. } => Replacement::Cuda,
                Role::Page => Replacement::Page(page_for(need.address.as_deref()?, build)?),
                _ => return None,
            };
            Some(Move::new(need, to, None))
        };
        self.sorted.settings.iter().filter_map(|need| change(need)).collect()
    }

    fn ideal_python(&self, solution: &Solution) -> Version {
        let stated = self.sorted.settings.iter().filter(|need| need.name == "python");
        let pinned = stated.filter(|need| need.pin().is_some()).find_map(|need| need.floor());
        let usual = self.age.map(Month::usual_python);
        let users = self.target.preferred_python.filter(|&python| Some(python) <= usual);
        pinned.map(Version::series).or(users).or(usual).unwrap_or(solution.python)
    }

    fn on_python(&self, setting: &Setting, demands: &Demands) -> Result<OnPython, Text> {
        let python = setting.python;
        let markers = Markers::new(self.target, python);
        let mut addons: Vec<Choice> = Vec::new();
        let mut dropped = Vec::new();
        for (index, (need, known)) in self.sorted.addons.iter().enumerate() {
            let same =
                || self.sorted.addons.iter().enumerate().filter(|(_, it)| it.0.name == need.name);
            // Of several lines for one package, the one that pins it counts.
            let first = same().find(|(_, it)| it.0.pin().is_some()).or(same().next());
            if first.is_some_and(|(first, _)| first == index) {
                let lines = || same().map(|(_, (line, _))| *line);
                match addons::choose(need, known, setting) {
                    Ok(choice) => addons.push(choice),
                    Err(why) if self.may_drop && lines().all(|line| line.place.is_some()) => {
                        let remove =
                            |line| Move::new(line, Replacement::Nothing, Some(why.clone()));
                        dropped.extend(lines().map(remove));
                    }
                    Err(why) => return Err(text!("request-line", line = need.quoted(), why = why)),
                }
            }
        }
        let mut all: Vec<_> = addons.iter().filter_map(|choice| choice.moved.clone()).collect();

        let mut pins = self.sorted.pins.clone();
        pins.retain(|need| markers.hold_for(need));
        let picks = setting.solution.picks.iter().filter(|_| setting.has_moved);
        let of_frameworks: Vec<_> =
            picks.flat_map(|pick| &pick.framework.package().holds).collect();
        let moved =
            all.iter().filter_map(|it| gpumend_catalog::packages::of_distribution(&it.need.name));
        let of_addons: Vec<_> = moved.flat_map(|known| &known.holds).collect();
        let follows = pins.extract_if(.., |need| {
            let name = need.name.as_str();
            let is_capped = || !need.range().contains(Version::from_major(9999));
            need.role != Role::Override
                && (of_addons.contains(&&name) && is_capped()
                    || need.pin().is_some() && of_frameworks.contains(&&name))
        });
        for change in follows.filter_map(|need| follow(need, setting.solution)) {
            if let Some(why) = change.why.as_ref().filter(|_| !self.may_drop) {
                return Err(text!("request-line", line = change.need.quoted(), why = why.clone()));
            }
            all.push(change);
        }
        all.extend(pins::moves(&pins, python, demands));
        for need in &self.sorted.bystanders {
            let known = gpumend_catalog::packages::of_distribution(&need.name);
            let mut held = known.iter().flat_map(|known| &known.holds);
            if !pins::has_wheel(need, python, self.target.platform()) {
                let why = text!("request-why-no-wheel", python = python);
                all.push(Move::new(need, Replacement::AnyRelease, Some(why)));
            } else if need.pin().is_some() && held.any(|name| of_frameworks.contains(&name)) {
                all.push(Move::new(need, Replacement::AnyRelease, None));
            }
        }

        let (stand_ins, mut moves): (Vec<_>, Vec<_>) = all.into_iter().partition(|change| {
            let is_addon = addons.iter().any(|choice| choice.wanted.name == change.need.name);
            !is_addon && (change.need.role == Role::Locked || change.need.is_from_conda())
        });
        moves.extend(dropped);
        for need in &self.sorted.settings {
            if need.role == (Role::Python { binds: true }) && !need.allows_python(python) {
                let why = self.python_complaint(setting.solution);
                moves.insert(0, Move::new(need, Replacement::Python(python), Some(why)));
            }
        }
        Ok(OnPython { python, addons, moves, stand_ins })
    }

    fn python_complaint(&self, solution: &Solution) -> Text {
        match self.target.python {
            Some(python) => text!("request-why-python-asked", python = python),
            None => {
                text!(
                    "request-why-python",
                    build = solution.label(),
                    all = Text::list(&solution.pythons)
                )
            }
        }
    }
}

/// What becomes of a pin that goes with another package's release, when that package moves.
/// Only its removal has a reason.
fn follow(need: &Need, solution: &Solution) -> Option<Move> {
    for pick in &solution.picks {
        let mut outlived = pick.framework.package().outlives.iter();
        let Some(ended) = outlived.find(|it| it.compiled.name == need.name) else { continue };
        if need.floor().is_some_and(|pin| !ended.compiled.range().contains(pin)) {
            return None;
        } else if pick.version >= ended.from {
            let why = text!("request-why-addon", package = &need.name, build = solution.label());
            return Some(Move::new(need, Replacement::Nothing, Some(why)));
        }
    }
    Some(Move::new(need, Replacement::AnyRelease, None))
}

impl OnPython {
    /// To leave the project's own Python counts for more than any other move.
    fn cost(&self) -> (bool, usize, usize) {
        let leaves_python = self.moves.first().is_some_and(|first| first.need.name == "python");
        (leaves_python, self.moves.len(), self.stand_ins.len())
    }
}

fn demands(solution: &Solution, target: &Target) -> Demands {
    let mut requirements: Vec<Requirement> = Vec::new();
    for package in &solution.packages {
        let mut wheels = tables::wheels(&package.name, target.platform());
        let wheel = wheels.find(|wheel| Some(wheel.version) == package.version);
        requirements.extend(wheel.into_iter().flat_map(|wheel| wheel.requires()).cloned());
    }
    for pick in &solution.picks {
        let limits = tables::limits(pick.framework, pick.version, target.os);
        let limits = limits.filter(|limit| limit.package != "keras");
        requirements.extend(limits.map(tables::Limit::requirement));
    }
    Demands { requirements, label: solution.label() }
}

/// The makers' page for this build, in place of their page for another.
fn page_for(address: &str, build: &Candidate) -> Option<String> {
    let names_cuda = address.split(['/', '+', '.', '-']).any(|it| cuda_of_variant(it).is_some());
    let maker = if address.contains("openmmlab") { "mmcv" } else { "torch-scatter" };
    let is_makers =
        ["openmmlab", "pyg.org", "pytorch-geometric"].iter().any(|it| address.contains(it));
    let template = gpumend_catalog::packages::named(maker)?.wheels.page?;
    let torch = format!("{}.0", build.version().series());
    let page = template.replace("{variant}", build.variant()?).replace("{torch}", &torch);
    (names_cuda && is_makers && page != address).then_some(page)
}
