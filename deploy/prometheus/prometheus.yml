# An example. Keep the list of targets or the Kubernetes name, whichever you use.
global:
  scrape_interval: 15s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: octway
    # /metrics needs a token. This file holds one, where the server's may hold several.
    authorization:
      credentials_file: /etc/prometheus/octway-token
    static_configs:
      - targets: ["127.0.0.1:7412"]
    dns_sd_configs:
      - names: [_http._tcp.octway-metrics.default.svc.cluster.local]
