# What `kubeverdict snapshot` reads. Bind it to whoever takes the snapshot, and add the kinds that your policies take
# as parameters or look up, or that your quotas count. A kind that is left out is named, and left open.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeverdict-snapshot
rules:
  # The feature gates.
  - nonResourceURLs: [/metrics]
    verbs: [get]
  # Only their names are asked for, but RBAC cannot say so: this rule lets its holder read every Secret.
  # Without it, a reference to a missing Secret goes unreported.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list]
  - apiGroups: [""]
    resources:
      - configmaps
      - limitranges
      - namespaces
      - persistentvolumeclaims
      - persistentvolumes
      - resourcequotas
      - serviceaccounts
      - services
    verbs: [list]
  - apiGroups: [admissionregistration.k8s.io]
    resources:
      - mutatingadmissionpolicies
      - mutatingadmissionpolicybindings
      - mutatingwebhookconfigurations
      - validatingadmissionpolicies
      - validatingadmissionpolicybindings
      - validatingwebhookconfigurations
    verbs: [list]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, statefulsets]
    verbs: [list]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [list]
  - apiGroups: [networking.k8s.io]
    resources: [ingressclasses, servicecidrs]
    verbs: [list]
  - apiGroups: [node.k8s.io]
    resources: [runtimeclasses]
    verbs: [list]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
    verbs: [list]
  - apiGroups: [resource.k8s.io]
    resources: [deviceclasses]
    verbs: [list]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [list]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [list]
  # Kyverno, where it is installed.
  - apiGroups: [policies.kyverno.io]
    resources:
      - imagevalidatingpolicies
      - mutatingpolicies
      - namespacedimagevalidatingpolicies
      - namespacedmutatingpolicies
      - namespacedvalidatingpolicies
      - policyexceptions
      - validatingpolicies
    verbs: [list]
  - apiGroups: [kyverno.io]
    resources: [clusterpolicies, policies]
    verbs: [list]
  # Flux and Argo CD, where they are installed.
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases]
    verbs: [list]
  - apiGroups: [kustomize.toolkit.fluxcd.io]
    resources: [kustomizations]
    verbs: [list]
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [gitrepositories]
    verbs: [list]
  - apiGroups: [argoproj.io]
    resources: [applications, applicationsets, appprojects]
    verbs: [list]
  # Gatekeeper, where it is installed. Add the kinds that its templates read through data.inventory.
  - apiGroups: [config.gatekeeper.sh]
    resources: [configs]
    verbs: [list]
  - apiGroups: [constraints.gatekeeper.sh]
    resources: ["*"]
    verbs: [list]
  - apiGroups: [expansion.gatekeeper.sh]
    resources: [expansiontemplate]
    verbs: [list]
  - apiGroups: [mutations.gatekeeper.sh]
    resources: [assign, assignimage, assignmetadata, modifyset]
    verbs: [list]
  - apiGroups: [syncset.gatekeeper.sh]
    resources: [syncsets]
    verbs: [list]
  - apiGroups: [templates.gatekeeper.sh]
    resources: [constrainttemplates]
    verbs: [list]
