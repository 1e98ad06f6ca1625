//! Connecting, the settings of a world, stepping, and saved states.

use instep_interface::{ScalarKind, scalar_name};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::pybullet::arguments::{Amount, FileName, Finite, Flag, Ignored};
use crate::pybullet::client::{self, Client, on, with};
use crate::pybullet::clock::Clock;
use crate::pybullet::constraint::Kind;
use crate::pybullet::refusal::Outcome;
use crate::pybullet::simulation::{Books, Simulation, vacancy};
use crate::pybullet::value::{Value, floats};

const GUI: i32 = 1;
const DIRECT: i32 = 2;
/// Shared memory, UDP and TCP.
const REMOTE: [i32; 3] = [3, 4, 5];
const SOLVER_ITERATIONS: i32 = 50;
/// The parameters that can only be off.
const LACKING: [&str; 3] = ["globalCFM", "jointFeedbackMode", "reportSolverAnalytics"];
/// The parameters that only say how Bullet's own solver approaches the same mechanics.
const TUNING: [&str; 19] = [
    "allowedCcdPenetration",
    "constraintSolverType",
    "contactBreakingThreshold",
    "contactERP",
    "contactSlop",
    "deterministicOverlappingPairs",
    "enableConeFriction",
    "enableFileCaching",
    "enableSAT",
    "erp",
    "frictionERP",
    "maxNumCmdPer1ms",
    "minimumSolverIslandSize",
    "numNonContactInnerIterations",
    "solverResidualThreshold",
    "sparseSdfVoxelSize",
    "splitImpulsePenetrationThreshold",
    "useSplitImpulse",
    "warmStartingFactor",
];

exports!(
    connect,
    disconnect,
    isConnected,
    getConnectionInfo,
    setAdditionalSearchPath,
    setGravity,
    setTimeStep,
    setPhysicsEngineParameter,
    getPhysicsEngineParameters,
    setRealTimeSimulation,
    stepSimulation,
    resetSimulation,
    saveState,
    restoreState,
    removeState,
    getStateHash,
);

/// Makes a world, and returns its `physicsClientId`. `GUI` also opens the live view.
///
/// `options` may have `--scalar=fixed`, `f32` or `f64`, which is the default. No other program's server can be
/// reached, so those methods return -1.
#[pyfunction]
#[pyo3(signature = (method, key=None, options=None, *, hostName=None, port=None))]
fn connect(
    py: Python<'_>,
    method: i32,
    key: Ignored<'_>,
    options: Option<Bound<'_, PyAny>>,
    hostName: Ignored<'_>,
    port: Ignored<'_>,
) -> PyResult<i32> {
    let _ = (key, hostName, port);
    if REMOTE.contains(&method) {
        return Ok(-1);
    }
    require!([GUI, DIRECT].contains(&method), "`method` must be DIRECT or GUI, not {method}");
    let options = options.map(|it| it.str()).transpose()?.map(|it| it.to_string());
    let mut client = Client::new(scalar(&options.unwrap_or_default())?)?;
    if method == GUI {
        let link = client.show()?;
        py.import("sys")?.getattr("stderr")?.call_method1("write", (format!("view {link}\n"),))?;
        py.import("webbrowser")?.call_method1("open", (link,))?;
    }
    Ok(client.connect())
}

fn scalar(options: &str) -> Outcome<ScalarKind> {
    let name = options.split_whitespace().find_map(|word| word.strip_prefix("--scalar="));
    let mut kinds = [ScalarKind::F64, ScalarKind::Fixed, ScalarKind::F32].into_iter();
    let kind = kinds.find(|&kind| name.is_none_or(|name| name == scalar_name(kind)));
    kind.ok_or_else(|| refusal!("`--scalar` must be fixed, f32 or f64"))
}

/// Drops a client's world.
#[pyfunction]
#[pyo3(signature = (physicsClientId=0))]
fn disconnect(physicsClientId: i32) -> Outcome {
    client::disconnect(physicsClientId)
}

/// 1 if there is such a client, and otherwise 0.
#[pyfunction]
#[pyo3(signature = (physicsClientId=0))]
fn isConnected(physicsClientId: i32) -> i32 {
    client::find(physicsClientId).is_ok().into()
}

