version: "2"
linters:
  default: standard
  enable: [errorlint, lll, misspell, nilnesserr, revive, unconvert, unparam, usestdlibvars]
  settings:
    lll:
      line-length: 120
      tab-width: 1
    staticcheck:
      # avo programs read best with its instructions unqualified.
      dot-import-whitelist: [github.com/mmcloughlin/avo/build, github.com/mmcloughlin/avo/operand]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: receiver-naming
        - name: var-naming
        - name: unreachable-code
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
