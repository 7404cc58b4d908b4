//! An Indexed Job's `successPolicy`.

use crate::{
    model::batch_v1::{SuccessPolicy, SuccessPolicyRule},
    rules::prelude::*,
};

const MAX_RULES: usize = 20;
const MAX_INDEXES_BYTES: usize = 64 << 10;

pub fn validate(e: &mut Errors, at: Path, policy: &SuccessPolicy, completions: i32) {
    let at = at.field("rules");
    e.not_empty(at, &policy.rules);
    e.at_most(at, &policy.rules, MAX_RULES);
    for (at, each) in at.each(&policy.rules) {
        rule(e, at, each, completions);
    }
}

fn rule(e: &mut Errors, at: Path, rule: &SuccessPolicyRule, completions: i32) {
    if rule.succeeded_count.is_none() && rule.succeeded_indexes.is_none() {
        e.required(at, "give the rule succeededCount, succeededIndexes or both");
    }
    let mut candidates = completions;
    if let Some(indexes) = &rule.succeeded_indexes {
        let at = at.field("succeededIndexes");
        e.max_bytes(at, indexes, MAX_INDEXES_BYTES);
        let listed = count_indexes(indexes, completions).inspect_err(|why| e.invalid(at, indexes, why));
        candidates = candidates.min(listed.unwrap_or(0));
    }
    let (at, count) = (at.field("succeededCount"), rule.succeeded_count);
    if e.not_negative(at, count) && count > Some(candidates) {
        e.invalid(at, count, format_args!("use at most {candidates}, the number of indexes that can succeed"));
    }
}

/// How many indexes a list such as `0,2-4` names.
fn count_indexes(list: &str, completions: i32) -> Result<i32, &'static str> {
    const UNORDERED: &str = "list the indexes in rising order, each once";
    let index = |text: &str| match text.parse::<u32>().map(i32::try_from) {
        Ok(Ok(index)) if index < completions => Ok(index),
        Ok(_) => Err("indexes count from 0, so keep them below completions"),
        Err(_) => Err("write indexes and ranges with commas between them, as in \"0,2-4\""),
    };
    let (mut count, mut next) = (0, 0);
    for item in list.split(',').filter(|_| !list.is_empty()) {
        let range = item.split_once('-');
        let (first, last) = range.unwrap_or((item, item));
        let (first, last) = (index(first)?, index(last)?);
        if first < next || range.is_some() && first >= last {
            return Err(UNORDERED);
        }
        count += last - first + 1;
        next = last + 1;
    }
    Ok(count)
}
