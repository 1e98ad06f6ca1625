//! A robot on a jerk-limited trajectory, and a judge of each of its ticks.

use instep_ik::{Link, RateLimits, Robot, Trajectory};
use instep_math::{Real, Rng, Vec3};

use crate::support::{doubles, real};

pub(crate) const JOINTS: usize = 3;

pub(crate) fn log_uniform(rng: &mut Rng, low: f64, high: f64) -> f64 {
    rng.range(low.ln(), high.ln()).exp()
}

pub(crate) struct Rig<R> {
    pub(crate) rng: Rng,
    pub(crate) links: [Link<R>; JOINTS],
    pub(crate) trajectory: Trajectory<R, JOINTS>,
    pub(crate) period: f64,
    pub(crate) target: [R; JOINTS],
    pub(crate) limits: [RateLimits<R>; JOINTS],
    /// What the judge holds each joint to: speed, acceleration and jerk.
    pub(crate) allowed: [[f64; 3]; JOINTS],
    /// By joint: value, speed and acceleration.
    pub(crate) states: [[f64; 3]; JOINTS],
    plans: f64,
    /// About how long a move takes, in seconds.
    time_scale: f64,
}

impl<R: Real> Rig<R> {
    /// Joints from a hobby servo's to a fast arm's, which cross their range in about a second.
    pub(crate) fn new(seed: u64) -> Self {
        Self::scaled(seed, 1.0, 1.0)
    }

    /// The same with all distances and all times multiplied.
    pub(crate) fn scaled(seed: u64, size: f64, time_scale: f64) -> Self {
        let mut rng = Rng::new(seed);
        let links = [(); JOINTS].map(|()| {
            let (middle, half) =
                (size * rng.range(-3.0, 3.0), size * log_uniform(&mut rng, 0.05, 3.0));
            let speed = half * log_uniform(&mut rng, 1.0, 20.0) / time_scale;
            Link::revolute(Vec3::Z, real(middle - half), real(middle + half))
                .with_max_speed(real(speed))
        });
        let limits = links.map(|link: Link<R>| {
            let speed = link.limits.speed.to_f64();
            let acceleration = speed * log_uniform(&mut rng, 0.5, 30.0) / time_scale;
            let jerk = acceleration * log_uniform(&mut rng, 1.0, 1000.0) / time_scale;
            let [speed, acceleration, jerk] = [speed * rng.range(0.5, 1.5), acceleration, jerk]
                .map(|limit| real(limit.clamp(2e-4, 1e6)));
            RateLimits::new(speed, acceleration, jerk)
        });
        let target = links.map(|link| rng.range(link.limits.lower, link.limits.upper));
        let period = real::<R>(log_uniform(&mut rng, 1e-3, 1e-2) * time_scale);
        let trajectory = Trajectory::new(&Robot::new(&links).unwrap(), &target, period).unwrap();
        let (allowed, states) =
            ([[0.0; 3]; JOINTS], target.map(|value| [value.to_f64(), 0.0, 0.0]));
        Self {
            rng,
            links,
            trajectory,
            period: period.to_f64(),
            target,
            limits,
            allowed,
            states,
            plans: 0.0,
            time_scale,
        }
    }

    /// Half of the targets are on an end stop.
    pub(crate) fn pick_target(&mut self) {
        self.target = self.links.map(|Link { limits, .. }| match self.rng.below(4) {
            0 => limits.lower,
            1 => limits.upper,
            _ => self.rng.range(limits.lower, limits.upper),
        });
    }

    pub(crate) fn present_limits(&self, joint: usize) -> [f64; 3] {
        let RateLimits { speed, acceleration, jerk, .. } = self.limits[joint];
        [speed.min(self.links[joint].limits.speed), acceleration, jerk].map(R::to_f64)
    }

    /// Gives the target and the limits. The judge goes on allowing any that were higher.
    pub(crate) fn retarget(&mut self) {
        let robot = Robot::new(&self.links).unwrap();
        self.trajectory.retarget(&robot, &self.target, &self.limits).unwrap();
        self.plans += 1.0;
        for joint in 0..JOINTS {
            let present = self.present_limits(joint);
            self.allowed[joint] = [0, 1, 2].map(|at| present[at].max(self.allowed[joint][at]));
        }
    }

