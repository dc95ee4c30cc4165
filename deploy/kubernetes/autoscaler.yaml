apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: octway
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: octway}
  minReplicas: 3
  maxReplicas: 12
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    # The clients of a stopping replica all land on the others at once.
    scaleDown:
      policies:
        - {type: Pods, value: 1, periodSeconds: 120}
