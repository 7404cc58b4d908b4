//! Points in time, written as RFC 3339.

use std::fmt::{self, Display};

use chrono::{DateTime, SecondsFormat, Timelike, Utc};

/// A time that is stored to the second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub DateTime<Utc>);

/// A time that is written with exactly six decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct MicroTime(pub DateTime<Utc>);

impl Time {
    pub fn parse(text: &str) -> Option<Self> {
        // RFC 3339 also allows a space, lower case and leap seconds; Kubernetes does not.
        let is_plain = text.as_bytes().get(10) == Some(&b'T') && !text.ends_with('z');
        let time = DateTime::parse_from_rfc3339(text).ok()?;
        (is_plain && time.nanosecond() < 1_000_000_000).then(|| Self(time.to_utc()))
    }
}

impl MicroTime {
    pub fn parse(text: &str) -> Option<Self> {
        let decimals = text.split_once('.')?.1.bytes().take_while(u8::is_ascii_digit).count();
        Time::parse(text).filter(|_| decimals == 6).map(|time| Self(time.0))
    }
}

impl Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.to_rfc3339_opts(SecondsFormat::Secs, true))
    }
}

impl Display for MicroTime {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.to_rfc3339_opts(SecondsFormat::Micros, true))
    }
}
