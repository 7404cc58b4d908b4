//! Object metadata, labels and label selectors.

mod labels;
mod object;
mod selector;
mod template;

pub use labels::{MAX_ANNOTATION_BYTES, annotations, annotations_size, labels};
pub use object::{
    besides_name, common, common_update, drop_repeated_owners, identity, keep_distinct_owners, name, split_api_version,
    standard_finalizer, standard_finalizers, warn_of_bare_finalizers,
};
pub use selector::{OPERATORS, SelectorRequirement, SelectorValues, selector, selector_with};
pub use template::{claim_template, claim_template_with};
