module github.com/patchkit/patchkit/examples/editors

go 1.26.0

replace github.com/patchkit/patchkit => ../..

require (
	github.com/coder/acp-go-sdk v0.20.0
	github.com/google/go-cmp v0.7.0
	github.com/patchkit/patchkit v0.0.0
	go.lsp.dev/protocol v1.0.1
	go.lsp.dev/uri v1.0.1
)

require (
	github.com/bmatcuk/doublestar/v4 v4.10.7 // indirect
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/pmezard/go-difflib v1.0.0 // indirect
	github.com/spf13/afero v1.16.1 // indirect
	go.lsp.dev/jsonrpc2 v1.0.1 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.45.0 // indirect
)
