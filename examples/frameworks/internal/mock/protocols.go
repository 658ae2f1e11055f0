package mock

import (
	"encoding/json"
	"fmt"
)

// messages speaks Anthropic's Messages API.
func (r *reply) messages() {
	r.send(object{"type": "message_start", "message": object{"id": "m", "type": "message", "role": "assistant", "content": []object{}}})
	if r.Tool == "" {
		r.send(object{"type": "content_block_start", "index": 0, "content_block": object{"type": "text", "text": ""}})
		r.send(object{"type": "content_block_delta", "index": 0, "delta": object{"type": "text_delta", "text": "Done."}})
	} else {
		r.send(object{"type": "content_block_start", "index": 0, "content_block": object{"type": "tool_use", "id": r.id, "name": r.Tool, "input": object{}}})
		r.stream(r.Arguments, func(piece string) {
			r.send(object{"type": "content_block_delta", "index": 0, "delta": object{"type": "input_json_delta", "partial_json": piece}})
		})
	}
	r.send(object{"type": "content_block_stop", "index": 0})
	r.send(object{"type": "message_delta", "delta": object{"stop_reason": r.reason("end_turn", "tool_use", "max_tokens")}, "usage": object{"output_tokens": 1}})
	r.send(object{"type": "message_stop"})
}

// responses speaks OpenAI's Responses API.
func (r *reply) responses() {
	item := object{"id": "item_" + r.id, "status": "in_progress"}
	added := func() { r.send(object{"type": "response.output_item.added", "output_index": 0, "item": item}) }
	delta := func(kind string) func(string) {
		return func(piece string) {
			r.send(object{"type": kind, "output_index": 0, "item_id": item["id"], "delta": piece})
		}
	}
	switch r.Tool {
	case "":
		item["type"], item["role"], item["content"] = "message", "assistant", []object{{"type": "output_text", "text": "Done."}}
		added()
	case BuiltIn:
		var operation map[string]string
		if err := json.Unmarshal([]byte(r.Arguments), &operation); err != nil {
			r.t.Error(err)
		}
		item["type"], item["call_id"] = "apply_patch_call", r.id
		item["operation"] = object{"type": operation["type"], "path": operation["path"], "diff": ""}
		added()
		r.stream(operation["diff"], delta("response.apply_patch_call_operation_diff.delta"))
		item["operation"] = operation
	default:
		item["type"], item["call_id"], item["name"], item["arguments"] = "function_call", r.id, r.Tool, ""
		added()
		r.stream(r.Arguments, delta("response.function_call_arguments.delta"))
		item["arguments"] = r.Arguments
	}
	status := r.reason("completed", "completed", "incomplete")
	item["status"] = status
	r.send(object{"type": "response.output_item.done", "output_index": 0, "item": item})
	r.send(object{"type": "response." + status, "response": object{"id": "r", "status": status, "output": []object{item}}})
}

// chatChunks speaks the streamed form of OpenAI's Chat Completions API.
func (r *reply) chatChunks() {
	chunk := func(delta object, reason any) {
		r.send(object{"id": "c", "object": "chat.completion.chunk", "choices": []object{{"index": 0, "delta": delta, "finish_reason": reason}}})
	}
	if r.Tool == "" {
		chunk(object{"role": "assistant", "content": "Done."}, nil)
	} else {
		chunk(object{"role": "assistant", "tool_calls": r.chatCalls("")}, nil)
		r.stream(r.Arguments, func(piece string) {
			chunk(object{"tool_calls": []object{{"index": 0, "function": object{"arguments": piece}}}}, nil)
		})
	}
	chunk(object{}, r.reason("stop", "tool_calls", "length"))
	fmt.Fprint(r.w, "data: [DONE]\n\n")
}

// chatCompletion speaks the whole form of that API.
func (r *reply) chatCompletion() {
	message := object{"role": "assistant", "content": "Done."}
	if r.Tool != "" {
		message = object{"role": "assistant", "tool_calls": r.chatCalls(r.Arguments)}
	}
	choice := object{"index": 0, "message": message, "finish_reason": r.reason("stop", "tool_calls", "length")}
	r.w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(r.w).Encode(object{"id": "c", "object": "chat.completion", "choices": []object{choice}}); err != nil {
		r.t.Error(err)
	}
}

func (r *reply) chatCalls(arguments string) []object {
	return []object{{"index": 0, "id": r.id, "type": "function", "function": object{"name": r.Tool, "arguments": arguments}}}
}
