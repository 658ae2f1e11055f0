// Package api holds the record of what patchkit exports and imports, and the tests that
// keep the code to it. After adding to the API, run:
//
//	go test ./internal/api -update
//
// That only ever adds lines to api.txt. Taking one out breaks users.
package api
