//! Keeps as many evenly spaced frames as fit, without knowing how many there will be.

use super::recording::{Frame, size_of};

pub(super) struct FrameSampler {
    frames: Vec<Kept>,
    first_step: u64,
    /// Every step this far from the last is kept. A power of two.
    stride: u64,
    size: usize,
}

struct Kept {
    frame: Frame,
    size: usize,
    pinned: bool,
}

impl FrameSampler {
    pub(super) fn new(first_step: u64) -> Self {
        Self { frames: Vec::new(), first_step, stride: 1, size: 0 }
    }

    pub(super) fn wants(&self, step: u64) -> bool {
        (step - self.first_step).is_multiple_of(self.stride)
    }

    /// Adds a frame, then thins until the frames take at most `room` bytes. The first and the pinned always stay.
    pub(super) fn add(&mut self, frame: Frame, pinned: bool, room: usize) {
        let (size, span) = (size_of(&frame), frame.step - self.first_step);
        self.frames.push(Kept { frame, size, pinned });
        self.size += size;
        while self.size > room && self.stride <= span {
            self.stride = self.stride.saturating_mul(2);
            let mut frames = std::mem::take(&mut self.frames);
            frames.retain(|kept| kept.pinned || self.wants(kept.frame.step));
            self.size = frames.iter().map(|kept| kept.size).sum();
            self.frames = frames;
        }
    }

    pub(super) fn stride(&self) -> u64 {
        self.stride
    }

    pub(super) fn finish(self) -> Vec<Frame> {
        self.frames.into_iter().map(|kept| kept.frame).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_the_first_the_pinned_and_an_even_spread() {
        let frame = |step| Frame { step, samples: Vec::new() };
        let (mut sampler, room) = (FrameSampler::new(100), 8 * size_of(&frame(100)));
        for step in 100..=150 {
            let pinned = [107, 150].contains(&step);
            if pinned || sampler.wants(step) {
                sampler.add(frame(step), pinned, room);
            }
        }
        let (stride, frames) = (sampler.stride(), sampler.finish());
        assert_eq!(
            frames.iter().map(|frame| frame.step).collect::<Vec<_>>(),
            [100, 107, 116, 132, 148, 150]
        );
        assert_eq!(stride, 16);
    }
}
