//! Pixel digits, solved plainly: compare each picture with the ten from the statement.

/// Takes the whole input, and gives the number as text, since 5120 digits fit no integer.
pub fn solve(input: &str) -> String {
    let known = pictures();
    // The first line is the count. Every eight lines after it are a picture.
    let rows: Vec<&str> = input.trim().lines().skip(1).map(str::trim).collect();
    let mut number = String::new();
    for picture in rows.chunks(8) {
        let digit = known.iter().position(|rows| rows == picture).expect("one of the ten");
        number.push(char::from(b'0' + digit as u8));
    }
    number
}

/// The rows of each digit from 0 to 9, cut out of the sheet.
pub fn pictures() -> Vec<Vec<&'static str>> {
    let mut pictures = Vec::new();
    for band in SHEET.chunks(8) {
        // A picture is 9 pixels wide, and a space follows it.
        for left in (0..50).step_by(10) {
            pictures.push(band.iter().map(|line| &line[left..left + 9]).collect());
        }
    }
    pictures
}

/// The digits 0 to 4, then 5 to 9.
const SHEET: [&str; 16] = [
    "..#####.. ....##... .#######. .#######. ##.......",
    ".##...##. ..####... ##.....## ##.....## ##....##.",
    "##.....## ....##... .......## .......## ##....##.",
    "##.....## ....##... .#######. .#######. ##....##.",
    "##.....## ....##... ##....... .......## #########",
    ".##...##. ....##... ##....... ##.....## ......##.",
    "..#####.. ..######. ######### .#######. ......##.",
    "......... ......... ......... ......... .........",
    ".######## .#######. .######## .#######. .#######.",
    ".##...... ##.....## .##....## ##.....## ##.....##",
    ".##...... ##....... .....##.. ##.....## ##.....##",
    ".#######. ########. ....##... .#######. .########",
    ".......## ##.....## ...##.... ##.....## .......##",
    ".##....## ##.....## ...##.... ##.....## ##.....##",
    "..######. .#######. ...##.... .#######. .#######.",
    "......... ......... ......... ......... .........",
];
