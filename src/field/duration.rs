//! Lengths of time as Go writes them.

/// The nanoseconds in text such as `1h30m` or `-1.5s`, unless it is malformed or they do not fit.
pub fn duration(text: &str) -> Option<i64> {
    let is_numeric = |next: char| next.is_ascii_digit() || next == '.';
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total = 0_i128;
    loop {
        let (number, after) = rest.split_at(rest.find(|next| !is_numeric(next))?);
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        total = total.checked_add(nanoseconds(number, unit)?)?;
        if after.is_empty() {
            return i64::try_from(if text.starts_with('-') { -total } else { total }).ok();
        }
        rest = after;
    }
}

fn nanoseconds(number: &str, unit: &str) -> Option<i128> {
    let scale: i128 = match unit {
        "ns" => 1,
        "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
        "ms" => 1_000_000,
        "s" => 1_000_000_000,
        "m" => 60_000_000_000,
        "h" => 3_600_000_000_000,
        _ => return None,
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if whole.is_empty() && fraction.is_empty() || fraction.contains('.') {
        return None;
    }
    let whole: u64 = if whole.is_empty() { 0 } else { whole.parse().ok()? };
    let part = fraction.bytes().rev().fold(0, |below, digit| (i128::from(digit - b'0') * scale + below) / 10);
    Some(i128::from(whole) * scale + part)
}
