apiVersion: v1
kind: Service
metadata:
  {{- include "kubeverdict.metadata" . | nindent 2 }}
spec:
  selector: {{ include "kubeverdict.selector" . }}
  ports:
    {{- $isPlain := empty .Values.tls.secretName }}
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: {{ ternary "kubernetes.io/h2c" "https" $isPlain }} }
    - {name: http, port: 8080, targetPort: http, appProtocol: {{ ternary "http" "https" $isPlain }} }
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ quote .Release.Name }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{ toJson .Values.serviceMonitor.labels }}
spec:
  selector:
    matchLabels: {{ include "kubeverdict.selector" . }}
  endpoints:
    - port: http
      # Its label `cluster` is the cluster that was judged for, and not the one that it runs in.
      honorLabels: true
      {{- with .Values.tls.secretName }}
      scheme: https
      tlsConfig:
        serverName: {{ $.Release.Name }}.{{ $.Release.Namespace }}.svc
        ca:
          secret: {name: {{ quote . }}, key: ca.crt}
      {{- end }}
{{- end }}
