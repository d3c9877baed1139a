// Reads orders until its input ends. Each says what to read next, and that is written back.

pub fn main() -> std::process::ExitCode {
    io_util::with_stack(64, || io_util::solve(obey))
}

fn obey(input: &mut io_util::Reader, out: &mut io_util::Writer) -> io_util::Result<()> {
    while !input.is_at_end()? {
        match input.get::<char>()? {
            'i' => out.line(input.get::<(i64, u8, [i128; 2], u64)>()?),
            'f' => writeln!(out, "{:?}", input.get::<(f64, f32)>()?)?,
            'n' => {
                let count = input.get::<usize>()?;
                out.line(input.list::<(io_util::Index, i32)>(count)?);
            }
            'b' => out.text(input.get::<io_util::Bytes>()?),
            's' => out.line(("", input.get::<String>()?, (), 'x', 0.5)),
            'w' => out.line(String::from_utf8_lossy(input.word("a word")?.bytes)),
            'l' => out.line(input.line("a line")?.text()),
            'r' => out.text(input.raw_line("a raw line")?.bytes),
            'd' => out.line(depth(input.get::<u32>()?)),
            _ => out.line(()),
        }
    }
    Ok(())
}

fn depth(levels: u32) -> u32 {
    let frame = [1; 64];
    if levels == 0 {
        return 0;
    }
    depth(std::hint::black_box(levels - 1)) + std::hint::black_box(&frame)[0]
}
