module github.com/patchkit/patchkit/internal/bench

go 1.26.0

replace github.com/patchkit/patchkit => ../..

require (
	github.com/aymanbagabas/go-udiff v0.4.2
	github.com/bluekeyes/go-gitdiff v0.9.0
	github.com/rogpeppe/go-internal v1.16.0
	github.com/patchkit/patchkit v0.0.0
)

require (
	github.com/spf13/afero v1.16.1
	golang.org/x/text v0.45.0
)

require (
	github.com/bmatcuk/doublestar/v4 v4.10.7 // indirect
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/pmezard/go-difflib v1.0.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
)
