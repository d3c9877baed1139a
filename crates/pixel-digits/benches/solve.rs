//! Times the solver beside the plain solution.

fn main() {
    io_util::testing::bench::<pixel_digits::Solver>(&[("indented", "\n", "\n    ")], &[]);
}
