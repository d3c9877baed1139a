//! Times the solver beside the plain solution.

fn main() {
    io_util::testing::bench::<__crate__::Solver>(&[], &[]);
}
