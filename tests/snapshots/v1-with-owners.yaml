# Written by `kubeverdict snapshot`, for `kubeverdict check --state`.
apiVersion: kubeverdict/v1
kind: Snapshot
kubernetesVersion: v1.34
complete:
- AppProject.argoproj.io
- Application.argoproj.io
- ApplicationSet.argoproj.io
- ClusterRole.rbac.authorization.k8s.io
- ClusterRoleBinding.rbac.authorization.k8s.io
- ConfigMap
- CronJob.batch
- CustomResourceDefinition.apiextensions.k8s.io
- Deployment.apps
- GitRepository.source.toolkit.fluxcd.io
- HelmRelease.helm.toolkit.fluxcd.io
- Job.batch
- Kustomization.kustomize.toolkit.fluxcd.io
- LimitRange
- Namespace
- PersistentVolumeClaim
- PriorityClass.scheduling.k8s.io
- ResourceQuota
- Role.rbac.authorization.k8s.io
- RoleBinding.rbac.authorization.k8s.io
- Secret
- Service
- ServiceAccount
- StorageClass.storage.k8s.io
- ValidatingAdmissionPolicy.admissionregistration.k8s.io
- ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io
- ValidatingWebhookConfiguration.admissionregistration.k8s.io
featureGates:
  GateOfTomorrow: true
  RelaxedServiceNameValidation: true
  SidecarContainers: true
forbidden: []
served:
  admissionregistration.k8s.io/v1:
  - ValidatingAdmissionPolicy
  - ValidatingAdmissionPolicyBinding
  - ValidatingWebhookConfiguration
  apiextensions.k8s.io/v1:
  - CustomResourceDefinition
  apps/v1:
  - Deployment
  argoproj.io/v1alpha1:
  - AppProject
  - Application
  - ApplicationSet
  batch/v1:
  - CronJob
  - Job
  helm.toolkit.fluxcd.io/v2:
  - HelmRelease
  kustomize.toolkit.fluxcd.io/v1:
  - Kustomization
  metrics.example.com/v1:
  - '*'
  networking.k8s.io/v1:
  - ServiceCIDR
  rbac.authorization.k8s.io/v1:
  - ClusterRole
  - ClusterRoleBinding
  - Role
  - RoleBinding
  scheduling.k8s.io/v1:
  - PriorityClass
  source.toolkit.fluxcd.io/v1:
  - GitRepository
  storage.k8s.io/v1:
  - StorageClass
  v1:
  - ConfigMap
  - LimitRange
  - Namespace
  - PersistentVolumeClaim
  - Pod
  - ResourceQuota
  - Secret
  - Service
  - ServiceAccount
serviceCidrs:
- 10.96.0.0/12
- fd00::/112
---
apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    limits: pots
  name: most
  namespace: shop
data:
  cups: "4"
  password: null
---
apiVersion: kubeverdict/v1
kind: Names
for:
  apiVersion: v1
  kind: ConfigMap
names:
  cafe:
  - most
  shop:
  - settings
owners:
  shop:
    settings: flux:flux-system/apps
---
apiVersion: v1
kind: LimitRange
metadata:
  name: bounds
  namespace: shop
spec:
  limits:
  - defaultRequest:
      cpu: 100m
    type: Container
---
apiVersion: v1
kind: Namespace
metadata:
  name: cafe
status:
  phase: Terminating
---
apiVersion: v1
kind: Namespace
metadata:
  name: default
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    example.com/owner: "tea\Nteam\n\n"
  labels:
    "<<": "~"
    mode: "0755"
    open: "yes"
    pod-security.kubernetes.io/enforce: baseline
  name: shop
status:
  phase: Active
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: orders
  namespace: shop
spec:
  resources:
    requests:
      storage: 1Gi
  storageClassName: fast
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: share
  namespace: shop
spec:
  hard:
    count/pots.example.com: "1"
    cpu: "3"
status:
  used:
    count/pots.example.com: "1"
    cpu: "2"
---
apiVersion: kubeverdict/v1
kind: Names
for:
  apiVersion: v1
  kind: Secret
names:
  shop:
  - db-password
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    meta.helm.sh/release-name: web
    meta.helm.sh/release-namespace: shop
  labels:
    app.kubernetes.io/managed-by: Helm
  name: web
  namespace: shop
