//! Changes in the rules of the kinds that are no workloads.

crate::release::feature::change_table! {
    /// An error of an owner reference has the owner's index, and a missing member is Required.
    IndexedOwnerErrors: On 1.37;
    /// The values of a required node affinity must be label values.
    NodeSelectorValueRules: On 1.33;
    /// A missing name of a CSI driver is only Required, and not Invalid as well.
    EmptyDriverNameIsOnlyRequired: On 1.35;
    /// The label `node-role.kubernetes.io/master` is deprecated.
    MasterLabelDeprecated: On 1.31;
    /// A change to a Node's `providerID` is Invalid, where it was Forbidden.
    ProviderChangesInvalid: On 1.37;
    /// Clearing a Node's `podCIDRs` is Invalid, where it was Forbidden.
    ClearedPodRangesInvalid: On 1.38;
    /// An Event's namespace is checked a second time, at `namespace`.
    EventNamespacePath: On 1.30, Off 1.37;
    /// A ServiceAccount's annotation on mountable Secrets is deprecated.
    MountableSecretsDeprecated: On 1.32;
    /// A certificate request's RSA key has 1024 bits or more.
    SmallRsaKeysRefused: On 1.33;

    /// Every field of addresses warns of doubtful spellings. Before, only a Service's spec did, and of others.
    AddressWarnings: On 1.33;
    /// Endpoints are deprecated.
    EndpointsDeprecated: On 1.33;
    /// An EndpointSlice's IPv6 addresses must be canonical, and one of the wrong family is reported at its list.
    CanonicalEndpointAddresses: On 1.33;
    /// An update of an EndpointSlice does not check endpoints that it leaves alone.
    KeptEndpointsUnchecked: On 1.33;
    /// A Node's repeated pod range is a Duplicate too.
    RepeatedPodRangeErrors: On 1.30, Off 1.33;
    /// An update of a Service does not check the source ranges that it keeps.
    KeptSourceRangesUnchecked: On 1.33;
    /// An update of a Service checks its name again.
    ServiceNameCheckedOnUpdate: On 1.30, Off 1.34;
    /// The fields that a headless Service ignores are warned of.
    HeadlessServiceWarnings: On 1.34;
    /// The traffic distribution `PreferClose` is deprecated.
    PreferCloseDeprecated: On 1.35;
    /// A Service's `externalIPs` are deprecated.
    ExternalIPsDeprecated: On 1.36;
    /// An update of a NetworkPolicy checks its name again.
    NetworkPolicyNameCheckedOnUpdate: On 1.30, Off 1.36;

    /// A closed gate drops a PersistentVolume's `volumeAttributesClassName`. Before, it was kept and not checked.
    VolumeAttributesClassDropped: On 1.31;
    /// A PersistentVolume's annotation of mount options is deprecated.
    MountOptionsAnnotationDeprecated: On 1.31;
    /// A quota can have the scope `VolumeAttributesClass`.
    VolumeAttributesClassScope: On 1.33;
    /// A new quota that allows more requests than limits is warned of.
    QuotaRequestsWarning: On 1.35;
    /// A changed driver of a CSINode is reported at `spec.drivers`.
    CSINodeDriversPath: On 1.33;
    /// A change to a StorageClass is Invalid, where it was Forbidden.
    StorageClassChangesInvalid: On 1.36;
    /// A missing class of a CSIStorageCapacity is Required, where it was Invalid.
    CapacityClassRequired: On 1.38;
    /// An update of a VolumeAttachment checks the names of its driver and volume again.
    AttachmentNamesCheckedOnUpdate: On 1.36;

    /// The rules of devices follow the API's own declarations. An overlong list and a request in both forms are not
    /// looked into, a repeat is reported at its item, and an update of a claim only compares the spec.
    DeclaredDeviceRules: On 1.35;
    /// What the API declares of a request or a taint is checked even where the other rules stop.
    DeclaredDeviceRulesGoOn: On 1.37;
    /// Closed gates drop a claim's tolerations and `distinctAttribute` too.
    ClaimGatesDropAll: On 1.35;
    /// A bad key of a device's attributes, capacity or counters is reported at the map.
    DeviceKeysReportedAtMap: On 1.36;
    /// Counter sets have slices of their own, and they and taints have new limits.
    SeparateCounterSlices: On 1.35;
    /// A slice's driver with a capital letter is warned of.
    DriverCaseWarning: On 1.35;
    /// A device's taint can have the effect `None`.
    InformationalDeviceTaints: On 1.35;
    /// A capacity's range with a step has no negative part, and a default outside a range is reported at `default`.
    CapacityRangeRules: On 1.37;
    /// Devices and claims are held to the rules of `rules/resource/tightened.rs`.
    TightenedDeviceRules: On 1.38;
    /// A counter that a device consumes needs a `value` or a `valueFrom`. Before, a missing value was 0.
    CounterRequirements: On 1.38;
    /// A DeviceTaintRule that selects all devices without saying `all` is warned of.
    EmptyDeviceSelectorWarning: On 1.38;

    /// An autoscaler's references need a well-formed `apiVersion`.
    AutoscalerApiVersionRules: On 1.34;
    /// An `autoscaling/v1` metric of an object needs no `targetValue` beside its average.
    AverageStandsAlone: On 1.36;
    /// A missing `maxReplicas`, runtime handler or type of priority level is Required.
    MissingValuesAreRequired: On 1.36;
    /// Each part of a priority level that its type has no use for is Forbidden, even if the type is unknown.
    PriorityLevelUnions: On 1.37;
    /// The errors of a RuntimeClass's tolerations are at `scheduling.tolerations`. Before, the last step was doubled.
    RuntimeClassTolerationsPath: On 1.35;
    /// The path of a policy binding's `matchResources` is spelled right.
    BindingResourcesPath: On 1.32;
}
