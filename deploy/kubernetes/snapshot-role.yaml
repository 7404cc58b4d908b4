# What `kubeverdict snapshot` and `serve --watch` read. Bind it to their user, and add the kinds that your policies take
# as parameters or look up, or that your quotas count. A kind that is left out is named, and left open. The chart copies
# these rules.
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
    verbs: [list, watch]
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
    verbs: [list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources:
      - mutatingadmissionpolicies
      - mutatingadmissionpolicybindings
      - mutatingwebhookconfigurations
      - validatingadmissionpolicies
      - validatingadmissionpolicybindings
      - validatingwebhookconfigurations
    verbs: [list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, statefulsets]
    verbs: [list, watch]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [ingressclasses, servicecidrs]
    verbs: [list, watch]
  - apiGroups: [node.k8s.io]
    resources: [runtimeclasses]
    verbs: [list, watch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
    verbs: [list, watch]
  - apiGroups: [resource.k8s.io]
    resources: [deviceclasses]
    verbs: [list, watch]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [list, watch]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [list, watch]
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
    verbs: [list, watch]
  - apiGroups: [kyverno.io]
    resources: [clusterpolicies, policies]
    verbs: [list, watch]
  # Flux and Argo CD, where they are installed.
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases]
    verbs: [list, watch]
  - apiGroups: [kustomize.toolkit.fluxcd.io]
    resources: [kustomizations]
    verbs: [list, watch]
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [gitrepositories]
    verbs: [list, watch]
  - apiGroups: [argoproj.io]
    resources: [applications, applicationsets, appprojects]
    verbs: [list, watch]
  # Gatekeeper, where it is installed. Add the kinds that its templates read through data.inventory.
  - apiGroups: [config.gatekeeper.sh]
    resources: [configs]
    verbs: [list, watch]
  - apiGroups: [constraints.gatekeeper.sh]
    resources: ["*"]
    verbs: [list, watch]
  - apiGroups: [expansion.gatekeeper.sh]
    resources: [expansiontemplate]
    verbs: [list, watch]
  - apiGroups: [mutations.gatekeeper.sh]
    resources: [assign, assignimage, assignmetadata, modifyset]
    verbs: [list, watch]
  - apiGroups: [syncset.gatekeeper.sh]
    resources: [syncsets]
    verbs: [list, watch]
  - apiGroups: [templates.gatekeeper.sh]
    resources: [constrainttemplates]
    verbs: [list, watch]