spec:
  clusterIP: 10.96.0.7
  clusterIPs:
  - 10.96.0.7
  ports:
  - nodePort: 30080
    port: 80
  type: NodePort
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: builder
  namespace: shop
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: small-pots
spec:
  matchConstraints:
    resourceRules:
    - apiGroups:
      - example.com
      apiVersions:
      - v1
      operations:
      - '*'
      resources:
      - pots
  paramKind:
    apiVersion: v1
    kind: ConfigMap
  validations:
  - expression: object.spec.cups <= int(params.data.cups)
  - expression: |
      namespaceObject.metadata.annotations['example.com/owner']
        == 'tea\u0085team\n\n'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: small-pots
spec:
  matchResources:
    namespaceSelector:
      matchLabels:
        open: "yes"
  paramRef:
    parameterNotFoundAction: Deny
    selector:
      matchLabels:
        limits: pots
  policyName: small-pots
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: audit
webhooks:
- name: audit.example.com
  rules:
  - apiGroups:
    - batch
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - jobs
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    rollingUpdate:
      maxSurge: 1
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - image: web:1
        name: web
        resources:
          requests:
            cpu: "1"
---
apiVersion: kubeverdict/v1
kind: Names
for:
  apiVersion: apps/v1
  kind: Deployment
names:
  default:
  - copy
  - free
  - tracked
owners:
  default:
    free: helm:shop/web
    tracked: argocd:tea
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: drinks
  namespace: argocd
spec:
  destinations:
  - namespace: default
    server: '*'
  sourceRepos:
  - https://git.example.com/*
  - ssh://git@git.example.com/*
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: root:argoproj.io/Application:argocd/tea
  name: tea
  namespace: argocd
spec:
  destination:
    namespace: default
    server: https://kubernetes.default.svc
  project: drinks
  sources:
  - path: tea
    repoURL: https://git.example.com/fleet.git
    targetRevision: main
  - chart: pot
    repoURL: charts.example.com
    targetRevision: 1.0.0
---
apiVersion: kubeverdict/v1
kind: Names
for:
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
names:
  argocd:
  - teas
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: backup
  namespace: shop
spec:
  jobTemplate:
    spec:
      parallelism: 2
      template:
        spec:
          containers:
          - image: a
            name: a
            resources:
              requests:
                cpu: "1"
          restartPolicy: Never
  schedule: '@daily'
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  namespace: shop
spec:
  parallelism: 2
  template:
    spec:
      containers:
      - image: a
        name: a
        resources:
          requests:
            cpu: "1"
      restartPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata:
  name: seed
  namespace: shop
spec:
  template:
    metadata:
      labels:
        job-name: seed
---
apiVersion: kubeverdict/v1
kind: Names
for:
  apiVersion: example.com/v1
  kind: Pot
names:
  shop:
  - tea
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: web
  namespace: flux-system
spec:
  releaseName: web
  storageNamespace: shop
  targetNamespace: shop
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  labels:
    kustomize.toolkit.fluxcd.io/name: apps
    kustomize.toolkit.fluxcd.io/namespace: flux-system
  name: apps
  namespace: flux-system
spec:
  path: ./apps
  prune: true
  sourceRef:
    kind: GitRepository
    name: fleet
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: brew
aggregationRule:
  clusterRoleSelectors:
  - matchLabels:
      example.com/aggregate-to-brew: "true"
rules:
- apiGroups:
  - example.com
  resources:
  - pots
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    example.com/aggregate-to-brew: "true"
  name: pots
rules:
- apiGroups:
  - example.com
  resources:
  - pots
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: brew
roleRef:
  kind: ClusterRole
  apiGroup: rbac.authorization.k8s.io
  name: brew
subjects:
- kind: Group
  name: brewers
- kind: User
  name: system:kube-scheduler
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: pots
  namespace: shop
rules:
- apiGroups:
  - example.com
  resources:
  - pots
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: pots
  namespace: shop
roleRef:
  kind: Role
  apiGroup: rbac.authorization.k8s.io
  name: pots
subjects:
- kind: ServiceAccount
  name: builder
  namespace: shop
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: urgent
value: 9
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: fleet
  namespace: flux-system
spec:
  ref:
    branch: main
  url: https://git.example.com/fleet.git
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  annotations:
    storageclass.kubernetes.io/is-default-class: "true"
  creationTimestamp: 2024-01-01T00:00:00Z
  name: fast
---
{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","metadata":{"name":"pots.example.com"},"spec":{"group":"example.com","names":{"kind":"Pot","plural":"pots"},"scope":"Namespaced","versions":[{"name":"v1","schema":{"openAPIV3Schema":{"properties":{"spec":{"properties":{"cups":{"type":"integer"},"description":{"type":"string"}},"type":"object"}},"type":"object"}},"served":true,"storage":true}]},"status":{"storedVersions":["v1"]}}
# The end of the snapshot.