    pub(crate) fn tick(&mut self) {
        let [mut values, mut speeds, mut accelerations] = [[R::ZERO; JOINTS]; 3];
        self.trajectory.step(&mut values, &mut speeds, &mut accelerations).unwrap();
        for (joint, Link { limits, .. }) in self.links.iter().enumerate() {
            let now @ [value, speed, acceleration] =
                [values, speeds, accelerations].map(|part| part[joint].to_f64());
            let before @ [old_value, old_speed, old_acceleration] = self.states[joint];
            let (allowed @ [top_speed, top_acceleration, jerk], period) =
                (self.allowed[joint], self.period);
            let check = |what: &str, found: f64, bound: f64, size: f64| {
                // A few dozen roundings of the largest term, which for `Fixed` is at least 1.
                let rounding = 32.0 * R::EPSILON.to_f64() * (size + f64::from(R::IS_FIXED));
                let scalar = R::NAME;
                assert!(
                    found.abs() <= bound + rounding,
                    "{scalar}, {what}: {found} over {bound} from {before:?} to {now:?} in {period} s, under {allowed:?}"
                );
            };
            assert_eq!(limits.clamp(values[joint]), values[joint]);
            // Times are rounded too, and each quantity changes at the rate of the next.
            let time = self.time_scale.max(f64::from(R::IS_FIXED));
            let (speed_size, acceleration_size) =
                (top_speed + top_acceleration * time, top_acceleration + jerk * time);
            check("speed", speed, top_speed, speed_size);
            check("acceleration", acceleration, top_acceleration, acceleration_size);
            check("jerk", acceleration - old_acceleration, jerk * period, acceleration_size);
            // Each is the integral of the next, within the trapezoid rule's error for this jerk.
            let slip = speed - old_speed - (acceleration + old_acceleration) * period / 2.0;
            check("change of speed", slip, jerk * period.powi(2) / 4.0, speed_size);
            let slip = value - old_value - (speed + old_speed) * period / 2.0;
            // Braking flat out leaves no way to mend the rounding of each plan, so an end stop
            // takes up that of all.
            let is_on_stop = [value, old_value]
                .into_iter()
                .any(|value| doubles(&[limits.lower, limits.upper]).contains(&value));
            let plans = if is_on_stop { 1.0 + self.plans } else { 1.0 };
            let size = value.abs() + plans * top_speed * time;
            check("change of value", slip, jerk * period.powi(3) / 12.0, size);
            self.states[joint] = now;
        }
    }

    pub(crate) fn ticks_left(&self) -> u32 {
        (self.trajectory.remaining().to_f64() / self.period).round() as u32
    }

    pub(crate) fn run_part_way(&mut self) {
        (0..self.rng.below(self.ticks_left() + 1)).for_each(|_| self.tick());
    }

    /// Runs for as long as the trajectory says, which must end exactly on the target.
    pub(crate) fn finish(&mut self) {
        for _ in 0..self.ticks_left() {
            assert!(!self.trajectory.is_finished());
            self.tick();
        }
        assert!(self.trajectory.is_finished());
        assert_eq!(self.states, self.target.map(|value| [value.to_f64(), 0.0, 0.0]));
    }

    /// A rig in some state of motion.
    pub(crate) fn under_way(seed: u64) -> Self {
        let mut rig = Self::new(seed);
        for _ in 0..3 {
            rig.pick_target();
            rig.retarget();
            rig.run_part_way();
        }
        rig
    }

    /// A bound on the ticks to stop: take off the acceleration, and then ramp down from top speed.
    pub(crate) fn stopping_ticks(&self) -> u32 {
        let times = self.allowed.map(|[speed, acceleration, jerk]| {
            let edge = (acceleration / jerk).min((2.0 * speed / jerk).sqrt());
            speed / acceleration + 3.0 * edge
        });
        (times.into_iter().fold(0.0, f64::max) / self.period).ceil() as u32
    }
}
