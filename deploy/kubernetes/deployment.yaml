apiVersion: apps/v1
kind: Deployment
metadata:
  name: octway
spec:
  # No count of replicas, or each apply would undo the autoscaler's.
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/name: octway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: octway}
    spec:
      # A Service's variables begin with its name, and the server reads OCTWAY_* as its flags.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # Past drain_delay_ms and drain_ms together.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: octway}
      containers:
        - name: octway
          image: octway
          args: [serve, /maps]
          env:
            - {name: OCTWAY_TOKEN_FILE, value: /secrets/token}
            - {name: OCTWAY_LOG_FORMAT, value: json}
            # Time for every node to stop sending new connections here.
            - {name: OCTWAY_DRAIN_DELAY_MS, value: "5000"}
          ports:
            - {name: tcp, containerPort: 7411}
            - {name: http, containerPort: 7412}
          # Five minutes to load and index the maps.
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 1
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            failureThreshold: 2
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          # The number of workers follows the CPU limit.
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            # With a subPath, a changed map would never arrive.
            - {name: maps, mountPath: /maps, readOnly: true}
            - {name: token, mountPath: /secrets, readOnly: true}
      volumes:
        - name: maps
          configMap: {name: octway-maps}
        - name: token
          secret: {secretName: octway-token, defaultMode: 0440}
