# The objects of a small shop, in the proportions and sizes that real charts have. Two of the twenty are invalid.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
  namespace: shop
  labels: {app.kubernetes.io/name: storefront, app.kubernetes.io/instance: shop, app.kubernetes.io/version: 4.2.1, app.kubernetes.io/managed-by: Helm}
spec:
  replicas: 3
  selector:
    matchLabels: {app.kubernetes.io/name: storefront, app.kubernetes.io/instance: shop}
  template:
    metadata:
      labels: {app.kubernetes.io/name: storefront, app.kubernetes.io/instance: shop}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9090"}
    spec:
      serviceAccountName: storefront
      securityContext: {runAsNonRoot: true, runAsUser: 10001, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: web
          image: registry.example/shop/storefront:4.2.1
          args: [--listen=:8080, --config=/etc/storefront/config.toml]
          ports: [{name: http, containerPort: 8080}, {name: metrics, containerPort: 9090}]
          env:
            - {name: LOG_LEVEL, value: info}
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: DATABASE_PASSWORD, valueFrom: {secretKeyRef: {name: database, key: password}}}
          readinessProbe: {httpGet: {path: /ready, port: http}, periodSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: http}, initialDelaySeconds: 10}
          resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 256Mi}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: config, mountPath: /etc/storefront, readOnly: true}]
      volumes: [{name: config, configMap: {name: storefront}}]
---
apiVersion: v1
kind: Service
metadata:
  name: storefront
  namespace: shop
  labels: {app.kubernetes.io/name: storefront, app.kubernetes.io/instance: shop, app.kubernetes.io/version: 4.2.1, app.kubernetes.io/managed-by: Helm}
spec:
  selector: {app.kubernetes.io/name: storefront, app.kubernetes.io/instance: shop}
  ports: [{name: http, port: 80, targetPort: http}, {name: metrics, port: 9090, targetPort: metrics}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: storefront
  namespace: shop
  labels: {app.kubernetes.io/name: storefront, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
data:
  config.toml: |
    [server]
    read_timeout = "5s"
    write_timeout = "30s"
    trusted_proxies = ["10.0.0.0/8"]

    [catalogue]
    address = "catalogue.shop.svc:7000"
    cache_entries = 20000
    cache_lifetime = "2m"

    [checkout]
    address = "checkout.shop.svc:7001"
    currencies = ["EUR", "GBP", "USD"]
    retry_attempts = 3

    [database]
    host = "database.shop.svc"
    pool_size = 16
  features.json: '{"wishlist": true, "reviews": true, "giftCards": false}'
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: storefront
  namespace: shop
  labels: {app.kubernetes.io/name: storefront, app.kubernetes.io/instance: shop, app.kubernetes.io/version: 4.2.1, app.kubernetes.io/managed-by: Helm}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shop-operator
  labels: {app.kubernetes.io/name: operator, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
rules:
  - {apiGroups: [""], resources: [pods, services, endpoints, configmaps], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
  - {apiGroups: [apps], resources: [deployments, statefulsets], verbs: [get, list, watch, update, patch]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
  - {nonResourceURLs: [/metrics], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shop-operator
  labels: {app.kubernetes.io/name: operator, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shop-operator}
subjects: [{kind: ServiceAccount, name: operator, namespace: shop}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: database
  namespace: shop
  labels: {app.kubernetes.io/name: database, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
spec:
  serviceName: database
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: database}
  template:
    metadata:
      labels: {app.kubernetes.io/name: database, app.kubernetes.io/instance: shop}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app.kubernetes.io/name: database}}}
      containers:
        - name: postgres
          image: postgres:17.2
          ports: [{name: sql, containerPort: 5432}]
          envFrom: [{secretRef: {name: database}}]
          env: [{name: PGDATA, value: /var/lib/postgresql/data/main}]
          readinessProbe: {exec: {command: [pg_isready, -U, shop]}, timeoutSeconds: 3}
          resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {cpu: "2", memory: 2Gi}}
          volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 50Gi}}}
---
apiVersion: v1
kind: Service
metadata:
  name: database
  namespace: shop
  labels: {app.kubernetes.io/name: database, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: database}
  ports: [{name: sql, port: 5432, protocol: TCP}]
