package bench

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/patch/tool"
)

var trialDir = flag.String("trial", "", "the folder for the second try's questions.txt and answers.jsonl")

const trialSize = 120

// A refusedCall is a damaged call that a session has just refused.
type refusedCall struct {
	*damagedCall
	damage  string
	files   afero.Fs
	tools   tool.Set
	refusal string
}

// refusedCalls draws damaged calls until so many have been refused. One seed always gives the same.
func refusedCalls(t *testing.T) (calls []refusedCall) {
	changes := realChanges(t)
	r := rand.New(rand.NewPCG(*evalSeed, 5))
	var kinds []damage
	for _, d := range damages() {
		for range d.weight {
			kinds = append(kinds, d)
		}
	}
	for len(calls) < trialSize {
		change, kind := changes[r.IntN(len(changes))], kinds[len(calls)%len(kinds)]
		if change.before == "" || change.after == "" || strings.HasSuffix(change.path, ".po") {
			continue
		}
		c, hunks, ok := newCall(r, change)
		if !ok {
			continue
		}
		i := r.IntN(len(hunks))
		if !kind.apply(r, c, i, hunks[i]) {
			continue
		}
		call := refusedCall{damagedCall: c, damage: kind.name}
		if call.send(t) {
			calls = append(calls, call)
		}
	}
	return calls
}

// send makes the call in a new session, and reports whether it was refused.
func (c *refusedCall) send(t *testing.T) bool {
	c.files = afero.NewMemMapFs()
	if err := afero.WriteFile(c.files, "/"+c.path, []byte(c.before), 0o644); err != nil {
		t.Fatal(err)
	}
	// Only some of a file's changes are made, so it need not parse afterwards.
	kit, err := tool.New(c.files, "/", tool.ApproveAll, &tool.Options{NoDefaultChecks: true})
	if err != nil {
		t.Fatal(err)
	}
	c.tools, err = kit.Session("").ToolsNamed("edit", "apply_patch", "amend")
	if err != nil {
		t.Fatal(err)
	}
	name, arguments := c.arguments()
	result := c.tools.Call(t.Context(), name, arguments)
	c.refusal = result.Message
	return !result.OK
}

// TestSecondTry measures whether a refusal is enough for a model to get its call
// right. The first run writes the questions. A model that has seen nothing else
// answers them, and the next run checks the answers.
func TestSecondTry(t *testing.T) {
	if *trialDir == "" {
		t.Skip("needs -trial")
	}
	calls := refusedCalls(t)
	answers, err := os.ReadFile(filepath.Join(*trialDir, "answers.jsonl"))
	if err != nil {
		if err := os.WriteFile(filepath.Join(*trialDir, "questions.txt"), []byte(questions(calls)), 0o644); err != nil {
			t.Fatal(err)
		}
		t.Skip("wrote the questions")
	}
	landed, firstBytes, retryBytes, answered := tally{}, 0, 0, map[int]bool{}
	for line := range strings.Lines(string(answers)) {
		var answer struct {
			Case      int
			Tool      string
			Arguments json.RawMessage
		}
		if err := json.Unmarshal([]byte(line), &answer); err != nil || answer.Case < 1 || answer.Case > len(calls) || answered[answer.Case] {
			t.Fatalf("%v, or not a new case: %s", err, line)
		}
		answered[answer.Case] = true
		c := calls[answer.Case-1]
		result := c.tools.Call(t.Context(), answer.Tool, answer.Arguments)
		got, _ := afero.ReadFile(c.files, "/"+c.path)
		landed.count(string(got) == c.after, "all", c.damage)
		if string(got) != c.after {
			t.Logf("case %d, %s:\n%s\n%s%s\n%s", answer.Case, c.damage, c.refusal, line, result.Message, diffgen.Strings(c.path, c.after, string(got), nil))
		}
		if _, first := c.arguments(); len(first) > 1024 {
			firstBytes, retryBytes = firstBytes+len(first), retryBytes+len(answer.Arguments)
		}
	}
	t.Logf("intended bytes:%v\nthe retries of calls over 1 KB have %.1f%% of their bytes", landed, 100*float64(retryBytes)/float64(firstBytes))
	if len(answered) != len(calls) || landed.share("all") < 95 {
		t.Errorf("%d of %d were answered; the goal is that 95%% land", len(answered), len(calls))
	}
}

func questions(calls []refusedCall) string {
	var b strings.Builder
	for _, tool := range calls[0].tools {
		fmt.Fprintf(&b, "TOOL %s\n%s\nSchema: %s\n\n", tool.Name, tool.Description, tool.Schema)
	}
	for i, c := range calls {
		name, arguments := c.arguments()
		fmt.Fprintf(&b, "======== CASE %d\nYou called %s with:\n%s\n", i+1, name, arguments)
		if c.meant != "" {
			fmt.Fprintf(&b, "(%s.)\n", c.meant)
		}
		fmt.Fprintf(&b, "The answer was:\n%s\n\n", c.refusal)
	}
	return b.String()
}
