//! Widths and literals for the templates.

/// The bits that hold every value from 0 to `most`; at least one.
pub fn bits_for(most: u64) -> u32 {
    (u64::BITS - most.leading_zeros()).max(1)
}

/// The bits that hold every value from `least` to `most` in two's complement.
pub fn signed_bits_for(least: i64, most: i64) -> u32 {
    let magnitude = |value: i64| if value < 0 { !value } else { value };
    1 + i64::BITS - magnitude(least).max(magnitude(most)).leading_zeros()
}

/// A sized decimal literal, such as `10'd512`.
pub fn literal(bits: u32, value: u64) -> String {
    assert!(bits_for(value) <= bits, "{value} does not fit in {bits} bits");
    format!("{bits}'d{value}")
}

/// A sized signed literal, such as `-8'sd3`.
pub fn signed_literal(bits: u32, value: i64) -> String {
    assert!(signed_bits_for(value, value) <= bits, "{value} does not fit in {bits} signed bits");
    format!("{}{bits}'sd{}", if value < 0 { "-" } else { "" }, value.unsigned_abs())
}

/// `signal`, which is `from` bits wide, with zeros above it up to `to` bits.
pub fn zero_extend(signal: &str, from: u32, to: u32) -> String {
    if from == to { signal.to_owned() } else { format!("{{{}'d0, {signal}}}", to - from) }
}

/// The two's complement `signal`, which is `from` bits wide, extended or cut to `to` bits.
pub fn sign_resize(signal: &str, from: u32, to: u32) -> String {
    match to.checked_sub(from) {
        None => format!("{signal}{}", range(to)),
        Some(0) => signal.to_owned(),
        Some(1) => format!("{{{signal}[{}], {signal}}}", from - 1),
        Some(more) => format!("{{{{{more}{{{signal}[{}]}}}}, {signal}}}", from - 1),
    }
}

/// A declaration's range, such as `[7:0]`.
pub fn range(bits: u32) -> String {
    format!("[{}:0]", bits - 1)
}

/// `text` as `//` lines. No character of it can end the comment.
pub fn comment(text: &str) -> String {
    let line = |line: &str| format!("// {}", line.replace(char::is_control, " ")).trim_end().to_owned();
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths_grow_at_powers_of_two() {
        assert_eq!([0, 1, 2, 255, 256, u64::MAX].map(bits_for), [1, 1, 2, 8, 9, 64]);
        let ranges = [(0, 0), (-1, 0), (-128, 127), (-129, 0), (0, 128)];
        assert_eq!(ranges.map(|(least, most)| signed_bits_for(least, most)), [1, 1, 8, 9, 9]);
    }

    #[test]
    fn literals_carry_their_width_and_sign() {
        assert_eq!(literal(10, 512), "10'd512");
        assert_eq!(signed_literal(8, -3), "-8'sd3");
        assert_eq!(zero_extend("count", 3, 8), "{5'd0, count}");
        assert_eq!(zero_extend("count", 8, 8), "count");
        assert_eq!([2, 3, 4, 5].map(|to| sign_resize("a", 3, to)), ["a[1:0]", "a", "{a[2], a}", "{{2{a[2]}}, a}"]);
    }

    #[test]
    fn text_cannot_leave_its_comment() {
        assert_eq!(comment("a\n\nmodule\rb"), "// a\n//\n// module b");
    }
}
