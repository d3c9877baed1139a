//! Long arithmetic as on paper, except that all the carrying waits until the end.

/// A sum of texts' numbers.
#[derive(Debug, Default)]
pub(crate) struct Sum {
    /// The total of each decimal place, units first. 64 MiB of texts cannot overflow one.
    columns: Vec<u32>,
}

impl Sum {
    /// Adds the number made of the ASCII codes of the letters in `text`.
    pub(crate) fn add(&mut self, text: &str) {
        // Every byte writes its entry, and only letters move on: there is no branch to mispredict.
        let mut digits = vec![0; 3 * text.len() + 1];
        let mut length = 0;
        for byte in text.bytes().rev() {
            let code = CODES[usize::from(byte)];
            digits[length..length + 4].copy_from_slice(&code);
            length += usize::from(code[3]);
        }
        self.columns.resize(self.columns.len().max(length), 0);
        for (column, &digit) in self.columns.iter_mut().zip(&digits[..length]) {
            *column += u32::from(digit);
        }
    }

    /// The sum times `factor`, in decimal.
    pub(crate) fn times(&self, factor: u32) -> String {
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

/// For each letter, the units, tens and hundreds of its code, then how many of those it needs.
const CODES: [[u8; 4]; 256] = {
    let mut codes = [[0; 4]; 256];
    let mut code = b'a';
    while code <= b'z' {
        codes[code as usize] = [code % 10, code / 10 % 10, code / 100, 2 + code / 100];
        code += 1;
    }
    codes
};
