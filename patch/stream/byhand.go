package stream

import "slices"

// A reload is files that start anew from what is on disk.
type reload struct {
	paths []string
	lost  []*entry // their accepted edits that were not written yet
}

// check is refresh, but only if the file may have changed since the last check.
func (f *fileSet) check(name string) reload {
	if !f.watcher.mayHaveChanged(name) {
		return reload{}
	}
	return f.refresh(name)
}

// refresh reads a file, and starts it anew if someone else has changed it.
func (f *fileSet) refresh(name string) reload {
	r := reload{paths: f.resolver.Refresh(name)}
	if len(r.paths) == 0 {
		return r
	}
	isReloaded := func(path string) bool { return slices.Contains(r.paths, path) }
	kept := f.accepted[:0]
	for _, e := range f.accepted {
		switch {
		case !slices.ContainsFunc(e.changed, isReloaded):
			kept = append(kept, e)
		case f.live == nil || f.live.isHeld(e):
			r.lost = append(r.lost, e)
		}
	}
	f.accepted = kept
	if f.live != nil {
		for _, path := range r.paths {
			delete(f.live.held, path)
		}
	}
	return r
}

// wasChangedByHand reports whether name leads to a file that was found changed by
// someone else during this response.
func (j *judge) wasChangedByHand(name string) bool {
	changed := j.response.changedByHand
	if len(changed) == 0 {
		return false
	}
	path, _ := j.files.root.RealPath(name) // a name that leads nowhere is for the resolver to refuse
	return changed[name] || changed[path]
}

// refuseLost notes files that start anew, and refuses the edits that are lost with them.
func (j *judge) refuseLost(r reload) {
	for _, path := range r.paths {
		j.response.changedByHand[path] = true
	}
	if len(r.lost) == 0 {
		return
	}
	disk := j.files.onDisk()
	for _, e := range r.lost {
		stale := disk.stale(e)
		stale.Message = acceptedThenLost + stale.Message
		j.refuseAccepted(e, stale)
	}
}
