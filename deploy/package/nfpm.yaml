name: inquest
arch: ${ARCH}
version: ${VERSION}
version_schema: none
section: admin
maintainer: The inquest developers
description: |
  Post-mortems for Slurm and LSF jobs
  Tells why each job failed, whose fault it was, and which node, cable or
  switch is killing jobs.
umask: 0o022
contents:
  - { src: "dist/inquest-linux-${ARCH}", dst: /usr/bin/inquest, expand: true, file_info: { mode: 0755 } }
  - { src: deploy/inquest.service, dst: /usr/lib/systemd/system/inquest.service }
  - { src: deploy/inquest.yaml, dst: /etc/inquest/inquest.yaml, type: config|noreplace }
  - { src: "dist/share/man/*", dst: /usr/share/man/man1/ }
  - { src: dist/share/bash, dst: /usr/share/bash-completion/completions/inquest }
  - { src: dist/share/fish, dst: /usr/share/fish/vendor_completions.d/inquest.fish }
  - { src: dist/share/zsh, dst: /usr/share/zsh/vendor-completions/_inquest, packager: deb }
  - { src: dist/share/zsh, dst: /usr/share/zsh/site-functions/_inquest, packager: rpm }
  - { src: deploy/fabric, dst: /usr/share/inquest/fabric }
  - { src: deploy/grafana/dashboards, dst: /usr/share/inquest/grafana/dashboards }
  - { src: deploy/grafana/provisioning, dst: /usr/share/inquest/grafana/provisioning }
  - { src: deploy/prometheus/rules.yaml, dst: /usr/share/inquest/prometheus/rules.yaml }
  - { src: README.md, dst: /usr/share/doc/inquest/README.md }
  - { src: dist/THIRD-PARTY-NOTICES, dst: /usr/share/doc/inquest/THIRD-PARTY-NOTICES }
  - { src: SECURITY.md, dst: /usr/share/doc/inquest/SECURITY.md }
  - { src: CONTRIBUTING.md, dst: /usr/share/doc/inquest/CONTRIBUTING.md }
  - { src: docs, dst: /usr/share/doc/inquest/docs }
scripts:
  postinstall: deploy/package/postinstall
  preremove: deploy/package/preremove
overrides:
  deb: { depends: [passwd] }
  rpm: { depends: [shadow-utils] }
