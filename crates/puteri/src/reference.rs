//! What the benchmarks compare the solver with.

use io_util::{Reader, Result};

use crate::{scan, strongest, Players, Winner};

/// Solves as a processor without AVX2 does.
pub fn solve_portably(input: &mut Reader) -> Result<Winner> {
    strongest(Players::new(input, scan::portable)?)
}
