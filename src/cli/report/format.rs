//! The choice of a report's form.

use std::io::{self, Write};

use clap::ValueEnum;

use super::{github, json, junit, markdown, sarif, summary::Report, text};

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// For people: each finding with its source line
    Text,
    /// The JSON form of ValidateBundleResponse
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML, with a test case per object
    Junit,
    /// Annotations for GitHub Actions, and the job's summary
    Github,
    /// A comment for the pull request
    Markdown,
}

impl Format {
    pub fn write(self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Text => text::write(report, out),
            Self::Json => json::write(report, out),
            Self::Sarif => sarif::write(report, out),
            Self::Junit => junit::write(report, out),
            Self::Github => github::write(report, out),
            Self::Markdown => markdown::write(report, out),
        }
    }
}
