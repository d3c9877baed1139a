use std::process::ExitCode;

fn main() -> ExitCode {
    io_util::__solve__(|input, out| {
        let n = input.get::<usize>()?;
        let values = input.list::<i64>(n)?;
        out.line(values.into_iter().max().unwrap_or(0));
        Ok(())
    })
}
