# inquest needs no config: every key has a default. Remove the "# " before those that you want.
# All keys are in /usr/share/doc/inquest/docs/configuration.md. After a change:
#
#     sudo -u inquest inquest check && systemctl reload inquest
#
# Users' commands read this file too, so keep secrets in the files that it names.

# backfill: 7d
# retention: 90d

## Serve the pages and the API to other hosts. On login nodes, set only "server".
# listen: 0.0.0.0:9747
# server: https://inquest.example.org:9747
# external_url: https://inquest.example.org:9747
# access:
#   admin_group: hpc-admins
#   helpdesk_group: hpc-support
#   tls:
#     cert_file: /etc/inquest/cert.pem
#     key_file: /etc/inquest/key.pem

## Where alerts go.
# alerts:
#   digest: "0 8 * * MON"
#   destinations:
#     - type: alertmanager
#       url: http://127.0.0.1:9093

## Direct evidence.
# slurm:
#   controller_log: /var/log/slurm/slurmctld.log
# node_logs:
#   files: [/var/log/nodes/*.log]
# fabric:
#   enabled: true
