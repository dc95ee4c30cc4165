apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: octway
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: octway}