/// A dict with `isConnected` and `connectionMethod`.
#[pyfunction]
#[pyo3(signature = (physicsClientId=0))]
fn getConnectionInfo(py: Python<'_>, physicsClientId: i32) -> PyResult<Bound<'_, PyDict>> {
    let method = on(physicsClientId, |client| Ok(if client.is_shown { GUI } else { DIRECT }));
    let info = PyDict::new(py);
    info.set_item("isConnected", i32::from(method.is_ok()))?;
    info.set_item("connectionMethod", method.unwrap_or(0))?;
    Ok(info)
}

/// Sets the one folder in which files are looked for, after the current one.
#[pyfunction]
#[pyo3(signature = (path, physicsClientId=0))]
fn setAdditionalSearchPath(path: FileName, physicsClientId: i32) -> Outcome {
    with(physicsClientId, |it| {
        it.shelf.search_path = Some(path.0);
        Ok(())
    })
}

/// In m/s². A new world has none.
#[pyfunction]
#[pyo3(signature = (gravX, gravY, gravZ, physicsClientId=0))]
fn setGravity(gravX: Finite, gravY: Finite, gravZ: Finite, physicsClientId: i32) -> Outcome {
    let gravity = [gravX, gravY, gravZ].map(|part| part.0.into());
    with(physicsClientId, |it| it.update_settings(|settings| settings.gravity = gravity))
}

/// In seconds. The default is 1/240.
#[pyfunction]
#[pyo3(signature = (timeStep, physicsClientId=0))]
fn setTimeStep(timeStep: Amount, physicsClientId: i32) -> Outcome {
    with(physicsClientId, |it| set_clock(it, Clock::new(timeStep.0, it.books.clock.substeps)?))
}

fn set_clock(it: &mut Simulation<'_>, clock: Clock) -> Outcome {
    it.refresh()?;
    it.update_settings(|settings| settings.rate = clock.rate)?;
    it.books.clock = clock;
    it.attach_where(|constraint| constraint.kind != Kind::Gear)
}

/// Sets the time step, its substeps, the filter mode or the slowest bounce. Those that tune Bullet's solver do nothing.
#[pyfunction]
#[pyo3(signature = (fixedTimeStep=None, numSolverIterations=None, *, numSubSteps=None,
    collisionFilterMode=None, restitutionVelocityThreshold=None, physicsClientId=0, **others))]
fn setPhysicsEngineParameter(
    fixedTimeStep: Option<Amount>,
    numSolverIterations: Option<i32>,
    numSubSteps: Option<u16>,
    collisionFilterMode: Option<i32>,
    restitutionVelocityThreshold: Option<Amount>,
    physicsClientId: i32,
    others: Option<Bound<'_, PyDict>>,
) -> PyResult<()> {
    for (name, value) in others.into_iter().flatten() {
        let name = name.to_string();
        let is_off = LACKING.contains(&&*name) && value.le(0)?;
        require!(TUNING.contains(&&*name) || is_off, "Instep does not support `{name}`");
    }
    Ok(with(physicsClientId, |it| {
        let Clock { time_step, substeps, .. } = it.books.clock;
        let time_step = fixedTimeStep.map_or(time_step, |step| step.0);
        let clock = Clock::new(time_step, numSubSteps.map_or(substeps, u32::from))?;
        let mut filters = it.books.filters.clone();
        filters.needs_both = collisionFilterMode.map_or(filters.needs_both, |mode| mode == 0);
        let filters = filters.classified(&it.books.trees())?;
        if let Some(Amount(speed)) = restitutionVelocityThreshold {
            it.update_settings(|settings| settings.bounce_speed = speed.into())?;
        }
        it.books.set_filters(filters);
        it.shelf.solver_iterations = numSolverIterations.or(it.shelf.solver_iterations);
        set_clock(it, clock)
    })?)
}

