# baibao alone, which is all that QQ's official bot API needs. docs/deploying.md has the steps.
name: baibao

services:
  baibao:
    build: ..
    restart: unless-stopped
    # Turns get seven seconds to finish, and then services are closed.
    stop_grace_period: 30s
    # Values for the ${NAME} references in config.yaml. One that holds a $ needs single quotes.
    env_file:
      - path: baibao.env
        required: false
    ports:
      - "127.0.0.1:7280:7280"
    # For a Milky or OneBot implementation that runs on the machine itself.
    extra_hosts:
      - host.docker.internal:host-gateway
    volumes:
      - home:/baibao
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    # The default driver never rotates its log.
    logging:
      driver: local

volumes:
  home:
