# An invalid object is no fault of the service, so nothing here looks at verdicts.
groups:
  - name: kubeverdict
    rules:
      # By a metric of ours, because the job's name depends on how Prometheus found the replicas.
      - alert: KubeverdictDown
        expr: absent(kubeverdict_build_info)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of kubeverdict answers scrapes.

      - alert: KubeverdictFailing
        expr: |
          sum(rate(kubeverdict_calls_total{method!="ValidateStream", code=~"INTERNAL|DEADLINE_EXCEEDED"}[5m]))
            / sum(rate(kubeverdict_calls_total{method!="ValidateStream"}[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 1% of calls fail or time out.

      - alert: KubeverdictShedding
        expr: sum by (limit) (rate(kubeverdict_shed_total[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The limit on {{ $labels.limit }} keeps being reached; add replicas or raise it."

      - alert: KubeverdictSlow
        expr: |
          histogram_quantile(0.99, sum by (le) (
            rate(kubeverdict_call_duration_seconds_bucket{method=~"Validate|ValidateUpdate"}[5m])
          )) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of single objects take more than 100 ms.

      - alert: KubeverdictPanicked
        expr: increase(kubeverdict_panics_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} hit a bug; its log has the place and the request id."

      - alert: KubeverdictReloadFailing
        expr: kubeverdict_reload_failing == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} still uses its earlier {{ $labels.files }}; its log says what is wrong."

      - alert: KubeverdictCertificateExpiring
        expr: kubeverdict_certificate_expiry_timestamp_seconds - time() < 7 * 24 * 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The certificate of {{ $labels.instance }} expires within a week."

      - alert: KubeverdictStateOld
        expr: kubeverdict_state_age_seconds{source="files"} > 24 * 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} last read the files of {{ $labels.cluster }} over a day ago."

      - alert: KubeverdictStateStale
        expr: kubeverdict_state_current == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot read the state of {{ $labels.cluster }}; its log says why."