/// A dict with the time step, its substeps and gravity.
#[pyfunction]
#[pyo3(signature = (physicsClientId=0))]
fn getPhysicsEngineParameters(py: Python<'_>, physicsClientId: i32) -> PyResult<Bound<'_, PyDict>> {
    let is_real_time = on(physicsClientId, |client| Ok(client.is_real_time()))?;
    let entries: [(_, Value); _] = with(physicsClientId, |it| {
        let (clock, gravity) = (it.books.clock, floats(it.world.view().settings().gravity));
        Ok([
            ("fixedTimeStep", clock.time_step.into()),
            ("numSubSteps", (clock.substeps as usize).into()),
            ("numSolverIterations", it.shelf.solver_iterations.unwrap_or(SOLVER_ITERATIONS).into()),
            ("useRealTimeSimulation", i32::from(is_real_time).into()),
            ("gravityAccelerationX", gravity.x.into()),
            ("gravityAccelerationY", gravity.y.into()),
            ("gravityAccelerationZ", gravity.z.into()),
            ("numNonContactInnerIterations", 1.into()),
        ])
    })?;
    pyo3::types::IntoPyDict::into_py_dict(entries, py)
}

/// Has a world that is connected by `GUI` step itself, by the clock.
#[pyfunction]
#[pyo3(signature = (enableRealTimeSimulation, physicsClientId=0))]
fn setRealTimeSimulation(enableRealTimeSimulation: Flag, physicsClientId: i32) -> Outcome {
    client::set_real_time(physicsClientId, enableRealTimeSimulation.0)
}

/// Takes one time step. Other threads run meanwhile.
#[pyfunction]
#[pyo3(signature = (physicsClientId=0))]
fn stepSimulation(py: Python<'_>, physicsClientId: i32) -> Outcome<Value> {
    py.detach(|| on(physicsClientId, Client::step))?;
    Ok(row![])
}

/// Removes all bodies, shapes and gravity. The time step and the search path stay. Any world can have soft bodies.
#[pyfunction]
#[pyo3(signature = (flags=0, physicsClientId=0))]
fn resetSimulation(flags: i32, physicsClientId: i32) -> Outcome {
    let _ = flags;
    with(physicsClientId, |it| {
        *it.books = Books::open(it.world, it.books.clock)?;
        (it.shelf.solids, it.shelf.visuals) = Default::default();
        Ok(())
    })
}

/// Keeps all that bears on the future in memory, and returns an id for it.
#[pyfunction]
#[pyo3(signature = (physicsClientId=0))]
fn saveState(physicsClientId: i32) -> Outcome<i32> {
    with(physicsClientId, |it| {
        let id = vacancy(|id| it.shelf.saved.contains_key(id));
        it.shelf.saved.insert(id, (it.world.snapshot()?, it.books.clone()));
        Ok(id)
    })
}

/// Goes back to a saved state, with its motors, masses and bodies. The same calls then give the same bits.
#[pyfunction]
#[pyo3(signature = (stateId=-1, fileName=None, physicsClientId=0))]
fn restoreState(stateId: i32, fileName: Ignored<'_>, physicsClientId: i32) -> Outcome {
    lacking!(fileName);
    with(physicsClientId, |it| {
        let (snapshot, books) = it.shelf.saved.get(&stateId).ok_or_else(|| no_state(stateId))?;
        it.world.restore(snapshot)?;
        it.books.clone_from(books);
        Ok(())
    })
}

/// Frees a saved state.
#[pyfunction]
#[pyo3(signature = (stateUniqueId, physicsClientId=0))]
fn removeState(stateUniqueId: i32, physicsClientId: i32) -> Outcome {
    with(physicsClientId, |it| {
        it.shelf.saved.remove(&stateUniqueId).map(drop).ok_or_else(|| no_state(stateUniqueId))
    })
}

fn no_state(id: i32) -> crate::pybullet::refusal::Refusal {
    refusal!("there is no saved state {id}")
}

/// A hash of the world, which is the same on every machine after the same calls. PyBullet has no such function.
#[pyfunction]
#[pyo3(signature = (physicsClientId=0))]
fn getStateHash(physicsClientId: i32) -> Outcome<u64> {
    with(physicsClientId, |it| Ok(it.world.view().hash()))
}
