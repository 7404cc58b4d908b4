//! Changes in the rules of Pods, their volumes and their controllers.

crate::release::feature::change_table! {
    /// A Pod is resized through its `resize` subresource.
    ResizeSubresource: On 1.32;
    /// An update of `resize` or `ephemeralcontainers` writes the Pod's `generateName` too.
    PodPartsWritePrefix: On 1.33;
    /// A resize reaches init containers.
    SidecarResize: On 1.33;
    /// A resize cannot lower or add a memory limit, unless the container restarts for it.
    MemoryLimitOnlyGrows: On 1.33, Off 1.34;
    /// A `creationTimestamp` that is not set is left out, and not written as null.
    OmitsUnsetCreationTime: On 1.34;
    /// The Deployment controller shortens a long name to make room for the hash in its ReplicaSet's.
    ReplicaSetNamesAreCut: On 1.33;

    /// A Pod counts its generations.
    PodGenerations: On 1.33;
    /// A new Pod gets an annotation for each AppArmor profile that only a field names.
    AppArmorFieldsBecomeAnnotations: On 1.30, Off 1.34;
    /// A container's `restartPolicy` is left to the gate ContainerRestartRules. Before, only a sidecar could have one.
    OwnRestartPolicies: On 1.34;
    /// An init container with `restartPolicyRules` needs a `restartPolicy`.
    InitRestartRulesNeedPolicy: On 1.35;
    /// A Pod's containers get a `resizePolicy` for their CPU and memory.
    ResizePolicyDefaults: On 1.30, Off 1.33;
    /// An init container that is no sidecar cannot ask to be restarted by a resize.
    InitContainersResizeInPlace: On 1.36;
    /// A pod in a user namespace cannot have block devices.
    NoDevicesInUserNamespace: On 1.34;
    /// `shareProcessNamespace` is reported at its own path. Before, it was under `securityContext`.
    ProcessNamespacePath: On 1.37;
    /// A pod's claim names its ResourceClaim or template under `source`.
    ClaimsHaveSource: On 1.30, Off 1.31;
    /// A pod's own resources can hold huge pages.
    PodLevelHugePages: On 1.33;
    /// A pod's own resources need not request all that its containers do, must cover their limits of huge pages, and
    /// are not for Windows.
    PodLevelResourcesRevised: On 1.34;
    /// A seccomp profile's `oci` is held against its type, also while its gate is closed.
    OciProfileRules: On 1.38;
    /// A resize can add or remove the `sizeLimit` of an `emptyDir` in memory, and not only change it.
    MemoryVolumeLimitsComeAndGo: On 1.38;
    /// A port name that two containers have is warned of.
    PortNameWarnings: On 1.33;

    /// Overlapping paths in a volume, and empty projections, are warned of.
    VolumeFileWarnings: On 1.32;
    /// The errors of a projected trust bundle are at `clusterTrustBundlePEM`.
    TrustBundlePathHasPem: On 1.30, Off 1.31;
    /// An image volume can be mounted with a `subPath`.
    ImageVolumeSubPaths: On 1.33;
    /// An image volume needs its `reference` in a template too.
    ImageReferenceInTemplates: On 1.37;

    /// A StatefulSet's `serviceName` must be a DNS label.
    StatefulSetServiceNameRule: On 1.33;
    /// A StatefulSet's `revisionHistoryLimit` can change, and a negative one is warned of.
    StatefulSetHistoryRules: On 1.33;
    /// The pod spec and the claims of a StatefulSet's templates are judged.
    StatefulSetPodSpecRules: On 1.34;
    /// Each field of a StatefulSet that cannot change is Invalid itself. Before, the whole `spec` was Forbidden.
    StatefulSetChangesByField: On 1.37;
    /// A ControllerRevision's `data` must be an object, and an update only compares it.
    RevisionDataIsObject: On 1.31;
    /// A ReplicationController's `generateName` is judged only through the name that it gives.
    ControllerPrefixUnchecked: On 1.35;
    /// An update of a ReplicationController is warned about the new template. Before, the server looked at the old.
    ControllerWarnsOfNewTemplate: On 1.38;
    /// An update of a DaemonSet or a ReplicaSet checks its name and `generateName` again.
    SetNamesCheckedOnUpdate: On 1.30, Off 1.34;
    /// The conditions of a failure policy get their default `status` in a CronJob too.
    CronJobConditionDefault: On 1.34;
    /// A Job that was suspended from the start may change as one that the controller has stopped.
    NewJobsAreAtRest: On 1.36;
    /// An update of a Job checks its name, and its generated labels and selector, again.
    JobLabelsCheckedOnUpdate: On 1.30, Off 1.37;
}
