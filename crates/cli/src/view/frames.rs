//! Plays one run, or two side by side.

use indicatif::ProgressBar;

use super::builder::{PageBuilder, Summary};
use super::comparison::Comparison;
use super::recording::{Frame, Recording, Sample, shortened};
use super::source::Run;
use super::world;

pub(super) fn record(runs: &mut [Run], megabytes: u32, bar: &ProgressBar) -> Recording {
    let start = runs.iter().map(|run| run.step).min().unwrap_or(0);
    let first = runs[0].world();
    let (rate, up) = (first.settings().rate, world::up(first).to_array());
    let mut builder = PageBuilder::new(megabytes, runs.len(), start, world::centre(first));
    let mut comparison = Comparison::default();
    let mut step = start;
    loop {
        let parts_here = comparison.look(runs, step);
        let is_last = runs.iter().all(|run| run.step <= step && run.steps_left == 0);
        if parts_here || is_last || builder.wants(step) {
            let samples = runs.iter().map(|run| sample(run, step, &mut builder)).collect();
            builder.keep(Frame { step, samples }, parts_here || is_last);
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

    runs.iter().flat_map(Run::notes).for_each(|note| builder.note(note));
    let parting = comparison.parting(runs);
    if let ([_, _], None) = (&runs, &parting) {
        builder.note(format!(
            "The runs agree at every step that both have: {} in all.",
            comparison.compared
        ));
    }
    let title = runs.iter().map(|run| run.title.as_str()).collect::<Vec<_>>().join(" and ");
    let lines = runs.iter().zip(["Solid: ", "Ghost: "]).map(|(run, style)| {
        let which = if runs.len() > 1 {
            format!("{style}{} · ", shortened(&run.title))
        } else {
            String::new()
        };
        which + &world::summary(run.world())
    });
    builder.finish(Summary { title, runs: lines.collect(), rate, up, parting })
}

fn sample(run: &Run, step: u64, builder: &mut PageBuilder) -> Option<Sample> {
    (run.step == step).then(|| Sample {
        caption: format!("{:016x}", run.hash()),
        ..world::sample(run.world(), &|body| run.name(body), builder)
    })
}
