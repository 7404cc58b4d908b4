apiVersion: v1
kind: Service
metadata: {{- include "metadata" . | nindent 2 }}
spec:
  selector: {{- include "selector" . | nindent 4 }}
  ports: [{name: http, port: 80, targetPort: http}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {{- include "metadata" . | nindent 2 }}
spec:
  rules:
    - host: {{ .Release.Name }}.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ .Release.Name }}
                port: {name: http}
