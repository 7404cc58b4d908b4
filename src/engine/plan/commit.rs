//! The last phase: the objects of one cluster take its quota, addresses and node ports, in order.

use std::{borrow::Cow, cell::RefCell};

use super::{
    allowance::Allowance,
    attempts,
    step::{Action, Step},
};
use crate::{
    admission::Ledger,
    engine::{
        error::RequestError,
        pipeline::{Assessment, Pipeline},
        services,
        verdict::{Operation, Outcome, Verdict},
    },
    field::FieldPath,
    rules::allocation::ServiceAllocations,
};

/// What the parallel phase leaves of a step.
pub enum Turn<'a> {
    Done(Verdict),
    /// It waits for the ledger alone.
    Charged(Cow<'a, Step<'a>>, Box<Assessment>),
    /// Its rules need its addresses, so all of its pipeline waits.
    Service(Cow<'a, Step<'a>>),
}

/// Takes steps through one pipeline.
pub struct Turns<'a> {
    pub pipeline: &'a Pipeline<'a>,
    pub allowance: &'a Allowance,
    pub admits: bool,
    pub is_retried: bool,
}

impl Turns<'_> {
    /// All that needs no other step's verdict.
    pub fn begin<'s>(&self, step: Cow<'s, Step<'s>>) -> Result<Turn<'s>, RequestError> {
        self.allowance.check_deadline()?;
        if !step.is_judged() {
            return Ok(Turn::Done(self.skipped(&step)));
        }
        if services::is_service(&self.pipeline.discovery, &step.document) {
            if let Cow::Owned(step) = &step {
                self.allowance.hold_document(&step.document)?;
            }
            return Ok(Turn::Service(step));
        }
        let assessment = attempts::assess(self.pipeline, &step, self.admits, None)?;
        match assessment.needs_ledger() {
            true => Ok(Turn::Charged(step, Box::new(assessment))),
            false => self.finish(&step, assessment, &mut Ledger::default()).map(Turn::Done),
        }
    }

    /// Ends the turns of one cluster.
    pub fn commit(&self, turns: Vec<Turn>) -> Result<Vec<Verdict>, RequestError> {
        let (pool, mut ledger) = (RefCell::new(self.announce_services(&turns)?), Ledger::default());
        let mut turns: Vec<_> = turns.into_iter().enumerate().collect();
        if self.is_retried {
            turns
                .sort_by_key(|(_, turn)| !matches!(turn, Turn::Charged(_, assessment) if assessment.only_gives_back()));
        }
        let (mut verdicts, mut refused) = (Vec::with_capacity(turns.len()), Vec::new());
        for (index, turn) in turns {
            let verdict = match turn {
                Turn::Done(verdict) => verdict,
                Turn::Charged(step, assessment) => self.finish(&step, *assessment, &mut ledger)?,
                Turn::Service(step) => match self.serve(&step, index, &pool, &mut ledger)? {
                    verdict if verdict.outcome == Outcome::Invalid && self.is_retried => {
                        refused.push((index, step));
                        continue;
                    }
                    verdict => verdict,
                },
            };
            verdicts.push((index, verdict));
        }
        for (index, step) in refused {
            verdicts.push((index, self.serve(&step, index, &pool, &mut ledger)?));
        }
        verdicts.sort_by_key(|(index, _)| *index);
        Ok(verdicts.into_iter().map(|(_, verdict)| verdict).collect())
    }

    fn serve(
        &self,
        step: &Step,
        index: usize,
        pool: &RefCell<ServiceAllocations>,
        ledger: &mut Ledger,
    ) -> Result<Verdict, RequestError> {
        self.allowance.check_deadline()?;
        pool.borrow_mut().begin_turn(services::holder(&self.pipeline.discovery, &step.document, index));
        let verdict = self.finish(step, attempts::assess(self.pipeline, step, self.admits, Some(pool))?, ledger)?;
        if verdict.outcome == Outcome::Valid {
            pool.borrow_mut().commit()
        } else {
            pool.borrow_mut().roll_back()
        }
        Ok(verdict)
    }

    /// A pool that knows what each Service holds, and what it will request.
    fn announce_services(&self, turns: &[Turn]) -> Result<ServiceAllocations, RequestError> {
        let (discovery, mut pool) = (&self.pipeline.discovery, None);
        for (index, turn) in turns.iter().enumerate() {
            let Turn::Service(step) = turn else { continue };
            self.allowance.check_deadline()?;
            let pool = pool.get_or_insert_with(|| services::opening_pool(self.pipeline));
            if !matches!(step.action, Action::Delete) {
                pool.begin_turn(services::holder(discovery, &step.document, index));
                let old = step.old().map(|old| services::spec(discovery, old));
                services::spec(discovery, &step.document).announce(old.as_ref(), pool);
            }
        }
        Ok(pool.unwrap_or_default())
    }

    fn finish(&self, step: &Step, mut assessment: Assessment, ledger: &mut Ledger) -> Result<Verdict, RequestError> {
        step.errors.iter().for_each(|error| assessment.findings.errors.push(error.clone()));
        step.warnings.iter().for_each(|warning| assessment.findings.warnings.push(warning.clone()));
        assessment.commit(ledger);
        let verdict = Verdict { source: step.source.to_owned(), ..assessment.into_verdict(&step.document)? };
        self.allowance.hold_verdict(&verdict)?;
        Ok(verdict)
    }

    fn skipped(&self, Step { document, source, errors, warnings, .. }: &Step) -> Verdict {
        let object = self.pipeline.discovery.reference(document).unwrap_or_default();
        let mut verdict = Verdict {
            source: (*source).to_owned(),
            position: document.position(&FieldPath::default()),
            warnings: warnings.clone(),
            ..Verdict::new(Outcome::Skipped, Operation::Create, object)
        };
        errors.iter().for_each(|error| verdict.refuse(error.clone()));
        for finding in crate::field::FindingMut::all(&mut verdict.errors, &mut verdict.warnings) {
            *finding.position = document.position(finding.path);
        }
        verdict.warnings.extend(document.dropped_text());
        verdict
    }
}
