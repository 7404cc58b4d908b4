rule_files: [alerts.yaml]

tests:
  - name: a healthy service with one replica down raises nothing
    interval: 1m
    input_series:
      - {series: 'kubeverdict_build_info{job="kubernetes-pods", instance="a"}', values: 1x30}
      - {series: 'kubeverdict_build_info{job="kubernetes-pods", instance="b"}', values: 1 stale}
      - {series: 'kubeverdict_calls_total{method="Validate", code="OK"}', values: 0+1000x30}
      - {series: 'kubeverdict_calls_total{method="Validate", code="INVALID_ARGUMENT"}', values: 0+500x30}
      - {series: 'kubeverdict_calls_total{method="Validate", code="DEADLINE_EXCEEDED"}', values: 0+5x30}
      - {series: 'kubeverdict_calls_total{method="ValidateStream", code="DEADLINE_EXCEEDED"}', values: 0+500x30}
      - {series: 'kubeverdict_call_duration_seconds_bucket{method="Validate", le="0.1"}', values: 0+1000x30}
      - {series: 'kubeverdict_call_duration_seconds_bucket{method="Validate", le="+Inf"}', values: 0+1000x30}
      - {series: 'kubeverdict_shed_total{limit="calls"}', values: 0x10 50x20}
      - {series: 'kubeverdict_panics_total{instance="a"}', values: 0x30}
      - {series: 'kubeverdict_reload_failing{files="state"}', values: 0x10 1 1 0x18}
      - {series: kubeverdict_certificate_expiry_timestamp_seconds, values: 2600000x30}
      - {series: 'kubeverdict_state_age_seconds{source="files"}', values: 3600+60x30}
      - {series: 'kubeverdict_state_current{cluster="restarted"}', values: 1x10 0 0 1x18}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[30m])', eval_time: 30m, exp_samples: []}

  - name: each trouble raises its alert
    interval: 1m
    input_series:
      - {series: 'kubeverdict_build_info{job="kubernetes-pods", instance="a"}', values: 1 stale}
      - {series: 'kubeverdict_calls_total{method="Validate", code="OK"}', values: 0+1000x20}
      - {series: 'kubeverdict_calls_total{method="Validate", code="INTERNAL"}', values: 0+20x20}
      - {series: 'kubeverdict_call_duration_seconds_bucket{method="Validate", le="0.1"}', values: 0+900x20}
      - {series: 'kubeverdict_call_duration_seconds_bucket{method="Validate", le="1"}', values: 0+1000x20}
      - {series: 'kubeverdict_call_duration_seconds_bucket{method="Validate", le="+Inf"}', values: 0+1000x20}
      - {series: 'kubeverdict_shed_total{limit="bytes"}', values: 0+1x20}
      - {series: 'kubeverdict_panics_total{instance="a"}', values: 0x10 1x10}
      - {series: 'kubeverdict_reload_failing{files="state"}', values: 1x20}
      - {series: kubeverdict_certificate_expiry_timestamp_seconds, values: 500000x20}
      - {series: 'kubeverdict_state_age_seconds{source="files"}', values: 86000+60x20}
      - {series: 'kubeverdict_state_current{cluster="lost"}', values: 1x10 0x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="KubeverdictDown"}', value: 1}
          - {labels: '{alertname="KubeverdictFailing"}', value: 1}
          - {labels: '{alertname="KubeverdictShedding"}', value: 1}
          - {labels: '{alertname="KubeverdictSlow"}', value: 1}
          - {labels: '{alertname="KubeverdictPanicked"}', value: 1}
          - {labels: '{alertname="KubeverdictReloadFailing"}', value: 1}
          - {labels: '{alertname="KubeverdictCertificateExpiring"}', value: 1}
          - {labels: '{alertname="KubeverdictStateOld"}', value: 1}
          - {labels: '{alertname="KubeverdictStateStale"}', value: 1}
