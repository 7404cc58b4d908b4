//! Changes in the rules of CustomResourceDefinitions and their objects.

crate::release::feature::change_table! {
    /// `additionalProperties: false` may stand in `allOf`, `anyOf`, `oneOf` and `not`.
    ClosedMapsInClauses: On 1.31;
    /// The errors of a status update have `status` in their paths.
    WholeStatusPaths: On 1.31;
    /// An update of the status is ratcheted.
    StatusRatcheting: On 1.33;
    /// A string's format that checks nothing gets a warning.
    UnknownFormatWarnings: On 1.34;
    /// Defaults are held against `k8s-short-name` and `k8s-long-name`.
    NameFormatsInDefaults: On 1.34;
    /// Objects are too.
    NameFormats: On 1.35;
    /// A format counts only for the type that it is meant for. Numbers and their bounds must fit their type and format.
    FormatsByType: On 1.36;
    /// `example` and `externalDocs` count as keywords where a schema may have no others.
    ExamplesAreStructural: On 1.36;
    /// A number may miss a whole one by rounding on either side, so 19.99 is a multiple of 0.01.
    RoundingBothWays: On 1.37;
    /// The `operation` of an embedded object's managed fields is Required or NotSupported, and not Invalid.
    ManagedFieldsOperationChoices: On 1.37;
    /// A value under its `minLength` is TooShort, and one under `minItems` or `minProperties` TooFew. Both were Invalid.
    LowerBoundErrorTypes: On 1.38;
}
