//! What a game writes after `use instep::fixed::*`, and likewise in each other scalar's module.

macro_rules! for_every_module {
    ($($module:ident),*) => {$(
        mod $module {
            use instep::$module::*;

            #[test]
            fn min_max_and_clamp_are_methods() {
                let (low, high) = (real!(-1), real!(2.5));
                assert_eq!([low.max(high), low.min(high), real!(7).clamp(low, high)], [high, low, high]);
            }

            #[test]
            fn a_vector_of_constants_is_a_constant() {
                const HEIGHT: Number = real!(1.75);
                const SIZE: f64 = 3.0;
                const LITERALS: Vec3 = vec3!(0, -0.5, 1e3,);
                const MIXED: Vec3 = vec3!(-(1 + 2) / 4, HEIGHT, real!(-SIZE / 2));
                assert_eq!(LITERALS.to_f64(), [0.0, -0.5, 1000.0]);
                assert_eq!(MIXED.to_f64(), [-0.75, 1.75, -1.5]);
            }

            #[test]
            fn arithmetic_on_literals_is_real_and_rounded_once() {
                let third = Number::from_f64(1.0 / 3.0).unwrap();
                assert_eq!(vec3!(1 / 3, 1.0 / 3.0, -1 / (2 - 5)), Vec3::splat(third));
                assert_eq!(vec3!(2 -1, 1 + 2 * 3, 8 / (4 / (1 + 1))).to_f64(), [1.0, 7.0, 4.0]);
                assert_eq!(real!(core::f64::consts::PI / 2), Number::FRAC_PI_2);
            }

            #[test]
            fn a_component_is_any_expression_of_the_scalar() {
                fn second<A, B>(_: A, value: B) -> B {
                    value
                }
                let (x, pair) = (real!(2), [real!(3), real!(4)]);
                assert_eq!(vec3!(x, -1, -x).to_f64(), [2.0, -1.0, -2.0]);
                assert_eq!(vec3!(-(x + x) * x, pair[1].sqrt(), 1 / 2).to_f64(), [-8.0, 2.0, 0.5]);
                assert_eq!(vec3!(second::<u8, _>(1, x), 0, if x > pair[0] { x } else { -x },).to_f64(), [2.0, 0.0, -2.0]);

                let (mut rng, mut twin) = (Rng::new(1), Rng::new(1));
                let in_order = Vec3::new(twin.unit(), twin.unit(), twin.unit());
                assert_eq!(vec3!(rng.unit(), rng.unit(), rng.unit()), in_order);
            }

            #[test]
            fn another_macro_can_pass_its_arguments_on() {
                macro_rules! forward {
                    ($literal:literal, $expression:expr) => {
                        vec3!($literal, $expression, real!($literal))
                    };
                }
                let x = real!(2);
                assert_eq!(forward!(-1.5, -3).to_f64(), [-1.5, -3.0, -1.5]);
                assert_eq!(forward!(1, -x).to_f64(), [1.0, -2.0, 1.0]);
            }

            #[test]
            fn a_ball_is_aimed_and_bounced_with_the_names_of_glam() {
                let yaw = Real::to_radians(real!(90));
                let aim = Quat::from_euler(instep::math::EulerRot::YXZ, yaw, real!(0), real!(0));
                let velocity = 5 * (aim * vec3!(0, -3, -4).normalize());
                assert!(velocity.reflect(Vec3::Y).abs_diff_eq(vec3!(-4, 3, 0), real!(1e-5)));
            }
        }
    )*};
}

for_every_module!(fixed, float32, float64, fast_float32);

#[test]
fn a_fixed_literal_keeps_digits_that_f64_loses() {
    use instep::fixed::*;

    let ends = vec3!(2147483647.9999999998, -2_147_483_648, 1073741824.0000000002);
    assert_eq!(ends.map(Number::to_bits).to_array(), [i64::MAX, i64::MIN, (1 << 62) + 1]);
}

/// Two globs that give one name make it ambiguous, and engines' preludes have glam's `EulerRot`.
#[test]
fn a_scalars_module_leaves_the_name_euler_rot_free() {
    mod prelude {
        pub(crate) struct EulerRot(pub(crate) i32);
    }
    use instep::fixed::*;
    use prelude::*;

    assert_eq!(Number::from_int(EulerRot(2).0), real!(2));
}
