package main

import (
	"context"

	"github.com/go-json-experiment/json"
)

// This file stands for what the host has already: the types from which its
// framework makes the tools' schemas, and the answer that its interface shows.

type change struct {
	OldString  string `json:"old_string"`
	NewString  string `json:"new_string"`
	ReplaceAll bool   `json:"replace_all"`
}

type editParams struct {
	FilePath string `json:"file_path"`
	change
}

type multiEditParams struct {
	FilePath string   `json:"file_path"`
	Edits    []change `json:"edits"`
}

type writeParams struct {
	FilePath string `json:"file_path"`
	Content  string `json:"content"`
}

// A page ends by naming the offset, from 1, or the column to ask for next. So the
// schema has those two, and they mean what the page says.
type viewParams struct {
	FilePath string `json:"file_path"`
	Offset   int    `json:"offset"`
	Limit    int    `json:"limit"`
	Column   int    `json:"column"`
}

type response struct {
	// Text and IsError are for the model.
	Text    string
	IsError bool
	// OldContent and NewContent are for the diff that the user sees.
	OldContent, NewContent string
	// Fault ends the turn.
	Fault error
}

type handler func(ctx context.Context, arguments string) response

// typed makes a handler that decodes its arguments. It rejects an unknown key, since
// a misspelt "new_string" would otherwise delete the old text.
func typed[P any](run func(context.Context, P) response) handler {
	return func(ctx context.Context, arguments string) response {
		var params P
		if err := json.Unmarshal([]byte(arguments), &params, json.RejectUnknownMembers(true)); err != nil {
			return response{Text: "The arguments are not valid: " + err.Error(), IsError: true}
		}
		return run(ctx, params)
	}
}
