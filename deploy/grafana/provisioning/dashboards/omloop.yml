apiVersion: 1

providers:
  - name: Omloop
    type: file
    options:
      path: /etc/grafana/dashboards
