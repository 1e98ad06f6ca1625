//! Plays one run, or two side by side, and finds where they part.

use std::collections::BTreeSet;

use indicatif::ProgressBar;
use instep::BodyId;

use super::recording::{Frame, Parting, Recording, Take, shortened};
use super::source::Run;
use super::studio::{Credits, Studio};

/// The most bodies that the text about a parting names.
const MOST_NAMED: usize = 3;

pub(super) fn record(runs: &mut [Run], megabytes: u32, bar: &ProgressBar) -> Recording {
    let start = runs.iter().map(|run| run.step).min().unwrap_or(0);
    let first = runs[0].world();
    let (rate, up) = (first.rate(), first.up().to_array());
    let mut studio = Studio::new(megabytes, runs.len(), start, first.centre());
    let mut comparison = Comparison::default();
    let mut step = start;
    loop {
        let parts_here = comparison.look(runs, step);
        let is_last = runs.iter().all(|run| run.step <= step && run.steps_left == 0);
        if parts_here || is_last || studio.wants(step) {
            let takes = runs.iter().map(|run| take(run, step, &mut studio)).collect();
            studio.keep(Frame { step, takes }, parts_here || is_last);
        }
        if is_last {
            break;
        }
        for run in runs.iter_mut().filter(|run| run.step == step && run.steps_left > 0) {
            run.advance();
        }
        // Two recordings may be far apart, with nothing to show between them.
        step = runs.iter().map(|run| run.step).filter(|&next| next > step).min().unwrap_or(step);
        bar.inc(1);
    }

    runs.iter().flat_map(Run::notes).for_each(|note| studio.note(note));
    if let ([_, _], None) = (&runs, comparison.hashes_part) {
        studio.note(format!(
            "The runs agree at every step that both have: {} in all.",
            comparison.compared
        ));
    }
    let title = runs.iter().map(|run| run.title.as_str()).collect::<Vec<_>>().join(" and ");
    let lines = runs.iter().zip(["Solid: ", "Ghost: "]).map(|(run, style)| {
        let world = run.world();
        let which = if runs.len() > 1 {
            format!("{style}{} · ", shortened(&run.title))
        } else {
            String::new()
        };
        format!(
            "{which}{} bodies · {} · {} steps a second",
            world.body_count(),
            world.scalar(),
            world.rate()
        )
    });
    studio.finish(Credits {
        title,
        runs: lines.collect(),
        rate,
        up,
        parting: comparison.parting(runs),
    })
}

fn take(run: &Run, step: u64, studio: &mut Studio) -> Option<Take> {
    let world = run.world();
    (run.step == step).then(|| Take {
        caption: format!("{:016x}", run.hash()),
        ..world.take(&|body| run.name(body), studio)
    })
}

#[derive(Default)]
struct Comparison {
    compared: u64,
    hashes_part: Option<u64>,
    /// This comes later if the first difference is one that bodies do not show, such as a setting.
    bodies_part: Option<(u64, Vec<BodyId>)>,
}

impl Comparison {
    /// Compares two runs that are both at this step, and says whether their hashes first part here.
    fn look(&mut self, runs: &[Run], step: u64) -> bool {
        let [a, b] = runs else { return false };
        if self.bodies_part.is_some() || a.step != step || b.step != step {
            return false;
        }
        self.compared += 1;
        if a.hash() == b.hash() {
            return false;
        }
        let (first, second) = (a.world().digests(), b.world().digests());
        let all: BTreeSet<BodyId> = first.keys().chain(second.keys()).copied().collect();
        let bodies: Vec<BodyId> =
            all.into_iter().filter(|body| first.get(body) != second.get(body)).collect();
        self.bodies_part = (!bodies.is_empty()).then_some((step, bodies));
        *self.hashes_part.get_or_insert(step) == step
    }

    fn parting(self, runs: &[Run]) -> Option<Parting> {
        let step = self.hashes_part?;
        let Some((later, bodies)) = self.bodies_part else {
            let text = format!("The hashes part at step {step}, though every body moves alike.");
            return Some(Parting { step, bodies: Vec::new(), text });
        };
        let name = |&body: &BodyId| runs[0].name(body);
        let mut names: Vec<String> = bodies.iter().take(MOST_NAMED).map(name).collect();
        names.extend(
            (bodies.len() > MOST_NAMED).then(|| format!("and {} more", bodies.len() - MOST_NAMED)),
        );
        let when =
            if later == step { String::new() } else { format!(", and bodies at step {later}") };
        let bodies = bodies.iter().map(|body| body.index()).collect();
        Some(Parting {
            step,
            bodies,
            text: format!("The runs part at step {step}{when}: {}", names.join(", ")),
        })
    }
}
