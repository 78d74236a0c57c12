//! Numbers as people read them.

/// `1,234,567`.
pub fn grouped(value: impl Into<u128>) -> String {
    let digits = value.into().to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Four significant digits, or every digit before the point: `1.585`, `16.9`, `12,346`.
pub fn figure(value: f64) -> String {
    if value >= 999.95 && value.is_finite() {
        return grouped(value.round() as u128);
    }
    rounded(value, 4).to_string()
}

/// To this many significant digits.
pub fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// Rounded, and with an exponent where that is easier to read: `0.25`, `2.5e-6`.
pub fn compact(value: f64, digits: usize) -> String {
    // Adding zero turns -0 into 0.
    let value = rounded(value, digits) + 0.0;
    if value == 0.0 || (1e-3..1e6).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

/// With an SI prefix: `1.25 ms`, `64 MB`.
pub fn scaled(value: f64, unit: &str) -> String {
    const PREFIXES: [(f64, &str); 8] =
        [(1e15, "P"), (1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k"), (1.0, ""), (1e-3, "m"), (1e-6, "u")];
    let plain = value == 0.0 || (unit == "s" && value >= 1.0);
    let (scale, prefix) = PREFIXES.into_iter().find(|(scale, _)| value >= *scale).unwrap_or((1e-9, "n"));
    match plain {
        true => format!("{} {unit}", figure(value)),
        false => format!("{} {prefix}{unit}", figure(value / scale)),
    }
}

/// `1 channel`, `2 channels`.
pub fn counted(count: u64, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with(['s', 'h']) => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", grouped(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_four_digits_and_take_prefixes() {
        assert_eq!([figure(1.58513), figure(16.9), figure(12345.6), figure(0.0)], ["1.585", "16.9", "12,346", "0"]);
        assert_eq!([scaled(0.00125, "s"), scaled(7200.0, "s"), scaled(64e6, "B")], ["1.25 ms", "7,200 s", "64 MB"]);
        assert_eq!([counted(1, "pass"), counted(1000, "pass"), counted(2, "PE")], ["1 pass", "1,000 passes", "2 PEs"]);
    }
}
