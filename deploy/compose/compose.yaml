# Three replicas behind HAProxy. Run ./make-secrets first.
name: octway

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-replica: &replica
  <<: *confined
  build:
    context: ../..
    dockerfile: deploy/docker/Dockerfile
  environment:
    OCTWAY_TOKEN_FILE: /run/secrets/token
    # HAProxy takes up to a second to see that a replica is not ready.
    OCTWAY_DRAIN_DELAY_MS: "2000"
  # Past the delay and drain_ms together.
  stop_grace_period: 15s
  secrets: [token]
  volumes: ["${MAPS:-../../maps}:/maps:ro"]

services:
  replica1: *replica
  replica2: *replica
  replica3: *replica

  proxy:
    <<: *confined
    image: haproxy:lts
    # The image's own signal would wait for every game server to hang up.
    stop_signal: SIGTERM
    depends_on: [replica1, replica2, replica3]
    ports:
      # Here the token would cross the network in the clear, so it is for this host only.
      - 127.0.0.1:7411:7411
      - 7443:7443
    secrets: [certificate]
    volumes: ["../haproxy/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]

secrets:
  token:
    file: secrets/token
  certificate:
    file: secrets/proxy.pem
