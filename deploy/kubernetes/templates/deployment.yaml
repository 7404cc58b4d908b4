{{- if and .Values.clusters.watch (not .Values.clusters.kubeconfigSecret) }}
{{- fail "clusters.watch needs clusters.kubeconfigSecret" }}
{{- end }}
{{- $scheme := ternary "HTTP" "HTTPS" (empty .Values.tls.secretName) }}
{{- $isScaled := gt (int .Values.maxReplicas) (int .Values.replicas) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "kubeverdict.metadata" . | nindent 2 }}
spec:
  {{- if not $isScaled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  selector:
    matchLabels: {{ include "kubeverdict.selector" . }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {{ include "kubeverdict.selector" . }}
      annotations:
        prometheus.io/scrape: {{ quote (not .Values.serviceMonitor.enabled) }}
        prometheus.io/port: "8080"
        prometheus.io/scheme: {{ lower $scheme }}
    spec:
      serviceAccountName: {{ quote .Release.Name }}
      # They would add variables named KUBEVERDICT_*.
      enableServiceLinks: false
      # Longer than the drain's delay and timeout together.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{ include "kubeverdict.selector" . }}
      containers:
        - name: kubeverdict
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          args:
            - serve
            - --threads={{ .Values.threads }}
            - --drain-delay=5s
            - --log-format=json
            - --watch=default=in-cluster
            {{- range $name, $context := .Values.clusters.watch }}
            - {{ printf "--watch=%s=%s" $name $context | quote }}
            {{- end }}
            {{- if .Values.tls.secretName }}
            - --tls-cert=/etc/kubeverdict/tls/tls.crt
            - --tls-key=/etc/kubeverdict/tls/tls.key
            {{- end }}
            {{- if .Values.webhook.denies }}
            - --webhook-denies
            {{- end }}
            {{- if .Values.decisionLog }}
            - --decision-log=-
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            # A file that is missing is passed over.
            - {name: KUBECONFIG, value: "/etc/kubeverdict/own/kubeconfig:/etc/kubeverdict/clusters/kubeconfig"}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
          readinessProbe:
            httpGet: {scheme: {{ $scheme }}, path: /readyz, port: http}
            periodSeconds: 2
          livenessProbe:
            httpGet: {scheme: {{ $scheme }}, path: /healthz, port: http}
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          # Whole volumes and no subPath, so that a renewal arrives.
          volumeMounts:
            - {name: own, mountPath: /etc/kubeverdict/own, readOnly: true}
            {{- if .Values.clusters.kubeconfigSecret }}
            - {name: clusters, mountPath: /etc/kubeverdict/clusters, readOnly: true}
            {{- end }}
            {{- if .Values.tls.secretName }}
            - {name: tls, mountPath: /etc/kubeverdict/tls, readOnly: true}
            {{- end }}
            {{- range .Values.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - {name: own, configMap: {name: {{ quote .Release.Name }} }}
        {{- with .Values.clusters.kubeconfigSecret }}
        - {name: clusters, secret: {secretName: {{ quote . }} }}
        {{- end }}
        {{- with .Values.tls.secretName }}
        - {name: tls, secret: {secretName: {{ quote . }} }}
        {{- end }}
        {{- range .Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "kubeverdict.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{ include "kubeverdict.selector" . }}
{{- if $isScaled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "kubeverdict.metadata" . | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ quote .Release.Name }} }
  minReplicas: {{ .Values.replicas }}
  maxReplicas: {{ .Values.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
{{- end }}
