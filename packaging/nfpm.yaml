# The Debian package. packaging/build sets the variables and fills $STAGE.
name: gridmatch
arch: ${ARCH}
version: ${VERSION}
version_schema: none
section: games
priority: optional
maintainer: The GridMatch developers <gridmatch@example.org>
license: MIT
description: |
  SameGame puzzle served over SSH
  Players need only an SSH client. The server keeps leaderboards and a log of
  every game, and runs as a sandboxed systemd service on port 23234.
depends: [systemd]
recommends: [tzdata]

scripts:
  postinstall: packaging/deb/postinst
  preremove: packaging/deb/prerm
  postremove: packaging/deb/postrm

# Modes are spelt out, or the package would take them from the checkout's umask.
contents:
  - {src: "${STAGE}/gridmatch-linux-${ARCH}", dst: /usr/bin/gridmatch, expand: true, file_info: &program {mode: 0755}}
  - {src: systemd/libexec/*, dst: /usr/libexec/gridmatch/, file_info: *program}

  - {src: systemd/gridmatch.env, dst: /etc/default/gridmatch, type: config, file_info: {mode: 0640}}
  - {src: "systemd/*.{service,socket,timer}", dst: /usr/lib/systemd/system/, file_info: &text {mode: 0644}}
  - {src: systemd/gridmatch.sysusers, dst: /usr/lib/sysusers.d/gridmatch.conf, file_info: *text}
  - {src: systemd/gridmatch.tmpfiles, dst: /usr/lib/tmpfiles.d/gridmatch.conf, file_info: *text}
  # Not under /usr/share/doc, which minimal systems leave out.
  - {src: systemd/drop-ins/*, dst: /usr/share/gridmatch/drop-ins/, file_info: *text}

  - {src: "${STAGE}/gridmatch.1.gz", dst: /usr/share/man/man1/gridmatch.1.gz, expand: true, file_info: *text}
  - {src: "${STAGE}/completion.bash", dst: /usr/share/bash-completion/completions/gridmatch, expand: true, file_info: *text}
  - {src: "${STAGE}/completion.fish", dst: /usr/share/fish/vendor_completions.d/gridmatch.fish, expand: true, file_info: *text}
  - {src: "${STAGE}/completion.zsh", dst: /usr/share/zsh/vendor-completions/_gridmatch, expand: true, file_info: *text}
  - {src: docs/deploy.md, dst: /usr/share/doc/gridmatch/deploy.md, file_info: *text}
  - {src: docs/cluster.md, dst: /usr/share/doc/gridmatch/cluster.md, file_info: *text}
  - {src: CHANGELOG.md, dst: /usr/share/doc/gridmatch/CHANGELOG.md, file_info: *text}
  - {src: packaging/haproxy.cfg, dst: /usr/share/gridmatch/haproxy.cfg, file_info: *text}
  - {src: "${STAGE}/changelog.gz", dst: /usr/share/doc/gridmatch/changelog.gz, expand: true, file_info: *text}
  - {src: "${STAGE}/third-party-licences.txt", dst: /usr/share/doc/gridmatch/third-party-licences.txt, expand: true, file_info: *text}
  - {src: LICENSE, dst: /usr/share/doc/gridmatch/copyright, file_info: *text}
