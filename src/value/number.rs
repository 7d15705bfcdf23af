//! Exact decimals of 38 digits, as bytes that sort in numeric order.
//!
//! A number is an exponent byte and its digits in base 100; a negative one is complemented and terminated. The length
//! is exactly the size that AWS charges.
//!
//! ```text
//! -1.5   3e 64 33 66        0   80        1.5   c1 02 33        100   c2 02
//! ```

use super::{Kind, Value};

const DIGITS_MAX: usize = 38;
const EXPONENT_MIN: i64 = -130;
const EXPONENT_MAX: i64 = 125;
const ZERO: u8 = 0x80;
/// The exponent byte of 1 to 99.
const UNITS: i32 = 0xc1;
const NEGATIVE_END: u8 = 102;
const PAIRS_MAX: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    Malformed,
    TooPrecise,
    Overflow,
    Underflow,
}

/// An encoded number on the stack.
#[derive(Clone, Copy)]
pub struct Number {
    bytes: [u8; PAIRS_MAX + 2],
    length: usize,
}

impl Number {
    pub fn view(&self) -> Value<'_> {
        Value { kind: Kind::N, payload: &self.bytes[..self.length] }
    }

    /// From base-100 digits with no zero at either end, the first of which is worth `100^exponent`.
    fn of_pairs(negative: bool, exponent: i32, pairs: &[u8]) -> Self {
        let mut number = Self { bytes: [ZERO; PAIRS_MAX + 2], length: 1 + pairs.len() };
        if pairs.is_empty() {
            return number;
        }
        let head = (UNITS + exponent) as u8;
        number.bytes[0] = if negative { !head } else { head };
        for (byte, pair) in number.bytes[1..].iter_mut().zip(pairs) {
            *byte = if negative { 101 - pair } else { pair + 1 };
        }
        if negative {
            number.bytes[number.length] = NEGATIVE_END;
            number.length += 1;
        }
        number
    }
}

/// The sign, the exponent of the first digit and the digits, all in base 100.
fn unpack(payload: &[u8]) -> (bool, i32, impl Iterator<Item = u8> + Clone) {
    let (head, digits) = payload.split_first().unwrap_or((&ZERO, &[]));
    let negative = *head < ZERO;
    let digits = if negative { digits.split_last().map_or(digits, |(_, digits)| digits) } else { digits };
    let pairs = digits.iter().map(move |&byte| if negative { 101u8.wrapping_sub(byte) } else { byte.wrapping_sub(1) });
    (negative, i32::from(if negative { !head } else { *head }) - UNITS, pairs)
}

pub(super) fn is_well_formed(payload: &[u8]) -> bool {
    let (negative, _, pairs) = unpack(payload);
    let is_trimmed = [pairs.clone().next(), pairs.clone().last()].iter().all(|end| end.is_some_and(|pair| pair > 0));
    payload == [ZERO]
        || (is_trimmed
            && (!negative || payload.ends_with(&[NEGATIVE_END]))
            && pairs.enumerate().all(|(at, pair)| at < PAIRS_MAX && pair < 100))
}

fn check(digits: usize, exponent: i64) -> Result<(), NumberError> {
    match exponent {
        _ if digits > DIGITS_MAX => Err(NumberError::TooPrecise),
        ..EXPONENT_MIN => Err(NumberError::Underflow),
        EXPONENT_MIN..=EXPONENT_MAX => Ok(()),
        _ => Err(NumberError::Overflow),
    }
}

pub fn parse(text: &str) -> Result<Number, NumberError> {
    let (negative, text) = match text.as_bytes().first() {
        Some(sign @ (b'-' | b'+')) => (*sign == b'-', &text[1..]),
        _ => (false, text),
    };
    let run = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let (whole, rest) = text.split_at(run(text));
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), |rest| rest.split_at(run(rest)));
    let written: i64 = match rest.as_bytes().first() {
        _ if whole.is_empty() && fraction.is_empty() => return Err(NumberError::Malformed),
        None => 0,
        Some(b'e' | b'E') => rest[1..].parse().map_err(|_| NumberError::Malformed)?,
        Some(_) => return Err(NumberError::Malformed),
    };

    let digits = whole.bytes().chain(fraction.bytes()).map(|digit| digit - b'0');
    let Some(leading) = digits.clone().position(|digit| digit > 0) else {
        // Even zero is refused if it is written with an exponent out of range.
        return check(0, written).map(|()| Number::of_pairs(false, 0, &[]));
    };
    let count = whole.len() + fraction.len() - leading - digits.clone().rev().take_while(|digit| *digit == 0).count();
    let exponent = written.saturating_add(whole.len() as i64 - leading as i64 - 1);
    check(count, exponent)?;

    let mut pairs = [0; PAIRS_MAX];
    let offset = usize::from(exponent % 2 == 0);
    for (at, digit) in (offset..offset + count).zip(digits.skip(leading)) {
        pairs[at / 2] += if at % 2 == 0 { digit * 10 } else { digit };
    }
    Ok(Number::of_pairs(negative, exponent.div_euclid(2) as i32, &pairs[..(offset + count).div_ceil(2)]))
}

