# The kinds and fields that only some releases serve, as the OpenAPI documents of real servers show them. What is not
# listed is in every release from 1.30, or in every release that has its message.
#
# The tests hold the product's own tables to this list, so never fill it in from those.
kinds:
  admissionregistration.k8s.io/v1 MutatingAdmissionPolicy: {since: "1.36"}
  admissionregistration.k8s.io/v1 MutatingAdmissionPolicyBinding: {since: "1.36"}
  certificates.k8s.io/v1 ClusterTrustBundle: {since: "1.37"}
  certificates.k8s.io/v1 PodCertificateRequest: {since: "1.37"}
  flowcontrol.apiserver.k8s.io/v1beta3 FlowSchema: {until: "1.31"}
  flowcontrol.apiserver.k8s.io/v1beta3 PriorityLevelConfiguration: {until: "1.31"}
  networking.k8s.io/v1 IPAddress: {since: "1.33"}
  networking.k8s.io/v1 ServiceCIDR: {since: "1.33"}
  resource.k8s.io/v1 DeviceClass: {since: "1.34"}
  resource.k8s.io/v1 DeviceTaintRule: {since: "1.37"}
  resource.k8s.io/v1 ResourceClaim: {since: "1.34"}
  resource.k8s.io/v1 ResourceClaimTemplate: {since: "1.34"}
  resource.k8s.io/v1 ResourceSlice: {since: "1.34"}
  storage.k8s.io/v1 VolumeAttributesClass: {since: "1.34"}
  storagemigration.k8s.io/v1 StorageVersionMigration: {since: "1.37"}
