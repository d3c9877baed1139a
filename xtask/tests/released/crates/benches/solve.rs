//! Times the solver beside the plain solution.

fn main() {
    io_util::testing::bench::<released::Solver>(&[], &[]);
}
