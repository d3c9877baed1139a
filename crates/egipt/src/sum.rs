//! Long arithmetic as on paper, except that all the carrying waits until the end.

/// A sum of texts' numbers.
#[derive(Debug, Default)]
pub struct Sum {
    /// For each decimal place, units first, the total of the codes that end there.
    columns: Vec<u32>,
    /// The latest text's codes by place, kept so that `add` need not allocate.
    codes: Vec<u8>,
}

impl Sum {
    /// Adds the number made of the ASCII codes of the letters in `text`.
    pub fn add(&mut self, text: &str) {
        self.codes.clear();
        self.codes.resize(3 * text.len(), 0);
        // Every byte is written, and only letters move on: there is no branch to mispredict.
        let mut place = 0;
        for byte in text.bytes().rev() {
            self.codes[place] = byte;
            place += usize::from(WIDTHS[usize::from(byte)]);
        }
        self.columns.resize(self.columns.len().max(place), 0);
        for (column, &code) in self.columns.iter_mut().zip(&self.codes[..place]) {
            *column += u32::from(code);
        }
    }

    /// The sum times `factor`, in decimal.
    pub fn times(&self, factor: u32) -> String {
        let mut digits = Vec::new();
        let mut carry = 0;
        while digits.len() < self.columns.len() || carry > 0 {
            let column = self.columns.get(digits.len()).copied().unwrap_or(0);
            carry += u64::from(column) * u64::from(factor);
            digits.push(b'0' + (carry % 10) as u8);
            carry /= 10;
        }
        let digits = digits.into_iter().rev().skip_while(|&digit| digit == b'0');
        let product: String = digits.map(char::from).collect();
        if product.is_empty() {
            "0".to_string()
        } else {
            product
        }
    }
}

/// How many digits each letter's code has. Other bytes take no place.
const WIDTHS: [u8; 256] = {
    let mut widths = [0; 256];
    let mut code = b'a';
    while code <= b'z' {
        widths[code as usize] = if code < 100 { 2 } else { 3 };
        code += 1;
    }
    widths
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fullest_column_of_64_mib_does_not_overflow() {
        let mut sum = Sum::default();
        sum.add("z");
        sum.columns[0] *= 1 << 25;
        assert_eq!(sum.times(u32::MAX), ((122 << 25) * u128::from(u32::MAX)).to_string());
    }
}