pub fn from_integer(integer: i64) -> Number {
    // Nineteen digits are always in range.
    parse(itoa::Buffer::new().format(integer)).unwrap_or(Number::of_pairs(false, 0, &[]))
}

/// Writes plain decimal: no exponent and no needless zero.
pub fn write(payload: &[u8], out: &mut Vec<u8>) {
    if payload.len() <= 1 {
        return out.push(b'0');
    }
    let (negative, exponent, mut pairs) = unpack(payload);
    if negative {
        out.push(b'-');
    }
    if exponent < 0 {
        out.push(b'0');
    }
    for at in 0..=exponent {
        let pair = pairs.next().unwrap_or(0);
        if at > 0 || pair >= 10 {
            out.push(b'0' + pair / 10);
        }
        out.push(b'0' + pair % 10);
    }
    if pairs.clone().next().is_some() {
        out.push(b'.');
        for pair in (exponent + 1..0).map(|_| 0).chain(pairs) {
            out.extend_from_slice(&[b'0' + pair / 10, b'0' + pair % 10]);
        }
        out.pop_if(|last| *last == b'0');
    }
}

pub fn to_string(payload: &[u8]) -> String {
    let mut text = Vec::new();
    write(payload, &mut text);
    String::from_utf8(text).unwrap_or_default()
}

/// The nearest float for up to 14 digits within 22 places of the point, and otherwise right to about 15 digits.
pub fn to_f64(payload: &[u8]) -> f64 {
    if payload.len() <= 1 {
        return 0.0;
    }
    let (negative, exponent, pairs) = unpack(payload);
    let (whole, power) =
        pairs.take(9).fold((0, exponent + 1), |(whole, power), pair| (whole * 100 + u64::from(pair), power - 1));
    let scale = 100f64.powi(power.abs());
    let size = if power < 0 { whole as f64 / scale } else { whole as f64 * scale };
    if negative { -size } else { size }
}

/// `left + right`, or `left - right`. Never rounds: a result of more than 38 digits is an error.
pub fn add(left: &[u8], right: &[u8], subtract: bool) -> Result<Number, NumberError> {
    // The larger magnitude gives the sign, so that the columns never borrow past the top.
    let [mut large, mut small] = [unpack(left), unpack(right)];
    small.0 ^= subtract;
    if large.1.cmp(&small.1).then_with(|| large.2.clone().cmp(small.2.clone())).is_lt() {
        std::mem::swap(&mut large, &mut small);
    }
    let (negative, top) = (large.0, large.1 + 1);

    let mut columns = [0i16; 130 + PAIRS_MAX];
    let mut used = 0;
    for (is_negative, exponent, pairs) in [large, small] {
        for (at, pair) in ((top - exponent) as usize..).zip(pairs) {
            columns[at] += if is_negative == negative { i16::from(pair) } else { -i16::from(pair) };
            used = used.max(at + 1);
        }
    }
    let (mut pairs, mut carry) = ([0u8; 130 + PAIRS_MAX], 0);
    for at in (0..used).rev() {
        pairs[at] = (columns[at] + carry).rem_euclid(100) as u8;
        carry = (columns[at] + carry).div_euclid(100);
    }

    let is_digit = |pair: &u8| *pair > 0;
    let (Some(first), Some(last)) = (pairs[..used].iter().position(is_digit), pairs[..used].iter().rposition(is_digit))
    else {
        return Ok(Number::of_pairs(false, 0, &[]));
    };
    let (pairs, exponent) = (&pairs[first..=last], top - first as i32);
    let (short_head, short_tail) = (pairs[0] < 10, pairs[pairs.len() - 1] % 10 == 0);
    let digits = 2 * pairs.len() - usize::from(short_head) - usize::from(short_tail);
    check(digits, i64::from(2 * exponent) + i64::from(!short_head))?;
    Ok(Number::of_pairs(negative, exponent, pairs))
}
