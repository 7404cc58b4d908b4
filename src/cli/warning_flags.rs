//! Which warnings fail a run.

use clap::Args;

use crate::field::{Warning, codes, nearest};

#[derive(Args)]
pub struct WarningFlags {
    /// Exit with 1 on warnings too
    #[arg(long, env = "KUBEVERDICT_FAIL_ON_WARNINGS")]
    pub fail_on_warnings: bool,

    /// Exit with 1 on warnings of this code; may be repeated
    #[arg(long, env = "KUBEVERDICT_DENY", value_name = "CODE", value_delimiter = ',', value_parser = warning_code)]
    pub deny: Vec<&'static str>,

    /// Never exit with 1 on warnings of this code; may be repeated
    #[arg(long, env = "KUBEVERDICT_ALLOW", value_name = "CODE", value_delimiter = ',', value_parser = warning_code)]
    pub allow: Vec<&'static str>,
}

pub fn warning_code(text: &str) -> Result<&'static str, String> {
    let known = || codes::warnings().map(|code| code.name);
    known().find(|code| *code == text).ok_or_else(|| match nearest(text, known()) {
        _ if codes::find(text).is_some() => "errors always fail a run; ignore one in .kubeverdict.yaml".to_owned(),
        Some(meant) => format!("no warning has this code; did you mean {meant:?}?"),
        None => "no warning has this code; docs/warnings.md lists them".to_owned(),
    })
}

impl WarningFlags {
    pub fn fails_on(&self, &Warning { code, stops_pod, .. }: &Warning) -> bool {
        let fails_by_default = || stops_pod || codes::warnings().any(|known| known.fails_run && known.name == code);
        !self.allow.contains(&code) && (self.fail_on_warnings || fails_by_default() || self.deny.contains(&code))
    }
}
