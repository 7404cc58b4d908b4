//! Changes in the libraries and costs of CEL. A library is listed with the first release that can run it; a new
//! expression may use it one release later.

crate::release::feature::change_table! {
    /// The library of IP addresses and ranges.
    CelNetworkLibrary: On 1.30;
    /// The library of named formats.
    CelFormatLibrary: On 1.31;
    /// As a library: a property such as `namespace` can be read without its escape.
    CelReservedPropertyNames: On 1.31;
    /// The library of macros with two variables.
    CelTwoVariableMacros: On 1.32;
    /// The library of semantic versions.
    CelSemverLibrary: On 1.33;
    /// The library with `sort`, `distinct`, `slice` and their like.
    CelListExtension: On 1.34;
    /// The library with `includes`.
    CelIncludes: On 1.37;

    /// The clauses of a constant template are checked against its values.
    CelTemplateChecks: On 1.31;
    /// `optional_type` names a type.
    CelOptionalTypeName: On 1.31;
    /// `first`, `last` and `unwrapOpt`.
    CelOptionalItems: On 1.33;
    /// `\p{...}` takes long names and any letter case, in a schema's `pattern` too.
    UnicodeClassAliases: On 1.34;
    /// A field's name may stand in backticks.
    CelQuotedFields: On 1.37;
    /// A name after a leading dot is never a macro's variable.
    CelDotSkipsLocals: On 1.37;

    /// `indexOf` and `lastIndexOf` find nothing from a position past the end, instead of failing.
    CelSearchPastEnd: On 1.32;
    /// `containsCIDR` holds for any narrower range inside, and not only for one that starts at the same address.
    CelContainsInnerRanges: On 1.33;
    /// `lastIndexOf` finds nothing in an empty string, instead of failing.
    CelSearchOfEmptyString: On 1.34;
    /// An object with a property that is null can equal another.
    CelNullPropertiesCompare: On 1.34;
    /// A search for an empty string keeps its position within the string.
    CelSearchForEmptyString: On 1.37;
    /// `lists.range` refuses a negative length.
    CelRangeChecksLength: On 1.37;
    /// `or` and `orValue` fail on a value that is not optional, instead of giving it back.
    CelFallbackNeedsOptional: On 1.37;

    /// `==` of a library's values has a bounded estimate.
    CelLibraryEqualityCost: On 1.32;
    /// An estimate follows sizes through `dyn`, optional values and the items of computed lists.
    CelEstimateFollowsSizes: On 1.33;
    /// `maxLength` bounds the estimate for an int-or-string.
    CelIntOrStringLength: On 1.34;
    /// An estimate knows that a resource's name is short.
    CelResourceNameLength: On 1.37;
    /// `matches(text, pattern)` costs what `text.matches(pattern)` does.
    CelGlobalMatchesCost: On 1.37;
    /// An estimate knows that a part of a URL is no larger than the URL.
    CelUrlPartSizes: On 1.38;
}
