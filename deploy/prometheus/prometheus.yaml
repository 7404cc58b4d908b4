global:
  scrape_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: kubeverdict
    static_configs:
      - targets: ["kubeverdict:8080"]
