/// A field that takes a number, or a name or percentage.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum IntOrString {
    Int(i32),
    String(String),
}

impl Default for IntOrString {
    fn default() -> Self {
        Self::Int(0)
    }
}

impl From<&str> for IntOrString {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

impl IntOrString {
    /// The number in `"25%"`, or `None` for anything that is not digits and a percent sign.
    pub fn percent(&self) -> Option<i64> {
        let Self::String(text) = self else { return None };
        let digits = text.strip_suffix('%')?;
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| digits.parse().unwrap_or(i64::MAX))
    }
}
