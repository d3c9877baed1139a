//! Times the solver beside the plain solution.

fn main() {
    io_util::testing::bench::<puteri::Solver>(
        &[("one-per-line", " ", "\n"), ("commas", " ", ", "), ("doubled-spaces", " ", "  ")],
        &[("portable", puteri::reference::solve_portably)],
    );
}
