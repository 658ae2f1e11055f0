package tool

import (
	"context"
	"fmt"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/stream"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
)

// A Session is one model's conversation with a kit's files. It remembers what the
// model has seen and sent, and has its own entries in the history. Its tools and
// calls take absolute paths under the root, and may run in parallel.
//
// A session is cheap and needs no Close. It holds at most [Options.MaxMemory].
type Session struct {
	conversation *conversation
}

// Session starts a conversation, with an empty memory. The id names it in the
// history, so that it takes back only its own commits; "" is the kit's own name.
// Keep the session for as long as the model keeps its context.
func (k *Kit) Session(id string) *Session {
	guard, root := k.conversation.guard, k.conversation.root
	var broken error
	if id != "" && id != guard.History.Session {
		guard.History = new(*guard.History)
		guard.History.Session = id
		own, err := root.With(&guard)
		if err == nil {
			root = own
		}
		broken = err
	}
	conv := newConversation(k.conversation.settings, root, guard)
	conv.inSession, conv.broken = true, broken
	return &Session{conv}
}

// Tools returns read, edit, write, replace_lines, notebook_edit and amend.
func (s *Session) Tools() Set {
	return Set{s.Read(), s.Edit(), s.Write(), s.ReplaceLines(), s.NotebookEdit(), s.Amend()}
}

// ToolsNamed returns the tools with those names: any of [Session.Tools], and
// apply_patch, patch_operation, str_replace_based_edit_tool and smart_patch.
func (s *Session) ToolsNamed(names ...string) (Set, error) {
	all := Set{
		s.Read(), s.Edit(), s.Write(), s.ReplaceLines(), s.NotebookEdit(), s.amendTool(),
		s.ApplyPatch(), s.PatchOperation(), s.TextEditor(), s.SmartPatch(),
	}
	var chosen Set
	for _, name := range names {
		i := all.index(name)
		if i < 0 {
			return nil, fmt.Errorf("tool: there is no tool %q: the tools are %s", name, all.names())
		}
		if chosen.index(name) < 0 {
			chosen = append(chosen, all[i])
		}
	}
	if chosen.index(amendName) >= 0 {
		s.OfferAmend(amendName)
	}
	return chosen, nil
}

// Edit is [Kit.Edit] in the session.
func (s *Session) Edit() Tool { return s.conversation.edit() }

// ApplyPatch is [Kit.ApplyPatch] in the session.
func (s *Session) ApplyPatch() Tool { return s.conversation.applyPatch() }

// PatchOperation is [Kit.PatchOperation] in the session.
func (s *Session) PatchOperation() Tool { return s.conversation.patchOperation() }

// TextEditor is [Kit.TextEditor] in the session.
func (s *Session) TextEditor() Tool { return s.conversation.textEditor() }

// SmartPatch is [Kit.SmartPatch] in the session.
func (s *Session) SmartPatch() Tool { return s.conversation.smartPatch() }

// Apply is [Kit.Apply] in the session, for a host that decodes its own schema.
// Line numbers count in what the model last saw or made.
func (s *Session) Apply(ctx context.Context, list []edits.Edit) *Result {
	return s.conversation.run(ctx, call.Of(list...))
}

// ApplyReply is [Kit.ApplyReply] in the session.
func (s *Session) ApplyReply(ctx context.Context, reply string) *Result {
	return s.conversation.applyReply(ctx, reply)
}

// Stream is [Kit.Stream] in the session, whose memory learns what it writes. Its
// line numbers count in the files as they are, and its refusals cannot be amended:
// a stream has its own way to ask again.
func (s *Session) Stream(ctx context.Context, o *stream.Options) (*stream.Stream, error) {
	return s.conversation.stream(ctx, o)
}