---
apiVersion: v1
kind: Secret
metadata:
  name: database
  namespace: shop
  labels: {app.kubernetes.io/name: database, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
type: Opaque
data: {username: c2hvcA==, password: bm90LWEtcmVhbC1wYXNzd29yZA==, url: cG9zdGdyZXM6Ly9kYXRhYmFzZS5zaG9wLnN2Yzo1NDMyL3Nob3A=}
---
# Invalid: the port's name is too long.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: catalogue
  namespace: shop
  labels: {app.kubernetes.io/name: catalogue, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
spec:
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector:
    matchLabels: {app.kubernetes.io/name: catalogue}
  template:
    metadata:
      labels: {app.kubernetes.io/name: catalogue, app.kubernetes.io/instance: shop}
    spec:
      nodeSelector: {kubernetes.io/os: linux}
      containers:
        - name: api
          image: registry.example/shop/catalogue:2.9.0
          ports: [{name: grpc, containerPort: 7000}, {name: prometheus-export, containerPort: 9090}]
          env: [{name: INDEX_DIRECTORY, value: /cache}, {name: WORKERS, value: "8"}]
          readinessProbe: {grpc: {port: 7000}}
          resources: {requests: {cpu: 250m, memory: 512Mi}}
          volumeMounts: [{name: cache, mountPath: /cache}]
      volumes: [{name: cache, emptyDir: {sizeLimit: 1Gi}}]
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: nightly-report
  namespace: shop
  labels: {app.kubernetes.io/name: report, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
spec:
  schedule: 15 2 * * 1-5
  timeZone: Europe/Lisbon
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: report
              image: registry.example/shop/report:1.4.0
              command: [/bin/report, --since=24h, --format=csv, --destination=s3://reports/daily]
              envFrom: [{secretRef: {name: database}}]
              resources: {requests: {cpu: 200m, memory: 256Mi}, limits: {memory: 512Mi}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: log-shipper
  namespace: shop
  labels: {app.kubernetes.io/name: log-shipper, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: log-shipper}
  template:
    metadata:
      labels: {app.kubernetes.io/name: log-shipper, app.kubernetes.io/instance: shop}
    spec:
      priorityClassName: system-node-critical
      tolerations: [{operator: Exists, effect: NoSchedule}, {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}]
      containers:
        - name: shipper
          image: registry.example/tools/log-shipper:3.1.7
          env: [{name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
          resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {cpu: 500m, memory: 200Mi}}
          volumeMounts: [{name: logs, mountPath: /var/log, readOnly: true}, {name: state, mountPath: /var/lib/shipper}]
      volumes:
        - {name: logs, hostPath: {path: /var/log}}
        - {name: state, hostPath: {path: /var/lib/shipper, type: DirectoryOrCreate}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: storefront
  namespace: shop
  labels: {app.kubernetes.io/name: storefront, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
  annotations: {cert-manager.io/cluster-issuer: public, nginx.ingress.kubernetes.io/proxy-body-size: 8m}
spec:
  ingressClassName: nginx
  tls: [{hosts: [shop.example.com], secretName: storefront-tls}]
  rules:
    - host: shop.example.com
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: storefront, port: {name: http}}}}
          - {path: /images, pathType: Prefix, backend: {service: {name: media, port: {number: 8080}}}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: report
  namespace: shop
  labels: {app.kubernetes.io/name: report, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
rules:
  - {apiGroups: [""], resources: [configmaps], resourceNames: [report-state], verbs: [get, update]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: report
  namespace: shop
  labels: {app.kubernetes.io/name: report, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: report}
subjects: [{kind: ServiceAccount, name: report, namespace: shop}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: storefront
  namespace: shop
  labels: {app.kubernetes.io/name: storefront, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: storefront}
  minReplicas: 3
  maxReplicas: 20
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: smoke-test
  namespace: shop
  labels: {app.kubernetes.io/name: smoke-test, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
  annotations: {helm.sh/hook: test, helm.sh/hook-delete-policy: hook-succeeded}
spec:
  restartPolicy: Never
  containers:
    - name: probe
      image: busybox:1.37
      command: [sh, -c, "wget -q -O /dev/null http://storefront/ready && wget -q -O /dev/null http://storefront/products"]
      resources: {limits: {cpu: 100m, memory: 32Mi}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: log-shipper
  namespace: shop
  labels: {app.kubernetes.io/name: log-shipper, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
data:
  pipeline.yaml: |
    sources:
      containers:
        include: ["/var/log/containers/*.log"]
        exclude: ["/var/log/containers/log-shipper-*.log"]
        multiline: {start: "^\\S", timeout: 1s}
    transforms:
      parse: {inputs: [containers], format: json, on_error: keep}
      sample: {inputs: [parse], rate: 10, unless: "level != 'debug'"}
    sinks:
      archive:
        inputs: [sample]
        endpoint: https://logs.example.com/ingest
        batch: {max_bytes: 1048576, timeout: 5s}
        compression: zstd
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: database
  namespace: shop
  labels: {app.kubernetes.io/name: database, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: database}}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [storefront, report]}]}}]
      ports: [{protocol: TCP, port: 5432}]
---
# Invalid: of two ports, one has no name.
apiVersion: v1
kind: Service
metadata:
  name: catalogue
  namespace: shop
  labels: {app.kubernetes.io/name: catalogue, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
spec:
  selector: {app.kubernetes.io/name: catalogue}
  ports: [{name: grpc, port: 7000, appProtocol: kubernetes.io/h2c}, {port: 9090}]
