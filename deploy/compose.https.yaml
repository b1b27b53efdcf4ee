# Laid over compose.yaml, this serves DUAN_DOMAIN on ports 80 and 443. docs/https.md has the steps.
services:
  duan:
    environment:
      DUAN_DOMAIN: ${DUAN_DOMAIN:?put DUAN_DOMAIN=s.example.com in the file .env}
      # Empty, in place of the image's port 3000.
      DUAN_LISTEN: ""
    ports: !override
      - 80:80
      - 443:443
    # Within the container only. duan runs there without root and without any capability.
    sysctls:
      net.ipv4.ip_unprivileged_port_start: 80
