# Packs the command line. Run it with make dist, which first builds the page and the Java agent that the binary embeds.
version: 2
project_name: topolens
# GoReleaser empties its folder, and dist/ holds the page already.
dist: dist/goreleaser

builds:
  - main: ./cmd/topolens
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.stamped={{ .Env.VERSION }}"]
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    hooks:
      # Each platform links other modules.
      post: node web/build/binary-notices.js {{ .Os }} {{ .Arch }} dist/goreleaser/{{ .Os }}-{{ .Arch }}/NOTICES.txt

archives:
  - name_template: topolens-{{ .Os }}-{{ .Arch }}
    formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    builds_info: &root { owner: root, group: root }
    files:
      - { src: "dist/goreleaser/{{ .Os }}-{{ .Arch }}/NOTICES.txt", strip_parent: true, info: *root }
      - { src: bin/completions/*, dst: completions, info: *root }
      - { src: packaging/install.sh, strip_parent: true, info: *root }

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist/topolens-site.zip
    - glob: dist/topolens.html

# The release workflow publishes, so that a release is the same make dist that runs anywhere.
release:
  disable: true
