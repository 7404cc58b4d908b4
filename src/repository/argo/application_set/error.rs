//! Why an ApplicationSet gives no Applications, and the limits on the work done for one.

/// How many sets of parameters one generator may give, and how many Applications one ApplicationSet.
const MOST_APPLICATIONS: usize = 10_000;
/// How many bytes may be read and produced for one ApplicationSet, intermediate results included.
const MOST_WORK: usize = 256 << 20;
/// What one step of a template, or one value in a list or map, counts as.
pub const STEP_BYTES: usize = 32;
/// How deep templates and their values may be nested.
pub const DEEPEST: usize = 64;

#[derive(Debug, PartialEq)]
pub enum SetError {
    /// The controller would fail.
    Refused(String),
    /// What the controller would do cannot be told here. Gives the cause and the mend.
    Unsupported(String),
}

impl SetError {
    /// The same error, with where it arose in front.
    pub(super) fn at(self, place: &str) -> Self {
        match self {
            Self::Refused(why) => Self::Refused(format!("{place}: {why}")),
            Self::Unsupported(why) => Self::Unsupported(format!("{place}: {why}")),
        }
    }
}

pub fn refused<T>(why: impl Into<String>) -> Result<T, SetError> {
    Err(SetError::Refused(why.into()))
}

pub fn unsupported<T>(cause: &str) -> Result<T, SetError> {
    Err(SetError::Unsupported(format!("{cause}; check the output of `argocd appset generate -o yaml` instead")))
}

pub fn check_count(count: usize) -> Result<(), SetError> {
    match count > MOST_APPLICATIONS {
        true => unsupported(&format!("more than {MOST_APPLICATIONS} Applications are generated")),
        false => Ok(()),
    }
}

pub fn check_depth(depth: usize) -> Result<(), SetError> {
    if depth > DEEPEST { unsupported(&format!("more than {DEEPEST} levels are nested")) } else { Ok(()) }
}

/// The bytes that are left of [`MOST_WORK`].
pub struct WorkLeft(usize);

impl Default for WorkLeft {
    fn default() -> Self {
        Self(MOST_WORK)
    }
}

impl WorkLeft {
    pub fn charge(&mut self, bytes: usize) -> Result<(), SetError> {
        match self.0.checked_sub(bytes) {
            Some(left) => self.0 = left,
            None => return unsupported(&format!("the templates process more than {} MiB", MOST_WORK >> 20)),
        }
        Ok(())
    }
}
