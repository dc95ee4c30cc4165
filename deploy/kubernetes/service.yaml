apiVersion: v1
kind: Service
metadata:
  name: octway
spec:
  selector: {app.kubernetes.io/name: octway}
  ports:
    - {name: tcp, port: 7411, targetPort: tcp}
    - {name: http, port: 7412, targetPort: http}
---
# Names each pod for Prometheus, also one that is not ready.
apiVersion: v1
kind: Service
metadata:
  name: octway-metrics
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: octway}
  ports:
    - {name: http, port: 7412, targetPort: http}
