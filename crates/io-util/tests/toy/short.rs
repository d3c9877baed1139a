//! A short solution that does what each word of its input says, up to `end`.

use io_util::{Bytes, Index, Reader, Result, Writable, Writer};

pub fn obey(input: &mut Reader, out: &mut Writer) -> Result<()> {
    out.line("ready");
    loop {
        match &*input.get::<String>()? {
            "double" => out.line(2 * input.get::<i32>()?),
            "pair" => {
                let count = input.get::<usize>()?;
                out.line(input.list::<(Index, char)>(count)?);
            }
            "mixed" => {
                let (row, [low, high], share) = input.get::<(Bytes, [i8; 2], f64)>()?;
                out.line((
                    row[1] as char,
                    &row[..1],
                    Vec::<u8>::new(),
                    [high, low],
                    share,
                    0.5_f32,
                ));
                out.line(Vec::<String>::new());
                write!(out, "{share:.2}|")?;
                out.line((1, 2, 3, 4, 5, "six".to_string()));
            }
            "i64" => echo::<i64>(input, out)?,
            "u64" => echo::<u64>(input, out)?,
            "i128" => echo::<i128>(input, out)?,
            "u128" => echo::<u128>(input, out)?,
            "long" => writeln!(out, "{}", "ș".repeat(input.get::<usize>()?))?,
            "forever" => loop {
                out.line(1);
            },
            _ => return Ok(()),
        }
    }
}

/// Writes a list on one line, and then a value on each line.
fn echo<T: io_util::Number + Writable>(input: &mut Reader, out: &mut Writer) -> Result<()> {
    let count = input.get::<usize>()?;
    let values = input.list::<T>(count)?;
    out.line(&values);
    for value in values {
        out.line(value);
    }
    Ok(())
}