fields:
  apiextensions.v1.CustomResourceDefinitionCondition.observedGeneration: {since: "1.35"}
  apiextensions.v1.CustomResourceDefinitionStatus.observedGeneration: {since: "1.35"}
  apps.v1.DeploymentSpec.scheduling: {since: "1.38"}
  apps.v1.DeploymentStatus.terminatingReplicas: {since: "1.33"}
  apps.v1.ReplicaSetStatus.terminatingReplicas: {since: "1.33"}
  autoscaling.v2.HPAScalingRules.tolerance: {since: "1.33"}
  autoscaling.v2.HorizontalPodAutoscalerCondition.observedGeneration: {since: "1.37"}
  batch.v1.JobSpec.scheduling: {since: "1.37"}
  batch.v1.PodFailurePolicyRule.name: {since: "1.38"}
  coordination.v1.LeaseSpec.preferredHolder: {since: "1.31"}
  coordination.v1.LeaseSpec.strategy: {since: "1.31"}
  core.v1.ClusterTrustBundleProjection.user: {since: "1.37"}
  core.v1.ConfigMapVolumeSource.defaultUser: {since: "1.37"}
  core.v1.Container.hostCgroupNamespace: {since: "1.38"}
  core.v1.Container.restartPolicyRules: {since: "1.34"}
  core.v1.ContainerStatus.allocatedResourcesStatus: {since: "1.31"}
  core.v1.ContainerStatus.stopSignal: {since: "1.33"}
  core.v1.ContainerStatus.user: {since: "1.31"}
  core.v1.DownwardAPIVolumeFile.user: {since: "1.37"}
  core.v1.DownwardAPIVolumeSource.defaultUser: {since: "1.37"}
  core.v1.EmptyDirVolumeSource.mode: {since: "1.37"}
  core.v1.EnvVarSource.fileKeyRef: {since: "1.34"}
  core.v1.EphemeralContainer.hostCgroupNamespace: {since: "1.38"}
  core.v1.EphemeralContainer.restartPolicyRules: {since: "1.34"}
  core.v1.GRPCAction.mode: {since: "1.37"}
  core.v1.HTTPGetAction.protocol: {since: "1.37"}
  core.v1.KeyToPath.user: {since: "1.37"}
  core.v1.Lifecycle.stopSignal: {since: "1.33"}
  core.v1.NodeAllocatableResourceClaimStatus.mapping: {since: "1.37"}
  core.v1.NodeAllocatableResourceClaimStatus.overhead: {since: "1.37"}
  core.v1.NodeAllocatableResourceClaimStatus.resources: {until: "1.36"}
  core.v1.NodeRuntimeHandlerFeatures.cgroupNamespaces: {since: "1.38"}
  core.v1.NodeRuntimeHandlerFeatures.userNamespaces: {since: "1.31"}
  core.v1.NodeSpec.podPreemptionPolicy: {since: "1.37"}
  core.v1.NodeStatus.declaredFeatures: {since: "1.35"}
  core.v1.NodeStatus.features: {since: "1.31"}
  core.v1.NodeSystemInfo.runningInUserNamespace: {since: "1.37"}
  core.v1.NodeSystemInfo.swap: {since: "1.33"}
  core.v1.PersistentVolumeClaimStatus.healthStatus: {since: "1.37"}
  core.v1.PodCertificateProjection.user: {since: "1.37"}
  core.v1.PodCertificateProjection.userAnnotations: {since: "1.35"}
  core.v1.PodCondition.observedGeneration: {since: "1.33"}
  core.v1.PodResourceClaim.resourceClaimName: {since: "1.31"}
  core.v1.PodResourceClaim.resourceClaimTemplateName: {since: "1.31"}
  core.v1.PodResourceClaim.source: {until: "1.30"}
  core.v1.PodSecurityContext.seLinuxChangePolicy: {since: "1.32"}
  core.v1.PodSecurityContext.supplementalGroupsPolicy: {since: "1.31"}
  core.v1.PodSpec.evictionResponders: {since: "1.37"}
  core.v1.PodSpec.hostnameOverride: {since: "1.34"}
  core.v1.PodSpec.podNetwork: {since: "1.38"}
  core.v1.PodSpec.resources: {since: "1.32"}
  core.v1.PodSpec.schedulingGroup: {since: "1.36"}
  core.v1.PodSpec.workloadRef: {since: "1.35", until: "1.35"}
  core.v1.PodStatus.allocatedResources: {since: "1.35"}
  core.v1.PodStatus.extendedResourceClaimStatus: {since: "1.34"}
  core.v1.PodStatus.extraNodeAllocatableResources: {since: "1.38"}
  core.v1.PodStatus.nodeAllocatableResourceClaimStatuses: {since: "1.36", until: "1.37"}
  core.v1.PodStatus.observedGeneration: {since: "1.33"}
  core.v1.PodStatus.resources: {since: "1.35"}
  core.v1.PodStatus.volumeHealth: {since: "1.37", until: "1.37"}
  core.v1.PodStatus.volumeStatuses: {since: "1.38"}
  core.v1.ProjectedVolumeSource.defaultUser: {since: "1.37"}
  core.v1.ResourceClaim.request: {since: "1.31"}
  core.v1.ResourceHealth.message: {since: "1.36"}
  core.v1.SeccompProfile.oci: {since: "1.38"}
  core.v1.SecretVolumeSource.defaultUser: {since: "1.37"}
  core.v1.SecurityContext.cgroupOptions: {since: "1.38"}
  core.v1.ServiceAccountTokenProjection.user: {since: "1.37"}
  core.v1.Volume.image: {since: "1.31"}
  core.v1.VolumeMount.bindMountOptions: {since: "1.37"}
  core.v1.VolumeMountStatus.volumeStatus: {since: "1.36"}
  core.v1.VolumeProjection.podCertificate: {since: "1.34"}
  discovery.v1.EndpointHints.forNodes: {since: "1.33"}
  resource.v1.Counter.consumptionPolicy: {since: "1.38"}
  resource.v1.Counter.valueFrom: {since: "1.38"}
  resource.v1.Device.nodeAllocatableResourceMappings: {since: "1.36", until: "1.36"}
  resource.v1.Device.nodeAllocatableResources: {since: "1.37"}
  resource.v1.DeviceAttribute.bools: {since: "1.36"}
  resource.v1.DeviceAttribute.ints: {since: "1.36"}
  resource.v1.DeviceAttribute.strings: {since: "1.36"}
  resource.v1.DeviceAttribute.versions: {since: "1.36"}
  resource.v1.DeviceClassSpec.extendedResourceRequest: {since: "1.38"}
  resource.v1.DeviceCounterConsumption.compatibilityGroups: {since: "1.37"}
  resource.v1.DeviceRequestAllocationResult.consumedCounters: {since: "1.38"}
  resource.v1.DeviceRequestAllocationResult.skipNodeOperations: {since: "1.37"}
  resource.v1.DeviceSubRequest.derivedAttributes: {since: "1.37"}
  resource.v1.DeviceTaintSelector.all: {since: "1.38"}
  resource.v1.ExactDeviceRequest.derivedAttributes: {since: "1.37"}
  resource.v1.ResourceSliceSpec.partitionTypeAttribute: {since: "1.37"}
  resource.v1.ResourceSliceSpec.skipNodeOperations: {since: "1.37"}
  storage.v1.CSIDriverSpec.nodeAllocatableUpdatePeriodSeconds: {since: "1.33"}
  storage.v1.CSIDriverSpec.preventPodSchedulingIfMissing: {since: "1.36"}
  storage.v1.CSIDriverSpec.serviceAccountTokenInSecrets: {since: "1.35"}
  storage.v1.CSINode.status: {since: "1.37"}
  storage.v1.CSINodeSpec.driverRegistrations: {since: "1.38"}
  storage.v1.VolumeError.errorCode: {since: "1.33"}
