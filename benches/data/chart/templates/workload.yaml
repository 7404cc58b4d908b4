apiVersion: v1
kind: ServiceAccount
metadata: {{- include "metadata" . | nindent 2 }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "metadata" . | nindent 2 }}
data: {{- toYaml .Values.settings | nindent 2 }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "selector" . | nindent 8 }}
      annotations:
        checksum/settings: {{ toJson .Values.settings | sha256sum | quote }}
    spec:
      serviceAccountName: {{ .Release.Name }}
      securityContext: {runAsNonRoot: true, runAsUser: 10001, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: main
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag }}"
          envFrom:
            - configMapRef:
                name: {{ .Release.Name }}
          ports:
            - name: http
              containerPort: {{ .Values.port }}
          readinessProbe: {httpGet: {path: /ready, port: http}}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
