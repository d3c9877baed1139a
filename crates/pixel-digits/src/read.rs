//! The general reader. It takes pictures in any spelling, and it alone refuses input.

use io_util::{quote, Error, Item, Position, Reader, Result, Token};

use crate::scan::Scanner;
use crate::{digit, Number, Picture, GLYPHS, HEIGHT, MOST_DIGITS, WIDTH};

pub(crate) fn number(input: &mut Reader) -> Result<Number> {
    let count = input.line("the count")?.count()?;
    input.check_limits("the count", count, 1..=MOST_DIGITS);

    let (first, at) = next_digit(input, Item::nth("digit", 1, count))?;
    if first == b'0' {
        input.warn("zero", at, "the first digit is 0, which the statement rules out");
    }
    let mut ascii = Vec::with_capacity(count.min(MOST_DIGITS));
    ascii.push(first);

    let (lf, crlf) = (Scanner::<80>::new(b"\n"), Scanner::<88>::new(b"\r\n"));
    while ascii.len() < count {
        // The last picture is left for `next_digit`, so that there is always one after the scan.
        let (before, bytes) = (ascii.len(), input.upcoming()?);
        let most = count - before - 1;
        let length = lf.scan(bytes, most, &mut ascii) + crlf.scan(bytes, most, &mut ascii);
        input.advance(length, (ascii.len() - before) * HEIGHT);
        ascii.push(next_digit(input, Item::nth("digit", ascii.len() + 1, count))?.0);
    }
    Ok(Number { ascii })
}

/// The next picture's digit in ASCII, and where the picture starts.
fn next_digit(input: &mut Reader, item: Item) -> Result<(u8, Position)> {
    let mut picture = [[0; WIDTH]; HEIGHT];
    let mut starts = [Position::START; HEIGHT];
    for y in 0..HEIGHT {
        if y > 0 && input.is_at_end()? {
            let text = format!("the input ends after {y} of the {HEIGHT} rows of {item}");
            return Err(starts[y - 1].error(text));
        }
        let row = input.line(item)?;
        picture[y] = pixels(row.bytes).ok_or_else(|| not_a_row(row, y))?;
        starts[y] = row.at;
    }
    let digit = digit(&picture).ok_or_else(|| not_a_digit(&picture, starts, item))?;
    Ok((b'0' + digit, starts[0]))
}

fn pixels(row: &[u8]) -> Option<[u8; WIDTH]> {
    let row: [u8; WIDTH] = row.try_into().ok()?;
    // `&` rather than `all`, which would branch on every pixel.
    row.iter().fold(true, |legal, pixel| legal & matches!(pixel, b'.' | b'#')).then_some(row)
}

fn not_a_row(row: Token, y: usize) -> Error {
    let pixels = row.text().chars().filter(|&pixel| pixel == '.' || pixel == '#').count();
    let hint = if pixels >= 2 * WIDTH {
        ", with the digits one under another, not side by side"
    } else {
        ""
    };
    let (place, item, found) = (y + 1, row.item, quote(row.text()));
    row.at.error(format!(
        "row {place} of {item} is {found}; it must be {WIDTH} pixels, `.` or `#`{hint}"
    ))
}

/// Points at the first pixel that differs from the nearest digit.
fn not_a_digit(picture: &Picture, starts: [Position; HEIGHT], item: Item) -> Error {
    let differences = |glyph: &Picture| -> Vec<Position> {
        let pixels = (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (y, x)));
        let wrong = pixels.filter(|&(y, x)| picture[y][x] != glyph[y][x]);
        wrong.map(|(y, x)| starts[y].right(x)).collect()
    };
    let by_digit = GLYPHS.iter().map(differences).enumerate();
    let (nearest, wrong) = by_digit.min_by_key(|(_, wrong)| wrong.len()).expect("ten glyphs");
    let pixels = if wrong.len() == 1 { "pixel" } else { "pixels" };
    let distance = wrong.len();
    wrong[0]
        .error(format!("{item} matches no picture; it is {distance} {pixels} away from {nearest}"))
}
