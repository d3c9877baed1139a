//! Long arithmetic as on paper, except that all the carrying waits until the end.

/// A sum of texts' numbers.
#[derive(Debug, Default)]
pub struct Sum {
    /// For each decimal place, units first, the total of the codes that end there.
    columns: Vec<u32>,
}

impl Sum {
    /// Adds the number made of the ASCII codes of the letters in `text`.
    pub fn add(&mut self, text: &str) {
        // No code has more than three digits.
        self.columns.resize(self.columns.len().max(3 * text.len()), 0);
        let mut place = 0;
        for code in text.bytes().rev().filter(u8::is_ascii_lowercase) {
            self.columns[place] += u32::from(code);
            place += if code < 100 { 2 } else { 3 };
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
